//! The least of MSP430 that makes a whole target. Nothing stays in the flags, and shifts and products are helpers.

use tablature_lower::authoring::Result;
use tablature_lower::authoring::assembly::Dialect;
use tablature_lower::authoring::backend::{self, Backend, Call, Convention, Last, Reach, Rules, Save, Saves, Side};
use tablature_lower::authoring::body::{INCOMING, MachineInst};
use tablature_lower::authoring::emit::{Constant, Emitter, expansions};
use tablature_lower::authoring::legalise::prelude::*;
use tablature_lower::authoring::macros::machine::{Effects, Reg, RegSet, RoleTable, Slots};
use tablature_lower::authoring::macros::{rule_table, rules};
use tablature_lower::authoring::platform::{self, FeatureNames, Format, Platform, Triple, Unwinding};
use tablature_lower::authoring::select::hooks::Register;
use tablature_lower::authoring::select::{Selector, hooks};
use tablature_lower::ir::formats::{BinaryMem, GlobalOffset};
use tablature_lower::ir::{Signature, Symbol};
use tablature_lower::{Cause, Referent, Target};

use isa::*;

#[allow(dead_code, unused_imports)]
mod isa {
    use tablature_lower::authoring::macros::prelude::*;

    registers! { GPR = 0: PC SP SR CG R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 R14 R15; }
    features! { MULTIPLIER = "hwmult16"; }
    kinds! {
        Gpr    = Kind::register(GPR, "r0..15", 4);
        Word   = Kind::signed(16).wrapping(16);
        Cond   = Kind::unsigned(3);
        Words  = Kind::signed(10);
        Label  = Kind::signed(16).label();
        Entity = Kind::signed(32);
    }
    sizes! { W: Gpr [I16 PTR] "B=0 b="; B: Gpr [I1 I8] "B=1 b=.b"; }
    instruction_set! { pub struct Msp430: "msp430"; strict; files: base; }
    fixed_width! { Msp430 [16 32], Order::HighHalfFirst, NoCodecs }

    mod base {
        use super::*;

        encodings! {
            for <op code, role> in {
                Mov "0100", Def; Add "0101", Tied; Sub "1000", Tied; Cmp "1001", Use;
                Bit "1011", Use; Bis "1101", Tied; Xor "1110", Tied; And "1111", Tied;
            } do {
                _ (d: role Gpr, s: Gpr)  "{op} {s}, {d}"    = "{code} s    0 0 00 d";
                I (d: role Gpr, i: Word) "{op} {#}{i}, {d}" = "{code} 0000 0 0 11 d i";
            }
            Load  [W B] (d: Def, a: Use, i: Word) "mov{b} {i}({a}), {d}" = "0100 a 0 B 01 d i" => LOADS;
            Store [W B] (s: Use, a: Use, i: Word) "mov{b} {s}, {i}({a})" = "0100 s 1 B 00 a i" => STORES;
            Sxt   (d: Tied Gpr)       "sxt {d}"     = "000100 011 0 00 d";
            Push  (s: Gpr)            "push {s}"    = "000100 100 0 00 s" => ACTS;
            Pop   (d: Def Gpr)        "pop {d}"     = "0100 0001 0 0 11 d" => ACTS;
            CallR (s: Gpr)            "call {s}"    = "000100 101 0 00 s" => ACTS | LOADS | STORES;
            CallI (i: Word)           "call {#}{i}" = "000100 101 0 11 0000 i" => ACTS;
            Skip  (c: Cond, n: Words) "skip {c}, {n}" = "001 c n" => ACTS;

            Marker   ()                                    "marker"                   => ACTS | LOADS | STORES;
            Return   ()                                    "return"                   => ACTS | ENDS;
            Call     (callee: Entity)                      "call {callee}"            => ACTS | LOADS | STORES;
            Tail     ()                                    "tail"                     => ACTS | ENDS;
            Jump     (l: Label)                            "jump {l}"                 => ACTS | ENDS;
            Bcond    (c: Cond, a: Gpr, b: Gpr, l: Label)   "bcond {c}, {a}, {b}, {l}" => ACTS;
            Indirect (a: Gpr)                              "indirect {a}"             => ACTS | ENDS;
            Table    (t: Def Gpr, a: Gpr)                  "table {t}, {a}"           => ACTS | ENDS;
            Halt     ()                                    "halt"                     => ACTS | ENDS;
            Nop      ()                                    "nop"                      => ACTS;
            Allocate (d: Def Gpr, a: Gpr)                  "allocate {d}, {a}"        => ACTS;
            Test     (d: Def Gpr, c: Cond, a: Gpr, b: Gpr) "test {d}, {c}, {a}, {b}";
            Choose   (d: Tied Gpr, c: Gpr, a: Gpr)         "choose {d}, {c}, {a}";
        }
    }
}

