//! The types of a polymorphic operation: type variables, the sets that they range over, and types derived from them.
//!
//! A row names up to three variables, `T`, `U` and `V`. A [`Typing`] has all that it says of types, and holds no
//! pointer.

use crate::types::{Type, TypeSet};
use core::fmt;

/// The type of an operand or result, as a row states it. The numbers are those of variables.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum TypeExpr {
    /// One type.
    Fixed(Type),
    /// Any type, whatever the other operands have.
    Free,
    /// A variable.
    Variable(u8),
    /// Its lane type.
    Lane(u8),
    /// Its shape, with `i1` lanes.
    Bool(u8),
    /// Its shape, with lanes half as wide.
    Half(u8),
    /// Its shape, with lanes twice as wide.
    Double(u8),
    /// Its shape, with integer lanes of the same width.
    Int(u8),
}

/// How a variable's type must relate to `T`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Relation {
    None,
    Like,
    ScalarOrLike,
    Wider,
    Narrower,
    SameSize,
    SameLane,
    WiderLane,
    Part,
}

/// The types that a variable ranges over.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Domain {
    types: TypeSet,
    /// The lane types allowed. This tells apart the odd vectors, which share one bit in `types`.
    lanes: TypeSet,
    within_64_bits: bool,
    pointer_wide: bool,
    relation: Relation,
}

/// The type of each variable, as far as it is known.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[doc(hidden)]
pub struct Bindings([Type; 3]);

/// The types of an operation's results and operands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Typing {
    slots: [TypeExpr; Typing::MAX_SLOTS],
    results: u8,
    params: u8,
    variables: [Domain; 3],
}

/// What an operand's type should have been. It prints as a noun phrase.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Expected {
    /// This one.
    Type(Type),
    /// A member of the domain, where `T` is the type given.
    Domain(Domain, Type),
    /// One derived from a variable whose type has no such derivative.
    Underivable(TypeExpr),
}

/// The words that rows write types in.
pub mod prelude {
    use super::{Domain, Type, TypeExpr, TypeSet};

    macro_rules! words {
        (fixed: $($fixed:ident)*; derived: $($function:ident $variant:ident $doc:literal)*) => {
            $(#[doc = concat!("[`Type::", stringify!($fixed), "`].")]
            pub const $fixed: TypeExpr = TypeExpr::Fixed(Type::$fixed);)*
            $(#[doc = $doc]
            pub const fn $function(variable: TypeExpr) -> TypeExpr {
                TypeExpr::$variant(variable.number())
            })*
        };
    }

    words! {
        fixed: I1 I8 I16 I32 I64 I128 PTR F16 F32 F64 I8X8 I16X4 I32X2 I64X1 F16X4 F32X2 F64X1
               I8X16 I16X8 I32X4 I64X2 F16X8 F32X4 F64X2 I8X32 I16X16 I32X8 I64X4 F32X8 F64X4;
        derived:
            lane   Lane   "A variable's lane type."
            bool   Bool   "A variable's shape, with `i1` lanes."
            half   Half   "A variable's shape, with lanes half as wide."
            double Double "A variable's shape, with lanes twice as wide."
            int    Int    "A variable's shape, with integer lanes of the same width."
    }

    /// The first variable. An opcode that has it is controlled by it.
    pub const T: TypeExpr = TypeExpr::Variable(0);
    /// The second variable.
    pub const U: TypeExpr = TypeExpr::Variable(1);
    /// The third variable.
    pub const V: TypeExpr = TypeExpr::Variable(2);

