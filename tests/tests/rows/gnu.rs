//! Other spellings of instructions, the names of system registers, and x86's lengths, against GNU's tools.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tablature_lower::Machine;
use tablature_lower::assemble::list_object;
use tablature_lower::driver::{self, Options};
use tablature_lower::isa::aarch64;

use crate::llvm::run;

/// A triple, and GNU as for it.
type Tools = (&'static str, &'static str);
const X86: Tools = ("x86_64-linux", "x86_64-linux-gnu-as");
const A64: Tools = ("aarch64-linux", "aarch64-linux-gnu-as");
const THUMB: Tools = ("thumbv8m.main-none-eabihf", "arm-none-eabi-as");

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("gnu-{name}"))
}

fn object(triple: &str, text: &str) -> driver::Result<Vec<u8>> {
    let mut options = Options::default();
    options.choice.triple = Some(triple.into());
    Ok(driver::assemble(text.as_bytes(), &options)?.into_elf()?.to_vec())
}

/// The bytes and relocations of each section `.text.N`, by its number.
fn sections(object: &Path) -> BTreeMap<usize, String> {
    let (mut all, mut current) = (BTreeMap::<usize, String>::new(), None);
    for line in run(Command::new("llvm-objdump-22").arg("-sr").arg(object)).lines() {
        if line.ends_with(':') {
            let name = line.split_once(".text.").filter(|(before, _)| !before.contains(".rel"));
            current = name.and_then(|(_, rest)| rest.trim_end_matches([']', ':']).parse().ok());
        } else if let Some(number) = current {
            // Whether a linker may rewrite the instruction is left to the assembler.
            *all.entry(number).or_default() +=
                &line.replace("REX_GOTPCRELX", "GOTPCREL").replace("GOTPCRELX", "GOTPCREL").replace("GOT32X", "GOT32");
        }
    }
    all.into_iter().map(|(number, text)| (number, text.split_whitespace().collect::<Vec<_>>().join(" "))).collect()
}

