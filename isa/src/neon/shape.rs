//! Element types, and the types that a prototype derives from them.

use crate::Type;
use core::fmt;
use core::ops::RangeInclusive;

/// What a lane holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Class {
    /// A signed integer.
    Signed,
    /// An unsigned integer.
    Unsigned,
    /// A polynomial over {0, 1}.
    Polynomial,
    /// A float.
    Float,
}

/// How a value is made of its element type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Form {
    /// No value.
    Void,
    /// One element.
    Scalar,
    /// One element, which goes into every lane.
    Splat,
    /// A vector.
    Vector,
    /// A struct of this many vectors.
    Tuple(u8),
    /// A pointer to elements that are written.
    Pointer,
    /// A pointer to elements that are read.
    ConstPointer,
    /// A constant `int` from the first number to the second.
    Immediate(u8, u8),
}

/// The type of a parameter or a result. It displays as C spells it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Shape {
    /// What its lanes hold.
    pub class: Class,
    /// The width of a lane.
    pub bits: u8,
    /// Whether its vectors have 128 bits, and not 64.
    pub quad: bool,
    /// How it is made of its element type.
    pub form: Form,
}

/// The element types: their suffixes, and their type codes in 64-bit vectors. A set of them has a bit for each.
pub(super) const ELEMENTS: [(&str, Class, u8, u8); 14] = [
    ("s8", Class::Signed, 8, 0x00),
    ("s16", Class::Signed, 16, 0x01),
    ("s32", Class::Signed, 32, 0x02),
    ("s64", Class::Signed, 64, 0x03),
    ("u8", Class::Unsigned, 8, 0x08),
    ("u16", Class::Unsigned, 16, 0x09),
    ("u32", Class::Unsigned, 32, 0x0a),
    ("u64", Class::Unsigned, 64, 0x0b),
    ("p8", Class::Polynomial, 8, 0x04),
    ("p16", Class::Polynomial, 16, 0x05),
    ("p64", Class::Polynomial, 64, 0x20),
    ("f16", Class::Float, 16, 0x06),
    ("f32", Class::Float, 32, 0x07),
    ("f64", Class::Float, 64, 0x21),
];

/// In a type code: the vector has 128 bits.
const QUAD: u8 = 0x10;

impl Shape {
    /// The vector of the element type with this place in [`ELEMENTS`].
    pub(super) const fn vector(element: usize, quad: bool) -> Shape {
        Shape { class: ELEMENTS[element].1, bits: ELEMENTS[element].2, quad, form: Form::Vector }
    }

    /// The type that the letters of one position of a prototype make of this one. `before` is the position before.
    pub(super) const fn derive(self, mut letters: &[u8], before: Shape) -> Option<Shape> {
        let mut it = self;
        while let [letter, rest @ ..] = letters {
            letters = rest;
            match *letter {
                b'.' => {}
                b's' => it.class = Class::Signed,
                b'u' => it.class = Class::Unsigned,
                b'i' if matches!(it.class, Class::Signed) => {}
                b'i' => it.class = Class::Unsigned,
                b'p' => it.class = Class::Polynomial,
                b'f' => it.class = Class::Float,
                b'B' => it.bits = 8,
                b'H' => it.bits = 16,
                b'S' => it.bits = 32,
                b'D' => it.bits = 64,
                b'>' if it.bits < 64 => (it.bits, it.quad) = (it.bits * 2, true),
                b'<' if it.bits > 8 => (it.bits, it.quad) = (it.bits / 2, false),
                b'=' => it.quad = self.quad,
                b'd' => it.quad = false,
                b'q' => it.quad = true,
                b'1' => it.form = Form::Scalar,
                b'!' => it.form = Form::Splat,
                b'2'..=b'4' => it.form = Form::Tuple(*letter - b'0'),
                b'*' => it.form = Form::Pointer,
                b'c' => it.form = Form::ConstPointer,
                b'v' => it.form = Form::Void,
                b'l' => it.form = Form::Immediate(0, before.lanes() - 1),
                b'L' => it.form = Form::Immediate(0, it.bits - 1),
                b'W' => it.form = Form::Immediate(0, it.bits),
                b'R' => it.form = Form::Immediate(1, it.bits),
                _ => return None,
            }
        }
        match (it.class, it.bits) {
            (Class::Polynomial, 32) | (Class::Float, 8) => None,
            _ => Some(it),
        }
    }

    /// How many lanes its vectors have.
    pub const fn lanes(self) -> u8 {
        (if self.quad { 128 } else { 64 }) / self.bits
    }

    /// The constants that it may be, if it is an immediate.
    pub fn range(self) -> Option<RangeInclusive<i64>> {
        if let Form::Immediate(low, high) = self.form { Some(low as i64..=high as i64) } else { None }
    }

    pub(super) fn is_scalar(self) -> bool {
        matches!(self.form, Form::Scalar | Form::Splat)
    }

    /// How many arguments of a builtin it becomes.
    pub(super) fn parts(self) -> u8 {
        match self.form {
            Form::Tuple(count) => count,
            Form::Void => 0,
            _ => 1,
        }
    }

    fn element(self) -> (&'static str, Class, u8, u8) {
        ELEMENTS.into_iter().find(|it| (it.1, it.2) == (self.class, self.bits)).unwrap_or(ELEMENTS[0])
    }

    /// How an intrinsic's name ends for its element type, such as `s16`.
    pub fn suffix(self) -> &'static str {
        self.element().0
    }

    /// What a builtin that serves several types is told of it.
    pub fn type_code(self) -> u8 {
        self.element().3 | if self.quad { QUAD } else { 0 }
    }

    /// The IR's type for one of its parts. Half floats are only moved, and so travel as integers.
    pub(super) fn ty(self) -> Type {
        let lane = match (self.class, self.bits) {
            (Class::Float, 32) => Type::F32,
            (Class::Float, 64) => Type::F64,
            (_, bits) => Type::int(bits.into()).unwrap_or_default(),
        };
        match self.form {
            Form::Void => Type::VOID,
            Form::Scalar | Form::Splat => lane,
            Form::Vector | Form::Tuple(_) => Type::vector(lane, self.lanes().into()).unwrap_or_default(),
            Form::Pointer | Form::ConstPointer => Type::PTR,
            Form::Immediate(..) => Type::I32,
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (class, bits, lanes) = (["int", "uint", "poly", "float"][self.class as usize], self.bits, self.lanes());
        match self.form {
            Form::Void => f.write_str("void"),
            Form::Scalar | Form::Splat => write!(f, "{class}{bits}_t"),
            Form::Vector => write!(f, "{class}{bits}x{lanes}_t"),
            Form::Tuple(count) => write!(f, "{class}{bits}x{lanes}x{count}_t"),
            Form::Pointer => write!(f, "{class}{bits}_t *"),
            Form::ConstPointer => write!(f, "const {class}{bits}_t *"),
            Form::Immediate(..) => f.write_str("int"),
        }
    }
}
