//! Sharing jobs between threads that live only as long as the call, so that a process can fork
//! between solves.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Runs `job` on every item, and returns the results in order. There is one thread for each of the
/// `workers`, and the first is the caller's. A thread that cannot start leaves its share to the others.
pub(super) fn map<W: Send, I: Sync, R: Send>(
    workers: &mut [W],
    items: &[I],
    job: impl Fn(&mut W, &I) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work = |worker: &mut W| -> Vec<(usize, R)> {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&i| i < items.len());
        std::iter::from_fn(claim).map(|i| (i, job(worker, &items[i]))).collect()
    };
    let mut results = std::thread::scope(|scope| {
        let mut workers = workers.iter_mut().take(items.len());
        let own = workers.next();
        let spawn = |worker| std::thread::Builder::new().spawn_scoped(scope, || work(worker)).ok();
        let threads: Vec<_> = workers.filter_map(spawn).collect();
        let mut results = own.map(work).unwrap_or_default();
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(i, _)| i);
    results.into_iter().map(|(_, result)| result).collect()
}
