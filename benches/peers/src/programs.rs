//! Real C through every back end.
//!
//! Each program is cut in two. The functions that Cranelift can express are the measured part, which every back end
//! compiles. The other functions and the data go through `llc -O2` once, and are linked with each.

use crate::measure::{self, Cost};
use crate::report::Workload;
use crate::{backends, translate};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use tablature_benches::{LUA, board, crate_folder, emit_llvm};
use tablature_lower::ir::{Function, Module, Rules, Type, Verifier, llvm::Reader};

pub const BACK_ENDS: [&str; 5] = ["Tablature", "Cranelift none", "Cranelift speed", "llc -O0", "llc -O2"];

pub struct Program {
    pub name: &'static str,
    package: &'static str,
    folder: &'static str,
    /// The C files of the package that the driver does not include.
    files: &'static str,
}

pub const PROGRAMS: [Program; 3] = [
    Program { name: "lua", package: "lua-src", folder: LUA, files: "" },
    Program { name: "sqlite", package: "libsqlite3-sys", folder: "sqlite3", files: "" },
    Program {
        name: "zlib",
        package: "libz-sys",
        folder: "src/zlib",
        files: "adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil",
    },
];

/// What one back end made of one program.
#[derive(Clone, Copy)]
pub struct Figures {
    pub compile: Cost,
    pub code_bytes: f64,
    pub run_seconds: f64,
}

fn run(program: &str, arguments: &[&dyn AsRef<std::ffi::OsStr>]) -> String {
    measure::child(Command::new(program).args(arguments.iter().map(|argument| argument.as_ref()))).1
}

fn read(path: &Path) -> (Module, Vec<Function>) {
    let text = std::fs::read(path).unwrap();
    let (mut reader, mut function, mut functions) = (Reader::new(&text).unwrap(), Function::new(), Vec::new());
    while reader.next_function(&mut function).unwrap() {
        // Here, so that the lowerer does not do it while it is timed.
        Verifier::new().verify(&function, reader.module(), &Rules::new(Type::I64)).unwrap();
        functions.push(function.clone());
    }
    (reader.into_module(), functions)
}

fn changed(path: &Path) -> Option<std::time::SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

pub fn instructions(function: &Function) -> usize {
    function.blocks().map(|block| function.insts(block).count()).sum()
}

/// How many functions, and instructions, these are.
pub fn size(functions: &[Function]) -> (usize, usize) {
    (functions.len(), functions.iter().map(instructions).sum())
}

/// Where a program's file is kept.
pub fn path(program: &str, file: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/programs").join(program);
    std::fs::create_dir_all(&folder).unwrap();
    folder.join(file)
}

impl Program {
    fn path(&self, file: &str) -> PathBuf {
        path(self.name, file)
    }

    /// The program as one module, which is kept until its driver changes. Cranelift has no computed `goto`, so Lua is
    /// told to use a switch.
    fn whole(&self) -> PathBuf {
        let (whole, driver) =
            (self.path("whole.ll"), tablature_benches::programs().join(self.name).with_extension("c"));
        if changed(&whole) < changed(&driver) {
            let sources = crate_folder(env!("CARGO_MANIFEST_DIR"), self.package).join(self.folder);
            let mut link = Command::new("llvm-link-22");
            let files = self.files.split_whitespace().map(|file| sources.join(file).with_extension("c"));
            for (at, file) in files.chain([driver]).enumerate() {
                let text = emit_llvm(board("x86_64"), file, &sources, &["-DLUA_USE_JUMPTABLE=0", "-DNO_GZCOMPRESS"]);
                let part = self.path(&format!("part{at}.ll"));
                std::fs::write(&part, text).unwrap();
                link.arg(part);
            }
            measure::child(link.args(["-S", "-o"]).arg(&whole));
        }
        whole
    }

