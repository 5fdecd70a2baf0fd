//! The instructions that text tests expect. `BLESS=1` rewrites them.

use tablature_lower::Context;
use tablature_lower::authoring::assembly::disassemble;
use tablature_tests::text::{TextTest, files};
use tablature_tests::{ARMV7_BOARDS, BOARDS, Variant};

/// The lines that must follow `; asm BOARD @FUNCTION:`.
fn listing(file: &TextTest, request: &str) -> String {
    let (board, name) = request.trim_end_matches(':').split_once(" @").expect("`; asm BOARD @FUNCTION:`");
    let board = BOARDS.iter().chain(ARMV7_BOARDS).find(|it| it.name == board).expect("the board is known");
    let (platform, target) = (board.machine().platform, Variant { board, is_cramped: false }.target());
    let (unit, mut context) = (file.unit(platform), Context::checked());
    let code =
        context.compile(&target, &unit.module, &mut unit.function(name).expect("it is defined").clone()).unwrap();
    let lines = disassemble(board.machine().assembly(), &code.bytes, 0);
    lines.map(|line| format!(";|  {}\n", line.text.as_deref().unwrap_or("(data)").replace('\t', " "))).collect()
}

#[test]
fn are_as_written() {
    let mut stale = Vec::new();
    for file in files() {
        let mut fresh = String::new();
        for line in file.text.lines().filter(|line| !line.starts_with(";|")) {
            fresh.extend([line, "\n"]);
            fresh.extend(line.strip_prefix("; asm ").map(|request| listing(&file, request)));
        }
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&file.path, fresh).unwrap();
        } else if !fresh.lines().eq(file.text.lines()) {
            let listings: Vec<&str> =
                fresh.lines().filter(|line| line.starts_with(";|") || line.starts_with("; asm")).collect();
            stale.push(format!("{} now has\n{}", file.path.display(), listings.join("\n")));
        }
    }
    assert!(stale.is_empty(), "{}", stale.join("\n"));
}