backend::conventions! {
    C {
        word: Type::I16, integers: [R12..R15], integer_results: [R12..R15], most_align: 2,
        general: {R4..R15}, saved: {R4..R10}, preferred: {R11..R15},
    }
    VARIADIC: C { integers: [] }
}

backend::frames! {
    FRAMES {
        convention: C, stack: SP, pointer: R4, record: {R4}, align: 2, saves: Saves::Pushes, saves_unnamed: false,
        save: save, restore: restore, add: add,
    }
}

fn convention(signature: &Signature<'_>) -> Convention {
    if signature.named.is_some() { VARIADIC } else { C }
}

legality! {
    const ROWS;
    SDiv UDiv SRem URem                        [INT] when REDUCIBLE      => Expand;
    Mul SDiv UDiv SRem URem Shl LShr AShr ICmp [I8]                      => Widen(I16);
    Mul SDiv UDiv SRem URem Shl LShr AShr      [I16]                     => Helper;
    Mul Shl LShr AShr                          [I32 I64]                 => Helper;
    ZExtLoad SExtLoad                          [INT]                     => Expand;
    Load Store                                 [I16 PTR] when MISALIGNED => Expand;
    AtomicRmw                                  [ALL]                     => Expand;
    CmpXchg                                    [INT PTR]                 => Helper;
}

static LEGALITY: Legality = Legality { result_registers: [4, 0], ..Legality::new(legality_table!(ROWS, BASE), C.word) };

pub mod intrinsics {
    tablature_lower::authoring::macros::intrinsics! {
        set 128 "toy";
        Once "toy.once" [] () -> () [SIDE_EFFECTS NO_DUPLICATE];
    }
}

mod pattern {
    pub use super::intrinsics::Once;
    pub use super::names::*;
    pub use tablature_lower::authoring::select::hooks::pattern::*;
}

/// The conditions of `skip`, each beside its opposite.
const CONDITIONS: [(IntCond, u32); 6] =
    [(IntCond::Ne, 0), (IntCond::Eq, 1), (IntCond::Ult, 2), (IntCond::Uge, 3), (IntCond::Sge, 5), (IntCond::Slt, 6)];

fn code_of(condition: IntCond) -> Option<i64> {
    CONDITIONS.iter().find(|it| it.0 == condition).map(|it| it.1.into())
}

fn opposite(code: u32) -> u32 {
    CONDITIONS[CONDITIONS.iter().position(|it| it.1 == code).unwrap() ^ 1].1
}

hooks! { static HOOKS;
    /// A condition that `skip` has, and its code.
    Direct(_, condition: i64) -> (code: i64) { code_of(IntCond::from_repr(condition as u8)?) }
    /// One that it has for swapped operands.
    Swapped(_, condition: i64) -> (code: i64) { code_of(IntCond::from_repr(condition as u8)?.swapped()) }
    /// The stack pointer.
    stack(_) -> (register: Register) { Some(Register(SP.slot())) }
    /// Points a `va_list` at the first unnamed argument.
    va_start(s, list: Value) -> () {
        let started = s.own_placement().and_then(|taken| {
            let store = Inst::of(Opcode::Store, Type::VOID, &[s.stack_address(INCOMING, taken.stack)?, list]);
            s.insert(s.root, store.with_field(BinaryMem::MEM, Mem::aligned(2)))
        });
        s.check(started).map(drop)
    }
}

rule_table! { static INSTRUCTIONS = [ALL]; }
rule_table! { static IN_FLAGS = []; }

