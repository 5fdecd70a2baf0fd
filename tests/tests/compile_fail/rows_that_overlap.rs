use tablature_isa_macros::prelude::*;

registers! { GPR = 0: R0 R1; }
features! { MUL = "mul"; }
kinds! { Gpr = Kind::register(GPR, "r0..1", 4); U4 = Kind::unsigned(4); }
sizes! { W: Gpr [I32]; }
instruction_set! { pub struct Toy: "toy"; files: file; }
fixed_width! { Toy, Order::Little, NoCodecs }

mod file {
    use super::*;
    encodings! {
        Inc [W] (d: Tied) "inc {d}" = "0000 0000 1111 d";
        Dec [W] (d: Tied) "dec {d}" = "0000 0000 d 1111";
    }
}

fn main() {}
