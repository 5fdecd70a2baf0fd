use tablature_lower::authoring::macros::prelude::*;
use tablature_lower::authoring::platform::fixups;

registers! { GPR = 0: R0 R1; }
features! { MUL = "mul"; }
kinds! { Gpr = Kind::register(GPR, "r0..1", 4); U8 = Kind::unsigned(8); }
sizes! { W: Gpr [I32]; }
instruction_set! { pub struct Toy: "toy"; files: file; }
fixed_width! { Toy, Order::Little, NoCodecs }

mod file {
    use super::*;
    encodings! {
        Load  (d: Def Gpr, i: U8) "load {d}, {i}"  = "0000 d i";
        Store (s: Gpr, i: U8)     "store {s}, {i}" = "0001 i s";
    }
}

fixups! {
    pub static ELF;

    LOW = 1 "%lo({})" Absolute Load|Store(i)[7:0] => Low;
}

fn main() {}
