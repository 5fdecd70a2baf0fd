//! The order of relocations whose places hold a high and a low part of one addend.
//!
//! A linker completes a high part's addend from the next low part that names the same symbol. So each high part moves
//! to just before a low one with the right bits; several may share one. All other relocations keep their order.

use super::{Error, Fault, Reference, Result, To};
use crate::ir::Buffer;
use crate::platform::Fixup;
use crate::records::sort;

/// A section's relocations, in that order.
pub(super) fn adjoin(fixups: &[Fixup], references: &[Reference]) -> Result<Buffer<Reference>> {
    // What a low part of the type `low` has in common with the high parts that it completes.
    let key = |reference: &Reference, low: &Fixup| {
        let to = match reference.to {
            To::Symbol(symbol) => (true, symbol.slot()),
            To::Section(section) => (false, section.0),
        };
        (to, low.kind, reference.addend & !(-1 << low.top()))
    };
    let mut lows = Buffer::new();
    for (at, reference) in references.iter().enumerate() {
        if let Some(low) = Fixup::find(fixups, reference.kind).filter(|fixup| fixup.is_low()) {
            lows.push((key(reference, low), at))?;
        }
    }
    sort::by_order(&mut lows, |first, second| first < second);

    let mut order = Buffer::new();
    for (at, reference) in references.iter().enumerate() {
        let Some(low) = Fixup::find(fixups, reference.kind).and_then(|high| Fixup::find(fixups, high.low()?)) else {
            order.push((at, true, at))?;
            continue;
        };
        // The next one that will do, or else the last.
        let wanted = key(reference, low);
        let next = lows.partition_point(|&low| low < (wanted, at));
        let found = [next, next.wrapping_sub(1)].into_iter().find_map(|at| lows.get(at).filter(|low| low.0 == wanted));
        let symbol = if let To::Symbol(symbol) = reference.to { Some(symbol) } else { None };
        let fault = Fault::Unsupported("the high part of an address, in a section that lacks its low part,");
        order.push((found.ok_or(Error { fault, symbol })?.1, false, at))?;
    }
    sort::by_order(&mut order, |first, second| first < second);
    let mut adjoined = Buffer::new();
    order.iter().try_for_each(|&(.., at)| adjoined.push(references[at]))?;
    Ok(adjoined)
}
