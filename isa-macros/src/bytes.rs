//! Reading text in const evaluation. Even `len()` is a costly call there, so these match slices instead.

/// The text that these bytes are known to be.
pub const fn utf8(bytes: &[u8]) -> &str {
    match str::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) => unreachable!(),
    }
}

/// What follows `prefix` at the start of `text`.
pub(crate) const fn strip_prefix<'a>(mut text: &'a [u8], mut prefix: &[u8]) -> Option<&'a [u8]> {
    while let [wanted, more @ ..] = prefix {
        match text {
            [byte, rest @ ..] if *byte == *wanted => text = rest,
            _ => return None,
        }
        prefix = more;
    }
    Some(text)
}

/// What follows `name=` in a list such as `sf=1 size=11`.
pub(crate) const fn find_constant<'a>(mut list: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    let [initial, ..] = name else { return None };
    loop {
        if let [first, ..] = list
            && *first == *initial
            && let Some([b'=', value @ ..]) = strip_prefix(list, name)
        {
            return Some(value);
        }
        while let [b'!'..=u8::MAX, rest @ ..] = list {
            list = rest;
        }
        let [_, rest @ ..] = list else { return None };
        list = rest;
    }
}