    /// LLVM's object for the whole program.
    pub fn by_llvm(&self) -> PathBuf {
        let (whole, object) = (self.whole(), self.path("whole.o"));
        if changed(&object) < changed(&whole) {
            run("llc-22", &[&whole, &"-O2", &"-relocation-model=pic", &"-filetype=obj", &"-o", &object]);
        }
        object
    }

    /// Writes the measured part and the object of the rest, and says what is left out.
    fn cut(&self, measured: &Path, rest: &Path) -> String {
        let whole = self.whole();
        let (module, functions) = read(&whole);
        let (mut target, mut options) = (backends::cranelift_module("none"), String::new());
        let (mut causes, mut left_out) = (BTreeMap::<_, usize>::new(), 0);
        for function in &functions {
            match translate::translate(&mut target, &module, function) {
                Ok(_) => options += &format!("--func={}\n", String::from_utf8_lossy(module.name(function.symbol))),
                Err(cause) => {
                    *causes.entry(cause).or_default() += 1;
                    left_out += instructions(function);
                }
            }
        }
        std::fs::write(self.path("functions"), options).unwrap();
        let (list, bitcode) = (format!("@{}", self.path("functions").display()), rest.with_extension("bc"));
        run("llvm-extract-22", &[&list, &whole, &"-S", &"-o", &measured]);
        run("llvm-extract-22", &[&list, &whole, &"--delete", &"-o", &bitcode]);
        run("llc-22", &[&bitcode, &"-O2", &"-relocation-model=pic", &"-filetype=obj", &"-o", &rest]);
        let share = 100.0 * left_out as f64 / size(&functions).1 as f64;
        let causes: Vec<_> = causes.iter().map(|(cause, count)| format!("{count} with {cause}")).collect();
        if causes.is_empty() { "Nothing".into() } else { format!("{share:.1}%: {}", causes.join(", ")) }
    }

    /// The figures of the first so many back ends.
    pub fn measure(&self, back_ends: usize) -> Workload {
        let (measured, rest) = (self.path("measured.ll"), self.path("rest.o"));
        let left_out = self.cut(&measured, &rest);
        let (module, functions) = read(&measured);
        let figures = figures(self.name, &BACK_ENDS[..back_ends], &module, &functions);
        Workload { name: self.name, size: size(&functions), left_out, figures }
    }
}

/// Compiles the functions with each back end, links them with the program's `rest.o`, and runs them. All must print the
/// same. The runs take turns, so that a change in the machine's load falls on all alike.
pub fn figures(program: &str, back_ends: &[&str], module: &Module, functions: &[Function]) -> Vec<Figures> {
    let build = |name: &&str| {
        let (compile, bytes) = match name.split_once(' ') {
            Some(("llc", level)) => backends::llc(level, &path(program, "measured.ll")),
            Some((_, level)) => backends::cranelift(level, module, functions),
            None => backends::tablature(module, functions),
        };
        let object = path(program, &format!("{name}.o"));
        std::fs::write(&object, bytes).unwrap();
        run("gcc", &[&object, &path(program, "rest.o"), &"-lm", &"-o", &path(program, name)]);
        Figures { compile, code_bytes: code_bytes(&object), run_seconds: f64::INFINITY }
    };
    let (mut all, mut printed): (Vec<_>, _) = (back_ends.iter().map(build).collect(), None);
    for _ in 0..5 {
        for (name, figures) in back_ends.iter().zip(&mut all) {
            let (cost, output) = measure::child(&mut Command::new(path(program, name)));
            assert_eq!(&output, printed.get_or_insert(output.clone()), "{name} on {program}");
            figures.run_seconds = figures.run_seconds.min(cost.seconds);
        }
    }
    all
}

/// Code, with its jump tables and constants, which some back ends put among it and some do not.
fn code_bytes(object: &Path) -> f64 {
    let sections = run("llvm-size-22", &[&"-A", &object]);
    let code = sections.lines().filter(|line| line.starts_with(".text") || line.starts_with(".rodata"));
    code.map(|line| line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap()).sum()
}
