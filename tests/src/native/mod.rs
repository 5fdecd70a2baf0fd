//! Runs a batch of programs on a board, in one executable.
//!
//! Each program becomes an object whose only external symbol is its table of calls. A *thunk* for each function loads
//! its arguments from a buffer and stores its results to another, so that `driver.c` can make any call. The driver
//! compares results itself, because output is slow under semihosting. A crash costs the batch one more link.

use crate::{Call, Failure, Program, Scratch, Unit, Variant, expectations};
use std::collections::HashMap;
use std::path::PathBuf;
use tablature_lower::ir::interpret::Datum;
use tablature_lower::ir::{
    Bytes, Function, Inst, Linkage, Mem, Opcode, OutOfMemory, Param, Piece, Signature, Symbol, SymbolFlags, SymbolKind,
    Type, Value,
};

/// The bytes of objects in one executable, which must fit a microcontroller's flash.
const BATCH_BYTES: usize = 3 << 20;
/// How long a batch may run.
const SECONDS: u32 = 20;

/// A compiled program.
struct Compiled<'a> {
    index: usize,
    calls: &'a [Call],
    object: Vec<u8>,
}

/// Holds the programs to the interpreter on these variants of one target.
pub fn compare(programs: &[Program], variants: &[Variant]) -> Vec<Failure> {
    let platform = variants[0].board.machine().platform;
    let (mut failures, mut ready) = (Vec::new(), Vec::new());
    for (index, program) in programs.iter().enumerate() {
        let prepared = Unit::read(program.syntax, &program.text, platform).and_then(|mut unit| {
            let calls = expectations(program, &unit, platform)?;
            add_table(&mut unit, index, &calls, platform.pointer).map_err(|error| error.to_string())?;
            Ok((index, unit, calls))
        });
        match prepared {
            Ok(prepared) => ready.push(prepared),
            Err(what) => failures.push(Failure { program: index, place: "the interpreter".into(), what }),
        }
    }
    for &variant in variants {
        let mut fail = |program, what| failures.push(Failure { program, place: variant.to_string(), what });
        let (mut batches, mut bytes) = (vec![Vec::new()], 0);
        for (index, unit, calls) in &ready {
            match unit.compile(variant) {
                Err(what) => fail(*index, what),
                Ok(object) => {
                    bytes += object.len();
                    if bytes > BATCH_BYTES {
                        bytes = object.len();
                        batches.push(Vec::new());
                    }
                    batches.last_mut().unwrap().push(Compiled { index: *index, calls, object });
                }
            }
        }
        batches.iter().for_each(|batch| run_batch(batch, variant, &mut fail));
    }
    failures
}

fn run_batch(batch: &[Compiled<'_>], variant: Variant, fail: &mut impl FnMut(usize, String)) {
    let scratch = Scratch::default();
    let objects: Vec<_> = batch.iter().map(|it| scratch.write(&format!("{}.o", it.index), &it.object)).collect();
    let driver = scratch.write("driver.c", [variant.board.header, include_str!("driver.c")].concat());
    let mut left: Vec<_> = batch.iter().zip(objects).collect();
    while !left.is_empty() {
        let tables: String = left.iter().map(|(it, _)| format!("TABLE(calls_{})\n", it.index)).collect();
        scratch.write("tables.h", tables);
        let inputs = [driver.clone()].into_iter().chain(left.iter().map(|(_, path)| path.clone()));
        if let Err(complaint) = variant.board.link(inputs, &scratch.path("batch")) {
            let blame = |path: &PathBuf| {
                let name = path.to_str().unwrap();
                complaint.find(name).map(|at| complaint[at + name.len()..].lines().take(2).collect::<String>())
            };
            let before = left.len();
            left.retain(|(it, path)| blame(path).map(|why| fail(it.index, format!("does not link{why}"))).is_none());
            assert!(left.len() < before, "{variant}: {complaint}");
            continue;
        }
        let output = variant.board.run(&scratch.path("batch"), SECONDS);
        let mut started = 0;
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["#"] => started += 1,
                ["#", call, seen] => {
                    let compiled = left[started - 1].0;
                    fail(compiled.index, describe(&compiled.calls[usize::from_str_radix(call, 16).unwrap()], seen));
                }
                _ => {}
            }
        }
        if started > left.len() {
            return;
        }
        assert!(started > 0, "{variant}: the driver does not start: {output:?}");
        let how =
            if output.status.code() == Some(124) { "hangs".into() } else { format!("crashes ({})", output.status) };
        fail(left[started - 1].0.index, how);
        left.drain(..started);
    }
}

/// `seen` is the results' buffer in hexadecimal, or the name of a register that the call changed.
fn describe(call: &Call, seen: &str) -> String {
    let Some(hex) = seen.strip_prefix('=') else { return format!("{call} does not preserve {seen}") };
    let bytes: Vec<u8> =
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect();
    let expected = call.results.as_deref().unwrap();
    let places = offsets(expected).into_iter().zip(expected);
    let results: Vec<_> = places.map(|(offset, result)| Datum::from_bytes(result.ty(), &bytes[offset..])).collect();
    format!("{call} gives {results:?}, not {expected:?}")
}

fn alignment(size: usize) -> usize {
    size.next_power_of_two().min(16)
}