    /// Every type of a value.
    pub const ANY: Domain = Domain::of(TypeSet::ALL.without(TypeSet::VOID));
    /// Vectors.
    pub const VECTORS: Domain = Domain::of(TypeSet::VECTOR);
    /// Scalar integers.
    pub const INT: Domain = Domain::of(TypeSet::INT);
    /// Scalar floats.
    pub const FLOAT: Domain = Domain::of(TypeSet::FLOAT);
    /// Integers, and vectors of them.
    pub const INTS: Domain = ANY.with_lanes(TypeSet::INT);
    /// Floats, and vectors of them.
    pub const FLOATS: Domain = ANY.with_lanes(TypeSet::FLOAT);
    /// Pointers, and vectors of them.
    pub const PTRS: Domain = ANY.with_lanes(TypeSet::PTR);
    /// `i1`, and vectors of it.
    pub const BOOLS: Domain = ANY.with_lanes(TypeSet::I1);
    /// Integers and pointers, and vectors of them.
    pub const INTS_OR_PTRS: Domain = ANY.with_lanes(TypeSet::INT.or(TypeSet::PTR));
    /// Vectors of integers.
    pub const INT_VECTORS: Domain = VECTORS.with_lanes(TypeSet::INT);
    /// Vectors of floats.
    pub const FLOAT_VECTORS: Domain = VECTORS.with_lanes(TypeSet::FLOAT);
    /// Integers as wide as a pointer, and vectors of them.
    pub const OFFSETS: Domain = Domain { pointer_wide: true, ..INTS };
    /// Pointers, and integers of up to 64 bits.
    pub const WORDS: Domain =
        Domain { within_64_bits: true, ..Domain::of(TypeSet::INT.without(TypeSet::I128).or(TypeSet::PTR)) };
    /// Floats of up to 64 bits.
    pub const SHORT_FLOATS: Domain = only(&[Type::F16, Type::F32, Type::F64]);

    /// Just these types.
    pub const fn only(types: &[Type]) -> Domain {
        Domain::of(TypeSet::of(types))
    }
}

impl TypeExpr {
    /// The variable that it is, or is derived from.
    pub const fn variable(self) -> Option<u8> {
        use TypeExpr::*;
        match self {
            Fixed(_) | Free => None,
            Variable(number) | Lane(number) | Bool(number) | Half(number) | Double(number) | Int(number) => {
                Some(number)
            }
        }
    }

    pub(crate) const fn number(self) -> u8 {
        match self {
            TypeExpr::Variable(number) => number,
            _ => panic!("only `T`, `U` or `V` may stand here"),
        }
    }

    /// Its type, if the variable that it needs is known and has such a derivative.
    #[doc(hidden)]
    pub fn resolve(self, bindings: &Bindings) -> Option<Type> {
        let Some(number) = self.variable() else {
            return if let TypeExpr::Fixed(ty) = self { Some(ty) } else { None };
        };
        let of = bindings.get(number)?;
        let resized = |bits| match (of.lane().is_float(), bits) {
            (false, _) => Type::int(bits),
            (true, 16) => Some(Type::F16),
            (true, 32) => Some(Type::F32),
            (true, 64) => Some(Type::F64),
            (true, 128) => Some(Type::F128),
            (true, _) => None,
        };
        match self {
            TypeExpr::Lane(_) => Some(of.lane()),
            TypeExpr::Bool(_) => of.with_lane(Type::I1),
            TypeExpr::Half(_) if of.lane_bits() % 2 != 0 => None,
            TypeExpr::Half(_) => of.with_lane(resized(of.lane_bits() / 2)?),
            TypeExpr::Double(_) => of.with_lane(resized(of.lane_bits() * 2)?),
            TypeExpr::Int(_) => of.with_lane(Type::int(of.lane_bits())?),
            _ => Some(of),
        }
    }
}

impl Bindings {
    /// Takes a variable's type from an operand that has it, unless it is known already.
    #[inline]
    pub fn learn(&mut self, expr: TypeExpr, ty: Type) {
        if let TypeExpr::Variable(number) = expr
            && let Some(unknown @ &mut Type::VOID) = self.0.get_mut(number as usize)
        {
            *unknown = ty;
        }
    }

    /// A variable's type, if it is known.
    #[inline]
    pub fn get(&self, variable: u8) -> Option<Type> {
        self.0.get(variable as usize).copied().filter(|&ty| ty != Type::VOID)
    }
}

