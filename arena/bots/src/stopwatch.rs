//! The time that a bot is charged: our wait, minus the time that it spent waiting for a free core.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

/// However busy the machine is, we wait at most this multiple of a limit.
const MOST_EXTENSION: u32 = 20;
/// A longer gap between two polls means that we were suspended, or the match was paused.
const LONGEST_LAP: Duration = Duration::from_millis(100);
/// The most threads of a bot that are sampled.
const THREAD_LIMIT: usize = 256;

pub struct Stopwatch {
    process: Option<u32>,
    looked_at: Instant,
    /// The wait for the last request.
    waited: Duration,
    /// The wait for all requests.
    total: Duration,
    at_start: Usage,
    /// Sampled shortly before the last request. Sampling at every request would be too slow.
    recent: Usage,
    recent_at: Instant,
}

/// Linux's scheduler statistics. On other systems they stay zero, so the whole wait is charged.
#[derive(Clone, Copy, Default)]
struct Usage {
    running: Duration,
    /// Time spent runnable, but with no core free.
    queued: Duration,
}

impl Stopwatch {
    /// Starts timing, as if a request had just been sent.
    pub fn start(process: Option<u32>) -> Self {
        let now = Instant::now();
        let usage = Usage::of(process);
        Self {
            process,
            looked_at: now,
            waited: Duration::ZERO,
            total: Duration::ZERO,
            at_start: usage,
            recent: usage,
            recent_at: now,
        }
    }

    /// Starts timing a request that has this limit.
    pub fn ask(&mut self, limit: Option<Duration>) {
        if limit.is_some_and(|limit| self.recent_at.elapsed() > limit / 10) {
            self.recent_at = Instant::now();
            self.recent = Usage::of(self.process);
        }
        self.looked_at = Instant::now();
        self.waited = Duration::ZERO;
    }

    /// Adds the time since the request, or since the last lap.
    pub fn lap(&mut self) {
        let before = std::mem::replace(&mut self.looked_at, Instant::now());
        let lap = (self.looked_at - before).min(LONGEST_LAP);
        self.waited += lap;
        self.total += lap;
    }

    /// The wait for the last request, with nothing deducted.
    pub fn waited(&self) -> Duration {
        self.waited
    }

    /// The CPU time that the bot has used, as of a recent request.
    pub fn running(&self) -> Duration {
        self.recent.since(self.at_start).running
    }

    pub fn answer_is_over(&self, limit: Duration) -> bool {
        self.is_over(self.waited, self.recent, limit)
    }

    pub fn total_is_over(&self, limit: Duration) -> bool {
        self.is_over(self.total, self.at_start, limit)
    }

    fn is_over(&self, waited: Duration, before: Usage, limit: Duration) -> bool {
        if waited <= limit {
            return false;
        }
        if waited / MOST_EXTENSION > limit {
            return true;
        }
        Usage::of(self.process).since(before).charge(waited) > limit
    }
}

impl Usage {
    /// Sums over a process and its descendants. Our own thread's queueing counts too, as it delays
    /// our reading.
    fn of(process: Option<u32>) -> Self {
        let own = Self::of_thread(Path::new("/proc/thread-self")).unwrap_or_default();
        let mut sum = Self { running: Duration::ZERO, ..own };
        let mut processes = Vec::from_iter(process.map(|id| id.to_string()));
        let mut threads = 0;
        while let Some(process) = processes.pop() {
            let Ok(tasks) = fs::read_dir(format!("/proc/{process}/task")) else { continue };
            for task in tasks.flatten().take(THREAD_LIMIT - threads) {
                let task = task.path();
                let usage = Self::of_thread(&task).unwrap_or_default();
                sum.running += usage.running;
                sum.queued += usage.queued;
                let children = fs::read_to_string(task.join("children")).unwrap_or_default();
                processes.extend(children.split_whitespace().map(str::to_owned));
                threads += 1;
            }
        }
        sum
    }

    fn of_thread(folder: &Path) -> Option<Self> {
        let text = fs::read_to_string(folder.join("schedstat")).ok()?;
        let mut times = text.split(' ').map(|nanos| nanos.parse().ok().map(Duration::from_nanos));
        Some(Self { running: times.next()??, queued: times.next()?? })
    }

    fn since(self, before: Self) -> Self {
        let running = self.running.saturating_sub(before.running);
        Self { running, queued: self.queued.saturating_sub(before.queued) }
    }

    /// The part of `waited` to charge. A bot that crowds the cores with its own threads is charged
    /// for their running time.
    fn charge(self, waited: Duration) -> Duration {
        waited.saturating_sub(self.queued).max(self.running).min(waited)
    }
}

#[test]
fn only_waiting_for_a_core_is_excused() {
    let charge = |running, queued| {
        let [running, queued, waited] = [running, queued, 100].map(Duration::from_millis);
        Usage { running, queued }.charge(waited).as_millis()
    };
    let (sleeper, starved, crowder) = (charge(0, 0), charge(20, 70), charge(200, 600));
    assert_eq!((sleeper, starved, crowder), (100, 30, 100));
}
