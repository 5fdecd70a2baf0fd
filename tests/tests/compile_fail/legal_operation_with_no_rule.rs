use tablature_lower::authoring::backend::private::find_unselected;
use tablature_lower::authoring::legalise::prelude::*;
use tablature_lower::thumb;

// What `backend!` checks, for Thumb's rules under a table that calls one more operation legal.
legality! {
    const ROWS;
    Ctpop [I32] => Legal;
    Shl LShr AShr ICmp SDiv UDiv SRem URem [I8 I16] => Widen(I32);
    ZExtLoad SExtLoad LandingPad [ALL] => Custom;
}
static LEGALITY: Legality = Legality::new(legality_table!(ROWS, BASE), Type::I32);

const _: () = if let Some(fault) = find_unselected(&LEGALITY, thumb::BACKEND.rules) {
    panic!("{}", fault.text())
};

fn main() {}
