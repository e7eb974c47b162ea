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
        let busy = placement::current();
        let helper = move |worker| {
            placement::leave(busy);
            work(worker)
        };
        let spawn = |worker| std::thread::Builder::new().spawn_scoped(scope, move || helper(worker)).ok();
        let threads: Vec<_> = workers.filter_map(spawn).collect();
        if !threads.is_empty() {
            std::thread::yield_now();
        }
        let mut results = own.map(work).unwrap_or_default();
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(i, _)| i);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Linux often queues a new thread behind its parent and moves it only some milliseconds later, which
/// is as long as a whole solve. So the parent yields once, and the thread moves itself.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod placement {
    pub fn current() -> Option<usize> {
        // SAFETY: it takes no argument and changes nothing.
        usize::try_from(unsafe { libc::sched_getcpu() })
            .ok()
            .filter(|&core| core < libc::CPU_SETSIZE as usize)
    }

    /// Moves this thread off the `busy` core if it can, and then lets it run anywhere again.
    pub fn leave(busy: Option<usize>) {
        let Some(busy) = busy.filter(|_| current() == busy) else { return };
        let size = size_of::<libc::cpu_set_t>();
        // SAFETY: a set is plain bits, `busy` is within it, and each call is given its true size.
        unsafe {
            let mut allowed: libc::cpu_set_t = std::mem::zeroed();
            if libc::sched_getaffinity(0, size, &mut allowed) == 0 {
                let mut others = allowed;
                libc::CPU_CLR(busy, &mut others);
                libc::sched_setaffinity(0, size, &others);
                libc::sched_setaffinity(0, size, &allowed);
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod placement {
    pub fn current() -> Option<usize> {
        None
    }

    pub fn leave(_: Option<usize>) {}
}
