//! What a debugger prints for the variables of the source.

use super::Builder;
use crate::debug::Term;
use crate::verify::{Subject, require};
use crate::{SourceVariable, Type, Value};

impl Builder {
    /// Says that a variable of the source holds a value from here on. That is no use of the value, so where the code
    /// does not keep it the variable is optimised out. So it is after a join of paths that bind it differently, until it
    /// is bound again.
    pub fn bind(&mut self, variable: SourceVariable, value: Value) {
        self.add_binding("bind", variable, Some(value), false);
    }

    /// Says that it lies at an address from here on. If that is always one slot, it holds for the whole function.
    pub fn bind_address(&mut self, variable: SourceVariable, address: Value) {
        self.add_binding("bind_address", variable, Some(address), true);
    }

    /// Says that what it holds is not known from here on.
    pub fn unbind(&mut self, variable: SourceVariable) {
        self.add_binding("unbind", variable, None, false);
    }

    fn add_binding(&mut self, method: &'static str, variable: SourceVariable, value: Option<Value>, is_address: bool) {
        self.attempt(&Subject::Named(method), |b| {
            require(!b.has_ended(), "its block has ended; `switch_to` another first")?;
            let ty = value.map(|value| b.type_of(value));
            require(ty != Some(Type::VOID), "this is no value of this function")?;
            require(!is_address || ty == Some(Type::PTR), "an address must be a `ptr`")?;
            let term = value.zip(ty).map(|(value, ty)| Term::of(value, ty));
            Ok(b.function.bind(b.block, variable, (0, 0), term.as_slice(), is_address)?)
        });
    }
}
