//! Legality rows: what a target does about each opcode at each type.
//!
//! [`legality!`](crate::legality!) declares rows, and [`legality_table!`](crate::legality_table!) lays lists of them
//! over each other as one [`Table`]. The first row that matches wins, and one that never can is a compile error. The
//! arrays hold no pointers: 20 bytes or so a row, a byte for each opcode in it, and two bytes an opcode.

use crate::types::{Type, TypeSet};

/// The conditions of a row and its action.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Row<A> {
    /// The controlling types that it covers.
    pub types: TypeSet,
    /// The types of the first operand that it covers.
    pub sources: TypeSet,
    /// The features that it needs.
    pub needs: u32,
    /// Features that together rule it out, or 0.
    pub unless: u32,
    /// The facts that must hold of the instruction.
    pub facts: u16,
    /// What to do.
    pub action: A,
}

impl<A> Row<A> {
    /// Whether it holds on a processor with these features.
    #[inline]
    pub const fn is_enabled(&self, features: u32) -> bool {
        features & self.needs == self.needs && (self.unless == 0 || features & self.unless != self.unless)
    }

    /// Whether it covers these types.
    #[inline]
    pub const fn covers(&self, ty: Type, source: Type) -> bool {
        self.types.contains(ty) && self.sources.contains(source)
    }

    /// Whether it asks no more than `later` does, controlling types aside.
    const fn is_as_general_as(&self, later: &Row<A>) -> bool {
        later.sources.without(self.sources).is_empty()
            && self.needs & !later.needs == 0
            && self.facts & !later.facts == 0
            && (self.unless == 0 || self.unless == later.unless)
    }
}

/// A row as it is declared.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Declared<A> {
    /// The numbers of its opcodes.
    pub opcodes: &'static [u8],
    /// The rest of it.
    pub row: Row<A>,
    /// The compile error for when earlier rows hide it.
    pub if_shadowed: &'static str,
}

impl<A> Declared<A> {
    const fn has(&self, opcode: u8) -> bool {
        let mut at = 0;
        while at < self.opcodes.len() && self.opcodes[at] != opcode {
            at += 1;
        }
        at < self.opcodes.len()
    }
}

/// The error of the first row with an opcode for which earlier rows leave it nothing.
#[doc(hidden)]
pub const fn shadowed<A>(rows: &[Declared<A>]) -> Option<&'static str> {
    let mut index = 0;
    while index < rows.len() {
        let (later, mut at) = (&rows[index], 0);
        while at < later.opcodes.len() {
            let (mut left, mut earlier) = (later.row.types, 0);
            while earlier < index {
                if rows[earlier].row.is_as_general_as(&later.row) && rows[earlier].has(later.opcodes[at]) {
                    left = left.without(rows[earlier].row.types);
                }
                earlier += 1;
            }
            if left.is_empty() {
                return Some(later.if_shadowed);
            }
            at += 1;
        }
        index += 1;
    }
    None
}

/// The types and opcodes that a table is ever asked about.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Scope {
    types: TypeSet,
    omitted: [u8; 32],
}

impl Scope {
    /// These types, with every opcode.
    pub const fn new(types: TypeSet) -> Scope {
        Scope { types, omitted: [0; 32] }
    }

    /// The same, less the opcode of this number.
    #[must_use]
    pub const fn without(mut self, opcode: u8) -> Scope {
        self.omitted[opcode as usize / 8] |= 1 << (opcode % 8);
        self
    }

    /// Its types.
    pub const fn types(&self) -> TypeSet {
        self.types
    }

    /// Whether it has the opcode of this number.
    #[inline]
    pub const fn has(&self, opcode: u8) -> bool {
        self.omitted[opcode as usize / 8] >> (opcode % 8) & 1 == 0
    }

    /// How many of a row's opcodes it could ask that row about.
    const fn count<A>(&self, declared: &Declared<A>) -> usize {
        let (mut count, mut opcodes) = (0, declared.opcodes);
        while let [opcode, rest @ ..] = opcodes {
            (count, opcodes) = (count + self.has(*opcode) as usize, rest);
        }
        let Row { types, sources, .. } = declared.row;
        if self.types.and(types).is_empty() || self.types.and(sources).is_empty() { 0 } else { count }
    }
}

/// Rows, by opcode.
#[derive(Clone, Copy, Debug)]
pub struct Table<A: 'static> {
    starts: &'static [u16],
    order: &'static [u8],
    rows: &'static [Row<A>],
}

impl<A> Table<A> {
    /// One of an opcode's rows.
    #[doc(hidden)]
    pub const fn row(&self, opcode: usize, index: usize) -> Option<&'static Row<A>> {
        let at = self.starts[opcode] as usize + index;
        if at < self.starts[opcode + 1] as usize { Some(&self.rows[self.order[at] as usize]) } else { None }
    }

    /// An opcode's rows, in the order in which they are tried.
    #[inline]
    #[doc(hidden)]
    pub fn rows(&self, opcode: usize) -> impl Iterator<Item = &'static Row<A>> + use<A> {
        let rows = self.rows;
        let order = &self.order[self.starts[opcode] as usize..self.starts[opcode + 1] as usize];
        order.iter().map(move |&row| &rows[row as usize])
    }
}

/// The arrays behind a [`Table`]. `STARTS` is two more than the count of opcodes.
#[doc(hidden)]
pub struct Arrays<A, const STARTS: usize, const ORDER: usize, const ROWS: usize> {
    starts: [u16; STARTS],
    order: [u8; ORDER],
    rows: [Row<A>; ROWS],
}

