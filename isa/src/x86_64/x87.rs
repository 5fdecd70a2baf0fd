//! The x87 unit. Its register stack is no operand that an allocator sees, so every row has `ACTS`.
//!
//! The sizes are those of the memory operand: `S` and `D` for floats, and `H`, `W` and `X` for integers.

use super::*;

encodings! {
    Fld    [S D]   (m: Use Mem) "fld {m}"    = "{D9|DD} /0" => ACTS;
    Fst    [S D]   (m: Def Mem) "fst {m}"    = "{D9|DD} /2" => ACTS;
    Fstp   [S D]   (m: Def Mem) "fstp {m}"   = "{D9|DD} /3" => ACTS;
    Fld80          (m: Use M80) "fld {m}"    = "DB /5" => ACTS;
    Fstp80         (m: Def M80) "fstp {m}"   = "DB /7" => ACTS;
    Fild   [H W X] (m: Use Mem) "fild {m}"   = "{DF /0|DB /0|DF /5}" => ACTS;
    Fist   [H W]   (m: Def Mem) "fist {m}"   = "{DF|DB} /2" => ACTS;
    Fistp  [H W X] (m: Def Mem) "fistp {m}"  = "{DF /3|DB /3|DF /7}" => ACTS;
    Fisttp [H W X] (m: Def Mem) "fisttp {m}" = "{DF|DB|DD} /1" if SSE3 => ACTS;
    FldSt          (i: St)      "fld {i}"    = "D9 /0" => ACTS;
    FstSt          (i: St)      "fst {i}"    = "DD /2" => ACTS;
    FstpSt         (i: St)      "fstp {i}"   = "DD /3" => ACTS;
    Fxch           (i: St)      "fxch {i}"   = "D9 /1" => ACTS;
    Ffree          (i: St)      "ffree {i}"  = "DD /0" => ACTS;

    // `M` works on the top and memory, `Top` leaves its result in the top, and `St` in the register named.
    for <op digit other> in {
        Fadd  "0" "0";
        Fmul  "1" "1";
        Fsub  "4" "5";
        Fsubr "5" "4";
        Fdiv  "6" "7";
        Fdivr "7" "6";
    } do {
        M   [S D] (m: Use Mem)    "{op} {m}"          = "{D8|DC} /{digit}" => ACTS;
        Top       (t: St0, i: St) "{op} {?{t}, }{i}"  = "D8 /{digit}" => ACTS;
        St        (i: St, t: St0) "{op} {i}, {t}"     = "DC /{other}" => ACTS;
        p         (i: St, t: St0) "{op}p {i}{?, {t}}" = "DE /{other}" => ACTS;
    }
    for <op digit> in { Fiadd "0"; Fimul "1"; Fisub "4"; Fisubr "5"; Fidiv "6"; Fidivr "7"; } do {
        _ [H W] (m: Use Mem) "{op} {m}" = "{DE|DA} /{digit}" => ACTS;
    }

    Fcomi    (t: St0, i: St) "fcomi {?{t}, }{i}"   = "DB /6" => ACTS | WRITES_FLAGS;
    Fcompi   (t: St0, i: St) "fcompi {?{t}, }{i}"  = "DF /6" => ACTS | WRITES_FLAGS;
    Fucomi   (t: St0, i: St) "fucomi {?{t}, }{i}"  = "DB /5" => ACTS | WRITES_FLAGS;
    Fucompi  (t: St0, i: St) "fucompi {?{t}, }{i}" = "DF /5" => ACTS | WRITES_FLAGS;
    Fcomip   (t: St0, i: St) "fcomip {?{t}, }{i}"  = "DF /6 synonym" => ACTS | WRITES_FLAGS;
    Fucomip  (t: St0, i: St) "fucomip {?{t}, }{i}" = "DF /5 synonym" => ACTS | WRITES_FLAGS;
    Fcmovb   (t: St0, i: St) "fcmovb {t}, {i}"     = "DA /0" => ACTS | READS_FLAGS;
    Fcmove   (t: St0, i: St) "fcmove {t}, {i}"     = "DA /1" => ACTS | READS_FLAGS;
    Fcmovbe  (t: St0, i: St) "fcmovbe {t}, {i}"    = "DA /2" => ACTS | READS_FLAGS;
    Fcmovu   (t: St0, i: St) "fcmovu {t}, {i}"     = "DA /3" => ACTS | READS_FLAGS;
    Fcmovnb  (t: St0, i: St) "fcmovnb {t}, {i}"    = "DB /0" => ACTS | READS_FLAGS;
    Fcmovne  (t: St0, i: St) "fcmovne {t}, {i}"    = "DB /1" => ACTS | READS_FLAGS;
    Fcmovnbe (t: St0, i: St) "fcmovnbe {t}, {i}"   = "DB /2" => ACTS | READS_FLAGS;
    Fcmovnu  (t: St0, i: St) "fcmovnu {t}, {i}"    = "DB /3" => ACTS | READS_FLAGS;

    Fcompp  () "fcompp"  = "DE D9" => ACTS;
    Fucompp () "fucompp" = "DA E9" => ACTS;
    Fchs    () "fchs"    = "D9 E0" => ACTS;
    Fabs    () "fabs"    = "D9 E1" => ACTS;
    Ftst    () "ftst"    = "D9 E4" => ACTS;
    Fxam    () "fxam"    = "D9 E5" => ACTS;
    Fld1    () "fld1"    = "D9 E8" => ACTS;
    Fldl2T  () "fldl2t"  = "D9 E9" => ACTS;
    Fldl2E  () "fldl2e"  = "D9 EA" => ACTS;
    Fldpi   () "fldpi"   = "D9 EB" => ACTS;
    Fldlg2  () "fldlg2"  = "D9 EC" => ACTS;
    Fldln2  () "fldln2"  = "D9 ED" => ACTS;
    Fldz    () "fldz"    = "D9 EE" => ACTS;
    F2Xm1   () "f2xm1"   = "D9 F0" => ACTS;
    Fyl2X   () "fyl2x"   = "D9 F1" => ACTS;
    Fptan   () "fptan"   = "D9 F2" => ACTS;
    Fpatan  () "fpatan"  = "D9 F3" => ACTS;
    Fxtract () "fxtract" = "D9 F4" => ACTS;
    Fprem1  () "fprem1"  = "D9 F5" => ACTS;
    Fdecstp () "fdecstp" = "D9 F6" => ACTS;
    Fincstp () "fincstp" = "D9 F7" => ACTS;
    Fprem   () "fprem"   = "D9 F8" => ACTS;
    Fyl2Xp1 () "fyl2xp1" = "D9 F9" => ACTS;
    Fsqrt   () "fsqrt"   = "D9 FA" => ACTS;
    Fsincos () "fsincos" = "D9 FB" => ACTS;
    Frndint () "frndint" = "D9 FC" => ACTS;
    Fscale  () "fscale"  = "D9 FD" => ACTS;
    Fsin    () "fsin"    = "D9 FE" => ACTS;
    Fcos    () "fcos"    = "D9 FF" => ACTS;

    Fldcw    (m: Use M16)     "fldcw {m}"   = "D9 /5" => ACTS;
    Fnstcw   (m: Def M16)     "fnstcw {m}"  = "D9 /7" => ACTS;
    Fnstsw   (m: Def M16)     "fnstsw {m}"  = "DD /7" => ACTS;
    FnstswAx (a: Def Ax)      "fnstsw {a}"  = "DF E0" => ACTS;
    Fldenv   (m: Use Address) "fldenv {m}"  = "D9 /4" => ACTS;
    Fnstenv  (m: Def Address) "fnstenv {m}" = "D9 /6" => ACTS;
    Fnclex   ()               "fnclex"      = "DB E2" => ACTS;
    Fninit   ()               "fninit"      = "DB E3" => ACTS;
    Wait     ()               "wait"        = "9B" => ACTS;
    Emms     ()               "emms"        = "0F 77" => ACTS;

    // Comparisons that set the unit's own flags.
    Fcom    [S D] (m: Use Mem) "fcom {m}"   = "{D8|DC} /2" => ACTS;
    Fcomp   [S D] (m: Use Mem) "fcomp {m}"  = "{D8|DC} /3" => ACTS;
    Ficom   [H W] (m: Use Mem) "ficom {m}"  = "{DE|DA} /2" => ACTS;
    Ficomp  [H W] (m: Use Mem) "ficomp {m}" = "{DE|DA} /3" => ACTS;
    FcomSt        (i: St)      "fcom {i}"   = "D8 /2" => ACTS;
    FcompSt       (i: St)      "fcomp {i}"  = "D8 /3" => ACTS;
    Fucom         (i: St)      "fucom {i}"  = "DD /4" => ACTS;
    Fucomp        (i: St)      "fucomp {i}" = "DD /5" => ACTS;

    Fbld   (m: Use M80)     "fbld {m}"   = "DF /4" => ACTS;
    Fbstp  (m: Def M80)     "fbstp {m}"  = "DF /6" => ACTS;
    Frstor (m: Use Address) "frstor {m}" = "DD /4" => ACTS;
    Fnsave (m: Def Address) "fnsave {m}" = "DD /6" => ACTS;
    Ffreep (i: St)          "ffreep {i}" = "DF /0" => ACTS;
    Fnop   ()               "fnop"       = "D9 D0" => ACTS;
}
