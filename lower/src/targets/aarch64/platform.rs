//! The names of AArch64, its ELF supplement and its DWARF numbers.

use crate::authoring::platform::fixups;
use crate::isa::aarch64::*;
use crate::platform::{Extras, FeatureNames, Format, Platform, Triple, Unwinding, host};
use tablature_isa_macros::machine::Reg;

fixups! {
    pub static ELF;

    CALL26 = 283 "{}" Call Bl(l)     => Call;
    JUMP26 = 282 "{}" Call Branch(l) => Call;

    ADR_PREL_PG_HI21    = 275 "{}" | ":pg_hi21:{}" Page     Adrp(l)[:12]                             => Page;
    ADD_ABS_LO12_NC     = 277 ":lo12:{}"           Absolute AddI|AddsI|SubI|SubsI|CmnI|CmpI(i)[11:0] => Low;
    ABS64               = 257 "{}"                 Absolute 8                                        => Address;
    ADR_GOT_PAGE        = 311 ":got:{}"            GotPage  Adrp(l)[:12]                             => GotPage;
    LD64_GOT_LO12_NC    = 312 ":got_lo12:{}"       Got      Ldr|Str|Prfm(i: U12x8)[11:0]             => GotLow;
    LDST8_ABS_LO12_NC   = 278 ":lo12:{}"           Absolute Ldr|Str(i: U12)[11:0]                    => Low;
    LDST16_ABS_LO12_NC  = 284 ":lo12:{}"           Absolute Ldr|Str(i: U12x2)[11:0]                  => Low;
    LDST32_ABS_LO12_NC  = 285 ":lo12:{}"           Absolute Ldr|Str(i: U12x4)[11:0]                  => Low;
    LDST64_ABS_LO12_NC  = 286 ":lo12:{}"           Absolute Ldr|Str|Prfm(i: U12x8)[11:0]             => Low;
    LDST128_ABS_LO12_NC = 299 ":lo12:{}"           Absolute Ldr|Str(i: U12x16)[11:0]                 => Low;
    PREL32              = 261 "{}"                 Relative 4 .signed(32)                            => Distance | TableEntry;

    TLSLE_ADD_TPREL_HI12 = 549 ":tprel_hi12:{}"    ThreadLocal AddHi(i)      => ThreadHigh;
    TLSLE_ADD_TPREL_LO12 = 551 ":tprel_lo12_nc:{}" ThreadLocal AddI(i)       => ThreadLow;
    TLSIE_ADR_GOTTPREL   = 541 ":gottprel:{}"      ThreadLocal Adrp(l)[:12]  => ThreadEntryPage;
    TLSIE_LD64_GOTTPREL  = 542 ":gottprel_lo12:{}" ThreadLocal Ldr(i: U12x8) => ThreadEntryLow;
    TLSDESC_ADR_PAGE21   = 562 ":tlsdesc:{}"       ThreadLocal Adrp(l)[:12]  => DescriptorPage;
    TLSDESC_LD64_LO12    = 563 ":tlsdesc_lo12:{}"  ThreadLocal Ldr(i: U12x8) => DescriptorLow;
    TLSDESC_ADD_LO12     = 564 ":tlsdesc_lo12:{}"  ThreadLocal AddI(i)       => DescriptorLow;
    TLSDESC_CALL         = 569 ".tlsdesccall {}"   ThreadLocal 4             => DescriptorCall;

    // Only data and assembly text ask for the rest.
    PREL64                 = 260 "{}"                 Relative    8;
    PREL16                 = 262 "{}"                 Relative    2 .signed(16);
    ABS32                  = 258 "{}"                 Absolute    4 .either(32);
    ABS16                  = 259 "{}"                 Absolute    2 .either(16);
    ADR_PREL_LO21          = 274 "{}"                 Relative    Adr(l);
    LD_PREL_LO19           = 273 "{}"                 Relative    LdrLiteral|PrfmLiteral(l);
    CONDBR19               = 280 "{}"                 Relative    Bcond|Cb(l);
    TSTBR14                = 279 "{}"                 Relative    Tb(l);
    ADR_PREL_PG_HI21_NC    = 276 ":pg_hi21_nc:{}"     Page        Adrp(l)[32:12];
    MOVW_UABS_G0           = 263 ":abs_g0:{}"         Absolute    Movz|Movn|Movk(i);
    MOVW_UABS_G0_NC        = 264 ":abs_g0_nc:{}"      Absolute    Movz|Movn|Movk(i)[15:0];
    MOVW_UABS_G1           = 265 ":abs_g1:{}"         Absolute    Movz|Movn|Movk(i)[:16];
    MOVW_UABS_G1_NC        = 266 ":abs_g1_nc:{}"      Absolute    Movz|Movn|Movk(i)[31:16];
    MOVW_UABS_G2           = 267 ":abs_g2:{}"         Absolute    Movz|Movn|Movk(i)[:32];
    MOVW_UABS_G2_NC        = 268 ":abs_g2_nc:{}"      Absolute    Movz|Movn|Movk(i)[47:32];
    MOVW_UABS_G3           = 269 ":abs_g3:{}"         Absolute    Movz|Movn|Movk(i)[63:48];
    MOVW_SABS_G0           = 270 ":abs_g0_s:{}"       Opaque      Movz|Movn|Movk(i);
    MOVW_SABS_G1           = 271 ":abs_g1_s:{}"       Opaque      Movz|Movn|Movk(i);
    MOVW_SABS_G2           = 272 ":abs_g2_s:{}"       Opaque      Movz|Movn|Movk(i);
    GOT_LD_PREL19          = 309 ":got:{}"            GotRelative LdrLiteral|PrfmLiteral(l);
    LD64_GOTPAGE_LO15      = 313 ":gotpage_lo15:{}"   Opaque      Ldr|Str|Prfm(i: U12x8);
    TLSGD_ADR_PAGE21       = 513 ":tlsgd:{}"          ThreadLocal Adrp(l)[:12];
    TLSGD_ADD_LO12_NC      = 514 ":tlsgd_lo12:{}"     ThreadLocal AddI(i);
    TLSLD_ADD_DTPREL_HI12  = 528 ":dtprel_hi12:{}"    ThreadLocal AddHi(i);
    TLSLD_ADD_DTPREL_LO12  = 530 ":dtprel_lo12_nc:{}" ThreadLocal AddI(i);
    TLSIE_LD_GOTTPREL19    = 543 ":gottprel:{}"       ThreadLocal LdrLiteral(l);
    TLSLE_MOVW_TPREL_G2    = 544 ":tprel_g2:{}"       ThreadLocal Movz|Movn|Movk(i);
    TLSLE_MOVW_TPREL_G1    = 545 ":tprel_g1:{}"       ThreadLocal Movz|Movn|Movk(i);
    TLSLE_MOVW_TPREL_G1_NC = 546 ":tprel_g1_nc:{}"    ThreadLocal Movz|Movn|Movk(i);
    TLSLE_MOVW_TPREL_G0    = 547 ":tprel_g0:{}"       ThreadLocal Movz|Movn|Movk(i);
    TLSLE_MOVW_TPREL_G0_NC = 548 ":tprel_g0_nc:{}"    ThreadLocal Movz|Movn|Movk(i);
    TLSLE_ADD_TPREL_FITS   = 550 ":tprel_lo12:{}"     ThreadLocal AddI(i);
    TLSLE_LDST8_LO12_NC    = 553 ":tprel_lo12_nc:{}"  ThreadLocal Ldr|Str(i: U12);
    TLSLE_LDST16_LO12_NC   = 555 ":tprel_lo12_nc:{}"  ThreadLocal Ldr|Str(i: U12x2);
    TLSLE_LDST32_LO12_NC   = 557 ":tprel_lo12_nc:{}"  ThreadLocal Ldr|Str(i: U12x4);
    TLSLE_LDST64_LO12_NC   = 559 ":tprel_lo12_nc:{}"  ThreadLocal Ldr|Str|Prfm(i: U12x8);
    NONE                   =   0 "{}"                 Absolute    0;
}

