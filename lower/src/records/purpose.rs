//! Neutral fixups: what code wants of a linker, and the table in which an object format has its numbers for that.

/// What an operand or a number is to hold of its symbol, in any object format.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Purpose {
    /// The target of a call or of a jump to a function, which may go by way of a stub.
    Call,
    /// The whole address.
    Address,
    /// The address's upper part.
    High,
    /// The address's lower part, which goes with `High` or `Page`.
    Low,
    /// The distance from the place's page to the address's.
    Page,
    /// The distance from the place to the address.
    Distance,
    /// An entry of a jump table: a distance in 32 plain bits.
    TableEntry,
    /// The distance to the symbol's entry in the global offset table.
    GotEntry,
    /// As `GotEntry`, in a load of the address, which a linker may rewrite.
    GotLoad,
    /// As `GotEntry`, in a call or jump through it, which a linker may rewrite.
    GotCall,
    /// As `Page`, for that entry.
    GotPage,
    /// As `Low`, for that entry.
    GotLow,
    /// A thread-local's offset from the thread pointer, in the local-exec model.
    ThreadOffset,
    /// That offset's upper part.
    ThreadHigh,
    /// That offset's lower part.
    ThreadLow,
    /// As `GotEntry`, for the entry that holds that offset in the initial-exec model.
    ThreadEntry,
    /// As `Page`, for that entry.
    ThreadEntryPage,
    /// As `Low`, for that entry.
    ThreadEntryLow,
    /// The argument of `__tls_get_addr` in the general-dynamic model.
    ThreadIndex,
    /// The same in the local-dynamic model.
    ModuleIndex,
    /// A thread-local's offset in its module's block.
    ModuleOffset,
    /// As `Page`, for a thread-local's descriptor.
    DescriptorPage,
    /// As `Low`, for that descriptor.
    DescriptorLow,
    /// The mark on the call through that descriptor.
    DescriptorCall,
    /// The distance from the place to the global offset table.
    GotBase,
    /// The address's offset from that table.
    GotOffset,
}

/// The relocation for one purpose in one row.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub(crate) row: u16,
    pub(crate) kind: u16,
    pub(crate) purpose: Option<Purpose>,
    /// The offset of its place in the instruction.
    pub(crate) offset: u8,
    /// What its addend gains, since the PC is not at that place.
    pub(crate) bias: i8,
}

impl Number {
    pub(crate) const FREE: Number = Number { row: 0, kind: 0, purpose: None, offset: 0, bias: 0 };

    /// What stands for a row where the place is a plain number of so many bytes.
    pub(crate) const fn plain(bytes: u8) -> u16 {
        u16::MAX - bytes as u16
    }
}

/// An object format's relocation for each purpose and row, from [`Relocations::numbers`](crate::authoring::platform::Relocations::numbers).
///
/// It is an open hash table that const evaluation fills in the order of the relocations. So those of calls, which come
/// first, are found without a search.
#[derive(Clone, Copy, Debug)]
pub struct Numbers(pub(crate) &'static [Number]);

impl Numbers {
    /// None at all.
    pub const NONE: Numbers = Numbers(&[Number::FREE]);

    /// The entry of `table` that has a purpose and a row, or the free one where they belong. The table's length is a
    /// power of two, and it is never full.
    #[inline(always)]
    pub(crate) const fn index(table: &[Number], purpose: Purpose, row: u16) -> usize {
        let mut at = row as usize + 7 * purpose as usize;
        loop {
            at &= table.len() - 1;
            match table[at].purpose {
                Some(own) if own as u8 != purpose as u8 || table[at].row != row => at += 1,
                _ => return at,
            }
        }
    }

    #[inline(always)]
    pub(crate) fn find(self, purpose: Purpose, row: u16) -> Option<&'static Number> {
        Some(&self.0[Numbers::index(self.0, purpose, row)]).filter(|found| found.purpose.is_some())
    }
}

#[cfg(feature = "armv7")]
impl Numbers {
    /// Its `N` entries, with the relocation of each row replaced by the one that `other` has for the row's twin.
    pub(crate) const fn of_twins<const N: usize>(self, other: Numbers, twins: &[u16]) -> [Number; N] {
        let (mut table, mut at): ([Number; N], _) = (*self.0.first_chunk().unwrap(), 0);
        while at < N {
            if let Number { row, purpose: Some(purpose), .. } = table[at]
                && (row as usize) < twins.len()
            {
                table[at] = Number { row, ..other.0[Numbers::index(other.0, purpose, twins[row as usize])] };
                assert!(table[at].purpose.is_some(), "a twin lacks one of its row's relocations");
            }
            at += 1;
        }
        table
    }
}
