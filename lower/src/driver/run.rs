//! Compiles a program into this process, and runs it.

use super::{Compiled, Diagnostic, Options, Result};
use crate::ir::{Module, SymbolFlags, Visibility};
use crate::jit::program;
use core::ffi::{c_char, c_int, c_void};
use core::mem::transmute;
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
/// that returns. Undefined symbols are those that a linker provides, or come from the C library. The code stays in
/// memory, and its destructors run when the process exits.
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
    let program = program::load(&module, object, main).map_err(|error| Diagnostic::new(None, error))?;

    let string = |argument: &[u8]| [argument, b"\0"].concat().leak();
    let pointers = arguments.iter().map(|argument| string(argument).as_mut_ptr().cast_const().cast());
    let vector = pointers.chain([core::ptr::null()]).collect::<Vec<_>>().leak().as_mut_ptr();
    let function = core::ptr::with_exposed_provenance::<c_void>;
    // SAFETY: the caller vouches for the program, and a C function may be passed more arguments than it takes.
    unsafe {
        arguments.first().into_iter().for_each(|name| program::set_name(string(name)));
        for destructor in program.destructors {
            libc::atexit(transmute::<*const c_void, extern "C" fn()>(function(destructor)));
        }
        let call =
            |address| transmute::<*const c_void, Main>(function(address))(arguments.len() as c_int, vector, environ);
        program.constructors.into_iter().for_each(|constructor| _ = call(constructor));
        Ok(call(program.main))
    }
}
