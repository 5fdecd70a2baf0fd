//! Finds the module that runs a directive, and runs those that only say something.

use super::input::Input;
use super::{Error, Result, Unit, operands, source};
use alloc::format;
use alloc::string::String;

/// Those that ask for no bytes: they shape a listing, serve stabs, or give a linker a hint that it can do without.
const WITHOUT_EFFECT: &str =
    ".list .nolist .title .sbttl .psize .eject .lflags .func .endfunc .addrsig .addrsig_sym .cg_profile";

impl Unit {
    pub(super) fn directive(&mut self, name: &str, rest: &str, input: &mut Input) -> Result {
        // A compiler's output is mostly these.
        if name == ".loc" {
            // An inline statement has the place of its call in the function's line table.
            return if self.is_inline { Ok(()) } else { self.locate(rest) };
        }
        let list = operands(rest);
        let done = self.data_directive(name, &list);
        done.or_else(|| self.condition_directive(name, rest, input))
            .or_else(|| self.macro_directive(name, rest, input))
            .or_else(|| self.target_directive(name, rest, &list))
            .or_else(|| self.section_directive(name, &list))
            .or_else(|| self.symbol_directive(name, &list))
            .unwrap_or_else(|| self.other_directive(name, rest, &list, input))
    }

    fn target_directive(&mut self, name: &str, rest: &str, list: &[&str]) -> Option<Result> {
        let mut own = self.own_directives.take();
        let done = own.as_mut().and_then(|own| own.run(self, name, list));
        self.own_directives = own;
        done.or_else(|| Some((self.dialect.directive)(&mut self.state, name, rest)?.map_err(String::from)))
    }

    fn other_directive(&mut self, name: &str, rest: &str, list: &[&str], input: &mut Input) -> Result {
        let message = || match rest {
            "" => format!("`{name}` was reached"),
            _ => String::from_utf8_lossy(&source::unquoted(rest)).into(),
        };
        match (name, list) {
            _ if name.starts_with(".cfi_") => return self.frame_directive(name, list),
            (".file", [_]) => return self.name_file(rest),
            (".loc_mark_labels", [value]) => self.lines.marks_labels = self.number(value)? != 0,
            (".include", [path]) => return self.include(path, input),
            (".incbin", [_] | [_, _] | [_, _, _]) => return self.include_bytes(list, input),
            (".reloc", [_, _] | [_, _, _]) => return self.request_relocation(list),
            (_, [symbol]) if let Some(fixup) = self.marked_by(name) => return self.mark(fixup, symbol),
            (".unreq", [alias]) => return self.forget_register(alias),
            (".arch" | ".arch_extension" | ".cpu" | ".fpu", _) => {
                self.features = (self.dialect.extension.admitted)(self.state)
            }
            (".end", _) => input.end(),
            (".error" | ".err" | ".abort", _) => return Err(message()),
            (".warning", _) => return self.warn(message()),
            (".fail", [value]) => {
                let (number, message) = (self.number(value)?, format!("`.fail {value}` was reached"));
                return if number < 500 { Err(message) } else { self.warn(message) };
            }
            (".print", [_]) => self.remarks.printed.extend([&message(), "\n"]),
            _ if WITHOUT_EFFECT.split(' ').any(|known| known == name) => {}
            _ => return Err(format!("the directive `{name}` is not supported, or not with these operands")),
        }
        Ok(())
    }

    #[allow(dead_code, reason = "only some targets have such a directive")]
    pub(crate) fn is_inline(&self) -> bool {
        self.is_inline
    }

    pub(super) fn warn(&mut self, message: String) -> Result {
        self.remarks.warnings.push(Error { offset: self.origin, message });
        Ok(())
    }
}
