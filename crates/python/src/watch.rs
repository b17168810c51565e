//! Runs a fit without the interpreter lock, while Ctrl-C and Python's exceptions still get through.

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use momfit::{Observer, Progress};
use pyo3::prelude::*;

use crate::value_error;

/// How often signals are looked at. Each look may wait 5 ms for a busy interpreter's lock.
const POLL: Duration = Duration::from_millis(100);

/// The first Python exception of a fit, which cancels it and is then raised.
pub struct Watch {
    failure: OnceLock<PyErr>,
    caller: ThreadId,
    polled: Mutex<Instant>,
    on_progress: Option<Py<PyAny>>,
}

impl Watch {
    pub fn new(on_progress: Option<Py<PyAny>>) -> Self {
        let (caller, polled) = (thread::current().id(), Mutex::new(Instant::now()));
        Self { failure: OnceLock::new(), caller, polled, on_progress }
    }

    /// Calls into Python, unless something has failed already.
    pub fn call<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if self.failure.get().is_some() {
            return None;
        }
        Python::attach(|py| call(py).map_err(|error| drop(self.failure.set(error))).ok())
    }

    /// Does `work`, which reports to this watch, on `threads` threads.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        threads: Option<usize>,
        work: impl FnOnce() -> Result<T, momfit::Error> + Send,
    ) -> PyResult<T> {
        // After a failure a loss or norm answers with placeholders, which need not obey its laws.
        let work = || panic::catch_unwind(AssertUnwindSafe(work));
        let outcome = py.detach(|| if threads == Some(1) { work() } else { self.wait_for(work) });
        match (self.failure.get(), outcome) {
            (Some(failure), _) => Err(failure.clone_ref(py)),
            (None, Ok(result)) => result.map_err(value_error),
            (None, Err(payload)) => panic::resume_unwind(payload),
        }
    }

    /// Only the caller's thread can see signals, so it must not sleep inside a thread pool.
    fn wait_for<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(move || sender.send(work()));
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(outcome) => return outcome,
                    Err(RecvTimeoutError::Timeout) => self.check_signals(),
                    Err(RecvTimeoutError::Disconnected) => unreachable!("panics are caught"),
                }
            }
        })
    }

    fn check_signals(&self) {
        self.call(|py| py.check_signals());
    }

    fn poll_is_due(&self) -> bool {
        let mut polled = self.polled.lock().expect("nothing panics while it holds the time");
        let due = polled.elapsed() >= POLL;
        if due {
            *polled = Instant::now();
        }
        due
    }
}

impl Observer for Watch {
    fn observe(&self, progress: &Progress<'_>) -> ControlFlow<()> {
        if thread::current().id() == self.caller && self.poll_is_due() {
            self.check_signals();
        }
        if let (Some(show), &Progress::Stage { name, done, total }) = (&self.on_progress, progress)
        {
            self.call(|py| show.call1(py, (name, done, total)));
        }
        if self.failure.get().is_none() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}
