//! The relocations and names beside a listing's instructions.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tablature_lower::assemble::list_with_symbols;
use tablature_lower::driver::{self, Options};

use crate::llvm::run;
use crate::samples::Random;

/// The fourth column, by the address of its line.
fn notes(file: &[u8]) -> BTreeMap<u64, String> {
    let listing = list_with_symbols(file, &Default::default()).unwrap();
    let note = |line: &str| {
        let (address, rest) = line.split_once(":\t")?;
        Some((u64::from_str_radix(address, 16).unwrap(), rest.split('\t').nth(2)?.to_string()))
    };
    listing.lines().filter_map(note).collect()
}

#[test]
fn an_object_shows_relocations_and_names() {
    type Notes = &'static [(u64, &'static str)];
    let cases: [(&str, &str, Notes); 6] = [
        (
            "x86_64-linux",
            "f: nop; 1: jne 1b; call g; movl $h+8, k(%rip); lea f(%rip), %rax; mov 0, %eax; .size f, 25; 2: jmp 2b",
            &[
                (1, "<f+0x1>"),
                (3, "R_X86_64_PLT32 g-0x4"),
                (8, "R_X86_64_PC32 k-0x8, R_X86_64_32 h+0x8"),
                (18, "0x0 <f>"),
                (32, "<.text+0x20>"),
            ],
        ),
        (
            "i686-linux",
            "f: call g@PLT; mov d, %eax; jmp f; .data; d:",
            &[(0, "R_386_PLT32 g"), (5, "R_386_32 .data"), (10, "<f>")],
        ),
        (
            "aarch64-linux",
            "f: adrp x0, g; ldr x1, [x0, 8]; cbz x0, f; bl h",
            &[(0, "R_AARCH64_ADR_PREL_PG_HI21 g"), (8, "<f>"), (12, "R_AARCH64_CALL26 h")],
        ),
        (
            "thumbv7m-none-eabi",
            ".thumb_func; f: nop; ldr r0, 1f; adr r1, 1f; bne f; 1: .long g",
            &[(2, "0x8 <f+0x8>"), (4, "0x8 <f+0x8>"), (6, "<f>"), (8, "R_ARM_ABS32 g")],
        ),
        ("thumbv7m-none-eabi", "\"$f\": add r0, pc; ldr r0, [r0]; b \"$f\"", &[(4, "<$f>")]),
        (
            "armv7-linux-gnueabihf",
            "f: ldr r0, 1f; bl g; b f; 1: .long 0",
            &[(0, "0xc <f+0xc>"), (4, "R_ARM_CALL g"), (8, "<f>")],
        ),
    ];
    for (triple, text, expected) in cases {
        let mut options = Options::default();
        options.choice.triple = Some(triple.into());
        let notes = notes(&driver::assemble(text.as_bytes(), &options).unwrap().into_elf().unwrap().to_vec());
        assert_eq!(notes.iter().map(|(&at, note)| (at, &**note)).collect::<Vec<_>>(), expected, "{triple}");
    }
}

const PROGRAM: &str = "int first(int), second(int); static volatile int count;
    __attribute__((noinline)) static int helper(int x) { return count + x; }
    int entry(int n) { int sum = second(n); while (n--) sum += first(n) + helper(n); return sum; }";

/// Each triple, an option for it, and whether an instruction or a pair of them holds a variable's address.
const TARGETS: [(&str, &str, bool); 6] = [
    ("x86_64-linux-gnu", "-m64", true),
    ("x86_64-linux-gnu", "-fcf-protection", true),
    ("i686-linux-gnu", "-m32", false),
    ("aarch64-linux-gnu", "-mbranch-protection=bti", true),
    ("arm-linux-gnueabihf", "-marm", false),
    ("arm-linux-gnueabihf", "-mthumb", false),
];

