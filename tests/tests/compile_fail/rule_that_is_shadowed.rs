use tablature_isa_macros::{rule_table, rules};
use tablature_lower::isa::x86_64::rows;
use tablature_lower::authoring::select::hooks::pattern;

rules! { RULES;
    add:      Add(x, y): I64       => AddRm(out, x, y);
    add_load: Add(x, Mul(y, z)): I64 => ImulRm(product, y, z), AddRm(out, x, product);
}
rule_table! { static TABLE = [RULES]; }

fn main() {}
