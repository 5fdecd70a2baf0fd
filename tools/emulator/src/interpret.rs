//! Runs a block step by step. The common opcodes are done here on the host's numbers, and all the others by the IR's own
//! interpreter, which is far slower.

use crate::Cause;
use crate::block::{ADDRESS, Action, Block, Cells, Destination, Operation, Outcome, Step, make_result, ones, size};
use crate::memory::Memory;
use tablature_lower::ir::interpret::{Datum, Interpreter, NoHost, Options};
use tablature_lower::ir::{Builder, IntCond, Module, Opcode, Param, Signature, SymbolKind, Type};

/// How many targets of a computed jump are noted for the compiler.
const MOST_TARGETS: usize = 256;

/// `values` is scratch space.
pub fn run(block: &mut Block, cells: &mut Cells, memory: &mut Memory, values: &mut Vec<u128>) -> Outcome {
    values.resize(values.len().max(block.steps.len()), 0);
    for at in 0..block.steps.len() {
        let ty = block.steps[at].ty;
        values[at] = match &mut block.steps[at].action {
            Action::Constant(bits) => *bits,
            Action::Read(cell) => cells[*cell] & ones(ty),
            Action::Result(_) => continue,
            Action::Compute(operation) => {
                if let Some((bits, carry)) = compute(operation, ty, values) {
                    if operation.results > 1 {
                        values[at + 1] = carry.into();
                    }
                    bits & ones(ty)
                } else if delegate(&block.steps, at, values).is_some() {
                    continue;
                } else {
                    return Outcome::Failed { step: at };
                }
            }
            Action::Access(access) if access.guard.is_some_and(|guard| values[guard] == 0) => 0,
            Action::Access(access) => {
                let (address, size) = (values[access.address] as u64, size(ty));
                let done = match access.stored {
                    _ if address & access.zeros != 0 => Err(Cause::Misaligned(address)),
                    Some(slot) => memory.write(address, &values[slot].to_le_bytes()[..size as usize]).map(|()| 0),
                    None => memory.read_number(address, size),
                };
                let (Ok(bits), Some((window, _))) = (done, memory.locate(access.stored.is_some(), address, size))
                else {
                    cells[ADDRESS] = address.into();
                    return Outcome::Failed { step: at };
                };
                access.window = window;
                bits
            }
        };
    }
    block.writes.iter().for_each(|&(cell, slot)| cells[cell] = values[slot]);
    let way = block.ways.iter().take_while(|way| way.guard.is_some_and(|guard| values[guard] == 0)).count();
    if let Destination::Computed(slot, seen) = &mut block.ways[way].to {
        cells[ADDRESS] = values[*slot];
        if let (Err(at), ..MOST_TARGETS) = (seen.binary_search(&(values[*slot] as u64)), seen.len()) {
            seen.insert(at, values[*slot] as u64);
        }
    }
    Outcome::Left { way }
}

/// The result, with anything above its type's bits, and the carry or overflow if the opcode has one.
fn compute(operation: &Operation, ty: Type, values: &[u128]) -> Option<(u128, bool)> {
    use Opcode::*;
    let (opcode, source, bits) = (operation.inst.opcode, operation.source, operation.source.bits());
    if bits > 64 || source.is_vector() {
        return None;
    }
    let operand = |at: usize| operation.operands.get(at).map_or(0, |&slot| values[slot]);
    let (x, y, z) = (operand(0), operand(1), operand(2));
    let signed = |number: u128| i128::from((number as i64) << (64 - bits) >> (64 - bits));
    let overflow = |exact: i128| Some((exact as u128, signed(exact as u128) != exact));
    let carry = |exact: u128| Some((exact, exact >> bits != 0));
    let single = |number: u128| f32::from_bits(number as u32);
    let is_single = source == Type::F32;
    let result = match opcode {
        Copy | Freeze | Bitcast | Trunc | ZExt => x,
        SExt => signed(x) as u128,
        Select => [z, y][x as usize & 1],
        Add | UAddO | UAddE => return carry(x + y + z),
        Sub | USubO | USubE => return carry(x.wrapping_sub(y + z)),
        SAddO | SAddE => return overflow(signed(x) + signed(y) + z as i128),
        SSubO | SSubE => return overflow(signed(x) - signed(y) - z as i128),
        Mul => x * y,
        UMulH => (x * y) >> bits,
        SMulH => ((signed(x) * signed(y)) >> bits) as u128,
        UDiv => x.checked_div(y)?,
        SDiv if signed(y) != -1 => signed(x).checked_div(signed(y))? as u128,
        And => x & y,
        Or => x | y,
        Xor => x ^ y,
        Shl => x << (y & 63),
        LShr => x >> (y & 63),
        AShr => (signed(x) >> (y & 63)) as u128,
        RotR => (x << bits | x) >> (y as u64 % u64::from(bits)),
        UMin => x.min(y),
        UMax => x.max(y),
        SMin => signed(x).min(signed(y)) as u128,
        SMax => signed(x).max(signed(y)) as u128,
        Ctlz => (x.leading_zeros() + bits - 128).into(),
        BSwap => x.swap_bytes() >> (128 - bits),
        ICmp => {
            let condition = operation.inst.int_cond();
            let order = if condition.is_signed() { signed(x).cmp(&signed(y)) } else { x.cmp(&y) };
            u128::from(match condition {
                IntCond::Eq => order.is_eq(),
                IntCond::Ne => order.is_ne(),
                IntCond::Slt | IntCond::Ult => order.is_lt(),
                IntCond::Sle | IntCond::Ule => order.is_le(),
                IntCond::Sgt | IntCond::Ugt => order.is_gt(),
                IntCond::Sge | IntCond::Uge => order.is_ge(),
            })
        }
        // A condition has a bit each for equal, greater, less and unordered.
        FCmp if is_single => {
            let relation = single(x).partial_cmp(&single(y)).map_or(8, |order| [4, 1, 2][(order as i8 + 1) as usize]);
            (operation.inst.float_cond() as u8 & relation != 0).into()
        }
        FAdd if is_single => (single(x) + single(y)).to_bits().into(),
        FSub if is_single => (single(x) - single(y)).to_bits().into(),
        FMul if is_single => (single(x) * single(y)).to_bits().into(),
        _ => return None,
    };
    Some((result & ones(ty), false))
}

