//! The commands and their options.

use crate::tables::NEON;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueEnum, ValueHint, value_parser};
use clap_complete::Shell;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use tablature_lower::driver::{Options, Pass};
use tablature_lower::output::Split;

/// What `compile` writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Emit {
    Obj,
    Asm,
    Bin,
    Ir,
    Dot,
}

impl ValueEnum for Emit {
    fn value_variants<'a>() -> &'a [Emit] {
        &[Emit::Obj, Emit::Asm, Emit::Bin, Emit::Ir, Emit::Dot]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Emit::Obj => ("obj", "A relocatable ELF object"),
            Emit::Asm => ("asm", "GNU-style assembly"),
            Emit::Bin => ("bin", "A flat image that runs at --base"),
            Emit::Ir => ("ir", "The module as read, in Tablature's text form"),
            Emit::Dot => ("dot", "The flow graphs, for Graphviz"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl Emit {
    /// The extension of the default output file. Text goes to standard output.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Emit::Obj => Some("o"),
            Emit::Bin => Some("bin"),
            Emit::Asm | Emit::Ir | Emit::Dot => None,
        }
    }
}

const PASSES: [&str; 5] = ["legalise", "order", "select", "allocate", "emit"];

pub fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

pub fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

pub fn path(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).value_name(value).value_parser(value_parser!(PathBuf)).value_hint(ValueHint::FilePath).help(help)
}

pub fn address(text: &str) -> Result<u64, String> {
    let digits = text.replace('_', "").to_ascii_lowercase();
    let parsed = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16));
    parsed.map_err(|_| "expected a 64-bit address, in decimal or with 0x".into())
}

fn definition(text: &str) -> Result<(String, u64), String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=ADDRESS")?;
    Ok((name.into(), address(value)?))
}

/// A command that reads a module.
fn reading(name: &'static str, about: &'static str) -> Command {
    Command::new(name).about(about).args([
        path("input", "IN", "LLVM IR (.ll) or Tablature IR (.tir); - is standard input").required(true),
        option("target", "TRIPLE", "The target [default: the module's, else the host]"),
        option("cpu", "CPU", "The CPU, or `native`, in place of the module's"),
        option("features", "LIST", "Features to add and remove, such as +popcnt,-bmi").allow_hyphen_values(true),
    ])
}

