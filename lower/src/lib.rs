//! A compiler back end: functions in SSA form go in, and x86 or Arm code comes out. This crate is the
//! only one that a program needs.
//!
//! | To | Use |
//! |---|---|
//! | Build a function | [`ir::Builder`], with [`abi`] for C's structs and variadic calls |
//! | Call it in this process | `jit::Jit` |
//! | Lower it for any target | A [`Machine`] and a [`Context`], which give its [`Code`] |
//! | Write an object, assembly or a flat image | [`output::Object`], or [`Code::place`] for one function |
//! | Do all that from LLVM IR or `.tir` text | `driver` |
//! | Assemble and disassemble | [`isa`] for single instructions, [`assemble`] for files |
//! | Describe a target of your own | [`authoring`] |
//!
//! ```
//! use tablature_lower::ir::{Builder, Module, Signature, SymbolKind, Type, Verifier};
//! use tablature_lower::output::{Object, Split};
//! use tablature_lower::{Context, Machine};
//!
//! let (machine, mut module) = (Machine::named("aarch64-linux-gnu")?, Module::new());
//! let mut b = Builder::new(machine.pointer());
//! b.start(module.declare("next", SymbolKind::Function)?, &Signature::new(&[Type::I32.into()], &[Type::I32.into()]));
//! let sum = b.add(b.param(0), 1);
//! b.ret(&[sum]);
//! let function = b.finish()?;
//! machine.verify(&mut Verifier::new(), function, &module)?;
//!
//! let mut context = Context::new();
//! let code = context.compile(&machine.target(), &module, function)?;
//! let lines: Vec<_> = machine.disassemble(&code.bytes, 0).filter_map(|line| line.text).collect();
//! assert_eq!(lines, ["add w0, w0, #1", "ret"]);
//!
//! let mut object = Object::new(machine, Split::empty());
//! object.add_function(&module, function, code)?;
//! assert!(object.into_elf(&module)?.to_vec().starts_with(b"\x7fELF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Context::compile`] runs the passes, each a module of that name: `legalise`, `order`, `select`, `liveness`,
//! `allocate`, `frame` and `emit`.
//!
//! What is documented here keeps working in later releases. Hidden items, the text of messages, and the exact code that
//! comes out may change.
//!
//! # Cargo features
//!
//! Each only adds, and all but `calls` are on by default. With none, the crate needs only `alloc`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `x86-64`, `i686`, `aarch64`, `neon`, `thumb`, `thumb1`, `armv7` | A target, or AArch64's vectors |
//! | `jit`, `elf` | An output |
//! | `assembler` | Assembly text in and out, and inline assembly |
//! | `text`, `llvm`, `interpreter` | `.tir`, the reader of LLVM IR, and the interpreter |
//! | `driver`, `listing`, `check` | What `tabc` does: whole modules, ELF files as text, and the allocation checker |
//! | `calls` | A typed assembler method for each instruction |
//! | `speed` | Fast paths, which cost flash and change no output. `jit` brings it in. |
//! | The rest | Parts of the lowerer that firmware may leave out; see `Cargo.toml` |

#![no_std]
#![deny(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod abi;
pub mod assemble;
pub mod authoring;
#[cfg(feature = "driver")]
pub mod driver;
#[cfg(all(feature = "jit", target_os = "linux"))]
#[allow(unsafe_code, reason = "it maps pages and calls into them")]
pub mod jit;
pub mod output;
mod passes;
mod platform;
mod records;
mod targets;

pub use passes::backend::Target;
pub use passes::context::Context;
pub use platform::{Choice, Linking, Machine, MachineError, Name};
pub use records::code::*;
pub use records::error::{Cause, Error};
pub use tablature_ir as ir;
pub use tablature_isa as isa;
#[allow(unused_imports, reason = "a build may have no target")]
pub use targets::*;

#[allow(unused_imports, reason = "which are used depends on the features")]
use {
    __hooks as hooks, __shortcuts as shortcuts,
    records::error::{Refusal, Result},
};