/// Has the IR's interpreter run a step, as a function of its own. It fails on a division that traps.
fn delegate(steps: &[Step], at: usize, values: &mut [u128]) -> Option<()> {
    let Action::Compute(operation) = &steps[at].action else { return None };
    let params: Vec<Param> = operation.operands.iter().map(|&slot| steps[slot].ty.into()).collect();
    let results: Vec<Param> = steps[at..][..operation.results].iter().map(|step| step.ty.into()).collect();
    let (mut module, mut b) = (Module::new(), Builder::new(Type::I64));
    let symbol = module.declare("step", SymbolKind::Function).ok()?;
    b.start(symbol, &Signature::new(&params, &results));
    let placeholders: Vec<_> = results.iter().map(|result| b.fakedef(result.ty)).collect();
    b.ret(&placeholders);
    let function = b.finish().ok()?;
    let operands = function.params().to_vec();
    let inst = operation.transplant(function, &operands)?;
    function.replace(placeholders[0], inst);
    placeholders[1..].iter().for_each(|&later| make_result(function, later, placeholders[0]));

    let arguments: Vec<_> = operation.operands.iter().map(|&slot| Datum::new(steps[slot].ty, values[slot])).collect();
    let (functions, host) = (std::slice::from_ref(&*function), &mut NoHost);
    let mut interpreter = Interpreter::new(&module, functions, Options::new(Type::I64), host).ok()?;
    let results = interpreter.call(symbol, &arguments).ok()?;
    values[at..].iter_mut().zip(results).for_each(|(value, result)| *value = result.bits());
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Opcode::*;
    use tablature_lower::ir::{FloatCond, Inst};

    /// Holds an operation to the IR's interpreter on each pair of operands, with and without a carry.
    fn compare(inst: Inst, source: Type, edges: [u128; 6]) {
        let results =
            1 + usize::from(matches!(inst.opcode, UAddO | UAddE | USubO | USubE | SAddO | SAddE | SSubO | SSubE));
        let operands = (0..inst.opcode.values()).collect();
        let mut steps =
            [source, source, Type::I1, inst.ty, Type::I1].map(|ty| Step { ty, action: Action::Constant(0) });
        steps[3].action =
            Action::Compute(Operation { inst, operands, source, mask: Box::default(), results, instruction: 0 });
        let Action::Compute(operation) = &steps[3].action else { unreachable!() };
        for case in 0..72 {
            let mut values = [edges[case % 6], edges[case / 6 % 6], case as u128 / 36, 0, 0];
            let Some((bits, carry)) = compute(operation, inst.ty, &values) else {
                assert!(matches!(inst.opcode, UDiv | SDiv));
                continue;
            };
            let is_unspecified = matches!(inst.opcode, Shl | LShr | AShr) && values[1] >= source.bits().into()
                || inst.ty.is_float() && f32::from_bits(bits as u32).is_nan();
            delegate(&steps, 3, &mut values).unwrap();
            assert!(
                is_unspecified || [bits & ones(inst.ty), (carry && results > 1).into()] == values[3..],
                "{inst:?} {values:x?}"
            );
        }
    }

    #[test]
    fn the_common_opcodes_agree_with_the_irs_interpreter() {
        let inst = |opcode, ty| Inst::new(opcode, ty, [0; 3]);
        for ty in [Type::I16, Type::I32, Type::I64] {
            let arithmetic = [Add, Sub, Mul, UMulH, SMulH, UDiv, SDiv, UMin, UMax, SMin, SMax];
            let bitwise = [And, Or, Xor, Shl, LShr, AShr, RotR, Ctlz, BSwap];
            let carrying = [UAddO, UAddE, USubO, USubE, SAddO, SAddE, SSubO, SSubE];
            let plain = arithmetic.into_iter().chain(bitwise).chain(carrying).map(|it| inst(it, ty));
            let compares = (0..16).filter_map(IntCond::from_repr).map(|it| inst(ICmp, Type::I1).with_small(it as u16));
            let edges = [0, 1, 13, ones(ty) >> 1, (ones(ty) >> 1) + 1, ones(ty)];
            plain.chain(compares).chain([inst(SExt, Type::I128)]).for_each(|it| compare(it, ty, edges));
        }
        let edges = [0.0, -0.0, 1e-40, -1.5, f32::INFINITY, f32::NAN].map(|it| it.to_bits().into());
        let compares = (0..16).filter_map(FloatCond::from_repr).map(|it| inst(FCmp, Type::I1).with_small(it as u16));
        compares.chain([FAdd, FSub, FMul].map(|it| inst(it, Type::F32))).for_each(|it| compare(it, Type::F32, edges));
    }
}
