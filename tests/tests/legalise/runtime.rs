//! The run-time library, for the interpreter: each helper means one operation, found by its name.

use crate::harness::{parse, ty};
use std::collections::HashMap;
use std::sync::LazyLock;
use tablature_lower::ir::interpret::{Datum, Host, Interpreter, Memory, NoHost, Options, Stop};
use tablature_lower::ir::{Param, Type};

/// A helper's parameter types, its result type, and a body that gives `%r` from `%a`, `%b` and `%c`.
type Meaning = (Vec<&'static str>, &'static str, String);

static MEANINGS: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
    let mut all = HashMap::new();
    let mut add = |name: String, params: &[&'static str], result, body: String| {
        all.insert(name, (params.to_vec(), result, body));
    };
    let ints = [("si", "i32"), ("di", "i64"), ("ti", "i128")];
    let floats = [("hf", "f16", "?"), ("sf", "f32", "f"), ("df", "f64", ""), ("tf", "f128", "l")];
    for (mode, int) in ints.into_iter().chain([("hi", "i16")]) {
        // Only the 16-bit targets call these, so the amount is an `i16`.
        for (name, opcode) in [("ashl", "shl"), ("lshr", "lshr"), ("ashr", "ashr")] {
            let amount = if int == "i16" { "copy".into() } else { format!("zext.{int}") };
            add(format!("__{name}{mode}3"), &[int, "i16"], int, format!("%n = {amount} %b\n%r = {opcode} %a, %n"));
        }
        for (name, opcode) in [("mul", "mul"), ("div", "sdiv"), ("udiv", "udiv"), ("mod", "srem"), ("umod", "urem")] {
            add(format!("__{name}{mode}3"), &[int, int], int, format!("%r = {opcode} %a, %b"));
        }
    }
    for (mode, float, suffix) in floats {
        for name in ["add", "sub", "mul", "div"] {
            add(format!("__{name}{mode}3"), &[float, float], float, format!("%r = f{name} %a, %b"));
        }
        for name in ["sqrt", "floor", "ceil", "trunc", "round", "roundeven", "rint"] {
            add(format!("{name}{suffix}"), &[float], float, format!("%r = f{name} %a"));
        }
        add(format!("fmod{suffix}"), &[float, float], float, "%r = frem %a, %b".into());
        add(format!("fma{suffix}"), &[float, float, float], float, "%r = fma %a, %b, %c".into());
        for (name, unordered) in [("eq", 1), ("lt", 1), ("le", 1), ("gt", -1), ("ge", -1)] {
            let body = format!(
                "%l = fcmp olt %a, %b\n%g = fcmp ogt %a, %b\n%e = fcmp oeq %a, %b\n%x = select.i32 %l, -1, {unordered}
                 %y = select.i32 %g, 1, %x\n%r = select.i32 %e, 0, %y"
            );
            add(format!("__{name}{mode}2"), &[float, float], "i32", body);
        }
        add(format!("__unord{mode}2"), &[float, float], "i32", "%u = fcmp uno %a, %b\n%r = zext.i32 %u".into());
        for (int_mode, int) in ints {
            add(format!("__fix{mode}{int_mode}"), &[float], int, format!("%r = fptosi.{int} %a"));
            add(format!("__fixuns{mode}{int_mode}"), &[float], int, format!("%r = fptoui.{int} %a"));
            add(format!("__float{int_mode}{mode}"), &[int], float, format!("%r = sitofp.{float} %a"));
            add(format!("__floatun{int_mode}{mode}"), &[int], float, format!("%r = uitofp.{float} %a"));
        }
        for (other_mode, other, _) in floats {
            add(format!("__extend{other_mode}{mode}2"), &[other], float, format!("%r = fpext.{float} %a"));
            add(format!("__trunc{other_mode}{mode}2"), &[other], float, format!("%r = fptrunc.{float} %a"));
        }
    }
    add("is_less".into(), &["f64", "f64"], "i32", "%l = fcmp olt %a, %b\n%r = zext.i32 %l".into());
    add("udivmod".into(), &["i64", "i64"], "i128", "%q = udiv %a, %b\n%m = urem %a, %b\n%r = merge.i128 %q, %m".into());
    all
});

pub struct Runtime;

/// Whether a helper is a comparison, which gives C's `int`.
pub fn gives_int(name: &str) -> bool {
    ["__eq", "__lt", "__le", "__gt", "__ge", "__unord"].iter().any(|start| name.starts_with(start))
}

/// A NaN is, and a helper then takes or gives the one that the interpreter holds.
fn is_partly_specified(value: &Datum) -> bool {
    value.unspecified_bytes().iter().any(|&byte| byte != 0xff)
}

