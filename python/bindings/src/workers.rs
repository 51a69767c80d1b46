//! Shares jobs out among the calling thread and some more.

use std::sync::Mutex;

use pyo3::PyResult;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::value_error;

const MOST_THREADS: i64 = 256;

pub struct Workers {
    /// All but the calling thread, which works too and so need not be woken.
    pool: Option<ThreadPool>,
    /// Whose threads they are. A forked process has none of them.
    process: u32,
}

impl Workers {
    pub fn new(threads: i64) -> PyResult<Self> {
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(value_error(format!("threads is {threads}; it must be 1 to {MOST_THREADS}")));
        }
        let pool = match threads as usize - 1 {
            0 => None,
            more => Some(ThreadPoolBuilder::new().num_threads(more).build().map_err(value_error)?),
        };
        Ok(Self { pool, process: std::process::id() })
    }

    /// Does every job, each on whichever thread is free, and gives an error if any had one.
    pub fn run<Job>(
        &self,
        mut jobs: impl Iterator<Item = Job> + Send,
        work: impl Fn(Job) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        let Some(pool) = self.pool.as_ref().filter(|_| self.process == std::process::id()) else {
            return jobs.try_for_each(work);
        };
        let jobs = Mutex::new(jobs);
        let outcome = Mutex::new(Ok(()));
        let take_job = || jobs.lock().expect("no job runs under this lock").next();
        let work_until_done = || {
            while let Some(job) = take_job() {
                if let Err(error) = work(job) {
                    *outcome.lock().expect("no job runs under this lock") = Err(error);
                }
            }
        };
        pool.in_place_scope(|scope| {
            for _ in 0..pool.current_num_threads() {
                scope.spawn(|_| work_until_done());
            }
            work_until_done();
        });
        outcome.into_inner().expect("no job runs under this lock")
    }
}
