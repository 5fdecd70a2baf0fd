//! The JIT, through its public interface.

#![cfg(target_os = "linux")]

use tablature_lower::Context;
use tablature_lower::ir::{
    Builder, IntCond, Linkage, Location, Param, Piece, Signature, Symbol, SymbolKind, TrapCode, Type,
};
use tablature_lower::jit::{Error, Jit};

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
    let [by_address, by_name, labs] = ["by_address", "by_name", "labs"].map(|name| jit.declare(name).unwrap());
    define(&mut jit, by_address, Some(host), 1).unwrap();
    define(&mut jit, by_name, Some(labs), 1).unwrap();
    assert_eq!((call(&jit, by_address, 4), call(&jit, by_name, -4)), (9, 5));
    let caught = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| call(&jit, by_address, -7)));
    assert_eq!(caught.unwrap_err().downcast_ref(), Some(&-7i64));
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
        let old = b.load(Type::I64, total, tablature_lower::ir::Mem::aligned(8));
        let new = b.add(old, b.param(0));
        b.store(new, total, tablature_lower::ir::Mem::aligned(8));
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
    let number = b.ptrtoint(Type::I64, address);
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
    let body = if cfg!(target_arch = "x86_64") { "mov %rdi, %rax; ret" } else { "ret" };
    let text = jit.module_mut().add_text(format!(".globl same; same: {body}")).unwrap();
    jit.module_mut().assembly = Some(text);
    jit.publish().unwrap();
    define(&mut jit, outer, Some(same), 1000).unwrap();
    assert_eq!((call(&jit, same, 7), call(&jit, outer, 7)), (7, 1007));
}
