//! Slots whose lifetimes overlap, follow each other, and last through branches and loops.

use super::Writer;

const SLOTS: usize = 6;

impl Writer<'_> {
    pub(super) fn scopes(&mut self) {
        let sizes = [0; SLOTS].map(|_| self.dice.pick(&[8, 12, 16, 64]));
        for (slot, size) in sizes.iter().enumerate() {
            let align = self.dice.pick(&[4, 8, 16]);
            self.line(format!("slot $s{slot} size {size} align {align}"));
        }
        self.line("slot $sum size 4 align 4\nentry:\nstore %x, $sum");
        self.scope(&sizes, [false; SLOTS], 3);
        self.line("%result = load.i32 $sum\nreturn %result");
    }

    /// Starts and ends the slots that are not live outside it.
    fn scope(&mut self, sizes: &[usize; SLOTS], outside: [bool; SLOTS], depth: u32) {
        let mut live = outside;
        for _ in 0..2 + self.dice.below(6) {
            let slot = self.dice.below(SLOTS);
            if depth > 0 && self.dice.one_in(4) {
                self.count += 1;
                let (label, is_loop) = (self.count, self.dice.one_in(2));
                let enter = if is_loop { "ne %n, 0" } else { "slt %x, 0" };
                let enter = self.emit(format!("icmp {enter}"));
                self.line(format!("jump a{label}\na{label}:\nbranch {enter}, b{label}, d{label}\nb{label}:"));
                self.line(format!("%first{label} = phi.i1 [a{label}: {}, c{label}: 0]", u8::from(is_loop)));
                self.scope(sizes, live, depth - 1);
                self.line(format!("jump c{label}\nc{label}:\nbranch %first{label}, b{label}, d{label}\nd{label}:"));
            } else if !live[slot] {
                let sum = self.emit("load.i32 $sum");
                let own = self.emit(format!("add {sum}, {slot}"));
                self.line(format!("intrinsic llvm.lifetime.start($s{slot})"));
                self.line(format!("store {own}, $s{slot}\nstore {own}, $s{slot}+{}", sizes[slot] - 4));
                live[slot] = true;
            } else {
                live[slot] = outside[slot];
                self.read_slot(slot, sizes[slot], !live[slot]);
            }
        }
        (0..SLOTS).filter(|&slot| live[slot]).for_each(|slot| self.read_slot(slot, sizes[slot], !outside[slot]));
    }

    fn read_slot(&mut self, slot: usize, size: usize, ends: bool) {
        let mut sum = self.emit("load.i32 $sum");
        for offset in [0, size - 4] {
            let word = self.emit(format!("load.i32 $s{slot}+{offset}"));
            sum = self.mix(&sum, &word);
        }
        self.line(format!("store {sum}, $sum"));
        if ends {
            self.line(format!("intrinsic llvm.lifetime.end($s{slot})"));
        }
    }
}
