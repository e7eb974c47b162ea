//! Runs Rust code without the GIL. No thread outlives its call, so a process can fork at any time after.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread::Builder;
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::raise;

/// Does `work` on this thread. A panic becomes an ordinary exception.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    py.detach(|| catch_unwind(AssertUnwindSafe(work))).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        raise(bestpath::Error::Internal(text.unwrap_or("a panic").into()))
    })
}

/// Does `work` on another thread, while this one runs Python's signal handlers. If one raises, as
/// that of Ctrl-C does, the flag is set and the exception is returned.
pub fn interruptible<T: Send>(py: Python, work: impl FnOnce(&AtomicBool) -> T + Send) -> PyResult<T> {
    const POLL: Duration = Duration::from_millis(50);
    let cancel = &AtomicBool::new(false);
    detached(py, || {
        std::thread::scope(|scope| {
            let (running, ended) = channel::<()>();
            let worker = Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                work(cancel)
            })?;
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                // Attaching fails once the interpreter is shutting down.
                let signals = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
                signals.inspect_err(|_| cancel.store(true, Relaxed))?;
            }
            Ok(worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    })?
}

/// Calls `job` on each of `0..count`, on up to `threads` threads. Of several errors it returns the
/// one with the lowest index, as a loop would.
pub fn in_parallel<T: Send, E: Send>(
    count: usize,
    threads: usize,
    job: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let next = AtomicUsize::new(0);
    let work = || {
        let indexes =
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < count);
        indexes
            .map(|index| (index, job(index).inspect_err(|_| next.store(count, Relaxed))))
            .collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        // Where the system refuses a thread, the others do its share.
        let others: Vec<_> =
            (1..threads).map_while(|_| Builder::new().spawn_scoped(scope, work).ok()).collect();
        let mut results = work();
        results.extend(
            others.into_iter().flat_map(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic))),
        );
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
