//! What only the cores without Thumb-2 do or refuse.

use tablature_lower::driver::{self, Options};
use tablature_tests::random::Plan;
use tablature_tests::{Board, Variant, report};

fn listing(triple: &str, features: &str, text: &str) -> Result<String, String> {
    let mut options = Options::default();
    (options.choice.triple, options.choice.features) = (Some(format!("{triple}-none-eabi")), Some(features.into()));
    options.check_allocation = true;
    driver::compile(text.as_bytes(), &options).and_then(driver::Compiled::into_assembly).map_err(|it| it.to_string())
}

/// The innermost of three loops has more values than there are low registers.
fn crowded(attribute: &str, extra: &str) -> String {
    let phis: String = (0..12).map(|at| format!("%a{at} = phi.i32 [middle: %x, top: %b{at}]\n")).collect();
    let sums: String = (0..12).map(|at| format!("%b{at} = add %a{at}, %a{}\n", (at + 1) % 12)).collect();
    format!(
        "tir 1\ndeclare @g\nfunction @f(%x: i32) -> i32 {attribute} {{\nentry:\njump outer\nouter:\njump middle\nmiddle:\njump top\ntop:\n{phis}{sums}{extra}\n\
         %c = icmp ne %b0, 0\nbranch %c, top, next\nnext:\n%d = icmp ne %b1, 0\nbranch %d, middle, last\n\
         last:\n%e = icmp ne %b2, 0\nbranch %e, outer, out\nout:\nreturn %b1\n}}\n"
    )
}

#[test]
fn high_registers_take_the_hottest_spills() {
    let used = |features, attribute, extra| {
        let code = listing("thumbv6m", features, &crowded(attribute, extra)).unwrap();
        Vec::from_iter((8..=12).filter(|number| code.contains(&format!("mov r{number}, r"))))
    };
    assert_eq!(used("", "", ""), [8, 9, 10, 11, 12]);
    assert_eq!(used("+reserve-r9", "", "call @g()"), [8, 10, 11]);
    assert_eq!(used("", "optsize", ""), [12]);
}

#[test]
fn clobbers_take_no_carrier_and_no_absent_register_is_saved() {
    let outputs = "={r0},=&{r2},=&{r3},=&{r4},=&{r5},=&{r8},=&{r10},=&{r11},=&{r12},{r0},{r1},~{d8},~{d9},~{d10}";
    let words = ["i32"; 9].join(", ");
    let text = format!(
        "define i32 @f(i32 %a, i32 %b) {{ %all = call {{ {words} }} asm sideeffect \"\", \"{outputs}\"(i32 %a, i32 %b)
        %r = extractvalue {{ {words} }} %all, 0  ret i32 %r }}"
    );
    for (triple, saved) in [("thumbv6m", ", r11\n"), ("thumbv7m", "r11, lr}")] {
        let code = listing(triple, "", &text).unwrap();
        let code = code.split(".ARM.exidx").next().unwrap();
        assert!(code.contains(saved) && !code.contains("vpush") && !code.contains(".byte"), "{code}");
    }
}

#[test]
fn what_a_core_lacks_is_refused_by_name() {
    let function = |body: &str| format!("tir 1\nfunction @f(%p: ptr) {{\n{body}\nreturn\n}}\n");
    for (features, body, expected) in [
        ("+execute-only", "", "execute-only code for Armv6-M"),
        ("+dsp", "", "`+dsp` is not supported"),
        ("-strict-align", "", "`-strict-align` is not supported"),
        ("", "intrinsic llvm.arm.clrex()", "an exclusive access"),
        ("", "%x = intrinsic tablature.arm.mrs(i32 17)", "`basepri`"),
        ("", "inlineasm (), \"udiv r0, r0, r0\", \"\", sideeffects", "no form"),
        ("", "inlineasm (), \"clrex.w\", \"\", sideeffects", "it needs the feature `v8m`"),
        ("+v8m", "inlineasm (), \"it eq; moveq r0, r0\", \"\", sideeffects", "it needs the feature `thumb2`"),
        ("", "inlineasm (%p), \"\", \"h\", sideeffects", "the constraint `h`"),
    ] {
        let error = listing("thumbv6m", features, &function(body)).unwrap_err();
        assert!(error.contains(expected), "{features} {body}: {error}");
    }
}

#[test]
#[ignore = "needs arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn execute_only_code_reads_none_of_itself() {
    let variant = Variant { board: Board::of("thumb1").last().unwrap(), is_cramped: false };
    let mut board = tablature_harness::Board::from(variant);
    board.target.features |= tablature_lower::isa::thumb::Features::EXECUTE_ONLY.bits();
    let programs = Vec::from_iter(
        (0..8).map(|seed| Plan::from_seed(seed).program(format!("seed {seed}"), variant.board.machine().pointer())),
    );
    for program in &programs {
        let code = listing("thumbv8m.base", "+execute-only", &program.text).unwrap();
        assert!(!code.contains("[pc") && !code.contains(", pc\n"), "{code}");
    }
    report(&programs, &tablature_harness::compare(&programs, &[board]).unwrap());
}
