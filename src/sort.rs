//! One sort for all the lists that are short or rarely sorted. The standard library's is compiled
//! anew for each use, at several kilobytes of wasm a time.

use std::cmp::Ordering;

pub(crate) trait Sort<T> {
    /// Sorts by a key, which is computed once for each item. Equals keep their order.
    fn sort_on<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Sort<T> for Vec<T> {
    fn sort_on<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<_> = self.iter().map(key).collect();
        let order = order(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
        let mut items: Vec<_> = self.drain(..).map(Some).collect();
        self.extend(order.into_iter().filter_map(|position| items[position].take()));
    }
}

#[inline(never)]
fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..len).collect();
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order
}
