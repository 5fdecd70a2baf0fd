//! Flat images, and single functions, run where they were linked for.

use crate::compile;
use tablature_lower::Machine;
use tablature_lower::driver::{self, Options};
use tablature_lower::ir::{Builder, Function, Location, Module, Signature, SymbolKind, TrapCode, llvm::Reader};
use tablature_lower::output::{Fault, Split};
use tablature_lower::{Code, Context};
use tablature_tests::{BOARDS, Board, Scratch, on_each_target, run_tool};

/// It has a jump table, data with an address in it, zeroed data, and a call far out of the image.
const PROGRAM: &str = "
    @count = internal global i32 0
    @place = internal global ptr @count
    declare i32 @far(i32)
    define i32 @entry(i32 %x) {
        %at = load volatile ptr, ptr @place
        %old = load i32, ptr %at
        switch i32 %x, label %end [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d  i32 5, label %e]
    a:  br label %end
    b:  %called = call i32 @far(i32 20)  br label %end
    c:  store i32 100, ptr %at  br label %end
    d:  %tripled = mul i32 %old, 3  br label %end
    e:  br label %end
    end:
        %y = phi i32 [-1, %0], [%old, %a], [%called, %b], [2, %c], [%tripled, %d], [305419896, %e]
        ret i32 %y
    }";

