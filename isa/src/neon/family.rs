//! A family of C intrinsics as a row declares it, and each of its members.
//!
//! Const evaluation checks the rows, packs their texts into one pool, and lists the members.

use super::elements::{BITS64, BYTES};
use super::shape::{Class, ELEMENTS, Form, Shape};
use crate::builtins::{Builtin, BuiltinCall, BuiltinParam, Declaration};
use arrayvec::{ArrayString, ArrayVec};
use core::fmt::{self, Write};
use tablature_isa_macros::encodings::Fault;
use tablature_isa_macros::intrinsics::{Facts, IntrinsicId};

/// One target's `arm_neon.h`.
pub(crate) struct Header {
    /// What the names of its builtins start with.
    pub prefix: &'static str,
    /// The element types that it has.
    pub elements: u16,
    /// The macro that says that C is compiled for its target, and that target's name.
    pub machine: (&'static str, &'static str),
    /// The integers that polynomials are in C: `int` or `uint`.
    pub polynomial: &'static str,
    pub text: &'static [u8],
    pub families: &'static [Family],
    pub members: &'static [Place],
    /// What a call is of the builtin whose first member has this place.
    pub resolve: fn(u32, Option<i64>) -> Option<BuiltinCall>,
}

impl PartialEq for Header {
    fn eq(&self, other: &Header) -> bool {
        self.prefix == other.prefix
    }
}

impl Eq for Header {}

impl fmt::Debug for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.machine.1)
    }
}

/// The name of an intrinsic or a builtin, which needs no heap.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Name(ArrayString<48>);

impl core::ops::Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl core::borrow::Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The vectors that a family has members for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(dead_code, reason = "a target may have no row of some")]
pub(crate) enum Sizes {
    /// Both, with `q` in the names for 128 bits.
    Both,
    /// Both, unless the vector has one lane.
    Many,
    /// Both, but for two lanes of 64 bits.
    Field,
    /// Both, but for 16 bytes.
    Lanes,
    /// 64 bits. Its positions may still be wider.
    Half,
    /// 64 bits, with `b`, `h`, `s` or `d` in the names for the width of a lane.
    Lone,
}

/// How a family's members do their work.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Work {
    /// The row's text is an expression.
    Expands,
    /// The row's text names the family that gets the arguments, with a scalar or a lane put into every lane, and the
    /// high half taken of a vector that is too long. A scalar result is its lane 0.
    Forwards,
    /// A builtin, which is an intrinsic: for signed lanes, for unsigned ones, and for the rest.
    Calls { intrinsics: [IntrinsicId; 3], first_goes_last: bool },
}

#[derive(Clone, Copy)]
pub(crate) struct Body(&'static str, Work);

/// An expression in C, where:
///
/// - `a` to `e` are the arguments, and `B` is the width of a lane;
/// - `{letters}` is the type that those letters derive, and `name{letters}` is a family's member at that type;
/// - `#(...)` repeats for each lane `K` of the result's `N`;
/// - `shuffle`, `convert`, `make`, `pair`, `load` and `store` stand for what the header's first lines define.
pub(crate) const fn c(expression: &'static str) -> Body {
    Body(expression, Work::Expands)
}

/// The plain form of a family whose arguments are scalars, lanes or high halves.
pub(crate) const fn like(family: &'static str) -> Body {
    Body(family, Work::Forwards)
}

/// An intrinsic for signed lanes, one for unsigned lanes, and one for floats or polynomials.
pub(crate) const fn by_class(signed: Facts, unsigned: Facts, other: Facts) -> Body {
    Body("", Work::Calls { intrinsics: [signed.id, unsigned.id, other.id], first_goes_last: false })
}

pub(crate) const fn by_sign(signed: Facts, unsigned: Facts) -> Body {
    by_class(signed, unsigned, unsigned)
}

pub(crate) const fn one(intrinsic: Facts) -> Body {
    by_sign(intrinsic, intrinsic)
}

/// An intrinsic that takes the first argument last.
pub(crate) const fn rotated(intrinsic: Facts) -> Body {
    Body("", Work::Calls { intrinsics: [intrinsic.id; 3], first_goes_last: true })
}

/// A row: its name, its prototype, its element types, its sizes and its body.
#[derive(Clone, Copy)]
pub(crate) struct Row(pub &'static str, pub &'static str, pub u16, pub Sizes, pub Body);

/// A row, with its three texts as the places in the pool where they start and end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Family {
    texts: [u16; 4],
    sizes: Sizes,
    work: Work,
}

