use tablature_lower::ir::kinds;

tablature_isa_macros::formats! {
    Load(1; Mem, Offset);
    Fetch(1; Mem as access, Offset as distance);
}

fn main() {}
