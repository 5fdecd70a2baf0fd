//! The JIT, through its public interface.

#![cfg(target_os = "linux")]

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::SeqCst};
use tablature_lower::ir::{
    Builder, IntCond, Linkage, Location, Mem, Param, Piece, Signature, Symbol, SymbolKind, TrapCode, Type,
};
use tablature_lower::jit::{Error, Jit};
use tablature_lower::{Cause, Context, Machine};

const UNARY: Signature<'_> = Signature::new(&[Param::new(Type::I64)], &[Param::new(Type::I64)]);

/// Builds `callee(x) + addend`, or `x + addend`.
fn build(b: &mut Builder, symbol: Symbol, callee: Option<Symbol>, addend: i64) {
    b.start(symbol, &UNARY);
    let x = callee.map_or(b.param(0), |callee| b.call(callee, &UNARY, &[b.param(0)]).get(0));
    let sum = b.add(x, addend);
    b.ret(&[sum]);
}

fn define(jit: &mut Jit, symbol: Symbol, callee: Option<Symbol>, addend: i64) -> Result<(), Error> {
    let mut b = jit.builder();
    build(&mut b, symbol, callee, addend);
    jit.define(b.finish().unwrap())?;
    jit.publish()
}

fn call(jit: &Jit, symbol: Symbol, x: i64) -> i64 {
    // SAFETY: every function here is `UNARY`.
    unsafe { jit.get::<extern "C-unwind" fn(i64) -> i64>(symbol) }.unwrap()(x)
}

#[test]
fn callers_see_a_new_definition_and_the_old_one_is_freed() {
    let mut jit = Jit::new().unwrap();
    let [inner, outer] = ["inner", "outer"].map(|name| jit.declare(name).unwrap());
    define(&mut jit, inner, None, 0).unwrap();
    define(&mut jit, outer, Some(inner), 1000).unwrap();
    let before = (jit.address(inner), jit.memory_used());
    for addend in 1..50 {
        define(&mut jit, inner, None, addend).unwrap();
        assert_eq!(call(&jit, outer, 5), 1005 + addend);
    }
    assert_eq!((jit.address(inner), jit.memory_used()), before);
    jit.remove(outer).unwrap();
    assert!(jit.memory_used() < before.1 && jit.address(outer).is_none() && jit.remove(outer).is_err());
    assert_eq!(call(&jit, inner, 1), 50);
}

#[test]
fn a_failure_leaves_what_was_published() {
    let mut jit = Jit::new().unwrap();
    let [function, missing, internal] =
        ["function", "no_such_symbol", "internal"].map(|name| jit.declare(name).unwrap());
    jit.module_mut()[internal].linkage = Linkage::Internal;
    define(&mut jit, internal, None, 1).unwrap();
    define(&mut jit, function, Some(internal), 2).unwrap();
    let used = jit.memory_used();
    assert_eq!(
        define(&mut jit, function, Some(missing), 0).unwrap_err().to_string(),
        "`no_such_symbol`: undefined symbol"
    );
    assert!(define(&mut jit, internal, None, 0).unwrap_err().to_string().contains("defined twice"));
    assert_eq!((call(&jit, function, 0), jit.memory_used()), (3, used));
}

#[test]
fn the_process_is_in_reach_and_panics_pass_through() {
    extern "C-unwind" fn checked(x: i64) -> i64 {
        if x < 0 { std::panic::resume_unwind(Box::new(x)) } else { 2 * x }
    }
    let mut jit = Jit::new().unwrap();
    let host = jit.import("checked", checked as *const ()).unwrap();
    let [by_address, by_name, llabs] = ["by_address", "by_name", "llabs"].map(|name| jit.declare(name).unwrap());
    define(&mut jit, by_address, Some(host), 1).unwrap();
    define(&mut jit, by_name, Some(llabs), 1).unwrap();
    assert_eq!((call(&jit, by_address, 4), call(&jit, by_name, -4)), (9, 5));
    // The unwinder of 32-bit Arm cannot be told of compiled code.
    if cfg!(not(target_arch = "arm")) {
        let caught = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| call(&jit, by_address, -7)));
        assert_eq!(caught.unwrap_err().downcast_ref(), Some(&-7i64));
    }
}

