use tablature_lower::isa::aarch64::neon::check_family;

const S64: u16 = 1 << 3;
const _: () = check_family("vaddl", "> . .", S64);

fn main() {}
