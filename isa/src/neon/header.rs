//! What a C front end needs, written from the families: `arm_neon.h`, and three lists for X macros.

use super::family::{Header, Member, Name, Work, write_name};
use super::shape::{Class, ELEMENTS, Form, Shape};
use core::fmt::{Error, Result, Write};

const PRELUDE: &str = r#"/* Arm's Advanced SIMD intrinsics, for code that Tablature compiles. Written by `tabc neon header`. */
#ifndef __ARM_NEON_H
#define __ARM_NEON_H
#pragma GCC system_header

#include <stdint.h>

#define __neon_inline static __inline__ __attribute__((__always_inline__, __nodebug__, __unused__))
#define __neon_shuffle __builtin_shufflevector
#define __neon_convert __builtin_convertvector
#define __neon_make(type, ...) (__extension__(type){__VA_ARGS__})
#define __neon_pair(type, ...) (__extension__(type){{__VA_ARGS__}})
#define __neon_load(type, from) __extension__({ type __v; __builtin_memcpy(&__v, from, sizeof __v); __v; })
#define __neon_store(to, value) __builtin_memcpy(to, &value, sizeof value)
/* Merging two calls would make their constant arguments variable. */
#define __neon_builtin __attribute__((__nothrow__, __nomerge__))

typedef __fp16 float16_t;
typedef float float32_t;
typedef double float64_t;
"#;

/// The words of an expansion that the prelude defines.
const HELPERS: [&str; 6] = ["shuffle", "convert", "make", "pair", "load", "store"];

impl Header {
    pub fn write(&'static self, out: &mut dyn Write) -> Result {
        let (Header { machine: (guard, name), polynomial, .. }, elements) = (self, 0..ELEMENTS.len());
        out.write_str(PRELUDE)?;
        writeln!(out, "#if !defined({guard}) || !defined(__ARM_NEON) || defined(__ARM_BIG_ENDIAN)")?;
        writeln!(out, "#error \"this arm_neon.h is for little-endian {name} with Advanced SIMD\"\n#endif")?;
        [8, 16, 64].iter().try_for_each(|bits| writeln!(out, "typedef {polynomial}{bits}_t poly{bits}_t;"))?;
        for vector in elements
            .filter(|element| self.elements >> element & 1 != 0)
            .flat_map(|element| [false, true].map(|quad| Shape::vector(element, quad)))
        {
            let (lane, lanes) = (Shape { form: Form::Scalar, ..vector }, vector.lanes());
            let kind = if vector.class == Class::Polynomial { "poly" } else { "" };
            writeln!(out, "typedef __attribute__((neon_{kind}vector_type({lanes}))) {lane} {vector};")?;
            for count in 2..=4 {
                let tuple = Shape { form: Form::Tuple(count), ..vector };
                writeln!(out, "typedef struct {tuple} {{ {vector} val[{count}]; }} {tuple};")?;
            }
        }
        out.write_str("\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n")?;
        for (member, name) in self.builtins() {
            let pure = if touches_memory(member) { "" } else { " __attribute__((__const__))" };
            write!(out, "__neon_builtin{pure} ")?;
            write_c_type(out, builtin_result(member))?;
            write!(out, " {name}(")?;
            write_list(out, builtin_types(member), write_c_type)?;
            out.write_str(");\n")?;
        }
        out.write_str("#ifdef __cplusplus\n}\n#endif\n\n")?;
        self.members().enumerate().try_for_each(|(number, member)| Definition { out, member, number }.write())?;
        out.write_str("\n#endif\n")
    }

    pub fn write_builtins(&'static self, out: &mut dyn Write) -> Result {
        for (member, name) in self.builtins() {
            write!(out, "BUILTIN({name}, \"")?;
            for shape in [builtin_result(member)].into_iter().chain(builtin_types(member)) {
                if shape.form == Form::Vector {
                    write!(out, "V{}", shape.lanes())?;
                }
                let width = shape.bits.ilog2() as usize - 3;
                out.write_str(match (shape.form, shape.class) {
                    (Form::Void, _) => "v",
                    (Form::Pointer, _) => "v*",
                    (Form::ConstPointer, _) => "vC*",
                    (Form::Immediate(..), _) => "Ii",
                    (_, Class::Signed) => ["Sc", "s", "i", "Wi"][width],
                    (_, Class::Float) => ["", "h", "f", "d"][width],
                    _ => ["Uc", "Us", "Ui", "UWi"][width],
                })?;
            }
            writeln!(out, "\", \"{}\")", if touches_memory(member) { "n" } else { "nc" })?;
        }
        Ok(())
    }

    pub fn write_overloads(&'static self, out: &mut dyn Write) -> Result {
        for (_, name) in self.builtins().filter(|(member, _)| member.has_type_code()) {
            let sharers = self.members().filter(|member| member.builtin() == Some(name));
            let mask = sharers.fold(0u64, |mask, member| mask | 1 << member.own_type().type_code());
            writeln!(out, "OVERLOAD({name}, {mask:#x}ULL)")?;
        }
        Ok(())
    }

