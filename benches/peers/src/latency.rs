//! From nothing to a callable function of 20 instructions, in a JIT that is already running.

use crate::backends::cranelift_isa;
use crate::measure::{best_of, here};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{AbiParam, InstBuilder, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
use tablature_lower::ir::{IntCond, Signature, Type};
use tablature_lower::jit::Jit;

const FUNCTIONS: i64 = 500;

type Unary = extern "C" fn(i64) -> i64;

/// What both build: three rounds of a hash, a test, and a return on each side.
fn expected(x: i64, key: i64) -> i64 {
    let hash = (0..3).fold(x, |hash: i64, _| (hash.wrapping_mul(key) ^ hash >> 7).wrapping_add(x) & 0xff_ffff);
    if hash < key { hash + 1 } else { hash }
}

fn tablature() {
    let mut jit = Jit::new().unwrap();
    let mut b = jit.builder();
    for key in 1000..1000 + FUNCTIONS {
        let symbol = jit.declare("f").unwrap();
        b.start(symbol, &Signature::new(&[Type::I64.into()], &[Type::I64.into()]));
        let (x, [low, high]) = (b.param(0), b.blocks());
        let hash = (0..3).fold(x, |hash, _| {
            let (product, shifted) = (b.mul(hash, key), b.ashr(hash, 7));
            let mixed = b.xor(product, shifted);
            let sum = b.add(mixed, x);
            b.and(sum, 0xff_ffff)
        });
        let is_low = b.icmp(hash, key, IntCond::Slt);
        b.branch(is_low, low, high);
        b.switch_to(low);
        let more = b.add(hash, 1);
        b.ret(&[more]);
        b.switch_to(high);
        b.ret(&[hash]);
        jit.define(b.finish().unwrap()).unwrap();
        jit.publish().unwrap();
        // SAFETY: this is its signature.
        assert_eq!(unsafe { jit.get::<Unary>(symbol) }.unwrap()(77), expected(77, key));
    }
}

fn cranelift(level: &str) {
    let mut jit =
        JITModule::new(JITBuilder::with_isa(cranelift_isa(level, "false"), cranelift_module::default_libcall_names()));
    let (mut context, mut scratch) = (jit.make_context(), FunctionBuilderContext::new());
    for key in 1000..1000 + FUNCTIONS {
        context.func.signature.params.push(AbiParam::new(types::I64));
        context.func.signature.returns.push(AbiParam::new(types::I64));
        let id = jit.declare_anonymous_function(&context.func.signature).unwrap();
        let mut b = FunctionBuilder::new(&mut context.func, &mut scratch);
        let [entry, low, high] = [(); 3].map(|()| b.create_block());
        b.append_block_params_for_function_params(entry);
        b.switch_to_block(entry);
        let x = b.block_params(entry)[0];
        let hash = (0..3).fold(x, |hash, _| {
            let (product, shifted) = (b.ins().imul_imm_s(hash, key), b.ins().sshr_imm_u(hash, 7));
            let mixed = b.ins().bxor(product, shifted);
            let sum = b.ins().iadd(mixed, x);
            b.ins().band_imm_u(sum, 0xff_ffff)
        });
        let is_low = b.ins().icmp_imm_s(IntCC::SignedLessThan, hash, key);
        b.ins().brif(is_low, low, &[], high, &[]);
        b.switch_to_block(low);
        let more = b.ins().iadd_imm_s(hash, 1);
        b.ins().return_(&[more]);
        b.switch_to_block(high);
        b.ins().return_(&[hash]);
        b.seal_all_blocks();
        b.finalize(jit.target_config());
        jit.define_function(id, &mut context).unwrap();
        jit.clear_context(&mut context);
        jit.finalize_definitions().unwrap();
        // SAFETY: this is its signature.
        let function = unsafe { std::mem::transmute::<*const u8, Unary>(jit.get_finalized_function(id)) };
        assert_eq!(function(77), expected(77, key));
    }
}

pub fn report() {
    println!("\n| Builder to callable code | µs |\n|---|--:|");
    let contenders: [(&str, fn()); 3] = [
        ("Tablature", tablature),
        ("Cranelift none", || cranelift("none")),
        ("Cranelift speed", || cranelift("speed")),
    ];
    for (name, work) in contenders {
        println!("| {name} | {:.1} |", best_of(5, || here(work)).seconds * 1e6 / FUNCTIONS as f64);
    }
}
