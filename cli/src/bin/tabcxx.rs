//! `tabc c++` in one word.

mod one_word;

fn main() -> std::process::ExitCode {
    one_word::run("c++")
}
