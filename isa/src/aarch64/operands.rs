//! The operand kinds, the sizes that rows come in, and the kinds that depend on a size.

use super::immediates::{self as imm, Codec};
use super::*;

const W_NAMES: &str = "w0..30 wsp 95: wzr";
const X_NAMES: &str = "x0..30 sp 95: xzr 29: fp lr 16: ip0..1";
const CONDITIONS: &str = "eq ne hs lo mi pl vs vc hi ls ge lt gt le al nv 2: cs cc";
const EXTENSIONS: &str = "uxtb uxth uxtw uxtx sxtb sxth sxtw sxtx";
const HINTS: &str = "pldl1keep pldl1strm pldl2keep pldl2strm pldl3keep pldl3strm \
    8: plil1keep plil1strm plil2keep plil2strm plil3keep plil3strm \
    16: pstl1keep pstl1strm pstl2keep pstl2strm pstl3keep pstl3strm";
const DOMAINS: &str = "1: oshld oshst osh 5: nshld nshst nsh 9: ishld ishst ish 13: ld st sy";

const fn coded(bits: u8, codec: Codec) -> Kind {
    Kind::unsigned(bits).codec(codec as u8)
}

/// A constant for a W register, which either sign may spell.
const fn word_constant(kind: Kind) -> Kind {
    kind.wide().range(i32::MIN as i64, i32::MAX as i64).wrapping(32)
}

/// Only the values that have names.
const fn one_of(bits: u8, names: &'static str, test: fn(i64) -> bool) -> Kind {
    Kind::unsigned(bits).named(names).test(test)
}

fn print_memory(printer: &mut Printer<'_>, slots: &Slots, at: usize) -> core::fmt::Result {
    write!(printer, "[")?;
    (at..at + 4).try_for_each(|part| {
        printer.operand(slots, part)?;
        write!(printer, "{}", if part < at + 3 { ", " } else { "]" })
    })
}

