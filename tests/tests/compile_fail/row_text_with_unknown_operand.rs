use tablature_isa_macros::prelude::*;

registers! { GPR = 0: R0 R1; }
features! { MUL = "mul"; }
kinds! { Gpr = Kind::register(GPR, "r0..1", 4); U4 = Kind::unsigned(4); }
sizes! { W: Gpr [I32] "t=w"; X: Gpr [I64]; }
instruction_set! { pub struct Toy: "toy"; strict; files: file; }
fixed_width! { Toy, Order::Little, NoCodecs }

mod file {
    use super::*;
    encodings! {
        Mov [W] (d: Def, n: Use) "mov {d}, {m}" = "0000 0000 d n";
    }
}

fn main() {}
