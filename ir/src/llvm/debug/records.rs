//! Debug records, such as `#dbg_value(i32 %x, !7, !DIExpression(), !9)`, to bindings.
//!
//! A record adds no node to the function, since that could change the code. What cannot be said is bound as unknown.
//! A `#dbg_assign` binds its variable's address if its store has just been seen. If not, the store has been moved or
//! deleted, and the memory is stale.

use super::Known;
use super::fields::{Kind, Node};
use crate::debug::{Entry, Run, Term};
use crate::llvm::Parser;
use crate::llvm::error::Result;
use crate::llvm::locals::Slot;
use crate::llvm::types::Ty;
use crate::{Block, Opcode, SourceVariable, Symbol, Type, Value};
use arrayvec::ArrayVec;
use gimli::constants::*;
use tablature_isa::generic::intrinsics as row;
use tablature_isa_macros::intrinsics::Facts;

/// The most terms and operands of an expression that is kept.
const MOST_TERMS: usize = 32;
const MOST_OPERANDS: usize = 8;

type Operands = ArrayVec<Term, MOST_OPERANDS>;

#[derive(Default)]
pub(super) struct Expression {
    /// None if it cannot be said.
    pub terms: ArrayVec<Term, MOST_TERMS>,
    pub fragment: (u32, u32),
    /// Whether it ends in `DW_OP_stack_value`.
    pub is_computed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Record {
    Value,
    Declare,
    Assign,
}

#[derive(Clone, Copy)]
enum Operation {
    Plain(DwOp),
    Constant,
    Zero,
    AddConstant,
    Load,
    Operand,
    Convert,
    Extract(bool),
    Fragment,
    End,
}

keywords! {
    static RECORDS: Record = {
        "dbg_value" => Record::Value, "dbg_declare" => Record::Declare, "dbg_assign" => Record::Assign,
    };
    /// Division and ordering are left out, as LLVM's expressions do not say whether they are signed.
    static OPERATIONS: Operation = {
        "DW_OP_plus" => Operation::Plain(DW_OP_plus), "DW_OP_minus" => Operation::Plain(DW_OP_minus),
        "DW_OP_mul" => Operation::Plain(DW_OP_mul), "DW_OP_and" => Operation::Plain(DW_OP_and),
        "DW_OP_or" => Operation::Plain(DW_OP_or), "DW_OP_xor" => Operation::Plain(DW_OP_xor),
        "DW_OP_shl" => Operation::Plain(DW_OP_shl), "DW_OP_shr" => Operation::Plain(DW_OP_shr),
        "DW_OP_shra" => Operation::Plain(DW_OP_shra), "DW_OP_not" => Operation::Plain(DW_OP_not),
        "DW_OP_neg" => Operation::Plain(DW_OP_neg), "DW_OP_eq" => Operation::Plain(DW_OP_eq),
        "DW_OP_ne" => Operation::Plain(DW_OP_ne), "DW_OP_deref" => Operation::Plain(DW_OP_deref),
        "DW_OP_constu" | "DW_OP_consts" => Operation::Constant, "DW_OP_lit0" => Operation::Zero,
        "DW_OP_plus_uconst" => Operation::AddConstant, "DW_OP_deref_size" => Operation::Load,
        "DW_OP_LLVM_arg" => Operation::Operand, "DW_OP_LLVM_convert" => Operation::Convert,
        "DW_OP_LLVM_extract_bits_sext" => Operation::Extract(true),
        "DW_OP_LLVM_extract_bits_zext" => Operation::Extract(false),
        "DW_OP_LLVM_fragment" => Operation::Fragment, "DW_OP_stack_value" => Operation::End,
    };
}

impl Parser<'_> {
    /// Takes a record, from its `#`.
    pub(in crate::llvm) fn debug_record(&mut self) -> Result<()> {
        self.src.pos += 1;
        let record = self.src.keyword(&RECORDS);
        let Some(record) = record.filter(|_| self.body.has_source) else {
            if record.is_none() {
                self.src.name(0)?;
            }
            return self.src.skip_brackets();
        };
        self.take_record(record, false)
    }

    /// Takes the arguments and attributes of a call of `llvm.dbg.*`, which stood for a record before LLVM 19. Says
    /// whether it is one.
    pub(in crate::llvm) fn debug_call(&mut self, facts: &Facts) -> Result<bool> {
        let rows = [
            (row::DbgValue.id, Record::Value),
            (row::DbgDeclare.id, Record::Declare),
            (row::DbgAssign.id, Record::Assign),
        ];
        rows.iter().find(|row| row.0 == facts.id).map_or(Ok(false), |row| self.take_record(row.1, true).map(|()| true))
    }

