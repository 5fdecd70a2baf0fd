use tablature_meanings::prelude::*;

mod isa {
    use tablature_isa_macros::prelude::*;

    registers! { GPR = 0: R0 R1; }
    features! { MUL = "mul"; }
    kinds! { Gpr = Kind::register(GPR, "r0..1", 4); }
    sizes! { W: Gpr [I32]; }
    instruction_set! { pub struct Toy: "toy"; files: file; }
    fixed_width! { Toy, Order::Little, NoCodecs }

    mod file {
        use super::*;
        encodings! {
            Add [W] (d: Tied, m: Use) "add {d}, {m}" = "0000 0000 d m";
            Neg [W] (d: Tied)         "neg {d}"      = "0000 0001 d 0000";
        }
    }
}

use isa::rows;

meanings! { static ALL(l) for T;
    Add (d, m) => d.set(d + m);
}

static TABLE: tablature_meanings::Table = meaning_table!(isa: ALL);

fn main() {}
