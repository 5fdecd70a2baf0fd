//! Their intrinsics, under LLVM's names and in their order. Half precision has those of the other floats.

use crate::Type;
use tablature_isa_macros::typing::Domain;
use tablature_isa_macros::typing::prelude::only;

const WHOLE: Domain = only(&[Type::I8X16, Type::I16X8, Type::I32X4, Type::I64X2]);
const BYTES: Domain = only(&[Type::I8X8, Type::I8X16]);
const SUMS: Domain = only(&[Type::I32X2, Type::I32X4]);
const DOUBLING: Domain = only(&[Type::I16X4, Type::I16X8, Type::I32X2, Type::I32X4, Type::I32]);

tablature_isa_macros::intrinsics! {
    set 8 "aarch64";

    Aesd      "llvm.aarch64.crypto.aesd"      [] (I8X16, I8X16) -> (I8X16) [SPECULATABLE] feature("aes");
    Aese      "llvm.aarch64.crypto.aese"      [] (I8X16, I8X16) -> (I8X16) [SPECULATABLE] feature("aes");
    Aesimc    "llvm.aarch64.crypto.aesimc"    [] (I8X16) -> (I8X16) [SPECULATABLE] feature("aes");
    Aesmc     "llvm.aarch64.crypto.aesmc"     [] (I8X16) -> (I8X16) [SPECULATABLE] feature("aes");
    Bcaxs     "llvm.aarch64.crypto.bcaxs"     [T: WHOLE] (T, T, T) -> (T) [SPECULATABLE] feature("sha3");
    Bcaxu     "llvm.aarch64.crypto.bcaxu"     [T: WHOLE] (T, T, T) -> (T) [SPECULATABLE] feature("sha3");
    Eor3s     "llvm.aarch64.crypto.eor3s"     [T: WHOLE] (T, T, T) -> (T) [SPECULATABLE] feature("sha3");
    Eor3u     "llvm.aarch64.crypto.eor3u"     [T: WHOLE] (T, T, T) -> (T) [SPECULATABLE] feature("sha3");
    Rax1      "llvm.aarch64.crypto.rax1"      [] (I64X2, I64X2) -> (I64X2) [SPECULATABLE] feature("sha3");
    Sha1c     "llvm.aarch64.crypto.sha1c"     [] (I32X4, I32, I32X4) -> (I32X4) [SPECULATABLE] feature("sha2");
    Sha1h     "llvm.aarch64.crypto.sha1h"     [] (I32) -> (I32) [SPECULATABLE] feature("sha2");
    Sha1m     "llvm.aarch64.crypto.sha1m"     [] (I32X4, I32, I32X4) -> (I32X4) [SPECULATABLE] feature("sha2");
    Sha1p     "llvm.aarch64.crypto.sha1p"     [] (I32X4, I32, I32X4) -> (I32X4) [SPECULATABLE] feature("sha2");
    Sha1su0   "llvm.aarch64.crypto.sha1su0"   [] (I32X4, I32X4, I32X4) -> (I32X4) [SPECULATABLE] feature("sha2");
    Sha1su1   "llvm.aarch64.crypto.sha1su1"   [] (I32X4, I32X4) -> (I32X4) [SPECULATABLE] feature("sha2");
    Sha256h   "llvm.aarch64.crypto.sha256h"   [] (I32X4, I32X4, I32X4) -> (I32X4) [SPECULATABLE] feature("sha2");
    Sha256h2  "llvm.aarch64.crypto.sha256h2"  [] (I32X4, I32X4, I32X4) -> (I32X4) [SPECULATABLE] feature("sha2");
    Sha256su0 "llvm.aarch64.crypto.sha256su0" [] (I32X4, I32X4) -> (I32X4) [SPECULATABLE] feature("sha2");
    Sha256su1 "llvm.aarch64.crypto.sha256su1" [] (I32X4, I32X4, I32X4) -> (I32X4) [SPECULATABLE] feature("sha2");
    Sha512h   "llvm.aarch64.crypto.sha512h"   [] (I64X2, I64X2, I64X2) -> (I64X2) [SPECULATABLE] feature("sha3");
    Sha512h2  "llvm.aarch64.crypto.sha512h2"  [] (I64X2, I64X2, I64X2) -> (I64X2) [SPECULATABLE] feature("sha3");
    Sha512su0 "llvm.aarch64.crypto.sha512su0" [] (I64X2, I64X2) -> (I64X2) [SPECULATABLE] feature("sha3");
    Sha512su1 "llvm.aarch64.crypto.sha512su1" [] (I64X2, I64X2, I64X2) -> (I64X2) [SPECULATABLE] feature("sha3");
    Xar       "llvm.aarch64.crypto.xar"       [] (I64X2, I64X2, I64.range(0, 63)) -> (I64X2)
              [SPECULATABLE] feature("sha3");
    Pmull64   "llvm.aarch64.neon.pmull64"     [] (I64, I64) -> (I8X16) [SPECULATABLE COMMUTATIVE] feature("aes");
    Sdot      "llvm.aarch64.neon.sdot"        [T: SUMS, U: BYTES.sized(T)] (T, U, U) -> (T)
              [SPECULATABLE] feature("dotprod");
    Sqrdmlah  "llvm.aarch64.neon.sqrdmlah"    [T: DOUBLING] (T, T, T) -> (T) [] feature("rdm");
    Sqrdmlsh  "llvm.aarch64.neon.sqrdmlsh"    [T: DOUBLING] (T, T, T) -> (T) [] feature("rdm");
    Udot      "llvm.aarch64.neon.udot"        [T: SUMS, U: BYTES.sized(T)] (T, U, U) -> (T)
              [SPECULATABLE] feature("dotprod");
}
