//! The threads that a fit runs on.

use std::cell::RefCell;
use std::rc::Rc;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;

thread_local! {
    /// The last pool that this thread asked for, and the process that built it. Starting threads
    /// takes longer than a small fit.
    static POOL: RefCell<Option<(u32, Rc<ThreadPool>)>> = const { RefCell::new(None) };
}

/// Runs `work` on this many threads, or on rayon's current pool.
pub(crate) fn install<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    match threads {
        None | Some(1) => work(),
        Some(threads) => pool(threads)?.install(work),
    }
}

/// Runs `work` on each item and keeps their order. One thread is the caller's own.
pub(crate) fn map<T: Send, R: Send>(
    threads: Option<usize>,
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R, Error> + Sync,
) -> Result<Vec<R>, Error> {
    let items: Vec<T> = items.into_iter().collect();
    if threads == Some(1) || items.len() < 2 {
        return items.into_iter().map(work).collect();
    }
    // Every item is run, so that the error too is the one that a single thread would meet.
    let results: Vec<_> = items.into_par_iter().with_max_len(1).map(&work).collect();
    results.into_iter().collect()
}

fn pool(threads: usize) -> Result<Rc<ThreadPool>, Error> {
    let process = std::process::id();
    let pool = match POOL.take() {
        Some((owner, pool)) if owner == process && pool.current_num_threads() == threads => pool,
        stale => {
            // A forked process has none of its parent's threads, so it must not touch their pool.
            std::mem::forget(stale.filter(|&(owner, _)| owner != process));
            let built = ThreadPoolBuilder::new().num_threads(threads).build();
            Rc::new(built.map_err(|cause| Error::Threads { threads, cause: cause.to_string() })?)
        }
    };
    POOL.set(Some((process, Rc::clone(&pool))));
    Ok(pool)
}