macro_rules! relations {
    ($($method:ident $relation:ident $doc:literal)*) => {$(
        #[doc = $doc]
        pub const fn $method(self, controlling: TypeExpr) -> Domain {
            assert!(controlling.number() == 0, "a variable can be related to `T` only");
            Domain { relation: Relation::$relation, ..self }
        }
    )*};
}

impl Domain {
    /// The domain of a variable that a row does not declare.
    const EMPTY: Domain = Domain::of(TypeSet::EMPTY);

    /// The members of a set.
    pub const fn of(types: TypeSet) -> Domain {
        Domain { types, lanes: TypeSet::ALL, within_64_bits: false, pointer_wide: false, relation: Relation::None }
    }

    /// Those members whose lanes are in a set.
    pub const fn with_lanes(self, lanes: TypeSet) -> Domain {
        let (mut types, mut index) = (TypeSet::ODD_VECTOR.or(lanes), 0);
        while let Some(ty) = Type::from_index(index) {
            if lanes.contains(ty.lane()) {
                types = types.or(TypeSet::of(&[ty]));
            }
            index += 1;
        }
        Domain { types: self.types.and(types), lanes, ..self }
    }

    relations! {
        like           Like         "Those members with the shape of `T`."
        scalar_or_like ScalarOrLike "Those members that are scalar or have the shape of `T`."
        wider          Wider        "Those members with the shape of `T`, and wider lanes."
        narrower       Narrower     "Those members with the shape of `T`, and narrower lanes."
        sized          SameSize     "Those members with as many bits as `T`."
        laned          SameLane     "Those members with the lane type of `T`."
        over_lane      WiderLane    "Those members that are no narrower than a lane of `T`."
        part           Part         "Those members that an integer or vector `T` splits into evenly."
    }

    /// The least set that holds all its members.
    pub const fn types(&self) -> TypeSet {
        self.types
    }

    /// Whether `ty` is a member, where `T` is `controlling` and `pointer` is the integer type of addresses.
    pub fn contains(&self, ty: Type, controlling: Type, pointer: Type) -> bool {
        let bits = |ty: Type| if ty.lane() == Type::PTR { pointer.bits() * ty.lanes() } else { ty.bits() };
        let like = ty.is_vector() == controlling.is_vector() && ty.lanes() == controlling.lanes();
        let related = || match self.relation {
            Relation::None => true,
            Relation::Like => like,
            Relation::ScalarOrLike => like || !ty.is_vector(),
            Relation::Wider => like && ty.lane_bits() > controlling.lane_bits(),
            Relation::Narrower => like && ty.lane_bits() < controlling.lane_bits(),
            Relation::SameSize => bits(ty) == bits(controlling),
            Relation::SameLane => ty.lane() == controlling.lane(),
            Relation::WiderLane => ty.bits() >= controlling.lane_bits(),
            Relation::Part if controlling.is_vector() => {
                ty.lane() == controlling.lane() && controlling.lanes().is_multiple_of(ty.lanes())
            }
            Relation::Part => ty.is_int() && controlling.is_int() && controlling.bits().is_multiple_of(ty.bits()),
        };
        self.types.contains(ty)
            && self.lanes.contains(ty.lane())
            && (!self.within_64_bits || ty.bits() <= 64)
            && (!self.pointer_wide || ty.lane() == pointer)
            && related()
    }

