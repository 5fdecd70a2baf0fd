//! Puts operands into a template.

use super::super::{Result, install};
use super::{Entry, Planner};
use crate::assemble::{Hole, Operand, Statement, reference_length};
use crate::ir::Type;
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

/// Appends an address. A number right before it is added to it, as it would be to a bare `(register)`.
pub(super) fn append_address(text: &mut Vec<u8>, address: &str) {
    if text.last().is_some_and(u8::is_ascii_digit) && !address.starts_with(['(', '[']) {
        text.push(b'+');
    }
    text.extend(address.bytes());
}

/// Appends the template with its operands in place. Of `$(first$|second$)`, the text of its syntax is kept.
pub(super) fn expand(
    Statement { text, holes, .. }: &mut Statement,
    mut template: &[u8],
    entries: &[Entry<'_>],
    &Planner { rules, stack_pointer, .. }: &Planner<'_, '_>,
    is_second: bool,
    unique: u64,
) -> Result {
    if is_second {
        text.extend(format!("{}\n", rules.second_syntax).bytes());
    }
    let mut variant = None;
    while let Some(&byte) = template.split_off_first() {
        let start = (text.len(), holes.len());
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
                let letter = modifier.chars().next();
                let print =
                    |operand: &Operand| (rules.print)(operand, letter, is_second).filter(|_| modifier.len() < 2);
                let printed = match (operand, modifier) {
                    (&Operand::Register(low, _), "Q" | "R" | "H") if let Some(high) = high => {
                        let half = Operand::Register(if modifier == "Q" { low } else { high }, Type::PTR);
                        (rules.print)(&half, None, is_second)
                    }
                    (Operand::Number(number), "c") => Some(number.to_string()),
                    (Operand::Number(number), "n") => Some(number.wrapping_neg().to_string()),
                    (Operand::Symbol(name), "c" | "l") => Some(name.clone()),
                    (&Operand::Register(reg, _), "a") => (rules.print)(&Operand::Memory(reg), None, is_second),
                    (Operand::Frame(..), _) => print(&Operand::Displaced(stack_pointer, 0)),
                    // A sum needs its second term.
                    (&Operand::Memory(reg), _) if text.trim_ascii_end().ends_with(b"+") => {
                        print(&Operand::Displaced(reg, 0)).or_else(|| print(operand))
                    }
                    _ => print(operand),
                };
                let printed =
                    printed.ok_or_else(|| format!("the operand modifier in `${{{code}}}` is not supported"))?;
                match *operand {
                    Operand::Frame(slot, offset) => {
                        holes.push(Hole { at: text.len(), slot, offset, modifier: letter, is_second })
                    }
                    Operand::Memory(_) | Operand::Displaced(..) | Operand::Global(_) => append_address(text, &printed),
                    _ => text.extend(printed.bytes()),
                }
            }
        }
        if variant.is_some_and(|number| number != usize::from(is_second)) {
            text.truncate(start.0);
            holes.truncate(start.1);
        }
    }
    Ok(())
}
