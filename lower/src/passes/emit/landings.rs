//! Control-flow protection: marks each place that an indirect branch may reach.
//!
//! Those are the function's entry, the targets of `branchindirect`, landing pads, and the place after a call that may
//! return twice. A module's flags ask for that, and the target must then exempt the branch of a jump table; or else a
//! function's attributes do, and the targets of its tables are marked too.

use super::hardening::Hardening;
use super::{Emitter, Label};
use crate::ir::{Attributes, ModuleFlags, Opcode};
use crate::records::error::{Cause, Refusal, Result};
use crate::records::features::{HARDENING, NEEDS_RARE, RARE};

impl Emitter<'_> {
    /// Marks the entry, and finds the labels to mark, if the module asks for that.
    #[inline(always)]
    pub(super) fn start_protection(&mut self) -> Result<()> {
        if RARE {
            self.scratch.landings.clear();
        }
        if RARE && self.body.attributes.intersects(HARDENING) {
            self.start_hardening()?;
        }
        match self.module.flags.intersects(ModuleFlags::PROTECT_BRANCHES | ModuleFlags::PROTECT_RETURNS) {
            false => Ok(()),
            true if RARE => self.protect_module(),
            true => Err(Refusal::lacking(&NEEDS_RARE)),
        }
    }

    #[cold]
    fn start_hardening(&mut self) -> Result<()> {
        let hardening = Hardening::of(self.target, self.body.attributes)?;
        if self.body.attributes.contains(Attributes::BRANCH_TARGETS) {
            self.find_landings(&[Opcode::BranchIndirect, Opcode::BranchTable])?;
        }
        (hardening.enter)(self)
    }

    #[cold]
    fn protect_module(&mut self) -> Result<()> {
        self.backend.extras.landing.ok_or(&Cause::Unsupported("control-flow protection"))?;
        self.find_landings(&[Opcode::BranchIndirect])?;
        if self.body.attributes.contains(Attributes::NO_CF_CHECK) { Ok(()) } else { self.mark_landing() }
    }

    /// Notes the landing pads, and the targets of these branches.
    fn find_landings(&mut self, branches: &[Opcode]) -> Result<()> {
        let (body, func) = (self.body, self.func);
        self.scratch.landings.reset(body.blocks.len() + body.edges.len(), false)?;
        for (number, edge) in (0..).zip(body.edges.iter()) {
            let last = func.last(body.blocks[edge.from as usize].ir);
            if body.unwinds(number) || last.is_some_and(|last| branches.contains(&func[last].opcode)) {
                self.scratch.landings[edge.state as usize] = true;
            }
        }
        Ok(())
    }

    /// Binds the label of a block or an edge, and marks it if an indirect branch may reach it.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn enter(&mut self, label: Label) -> Result<()> {
        self.bind(label);
        if RARE && self.scratch.landings.get(label.0 as usize) == Some(&true) {
            self.trace(super::trace::Step::Unknown)?;
            return self.mark_landing();
        }
        Ok(())
    }

    #[cold]
    pub(super) fn mark_landing(&mut self) -> Result<()> {
        if self.body.attributes.contains(Attributes::BRANCH_TARGETS) {
            return (Hardening::of(self.target, self.body.attributes)?.landing)(self);
        }
        let is_asked = self.module.flags.contains(ModuleFlags::PROTECT_BRANCHES);
        self.backend.extras.landing.filter(|_| is_asked).map_or(Ok(()), |mark| mark(self))
    }
}
