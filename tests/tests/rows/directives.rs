//! The directives: against GNU as, and on bad input.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use object::read::{Object, ObjectSection, ObjectSymbol, RelocationTarget};
use tablature_lower::assemble::Remarks;
use tablature_lower::driver::{self, Options};
use tablature_tests::Scratch;

use crate::llvm::run;

const X86: &str = "x86_64-linux";
const A64: &str = "aarch64-linux";
const THUMB: &str = "thumbv7em-none-eabihf";

/// Each target's triple, its own input, GNU as, and what its text starts with.
const TARGETS: [(&str, &str, &str, &str); 3] = [
    (X86, "x86_64.s", "as", ""),
    (A64, "aarch64.s", "aarch64-linux-gnu-as", ""),
    (THUMB, "thumb.s", "arm-none-eabi-as -mthumb -mcpu=cortex-m4 -mfpu=fpv4-sp-d16", ".syntax unified\n"),
];

fn options(triple: &str) -> Options {
    let mut options = Options::default();
    options.choice.triple = Some(triple.into());
    options
}

fn assemble(triple: &str, text: &str, files: &[(&str, &str)]) -> driver::Result<(Vec<u8>, Remarks)> {
    let mut load =
        |name: &[u8]| Ok(files.iter().find(|file| file.0.as_bytes() == name).ok_or("no such file")?.1.into());
    let (compiled, remarks) = driver::assemble_with(text.as_bytes(), &options(triple), &mut load)?;
    Ok((compiled.into_elf()?.to_vec(), remarks))
}

fn section(file: &[u8], name: &str) -> Vec<u8> {
    object::File::parse(file).unwrap().section_by_name(name).unwrap().data().unwrap().into()
}

fn input(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rows/inputs/directives").join(name)).unwrap()
}

/// What `dump` says of our object and of GNU as's.
fn both<T>(target: (&str, &str, &str, &str), text: &str, dump: impl Fn(&Path) -> T) -> [T; 2] {
    let ((triple, _, gnu, preamble), scratch) = (target, Scratch::default());
    let (text, mut words) = (format!("{preamble}{text}"), gnu.split(' '));
    let ours = scratch.write("ours.o", assemble(triple, &text, &[]).unwrap_or_else(|it| panic!("{triple}: {it}")).0);
    let (source, theirs) = (scratch.write("text.s", text), scratch.path("theirs.o"));
    run(Command::new(words.next().unwrap()).args(words).arg("-o").args([&theirs, &source]));
    [dump(&ours), dump(&theirs)]
}

/// The loaded sections, their relocations and the global symbols, each as a line.
fn contents(path: &Path) -> Vec<String> {
    let bytes = fs::read(path).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let home = |symbol: &object::Symbol| match symbol.section_index() {
        Some(index) => file.section_by_index(index).unwrap().name().unwrap().into(),
        None => format!("{:?}", symbol.section()),
    };
    let mut lines = Vec::new();
    for symbol in file.symbols().filter(|symbol| symbol.is_global()) {
        let (name, flags) = (symbol.name().unwrap(), symbol.flags());
        lines.push(format!("{name}: {} {:#x} {} {flags:?}", home(&symbol), symbol.address(), symbol.size()));
    }
    let is_loaded =
        |it: &object::Section| matches!(it.flags(), object::SectionFlags::Elf { sh_flags, .. } if sh_flags.0 & 2 != 0);
    for section in file.sections().filter(|section| is_loaded(section) && section.size() > 0) {
        let (name, data) = (section.name().unwrap(), section.data().unwrap());
        lines.push(format!("{name}: {:?} {:?} {} {data:02x?}", section.kind(), section.flags(), section.size()));
        for (offset, relocation) in section.relocations() {
            let RelocationTarget::Symbol(index) = relocation.target() else { panic!("{relocation:?}") };
            let (symbol, addend) = (file.symbol_by_index(index).unwrap(), relocation.addend());
            let target = match symbol.is_global() {
                true => (symbol.name().unwrap().into(), addend),
                false => (home(&symbol), addend + symbol.address() as i64),
            };
            lines.push(format!("{name}+{offset:#x}: {:?} {target:?}", relocation.flags()));
        }
    }
    lines.sort();
    lines
}

#[test]
#[ignore = "needs GNU as for each target"]
fn objects_say_what_those_of_gnu_as_do() {
    for target in TARGETS {
        for name in ["macros.s", "data.s", "sections.s", "symbols.s", target.1] {
            let [ours, theirs] = both(target, &input(name), contents);
            ours.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{} {name}", target.0));
            assert_eq!(ours.len(), theirs.len(), "{} {name}", target.0);
        }
    }
}

