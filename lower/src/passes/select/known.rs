//! What a value's register holds above the value, by what the target's rules declare.
//!
//! ```text
//! set: ICmp(_, _)       => Cset(out, flags(it))  gives Zeroed;
//! or:  Or(x, y): Gpr    => Orr(out, x, y)        gives Both;
//! ```
//!
//! With these, and no other rule for the two opcodes, the `or` of two comparisons needs no extension.

use super::Selector;
use crate::ir::{Attributes, CallKind, Inst, Opcode, Passing, Sig, Traits, Type, Value};
use crate::records::features::{MORE, OPTIMISE, RARE, WIDE_TYPES};
use tablature_isa_macros::rules::Known;

/// How many levels of operands are followed.
const DEPTH: u32 = 2;
/// The most inputs of a phi that are looked at.
const MOST_INPUTS: usize = 4;
/// The most phis that are followed from one.
const MOST_PHIS: usize = 6;

impl Selector<'_> {
    /// Whether a narrow integer's register is known to hold it widened to 32 bits. Follows `depth` levels of operands.
    ///
    /// An `i1` is widened as far as the target's rules write their 0 or 1.
    pub fn is_extended(&self, value: Value, how: Passing, depth: u32) -> bool {
        if how == Passing::ZERO_EXT {
            self.has_zeros(value, false, depth)
        } else {
            self.is_passed(&self.func[value], how)
        }
    }

    /// Whether all of an integer's register above it is known to be zero.
    pub fn is_clear(&self, value: Value) -> bool {
        let word = self.target.backend.word;
        self.bits(value) >= word.lane_bits() || self.has_zeros(value, word > Type::I32, DEPTH)
    }

    /// Whether a parameter or a call's result has been widened by the other side.
    fn is_passed(&self, inst: &Inst, how: Passing) -> bool {
        let passed = match inst.opcode {
            // Non-secure code may not have extended it.
            Opcode::Param if RARE && self.body.attributes.contains(Attributes::SECURE_ENTRY) => None,
            // One on the stack is loaded as its own type.
            Opcode::Param if how == Passing::ZERO_EXT => self.func.own_signature().params.get(inst.words[0] as usize),
            Opcode::Call if RARE && inst.small == CallKind::MustTail as u16 => None,
            Opcode::Call if self.target.backend.extras.extends_results => {
                let signature = self.func.signature(Sig(inst.words[2]));
                signature
                    .results
                    .first()
                    .filter(|_| !RARE || !signature.attributes.contains(Attributes::NON_SECURE_CALL))
            }
            _ => None,
        };
        passed.is_some_and(|it| it.passing.contains(how))
    }

    /// What every rule gives for an opcode, at an instruction's controlling type.
    #[cfg_attr(feature = "speed", inline(always))]
    fn known(&self, opcode: Opcode, inst: &Inst) -> Known {
        let ty = self.func.controlling_type(inst);
        let each = self.target.backend.rules.iter().map(|rules| rules.instructions.known(opcode as u8, ty));
        let known = each.fold(Known::VACUOUS, Known::and);
        if known == Known::VACUOUS || WIDE_TYPES && ty.is_vector() { Known::NOTHING } else { known }
    }

    /// Whether something holds of each value that reaches a phi, through other phis too, and so round loops.
    fn all_sources(&self, phi: Value, holds: impl Fn(Value) -> bool) -> bool {
        let (mut phis, mut done) = (arrayvec::ArrayVec::<Value, MOST_PHIS>::from_iter([phi]), 0);
        while let Some(inputs) = phis.get(done).map(|&phi| self.func.list(&self.func[phi])) {
            let mut passes = |&input: &Value| match self.func[input].opcode {
                Opcode::Phi => phis.contains(&input) || phis.try_push(input).is_ok(),
                _ => holds(input),
            };
            if inputs.len() > 2 * MOST_INPUTS || !inputs.iter().all(&mut passes) {
                return false;
            }
            done += 1;
        }
        true
    }

    /// Whether there are zeros up to bit 32, and if `is_long`, above that too.
    fn has_zeros(&self, value: Value, is_long: bool, depth: u32) -> bool {
        let (func, inst) = (&*self.func, &self.func[value]);
        let deeper = |value: Value| depth > 0 && self.has_zeros(value, is_long, depth - 1);
        let mut known = match inst.opcode {
            Opcode::Const => return !is_long || inst.ty < Type::I32 || inst.int(0) >= 0,
            Opcode::Phi if OPTIMISE => return depth > 0 && self.all_sources(value, deeper),
            Opcode::Phi => return func.list(inst).len() <= MOST_INPUTS && func.list(inst).iter().all(|&it| deeper(it)),
            Opcode::Param | Opcode::Call => return !is_long && self.is_passed(inst, Passing::ZERO_EXT),
            // An `i1` in memory is right only in bit 0.
            Opcode::Load | Opcode::IndexedLoad if inst.ty == Type::I1 => return false,
            Opcode::Load if !is_long => return true,
            opcode => self.known(opcode, inst),
        };
        if RARE && inst.opcode == Opcode::Load && self.index.is_some() {
            known = known.and(self.known(Opcode::IndexedLoad, inst));
        } else if inst.opcode == Opcode::Result {
            let producer = &func[inst.arg(0)];
            let is_flag = MORE && inst.ty == Type::I1 && !producer.opcode.traits().contains(Traits::OPEN);
            if !is_flag || !self.known(producer.opcode, producer).has(Known::FIRST_ONLY) {
                return false;
            }
        }
        if is_long && (inst.ty == Type::I32 || !known.has(Known::WORD)) {
            return known.has(Known::WORD);
        }
        let operand = |index: usize, takes_negative: bool| match func.as_const(inst.arg(index)) {
            Some(number) => number >= 0 || takes_negative,
            None => deeper(inst.arg(index)),
        };
        let mut operands = (usize::from(inst.opcode == Opcode::Select)..inst.opcode.values()).rev();
        known.has(Known::Zeroed)
            || known.has(Known::Either) && operands.clone().any(|index| operand(index, known.has(Known::Masked)))
            || known.has(Known::Both)
                && !known.has(Known::Either)
                && operands.all(|index| operand(index, inst.ty == Type::I1))
    }
}
