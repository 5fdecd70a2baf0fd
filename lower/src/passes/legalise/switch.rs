//! Switches as trees of compares, bit tests and jump tables.
//!
//! The sorted cases are split until a part suits one of the three. A gap of more than half a part's span is the place
//! to split, which keeps a dense run whole beside an outlier; otherwise the median is. Both halve something, so the
//! depth is logarithmic.

use super::Cursor;
use super::flow::sort;
use super::numbers::{Signed, Unsigned};
use crate::ir::{Attributes, Block, Case, Cases, Inst, IntCond, Likelihood, Opcode, Type, Value};
use Opcode::*;
use arrayvec::ArrayVec;

/// The most runs that are tested one by one.
const MAX_COMPARES: u32 = 4;
/// The least runs that are worth a table, and the most entries for each ten cases: usually, and for small code.
const MIN_TABLE: u32 = 4;
const ENTRIES_PER_TEN: [Unsigned; 2] = [100, 25];

/// Cases that remain to be told apart in a block, and what is known of the value there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    from: usize,
    to: usize,
    least: Signed,
    most: Signed,
    block: Block,
    /// Where it goes if none of them holds.
    default: Block,
}

#[derive(Clone, Copy)]
struct Subject {
    value: Value,
    /// Whether one of the cases always holds.
    is_total: bool,
}

fn value_of(case: &Case) -> Signed {
    case.value as Signed
}

/// The greatest number of so many bits.
fn most_of(bits: u32) -> Signed {
    (Unsigned::MAX >> (Unsigned::BITS.wrapping_sub(bits) % Unsigned::BITS)) as Signed
}

fn continues(before: &Case, case: &Case) -> bool {
    before.block == case.block && value_of(before).wrapping_add(1) == value_of(case)
}

