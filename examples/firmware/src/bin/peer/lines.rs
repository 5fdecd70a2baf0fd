//! A module's code as text, a line for each function. The board and the host both run this.

use alloc::format;
use alloc::string::String;
use tablature_lower::ir::{Function, llvm, text};
use tablature_lower::isa::thumb::Features;
use tablature_lower::{Context, Target, thumb};

/// The Cortex-M4F.
pub const THUMB: Target = thumb::target(Features::DSP.union(Features::FP).union(Features::HARD_FLOAT));

/// Gives each function's line, which is `refused` if it has no code. `watch` runs each lowering.
pub fn lines(
    source: &[u8],
    is_llvm: bool,
    target: &Target,
    watch: &mut dyn FnMut(&mut dyn FnMut()),
    take: &mut dyn FnMut(String),
) -> Option<()> {
    let (mut context, mut function) = (Context::new(), Function::new());
    macro_rules! each {
        ($reader:expr) => {{
            let mut reader = $reader.ok()?;
            while reader.next_function(&mut function).ok()? {
                let (mut lent, module, mut code) = (Some(&mut context), reader.module(), None);
                watch(&mut || code = lent.take().and_then(|it| it.compile(target, module, &mut function).ok()));
                take(code.map_or("refused".into(), |code| {
                    let (bytes, data) = (code.bytes.escape_ascii(), code.data.escape_ascii());
                    format!("{bytes} {data} {:?} {:?} {}", code.relocations, code.data_relocations, code.frame_size)
                }));
            }
        }};
    }
    if is_llvm {
        each!(llvm::Reader::new(source));
    } else {
        each!(text::Reader::with_pointer(source, target.backend.word));
    }
    Some(())
}