/// Copies the image to `BASE` and calls it.
const DRIVER: &str = "
    #ifdef __linux__
    #include <sys/mman.h>
    #endif
    #include <string.h>
    static const unsigned char image[512] = {IMAGE};
    int twice(int x) { return 2 * x; }
    int main(void) {
    #ifdef __linux__
        if (mmap((void *)BASE, 1 << 16, 7, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED) return 9;
    #endif
        memcpy((void *)BASE, image, sizeof image);
        __builtin___clear_cache((char *)BASE, (char *)BASE + sizeof image);
        int (*entry)(int) = (void *)(BASE + ENTRY);
        return entry(0) != 0 || entry(1) != 40 || entry(2) != 2 || entry(3) != 300 || entry(4) != -1 || entry(5) != 305419896;
    }";

fn lowered(machine: Machine) -> (Module, Code) {
    let mut reader = Reader::with_layout(PROGRAM.as_bytes(), machine.platform.data_layout).unwrap();
    let mut function = Function::new();
    reader.next_function(&mut function).unwrap();
    let code = Context::new().compile(&machine.target(), reader.module(), &mut function).unwrap().clone();
    (reader.into_module(), code)
}

mod images_run {
    use super::*;
    on_each_target!(test);

    fn test(target: &str) {
        let (board, scratch) = (Board::of(target).next().unwrap(), Scratch::default());
        let code_bit = u64::from(board.machine().platform.format.code_bit);
        let base: u64 = if board.pic { 0x20_0000_0000 } else { 0x2000_0000 };
        let link = |image: &[u8]| {
            let bytes: Vec<_> = image.iter().map(u8::to_string).collect();
            let defines = format!("#define IMAGE {}\n#define BASE {base}\n#define ENTRY {code_bit}\n", bytes.join(","));
            let inputs = [scratch.write("main.c", defines + DRIVER), "-Wl,-u,twice".into(), "-no-pie".into()];
            board.link(inputs, &scratch.path("main")).unwrap();
        };
        // The driver is linked twice, first to learn where its function is.
        link(&[1]);
        let symbols = run_tool(std::process::Command::new("llvm-nm-22").arg(scratch.path("main"))).unwrap();
        let far = String::from_utf8(symbols)
            .unwrap()
            .lines()
            .find_map(|line| u64::from_str_radix(line.strip_suffix(" T twice")?, 16).ok());
        let mut resolve = |name: &[u8]| far.filter(|_| name == b"far").map(|far| far | code_bit);
        link(&compile(board, PROGRAM, Split::empty()).into_image(base, &mut resolve).unwrap());
        assert_eq!(board.run(&scratch.path("main"), 20).status.code(), Some(0));

        // The function alone, with its two variables put after it by hand.
        let (machine, mut image) = (board.machine(), [0; 512]);
        let (module, code) = lowered(machine);
        let mut resolve = |symbol| match module.name(symbol) {
            b"count" => Some(base + 496),
            b"place" => Some(base + 504),
            name => resolve(name),
        };
        code.place(&machine.platform.linking(), &mut image[..496], base, &mut resolve).unwrap();
        image[504..].copy_from_slice(&(base + 496).to_le_bytes());
        link(&image);
        assert_eq!(board.run(&scratch.path("main"), 20).status.code(), Some(0));
    }
}

#[test]
fn every_buffer_that_is_too_small_is_an_error() {
    for board in BOARDS {
        let machine = board.machine();
        let (_, code) = lowered(machine);
        let place =
            |buffer: &mut [u8], address| code.place(&machine.platform.linking(), buffer, 0x1000, &mut |_| address);
        let size = place(&mut [0; 1000], Some(0x7000_0000)).unwrap();
        assert!(place(&mut vec![0; size], Some(0x7000_0000)).is_ok());
        for short in 0..size {
            assert!(matches!(place(&mut vec![0; short], Some(0x7000_0000)).unwrap_err().fault, Fault::NoRoom(_)));
        }
        assert_eq!(place(&mut [0; 1000], None).unwrap_err().fault, Fault::Undefined);

        let compiled = compile(board, PROGRAM, Split::empty());
        let image = compiled.object.into_image(&compiled.module).unwrap();
        let link = |size, base| {
            image.link(&compiled.module, &mut vec![0; size], base, &mut |_| Some(0)).map_err(|error| error.fault)
        };
        assert_eq!(link(image.size(), 0x1000), Ok(()));
        assert_eq!(link(image.size() - 1, 0x1000), Err(Fault::NoRoom(image.size() as u64)));
        assert_eq!(link(image.size(), 0x1001), Err(Fault::Misaligned(image.align())));
        assert_eq!(link(image.size(), u64::MAX - 15), Err(Fault::TooLarge));
    }
}

#[test]
fn code_maps_offsets_to_traps_and_locations() {
    for board in BOARDS {
        let (machine, mut module, mut context) = (board.machine(), Module::new(), Context::new());
        let (mut b, nothing) = (Builder::new(machine.pointer()), Signature::new(&[], &[]));
        let function = module.declare("f", SymbolKind::Function).unwrap();
        b.start(function, &nothing);
        b.set_location(Location(5));
        b.call(function, &nothing, &[]);
        b.set_location(Location(6));
        b.trap(TrapCode(77));
        let code = context.compile(&machine.target(), &module, b.finish().unwrap()).unwrap();
        let find = |names: &[&str]| {
            let is_named = |text: &String| names.contains(&text.split(' ').next().unwrap());
            machine.disassemble(&code.bytes, 0).find(|line| line.text.iter().any(is_named)).unwrap().address as usize
        };
        let (call, trap) = (find(&["call", "bl"]), find(&["ud2", "brk", "udf", "trap"]));
        assert_eq!(code.traps().collect::<Vec<_>>(), [(trap, TrapCode(77))], "{}", board.name);
        assert_eq!(code.locations().collect::<Vec<_>>(), [(call, Location(5)), (trap, Location(6))], "{}", board.name);
        assert!(code.frame_size > 0);
    }
}

#[test]
fn only_a_call_of_a_symbols_start_goes_through_a_stub() {
    for (triple, call) in [("x86_64", "call"), ("aarch64", "bl"), ("thumbv7m-none-eabi", "bl")] {
        let mut options = Options::default();
        options.choice.triple = Some(triple.into());
        let link = |target: &str| {
            let assembled = driver::assemble(format!("{call} {target}").as_bytes(), &options).unwrap();
            assembled.into_image(0, &mut |_| Some(0xf000_0000 | u64::from(triple.starts_with("thumb"))))
        };
        assert!(link("far").is_ok(), "{triple}");
        assert!(link("far+8").unwrap_err().message.contains("reach"), "{triple}");
    }
}

#[test]
fn an_undefined_internal_symbol_is_never_an_import() {
    for board in BOARDS {
        let lowered = || {
            let (mut module, mut b) = (Module::new(), Builder::new(board.machine().pointer()));
            let [caller, abort] = ["caller", "abort"].map(|name| module.declare(name, SymbolKind::Function).unwrap());
            module[abort].linkage = tablature_lower::ir::Linkage::Internal;
            b.start(caller, &Signature::new(&[], &[]));
            b.call(abort, &Signature::new(&[], &[]), &[]);
            b.ret(&[]);
            let (function, mut context) = (b.finish().unwrap(), Context::new());
            let mut object = tablature_lower::output::Object::new(board.machine(), Split::empty());
            let code = context.compile(&board.machine().target(), &module, function).unwrap();
            object.add_function(&module, function, code).unwrap();
            (module, object)
        };
        let [(module, flat), (_, elf), (_, text)] = [(); 3].map(|()| lowered());
        let linked = flat.into_image(&module).unwrap().link(&module, &mut [0; 256], 0x1000, &mut |_| Some(0x2001));
        for outcome in [linked, elf.into_elf(&module).map(drop), text.into_assembly(&module).map(drop)] {
            assert_eq!(outcome.unwrap_err().display(board.machine(), &module).to_string(), "`abort`: undefined symbol");
        }
    }
}

#[test]
fn no_unwinding_table_comes_before_the_vectors() {
    let text = r#"@vectors = constant [2 x i32] [i32 286331153, i32 572662306], section ".isr_vector"
        @type = external global ptr
        declare i32 @__gxx_personality_v0(...)
        define void @long_entry(i32 %n) {
            %room = alloca i8, i32 %n
            call void asm sideeffect "", "r,~{r8},~{r10}"(ptr %room)
            ret void
        }
        define void @catches() personality ptr @__gxx_personality_v0 {
            invoke void @long_entry(i32 8) to label %done unwind label %pad
        pad:
            %both = landingpad { ptr, i32 } catch ptr @type
            br label %done
        done:
            ret void
        }"#;
    let image = compile(Board::of("thumb").next().unwrap(), text, Split::empty()).into_image(0, &mut |_| None).unwrap();
    assert_eq!(image[..8], *b"\x11\x11\x11\x11\x22\x22\x22\x22");
}
