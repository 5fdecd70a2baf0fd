use tablature_lower::authoring::legalise::prelude::*;

legality! {
    pub const ROWS;
    Ctlz Cttz [I32 I64]            => Legal;
    Ctpop Cttz [I32] when NONZERO  => Expand;
}

fn main() {}