#[test]
fn data_lasts_and_no_page_is_writable_and_executable() {
    let mut jit = Jit::new().unwrap();
    let (function, module) = (jit.declare("accumulate").unwrap(), jit.module_mut());
    let (total, bytes) = (module.declare("total", SymbolKind::Data).unwrap(), module.add_text([40]).unwrap());
    module.define_data(total, 8, &[Piece::Bytes { offset: 0, bytes }]).unwrap();
    module[total].align_log2 = 3;
    for expected in [41, 42] {
        let mut b = jit.builder();
        b.start(function, &UNARY);
        let old = b.load(Type::I64, total, Mem::aligned(8));
        let new = b.add(old, b.param(0));
        b.store(new, total, Mem::aligned(8));
        b.ret(&[new]);
        jit.define(b.finish().unwrap()).unwrap();
        jit.publish().unwrap();
        assert_eq!(call(&jit, function, 1), expected);
    }
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let access = |symbol| {
        let address = format!("{:x}", jit.address(symbol).unwrap().addr());
        let holds =
            |line: &&str| line.split(['-', ' ']).nth(1).is_some_and(|end| (end.len(), end) > (address.len(), &address));
        maps.lines().find(holds).unwrap().split(' ').nth(1).unwrap().to_owned()
    };
    assert_eq!([access(function), access(total)], ["r-xp", "rw-p"]);
    assert!(!maps.contains("rwx"));
}

#[test]
fn functions_are_lowered_on_many_threads() {
    let mut jit = Jit::new().unwrap();
    let symbols: Vec<_> = (0..4).map(|at| jit.declare(&format!("f{at}")).unwrap()).collect();
    let lower = |at: usize| {
        let mut b = jit.builder();
        build(&mut b, symbols[at], symbols.get(at + 1).copied(), 1 << at);
        let code = Context::new().compile(&jit.target(), jit.module(), b.finish().unwrap()).unwrap().clone();
        (b.into_function(), code)
    };
    let lowered = std::thread::scope(|scope| {
        [0, 1, 2, 3].map(|at| scope.spawn(move || lower(at))).map(|each| each.join().unwrap())
    });
    lowered.iter().for_each(|(function, code)| jit.add(function, code).unwrap());
    jit.publish().unwrap();
    assert_eq!(call(&jit, symbols[0], 100), 115);
}