/// Assembles each line in a section of its own, both ways.
fn compare(name: &str, (triple, gnu): Tools, preamble: &str, lines: &[&str]) {
    let placed = lines.iter().enumerate().map(|(at, line)| format!(".section .text.{at}, \"ax\"; {line}\n"));
    let text = format!("{preamble}\n{}", placed.collect::<String>());
    let [source, ours, theirs] = ["s", "ours.o", "theirs.o"].map(|ending| scratch(name).with_extension(ending));
    fs::write(&source, &text).unwrap();
    fs::write(&ours, object(triple, &text).unwrap_or_else(|error| panic!("{error}"))).unwrap();
    run(Command::new(gnu).arg("-o").args([&theirs, &source]));
    let (ours, theirs) = (sections(&ours), sections(&theirs));
    assert_eq!([ours.len(), theirs.len()], [lines.len(); 2]);
    let wrong = (0..lines.len()).filter(|at| ours[at] != theirs[at]);
    let faults: Vec<_> = wrong.map(|at| format!("{}: {}, not {}", lines[at], ours[&at], theirs[&at])).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs llvm-objdump-22 and GNU as for each target"]
fn spellings_assemble_as_in_gnu_as() {
    let thumb = ".arch armv8-m.main; .arch_extension dsp; .fpu fpv5-d16; .thumb; .syntax";
    let files = [
        ("att", X86, "", include_str!("spellings/att.s")),
        ("intel", X86, ".intel_syntax noprefix", include_str!("spellings/intel.s")),
        ("i686", ("i686-linux", "i686-linux-gnu-as"), "", include_str!("spellings/i686.s")),
        ("aarch64", A64, ".arch armv8.5-a+crypto+sha3", include_str!("spellings/aarch64.s")),
        ("unified", THUMB, &format!("{thumb} unified"), include_str!("spellings/unified.s")),
        (
            "narrow",
            THUMB,
            ".arch armv6-m; .thumb; .syntax unified",
            "nop\nldr r0, =1\nb outer\nbeq outer\nnop; .p2align 3",
        ),
        (
            "arm",
            ("armv7-unknown-linux-gnueabihf", "arm-linux-gnueabihf-as"),
            ".arch armv7ve; .fpu neon-vfpv4; .syntax unified; .arm",
            include_str!("spellings/arm.s"),
        ),
        ("divided", THUMB, &format!("{thumb} divided"), include_str!("spellings/divided.s")),
    ];
    for (name, tools, preamble, text) in files {
        compare(name, tools, preamble, &text.lines().collect::<Vec<_>>());
    }
}

#[test]
#[ignore = "needs llvm-objdump-22 and GNU as for each target"]
fn gnu_as_takes_our_listing_of_instructions_that_it_lacks() {
    let thumb = "bti; pac r12, lr, sp; hint #6; hint #100; __brkdiv0; it al; addal r0, r1, r2";
    let a64 = ".arch armv8.2-a+fp16; fabs h0, h1; smstart za; rprfm #9, x0, [x1]; apas x0; msr PM, #1; at s1e2a, x0";
    let x86 = "ljmp *(%rax); rex64 lcall *(%rax); sldt %rax; iretw; sldt table; ljmp *table+8(,%rax,8)";
    for ((triple, gnu), text) in [(THUMB, thumb), (A64, a64), (X86, x86)] {
        let (text, mut options) = (format!(".section .text.0, \"ax\"; {text}"), Options::default());
        options.choice.triple = Some(triple.into());
        let [source, ours, theirs] = ["s", "ours.o", "theirs.o"].map(|it| scratch("listing").with_extension(it));
        fs::write(&source, driver::assemble(text.as_bytes(), &options).unwrap().into_assembly().unwrap()).unwrap();
        fs::write(&ours, object(triple, &text).unwrap()).unwrap();
        run(Command::new(gnu).arg("-o").args([&theirs, &source]));
        assert_eq!(sections(&ours)[&0], sections(&theirs)[&0]);
    }
}

#[test]
#[ignore = "needs llvm-objdump-22 and aarch64-linux-gnu-as"]
fn system_registers_and_operations_have_gnu_s_names() {
    let reads = (0..1 << 15).map(|register| 0xd530_0000u32 | register << 5);
    let operations = (0..1 << 14).filter(|bits| matches!(bits >> 7 & 15, 7 | 8));
    let operations = operations.flat_map(|bits| [0, 31].map(|register| 0xd508_0000 | bits << 5 | register));
    let texts =
        reads.chain(operations).map(|word| aarch64::Instruction::decode(&word.to_le_bytes()).unwrap().0.to_string());
    let mut named: Vec<_> = texts.filter(|text| !text.starts_with("sys") && text.matches("_C").count() != 2).collect();
    // GNU as 2.40 lacks these, which are held to LLVM.
    named.retain(|text| !["apas", "at s1e1a", "at s1e2a", "at s1e3a"].iter().any(|start| text.starts_with(start)));
    assert!(named.len() > 1100);
    // Only Armv8-R has the registers of a protection unit.
    let is_real_time = |text: &&str| text.contains(" PR") || text.contains(" MPUIR") || text.contains(" VSCTLR");
    let (real_time, others): (Vec<_>, Vec<_>) = named.iter().map(String::as_str).partition(is_real_time);
    compare("real-time", A64, ".arch armv8-r", &real_time);
    compare("system", A64, ".arch armv9.3-a+memtag+sme+profile+rng", &others);
}

#[test]
#[ignore = "needs x86_64-linux-gnu-objdump"]
fn x86_instructions_have_gnu_s_lengths() {
    const CELL: usize = 24;
    let starts: [&[u8]; 22] = [
        b"",
        b"\x66",
        b"\x48",
        b"\x67",
        b"\x0f",
        b"\x66\x0f",
        b"\xf2\x0f",
        b"\x66\x0f\x38",
        b"\x66\x0f\x3a",
        b"\xc5\xf8",
        b"\xc5\xfd",
        b"\xc4\xe1\x79",
        b"\xc4\xe2\x7d",
        b"\xc4\xe3\x7d",
        b"\x62\xf1\x7d\x48",
        b"\x62\xf1\xfe\x48",
        b"\x62\xf2\x7d\x48",
        b"\x62\xf3\x7d\x48",
        b"\x62\xf5\x7c\x48",
        b"\x8f\xe8\x78",
        b"\x8f\xe9\x78",
        b"\x8f\xea\x78",
    ];
    let mut code = Vec::new();
    for (start, opcode) in starts.iter().flat_map(|start| (0..=255).map(move |opcode| (start, opcode))) {
        let addresses: [&[u8]; 5] = [b"\xc1", b"\x15", b"\x04\x25", b"\x64\x24", b"\x80"];
        for address in [addresses[0], addresses[1 + opcode as usize % 4]] {
            code.extend([start, &[opcode][..], address, &[0x90; CELL]].concat().iter().take(CELL));
        }
    }
    fs::write(scratch("lengths"), &code).unwrap();
    let options = ["-D", "-bbinary", "-mi386:x86-64", "-Mintel64", "--insn-width=16"];
    let dump = run(Command::new("x86_64-linux-gnu-objdump").args(options).arg(scratch("lengths")));
    let (machine, mut count) = (Machine::named(X86.0).unwrap(), 0);
    for line in dump.lines() {
        let [place, bytes, text] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        let at = usize::from_str_radix(place.trim().trim_end_matches(':'), 16).unwrap();
        // GNU gives a line to a prefix that it cannot place, and takes `wait` for one.
        let is_whole = !text.contains("bad") && !text.split_whitespace().last().unwrap().starts_with("rex");
        if at % CELL == 0 && is_whole && !bytes.contains("9b") {
            let ours = machine.disassemble(&code[at..], 0).next().unwrap().bytes.len();
            assert_eq!(ours, bytes.split_whitespace().count(), "{line}");
            count += 1;
        }
    }
    assert!(count > 4000);
}

#[test]
fn an_unknown_x86_instruction_is_skipped_whole() {
    let machine = Machine::named(X86.0).unwrap();
    let unknown: [&[u8]; 6] = [
        b"\x62\xf1\xfe\x48\x6f\x06",
        b"\xc5\xf8\x90\x44\x24\x08",
        b"\xc4\xe3\xfd\xcf\x05\x01\x02\x03\x04\x01",
        b"\x8f\xe8\x78\xc2\xc1\x07",
        b"\xf2\x0f\x2b\x04\xc5\x01\x02\x03\x04",
        b"\x66\x0f\x78\xc0\x01\x02",
    ];
    for bytes in unknown {
        let code = [bytes, b"\xc3"].concat();
        let lines: Vec<_> = machine.disassemble(&code, 0).map(|line| (line.bytes, line.text)).collect();
        assert_eq!(lines, [(bytes, None), (b"\xc3", Some("ret".into()))]);
        assert_eq!(machine.disassemble(&bytes[..3], 0).count(), 1);
    }
}

#[test]
fn spellings_have_these_bytes() {
    let cases: [(Tools, &str, &str); 12] = [
        (A64, "bic x0, x1, #15", "20 ec 7c 92"),
        (A64, "ld1 {v0.16b-v3.16b}, [x0], 4 * 16", "00 20 df 4c"),
        (A64, "mrs x0, esr_el3", "00 52 3e d5"),
        (THUMB, "ands r0, r1, #0xffffff00", "31 f0 ff 00"),
        (THUMB, "ldr r0, =-1", "4f f0 ff 30"),
        (THUMB, "ldr r0, =LATE; .set LATE, 1", "00 48"),
        (THUMB, "ldm r4, {r6}", "26 68"),
        (THUMB, "adr r0, f; .thumb_func; f: nop", "0f f2 01 00"),
        (X86, "leal 0xffffffff(%esi,%eax), %eax", "67 8d 44 06 ff"),
        (X86, "lock addw $1, %fs:(%rax)", "64 66 f0 83 00 01"),
        (X86, "iretq", "48 cf"),
        (X86, ".globl f; f: jmp f", "eb fe"),
    ];
    for ((triple, _), text, expected) in cases {
        let listing = list_object(&object(triple, text).unwrap(), &Default::default()).unwrap();
        assert_eq!(listing.lines().find_map(|line| line.split('\t').nth(1)), Some(expected), "{text}");
    }
}

#[test]
fn what_only_resembles_an_alias_is_refused() {
    let cases = [
        (A64, "add x0, x1, #0x1001"),
        (A64, "ldr x0, [x1, x2, lsl #1]"),
        (A64, "ldxr x0, [x1, #8]"),
        (A64, "movi v0.16b, #-129"),
        (A64, "movi v0.16b, #256"),
        (A64, "ld1 {v0.16b-v1.8b}, [x0]"),
        (A64, "fcmp s0, #1.0"),
        (A64, "tlbi vae1"),
        (THUMB, "ldm r0!, {r0}"),
        (THUMB, "vcmp.f32 s0, #0.5"),
        (X86, "iretb"),
        (X86, "mov (%eax,%rbx), %eax"),
        (X86, "lea 0x80000000(%rax), %rax"),
        (X86, "stosb %ax, (%rdi)"),
    ];
    for ((triple, _), text) in cases {
        assert!(object(triple, text).is_err(), "{text}");
    }
}

#[test]
fn an_archive_is_listed_by_member() {
    let mut archive = b"!<arch>\n".to_vec();
    assert_eq!(list_object(&archive, &Default::default()).unwrap(), "");
    for (name, bytes) in [("a.o/", object(X86.0, "f: ret").unwrap()), ("notes/", b"no code\n".into())] {
        archive.extend(format!("{name:16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n", 0, 0, 0, 644, bytes.len()).bytes());
        archive.extend(bytes);
    }
    let expected = "member a.o:\nsection .text:\nf:\n0:\tc3\tret\nmember notes: no ELF file\n";
    assert_eq!(list_object(&archive, &Default::default()).unwrap(), expected);
    assert!(list_object(&archive[..100], &Default::default()).unwrap_err().to_string().contains("damaged"));
}