/// How many rows some lists have within a scope, and how many opcodes in those rows.
#[doc(hidden)]
pub const fn sizes<A>(layers: &[&[Declared<A>]], scope: &Scope) -> (usize, usize) {
    let (mut index, mut rows, mut opcodes) = (0, 0, 0);
    while let Some(declared) = nth(layers, index) {
        let count = scope.count(declared);
        (index, rows, opcodes) = (index + 1, rows + (count != 0) as usize, opcodes + count);
    }
    (rows, opcodes)
}

const fn nth<'a, A>(mut layers: &[&'a [Declared<A>]], mut index: usize) -> Option<&'a Declared<A>> {
    while let [first, rest @ ..] = layers {
        if index < first.len() {
            return Some(&first[index]);
        }
        (layers, index) = (rest, index - first.len());
    }
    None
}

impl<A: Copy, const STARTS: usize, const ORDER: usize, const ROWS: usize> Arrays<A, STARTS, ORDER, ROWS> {
    /// Sorts by opcode, and keeps the order of rows.
    pub const fn new(layers: &[&[Declared<A>]], scope: &Scope) -> Self {
        assert!(ROWS <= 256, "a legality table has at most 256 rows");
        let first = nth(layers, 0).expect("a legality table needs a row");
        let mut arrays = Arrays { starts: [0; STARTS], order: [0; ORDER], rows: [first.row; ROWS] };
        // The first round counts each opcode's rows, and the second places them.
        let mut round = 0;
        while round < 2 {
            let (mut index, mut kept) = (0, 0);
            while let Some(declared) = nth(layers, index) {
                index += 1;
                if scope.count(declared) == 0 {
                    continue;
                }
                let mut opcodes = declared.opcodes;
                while let [opcode, rest @ ..] = opcodes {
                    let next = &mut arrays.starts[*opcode as usize + 2 - round];
                    if round == 1 && scope.has(*opcode) {
                        arrays.order[*next as usize] = kept as u8;
                    }
                    (*next, opcodes) = (*next + scope.has(*opcode) as u16, rest);
                }
                (arrays.rows[kept], kept) = (declared.row, kept + 1);
            }
            index = 1;
            while round == 0 && index < STARTS {
                arrays.starts[index] += arrays.starts[index - 1];
                index += 1;
            }
            round += 1;
        }
        arrays
    }

    pub const fn table(&'static self) -> Table<A> {
        Table { starts: &self.starts, order: &self.order, rows: &self.rows }
    }
}

/// Declares a list of legality rows. After the controlling types, each condition may be left out:
///
/// ```text
/// legality! {
///     const ROWS;
///     SiToFp UiToFp [F32 F64] from [I64] when CONSTANT + UNUSED if FAST + WIDE unless SLOW => Widen(I32);
/// }
/// ```
///
/// Names are looked up in the `Opcode`, `When`, `Features` and `Action` that are in scope, and in [`TypeSet`].
#[macro_export]
macro_rules! legality {
    (
        $(#[$doc:meta])* $visibility:vis const $name:ident;
        $(
            $($opcode:ident)+ [$($ty:ident)+] $(from [$($source:ident)+])? $(when $fact:ident $(+ $facts:ident)*)?
            $(if $need:ident $(+ $needs:ident)*)? $(unless $unless:ident)? => $action:ident $(($argument:ident))?;
        )*
    ) => {
        $(#[$doc])*
        $visibility const $name: &[$crate::legality::Declared<Action>] = {
            use $crate::types::TypeSet;
            &[$($crate::legality::Declared {
                opcodes: &[$(Opcode::$opcode as u8),+],
                row: $crate::legality::Row {
                    types: TypeSet::EMPTY$(.or(TypeSet::$ty))+,
                    sources: TypeSet::ALL$(.and(TypeSet::EMPTY$(.or(TypeSet::$source))+))?,
                    needs: 0 $(| Features::$need.bits() $(| Features::$needs.bits())*)?,
                    unless: 0 $(| Features::$unless.bits())?,
                    facts: 0 $(| When::$fact.bits() $(| When::$facts.bits())*)?,
                    action: Action::$action$(($crate::types::Type::$argument))?,
                },
                if_shadowed: concat!(
                    "earlier rows hide an opcode of the legality row `", stringify!($($opcode)+ [$($ty)+]), "`"
                ),
            }),*]
        };
        const _: () = if let Some(message) = $crate::legality::shadowed($name) {
            panic!("{}", message)
        };
    };
}

/// The [`Table`] of some lists of legality rows, the first of which is tried first.
#[macro_export]
macro_rules! legality_table {
    ($($rows:expr),+ $(,)?) => {
        $crate::legality_table!($($rows),+; $crate::legality::Scope::new($crate::types::TypeSet::ALL))
    };
    // A `Scope` drops the rows that lie outside it.
    ($($rows:expr),+; $scope:expr) => {{
        const LAYERS: &[&[$crate::legality::Declared<Action>]] = &[$($rows),+];
        const SIZES: (usize, usize) = $crate::legality::sizes(LAYERS, &$scope);
        static ARRAYS: $crate::legality::Arrays<Action, { Opcode::COUNT + 2 }, { SIZES.1 }, { SIZES.0 }> =
            $crate::legality::Arrays::new(LAYERS, &$scope);
        ARRAYS.table()
    }};
}
