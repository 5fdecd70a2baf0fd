//! Hands the boards to `tablature-harness`.

use crate::{Dice, Failure, Program, Variant};
use std::fmt::Write;
use std::sync::Arc;
use tablature_harness as harness;
use tablature_lower::{Machine, Target};

/// Holds the programs to the interpreter on these variants of one target.
pub fn compare(programs: &[Program], variants: &[Variant]) -> Vec<Failure> {
    let boards: Vec<_> = variants.iter().map(|&variant| variant.into()).collect();
    harness::compare(programs, &boards).unwrap_or_else(|error| panic!("{error}"))
}

/// Fails the test if there are failures, and lists them.
#[track_caller]
pub fn report(programs: &[Program], failures: &[Failure]) {
    let mut text = String::new();
    for Failure { program, place, what, .. } in failures {
        writeln!(text, "{} on {place}: {what}", programs[*program].name).unwrap();
    }
    assert!(failures.is_empty(), "{} failures in {} programs:\n{text}", failures.len(), programs.len());
}

impl From<Variant> for harness::Board {
    fn from(variant: Variant) -> harness::Board {
        let mut board = harness::Board::new(variant.board.machine(), variant.board.toolchain());
        (board.name, board.target) = (variant.to_string(), variant.target());
        if variant.board.mixes_features {
            board.target_for = Some(Arc::new(move |name: &[u8]| variant.mixed_target(Dice::named(name))));
        }
        board
    }
}

impl Variant {
    /// The target to lower for.
    pub fn target(self) -> Target {
        self.target_for(self.board.machine())
    }

    /// The same, without some of the CPU's features and with some policies, such as strict alignment.
    fn mixed_target(self, mut dice: Dice) -> Target {
        let names = &self.board.machine().platform.features;
        let entry = |&name: &&str| match names.policies.split_whitespace().any(|policy| policy == name) {
            // Functions that call each other must agree on these.
            true if name.ends_with("-abi") => None,
            true => dice.one_in(4).then(|| format!("+{name}")),
            false if self.board.target == "armv7" && ["vfp3d16sp", "fp64", "d32", "neon"].contains(&name) => None,
            false => dice.one_in(3).then(|| format!("-{name}")),
        };
        let entries = names.names.iter().filter_map(entry).filter(|entry| self.board.machine_with(entry).is_ok());
        self.target_for(self.board.machine_with(&entries.collect::<Vec<_>>().join(",")).unwrap())
    }

    fn target_for(self, machine: Machine) -> Target {
        let mut target = machine.target();
        target.backend = self.board.overlay.unwrap_or(target.backend);
        if self.is_cramped {
            target.reserved |= !self.board.cramped;
        }
        target
    }
}