kinds! {
    // Registers.
    GprW = Kind::register(GPR, W_NAMES, 5).zero_extends().with(ZR);
    GprX = Kind::register(GPR, X_NAMES, 5).with(ZR);
    SpW  = Kind::register(GPR, W_NAMES, 5).zero_extends().with(SP);
    SpX  = Kind::register(GPR, X_NAMES, 5).with(SP);
    Step = Kind::register(GPR, X_NAMES, 5);
    EvenW = Kind::register(GPR & 0x1555_5555, W_NAMES, 5);
    EvenX = Kind::register(GPR & 0x1555_5555, X_NAMES, 5);
    FpB  = Kind::register(VEC, "32: b0..31", 5);
    FpH  = Kind::register(VEC, "32: h0..31", 5);
    FpS  = Kind::register(VEC, "32: s0..31", 5);
    FpD  = Kind::register(VEC, "32: d0..31", 5);
    FpQ  = Kind::register(VEC, "32: q0..31", 5);
    Vr   = Kind::register(VEC, "32: v0..31", 5);
    VrLo = Kind::register(VEC & VEC >> 16, "32: v0..15", 4);

    // Plain numbers.
    U1       = Kind::unsigned(1);
    U2       = Kind::unsigned(2);
    U3       = Kind::unsigned(3);
    U4       = Kind::unsigned(4);
    U5       = Kind::unsigned(5);
    U6       = Kind::unsigned(6);
    U7       = Kind::unsigned(7);
    U8       = Kind::unsigned(8);
    U12      = Kind::unsigned(12);
    U16      = Kind::unsigned(16);
    Code     = Kind::unsigned(16).hex();
    To4      = Kind::unsigned(3).range(0, 4);
    Fours    = Kind::unsigned(2).scaled(2);
    U12k     = Kind::unsigned(12).scaled(12).range(0x1000, 0xfff000);
    Minus12  = coded(12, Codec::Negated).range(-0xfff, -1);
    Minus12k = coded(12, Codec::Negated).scaled(12).range(-0xfff000, -0x1000);

    // Offsets and distances.
    S9      = Kind::signed(9);
    S9Not1  = Kind::signed(9).range(-256, -1);
    S9Not2  = Kind::signed(9).test(|v| v < 0 || v % 2 != 0);
    S9Not4  = Kind::signed(9).test(|v| v < 0 || v % 4 != 0);
    S9Not8  = Kind::signed(9).test(|v| v < 0 || v % 8 != 0);
    S9Not16 = Kind::signed(9).test(|v| v < 0 || v % 16 != 0);
    U12x2   = Kind::unsigned(12).scaled(1);
    U12x4   = Kind::unsigned(12).scaled(2);
    U12x8   = Kind::unsigned(12).scaled(3);
    U12x16  = Kind::unsigned(12).scaled(4);
    S7x4    = Kind::signed(7).scaled(2);
    S7x8    = Kind::signed(7).scaled(3);
    S7x16   = Kind::signed(7).scaled(4);
    Rel14   = Kind::signed(14).scaled(2).label();
    Rel19   = Kind::signed(19).scaled(2).label();
    Rel26   = Kind::signed(26).scaled(2).label();
    Near    = Kind::signed(21).label();
    Page    = Kind::signed(21).codec(Codec::Page as u8).wide().range(-1 << 32, (1 << 32) - 1).multiple_of(4096);

    // Constants.
    Mask32       = coded(12, Codec::Mask32).wide().range(0, u32::MAX as i64).wrapping(32).test(imm::is_mask32).hex();
    Mask64       = coded(13, Codec::Mask64).wide().test(imm::is_mask64).hex();
    OnlyMask32   = word_constant(coded(12, Codec::SignedMask32)).test(imm::is_only_mask32);
    OnlyMask64   = coded(13, Codec::Mask64).wide().test(imm::is_only_mask64);
    OneHalf32    = word_constant(coded(17, Codec::Half32)).test(|v| imm::is_half(v as u32 as u64));
    OneHalf64    = coded(18, Codec::Half64).wide().test(|v| imm::is_half(v as u64));
    NotOneHalf32 = word_constant(coded(17, Codec::NotHalf32)).test(imm::is_only_not_half32);
    NotOneHalf64 = coded(18, Codec::NotHalf64).wide().test(|v| imm::is_half(!v as u64));
    Half32       = Kind::unsigned(1).scaled(4);
    Half64       = Kind::unsigned(2).scaled(4);
    /// Its slot holds the eight bits, as [`immediates::float`] gives them.
    Float        = Kind::unsigned(8).syntax(imm::print_float, imm::parse_float);
    ByteMask     = coded(8, Codec::ByteMask).wide().test(imm::is_byte_mask).hex();
    ByteShift16  = Kind::unsigned(1).scaled(3);
    ByteShift32  = Kind::unsigned(2).scaled(3);
    OnesShift    = coded(1, Codec::OnesShift).range(8, 16).multiple_of(8);

    // Shifts and bit fields.
    LeftShift32 = coded(10, Codec::LeftShift32).range(0, 31);
    LeftShift64 = coded(12, Codec::LeftShift64).range(0, 63);
    Left32      = coded(5, Codec::Left32);
    Left64      = coded(6, Codec::Left64);
    Taken32     = coded(5, Codec::LastBit).range(1, 32);
    Taken64     = coded(6, Codec::LastBit).range(1, 64);
    Put32       = coded(5, Codec::LessOne).range(1, 32);
    Put64       = coded(6, Codec::LessOne).range(1, 64);
    Down8       = coded(3, Codec::Down8).range(1, 8);
    Down16      = coded(4, Codec::Down16).range(1, 16);
    Down32      = coded(5, Codec::Down32).range(1, 32);
    Down64      = coded(6, Codec::Down64).range(1, 64);

    // Names.
    Cc       = Kind::unsigned(4).named(CONDITIONS);
    NotCc    = coded(4, Codec::Opposite).range(0, 13).named(CONDITIONS);
    Sense    = Kind::unsigned(1).named("z nz");
    Shift    = Kind::unsigned(2).range(0, 2).named("lsl lsr asr");
    Turn     = Kind::unsigned(2).named("lsl lsr asr ror");
    Extend32 = Kind::unsigned(3).named(EXTENSIONS);
    Extend64 = one_of(3, EXTENSIONS, |v| v & 3 != 3);
    ExtendW  = Kind::unsigned(1).named("uxtw sxtw");
    ExtendX  = Kind::unsigned(1).named("uxtx sxtx");
    Prefetch = Kind::unsigned(5).named(HINTS);
    Ranged   = Kind::unsigned(6).named("pldkeep pstkeep 4: pldstrm pststrm");
    Domain   = one_of(4, DOMAINS, |v| v & 3 != 0);
    Ordered  = Kind::unsigned(2).named("1: l a al");
    Released = Kind::unsigned(1).named("1: l");
    Update   = Kind::unsigned(3).named("add clr eor set smax smin umax umin");
    Targets  = Kind::unsigned(2).named("1: c j jc");
    Key      = Kind::unsigned(1).named("a b");
    Modifier = Kind::unsigned(1).named("z sp");
    Keys     = Kind::unsigned(2).named("ia ib da db");
    Crn      = Kind::unsigned(4).named("c0..15");
    System   = Kind::unsigned(15).syntax(system::print, system::parse);

    // Maintenance operations.
    DataCache   = system::operation!(DATA_CACHE);
    Translation = system::operation!(TRANSLATIONS);
    TlbEntry    = system::operation!(TLB_ENTRIES);
    TlbWhole    = system::operation!(TLB_WHOLE);

    // For pseudo-instructions.
    #[doc(hidden)] OnlyX0 = Kind::fixed(X0, X_NAMES);
    #[doc(hidden)] OnlyX1 = Kind::fixed(X1, X_NAMES);
    #[doc(hidden)] Entity = Kind::unsigned(32);
    #[doc(hidden)] Index  = Kind::register(GPR, X_NAMES, 0).optional();
    #[doc(hidden)] Disp   = Kind::signed(32);
    #[doc(hidden)] Memory = Kind::memory(Kind::register(GPR, X_NAMES, 0).with(SP).optional(), Index, Entity, Disp)
        .syntax(print_memory, |_, _, _| None);
}

