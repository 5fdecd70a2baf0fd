//! Holds the translation of the IR to the interpreter, for Tablature's own tests.

use crate::datum::Datum;
use crate::source::Source;
use crate::term::Terms;
use crate::{Prover, Reason, Result};
use tablature_lower::ir::interpret::{self, Interpreter, NoHost, Options};
use tablature_lower::ir::{Function, Module, Type};

impl Prover {
    /// The first call on which they differ: in a specified bit, in which bits those are, or in whether the outcome is
    /// defined. The first `pinned` calls take variables that the solver is told the values of, and the rest constants.
    #[doc(hidden)]
    pub fn find_disagreement(
        &mut self,
        (module, function, pointer): (&Module, &Function, Type),
        calls: &[&[interpret::Datum]],
        pinned: usize,
    ) -> Result<Option<usize>> {
        let (terms, mut host) = (&Terms::default(), NoHost);
        let interpreter = Interpreter::new(module, std::slice::from_ref(function), Options::new(pointer), &mut host);
        let mut interpreter = interpreter.map_err(|error| Reason::Refused(error.to_string()))?;
        let (mut given, mut differences) = (terms.truth(true), Vec::new());
        for (at, &call) in calls.iter().enumerate() {
            let arg = |arg: &interpret::Datum| {
                let known = terms.bytes(arg.ty().bits(), &arg.to_bytes());
                let bits = if at < pinned { terms.variable(known.width) } else { known };
                given = given & bits.equals(known);
                Datum::of(arg.ty(), bits)
            };
            let args: Vec<_> = call.iter().map(arg).collect();
            let source = Source::of(terms, &|_| Err(Reason::Unmodelled("a symbol".into())), function, pointer, &args)?;
            let differs = |(at, expected): (usize, &interpret::Datum)| {
                let found = source.results[at];
                let [bits, loose] =
                    [expected.to_bytes(), expected.unspecified_bytes()].map(|it| terms.bytes(found.bits.width, &it));
                !found.loose.equals(loose) | found.rejects(bits)
            };
            differences.push(match (interpreter.call(function.symbol, call), interpreter.take_doubt()) {
                (Ok(results), None) => !source.assumed | terms.any(results.iter().enumerate().map(differs)),
                _ => source.assumed & source.returns,
            });
        }
        self.solver.time_left = self.timeout;
        let model = self.solver.example(given & terms.any(differences.iter().copied()), &differences)?;
        Ok(model.and_then(|model| model.iter().position(|differs| differs[0] != 0)))
    }
}
