//! Relocations that are derived from rows, on small parts of MIPS and Thumb, against `llvm-mc` and `ld.lld`.

use std::path::Path;
use std::process::Command;

use object::{Object as _, ObjectSection};
use tablature_lower::authoring::assembly::Dialect;
use tablature_lower::authoring::backend::{Backend, Extras};
use tablature_lower::authoring::body::MachineInst;
use tablature_lower::authoring::emit::{Purpose, Relocated};
use tablature_lower::authoring::platform::{Format, Platform, Triple, fixups};
use tablature_lower::driver::{self, Options};
use tablature_lower::ir::Symbol;
use tablature_lower::{Code, Context, Machine, Referent, Target, aarch64, isa, thumb, x86_64};
use tablature_tests::{Scratch, Syntax, Unit};

use crate::llvm::run;

/// A platform that only assembles.
const fn platform(triples: &'static [Triple], format: Format, assembly: &'static Dialect) -> Platform {
    Platform { triples, cpus: &[("generic", "")], format, assembly, ..thumb::PLATFORM }
}

#[allow(dead_code, unused_imports)]
mod mips {
    use super::{Dialect, Format, Platform, Triple, fixups, platform};
    use tablature_isa_macros::prelude::*;
    use tablature_lower::authoring::emit::{Emitter, branches};

    registers! { GPR = 0: ZERO AT V0 V1; }
    features! { DSP = "dsp"; }
    kinds! {
        Gpr  = Kind::register(GPR, "$0..3", 5);
        S16  = Kind::signed(16);
        U16  = Kind::unsigned(16);
        Near = Kind::signed(16).scaled(2).label().biased(4);
    }
    sizes! { W: Gpr [I32]; }
    instruction_set! { pub struct Mips: "mips"; strict; files: file; }
    fixed_width! { Mips, Order::Little, NoCodecs }

    mod file {
        use super::*;
        encodings! {
            Lui   (t: Def Gpr, i: U16)         "lui {t}, {i}"        = "001111 00000 t i";
            Addiu (t: Def Gpr, s: Gpr, i: S16) "addiu {t}, {s}, {i}" = "001001 s t i";
            Lw    (t: Def Gpr, s: Gpr, i: S16) "lw {t}, {i}({s})"    = "100011 s t i" => LOADS;
            Beq   (s: Gpr, t: Gpr, l: Near)    "beq {s}, {t}, {l}"   = "000100 s t l" => ACTS;
            Nop   ()                           "nop"                 = "000000 00000 00000 00000 00000 000000";
        }
    }

    fixups! {
        pub static ELF;

        HI16 =  5 "%hi({})" Absolute Lui(i)[31:16] .above(LO16) => High;
        LO16 =  6 "%lo({})" Absolute Addiu|Lw(i)[15:0]          => Low;
        PC16 = 10 "{}"      Relative Beq(l);
    }

    branches! {
        (e, it, size) by put, length;

        Beq(s, t) => Beq(s, t) -> to, Nop();
    }

    const fn length(_: u16) -> u8 {
        4
    }

    fn put(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> tablature_lower::authoring::Result<()> {
        e.encode(|bytes| encode(row, slots, bytes))
    }

    const O32: Triple = Triple { elf_flags: 0x5000_1000, ..Triple::new("mipsel", "generic") };

    pub static PLATFORM: Platform = platform(
        &[O32, Triple { names: "mipsel-rela", format: Some(&Format::of(8, &ELF)), ..O32 }],
        Format { explicit_addends: false, ..Format::of(8, &ELF) },
        &Dialect::of::<Mips>(),
    );
}

/// Thumb's short load of a literal, with a label where the built-in row has an offset.
#[allow(dead_code, unused_imports)]
mod literals {
    use super::{Dialect, Format, Platform, Triple, fixups, platform};
    use tablature_isa_macros::prelude::*;

