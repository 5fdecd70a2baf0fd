//! Each instruction that can fault has the location of the load or store that it came from.

use tablature_lower::ir::{Function, Location, Opcode, llvm::Reader};
use tablature_lower::{Code, Context, Machine};
use tablature_tests::BOARDS;

/// Bodies of a function of `%p`, `%x` and `%y`, whose accesses a target may fold or merge.
const BODIES: [&str; 14] = [
    "%v = load i32, ptr %p  %r = add i32 %x, %v  ret i32 %r",
    "%v = load i32, ptr %p  %r = mul i32 %v, 77  ret i32 %r",
    "%v = load i32, ptr %p  %m = mul i32 %x, %y  %r = xor i32 %m, %v  ret i32 %r",
    "%v = load i8, ptr %p  %r = sext i8 %v to i32  ret i32 %r",
    "%v = load i16, ptr %p  %r = zext i16 %v to i32  ret i32 %r",
    "%v = load float, ptr %p  %r = bitcast float %v to i32  ret i32 %r",
    "%v = load i32, ptr %p  %c = icmp slt i32 %v, 9  %r = select i1 %c, i32 %x, i32 %y  ret i32 %r",
    "%v = load i32, ptr %p  %c = icmp eq i32 %x, %v  %r = zext i1 %c to i32  ret i32 %r",
    "%v = load i32, ptr %p  %a = and i32 %v, 256  %c = icmp eq i32 %a, 0  br i1 %c, label %t, label %f
     t: ret i32 %x  f: ret i32 %y",
    "%v = load i32, ptr %p  %q = getelementptr i8, ptr %p, i32 4  %w = load i32, ptr %q  %r = sub i32 %v, %w  ret i32 %r",
    "store i32 %x, ptr %p  %q = getelementptr i8, ptr %p, i32 4  store i32 %y, ptr %q  ret i32 %x",
    "store i32 %x, ptr %p  %q = getelementptr i8, ptr %p, i32 4  %r = ptrtoint ptr %q to i32  ret i32 %r",
    "%v = load i32, ptr %p  %s = add i32 %v, %x  store i32 %s, ptr %p  ret i32 %y",
    "%f = load ptr, ptr %p  %v = call i32 %f()  %r = add i32 %v, 1  ret i32 %r",
];

/// Lowers a body in which each instruction has a location of its own, and gives each one's opcode by its location.
fn lower(machine: Machine, body: &str) -> (Code, Vec<Option<Opcode>>) {
    let text = format!("define i32 @f(ptr %p, i32 %x, i32 %y) {{ {body} }}");
    let mut reader = Reader::with_layout(text.as_bytes(), machine.platform.data_layout).unwrap();
    let (mut function, mut opcodes) = (Function::new(), vec![None]);
    reader.next_function(&mut function).unwrap();
    for value in function.blocks().flat_map(|block| function.insts(block)).collect::<Vec<_>>() {
        function.set_location(value, opcodes.len() as u32).unwrap();
        opcodes.push(Some(function[value].opcode));
    }
    (Context::checked().compile(&machine.target(), reader.module(), &mut function).unwrap().clone(), opcodes)
}

fn location_at(code: &Code, offset: u64) -> usize {
    let latest = code.locations().take_while(|&(start, _)| start as u64 <= offset).last();
    latest.map_or(Location::NONE, |(_, location)| location).0 as usize
}

#[test]
fn a_fault_is_laid_to_its_access() {
    for (board, body) in BOARDS.iter().flat_map(|board| BODIES.map(|body| (board, body))) {
        let (code, opcodes) = lower(board.machine(), body);
        let is_access = |text: &String| text.contains('[') && !text.contains("sp") && !text.starts_with("lea");
        let lines =
            board.machine().disassemble(&code.bytes, 0).filter(|line| line.text.as_ref().is_some_and(is_access));
        let mut found: Vec<_> = lines.map(|line| location_at(&code, line.address)).collect();
        found.sort_unstable();
        let mut expected: Vec<_> =
            (0..opcodes.len()).filter(|&at| matches!(opcodes[at], Some(Opcode::Load | Opcode::Store))).collect();
        // One instruction that changes memory faults first as the load.
        if board.target == "x86_64" && body.contains("store i32 %s") {
            expected.pop();
        }
        assert_eq!(found, expected, "{}: {body}", board.name);
    }
}

#[test]
fn a_vector_of_one_loaded_lane_has_the_load_location() {
    let body = "%v = load i32, ptr %p  %o = insertelement <4 x i32> poison, i32 %v, i32 0
        %s = shufflevector <4 x i32> %o, <4 x i32> poison, <4 x i32> zeroinitializer  store <4 x i32> %s, ptr %p  ret i32 0";
    for machine in BOARDS.iter().map(|board| board.machine()) {
        let (code, opcodes) = lower(machine, body);
        let first = machine.disassemble(&code.bytes, 0).find(|line| line.to_string().contains('[')).unwrap();
        assert_eq!(opcodes[location_at(&code, first.address)], Some(Opcode::Load), "{first}");
    }
}

#[test]
fn a_return_address_is_laid_to_its_call() {
    for machine in BOARDS.iter().map(|board| board.machine()) {
        let (code, opcodes) = lower(machine, BODIES[13]);
        let is_call = |text: &String| text.starts_with("call") || text.starts_with("bl");
        let mut lines = machine.disassemble(&code.bytes, 0).skip_while(|line| !line.text.as_ref().is_some_and(is_call));
        let return_address = lines.nth(1).unwrap().address;
        assert_eq!(opcodes[location_at(&code, return_address - 1)], Some(Opcode::Call), "{}", machine.cpu);
    }
}