const LINUX: Triple =
    Triple { pic: true, ..Triple::new("aarch64-unknown-linux-gnu aarch64-linux aarch64 arm64", "generic") };

#[rustfmt::skip]
const CPUS: &[(&str, &str)] = &[
    ("generic", "+neon"),
    ("cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 thunderx", "+neon,+crc,+aes,+sha2"),
    ("cortex-a55 cortex-a65 cortex-a75 cortex-a76 cortex-a77 cortex-a78 cortex-x1 neoverse-e1 neoverse-n1",
     "+neon,+crc,+lse,+aes,+sha2,+rdm,+dotprod,+fullfp16"),
    ("cortex-r82", "+neon,+crc,+lse,+rdm,+dotprod,+fullfp16"),
    ("a64fx", "+neon,+crc,+lse,+aes,+sha2,+rdm,+fullfp16"),
    ("thunderx2t99", "+neon,+crc,+lse,+aes,+sha2,+rdm"),
    ("cortex-a510 cortex-a520 cortex-a710 cortex-a715 cortex-a720 cortex-a725 cortex-x2 cortex-x3 cortex-x4
      cortex-x925 neoverse-n2 neoverse-n3 neoverse-v2 neoverse-v3",
     "+neon,+crc,+lse,+lse2,+rdm,+dotprod,+fullfp16"),
    ("neoverse-v1 ampere1 grace apple-a14 apple-a15 apple-a16 apple-m1 apple-m2 apple-m3 apple-m4",
     "+neon,+crc,+lse,+lse2,+aes,+sha3,+rdm,+dotprod,+fullfp16"),
];

