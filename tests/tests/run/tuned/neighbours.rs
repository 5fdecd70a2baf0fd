//! Narrow loads and stores of neighbouring bytes, in either order, with others in their way.

use super::Writer;

impl Writer<'_> {
    pub(super) fn neighbours(&mut self) {
        self.line("entry:\n%base = load.ptr @middle\n%half = trunc.i16 %n\n%word = zext.iptr %half");
        self.line("%p = ptradd %base, %word\n%alias = ptradd %base, iptr 5");
        let mut sum = "%x".to_owned();
        for _ in 0..3 {
            // Each byte's place in the value, and in memory.
            let (count, is_reversed) = (self.dice.pick(&[2, 2, 3, 4, 4, 8]), self.dice.one_in(2));
            let mut bytes = Vec::from_iter((0..count).map(|at| (at, if is_reversed { count - 1 - at } else { at })));
            bytes.rotate_left(self.dice.pick(&[0, 0, 1]));
            if self.dice.one_in(5) {
                bytes[self.dice.below(count)].1 += 1;
            }
            let bits = if count > 4 || self.dice.one_in(4) { 64 } else { 32 };
            let lowest = self.dice.below(bits / 8 - count + 1);
            bytes.iter_mut().for_each(|byte| byte.0 += lowest);
            if self.dice.one_in(2) {
                let value = self.load_bytes(&bytes, bits);
                sum = self.mix(&sum, &value);
            } else {
                self.store_bytes(&bytes, bits, &sum);
            }
        }
        self.line(format!("return {sum}"));
    }

    /// The address of a byte. Seldom, a store that may be to any of them comes first.
    fn byte_at(&mut self, offset: usize) -> String {
        if self.dice.one_in(12) {
            let address = self.dice.word("%p %alias");
            self.line(format!("store %half, {address}, align 1"));
        }
        self.emit(format!("ptradd %p, iptr {offset}"))
    }

    fn load_bytes(&mut self, bytes: &[(usize, usize)], bits: usize) -> String {
        let mut whole = None;
        for &(place, offset) in bytes {
            let address = self.byte_at(offset);
            let (byte, opcode) =
                (self.emit(format!("load.i8 {address}")), if self.dice.one_in(30) { "sext" } else { "zext" });
            let wide = self.emit(format!("{opcode}.i{bits} {byte}"));
            let moved = if place == 0 { wide } else { self.emit(format!("shl {wide}, {}", 8 * place)) };
            whole = Some(whole.map_or(moved.clone(), |rest| self.emit(format!("or {moved}, {rest}"))));
        }
        let whole = whole.unwrap();
        let high = self.emit(format!("lshr {whole}, {}", bits / 2 - 1));
        let both = self.emit(format!("add {whole}, {high}"));
        self.resize(&both, bits, 32)
    }

    fn store_bytes(&mut self, bytes: &[(usize, usize)], bits: usize, sum: &str) {
        let (wide, is_constant) = (self.resize(sum, 32, bits), self.dice.one_in(3));
        let whole = self.emit(format!("mul {wide}, 0x1234567"));
        let width = self.dice.pick(&[1, 1, 1, 2]);
        for &(place, offset) in bytes.iter().filter(|byte| byte.1 % width == 0) {
            let value = if is_constant {
                format!("i{} {}", 8 * width, self.dice.pick(&[0, -1, 7, -100]))
            } else {
                let moved = if place == 0 { whole.clone() } else { self.emit(format!("lshr {whole}, {}", 8 * place)) };
                self.emit(format!("trunc.i{} {moved}", 8 * width))
            };
            let address = self.byte_at(offset);
            self.line(format!("store {value}, {address}, align 1"));
        }
    }
}