fn compiled(test: &str, triple: &str, option: &str) -> PathBuf {
    let source = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("listing-{test}-{triple}{option}.c"));
    fs::write(&source, PROGRAM).unwrap();
    let (object, target) = (source.with_extension("o"), triple.replace("arm-", "armv7-"));
    run(Command::new("clang-22")
        .args(["-target", &target, option, "-O1", "-fPIC", "-c", "-o"])
        .args([&object, &source]));
    object
}

fn linked(object: &Path, linker: &str) -> PathBuf {
    let library = object.with_extension("so");
    run(Command::new(linker).args(["-shared", "-o"]).args([&library, object]));
    library
}

#[test]
#[ignore = "needs clang-22 and llvm-objdump-22"]
fn relocations_are_those_that_llvm_shows() {
    for (triple, option, _) in TARGETS {
        let object = compiled("object", triple, option);
        let dump = run(Command::new("llvm-objdump-22").arg("-dr").arg(&object));
        let theirs: Vec<_> =
            dump.lines().filter_map(|line| Some(line[line.find("R_")?..].replace('\t', " "))).collect();
        let ours: Vec<_> = notes(&fs::read(object).unwrap()).into_values().filter(|it| it.starts_with("R_")).collect();
        assert!(theirs.len() >= 3);
        assert_eq!(ours, theirs, "{triple} {option}");
    }
}

#[test]
#[ignore = "needs clang-22, llvm-objdump-22, ld.lld-22 and GNU ld for each target"]
fn a_library_shows_the_names_that_llvm_does() {
    for (triple, option, names_data) in TARGETS {
        let object = compiled("library", triple, option);
        for linker in ["ld.lld-22", &format!("{triple}-ld")] {
            let library = linked(&object, linker);
            let ours = notes(&fs::read(&library).unwrap());
            let wanted = ["<first@plt>", "<second@plt>", "<first@got>", "<helper>"];
            for name in wanted.into_iter().chain(names_data.then_some("<count>")) {
                assert!(ours.values().any(|it| it.ends_with(name)), "{triple} {option} {linker}: {name} in {ours:#x?}");
            }
            let dump = run(Command::new("llvm-objdump-22").args(["-d", "-j.text"]).arg(&library));
            let mut count = 0;
            for (address, rest) in dump.lines().filter_map(|line| line.split_once(": ")) {
                // LLVM does not know each linker's stubs, and takes the page of an `adrp` to be in any section.
                let is_own = !["<.plt", "<first+", "<second+", "@plt+", "adrp"].iter().any(|part| rest.contains(part));
                if let Some(name) =
                    rest.find('<').map(|at| rest[at..].split_inclusive('>').next().unwrap()).filter(|_| is_own)
                {
                    let note = ours.get(&u64::from_str_radix(address.trim(), 16).unwrap());
                    assert!(
                        note.is_some_and(|it| it.ends_with(name)),
                        "{triple} {option} {linker}: {note:?} for {rest}"
                    );
                    count += 1;
                }
            }
            assert!(count >= 2);
        }
    }
}

#[test]
#[ignore = "needs clang-22 and ld.lld-22"]
fn a_damaged_library_is_listed_or_refused() {
    let (mut random, mut listed) = (Random(4), 0);
    for (triple, option, _) in TARGETS {
        let whole = fs::read(linked(&compiled("damaged", triple, option), "ld.lld-22")).unwrap();
        for _ in 0..100 {
            let mut file = whole.clone();
            for _ in 0..8 {
                let at = random.below(file.len() / 8) * 8;
                file[at..at + 8].fill([0, 0xff, random.next() as u8][random.below(3)]);
            }
            listed += usize::from(list_with_symbols(&file, &Default::default()).is_ok());
        }
    }
    assert!((100..600).contains(&listed), "{listed}");
}

#[test]
fn a_call_that_a_linker_made_direct_is_read() {
    let machine = tablature_lower::Machine::named("x86_64").unwrap();
    let call = machine.disassemble(b"\x67\xe8\x10\0\0\0", 0x100).next().unwrap();
    assert_eq!((call.bytes.len(), call.text.as_deref(), call.target), (6, Some("call 0x116"), Some(0x116)));
}
