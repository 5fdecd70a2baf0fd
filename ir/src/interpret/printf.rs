//! C's formatted output: flags, width, precision and length, for `d i u o x X c s p f F e E g G %`.
//!
//! An argument's own type says how wide it is. A `long double` is printed as the nearest `double`.

use super::datum::Datum;
use super::memory::Memory;
use super::{Stop, float};
use crate::Type;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The greatest width or precision.
const MOST: usize = 1 << 15;

/// One conversion, as it is written between `%` and its letter.
#[derive(Default)]
struct Conversion {
    left: bool,
    zeros: bool,
    alternate: bool,
    positive: &'static str,
    width: usize,
    precision: Option<usize>,
    /// The type that `h` or `hh` cuts the argument to.
    short: Option<Type>,
}

pub(super) fn format(mut template: &[u8], args: &[Datum], memory: &Memory) -> Result<Vec<u8>, Stop> {
    let (mut out, mut args) = (Vec::new(), args.iter());
    while let Some(&byte) = template.split_off_first() {
        if byte != b'%' {
            out.push(byte);
            continue;
        }
        let mut conversion = Conversion::parse(&mut template, &mut args)?;
        let letter = *template.split_off_first().ok_or(Stop::BadCall)?;
        if letter == b'%' {
            out.push(b'%');
            continue;
        }
        let arg = args.next().ok_or(Stop::BadCall)?;
        let (prefix, body) = match letter {
            b'c' => ("", [arg.low() as u8].into()),
            b's' => ("", memory.read_string(arg.low(), conversion.precision.unwrap_or(usize::MAX))?.into()),
            b'p' => ("0x", format!("{:x}", arg.bits).into()),
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => conversion.integer(letter, arg),
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => conversion.float(letter, float::decode(arg).to_f64()),
            _ => return Err(Stop::Unsupported("this conversion of `printf`")),
        };
        let spare = conversion.width.saturating_sub(prefix.len() + body.len());
        let (before, zeros, after) = match conversion {
            Conversion { left: true, .. } => (0, 0, spare),
            Conversion { zeros: true, .. } => (0, spare, 0),
            _ => (spare, 0, 0),
        };
        out.extend([&b" ".repeat(before), prefix.as_bytes(), &b"0".repeat(zeros), &body, &b" ".repeat(after)].concat());
    }
    Ok(out)
}

impl Conversion {
    fn parse(template: &mut &[u8], args: &mut core::slice::Iter<'_, Datum>) -> Result<Conversion, Stop> {
        let flags = take(template, |byte| b"-0#+ ".contains(byte));
        let mut number = |template: &mut &[u8]| {
            let number = match take(template, |byte| byte.is_ascii_digit() || *byte == b'*') {
                b"*" => args.next().ok_or(Stop::BadCall)?.as_int(),
                digits => {
                    digits.iter().fold(0i32, |sum, digit| sum.saturating_mul(10).saturating_add((digit & 15).into()))
                }
            };
            if number.unsigned_abs() as usize > MOST {
                Err(Stop::Unsupported("so wide a field of `printf`"))
            } else {
                Ok(number)
            }
        };
        let width = number(template)?;
        let has_precision = !take(template, |&byte| byte == b'.').is_empty();
        let precision = if has_precision { usize::try_from(number(template)?).ok() } else { None };
        let short = match take(template, |byte| b"hlLjzt".contains(byte)) {
            b"h" => Some(Type::I16),
            b"hh" => Some(Type::I8),
            _ => None,
        };
        Ok(Conversion {
            left: flags.contains(&b'-') || width < 0,
            zeros: flags.contains(&b'0'),
            alternate: flags.contains(&b'#'),
            positive: ["+", " "].into_iter().find(|sign| flags.contains(&sign.as_bytes()[0])).unwrap_or(""),
            width: width.unsigned_abs() as usize,
            precision,
            short,
        })
    }

    /// The sign or radix prefix, and the digits.
    fn integer(&mut self, letter: u8, arg: &Datum) -> (&'static str, Vec<u8>) {
        let arg = arg.slice(0, self.short.unwrap_or(arg.ty));
        let marked = self.alternate && !arg.bits.is_zero();
        let (prefix, digits) = match letter {
            b'u' => ("", format!("{}", arg.bits)),
            b'o' => ("", format!("{}{:o}", if marked { "0" } else { "" }, arg.bits)),
            b'x' => (if marked { "0x" } else { "" }, format!("{:x}", arg.bits)),
            b'X' => (if marked { "0X" } else { "" }, format!("{:X}", arg.bits)),
            _ if arg.is_negative() => ("-", format!("{}", -arg.signed())),
            _ => (self.positive, format!("{}", arg.bits)),
        };
        self.zeros &= self.precision.is_none();
        let digits = if arg.bits.is_zero() && !(self.alternate && letter == b'o') { "" } else { &digits };
        (prefix, format!("{digits:0>0$}", self.precision.unwrap_or(1)).into())
    }

    fn float(&mut self, letter: u8, number: f64) -> (&'static str, Vec<u8>) {
        let (size, precision) = (number.abs(), self.precision.unwrap_or(6));
        let scientific = |places: usize| {
            let text = format!("{size:.places$e}");
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            (String::from(digits), exponent.parse::<isize>().unwrap_or(0))
        };
        let (mut digits, exponent) = match letter.to_ascii_lowercase() {
            _ if !number.is_finite() => (String::from(if number.is_nan() { "nan" } else { "inf" }), None),
            b'f' => (format!("{size:.precision$}"), None),
            b'e' => {
                let (digits, exponent) = scientific(precision);
                (digits, Some(exponent))
            }
            _ => {
                let places = precision.max(1) - 1;
                match scientific(places) {
                    (digits, exponent) if exponent < -4 || exponent > places as isize => (digits, Some(exponent)),
                    (_, exponent) => (format!("{size:.0$}", (places as isize - exponent) as usize), None),
                }
            }
        };
        if self.alternate && number.is_finite() && !digits.contains('.') {
            digits.push('.');
        } else if !self.alternate && letter.eq_ignore_ascii_case(&b'g') && digits.contains('.') {
            digits = digits.trim_end_matches('0').trim_end_matches('.').into();
        }
        digits.extend(exponent.map(|exponent| format!("e{exponent:+03}")));
        if letter.is_ascii_uppercase() {
            digits.make_ascii_uppercase();
        }
        self.zeros &= number.is_finite();
        (if number.is_sign_negative() { "-" } else { self.positive }, digits.into())
    }
}

/// Takes the leading bytes that `accepts` does.
fn take<'t>(text: &mut &'t [u8], accepts: impl Fn(&u8) -> bool) -> &'t [u8] {
    let length = text.iter().take_while(|byte| accepts(byte)).count();
    text.split_off(..length).unwrap_or_default()
}