impl Cursor<'_> {
    pub(super) fn lower_switch(&mut self) {
        let (inst, ty) = (self.inst, self.controlling);
        self.touch(self.f.block_of(self.at));
        let default = inst.target(2);
        let is_total = self.f.first(default).is_some_and(|first| self.f[first].opcode == Unreachable);
        let wide = match ty.bits() {
            _ if ty == Type::PTR => self.word,
            ..=16 => self.c_int(),
            17..=32 => Type::I32,
            _ => Type::I64,
        };
        let is_extended = ty != Type::PTR && ty != wide;
        let value = if ty == Type::PTR { self.as_word(inst.arg(0)) } else { self.cast(ZExt, wide, inst.arg(0)) };

        let most = most_of(wide.bits() - 1);
        let (least, most) = self.upper_bound(value).map_or((!most, most), |most| (0, most));
        self.s.cases.clear();
        let copied = self.s.cases.extend(self.f.cases(Cases(inst.words[1])));
        self.check(copied);
        for case in self.s.cases.iter_mut().filter(|_| is_extended) {
            case.value &= i64::from(most_of(ty.bits()));
        }
        self.s.cases.retain(|case| case.block != default && (least..=most).contains(&value_of(case)));
        self.s.spans.clear();
        let default = self.entrance(default);
        if self.s.cases.iter().any(|case| self.has_many_phis(case.block)) {
            self.redirect_cases();
        }
        sort(&mut self.s.cases);

        let mut next = Some(Span { from: 0, to: self.s.cases.len(), least, most, block: Block::NONE, default });
        while let Some(span) = next.filter(|_| self.error.is_none()) {
            if span.block != Block::NONE {
                self.label(span.block);
            }
            self.lower_span(Subject { value, is_total }, span);
            next = self.s.spans.pop();
        }
        self.discard();
    }

    /// The block that the tests go to for a target. For one with many phis it is a new block that jumps there, so that the
    /// phis get one input and not one for each test.
    fn entrance(&mut self, target: Block) -> Block {
        if !self.has_many_phis(target) {
            return target;
        }
        let block = self.block();
        let pushed = self.s.spans.push(Span { from: 0, to: 0, least: 0, most: 0, block, default: target });
        self.check(pushed);
        block
    }

    /// Points each case at its target's [`Cursor::entrance`].
    #[cold]
    fn redirect_cases(&mut self) {
        crate::records::sort::by_key(&mut self.s.cases, |case| case.block.0.into());
        let (mut target, mut entrance) = (Block::NONE, Block::NONE);
        for index in 0..self.s.cases.len() {
            if target != self.s.cases[index].block {
                target = self.s.cases[index].block;
                entrance = self.entrance(target);
            }
            self.s.cases[index].block = entrance;
        }
    }

    /// The most that a value can be, if the way that it is made shows it is not negative.
    fn upper_bound(&self, value: Value) -> Option<Signed> {
        let inst = &self.f[value];
        let bits = inst.ty.bits();
        match inst.opcode {
            ZExt => Some(most_of(self.ty(inst.arg(0)).bits())),
            And => self.f.as_const(inst.arg(1)).map(|mask| mask as Signed).filter(|&mask| mask >= 0),
            LShr => match self.f.as_const(inst.arg(1))? {
                amount @ 1.. if amount < bits.into() => Some(most_of(bits - amount as u32)),
                _ => None,
            },
            _ => None,
        }
    }

    fn lower_span(&mut self, subject: Subject, mut span: Span) {
        let cases = &self.s.cases[span.from..span.to];
        let (Some(first), Some(last)) = (cases.first(), cases.last()) else {
            self.jump(span.default);
            return;
        };
        let (low, high) = (value_of(first), value_of(last));
        if subject.is_total {
            (span.least, span.most) = (low, high);
        }
        let mut targets = ArrayVec::<Block, 4>::from_iter([first.block]);
        let (mut runs, mut gap, mut median) = (1, (0, 0), 0);
        for (index, pair) in cases.windows(2).enumerate().filter(|(_, pair)| !continues(&pair[0], &pair[1])) {
            runs += 1;
            gap = gap.max((value_of(&pair[1]).abs_diff(value_of(&pair[0])), index + 1));
            if median == 0 || index < cases.len() / 2 {
                median = index + 1;
            }
            if !targets.contains(&pair[1].block) && !targets.is_full() {
                targets.push(pair[1].block);
            }
        }
        let width = high.abs_diff(low);
        let entries = (cases.len() as Unsigned).saturating_mul(ENTRIES_PER_TEN[usize::from(self.prefers_size())]);
        let is_dense = width.saturating_mul(10) < entries && !self.f.attributes().contains(Attributes::NO_JUMP_TABLES);
        if width < self.word.bits().into() && !targets.is_full() && runs > 2 * targets.len() as u32 {
            self.test_bits(subject, span, (low, high), &targets);
        } else if runs >= MIN_TABLE && is_dense {
            self.jump_by_table(subject, span, (low, high), runs);
        } else if runs <= MAX_COMPARES {
            self.test_runs(subject, span, runs);
        } else {
            let middle = span.from + if gap.0 > width / 2 { gap.1 } else { median };
            let (pivot, blocks) = (value_of(&self.s.cases[middle]), [self.block(), self.block()]);
            let is_below = self.compare_int(IntCond::Slt, subject.value, pivot.into());
            self.branch(
                is_below,
                blocks,
                Likelihood::from_weights((middle - span.from) as u32, (span.to - middle) as u32),
            );
            let pushed = self.s.spans.extend(&[
                Span { from: middle, least: pivot, block: blocks[1], ..span },
                Span { to: middle, most: pivot.wrapping_sub(1), block: blocks[0], ..span },
            ]);
            self.check(pushed);
        }
    }

    /// Goes to `target` if a condition holds, and otherwise to `otherwise`, or on in a new block.
    fn leave_if(&mut self, condition: Value, target: Block, otherwise: Option<Block>, rest: u32) {
        let next = otherwise.unwrap_or_else(|| self.block());
        self.branch(condition, [target, next], Likelihood::from_weights(1, rest));
        if otherwise.is_none() {
            self.label(next);
        }
    }

    fn test_runs(&mut self, Subject { value, is_total }: Subject, mut span: Span, runs: u32) {
        for left in (1..=runs).rev() {
            let cases = &self.s.cases[span.from..span.to];
            let length = 1 + cases.windows(2).take_while(|pair| continues(&pair[0], &pair[1])).count();
            let (block, low, high) = (cases[0].block, value_of(&cases[0]), value_of(&cases[length - 1]));
            let condition = match (low <= span.least, high >= span.most) {
                (at_least, at_most) if at_most && (at_least || is_total) => {
                    self.jump(block);
                    return;
                }
                _ if low == high => self.compare_int(IntCond::Eq, value, low.into()),
                (true, _) => self.compare_int(IntCond::Sle, value, high.into()),
                (_, true) => self.compare_int(IntCond::Sge, value, low.into()),
                _ => {
                    let index = self.binary_int(Add, value, low.wrapping_neg().into());
                    self.compare_int(IntCond::Ult, index, length as i64)
                }
            };
            self.leave_if(condition, block, (left == 1).then_some(span.default), left);
            span.from += length;
            if low <= span.least {
                span.least = high.wrapping_add(1);
            }
        }
    }

    /// The value less `low`, after leaving for the default if it may be outside the range.
    fn checked_index(&mut self, subject: Subject, span: Span, (low, high): (Signed, Signed), weight: u32) -> Value {
        let index = self.binary_int(Add, subject.value, low.wrapping_neg().into());
        if span.least < low || span.most > high {
            let is_outside = self.compare_int(IntCond::Ugt, index, (high - low).into());
            self.leave_if(is_outside, span.default, None, weight);
        }
        index
    }

    fn test_bits(&mut self, subject: Subject, span: Span, (mut low, high): (Signed, Signed), targets: &[Block]) {
        if low > 0 && high < self.word.bits() as Signed && (high < 32 || high - low >= 32) {
            low = 0;
        }
        let ty = if high - low < 32 { self.c_int() } else { self.word };
        let index = self.checked_index(subject, span, (low, high), 2);
        let index = self.resize(ZExt, ty, index);
        for (&target, left) in targets.iter().zip((1..=targets.len() as u32).rev()) {
            if left == 1 && subject.is_total {
                self.jump(target);
                break;
            }
            let cases = self.s.cases[span.from..span.to].iter().filter(|case| case.block == target);
            let mask = self.int(ty, cases.fold(0 as Signed, |mask, case| mask | 1 << (value_of(case) - low)).into());
            let moved = self.binary(LShr, mask, index);
            let bit = self.binary_int(And, moved, 1);
            let is_set = self.compare_int(IntCond::Ne, bit, 0);
            self.leave_if(is_set, target, (left == 1).then_some(span.default), left);
        }
    }

    fn jump_by_table(&mut self, subject: Subject, span: Span, (mut low, mut high): (Signed, Signed), runs: u32) {
        // A few more entries are cheaper than a range check, or a subtraction.
        let slack = if self.prefers_size() { 2 } else { 2 + high.abs_diff(low) / 2 };
        if span.most.abs_diff(span.least) <= high.abs_diff(low) + slack {
            (low, high) = (span.least, span.most);
        }
        if (1..=2).contains(&low) {
            low = 0;
        }
        let index = self.checked_index(subject, span, (low, high), 4 * runs);
        let index = self.as_word(index);
        let hole = if subject.is_total { self.s.cases[span.from].block } else { span.default };
        let filled = self.s.blocks.reset((high - low) as usize + 1, hole);
        if self.check(filled).is_some() {
            for case in &self.s.cases[span.from..span.to] {
                self.s.blocks[(value_of(case) - low) as usize] = case.block;
            }
        }
        let table = self.f.add_blocks(&self.s.blocks);
        let table = self.check(table).map_or(0, |table| table.0);
        self.emit(Inst::new(BranchTable, Type::VOID, [index.0, table, 0]));
    }
}
