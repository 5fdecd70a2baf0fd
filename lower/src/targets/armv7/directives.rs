//! The directives that change the mode or the float unit. The others are Cortex-M's.

use super::attributes::{UNITS, features_of, unit_tags};
use super::thumb::directives::EXTENSION as BASE;
use crate::assemble::assembler::{Directives, Extension, Result, Unit};
use alloc::boxed::Box;

pub static EXTENSION: Extension = Extension { directives: || Some(Box::new(Modes((BASE.directives)()?))), ..BASE };

struct Modes(Box<dyn Directives>);

impl Directives for Modes {
    fn run(&mut self, unit: &mut Unit, name: &str, list: &[&str]) -> Option<Result> {
        match (name, list) {
            (".arm", []) | (".code", ["32"]) => return Some(unit.change_mode(false)),
            (".thumb" | ".force_thumb", []) | (".code", ["16"]) => return Some(unit.change_mode(true)),
            (".thumb_func", []) => unit.set_mode(true),
            // The assembler goes on to let the instructions in.
            (".fpu", [value]) if let Some(found) = UNITS.iter().find(|it| it.0.eq_ignore_ascii_case(value)) => {
                let tags = unit_tags(features_of(found.1)).map(|[tag, value]| (tag.into(), [value].into()));
                unit.build_attributes.extend((!unit.is_inline()).then_some(tags).into_iter().flatten());
                return None;
            }
            _ => {}
        }
        self.0.run(unit, name, list)
    }

    fn finish(&mut self) -> Result {
        self.0.finish()
    }
}
