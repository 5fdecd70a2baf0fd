//! The array of a function's nodes: each an instruction, and its place in a block's list.
//!
//! With the feature `large-functions` a node is one 32-byte record, so that a look at it is one load. Without, places
//! have 16-bit ids and an array of their own, whose room the lowerer can use once it has read them for the last time.

use crate::{Buffer, Inst, OutOfMemory};
use core::cmp::Ordering;
use core::fmt;

#[cfg(feature = "large-functions")]
type Stored = u32;
#[cfg(not(feature = "large-functions"))]
type Stored = i16;

/// An id, a position or a count, as a record holds it: up to [`Short::MOST`], or `u32::MAX` for none.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(Rust, packed(2))]
pub struct Short(Stored);

#[allow(clippy::unnecessary_cast)]
impl Short {
    pub const MOST: usize = Stored::MAX as usize;
    pub const NONE: Short = Short::new(u32::MAX);

    #[inline(always)]
    pub const fn new(number: u32) -> Short {
        Short(number as Stored)
    }

    #[inline(always)]
    pub const fn get(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.get() as usize
    }
}

impl From<u32> for Short {
    #[inline(always)]
    fn from(number: u32) -> Short {
        debug_assert!(Short::new(number) == number);
        Short::new(number)
    }
}

impl PartialEq<u32> for Short {
    #[inline(always)]
    fn eq(&self, other: &u32) -> bool {
        self.get() == *other
    }
}

impl PartialOrd<u32> for Short {
    fn partial_cmp(&self, other: &u32) -> Option<Ordering> {
        self.get().partial_cmp(other)
    }

    #[inline(always)]
    fn lt(&self, other: &u32) -> bool {
        self.get() < *other
    }

    #[inline(always)]
    fn le(&self, other: &u32) -> bool {
        self.get() <= *other
    }

    #[inline(always)]
    fn gt(&self, other: &u32) -> bool {
        self.get() > *other
    }

    #[inline(always)]
    fn ge(&self, other: &u32) -> bool {
        self.get() >= *other
    }
}

impl fmt::Debug for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// The nodes before and after one, and its block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Links {
    pub prev: Short,
    pub next: Short,
    pub block: Short,
}

impl Links {
    pub const NONE: Links = Links { prev: Short::NONE, next: Short::NONE, block: Short::NONE };
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Node {
    pub inst: Inst,
    #[cfg(feature = "large-functions")]
    links: Links,
}

#[cfg(feature = "large-functions")]
static_assertions::assert_eq_size!(Node, [u8; 32]);

#[derive(Clone, Debug)]
pub(crate) struct Nodes {
    pub all: Buffer<Node>,
    #[cfg(not(feature = "large-functions"))]
    pub links: Buffer<Links>,
}

#[cfg(feature = "large-functions")]
impl Nodes {
    pub const fn new() -> Nodes {
        Nodes { all: Buffer::new() }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.all.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, inst: Inst, links: Links) -> Result<(), OutOfMemory> {
        self.all.push(Node { inst, links })
    }

    #[inline(always)]
    pub fn links(&self, index: usize) -> &Links {
        &self.all[index].links
    }

    #[inline(always)]
    pub fn links_mut(&mut self, index: usize) -> Option<&mut Links> {
        self.all.get_mut(index).map(|node| &mut node.links)
    }
}

#[cfg(not(feature = "large-functions"))]
impl Nodes {
    pub const fn new() -> Nodes {
        Nodes { all: Buffer::new(), links: Buffer::new() }
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.links.clear();
    }

    pub fn push(&mut self, inst: Inst, links: Links) -> Result<(), OutOfMemory> {
        if self.all.len() == Short::MOST {
            return Err(OutOfMemory);
        }
        self.all.reserve(1)?;
        self.links.push(links)?;
        self.all.push(Node { inst })
    }

    pub fn links(&self, index: usize) -> &Links {
        &self.links[index]
    }

    pub fn links_mut(&mut self, index: usize) -> Option<&mut Links> {
        self.links.get_mut(index)
    }
}
