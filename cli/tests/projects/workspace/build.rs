fn main() {
    cc::Build::new().file("src/triple.c").compile("triple");
}
