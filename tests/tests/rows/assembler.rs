//! The text assembler: against `llvm-mc`, through a linker, and on bad input.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tablature_lower::assemble::{list_object, list_with_symbols};
use tablature_lower::driver::{self, Options};

use crate::llvm::run;

const X86: &str = "x86_64-linux";
const A64: &str = "aarch64-linux";
const ARMV7: &str = "armv7-linux-gnueabihf";
const THUMB: &str = "thumbv7em-none-eabihf";

fn object(triple: &str, text: impl AsRef<[u8]>) -> driver::Result<Vec<u8>> {
    let mut options = Options::default();
    options.choice.triple = Some(triple.into());
    Ok(driver::assemble(text.as_ref(), &options)?.into_elf()?.to_vec())
}

fn input(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rows/inputs").join(name)
}

/// The contents and the symbols of what an object links to.
fn linked(object: &Path) -> [String; 2] {
    let image = object.with_extension("elf");
    run(Command::new("ld.lld-22").args(["--no-relax", "--omagic", "-e0", "-o"]).args([&image, object]));
    let contents = run(Command::new("llvm-objdump-22").args(["-s", "-j.text", "-j.data", "-j.rodata"]).arg(&image));
    // Constants that no other file can see are left out of our symbol table.
    let symbols = run(Command::new("llvm-nm-22").arg("-S").arg(&image));
    let symbols = symbols.split_inclusive('\n').filter(|line| !line.contains(" a ")).collect();
    [contents.split_once("Contents").unwrap().1.into(), symbols]
}

