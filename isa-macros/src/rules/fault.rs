//! What is wrong with a rule, as a value, so that one leaf constant reports it and nothing else fails.

/// A message, or none.
#[derive(Clone, Copy, Debug)]
pub struct Fault([&'static str; 5]);

impl Fault {
    pub(super) const NONE: Fault = Fault([""; 5]);

    /// ``rule `name`: before `subject` after``.
    pub(super) const fn new(
        rule: &'static str,
        before: &'static str,
        subject: &'static str,
        after: &'static str,
    ) -> Fault {
        Fault(["rule `", rule, before, subject, after])
    }

    pub(super) const fn is_none(&self) -> bool {
        self.0[0].is_empty()
    }

    /// Stops const evaluation with the message, if there is one.
    pub const fn raise(&self) {
        if self.is_none() {
            return;
        }
        let [start, rule, before, subject, after] = self.0;
        let parts = [start, rule, "`: ", before, " `", subject, "`", after];
        let (mut text, mut length, mut part) = ([0; 400], 0, 0);
        while part < parts.len() {
            let bytes = parts[part].as_bytes();
            text.split_at_mut(length).1.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
            length += bytes.len();
            part += 1;
        }
        if let Ok(text) = core::str::from_utf8(text.split_at(length).0) {
            panic!("{}", text);
        }
    }
}
