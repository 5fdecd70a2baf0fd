//! What compiled code needs of the running process: its symbols and its unwinder.

use core::ffi::{CStr, c_void};
use std::ffi::CString;

/// Libraries that hold run-time helpers, and that a Rust program need not have loaded.
const LIBRARIES: [&CStr; 4] = [c"libm.so.6", c"libgcc_s.so.1", c"libatomic.so.1", c"libstdc++.so.6"];

/// The address of a symbol of the process.
pub(super) fn find(name: &[u8]) -> Option<u64> {
    // A static linker gives each image its own copy of these, so no shared object exports them.
    static HANDLE: u8 = 0;
    match name {
        b"atexit" => return Some((libc::atexit as *const c_void).expose_provenance() as u64),
        b"__dso_handle" => return Some((&raw const HANDLE).expose_provenance() as u64),
        _ => {}
    }
    let name = CString::new(name).ok()?;
    let search = |library: *mut c_void| {
        // SAFETY: the name ends in NUL, and the library is open or stands for all.
        let address = unsafe { libc::dlsym(library, name.as_ptr()) };
        (!address.is_null()).then(|| address.expose_provenance() as u64)
    };
    search(libc::RTLD_DEFAULT).or_else(|| {
        // SAFETY: these are the system's own libraries, and are never closed.
        let opened = LIBRARIES.iter().map(|library| unsafe { libc::dlopen(library.as_ptr(), libc::RTLD_LAZY) });
        opened.filter(|library| !library.is_null()).find_map(search)
    })
}

unsafe extern "C" {
    fn __register_frame(start: *const c_void);
    fn __deregister_frame(start: *const c_void);
}

/// An `.eh_frame` section that the unwinder knows until this is dropped.
#[derive(Debug)]
pub(super) struct Registration(usize);

impl Registration {
    /// Only GCC's unwinder takes a whole section; with another, nothing is registered.
    ///
    /// # Safety
    /// The section must end in a zero length, and outlive the registration.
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
