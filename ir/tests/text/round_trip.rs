//! What is printed reads back to the same text, however it was first written.

use super::*;

const TOUR: &str = include_str!("tour.tir");

/// `BLESS=1` rewrites the printed file.
#[test]
fn the_tour_prints_as_expected_and_reads_back() {
    let (printed, path) = (reprint(TOUR).unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/text/tour.printed.tir"));
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, &printed).unwrap();
    }
    assert_eq!(printed, std::fs::read_to_string(path).unwrap());
    assert_eq!(reprint(&printed).unwrap(), printed);
}

#[test]
fn line_ends_blanks_and_comments_change_nothing() {
    let saved = format!("\u{feff}; note\n\n{}", TOUR.replace("    ", "\t").trim_end()).replace('\n', " ; {\"\r\n\r\n");
    assert_eq!(reprint(&saved), Ok(reprint(TOUR).unwrap()));
    assert_eq!(reprint(&saved.replace("\r\n", "\r")), reprint(TOUR));
}

#[test]
fn iptr_follows_the_target() {
    let source = b"tir 1\nfunction @f(%x: i32) -> iptr {\n%y = sext.iptr %x\nreturn %y }";
    let printed = [Type::I32, Type::I64].map(|pointer| reprint_with(source, &Rules::new(pointer)).unwrap());
    assert!(printed[0].contains("copy.i32") && printed[1].contains("sext.i64"), "{printed:?}");
}

#[test]
fn damaged_text_is_refused_or_reads_back() {
    let mut accepted = 0;
    for at in (0..TOUR.len()).step_by(7) {
        let mut damaged = TOUR.as_bytes().to_vec();
        match b"\n0%\"}-_<,9 "[at / 7 % 11] {
            b' ' => _ = damaged.remove(at),
            byte => damaged[at] = byte,
        }
        if let Ok(printed) = reprint_with(&damaged, &Rules::new(Type::I64)) {
            assert_eq!(reprint(&printed).as_ref(), Ok(&printed));
            accepted += 1;
        }
    }
    assert!((10..TOUR.len() / 14).contains(&accepted), "{accepted}");
}

#[test]
fn what_the_llvm_reader_makes_verifies_and_reads_back() {
    let sources = [(include_str!("../llvm/meanings.ll"), Type::I64), (include_str!("../llvm/annotated.ll"), Type::I32)];
    for (source, pointer) in sources {
        let (mut reader, mut function) = (tablature_ir::llvm::Reader::new(source.as_bytes()).unwrap(), Function::new());
        let mut bodies = String::new();
        while reader.next_function(&mut function).unwrap() {
            bodies += &text::function(reader.module(), &function).to_string();
        }
        let printed = text::header(reader.module()).to_string() + &bodies;
        assert_eq!(reprint_with(printed.as_bytes(), &Rules::new(pointer)), Ok(printed));
    }
}

#[test]
fn the_manual_s_example_is_valid() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/ir.md")).unwrap();
    let example = manual.split("```").find_map(|block| block.strip_prefix("text\n")).unwrap();
    assert!(reprint(example).unwrap().contains("function @sum"));
}
