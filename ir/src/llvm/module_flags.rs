//! The module's flags, `!llvm.module.flags`.
//!
//! They are open-ended, and most speak to an optimiser or repeat what each function's attributes say. Only those that
//! change code are listed.

use super::Parser;
use super::error::Result;
use crate::{Attributes, ModuleFlags};

#[derive(Clone, Copy)]
enum Meaning {
    Pic,
    Pie,
    CodeModel,
    WcharSize,
    EnumSize,
    /// Unless its value is 0.
    Flag(ModuleFlags),
    /// The same. With the value 1, as before LLVM 22, it also gives functions attributes that they do not state.
    Protection(ModuleFlags, Attributes),
    /// Unless its value is 0.
    Refused,
}

keywords! {
    static KEYS: Meaning = {
        "PIC Level" => Meaning::Pic,
        "PIE Level" => Meaning::Pie,
        "Code Model" => Meaning::CodeModel,
        "wchar_size" => Meaning::WcharSize,
        "min_enum_size" => Meaning::EnumSize,
        "RtLibUseGOT" => Meaning::Flag(ModuleFlags::NO_PLT),
        "cf-protection-branch" => Meaning::Flag(ModuleFlags::PROTECT_BRANCHES),
        "cf-protection-return" => Meaning::Flag(ModuleFlags::PROTECT_RETURNS),
        "branch-target-enforcement" => Meaning::Protection(ModuleFlags::BRANCH_TARGETS, Attributes::BRANCH_TARGETS),
        "sign-return-address" => Meaning::Protection(ModuleFlags::SIGNED_RETURNS, Attributes::SIGN_RETURN),
        "sign-return-address-all" => Meaning::Protection(ModuleFlags::empty(), Attributes::SIGN_LEAF_RETURN),
        "guarded-control-stack" => Meaning::Flag(ModuleFlags::GUARDED_STACK),
        "stack-protector-guard" | "stack-protector-guard-reg" | "stack-protector-guard-symbol"
        | "stack-protector-guard-offset" | "override-stack-alignment" | "sign-return-address-with-bkey"
        | "branch-protection-pauth-lr" | "ptrauth-elf-got" | "ptrauth-sign-personality"
        | "aarch64-elf-pauthabi-platform" | "kcfi" | "NumRegisterParameters" => Meaning::Refused,
    };
}

/// LLVM's code models, by their numbers.
const CODE_MODELS: [&str; 5] = ["tiny", "small", "kernel", "medium", "large"];

impl Parser<'_> {
    /// Reads the list of the module's flags.
    pub(super) fn module_flags(&mut self) -> Result<()> {
        self.open_tuple()?;
        let (mut first, mut pie) = (true, false);
        while self.src.next_item(core::mem::take(&mut first), b'}')? {
            let node = self.node()?;
            self.at(node, |parser| parser.module_flag(&mut pie))?;
        }
        self.module.shared = self.module.pic.is_some() && !pie;
        Ok(())
    }

    fn module_flag(&mut self, pie: &mut bool) -> Result<()> {
        self.open_tuple()?;
        self.src.skip_item()?;
        self.src.expect(b',')?;
        self.src.expect(b'!')?;
        let (at, key) = (self.src.offset(), self.src.string()?);
        let Some(meaning) = KEYS.get(key) else { return Ok(()) };
        self.src.expect(b',')?;
        let number = if self.src.eat("i32") || self.src.eat("i64") { Some(self.src.integer()?) } else { None };
        let (on, small) = (number != Some(0), number.and_then(|number| u8::try_from(number).ok()));
        match (meaning, small) {
            (Meaning::Pic, _) => self.module.pic = on.then_some(true),
            (Meaning::Pie, _) => *pie = on,
            (Meaning::Flag(flag), _) => self.module.flags.set(flag, on),
            (Meaning::Protection(flag, attribute), _) => {
                self.module.flags.set(flag, on);
                for global in self.globals.all.iter_mut().filter(|_| number == Some(1)) {
                    global.group.flags |= attribute - global.group.exempt;
                }
            }
            (Meaning::WcharSize, Some(size)) => self.module.wchar_size = size,
            (Meaning::EnumSize, Some(size)) => self.module.enum_size = size,
            (Meaning::CodeModel, Some(1)) | (Meaning::Refused, Some(0)) => {}
            (Meaning::CodeModel, Some(model @ ..5)) => {
                self.module.code_model = Some(self.module.add_text(CODE_MODELS[usize::from(model)])?)
            }
            _ => return self.src.unsupported(at, "module flag"),
        }
        Ok(())
    }
}