rules! { ALL;
    add_i:    Add(x, Const(k)): Int                 => AddI(out, x, k);
    add:      Add(x, y): Int                        => Add(out, x, y);
    ptr_add:  PtrAdd(x, y)                          => Add(out, x, y);
    sub:      Sub(x, y): Int                        => Sub(out, x, y);
    and:      And(x, y): Gpr                        => And(out, x, y);
    or:       Or(x, y): Gpr                         => Bis(out, x, y);
    xor:      Xor(x, y): Gpr                        => Xor(out, x, y);
    to_bool:  Trunc(x): I1                          => AndI(out, x, 1);
    trunc:    Trunc(x): Int                         => Same(x);
    anyext:   AnyExt(x): Int                        => Same(x);
    bitcast:  Bitcast(x): Gpr                       => Same(x);
    zext:     ZExt(x): Int                          => AndI(out, x, unsigned({-1}, x));
    sext_bit: SExt(x: I1): Int                      => AndI(t, x, 1), XorI(u, t, {-1}), AddI(out, u, 1);
    sext:     SExt(x): Int                          => Sxt(out, x);
    test:     ICmp(x, y, Direct(c))                 => Test(out, c, x, y);
    reversed: ICmp(x, y, Swapped(c))                => Test(out, c, y, x);
    select:   Select(c, x, y): Gpr                  => Choose(out, y, c, x);
    load:     Load(Offset(a, k)): Gpr               => Load(out, a, k);
    store:    Store(x, Offset(a, k)): Gpr           => Store(x, a, k);
    allocate: StackAlloc(x) where frame_pointer()   => Allocate(out, x);
    save:     StackSave() where frame_pointer()     => Mov(out, stack());
    restore:  StackRestore(x) where frame_pointer() => Mov(stack(), x);
    va_start: VaStart(list)                         => Run(va_start(list));
    direct:   Branch(ICmp(x, y, Direct(c)))         => Bcond(c, x, y, taken);
    swapped:  Branch(ICmp(x, y, Swapped(c)))        => Bcond(c, y, x, taken);
    branch:   Branch(c)                             => AndI(t, c, 1), MovI(zero, 0), Bcond(0, t, zero, taken);
    table:    BranchTable(x)                        => Table(t, x);
    indirect: BranchIndirect(p)                     => Indirect(p);
    trap:     Trap()                                => Halt();
    debug:    Breakpoint()                          => Nop();
    once:     Once()                                => Nop();
}

expansions! {
    expand(e, it, size) by put, except Jump Bcond;

    Marker                => ;
    Return                => do leave(&ret);
    Call(callee: Symbol)  => CallI(0), do refer(Referent::Symbol(callee), 0);
    Tail                  => do leave(&jump_to_r11);
    Indirect(a)           => Mov(PC, a);
    Table(t, index)       => let table = (e.address_table()?), Mov(t, index), Add(t, t), Load.W(PC, t, 0),
                             do refer(Referent::Data, table.into());
    Halt                  => Skip(7, -1);
    Nop                   => Mov(CG, CG);
    Allocate(d, bytes)    => Sub(SP, bytes), do add(d, SP, e.body.outgoing as i32);
    Test(d, c: u32, a, b) => Cmp(a, b), MovI(d, 1), Skip(c, 2), MovI(d, 0);
    Choose(d, c, a)       => BitI(c, 1), Skip(1, 1), Mov(d, a);

    do ret()                    => Pop(PC);
    do jump_to_r11()            => Mov(PC, R11);
    do save(save: Save)         => Push(save.first());
    do restore(save: Save)      => Pop(save.first());
    do number(d, k: i32)        => MovI(d, k);
    do add(d, a, k: i32)        => if (k == 0), Mov(d, a) | if (d == a), AddI(d, k) | Mov(d, a), AddI(d, k);
    do skip_unless(c: u32, a, b) => Cmp(a, b), Skip(opposite(c), 2);
    do access(row: u16, t, place: (Reg, i32)) => Load[row](t, place.0, place.1);
}

fn put(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    e.encode(|bytes| encode(row, slots, bytes))
}

/// Makes the word just emitted an address.
fn refer(e: &mut Emitter<'_>, to: Referent, addend: i64) -> Result<()> {
    e.relocate(e.offset() - 2, ABS16, to, addend)
}

fn leave(e: &mut Emitter<'_>, last: Last<'_>) -> Result<()> {
    FRAMES.epilogue(e, false, last)
}

fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    let callee = s.func[call.callee];
    let inst = match callee.field(GlobalOffset::SYMBOL).filter(|_| callee.field(GlobalOffset::OFFSET) == Some(0)) {
        _ if call.is_tail => s.fixed_use(call.callee, R11).map(|()| MachineInst::new(rows::Tail.first, []))?,
        Some(symbol) => MachineInst::new(rows::Call.first, [symbol.slot()]),
        None => MachineInst::new(rows::CallR.first, [s.read(call.callee)]),
    };
    Ok((inst, C.clobbered()))
}

