//! 16-bit words from end to end: programs are lowered for a small target, run, and held to the interpreter.

mod stepper;
mod target;

use crate::harness::{listing, parse};
use object::{Object as _, ObjectSection, ObjectSymbol};
use std::process::Command;
use stepper::{BASE, Stepper};
use tablature_lower::abi::{CAbi, CSignature};
use tablature_lower::authoring::backend::Backend;
use tablature_lower::authoring::c_abi::Pass;
use tablature_lower::authoring::platform::Platform;
use tablature_lower::driver::{self, Compiled, Options};
use tablature_lower::ir::interpret::{self, Interpreter, NoHost};
use tablature_lower::ir::{Builder, Function, Module, Passing, SymbolKind, Type, TypeSet, text};
use tablature_lower::output::{Object, Split};
use tablature_lower::{Cause, Context, Machine, Target};
use tablature_tests::random::Plan;
use tablature_tests::{Scratch, Syntax, Unit, expectations, run_tool, seeds};
use target::{BACKEND, PLATFORM};

const FRAME_LIMIT: Cause = Cause::Limit("with 16-bit words, a frame has under 32 KiB");

fn options() -> Options {
    static PLATFORMS: &[&Platform] = &[&PLATFORM];
    let mut options = Options::default();
    (options.choice.platforms, options.choice.triple) = (PLATFORMS, Some("msp430".into()));
    options.check_allocation = true;
    options
}

fn machine() -> Machine {
    options().choice.machine(&Module::new()).unwrap()
}

fn compile(text: &str) -> Compiled {
    driver::compile(text.as_bytes(), &options()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// A stepper that holds the flat image of some functions, and the address of one. `None` if they are too large.
fn load(module: &Module, functions: &[Function], name: &str) -> Option<(Stepper, u16)> {
    let (mut context, mut object) = (Context::checked(), Object::new(machine(), Split::empty()));
    let mut stack = 0;
    for mut function in functions.iter().cloned() {
        let code = context.compile(&machine().target(), module, &mut function);
        if code.is_err_and(|error| error.cause == FRAME_LIMIT) {
            return None;
        }
        let code = code.unwrap_or_else(|error| panic!("{error}\n{}", listing(module, functions)));
        stack += code.frame_size as usize;
        object.add_function(module, &function, code).unwrap();
    }
    let (image, mut stepper) = (object.into_image(module).unwrap(), Stepper::new());
    let mut bytes = (image.size() + stack < 0xf000).then(|| vec![0; image.size()])?;
    image.link(module, &mut bytes, BASE.into(), &mut |name| Some(stepper.helper(name))).unwrap();
    stepper.memory[BASE.into()..][..bytes.len()].copy_from_slice(&bytes);
    let symbol = module.symbols().find(|&symbol| module.name(symbol) == name.as_bytes()).unwrap();
    Some((stepper, BASE + image.offset_of(module, symbol).unwrap() as u16))
}

#[test]
fn random_programs_do_what_the_interpreter_does() {
    let (seeds, mut ran) = (seeds(0..24), 0);
    for &seed in &seeds {
        let program = Plan::from_seed(seed).program(seed.to_string(), Type::I16);
        let unit = Unit::read(Syntax::Tir, &program.text, &PLATFORM).unwrap();
        let Some((mut stepper, entry)) = load(&unit.module, &unit.functions, "entry") else { continue };
        let calls = expectations(&program, &unit, &PLATFORM).unwrap();
        // Memory lasts from call to call, so none may be left out.
        for (call, _) in calls.iter().zip(&program.calls).take_while(|(kept, made)| kept.args == made.args) {
            let [low, high, ..] = stepper.call(entry, &[0, 16, 32, 48].map(|at| (call.args[0].bits() >> at) as u16));
            let found = interpret::Datum::new(Type::I32, u128::from(high) << 16 | u128::from(low));
            assert!(call.results.as_ref().unwrap()[0].admits(&found), "seed {seed}: {call} gives {found:?}");
            ran += 1;
        }
    }
    assert!(ran >= 2 * seeds.len(), "only {ran} calls ran");
}

#[test]
fn the_builder_promotes_arguments_to_a_16_bit_int() {
    let c = CAbi::new(Type::I16, 2, TypeSet::EMPTY, |_, _| Pass::Direct);
    let (byte, int, long) = (c.signed(Type::I8), c.signed(c.int()), c.signed(Type::I32));
    let sum = CSignature::variadic(&c, &[byte], &[byte, long], Some(long)).unwrap();
    let params: Vec<_> = sum.lowered().params.iter().map(|param| (param.ty, param.passing)).collect();
    assert_eq!(params, [(Type::I8, Passing::SIGN_EXT), (Type::I16, Passing::empty()), (Type::I32, Passing::empty())]);

    // The callee reads the first argument as the `int` that it was widened to.
    let (mut module, mut functions) = parse(
        "function @sum(%first: i16, ...) -> i32 {
            slot $list size 2 align 2
            vastart $list\n%second = vaarg.i16 $list\n%third = vaarg.i32 $list
            %both = add %first, %second\n%wide = sext.i32 %both\n%r = add %wide, %third\nreturn %r\n}",
        Type::I16,
    );
    let (mut b, own) = (Builder::new(machine().pointer()), CSignature::new(&c, &[int], Some(long)).unwrap());
    let arguments = own.start(&mut b, module.declare("f", SymbolKind::Function).unwrap()).unwrap();
    let (low, large) = (b.trunc(Type::I8, arguments.params()[0]), b.value(Type::I32, 0x3_0000));
    let total = sum.call(&mut b, functions[0].symbol, &[low, low, large]).unwrap();
    own.ret(&mut b, &arguments, total);
    functions.push(b.finish().unwrap().clone());
    let (mut stepper, f) = load(&module, &functions, "f").unwrap();
    assert_eq!(stepper.call(f, &[0x12fd])[..2], [0xfffa, 2]);
}

#[test]
fn llvm_ir_calls_the_library_with_c_types() {
    let text = "define float @f(float %x, i16 %n, ptr %p) {
        %a = call float @llvm.powi.f32.i16(float %x, i16 %n)
        %b = call { float, i16 } @llvm.frexp.f32.i16(float %a)
        %c = call i32 @llvm.lround.i32.f32(float %x)
        %far = getelementptr i32, ptr %p, i32 16385
        store i32 %c, ptr %far
        ret float %a
    }
    declare float @llvm.powi.f32.i16(float, i16)
    declare { float, i16 } @llvm.frexp.f32.i16(float)
    declare i32 @llvm.lround.i32.f32(float)";
    let unit = Unit::read(Syntax::Llvm, text, &PLATFORM).unwrap();
    let read = listing(&unit.module, &unit.functions);
    for wanted in ["size 2 align 2", "load.i16", "@lroundf(", "-> i32", "i16 4"] {
        assert!(read.contains(wanted), "no `{wanted}` in {read}");
    }
    assert!(!read.contains("sext"), "{read}");
}

