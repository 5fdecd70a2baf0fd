//! Tablature's IR as Cranelift's. A function that uses what Cranelift lacks gives the name of that.
//!
//! An `i1` is an `i8` that is 0 or 1, phis become block parameters, and constants are made at each use. Switches and
//! small copies go through Cranelift's own front-end helpers, whose time is not counted against it.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::{self as clif, AbiParam, BlockArg, InstBuilder, MemFlagsData, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Switch};
use cranelift_module::{FuncId, Linkage, Module as Target};
use std::collections::HashMap;
use tablature_lower::ir::*;

pub type Result<T> = std::result::Result<T, &'static str>;

fn ty(ty: Type) -> Result<clif::Type> {
    Ok(match ty {
        Type::I1 | Type::I8 => types::I8,
        Type::I16 => types::I16,
        Type::I32 => types::I32,
        Type::I64 | Type::PTR => types::I64,
        Type::F32 => types::F32,
        Type::F64 => types::F64,
        _ => return Err("an odd or wide type"),
    })
}

fn signature(target: &dyn Target, own: Signature<'_>) -> Result<clif::Signature> {
    let param = |param: &Param| match param.passing {
        Passing::SIGN_EXT if param.ty != Type::I1 => Ok(AbiParam::new(ty(param.ty)?).sext()),
        Passing::ZERO_EXT => Ok(AbiParam::new(ty(param.ty)?).uext()),
        passing if passing.is_empty() => Ok(AbiParam::new(ty(param.ty)?)),
        _ => Err("a struct by value"),
    };
    let mut signature = target.make_signature();
    signature.params = own.params.iter().map(param).collect::<Result<_>>()?;
    signature.returns = own.results.iter().map(param).collect::<Result<_>>()?;
    Ok(signature)
}

/// Declares a function for its definition or for a call, which brings its own signature.
fn declare(target: &mut dyn Target, name: &[u8], linkage: Linkage) -> FuncId {
    target.declare_function(&String::from_utf8_lossy(name), linkage, &target.make_signature()).unwrap()
}

/// The blocks that can be reached, each after those that dominate it.
fn in_order(function: &Function) -> Vec<Block> {
    let (mut seen, mut stack, mut order) = (vec![false; function.block_count()], vec![Block(0)], Vec::new());
    while let Some(block) = stack.pop() {
        if !std::mem::replace(&mut seen[block.index()], true) {
            order.push(block);
            stack.extend(function.targets(&function[function.last(block).unwrap()]));
        }
    }
    order
}

pub fn translate(target: &mut dyn Target, module: &Module, function: &Function) -> Result<(FuncId, clif::Function)> {
    let own = function.signature(function.sig);
    if own.named.is_some() {
        return Err("`...` in the definition");
    }
    let (mut out, mut context) = (clif::Function::new(), FunctionBuilderContext::new());
    out.signature = signature(target, own)?;
    let mut b = FunctionBuilder::new(&mut out, &mut context);
    let slot = |layout: &SlotLayout| {
        clif::StackSlotData::new(clif::StackSlotKind::ExplicitSlot, layout.size, layout.align.ilog2() as u8)
    };
    let slots = function.slots.iter().map(|layout| b.create_sized_stack_slot(slot(layout))).collect();
    let blocks: Vec<_> = function.blocks().map(|_| b.create_block()).collect();
    b.append_block_params_for_function_params(blocks[0]);
    let mut values: HashMap<_, _> = function.params.iter().copied().zip(b.block_params(blocks[0]).to_vec()).collect();
    let order = in_order(function);
    for &block in &order {
        for phi in function.insts(block).take_while(|&value| function[value].opcode == Opcode::Phi) {
            values.insert(phi, b.append_block_param(blocks[block.index()], ty(function[phi].ty)?));
        }
    }
    let callees = HashMap::new();
    let mut translator = Translator { b, target, module, function, slots, blocks, values, callees };
    for &block in &order {
        translator.b.switch_to_block(translator.blocks[block.index()]);
        function.insts(block).try_for_each(|value| translator.inst(block, value))?;
    }
    translator.b.seal_all_blocks();
    translator.b.finalize(target.target_config());
    Ok((declare(target, module.name(function.symbol), Linkage::Export), out))
}

