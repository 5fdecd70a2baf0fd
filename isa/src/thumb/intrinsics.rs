//! The intrinsics of the Cortex-M cores, under LLVM's names and in their order.
//!
//! Those that set or read the GE bits have side effects, which keeps them in order. An exclusive access has the type that
//! LLVM gives as its pointer's `elementtype`.

use crate::Type;
use tablature_isa_macros::typing::Domain;
use tablature_isa_macros::typing::prelude::only;

const HELD: Domain = only(&[Type::I8, Type::I16, Type::I32]);

tablature_isa_macros::intrinsics! {
    set 3 "arm";

    Clrex    "llvm.arm.clrex"     [] () -> () [SIDE_EFFECTS] gcc("__builtin_arm_clrex");
    Cls      "llvm.arm.cls"       [] (I32) -> (I32) [];
    CmseTt   "llvm.arm.cmse.tt"   [] (PTR.read_none()) -> (I32) [SIDE_EFFECTS] feature("8msecext");
    CmseTta  "llvm.arm.cmse.tta"  [] (PTR.read_none()) -> (I32) [SIDE_EFFECTS] feature("8msecext");
    CmseTtat "llvm.arm.cmse.ttat" [] (PTR.read_none()) -> (I32) [SIDE_EFFECTS] feature("8msecext");
    CmseTtt  "llvm.arm.cmse.ttt"  [] (PTR.read_none()) -> (I32) [SIDE_EFFECTS] feature("8msecext");
    Dbg      "llvm.arm.dbg"       [] (I32.range(0, 15)) -> () [SIDE_EFFECTS] gcc("__builtin_arm_dbg");
    Dmb      "llvm.arm.dmb"       [] (I32.range(0, 15)) -> () [SIDE_EFFECTS] gcc("__builtin_arm_dmb");
    Dsb      "llvm.arm.dsb"       [] (I32.range(0, 15)) -> () [SIDE_EFFECTS] gcc("__builtin_arm_dsb");
    GetFpscr "llvm.arm.get.fpscr" [] () -> (I32) [SIDE_EFFECTS] feature("vfp3d16sp") gcc("__builtin_arm_get_fpscr");
    Hint     "llvm.arm.hint"      [] (I32.range(0, 4)) -> () [SIDE_EFFECTS];
    Isb      "llvm.arm.isb"       [] (I32.range(0, 15)) -> () [SIDE_EFFECTS] gcc("__builtin_arm_isb");
    Ldaex    "llvm.arm.ldaex"     [T: HELD] (PTR.no_capture()) -> (T) [SIDE_EFFECTS] reads(ARGUMENT) feature("v8m.main");
    Ldrex    "llvm.arm.ldrex"     [T: HELD] (PTR.no_capture()) -> (T) [SIDE_EFFECTS] reads(ARGUMENT);
    Qadd     "llvm.arm.qadd"      [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_qadd");
    Qadd16   "llvm.arm.qadd16"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_qadd16");
    Qadd8    "llvm.arm.qadd8"     [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_qadd8");
    Qasx     "llvm.arm.qasx"      [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_qasx");
    Qsax     "llvm.arm.qsax"      [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_qsax");
    Qsub     "llvm.arm.qsub"      [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_qsub");
    Qsub16   "llvm.arm.qsub16"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_qsub16");
    Qsub8    "llvm.arm.qsub8"     [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_qsub8");
    Sadd16   "llvm.arm.sadd16"    [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_sadd16");
    Sadd8    "llvm.arm.sadd8"     [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_sadd8");
    Sasx     "llvm.arm.sasx"      [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_sasx");
    Sel      "llvm.arm.sel"       [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_sel");
    SetFpscr "llvm.arm.set.fpscr" [] (I32) -> () [SIDE_EFFECTS] feature("vfp3d16sp") gcc("__builtin_arm_set_fpscr");
    Shadd16  "llvm.arm.shadd16"   [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_shadd16");
    Shadd8   "llvm.arm.shadd8"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_shadd8");
    Shasx    "llvm.arm.shasx"     [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_shasx");
    Shsax    "llvm.arm.shsax"     [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_shsax");
    Shsub16  "llvm.arm.shsub16"   [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_shsub16");
    Shsub8   "llvm.arm.shsub8"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_shsub8");
    Smlabb   "llvm.arm.smlabb"    [] (I32, I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smlabb");
    Smlabt   "llvm.arm.smlabt"    [] (I32, I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smlabt");
    Smlad    "llvm.arm.smlad"     [] (I32, I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smlad");
    Smladx   "llvm.arm.smladx"    [] (I32, I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smladx");
    Smlald   "llvm.arm.smlald"    [] (I32, I32, I64) -> (I64) [] feature("dsp") gcc("__builtin_arm_smlald");
    Smlaldx  "llvm.arm.smlaldx"   [] (I32, I32, I64) -> (I64) [] feature("dsp") gcc("__builtin_arm_smlaldx");
    Smlatb   "llvm.arm.smlatb"    [] (I32, I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smlatb");
    Smlatt   "llvm.arm.smlatt"    [] (I32, I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smlatt");
    Smlawb   "llvm.arm.smlawb"    [] (I32, I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smlawb");
    Smlawt   "llvm.arm.smlawt"    [] (I32, I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smlawt");
    Smlsd    "llvm.arm.smlsd"     [] (I32, I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smlsd");
    Smlsdx   "llvm.arm.smlsdx"    [] (I32, I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smlsdx");
    Smlsld   "llvm.arm.smlsld"    [] (I32, I32, I64) -> (I64) [] feature("dsp") gcc("__builtin_arm_smlsld");
    Smlsldx  "llvm.arm.smlsldx"   [] (I32, I32, I64) -> (I64) [] feature("dsp") gcc("__builtin_arm_smlsldx");
    Smuad    "llvm.arm.smuad"     [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smuad");
    Smuadx   "llvm.arm.smuadx"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smuadx");
    Smulbb   "llvm.arm.smulbb"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smulbb");
    Smulbt   "llvm.arm.smulbt"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smulbt");
    Smultb   "llvm.arm.smultb"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smultb");
    Smultt   "llvm.arm.smultt"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smultt");
    Smulwb   "llvm.arm.smulwb"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smulwb");
    Smulwt   "llvm.arm.smulwt"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smulwt");
    Smusd    "llvm.arm.smusd"     [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smusd");
    Smusdx   "llvm.arm.smusdx"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_smusdx");
    Ssat     "llvm.arm.ssat"      [] (I32, I32.range(1, 32)) -> (I32) [] gcc("__builtin_arm_ssat");
    Ssat16   "llvm.arm.ssat16"    [] (I32, I32.range(1, 16)) -> (I32) [] feature("dsp") gcc("__builtin_arm_ssat16");
    Ssax     "llvm.arm.ssax"      [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_ssax");
    Ssub16   "llvm.arm.ssub16"    [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_ssub16");
    Ssub8    "llvm.arm.ssub8"     [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_ssub8");
    Stlex    "llvm.arm.stlex"     [T: HELD] (T, PTR.no_capture()) -> (I32) [SIDE_EFFECTS] writes(ARGUMENT) feature("v8m.main");
    Strex    "llvm.arm.strex"     [T: HELD] (T, PTR.no_capture()) -> (I32) [SIDE_EFFECTS] writes(ARGUMENT);
    Sxtab16  "llvm.arm.sxtab16"   [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_sxtab16");
    Sxtb16   "llvm.arm.sxtb16"    [] (I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_sxtb16");
    Uadd16   "llvm.arm.uadd16"    [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_uadd16");
    Uadd8    "llvm.arm.uadd8"     [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_uadd8");
    Uasx     "llvm.arm.uasx"      [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_uasx");
    Uhadd16  "llvm.arm.uhadd16"   [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uhadd16");
    Uhadd8   "llvm.arm.uhadd8"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uhadd8");
    Uhasx    "llvm.arm.uhasx"     [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uhasx");
    Uhsax    "llvm.arm.uhsax"     [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uhsax");
    Uhsub16  "llvm.arm.uhsub16"   [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uhsub16");
    Uhsub8   "llvm.arm.uhsub8"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uhsub8");
    Uqadd16  "llvm.arm.uqadd16"   [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uqadd16");
    Uqadd8   "llvm.arm.uqadd8"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uqadd8");
    Uqasx    "llvm.arm.uqasx"     [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uqasx");
    Uqsax    "llvm.arm.uqsax"     [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uqsax");
    Uqsub16  "llvm.arm.uqsub16"   [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uqsub16");
    Uqsub8   "llvm.arm.uqsub8"    [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uqsub8");
    Usad8    "llvm.arm.usad8"     [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_usad8");
    Usada8   "llvm.arm.usada8"    [] (I32, I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_usada8");
    Usat     "llvm.arm.usat"      [] (I32, I32.range(0, 31)) -> (I32) [] gcc("__builtin_arm_usat");
    Usat16   "llvm.arm.usat16"    [] (I32, I32.range(0, 15)) -> (I32) [] feature("dsp") gcc("__builtin_arm_usat16");
    Usax     "llvm.arm.usax"      [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_usax");
    Usub16   "llvm.arm.usub16"    [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_usub16");
    Usub8    "llvm.arm.usub8"     [] (I32, I32) -> (I32) [SIDE_EFFECTS] feature("dsp") gcc("__builtin_arm_usub8");
    Uxtab16  "llvm.arm.uxtab16"   [] (I32, I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uxtab16");
    Uxtb16   "llvm.arm.uxtb16"    [] (I32) -> (I32) [] feature("dsp") gcc("__builtin_arm_uxtb16");

    /// Outside the M profile: a relaxed `cmpxchg` of 64 bits, in halves. It gives what it found.
    CmpXchgPair "tablature.arm.cmpxchg.pair" [] (PTR, I32, I32, I32, I32) -> (I32, I32) [SIDE_EFFECTS] updates(ANYWHERE);
    /// Outside the M profile: a relaxed load of 64 bits, in halves.
    LoadPair "tablature.arm.load.pair" [] (PTR) -> (I32, I32) [SIDE_EFFECTS] updates(ANYWHERE);
    /// Reads the special register of this `SYSm` number.
    Mrs      "tablature.arm.mrs"  [] (I32.range(0, 255)) -> (I32) [SIDE_EFFECTS];
    /// Writes the special register of this `SYSm` number.
    Msr      "tablature.arm.msr"  [] (I32.range(0, 255), I32) -> () [SIDE_EFFECTS];
    /// `Smlald` on a sum's low and high words; `Smlaldx` if the last argument is 1.
    SmlaldWords "tablature.arm.smlald.words" [] (I32, I32, I32, I32, I32.range(0, 1)) -> (I32, I32) [] feature("dsp");
    /// The same for `Smlsld` and `Smlsldx`.
    SmlsldWords "tablature.arm.smlsld.words" [] (I32, I32, I32, I32, I32.range(0, 1)) -> (I32, I32) [] feature("dsp");
}