    #[inline(never)]
    fn take_record(&mut self, record: Record, is_call: bool) -> Result<()> {
        self.next_argument(b'(')?;
        let operands = self.record_operands()?;
        let variable = self.next_reference()?;
        let mut value = self.next_expression(&operands)?;
        let mut memory = None;
        if record == Record::Assign {
            let id = self.next_reference()?;
            self.next_argument(b',')?;
            let address = self.record_operands().and_then(|address| self.next_expression(&address))?;
            memory = Some((self.known(id), address.terms));
        }
        let location = if is_call { None } else { Some(self.next_reference()?) };
        self.src.expect(b')')?;
        let Some(location) = location.map_or_else(|| self.location_of_call(), |it| Ok(Some(it)))? else {
            return Ok(());
        };
        let Some((variable, is_parameter)) = self.variable_at(variable, location)? else { return Ok(()) };

        let mut is_address = record == Record::Declare && !value.is_computed;
        if !is_address && !value.is_computed && value.terms.len() > 1 {
            is_address = value.terms.pop() == Some(Term::Op(DW_OP_deref));
            if !is_address {
                value.terms.clear();
            }
        }
        let (block, fragment) = (self.body.block, value.fragment);
        let Some((id, address)) = memory else {
            return Ok(self.f.bind(block, variable, fragment, &value.terms, is_address)?);
        };
        // A parameter's memory holds nothing until it is stored there.
        let is_stored = match id {
            Known::Stored(Block::NONE, _) if is_parameter => return Ok(()),
            Known::Stored(own, count) => own == Block::NONE || own == block && count as usize == self.f.value_count(),
            _ => false,
        };
        if is_parameter && is_stored && block == Block(0) {
            self.f.bind(block, variable, fragment, &value.terms, is_address)?;
        }
        Ok(self.f.bind(block, variable, fragment, if is_stored { &address } else { &[] }, true)?)
    }

    /// Takes the node of a `!DIAssignID`, of the instruction whose last node is given.
    pub(in crate::llvm) fn note_assignment(&mut self, last: Option<Opcode>) -> Result<()> {
        if !self.body.has_source {
            return self.skip_node();
        }
        let node = self.reference()?;
        let block = if last == Some(Opcode::StackAddr) { Block::NONE } else { self.body.block };
        self.learn(node, Known::Stored(block, self.f.value_count() as u32));
        Ok(())
    }

    /// Takes a call's attributes, and gives the node of the `!dbg` that follows.
    fn location_of_call(&mut self) -> Result<Option<Node>> {
        self.call_attributes()?;
        self.at(self.src.offset(), |parser| {
            (parser.src.take(b',') && parser.src.eat("!dbg")).then(|| parser.reference()).transpose()
        })
    }

    /// Takes the mark before an argument, and its type if it is a call's.
    fn next_argument(&mut self, mark: u8) -> Result<()> {
        self.src.expect(mark)?;
        self.src.eat("metadata");
        Ok(())
    }

    fn next_reference(&mut self) -> Result<Node> {
        self.next_argument(b',')?;
        self.reference()
    }

    /// A record's variable, and whether it is a parameter of the function itself.
    fn variable_at(&mut self, node: Node, location: Node) -> Result<Option<(SourceVariable, bool)>> {
        if !matches!(self.known(node), Known::Entry(..)) && self.kind_of(node) != Kind::Local {
            return Ok(None);
        }
        let entry = self.finished_entry(Some(node))?;
        let mut scope = match self.known(location) {
            Known::Within(scope) | Known::Place(_, scope) => scope,
            _ => {
                let scope = self.fields(location).and_then(|fields| self.scope_of(&fields))?;
                self.learn(location, Known::Within(scope));
                scope
            }
        };
        let tree = &self.module.source_map.tree;
        let (parent, argument) = tree.get(entry).map_or((Entry::NONE, 0), |it| (it.parent, it.argument));
        if tree.scope(scope).is_some_and(|it| it.entry != parent) {
            scope = self.scope_in(parent, self.debug.calls[scope.index()])?;
        }
        let is_outermost = self.module.source_map.tree.scope(scope).is_some_and(|it| it.parent.is_none());
        Ok(Some((SourceVariable { scope, entry }, argument != 0 && is_outermost)))
    }

    /// Takes a value or a `!DIArgList`. It gives none if any cannot be said.
    fn record_operands(&mut self) -> Result<Operands> {
        let (mut operands, mut is_known) = (Operands::new(), true);
        let is_list = self.src.sees("!DIArgList(");
        if is_list {
            self.src.advance(11);
        }
        loop {
            is_known &= self.record_operand()?.is_some_and(|term| operands.try_push(term).is_ok());
            if self.src.peek() != b',' {
                self.src.skip_item()?;
            }
            if !is_list || !self.src.next_item(false, b')')? {
                return Ok(if is_known { operands } else { Operands::new() });
            }
        }
    }

