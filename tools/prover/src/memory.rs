//! Memory as the list of the bytes that have been written.

use crate::datum::Datum;
use crate::term::{Op, Term};
use crate::{Reason, Result};
use tablature_lower::ir::Type;

/// The most bytes that a function may write.
const MOST_WRITES: usize = 2048;

#[derive(Clone, Copy)]
struct Write<'t> {
    guard: Term<'t>,
    address: Term<'t>,
    byte: Datum<'t>,
}

#[derive(Clone, Default)]
pub struct Memory<'t>(Vec<Write<'t>>);

/// What a byte holds before any write: anything, but the same for the IR and the machine.
pub fn initial(address: Term<'_>) -> Datum<'_> {
    Datum::of(Type::I8, address.terms.raw(Op::Byte, 8, &[address]))
}

/// The addresses of some bytes.
pub fn bytes(address: Term<'_>, size: u32) -> impl Iterator<Item = Term<'_>> {
    (0..size).map(move |at| address.plus(at.into()))
}

/// Whether an address is among the bytes from another on.
pub fn is_within<'t>(address: Term<'t>, start: Term<'t>, size: u64) -> Term<'t> {
    (address - start).ult(address.like(size))
}

impl<'t> Memory<'t> {
    /// Reads an integer. `first` gives the bytes that nothing has written.
    pub fn load(&self, address: Term<'t>, size: u32, first: impl Fn(Term<'t>) -> Datum<'t>) -> Datum<'t> {
        let byte = |address: Term<'t>| {
            let pick = |older, write: &Write<'t>| match write.address.equals(address) {
                same if same.is_zero() => older,
                same => write.byte.or_unless(write.guard & same, older),
            };
            self.0.iter().fold(first(address), pick)
        };
        Datum::join(Type::int(8 * size).unwrap_or(Type::I8), bytes(address, size).map(byte))
    }

    /// Writes a value if a guard holds. What it leaves over of its last byte is unspecified.
    pub fn store(&mut self, guard: Term<'t>, address: Term<'t>, value: Datum<'t>) -> Result<()> {
        let size = value.bits.width.div_ceil(8);
        let (bits, loose) = (value.bits.zext(8 * size), !(!value.loose).zext(8 * size));
        for (at, address) in (0..).zip(bytes(address, size)) {
            let byte = Datum::masked(Type::I8, bits.bits(8 * at, 8), loose.bits(8 * at, 8));
            self.0.push(Write { guard, address, byte });
        }
        if self.0.len() > MOST_WRITES { Err(Reason::Limit("a function may write 2,048 bytes")) } else { Ok(()) }
    }

    /// The address of each byte that may have been written.
    pub fn written(&self) -> impl Iterator<Item = Term<'t>> {
        self.0.iter().map(|write| write.address)
    }

    /// Stays as it is if a truth value holds, and else becomes the other.
    pub fn merge(&mut self, truth: Term<'t>, other: Memory<'t>) {
        let key = |write: &Write<'t>| [write.guard, write.address, write.byte.bits];
        let shared = self.0.iter().zip(&other.0).take_while(|(own, others)| key(own) == key(others)).count();
        self.0[shared..].iter_mut().for_each(|write| write.guard = write.guard & truth);
        self.0.extend(other.0[shared..].iter().map(|&write| Write { guard: write.guard & !truth, ..write }));
    }
}