#[test]
fn the_interpreter_reuses_a_small_heap() {
    let (module, host) = (Module::new(), &mut NoHost);
    let mut interpreter = Interpreter::new(&module, &[], interpret::Options::new(Type::I16), host).unwrap();
    let memory = interpreter.memory();
    let kept = memory.allocate(20_000, 2).unwrap();
    for _ in 0..8 {
        let other = memory.allocate(20_000, 2).unwrap();
        assert!(other > kept + 20_000 && other + 20_000 < 0x1_0000 && memory.allocate(20_000, 2).is_err());
        memory.free(other).unwrap();
    }
}

fn refusal(backend: &'static Backend, pointer: Type, source: &str) -> Cause {
    let (module, mut functions) = parse(source, pointer);
    Context::new().compile(&Target::new(backend), &module, &mut functions[0]).map(drop).unwrap_err().cause
}

#[test]
fn what_16_bits_cannot_hold_is_refused() {
    for body in ["slot $big size 40000 align 2\nstore.i8 1, $big", "%p = stackalloc i32 70000, align 2\nstore.i8 1, %p"]
    {
        let cause = refusal(&BACKEND, Type::I16, &format!("function @f() {{\n{body}\nreturn\n}}"));
        assert_eq!(cause, FRAME_LIMIT);
    }
    let text = "define i32 @f() personality ptr @f {
        invoke i32 @f() to label %end unwind label %pad
    pad:
        %both = landingpad { ptr, i32 } cleanup
        resume { ptr, i32 } %both
    end:
        ret i32 0
    }";
    let error = driver::compile(text.as_bytes(), &options()).err().unwrap();
    assert!(error.to_string().contains("with 16-bit words, a landing pad"), "{error}");
}