/// AArch64, outside the lowerer.
pub static PLATFORM: Platform = Platform {
    name: "AArch64",
    target: |_| super::target(),
    intrinsic_prefix: "aarch64",
    triples: &[
        LINUX,
        Triple { names: "aarch64-unknown-linux-musl", ..LINUX },
        Triple { names: "aarch64-unknown-none aarch64-none-elf aarch64-elf", pic: false, ..LINUX },
    ],
    cpus: CPUS,
    features: FeatureNames {
        synonyms: &[
            ("+fp-armv8 +v8a +outline-atomics", ""),
            ("+crypto", "+aes,+sha2"),
            ("-crypto", "-aes,-sha2"),
            ("+fp16fml", "+fullfp16"),
            ("+v8.1a +v8.2a +v8.3a", "+crc,+lse,+rdm"),
            ("+v8.4a +v8.5a +v8.6a +v8.7a +v8.8a +v8.9a +v9a", "+crc,+lse,+lse2,+rdm,+dotprod"),
            ("+v9.1a +v9.2a +v9.3a +v9.4a +v9.5a +v9.6a +v9.7a", "+crc,+lse,+lse2,+rdm,+dotprod"),
        ],
        refused: "-fp-armv8 -neon +execute-only +tagged-globals +harden-sls-retbr +harden-sls-blr +tpidr-el1 +tpidr-el2
                  +tpidr-el3 +tpidrro-el0 +reserve-x1 +reserve-x2 +reserve-x3 +reserve-x4 +reserve-x5 +reserve-x6
                  +reserve-x7 +reserve-x9 +reserve-x10 +reserve-x11 +reserve-x12 +reserve-x13 +reserve-x14 +reserve-x15
                  +reserve-x20 +reserve-x21 +reserve-x22 +reserve-x23 +reserve-x24 +reserve-x25 +reserve-x26
                  +reserve-x27 +reserve-x28 +call-saved-x8 +call-saved-x9 +call-saved-x10 +call-saved-x11
                  +call-saved-x12 +call-saved-x13 +call-saved-x14 +call-saved-x15 +call-saved-x18",
        policies: "reserve-x18 strict-align fix-cortex-a53-835769",
        ..FeatureNames::new(Features::NAMES, |name| Features::named(name).map(|features| features.bits()))
    },
    data_layout: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
    pointer: super::calls::AAPCS64.word,
    va_list: (&[0; 32], 0),
    format: Format {
        mapping_symbols: Some(["$x", "$d"]),
        annotate: Some(super::hardening::add_properties),
        ..Format::of(183, &ELF)
    },
    assembly: &super::assembly::DIALECT,
    unwinding: Unwinding::new(dwarf_number, SP, 30),
    far_jump,
    extras: Extras {
        c_abi: Some(|_| super::C_ABI),
        relatives: &[("aarch64_be", "big-endian AArch64"), ("arm64_32 aarch64_32", "the ILP32 ABI")],
        host: host!("aarch64", is_aarch64_feature_detected: "neon", "crc", "lse", "aes", "sha2", "sha3", "rdm", "dotprod", "fp16" = "fullfp16"),
        indirect_jump: Some(indirect_jump),
        ..Extras::NONE
    },
};