/// The value of type `ty` that the next arguments spell.
fn join<'a>(ty: Type, args: &mut impl Iterator<Item = &'a Datum>) -> Datum {
    let (mut bytes, mut is_specified) = (Vec::new(), false);
    while bytes.len() < ty.bits() as usize / 8 {
        let part = args.next().expect("a helper gets all its arguments");
        bytes.extend(part.to_bytes());
        is_specified |= is_partly_specified(part);
    }
    if is_specified { Datum::from_bytes(ty, &bytes) } else { Datum::unspecified(ty) }
}

fn part(value: &Datum, results: &[Param]) -> Vec<Datum> {
    let mut bits = value.bits();
    let each = |result: &Param| {
        let low = bits;
        bits = bits.unbounded_shr(result.ty.bits());
        if is_partly_specified(value) { Datum::new(result.ty, low) } else { Datum::unspecified(result.ty) }
    };
    results.iter().map(each).collect()
}

fn atomic(name: &str, args: &[Datum], memory: &mut Memory) -> Result<Datum, Stop> {
    let (operation, size) = name.rsplit_once('_').unwrap();
    let ty = Type::int(8 * size.parse::<u32>().unwrap()).unwrap();
    let (address, rest) = (args[0].bits() as u64, &mut args[1..].iter());
    let old = memory.load(address, ty)?;
    let new = match operation {
        "load" => return Ok(old),
        "compare_exchange" => {
            let expected = rest.next().unwrap().bits() as u64;
            let is_equal = memory.load(expected, ty)? == old;
            if is_equal { memory.store(address, &join(ty, rest)) } else { memory.store(expected, &old) }?;
            return Ok(Datum::new(Type::I8, is_equal.into()));
        }
        "store" | "exchange" => join(ty, rest).bits(),
        "fetch_add" => old.bits().wrapping_add(join(ty, rest).bits()),
        "fetch_sub" => old.bits().wrapping_sub(join(ty, rest).bits()),
        "fetch_and" => old.bits() & join(ty, rest).bits(),
        "fetch_or" => old.bits() | join(ty, rest).bits(),
        "fetch_xor" => old.bits() ^ join(ty, rest).bits(),
        _ => return Err(Stop::Undefined(name.into())),
    };
    memory.store(address, &Datum::new(ty, new))?;
    Ok(old)
}

impl Host for Runtime {
    fn call(
        &mut self,
        name: &[u8],
        args: &[Datum],
        results: &[Param],
        memory: &mut Memory,
    ) -> Result<Vec<Datum>, Stop> {
        let (name, number) = (str::from_utf8(name).unwrap(), |index: usize| args[index].bits() as u64);
        let int = memory.pointer_type().min(Type::I32);
        assert!(!gives_int(name) || results == [Param::new(int)], "{name} gives an `int`");
        assert!(name != "memset" || args.len() == 3 && args[1].ty() == int, "{name} takes an `int`");
        match name {
            "memcpy" | "memmove" => memory.copy(number(0), number(1), number(2))?,
            "memset" => memory.fill(number(0), &Datum::new(Type::I8, args[1].bits()), number(2))?,
            "__stack_chk_fail" => return Err(Stop::Abort),
            _ if let Some(name) = name.strip_prefix("__atomic_") => {
                return Ok(part(&atomic(name, args, memory)?, results));
            }
            _ => {
                let (params, result, body) = MEANINGS.get(name).ok_or_else(|| Stop::Undefined(name.into()))?;
                let named: Vec<_> =
                    ["a", "b", "c"].iter().zip(params).map(|(name, ty)| format!("%{name}: {ty}")).collect();
                let text = format!("function @f({}) -> {result} {{\n{body}\nreturn %r\n}}", named.join(", "));
                let (module, functions) = parse(&text, Type::I64);
                let (rest, host) = (&mut args.iter(), &mut NoHost);
                let args: Vec<_> = params.iter().map(|name| join(ty(name), rest)).collect();
                let mut interpreter = Interpreter::new(&module, &functions, Options::new(Type::I64), host).unwrap();
                let values = interpreter.call(functions[0].symbol, &args).map_err(|error| error.stop)?;
                return Ok(part(&values[0], results));
            }
        }
        Ok(Vec::new())
    }

    fn data(&mut self, name: &[u8], memory: &mut Memory) -> Option<u64> {
        let address = memory.allocate(8, 8).ok().filter(|_| name == b"__stack_chk_guard")?;
        memory.write(address, b"a canary").ok().map(|()| address)
    }
}
