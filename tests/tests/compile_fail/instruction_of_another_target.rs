use tablature_lower::isa::{Instruction, aarch64::AArch64, x86_64::X86_64};

fn run(_: Instruction<X86_64>) {}

fn main() {
    run(Instruction::<AArch64>::parse("ret").unwrap());
}
