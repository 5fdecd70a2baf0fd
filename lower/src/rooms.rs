//! Lets arrays that are never in use together share their room, where heap counts for more than speed.
//!
//! Each list here is such a set of arrays, with the stage at which each is first written. Then it takes the largest room
//! of its list, and the others are emptied. So a list needs room for its largest member only, and as the room comes
//! round again in the next function, a warm context still allocates nothing.

use crate::context::Context;
use crate::ir::{Function, Room};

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
}

impl Context {
    /// Hands each array that is first written at this stage its room.
    #[inline(never)]
    pub(crate) fn share_rooms(&mut self, func: &mut Function, stage: Stage) {
        use Stage::*;
        let Context { orderer, liveness, allocator, frame, emit, code, .. } = self;
        let (body, moves, relax) = (&mut allocator.body, &mut allocator.moves, &mut emit.relax);
        let (links, stays, variables) = func.rooms();
        macro_rules! share {
            ($($($stage:ident $room:expr),+;)*) => {$(
                if let Some(at) = [$($stage),+].iter().position(|&first| first == stage) {
                    Room::gather(&mut [$($room),+], at);
                }
            )*};
        }
        if let Some(links) = links {
            share! { Allocate body.edits.room(), Done links; }
        }
        share! {
            Liveness body.nexts.room(), Emit relax.draft.room(), Done stays;
            Liveness body.wanted.room(), Frame frame.order.room(), Emit relax.labels.room(), Done variables;
            Order orderer.nodes.room(), Allocate moves.slots.room(), Emit relax.items.room();
            Order orderer.stack.room(), Liveness liveness.constants.room(), Allocate moves.stores.room(),
                Frame frame.slots.room(), Emit emit.waiting.literals.room();
            Order orderer.post.room(), Allocate allocator.ranked.room(), Emit code.bytes.room();
            Allocate body.held.room(), Emit emit.layout.places.room();
        }
    }
}
