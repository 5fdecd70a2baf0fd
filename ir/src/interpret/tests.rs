//! The arithmetic against the host's own, and the tracking of unspecified bits. Whole programs are in the text tests.

use super::memory::{Memory, Storage};
use super::{Datum, Stop, printf, pure};
use crate::{Flags, Inst, Opcode, Opcode::*, Type};
use alloc::string::String;
use alloc::vec::Vec;

fn flagged(opcode: Opcode, flags: Flags, ty: Type, args: &[Datum]) -> Datum {
    pure::arithmetic(&Inst::new(opcode, ty, [0; 3]).with_flags(flags), ty, args).unwrap()
}

fn apply(opcode: Opcode, ty: Type, args: &[Datum]) -> Datum {
    flagged(opcode, Flags::empty(), ty, args)
}

fn double(number: f64) -> Datum {
    Datum::new(Type::F64, number.to_bits().into())
}

fn doubles() -> Vec<f64> {
    let scattered = (1..12u64).map(|step| f64::from_bits(step.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let edges = [0.0, 0.1, 0.5, 1.0, 2.5, 3.0, 1e-40, 5e-324, 4503599627370495.5, f64::MIN_POSITIVE, f64::MAX];
    edges.into_iter().chain([f64::INFINITY, f64::NAN]).chain(scattered).flat_map(|number| [number, -number]).collect()
}

#[test]
fn doubles_agree_with_the_host() {
    let check = |opcode, args: &[f64], expected: f64| {
        let result = apply(opcode, Type::F64, &args.iter().copied().map(double).collect::<Vec<_>>());
        assert!(result.admits(&double(expected)), "{opcode:?} {args:?} gave {result}");
        assert_eq!(result.is_specified(), !expected.is_nan(), "{opcode:?} {args:?}");
    };
    for a in doubles() {
        check(FSqrt, &[a], libm::sqrt(a));
        check(FFloor, &[a], libm::floor(a));
        check(FCeil, &[a], libm::ceil(a));
        check(FTrunc, &[a], libm::trunc(a));
        check(FRound, &[a], libm::round(a));
        check(FRoundEven, &[a], libm::roundeven(a));
        assert!(apply(FpTrunc, Type::F32, &[double(a)]).admits(&Datum::new(Type::F32, (a as f32).to_bits().into())));
        assert_eq!(apply(FpToSiSat, Type::I64, &[double(a)]).low(), a as i64 as u64);
        assert_eq!(apply(FpToUiSat, Type::I128, &[double(a)]).bits(), a as u128);
        assert_eq!(apply(SiToFp, Type::F64, &[double(a).slice(0, Type::I64)]), double(a.to_bits() as i64 as f64));
        for wide in [Type::F80, Type::F128] {
            assert!(apply(FpTrunc, Type::F64, &[apply(FpExt, wide, &[double(a)])]).admits(&double(a)));
        }
        for b in doubles() {
            check(FAdd, &[a, b], a + b);
            check(FSub, &[a, b], a - b);
            check(FMul, &[a, b], a * b);
            check(FDiv, &[a, b], a / b);
            check(FRem, &[a, b], libm::fmod(a, b));
            check(Fma, &[a, b, -0.3], libm::fma(a, b, -0.3));
        }
    }
}

#[test]
fn a_third_has_its_known_bits_in_every_format() {
    let thirds = [
        (Type::F16, 0x3555),
        (Type::F32, 0x3eaa_aaab),
        (Type::F80, 0x3ffd_aaaa_aaaa_aaaa_aaab),
        (Type::F128, 0x3ffd_5555_5555_5555_5555_5555_5555_5555),
    ];
    for (ty, bits) in thirds {
        let [one, three] = [1, 3].map(|number| apply(UiToFp, ty, &[Datum::new(Type::I8, number)]));
        assert_eq!(apply(FDiv, ty, &[one, three]), Datum::new(ty, bits));
    }
}

#[test]
fn bytes_agree_with_the_host() {
    for a in (0..=255u8).step_by(17).chain([1, 127, 128]) {
        for b in [1u8, 2, 7, 9, 127, 128, 254] {
            let (x, y) = (a as i8, b as i8);
            let cases = [
                (Mul, a.wrapping_mul(b)),
                (SDiv, (x / y) as u8),
                (SRem, (x % y) as u8),
                (UDiv, a / b),
                (SMulH, ((i16::from(x) * i16::from(y)) >> 8) as u8),
                (SAddSat, x.saturating_add(y) as u8),
                (USubSat, a.saturating_sub(b)),
                (SMin, x.min(y) as u8),
                (RotL, a.rotate_left(b.into())),
                (RotR, a.rotate_right(b.into())),
            ];
            let args = [a, b].map(|byte| Datum::new(Type::I8, byte.into()));
            for (opcode, expected) in cases.into_iter().chain(x.checked_shr(b.into()).map(|bits| (AShr, bits as u8))) {
                assert_eq!(apply(opcode, Type::I8, &args), Datum::new(Type::I8, expected.into()), "{opcode:?} {a} {b}");
            }
        }
    }
}

#[test]
fn a_mask_settles_unspecified_bits_but_not_a_broken_promise() {
    let byte = |bits| Datum::new(Type::I8, bits);
    let over_wide = apply(Shl, Type::I8, &[byte(1), byte(8)]);
    assert_eq!(apply(And, Type::I8, &[over_wide, byte(0x0f)]).unspecified_bytes(), [0x0f]);
    let wrapped = flagged(Add, Flags::NSW, Type::I8, &[byte(127), byte(1)]);
    assert_eq!(apply(And, Type::I8, &[wrapped, byte(0x0f)]).unspecified_bytes(), [0xff]);
    assert_eq!(flagged(Add, Flags::NUW, Type::I8, &[byte(127), byte(1)]), byte(128));
    let widened = apply(AnyExt, Type::I16, &[byte(3)]);
    assert_eq!(apply(Mul, Type::I16, &[widened.clone(), widened]).unspecified_bytes(), [0, 0xff]);
}

#[test]
fn memory_refuses_what_is_outside_a_live_object() {
    let mut memory = Memory::new(Type::I32, 4096);
    let object = memory.allocate(4, 4).unwrap();
    assert!(!memory.load(object, Type::I32).unwrap().is_specified());
    assert_eq!(memory.load(object + 1, Type::I32), Err(Stop::BadAddress(object + 1)));
    memory.free(object).unwrap();
    assert_eq!(memory.write(object, &[0]), Err(Stop::BadAddress(object)));
    assert_eq!(memory.free(object), Err(Stop::BadAddress(object)));
    assert_eq!(memory.allocate(4096, 1), Err(Stop::OutOfMemory));
    let constant = memory.create(Storage::Data, 1, 1).unwrap();
    memory.protect(constant);
    assert_eq!(memory.write(constant, &[0]), Err(Stop::ReadOnly(constant)));
}

#[test]
fn printf_writes_what_c_does() {
    let int = |number: i32| Datum::new(Type::I32, number as u128);
    let cases = [
        ("%5d|%-5d|%05d|%+.3d", &[int(42), int(42), int(-42), int(7)][..], "   42|42   |-0042|+007"),
        ("%#x %hhd %u %c%% %*d", &[int(255), int(255), int(-1), int(65), int(3), int(0)], "0xff -1 4294967295 A%   0"),
        ("%f %.2e %G", &[double(1.5), double(12345.678), double(1e-7)], "1.500000 1.23e+04 1E-07"),
        (
            "%g %g %.14g %5f",
            &[double(100000.0), double(1e6), double(0.1), double(f64::INFINITY)],
            "100000 1e+06 0.1   inf",
        ),
    ];
    for (template, args, expected) in cases {
        let text = printf::format(template.as_bytes(), args, &Memory::new(Type::I64, 0)).unwrap();
        assert_eq!(String::from_utf8(text).unwrap(), expected);
    }
}