struct Translator<'a, 'b> {
    b: FunctionBuilder<'b>,
    target: &'a mut dyn Target,
    module: &'a Module,
    function: &'a Function,
    slots: Vec<clif::StackSlot>,
    blocks: Vec<clif::Block>,
    values: HashMap<Value, clif::Value>,
    callees: HashMap<(Symbol, clif::Signature), clif::FuncRef>,
}

impl Translator<'_, '_> {
    fn callee(&mut self, symbol: Symbol, signature: clif::Signature) -> clif::FuncRef {
        *self.callees.entry((symbol, signature.clone())).or_insert_with(|| {
            let id = declare(self.target, self.module.name(symbol), Linkage::Import);
            let callee = self.target.declare_func_in_func(id, self.b.func);
            let signature = self.b.import_signature(signature);
            let data = &mut self.b.func.dfg.ext_funcs[callee];
            (data.signature, data.colocated) = (signature, self.module[symbol].is_local());
            callee
        })
    }

    fn value(&mut self, value: Value) -> Result<clif::Value> {
        if let Some(&known) = self.values.get(&value) {
            return Ok(known);
        }
        let inst = &self.function[value];
        let (own, bits) = (ty(inst.ty)?, if inst.opcode == Opcode::ImplicitDef { 0 } else { inst.int(0) });
        Ok(match inst.opcode {
            Opcode::StackAddr => self.b.ins().stack_addr(own, self.slots[inst.words[0] as usize], inst.words[1] as i32),
            Opcode::SymbolAddr => {
                let symbol = Symbol(inst.words[0]);
                let address = if self.module[symbol].kind == SymbolKind::Function {
                    let callee = self.callee(symbol, self.target.make_signature());
                    self.b.ins().func_addr(own, callee)
                } else {
                    let name = String::from_utf8_lossy(self.module.name(symbol));
                    let id = self.target.declare_data(&name, Linkage::Import, true, false).unwrap();
                    let global = self.target.declare_data_in_func(id, self.b.func);
                    if let clif::GlobalValueData::Symbol { colocated, .. } = &mut self.b.func.global_values[global] {
                        *colocated = self.module[symbol].is_local();
                    }
                    self.b.ins().symbol_value(own, global)
                };
                if inst.int(1) == 0 { address } else { self.b.ins().iadd_imm_s(address, inst.int(1)) }
            }
            _ if own == types::F32 => self.b.ins().f32const(Ieee32::with_bits(bits as u32)),
            _ if own == types::F64 => self.b.ins().f64const(Ieee64::with_bits(bits as u64)),
            _ => self.b.ins().iconst(own, unsigned(inst.ty, bits) as i64),
        })
    }

    fn all(&mut self, values: impl Iterator<Item = Value>) -> Result<Vec<clif::Value>> {
        values.map(|value| self.value(value)).collect()
    }

    /// A block, and what its phis take from another.
    fn edge(&mut self, from: Block, to: Block) -> Result<(clif::Block, Vec<BlockArg>)> {
        let function = self.function;
        let phis = function.insts(to).map(|value| &function[value]).take_while(|inst| inst.opcode == Opcode::Phi);
        let arguments = phis.map(|phi| {
            let place = function.block_list(Blocks(phi.words[1])).iter().position(|&block| block == from);
            function.list(phi)[place.unwrap()]
        });
        Ok((self.blocks[to.index()], self.all(arguments)?.into_iter().map(BlockArg::Value).collect()))
    }