/// Where each value lies in a buffer, and then where the last one ends.
fn offsets(values: &[Datum]) -> Vec<usize> {
    let mut end = 0usize;
    let mut place = |size: usize| {
        end = end.next_multiple_of(alignment(size)) + size;
        end - size
    };
    values.iter().map(|value| value.ty().bits().div_ceil(8) as usize).chain([0]).map(&mut place).collect()
}

fn buffer(values: &[Datum], bytes: impl Fn(&Datum) -> Vec<u8>) -> Vec<u8> {
    let mut buffer = Vec::new();
    for (offset, value) in offsets(values).into_iter().zip(values) {
        buffer.resize(offset, 0);
        buffer.extend(bytes(value));
    }
    buffer
}

/// A set bit for each bit of a result that must be as expected.
fn significant(result: &Datum) -> Vec<u8> {
    let inverse: Vec<u8> = result.unspecified_bytes().iter().map(|byte| !byte).collect();
    Datum::from_bytes(result.ty(), &inverse).to_bytes()
}

/// Hides the unit's symbols, and adds `calls_INDEX` as `driver.c` reads it.
pub fn add_table(unit: &mut Unit, index: usize, calls: &[Call], pointer: Type) -> Result<(), OutOfMemory> {
    for symbol in unit.module.symbols() {
        let data = &mut unit.module[symbol];
        if data.flags.contains(SymbolFlags::DEFINED) && data.linkage != Linkage::Private {
            (data.linkage, data.comdat) = (Linkage::Internal, None);
        }
    }
    let (word, mut pieces, mut end) = (pointer.bytes(pointer) as usize, Vec::new(), 0);
    let mut thunks = HashMap::new();
    for run in calls.chunk_by(|a, b| a.function == b.function) {
        let results = |call: &Call| call.results.clone().unwrap();
        if !thunks.contains_key(&run[0].function) {
            thunks.insert(&run[0].function, add_thunk(unit, &run[0], pointer)?);
        }
        let counts = [run.len(), offsets(&run[0].args).pop().unwrap(), offsets(&results(&run[0])).pop().unwrap()];
        let mut bytes: Vec<u8> = counts.iter().flat_map(|&count| (count as u32).to_le_bytes()).collect();
        for call in run {
            bytes.extend(buffer(&call.args, Datum::to_bytes));
            bytes.extend(buffer(&results(call), Datum::to_bytes));
            bytes.extend(buffer(&results(call), significant));
        }
        let symbol = thunks[&run[0].function];
        pieces.push(Piece::Address { offset: end as u64, size: word as u8, symbol, addend: 0, minus: None });
        pieces.push(Piece::Bytes { offset: (end + word) as u64, bytes: unit.module.add_text(&bytes)? });
        end = (end + word + bytes.len()).next_multiple_of(word);
    }
    let table = unit.module.declare(format!("calls_{index}"), SymbolKind::Data)?;
    unit.module[table].align_log2 = 3;
    unit.module[table].flags |= SymbolFlags::CONSTANT;
    unit.module.define_data(table, (end + word) as u64, &pieces)
}

fn add_thunk(unit: &mut Unit, call: &Call, pointer: Type) -> Result<Symbol, OutOfMemory> {
    let symbol = unit.module.declare(format!("thunk.{}", call.function), SymbolKind::Function)?;
    unit.module[symbol].linkage = Linkage::Internal;
    unit.module[symbol].flags |= SymbolFlags::DEFINED;
    let callee = unit.function(&call.function).expect("the function is defined");
    let signature = callee.signature(callee.sig);
    let mut thunk = Function::new();
    thunk.start(symbol, &Signature::new(&[Param::new(Type::PTR); 2], &[]))?;
    let block = thunk.add_block()?;
    let place = |thunk: &mut Function, buffer: usize, offset: usize, ty: Type| {
        let offset = thunk.int(pointer, offset as i64)?;
        let address = thunk.append(block, Inst::binary(Opcode::PtrAdd, Type::PTR, thunk.params[buffer], offset))?;
        Ok((address, Mem::aligned(alignment(ty.bytes(pointer) as usize) as u64).to_field()))
    };
    let mut args = Vec::new();
    for (param, offset) in signature.params.iter().zip(offsets(&call.args)) {
        let (address, mem) = place(&mut thunk, 0, offset, param.ty)?;
        args.push(
            thunk.append(block, Inst::new(Opcode::Load, param.ty, [address.0, Bytes::NONE.0, 0]).with_small(mem))?,
        );
    }
    let words =
        [thunk.symbol_addr(callee.symbol, 0)?.0, thunk.add_values(&args)?.0, thunk.add_signature(&signature)?.0];
    let first = signature.results.first().map_or(Type::VOID, |result| result.ty);
    let mut results: Vec<Value> = vec![thunk.append(block, Inst::new(Opcode::Call, first, words))?];
    for (index, result) in (0..).zip(signature.results).skip(1) {
        results.push(thunk.append(block, Inst::new(Opcode::Result, result.ty, [results[0].0, index, 0]))?);
    }
    for ((param, result), offset) in signature.results.iter().zip(results).zip(offsets(call.results.as_ref().unwrap()))
    {
        let (address, mem) = place(&mut thunk, 1, offset, param.ty)?;
        thunk.append(block, Inst::binary(Opcode::Store, Type::VOID, result, address).with_small(mem))?;
    }
    let nothing = thunk.add_values(&[])?;
    thunk.append(block, Inst::new(Opcode::Return, Type::VOID, [nothing.0, 0, 0]))?;
    unit.functions.push(thunk);
    Ok(symbol)
}
