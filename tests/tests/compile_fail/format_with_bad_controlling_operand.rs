use tablature_lower::ir::kinds;

tablature_isa_macros::formats! {
    Store(2; Mem) by 2;
}

fn main() {}
