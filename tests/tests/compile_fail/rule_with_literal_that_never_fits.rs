use tablature_lower::authoring::backend::{conventions, selection};
use tablature_lower::authoring::macros::{prelude::*, rules};
use tablature_lower::authoring::select::{hooks::SHARED, prelude as pattern};

registers! { GPR = 0: R0 R1; PRODUCT = 32: HI LO; }
features! { MUL = "mul"; }
kinds! {
    Gpr = Kind::register(GPR, "r0..1", 4);
    Hi = Kind::fixed(HI, "32: hi");
    Lo = Kind::fixed(LO, "33: lo");
    U4 = Kind::unsigned(4);
}
sizes! { W: Gpr [I32]; }
instruction_set! { pub struct Toy: "toy"; strict; files: file; }
fixed_width! { Toy, Order::Little, NoCodecs }

mod file {
    use super::*;
    encodings! {
        Mult (h: Def Hi, l: Def Lo, a: Gpr, b: Gpr) "mult {a}, {b}"     = "0000 0000 a b";
        Addi (d: Def Gpr, a: Gpr, i: U4)            "addi {d}, {a}, {i}" = "0001 d a i";
    }
}

conventions! { PLAIN { general: {R0 R1} } }

rules! { ALL;
    step: Add(x, Const(16)): I32 => Addi(out, x, 16);
}
selection! { const RULES for PLAIN: [ALL], hooks SHARED; }

fn main() {}
