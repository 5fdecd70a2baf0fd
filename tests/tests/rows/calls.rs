//! Typed assembler calls.

use tablature_lower::isa::{CallError, Instruction, InstructionError, InstructionSet, Memory, aarch64, thumb, x86_64};

fn listing<S: InstructionSet>(mut code: &[u8]) -> Vec<String> {
    let next = || Instruction::<S>::decode(code).map(|(found, length)| (code = &code[length..], found.to_string()).1);
    std::iter::from_fn(next).collect()
}

#[test]
fn registers_choose_the_size_and_labels_reach_both_ways() -> Result<(), CallError> {
    use aarch64::names::*;
    let mut buffer = [0; 20];
    let mut asm = aarch64::Assembler::new(&mut buffer);
    let (top, done) = (asm.label()?, asm.label()?);
    asm.bind(top)?;
    asm.cb(done, "z", w2)?;
    asm.add(x0, x1, x2)?;
    asm.add_i(w0, wsp, 4095)?;
    asm.bcond(top, "ne")?;
    assert_eq!(asm.finish(), Err(CallError::Label));
    asm.bind(done)?;
    asm.ret()?;
    let expected = ["cbz w2, .+16", "add x0, x1, x2", "add w0, wsp, #4095", "b.ne .-12", "ret"];
    assert_eq!(listing::<aarch64::AArch64>(asm.finish()?), expected);

    assert_eq!(asm.add(x0, w1, x2), Err(InstructionError::Operands.into()));
    assert_eq!(asm.add_i(x0, x0, 4096), Err(InstructionError::Operands.into()));
    assert_eq!(asm.ret(), Err(CallError::NoRoom));
    assert_eq!(asm.bind(top), Err(CallError::Label));
    Ok(())
}

#[test]
fn memory_needs_a_size_from_somewhere() -> Result<(), CallError> {
    use x86_64::names::*;
    let mut buffer = [0; 32];
    let mut asm = x86_64::Assembler::new(&mut buffer);
    let item = Memory::at(rdi, 8).indexed(rsi, 2);
    asm.add_rm(eax, item)?;
    asm.add_rm(rax, rcx)?;
    assert_eq!(asm.inc(item), Err(CallError::Size));
    asm.sized(x86_64::B).inc(item)?;
    let expected = ["add eax, dword ptr [rdi + 4*rsi + 8]", "add rax, rcx", "inc byte ptr [rdi + 4*rsi + 8]"];
    assert_eq!(listing::<x86_64::X86_64>(asm.finish()?), expected);
    Ok(())
}

#[test]
fn a_label_out_of_reach_is_an_error() -> Result<(), CallError> {
    let mut buffer = [0; 256];
    let mut asm = thumb::Assembler::new(&mut buffer);
    let far = asm.label()?;
    asm.cbz(thumb::names::r0, far)?;
    asm.bytes(&[0; 130])?;
    assert_eq!(asm.bind(far), Err(CallError::OutOfReach(0)));
    assert_eq!(asm.finish(), Err(CallError::Label));
    Ok(())
}
