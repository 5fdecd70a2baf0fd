//! Reads a function's body: its labels first, so that blocks keep their order, and then each statement.
//!
//! A value that is used before its definition gets a node at once, which the definition fills. A literal is read only
//! after the named operands of its instruction, which may give it its type.

use super::cursor::{Result, fail};
use super::items::Prototype;
use super::{Reader, literals};
use crate::*;
use alloc::vec::Vec;
use hashbrown::HashMap;
use tablature_isa_macros::typing::{Bindings, TypeExpr, Typing};

const DIRECTIVES: [&str; 6] = ["slot", "label", "personality", "selector", "cpu", "features"];
const T: TypeExpr = TypeExpr::Variable(0);

pub(super) struct Body<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub function: &'r mut Function,
    /// With the offset of its first use, for a value that is not defined yet.
    values: HashMap<&'a str, (Value, Option<usize>)>,
    blocks: HashMap<&'a str, Block>,
    slots: HashMap<&'a str, StackSlot>,
    block: Block,
}

#[derive(Clone, Copy)]
struct Operand {
    at: usize,
    /// `void` if it is not known.
    ty: Type,
    /// None for a literal, which starts at `at`.
    value: Option<Value>,
}

/// An instruction, and the types of its results.
type Parsed = (Inst, Vec<Type>);

pub(super) fn read(reader: &mut Reader<'_>, symbol: Symbol, function: &mut Function) -> Result {
    let (at, prototype) = (reader.cursor.at, reader.prototype(symbol)?);
    function.start(symbol, &prototype.signature(at)?)?;
    let (values, blocks, slots) = Default::default();
    let mut body = Body { reader, function, values, blocks, slots, block: Block(0) };
    for (index, (at, name)) in prototype.names.into_iter().enumerate() {
        if body.values.insert(name, (body.function.params[index], None)).is_some() {
            return fail(at, format_args!("`%{name}` is defined twice"));
        }
    }
    body.labels()?;
    while body.statement()? {}
    match body.values.iter().filter_map(|(name, &(_, used))| Some((used?, name))).min() {
        Some((at, name)) => fail(at, format_args!("`%{name}` is never defined")),
        None => Ok(()),
    }
}

