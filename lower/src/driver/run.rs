//! Compiles a program into this process, and runs it.

use super::{Compiled, Diagnostic, Options, Result};
use crate::ir::{Module, Structor, SymbolFlags, Visibility};
use crate::jit::Jit;
use core::ffi::{c_char, c_int};
use std::boxed::Box;
use std::vec::Vec;

type Main = extern "C" fn(c_int, *const *const c_char, *const *const c_char) -> c_int;

unsafe extern "C" {
    static environ: *const *const c_char;
}

/// What a static linker would have put nearby lies in a shared object, at any distance.
fn expect_imports_far(module: &mut Module) {
    for symbol in module.symbols() {
        let data = &mut module[symbol];
        if !data.flags.contains(SymbolFlags::DEFINED) {
            data.flags -= SymbolFlags::DSO_LOCAL;
            data.visibility = Visibility::Default;
        }
    }
}

/// Runs a module's constructors and then its `main` with these arguments, the program's name first, and gives what
/// that returns. Undefined symbols come from the C library. The code stays in memory, and its destructors run when
/// the process exits.
///
/// # Safety
/// The program can do anything that C can.
pub unsafe fn run(text: &[u8], options: &Options, arguments: &[&[u8]]) -> Result<i32> {
    let mut options = options.clone();
    options.choice.pic = Some(true);
    let Compiled { module, object, .. } = super::lower(text, &options, expect_imports_far)?;
    if !object.machine.is_host() {
        let triple = object.machine.triple.name();
        return Err(Diagnostic::new(None, format_args!("this host cannot run code for {triple}; try the interpreter")));
    }
    let main = module.symbols().find(|&symbol| module.name(symbol) == b"main" && object.place(symbol).is_some());
    let main = main.ok_or_else(|| Diagnostic::new(None, "the module defines no function `main`"))?;
    let in_order = |list: &[Structor]| {
        let mut list = list.to_vec();
        list.sort_by_key(|structor| structor.priority);
        list.into_iter().map(|structor| structor.function)
    };
    let (constructors, destructors) = (in_order(&module.constructors), in_order(&module.destructors));
    let fault = |error| Diagnostic::new(None, error);
    let jit = Box::leak(Box::new(Jit::with_object(module, object).map_err(fault)?));
    jit.publish().map_err(fault)?;

    let strings =
        arguments.iter().map(|argument| [argument, &b"\0"[..]].concat().leak().as_mut_ptr().cast_const().cast());
    let vector = strings.chain([core::ptr::null()]).collect::<Vec<_>>().leak().as_mut_ptr();
    // SAFETY: the caller vouches for the program, and a C function may be passed more arguments than it takes.
    unsafe {
        for destructor in destructors {
            libc::atexit(*jit.get(destructor).map_err(fault)?);
        }
        let call = |function| jit.get::<Main>(function).map(|entry| entry(arguments.len() as c_int, vector, environ));
        for constructor in constructors {
            call(constructor).map_err(fault)?;
        }
        call(main).map_err(fault)
    }
}
