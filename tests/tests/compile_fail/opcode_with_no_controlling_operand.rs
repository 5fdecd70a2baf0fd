use tablature_lower::ir::FORMATS;

tablature_isa_macros::opcodes! {
    Put "put" [T: ANY] (to: PTR, value: T) -> () [];
}

fn main() {}