#[test]
fn perf_is_told_the_names() {
    let mut jit = Jit::new().unwrap();
    jit.write_perf_map().unwrap();
    let function = jit.declare("two\nlines").unwrap();
    define(&mut jit, function, None, 1).unwrap();
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let map = std::fs::read_to_string(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    assert!(map.ends_with(" two\\nlines\n"), "{map}");
}

#[test]
fn an_address_leads_back_to_its_location_and_trap() {
    let mut jit = Jit::new().unwrap();
    let [whence, asks] = ["whence", "asks"].map(|name| jit.declare(name).unwrap());
    let mut b = jit.builder();
    b.start(whence, &UNARY);
    let address = b.returnaddr(0);
    let word = b.ptrtoint(jit.machine().pointer(), address);
    let number = if usize::BITS < 64 { b.zext(Type::I64, word) } else { word };
    b.ret(&[number]);
    jit.define(b.finish().unwrap()).unwrap();

    b.start(asks, &UNARY);
    b.set_location(Location(11));
    let returned = b.call(whence, &UNARY, &[b.param(0)]).get(0);
    b.set_location(Location(12));
    let (is_null, [stop, done]) = (b.icmp(returned, 0, IntCond::Eq), b.blocks());
    b.branch(is_null, stop, done);
    b.switch_to(done);
    b.ret(&[returned]);
    b.switch_to(stop);
    b.set_location(Location(13));
    b.trap(TrapCode(99));
    jit.define(b.finish().unwrap()).unwrap();
    jit.publish().unwrap();

    let in_call = call(&jit, asks, 0) as usize - 1;
    let site = |jit: &Jit, address| jit.site(std::ptr::without_provenance(address));
    let found = site(&jit, in_call).unwrap();
    assert_eq!((found.function, found.location, found.trap), (asks, Location(11), None));
    let all = (in_call - found.offset..).map_while(|address| site(&jit, address));
    let traps: Vec<_> = all.filter_map(|site| Some((site.trap?, site.location))).collect();
    assert_eq!(traps, [(TrapCode(99), Location(13))]);
    [whence, asks].into_iter().for_each(|function| jit.remove(function).unwrap());
    assert_eq!(site(&jit, in_call), None);
}

#[test]
fn pages_that_are_freed_in_any_order_are_used_again() {
    let mut jit = Jit::new().unwrap();
    let symbols: Vec<_> = (0..7).map(|at| jit.declare(&format!("f{at}")).unwrap()).collect();
    (0..7).for_each(|at| define(&mut jit, symbols[at], None, at as i64).unwrap());
    let used = jit.memory_used();
    for order in [[1, 3, 2, 5], [6, 0, 5, 1]] {
        order.iter().for_each(|&at| jit.remove(symbols[at]).unwrap());
        order.iter().for_each(|&at| define(&mut jit, symbols[at], None, at as i64).unwrap());
        assert!((0..7).all(|at| call(&jit, symbols[at], 10) == 10 + at as i64));
        assert_eq!(jit.memory_used(), used);
    }
}

#[test]
#[cfg(feature = "assembler")]
fn module_assembly_defines_functions_for_later_batches() {
    let mut jit = Jit::new().unwrap();
    let [same, outer] = ["same", "outer"].map(|name| jit.declare(name).unwrap());
    let body = cfg_select! {
        target_arch = "x86_64" => "mov %rdi, %rax; ret",
        target_arch = "arm" => "bx lr",
        target_arch = "x86" => "mov 4(%esp), %eax; mov 8(%esp), %edx; ret",
        _ => "ret",
    };
    let text = jit.module_mut().add_text(format!(".globl same; same: {body}")).unwrap();
    jit.module_mut().assembly = Some(text);
    jit.publish().unwrap();
    define(&mut jit, outer, Some(same), 1000).unwrap();
    assert_eq!((call(&jit, same, 7), call(&jit, outer, 7)), (7, 1007));
}

/// A published function, for threads that go on calling it while the JIT changes.
fn copy_out(jit: &Jit, symbol: Symbol) -> extern "C" fn(i64) -> i64 {
    // SAFETY: every function here is `UNARY`, and each test frees no code that may be running.
    *unsafe { jit.get(symbol) }.unwrap()
}

#[test]
fn threads_run_on_while_functions_are_published_and_replaced() {
    let mut jit = Jit::new().unwrap();
    let [inner, outer] = ["inner", "outer"].map(|name| jit.declare(name).unwrap());
    define(&mut jit, inner, None, 0).unwrap();
    define(&mut jit, outer, Some(inner), 0).unwrap();
    jit.keep_old_code(true);
    let (entry, seen, stop) = (copy_out(&jit, outer), AtomicI64::new(-1), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let runner = scope.spawn(|| {
            while !stop.load(SeqCst) {
                let now = entry(0);
                assert!(seen.swap(now, SeqCst) <= now);
            }
        });
        let catch_up = |round| {
            while seen.load(SeqCst) != round && !runner.is_finished() {
                std::thread::yield_now();
            }
        };
        catch_up(0);
        // More new functions than one page has stubs, each published together with its first caller.
        for round in 1..=300 {
            let (new, mut b) = (jit.declare(&format!("f{round}")).unwrap(), jit.builder());
            build(&mut b, inner, Some(new), 0);
            jit.define(b.finish().unwrap()).unwrap();
            define(&mut jit, new, None, round).unwrap();
        }
        catch_up(300);
        stop.store(true, SeqCst);
    });
    assert_eq!(seen.into_inner(), 300);
}

#[test]
fn old_code_is_kept_for_a_thread_that_is_inside_it() {
    static MEETING: std::sync::Barrier = std::sync::Barrier::new(2);
    extern "C" fn wait(x: i64) -> i64 {
        MEETING.wait();
        MEETING.wait();
        x
    }
    let mut jit = Jit::new().unwrap();
    let (host, function) = (jit.import("wait", wait as *const ()).unwrap(), jit.declare("function").unwrap());
    define(&mut jit, function, Some(host), 1).unwrap();
    let (entry, used) = (copy_out(&jit, function), jit.memory_used());
    let inside = std::thread::spawn(move || entry(10));
    MEETING.wait();
    jit.keep_old_code(true);
    define(&mut jit, function, None, 2).unwrap();
    MEETING.wait();
    assert_eq!((inside.join().unwrap(), entry(10)), (11, 12));
    assert!(jit.memory_used() > used);
    jit.free_old_code();
    assert_eq!((jit.memory_used(), entry(10)), (used, 12));
}

