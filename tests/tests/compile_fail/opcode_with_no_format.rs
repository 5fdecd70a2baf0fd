use tablature_lower::ir::{FORMATS, kinds};

tablature_isa_macros::opcodes! {
    AddImm "addimm" [T: INT] (source: T; amount: Int) -> (T) [];
}

fn main() {}
