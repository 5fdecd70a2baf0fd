//! The rules for the intrinsics outside Advanced SIMD.

use super::emit::THREAD_POINTER;
use super::pattern;
use crate::isa::aarch64::{Features, rows};
use tablature_isa_macros::rules;

/// The numbers of system registers.
const FPCR: u16 = 0x5a20;
const FPSR: u16 = 0x5a21;
const CNTVCT: u16 = 0x5f02;
/// The strongest option of a barrier, which stands in for the reserved ones.
const SYSTEM: u8 = 15;
/// The barriers among the cores: for all accesses, and for loads.
const INNER: u8 = 11;
const INNER_LOADS: u8 = 9;

rules! { pub(super) INTRINSICS;
    clrex:    Clrex()              => Clrex();
    cls:      ClsW(x)              => Cls.W(out, x);
    cls_64:   ClsX(x)              => Cls.X(out, x);
    crc32b:   Crc32b(x, y)         => Crc32.B(out, x, y);
    crc32h:   Crc32h(x, y)         => Crc32.H(out, x, y);
    crc32w:   Crc32w(x, y)         => Crc32.W(out, x, y);
    crc32x:   Crc32x(x, y)         => Crc32.X(out, x, y);
    crc32cb:  Crc32cb(x, y)        => Crc32c.B(out, x, y);
    crc32ch:  Crc32ch(x, y)        => Crc32c.H(out, x, y);
    crc32cw:  Crc32cw(x, y)        => Crc32c.W(out, x, y);
    crc32cx:  Crc32cx(x, y)        => Crc32c.X(out, x, y);
    get_fpcr: GetFpcr()            => Mrs(out, {FPCR});
    get_fpsr: GetFpsr()            => Mrs(out, {FPSR});
    set_fpcr: SetFpcr(x)           => Msr(x, {FPCR});
    set_fpsr: SetFpsr(x)           => Msr(x, {FPSR});
    hint:     Hint(Const(k))       => Hint(k);
    dmb:      Dmb(Const(k))        => Dmb(k);
    dmb_any:  Dmb(_)               => Dmb({SYSTEM});
    dsb:      Dsb(Const(k))        => Dsb(k);
    dsb_any:  Dsb(_)               => Dsb({SYSTEM});
    isb:      Isb(_)               => Isb();
    ldxr:     Ldxr(p)              => Ldxr(out, p);
    ldaxr:    Ldaxr(p)             => Ldaxr(out, p);
    stxr:     Stxr(x, p)           => Stxr[x](out, x, p);
    stlxr:    Stlxr(x, p)          => Stlxr[x](out, x, p);
    pair:     CmpXchgPair(_, _, _, _, _) => Run(exchange_pair());
    load:     LoadPair(p) if LSE2  => Dmb({INNER}), Ldp.X(out, out1, p, 0), Dmb({INNER_LOADS});

    prefetch: Prefetch(p, Const(w), Const(l), Const(d)) => Prfm.X(prefetching(w, l, d), p, 0);
    thread:   ThreadPointer()      => Mrs(out, {THREAD_POINTER});
    cycles:   Readcyclecounter()   => Mrs(out, {CNTVCT});
    rounding: GetRounding()        => Mrs(mode, {FPCR}), AddI4k.W(next, mode, {1 << 22}), Ubfx.W(out, next, 22, 2);
    setjmp:   EhSjljSetjmp(_)  => Run(no_nonlocal_jump());
    longjmp:  EhSjljLongjmp(_) => Run(no_nonlocal_jump());
}
