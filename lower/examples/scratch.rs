#![allow(missing_docs)]
use std::io::Write;
use tablature_lower::driver::*;
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let b = std::fs::read(&a[2]).unwrap();
    let mut o = Options::default();
    o.check_allocation = std::env::var("CHECK").is_ok();
    if a[1] == "check" {
        check(&b, &o).unwrap()
    } else {
        let e = compile(&b, &o).unwrap().into_elf().unwrap();
        let mut f = std::io::BufWriter::new(std::fs::File::create(&a[4]).unwrap());
        for p in e.runs() {
            f.write_all(p).unwrap();
        }
    }
}
