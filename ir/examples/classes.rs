//! Walks a function by class views, and says what its instructions are without matching on opcodes.
//!
//! `cargo run -p tablature-ir --example classes`

use tablature_ir::classes::{AnyCmp, Instruction, IntBinOp, LoadStore, Phi, PtrAdd};
use tablature_ir::{Function, Opcode, Type, text};

tablature_ir::classes! {
    /// A quotient or a remainder.
    Division: IntBinOp = [SDiv UDiv SRem URem];
}

impl Division<'_> {
    fn constant_divisor(self) -> Option<i64> {
        self.function().as_const(self.rhs())
    }
}

const SOURCE: &str = "tir 1
function @digits(%out: ptr, %number: i32) {
entry:
    jump again
again:
    %rest = phi [entry: %number, again: %next]
    %at = phi [entry: %out, again: %after]
    %digit = urem %rest, 10
    %byte = trunc.i8 %digit
    store %byte, %at, volatile
    %after = ptradd %at, 1
    %next = udiv %rest, 10
    %more = icmp ne %next, 0
    branch %more, again, done
done:
    return
}";

fn remark(instruction: Instruction<'_>) -> Option<String> {
    Some(if let Some(access) = instruction.cast::<LoadStore>() {
        let manner = if access.is_simple() { "plain" } else { "volatile or atomic" };
        format!("a {manner} access of {} bits", access.size_in_bits(Type::I64)?)
    } else if let Some(division) = instruction.cast::<Division>() {
        format!("divides by {}", division.constant_divisor()?)
    } else if let Some(step) = instruction.cast::<PtrAdd>() {
        format!("steps by {}", instruction.function().as_const(step.offset())?)
    } else if let Some(phi) = instruction.cast::<Phi>() {
        format!("joins {} values", phi.count())
    } else {
        format!("tests {:?}", instruction.cast::<AnyCmp>()?.condition())
    })
}

fn report() -> Result<String, tablature_ir::ReadError> {
    let (mut reader, mut function) = (text::Reader::new(SOURCE.as_bytes())?, Function::new());
    let mut report = String::new();
    while reader.next_function(&mut function)? {
        for value in function.blocks().flat_map(|block| function.insts(block)) {
            if let Some(remark) = remark(function.view(value)) {
                let line = text::instruction(reader.module(), &function, value).to_string();
                report += &format!("{line:40} {remark}\n");
            }
        }
    }
    Ok(report)
}

fn main() -> Result<(), tablature_ir::ReadError> {
    report().map(|report| print!("{report}"))
}

#[test]
fn it_remarks_on_each_class() {
    let report = report().unwrap();
    let remarks: Vec<_> = report.lines().map(|line| &line[41..]).collect();
    let expected = "joins 2 values, joins 2 values, divides by 10, a volatile or atomic access of 8 bits, steps by 1, \
                    divides by 10, tests Int(Ne)";
    assert_eq!(remarks.join(", "), expected);
}
