//! Rows of another crate, laid over these.
//!
//! The built-in rows keep their numbers and their tables. Only the new rows are compiled, and the decoder tries each of
//! them first, so one may take over the bytes of a built-in row.

use tablature_isa_macros::encodings::{Declared, Facts, Fault};
use tablature_isa_macros::prelude::*;

use super::pattern::{ENTRIES, Entry, ModRm, Standing, parse};
use super::{ROW_COUNT, X86_64, decode, encode};

/// Gives an [`Encoding`] to an instruction set whose `base:` is x86-64. It stands beside that `instruction_set!`.
///
/// ```
/// mod custom {
///     use tablature_isa::x86_64::{self, *};
///     use tablature_isa_macros::prelude::*;
///
///     instruction_set! { pub struct Custom: "x86-64+aes"; base: x86_64; files: aes; }
///     overlay!(Custom);
///
///     mod aes {
///         use super::*;
///         encodings! { Aesenc (a: Tied Xmm, b: Rm Xmm) "aesenc {a}, {b}" = "66 0F 38 DC /r"; }
///     }
/// }
/// # fn main() {
/// let round: tablature_isa::Instruction<custom::Custom> = "aesenc xmm1, xmm2".parse().unwrap();
/// assert_eq!(round.encode().unwrap()[..], [0x66, 0x0f, 0x38, 0xdc, 0xca]);
/// # }
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! __x86_64_overlay {
    ($set:ident) => {
        const _: () = {
            use $crate::x86_64::{Added, Overlay};

            static ADDED: Added<{ ROW_COUNT - $crate::x86_64::ROW_COUNT }> = Added::new(&DECLARED);
            const _: () = ADDED.check();

            impl $crate::x86_64::Overlaid for $set {
                const OVERLAY: Overlay = ADDED.overlay();
            }

            impl $crate::Encoding for $set {
                const UNIT: usize = 1;

                fn encode(row: u16, slots: &[u32; 8], bytes: &mut [u8; 16]) -> usize {
                    ADDED.overlay().encode(row, slots, bytes)
                }

                fn candidates(bytes: &[u8], take: &mut dyn FnMut(u16, &[u32; 8], usize) -> bool) {
                    ADDED.overlay().candidates(ROLES, bytes, take);
                }

                fn allows(row: u16, slots: &[u32; 8]) -> bool {
                    ADDED.overlay().allows(ROLES, row, slots)
                }

                fn encoding_facts(row: u16, note: &mut $crate::x86_64::Facts<'_>) {
                    ADDED.overlay().tell(row, note);
                }
            }
        };
    };
}

/// x86-64, or an instruction set that [`overlay!`](super::overlay!) has laid over it. Only that macro implements it.
pub trait Overlaid: InstructionSet {
    #[doc(hidden)]
    const OVERLAY: Overlay;
}

impl Overlaid for X86_64 {
    const OVERLAY: Overlay = Overlay(&[]);
}

/// The entries of the `N` new rows, and the first fault among those.
#[doc(hidden)]
pub struct Added<const N: usize>([Entry; N], Option<Fault>);

impl<const N: usize> Added<N> {
    pub const fn new(declared: &Declared) -> Self {
        let (mut entries, mut at) = ([Entry::NONE; N], 0);
        while at < N {
            let instance = declared.instance(ROW_COUNT + at);
            match parse(instance) {
                Ok(entry) => entries[at] = entry,
                Err(_) if instance.row.bits.is_empty() => {}
                Err((subject, problem)) => {
                    return Added(entries, Some(Fault::of(instance).and(&[": `", subject, "` ", problem])));
                }
            }
            at += 1;
        }
        match decode::overlap(&entries) {
            Some([one, other]) => {
                let fault = Fault::overlap(declared.instance(ROW_COUNT + one), declared.instance(ROW_COUNT + other));
                Added(entries, Some(fault))
            }
            None => Added(entries, None),
        }
    }

    pub const fn check(&self) {
        if let Some(fault) = &self.1 {
            fault.raise();
        }
    }

    pub const fn overlay(&'static self) -> Overlay {
        Overlay(&self.0)
    }
}

/// The entries of the rows that follow the built-in ones.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Overlay(&'static [Entry]);

impl Overlay {
    fn entry(self, row: u16) -> &'static Entry {
        ENTRIES.get(row as usize).unwrap_or_else(|| &self.0[row as usize - ROW_COUNT])
    }

    pub fn has(self, row: u16) -> bool {
        usize::from(row) < ROW_COUNT + self.0.len()
    }

    pub fn encode(self, row: u16, slots: &Slots, bytes: &mut [u8; 16]) -> usize {
        encode::encode_entry(self.entry(row), slots, bytes)
    }

    /// As the built-in `immediate_bytes`.
    pub fn immediate_bytes(self, row: u16, slots: &Slots) -> usize {
        encode::shortest(self.entry(row), slots).2.into()
    }

    /// The first slot of a row's memory operand.
    pub fn memory_slot(self, row: u16) -> Option<usize> {
        Some(self.entry(row)).filter(|entry| entry.modrm == ModRm::Memory).map(|entry| entry.rm.into())
    }

    pub fn allows(self, roles: &[Roles], row: u16, slots: &Slots) -> bool {
        encode::allows(self.entry(row), &roles[row as usize], row, slots)
    }

    pub fn tell(self, row: u16, note: &mut Facts<'_>) {
        self.entry(row).tell(note);
    }

    pub fn candidates(self, roles: &[Roles], bytes: &[u8], take: &mut dyn FnMut(u16, &Slots, usize) -> bool) {
        self.candidates_with(roles, bytes, true, take);
    }

    /// The same, given whether `C4` and `C5` start a VEX prefix.
    pub(crate) fn candidates_with(
        self,
        roles: &[Roles],
        bytes: &[u8],
        has_vex: bool,
        take: &mut dyn FnMut(u16, &Slots, usize) -> bool,
    ) {
        let added = [Standing::Alias, Standing::Plain].into_iter().flat_map(|standing| {
            let rows = self.0.iter().zip(ROW_COUNT..).filter(move |(entry, _)| entry.standing == standing);
            rows.flat_map(|(entry, row)| [false, true].map(|accumulator| (row as u16, entry, &roles[row], accumulator)))
        });
        decode::candidates(added, bytes, has_vex, take);
    }
}
