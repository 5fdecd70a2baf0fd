//! A user's own machine: 16 bits wide, with a reset vector, and with return addresses on the stack.

use tablature_emulator::{Calling, Cause, Emulator, Error, Image, Options, Processor, Semihosting};
use tablature_lower::isa::Instruction;
use tablature_meanings::ir::Mem;
use tablature_meanings::prelude::*;

mod isa {
    use tablature_lower::authoring::macros::prelude::*;

    registers! { GPR = 0: R0 R1 R2 R3; }
    features! { MUL = "mul"; }
    kinds! { Gpr = Kind::register(GPR, "r0..3", 4); U8 = Kind::unsigned(8); }
    sizes! { W: Gpr [I16] "w=1"; }
    instruction_set! { pub struct Toy: "toy"; strict; files: file; }
    fixed_width! { Toy, Order::Little, NoCodecs }

    mod file {
        use super::*;
        encodings! {
            Set    (d: Def Gpr, i: U8)   "set {d}, {i}" = "0001 d i";
            Divide (d: Tied Gpr, m: Gpr) "div {d}, {m}" = "0010 0000 d m";
            Call   (i: U8)               "call {i}"     = "0011 0000 i";
            Back   ()                    "ret"          = "0100 0000 0000 0000";
            Host   ()                    "host"         = "0101 0000 0000 0000";
            Peek   (d: Def Gpr)          "peek {d}"     = "0110 0000 0000 d";
        }
    }
}

use isa::{R0, R1, R3, rows};

const SP: State<I16> = State::new(R3);

// The meanings of `div` and `peek` are at fault on purpose.
meanings! { static ALL(l) for I16;
    Set    (d, i) => d.set(i);
    Divide (d, m) => d.set(d.udiv(m));
    Call   (i)    => { l.store(l.get(SP) - 2, l.next::<I16>()); l.set(SP, l.get(SP) - 2); l.jump(i, Transfer::Call) };
    Back   ()     => { l.set(SP, l.get(SP) + 2); l.jump(l.load::<I16>(l.get(SP)), Transfer::Return) };
    Host   ()     => l.raise(Event::Breakpoint(0));
    Peek   (d)    => d.set(l.build::<I16>(|b| { let null = b.int(Type::PTR, 0); b.load(Type::I16, null, Mem::aligned(1)) }));
}

static MEANINGS: Meanings =
    Meanings::new::<isa::Toy>(meaning_table!(isa: ALL), Type::I16, &[Bank::new(R0, Type::I16, "r0 r1 r2 r3")], &[]);

static TOY: Processor = {
    let mut processor = Processor::new(&MEANINGS, 0x1234, R3);
    processor.reset = |emulator| emulator.read_word(0).ok();
    processor.ram = 0xff00..0x1_0000;
    processor.semihosting = Some(Semihosting::new(Event::Breakpoint(0), R0, R1));
    processor.calling = Some(Calling::new(&[R0, R1], &[R0], None, 2));
    processor
};

/// An executable with the reset vector at 0, `main` at 2 and `f` at 32. The parts of its file are 128 bytes apart.
fn elf(main: &str, f: &str) -> Vec<u8> {
    let encode = |line: &str| Instruction::<isa::Toy>::parse(line.trim()).unwrap().encode().unwrap().to_vec();
    let code = |text: &str| text.split(';').flat_map(encode).collect::<Vec<u8>>();
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let mut file = vec![0; 640];
    for (offset, bytes) in [
        (0, b"\x7fELF\x01\x01\x01".to_vec()),
        (16, words(&[0x1234_0002, 1, 0, 52, 384, 0, 32 << 16 | 52, 40 << 16 | 1, 3 << 16 | 4])),
        (52, words(&[1, 128, 0, 0, 64, 64, 5, 2])),
        (128, vec![2, 0]),
        (130, code(main)),
        (160, code(f)),
        (272, words(&[1, 2, 30, 1 << 16 | 0x12, 6, 32, 32, 1 << 16 | 0x12])),
        (320, b"\0main\0f\0".to_vec()),
        (424, words(&[0, 1, 6, 0, 128, 64, 0, 0, 2, 0])),
        (464, words(&[0, 2, 0, 0, 256, 48, 3, 1, 4, 16])),
        (504, words(&[0, 3, 0, 0, 320, 8, 0, 0, 1, 0])),
    ] {
        file[offset..][..bytes.len()].copy_from_slice(&bytes);
    }
    file
}

fn load(file: &[u8], compile_after: Option<u32>) -> Result<Emulator, Error> {
    let mut options = Options::default();
    (options.limit, options.compile_after) = (1000, compile_after);
    Emulator::new(&TOY, Image::from_elf(file)?, &options)
}

/// Calls `f`, prints the byte at 8, which is the operand of an instruction, and exits.
const MAIN: &str = "call 32; call 32; set r0, 3; set r2, 65; set r1, 8; host; set r0, 24; set r1, 38; host";

#[test]
fn it_runs_from_its_reset_vector() {
    for compile_after in [None, Some(0)] {
        let (mut emulator, mut output) = (load(&elf(MAIN, "set r2, 1; ret"), compile_after).unwrap(), Vec::new());
        assert_eq!((emulator.run(&mut output).unwrap(), &output[..]), (0, &b"A"[..]));
        let profile = emulator.profile();
        let figures: Vec<_> = profile.functions.iter().map(|it| (&*it.name, it.own, it.inclusive, it.calls)).collect();
        assert_eq!((figures, profile.stack), (vec![("main", 9, 13, 1), ("f", 4, 4, 2)], 2));
    }
}

#[test]
fn a_write_outlasts_the_copying_of_data() {
    // The segment's address becomes 0xff00, and it is still loaded at 0.
    let mut file = elf(MAIN, "ret");
    file[61] = 0xff;
    let mut emulator = load(&file, None).unwrap();
    emulator.write(0xff01, &[7]).unwrap();
    emulator.call("f", &[]).unwrap();
    assert_eq!(emulator.read(0xff00, 2).unwrap(), [2, 7]);
}

#[test]
fn a_faulty_meaning_cannot_harm_the_host() {
    for compile_after in [None, Some(0)] {
        let mut emulator = load(&elf("peek r0", "div r0, r1; ret"), compile_after).unwrap();
        assert!(emulator.run(&mut Vec::new()).unwrap_err().to_string().contains("more than pure opcodes"));
        assert_eq!([2, 3].map(|by| emulator.call("f", &[42, by]).unwrap().words[0]), [21, 14]);
        assert!(matches!(emulator.call("f", &[42, 0]).unwrap_err().cause, Cause::Event(Event::Fault)));
    }
}

#[test]
fn a_damaged_image_gives_an_error_or_runs() {
    let whole = elf(MAIN, "ret");
    let cut = (0..whole.len()).map(|length| whole[..length].to_vec());
    let changed = (0..4 * whole.len()).map(|case| {
        let mut file = whole.clone();
        file[case / 4] ^= [1, 0x10, 0x80, 0xff][case % 4];
        file
    });
    let outcomes = cut.chain(changed).map(|file| {
        let mut emulator = load(&file, None)?;
        let status = emulator.run(&mut Vec::new());
        assert_eq!(emulator.profile().functions.iter().map(|it| it.own).sum::<u64>(), emulator.instructions());
        status
    });
    assert!((600..2000).contains(&outcomes.filter(Result::is_err).count()));
}
