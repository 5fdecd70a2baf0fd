//! A user's rows, laid over the built-in instruction sets.

use tablature_lower::isa::{Instruction, thumb};

#[allow(dead_code, unused_imports)]
mod custom {
    use tablature_isa_macros::prelude::*;
    use tablature_lower::isa::thumb::{self, *};

    instruction_set! { pub struct Custom: "custom"; base: thumb; files: extra; }
    fixed_width! { Custom, Order::HighHalfFirst, immediates::Immediates }

    mod extra {
        use super::*;
        encodings! { Mix (d: Def Gpr, n: Gpr) "mix {d}, {n}" = "1110 1110 0100 n 0000 0000 0000 d alias"; }
    }
}

#[test]
fn the_base_keeps_its_numbers_and_the_new_row_follows() {
    let parse = |text| Instruction::<custom::Custom>::parse(text).unwrap();
    assert_eq!(parse("clz r0, r1").row(), thumb::rows::Clz.first);
    let mix = parse("mix r2, r3");
    assert_eq!([mix.row(), custom::rows::Mix.first], [thumb::ROW_COUNT as u16; 2]);
    assert_eq!(Instruction::decode(&[0x43, 0xee, 0x02, 0x00]), Some((mix, 4)));
}

mod x86 {
    use tablature_isa_macros::{rule_table, rules};
    use tablature_lower::authoring::assembly::{Dialect, disassemble};
    use tablature_lower::authoring::backend::{Backend, Rules};
    use tablature_lower::authoring::platform::Platform;
    use tablature_lower::driver::{self, Options};
    use tablature_lower::ir::{Align, Builder, Mem, Module, Signature, SymbolKind, Type};
    use tablature_lower::isa::Instruction;
    use tablature_lower::{Context, Target, x86_64};

    #[allow(dead_code, unused_imports)]
    mod custom {
        use tablature_isa_macros::prelude::*;
        use tablature_lower::isa::x86_64::{self, *};

        instruction_set! { pub struct Custom: "custom"; base: x86_64; files: extra; }
        overlay!(Custom);

        mod extra {
            use super::*;
            encodings! {
                Mix [W X] (a: Def, b: Rm, i: U8) "mix {a}, {b}, {i}" = "OSZ 0F 3A FF /r ib";
                Rest      ()                     "rest"              = "F4";
            }
        }
    }

    #[allow(dead_code, unused_imports)]
    mod pattern {
        pub use tablature_lower::authoring::select::hooks::pattern::*;
        pub use tablature_lower::x86_64::mem;
    }

    use custom::{Custom, rows};

    rules! { MIX;
        in_memory: BSwap(Load(p)) => Mix(out, mem(p), 1);
        mix:       BSwap(x)       => Mix(out, x, 2);
    }
    rule_table! { static INSTRUCTIONS = [MIX]; }
    rule_table! { static CONDITIONS = []; }

    static BACKEND: Backend = Backend {
        roles: tablature_isa_macros::machine::RoleTable::new(custom::ROLES),
        rules: &Rules::new(&INSTRUCTIONS, &CONDITIONS, x86_64::HOOKS)
            .before::<{ 1 + x86_64::BACKEND.rules.len() }>(&x86_64::BACKEND),
        emit: x86_64::emit_overlaid::<Custom>,
        ..x86_64::BACKEND
    };
    static DIALECT: Dialect = x86_64::overlaid_dialect::<Custom>();

    #[test]
    fn new_rows_come_before_the_built_in_ones() {
        let cases: [(&str, &[u8]); 3] = [
            ("mix r8, qword ptr [rax + 8], 3", &[0x4c, 0x0f, 0x3a, 0xff, 0x40, 8, 3]),
            ("rest", &[0xf4]),
            ("add rax, rbx", &[0x48, 0x01, 0xd8]),
        ];
        for (text, bytes) in cases {
            assert_eq!(Instruction::<Custom>::parse(text).unwrap().encode().unwrap()[..], *bytes);
            assert_eq!(Instruction::<Custom>::decode(bytes).unwrap().0.to_string(), text);
        }
    }

    #[test]
    fn a_rule_selects_a_new_row_in_each_form() {
        let (mut module, mut b) = (Module::new(), Builder::new(Type::I64));
        let data = module.declare("data", SymbolKind::Data).unwrap();
        let signature = Signature::new(&const { [tablature_lower::ir::Param::new(Type::I32)] }, &[]);
        b.start(module.declare("f", SymbolKind::Function).unwrap(), &signature);
        let slot = b.slot(4, Align::B4);
        let mut values = vec![b.param(0)];
        for address in [b.value(Type::PTR, data), b.value(Type::PTR, slot)] {
            let mixed = b.bswap(values.pop().unwrap());
            b.store(mixed, address, Mem::aligned(4));
            values.push(b.load(Type::I32, address, Mem::aligned(4)));
        }
        let last = b.bswap(values[0]);
        b.store(last, data, Mem::aligned(4));
        b.ret(&[]);

        let mut context = Context::new();
        let code = context.compile(&Target::new(&BACKEND), &module, b.finish().unwrap()).unwrap();
        let lines = disassemble(&DIALECT, &code.bytes, 0).filter_map(|line| line.text);
        let mixes: Vec<_> =
            lines.filter_map(|text| Some(text.strip_prefix("mix")?.split_once(", ")?.1.to_owned())).collect();
        assert!(
            matches!(&mixes[..], [register, symbol, slot]
            if register == "edi, 2" && symbol == "dword ptr [rip], 1" && slot.contains("[rsp")),
            "{mixes:?}"
        );
        // The immediate follows the distance.
        assert_eq!(code.relocations.iter().map(|it| it.addend).collect::<Vec<_>>(), [-4, -5, -4]);
    }

    #[test]
    fn the_assembler_relocates_a_new_row() {
        static PLATFORM: Platform = Platform { assembly: &DIALECT, ..x86_64::PLATFORM };
        static PLATFORMS: [&Platform; 1] = [&PLATFORM];
        let mut options = Options::default();
        (options.choice.platforms, options.choice.triple) = (&PLATFORMS, Some("x86_64".into()));
        let assembled = driver::assemble(b"mix $7, far(%rip), %eax", &options).unwrap();
        assert_eq!(assembled.into_image(0, &mut |_| Some(0x109)).unwrap()[..9], [0x0f, 0x3a, 0xff, 5, 0, 1, 0, 0, 7]);
    }
}