/// One of the intrinsics that `arm_neon.h` declares.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Member {
    pub(crate) header: &'static Header,
    place: Place,
}

/// Which of a header's members one is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Place {
    family: u16,
    element: u8,
    quad: bool,
}

/// Declares the families: `"name" "result parameter .." [ELEMENTS] Sizes => body;`
macro_rules! families {
    ($($name:literal $prototype:literal [$($elements:ident)+ $(- $but:ident)?] $sizes:ident => $body:expr;)*) => {
        pub(crate) static ROWS: &[Row] = &[$(Row($name, $prototype, (0 $(| $elements)+) $(& !$but)?, $sizes, $body)),*];
        const _: () = check(ROWS);
    };
}
pub(crate) use families;

/// Declares `HEADER`, with the families of the module `shared` and then this module's own.
macro_rules! header {
    (prefix: $prefix:literal, elements: $elements:expr, $($field:ident: $value:expr,)*) => {
        const COUNT: usize = shared::ROWS.len() + ROWS.len();
        static ALL_ROWS: [Row; COUNT] = tablature_isa_macros::encodings::private::concatenate([shared::ROWS, ROWS]);
        static TEXT: [u8; text_length(&ALL_ROWS)] = pack_texts(&ALL_ROWS);
        static FAMILIES: [Family; COUNT] = pack_families(&ALL_ROWS);
        static MEMBERS: [Place; list_members(&ALL_ROWS, $elements, &mut [])] = pack_members(&ALL_ROWS, $elements);
        pub(crate) static HEADER: Header = Header {
            prefix: $prefix, elements: $elements, text: &TEXT, families: &FAMILIES, members: &MEMBERS,
            resolve: |key, code| HEADER.call(key, code),
            $($field: $value,)*
        };
    };
}
pub(crate) use header;

pub(crate) const fn text_length(mut rows: &[Row]) -> usize {
    let mut length = 0;
    while let [Row(name, prototype, _, _, Body(body, _)), rest @ ..] = rows {
        (length, rows) = (length + name.len() + prototype.len() + body.len(), rest);
    }
    assert!(length <= u16::MAX as usize, "the texts of the families are too long for 16-bit places");
    length
}

pub(crate) const fn pack_texts<const N: usize>(mut rows: &[Row]) -> [u8; N] {
    const fn put<'a>(room: &'a mut [u8], text: &str) -> &'a mut [u8] {
        let (own, after) = room.split_at_mut(text.len());
        own.copy_from_slice(text.as_bytes());
        after
    }
    let mut pool = [0; N];
    let mut room: &mut [u8] = &mut pool;
    while let [Row(name, prototype, _, _, Body(body, _)), rest @ ..] = rows {
        (room, rows) = (put(put(put(room, name), prototype), body), rest);
    }
    pool
}

pub(crate) const fn pack_families<const N: usize>(rows: &[Row]) -> [Family; N] {
    let (mut all, mut at, mut end) = ([Family { texts: [0; 4], sizes: Sizes::Both, work: Work::Expands }; N], 0, 0);
    while at < N {
        let Row(name, prototype, _, sizes, Body(body, work)) = rows[at];
        let second = end + name.len() as u16;
        let third = second + prototype.len() as u16;
        all[at] = Family { texts: [end, second, third, third + body.len() as u16], sizes, work };
        (end, at) = (all[at].texts[3], at + 1);
    }
    all
}

/// Counts the members, and writes as many as fit.
pub(crate) const fn list_members(rows: &[Row], allowed: u16, members: &mut [Place]) -> usize {
    let (mut count, mut family) = (0, 0);
    while family < rows.len() {
        let Row(_, _, elements, sizes, _) = rows[family];
        let elements = elements & allowed;
        let [short, long] = match sizes {
            Sizes::Both => [elements, elements],
            Sizes::Many => [elements & !BITS64, elements],
            Sizes::Field => [elements, elements & !BITS64],
            Sizes::Lanes => [elements, elements & !BYTES],
            Sizes::Half | Sizes::Lone => [elements, 0],
        };
        let mut left = short as u32 | (long as u32) << 16;
        if members.is_empty() {
            (count, left) = (count + left.count_ones() as usize, 0);
        }
        while left != 0 {
            let bit = left.trailing_zeros() as u8;
            members[count] = Place { family: family as u16, element: bit % 16, quad: bit >= 16 };
            (count, left) = (count + 1, left & (left - 1));
        }
        family += 1;
    }
    count
}