#[test]
fn records_that_disagree_on_the_word_are_refused() {
    static WIDER: Backend = Backend { word: Type::I32, ..BACKEND };
    let cause = refusal(&WIDER, Type::I32, "function @f() {\nreturn\n}");
    assert_eq!(cause, Cause::Unsupported("a legality whose word is not its back end's"));

    static PLATFORMS: &[&Platform] = &[&Platform { pointer: Type::I32, ..PLATFORM }];
    let mut options = options();
    options.choice.platforms = PLATFORMS;
    let error = driver::compile(b"target datalayout = \"p:16:16\"", &options).err().unwrap();
    assert!(error.to_string().contains("contradicts its pointer's width"), "{error}");
    let error = driver::compile(b"tir 1\n", &options).unwrap().into_elf().unwrap_err();
    assert!(error.to_string().contains("is not its back end's word"), "{error}");
}

#[test]
fn an_intrinsic_that_must_not_be_duplicated_is_not() {
    static TABLE: tablature_isa_macros::intrinsics::Table =
        tablature_lower::isa::INTRINSICS.with(&[&target::intrinsics::SET]);
    let copies = |mark: &str| {
        let source = format!(
            "tir 1\nlabel @a private in @f\nlabel @b private in @f\nfunction @f(%p: ptr) {{
            label @a = a\nlabel @b = b
            entry:\njump next
            next:\n%to = load.ptr %p\n{mark}\nbranchindirect %to, [a, b]
            a:\nstore.i8 1, %p\njump next
            b:\nstore.i8 2, %p\njump next\n}}"
        );
        let (mut reader, mut f) = (text::Reader::with_pointer(source.as_bytes(), Type::I16).unwrap(), Function::new());
        reader.set_intrinsics(TABLE);
        reader.next_function(&mut f).unwrap();
        let mut context = Context::new();
        let code = context.compile(&Target::new(&BACKEND), reader.module(), &mut f).unwrap();
        code.bytes.chunks(2).filter(|&word| word == [0x03, 0x43]).count()
    };
    assert!(copies("breakpoint") > 1);
    assert_eq!(copies("intrinsic toy.once()"), 1);
}

#[test]
#[ignore = "needs clang-22, ld.lld-22 and llvm-dwarfdump-22"]
fn a_c_program_is_interpreted_linked_and_run() {
    let scratch = Scratch::default();
    let (source, executable) = (scratch.write("program.c", include_str!("program.c")), scratch.path("program"));
    for (flags, frames) in [(["-O0", "-g"], ".debug_frame"), (["-O2", "-fasynchronous-unwind-tables"], ".eh_frame")] {
        let mut clang = Command::new("clang-22");
        clang.args(["--target=msp430", "-S", "-emit-llvm", "-o", "-"]).args(flags).arg(&source);
        let text = String::from_utf8(run_tool(&mut clang).unwrap()).unwrap();
        assert_eq!(driver::interpret(text.as_bytes(), &options(), &[b"program"], &mut |_, _| {}).unwrap(), 0);

        let (bytes, mut stepper) = (compile(&text).into_elf().unwrap().to_vec(), Stepper::new());
        let mut link = Command::new("ld.lld-22");
        link.args(["-emain", "-N", "--image-base=0x200", "--eh-frame-hdr", "-o"]).arg(&executable);
        for symbol in object::File::parse(&*bytes).unwrap().symbols().filter(|symbol| symbol.is_undefined()) {
            let name = symbol.name().unwrap();
            link.arg(format!("--defsym={name}={}", stepper.helper(name.as_bytes())));
        }
        run_tool(link.arg(scratch.write("program.o", &bytes))).unwrap();

        let bytes = std::fs::read(&executable).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        for section in file.sections().filter(|section| section.address() != 0) {
            let room = &mut stepper.memory[section.address() as usize..][..section.size() as usize];
            room.iter_mut().zip(section.data().unwrap().iter().chain([0].iter().cycle())).for_each(|it| *it.0 = *it.1);
        }
        let constructors = file.section_by_name(".init_array").unwrap();
        assert_eq!((file.is_64(), constructors.size()), (false, 2));
        stepper.call(stepper.word(constructors.address() as u16), &[]);
        assert_eq!(stepper.call(file.entry() as u16, &[])[0], 0, "the check on this line fails with {flags:?}");

        let dump = |option| run_tool(Command::new("llvm-dwarfdump-22").arg(option).arg(&executable)).unwrap();
        let (main, table) = (file.symbol_by_name("main").unwrap(), String::from_utf8(dump("--debug-frame")).unwrap());
        let table = table.split_once(frames).unwrap().1;
        let range = format!("pc={:08x}...{:08x}", main.address(), main.address() + main.size());
        assert!(table.contains(&range) && table.contains("CFA=SP+4: PC=[CFA-2], R4=[CFA-4]"), "{table}");
        dump("--verify");
    }
}
