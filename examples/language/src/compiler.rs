//! Parses the language, and builds each instruction as soon as it has read it. There is no syntax tree.
//!
//! ```text
//! function  = "fn" NAME "(" NAME,* ")" block
//! block     = "{" statement* "}"
//! statement = NAME "=" sum ";" | "print" sum ";" | "return" sum ";"
//!           | "if" condition block ["else" block] | "while" condition block
//! condition = sum ("<" | ">" | "==") sum
//! sum       = numbers, names, calls, parentheses and + - * /
//! ```

use std::collections::HashMap;
use tablature_lower::Machine;
use tablature_lower::abi::CSignature;
use tablature_lower::ir::*;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const NUMBER: Param = Param::new(Type::F64);

pub struct Compiler<'a> {
    source: &'a str,
    rest: &'a str,
    b: Builder,
    variables: HashMap<&'a str, Variable>,
    /// Each function that has been named, and how many parameters it has.
    functions: HashMap<&'a str, (Symbol, usize)>,
    /// `printf`, its signature in our calls, and the format.
    print: (Symbol, CSignature, Symbol),
    /// C's `main`.
    pub entry: Symbol,
    is_main: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(source: &'a str, machine: Machine, module: &mut Module) -> Result<Compiler<'a>> {
        let c = machine.c_abi().ok_or("this target has no C ABI")?;
        let signature =
            CSignature::variadic(&c, &[c.scalar(Type::PTR)], &[c.scalar(Type::F64)], Some(c.signed(Type::I32)))?;
        let print = (
            module.declare("printf", SymbolKind::Function)?,
            signature,
            module.add_constant(".format", b"%g\n\0", Align::B1)?,
        );
        let (b, entry) = (Builder::new(machine.pointer()), module.declare("main", SymbolKind::Function)?);
        let (variables, functions) = Default::default();
        Ok(Compiler { source, rest: source, b, variables, functions, print, entry, is_main: false })
    }

    fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        let word =
            self.rest.find(|it: char| !it.is_alphanumeric() && it != '_' && it != '.').unwrap_or(self.rest.len());
        let mark = if self.rest.starts_with("==") { 2 } else { self.rest.ceil_char_boundary(1) };
        &self.rest[..if word > 0 { word } else { mark }]
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.rest = &self.rest[if found { token.len() } else { 0 }..];
        found
    }

    fn fail<T>(&self, cause: String) -> Result<T> {
        let line = 1 + self.source[..self.source.len() - self.rest.len()].matches('\n').count();
        Err(format!("line {line}: {cause}").into())
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.fail(format!("expected `{token}`")) }
    }

    fn name(&mut self) -> Result<&'a str> {
        let name = self.peek();
        if name.starts_with(char::is_alphabetic) && self.eat(name) {
            Ok(name)
        } else {
            self.fail("expected a name".into())
        }
    }

    /// Takes items with commas between them, and the closing parenthesis.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn symbol(&mut self, module: &mut Module, name: &'a str, arity: usize) -> Result<Symbol> {
        match self.functions.get(name) {
            _ if matches!(name, "main" | "printf") => self.fail(format!("`{name}` cannot be used so")),
            Some(&(symbol, own)) if own == arity => Ok(symbol),
            Some(&(_, own)) => self.fail(format!("`{name}` takes {own} arguments")),
            None => {
                let symbol = module.declare(name, SymbolKind::Function)?;
                self.functions.insert(name, (symbol, arity));
                Ok(symbol)
            }
        }
    }

    pub fn next_function(&mut self, module: &mut Module) -> Result<Option<&mut Function>> {
        if self.peek().is_empty() {
            return Ok(None);
        }
        self.expect("fn")?;
        let name = self.name()?;
        self.expect("(")?;
        let params = self.list(Self::name)?;
        self.is_main = name == "main" && params.is_empty();
        if self.is_main {
            self.b.start(self.entry, &Signature::new(&[], &[Type::I32.into()]));
        } else {
            let symbol = self.symbol(module, name, params.len())?;
            self.b.start(symbol, &Signature::new(&vec![NUMBER; params.len()], &[NUMBER]));
        }
        self.variables.clear();
        for (index, name) in params.into_iter().enumerate() {
            self.assign(name, self.b.param(index));
        }
        self.block(module)?;
        let zero = self.b.float(Type::F64, 0.0);
        self.ret(zero);
        Ok(Some(self.b.finish()?))
    }

    fn assign(&mut self, name: &'a str, value: Value) {
        let variable = *self.variables.entry(name).or_insert_with(|| self.b.variable(Type::F64));
        self.b.set(variable, value);
    }

    fn ret(&mut self, value: Value) {
        let result = if self.is_main { self.b.fptosisat(Type::I32, value) } else { value };
        self.b.ret(&[result]);
        // What follows a return goes into a block that nothing reaches.
        let after = self.b.block();
        self.b.switch_to(after);
    }

    fn block(&mut self, module: &mut Module) -> Result<()> {
        self.expect("{")?;
        while !self.eat("}") {
            self.statement(module)?;
        }
        Ok(())
    }

    fn statement(&mut self, module: &mut Module) -> Result<()> {
        match self.name()? {
            "if" => {
                let (otherwise, after) = (self.condition(module)?, self.b.block());
                self.block(module)?;
                self.b.jump(after);
                self.b.switch_to(otherwise);
                if self.eat("else") {
                    self.block(module)?;
                }
                self.b.jump(after);
                self.b.switch_to(after);
                return Ok(());
            }
            "while" => {
                let head = self.b.block();
                self.b.jump(head);
                self.b.switch_to(head);
                let after = self.condition(module)?;
                self.block(module)?;
                self.b.jump(head);
                self.b.switch_to(after);
                return Ok(());
            }
            "print" => {
                let arguments = [self.b.value(Type::PTR, self.print.2), self.sum(module)?];
                self.print.1.call(&mut self.b, self.print.0, &arguments)?;
            }
            "return" => {
                let value = self.sum(module)?;
                self.ret(value);
            }
            name => {
                self.expect("=")?;
                let value = self.sum(module)?;
                self.assign(name, value);
            }
        }
        self.expect(";")
    }

    /// Branches on a comparison. Building goes on where it holds; the block where it does not is given back.
    fn condition(&mut self, module: &mut Module) -> Result<Block> {
        let left = self.sum(module)?;
        let tests = [("<", FloatCond::Olt), (">", FloatCond::Ogt), ("==", FloatCond::Oeq)];
        let Some((_, test)) = tests.into_iter().find(|(mark, _)| self.eat(mark)) else {
            return self.fail("expected `<`, `>` or `==`".into());
        };
        let right = self.sum(module)?;
        let (holds, [yes, no]) = (self.b.fcmp(left, right, test), self.b.blocks());
        self.b.branch(holds, yes, no);
        self.b.switch_to(yes);
        Ok(no)
    }

    fn sum(&mut self, module: &mut Module) -> Result<Value> {
        let mut sum = self.product(module)?;
        while let Some(mark) = ["+", "-"].into_iter().find(|mark| self.eat(mark)) {
            let term = self.product(module)?;
            sum = if mark == "+" { self.b.fadd(sum, term) } else { self.b.fsub(sum, term) };
        }
        Ok(sum)
    }

    fn product(&mut self, module: &mut Module) -> Result<Value> {
        let mut product = self.factor(module)?;
        while let Some(mark) = ["*", "/"].into_iter().find(|mark| self.eat(mark)) {
            let factor = self.factor(module)?;
            product = if mark == "*" { self.b.fmul(product, factor) } else { self.b.fdiv(product, factor) };
        }
        Ok(product)
    }

    fn factor(&mut self, module: &mut Module) -> Result<Value> {
        let token = self.peek();
        if self.eat("-") {
            return self.factor(module).map(|value| self.b.fneg(value));
        } else if self.eat("(") {
            let value = self.sum(module)?;
            return self.expect(")").map(|()| value);
        } else if let Ok(number) = token.parse() {
            self.eat(token);
            return Ok(self.b.float(Type::F64, number));
        }
        let name = self.name()?;
        if self.eat("(") {
            let arguments = self.list(|compiler| compiler.sum(module))?;
            let (callee, params) = (self.symbol(module, name, arguments.len())?, vec![NUMBER; arguments.len()]);
            return Ok(self.b.call(callee, &Signature::new(&params, &[NUMBER]), &arguments).get(0));
        }
        match self.variables.get(name) {
            Some(&variable) => Ok(self.b.get(variable)),
            None => self.fail(format!("`{name}` has not been set")),
        }
    }
}
