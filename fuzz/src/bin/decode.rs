//! The three decoders, and the listing of an ELF file. What decodes must encode, to bytes that decode to the same.

#![no_main]

use tablature_fuzz::MACHINES;
use tablature_lower::Machine;
use tablature_lower::assemble::list_with_symbols;
use tablature_lower::isa::{Instruction, InstructionSet, aarch64::AArch64, thumb::Thumb, x86_64::X86_64};

fn there_and_back<S: InstructionSet>(code: &[u8]) {
    let Some((instruction, _)) = Instruction::<S>::decode(code) else { return };
    let bytes = instruction.encode().unwrap_or_else(|error| panic!("`{instruction}`: {error}"));
    // A shift by 1 is encoded in its short form, whose text has no count.
    let text = |instruction: Instruction<S>| instruction.to_string().trim_end_matches(", 1").to_owned();
    let again = Instruction::<S>::decode(&bytes).map(|(again, length)| (text(again), length));
    assert_eq!(again, Some((text(instruction), bytes.len())));
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if data.starts_with(b"\x7fELF") {
        return drop(list_with_symbols(data, &Default::default()));
    }
    let code = &data[..data.len().min(16)];
    for (triple, _) in &MACHINES[..3] {
        let machine = Machine::named(triple).unwrap();
        let listed: usize = machine.disassemble(code, u64::MAX - 7).map(|line| line.bytes.len()).sum();
        assert_eq!(listed, code.len());
    }
    there_and_back::<AArch64>(code);
    there_and_back::<Thumb>(code);
    there_and_back::<X86_64>(code);
});