fn constant(e: &mut Emitter<'_>, _: Type, to: Reg, constant: &Constant<'_>) -> Result<()> {
    match *constant {
        Constant::Int(value) => number(e, to, value as i32),
        Constant::Symbol(symbol, offset) => number(e, to, 0).and_then(|()| refer(e, Referent::Symbol(symbol), offset)),
        Constant::Frame(base, offset) => {
            let (base, offset) = e.address(base, offset);
            add(e, to, base, offset)
        }
        _ => Err(Cause::Unsupported("a constant that is no integer or address").refusal()),
    }
}

/// Each branch has one form, which ends by adding to the program counter.
const REACHES: [&[Reach]; 2] = [&[Reach::new(i32::MIN..=i32::MAX, 4)], &[Reach::new(i32::MIN..=i32::MAX, 8)]];

fn reaches(branch: &MachineInst) -> &'static [Reach] {
    REACHES[usize::from(branch.row == rows::Bcond.first)]
}

fn branch(e: &mut Emitter<'_>, it: &MachineInst, _: usize, distances: &[i32]) -> Result<()> {
    if it.row == rows::Bcond.first {
        skip_unless(e, it.slots[0], it.reg(1), it.reg(2))?;
    }
    let distance = (distances[0] - i32::from(reaches(it)[0].size)) as i16;
    put(e, rows::AddI.first, &[PC.slot(), PC.slot(), distance as u32, 0, 0, 0, 0, 0])
}

pub static BACKEND: Backend = Backend {
    word: C.word,
    unit_log2: 1,
    integer_registers: GPR as u64,
    roles: RoleTable::new(ROLES),
    register_sets: REGISTER_SETS,
    fits,
    legality: |_| &LEGALITY,
    rules: &[Rules::new(&INSTRUCTIONS, &IN_FLAGS, HOOKS)],
    marker_row: rows::Marker.first,
    return_row: rows::Return.first,
    widest_float: |_| C.word,
    registers: |_, body| FRAMES.registers(body, 0),
    place: |_, signature, side, places| convention(signature).place(signature, side, places),
    call,
    is_costly: |_, _| false,
    prologue: |e| FRAMES.prologue(e, |e| C.assign(&e.func.own_signature(), Side::Params, &mut drop)),
    emit: |e, inst| match ROLES[usize::from(inst.row)].effects {
        _ if is_pseudo(inst.row) => expand(e, inst),
        Effects::LOADS | Effects::STORES => {
            access(e, inst.row, inst.reg(0), e.address(inst.slots[1], inst.slots[2] as i32))
        }
        _ => put(e, inst.row, &inst.slots),
    },
    copy: |e, _, to, from| add(e, to, from, 0),
    load: |e, _, to, from| access(e, rows::Load.at(W), to, from),
    store: |e, _, from, to| access(e, rows::Store.at(W), from, to),
    constant,
    jump: MachineInst::new(rows::Jump.first, []),
    invert: |branch| branch.slots[0] = opposite(branch.slots[0]),
    reaches,
    branch,
    pad: |e, bytes| (0..bytes / 2).try_for_each(|_| add(e, CG, CG, 0)),
    extras: backend::Extras::NONE,
};

platform::fixups! {
    pub static ELF;

    ABS16 = 5 "{}" Absolute 2 .either(16) => Address;
    ABS32 = 1 "{}" Absolute 4             => Address;
}

pub static PLATFORM: Platform = Platform {
    name: "MSP430",
    target: |_| Target::new(&BACKEND),
    triples: &[Triple::new("msp430", "msp430")],
    cpus: &[("msp430", "")],
    features: FeatureNames::new(Features::NAMES, |name| Features::named(name).map(|features| features.bits())),
    intrinsic_prefix: "msp430",
    data_layout: "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16",
    pointer: C.word,
    va_list: (&[0; 2], 0),
    format: Format::of(105, &ELF),
    assembly: &Dialect::of::<Msp430>(),
    unwinding: Unwinding { pushed: 2, ..Unwinding::new(|reg| reg.0.into(), SP, PC.0) },
    far_jump: |address| (0x4030 | u128::from(address) << 16).to_le_bytes(),
    extras: platform::Extras::NONE,
};
