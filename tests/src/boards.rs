//! The machines that tests run on, and the tools that link and run programs for each.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use tablature_harness::Toolchain;
use tablature_lower::authoring::backend::Backend;
use tablature_lower::authoring::platform::Platform;
use tablature_lower::ir::Module;
use tablature_lower::{Choice, Machine, MachineError};
use tablature_lower::{aarch64, armv7, i686, thumb, thumb1, x86_64};

/// A CPU and an ABI that programs can be run on.
#[derive(Clone, Copy)]
pub struct Board {
    /// Its name in reports.
    pub name: &'static str,
    /// Its target's name: that of the test modules, and in `; only:` lines.
    pub target: &'static str,
    /// Its target.
    pub platforms: &'static [&'static Platform],
    /// Rows and rules that are laid over the target's own.
    pub overlay: Option<&'static Backend>,
    /// C text that lists its registers for the driver, like the headers in `src/native`.
    pub header: &'static str,
    /// The triple.
    pub triple: &'static str,
    /// The CPU, as Clang also names it.
    pub cpu: &'static str,
    /// Whether its code is position-independent.
    pub pic: bool,
    /// Whether each function gets its own choice among the CPU's features and the target's policies.
    pub mixes_features: bool,
    /// The registers that a cramped variant may allocate: four of each bank, or five where an instruction needs that.
    /// One must pass no argument, to hold the address for an indirect call.
    pub cramped: u64,
    /// Clang's options besides the triple.
    pub clang: &'static str,
    /// The command that compiles C and links.
    pub gcc: &'static str,
    /// What follows the objects in that command.
    pub libraries: &'static str,
    /// The command that runs an executable.
    pub runner: &'static str,
}

macro_rules! cortex_m {
    ($cpu:literal, $triple:literal, $float:literal, $board:literal, $ram:literal) => {
        Board {
            name: $cpu,
            target: "thumb",
            platforms: &[&thumb::PLATFORM],
            header: include_str!("native/thumb.h"),
            triple: $triple,
            cpu: $cpu,
            pic: false,
            cramped: 0xff_0000_001f,
            clang: concat!("-mcpu=", $cpu, " -fshort-enums -isystem /usr/lib/picolibc/arm-none-eabi/include"),
            gcc: concat!(
                "arm-none-eabi-gcc -mcpu=",
                $cpu,
                " -mfloat-abi=",
                $float,
                " --specs=picolibc.specs --oslib=semihost ",
                "--crt0=semihost -Wl,-z,noexecstack,--defsym=__flash=0,--defsym=__flash_size=4M,",
                "--defsym=__ram=",
                $ram,
                ",--defsym=__ram_size=16M,--defsym=__stack_size=4M"
            ),
            libraries: "-lm",
            runner: concat!(
                "qemu-system-arm -M ",
                $board,
                " -display none -monitor none -serial none -nic none ",
                "-chardev stdio,id=out -semihosting-config enable=on,chardev=out -kernel"
            ),
            ..X86_64
        }
    };
}

const X86_64: Board = Board {
    name: "x86-64",
    target: "x86_64",
    platforms: &[&x86_64::PLATFORM],
    overlay: None,
    header: include_str!("native/x86_64.h"),
    triple: "x86_64-unknown-linux-gnu",
    cpu: "x86-64",
    pic: true,
    mixes_features: false,
    cramped: 0xf_0047,
    clang: "",
    gcc: "gcc",
    libraries: "-lm -latomic",
    runner: "",
};

const AARCH64: Board = Board {
    name: "cortex-a53",
    target: "aarch64",
    platforms: &[&aarch64::PLATFORM],
    header: include_str!("native/aarch64.h"),
    triple: "aarch64-unknown-linux-gnu",
    cpu: "cortex-a53",
    cramped: 0xf_0000_0207,
    gcc: "aarch64-linux-gnu-gcc",
    runner: "qemu-aarch64 -cpu cortex-a53 -L /usr/aarch64-linux-gnu",
    ..X86_64
};

/// Every board. Each target has one without optional features first, and one with them all.
pub static BOARDS: &[Board] = &[
    X86_64,
    Board { name: "x86-64-v3", cpu: "x86-64-v3", pic: false, gcc: "gcc -no-pie", ..X86_64 },
    AARCH64,
    Board {
        name: "neoverse-n1",
        cpu: "neoverse-n1",
        pic: false,
        gcc: "aarch64-linux-gnu-gcc -no-pie",
        runner: "qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu",
        ..AARCH64
    },
    cortex_m!("cortex-m3", "thumbv7m-none-eabi", "soft", "mps2-an385", "0x21000000"),
    cortex_m!("cortex-m4", "thumbv7em-none-eabihf", "hard", "mps2-an386", "0x21000000"),
    cortex_m!("cortex-m7", "thumbv7em-none-eabihf", "hard", "mps2-an500", "0x60000000"),
];

