//! Instructions of every row, with boundary and random operands, made from the tables alone.

use tablature_isa_macros::encodings::{Fact, Instruction, InstructionSet, Kind};
use tablature_isa_macros::machine::{Effects, Reg, Slots};

/// A small generator with a fixed sequence.
pub struct Random(pub u64);

impl Random {
    /// Any number.
    #[allow(clippy::should_implement_trait, reason = "it never ends")]
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 ^ self.0 >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
    }

    /// A number below `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u64) as usize
    }

    /// A number of a shape that some machine encodes: a run of ones, a repeated lane, a float with few digits.
    fn shaped(&mut self) -> i64 {
        let lane = 8 << self.below(4);
        let bits = match self.below(4) {
            0 => (u64::MAX >> (64 - lane + self.below(lane))) << self.below(lane),
            1 => (self.next() & 0xffff >> (4 * self.below(4))) << self.below(lane),
            2 => u64::from_le_bytes(self.next().to_le_bytes().map(|byte| (byte & 1) * 0xff)),
            _ => {
                let float = (16 + self.below(16)) as f32 / (1 << self.below(8)) as f32;
                [u64::from(float.to_bits()), f64::from(float).to_bits()][self.below(2)]
            }
        };
        let lanes = (0..64).step_by(lane).fold(0, |all, at| all | (bits & u64::MAX >> (64 - lane)) << at);
        let bits = [bits, lanes, !bits, bits.wrapping_neg()][self.below(4)];
        [bits as i64, (bits as i32).into()][self.below(2)]
    }
}

/// Some values of a kind, from the least to the greatest.
fn values(kind: &Kind, random: &mut Random) -> Vec<i64> {
    let mut values: Vec<i64> = if kind.is_register() {
        // An absent register is as likely as a few others.
        (0..128).chain([Reg::NONE.0.into(); 3]).filter(|&number| kind.admits(number)).collect()
    } else {
        let (min, max, step) = (kind.limits.min, kind.limits.max, i64::from(kind.limits.zeros) + 1);
        let edges = [min, max & -step, 0, step, -step, 127, 128, -128, -129];
        let tries = (0..2000).map(|turn| match turn % 3 {
            0 => random.shaped(),
            1 if turn > 300 => turn / 3 - 100,
            _ => (random.next() as i64 >> random.below(64)) & -step,
        });
        let others: Vec<i64> = tries.filter(|&value| kind.admits(value)).take(24).collect();
        edges.into_iter().filter(|&value| kind.admits(value)).chain(others).map(|v| kind.limits.canonical(v)).collect()
    };
    values.sort_unstable();
    values
}

/// One of the immediates that together tell any two of their low 16 bits apart, if the kind has it.
fn striped(kind: &Kind, turn: usize) -> Option<i64> {
    let stripes = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff].get(turn)?;
    let value = stripes & kind.limits.max & !i64::from(kind.limits.zeros);
    (!kind.is_register() && kind.limits.max > 0xff && kind.admits(value)).then(|| kind.limits.canonical(value))
}

/// Of the rows that 32-bit x86 takes from x86-64, one in eight is tried again, unless `WHOLE` is set. `SEEDS` picks others.
fn is_in_share_of_x86(row: u16) -> bool {
    let is_drawn = |seed: u64| crate::Dice(seed << 16 | u64::from(row)).one_in(8);
    usize::from(row) >= tablature_lower::isa::x86_64::ROW_COUNT
        || std::env::var_os("WHOLE").is_some()
        || crate::seeds(0..1).into_iter().any(is_drawn)
}

/// Up to `count` instructions of each row that has an encoding, and at least one.
pub fn of_every_row<S: InstructionSet>(count: usize) -> Vec<Instruction<S>> {
    let (mut random, mut all) = (Random(1), Vec::new());
    let values: Vec<_> = S::kinds().iter().map(|kind| values(kind, &mut random)).collect();
    for (roles, row) in S::roles().iter().zip(0..).filter(|(roles, _)| !roles.effects.contains(Effects::PSEUDO)) {
        let (first, mut is_lacking) = (all.len(), false);
        S::encoding_facts(row, &mut |key, fact| is_lacking |= matches!((key, fact), ("scheme", Fact::Word("none"))));
        if is_lacking || S::NAME == "i686" && !is_in_share_of_x86(row) {
            continue;
        }
        for turn in 0..2000 {
            let mut slots = Slots::default();
            for (at, kind) in roles.kinds.into_iter().map(usize::from).enumerate() {
                if let Some(last) = values[kind].len().checked_sub(1) {
                    let place = if turn < 2 { turn * last } else { random.below(last + 1) };
                    let striped = turn.checked_sub(2).and_then(|turn| striped(&S::kinds()[kind], turn));
                    S::kinds()[kind].store(striped.unwrap_or(values[kind][place]), &mut slots, at).unwrap();
                }
            }
            all.extend(
                Instruction::<S>::complete(row, &slots, 0)
                    .ok()
                    .filter(|new| all[first..].iter().all(|old: &Instruction<S>| old.slots() != new.slots())),
            );
            if all.len() - first == count || all.len() > first && turn > 4 * count {
                break;
            }
        }
        assert!(all.len() > first, "no operands found for row {} ({row})", S::tables().name(row));
    }
    all
}

/// Fails with one fault of each row name, if there are any.
pub fn report(mut faults: Vec<(&str, String)>) {
    let count = faults.len();
    faults.dedup_by_key(|(name, _)| *name);
    let lines: Vec<_> = faults.iter().take(80).map(|(name, fault)| format!("{name}: {fault}")).collect();
    assert!(faults.is_empty(), "{count} faults in {} rows:\n{}", faults.len(), lines.join("\n"));
}
