//! Spreads work over threads, each with a worker of its own.

use std::sync::Mutex;

/// Calls `work` on every item, in order but several at once, and gives the results in order.
/// The iterator may be lazy or endless: it is advanced by one thread at a time, as workers fall idle.
pub fn map<W: Send, T: Send, R: Send>(
    workers: &mut [W],
    items: impl IntoIterator<Item = T, IntoIter: Send>,
    work: impl Fn(&mut W, T) -> R + Sync,
) -> Vec<R> {
    let items = items.into_iter();
    let needed = items.size_hint().1.unwrap_or(usize::MAX).min(workers.len());
    let items = Mutex::new(items.enumerate().fuse());
    let next = || items.lock().ok()?.next();
    let drain =
        |worker: &mut W| std::iter::from_fn(next).map(|(index, item)| (index, work(worker, item))).collect();
    let Some((first, others)) = workers[..needed].split_first_mut() else { return Vec::new() };
    let mut results = std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |worker| {
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, || drain(worker)).ok()
        };
        let threads: Vec<_> = others.iter_mut().filter_map(spawn).collect();
        let mut results: Vec<(usize, R)> = drain(first);
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_each_item_is_done_once() {
        let mut done = [0; 4];
        let squares = map(&mut done, 0..1000u64, |done, item| {
            *done += 1;
            std::thread::yield_now();
            item * item
        });
        assert_eq!(squares, (0..1000).map(|item| item * item).collect::<Vec<u64>>());
        assert_eq!(done.iter().sum::<i32>(), 1000);
    }
}