/// The cores without Thumb-2. Tests that go through [`BOARDS`] leave them out, to save time. QEMU has no Cortex-M23, so a
/// Cortex-M3 runs its code.
static THUMB1: [Board; 2] = {
    let header = concat!(include_str!("native/thumb.h"), include_str!("native/thumb1.h"));
    let (target, platforms): (_, &[&Platform]) = ("thumb1", const { &[&thumb1::PLATFORM] });
    let m0 = cortex_m!(
        "cortex-m0",
        "thumbv6m-none-eabi",
        "soft",
        "microbit -global nrf51-soc.flash-size=4194304 -global nrf51-soc.sram-size=16777216",
        "0x20000000"
    );
    let m23 = cortex_m!("cortex-m23", "thumbv8m.base-none-eabi", "soft", "mps2-an385", "0x21000000");
    [Board { target, platforms, header, ..m0 }, Board { target, platforms, header, ..m23 }]
};

const PENTIUM_4: Board = Board {
    name: "pentium4",
    target: "i686",
    platforms: &[&i686::PLATFORM],
    header: include_str!("native/i686.h"),
    triple: "i686-unknown-linux-gnu",
    cpu: "pentium4",
    cramped: 0xf_004f,
    // Debian's Clang takes this CPU to lack SSE2.
    clang: "-march=pentium4 -msse2",
    gcc: "i686-linux-gnu-gcc -march=pentium4 -mfpmath=sse",
    runner: "/usr/i686-linux-gnu/lib/ld-linux.so.2 --library-path /usr/i686-linux-gnu/lib",
    ..X86_64
};

/// The boards of 32-bit x86. It shares most of its tables with x86-64, so only the tests that name it use them.
static I686: &[Board] = &[
    PENTIUM_4,
    Board {
        name: "haswell-32",
        cpu: "haswell",
        pic: false,
        gcc: "i686-linux-gnu-gcc -march=pentium4 -mfpmath=sse -fno-pie -no-pie",
        ..PENTIUM_4
    },
];

/// GCC's own code is in Thumb-2 mode, so each call between the two changes the mode.
const CORTEX_A9: Board = Board {
    name: "cortex-a9",
    target: "armv7",
    platforms: &[&armv7::PLATFORM],
    header: include_str!("native/thumb.h"),
    triple: "armv7-unknown-linux-gnueabihf",
    cpu: "cortex-a9",
    cramped: 0xff_00ff_001f,
    clang: "-mcpu=cortex-a9",
    gcc: "arm-linux-gnueabihf-gcc -mfpu=neon",
    runner: "qemu-arm -cpu cortex-a9 -L /usr/arm-linux-gnueabihf",
    ..X86_64
};

const CORTEX_A15: Board = Board {
    name: "cortex-a15",
    cpu: "cortex-a15",
    pic: false,
    clang: "-mcpu=cortex-a15",
    gcc: "arm-linux-gnueabihf-gcc -mcpu=cortex-a15 -mfpu=neon-vfpv4 -no-pie",
    runner: "qemu-arm -cpu cortex-a15 -L /usr/arm-linux-gnueabihf",
    ..CORTEX_A9
};

/// The boards of Armv7-A. They share most of their code with Cortex-M's, so only the tests that name them use them.
pub static ARMV7_BOARDS: &[Board] = &[
    CORTEX_A9,
    Board {
        name: "cortex-a15-thumb",
        triple: "thumbv7-unknown-linux-gnueabihf",
        pic: true,
        gcc: CORTEX_A9.gcc,
        ..CORTEX_A15
    },
    CORTEX_A15,
];

/// AVX without AVX2, where calls pass vectors of 256 bits whole. Only the tests of such vectors use it.
pub static SANDY_BRIDGE: Board =
    Board { name: "sandybridge", cpu: "sandybridge", gcc: "gcc -no-pie -mavx", ..BOARDS[1] };

/// A board for each target whose functions have differing features. Floats are passed in integer registers on Thumb-2,
/// so that a function may do without the unit.
static MIXED: &[Board] = &[
    Board { name: "x86-64-mixed", mixes_features: true, ..BOARDS[1] },
    Board { name: "neoverse-n1-mixed", mixes_features: true, ..BOARDS[3] },
    Board {
        name: "cortex-m7-mixed",
        mixes_features: true,
        ..cortex_m!("cortex-m7", "thumbv7em-none-eabi", "softfp", "mps2-an500", "0x60000000")
    },
    Board { name: "cortex-a15-mixed", mixes_features: true, ..CORTEX_A15 },
];

/// Declares a test for each target, which calls `$test` with the target's name.
#[macro_export]
macro_rules! on_each_target {
    ($test:path) => {
        $crate::on_each_target!($test; x86_64 "needs gcc", aarch64 "needs aarch64-linux-gnu-gcc and qemu-user",
            thumb "needs arm-none-eabi-gcc, picolibc and qemu-system-arm");
    };
    ($test:path; $($target:ident $needs:literal),*) => {$(
        #[test]
        #[ignore = $needs]
        fn $target() {
            $test(stringify!($target));
        }
    )*};
}

