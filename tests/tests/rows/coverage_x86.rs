//! The other way round from `llvm`: what LLVM decodes, the rows decode too.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use tablature_lower::assemble::list_with_symbols;
use tablature_lower::isa::{Instruction, InstructionSet, i686::I686, x86_64::X86_64};

use crate::llvm::run;

/// The extensions that have no rows, and their mnemonics. A `*` stands for any text. The sweep does not reach the
/// encodings of EVEX, XOP, REX2 or 3DNow!, which have no rows either.
const LEFT_OUT: &[(&str, &str)] = &[
    ("AVX-512's masks", "k*"),
    ("AMX", "ldtilecfg sttilecfg tile* tcmm* tdp* tmmul*"),
    ("AVX-VNNI, AVX-IFMA and AVX-NE-CONVERT", "{vex} vpdp* vbcstne* vcvtne*"),
    ("GFNI, SHA512, SM3 and SM4", "gf2p8* vgf2p8* vsha512* vsm3* vsm4*"),
    ("Key Locker", "aes*kl encodekey* loadiwkey"),
    ("CMPCCXADD and RAO-INT", "cmp*xadd aadd aand aor axor"),
    ("HLE and TSXLDTRK", "xacquire xrelease xresldtrk xsusldtrk"),
    ("MOVDIRI, MOVDIR64B, MOVRS and ENQCMD", "movdir* movrs prefetchrst2 enqcmd*"),
    ("CLDEMOTE, PREFETCHI, PREFETCHWT1 and WBNOINVD", "cldemote prefetchit* prefetchwt1 wbnoinvd"),
    ("WAITPKG, UINTR and FRED", "tpause umonitor umwait clui stui testui senduipi uiret erets eretu lkgs"),
    ("MSRLIST, WRMSRNS, USER_MSR, HRESET and PTWRITE", "*msrlist wrmsrns urdmsr uwrmsr hreset ptwrite"),
    ("SGX, TDX, PCONFIG and PBNDKB", "encl* seam* tdcall pconfig pbndkb"),
    ("3DNow!, SSE4A and XOP", "femms extrq insertq movntsd movntss vpermil2*"),
    ("FMA4", FMA4),
    (
        "CLZERO, MWAITX, RDPRU, INVLPGB and SEV-SNP",
        "clzero monitorx mwaitx rdpru invlpgb tlbsync psmash pvalidate rmp*",
    ),
    ("PadLock", "montmul xcrypt* xsha* xstorerng"),
];
const FMA4: &str = "vf*addps vf*addpd vf*addss vf*addsd vf*subps vf*subpd vf*subss vf*subsd";

/// Forms that LLVM decodes and will not assemble: a swap of two bytes, and extensions that widen nothing.
const USELESS: [&str; 6] =
    ["bswap r16", "movzx r16, r16", "movsx r16, r16", "mov*x r16, word []", "movsxd r16,*", "movsxd r32,*"];

/// Instructions of 64-bit mode that LLVM also reads in 32-bit mode.
const NOT_IN_32_BITS: &str = "swapgs vpextrq vpinsrq";

/// LLVM's mnemonics, and ours where we follow GNU as instead.
const RESPELT: [(&str, &str); 17] = [
    ("call", "lcall"),
    ("jmp", "ljmp"),
    ("lcall", "lcallq"),
    ("ljmp", "ljmpq"),
    ("lcall", "lcallw"),
    ("ljmp", "ljmpw"),
    ("call", "callw"),
    ("jmp", "jmpw"),
    ("push", "pushw"),
    ("pop", "popw"),
    ("iret", "iretw"),
    ("pushf", "pushfw"),
    ("popf", "popfw"),
    ("sgdtd", "sgdt"),
    ("sidtd", "sidt"),
    ("lgdtd", "lgdt"),
    ("lidtd", "lidt"),
];

fn fits(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => text.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == text,
    }
}

fn is_among(patterns: &str, mnemonic: &str) -> bool {
    patterns.split(' ').any(|pattern| fits(pattern, mnemonic))
}

