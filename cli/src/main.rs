//! `tabc`, the command line.

fn main() {}
