//! The time from an empty builder to code that can be called, for one function of 20 instructions.
//!
//! Builders and contexts are warm, and each function gets a page of its own. Tablature's JIT also verifies, points a
//! stub and registers unwinding tables. For Cranelift, the bytes are only copied to a page that is made executable.

use crate::backends::cranelift_isa;
use crate::measure::{best_of, here};
use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, MemFlagsData, condcodes::IntCC, types};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use std::hint::black_box;
use tablature_lower::Context;
use tablature_lower::ir::{Builder, Function, IntCond, Mem, Param, Signature, Symbol, Type};
use tablature_lower::jit::Jit;

const FUNCTIONS: usize = 300;
const FACTOR: i64 = 0x100_0000_01b3;
const PAGE: usize = 4096;

type Hash = extern "C" fn(*const u8, usize, u64) -> u64;

/// What both builders describe.
fn hash(bytes: &[u8], seed: u64) -> u64 {
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(FACTOR as u64);
    let hash = bytes.iter().fold(seed, |hash, byte| step(hash, byte) ^ step(hash, byte) >> 29);
    (hash ^ hash >> 32).wrapping_mul(seed).rotate_left(7).wrapping_add(bytes.len() as u64)
}

fn check(compiled: Hash) {
    assert_eq!(compiled(b"latency".as_ptr(), 7, 99), hash(b"latency", 99));
}

fn build_ours(b: &mut Builder, symbol: Symbol) -> &mut Function {
    const WORD: Param = Param::new(Type::I64);
    b.start(symbol, &Signature::new(&[Type::PTR.into(), WORD, WORD], &[WORD]));
    let (hash, at, [head, body, done]) = (b.variable(Type::I64), b.variable(Type::I64), b.blocks());
    let [bytes, length, seed] = [0, 1, 2].map(|at| b.param(at));
    b.set(hash, seed);
    b.set(at, 0);
    b.jump(head);
    b.switch_to(head);
    let more = b.icmp(at, length, IntCond::Ult);
    b.branch(more, body, done);
    b.switch_to(body);
    let address = b.ptradd(bytes, at);
    let byte = b.load(Type::I8, address, Mem::aligned(1));
    let wide = b.zext(Type::I64, byte);
    let mixed = b.xor(hash, wide);
    let product = b.mul(mixed, FACTOR);
    let high = b.lshr(product, 29);
    let (folded, next) = (b.xor(product, high), b.add(at, 1));
    b.set(hash, folded);
    b.set(at, next);
    b.jump(head);
    b.switch_to(done);
    let high = b.lshr(hash, 32);
    let folded = b.xor(hash, high);
    let product = b.mul(folded, seed);
    let turned = b.rotl(product, 7);
    let sum = b.add(turned, length);
    b.ret(&[sum]);
    b.finish().unwrap()
}

fn build_theirs(isa: &dyn TargetIsa, function: &mut clif::Function, context: &mut FunctionBuilderContext) {
    function.signature.call_conv = isa.default_call_conv();
    function.signature.params.extend([AbiParam::new(types::I64); 3]);
    function.signature.returns.push(AbiParam::new(types::I64));
    let mut b = FunctionBuilder::new(function, context);
    let (hash, at) = (b.declare_var(types::I64), b.declare_var(types::I64));
    let [entry, head, body, done] = [(); 4].map(|()| b.create_block());
    b.append_block_params_for_function_params(entry);
    b.switch_to_block(entry);
    let [bytes, length, seed] = [0, 1, 2].map(|at| b.block_params(entry)[at]);
    let zero = b.ins().iconst(types::I64, 0);
    b.def_var(hash, seed);
    b.def_var(at, zero);
    b.ins().jump(head, &[]);
    b.switch_to_block(head);
    let (so_far, place) = (b.use_var(hash), b.use_var(at));
    let more = b.ins().icmp(IntCC::UnsignedLessThan, place, length);
    b.ins().brif(more, body, &[], done, &[]);
    b.switch_to_block(body);
    let address = b.ins().iadd(bytes, place);
    let byte = b.ins().load(types::I8, MemFlagsData::trusted(), address, 0);
    let wide = b.ins().uextend(types::I64, byte);
    let mixed = b.ins().bxor(so_far, wide);
    let [factor, by] = [FACTOR, 29].map(|number| b.ins().iconst(types::I64, number));
    let product = b.ins().imul(mixed, factor);
    let high = b.ins().ushr(product, by);
    let (folded, next) = (b.ins().bxor(product, high), b.ins().iadd_imm_s(place, 1));
    b.def_var(hash, folded);
    b.def_var(at, next);
    b.ins().jump(head, &[]);
    b.switch_to_block(done);
    let [half, by] = [32, 7].map(|number| b.ins().iconst(types::I64, number));
    let high = b.ins().ushr(so_far, half);
    let folded = b.ins().bxor(so_far, high);
    let product = b.ins().imul(folded, seed);
    let turned = b.ins().rotl(product, by);
    let sum = b.ins().iadd(turned, length);
    b.ins().return_(&[sum]);
    b.seal_all_blocks();
    b.finalize(isa.frontend_config());
}

