//! Compiles modules of LLVM IR or `.tir` to objects beside them: `cargo run --example compile -- TRIPLE CPU FILE...`

use std::path::Path;
use std::{env, fs};
use tablature_lower::driver::{self, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut arguments, mut options) = (env::args().skip(1), Options::default());
    (options.choice.triple, options.choice.cpu) = (arguments.next(), arguments.next());
    for file in arguments {
        let object = driver::compile(&fs::read(&file)?, &options).and_then(driver::Compiled::into_elf);
        fs::write(Path::new(&file).with_extension("o"), object.map_err(|error| format!("{file}: {error}"))?.to_vec())?;
    }
    Ok(())
}