#[test]
#[ignore = "needs llvm-mc-22, ld.lld-22, llvm-objdump-22 and llvm-nm-22"]
fn files_link_to_what_llvm_makes_of_them() {
    for (triple, own) in [(X86, "x86_64.s"), (A64, "aarch64.s"), (THUMB, "thumb.s"), (ARMV7, "armv7.s")] {
        for name in ["shared.s", own] {
            let [ours, theirs] = ["ours", "llvm"]
                .map(|by| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{triple}-{name}-{by}.o")));
            fs::write(&ours, object(triple, fs::read(input(name)).unwrap()).unwrap()).unwrap();
            let cpu = if triple == THUMB { "-mcpu=cortex-m4" } else { "-mcpu=generic" };
            run(Command::new("llvm-mc-22")
                .args(["-filetype=obj", "-triple", triple, cpu, "-o"])
                .args([&theirs, &input(name)]));
            for (ours, theirs) in linked(&ours).iter().zip(linked(&theirs)) {
                ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{triple} {name}"));
                assert_eq!(*ours, theirs, "{triple} {name}");
            }
        }
    }
}

#[test]
#[ignore = "needs llvm-mc-22 and llvm-dwarfdump-22"]
fn frames_unwind_as_llvm_describes_them() {
    let text = "f: .cfi_startproc; push %rbp; .cfi_adjust_cfa_offset 8; .cfi_rel_offset %rbp, 0; mov %rsp, %rbp
        .cfi_def_cfa_register %rbp; .skip 70; .cfi_offset 3, -24; .cfi_remember_state; pop %rbp; .cfi_def_cfa %rsp, 8
        .cfi_same_value %rbx; ret; .cfi_restore_state; ud2; .cfi_endproc\n";
    let [source, ours, theirs] =
        ["s", "o", "llvm.o"].map(|ending| Path::new(env!("CARGO_TARGET_TMPDIR")).join("frames").with_extension(ending));
    fs::write(&source, text).unwrap();
    fs::write(&ours, object(X86, text).unwrap()).unwrap();
    run(Command::new("llvm-mc-22").args(["-filetype=obj", "-triple", X86, "-o"]).args([&theirs, &source]));
    let [ours, theirs] = [ours, theirs].map(|object| {
        let dump = run(Command::new("llvm-dwarfdump-22").arg("--eh-frame").arg(object));
        dump.lines().filter(|line| line.contains(": CFA=")).map(String::from).collect::<Vec<_>>()
    });
    assert!(ours.len() > 4);
    assert_eq!(ours, theirs);
}

#[test]
fn line_ends_and_tabs_change_nothing() {
    let text = fs::read_to_string(input("thumb.s")).unwrap();
    let saved = format!("\u{feff}{}", text.replace("        ", "\t").replace('\n', " \r\n\r\n"));
    assert_eq!(object(THUMB, saved.replace('\n', "")), object(THUMB, &text));
    assert_eq!(object(THUMB, saved), Ok(object(THUMB, text).unwrap()));
}

#[test]
fn an_object_is_listed_by_section_and_symbol() {
    let text = ".thumb_func\nf: it eq; addeq r0, #1; bne f; ldr r0, =0x12345678; .inst 0xb620";
    let expected = "section .text:\nf:\n0:\t08 bf\tit eq\n2:\t01 30\taddeq r0, #1\n4:\tfc d1\tbne 0x0\n\
        6:\t01 48\tldr r0, [pc, #4]\n8:\t20 b6\t(unknown)\na:\t00 00\t.byte 0x00, 0x00\nc:\t78 56 34 12\t.long 0x12345678\n";
    assert_eq!(list_object(&object(THUMB, text).unwrap(), &Default::default()).unwrap(), expected);
}

#[test]
fn an_error_says_what_and_where() {
    // The statement at fault is the last.
    let cases = [
        (X86, "nop\nfrob %eax", "unknown instruction"),
        (X86, "main: nop\n.globl main\u{a0}# entry", "is no name"),
        (X86, "addl %rax, %rbx", "`addl %rax, %rbx`"),
        (X86, "inc (%rax)", "size of the memory operand"),
        (X86, "mov %ah, %r8b", "no form"),
        (X86, ".intel_syntax\nmov eax, symbol", "no form"),
        (X86, "x:\nx:", "`x` is defined twice"),
        (X86, "jmp 1f", "no label with that number"),
        (X86, ".byte 256", "does not fit in 8 bits"),
        (X86, ".long 1 / 0", "division by zero"),
        (X86, ".long a * 2", "known before linking"),
        (X86, ".incbin \"x\"", "no files can be read"),
        (X86, ".code32", "32-bit x86"),
        (X86, ".bss\n.byte 1", "only zeros"),
        (X86, ".space 1 << 40", "past a limit"),
        (X86, ".macro m\nm\n.endm\nm", "past a limit"),
        (X86, ".if 1", "`.if` has no `.endif`"),
        (A64, "1: .space 1 << 15\nnop\ntbz x0, 1, 1b", "out of reach"),
        (A64, ".byte 0\nnop", "multiple of 4"),
        (A64, "ldadd x0, x1, [x2]", "the feature `lse`"),
        (THUMB, "it eq\nmovne r0, r1", "IT block's condition"),
        (THUMB, "cbz r0, elsewhere", "`elsewhere`"),
        (THUMB, ".arm", "A32"),
    ];
    for (triple, text, expected) in cases {
        let error = object(triple, text).unwrap_err();
        assert!(error.message.contains(expected), "{text}: {error}");
        assert_eq!(error.offset, Some(text.rfind('\n').map_or(0, |end| end + 1)), "{text}");
    }
}

#[test]
fn damaged_files_are_assembled_or_refused() {
    let (mut random, mut refused) = (crate::samples::Random(4), 0);
    let damage =
        ["", "\"", "\\", "(", ")", ",", ":", "=", "-", "@", "%", "'", "\n", "é", "0x7fffffffffffffff", "*.", "/*"];
    for (triple, name) in [(X86, "shared.s"), (X86, "x86_64.s"), (A64, "aarch64.s"), (THUMB, "thumb.s")] {
        let text = fs::read_to_string(input(name)).unwrap();
        let lines: Vec<_> = text.lines().collect();
        for _ in 0..500 {
            let mut part = lines[random.below(lines.len())..]
                .iter()
                .take(3)
                .map(|line| line.trim())
                .collect::<Vec<_>>()
                .join("\n")
                .into_bytes();
            let at = random.below(part.len().max(1));
            part.splice(at..(at + random.below(3)).min(part.len()), damage[random.below(damage.len())].bytes());
            match object(triple, &part) {
                Ok(mut object) => {
                    let at = random.below(object.len());
                    object[at] = random.next() as u8;
                    refused += usize::from(list_with_symbols(&object, &Default::default()).is_err());
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!((500..2000).contains(&refused));
}

#[test]
#[ignore = "needs clang-22, ld.lld-22 and qemu-user"]
fn inline_assembly_runs() {
    let targets = [
        (X86, "qemu-x86_64", "_start: call main; mov %eax, %edi; mov $60, %eax; syscall"),
        (A64, "qemu-aarch64", "_start: bl main; mov x8, 93; svc 0"),
        (THUMB, "qemu-arm", ".thumb_func; _start: bl main; movs r7, #1; svc 0"),
        (ARMV7, "qemu-arm", "_start: bl main; mov r7, #1; svc 0"),
    ];
    let builds = [("inline.c", "-O0"), ("inline.c", "-O2"), ("sharing.c", "-O0"), ("sharing.c", "-O2")];
    for ((triple, emulator, start), (file, level)) in targets.into_iter().flat_map(|it| builds.map(|build| (it, build)))
    {
        let flags = ["-S", "-emit-llvm", "-o-", "-fno-stack-protector", level, "-target", triple];
        let text = run(Command::new("clang-22").args(flags).arg(input(file)));
        let base = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("inline-{triple}"));
        let [main, entry, program] = ["o", "start.o", "elf"].map(|ending| base.with_extension(ending));
        fs::write(&main, driver::compile(text.as_bytes(), &Options::default()).unwrap().into_elf().unwrap().to_vec())
            .unwrap();
        fs::write(&entry, object(triple, format!(".globl _start; {start}")).unwrap()).unwrap();
        run(Command::new("ld.lld-22").arg("-o").args([&program, &main, &entry]));
        let failed_line = Command::new(emulator).arg(&program).status().unwrap().code();
        assert_eq!(failed_line, Some(0), "{triple} {file} {level}");
    }
}

#[test]
fn inline_assembly_that_cannot_be_met_is_refused_by_name() {
    let crowded = format!(r#"call void asm "", "{}"({})"#, ["i"; 501].join(","), ["i32 1"; 501].join(","));
    let cases = [
        (crowded.as_str(), "at most 500 operands"),
        (r#"call void asm "frob", ""()"#, "`frob`: unknown instruction"),
        (r#"call void asm "", "y"(i32 %x)"#, "the constraint `y`"),
        (r#"call void asm "", "i"(i32 %x)"#, "cannot meet the constraint `i`"),
        (r#"call void asm "", "{rsp}"(i32 %x)"#, "the register `rsp` is reserved"),
        (r#"call void asm "", "a,{eax}"(i32 %x, i32 1)"#, "no register is left"),
        (r#"call void asm "", "~{cr3}"()"#, "the register `cr3`"),
        (r#"call void asm "", "~{rbp}"()"#, "frame pointer"),
        (r#"call void asm "inc $1", "r"(i32 %x)"#, "no operand `1`"),
        (r#"call void asm "inc ${0:z}", "r"(i32 %x)"#, "`${0:z}`"),
        (r#"call void asm "", "{st(1)}"(double 1.0)"#, "the x87 stack"),
        (r#"call void asm "", "r"(i256 1)"#, "`inlineasm` of `i256`"),
        (r#"call i64 asm "", "={@register:rbx}"()"#, "the register `rbx` must be reserved"),
        (r#"call void asm "f: nop", ""()"#, "`f`: the symbol is defined twice"),
    ];
    for (call, expected) in cases {
        let text = format!(
            "target triple = \"{X86}\"\ndefine void @f(i32 %x) \"frame-pointer\"=\"all\" {{\n  {call}\n  ret void\n}}\n"
        );
        let error = driver::compile(text.as_bytes(), &Options::default()).unwrap_err();
        assert!(error.message.contains(expected), "{call}: {error}");
    }
    let odd_pair = r#"target triple = "thumbv7em-none-eabihf"
        define void @f(i64 %x) {
            call void asm "vneg.f32 s4, s4", "{s1}"(i64 %x)
            ret void
        }"#;
    let error = driver::compile(odd_pair.as_bytes(), &Options::default()).unwrap_err();
    assert!(error.message.contains("not the low half"), "{error}");
    assert!(object(X86, "jmp f@GOTPCREL").is_err() && object(X86, "jmp f@PLT").is_ok());
}