/// A board, with all of its registers or with few.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// The board.
    pub board: &'static Board,
    /// Whether only [`Board::cramped`] may be allocated.
    pub is_cramped: bool,
}

impl Variant {
    /// Each board of a target, and the last again with few registers. `BOARD` in the environment picks one by name.
    pub fn all(target: &str) -> Vec<Variant> {
        Variant::wanted(target, Variant::listed(target))
    }

    /// As [`Variant::all`], and a board with a mix of features, for programs that need none.
    pub fn all_and_mixed(target: &str) -> Vec<Variant> {
        let mut all = Variant::listed(target);
        let mixed = MIXED.iter().filter(|board| board.target == target);
        all.extend(mixed.map(|board| Variant { board, is_cramped: false }));
        Variant::wanted(target, all)
    }

    fn listed(target: &str) -> Vec<Variant> {
        let mut all: Vec<_> = Board::of(target).map(|board| Variant { board, is_cramped: false }).collect();
        all.push(Variant { is_cramped: true, ..all[all.len() - 1] });
        all
    }

    fn wanted(target: &str, mut all: Vec<Variant>) -> Vec<Variant> {
        if let Ok(name) = std::env::var("BOARD") {
            all.retain(|variant| variant.to_string() == name);
            assert!(!all.is_empty(), "{target} has no board `{name}`");
        }
        all
    }
}

impl std::fmt::Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.board.name, if self.is_cramped { "-cramped" } else { "" })
    }
}

impl std::fmt::Debug for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

impl Board {
    /// A target's boards.
    pub fn of(target: &str) -> impl Iterator<Item = &'static Board> {
        BOARDS.iter().chain(I686).chain(ARMV7_BOARDS).chain(&THUMB1).filter(move |board| board.target == target)
    }

    /// The machine to compile for.
    pub fn machine(&self) -> Machine {
        // It passes vectors as its C compiler does.
        let features = if self.gcc.ends_with("-mavx") { "+avx-abi" } else { "" };
        self.machine_with(features).unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    /// The same, with a list of features to add and remove.
    pub(crate) fn machine_with(&self, features: &str) -> Result<Machine, MachineError> {
        let mut choice = Choice::default();
        (choice.platforms, choice.features) = (self.platforms, Some(features.into()));
        (choice.triple, choice.cpu, choice.pic) = (Some(self.triple.into()), Some(self.cpu.into()), Some(self.pic));
        choice.machine(&Module::new())
    }

    /// LLVM IR for a C file.
    pub fn emit_llvm(&self, source: &Path, options: &[&str]) -> String {
        let mut clang = command(&format!("clang-22 --target={} {} -w -S -emit-llvm -o -", self.triple, self.clang));
        String::from_utf8(run_tool(clang.args(options).arg(source)).unwrap_or_else(|error| panic!("{error}"))).unwrap()
    }

    /// Makes an executable from C files, objects and options.
    pub fn link(&self, inputs: impl IntoIterator<Item = PathBuf>, executable: &Path) -> Result<(), String> {
        self.toolchain().link(inputs, executable).unwrap()
    }

    /// Runs an executable, for `seconds` at most.
    pub fn run(&self, executable: &Path, seconds: u32) -> Output {
        self.toolchain().execute(executable, seconds).unwrap()
    }

    pub(crate) fn toolchain(&self) -> Toolchain {
        let mut toolchain = Toolchain::new(self.gcc, self.runner);
        toolchain.libraries = self.libraries.split_whitespace().map(String::from).collect();
        // Text tests use this thread-local of another object.
        toolchain.header = format!("{}\n_Thread_local int foreign_local = 77;", self.header);
        toolchain
    }
}

fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words).stdin(Stdio::null());
    command
}

/// What a tool prints, or else its complaint. A tool that is missing fails the test.
pub fn run_tool(command: &mut Command) -> Result<Vec<u8>, String> {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

/// The folder of Lua 5.4's sources.
pub fn lua_sources() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    let metadata = run_tool(cargo.args(["metadata", "--format-version", "1"]).current_dir(env!("CARGO_MANIFEST_DIR")));
    let metadata = String::from_utf8(metadata.unwrap()).unwrap();
    let mut manifests = metadata.split("\"manifest_path\":\"").skip(1).filter_map(|rest| rest.split('"').next());
    let package = Path::new(manifests.find(|path| path.contains("lua-src")).unwrap()).parent().unwrap();
    let mut folders = package.read_dir().unwrap().map(|entry| entry.unwrap().path());
    folders.find(|path| path.file_name().unwrap().to_str().unwrap().starts_with("lua-5.4")).unwrap()
}