pub fn command() -> Command {
    let compile = reading("compile", "Compile a module").args([
        path("output", "OUT", "The output; - is standard output [default: IN.o or IN.bin here, and - for text]")
            .short('o')
            .long("output"),
        option("emit", "KIND", "What to write").value_parser(value_parser!(Emit)).default_value("obj"),
        option("relocation-model", "MODEL", "[default: pic on Linux, else static]").value_parser(["pic", "static"]),
        flag("function-sections", "Give each function its own section"),
        flag("data-sections", "Give each data object its own section"),
        option("base", "ADDR", "Where a flat image runs").value_parser(address).required_if_eq("emit", "bin"),
        option("symbol", "NAME=ADDR", "The address of a symbol that a flat image uses; may be repeated")
            .value_parser(definition)
            .action(ArgAction::Append)
            .requires("base"),
        option("jobs", "N", "Lower on so many threads [default: 1]")
            .short('j')
            .value_parser(value_parser!(NonZeroUsize)),
        option("print-after", "PASS", "Print each function after a pass, on standard error")
            .value_parser(PossibleValuesParser::new(PASSES).try_map(|name| name.parse::<Pass>())),
        flag("check-allocation", "Prove each register allocation right, at several times the cost"),
        flag("stats", "Print each function's instructions, bytes, spills and frame size"),
        flag("json", "Print those figures as JSON"),
    ]);
    let run = reading("run", "Compile a module into memory, and exit with the status of its `main`").args([
        flag("interpret", "Use the interpreter"),
        Arg::new("arguments").value_name("ARGS").value_parser(value_parser!(OsString)).num_args(0..).last(true),
    ]);
    let asm = reading("asm", "Assemble GNU-style assembly into an object")
        .mut_arg("input", |input| input.help("The assembly; - is standard input"))
        .mut_arg("target", |target| target.help("The target [default: the host]"))
        .mut_arg("cpu", |cpu| cpu.help("The CPU, or `native`"))
        .arg(path("output", "OUT", "The object; - is standard output [default: IN.o here]").short('o').long("output"))
        .arg(
            path("include", "DIR", "Where else .include and .incbin look, after the current folder; may be repeated")
                .short('I')
                .value_hint(ValueHint::DirPath)
                .action(ArgAction::Append),
        );
    let disasm = Command::new("disasm").about("Print the instructions of an ELF file").args([
        path("input", "IN", "The file; - is standard input").required(true),
        flag("hex", "IN is bytes in hexadecimal, or a file of that"),
        option("target", "TRIPLE", "The target of those bytes [default: the host]"),
    ]);
    let shell = Arg::new("shell").value_name("SHELL").value_parser(value_parser!(Shell)).required(true);
    Command::new("tabc")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Compiles LLVM IR and Tablature IR to machine code")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(crate::builds::commands())
        .subcommands([
            compile,
            reading("check", "Read and verify a module"),
            asm,
            disasm,
            run,
            crate::emulate::command(),
            reading("explain", "Show each instruction beside the rule that took it and the code that came out"),
            reading("prove", "Prove that the code of each loop-free function does what its IR says").args([
                option("timeout", "SECONDS", "The solver's CPU time for each function")
                    .value_parser(value_parser!(u64).range(1..))
                    .default_value("10"),
                path("solver", "PATH", "The solver, Z3").long("solver").default_value("z3"),
            ]),
            Command::new("neon")
                .about("Print arm_neon.h, or a list of its builtins for a C front end")
                .arg(Arg::new("product").value_name("WHAT").required(true).value_parser(NEON.map(|(name, _)| name)))
                .arg(option("target", "TRIPLE", "A target of AArch64 or Armv7 [default: AArch64]")),
            Command::new("describe")
                .about("Print what the tables know of an opcode, class, format, intrinsic or target instruction")
                .arg(
                    Arg::new("name")
                        .value_name("NAME")
                        .required_unless_present("json")
                        .help("Its name, or an instruction's mnemonic"),
                )
                .arg(flag("json", "Print a target's instruction set as JSON, or its instructions of that name"))
                .arg(option(
                    "target",
                    "TRIPLE",
                    "Whose instructions [default: every target's, or with --json the host's]",
                )),
            Command::new("completions").about("Print a shell's completion script").arg(shell),
        ])
}

/// What `compile` is to write. Ends the process, as any wrong use does, if an option would have no effect on that.
pub fn emit(matches: &ArgMatches) -> Emit {
    let emit = *matches.get_one::<Emit>("emit").expect("has a default");
    let wrong = match emit {
        _ if emit != Emit::Bin && matches.contains_id("base") => "--base and --symbol need --emit bin",
        Emit::Ir | Emit::Dot if matches.get_flag("stats") || matches.get_flag("json") => {
            "--stats and --json need machine code, which --emit ir and --emit dot do not make"
        }
        _ => return emit,
    };
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format_args!("{wrong}\n")).exit()
}

/// The options of any command that reads a module.
pub fn options(matches: &ArgMatches) -> Options {
    fn given<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Option<T> {
        matches.try_get_one(name).ok().flatten().cloned()
    }
    let mut options = Options::default();
    options.choice.triple = given(matches, "target");
    options.choice.cpu = given(matches, "cpu");
    options.choice.features = given(matches, "features");
    options.choice.pic = given::<String>(matches, "relocation-model").map(|model| model == "pic");
    if given::<Emit>(matches, "emit") == Some(Emit::Bin) {
        options.choice.pic.get_or_insert(false);
    }
    options.split.set(Split::FUNCTIONS, given(matches, "function-sections") == Some(true));
    options.split.set(Split::DATA, given(matches, "data-sections") == Some(true));
    options.check_allocation = given(matches, "check-allocation") == Some(true);
    options.jobs = given(matches, "jobs").unwrap_or(options.jobs);
    options
}

pub fn completions(matches: &ArgMatches) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(*matches.get_one::<Shell>("shell").expect("required"), &mut command(), "tabc", &mut script);
    script
}
