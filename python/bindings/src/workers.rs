//! Distributes jobs among the calling thread and a thread pool.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use pyo3::PyResult;
use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

use crate::errors::{lock, value_error};

const MOST_THREADS: i64 = 256;
/// How long an idle thread spins, because waking a sleeping one can take as long as a whole step.
const SPIN_TIME: Duration = Duration::from_micros(200);

pub struct Workers {
    /// All threads but the calling one, which works too and so need not be woken.
    pool: Option<ThreadPool>,
    /// The id of the process that owns the pool. A forked child has none of its threads.
    process: u32,
}

impl Workers {
    pub fn new(threads: i64) -> PyResult<Self> {
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(value_error(format!(
                "threads is {threads}; it must be 1 to {MOST_THREADS}"
            )));
        }
        let pool = match threads as usize - 1 {
            0 => None,
            more => Some(ThreadPoolBuilder::new().num_threads(more).build().map_err(value_error)?),
        };
        Ok(Self { pool, process: std::process::id() })
    }

    pub fn threads(&self) -> usize {
        1 + self.pool.as_ref().map_or(0, ThreadPool::current_num_threads)
    }

    /// Runs the jobs, and returns an error if any of them fails.
    pub fn run<Job: Send>(
        &self,
        mut jobs: impl ExactSizeIterator<Item = Job>,
        work: impl Fn(Job) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        let Some(pool) = self.pool.as_ref().filter(|_| self.process == std::process::id()) else {
            return jobs.try_for_each(work);
        };
        let queues = Queues::deal(jobs, self.threads());
        let outcome = Mutex::new(Ok(()));
        let work_as = |thread: usize| {
            while let Some(job) = queues.take(thread) {
                if let Err(error) = work(job) {
                    *lock(&outcome) = Err(error);
                }
            }
        };
        let busy = AtomicUsize::new(pool.current_num_threads());
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| {
                work_as(thread.index() + 1);
                busy.fetch_sub(1, Ordering::Release);
            });
            pool.spawn_broadcast(|_| spin_until(|| rayon::yield_now() == Some(Yield::Executed)));
            work_as(0);
            spin_until(|| busy.load(Ordering::Acquire) == 0);
        });
        std::mem::replace(&mut lock(&outcome), Ok(()))
    }
}

/// Spins until `is_done`, or for at most [`SPIN_TIME`].
fn spin_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() && start.elapsed() < SPIN_TIME {
        std::thread::yield_now();
    }
}

/// A job queue for each thread. A thread gets the same jobs in every step, so their data stays in
/// its cache.
struct Queues<Job>(Vec<Mutex<VecDeque<Job>>>);

impl<Job> Queues<Job> {
    fn deal(mut jobs: impl ExactSizeIterator<Item = Job>, threads: usize) -> Self {
        let each = jobs.len().div_ceil(threads);
        Self((0..threads).map(|_| Mutex::new(jobs.by_ref().take(each).collect())).collect())
    }

    /// The thread's own next job, or else one stolen from the back of another queue.
    fn take(&self, thread: usize) -> Option<Job> {
        let own = lock(&self.0[thread]).pop_front();
        own.or_else(|| self.0.iter().find_map(|queue| lock(queue).pop_back()))
    }
}
