//! `.note.gnu.property`. A linker marks its output as protected only if each object says that it is.

use super::{Object, Result, SectionKind};

const NT_GNU_PROPERTY_TYPE_0: u32 = 5;

impl Object {
    /// Adds the note with a property that has these bits, from the lowest up, unless none is set.
    pub(crate) fn add_property(&mut self, property: u32, bits: &[bool]) -> Result<()> {
        let features = bits.iter().rfold(0, |features, &bit| features << 1 | u32::from(bit));
        if features == 0 {
            return Ok(());
        }
        let id = self.section(&[b".note.gnu.property"], SectionKind::RODATA.typed(SectionKind::NOTE), None)?;
        let word = u32::from(self.machine.platform.pointer_bytes());
        self[id].align(word.ilog2() as u8, 0)?;
        let words = [4, 8 + word, NT_GNU_PROPERTY_TYPE_0, u32::from_le_bytes(*b"GNU\0"), property, 4, features, 0];
        self[id].append(&words.map(u32::to_le_bytes).as_flattened()[..24 + word as usize])
    }
}
