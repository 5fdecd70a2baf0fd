//! The symbols and macros that one piece of assembly text leaves to the next. A context keeps them for the assembler.

use crate::ir::Text;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// What a symbol means to a later text.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Meaning {
    Number(i64),
    /// An expression, which is evaluated at each use.
    Formula(String),
    /// It is defined, and a linker knows its value.
    Address,
}

/// The rest of a macro's first line, and its statements.
pub type MacroText = (String, Vec<String>);

/// What a text leaves to the next, besides symbols and macros.
#[derive(Clone, Debug, Default)]
pub struct Modes {
    /// The register that each alias stands for.
    pub registers: BTreeMap<String, String>,
    /// How many macro calls there have been, and how many names `LOCAL` has made.
    pub calls: u32,
    pub locals: u32,
    pub is_alternate: bool,
}

/// The names that some texts have defined.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    /// Each with whether an assignment may give it another value.
    pub symbols: BTreeMap<Vec<u8>, (Meaning, bool)>,
    /// By their names in lower case. `None` is one that has been purged.
    pub macros: BTreeMap<String, Option<MacroText>>,
    pub modes: Modes,
}

/// The definitions that a context's next statement sees.
#[derive(Default)]
pub struct Scope {
    pub current: Definitions,
    /// Whether they carry over from one function to the next. If so, the module-level text that they hold already.
    pub is_shared: bool,
    pub absorbed: Option<Text>,
    /// If not: the last module's assembly with its target's name, and its definitions, from which each function starts.
    pub module_text: (&'static str, Vec<u8>),
    pub of_module: Definitions,
    pub is_in_function: bool,
    pub differs_from_module: bool,
}

impl Scope {
    pub fn new(is_shared: bool) -> Scope {
        Scope { is_shared, ..Scope::default() }
    }

    #[inline]
    pub fn start_function(&mut self) {
        self.is_in_function = false;
    }
}
