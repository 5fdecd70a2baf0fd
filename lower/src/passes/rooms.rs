//! Lets arrays that are never in use together share their room, where heap counts for more than speed.
//!
//! Each list here is such a set of arrays, with the stage at which each is first written. Then it takes the largest room
//! of its list, and the others are emptied. So a list needs room for its largest member only, and as the room comes
//! round again in the next function, a warm context still allocates nothing.

use crate::ir::{Function, Room};
use crate::passes::context::Context;

/// The start of a pass, or the end of the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Order,
    Liveness,
    Allocate,
    Frame,
    Emit,
    /// The function is to be built anew.
    Done,
    Never,
}

impl Context {
    /// Hands each array that is first written at this stage its room.
    #[inline(never)]
    pub(crate) fn share_rooms(&mut self, func: &mut Function, stage: Stage) {
        use Stage::*;
        let Context { orderer, liveness, allocator, frame, emit, code, .. } = self;
        let (body, moves, relax) = (&mut allocator.body, &mut allocator.moves, &mut emit.relax);
        let (read, stays, variables) = func.rooms();
        macro_rules! share {
            ($($($stage:ident $room:expr),+;)*) => {$(
                if let Some(at) = [$($stage),+].iter().position(|&first| first == stage) {
                    Room::gather(&mut [$($room),+], at);
                }
            )*};
        }
        if let Some([links, lists]) = read {
            share! {
                Allocate allocator.ranked.room(), Emit relax.draft.room(), Done links;
                Allocate moves.places.room(), Frame frame.order.room(), Emit relax.labels.room(), Done lists;
                // The emitter passes this one on itself, before it writes the final bytes.
                Order orderer.stack.room(), Liveness liveness.constants.room(), Allocate body.edits.room(),
                    Never code.bytes.room();
            }
        }
        // Variables are located after the last pass, from what the emitter has left.
        #[cfg(feature = "elf")]
        if emit.trace.is_on {
            return;
        }
        share! {
            Liveness body.nexts.room(), Frame frame.slots.room(), Emit emit.waiting.literals.room(), Done stays;
            Liveness body.wanted.room(), Emit emit.layout.places.room(), Done variables;
            Order orderer.nodes.room(), Allocate moves.stores.room(), Emit relax.items.room();
        }
    }
}
