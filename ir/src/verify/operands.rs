//! One instruction's types against its row or its intrinsic's, and the rules on its fields that a row does not state.

use super::{Check, Part, Problem, count, require, same_type};
use crate::*;
use tablature_isa_macros::intrinsics::Facts;
use tablature_isa_macros::typing::{Bindings, TypeExpr, Typing};

type Result<T = ()> = core::result::Result<T, Problem>;

/// Checks the types that some parts of an instruction have against what a row states of each.
pub(crate) fn check_types(
    typing: &Typing,
    pointer: Type,
    parts: impl Iterator<Item = (Part, TypeExpr, Type)> + Clone,
) -> Result<Bindings> {
    let mut bindings = Bindings::default();
    parts.clone().for_each(|(_, expr, ty)| bindings.learn(expr, ty));
    for (part, expr, ty) in parts {
        typing.admit(&bindings, expr, ty, pointer).map_err(|expected| Problem::Type(part, ty, expected))?;
    }
    Ok(bindings)
}

#[cold]
pub(super) fn check_row(function: &Function, inst: &Inst, pointer: Type) -> Result {
    let (row, opcode) = (inst.opcode.row(), inst.opcode);
    if row.results.is_empty() && !row.traits.contains(Traits::OPEN) {
        same_type(Part::Result(0), inst.ty, Type::VOID)?;
    }
    // Its operand only names an instruction, which may give no value.
    if opcode == Opcode::FakeKill {
        return Ok(());
    }
    let result = row.results.first().map(|&expr| (Part::Result(0), expr, inst.ty));
    let fixed = row.values.iter().zip(&inst.words).map(|(&expr, &word)| (expr, Value(word)));
    let list = function.list(inst).iter().filter_map(|&value| Some((row.list?.1, value)));
    let operands =
        fixed.chain(list).zip(0..).map(|((expr, value), index)| (Part::Operand(index), expr, function[value].ty));
    // What controls comes first, so that the others are blamed for a disagreement.
    let by_operand = opcode.traits().contains(Traits::BY_OPERAND);
    let [before, after] = if by_operand { [None, result] } else { [result, None] };
    check_types(&opcode.typing(), pointer, before.into_iter().chain(operands).chain(after)).map(drop)
}

/// Checks a call of an intrinsic, of whose results those known are given with their numbers.
pub(crate) fn check_intrinsic(
    function: &Function,
    facts: &Facts,
    pointer: Type,
    arguments: &[Value],
    results: impl Iterator<Item = (u32, Type)> + Clone,
) -> Result<Bindings> {
    let typing = &facts.typing;
    count(arguments.len(), "arguments", typing.params().len())?;
    let params = typing.params().iter().zip(arguments).zip(0..);
    let params = params.map(|((&expr, &value), index)| (Part::Argument(index), expr, function[value].ty));
    let results = results.filter_map(|(at, ty)| Some((Part::Result(at), *typing.results().get(at as usize)?, ty)));
    let bindings = check_types(typing, pointer, params.chain(results))?;
    for ((param, &value), index) in facts.params().zip(arguments).zip(0..) {
        let (Some(immediate), part) = (param.immediate, Part::Argument(index)) else { continue };
        let signed = function.as_const(value).ok_or(Problem::Part(part, "is not a constant, and must be one"))?;
        let (range, spare) = (immediate.range(&bindings), 64u32.wrapping_sub(function[value].ty.bits()) & 63);
        if !range.contains(&signed) && !range.contains(&(((signed as u64) << spare >> spare) as i64)) {
            return Err(Problem::Range(part, signed, [*range.start() as i32, *range.end() as i32]));
        }
    }
    Ok(bindings)
}

/// How many of `part` make up `whole`, which splits into it evenly.
pub(crate) fn parts_in(whole: Type, part: Type) -> u32 {
    if whole.is_vector() { whole.lanes() / part.lanes() } else { whole.bits() / part.bits() }
}

