//! What the vector rules ask of Rust: constants, and the shapes of shuffles.

use super::super::vex::is_wide;
use super::permutes::Permutation;
use super::shuffles::Mask;
use crate::ir::{FloatCond, Type, Value};
use crate::isa::x86_64::{Features, RAX, RDX, XMM, rows};
use crate::passes::select::Selector;
use crate::passes::select::hooks::Address;
use crate::records::body::MachineInst;

/// A shuffle of 128 bits, or the one that a wider shuffle does in both its halves.
fn mask(s: &Selector<'_>, shuffle: Value) -> Option<Mask> {
    if is_wide(s.func[shuffle].ty) {
        permutation(s, shuffle).of_each_half()
    } else {
        Some(Mask::of(s.func, &s.func[shuffle]))
    }
}

fn permutation(s: &Selector<'_>, shuffle: Value) -> Permutation {
    Permutation::of(s.func, &s.func[shuffle])
}

/// A constant as wide as the root, with these bytes in each half.
fn wide_constant(s: &mut Selector<'_>, bytes: [u8; 16]) -> Option<Value> {
    if is_wide(s.func[s.root].ty) {
        return long_constant(s, core::array::from_fn(|at| bytes[at % 16]));
    }
    s.try_to(|s| s.wide_constant(Type::I8X16, &bytes))
}

fn long_constant(s: &mut Selector<'_>, bytes: [u8; 32]) -> Option<Value> {
    s.try_to(|s| s.wide_constant(Type::I8X32, &bytes))
}

