//! Spreads work over threads, each with a worker of its own.

use std::sync::Mutex;

/// Calls `work` on every item, in order but several at once, and keeps nothing of them.
/// The iterator may be lazy or endless: it is advanced by one thread at a time, as workers fall idle.
pub fn for_each<W: Send, T: Send>(
    workers: &mut [W],
    items: impl IntoIterator<Item = T, IntoIter: Send>,
    work: impl Fn(&mut W, T) + Sync,
) {
    let items = items.into_iter();
    let needed = items.size_hint().1.unwrap_or(usize::MAX).min(workers.len());
    let items = Mutex::new(items.fuse());
    let next = || items.lock().ok()?.next();
    let drain = |worker: &mut W| std::iter::from_fn(next).for_each(|item| work(worker, item));
    let Some((first, others)) = workers[..needed].split_first_mut() else { return };
    std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |worker| {
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, || drain(worker)).ok()
        };
        let threads: Vec<_> = others.iter_mut().filter_map(spawn).collect();
        drain(first);
        for thread in threads {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}

/// The same, and gives the results in order.
pub fn map<W: Send, T: Send, R: Send>(
    workers: &mut [W],
    items: impl IntoIterator<Item = T, IntoIter: Send>,
    work: impl Fn(&mut W, T) -> R + Sync,
) -> Vec<R> {
    let results = parking_lot::Mutex::new(Vec::new());
    for_each(workers, items.into_iter().enumerate(), |worker, (index, item)| {
        let result = work(worker, item);
        results.lock().push((index, result));
    });
    let mut results = results.into_inner();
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