/// The builder leaves out `GROUPS`, the rule on what is joined, to save flash.
pub(crate) fn check_signature<const GROUPS: bool>(signature: &Signature<'_>) -> Result {
    let named = signature.named.unwrap_or(0) as usize;
    require(named <= signature.params.len(), "a signature names more parameters than it has")?;
    for list in [signature.params, signature.results] {
        for (index, param) in list.iter().enumerate() {
            require(param.ty != Type::VOID, "a signature cannot hold `void`")?;
            if !param.passing.is_empty() || param.align_log2 != 0 {
                check_passing(index, param)?;
                if GROUPS && param.passing.contains(Passing::JOINED) {
                    let lone = Passing::BY_VALUE | Passing::STRUCT_RETURN | Passing::NEST;
                    let holds = !(param.passing | list[index - 1].passing).intersects(lone);
                    require(holds, "what is passed `byvalue`, `structreturn` or `nest` cannot be `joined` to another")?;
                }
            }
        }
    }
    Ok(())
}

fn check_passing(index: usize, &Param { ty, passing, align_log2, size }: &Param) -> Result {
    let extends = Passing::SIGN_EXT | Passing::ZERO_EXT;
    require(!passing.contains(extends), "a value cannot be passed both `signext` and `zeroext`")?;
    require(ty.is_int() || !passing.intersects(extends), "only an integer is passed `signext` or `zeroext`")?;
    let points = passing.intersects(Passing::BY_VALUE | Passing::STRUCT_RETURN);
    require(ty == Type::PTR || !points, "only a pointer is passed `byvalue` or `structreturn`")?;
    require(index > 0 || !passing.contains(Passing::JOINED), "the first of a list cannot be `joined`")?;
    require(size < 1 << 30 && align_log2 < 30, "an argument's size and alignment must be below 1 GiB")
}

