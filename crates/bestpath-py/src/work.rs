//! Runs Rust code without the GIL. No thread outlives its call, so a process can fork at any time after.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use bestpath_base::{memory, threads};
use bestpath_io::read::ReadOptions;
use pyo3::prelude::*;

use crate::errors::raise;

/// An exact method solves a grid of this size so quickly that it need not be interruptible.
pub const FEW_CELLS: usize = 1 << 18;

/// Does `work` on this thread. A panic becomes an ordinary exception.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    // Rust aborts if a small allocation fails, so check that Python has left some memory free.
    memory::check(0).map_err(raise)?;
    py.detach(|| catch_unwind(AssertUnwindSafe(work))).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        raise(bestpath::Error::Internal(text.unwrap_or("a panic").into()))
    })
}

/// Does `work` on another thread, while this one runs Python's signal handlers. If a handler raises, as
/// on Ctrl-C, the cancel flag that `work` receives is set and the exception is returned.
pub fn interruptible<T: Send>(py: Python, work: impl FnOnce(&AtomicBool) -> T + Send) -> PyResult<T> {
    const POLL: Duration = Duration::from_millis(50);
    let cancel = &AtomicBool::new(false);
    detached(py, || {
        std::thread::scope(|scope| {
            let (running, ended) = channel::<()>();
            let worker = threads::spawn(scope, move || {
                let _running = running;
                work(cancel)
            })
            .map_err(raise)?;
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                // Attaching fails once the interpreter is shutting down.
                let signals = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
                signals.inspect_err(|_| cancel.store(true, Relaxed))?;
            }
            Ok(worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    })?
}

thread_local! {
    /// When this thread last ran Python's signal handlers during a read.
    static LAST_POLL: Cell<Instant> = Cell::new(Instant::now());
    /// The exception with which a signal handler stopped this thread's read.
    static INTERRUPTION: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// Runs `read` without the GIL, with options that cancel it when a signal handler raises, as that of
/// Ctrl-C does. It stays on this thread, because starting another would slow the reading of small files.
pub fn interruptible_read<T: Send>(
    py: Python,
    options: &ReadOptions,
    read: impl FnOnce(&ReadOptions) -> T + Send,
) -> PyResult<T> {
    let options = ReadOptions { is_cancelled: Some(is_interrupted), ..options.clone() };
    LAST_POLL.set(Instant::now());
    let result = detached(py, || read(&options));
    INTERRUPTION.take().map_or(result, Err)
}

fn is_interrupted() -> bool {
    // Each poll waits for the GIL, which another thread may hold for some milliseconds.
    const POLL: Duration = Duration::from_millis(100);
    let is_raised = || INTERRUPTION.with_borrow(Option::is_some);
    if !is_raised() && LAST_POLL.get().elapsed() >= POLL {
        INTERRUPTION.set(Python::try_attach(|py| py.check_signals().err()).flatten());
        LAST_POLL.set(Instant::now());
    }
    is_raised()
}
