//! A small run-time library, as `.tir`. It has no helpers for floats or atomics.

/// Each width's type, its letters in the helpers' names, and their convention.
const WIDTHS: [[&str; 5]; 3] =
    [["i16", "i", "i", "u", ""], ["i32", "l", "li", "ul", ""], ["i64", "ll", "lli", "ull", "convention soft_float"]];
const SHIFTS: [[&str; 2]; 3] = [["sll", "shl"], ["srl", "lshr"], ["sra", "ashr"]];

/// Products, quotients and shifts at each width, and `memcpy`, `memmove` and `memset`.
pub fn helpers() -> String {
    let shift = |[name, opcode]: [&str; 2]| {
        include_str!("runtime/shift.tir").replace("{shift}", name).replace("{opcode}", opcode)
    };
    let generic = SHIFTS.map(shift).concat() + include_str!("runtime/integers.tir");
    let at_width = |words: [&str; 5]| {
        let pairs = ["{type}", "{width}", "{signed}", "{unsigned}", "{convention}"].into_iter().zip(words);
        pairs.fold(generic.clone(), |text, (name, word)| text.replace(name, word))
    };
    [include_str!("runtime/memory.tir"), &WIDTHS.map(at_width).concat()].concat()
}

/// The helpers, and for a program under the emulator `_start`, `exit` and `putchar`.
pub fn whole() -> String {
    format!("{}assembly {:?}\n", helpers(), include_str!("runtime/start.s"))
}
