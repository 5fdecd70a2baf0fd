//! Loops with counters, and accesses at addresses that are linear in them.

use super::Writer;

/// A counter's phi, and its value in the next round.
type Counter = [String; 2];

impl Writer<'_> {
    pub(super) fn counted_loop(&mut self) {
        self.line("entry:\n%base = load.ptr @middle\n%count = ptradd %base, iptr 0");
        // A word, on any target, whose value is `%n`.
        self.line("%half = trunc.i16 %n\n%word = zext.iptr %half");
        let mut forms = Vec::new();
        for _ in 0..1 + self.dice.below(3) {
            let fresh = (self.dice.word("0 0 1 -3 %word"), self.dice.pick(&[1, 1, 2, 3, -1, -2]));
            forms.push(forms.last().copied().filter(|_| self.dice.one_in(2)).unwrap_or(fresh));
        }
        let (start, step) = forms[0];
        let is_constant = start != "%word" && self.dice.one_in(2);
        let limit = if is_constant {
            (start.parse::<i32>().unwrap() + step * self.dice.pick(&[1, 4, 7])).to_string()
        } else {
            let distance = self.emit(format!("mul %word, {step}"));
            self.emit(format!("add {distance}, {start}"))
        };
        self.line("jump head\nhead:\n%sum = phi.i32 [entry: %x, latch: %total]");
        let counters = Vec::from_iter((0..forms.len()).map(|at| [format!("%i{at}"), format!("%j{at}")]));
        for ([phi, next], (start, _)) in counters.iter().zip(&forms) {
            self.line(format!("{phi} = phi.iptr [entry: {start}, latch: {next}]"));
        }
        let steps = counters.iter().zip(&forms).map(|([phi, next], (_, step))| format!("{next} = add {phi}, {step}\n"));
        let (steps, steps_first) = (String::from_iter(steps), self.dice.one_in(3));
        self.line(if steps_first { &steps } else { "" });
        let first = self.accesses("%sum", &counters, steps_first);
        let (bit, side) = (self.emit(format!("and {first}, 1")), self.dice.word("latch latch out"));
        let is_set = self.emit(format!("icmp ne {bit}, 0"));
        self.line(format!("branch {is_set}, then, {side}\nthen:"));
        let second = self.accesses(&first, &counters, steps_first);
        let from_head = if side == "latch" { format!("head: {first}, ") } else { String::new() };
        self.line(format!("jump latch\nlatch:\n%joined = phi.i32 [{from_head}then: {second}]"));
        let third = self.accesses("%joined", &counters, steps_first);
        self.line(format!("%total = add {third}, 1\n{}", if steps_first { "" } else { &steps }));
        let (tested, [on, off]) =
            (self.dice.word("%j0 %j0 %i0"), if step > 0 { ["slt", "sge"] } else { ["sgt", "sle"] });
        let (condition, targets) =
            self.dice.pick(&[("ne", "head, done"), ("eq", "done, head"), (on, "head, done"), (off, "done, head")]);
        self.line(format!("%goes = icmp {condition} {tested}, {limit}\nbranch %goes, {targets}\ndone:"));
        let seen = self.dice.pick(&counters);
        let seen = self.dice.pick(&["%word", "%word", &seen[0], &seen[1]]).to_owned();
        self.leave("%total", &seen);
        if side == "out" {
            self.line("out:");
            self.leave(&first, "%i0");
        }
    }

    fn leave(&mut self, sum: &str, word: &str) {
        let half = self.emit(format!("trunc.i16 {word}"));
        let value = self.resize(&half, 16, 32);
        let result = self.mix(sum, &value);
        self.line(format!("return {result}"));
    }

    fn accesses(&mut self, sum: &str, counters: &[Counter], is_stepped: bool) -> String {
        let mut sum = sum.to_owned();
        for _ in 0..self.dice.below(3) {
            let (bytes, counter) = (self.dice.pick(&[1, 2, 4, 4, 8]), self.dice.pick(counters));
            let mut index = counter[usize::from(is_stepped && self.dice.one_in(3))].clone();
            for _ in 0..self.dice.pick(&[0, 0, 1]) {
                let (opcode, other) = (self.dice.word("add sub"), self.dice.word("1 5 %word %i0"));
                index = self.emit(format!("{opcode} {index}, {other}"));
            }
            let scale = bytes * self.dice.pick(&[1, 1, 1, 3, -1]);
            let scaled = self.emit(format!("mul {index}, {scale}"));
            let base = self.dice.word("%base %count @memory+2048 @memory+2200");
            let first = self.emit(format!("ptradd {base}, {scaled}"));
            for offset in [0, self.dice.pick(&[1, 2, -1, 40])].into_iter().take(1 + self.dice.below(2)) {
                let address = if offset == 0 {
                    first.clone()
                } else {
                    self.emit(format!("ptradd {first}, iptr {}", offset * bytes))
                };
                sum = self.access(&sum, &address, 8 * bytes as usize);
            }
        }
        sum
    }

    fn access(&mut self, sum: &str, address: &str, bits: usize) -> String {
        if self.dice.one_in(3) {
            let value = self.resize(sum, 32, bits);
            self.line(format!("store {value}, {address}"));
            return sum.into();
        }
        let loaded = self.emit(format!("load.i{bits} {address}"));
        let value = self.resize(&loaded, bits, 32);
        self.mix(sum, &value)
    }
}
