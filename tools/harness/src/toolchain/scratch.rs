//! Temporary folders.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};

/// A temporary folder. It goes when this does, unless `TABLATURE_KEEP` is set in the environment.
#[derive(Debug)]
pub struct Scratch(PathBuf);

impl Scratch {
    /// A folder that did not exist.
    pub fn new() -> io::Result<Scratch> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        loop {
            let name = format!("tablature-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
            let path = std::env::temp_dir().join(name);
            match std::fs::create_dir(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                made => return made.map(|()| Scratch(path)),
            }
        }
    }

    /// The path of a file in it.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Writes a file in it.
    pub fn try_write(&self, name: &str, contents: impl AsRef<[u8]>) -> io::Result<PathBuf> {
        std::fs::write(self.path(name), contents).map(|()| self.path(name))
    }

    /// The same, for tests, which panic on failure.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        self.try_write(name, contents).unwrap()
    }
}

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch::new().unwrap()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if std::env::var_os("TABLATURE_KEEP").is_some() {
            eprintln!("kept {}", self.0.display());
        } else {
            std::fs::remove_dir_all(&self.0).ok();
        }
    }
}
