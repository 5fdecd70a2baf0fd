//! Panics through destructors and into `catch_unwind`. `main` gives 0 if all goes as it should.
#![no_main]

use std::cell::RefCell;
use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind, set_hook};

struct Guard<'a>(&'a RefCell<String>, char);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.0.borrow_mut().push(self.1);
    }
}

#[inline(never)]
fn descend(trail: &RefCell<String>, depth: u8, kind: usize) -> f64 {
    let (_guard, kept) = (Guard(trail, char::from(b'0' + depth)), black_box(f64::from(depth)));
    match (depth, kind) {
        (1.., _) => kept + descend(trail, depth - 1, kind),
        (_, 0) => panic!("at {depth}"),
        (_, 1) => resume_unwind(Box::new(7u8)),
        _ => [0.5; 3][kind],
    }
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    set_hook(Box::new(|_| ()));
    let expected = ["at 0", "7", "3.5", "index out of bounds: the len is 3 but the index is 3"];
    for (kind, expected) in expected.into_iter().enumerate() {
        let (trail, kept) = (RefCell::new(String::new()), black_box(kind as f64));
        let outcome = match catch_unwind(AssertUnwindSafe(|| descend(&trail, 2, black_box(kind)))) {
            Ok(sum) => sum.to_string(),
            Err(thrown) => {
                thrown.downcast_ref::<u8>().map_or_else(String::new, u8::to_string)
                    + thrown.downcast_ref::<String>().map_or("", String::as_str)
            }
        };
        if outcome != expected || *trail.borrow() != "012" || kept != kind as f64 {
            return kind as i32 + 1;
        }
    }
    0
}