pub(crate) const fn pack_members<const N: usize>(rows: &[Row], allowed: u16) -> [Place; N] {
    let mut members = [Place { family: 0, element: 0, quad: false }; N];
    list_members(rows, allowed, &mut members);
    members
}

/// Raises a compile error for a prototype that gives no type at its first or its last element type.
pub(crate) const fn check(mut rows: &[Row]) {
    while let [Row(name, prototype, elements, ..), later @ ..] = rows {
        let ends =
            [Shape::vector(elements.trailing_zeros() as usize, false), Shape::vector(elements.ilog2() as usize, false)];
        let (mut rest, mut length) = (prototype.as_bytes(), 0);
        while length <= rest.len() {
            if length < rest.len() && rest[length] != b' ' {
                length += 1;
                continue;
            }
            let (letters, after) = rest.split_at(length);
            if length == 0 || ends[0].derive(letters, ends[0]).is_none() || ends[1].derive(letters, ends[1]).is_none() {
                Fault::new(&["NEON family `", name, "`: the prototype `", prototype, "` does not suit its types"])
                    .raise();
            }
            let [_, next @ ..] = after else { break };
            (rest, length) = (next, 0);
        }
        rows = later;
    }
}

/// Checks one row as the table's own are checked. Bit 0 of `elements` stands for `s8`, and bit 3 for `s64`.
#[cfg(feature = "neon")]
#[doc(hidden)]
pub const fn check_family(name: &'static str, prototype: &'static str, elements: u16) {
    check(&[Row(name, prototype, elements, Sizes::Both, c(""))]);
}

/// The name of a family at the type `own`: `mark` goes before the first `_`, and `suffix` at `{}` or else at the end.
pub(crate) fn write_name(
    out: &mut dyn Write,
    family: &str,
    own: Shape,
    mark: &str,
    suffix: &dyn fmt::Display,
) -> fmt::Result {
    let (stem, mut rest) = family.split_at(family.find('_').unwrap_or(family.len()));
    write!(out, "{stem}{mark}")?;
    while let Some((before, (letters, after))) = rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?))) {
        match letters {
            "" => write!(out, "{before}{suffix}")?,
            _ => write!(out, "{before}{}", own.derive(letters.as_bytes(), own).ok_or(fmt::Error)?.suffix())?,
        }
        rest = after;
    }
    if family.contains("{}") { out.write_str(rest) } else { write!(out, "{rest}_{suffix}") }
}

impl Member {
    fn row(self) -> Family {
        self.header.families[self.place.family as usize]
    }

