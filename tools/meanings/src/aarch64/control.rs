//! Branches, exceptions, hints, barriers and system registers.

use super::flags::{holds, packed, unpack};
use super::*;

meanings! { pub(super) static CONTROL(l) for I64;
    Branch (to: i64)                       => branch(l, to);
    Bcond  (to: i64, c: u32)               => l.when(holds(l, c), || branch(l, to));
    Cb     (to: i64, o: u32, t: T)         => l.when(if o == 0 { t.eq(0) } else { t.ne(0) }, || branch(l, to));
    Tb     (to: i64, o: u32, t: T, i: u32) => l.when(t.bit(i).eq(o), || branch(l, to));
    Br     (n)                             => l.jump(n, Transfer::Plain);
    Bl     (to: i64)                       => call(l.relative(to));
    Blr    (n)                             => call(n);
    RetTo  (n)                             => l.jump(n, Transfer::Return);
    Ret    ()                              => l.jump(l.get(LINK), Transfer::Return);

    Svc (i: u32) => l.raise(Event::Supervisor(i));
    Brk (i: u32) => l.raise(Event::Breakpoint(i));
    Udf (i: u32) => l.raise(Event::Undefined);

    Nop | Yield | Sev | Sevl | Csdb | Isb | IsbSy | Ssbb | Pssbb () => ();
    Dmb | Dsb | DmbI | DsbI | IsbI | Bti (option: u32)              => ();
    // Signing has no meaning, so there is no signature to strip.
    Xpaclri () => ();
    Hint (i: u32) => if !matches!(i, 0 | 1 | 4 | 5) { l.refuse("knows no hint but `nop`, `yield`, `sev` and `sevl`"); };

    Mrs (t, r: u32) => match r {
        NZCV => t.set(packed(l) << 28),
        TPIDR_EL0 => t.set(l.get(THREAD_POINTER)),
        _ => _ = l.refuse(NO_CELL),
    };
    Msr (t, r: u32) => match r {
        NZCV => unpack(t.lshr(28)),
        TPIDR_EL0 => l.set(THREAD_POINTER, t),
        _ => _ = l.refuse(NO_CELL),
    };

    // Privileged state, caches, waiting and pointer authentication.
    without {
        Eret Hvc Smc Hlt Dcps1 Dcps2 Dcps3 Drps Wfe Wfi Dgh Esb Psb Tsb Sb
        MsrSpSel MsrDaifSet MsrDaifClr MsrUao MsrPan MsrSsbs MsrDit MsrTco MsrPm Apas
        Smstart SmstartSm SmstartZa Smstop SmstopSm SmstopZa
        IcIalluis IcIallu IcIvau DcIvac DcZva DcCvac DcCvau DcCivac TlbiAll TlbiAllShared Dc At Tlbi TlbiWhole Sys Sysl
        PacLr AutLr Pac1716 Aut1716 Pac Aut PacIz PacDz AutIz AutDz Xpaci Xpacd Pacga Bra Blra Braz Blraz Reta Ereta
    }
}

const LINK: State<I64> = State::new(X30);
const NZCV: u32 = 0x5a10;
const TPIDR_EL0: u32 = 0x5e82;
const NO_CELL: &str = "knows no system register but NZCV and TPIDR_EL0";

fn branch<'l>(l: &'l Lifter<'l>, distance: i64) {
    l.jump(l.relative::<I64>(distance), Transfer::Plain);
}

fn call(target: Val<'_, I64>) {
    let l = target.lifter();
    l.set(LINK, l.next());
    l.jump(target, Transfer::Call);
}