// In bits: `sf`, `size`, `V`, `q` and `sz` are the manual's fields, and `ft` its `ftype`; `ld`, `st` and `pair` are the
// `opc` of a load, a store and a pair; `pad` widens a W's bit number to six bits; `immh` stands before a shift's
// amount, and `one` after a lane's number. In text: `bh` ends a load's mnemonic; `log` is the logarithm of its size; `T`
// is the arrangement, `Tw` and `Tp` that with wider lanes and with pairs added, and `E` the lane.
sizes! {
    W:    GprW [I1 I8 I16 I32] "sf=0 pad=0 size=10 V=0 ld=01 st=00 pair=00 bh= log=2";
    X:    GprX [I64 PTR]       "sf=1 pad= size=11 V=0 ld=01 st=00 pair=10 bh= log=3";
    B:    GprW [I1 I8]         "sf=0 size=00 V=0 ld=01 st=00 bh=b log=0";
    H:    GprW [I16]           "sf=0 size=01 V=0 ld=01 st=00 bh=h log=1";
    Sbw:  GprW []              "size=00 V=0 ld=11 bh=sb log=0";
    Sbx:  GprX []              "size=00 V=0 ld=10 bh=sb log=0";
    Shw:  GprW []              "size=01 V=0 ld=11 bh=sh log=1";
    Shx:  GprX []              "size=01 V=0 ld=10 bh=sh log=1";
    Swx:  GprX []              "size=10 V=0 ld=10 pair=01 bh=sw log=2";

    Fb:   FpB  []              "size=00 V=1 ld=01 st=00 immh=0001 bh= log=0";
    Fh:   FpH  [F16]           "ft=11 size=01 V=1 ld=01 st=00 immh=001 bh= log=1 E=h";
    S:    FpS  [F32]           "ft=00 size=10 sz=0 V=1 ld=01 st=00 pair=00 immh=01 bh= log=2 E=s";
    D:    FpD  [F64 I8X8 I16X4 I32X2 I64X1 F16X4 F32X2 F64X1]
                               "ft=01 size=11 sz=1 V=1 ld=01 st=00 pair=01 immh=1 bh= log=3 E=d";
    Q:    FpQ  [F128 I8X16 I16X8 I32X4 I64X2 F16X8 F32X4 F64X2]
                               "size=00 V=1 ld=11 st=10 pair=10 bh= log=4";

    Ws:   GprW []              "sf=0 ft=00";
    Wd:   GprW []              "sf=0 ft=01";
    Xs:   GprX []              "sf=1 ft=00";
    Xd:   GprX []              "sf=1 ft=01";

    V8b:  Vr   [I8X8]          "q=0 size=00 immh=0001 one=1 T=8b Tw=8h Tp=4h E=b two= bytes=8";
    V16b: Vr   [I8X16]         "q=1 size=00 immh=0001 one=1 T=16b Tw=8h Tp=8h E=b two=2 bytes=16";
    V4h:  Vr   [I16X4 F16X4]   "q=0 size=01 immh=001 one=10 T=4h Tw=4s Tp=2s E=h two= bytes=8";
    V8h:  Vr   [I16X8 F16X8]   "q=1 size=01 immh=001 one=10 T=8h Tw=4s Tp=4s E=h two=2 bytes=16";
    V2s:  Vr   [I32X2 F32X2]   "q=0 size=10 sz=0 immh=01 one=100 T=2s Tw=2d Tp=1d E=s two= bytes=8";
    V4s:  Vr   [I32X4 F32X4]   "q=1 size=10 sz=0 immh=01 one=100 T=4s Tw=2d Tp=2d E=s two=2 bytes=16";
    V1d:  Vr   [I64X1 F64X1]   "q=0 size=11 T=1d bytes=8";
    V2d:  Vr   [I64X2 F64X2]   "q=1 size=11 sz=1 immh=1 one=1000 T=2d E=d bytes=16";
}