    fn text(self, which: usize) -> &'static str {
        let texts = self.row().texts;
        str::from_utf8(&self.header.text[texts[which] as usize..texts[which + 1] as usize]).unwrap_or_default()
    }

    /// The name of its family, where `{..}` stands for the suffix of a type.
    pub fn family(self) -> &'static str {
        self.text(0)
    }

    pub(crate) fn body(self) -> (&'static str, Work) {
        (self.text(2), self.row().work)
    }

    pub(crate) fn is_lone(self) -> bool {
        self.row().sizes == Sizes::Lone
    }

    /// The vector that its other types derive from.
    pub fn own_type(self) -> Shape {
        Shape::vector(self.place.element.into(), self.place.quad)
    }

    fn named(self, prefix: &str, suffix: &dyn fmt::Display) -> Name {
        let own = self.own_type();
        let mark = if self.is_lone() {
            ["b", "h", "s", "d"][own.bits.ilog2() as usize - 3]
        } else {
            &"q"[..own.quad as usize]
        };
        let mut name = ArrayString::from(prefix).unwrap_or_default();
        // The tests see every name whole.
        _ = write_name(&mut name, self.family(), own, mark, suffix);
        Name(name)
    }

    /// Its name in C.
    pub fn name(self) -> Name {
        self.named("", &self.own_type().suffix())
    }

    /// The type of its result, and then those of its parameters.
    fn shapes(self) -> impl Iterator<Item = Shape> + Clone {
        let own = self.own_type();
        self.text(1).split(' ').scan(own, move |before, letters| {
            *before = own.derive(letters.as_bytes(), *before)?;
            Some(*before)
        })
    }

    /// The type of its result.
    pub fn result(self) -> Shape {
        self.shapes().next().unwrap_or(self.own_type())
    }

    /// The types of its parameters.
    pub fn params(self) -> impl Iterator<Item = Shape> + Clone {
        self.shapes().skip(1)
    }

    /// The intrinsic of the IR that its builtin stands for, if it has a builtin.
    pub fn intrinsic(self) -> Option<IntrinsicId> {
        let Work::Calls { intrinsics, .. } = self.body().1 else { return None };
        Some(intrinsics[(self.own_type().class as usize).min(2)])
    }

    /// Whether its builtin serves all types of its size, and so takes vectors of bytes and a type code. One that takes
    /// or gives a scalar cannot, nor one whose name has a second type.
    pub fn has_type_code(self) -> bool {
        !self.shapes().any(Shape::is_scalar)
            && self.family().matches('{').count() == self.family().matches("{}").count()
    }

    /// The name of its builtin, if it has one.
    pub fn builtin(self) -> Option<Name> {
        let (own, Work::Calls { intrinsics: [signed, unsigned, _], .. }) = (self.own_type(), self.body().1) else {
            return None;
        };
        Some(match own.class {
            _ if self.has_type_code() => self.named(self.header.prefix, &"v"),
            Class::Signed | Class::Unsigned if signed == unsigned => {
                self.named(self.header.prefix, &format_args!("i{}", own.bits))
            }
            _ => self.named(self.header.prefix, &own.suffix()),
        })
    }

    /// The parameters of its builtin but the type code: each with the number, from 1, of the argument that it is from.
    pub(crate) fn builtin_params(self) -> impl Iterator<Item = (u8, Shape)> + Clone {
        let result = self.result();
        let pointer = (result.parts() > 1).then_some((0, Shape { form: Form::Pointer, ..result }));
        let parts = (1..).zip(self.params()).flat_map(|(number, shape)| {
            let form = if let Form::Tuple(_) = shape.form { Form::Vector } else { shape.form };
            core::iter::repeat_n((number, Shape { form, ..shape }), shape.parts().into())
        });
        pointer.into_iter().chain(parts)
    }

    fn call(self) -> Option<BuiltinCall> {
        let (result, Work::Calls { first_goes_last, .. }) = (self.result(), self.body().1) else { return None };
        let params = self.builtin_params().filter(|&(number, _)| number != 0);
        Some(BuiltinCall {
            name: self.name().0,
            intrinsic: self.intrinsic()?,
            params: ArrayVec::from_iter(params.map(|(number, it)| BuiltinParam {
                ty: it.ty(),
                number,
                range: it.range(),
            })),
            first_goes_last,
            result: result.ty(),
            results: result.parts(),
        })
    }
}

impl Header {
    pub fn members(&'static self) -> impl ExactSizeIterator<Item = Member> + Clone {
        self.members.iter().map(move |&place| Member { header: self, place })
    }

    pub fn list_declarations(&'static self, each: &mut dyn FnMut(Declaration)) {
        let spell = |shape: Shape| {
            let mut name = ArrayString::new();
            write!(name, "{shape}").map_or(ArrayString::new(), |()| name)
        };
        for member in self.members() {
            let params = member.params().map(|param| (spell(param), param.range())).collect();
            let calls = member.builtin().map(|name| name.0).zip(member.intrinsic());
            each(Declaration { name: member.name().0, result: spell(member.result()), params, calls });
        }
    }

    /// The builtin of a name.
    pub fn find_builtin(&'static self, name: &[u8]) -> Option<Builtin> {
        let stem = name.strip_prefix(self.prefix.as_bytes())?;
        let is_it = |&(_, member): &(u32, Member)| {
            member.intrinsic().is_some()
                && stem.starts_with(member.family().split('_').next().unwrap_or_default().as_bytes())
                && member.builtin().is_some_and(|own| own.as_bytes() == name)
        };
        let (key, first) = (0..).zip(self.members()).find(is_it)?;
        Some(Builtin { key, has_type_code: first.has_type_code(), resolve: self.resolve })
    }

    /// For [`Header::resolve`].
    pub fn call(&'static self, key: u32, code: Option<i64>) -> Option<BuiltinCall> {
        let first = *self.members.get(key as usize)?;
        let shares = |it: &Member| (it.place.family, it.place.quad) == (first.family, first.quad);
        let mut sharers = self.members().skip(key as usize).take_while(shares);
        sharers.find(|member| code.is_none_or(|code| code == member.own_type().type_code() as i64))?.call()
    }
}

const _: () = assert!(ELEMENTS.len() <= 16, "a set of element types is 16 bits");
