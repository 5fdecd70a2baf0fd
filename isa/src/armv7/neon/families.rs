//! The families that Armv7 has otherwise than AArch64. `neon/families.rs` says how a row is written.

use super::intrinsics::*;
use super::intrinsics::{Addp as Faddp, Sabd as Fabd, Smax as Fmax, Smaxp as Fmaxp, Smin as Fmin, Sminp as Fminp};
use super::intrinsics::{Urecpe as Frecpe, Ursqrte as Frsqrte};
use crate::generic::intrinsics as generic;
use crate::neon::elements::*;
use crate::neon::family::Sizes::*;
use crate::neon::family::*;
use generic::{FptosiSat as Fcvtzs, FptouiSat as Fcvtzu};
use generic::{SaddSat as Sqadd, SsubSat as Sqsub, UaddSat as Uqadd, UsubSat as Uqsub};

#[allow(clippy::duplicate_mod, reason = "the same rows name other intrinsics here")]
#[path = "../../neon/families.rs"]
mod shared;

const NEWER: u16 = BITS64;
const PAIRS: Sizes = Half;

header! {
    prefix: "__tablature_neon32_", elements: ALL & !P64 & !F64, machine: ("__arm__", "32-bit Arm"), polynomial: "int",
}

families! {
    // Table look-ups
    "vtbl1"      ". . i"     [BYTES]            Half  => one(Tbl1);
    "vtbx1"      ". . . i"   [BYTES]            Half  => one(Tbx1);
    "vtbl2"      ". 2 i"     [BYTES]            Half  => one(Tbl2);
    "vtbx2"      ". . 2 i"   [BYTES]            Half  => one(Tbx2);
    "vtbl3"      ". 3 i"     [BYTES]            Half  => one(Tbl3);
    "vtbx3"      ". . 3 i"   [BYTES]            Half  => one(Tbx3);
    "vtbl4"      ". 4 i"     [BYTES]            Half  => one(Tbl4);
    "vtbx4"      ". . 4 i"   [BYTES]            Half  => one(Tbx4);

    // Conversions
    "vcvt_{>}"   "> ."       [F16]              Half  => one(Vcvthf2fp);
    "vcvt_{<}"   "< q"       [F32]              Half  => one(Vcvtfp2hf);

    // Loads and stores
    "vld1_{}_x2" "2 c"       [ALL]              Both  => one(Ld1x2);
    "vld2"       "2 c"       [ALL]              Field => one(Ld2);
    "vld2_dup"   "2 c"       [ALL]              Field => one(Ld2r);
    "vld2_lane"  "2 c 2 l"   [ALL - BITS64]     Lanes => one(Ld2lane);
    "vst1_{}_x2" "v * 2"     [ALL]              Both  => one(St1x2);
    "vst2"       "v * 2"     [ALL]              Field => one(St2);
    "vst2_lane"  "v * 2 l"   [ALL - BITS64]     Lanes => one(St2lane);
    "vld1_{}_x3" "3 c"       [ALL]              Both  => one(Ld1x3);
    "vld3"       "3 c"       [ALL]              Field => one(Ld3);
    "vld3_dup"   "3 c"       [ALL]              Field => one(Ld3r);
    "vld3_lane"  "3 c 3 l"   [ALL - BITS64]     Lanes => one(Ld3lane);
    "vst1_{}_x3" "v * 3"     [ALL]              Both  => one(St1x3);
    "vst3"       "v * 3"     [ALL]              Field => one(St3);
    "vst3_lane"  "v * 3 l"   [ALL - BITS64]     Lanes => one(St3lane);
    "vld1_{}_x4" "4 c"       [ALL]              Both  => one(Ld1x4);
    "vld4"       "4 c"       [ALL]              Field => one(Ld4);
    "vld4_dup"   "4 c"       [ALL]              Field => one(Ld4r);
    "vld4_lane"  "4 c 4 l"   [ALL - BITS64]     Lanes => one(Ld4lane);
    "vst1_{}_x4" "v * 4"     [ALL]              Both  => one(St1x4);
    "vst4"       "v * 4"     [ALL]              Field => one(St4);
    "vst4_lane"  "v * 4 l"   [ALL - BITS64]     Lanes => one(St4lane);
}