sized_kinds! {
    Sp         { W: SpW, X: SpX }
    /// The first register of a pair.
    Even       { W: EvenW, X: EvenX }
    Bit        { W: U5, X: U6 }
    Mask       { W: Mask32, X: Mask64 }
    OnlyMask   { W: OnlyMask32, X: OnlyMask64 }
    OneHalf    { W: OneHalf32, X: OneHalf64 }
    NotOneHalf { W: NotOneHalf32, X: NotOneHalf64 }
    Half       { W: Half32, X: Half64 }
    LeftShift  { W: LeftShift32, X: LeftShift64 }
    Left       { W: Left32, X: Left64 }
    Taken      { W: Taken32, X: Taken64 }
    Put        { W: Put32, X: Put64 }
    Extend     { W: Extend32, X: Extend64 }
    Fp         { Ws: FpS, Wd: FpD, Xs: FpS, Xd: FpD }
    Fraction   { W: Down32, X: Down64, Ws: Down32, Wd: Down32, Xs: Down64, Xd: Down64 }
    PairOffset { W: S7x4, X: S7x8, S: S7x4, D: S7x8, Q: S7x16, Swx: S7x4 }
    Offset     { B: U12, H: U12x2, W: U12x4, X: U12x8, Fb: U12, Fh: U12x2, S: U12x4, D: U12x8, Q: U12x16,
                 Sbw: U12, Sbx: U12, Shw: U12x2, Shx: U12x2, Swx: U12x4 }
    /// An offset that only the unscaled form can hold.
    Unscaled   { B: S9Not1, H: S9Not2, W: S9Not4, X: S9Not8, Fb: S9Not1, Fh: S9Not2, S: S9Not4, D: S9Not8, Q: S9Not16,
                 Sbw: S9Not1, Sbx: S9Not1, Shw: S9Not2, Shx: S9Not2, Swx: S9Not4 }

    /// One lane, as a scalar.
    Single     { V8b: FpB, V16b: FpB, V4h: FpH, V8h: FpH, V2s: FpS, V4s: FpS, V2d: FpD }
    /// A scalar twice as wide as a lane.
    Double     { Fb: FpH, Fh: FpS, S: FpD, V8b: FpH, V16b: FpH, V4h: FpS, V8h: FpS, V4s: FpD }
    /// One lane, in a general register.
    Integer    { V8b: GprW, V16b: GprW, V4h: GprW, V8h: GprW, V2s: GprW, V4s: GprW, V2d: GprX }
    /// A lane's number in a 128-bit register.
    Element    { Fh: U3, S: U2, D: U1, V8b: U4, V16b: U4, V4h: U3, V8h: U3, V2s: U2, V4s: U2, V2d: U1 }
    /// The register whose lane multiplies.
    ByLane     { Fh: VrLo, S: Vr, D: Vr, V4h: VrLo, V8h: VrLo, V2s: Vr, V4s: Vr, V2d: Vr }
    Byte       { V8b: U3, V16b: U4 }
    ByteShift  { V4h: ByteShift16, V8h: ByteShift16, V2s: ByteShift32, V4s: ByteShift32 }
    Up         { Fb: U3, Fh: U4, S: U5, D: U6, V8b: U3, V16b: U3, V4h: U4, V8h: U4, V2s: U5, V4s: U5, V2d: U6 }
    Down       { Fb: Down8, Fh: Down16, S: Down32, D: Down64,
                 V8b: Down8, V16b: Down8, V4h: Down16, V8h: Down16, V2s: Down32, V4s: Down32, V2d: Down64 }
}