/// Defines a function that fills `x` bytes of a buffer with ones, by way of the helper `memset`.
fn fills(jit: &mut Jit) -> [u8; 4] {
    let (mut buffer, mut b) = ([0u8; 4], jit.builder());
    let (function, place) = (jit.declare("fill").unwrap(), jit.import("buffer", buffer.as_mut_ptr().cast()).unwrap());
    b.start(function, &UNARY);
    let length = if usize::BITS < 64 { b.trunc(Type::I32, b.param(0)) } else { b.param(0) };
    b.memset(place, 1, length, Mem::aligned(1));
    b.ret(&[b.param(0)]);
    jit.define(b.finish().unwrap()).unwrap();
    jit.publish().unwrap();
    call(jit, function, 3);
    buffer
}

#[test]
fn an_internal_name_is_neither_a_helper_nor_an_import() {
    let mut jit = Jit::new().unwrap();
    let [memset, llabs, caller] = ["memset", "llabs", "caller"].map(|name| jit.declare(name).unwrap());
    [memset, llabs].into_iter().for_each(|symbol| jit.module_mut()[symbol].linkage = Linkage::Internal);
    assert_eq!(fills(&mut jit), [1, 1, 1, 0]);
    define(&mut jit, memset, None, 5).unwrap();
    assert_eq!(fills(&mut jit), [1, 1, 1, 0]);
    assert_eq!(define(&mut jit, caller, Some(llabs), 0).unwrap_err().to_string(), "`llabs`: undefined symbol");
    define(&mut jit, caller, Some(memset), 0).unwrap();
    assert_eq!(call(&jit, caller, 1), 6);
}

#[test]
fn the_search_of_the_process_can_be_turned_off() {
    let mut jit = Jit::new().unwrap();
    let [llabs, caller, outer, _] = ["llabs", "caller", "outer", "memset"].map(|name| jit.declare(name).unwrap());
    jit.search_process(false);
    assert_eq!(define(&mut jit, caller, Some(llabs), 0).unwrap_err().to_string(), "`llabs`: undefined symbol");
    assert_eq!(define(&mut jit, outer, Some(caller), 0).unwrap_err().to_string(), "`caller`: undefined symbol");
    assert_eq!(fills(&mut jit), [1, 1, 1, 0]);
    jit.search_process(true);
    define(&mut jit, caller, Some(llabs), 0).unwrap();
    assert_eq!(call(&jit, caller, -3), 3);
}

/// Builds a function that uses a value on a path that does not define it.
fn build_invalid(b: &mut Builder, symbol: Symbol) {
    b.start(symbol, &UNARY);
    let (is_zero, [defines, uses]) = (b.icmp(b.param(0), 0, IntCond::Eq), b.blocks());
    b.branch(is_zero, defines, uses);
    b.switch_to(defines);
    let sum = b.add(b.param(0), 1);
    b.jump(uses);
    b.switch_to(uses);
    b.ret(&[sum]);
}

#[test]
fn invalid_ir_has_no_way_in() {
    let mut jit = Jit::new().unwrap();
    let ([function, other], mut b) = (["broken", "other"].map(|name| jit.declare(name).unwrap()), jit.builder());
    build_invalid(&mut b, function);
    let error = jit.define(b.finish().unwrap()).unwrap_err();
    assert!(matches!(error, Error::Invalid(_)) && error.to_string().starts_with("in `broken`: return: "), "{error}");

    let mut context = Context::new();
    for target in [jit.target(), Machine::host().unwrap().target()] {
        build_invalid(&mut b, function);
        let error = context.compile(&target, jit.module(), b.finish().unwrap()).unwrap_err();
        assert!(matches!(error.cause, Cause::Invalid(_)));
        assert!(context.describe(error).to_string().starts_with("invalid IR: return: "));
    }
    let unverifying = Machine::named(jit.machine().triple.name()).unwrap().target();
    for (target, named) in [(unverifying, function), (jit.target(), other)] {
        build(&mut b, function, None, 1);
        let code = context.compile(&target, jit.module(), b.finish().unwrap()).unwrap();
        build(&mut b, named, None, 1);
        assert!(jit.add(b.finish().unwrap(), code).unwrap_err().to_string().contains("for `Jit::target`"));
    }
    build(&mut b, function, None, 1);
    let valid = b.finish().unwrap();
    jit.machine().verify(&mut tablature_lower::ir::Verifier::new(), valid, jit.module()).unwrap();
    let code = context.compile(&unverifying, jit.module(), valid).unwrap();
    jit.add(valid, code).unwrap();
}

