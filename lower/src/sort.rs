//! A heap sort. The standard library's sorts recurse, and cost several kilobytes of flash for each type.

/// Sorts by a key. Items with equal keys end in an order that depends only on the input.
pub(crate) fn by_key<T: Copy>(items: &mut [T], key: impl Fn(&T) -> u64) {
    // Most lists are short. They go this way in every build, since it decides the order of equal items.
    if items.len() <= 24 {
        for end in 1..items.len() {
            let (item, mut at) = (items[end], end);
            while at > 0 && key(&items[at - 1]) > key(&item) {
                (items[at], at) = (items[at - 1], at - 1);
            }
            items[at] = item;
        }
        return;
    }
    let (mut start, mut end) = (items.len() / 2, items.len());
    while end > 1 {
        if start > 0 {
            start -= 1;
        } else {
            end -= 1;
            items.swap(0, end);
        }
        let mut node = start;
        while 2 * node + 1 < end {
            let mut child = 2 * node + 1;
            child += (child + 1 < end && key(&items[child]) < key(&items[child + 1])) as usize;
            if key(&items[node]) >= key(&items[child]) {
                break;
            }
            items.swap(node, child);
            node = child;
        }
    }
}

/// Sorts by a key that only equal items share, so that every way of sorting gives one order.
pub(crate) fn by_distinct_key<T: Copy>(items: &mut [T], key: impl Fn(&T) -> u64) {
    if crate::features::SPEED { items.sort_unstable_by_key(key) } else { by_key(items, key) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_sort() {
        for length in 0..70u64 {
            let mut items: alloc::vec::Vec<u64> = (0..length).map(|at| (at * 7919 + length) % 23).collect();
            let mut expected = items.clone();
            expected.sort();
            super::by_key(&mut items, |&item| item);
            assert_eq!(items, expected);
        }
    }
}
