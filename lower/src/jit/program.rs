//! Loads a whole program into this process, with what a static linker and the C start-up code give it.
//!
//! Input sections join as in GNU ld's default script: those of one name lie together, and the arrays of constructors
//! and destructors are sorted by priority. The symbols that the script provides mark their ends.

use super::link::{self, Loaded};
use super::pages::Pages;
use super::{Error, process};
use crate::ir::{Module, Symbol};
use crate::output::{self, Fault, Image, Object, SectionFlags, SectionId};
use core::ops::Range;
use hashbrown::HashMap;
use std::boxed::Box;
use std::vec::Vec;

/// The sections that list functions, each with the array that it joins, and whether it is in the old, reversed order.
const ARRAYS: [(&str, &str, bool); 5] = [
    (".preinit_array", ".preinit_array", false),
    (".init_array", ".init_array", false),
    (".ctors", ".init_array", true),
    (".fini_array", ".fini_array", false),
    (".dtors", ".fini_array", true),
];

/// The addresses of a loaded program's functions. It stays in memory until the process ends.
pub(crate) struct Program {
    pub main: usize,
    /// In the order in which they run.
    pub constructors: Vec<usize>,
    /// In the reverse of that order, as `atexit` takes them.
    pub destructors: Vec<usize>,
}

/// Where an input section goes.
struct Destination<'a> {
    name: &'a [u8],
    priority: u32,
    is_reversed: bool,
}

fn destination(name: &[u8]) -> Destination<'_> {
    const LAST: u32 = u16::MAX as u32;
    let array = ARRAYS.iter().find_map(|&(input, output, is_reversed)| {
        let priority = match name.strip_prefix(input.as_bytes())? {
            [] => LAST + 1,
            [b'.', digits @ ..] => match str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()) {
                Some(number @ ..=LAST) if is_reversed => LAST - number,
                number => number.unwrap_or(LAST),
            },
            _ => return None,
        };
        Some(Destination { name: output.as_bytes(), priority, is_reversed })
    });
    array.unwrap_or(Destination { name, priority: 0, is_reversed: false })
}

/// Gives the sections in the order of their destinations, and makes those of one destination equally writable.
fn join_sections(object: &mut Object) -> output::Result<Vec<SectionId>> {
    let mut order: Vec<_> = object.section_ids().collect();
    order.sort_by_key(|&id| {
        let Destination { name, priority, .. } = destination(&object[id].name);
        (name, priority)
    });
    let is_joined = |&one: &SectionId, &other: &SectionId| {
        destination(&object[one].name).name == destination(&object[other].name).name
    };
    for joined in order.chunk_by(is_joined).collect::<Vec<_>>() {
        let flags = joined.iter().fold(SectionFlags::empty(), |all, &id| all | object[id].kind.flags);
        for &id in joined {
            object[id].kind.flags |= flags & (SectionFlags::WRITE | SectionFlags::EXECUTE);
            if matches!(&*object[id].name, b".init" | b".fini") && object[id].size() != 0 {
                return Err(Fault::Unsupported("code in `.init` or `.fini`, outside an object file,").into());
            }
        }
    }
    Ok(order)
}

/// The offsets of the symbols that a linker provides.
struct Provided<'a> {
    image: &'a Image,
    extents: HashMap<&'a [u8], Range<u64>>,
    /// Where the zeroed data starts.
    zeros: u64,
}

