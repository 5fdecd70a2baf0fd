//! Inline assembly with operands on the x87 stack.
//!
//! Each becomes an operand in memory under the same number. Text before the statement's own pushes the inputs, and text
//! after it pops the outputs and then the inputs that are left. As in GCC, the statement itself pops an input that is tied
//! to an output or is clobbered.

use crate::Cause;
use crate::passes::legalise::prelude::*;
use crate::passes::legalise::{AsmOperand, Statement};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The place of an input that may have any.
const ANYWHERE: usize = 8;

/// An operand on the stack.
struct Stacked {
    number: usize,
    place: usize,
    is_output: bool,
    is_popped: bool,
    ty: Type,
    address: Value,
}

fn place_of(code: &str) -> Option<usize> {
    match code.as_bytes() {
        b"{st}" => Some(0),
        [b'{', b's', b't', b'(', digit @ b'0'..=b'7', b')', b'}'] => Some((digit - b'0').into()),
        _ => (code == "f").then_some(ANYWHERE),
    }
}

pub(super) fn rewrite(cursor: &mut Cursor<'_>) {
    let mut statement = cursor.statement();
    let (mut stacked, mut results) = (Vec::<Stacked>::new(), Vec::new());
    for number in 0..statement.operands.len() {
        let AsmOperand { ref signs, ref code, argument, result } = statement.operands[number];
        let tied = stacked.iter().find(|it| code.parse() == Ok(it.number)).map(|it| it.place);
        let ty = result.or(argument.map(|value| cursor.ty(value)));
        let Some((place, ty)) = tied.or(place_of(code)).zip(ty).filter(|_| !signs.contains('*')) else {
            results.extend(result.map(|_| None));
            continue;
        };
        let is_clobber = |other: &AsmOperand| other.signs == "~" && place_of(&other.code) == Some(place);
        let is_popped = tied.is_some() || statement.operands.iter().any(is_clobber);
        let (address, mem) = cursor.temporary(16);
        argument.into_iter().for_each(|value| cursor.store(value, address, 0, mem));
        results.extend(result.map(|ty| Some((ty, address, mem))));
        stacked.push(Stacked { number, place, is_output: result.is_some(), is_popped, ty, address });
        if stacked.len() > 2 * ANYWHERE {
            break;
        }
    }
    if stacked.is_empty() {
        return cursor.split_assembly();
    }
    if wrap(&mut statement, &mut stacked).is_none() {
        return cursor.fail(Cause::Unsupported("this use of the x87 stack by inline assembly"));
    }
    let mut others = cursor.emit_statement(&statement).into_iter();
    let load = |result| match result {
        Some((ty, address, mem)) => Some(cursor.load(ty, address, 0, mem)),
        None => others.next(),
    };
    let results: Vec<Value> = results.into_iter().filter_map(load).collect();
    let results = cursor.list(&results);
    cursor.finish_all(results);
}

/// Puts the pushes and pops around a statement's text; `None` unless its inputs, and its outputs, fill the top of the
/// stack.
fn wrap(statement: &mut Statement, stacked: &mut [Stacked]) -> Option<()> {
    statement.operands.iter().all(|operand| operand.signs != "!").then_some(())?;
    for at in 0..stacked.len() {
        if stacked[at].place == ANYWHERE && !stacked[at].is_output {
            let is_free = |&place: &usize| stacked.iter().all(|it| it.is_output || it.place != place);
            stacked[at].place = (0..ANYWHERE).find(is_free)?;
        }
    }
    stacked.sort_by_key(|it| it.place);
    let (mut pushes, mut pops, mut counts) = (String::new(), String::new(), [0; 2]);
    for &Stacked { number, place, is_output, ty, address, .. } in &*stacked {
        let sizes = [(Type::F32, "s", "dword"), (Type::F64, "l", "qword"), (Type::F80, "t", "tbyte")];
        let (_, suffix, size) = sizes.into_iter().find(|it| it.0 == ty)?;
        (place == counts[usize::from(is_output)]).then(|| counts[usize::from(is_output)] += 1)?;
        let operand = format!("$({suffix} $| {size} ptr $)${{{number}}}\n");
        if is_output {
            pops += &format!("fstp{operand}")
        } else {
            pushes.insert_str(0, &format!("fld{operand}"))
        }
        let signs = if is_output { "=*" } else { "*" }.into();
        statement.operands[number] = AsmOperand { signs, code: "m".into(), argument: Some(address), result: None };
    }
    pops.extend(stacked.iter().filter(|it| !it.is_output && !it.is_popped).map(|_| "fstp $(%$|$)st(0)\n"));
    let text = with_places(&statement.template, stacked);
    statement.template = [pushes.as_bytes(), &text, b"\n", pops.as_bytes()].concat();
    Some(())
}

/// A template in which the operands on the stack are their registers.
fn with_places(mut template: &[u8], stacked: &[Stacked]) -> Vec<u8> {
    let mut text = Vec::new();
    while let Some(&byte) = template.split_off_first() {
        let length = if byte == b'$' { crate::records::statement::reference_length(template).unwrap_or(0) } else { 0 };
        let reference = template.split_off(..length).unwrap_or_default();
        let number =
            str::from_utf8(reference).ok().and_then(|it| it.trim_matches(['{', '}']).split(':').next()?.parse().ok());
        match stacked.iter().find(|it| Some(it.number) == number) {
            Some(operand) => text.extend(format!("$(%$|$)st({})", operand.place).bytes()),
            None => text.extend([byte].iter().chain(reference)),
        }
    }
    text
}