crate::hooks! { pub(super) static HOOKS;
    /// The address mode of a pointer.
    mem(s, pointer: Value) -> (m: Address) { Some(super::super::hooks::address(s, pointer)) }
    /// A constant lane number, within the root's vector.
    Lane(s, index: Value) -> (lane: i64) {
        Some(s.func.as_const(index)? & crate::passes::select::hooks::low_bits(s.bits(index)) & i64::from(s.func[s.func[s.root].arg(0)].ty.lanes() - 1))
    }
    /// The memory operand of a load that may be folded into an SSE instruction.
    Aligned(_, mem: i64) -> () { (crate::ir::Mem::from_field(mem as u32).align() >= 16).then_some(()) }
    /// A shift count as a byte, which clears a lane as well as any larger one.
    bounded(_, k: i64) -> (n: i64) { Some((k as u64).min(255) as i64) }
    /// A product.
    times(_, a: i64, b: i64) -> (n: i64) { Some(a.wrapping_mul(b)) }
    /// Half of an even number.
    halved(_, k: i64) -> (n: i64) { (k % 2 == 0).then_some(k / 2) }
    /// The predicate of `cmpps` for a condition, or for it with its operands swapped if `swap` is 1.
    predicate(_, condition: i64, swap: i64) -> (n: i64) {
        use FloatCond::*;
        let condition = FloatCond::from_field(condition as u32);
        let condition = if swap == 1 { condition.swapped() } else { condition };
        [Oeq, Olt, Ole, Uno, Une, Uge, Ugt, Ord].iter().position(|&it| it == condition).map(|at| at as i64)
    }
    /// The low byte of each word.
    low_bytes(s) -> (constant: Value) { wide_constant(s, core::array::from_fn(|at| [0xff, 0][at % 2])) }

    /// See [`Mask::dwords`].
    dwords(s, it: Value) -> (n: i64) { mask(s, it)?.dwords().map(i64::from) }
    /// See [`Mask::two_from_each`].
    two_from_each(s, it: Value) -> (n: i64) { mask(s, it)?.two_from_each().map(i64::from) }
    /// See [`Mask::words`].
    words(s, it: Value, half: i64) -> (n: i64) { mask(s, it)?.words(half as u8).map(i64::from) }
    /// The source whose lanes a shuffle alternates with those of one half of its first.
    paired(s, it: Value, size: i64, half: i64) -> (source: Value) {
        let mask = mask(s, it)?;
        let index = (0..2).find(|&index| mask.interleaves(size as u8, half as u8, 16 * index))?;
        Some(s.func[it].arg(index.into()))
    }
    /// See [`Mask::alternates`].
    alternates(s, it: Value, size: i64, first: i64) -> () { mask(s, it)?.alternates(size as u8, first as u8).then_some(()) }
    /// See [`Mask::run`].
    run(s, it: Value) -> (n: i64) { mask(s, it)?.run().map(i64::from) }
    /// See [`Mask::shift`].
    shift(s, it: Value) -> (n: i64) { mask(s, it)?.shift().map(i64::from) }
    /// See [`Mask::shift_up`].
    shift_up(s, it: Value) -> (n: i64) { mask(s, it)?.shift_up().map(i64::from) }
    /// See [`Mask::blend`].
    blend(s, it: Value, size: i64) -> (n: i64) { mask(s, it)?.blend(size as u8).map(i64::from) }
    /// See [`Mask::table`].
    table(s, it: Value) -> (constant: Value) { wide_constant(s, mask(s, it)?.table()?) }

    /// See [`Permutation::qwords`].
    qwords(s, it: Value) -> (n: i64) { permutation(s, it).qwords().map(i64::from) }
    /// See [`Permutation::dword_blend`].
    dword_blend(s, it: Value) -> (n: i64) { permutation(s, it).dword_blend().map(i64::from) }
    /// See [`Permutation::whole_halves`].
    whole_halves(s, it: Value) -> (n: i64) { permutation(s, it).whole_halves().map(i64::from) }
    /// See [`Permutation::repeats_first`].
    repeats_first(s, it: Value, size: i64) -> () { permutation(s, it).repeats_first(size as u8).then_some(()) }
    /// See [`Permutation::tables`].
    tables(s, it: Value) -> (constant: Value) { long_constant(s, permutation(s, it).tables()?) }
    /// See [`Permutation::dword_indices`].
    dword_indices(s, it: Value) -> (constant: Value) { long_constant(s, permutation(s, it).dword_indices()?) }
    /// See [`Permutation::byte_blend`].
    byte_blend(s, it: Value) -> (constant: Value) { long_constant(s, permutation(s, it).byte_blend()?) }
    /// Holds if nothing reads the high half that an `unmerge` gives.
    only_low(s, it: Value) -> () { s.func.result(it, 1).is_none_or(|high| !s.is_needed(high)).then_some(()) }
    /// The addresses of a gather.
    gathered(_, base: Value, indices: Value, scale: i64) -> (m: Address) {
        let log = [1, 2, 4, 8].iter().position(|&it| it == scale)?;
        Some(Address([Selector::slot(base), Selector::slot(indices), log as u32, 0]))
    }
    /// `vzeroall` if `all` is 1, and else `vzeroupper`. No value stays in a vector register across either.
    clear_vectors(s, all: i64) -> () {
        let row = if all == 1 { rows::Vzeroall.first } else { rows::Vzeroupper.first };
        s.target.has(Features::AVX.bits()).then_some(())?;
        s.try_to(|s| s.push_fixed(MachineInst::new(row, []), &[], XMM as u64))
    }

    /// Compares strings of explicit lengths. It gives an index for `kind` 0, a mask for 1, and only flags for 2.
    explicit_strings(s, call: Value, kind: i64) -> () {
        let &[a, a_length, b, b_length, control] = s.func.list(&s.func[call]) else { return None };
        let (row, control) = (if kind == 1 { &rows::Pcmpestrm } else { &rows::Pcmpestri }, s.func.as_const(control)?);
        let pushed = if kind == 2 { s.temporary(Type::I32) } else { Ok(call) }.and_then(|result| {
            s.fixed_use(a_length, RAX)?;
            s.fixed_use(b_length, RDX)?;
            let slots = [Selector::slot(result), s.read(a), s.read(b), 0, 0, 0, control as u8 as u32];
            s.push_fixed(MachineInst::new(row.first, slots), &[], 0)
        });
        s.check(pushed)
    }
}