impl<'a> Provided<'a> {
    fn new(image: &'a Image) -> Provided<'a> {
        let (object, mut extents, mut zeros) = (&image.object, HashMap::new(), image.writable);
        for (id, start) in object.section_ids().filter_map(|id| Some((id, image.section_offset(id)?))) {
            let end = start + object[id].size();
            let extent = extents.entry(destination(&object[id].name).name).or_insert(start..end);
            *extent = extent.start.min(start)..extent.end.max(end);
            zeros = if object[id].has_bits() { zeros.max(end) } else { zeros };
        }
        Provided { image, extents, zeros }
    }

    fn offset(&self, name: &[u8]) -> Option<u64> {
        let array = |name: &str| self.extents.get(name.as_bytes()).cloned().unwrap_or_default();
        Some(match name {
            b"__executable_start" => 0,
            b"etext" | b"_etext" | b"__etext" | b"data_start" | b"__data_start" => self.image.writable,
            b"edata" | b"_edata" | b"__bss_start" => self.zeros,
            b"end" | b"_end" => self.image.size() as u64,
            b"__preinit_array_start" => array(".preinit_array").start,
            b"__preinit_array_end" => array(".preinit_array").end,
            b"__init_array_start" => array(".init_array").start,
            b"__init_array_end" => array(".init_array").end,
            b"__fini_array_start" => array(".fini_array").start,
            b"__fini_array_end" => array(".fini_array").end,
            _ => match name.strip_prefix(b"__start_") {
                Some(section) => self.extents.get(section)?.start,
                None => self.extents.get(name.strip_prefix(b"__stop_")?)?.end,
            },
        })
    }
}

/// Links a module's object for this process. `main` is one of its functions.
pub(crate) fn load(module: &Module, mut object: Object, main: Symbol) -> Result<Program, Error> {
    let machine = object.machine;
    let pages = Box::leak(Box::new(Pages::new(machine.platform)?));
    let lay_out = || {
        link::complete(&mut object, module, module.symbols(), |_| false)?;
        object.add_structors(module)?;
        let order = join_sections(&mut object)?;
        Image::in_order(object, order.iter().copied(), pages.page as u64, &link::is_far(module)).map(|it| (it, order))
    };
    let (image, order) = lay_out().map_err(|error| Error::link(error, machine, module))?;
    let provided = Provided::new(&image);
    let resolve = |base: u64, symbol| match (image.offset_of(module, symbol), machine.name(module, symbol)) {
        (Some(offset), _) => Some(base.wrapping_add(offset)),
        (None, _) if link::is_private(module, symbol) => None,
        (None, name) => provided.offset(&name).map(|offset| base + offset).or_else(|| process::find(&name)),
    };
    // SAFETY: the pages are never dropped.
    let base = Box::leak(Box::new(unsafe { Loaded::new(&image, module, pages, resolve)? })).pages.start;

    let functions = |array: &str| {
        let mut all = Vec::new();
        for (id, start) in order.iter().filter_map(|&id| Some((id, image.section_offset(id)? as usize))) {
            let (section, first) = (&image.object[id], all.len());
            let Destination { name, is_reversed, .. } = destination(&section.name);
            let count = if name == array.as_bytes() { section.size() as usize / size_of::<usize>() } else { 0 };
            let entries = core::ptr::with_exposed_provenance::<usize>(base + start);
            // SAFETY: the entries lie within a section that is loaded, and none of the program has run yet.
            all.extend((0..count).map(|at| unsafe { entries.add(at).read_unaligned() }));
            if is_reversed {
                all[first..].reverse();
            }
        }
        all
    };
    let main = image.offset_of(module, main).ok_or_else(|| Error::link(Fault::Undefined.of(main), machine, module))?;
    Ok(Program {
        main: base + main as usize,
        constructors: [".preinit_array", ".init_array"].map(functions).concat(),
        destructors: functions(".fini_array"),
    })
}

/// Gives the C library the name by which `err`, `error` and `assert` call the program.
///
/// # Safety
/// The path must end in NUL, and no other thread may be in those functions.
pub(crate) unsafe fn set_name(path: &'static [u8]) {
    let file = path.rsplit(|&byte| byte == b'/').next().unwrap_or(path);
    for (variable, name) in [(&b"program_invocation_name"[..], path), (b"program_invocation_short_name", file)] {
        if let Some(address) = process::find(variable) {
            // SAFETY: the C library declares both as `char *`, for programs to set.
            unsafe { core::ptr::with_exposed_provenance_mut::<*const u8>(address as usize).write(name.as_ptr()) };
        }
    }
}