#[test]
#[cfg(feature = "thumb")]
fn verified_code_of_another_architecture_is_refused() {
    let (mut jit, mut context) = (Jit::new().unwrap(), Context::new());
    let other = jit.declare("other").unwrap();
    let foreign = Machine::named("thumbv7m-none-eabi").unwrap();
    let mut b = Builder::new(Type::I32);
    build(&mut b, other, None, 1);
    let valid = b.finish().unwrap();
    foreign.verify(&mut tablature_lower::ir::Verifier::new(), valid, jit.module()).unwrap();
    let code = context.compile(&foreign.target(), jit.module(), valid).unwrap();
    assert!(jit.add(valid, code).unwrap_err().to_string().contains("for `Jit::target`"));
}

#[test]
#[cfg(feature = "assembler")]
fn an_error_names_the_function_and_the_assembler_reason() {
    let mut jit = Jit::new().unwrap();
    let (function, mut b) = (jit.declare("odd").unwrap(), jit.builder());
    b.start(function, &UNARY);
    b.inlineasm("frob", "", tablature_lower::ir::AsmFlags::empty(), &[], &[]);
    b.ret(&[b.param(0)]);
    let error = jit.define(b.finish().unwrap()).unwrap_err();
    assert!(matches!(error, Error::Lower(error) if error.cause == Cause::Assembly));
    assert!(error.to_string().starts_with("in `odd`: in inline assembly: `frob`: unknown instruction"), "{error}");
}

#[test]
fn the_unwinder_is_given_no_forged_table() {
    let entry_of_no_common = [12, 0x1000, 0, 8].map(u32::to_le_bytes);
    for forged in [&[0x7f; 8][..], entry_of_no_common.as_flattened()] {
        let mut jit = Jit::new().unwrap();
        let (function, module) = (jit.declare("function").unwrap(), jit.module_mut());
        let table = module.add_constant("table", forged, tablature_lower::ir::Align::B8).unwrap();
        module[table].section = Some(module.add_text(".eh_frame").unwrap());
        assert!(define(&mut jit, function, None, 0).unwrap_err().to_string().contains("`.eh_frame` that is malformed"));
    }
}

#[test]
fn each_function_of_a_batch_is_found_by_its_addresses() {
    let (mut jit, mut symbols) = (Jit::new().unwrap(), Vec::new());
    for at in 0..50 {
        let (symbol, mut b) = (jit.declare(&format!("f{at}")).unwrap(), jit.builder());
        // Sections of their own put the functions in another order than that of their definitions.
        let section = jit.module_mut().add_text(format!(".text.{}", at % 7)).unwrap();
        (jit.module_mut()[symbol].linkage, jit.module_mut()[symbol].section) = (Linkage::Internal, Some(section));
        build(&mut b, symbol, None, at);
        jit.define(b.finish().unwrap()).unwrap();
        symbols.push(symbol);
    }
    jit.publish().unwrap();
    for (symbol, offset) in symbols.into_iter().flat_map(|symbol| [(symbol, 0), (symbol, 3)]) {
        let site = jit.site(jit.address(symbol).unwrap().wrapping_add(offset)).unwrap();
        assert_eq!((site.function, site.offset), (symbol, offset));
    }
}

#[test]
#[cfg(feature = "assembler")]
fn later_batches_see_the_macros_and_aliases_of_assembly() {
    let mut jit = Jit::new().unwrap();
    let [first, alias, later] = ["first", "alias", "later"].map(|name| jit.declare(name).unwrap());
    define(&mut jit, first, None, 1).unwrap();
    let text = jit.module_mut().add_text(".globl alias; .set alias, first; .macro idle; nop; .endm").unwrap();
    jit.module_mut().assembly = Some(text);
    jit.publish().unwrap();
    let mut b = jit.builder();
    b.start(later, &UNARY);
    b.inlineasm("idle", "", tablature_lower::ir::AsmFlags::SIDE_EFFECTS, &[], &[]);
    let result = b.call(alias, &UNARY, &[b.param(0)]).get(0);
    b.ret(&[result]);
    jit.define(b.finish().unwrap()).unwrap();
    jit.publish().unwrap();
    assert_eq!(call(&jit, later, 4), 5);
}
