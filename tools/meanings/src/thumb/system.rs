//! Special registers, and the rows that do nothing on one core with no cache.

use super::*;

meanings! { pub(crate) static ALL(l) for I32;
    Mrs | MrsV8 (d, s: u32) => d.set(read_special(l, s));
    Msr | MsrV8 (s: u32, n) => write_special(s, n);
    MsrGe       (s, n)      => unpack(n, placed_ge());
    MsrAll      (s, n)      => unpack(n, placed_flags().chain(placed_ge()));
    Cpsie       (m: u32)    => masks(m).for_each(|mask| l.set(mask, false));
    Cpsid       (m: u32)    => masks(m).for_each(|mask| l.set(mask, true));

    Csdb | Ssbb | Pssbb             ()        => ();
    Pac | Pacbti | Aut | Bti        ()        => ();
    DsbI | DmbI | IsbI              (option)  => ();
    Dsb | Dmb | Isb | Dbg | PldBack (option)  => ();
    Pld | PldBelow                  (n, i)    => ();
    PldR                            (n, m, s) => ();

    // With no MPU and no Secure state, every address may be read and written, and none has a region.
    Tt (d, n, v: u32) => if v < 2 { d.set(READABLE | WRITABLE) } else { l.raise(Event::Undefined) };
    Sg ()             => ();

    // They need Secure state, or a coprocessor.
    without { Bxns Blxns Vlstm Vlldm Cdp Mcr Mrc MrcToFlags Mcrr Mrrc }
    without { Ldc LdcPost LdcPre LdcWith Stc StcPost StcPre StcWith }
    // They are deprecated.
    without { Fldmx FldmxUp FldmxDown Fstmx FstmxUp FstmxDown }
}

/// In the answer of `tt`.
const READABLE: u32 = 1 << 18;
const WRITABLE: u32 = 1 << 19;

const NON_SECURE: &str = "names a register of the security extension";

fn placed_flags() -> impl Iterator<Item = (State<I1>, u32)> {
    [N, Z, C, OVERFLOW, Q].into_iter().zip([31, 30, 29, 28, 27])
}

fn placed_ge() -> impl Iterator<Item = (State<I1>, u32)> {
    GE.into_iter().zip(16..)
}

fn masks(letters: u32) -> impl Iterator<Item = State<I1>> {
    [(FAULTMASK, 1), (PRIMASK, 2)].into_iter().filter(move |it| letters & it.1 != 0).map(|it| it.0)
}

/// Whether `sp` is the stack pointer of this number: 8 for the main one, or 9 for that of the process.
fn is_selected(l: L<'_>, number: u32) -> Bit<'_> {
    l.get(CONTROL).bit(1).eq(number == 9)
}

/// By the manual's `SYSm`.
fn read_special(l: L<'_>, number: u32) -> Word<'_> {
    match number {
        0..=3 => pack(l, placed_flags().chain(placed_ge())),
        5..=7 => l.int(0),
        8 | 9 => is_selected(l, number).select(l.get(word(SP)), l.get(OTHER_SP)),
        10 | 11 => l.get(STACK_LIMITS[number as usize - 10]),
        16 => l.get(PRIMASK).zext(),
        17 | 18 => l.get(BASEPRI),
        19 => l.get(FAULTMASK).zext(),
        20 => l.get(CONTROL),
        _ => (l.refuse(NON_SECURE), l.int(0)).1,
    }
}

fn write_special(number: u32, value: Word<'_>) {
    let l = value.lifter();
    match number {
        0..=3 => unpack(value, placed_flags()),
        5..=7 => {}
        8 | 9 => {
            l.when(is_selected(l, number), || l.set(word(SP), value & !3));
            l.when(!is_selected(l, number), || l.set(OTHER_SP, value & !3));
        }
        10 | 11 => l.set(STACK_LIMITS[number as usize - 10], value & !7),
        16 => l.set(PRIMASK, value.bit(0)),
        17 => l.set(BASEPRI, value & 0xff),
        // It only lowers the number, of which 0 counts as the highest.
        18 => l.when(((value & 0xff) - 1).ult(l.get(BASEPRI) - 1), || l.set(BASEPRI, value & 0xff)),
        19 => l.set(FAULTMASK, value.bit(0)),
        20 => {
            l.set(CONTROL, value & 7);
            l.when((value ^ l.get(CONTROL)).bit(1), || {
                l.set(word(SP), l.get(OTHER_SP));
                l.set(OTHER_SP, l.get(word(SP)));
            });
        }
        _ => _ = l.refuse(NON_SECURE),
    }
}
