//! What the world outside the lowerer knows of a target: its names, its object files and its unwinding.
//!
//! Each target has one [`Platform`] record, and every output is driven by it. The lowerer never reads it, and
//! [`Code::place`](crate::Code::place) takes only its [`Linking`], so a firmware image holds none of its names.

pub(crate) mod derive;
mod fixup;
mod machine;
pub(crate) mod relocations;

pub use fixup::{Fixup, Formula};
pub use machine::{Choice, Machine, MachineError, Name};
pub use relocations::Relocations;

use crate::Code;
use crate::ir::{Function, Module, Type};
use crate::output::{self, Object, Place};
use crate::records::Base;
use tablature_isa_macros::machine::Reg;

/// The targets that this build has.
pub static PLATFORMS: &[&Platform] = &[
    #[cfg(feature = "x86-64")]
    &crate::targets::x86_64::PLATFORM,
    #[cfg(feature = "i686")]
    &crate::targets::i686::PLATFORM,
    #[cfg(feature = "aarch64")]
    &crate::targets::aarch64::PLATFORM,
    #[cfg(feature = "thumb")]
    &crate::targets::thumb::PLATFORM,
    #[cfg(feature = "thumb1")]
    &crate::targets::thumb1::PLATFORM,
    #[cfg(feature = "armv7")]
    &crate::targets::armv7::PLATFORM,
];