/// Microseconds for each call of what `make` gives. That is made anew for each run, outside the time.
fn each<F: FnMut(usize)>(make: impl Fn() -> F) -> f64 {
    let run = || {
        let mut work = make();
        work(FUNCTIONS);
        here(|| (0..FUNCTIONS).for_each(&mut work))
    };
    best_of(7, run).seconds * 1e6 / FUNCTIONS as f64
}

fn ours() -> [f64; 2] {
    let to_bytes = each(|| {
        let mut jit = Jit::new().unwrap();
        let (symbol, mut b, mut context) = (jit.declare("hash").unwrap(), jit.builder(), Context::new());
        assert_eq!(crate::programs::instructions(build_ours(&mut b, symbol)), 20);
        let target = jit.target();
        move |_| _ = black_box(context.compile(&target, jit.module(), build_ours(&mut b, symbol)).unwrap())
    });
    let to_callable = each(|| {
        let mut jit = Jit::new().unwrap();
        let (names, mut b): (Vec<_>, _) = ((0..=FUNCTIONS).map(|at| format!("hash{at}")).collect(), jit.builder());
        move |at| {
            let symbol = jit.declare(&names[at]).unwrap();
            jit.define(build_ours(&mut b, symbol)).unwrap();
            jit.publish().unwrap();
            // SAFETY: this is the signature that the function was built with.
            check(*unsafe { jit.get::<Hash>(symbol) }.unwrap());
        }
    });
    [to_bytes, to_callable]
}

/// Puts code that needs no relocation on a page, which is never freed.
fn executable(code: &[u8]) -> Hash {
    assert!(code.len() <= PAGE);
    // SAFETY: the page is new, and the code was built with this signature.
    unsafe {
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        let page = libc::mmap(std::ptr::null_mut(), PAGE, access, kind, -1, 0);
        assert_ne!(page, libc::MAP_FAILED);
        page.cast::<u8>().copy_from(code.as_ptr(), code.len());
        assert_eq!(libc::mprotect(page, PAGE, libc::PROT_READ | libc::PROT_EXEC), 0);
        std::mem::transmute::<*mut libc::c_void, Hash>(page)
    }
}

fn cranelift(level: &str) -> [f64; 2] {
    let finishes: [fn(&[u8]); 2] = [|code| _ = black_box(code), |code| check(executable(code))];
    finishes.map(|finish| {
        each(|| {
            let (isa, mut builder) = (cranelift_isa(level), FunctionBuilderContext::new());
            let mut context = cranelift_codegen::Context::new();
            move |_| {
                context.clear();
                build_theirs(&*isa, &mut context.func, &mut builder);
                finish(context.compile(&*isa, &mut Default::default()).unwrap().code_buffer());
            }
        })
    })
}

pub fn report() -> String {
    let mut out =
        String::from("| A function of 20 instructions | Builder to bytes | Builder to first call |\n|---|--:|--:|\n");
    for (name, [to_bytes, to_callable]) in
        crate::programs::BACK_ENDS.iter().zip([ours(), cranelift("none"), cranelift("speed")])
    {
        out += &format!("| {name} | {to_bytes:.1} µs | {to_callable:.1} µs |\n");
    }
    out + "\n"
}