    fn describe(&self, f: &mut fmt::Formatter<'_>, controlling: &dyn fmt::Display) -> fmt::Result {
        use prelude::*;
        let named = [
            (ANY, "any type"),
            (VECTORS, "a vector"),
            (INT, "an integer"),
            (FLOAT, "a float"),
            (INTS, "an integer or a vector of them"),
            (FLOATS, "a float or a vector of them"),
            (PTRS, "a pointer or a vector of them"),
            (BOOLS, "`i1` or a vector of it"),
            (INTS_OR_PTRS, "an integer, a pointer or a vector of them"),
            (INT_VECTORS, "a vector of integers"),
            (FLOAT_VECTORS, "a vector of floats"),
            (OFFSETS, "an integer as wide as a pointer, or a vector of them"),
            (WORDS, "a pointer or an integer of up to 64 bits"),
        ];
        match named.iter().find(|(domain, _)| *domain == Domain { relation: Relation::None, ..*self }) {
            Some((_, name)) => f.write_str(name)?,
            None => {
                let members = (0..).map_while(Type::from_index).filter(|&ty| self.types.contains(ty));
                for (at, ty) in members.enumerate() {
                    write!(f, "{}`{ty}`", if at == 0 { "one of " } else { ", " })?;
                }
            }
        }
        let relation = match self.relation {
            Relation::None => return Ok(()),
            Relation::Like => "with the shape of",
            Relation::ScalarOrLike => "scalar or with the shape of",
            Relation::Wider => "shaped like and wider than",
            Relation::Narrower => "shaped like and narrower than",
            Relation::SameSize => "with the size of",
            Relation::SameLane => "with the lane type of",
            Relation::WiderLane => "no narrower than a lane of",
            Relation::Part => "that is an even part of",
        };
        write!(f, ", {relation} `{controlling}`")
    }
}

impl Typing {
    /// The most results and parameters that an operation has, together.
    #[doc(hidden)]
    pub const MAX_SLOTS: usize = 12;

    /// From the domain of each variable, and the types of the results and the parameters.
    #[doc(hidden)]
    pub const fn new(mut variables: &[(TypeExpr, Domain)], results: &[TypeExpr], params: &[TypeExpr]) -> Typing {
        let mut typing = Typing {
            slots: [TypeExpr::Free; Typing::MAX_SLOTS],
            results: results.len() as u8,
            params: params.len() as u8,
            variables: [Domain::EMPTY; 3],
        };
        assert!(results.len() + params.len() <= Typing::MAX_SLOTS, "a row has over 12 results and parameters");
        let (first, rest) = typing.slots.split_at_mut(results.len());
        first.copy_from_slice(results);
        rest.split_at_mut(params.len()).0.copy_from_slice(params);
        while let [(variable, domain), rest @ ..] = variables {
            (typing.variables[variable.number() as usize], variables) = (*domain, rest);
        }
        typing
    }

    /// The types of the results, and then of the parameters.
    #[inline]
    pub const fn slots(&self) -> &[TypeExpr] {
        self.slots.split_at((self.results + self.params) as usize).0
    }

    /// The types of the results.
    #[inline]
    pub const fn results(&self) -> &[TypeExpr] {
        self.slots.split_at(self.results as usize).0
    }

    /// The types of the parameters.
    #[inline]
    pub const fn params(&self) -> &[TypeExpr] {
        self.slots().split_at(self.results as usize).1
    }

    /// What a variable ranges over, if the row declares it.
    pub const fn domain(&self, variable: u8) -> Option<&Domain> {
        let at = variable as usize;
        if at < self.variables.len() && !self.variables[at].types.is_empty() { Some(&self.variables[at]) } else { None }
    }

    /// The earlier slot, counted from the first result, whose overloaded type this slot repeats.
    pub fn same_as(&self, slot: usize) -> Option<usize> {
        let expr @ TypeExpr::Variable(_) = self.slots().get(slot)? else { return None };
        self.slots[..slot].iter().position(|earlier| earlier == expr)
    }

    /// Whether some slot names a variable that is not declared.
    pub(crate) const fn has_undeclared_variable(&self) -> bool {
        let mut slots = self.slots();
        while let [slot, rest @ ..] = slots {
            if matches!(slot.variable(), Some(variable) if self.domain(variable).is_none()) {
                return true;
            }
            slots = rest;
        }
        false
    }