/// All that the outputs and the command line know of one target. It gains no field: what is new goes among the
/// [`Extras`].
///
/// A *feature list* is written as LLVM's are: `"+one,-other"`. *Names* are separated by blanks.
#[derive(Clone, Copy, Debug)]
pub struct Platform {
    /// Its name in messages.
    pub name: &'static str,
    /// The lowerer's target for a machine. [`Machine::target`] fills in its features, ABI and relocation model.
    pub target: fn(&Machine) -> crate::Target,
    /// What follows `llvm.` in the names of its own intrinsics.
    pub intrinsic_prefix: &'static str,
    /// Its triples.
    pub triples: &'static [Triple],
    /// The names of CPUs, and the feature list that they share.
    pub cpus: &'static [(&'static str, &'static str)],
    /// Its features.
    pub features: FeatureNames,
    /// LLVM's data layout.
    pub data_layout: &'static str,
    /// The integer that is as wide as a pointer.
    pub pointer: Type,
    /// A `va_list` that has used up its registers, and the offset of its pointer to the arguments on the stack.
    pub va_list: (&'static [u8], u8),
    /// Its object files, unless a triple has others.
    pub format: Format,
    /// Its assembly language.
    pub assembly: &'static crate::assemble::Dialect,
    /// How its frames are described.
    pub unwinding: Unwinding,
    /// Writes 16 bytes that jump to an address from anywhere, and keep every register that a call passes.
    pub far_jump: fn(u64) -> [u8; 16],
    /// What it may leave out.
    pub extras: Extras,
}

/// The optional parts of a [`Platform`]. Start from [`Extras::NONE`].
#[derive(Clone, Copy, Debug)]
pub struct Extras {
    /// How it passes C's types, if it says.
    pub c_abi: Option<fn(&Machine) -> crate::abi::CAbi>,
    /// The beginnings of the triples and CPUs of its relatives that are out of scope, and what to call those.
    pub relatives: &'static [(&'static str, &'static str)],
    /// If this program runs on the target: finds the feature list of its CPU.
    pub host: Option<fn() -> alloc::string::String>,
    /// Writes 8 bytes that jump through the pointer at this distance from their first, and keep every register that a
    /// call passes. Without it, a JIT cannot replace functions.
    pub indirect_jump: Option<fn(i32) -> [u8; 8]>,
    /// The same through the pointer at this address, for a machine that cannot count from an instruction.
    pub absolute_jump: Option<fn(u64) -> [u8; 8]>,
    /// Whether its cores see each other's stores in order, and fetch new code once it is executable. If not, a JIT
    /// interrupts them all for that.
    pub is_coherent: bool,
    /// Whether arithmetic on vectors of `f32` may take subnormal numbers for zero.
    pub flushes_vectors: bool,
    /// The relocation of 4 bytes that gives a thread-local's offset in its module's block. Without it, debuggers are not
    /// told where thread-locals are.
    pub thread_offset: Option<u16>,
    #[doc(hidden)]
    pub second_mode: Option<&'static Mode>,
    #[doc(hidden)]
    pub _base: Base,
}

impl Extras {
    /// None of them.
    pub const NONE: Extras = Extras {
        c_abi: None,
        relatives: &[],
        host: None,
        indirect_jump: None,
        absolute_jump: None,
        is_coherent: false,
        flushes_vectors: false,
        second_mode: None,
        thread_offset: None,
        _base: Base,
    };
}

/// A second instruction set, which each function may be in, and whose functions have odd addresses.
///
/// The back ends of both modes select the rows of this one. Bytes 8 to 15 of [`Platform::far_jump`] are its stub.
#[doc(hidden)]
#[derive(Debug)]
pub struct Mode {
    /// The feature that selects it.
    pub(crate) feature: u32,
    /// It has the same `fixups` as the platform's own.
    pub(crate) format: Format,
    pub(crate) assembly: &'static crate::assemble::Dialect,
    /// Whether a row of the first mode or of this one branches into the other.
    #[cfg_attr(not(feature = "assembler"), allow(dead_code))]
    pub(crate) exchanges: fn(bool, u16) -> bool,
    /// The section that tells the platform's files from others for the same ELF machine, and whether these bytes do.
    #[cfg_attr(not(feature = "listing"), allow(dead_code))]
    pub(crate) sign: (&'static str, fn(&[u8]) -> bool),
}

/// An [`Extras::host`] for this architecture, from the features that `std::arch` detects, with LLVM's names after `=`
/// where those differ.
#[allow(unused_macros, reason = "only some targets can be the host")]
macro_rules! host {
    ($architecture:literal, $detect:ident: $($name:tt $(= $llvm:literal)?),*) => {
        cfg_select! {
            all(feature = "std", target_arch = $architecture) => Some(|| {
                let found = [$((std::arch::$detect!($name), [$($llvm,)? $name][0])),*];
                found.iter().filter(|it| it.0).flat_map(|it| ["+", it.1, ","]).collect()
            }),
            _ => None,
        }
    };
}
#[allow(unused_imports)]
pub(crate) use host;

/// An operating system and ABI of a target.
#[derive(Clone, Copy, Debug)]
pub struct Triple {
    /// Its names, the usual one first. Vendors are not compared.
    pub names: &'static str,
    /// The CPU if none is named.
    pub cpu: &'static str,
    /// A feature list that holds if no CPU is named.
    pub default_features: &'static str,
    /// A feature list that holds until the module or the user says otherwise.
    pub initial_features: &'static str,
    /// A feature list that always holds.
    pub features: &'static str,
    /// The target's number for the ABI, by which its `Backend` chooses a convention.
    pub abi: u32,
    /// Whether code is position-independent unless asked otherwise.
    pub pic: bool,
    /// The flags of the ELF header.
    pub elf_flags: u32,
    /// Its object files, if they are not the platform's usual ones.
    pub format: Option<&'static Format>,
    #[doc(hidden)]
    pub _base: Base,
}

impl Triple {
    /// One for static code, with no features or flags of its own.
    pub const fn new(names: &'static str, cpu: &'static str) -> Triple {
        Triple {
            names,
            cpu,
            default_features: "",
            initial_features: "",
            features: "",
            abi: 0,
            pic: false,
            elf_flags: 0,
            format: None,
            _base: Base,
        }
    }
}

/// How feature lists become feature bits. In a module, a name that is nowhere here stands for instructions that are
/// never emitted, and is skipped.
#[derive(Clone, Copy, Debug)]
pub struct FeatureNames {
    /// The name of each bit, which is empty if the target never has that.
    pub names: &'static [&'static str],
    /// The bit of such a name, and the bits that it implies.
    pub bits: fn(&str) -> Option<u32>,
    /// Other entries of feature lists, with their signs, and the list that each stands for, which may be empty.
    pub synonyms: &'static [(&'static str, &'static str)],
    /// Entries, with their signs, that ask for what is not supported.
    pub refused: &'static str,
    /// The names that state a wish or a convention of the module, and so stay as it has them if the user names a CPU.
    pub policies: &'static str,
    #[doc(hidden)]
    pub _base: Base,
}

impl FeatureNames {
    /// These names, and no others.
    pub const fn new(names: &'static [&'static str], bits: fn(&str) -> Option<u32>) -> FeatureNames {
        FeatureNames { names, bits, synonyms: &[], refused: "", policies: "", _base: Base }
    }
}

