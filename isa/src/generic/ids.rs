//! The 32-bit ids that entity operands hold.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        #[repr(transparent)]
        pub struct $name(#[doc(hidden)] pub u32);

        impl $name {
            /// Stands for none in a dense array.
            #[doc(hidden)]
            pub const NONE: $name = $name(u32::MAX);

            /// Its number, for arrays kept beside the IR.
            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An instruction, a constant or a parameter of a function, and the value that it gives.
    Value;
    /// A basic block. The first that a function gets is its entry.
    Block;
    /// A fixed piece of a function's frame.
    StackSlot;
    /// A signature in a function's pool.
    Sig;
    /// A list of values in a function's pool.
    Values;
    /// A list of blocks in a function's pool. As a jump table, its entries can be repointed.
    Blocks;
    /// A switch's cases in a function's pool.
    Cases;
    /// A run of bytes in a function's pool: a wide constant, a shuffle mask, ranges or text.
    Bytes;
    /// A function, data object, alias or label of a module.
    Symbol;
    /// A string in a module's pool.
    Text;
}

impl Symbol {
    /// For a function that belongs to no module and is only lowered, as in firmware. Such a one does not verify.
    pub const ANONYMOUS: Symbol = Symbol::NONE;

    /// The symbol that a slot of a pseudo-instruction holds.
    #[inline]
    pub const fn of(slot: u32) -> Symbol {
        Symbol(slot)
    }

    /// The slot that holds this symbol.
    #[inline]
    pub const fn slot(self) -> u32 {
        self.0
    }
}