    /// Takes the start of a typed value. A local may be defined later, so its slot stands for it until the body ends.
    fn record_operand(&mut self) -> Result<Option<Term>> {
        let bits = self.integer_type();
        let float = match self.src.peek() {
            _ if bits.is_some() => None,
            b'<' => self.src.skip_brackets().map(|()| None)?,
            b'a'..=b'z' => {
                let word = self.src.word();
                self.src.advance(word.len());
                [(&b"float"[..], Type::F32), (b"double", Type::F64)].iter().find(|it| it.0 == word).map(|it| it.1)
            }
            _ => return Ok(None),
        };
        Ok(match (self.src.peek(), float) {
            (b'%', _) => Some(Term::Value(Value(self.local(1)?.0), 0)),
            (b'@', _) => {
                let id = self.global()?;
                Some(self.globals[id].symbol).filter(|&it| it != Symbol::NONE).map(|it| Term::Symbol(it, 0))
            }
            (b'0'..=b'9' | b'-', Some(ty)) => Some(Term::Int(self.src.float(ty)? as i64)),
            _ if bits.is_some_and(|bits| bits <= 64) || self.src.sees("null") => self.plain_integer()?.map(Term::Int),
            _ => None,
        })
    }

    fn next_expression(&mut self, operands: &[Term]) -> Result<Expression> {
        self.next_argument(b',')?;
        if self.src.sees("!DIExpression(") {
            return self.expression(operands);
        }
        self.reference().and_then(|node| self.within(node, |parser| parser.expression(operands)))
    }

    fn next_number(&mut self) -> Result<i64> {
        self.src.expect(b',')?;
        self.src.integer()
    }

    /// Takes a `!DIExpression`, and puts its operands in.
    pub(super) fn expression(&mut self, operands: &[Term]) -> Result<Expression> {
        let mut it = Expression::default();
        if !self.src.sees("!DIExpression(") {
            return self.src.expected("`!DIExpression`");
        }
        self.src.advance(14);
        if !self.src.sees("DW_OP_LLVM_arg") {
            it.terms.extend(operands.first().copied());
        }
        let (mut first, mut is_known) = (true, true);
        while self.src.next_item(core::mem::take(&mut first), b')')? {
            let terms: &[Term] = match self.src.keyword(&OPERATIONS) {
                Some(Operation::Plain(operation)) => &[Term::Op(operation)],
                Some(Operation::Constant) => &[Term::Int(self.next_number()?)],
                Some(Operation::Zero) => &[Term::Int(0)],
                Some(Operation::AddConstant) => &[Term::Int(self.next_number()?), Term::Op(DW_OP_plus)],
                Some(Operation::Load) => &[Term::Load(self.next_number()? as u8)],
                Some(Operation::Operand) => {
                    let index = self.next_number()? as usize;
                    is_known &= index < operands.len();
                    operands.get(index..=index).unwrap_or_default()
                }
                Some(Operation::Convert) => {
                    let bits = self.next_number()? as u32;
                    self.src.expect(b',')?;
                    let is_signed = self.src.sees("DW_ATE_signed");
                    self.src.skip_item()?;
                    &[Term::Extend(bits, is_signed)]
                }
                Some(Operation::Extract(is_signed)) => {
                    let (from, bits) = (self.next_number()?, self.next_number()? as u32);
                    let word = Term::Extend(self.types.data.pointer.bits(), is_signed);
                    &[Term::Int(from), Term::Op(DW_OP_shr), Term::Extend(bits, is_signed), word]
                }
                Some(Operation::Fragment) => {
                    it.fragment = (self.next_number()? as u32, self.next_number()? as u32);
                    &[]
                }
                Some(Operation::End) => {
                    it.is_computed = true;
                    &[]
                }
                None => {
                    is_known = false;
                    self.src.skip_item().map(|()| &[])?
                }
            };
            is_known &= it.terms.try_extend_from_slice(terms).is_ok();
        }
        if !is_known {
            it.terms.clear();
        }
        Ok(it)
    }

    /// At the end of a body: puts the values of the locals in the place of their slots.
    pub(in crate::llvm) fn resolve_bindings(&mut self) {
        for index in 0..self.f.bindings.all.len() {
            for at in self.f.bindings.all[index].terms.range() {
                let Term::Value(Value(slot), _) = self.f.bindings.terms[at] else { continue };
                let local = self.body.locals.get(Slot(slot));
                match local.ty.simple().filter(|_| local.ty != Ty::VOID) {
                    Some(ty) => self.f.bindings.terms[at] = Term::of(local.value, ty),
                    None => self.f.bindings.all[index].terms = Run::default(),
                }
            }
        }
    }
}