    registers! { GPR = 0: R0 R1; }
    features! { DSP = "dsp"; }
    kinds! {
        Gpr   = Kind::register(GPR, "r0..1", 3);
        Ahead = Kind::unsigned(8).scaled(2).label().biased(4).with_aligned_pc(2);
    }
    sizes! { W: Gpr [I32]; }
    instruction_set! { pub struct Literals: "literals"; strict; files: file; }
    fixed_width! { Literals, Order::HighHalfFirst, NoCodecs }

    mod file {
        use super::*;
        encodings! { Ldr (t: Def Gpr, l: Ahead) "ldr.n {t}, {l}" = "01001 t l" => LOADS; }
    }

    fixups! {
        pub static ELF;

        THM_PC8 = 11 "{}" Relative Ldr(l);
    }

    pub static PLATFORM: Platform =
        platform(&[Triple::new("thumbv7m", "generic")], Format::of(40, &ELF), &Dialect::of::<Literals>());
}

const BASE: u64 = 0x1000;

fn options(triple: &str) -> Options {
    static PLATFORMS: &[&Platform] = &[&mips::PLATFORM, &literals::PLATFORM];
    let mut options = Options::default();
    (options.choice.platforms, options.choice.triple) = (PLATFORMS, Some(triple.into()));
    options
}

fn object(triple: &str, text: &str) -> driver::Result<Vec<u8>> {
    Ok(driver::assemble(text.as_bytes(), &options(triple))?.into_elf()?.to_vec())
}

fn image(triple: &str, text: &str, symbols: &[(&str, u64)]) -> driver::Result<Vec<u8>> {
    let mut resolve = |name: &[u8]| symbols.iter().find(|it| it.0.as_bytes() == name).map(|it| it.1);
    driver::assemble(text.as_bytes(), &options(triple))?.into_image(BASE, &mut resolve)
}

fn text_of(file: &[u8]) -> Vec<u8> {
    object::File::parse(file).unwrap().section_by_name(".text").unwrap().data().unwrap().into()
}

fn linked(object: &Path, symbols: &[(&str, u64)]) -> Vec<u8> {
    let output = object.with_extension("elf");
    let definitions = symbols.iter().map(|(name, value)| format!("--defsym={name}={value}"));
    let options = ["--fatal-warnings", "-e0", "--image-base=0", &format!("-Ttext={BASE:#x}"), "-o"];
    run(Command::new("ld.lld-22").args(options).args([&output, object]).args(definitions));
    text_of(&std::fs::read(output).unwrap())
}

/// Our object must link to what LLVM's does, and our flat image must be that too.
fn check_against_llvm(triple: &str, preamble: &str, text: &str, symbols: &[(&str, u64)]) {
    let scratch = Scratch::default();
    let (source, theirs) = (scratch.write("text.s", format!("{preamble}\n{text}\n")), scratch.path("theirs.o"));
    run(Command::new("llvm-mc-22").args(["-filetype=obj", "-triple", triple, "-o"]).args([&theirs, &source]));
    let expected = linked(&theirs, symbols);
    assert_eq!(linked(&scratch.write("ours.o", object(triple, text).unwrap()), symbols), expected);
    assert_eq!(image(triple, text, symbols).unwrap(), expected);
}

/// The pairs cross, share a low part, come low part first, and carry into their high parts or do not.
const PAIRS: &str = "start:
    lui $2, %hi(x + 0x7ff0)
    lui $3, %hi(x - 0x12345)
    lui $1, %hi(y)
    lw $3, %lo(x - 0x12345)($3)
    addiu $2, $2, %lo(x + 0x7ff0)
    addiu $1, $1, %lo(y)
    lui $2, %hi(x + 0x7ff0)
    lw $2, %lo(x + 0x28000)($2)
    lui $2, %hi(x + 0x28000)
    beq $2, $3, near + 8
    nop
    beq $2, $3, start
    nop";

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn high_and_low_parts_share_an_addend() {
    for x in [0x1234_0004, 0x1234_0010, 0x1234_8000, 0xffff_fff0] {
        check_against_llvm("mipsel", ".set noreorder\n.set noat", PAIRS, &[("x", x), ("y", 0x8000), ("near", 0x400)]);
    }
}

#[test]
fn each_high_part_comes_just_before_its_low_part() {
    let order = |triple| {
        let bytes = object(triple, PAIRS).unwrap();
        let file = object::File::parse(&bytes[..]).unwrap();
        file.section_by_name(".text").unwrap().relocations().map(|it| it.0 / 4).collect::<Vec<_>>()
    };
    assert_eq!(order("mipsel"), [1, 3, 0, 6, 4, 2, 5, 8, 7, 9]);
    // This triple's format has explicit addends.
    assert_eq!(order("mipsel-rela"), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    let alone = "lui $2, %hi(x + 4); lw $2, %lo(x)($2)";
    assert!(object("mipsel", alone).unwrap_err().to_string().contains("lacks its low part"));
    assert!(object("mipsel-rela", alone).is_ok());
}

fn compile(target: &Target, platform: &Platform, text: &str) -> Result<Code, String> {
    let mut unit = Unit::read(Syntax::Tir, text, platform)?;
    let mut context = Context::new();
    context.compile(target, &unit.module, &mut unit.functions[0]).cloned().map_err(|error| error.to_string())
}

const EMPTY: &str = "tir 1\nfunction @f() {\n    return\n}\n";

#[test]
fn placed_code_has_its_high_part_rounded() {
    static BACKEND: Backend = Backend {
        emit: |e, _| {
            e.use_relocations(mips::ELF.numbers());
            [(mips::rows::Lui.first, Purpose::High), (mips::rows::Lw.first, Purpose::Low)].into_iter().try_for_each(
                |(row, part)| {
                    e.relocate_row(row, Relocated::new(part, Referent::Symbol(Symbol::of(0)), 0x7ff0))?;
                    e.encode(|bytes| mips::encode(row, &[2, 0, 0, 0, 0, 0, 0, 0], bytes))
                },
            )
        },
        extras: Extras::NONE,
        ..aarch64::BACKEND
    };
    let (code, mut memory) = (compile(&Target::new(&BACKEND), &aarch64::PLATFORM, EMPTY).unwrap(), [0; 64]);
    let size = code.place(&mips::PLATFORM.linking(), &mut memory, BASE, &mut |_| Some(0x1234_0014)).unwrap();
    assert_eq!(memory[size - 8..size], image("mipsel", "lui $2, 0x1235; lw $2, -0x7ffc($0)", &[]).unwrap());
}

#[test]
fn a_branch_reaches_from_its_biased_pc_and_may_have_a_delay_slot() {
    let [form] = mips::reaches(&MachineInst::new(mips::rows::Beq.first, [])) else { panic!() };
    assert_eq!((form.least, form.most, form.size), (4 - 0x2_0000, 0x2_0000, 8));
    let links = |to: u64| image("mipsel", "beq $0, $0, far", &[("far", BASE + to)]).is_ok();
    assert_eq!([0x2_0000, 0x2_0004, 6].map(links), [true, false, false]);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn a_label_may_count_from_an_aligned_pc() {
    let (scratch, text) =
        (Scratch::default(), "ldr.n r0, 1f\nldr.n r1, 1f\nldr.n r0, 2f\nldr.n r1, 2f\n1: .zero 1020\n2:\n");
    let (source, theirs) = (scratch.write("text.s", format!(".syntax unified\n{text}")), scratch.path("theirs.o"));
    run(Command::new("llvm-mc-22").args(["-filetype=obj", "-triple", "thumbv7m", "-o"]).args([&theirs, &source]));
    let expected = text_of(&std::fs::read(theirs).unwrap());
    assert_eq!(image("thumbv7m", text, &[]).unwrap(), expected);
    let outside = text.replace("1f", "one").replace("2f", "two");
    assert_eq!(image("thumbv7m", &outside, &[("one", BASE + 8), ("two", BASE + 1028)]).unwrap(), expected);

    let machine = options("thumbv7m").choice.machine(&Default::default()).unwrap();
    let lines: Vec<_> = machine.disassemble(&expected[..4], BASE).filter_map(|line| line.text).collect();
    assert_eq!(lines, ["ldr.n r0, 0x1008", "ldr.n r1, 0x1008"]);
    assert!(object("thumbv7m", "ldr.n r0, 1f; .zero 4; 1:").unwrap_err().to_string().contains("not aligned"));
    assert!(image("thumbv7m", "ldr.n r0, one", &[("one", BASE + 6)]).is_err());
}

#[test]
fn a_purpose_and_a_row_give_the_type_and_the_bias() {
    static THUMB: Backend = Backend {
        emit: |e, _| {
            e.relocate_row(isa::thumb::rows::Bl.first, Relocated::call(Symbol::of(0)))?;
            e.relocate_row(isa::thumb::rows::Movt.first, Relocated::new(Purpose::High, Referent::Code, 6))?;
            e.relocate_number(e.offset(), 4, Relocated::to(Purpose::ThreadOffset, Symbol::of(0)))
        },
        ..thumb::BACKEND
    };
    static AARCH64: Backend = Backend {
        emit: |e, _| {
            use isa::aarch64::{B, Q, X, rows};
            let low = Relocated::to(Purpose::Low, Symbol::of(0));
            let all = [rows::AddI.at(X), rows::Ldr.at(B), rows::Ldr.at(X), rows::Str.at(Q)];
            all.into_iter().try_for_each(|row| e.relocate_row(row, low))?;
            if e.target.pic { e.relocate_row(rows::Ldur.at(X), low) } else { Ok(()) }
        },
        ..aarch64::BACKEND
    };
    let relocations = |target: Target, platform| {
        let code = compile(&target, platform, EMPTY)?;
        Ok::<Vec<_>, String>(code.relocations.iter().map(|it| (it.kind, it.addend)).collect())
    };
    assert_eq!(relocations(Target::new(&THUMB), &thumb::PLATFORM).unwrap(), [(10, -4), (48, 6), (108, 0)]);
    let mut target = Target::new(&AARCH64);
    assert_eq!(relocations(target, &aarch64::PLATFORM).unwrap(), [(277, 0), (278, 0), (286, 0), (299, 0)]);
    target.pic = true;
    assert!(relocations(target, &aarch64::PLATFORM).unwrap_err().contains("no relocation"));
}

#[test]
fn a_copy_of_a_back_end_keeps_its_relocations() {
    static OWN_PROLOGUE: Backend = Backend { prologue: |_| Ok(()), ..aarch64::BACKEND };
    static NO_EXTRAS: Backend = Backend { extras: Extras::NONE, ..aarch64::BACKEND };
    let text = "tir 1\ndeclare data @d\nfunction @f() -> ptr {\n    return @d\n}\n";
    for backend in [&OWN_PROLOGUE, &NO_EXTRAS] {
        assert_eq!(compile(&Target::new(backend), &aarch64::PLATFORM, text).unwrap().relocations.len(), 2);
    }
}

#[test]
fn a_jump_table_refuses_a_relocation_of_the_wrong_sort() {
    /// The target's number for its ABI stands for the relocation's type.
    static BACKEND: Backend = Backend {
        emit: |e, inst| match inst.row == isa::x86_64::rows::TableAddr.first {
            true => e.jump_table(e.target.abi as u16, 0).map(drop),
            false => (x86_64::BACKEND.emit)(e, inst),
        },
        ..x86_64::BACKEND
    };
    let cases = (0..8).map(|case| format!("{case}: b{case}")).collect::<Vec<_>>().join(", ");
    let blocks: String = (0..9).map(|case| format!("b{case}:\n    return {}\n", case * case * case)).collect();
    let text = format!("tir 1\nfunction @f(%x: i32) -> i32 {{\n    switch %x, [{cases}], b8\n{blocks}}}\n");
    let with = |kind| {
        let mut target = Machine::named("x86_64").unwrap().target();
        (target.backend, target.abi) = (&BACKEND, kind);
        compile(&target, &x86_64::PLATFORM, &text)
    };
    let (pc32, abs32, pc64) = (2, 10, 24);
    assert_eq!(with(pc32).unwrap().data_relocations.len(), 8);
    for wrong in [abs32, pc64, 999] {
        assert!(with(wrong).unwrap_err().contains("no 32-bit distance"));
    }
}
