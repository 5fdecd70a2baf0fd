use tablature_lower::authoring::Result;
use tablature_lower::authoring::emit::{Emitter, expansions};
use tablature_lower::authoring::macros::prelude::*;

registers! { GPR = 0: R0 R1; }
features! { MUL = "mul"; }
kinds! { Gpr = Kind::register(GPR, "r0..1", 4); }
sizes! { W: Gpr [I32]; }
instruction_set! { pub struct Toy: "toy"; files: file; }
fixed_width! { Toy, Order::Little, NoCodecs }

mod file {
    use super::*;
    encodings! {
        Xor   (d: Def Gpr, n: Gpr) "xor {d}, {n}" = "0000 0000 d n";
        Clear (d: Def Gpr)         "clear {d}";
    }
}

fn put(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    e.encode(|bytes| encode(row, slots, bytes))
}

expansions! {
    expand(e, it, size) by put;
    Clear(d) => Xor(d, 1u32);
}

fn main() {}
