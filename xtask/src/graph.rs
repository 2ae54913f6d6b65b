//! Searches a graph whose edges a function gives, such as the calls between functions.

use std::collections::BTreeSet;

/// The `starts`, and all that `next` leads to from them in any number of steps.
pub fn reachable<T: Ord, Next: IntoIterator<Item = T>>(
    starts: impl IntoIterator<Item = T>,
    mut next: impl FnMut(&T) -> Next,
) -> BTreeSet<T> {
    let mut found = BTreeSet::new();
    let mut stack: Vec<T> = starts.into_iter().collect();
    while let Some(node) = stack.pop() {
        if !found.contains(&node) {
            stack.extend(next(&node));
            found.insert(node);
        }
    }
    found
}
