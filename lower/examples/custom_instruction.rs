//! Adds one instruction to a built-in target: a row, an intrinsic, and a rule that joins the two.
//!
//! A Cortex-M33 can have a vendor's own logic behind the `cx3` instruction. Ours mixes two words.

use tablature_lower::authoring::assembly::{Dialect, Set, disassemble};
use tablature_lower::authoring::backend::{Backend, Rules};
use tablature_lower::authoring::macros::machine::RoleTable;
use tablature_lower::authoring::macros::{rule_table, rules};
use tablature_lower::authoring::select::hooks::SHARED;
use tablature_lower::ir::{Builder, Module, Param, Signature, SymbolKind, Type};
use tablature_lower::{Context, Target, isa, thumb};

/// Thumb-2 with one more row. Its own rows keep their numbers.
#[allow(dead_code, unused_imports)]
mod custom {
    use tablature_lower::authoring::macros::prelude::*;
    use tablature_lower::isa::thumb::{self, *};

    instruction_set! { pub struct Custom: "thumb+mix"; base: thumb; files: extra; }
    fixed_width! { Custom, Order::HighHalfFirst, immediates::Immediates }

    mod extra {
        use super::*;
        encodings! {
            Cx3 (d: Def Gpr, n: Gpr, m: Gpr) "cx3 p0, {d}, {n}, {m}, #0" = "1110 1110 1000 n m 0000 0000 d alias";
        }
    }
}

/// The names that patterns use.
#[allow(dead_code)]
mod pattern {
    tablature_lower::authoring::macros::intrinsics! {
        set 128 "arm";
        Mix "arm.acme.mix" [] (I32, I32) -> (I32) [SPECULATABLE];
    }
}

use custom::rows;

rules! { MIX; mix: Mix(x, y) => Cx3(out, x, y); }
rule_table! { static INSTRUCTIONS = [MIX]; }
rule_table! { static CONDITIONS = []; }

static BACKEND: Backend = Backend {
    roles: RoleTable::new(custom::ROLES),
    rules: &Rules::new(&INSTRUCTIONS, &CONDITIONS, SHARED)
        .before::<{ 1 + thumb::BACKEND.rules.len() }>(&thumb::BACKEND),
    emit: |e, inst| match inst.row as usize {
        ..isa::thumb::ROW_COUNT => (thumb::BACKEND.emit)(e, inst),
        _ => e.encode(|bytes| custom::encode(inst.row, &inst.slots, bytes)),
    },
    ..thumb::BACKEND
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut module, mut b, word) = (Module::new(), Builder::new(Type::I32), Param::new(Type::I32));
    b.start(module.declare("hash", SymbolKind::Function)?, &Signature::new(&[word; 2], &[word]));
    let mixed = b.intrinsic(&pattern::Mix, &[b.param(0), b.param(1)], &[Type::I32]).get(0);
    let sum = b.add(mixed, 1);
    b.ret(&[sum]);

    let mut context = Context::new();
    let code = context.compile(&Target::new(&BACKEND), &module, b.finish()?)?;
    let dialect = Dialect { set: Set::of::<custom::Custom>(), ..*thumb::PLATFORM.assembly };
    let lines: Vec<_> = disassemble(&dialect, &code.bytes, 0).collect();
    lines.iter().for_each(|line| println!("{line}"));
    assert_eq!(lines[0].text.as_deref(), Some("cx3 p0, r0, r0, r1, #0"));
    Ok(())
}

#[test]
fn the_rule_selects_the_row() {
    main().unwrap();
}
