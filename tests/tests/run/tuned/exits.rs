//! Functions that may return before they need a frame, and then branch into cases that end alike.

use super::Writer;

impl Writer<'_> {
    pub(super) fn exits(&mut self) {
        let mut ways = Vec::new();
        self.line("slot $kept size 4 align 4\nt0:");
        let (tests, cases, mut value) = (self.dice.below(4), 2 + self.dice.below(4), "%x".to_owned());
        for test in 0..tests {
            match self.dice.below(8) {
                0 => self.line(format!("store {value}, $kept")),
                1 => self.line("call @clobber()"),
                2 | 3 => value = self.emit(format!("add {value}, %n")),
                _ => {}
            }
            let leaves = self.emit(format!("icmp eq %n, {}", [1, 5, 2][test]));
            let (result, target) =
                (self.dice.pick(&["0", "-1", "%n", &value]).to_owned(), self.dice.word("done other"));
            if target == "done" {
                self.line(format!("branch {leaves}, done, t{}", test + 1));
                ways.push(format!("t{test}: {result}"));
            } else {
                self.line(format!("branch {leaves}, r{test}, t{}\nr{test}:\nreturn {result}", test + 1));
            }
            self.line(format!("t{}:", test + 1));
        }
        let listed = Vec::from_iter((1..cases).map(|case| format!("{case}: c{case}")));
        self.line(format!("call @clobber()\n%way = and %x, 3\nswitch %way, [{}], c0", listed.join(", ")));
        for case in 0..cases {
            let [own, shared] = [case, self.dice.pick(&[0, 0, 0, 1])];
            self.line(format!("c{case}:\nstore %n, @memory+{}", 4 * own));
            self.line(format!("call @clobber()\nstore {value}, @memory+{}", 64 + 4 * shared));
            let term = self.dice.pick(&[7, 7, 7, 8]);
            let result = self.emit(format!("xor {value}, {term}"));
            if case > 0 && self.dice.one_in(3) {
                self.line(format!("return {result}"));
            } else {
                self.line("jump done");
                ways.push(format!("c{case}: {result}"));
            }
        }
        self.line(format!("done:\n%result = phi.i32 [{}]\nreturn %result", ways.join(", ")));
    }
}
