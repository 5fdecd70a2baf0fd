//! What a program's calls must give, by the interpreter.

use crate::unit::Unit;
use crate::{Call, Program};
use tablature_lower::authoring::platform::Platform;
use tablature_lower::ir::Param;
use tablature_lower::ir::interpret::{CLibrary, Datum, Host, Interpreter, Memory, Options, Stop, VaList};

const STEPS: u64 = 5_000_000;

/// The functions that `toolchain/driver.c` gives programs, over the C library.
struct Driver<'a>(&'a mut dyn Host);

impl Host for Driver<'_> {
    fn call(
        &mut self,
        name: &[u8],
        args: &[Datum],
        results: &[Param],
        memory: &mut Memory,
    ) -> Result<Vec<Datum>, Stop> {
        match name {
            b"clobber" => Ok(Vec::new()),
            b"guarded" if let [size] = args => {
                let address = memory.allocate(size.bits() as u64, 16)?;
                Ok(vec![memory.pointer(address)])
            }
            _ => self.0.call(name, args, results, memory),
        }
    }
}

/// The calls to make on a machine, each with its results. An error says where the interpreter disagrees with the
/// results that a call states.
pub fn expectations(program: &Program, unit: &Unit, platform: &Platform) -> Result<Vec<Call>, String> {
    if !program.is_interpreted {
        return Ok(program.calls.clone());
    }
    let mut options = Options::new(platform.pointer);
    (options.steps, options.va_list) = (STEPS, VaList::new(platform.va_list.0, platform.va_list.1.into()));
    options.flushes_vectors = platform.extras.flushes_vectors;
    let mut library = CLibrary::new(|_, _: &[u8]| {});
    let mut driver = Driver(&mut library);
    let mut interpreter =
        Interpreter::new(&unit.module, &unit.functions, options, &mut driver).map_err(|error| error.to_string())?;
    let mut calls = Vec::new();
    for call in &program.calls {
        let function = interpreter.find(&call.function).ok_or(format!("there is no @{}", call.function))?;
        let results = match (interpreter.call(function, &call.args), interpreter.take_doubt(), &call.results) {
            (Ok(results), None, None) => results,
            (Ok(results), None, Some(stated)) if agree(&results, stated) => results,
            (Ok(results), None, Some(stated)) => return Err(format!("{call} gives {results:?}, not {stated:?}")),
            (_, Some(_), None) => continue,
            (Err(error), _, None)
                if matches!(error.stop, Stop::Division | Stop::BadAddress(_) | Stop::Misaligned(_)) =>
            {
                continue;
            }
            (Err(error), ..) => return Err(format!("{call}: {error}")),
            (Ok(_), Some(_), Some(_)) => return Err(format!("{call} is steered by an unspecified value")),
        };
        calls.push(Call { results: Some(results), ..call.clone() });
    }
    Ok(calls)
}

/// A stated result is exactly as specified as the interpreter's, but that a float may stand for any NaN.
fn agree(results: &[Datum], stated: &[Datum]) -> bool {
    let agrees = |(result, stated): (&Datum, &Datum)| {
        let is_nan = result.ty().lane().is_float() && result.unspecified_bytes().iter().any(|&byte| byte != 0xff);
        result.admits(stated) && (is_nan || stated.admits(result))
    };
    results.len() == stated.len() && results.iter().zip(stated).all(agrees)
}
