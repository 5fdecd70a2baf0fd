use shapes::Shape;

unsafe extern "C" {
    safe fn triple(x: i32) -> i32;
}

fn main() {
    let side = std::env::args().nth(1).unwrap().parse().unwrap();
    let all: Vec<Box<dyn Shape>> = vec![shapes::square(side), shapes::square(2)];
    let caught = std::panic::catch_unwind(|| shapes::square(0).area()).is_err();
    println!("{} {} {caught}", all.iter().map(|shape| shape.area()).sum::<u32>(), triple(macros::answer!()));
}

#[test]
#[should_panic = "no side"]
fn a_panic_reaches_the_harness() {
    shapes::square(0);
}