    /// The type of a number that stands for an operand stated as `expr`; `void` if nothing gives one. An index, offset
    /// or length has the type `pointer`, and a condition `i1`.
    #[doc(hidden)]
    pub fn literal_type(&self, bindings: &Bindings, expr: TypeExpr, pointer: Type) -> Type {
        let usual = || match (expr, self.domain(expr.variable()?)?) {
            (TypeExpr::Variable(1..), domain) if domain.lanes == TypeSet::I1 => Some(Type::I1),
            (TypeExpr::Variable(1..), domain)
                if domain.pointer_wide || domain.types == TypeSet::INT && domain.relation == Relation::None =>
            {
                Some(pointer)
            }
            _ => None,
        };
        expr.resolve(bindings).or_else(usual).unwrap_or_default()
    }

    /// Checks that an operand stated as `expr` may have the type `ty`. `pointer` is the integer type of addresses.
    #[doc(hidden)]
    pub fn admit(&self, bindings: &Bindings, expr: TypeExpr, ty: Type, pointer: Type) -> Result<(), Expected> {
        match expr.resolve(bindings) {
            Some(wanted) if wanted != ty => return Err(Expected::Type(wanted)),
            None if !matches!(expr, TypeExpr::Variable(_) | TypeExpr::Free) => return Err(Expected::Underivable(expr)),
            _ => {}
        }
        let domain = match expr {
            TypeExpr::Variable(number) => self.domain(number).unwrap_or(&Domain::EMPTY),
            _ => &prelude::ANY,
        };
        let controlling = bindings.0[0];
        if domain.contains(ty, controlling, pointer) { Ok(()) } else { Err(Expected::Domain(*domain, controlling)) }
    }
}

impl fmt::Display for TypeExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |number: u8| char::from(b'T'.wrapping_add(number));
        match *self {
            TypeExpr::Fixed(ty) => ty.fmt(f),
            TypeExpr::Free => f.write_str("any"),
            TypeExpr::Variable(number) => name(number).fmt(f),
            TypeExpr::Lane(number) => write!(f, "lane({})", name(number)),
            TypeExpr::Bool(number) => write!(f, "bool({})", name(number)),
            TypeExpr::Half(number) => write!(f, "half({})", name(number)),
            TypeExpr::Double(number) => write!(f, "double({})", name(number)),
            TypeExpr::Int(number) => write!(f, "int({})", name(number)),
        }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(f, &'T')
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Expected::Type(ty) => write!(f, "`{ty}`"),
            Expected::Domain(domain, controlling) => domain.describe(f, controlling),
            Expected::Underivable(expr) => write!(f, "`{expr}`, which its other types do not give"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::prelude::*;
    use super::*;

    #[test]
    fn derived_types_keep_the_shape() {
        let mut bindings = Bindings::default();
        bindings.learn(T, Type::F32X4);
        bindings.learn(U, Type::I1);
        let resolved = [lane(T), bool(T), half(T), double(T), int(T), half(U), V].map(|expr| expr.resolve(&bindings));
        let (bools, doubles) = (Type::vector(Type::I1, 4), Type::vector(Type::F64, 4));
        assert_eq!(resolved, [Some(Type::F32), bools, Some(Type::F16X4), doubles, Some(Type::I32X4), None, None]);
    }

    #[test]
    fn a_domain_tells_odd_vectors_apart() {
        let [ints, floats] = [Type::I32, Type::F32].map(|lane| Type::vector(lane, 3).unwrap());
        assert!(INTS.contains(ints, ints, Type::I64) && !INTS.contains(floats, floats, Type::I64));
        assert!(INTS.wider(T).contains(Type::I32X4, Type::I16X4, Type::I64));
        assert!(!INTS.wider(T).contains(Type::I32X2, Type::I16X4, Type::I64));
    }

    #[test]
    fn same_as_counts_from_the_first_result() {
        let typing = Typing::new(&[(T, INTS), (U, INTS)], &[I1, T], &[U, T, U]);
        assert_eq!([0, 1, 2, 3, 4].map(|slot| typing.same_as(slot)), [None, None, None, Some(1), Some(2)]);
    }
}
