//! The text of a compile error, which const evaluation cannot format.

use super::Instance;

/// A compile error that is being written.
#[derive(Debug)]
pub struct Fault {
    text: [u8; 512],
    length: usize,
}

impl Fault {
    /// One that starts by naming a row.
    pub const fn of(instance: &Instance) -> Fault {
        Fault { text: [0; 512], length: 0 }.row(instance)
    }

    /// One that starts with these words.
    pub const fn new(words: &[&str]) -> Fault {
        Fault { text: [0; 512], length: 0 }.and(words)
    }

    /// With a number added.
    pub const fn number(self, number: usize) -> Fault {
        let leading = if number < 10 { self } else { self.number(number / 10) };
        leading.and(&["0123456789".split_at(number % 10).1.split_at(1).0])
    }

    /// Stops the compilation.
    pub const fn raise(&self) -> ! {
        panic!("{}", self.text())
    }

    /// With a row's name and size added, and the lines of the template that made it.
    pub const fn row(self, instance: &Instance) -> Fault {
        let mut named = self.and(&["row `", instance.row.name, "`"]);
        if let [first, others @ .., row] = instance.row.lines {
            let mut others = others;
            named = named.and(&[" (template row `", row.label(), "` for `", first.label()]);
            while let [line, rest @ ..] = others {
                (named, others) = (named.and(&["`, `", line.label()]), rest);
            }
            named = named.and(&["`)"]);
        }
        if instance.row.sizes.is_empty() {
            return named;
        }
        named.and(&[" at size ", instance.row.sizes[instance.size as usize].name])
    }

    /// With these words added, as far as there is room.
    pub const fn and(mut self, mut words: &[&str]) -> Fault {
        while let [word, rest @ ..] = words {
            if let Some((room, _)) = self.text.split_at_mut(self.length).1.split_at_mut_checked(word.len()) {
                room.copy_from_slice(word.as_bytes());
                self.length += word.len();
            }
            words = rest;
        }
        self
    }

    /// That of two rows with an encoding in common.
    pub const fn overlap(first: &Instance, second: &Instance) -> Fault {
        Fault::of(first).and(&[" and "]).row(second).and(&[" have encodings in common: mark one `alias` or `synonym`"])
    }

    /// What it says, for the constant that panics with it.
    pub const fn text(&self) -> &str {
        match str::from_utf8(self.text.split_at(self.length).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}
