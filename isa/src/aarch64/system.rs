//! The spelling of system registers: by name for the usual ones, and as `S3_3_C13_C0_2` for any.

use core::fmt;

use tablature_isa_macros::encodings::prelude::*;

/// The fields `op0`, `op1`, `CRn`, `CRm` and `op2`.
type Fields = [u8; 5];

/// For each field: what stands before it in a spelling, and its place and width in the operand. `op0` is 2 or 3.
const PARTS: [(&str, u32, u32); 5] = [("S", 14, 2), ("_", 11, 3), ("_C", 7, 4), ("_C", 3, 4), ("_", 0, 3)];
const OP0_HIGH: u32 = 1 << 15;

#[rustfmt::skip]
static NAMED: &[(&str, Fields)] = &[
    ("MIDR_EL1", [3, 0, 0, 0, 0]),         ("MPIDR_EL1", [3, 0, 0, 0, 5]),        ("REVIDR_EL1", [3, 0, 0, 0, 6]),
    ("ID_AA64PFR0_EL1", [3, 0, 0, 4, 0]),  ("ID_AA64ISAR0_EL1", [3, 0, 0, 6, 0]), ("ID_AA64ISAR1_EL1", [3, 0, 0, 6, 1]),
    ("ID_AA64MMFR0_EL1", [3, 0, 0, 7, 0]), ("SCTLR_EL1", [3, 0, 1, 0, 0]),        ("CPACR_EL1", [3, 0, 1, 0, 2]),
    ("TTBR0_EL1", [3, 0, 2, 0, 0]),        ("TTBR1_EL1", [3, 0, 2, 0, 1]),        ("TCR_EL1", [3, 0, 2, 0, 2]),
    ("SPSR_EL1", [3, 0, 4, 0, 0]),         ("ELR_EL1", [3, 0, 4, 0, 1]),          ("SP_EL0", [3, 0, 4, 1, 0]),
    ("SPSel", [3, 0, 4, 2, 0]),            ("CurrentEL", [3, 0, 4, 2, 2]),        ("ESR_EL1", [3, 0, 5, 2, 0]),
    ("FAR_EL1", [3, 0, 6, 0, 0]),          ("MAIR_EL1", [3, 0, 10, 2, 0]),        ("VBAR_EL1", [3, 0, 12, 0, 0]),
    ("TPIDR_EL1", [3, 0, 13, 0, 4]),       ("CTR_EL0", [3, 3, 0, 0, 1]),          ("DCZID_EL0", [3, 3, 0, 0, 7]),
    ("NZCV", [3, 3, 4, 2, 0]),             ("DAIF", [3, 3, 4, 2, 1]),             ("FPCR", [3, 3, 4, 4, 0]),
    ("FPSR", [3, 3, 4, 4, 1]),             ("PMCCNTR_EL0", [3, 3, 9, 13, 0]),     ("TPIDR_EL0", [3, 3, 13, 0, 2]),
    ("TPIDRRO_EL0", [3, 3, 13, 0, 3]),     ("CNTFRQ_EL0", [3, 3, 14, 0, 0]),      ("CNTPCT_EL0", [3, 3, 14, 0, 1]),
    ("CNTVCT_EL0", [3, 3, 14, 0, 2]),      ("CNTP_TVAL_EL0", [3, 3, 14, 2, 0]),   ("CNTP_CTL_EL0", [3, 3, 14, 2, 1]),
    ("CNTP_CVAL_EL0", [3, 3, 14, 2, 2]),   ("CNTV_TVAL_EL0", [3, 3, 14, 3, 0]),   ("CNTV_CTL_EL0", [3, 3, 14, 3, 1]),
    ("CNTV_CVAL_EL0", [3, 3, 14, 3, 2]),   ("SCTLR_EL2", [3, 4, 1, 0, 0]),        ("HCR_EL2", [3, 4, 1, 1, 0]),
    ("SPSR_EL2", [3, 4, 4, 0, 0]),         ("ELR_EL2", [3, 4, 4, 0, 1]),          ("SP_EL1", [3, 4, 4, 1, 0]),
    ("ESR_EL2", [3, 4, 5, 2, 0]),          ("VBAR_EL2", [3, 4, 12, 0, 0]),        ("TPIDR_EL2", [3, 4, 13, 0, 2]),
    ("SCR_EL3", [3, 6, 1, 1, 0]),          ("SPSR_EL3", [3, 6, 4, 0, 0]),         ("ELR_EL3", [3, 6, 4, 0, 1]),
];

pub(super) fn print(printer: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    let fields = PARTS.map(|(_, place, width)| ((slots[at] | OP0_HIGH) >> place & ((1 << width) - 1)) as u8);
    match NAMED.iter().find(|named| named.1 == fields) {
        Some((name, _)) => write!(printer, "{name}"),
        None => PARTS.iter().zip(fields).try_for_each(|((before, ..), field)| write!(printer, "{before}{field}")),
    }
}

pub(super) fn parse(cursor: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
    let word = cursor.rest().split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    let named = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    let mut bits = 0;
    for (which, (before, place, width)) in PARTS.into_iter().enumerate() {
        let field = match named {
            Some((_, fields)) => fields[which].into(),
            None => {
                cursor.eat(before)?;
                let digits = cursor.rest().split(|c: char| !c.is_ascii_digit()).next()?;
                cursor.advance(digits.len());
                digits.parse().ok().filter(|&field: &u32| field < 1 << width)?
            }
        };
        bits |= field << place;
    }
    cursor.advance(named.map_or(0, |_| word.len()));
    slots[at] = bits.checked_sub(OP0_HIGH)?;
    Some(())
}
