pub trait Shape {
    fn area(&self) -> u32;
}

struct Square(u32);

impl Shape for Square {
    fn area(&self) -> u32 {
        self.0 * self.0
    }
}

#[inline(never)]
pub fn square(side: u32) -> Box<dyn Shape> {
    assert!(side > 0, "no side");
    Box::new(Square(side))
}
