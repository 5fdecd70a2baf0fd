//! The symbols of the running process.

use core::ffi::{CStr, c_int, c_void};
use std::ffi::CString;

/// Libraries that hold run-time helpers, and that a Rust program need not have loaded.
const LIBRARIES: [&CStr; 4] = [c"libm.so.6", c"libgcc_s.so.1", c"libatomic.so.1", c"libstdc++.so.6"];

unsafe extern "C" {
    fn at_quick_exit(handler: extern "C" fn()) -> c_int;
}

/// The address of a symbol of the process.
pub(super) fn find(name: &[u8]) -> Option<u64> {
    // A static linker gives each image its own copy of these, so no shared object exports them.
    static HANDLE: u8 = 0;
    let own = match name {
        b"atexit" => libc::atexit as *const c_void,
        b"at_quick_exit" => at_quick_exit as *const c_void,
        b"pthread_atfork" | b"__pthread_atfork" => libc::pthread_atfork as *const c_void,
        b"__dso_handle" => (&raw const HANDLE).cast(),
        b"__stack_chk_fail_local" => return find(b"__stack_chk_fail"),
        _ => core::ptr::null(),
    };
    if !own.is_null() {
        return Some(own.expose_provenance() as u64);
    }
    let name = CString::new(name).ok()?;
    let search = |library: *mut c_void| {
        // SAFETY: the name ends in NUL, and the library is open or stands for all.
        let address = unsafe { libc::dlsym(library, name.as_ptr()) };
        // What `__builtin_cpu_supports` reads is in the shared `libgcc` only under an old version.
        #[cfg(target_env = "gnu")]
        let address = match address.is_null() && name.as_bytes().starts_with(b"__cpu_") {
            // SAFETY: as above.
            true => unsafe { libc::dlvsym(library, name.as_ptr(), c"GCC_4.8.0".as_ptr()) },
            false => address,
        };
        (!address.is_null()).then(|| address.expose_provenance() as u64)
    };
    search(libc::RTLD_DEFAULT).or_else(|| {
        // SAFETY: these are the system's own libraries, and are never closed.
        let opened = LIBRARIES.iter().map(|library| unsafe { libc::dlopen(library.as_ptr(), libc::RTLD_LAZY) });
        opened.filter(|library| !library.is_null()).find_map(search)
    })
}