    pub fn write_immediates(&'static self, out: &mut dyn Write) -> Result {
        for (member, name) in self.members().filter_map(|member| Some((member, member.builtin()?))) {
            for (position, (_, shape)) in member.builtin_params().enumerate() {
                if let Form::Immediate(low, high) = shape.form {
                    writeln!(
                        out,
                        "IMMEDIATE({name}, {:#04x}, {position}, {low}, {high})",
                        member.own_type().type_code()
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Each builtin once, with the first member that calls it. Members that share one are of one family.
    fn builtins(&'static self) -> impl Iterator<Item = (Member, Name)> {
        const LARGEST_FAMILY: usize = 2 * ELEMENTS.len();
        self.members().enumerate().filter_map(move |(place, member)| {
            let name = member.builtin()?;
            let mut earlier = self.members().take(place).skip(place.saturating_sub(LARGEST_FAMILY));
            earlier.all(|other| other.builtin() != Some(name)).then_some((member, name))
        })
    }
}

fn touches_memory(member: Member) -> bool {
    member.builtin_params().any(|(_, shape)| matches!(shape.form, Form::Pointer | Form::ConstPointer))
}

/// A type as a member's builtin has it. A builtin that several members share has the types of the first.
fn as_builtin(member: Member, shape: Shape) -> Shape {
    match shape.form {
        Form::Vector if member.has_type_code() => Shape { class: Class::Signed, bits: 8, ..shape },
        _ if member.builtin().is_some_and(|name| name.contains("_i")) => Shape { class: Class::Signed, ..shape },
        _ => shape,
    }
}

fn builtin_result(member: Member) -> Shape {
    let result = member.result();
    as_builtin(member, if result.parts() > 1 { Shape { form: Form::Void, ..result } } else { result })
}

fn builtin_types(member: Member) -> impl Iterator<Item = Shape> {
    let code = member.has_type_code().then_some(Shape { form: Form::Immediate(0, u8::MAX), ..member.own_type() });
    member.builtin_params().map(move |(_, shape)| as_builtin(member, shape)).chain(code)
}

fn write_c_type(out: &mut dyn Write, shape: Shape) -> Result {
    match shape.form {
        Form::Pointer => out.write_str("void *"),
        Form::ConstPointer => out.write_str("const void *"),
        _ => write!(out, "{shape}"),
    }
}

fn write_list<T>(
    out: &mut dyn Write,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut dyn Write, T) -> Result,
) -> Result {
    items.into_iter().enumerate().try_for_each(|(at, item)| {
        out.write_str(if at == 0 { "" } else { ", " })?;
        write(out, item)
    })
}

/// One member being written: as a macro if an argument must be a constant, else as an inline function.
struct Definition<'a> {
    out: &'a mut dyn Write,
    member: Member,
    /// It ends the names of a macro's copies of its arguments, so that a macro that it uses captures none.
    number: usize,
}

/// An argument, as a body names it.
#[derive(Clone, Copy)]
struct Argument {
    letter: char,
    shape: Shape,
    copy: Option<usize>,
}

impl core::fmt::Display for Argument {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> Result {
        match self.copy {
            _ if self.shape.range().is_some() => write!(f, "(__{})", self.letter),
            Some(number) => write!(f, "__{}{number}", self.letter),
            None => write!(f, "__{}", self.letter),
        }
    }
}

impl Definition<'_> {
    fn arguments(&self) -> impl Iterator<Item = Argument> + Clone + use<> {
        let copy = self.member.params().any(|shape| shape.range().is_some()).then_some(self.number);
        ('a'..).zip(self.member.params()).map(move |(letter, shape)| Argument { letter, shape, copy })
    }

    fn write(&mut self) -> Result {
        let (name, result, arguments) = (self.member.name(), self.member.result(), self.arguments());
        let is_macro = arguments.clone().any(|argument| argument.copy.is_some());
        if is_macro {
            write!(self.out, "#define {name}(")?;
            write_list(self.out, arguments.clone(), |out, argument| write!(out, "__{}", argument.letter))?;
            self.out.write_str(") __extension__({ ")?;
            for (number, argument @ Argument { letter, shape, .. }) in (1..).zip(arguments) {
                match shape.form {
                    // The back end checks those of a builtin, and can say what was given.
                    Form::Immediate(..) if self.member.intrinsic().is_some() => {}
                    Form::Immediate(low, high) => write!(
                        self.out,
                        "_Static_assert({argument} >= {low} && {argument} <= {high}, \
                         \"{name}: argument {number} must be {low} to {high}\"); "
                    )?,
                    _ => write!(self.out, "{shape} {argument} = (__{letter}); ")?,
                }
            }
        } else {
            write!(self.out, "__neon_inline {result} {name}(")?;
            write_list(self.out, arguments, |out, argument| write!(out, "{} {argument}", argument.shape))?;
            self.out.write_str(") { ")?;
        }
        let (text, work) = self.member.body();
        let by_pointer = result.parts() > 1 && matches!(work, Work::Calls { .. });
        if by_pointer {
            write!(self.out, "{result} __r; ")?;
            self.call_builtin()?;
            self.out.write_str("; ")?;
        }
        self.out.write_str(if is_macro || result.form == Form::Void { "" } else { "return " })?;
        if result.parts() <= 1 {
            write!(self.out, "({result})")?;
        }
        self.out.write_str("(")?;
        match work {
            _ if by_pointer => self.out.write_str("__r"),
            Work::Expands => self.expand(text, 0),
            Work::Forwards => self.forward(text),
            Work::Calls { .. } => self.call_builtin(),
        }?;
        self.out.write_str(if is_macro { "); })\n" } else { "); }\n" })
    }

    fn call_builtin(&mut self) -> Result {
        let member = self.member;
        write!(
            self.out,
            "{}({}",
            member.builtin().ok_or(Error)?,
            if member.result().parts() > 1 { "&__r, " } else { "" }
        )?;
        let parts = self.arguments().flat_map(|argument| (0..argument.shape.parts()).map(move |part| (argument, part)));
        write_list(self.out, parts, |out, (argument, part)| {
            let vector = as_builtin(member, Shape { form: Form::Vector, ..argument.shape });
            match argument.shape.form {
                Form::Vector => write!(out, "({vector}){argument}"),
                Form::Tuple(_) => write!(out, "({vector}){argument}.val[{part}]"),
                _ => write!(out, "{argument}"),
            }
        })?;
        if member.has_type_code() {
            write!(self.out, ", {:#04x}", member.own_type().type_code())?;
        }
        self.out.write_str(")")
    }

    fn forward(&mut self, family: &str) -> Result {
        let own = self.member.own_type();
        let plain = self
            .member
            .header
            .members()
            .find(|it| it.family() == family && it.own_type() == own && !it.is_lone())
            .ok_or(Error)?;
        write!(self.out, "{}(", plain.name())?;
        let mut arguments = self.arguments().peekable();
        let extra_lane = self.member.params().count() > plain.params().count();
        write_list(self.out, plain.params(), |out, wanted| {
            let (argument, lanes) = (arguments.next().ok_or(Error)?, 0..wanted.lanes());
            if argument.shape.is_scalar() {
                write!(out, "__neon_make({wanted}, ")?;
                write_list(out, lanes, |out, _| write!(out, "{argument}"))?;
            } else if let Some(lane) = arguments.next_if(|next| extra_lane && next.shape.range().is_some()) {
                write!(out, "__neon_shuffle({argument}, {argument}, ")?;
                write_list(out, lanes, |out, _| write!(out, "{lane}"))?;
            } else if argument.shape.form == Form::Vector && argument.shape != wanted {
                write!(out, "__neon_shuffle({argument}, {argument}, ")?;
                write_list(out, lanes, |out, lane| write!(out, "{}", wanted.lanes() + lane))?;
            } else {
                return write!(out, "{argument}");
            }
            out.write_str(")")
        })?;
        self.out.write_str(if self.member.result().is_scalar() { ")[0]" } else { ")" })
    }

    /// Writes an expansion, in which `K` is `lane`.
    fn expand(&mut self, mut text: &str, lane: u8) -> Result {
        let (own, lanes) = (self.member.own_type(), self.member.result().lanes());
        while !text.is_empty() {
            let length =
                text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(text.len());
            let (word, rest) = text.split_at(length);
            if let Some((letters, after)) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
                let derived = own.derive(letters.as_bytes(), own).ok_or(Error)?;
                match word {
                    "" => write!(self.out, "{derived}")?,
                    _ => write_name(self.out, word, derived, &"q"[..derived.quad as usize], &derived.suffix())?,
                }
                text = after;
            } else if let Some(inner) = text.strip_prefix("#(") {
                let mut depth = 1;
                let close = inner.find(|letter| {
                    depth += (letter == '(') as i32 - (letter == ')') as i32;
                    depth == 0
                });
                let (repeated, after) = inner.split_at(close.ok_or(Error)?);
                for lane in 0..lanes {
                    self.out.write_str(if lane == 0 { "" } else { ", " })?;
                    self.expand(repeated, lane)?;
                }
                text = &after[1..];
            } else {
                let (token, after) = text.split_at(length.max(1));
                match (token, self.arguments().find(|argument| token.chars().eq([argument.letter]))) {
                    (_, Some(argument)) => write!(self.out, "{argument}"),
                    ("K", _) => write!(self.out, "{lane}"),
                    ("N", _) => write!(self.out, "{lanes}"),
                    ("B", _) => write!(self.out, "{}", own.bits),
                    _ if HELPERS.contains(&token) => write!(self.out, "__neon_{token}"),
                    _ => self.out.write_str(token),
                }?;
                text = after;
            }
        }
        Ok(())
    }
}
