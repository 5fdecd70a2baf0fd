//! A heap sort. The standard library's sorts recurse, and cost several kilobytes of flash for each type.

/// Sorts by a key. Items with equal keys end in an order that depends only on the input.
pub(crate) fn by_key<T: Copy>(items: &mut [T], key: impl Fn(&T) -> u64) {
    by_order(items, |first, second| key(first) < key(second));
}

/// The same, by whether one item comes before another.
#[cfg_attr(feature = "speed", inline(always))]
pub(crate) fn by_order<T: Copy>(items: &mut [T], is_less: impl Fn(&T, &T) -> bool) {
    let (count, mut step) = (items.len(), |first: usize, second: usize, step| {
        let holds = step == Step::Swap || is_less(&items[first], &items[second]);
        if holds && step != Step::Compare {
            (items[first], items[second]) = (items[second], items[first]);
        }
        holds
    });
    // Without the feature `speed`, all types share one copy of the loops.
    if crate::records::features::SPEED {
        sort(count, step)
    } else {
        sort(count, &mut step as &mut dyn FnMut(_, _, _) -> _)
    }
}

/// What to do with two items. Each says whether the first was less.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Compare,
    SwapIfLess,
    Swap,
}

fn sort(count: usize, mut step: impl FnMut(usize, usize, Step) -> bool) {
    // Most lists are short.
    if count <= 24 {
        for mut at in 1..count {
            while at > 0 && step(at, at - 1, Step::SwapIfLess) {
                at -= 1;
            }
        }
        return;
    }
    let (mut start, mut end) = (count / 2, count);
    while end > 1 {
        if start > 0 {
            start -= 1;
        } else {
            end -= 1;
            step(0, end, Step::Swap);
        }
        let mut node = start;
        while 2 * node + 1 < end {
            let mut child = 2 * node + 1;
            child += usize::from(child + 1 < end && step(child, child + 1, Step::Compare));
            if !step(node, child, Step::SwapIfLess) {
                break;
            }
            node = child;
        }
    }
}

/// Sorts by a key that only equal items share, so that every way of sorting gives one order.
pub(crate) fn by_distinct_key<T: Copy>(items: &mut [T], key: impl Fn(&T) -> u64) {
    if crate::records::features::SPEED { items.sort_unstable_by_key(key) } else { by_key(items, key) }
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