    fn resize(&mut self, value: clif::Value, to: clif::Type, is_signed: bool) -> clif::Value {
        match self.b.func.dfg.value_type(value).bits().cmp(&to.bits()) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.b.ins().ireduce(to, value),
            std::cmp::Ordering::Less if is_signed => self.b.ins().sextend(to, value),
            std::cmp::Ordering::Less => self.b.ins().uextend(to, value),
        }
    }

    fn inst(&mut self, block: Block, value: Value) -> Result<()> {
        let (function, config) = (self.function, self.target.target_config());
        let inst = &function[value];
        let results = match inst.opcode {
            Opcode::Phi | Opcode::Result => return Ok(()),
            Opcode::Call => self.call(inst)?,
            _ if inst.opcode.traits().contains(Traits::ENDS) => return self.terminator(block, inst),
            // On x86-64 only this one differs from a plain access.
            Opcode::Store if inst.mem().ordering() == Ordering::SeqCst => {
                let (stored, to) = (self.value(inst.arg(0))?, self.value(inst.arg(1))?);
                self.b.ins().atomic_store(MemFlagsData::trusted(), stored, to);
                vec![]
            }
            _ => match (inst.opcode, &self.all(function.operands(inst))?[..]) {
                (Opcode::Store, &[stored, to]) => {
                    self.b.ins().store(MemFlagsData::new().with_notrap(), stored, to, 0);
                    vec![]
                }
                (Opcode::MemCopy | Opcode::MemMove | Opcode::MemSet, &[to, from, length]) => {
                    let (flags, size) = (MemFlagsData::new(), function.as_const(inst.arg(2)).map(|size| size as u64));
                    let length = self.resize(length, types::I64, false);
                    match (inst.opcode, size, function.as_const(inst.arg(1))) {
                        (Opcode::MemSet, Some(size), Some(byte)) => {
                            self.b.emit_small_memset(config, to, byte as u8, size, 1, flags)
                        }
                        (Opcode::MemSet, ..) => self.b.call_memset(config, to, from, length),
                        (opcode, Some(size), _) => self.b.emit_small_memory_copy(
                            config,
                            to,
                            from,
                            size,
                            1,
                            1,
                            opcode == Opcode::MemCopy,
                            flags,
                        ),
                        (Opcode::MemCopy, ..) => self.b.call_memcpy(config, to, from, length),
                        _ => self.b.call_memmove(config, to, from, length),
                    }
                    vec![]
                }
                (Opcode::UAddO, &[x, y]) => <[_; 2]>::from(self.b.ins().uadd_overflow(x, y)).into(),
                (Opcode::SAddO, &[x, y]) => <[_; 2]>::from(self.b.ins().sadd_overflow(x, y)).into(),
                (Opcode::SSubO, &[x, y]) => <[_; 2]>::from(self.b.ins().ssub_overflow(x, y)).into(),
                (Opcode::UMulO, &[x, y]) => <[_; 2]>::from(self.b.ins().umul_overflow(x, y)).into(),
                (Opcode::SMulO, &[x, y]) => <[_; 2]>::from(self.b.ins().smul_overflow(x, y)).into(),
                (_, operands) => vec![self.operation(inst, operands)?],
            },
        };
        self.values
            .extend(results.into_iter().zip(0..).filter_map(|(new, at)| Some((function.result(value, at)?, new))));
        Ok(())
    }

    fn operation(&mut self, inst: &Inst, operands: &[clif::Value]) -> Result<clif::Value> {
        use Opcode::*;
        let (own, takes_bool) = (ty(inst.ty)?, !operands.is_empty() && self.function[inst.arg(0)].ty == Type::I1);
        let ins = self.b.ins();
        Ok(match (inst.opcode, operands) {
            (And, &[x, y]) => ins.band(x, y),
            (Or, &[x, y]) => ins.bor(x, y),
            (Xor, &[x, y]) => ins.bxor(x, y),
            (Select, &[condition, x, y]) => ins.select(condition, x, y),
            (Copy | Freeze, &[x]) => x,
            (Trunc, &[x]) if inst.ty == Type::I1 => {
                let byte = self.resize(x, own, false);
                self.b.ins().band_imm_u(byte, 1)
            }
            (Trunc | ZExt | AnyExt | IntToPtr | PtrToInt, &[x]) => self.resize(x, own, false),
            (SExt, &[x]) if takes_bool => ins.bmask(own, x),
            _ if takes_bool => return Err("arithmetic on `i1`"),
            (SExt, &[x]) => self.resize(x, own, true),
            (Add | PtrAdd, &[x, y]) => ins.iadd(x, y),
            (Sub, &[x, y]) => ins.isub(x, y),
            (Mul, &[x, y]) => ins.imul(x, y),
            (SDiv, &[x, y]) => ins.sdiv(x, y),
            (UDiv, &[x, y]) => ins.udiv(x, y),
            (SRem, &[x, y]) => ins.srem(x, y),
            (URem, &[x, y]) => ins.urem(x, y),
            (SMin, &[x, y]) => ins.smin(x, y),
            (SMax, &[x, y]) => ins.smax(x, y),
            (UMin, &[x, y]) => ins.umin(x, y),
            (UMax, &[x, y]) => ins.umax(x, y),
            (USubSat, &[x, y]) => {
                let larger = ins.umax(x, y);
                self.b.ins().isub(larger, y)
            }
            (UAddSat, &[x, y]) => {
                let room = ins.bnot(y);
                let smaller = self.b.ins().umin(x, room);
                self.b.ins().iadd(smaller, y)
            }
            (SAddSat, &[x, y]) => {
                let (sum, overflows) = ins.sadd_overflow(x, y);
                let most = self.b.ins().iconst(own, (unsigned(inst.ty, -1) >> 1) as i64);
                let sign = self.b.ins().sshr_imm_u(x, i64::from(own.bits() - 1));
                let limit = self.b.ins().bxor(sign, most);
                self.b.ins().select(overflows, limit, sum)
            }
            (Shl, &[x, y]) => ins.ishl(x, y),
            (LShr, &[x, y]) => ins.ushr(x, y),
            (AShr, &[x, y]) => ins.sshr(x, y),
            (RotL, &[x, y]) => ins.rotl(x, y),
            (RotR, &[x, y]) => ins.rotr(x, y),
            (Abs, &[x]) => ins.iabs(x),
            (Ctlz, &[x]) => ins.clz(x),
            (Cttz, &[x]) => ins.ctz(x),
            (Ctpop, &[x]) => ins.popcnt(x),
            (BSwap, &[x]) => ins.bswap(x),
            (BitReverse, &[x]) => ins.bitrev(x),
            (ICmp, &[x, y]) => ins.icmp(int_condition(inst.int_cond()), x, y),
            (FCmp, &[x, y]) => ins.fcmp(float_condition(inst.float_cond())?, x, y),
            (FAdd, &[x, y]) => ins.fadd(x, y),
            (FSub, &[x, y]) => ins.fsub(x, y),
            (FMul, &[x, y]) => ins.fmul(x, y),
            (FDiv, &[x, y]) => ins.fdiv(x, y),
            (FCopySign, &[x, y]) => ins.fcopysign(x, y),
            (FMulAdd, &[x, y, addend]) => {
                let product = ins.fmul(x, y);
                self.b.ins().fadd(product, addend)
            }
            (FNeg, &[x]) => ins.fneg(x),
            (FAbs, &[x]) => ins.fabs(x),
            (FSqrt, &[x]) => ins.sqrt(x),
            (FFloor, &[x]) => ins.floor(x),
            (FCeil, &[x]) => ins.ceil(x),
            (FTrunc, &[x]) => ins.trunc(x),
            (FpExt, &[x]) => ins.fpromote(own, x),
            (FpTrunc, &[x]) => ins.fdemote(own, x),
            (FpToSi, &[x]) if own.bits() >= 32 => ins.fcvt_to_sint_sat(own, x),
            (FpToUi, &[x]) if own.bits() >= 32 => ins.fcvt_to_uint_sat(own, x),
            (SiToFp, &[x]) => ins.fcvt_from_sint(own, x),
            (UiToFp, &[x]) => ins.fcvt_from_uint(own, x),
            (Bitcast, &[x]) => ins.bitcast(own, MemFlagsData::new(), x),
            (Load, &[from]) => ins.load(own, MemFlagsData::new().with_notrap(), from, 0),
            (opcode, _) => return Err(opcode.name()),
        })
    }

    fn call(&mut self, inst: &Inst) -> Result<Vec<clif::Value>> {
        let (own, callee) = (self.function.signature(Sig(inst.words[2])), &self.function[inst.arg(0)]);
        if own.attributes.contains(Attributes::RETURNS_TWICE) {
            return Err("`setjmp`");
        }
        if own.named.is_some() && own.params.iter().any(|param| param.ty.is_float()) {
            return Err("a variadic call with floats");
        }
        let (signature, arguments) =
            (signature(self.target, own)?, self.all(self.function.list(inst).iter().copied())?);
        let call = if callee.opcode == Opcode::SymbolAddr {
            let callee = self.callee(Symbol(callee.words[0]), signature);
            self.b.ins().call(callee, &arguments)
        } else {
            let (signature, callee) = (self.b.import_signature(signature), self.value(inst.arg(0))?);
            self.b.ins().call_indirect(signature, callee, &arguments)
        };
        Ok(self.b.inst_results(call).to_vec())
    }

    fn terminator(&mut self, block: Block, inst: &Inst) -> Result<()> {
        let function = self.function;
        match (inst.opcode, &self.all(function.operands(inst))?[..]) {
            (Opcode::Return, results) => _ = self.b.ins().return_(results),
            (Opcode::Trap | Opcode::Unreachable, _) => _ = self.b.ins().trap(clif::TrapCode::unwrap_user(1)),
            (Opcode::Jump, _) => {
                let (to, arguments) = self.edge(block, inst.target(0))?;
                self.b.ins().jump(to, &arguments);
            }
            (Opcode::Branch, &[condition]) => {
                let (first, second) = (self.edge(block, inst.target(1))?, self.edge(block, inst.target(2))?);
                self.b.ins().brif(condition, first.0, &first.1, second.0, &second.1);
            }
            (Opcode::Switch, &[chosen]) => {
                // A switch passes no arguments, so an edge to a block with phis gets a block of its own.
                let mut bridges = std::collections::BTreeMap::new();
                let mut bridge = |to: Block| match self.b.block_params(self.blocks[to.index()]) {
                    [] => self.blocks[to.index()],
                    _ => *bridges.entry(to).or_insert_with(|| self.b.create_block()),
                };
                let mut switch = Switch::new();
                for case in function.cases(Cases(inst.words[1])) {
                    switch.set_entry(unsigned(function[inst.arg(0)].ty, case.value).into(), bridge(case.block));
                }
                let default = bridge(inst.target(2));
                switch.emit(&mut self.b, chosen, default);
                for (to, bridge) in bridges {
                    self.b.switch_to_block(bridge);
                    let (to, arguments) = self.edge(block, to)?;
                    self.b.ins().jump(to, &arguments);
                }
            }
            (opcode, _) => return Err(opcode.name()),
        }
        Ok(())
    }
}

fn unsigned(ty: Type, bits: i64) -> u64 {
    if ty.is_int() { bits as u64 & u64::MAX >> (64 - ty.lane_bits()) } else { bits as u64 }
}

fn int_condition(condition: IntCond) -> IntCC {
    <&str>::from(condition).parse().expect("both IRs name these alike")
}

fn float_condition(condition: FloatCond) -> Result<FloatCC> {
    let name = match <&str>::from(condition) {
        "une" => "ne",
        name @ ("one" | "ord") => name,
        name => name.strip_prefix('o').unwrap_or(name),
    };
    name.parse().map_err(|()| "a constant comparison")
}
