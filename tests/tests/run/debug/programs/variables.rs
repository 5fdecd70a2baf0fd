//! As `variables.c`, with what Rust adds. It has no runtime, so that it links as C does. Its enums stay in memory, since
//! GDB 13 crashes on one in a register.
#![no_std]

use core::hint::black_box;

#[derive(Clone, Copy)]
#[repr(i8)]
enum Signed {
    Below(u8) = -3,
    Above = 4,
}

#[derive(Clone, Copy)]
enum Shape {
    Circle(u32),
    Frame { width: i8, height: u16 },
    Empty,
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn mark() {
    black_box(());
}

#[inline(always)]
fn measure(shape: Shape, scale: u32) -> u32 {
    let size = match shape {
        Shape::Circle(radius) => radius,
        Shape::Frame { width, height } => width as u32 ^ height as u32,
        Shape::Empty => 0,
    };
    mark();
    size.wrapping_mul(scale)
}

#[inline(never)]
fn kinds(text: &str, maybe: &Option<char>, wide: u128) -> u32 {
    let pair = (black_box(7u8), 2.5f32);
    let signs = black_box([Signed::Below(9), Signed::Above]);
    let pair = (pair.1, pair.0);
    let total = measure(black_box(Shape::Frame { width: -1, height: 300 }), 3);
    let other = measure(black_box(Shape::Circle(total)), 5) ^ measure(black_box(Shape::Empty), total);
    black_box((text, maybe, wide, pair, &signs));
    total ^ other
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    black_box(kinds(black_box("words"), black_box(&None), black_box(1 << 100)));
    black_box(kinds(black_box(""), black_box(&Some('x')), black_box(3)));
    0
}
