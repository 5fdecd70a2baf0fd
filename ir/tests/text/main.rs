//! The text form, and the verifier on functions written in it.

mod faults;
mod round_trip;
mod stored;
mod tables;

use tablature_ir::{Function, Rules, Type, Verifier, text};

/// Reads, verifies and prints a module. An error comes with the text from its place to the end of the line.
fn reprint_with(source: &[u8], rules: &Rules<'_>) -> Result<String, String> {
    let placed = |offset: usize, error: &dyn std::fmt::Display| {
        format!("{error} | {}", String::from_utf8_lossy(&source[offset..]).lines().next().unwrap_or_default())
    };
    let mut reader = text::Reader::with_pointer(source, rules.pointer).map_err(|it| placed(it.offset(), &it))?;
    reader.set_intrinsics(rules.intrinsics);
    let (mut function, mut verifier) = (Function::new(), Verifier::new());
    let mut printed = text::header(reader.module()).to_string();
    while reader.next_function(&mut function).map_err(|error| placed(error.offset(), &error))? {
        printed += &text::function(reader.module(), &function).with_intrinsics(rules.intrinsics).to_string();
        verifier
            .verify(&function, reader.module(), rules)
            .map_err(|error| placed(error.at().map_or(reader.function_offset(), |at| reader.offset_of(at)), &error))?;
    }
    Ok(printed)
}

fn reprint(source: &str) -> Result<String, String> {
    reprint_with(source.as_bytes(), &Rules::new(Type::I64))
}