impl Check<'_> {
    /// Checks a value that stands outside the stream.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn constant(&self, value: Value, inst: &Inst) -> Result {
        let (function, word) = (self.function, inst.words[0]);
        let spare = 64u32.wrapping_sub(inst.ty.lane_bits()) & 63;
        match inst.opcode {
            Opcode::Const => {
                require(inst.int(0) << spare >> spare == inst.int(0), "a constant is not sign-extended from its type")
            }
            Opcode::FConst => {
                require((inst.int(0) as u64).leading_zeros() >= spare, "a float constant has bits past its type's")
            }
            Opcode::WideConst => {
                require(inst.ty.is_vector() || inst.ty.bits() > 64, "a scalar of up to 64 bits is no wide constant")?;
                let wanted = inst.ty.bytes(self.rules.pointer) as usize;
                count(function.bytes(Bytes(word)).len(), "bytes in a constant", wanted)
            }
            Opcode::SymbolAddr => {
                // The legaliser's helpers are symbols of no module, and have the top bit set.
                let known = self.module.get(Symbol(word)).is_some() || (word as i32) < -1;
                require(known || self.rules.allows_unknown, "uses a symbol that is not its module's")
            }
            Opcode::StackAddr => require((word as usize) < function.slots.len(), "uses a slot that does not exist"),
            Opcode::Param => {
                require(function.params.get(word as usize) == Some(&value), "uses a parameter that does not exist")
            }
            _ => Ok(()),
        }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn fields(&mut self, block: Block, value: Value, inst: &Inst) -> Result {
        /// The opcodes of which a row says all.
        static PLAIN: [bool; 256] = {
            let (mut plain, mut opcodes) = ([false; 256], Opcode::ALL);
            while let [opcode, rest @ ..] = opcodes {
                let placed = opcode.traits().intersects(Traits::ENDS.union(Traits::FLOATS));
                let special = matches!(opcode, Opcode::BSwap | Opcode::VaStart | Opcode::BundleUnlock);
                let compares = matches!(opcode, Opcode::ICmp | Opcode::FCmp);
                plain[*opcode as usize] =
                    compares || !(placed || special || opcode.has_list()) && opcode.row().fields.is_empty();
                opcodes = rest;
            }
            plain
        };
        match inst.opcode {
            opcode if PLAIN[opcode as usize] => Ok(()),
            Opcode::Load if inst.mem().is_aligned_only() && inst.words[1] == Bytes::NONE.0 => Ok(()),
            Opcode::Store if inst.mem().is_aligned_only() => Ok(()),
            Opcode::Jump | Opcode::Branch if self.function.next(value).is_none() => Ok(()),
            Opcode::Call => self.call(block, value, inst),
            _ => self.other_fields(block, value, inst),
        }
    }

    #[inline(never)]
    fn other_fields(&mut self, block: Block, value: Value, inst: &Inst) -> Result {
        let (function, traits) = (self.function, inst.opcode.traits());
        require(!traits.contains(Traits::FLOATS), "is a constant, and cannot stand in a block")?;
        let goes_on = traits.contains(Traits::ENDS) && function.next(value).is_some();
        require(!goes_on, "ends its block, so nothing may follow it")?;
        let (list, ty) = (function.list(inst), function.controlling_type(inst));
        match inst.opcode {
            Opcode::Result => self.result(value, inst),
            Opcode::Merge | Opcode::ConcatVectors => {
                let part = list.first().map_or(ty, |&first| function[first].ty);
                count(list.len(), "operands", parts_in(ty, part) as usize)
            }
            Opcode::BuildVector | Opcode::BuildVectorTrunc => count(list.len(), "operands", ty.lanes() as usize),
            Opcode::BSwap => require(ty.lane_bits().is_multiple_of(16), "needs a width that is a multiple of 16"),
            Opcode::ShuffleVector => {
                let (mask, odd) = function.bytes(Bytes(inst.words[2])).as_chunks();
                count(mask.len() + odd.len(), "lanes in the mask", ty.lanes() as usize)?;
                let lanes = 2 * function[inst.arg(0)].ty.lanes();
                let fits = mask.iter().all(|&lane| lane == [0xff; 2] || (u16::from_le_bytes(lane) as u32) < lanes);
                require(fits, "its mask names a lane past its operands'")
            }
            Opcode::ThreadLocalAddr => {
                let symbol = self.module.get(Symbol(inst.words[0]));
                let is_local = symbol.is_some_and(|symbol| symbol.flags.contains(SymbolFlags::THREAD_LOCAL));
                require(is_local, "its symbol must be thread-local")
            }
            Opcode::VaStart => require(function.signature(function.sig).named.is_some(), "needs a variadic function"),
            Opcode::LandingPad => {
                let is_first = function.prev(value).is_none_or(|before| function[before].opcode == Opcode::Phi);
                require(is_first && block.0 != 0, "must stand first after the phis of a block other than the entry")?;
                let is_entered = self.verifier.flow.vertices[block.index()].predecessors > 0;
                require(!is_entered || !self.verifier.landings.is_empty(), "only unwinding may enter its block")
            }
            Opcode::BundleLock | Opcode::BundleUnlock => {
                self.locked = !self.locked;
                require(self.locked == (inst.opcode == Opcode::BundleLock), "locks and unlocks must take turns")
            }
            Opcode::Switch => self.cases(ty, function.cases(Cases(inst.words[1]))),
            Opcode::BranchTable => require(function.targets(inst).next().is_some(), "its table is empty"),
            Opcode::Return => {
                let results = function.signature(function.sig).results;
                count(list.len(), "results", results.len())?;
                let mut pairs = list.iter().zip(results).zip(0..);
                pairs.try_for_each(|((&value, result), at)| same_type(Part::Operand(at), function[value].ty, result.ty))
            }
            Opcode::InlineAsm => require(list.iter().all(|&value| function[value].ty != Type::VOID), "takes no `void`"),
            Opcode::Fence => require(inst.mem().ordering() >= Ordering::Acquire, "must acquire or release"),
            opcode if classes::Intrinsic.contains(opcode as u8) => self.intrinsic(value, inst),
            opcode if classes::MemOperation.contains(opcode as u8) => self.access(inst, ty),
            _ => Ok(()),
        }
    }

    fn access(&self, inst: &Inst, ty: Type) -> Result {
        let (mem, opcode) = (inst.mem(), inst.opcode);
        let within = |class: tablature_isa_macros::classes::Class| class.contains(opcode as u8);
        let extends = within(classes::ExtLoad) || within(classes::IndexedExtLoad);
        match mem.narrow_bytes() {
            Some(bytes) => require(extends && bytes * 8 < ty.bits(), "only a load that widens reads fewer bytes")?,
            None => require(!extends, "must say how many bytes it reads")?,
        }
        let is_indexed = within(classes::IndexedAnyExtLoad) || within(classes::IndexedStore);
        require(is_indexed || !mem.is_post_indexed(), "has no index to add afterwards")?;
        require(matches!(opcode, Opcode::MemCopy | Opcode::MemSet) || !mem.is_inline(), "cannot be `inline`")?;
        if within(classes::AnyLoad) {
            let ranges = self.function.bytes(Bytes(inst.words[1]));
            require(ranges.len().is_multiple_of(16), "its ranges must be pairs")?;
        }
        let ordering = mem.ordering();
        match opcode {
            Opcode::AtomicRmw | Opcode::CmpXchg => require(ordering >= Ordering::Monotonic, "must have an ordering")?,
            _ if !mem.is_atomic() => return Ok(()),
            Opcode::Store => require(!matches!(ordering, Ordering::Acquire | Ordering::AcqRel), "cannot acquire")?,
            _ if within(classes::AnyLoad) => {
                require(!matches!(ordering, Ordering::Release | Ordering::AcqRel), "cannot release")?
            }
            _ => return Err(Problem::Rule("cannot be atomic")),
        }
        let bytes = mem.narrow_bytes().unwrap_or(ty.bytes(self.rules.pointer));
        require(bytes.is_power_of_two(), "an atomic access must have a size that is a power of two")?;
        match RmwOp::from_field(inst.words[2]) {
            _ if opcode == Opcode::CmpXchg => require(!ty.is_vector(), "takes no vector"),
            operation if opcode != Opcode::AtomicRmw || operation == RmwOp::Xchg => Ok(()),
            RmwOp::FAdd | RmwOp::FSub | RmwOp::FMax | RmwOp::FMin => {
                require(ty.lane().is_float(), "this operation needs a float")
            }
            _ => require(ty.is_int(), "this operation needs an integer"),
        }
    }

    fn cases(&mut self, ty: Type, cases: &[Case]) -> Result {
        let spare = 64u32.wrapping_sub(ty.bits()) & 63;
        let fit = cases.iter().all(|case| case.value << spare >> spare == case.value);
        require(fit, "a case is not sign-extended from its type")?;
        if cases.is_sorted_by(|a, b| a.value < b.value) {
            return Ok(());
        }
        let values = &mut self.verifier.cases;
        values.clear();
        cases.iter().try_for_each(|case| values.push(case.value))?;
        values.sort_unstable();
        values.windows(2).find(|pair| pair[0] == pair[1]).map_or(Ok(()), |pair| Err(Problem::Case(pair[0])))
    }

    #[inline(never)]
    fn call(&self, block: Block, value: Value, inst: &Inst) -> Result {
        let function = self.function;
        require((inst.words[2] as usize) < function.sig_count(), "its signature does not exist")?;
        let (signature, arguments) = (function.signature(Sig(inst.words[2])), function.list(inst));
        check_signature::<true>(&signature)?;
        count(arguments.len(), "arguments", signature.params.len())?;
        for ((&argument, param), index) in arguments.iter().zip(signature.params).zip(0..) {
            same_type(Part::Argument(index), function[argument].ty, param.ty)?;
        }
        same_type(Part::Result(0), inst.ty, signature.results.first().map_or(Type::VOID, |result| result.ty))?;
        match CallKind::from_field(inst.small as u32) {
            CallKind::Invoke => {
                let invoked = function.last(block).is_some_and(|last| function[last].opcode == Opcode::Invoked);
                require(invoked, "invokes, so its block must end in `invoked`")
            }
            CallKind::MustTail => {
                let mut later = core::iter::successors(function.next(value), |&at| function.next(at));
                let end = later.find(|&at| function[at].opcode != Opcode::Result).map(|at| &function[at]);
                let is_own = |(&result, index): (&Value, u32)| match &function[result] {
                    Inst { opcode: Opcode::Result, words, .. } => words[..2] == [value.0, index],
                    _ => result == value && index == 0,
                };
                let returns =
                    |end: &Inst| end.opcode == Opcode::Return && function.list(end).iter().zip(0..).all(is_own);
                require(end.is_some_and(returns), "must be a jump, so a return of its results must follow it")
            }
            _ => Ok(()),
        }
    }

    fn intrinsic(&self, value: Value, inst: &Inst) -> Result {
        let (function, rules) = (self.function, self.rules);
        let Some(found) = rules.intrinsics.get(IntrinsicId(inst.words[1])) else {
            return require(rules.allows_unknown, "is not in the table");
        };
        if !found.prefix().is_empty() && found.id().set() < 128 && rules.prefix.is_some_and(|own| own != found.prefix())
        {
            return Err(Problem::Target(found.prefix()));
        }
        if let Some(feature) = found.feature().filter(|feature| !(rules.has_feature)(feature)) {
            return Err(Problem::Feature(feature));
        }
        let facts = found.facts();
        require(inst.opcode == Opcode::for_intrinsic(facts), "its opcode does not state the effects that it has")?;
        if facts.results().is_empty() {
            same_type(Part::Result(0), inst.ty, Type::VOID)?;
        }
        let later = core::iter::successors(function.next(value), |&at| function.next(at)).map(|at| &function[at]);
        let later = later.take_while(|node| node.opcode == Opcode::Result).map(|node| (node.words[1], node.ty));
        let results = [(0, inst.ty)].into_iter().chain(later);
        check_intrinsic(function, facts, rules.pointer, function.list(inst), results).map(drop)
    }

    fn result(&self, value: Value, inst: &Inst) -> Result {
        let (function, [of, index, _]) = (self.function, inst.words);
        let follows = function.prev(value).is_some_and(|before| match &function[before] {
            Inst { opcode: Opcode::Result, words, .. } => words[0] == of && words[1] < index,
            _ => before.0 == of && index > 0,
        });
        require(follows, "must follow its instruction and that one's earlier results")?;
        let (source, at) = (&function[Value(of)], index as usize);
        let wanted = match source.opcode {
            Opcode::Call => function.signature(Sig(source.words[2])).results.get(at).map(|result| result.ty),
            Opcode::InlineAsm => Some(inst.ty),
            Opcode::Unmerge => (index < parts_in(function[source.arg(0)].ty, source.ty)).then_some(source.ty),
            // The call has checked the types.
            opcode if classes::Intrinsic.contains(opcode as u8) => {
                let found = self.rules.intrinsics.get(IntrinsicId(source.words[1]));
                found.is_none_or(|found| at < found.facts().results().len()).then_some(inst.ty)
            }
            opcode => {
                let mut bindings = Bindings::default();
                bindings.learn(TypeExpr::Variable(0), function.controlling_type(source));
                opcode.row().results.get(at).and_then(|expr| expr.resolve(&bindings))
            }
        };
        let wanted = wanted.ok_or(Problem::Part(Part::Result(index), "does not exist"))?;
        same_type(Part::Result(index), inst.ty, wanted)
    }
}