fn dwarf_number(register: Reg) -> u16 {
    u16::from(register.0) + if register.0 > SP.0 { 32 } else { 0 }
}

/// `ldr x16, .+8`, `br x16`, and the address.
fn far_jump(address: u64) -> [u8; 16] {
    (u128::from(address) << 64 | u128::from(u64::from_le_bytes(indirect_jump(8)))).to_le_bytes()
}

fn indirect_jump(distance: i32) -> [u8; 8] {
    let slots = [X16.slot(), distance as u32, 0, 0, 0, 0, 0, 0];
    let [load, jump] = [const { rows::LdrLiteral.at(X) }, rows::Br.first].map(|row| word(row, &slots).bits);
    (u64::from(jump) << 32 | u64::from(load)).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Fixup;
    use alloc::string::ToString;

    #[test]
    fn relocations_fill_the_fields_that_rows_have() {
        let cases = [
            (CALL26, "bl .+0", -0x800_0000, "bl .-134217728"),
            (ADR_PREL_PG_HI21, "adrp x1, #0", 0x1234_5000, "adrp x1, #305418240"),
            (ADD_ABS_LO12_NC, "add x1, x2, #0", 0x1fff, "add x1, x2, #4095"),
            (LDST16_ABS_LO12_NC, "ldrh w1, [x2]", 0x1ffe, "ldrh w1, [x2, #4094]"),
            (LDST32_ABS_LO12_NC, "ldr w1, [x2]", 0x1ffc, "ldr w1, [x2, #4092]"),
            (LDST64_ABS_LO12_NC, "ldr x1, [x2]", 0x1ff8, "ldr x1, [x2, #4088]"),
            (LDST128_ABS_LO12_NC, "ldr q1, [x2]", 0x1ff0, "ldr q1, [x2, #4080]"),
            (ADR_PREL_LO21, "adr x1, .+0", -7, "adr x1, .-7"),
            (CONDBR19, "b.eq .+0", -8, "b.eq .-8"),
            (TSTBR14, "tbz w1, #3, .+0", -8, "tbz w1, #3, .-8"),
        ];
        for (kind, before, value, after) in cases {
            let mut bytes = Instruction::parse(before).unwrap().encode().unwrap();
            Fixup::find(ELF.fixups, kind).unwrap().apply(&mut bytes, value).unwrap();
            assert_eq!(Instruction::decode(&bytes).unwrap().0.to_string(), after);
        }
    }

    #[test]
    fn a_far_jump_reads_its_own_address() {
        let bytes = far_jump(7);
        let texts = [0, 4].map(|at| Instruction::decode(&bytes[at..]).unwrap().0.to_string());
        assert_eq!((texts, bytes[8]), (["ldr x16, .+8", "br x16"].map(Into::into), 7));
    }
}
