//! Tells the process's unwinder of compiled code.
//!
//! The unwinder trusts a table that it is given, and walks it on any panic or exception in any thread. Data and
//! assembly can put any bytes in `.eh_frame`, so the part that this walk reads is checked first.

use core::ffi::c_void;
use core::ops::Range;
use gimli::constants::{DW_EH_PE_aligned, DW_EH_PE_pcrel, DW_EH_PE_sdata4, DwEhPe};
use std::vec::Vec;

#[cfg(not(target_arch = "arm"))]
unsafe extern "C" {
    fn __register_frame(start: *const c_void);
    fn __deregister_frame(start: *const c_void);
}

// The unwinder of 32-bit Arm reads only the tables of loaded files, and has no such functions.
#[cfg(target_arch = "arm")]
unsafe fn __register_frame(_: *const c_void) {}
#[cfg(target_arch = "arm")]
use __register_frame as __deregister_frame;

/// An `.eh_frame` section that the unwinder knows until this is dropped.
#[derive(Debug)]
pub(super) struct Registration(usize);

impl Registration {
    /// Only GCC's unwinder takes a whole section; with another, nothing is registered.
    ///
    /// # Safety
    /// The section must pass [`check`], and stay as it is until the registration is dropped.
    pub unsafe fn new(start: usize) -> Option<Registration> {
        cfg!(target_env = "gnu").then(|| {
            // SAFETY: the caller's promise.
            unsafe { __register_frame(core::ptr::with_exposed_provenance(start)) };
            Registration(start)
        })
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        // SAFETY: it was registered once, and is still there.
        unsafe { __deregister_frame(core::ptr::with_exposed_provenance(self.0)) };
    }
}

fn take_word(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
}

/// Succeeds if the table at `start` in a batch's read-only bytes is whole, and describes no code outside those bytes.
pub(super) fn check(batch: &[u8], start: usize) -> Option<()> {
    let (mut rest, mut commons) = (batch.get(start..)?, Vec::new());
    loop {
        let offset = batch.len() - rest.len();
        let mut entry = match take_word(&mut rest)? {
            0 => return Some(()),
            length => rest.split_off(..length as usize)?,
        };
        match take_word(&mut entry)? {
            0 => commons.push(check_common_entry(entry).map(|()| offset)?),
            distance => {
                commons.binary_search(&(offset + 4).checked_sub(distance as usize)?).ok()?;
                let first = (offset + 8).checked_add_signed(take_word(&mut entry)? as i32 as isize)?;
                let code: Range<usize> = first..first.checked_add(take_word(&mut entry)? as usize)?;
                batch.get(code)?;
            }
        }
    }
}

/// Succeeds if a common entry says that its functions' addresses are relative and of 32 bits.
fn check_common_entry(mut entry: &[u8]) -> Option<()> {
    let version = *entry.split_off_first().filter(|version| matches!(version, 1 | 3))?;
    let letters = entry.split_off(..=entry.iter().position(|&byte| byte == 0)?)?.strip_prefix(b"z")?;
    // The two alignment factors, the return address's column, and the length of what follows.
    for is_one_byte in [false, false, version == 1, false] {
        entry.split_off(..=entry.iter().take(5).position(|&byte| is_one_byte || byte < 0x80)?)?;
    }
    for letter in letters {
        let encoding = DwEhPe(*entry.split_off_first()?);
        match letter {
            b'R' => return (encoding == DW_EH_PE_pcrel | DW_EH_PE_sdata4).then_some(()),
            b'L' => {}
            b'P' if encoding.application() != DW_EH_PE_aligned => {
                let size = match encoding.format().0 {
                    0x2 | 0xa => 2,
                    0x3 | 0xb => 4,
                    0x4 | 0xc => 8,
                    0x0 => size_of::<usize>(),
                    _ => return None,
                };
                entry.split_off(..size)?;
            }
            _ => return None,
        }
    }
    None
}
