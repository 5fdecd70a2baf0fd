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
        Mov [W X] (d: Def, n: Use) "mov{?.{t}} {d}, {n}" = "0000 000{0|1} d n";
    }
}

fn main() {}
