//! Branches, literals, offsets and frames, on both sides of what each form of instruction reaches.

mod aarch64;
mod armv7;
mod thumb;
mod thumb1;

use tablature_lower::Context;
use tablature_lower::ir::Type;
use tablature_lower::ir::interpret::Datum;
use tablature_tests::{Board, Call, Program, Syntax, Unit, Variant, compare, report};

/// The first board of the target of this name.
struct Rig(&'static str);

impl Rig {
    fn variant(&self) -> Variant {
        Variant { board: Board::of(self.0).next().unwrap(), is_cramped: false }
    }

    fn word(&self) -> Type {
        self.variant().board.machine().pointer()
    }

    /// Whether one of a program's first instructions has this mnemonic.
    fn has(&self, text: &str, mnemonic: &str) -> bool {
        let machine = self.variant().board.machine();
        let (mut unit, mut context) = (Unit::read(Syntax::Tir, text, machine.platform).unwrap(), Context::checked());
        let code = context.compile(&self.variant().target(), &unit.module, &mut unit.functions[0]).unwrap();
        let mut lines = machine.disassemble(&code.bytes, 0).map_while(|line| line.text).take(7);
        lines.any(|line| line.split_whitespace().next() == Some(mnemonic))
    }

    /// A program that is not interpreted, with arguments of `@f` and their results.
    fn native(&self, name: String, text: String, results: &[(u128, u128)]) -> Program {
        let word = |bits| vec![Datum::new(self.word(), bits)];
        let calls = results.iter().map(|&(argument, result)| Call::giving("f", word(argument), word(result)));
        let mut program = Program::new(name, text, calls.collect());
        program.is_interpreted = false;
        program
    }

    /// A program that loads and stores a pair of words at this offset from a base.
    fn offset(&self, offset: i32) -> Program {
        let bytes = self.word().bits() as i32 / 8;
        let text = format!(
            "tir 1\nfunction @at(%base: ptr, %x: iptr) -> iptr {{\n%p = ptradd %base, iptr {offset}\n\
             %q = ptradd %base, iptr {next}\n%a = load.iptr %p\n%b = load.iptr %q\n\
             store %x, %p\nstore %a, %q\nreturn %b\n}}\n\
             function @f(%x: iptr) -> iptr {{\nslot $s size 16 align {bytes}\n\
             store.iptr 10, $s\nstore.iptr 200, $s+{bytes}\n\
             %base = ptradd $s, iptr {back}\n%old = call @at(%base, %x) -> iptr\n\
             %a = load.iptr $s\n%b = load.iptr $s+{bytes}\n%c = sub %a, %b\n%r = add %c, %old\nreturn %r\n}}\n",
            next = offset + bytes,
            back = -offset,
        );
        self.native(format!("offset {offset}"), text, &[(3000, 3190)])
    }

    /// A program that uses both ends of a slot of this size, and after a call needs `value`, which is 7.
    fn frame(&self, size: u32, value: &str) -> Program {
        let bytes = self.word().bits() / 8;
        let text = format!(
            "tir 1\ndeclare @clobber\nfunction @f(%x: iptr) -> iptr {{\nslot $s size {size} align {bytes}\n\
             store %x, $s\nstore %x, $s+{last}\ncall @clobber()\n%a = load.iptr $s\n%b = load.iptr $s+{last}\n\
             %c = add %a, %b\n%r = add %c, {value}\nreturn %r\n}}\n",
            last = size - bytes,
        );
        self.native(format!("frame {size} {value}"), text, &[(7, 21)])
    }

    fn run(&self, programs: &[Program]) {
        report(programs, &compare(programs, &[self.variant()]));
    }
}
