//! The encoder, decoder, printer and parser against each other.

use tablature_isa_macros::encodings::{Instruction, InstructionSet};

use crate::samples::{Random, of_every_row, report};

/// What is wrong with the way from an instruction to its bytes and its text and back, if anything is.
fn fault<S: InstructionSet>(instruction: Instruction<S>) -> Result<(), String> {
    let bytes = instruction.encode().unwrap();
    let (decoded, length) = Instruction::<S>::decode(&bytes).ok_or(format!("{bytes:02x?} do not decode"))?;
    if length != bytes.len() || decoded.encode().unwrap() != bytes {
        return Err(format!("{bytes:02x?} decode to {decoded:?}, which has other bytes"));
    }
    if let Some((cut, _)) = Instruction::<S>::decode(&bytes[..length - 1]) {
        return Err(format!("{bytes:02x?} decode to {cut:?} without their last"));
    }
    let (tables, text) = (S::tables(), instruction.to_string());
    let parsed = tables.parse(instruction.row(), &text, &mut tablature_isa_macros::encodings::Literals);
    match parsed.and_then(|(slots, given)| Instruction::<S>::complete(instruction.row(), &slots, given).ok()) {
        Some(parsed) if parsed.slots() == instruction.slots() => Ok(()),
        parsed => Err(format!("its row reads it as {parsed:?}")),
    }
}

pub fn rows<S: InstructionSet>() {
    let faults = of_every_row::<S>(4).into_iter().filter_map(|instruction| {
        fault(instruction).err().map(|fault| (instruction.name(), format!("`{instruction}`: {fault}")))
    });
    report(faults.collect());
}

/// Bytes of which half are an instruction's with one bit changed, since most others are no instruction.
pub fn random_bytes<S: InstructionSet>() {
    let (mut random, mut faults, mut decoded) = (Random(2), Vec::new(), 0);
    let samples = of_every_row::<S>(2);
    for instruction in &samples {
        let noise: Vec<u8> = (0..random.below(20)).map(|_| random.next() as u8).collect();
        let mut near = instruction.encode().unwrap().to_vec();
        let bit = random.below(8 * near.len());
        near[bit / 8] ^= 1 << (bit % 8);
        near.extend(&noise);
        for (found, _) in [noise, near].iter().filter_map(|bytes| Instruction::<S>::decode(bytes)) {
            faults.extend(fault(found).err().map(|fault| (found.name(), format!("`{found}`: {fault}"))));
            decoded += 1;
        }
    }
    assert!(decoded > samples.len() / 3);
    report(faults);
}

pub fn damaged_text<S: InstructionSet>() {
    let (mut random, mut refused) = (Random(3), 0);
    for instruction in of_every_row::<S>(1).into_iter().step_by(5) {
        let mut text = instruction.to_string();
        let at = random.below(text.len());
        let damage = ["", "é", "[", "]", "-", "99999999999999999999", "{", ",", "\"", "(", "*"];
        text.replace_range(at..(at + random.below(3)).min(text.len()), damage[random.below(damage.len())]);
        match Instruction::<S>::parse(&text) {
            Ok(read) => assert!(Instruction::<S>::decode(&read.encode().unwrap()).is_some(), "{text}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}