#[test]
#[ignore = "needs GNU as for each target"]
fn what_is_easily_misread_means_what_it_does_to_gnu_as() {
    let [x86, aarch64, thumb] = TARGETS;
    for (target, text) in [
        (x86, ".macro m a b=0; mov $\\a, %eax; add $\\b, %eax; .endm; m 1 -2; m 1 +2"),
        (x86, r#".macro m n; .asciz "done\n.\"\n$", "\n"; .byte \n; .endm; m 5"#),
        (x86, r#".macro m r; .asciz "\\"; .byte \r; .asciz "\r.x"; .endm; m 5"#),
        (x86, ".weak alias; .set alias, import; .quad alias + 8; call alias"),
        (x86, ".weak alias; .set alias, one; .quad alias; .set alias, two; .quad alias"),
        (aarch64, "bic w0, w0, #0x80000000; and w0, w0, #~(1 << 31); mov w0, #~0x80000000; mov wsp, #1"),
        (thumb, "and r0, r0, #~0xffffff00"),
        (thumb, ".syntax divided; add r0, r1, #-1; sub r0, #-100; lsl r0, r1, #0"),
        (thumb, ".cpu cortex-m0; .weak w; w: nop; beq w; adds r0, #-100; add sp, #-8"),
        (thumb, ".cpu cortex-m23; ldr r0, =1; ldr r0, =0xff00ff00; mov r0, #1000; udiv r0, r1, r2; b far; .p2align 3"),
    ] {
        let [ours, theirs] = both(target, &format!("{text}\n"), contents);
        assert_eq!(ours, theirs, "{text}");
    }
}

#[test]
fn what_would_do_something_else_than_it_says_is_refused() {
    for (triple, text, message) in [
        (THUMB, ".syntax divided; add r0, #1000", "no form"),
        (THUMB, ".cpu cortex-m0; mov r0, #1", "no form"),
        (THUMB, ".weak w; cbz r0, w; nop; nop; w: nop", "`w` as a symbol for the linker"),
        (THUMB, "and r0, r0, #-0x100000001", "no form"),
        (A64, "and w0, w0, #-0x100000002", "no form"),
        (A64, ".byte 1; .inst 0xd503201f", "a multiple of 4 bytes"),
    ] {
        let error = assemble(triple, text, &[]).map(drop).expect_err(text).to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_weak_alias_of_a_compiled_function_is_left_to_the_linker() {
    let text = "module asm \".weak hook; .set hook, usual; .data; .quad hook\"\ndefine void @usual() {\nret void\n}\n";
    let scratch = Scratch::default();
    let compiled = driver::compile(text.as_bytes(), &options(X86)).unwrap();
    let lines = contents(&scratch.write("own.o", compiled.into_elf().unwrap().to_vec()));
    assert!(lines.iter().any(|line| line.starts_with(".data+0x0") && line.contains("hook")), "{lines:#?}");
}

#[test]
#[ignore = "needs GNU as for each target, and llvm-dwarfdump-22"]
fn frames_unwind_as_gnu_as_describes_them() {
    let registers = [("%rbp", "rip"), ("x29", "d8"), ("r7", "d8")];
    for (target, (base, other)) in TARGETS.into_iter().zip(registers) {
        let text = input("frames.s").replace("BASE", base).replace("OTHER", other);
        let [ours, theirs] = both(target, &text, |path| {
            let dump = run(Command::new("llvm-dwarfdump-22").args(["--eh-frame", "--debug-frame"]).arg(path));
            // The rules that hold at each address, under the range and the common entry of each function.
            let (mut commons, mut common, mut lines) = (BTreeMap::<_, String>::new(), "", Vec::new());
            for line in dump.lines() {
                if line.ends_with(" CIE") {
                    commons.insert(&line[..8], String::new());
                    common = &line[..8];
                } else if ["Augmentation:", "alignment", "Return address"].iter().any(|it| line.contains(it)) {
                    commons.get_mut(common).unwrap().push_str(line);
                } else if let Some((_, entry)) = line.split_once("FDE cie=") {
                    let [start, end] = [12..20, 23..31].map(|at| u32::from_str_radix(&entry[at], 16).unwrap());
                    lines.push(format!("{} {}", commons[&entry[..8]], end.wrapping_sub(start)));
                } else if let Some((_, rules)) = line.split_once(": CFA=") {
                    lines.push(rules.into());
                }
            }
            lines
        });
        assert!(ours.len() > 20, "{ours:?}");
        assert_eq!(ours, theirs, "{}", target.0);
    }
}

#[test]
#[ignore = "needs GNU as for each target, and llvm-dwarfdump-22"]
fn line_tables_have_the_rows_of_gnu_as() {
    for (target, first) in TARGETS.into_iter().zip([".file 0 \"/source\" \"main.c\"\n", "", ""]) {
        let [ours, theirs] = both(target, &(first.to_owned() + &input("lines.s")), |path| {
            let dump = |option| run(Command::new("llvm-dwarfdump-22").arg(option).arg(path));
            let rows =
                dump("--debug-line").lines().filter(|line| line.starts_with("0x")).collect::<Vec<_>>().join("\n");
            // A lookup needs a unit, which the text does not have.
            let found = run(Command::new("llvm-addr2line-22").args(["0", "-e"]).arg(path));
            (rows, found, section(&fs::read(path).unwrap(), ".data"))
        });
        assert!(ours.0.lines().count() > 8 && ours.1.contains("main.c:10"), "{ours:?}");
        assert_eq!(ours, theirs, "{}", target.0);
    }
}

#[test]
#[ignore = "needs readelf"]
fn build_attributes_replace_those_of_the_machine() {
    let text =
        ".cpu cortex-m33\n.eabi_attribute Tag_ABI_VFP_args, 3\n.eabi_attribute 30, 2\n.eabi_attribute 67, \"2.10\"";
    let scratch = Scratch::default();
    let listing =
        run(Command::new("readelf").arg("-A").arg(scratch.write("a.o", assemble(THUMB, text, &[]).unwrap().0)));
    for line in [
        "conformance: \"2.10\"",
        "VFP_args: compatible",
        "goals: Aggressive Speed",
        "CPU_arch: v8-M.main",
        "FP_arch: VFPv4",
    ] {
        assert!(listing.contains(line) && listing.matches(line.split(' ').next().unwrap()).count() == 1, "{listing}");
    }
}

#[test]
fn files_are_included_as_text_and_as_bytes() {
    let files =
        [("defs", ".macro pair a\n.byte \\a, \\a\n.endm\n.include \"more\""), ("more", "N = 7"), ("raw", "abcdef")];
    let text = ".include \"defs\"\npair N\n.incbin \"raw\"\n.incbin \"raw\", 4\n.incbin \"raw\", 1, 2";
    assert_eq!(section(&assemble(X86, text, &files).unwrap().0, ".text"), b"\x07\x07abcdefefbc");

    let files =
        [("outer", "nop\n.include \"inner\""), ("inner", "\n\nfrob"), ("ring", ".include \"ring\""), ("raw", "ab")];
    for (text, expected) in [
        ("nop\n.include \"outer\"", "in inner:3: `frob`: unknown instruction"),
        ("nop\n.include \"ring\"", "nest 100 deep"),
        ("nop\n.include \"absent\"", "cannot read \"absent\": no such file"),
        ("nop\n.incbin \"raw\", 1, 2", "has only 2 bytes"),
    ] {
        let error = assemble(X86, text, &files).unwrap_err();
        assert!(error.message.contains(expected) && error.offset == Some(4), "{text}: {error:?}");
    }
}

#[test]
fn warnings_and_prints_come_once() {
    let (_, remarks) = assemble(X86, "jmp 1f\n.warning \"old\"\n.print \"hello\"\n.fail 500\n1:", &[]).unwrap();
    let warnings: Vec<_> = remarks.warnings.iter().map(|it| (it.offset(), it.to_string())).collect();
    assert_eq!(warnings, [(7, "old".into()), (37, "`.fail 500` was reached".into())]);
    assert_eq!(remarks.printed, "hello\n");
    let (_, remarks) = assemble(THUMB, ".weak irq\n.thumb_set irq, elsewhere", &[]).unwrap();
    assert!(remarks.warnings[0].to_string().starts_with("`irq` is not exported"), "{remarks:?}");
}

#[test]
fn a_number_whose_length_feeds_back_settles() {
    // With one byte the distance is 128, and with two it is 127.
    let text = ".data\n.byte 0\n.uleb128 2f - 1f\n1: .skip 125\n.balign 2\n.skip 2\n2:";
    assert_eq!(section(&assemble(X86, text, &[]).unwrap().0, ".data")[1..3], [0xff, 0]);
}

#[test]
fn what_module_assembly_says_of_symbols_reaches_each_output() {
    let text = format!(
        "target triple = \"{X86}\"\nmodule asm \".globl limit; limit = 0x1234\"\nmodule asm \".symver old, old@V1\"\n\
         @limit = external global i8\n@old = external global i8\n@table = global [2 x ptr] [ptr @limit, ptr @old]"
    );
    let compiled = || driver::compile(text.as_bytes(), &Options::default()).unwrap();
    let image = compiled().into_image(0, &mut |name| (name == b"old").then_some(7)).unwrap();
    assert_eq!(image, [0x1234u64, 7].map(u64::to_le_bytes).concat());
    for bytes in
        [compiled().into_elf().unwrap().to_vec(), assemble(X86, &compiled().into_assembly().unwrap(), &[]).unwrap().0]
    {
        let file = object::File::parse(&*bytes).unwrap();
        assert_eq!(file.symbol_by_name("limit").unwrap().address(), 0x1234);
        assert!(file.symbol_by_name("old@V1").unwrap().is_undefined() && file.symbol_by_name("old").is_none());
    }
}

#[test]
fn inline_assembly_jumps_over_its_later_subsections() {
    let call = r#"call void asm sideeffect "nop; .subsection 1; int3; .previous; nop", ""()"#;
    let text = format!("define void @f() {{ {call} ret void }}");
    let object = driver::compile(text.as_bytes(), &options(X86)).unwrap().into_elf().unwrap().to_vec();
    assert_eq!(section(&object, ".text"), [0x90, 0x90, 0xeb, 1, 0xcc, 0xc3]);
}

#[test]
fn a_wrong_directive_says_what_and_where() {
    // The statement at fault is the last.
    let cases = [
        (X86, ".equiv a, 1\n.equiv a, 1", "`a` is defined twice"),
        (X86, "a:\n.set a, 1", "`a` is defined twice"),
        (X86, ".eqv a, b\n.eqv b, a\n.long a", "nest 64 deep"),
        (X86, ".globl a\na = b - c", "can be exported"),
        (X86, ".macro m a:req\n.endm\nm", "needs its argument `a`"),
        (X86, ".macro m a\n.endm\nm 1, 2", "too many arguments"),
        (X86, ".exitm", "is in no macro"),
        (X86, ".endr", "ends no block"),
        (X86, ".if 0\n.else\n.else", "follows `.else`"),
        (X86, ".err", "`.err` was reached"),
        (X86, "nop\n.ascii \"open", "does not end"),
        (X86, ".struct 0\n.byte 1", "only zeros"),
        (X86, ".byte 1\n.balignw 4, 1", "cannot be filled"),
        (X86, ".section .a, \"q\"", "the section flag `q`"),
        (X86, ".stabs \"a\", 1, 2, 3, 4", "`.stabs` is not supported"),
        (X86, ".reloc ., R_X86_64_64, a", "past the end"),
        (X86, ".loc 1 1", "no `.file` has the number 1"),
        (X86, ".file 1 \"a\"\n.loc 1 1 view .L1\n.loc 1 2 view 0", "the view here is not 0"),
        (X86, "nop\n.cfi_startproc", "has no `.cfi_endproc`"),
        (X86, ".thumb_set a, 1", "`.thumb_set` is not supported"),
        (A64, ".unreq never", "names no register"),
        (THUMB, ".save {r4}", "has no `.fnstart`"),
        (THUMB, ".fnstart", "has no `.fnend`"),
        (THUMB, ".eabi_attribute Tag_CPU_name, 1", "does not take these values"),
    ];
    for (triple, text, expected) in cases {
        let error = assemble(triple, text, &[]).unwrap_err();
        assert!(error.message.contains(expected), "{text}: {error}");
        assert_eq!(error.offset.map(|offset| text[offset..].contains('\n')), Some(false), "{text}");
    }
}

#[test]
fn damaged_directives_are_run_or_refused() {
    let (mut random, mut refused) = (crate::samples::Random(7), 0);
    let damage = ["", "\"", "\\", "(", ",", ":", "=", "-", "%", "<", "&", "\n", "é", "0x7fffffffffffffff", "."];
    let names = ["macros.s", "data.s", "sections.s", "symbols.s", "frames.s", "lines.s"];
    for (triple, name) in names.map(|name| (X86, name)).into_iter().chain(TARGETS.map(|target| (target.0, target.1))) {
        let text = input(name).replace("BASE", "6").replace("OTHER", "16");
        for _ in 0..60 {
            let (mut text, at) = (text.clone(), random.below(text.len() - 2));
            let at = at + text[at..text.len() - 2].find(|letter| letter != ' ').unwrap_or(0);
            text.replace_range(at..at + random.below(3), damage[random.below(damage.len())]);
            refused += usize::from(assemble(triple, &text, &[]).is_err());
        }
    }
    assert!((200..520).contains(&refused), "{refused}");
}