impl<'a> Body<'_, 'a> {
    fn labels(&mut self) -> Result {
        let mut cursor = self.reader.cursor;
        // Where the last label stands, until an instruction follows it.
        let mut empty = None;
        loop {
            cursor.skip_lines();
            let (at, is_over, label) = (cursor.at, cursor.is_at_end(), cursor.label());
            if let Some(at) = empty.filter(|_| is_over || label.is_some()) {
                return fail(at, "this block is empty, and must end in a terminator");
            } else if is_over {
                return Ok(());
            } else if let Some(name) = label {
                empty = Some(at);
                if self.blocks.insert(name, self.function.add_block()?).is_some() {
                    return fail(at, format_args!("the label `{name}` stands twice"));
                }
                continue;
            } else if !DIRECTIVES.contains(&{ cursor }.word()) {
                empty = None;
                if self.function.block_count() == 0 {
                    self.function.add_block()?;
                }
            }
            cursor.skip_statement()?;
        }
    }

    pub fn block(&mut self) -> Result<Block> {
        let (at, name) = (self.reader.cursor.offset(), self.reader.cursor.word());
        match self.blocks.get(name) {
            Some(&block) => Ok(block),
            None if name.is_empty() => self.reader.cursor.expected("a block's label"),
            None => fail(at, format_args!("no block has the label `{name}`")),
        }
    }

    pub fn slot(&mut self) -> Result<StackSlot> {
        let (at, name) = (self.reader.cursor.offset(), self.reader.cursor.name("$", "a slot, such as `$name`")?);
        self.slots.get(name).map_or_else(|| fail(at, format_args!("no `slot ${name}` comes before here")), |&it| Ok(it))
    }

    /// Takes a label, a directive or an instruction; `false` at the closing brace.
    fn statement(&mut self) -> Result<bool> {
        let cursor = &mut self.reader.cursor;
        cursor.skip_lines();
        if cursor.is_at_end() {
            return Ok(false);
        }
        if let Some(&block) = cursor.label().and_then(|name| self.blocks.get(name)) {
            self.block = block;
            return Ok(true);
        }
        match cursor.word_as(|word| DIRECTIVES.into_iter().find(|&directive| directive == word)) {
            Some("slot") => {
                let (at, name) = (cursor.offset(), cursor.name("$", "a slot, such as `$name`")?);
                let size = if cursor.keyword("size") { cursor.number()? } else { cursor.expected("`size`")? };
                let natural = Mem::aligned(size as u64 | 16).align();
                let align = if cursor.keyword("align") { 1 << cursor.alignment(1 << 31)? } else { natural };
                if self.slots.insert(name, self.function.add_slot(SlotLayout { size, align })?).is_some() {
                    return fail(at, format_args!("`${name}` is declared twice"));
                }
            }
            Some("label") => {
                let (at, symbol) = (cursor.offset(), self.reader.symbol()?);
                if self.reader.module[symbol].kind != (SymbolKind::Label { within: self.function.symbol }) {
                    return fail(at, "this symbol is not declared as a `label` in this function");
                }
                self.reader.cursor.expect("=")?;
                let block = self.block()?;
                self.function.labels.push((symbol, block))?;
            }
            Some("selector") if cursor.keyword("null") => self.function.selectors.push(None)?,
            Some("selector") => self.function.selectors.push(Some(self.reader.symbol()?))?,
            Some("personality") => self.function.personality = Some(self.reader.symbol()?),
            Some("cpu") => self.function.cpu = Some(self.reader.text()?),
            Some(_) => self.function.features = Some(self.reader.text()?),
            None => self.instruction()?,
        }
        self.reader.cursor.end_line().map(|()| true)
    }

    fn instruction(&mut self) -> Result {
        let cursor = &mut self.reader.cursor;
        let (start, mut names) = (cursor.offset(), Vec::new());
        let mut more = matches!(cursor.peek(), Some(b'%' | b'_'));
        while more {
            let at = cursor.offset();
            names.push((at, if cursor.keyword("_") { None } else { Some(cursor.name("%", "a name or `_`")?) }));
            more = cursor.comma();
            if !more {
                cursor.expect("=")?;
            }
        }
        let (inst, types) = self.operation()?;
        let location = if self.reader.cursor.eat("!") { self.reader.cursor.number()? } else { 0 };
        let first = self.define(start, names.first().and_then(|&(_, name)| name), inst)?;
        if location != 0 {
            self.function.set_location(first, location)?;
        }
        for (index, &(at, name)) in names.iter().enumerate().skip(1).filter(|(_, (_, name))| name.is_some()) {
            let ty = types.get(if inst.opcode == Opcode::Unmerge { 0 } else { index });
            let Some(&ty) = ty else {
                return fail(at, format_args!("`{}` has no result for this name", inst.opcode.name()));
            };
            let result = self.define(at, name, Inst::new(Opcode::Result, ty, [first.0, index as u32, 0]))?;
            if location != 0 {
                self.function.set_location(result, location)?;
            }
        }
        Ok(())
    }

    fn define(&mut self, at: usize, name: Option<&'a str>, inst: Inst) -> Result<Value> {
        let value = match name.and_then(|name| Some((name, *self.values.get(name)?))) {
            None => self.function.add(inst)?,
            Some((name, (_, None))) => return fail(at, format_args!("`%{name}` is defined twice")),
            Some((name, (value, Some(used)))) => {
                let stated = self.function[value].ty;
                if stated != Type::VOID && stated != inst.ty {
                    return fail(used, format_args!("`%{name}` is `{}`, not `{stated}`", inst.ty));
                }
                self.function.replace(value, inst);
                value
            }
        };
        if !inst.opcode.traits().contains(Traits::FLOATS) {
            self.function.link(value, self.block, Value::NONE);
            if inst.is_lifetime_marker() {
                self.function.markers.push(value)?;
            }
        }
        self.values.extend(name.map(|name| (name, (value, None))));
        self.reader.offsets.resize(self.function.value_count(), 0);
        self.reader.offsets[value.index()] = at;
        Ok(value)
    }

    fn operand(&mut self) -> Result<Operand> {
        let stated = self.reader.cursor.optional_type().unwrap_or_default();
        let at = self.reader.cursor.offset();
        let value = match self.reader.cursor.peek() {
            Some(b'%') => {
                let name = self.reader.cursor.name("%", "a value's name")?;
                if !self.values.contains_key(name) {
                    let placeholder = self.function.add(Inst::new(Opcode::ImplicitDef, Type::VOID, [0; 3]))?;
                    self.values.insert(name, (placeholder, Some(at)));
                }
                let (value, used) = self.values[name];
                if used.is_some() && self.function[value].ty == Type::VOID {
                    self.function.inst_mut(value).ty = stated;
                }
                value
            }
            Some(b'@') => self.function.symbol_addr(self.reader.symbol()?, self.reader.cursor.addend()?)?,
            Some(b'$') => {
                let (slot, offset) = (self.slot()?, self.reader.cursor.addend::<i32>()?);
                self.function.constant(Inst::new(Opcode::StackAddr, Type::PTR, [slot.0, offset as u32, 0]))?
            }
            _ if stated == Type::VOID && self.reader.cursor.keyword("null") => self.function.int(Type::PTR, 0)?,
            _ => return literals::skip(&mut self.reader.cursor).map(|()| Operand { at, ty: stated, value: None }),
        };
        match self.function[value].ty {
            ty if stated == Type::VOID || stated == ty => Ok(Operand { at, ty, value: Some(value) }),
            ty => fail(at, format_args!("this is `{ty}`, not `{stated}`")),
        }
    }

    /// An operand's value. A literal that states no type has the `implied` one, unless that is `void`.
    fn value(&mut self, operand: Operand, implied: Type) -> Result<Value> {
        if let Some(value) = operand.value {
            return Ok(value);
        }
        let (mut cursor, pointer) = (self.reader.cursor, self.reader.pointer);
        let Some(ty) = [operand.ty, implied].into_iter().find(|&ty| ty != Type::VOID) else {
            return fail(operand.at, "this constant needs a type before it, as in `i32 5`");
        };
        cursor.at = operand.at;
        if cursor.keyword("undef") {
            return Ok(self.function.constant(Inst::new(Opcode::ImplicitDef, ty, [0; 3]))?);
        }
        // A pointer's bits are kept as they are written, whatever its width.
        let bytes = literals::read(&mut cursor, if ty == Type::PTR { Type::I64 } else { ty }, pointer)?;
        let bits = literals::low_bits(&bytes);
        Ok(if ty.is_vector() || bytes.len() > 8 {
            let run = self.function.add_bytes(&bytes)?;
            self.function.add(Inst::new(Opcode::WideConst, ty, [run.0, 0, 0]))?
        } else if ty.is_float() {
            self.function.constant(Inst::new(Opcode::FConst, ty, [bits as u32, (bits >> 32) as u32, 0]))?
        } else {
            self.function.int(ty, bits as i64)?
        })
    }

    /// The values of operands that a row states as `exprs`, from whose types the variables are learnt.
    fn values(
        &mut self,
        typing: &Typing,
        bindings: &mut Bindings,
        operands: &[Operand],
        exprs: impl Fn(usize) -> TypeExpr,
    ) -> Result<Vec<Value>> {
        operands.iter().enumerate().for_each(|(index, operand)| bindings.learn(exprs(index), operand.ty));
        let pointer = self.reader.pointer;
        let values = operands
            .iter()
            .enumerate()
            .map(|(index, &operand)| self.value(operand, typing.literal_type(bindings, exprs(index), pointer)));
        values.collect()
    }

    fn parenthesised(&mut self, operands: &mut Vec<Operand>) -> Result {
        let fixed = operands.len();
        self.reader.cursor.expect("(")?;
        while self.reader.cursor.more(operands.len() == fixed, ")")? {
            operands.push(self.operand()?);
        }
        Ok(())
    }

    fn operation(&mut self) -> Result<Parsed> {
        let cursor = &mut self.reader.cursor;
        let (at, word) = (cursor.offset(), cursor.word());
        let (name, suffix) = word.split_once('.').map_or((word, None), |(name, suffix)| (name, Some(suffix)));
        let opcode = match Opcode::from_name(name) {
            Some(opcode) => opcode,
            None if word.is_empty() => return cursor.expected("an instruction"),
            None => return fail(at, format_args!("`{name}` is no opcode")),
        };
        let (mut inst, mut bindings, typing) =
            (Inst::new(opcode, Type::VOID, [0; 3]), Bindings::default(), opcode.typing());
        match suffix.map(|suffix| (suffix, cursor.type_named(suffix))) {
            Some(_) if typing.domain(0).is_none() => return fail(at, format_args!("`{name}` has no controlling type")),
            Some((suffix, None)) => return fail(at + name.len() + 1, format_args!("`{suffix}` is no type")),
            Some((_, Some(ty))) => bindings.learn(T, ty),
            None => {}
        }
        while cursor.flag(&mut inst.flags) {}
        self.leading_fields(&mut inst)?;
        match opcode {
            Opcode::Call => return self.call(at, inst),
            _ if classes::Intrinsic.contains(opcode as u8) => return self.intrinsic(inst),
            _ => {}
        }

        let (row, mut operands) = (opcode.row(), Vec::new());
        for index in 0..row.values.len() {
            self.separator(index > 0)?;
            operands.push(self.operand()?);
        }
        if opcode == Opcode::Phi {
            inst.words[1] = self.incoming(&mut operands)?.0;
        } else if row.list.is_some() && !row.fields.is_empty() {
            self.parenthesised(&mut operands)?;
        } else if row.list.is_some() && !self.reader.cursor.is_at_end() && self.reader.cursor.peek() != Some(b'!') {
            while operands.is_empty() || self.reader.cursor.comma() {
                operands.push(self.operand()?);
            }
        }
        let returned = if opcode == Opcode::Return { self.function.signature(self.function.sig).results } else { &[] };
        let returned: Vec<_> = returned.iter().map(|result| TypeExpr::Fixed(result.ty)).collect();
        let item = row.list.map_or(TypeExpr::Free, |(_, item)| item);
        let exprs = |index| row.values.get(index).or(returned.get(index)).copied().unwrap_or(item);
        operands.iter().enumerate().for_each(|(index, operand)| bindings.learn(exprs(index), operand.ty));
        let ty = bindings.get(0).unwrap_or_default();
        if ty == Type::VOID && typing.domain(0).is_some() {
            return fail(at, format_args!("`{name}` needs its type here, as in `{name}.i32`"));
        }
        if let Some(first) = opcode.controlling_operand().map(|index| operands[index])
            && ![Type::VOID, ty].contains(&first.ty)
        {
            return fail(first.at, format_args!("this is `{}`, not `{ty}`", first.ty));
        }
        let values = self.values(&typing, &mut bindings, &operands, exprs)?;
        let (fixed, list) = values.split_at(row.values.len());
        inst.words.iter_mut().zip(fixed).for_each(|(word, value)| *word = value.0);
        if row.list.is_some() {
            inst.words[fixed.len()] = self.function.add_values(list)?.0;
        }
        if opcode != Opcode::Phi {
            self.trailing_fields(&mut inst, ty, !fixed.is_empty() || row.list.is_some())?;
        }
        let types = self.result_types(row.results, &bindings, opcode == Opcode::InlineAsm)?;
        inst.ty = types.first().copied().unwrap_or_default();
        // A change of width to or from `iptr` changes nothing on some targets.
        if classes::ExtOrTruncOp.contains(opcode as u8) && [ty, operands[0].ty] == [self.reader.pointer; 2] {
            inst.opcode = Opcode::Copy;
        }
        Ok((inst, types))
    }

    pub fn separator(&mut self, is_needed: bool) -> Result {
        if !is_needed || self.reader.cursor.comma() { Ok(()) } else { self.reader.cursor.expected("`,`") }
    }

    /// Takes `-> types`, which may be left out where the row gives them all.
    fn result_types(&mut self, exprs: &[TypeExpr], bindings: &Bindings, is_open: bool) -> Result<Vec<Type>> {
        let at = self.reader.cursor.offset();
        let mut types: Vec<_> = self.reader.results()?.iter().map(|result| result.ty).collect();
        if types.len() > exprs.len() && !is_open {
            return fail(at, "this instruction has fewer results");
        }
        let is_stated = !types.is_empty();
        for expr in exprs.iter().skip(types.len()) {
            match expr.resolve(bindings) {
                Some(ty) => types.push(ty),
                None if is_stated => break,
                None => return self.reader.cursor.expected("the result's type, as in `-> i32`"),
            }
        }
        Ok(types)
    }

    /// Takes a phi's `[block: value, ...]`.
    fn incoming(&mut self, operands: &mut Vec<Operand>) -> Result<Blocks> {
        let mut blocks = Vec::new();
        self.reader.cursor.expect("[")?;
        while self.reader.cursor.more(blocks.is_empty(), "]")? {
            blocks.push(self.block()?);
            self.reader.cursor.expect(":")?;
            operands.push(self.operand()?);
        }
        Ok(self.function.add_blocks(&blocks)?)
    }

    fn call(&mut self, at: usize, mut inst: Inst) -> Result<Parsed> {
        let (callee, mut prototype, mut arguments) = (self.operand()?, Prototype::default(), Vec::new());
        self.reader.cursor.expect("(")?;
        while self.reader.cursor.more(arguments.is_empty() && prototype.named.is_none(), ")")? {
            if prototype.named.is_none() && self.reader.cursor.eat("...") {
                prototype.named = Some(arguments.len() as u16);
                continue;
            }
            let operand = self.operand()?;
            arguments.push(self.value(operand, Type::VOID)?);
            if operand.ty == Type::VOID {
                return fail(operand.at, "this value has no type yet: write one before it, as in `i32 %x`");
            }
            prototype.params.push(self.reader.passing(operand.ty)?);
        }
        prototype.results = self.reader.results()?;
        while self.reader.signature_word(&mut prototype)? {}
        let sig = self.function.add_signature(&prototype.signature(at)?)?;
        inst.words = [self.value(callee, Type::PTR)?.0, self.function.add_values(&arguments)?.0, sig.0];
        inst.ty = prototype.results.first().map_or(Type::VOID, |result| result.ty);
        Ok((inst, prototype.results.iter().map(|result| result.ty).collect()))
    }

    fn intrinsic(&mut self, mut inst: Inst) -> Result<Parsed> {
        let (at, name) = (self.reader.cursor.offset(), self.reader.cursor.word());
        let Some(facts) = self.reader.intrinsics.find(name.as_bytes()).map(|found| found.facts()) else {
            return fail(at, format_args!("`{name}` is no intrinsic"));
        };
        let (mut operands, mut bindings) = (Vec::new(), Bindings::default());
        self.parenthesised(&mut operands)?;
        let exprs = |index| facts.typing.params().get(index).copied().unwrap_or(TypeExpr::Free);
        let values = self.values(&facts.typing, &mut bindings, &operands, exprs)?;
        let types = self.result_types(facts.results(), &bindings, false)?;
        (inst.opcode, inst.ty) = (Opcode::for_intrinsic(facts), types.first().copied().unwrap_or_default());
        inst.words = [self.function.add_values(&values)?.0, facts.id.0, 0];
        Ok((inst, types))
    }
}