/// A target's ELF supplement. Byte order is little-endian, and the class follows from the pointer.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The header's machine number.
    pub machine: u16,
    /// Whether relocations hold their addends (RELA), and not the places that they patch (REL).
    pub explicit_addends: bool,
    /// Its relocations.
    pub fixups: &'static [Fixup],
    /// For each of those, how assembly text asks for it, with `{}` for the symbol and addend.
    pub operators: &'static [&'static str],
    /// What is set in the address of a function or label.
    pub code_bit: u8,
    /// The addend of a call that goes to its symbol's first byte. No other can go by way of a stub.
    pub call_addend: i8,
    /// The symbols that mark where instructions and data start within code.
    pub mapping_symbols: Option<[&'static str; 2]>,
    /// The byte between functions.
    pub padding: u8,
    /// Adds the sections that each object has, such as build attributes.
    pub finish: Option<fn(&mut Object) -> output::Result<()>>,
    /// Adds the sections that tell a linker what the module has asked for, such as notes.
    pub annotate: Option<Annotate>,
    #[doc(hidden)]
    pub relocations: Option<&'static Relocations>,
    #[doc(hidden)]
    pub _base: Base,
}

impl Format {
    /// One with explicit addends, zeros for padding, and a table that `fixups!` has named.
    pub const fn of(machine: u16, relocations: &'static Relocations) -> Format {
        let plain = Format::new(machine, relocations.fixups, relocations.operators);
        Format { call_addend: relocations.call_addend(), relocations: Some(relocations), ..plain }
    }

    /// One with explicit addends, zeros for padding, and the `FIXUPS` and `OPERATORS` that `fixups!` makes.
    pub const fn new(machine: u16, fixups: &'static [Fixup], operators: &'static [&'static str]) -> Format {
        Format {
            machine,
            explicit_addends: true,
            fixups,
            operators,
            code_bit: 0,
            call_addend: 0,
            mapping_symbols: None,
            padding: 0,
            finish: None,
            annotate: None,
            relocations: None,
            _base: Base,
        }
    }
}

/// How a target's frames are described.
#[derive(Clone, Copy, Debug)]
pub struct Unwinding {
    /// A register's DWARF number.
    pub number: fn(Reg) -> u16,
    /// The stack pointer.
    pub stack_pointer: Reg,
    /// The DWARF number of the return address.
    pub return_address: u8,
    /// The bytes that a call pushes: its return address, or none.
    pub pushed: u8,
    /// Describes a function, in a target that has tables of its own in place of `.eh_frame`.
    pub describe: Option<Describe>,
    #[doc(hidden)]
    pub _base: Base,
}

impl Unwinding {
    /// Frames that `.eh_frame` describes, of a machine whose calls push nothing.
    pub const fn new(number: fn(Reg) -> u16, stack_pointer: Reg, return_address: u8) -> Unwinding {
        Unwinding { number, stack_pointer, return_address, pushed: 0, describe: None, _base: Base }
    }
}

/// See [`Format::annotate`].
pub type Annotate = fn(&mut Object, &Module) -> output::Result<()>;

/// Adds to an object the unwinding tables of the function at a place.
pub type Describe = fn(&mut Object, Place, &Function, &Code) -> output::Result<()>;

/// The part of a platform that puts code into memory. In a constant, it keeps the rest out of a firmware image.
#[derive(Clone, Copy, Debug)]
pub struct Linking {
    pub(crate) fixups: &'static [Fixup],
    pub(crate) far_jump: fn(u64) -> [u8; 16],
    /// What is set in the address of a function.
    pub code_bit: u8,
}

impl Platform {
    /// What [`Code::place`] needs, for the triples that have its usual format.
    pub const fn linking(&self) -> Linking {
        self.linking_in(&self.format)
    }

    const fn linking_in(&self, format: &Format) -> Linking {
        Linking { fixups: format.fixups, far_jump: self.far_jump, code_bit: format.code_bit }
    }

    /// Its second mode, if it has one and these features select it.
    pub(crate) fn mode_for(&self, features: u32) -> Option<&'static Mode> {
        self.mode(true).filter(|mode| features & mode.feature != 0)
    }

    /// Its second mode, if it has one and that is meant.
    pub(crate) fn mode(&self, is_second: bool) -> Option<&'static Mode> {
        self.extras.second_mode.filter(|_| crate::records::features::MODES && is_second)
    }

    /// The assembly language of its first mode or its second.
    pub(crate) fn assembly_in(&self, is_second: bool) -> &'static crate::assemble::Dialect {
        self.mode(is_second).map_or(self.assembly, |mode| mode.assembly)
    }

    /// The bytes of a pointer.
    pub fn pointer_bytes(&self) -> u8 {
        (self.pointer.lane_bits() / 8) as u8
    }
}
