use tablature_lower::ir::Opcode;
use tablature_lower::ir::classes::IntBinOp;

tablature_isa_macros::class_sets! {
    Sum: IntBinOp = [Add FAdd];
}

fn main() {}