/// Each opcode of the legacy and VEX maps, with each prefix that selects an instruction and each ModRM byte that may.
fn sweep(is_long: bool) -> Vec<Vec<u8>> {
    let rexes: &[&[u8]] = if is_long { &[b"", b"\x48"] } else { &[b""] };
    let mut starts = Vec::new();
    for (prefix, pp) in [&b""[..], b"\x66", b"\xf3", b"\xf2"].into_iter().zip(0..) {
        for (escape, map) in [&b""[..], b"\x0f", b"\x0f\x38", b"\x0f\x3a"].into_iter().zip(0..) {
            starts.extend(rexes.iter().map(|rex| ([prefix, rex, escape].concat(), map < 2)));
            // W and L, with no register in vvvv.
            let vex = [0x78, 0x7c, 0xf8, 0xfc].map(|last| (vec![0xc4, 0xe0 | map, last | pp], false));
            starts.extend(vex.into_iter().filter(|_| map > 0));
        }
    }
    let mut all = Vec::new();
    for ((start, has_fixed_forms), opcode) in starts.iter().flat_map(|it| (0..=255).map(move |opcode| (it, opcode))) {
        // Prefixes and escapes are no opcodes.
        let is_prefix = matches!(opcode, 0x0f | 0x26 | 0x2e | 0x36 | 0x3e | 0x64..=0x67 | 0xf0 | 0xf2 | 0xf3)
            || is_long && matches!(opcode, 0x40..=0x4f | 0x62 | 0xc4 | 0xc5 | 0xd5);
        let is_escape =
            if start.contains(&0x0f) { start.ends_with(b"\x0f") && matches!(opcode, 0x38 | 0x3a) } else { is_prefix };
        if is_escape && start.first() != Some(&0xc4) {
            continue;
        }
        let is_group =
            *has_fixed_forms && matches!(opcode, 0x01 | 0x1e | 0xa6 | 0xa7 | 0xae | 0xc6 | 0xc7 | 0xd8..=0xdf);
        let registers = (0xc0..=0xff).step_by(if is_group { 1 } else { 8 });
        for modrm in (0x04..0x40).step_by(8).chain(registers) {
            all.push([start, &[opcode, modrm, 0x38][..], &[0x50; 8]].concat());
        }
    }
    all
}

/// The first instruction that LLVM reads in each cell, if it reads one.
fn read_by_llvm(triple: &str, cells: &[Vec<u8>]) -> Vec<Option<String>> {
    const MARK: &str = "\tvzeroall\n\tvzeroupper\n";
    let mut text = String::new();
    for cell in cells {
        text.push('[');
        cell.iter().for_each(|byte| write!(text, "{byte} ").unwrap());
        text.push_str("]\n[197 252 119 197 248 119]\n");
    }
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("sweep-{triple}.txt"));
    fs::write(&path, text).unwrap();
    let options = ["--disassemble", "--output-asm-variant=1", "--triple", triple];
    let output = Command::new("llvm-mc-22").args(options).arg(path).stderr(Stdio::null()).output().unwrap();
    let listing = String::from_utf8(output.stdout).unwrap();
    let first =
        |part: &str| Some(part.lines().next()?.split('#').next()?.split_whitespace().collect::<Vec<_>>().join(" "));
    let texts: Vec<_> = listing.split_terminator(MARK).map(first).collect();
    assert_eq!(texts.len(), cells.len());
    texts
}

/// An instruction's mnemonic, with any `rep`, and its operands.
fn split(text: &str) -> (&str, &str) {
    let from = if text.starts_with("rep") { text.find(' ').map_or(0, |at| at + 1) } else { 0 };
    text.split_at(text[from..].find(' ').map_or(text.len(), |at| from + at))
}

/// An instruction with the class of each operand in place of that, such as `add r32, dword []`.
fn form(text: &str) -> String {
    fn class(operand: &str) -> String {
        match operand.as_bytes() {
            [.., b']'] => operand.split_once(" ptr").map_or("[]".into(), |(size, _)| format!("{size} []")),
            [b'-' | b'0'..=b'9', ..] => "number".into(),
            [_, b's'] => "segment".into(),
            [.., b'l' | b'h'] => "r8".into(),
            [_, b'x' | b'i' | b'p'] => "r16".into(),
            [b'e', _, _] => "r32".into(),
            [b'r', _, _] => "r64".into(),
            _ => operand.replace(char::is_numeric, ""),
        }
    }
    let (mnemonic, operands) = split(text);
    let classes: Vec<_> = operands.split(',').map(|operand| class(operand.trim())).collect();
    format!("{mnemonic} {}", classes.join(", "))
}

