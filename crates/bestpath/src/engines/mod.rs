//! The algorithms, one to a module. None of them knows the planner or a caller.

pub(crate) mod dijkstra;
pub(crate) mod parity;
pub(crate) mod rows;

/// Runs two jobs: side by side if `parallel` and a thread can be had, and else one after the other.
fn join<A, B: Send>(parallel: bool, first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    // A thread that cannot start drops its closure, so the job waits outside it.
    let waiting = std::sync::Mutex::new(Some(second));
    let run_second = || waiting.lock().ok()?.take().map(|job| job());
    std::thread::scope(|scope| {
        let thread =
            parallel.then(|| std::thread::Builder::new().spawn_scoped(scope, run_second).ok()).flatten();
        let a = first();
        let b = match thread {
            Some(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            None => run_second(),
        };
        (a, b.expect("the job is taken exactly once"))
    })
}
