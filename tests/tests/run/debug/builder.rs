//! Variables that a front end describes through the builder.

use super::{directory_of, run, session};
use tablature_lower::Context;
use tablature_lower::ir::*;
use tablature_lower::output::{Object, Split};
use tablature_tests::Board;

/// Builds this, with `twice` in line:
///
/// ```text
/// 1 main(count) {
/// 2     pair = { shade: Green, next: &pair }
/// 3     { count = twice(count + 20)
/// 4     } }
/// 7 twice(half) { return labs(half) + half }
/// ```
fn build(board: &Board) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let (mut module, machine) = (Module::new(), board.machine());
    let [main, labs] = ["main", "labs"].map(|name| module.declare(name, SymbolKind::Function).unwrap());
    let table = module.add_constant("table", &[1, 2, 3], Align::new(1).unwrap())?;
    let names = "/ toy.src main twice int byte colour Green shade next node pair count half table";
    let names: Vec<(&str, Text)> = names.split(' ').map(|name| (name, module.add_text(name).unwrap())).collect();
    let name = |wanted| names.iter().find(|it| it.0 == wanted).unwrap().1;

    let map = &mut module.source_map;
    let file = map.add_file(SourceFile::new(name("/"), name("toy.src")))?;
    let line = |line| SourcePlace::new(file, line, 0);
    let int = map.add_type(Some(name("int")), TypeShape::Signed(4))?;
    let colour = map.add_type(Some(name("colour")), TypeShape::Enum(int))?;
    map.add_enumerator(colour, name("Green"), -2)?;
    let node = map.add_type(Some(name("node")), TypeShape::Struct(16))?;
    let pointer = map.add_type(None, TypeShape::Pointer(Some(node)))?;
    map.add_field(node, name("shade"), colour, 0)?;
    map.add_field(node, name("next"), pointer, 8)?;
    let byte = map.add_type(Some(name("byte")), TypeShape::Unsigned(1))?;
    let bytes = map.add_type(None, TypeShape::Array(byte, 3))?;
    map.add_global(table, name("table"), bytes, line(9))?;

    let body = map.add_body(main, SourceFunction::new(name("main"), line(1)), Some(int))?;
    let block = map.add_block(body)?;
    let inlined = map.add_inlined(block, SourceFunction::new(name("twice"), line(7)), line(3))?;
    let count = map.add_parameter(body, name("count"), int, line(1))?;
    let pair = map.add_local(body, name("pair"), node, line(2))?;
    let hiding = map.add_local(block, name("count"), int, line(3))?;
    let half = map.add_parameter(inlined, name("half"), int, line(7))?;

    let (mut b, word) = (Builder::new(Type::I64), [Type::I32.into()]);
    let signature = Signature::new(&word, &word);
    b.start(main, &signature);
    let slot = b.slot(16, Align::new(8).unwrap());
    let address = b.value(Type::PTR, slot);
    b.bind(count, b.param(0));
    b.bind_address(pair, address);
    b.set_location(map.add_place_in(body, line(2))?);
    let (shade, next) = (b.int(Type::I32, -2), b.ptradd(address, 8));
    b.store(shade, address, Mem::aligned(4));
    b.store(address, next, Mem::aligned(8));
    b.set_location(map.add_place_in(block, line(3))?);
    b.unbind(hiding);
    let argument = b.add(b.param(0), 20);
    b.bind(half, argument);
    b.set_location(map.add_place_in(inlined, line(7))?);
    let result = b.call(labs, &signature, &[argument]).get(0);
    let sum = b.add(result, argument);
    b.set_location(map.add_place_in(body, line(4))?);
    b.ret(&[sum]);

    let (function, mut object, mut context) = (b.finish()?, Object::new(machine, Split::empty()), Context::new());
    let code = context.compile(&machine.target(), &module, function)?;
    object.add_function(&module, function, code)?;
    Ok(object.into_elf(&module)?.to_vec())
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[ignore = "needs llvm-22, gcc and gdb"]
fn gdb_prints_what_the_builder_binds() {
    let (board, directory) = (Board::of("x86_64").next().unwrap(), directory_of("builder"));
    std::fs::write(directory.join("unit.o"), build(board).unwrap()).unwrap();
    run(&directory, "llvm-dwarfdump-22", &["--verify", "unit.o"]);
    run(&directory, "gcc", &["unit.o", "-o", "unit"]);
    let prints = ["up", "print count", "print pair.next->shade", "print/d table"];
    let commands = [&["break main", "continue", "break toy.src:7", "continue", "backtrace"][..], &prints].concat();
    let printed = session(board, &directory, &commands);
    for wanted in
        ["main (count=1) at", "twice (half=21) at", "toy.src:3", "$1 = <optimized out>", "$2 = Green", "$3 = {1, 2, 3}"]
    {
        assert!(printed.contains(wanted), "{wanted}: {printed}");
    }
}

#[test]
fn an_address_must_be_a_pointer() {
    let mut module = Module::new();
    let (symbol, name) = (module.declare("f", SymbolKind::Function).unwrap(), module.add_text("x").unwrap());
    let map = &mut module.source_map;
    let place = SourcePlace::new(map.add_file(SourceFile::new(name, name)).unwrap(), 1, 0);
    let (ty, body) =
        (map.add_type(None, TypeShape::Bool), map.add_body(symbol, SourceFunction::new(name, place), None));
    let variable = map.add_local(body.unwrap(), name, ty.unwrap(), place).unwrap();
    let mut b = Builder::new(Type::I64);
    b.start(symbol, &Signature::new(&[Type::I32.into()], &[]));
    b.bind_address(variable, b.param(0));
    b.ret(&[]);
    assert_eq!(b.finish().unwrap_err().to_string(), "bind_address: an address must be a `ptr`");
}