/// Whether a mnemonic has a `rep` or a `repne` to which the manuals give no meaning there.
fn has_stray_prefix(mnemonic: &str) -> bool {
    match mnemonic.split_once(' ') {
        Some(("rep", rest)) => {
            !is_among("movs stos lods scas cmps ins outs", rest.strip_suffix(['b', 'w', 'd', 'q']).unwrap_or(""))
        }
        Some((_, rest)) => !is_among("scas* cmps*", rest),
        None => false,
    }
}

/// The forms that LLVM decodes, and that we read by the same name in none of their encodings.
fn missing_forms<S: InstructionSet>(triple: &str, is_long: bool) -> Vec<String> {
    let (cells, mut forms) = (sweep(is_long), BTreeMap::new());
    for (cell, text) in cells.iter().zip(read_by_llvm(triple, &cells)) {
        let Some(text) = text.filter(|text| !has_stray_prefix(split(text).0)) else { continue };
        let is_read = forms.entry(form(&text)).or_insert(false);
        *is_read = *is_read
            || Instruction::<S>::decode(cell).is_some_and(|(ours, _)| {
                let ours = ours.to_string();
                let names = (split(&text).0, split(&ours).0);
                names.0 == names.1 || RESPELT.contains(&names)
            });
    }
    assert!(forms.len() > 3000, "LLVM decodes only {} forms", forms.len());
    println!("{triple}: {} of {} forms", forms.values().filter(|&&is_read| is_read).count(), forms.len());
    forms
        .into_iter()
        .filter(|(form, is_read)| !is_read && !USELESS.iter().any(|pattern| fits(pattern, form)))
        .map(|it| it.0)
        .collect()
}

fn is_left_out(form: &str) -> bool {
    LEFT_OUT.iter().any(|(_, patterns)| is_among(patterns, split(form).0))
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn x86_64_has_every_form_outside_the_extensions_left_out() {
    let mut missing = missing_forms::<X86_64>("x86_64", true);
    for (extension, patterns) in LEFT_OUT {
        for pattern in patterns.split(' ') {
            assert!(missing.iter().any(|form| fits(pattern, split(form).0)), "{extension}: `{pattern}` is not missing");
        }
    }
    missing.retain(|form| !is_left_out(form));
    assert!(missing.is_empty(), "no row decodes:\n{}", missing.join("\n"));
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn i686_has_every_form_outside_the_extensions_left_out() {
    let mut missing = missing_forms::<I686>("i686", false);
    missing.retain(|form| !is_left_out(form) && !is_among(NOT_IN_32_BITS, split(form).0));
    assert!(missing.is_empty(), "no row decodes:\n{}", missing.join("\n"));
}

/// An instruction counts as read if our listing has a known one at its address, with its bytes.
fn check_libm(compiler: &str) {
    let path = run(Command::new(compiler).arg("-print-file-name=libm.so.6"));
    let ours = list_with_symbols(&fs::read(path.trim()).unwrap(), &Default::default()).unwrap();
    let known = ours.lines().filter(|line| !line.contains("(unknown)"));
    let known: BTreeSet<_> = known
        .filter_map(|line| line.split_once(":\t"))
        .map(|(at, rest)| (at, rest.split('\t').next().unwrap()))
        .collect();

    // If it finds the library's debug file, it lists that instead, which has no code.
    let elsewhere = concat!("--debug-file-directory=", env!("CARGO_TARGET_TMPDIR"));
    let theirs = run(Command::new("llvm-objdump-22").args(["-d", "-Mintel", elsewhere, path.trim()]));
    let (mut count, mut unread) = (0, Vec::new());
    for line in theirs.lines() {
        let Some((address, (bytes, text))) =
            line.split_once(": ").and_then(|(at, rest)| Some((at.trim(), rest.split_once('\t')?)))
        else {
            continue;
        };
        let mnemonic = text.split('\t').next().unwrap();
        let is_avx512 = bytes.starts_with("62") || mnemonic.starts_with('k');
        if !is_avx512 && !is_among(FMA4, mnemonic) {
            count += 1;
            unread.extend((!known.contains(&(address, bytes.trim()))).then_some(line));
        }
    }
    println!("{}: {} of {count} instructions are unread", path.trim(), unread.len());
    assert!(count > 50_000 && unread.len() * 1000 <= count, "of {count}, these are unread:\n{}", unread.join("\n"));
}

#[test]
#[ignore = "needs llvm-objdump-22, and GCC with its C library for both modes"]
fn libm_is_read_outside_avx512_and_fma4() {
    check_libm("x86_64-linux-gnu-gcc");
    check_libm("i686-linux-gnu-gcc");
}
