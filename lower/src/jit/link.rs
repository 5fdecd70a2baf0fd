//! From an object to pages that can run.

use super::Error;
use super::frames::{self, Registration};
use super::pages::Pages;
use crate::ir::{Linkage, Module, Symbol};
use crate::output::{self, Commons, Fault, Image, Object};
use core::ops::Range;
use hashbrown::HashMap;

const FRAMES: &[u8] = b".eh_frame";

/// Whether only its own module sees a symbol.
pub(super) fn is_private(module: &Module, symbol: Symbol) -> bool {
    module.get(symbol).is_some_and(|data| matches!(data.linkage, Linkage::Internal | Linkage::Private))
}

/// Adds the data among `symbols`, and the unwinding tables. An external symbol stands for the run-time helper of its
/// name if the object defines it, or if it `is_bound` already.
pub(super) fn complete(
    object: &mut Object,
    module: &Module,
    symbols: impl Iterator<Item = Symbol>,
    is_bound: impl Fn(Symbol) -> bool,
) -> output::Result<()> {
    object.add_data(module, symbols, Commons::Place)?;
    object.add_frames()?;
    for id in object.section_ids() {
        if *object[id].name == *FRAMES {
            object[id].grow(4, 0)?;
        }
    }
    let may_serve =
        |object: &Object, symbol| !is_private(module, symbol) && (object.place(symbol).is_some() || is_bound(symbol));
    object.bind_helpers_among(module, &may_serve).map(drop)
}

/// Whether a call of a symbol may need a stub.
pub(super) fn is_far(module: &Module) -> impl Fn(&Object, Symbol) -> bool {
    |object, symbol| object.place(symbol).is_none() || !is_private(module, symbol)
}

/// An image in memory.
#[derive(Debug)]
pub(super) struct Loaded {
    pub pages: Range<usize>,
    _frames: Option<Registration>,
}

impl Loaded {
    /// Links an image into new pages. Given their address, `resolve` gives that of each symbol.
    ///
    /// # Safety
    /// The result must be dropped or freed before `pages` are dropped.
    pub unsafe fn new(
        image: &Image,
        module: &Module,
        pages: &mut Pages,
        resolve: impl Fn(u64, Symbol) -> Option<u64>,
    ) -> Result<Loaded, Error> {
        let (object, code) = (&image.object, image.writable as usize);
        let table = object.section_ids().find(|&id| *object[id].name == *FRAMES);
        let table = table.and_then(|id| image.section_offset(id)).map(|offset| offset as usize);
        let taken = pages.take(image.size(), image.align() as usize)?;
        let (base, mut found) = (taken.start as u64, HashMap::new());
        let write = |bytes: &mut [u8]| {
            image.write(module, bytes, base, &mut |it| *found.entry(it).or_insert_with(|| resolve(base, it)))?;
            let checked = table.map_or(Some(()), |start| frames::check(&bytes[..code], start));
            Ok(checked.ok_or(Fault::Unsupported("an `.eh_frame` that is malformed, or describes other code,"))?)
        };
        let written = pages.fill(taken.clone(), code, write).map_err(Error::System);
        let linked = written.and_then(|written| written.map_err(|error| Error::link(error, object.machine, module)));
        linked.inspect_err(|_| pages.release(taken.clone()))?;
        // SAFETY: the table is checked and read-only now, and the registration is dropped before its pages go.
        let _frames = table.and_then(|offset| unsafe { Registration::new(taken.start + offset) });
        Ok(Loaded { pages: taken, _frames })
    }

    /// Gives its pages back, once the unwinder has forgotten them.
    pub fn free(self, pages: &mut Pages) {
        drop(self._frames);
        pages.release(self.pages);
    }
}
