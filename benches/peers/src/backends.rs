//! Each back end, from IR that is already in memory to the bytes of an object, with no verifier.

use crate::measure::{self, Cost, best_of};
use crate::translate::translate;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_module::Module as _;
use cranelift_object::{ObjectBuilder, ObjectModule};
use std::path::Path;
use std::process::Command;
use tablature_lower::Context;
use tablature_lower::Machine;
use tablature_lower::ir::{Function, Module};
use tablature_lower::output::{Object, Split};

pub const TRIPLE: &str = "x86_64-unknown-linux-gnu";

pub fn tablature(module: &Module, functions: &[Function]) -> (Cost, Vec<u8>) {
    let (machine, mut elf) = (Machine::named(TRIPLE).unwrap(), None);
    let cost = best_of(7, || {
        let mut functions = functions.to_vec();
        measure::here(|| {
            let (mut context, mut object) = (Context::new(), Object::new(machine, Split::empty()));
            for function in &mut functions {
                let code = context.compile(&machine.target(), module, function).unwrap();
                object.add_function(module, function, code).unwrap();
            }
            elf = Some(object.into_elf(module).unwrap());
        })
    });
    (cost, elf.unwrap().to_vec())
}

/// The baseline x86-64, as the others get.
pub fn cranelift_isa(level: &str) -> OwnedTargetIsa {
    let mut flags = settings::builder();
    for (name, value) in
        [("opt_level", level), ("enable_verifier", "false"), ("is_pic", "true"), ("unwind_info", "false")]
    {
        flags.set(name, value).unwrap();
    }
    cranelift_codegen::isa::lookup_by_name(TRIPLE).unwrap().finish(settings::Flags::new(flags)).unwrap()
}

pub fn cranelift_module(level: &str) -> ObjectModule {
    let names = cranelift_module::default_libcall_names();
    ObjectModule::new(ObjectBuilder::new(cranelift_isa(level), "peer", names).unwrap())
}

pub fn cranelift(level: &str, module: &Module, functions: &[Function]) -> (Cost, Vec<u8>) {
    let mut elf = Vec::new();
    let cost = best_of(2, || {
        let mut target = cranelift_module(level);
        let mut functions: Vec<_> =
            functions.iter().map(|each| translate(&mut target, module, each).unwrap()).collect();
        measure::here(|| {
            let mut context = target.make_context();
            for (id, function) in &mut functions {
                context.clear();
                std::mem::swap(&mut context.func, function);
                target.define_function(*id, &mut context).unwrap();
                std::mem::swap(&mut context.func, function);
            }
            elf = target.finish().emit().unwrap();
        })
    });
    (cost, elf)
}

/// `llc`, less what it takes LLVM to start and to read the same text.
pub fn llc(level: &str, text: &Path) -> (Cost, Vec<u8>) {
    let object = text.with_extension("o");
    let mut llc = Command::new("llc-22");
    llc.args([level, "-disable-verify", "-relocation-model=pic", "-filetype=obj", "-o"]).args([&object, text]);
    let whole = best_of(if level == "-O0" { 2 } else { 1 }, || measure::child(&mut llc).0);
    let mut read = Command::new("opt-22");
    read.args(["-disable-verify", "-disable-output"]).arg(text);
    let read = best_of(2, || measure::child(&mut read).0);
    let cost = Cost { seconds: whole.seconds - read.seconds, peak_bytes: whole.peak_bytes - read.peak_bytes };
    (cost, std::fs::read(object).unwrap())
}
