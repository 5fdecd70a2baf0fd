//! Puts operands into a template.

use super::super::{Result, install};
use super::Entry;
use crate::assemble::{Constraints, Operand, reference_length};
use crate::ir::Type;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// The template with its operands in place. Of `$(first$|second$)`, the text of its syntax is kept.
pub(super) fn expand(
    mut template: &[u8],
    entries: &[Entry<'_>],
    rules: &Constraints,
    is_second: bool,
    unique: u64,
) -> Result<Vec<u8>> {
    let mut text = Vec::from(if is_second { format!("{}\n", rules.second_syntax) } else { String::new() });
    let mut variant = None;
    while let Some(&byte) = template.split_off_first() {
        let start = text.len();
        let length = if byte == b'$' { reference_length(template) } else { Some(0) };
        let code = length.and_then(|length| str::from_utf8(template.split_off(..length)?).ok());
        let code = code.ok_or("`$` has no operand, or `${` no `}`")?;
        match code.trim_matches(['{', '}']) {
            "" | "$" => text.push(byte),
            "(" => variant = Some(0),
            "|" if variant.is_none() => text.push(b'|'),
            "|" => variant = variant.map(|number| number + 1),
            ")" => variant = None,
            ":uid" => text.extend(unique.to_string().bytes()),
            ":comment" => text.extend(b"//"),
            ":private" => text.extend(install::PRIVATE),
            code => {
                let (number, modifier) = code.split_once(':').unwrap_or((code, ""));
                let entry = number.parse().ok().and_then(|number: usize| entries.get(number));
                let found = entry.and_then(|entry| Some((entry.operand.as_ref()?, entry.high_register)));
                let (operand, high) = found.ok_or_else(|| format!("there is no operand `{number}`"))?;
                let printed = match (operand, modifier) {
                    (&Operand::Register(low, _), "Q" | "R" | "H") if let Some(high) = high => {
                        let half = Operand::Register(if modifier == "Q" { low } else { high }, Type::PTR);
                        (rules.print)(&half, None, is_second)
                    }
                    (Operand::Number(number), "c") => Some(number.to_string()),
                    (Operand::Number(number), "n") => Some(number.wrapping_neg().to_string()),
                    (Operand::Symbol(name), "c" | "l") => Some(name.clone()),
                    (&Operand::Register(reg, _), "a") => (rules.print)(&Operand::Memory(reg), None, is_second),
                    _ => (rules.print)(operand, modifier.chars().next(), is_second).filter(|_| modifier.len() < 2),
                };
                text.extend(
                    printed.ok_or_else(|| format!("the operand modifier in `${{{code}}}` is not supported"))?.bytes(),
                );
            }
        }
        if variant.is_some_and(|number| number != usize::from(is_second)) {
            text.truncate(start);
        }
    }
    Ok(text)
}
