//! Arithmetic in half precision.

use super::*;
use FloatCond::{Oeq, Oge, Ogt};

meanings! { pub(super) static ARITHMETIC(l) for Float<Any>;
    FsqrtH | FsqrtHs (d, n)            => d.set(n.fsqrt());
    FrintnH | FrintnHs (d, n)          => d.set(n.froundeven());
    FrintpH | FrintpHs (d, n)          => d.set(n.fceil());
    FrintmH | FrintmHs (d, n)          => d.set(n.ffloor());
    FrintzH | FrintzHs (d, n)          => d.set(n.ftrunc());
    FrintaH | FrintaHs (d, n)          => d.set(n.fround());
    FrintxH | FrintxHs (d, n)          => d.set(n.frint());
    FaddH | FaddHs (d, n, m)           => d.set(n.fadd(m));
    FsubH | FsubHs (d, n, m)           => d.set(n.fsub(m));
    FmulH | FmulHs (d, n, m)           => d.set(n.fmul(m));
    FdivH | FdivHs (d, n, m)           => d.set(n.fdiv(m));
    FmaxH | FmaxHs (d, n, m)           => d.set(n.fmaximum(m));
    FminH | FminHs (d, n, m)           => d.set(n.fminimum(m));
    FmaxnmH | FmaxnmHs (d, n, m)       => d.set(n.fmaxnumieee(m));
    FminnmH | FminnmHs (d, n, m)       => d.set(n.fminnumieee(m));
    FmaddHs (d, n, m, a)               => d.set(n.fma(m, a));
    FmlaH (d, n, m)                    => d.set(n.fma(m, d));
    FmlsH (d, n, m)                    => d.set(n.fneg().fma(m, d));
    FcmeqH (d: Any, n, m)              => d.set(n.fcmp(Oeq, m).sext());
    FcmgtH (d: Any, n, m)              => d.set(n.fcmp(Ogt, m).sext());
    FcmgeH (d: Any, n, m)              => d.set(n.fcmp(Oge, m).sext());
    FcvtzsH (d: Any, n)                => d.set(n.fptosisat());
    FcvtzuH (d: Any, n)                => d.set(n.fptouisat());
    ScvtfH (d, n: Any)                 => d.set(n.sitofp());
    UcvtfH (d, n: Any)                 => d.set(n.uitofp());

    // Only intrinsics and assembly text reach these, and the products of Armv8.1 and Armv8.2.
    without {
        FacgeH FacgtH FaddpH FmaxpH FminpH FmaxnmpH FminnmpH FmaxnmvH FminnmvH FmaxvH FminvH FmulxH FmulxHs FabdH FabdHs
        FrecpsH FrecpsHs FrsqrtsH FrsqrtsHs FrecpeH FrecpeHs FrsqrteH FrsqrteHs FrecpxHs FcvtnsH FcvtnsHs FcvtnuH FcvtnuHs
        FcvtpsH FcvtpsHs FcvtpuH FcvtpuHs FcvtmsH FcvtmsHs FcvtmuH FcvtmuHs FcvtasH FcvtasHs FcvtauH FcvtauHs FcvtzsHs
        FcvtzuHs ScvtfFixedH UcvtfFixedH FcvtzsFixedH FcvtzuFixedH
        Sdot SdotLane Udot UdotLane Sqrdmlah SqrdmlahScalar SqrdmlahLane Sqrdmlsh SqrdmlshScalar SqrdmlshLane
    }
    // Only assembly text reaches these.
    without {
        FcmeqHs FcmgeHs FcmgtHs FacgeHs FacgtHs FnmulHs FmsubHs FnmaddHs FnmsubHs FabsH FabsHs FnegH FnegHs FrintiH FrintiHs
        FmlaLaneH FmlaLaneHs FmlsLaneH FmlsLaneHs FmulLaneH FmulLaneHs FmulxLaneH FmulxLaneHs
        FcmgtZeroH FcmgtZeroHs FcmgeZeroH FcmgeZeroHs FcmeqZeroH FcmeqZeroHs FcmleZeroH FcmleZeroHs FcmltZeroH FcmltZeroHs
        FcmpHs FcmpZeroHs FcmpeHs FcmpeZeroHs FccmpHs FccmpeHs FcselHs FmovHs FmovIH FmovIHs FmovToGprHs FmovToFpHs
        FaddpHs FmaxnmpHs FminnmpHs FmaxpHs FminpHs FcvtnsSimdHs FcvtnuSimdHs FcvtpsSimdHs FcvtpuSimdHs FcvtmsSimdHs
        FcvtmuSimdHs FcvtzsSimdHs FcvtzuSimdHs FcvtasSimdHs FcvtauSimdHs ScvtfHs UcvtfHs ScvtfSimdHs UcvtfSimdHs
        ScvtfFixedHs UcvtfFixedHs FcvtzsFixedHs FcvtzuFixedHs ScvtfFixedSimdHs UcvtfFixedSimdHs FcvtzsFixedSimdHs
        FcvtzuFixedSimdHs SqrdmlahScalarLane SqrdmlshScalarLane
    }
}
