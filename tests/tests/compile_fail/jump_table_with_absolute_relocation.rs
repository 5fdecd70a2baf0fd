tablature_lower::authoring::platform::fixups! {
    pub static ELF;

    ABS32 = 1 "{}" Absolute 4 => Address | TableEntry;
}

fn main() {}
