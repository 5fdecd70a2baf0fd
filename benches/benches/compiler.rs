//! Host instructions to compile Lua, for each target: each step alone, and the whole.

#![allow(missing_docs, reason = "iai-callgrind's macros declare public items")]

use iai_callgrind::{Callgrind, EntryPoint, LibraryBenchmarkConfig, library_benchmark, library_benchmark_group, main};
use std::hint::black_box;
use tablature_lower::driver::{self, Options};

fn lua(target: &str) -> Vec<u8> {
    std::fs::read(tablature_benches::lua_path(target)).expect("benches/run makes the inputs")
}

/// Counts only while a function whose name matches is running.
fn within(function: &str) -> LibraryBenchmarkConfig {
    let mut callgrind = Callgrind::with_args(["--cache-sim=no"]);
    callgrind.entry_point(EntryPoint::Custom(function.into()));
    LibraryBenchmarkConfig::default().tool(callgrind).clone()
}

macro_rules! steps {
    ($($step:ident = $function:literal;)*) => {
        $(
            #[library_benchmark(setup = lua, config = within($function))]
            #[bench::x86_64("x86_64")]
            #[bench::aarch64("aarch64")]
            #[bench::thumb("thumb")]
            fn $step(text: Vec<u8>) {
                black_box(compile_to_elf(black_box(&text)));
            }
        )*
        library_benchmark_group!(name = steps; benchmarks = $($step),*);
    };
}

#[inline(never)]
fn compile_to_elf(text: &[u8]) -> usize {
    driver::compile(text, &Options::default()).unwrap().into_elf().unwrap().runs().map(<[u8]>::len).sum()
}

steps! {
    index    = "tablature_lower::driver::source::Source*::open";
    read     = "tablature_lower::driver::source::Source*::next";
    legalise = "tablature_lower::passes::legalise::Legaliser::run";
    order    = "tablature_lower::passes::order::Orderer::run";
    select   = "tablature_lower::passes::select::run";
    liveness = "tablature_lower::passes::liveness::run";
    allocate = "tablature_lower::passes::allocate::Allocator*::run";
    frame    = "tablature_lower::passes::frame::run";
    emit     = "tablature_lower::passes::emit::run";
    elf      = "tablature_lower::driver::Compiled::into_elf";
    whole    = "compiler::compile_to_elf";
}

// These share their passes with a sibling, whose steps are counted.
#[library_benchmark(setup = lua, config = within("compiler::compile_to_elf"))]
#[bench::i686("i686")]
#[bench::armv7("armv7")]
#[bench::thumb1("thumb1")]
fn all(text: Vec<u8>) {
    black_box(compile_to_elf(black_box(&text)));
}
library_benchmark_group!(name = siblings; benchmarks = all);

main!(library_benchmark_groups = steps, siblings);
