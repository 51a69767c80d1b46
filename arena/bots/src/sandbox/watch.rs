//! Kills a sandbox whose processes together exceed the memory or task limit.
//!
//! The kernel's memory rlimits are per process and count address space, of which a JVM or Node
//! reserves gigabytes. A cgroup would work, but few users may create one.

use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fs, io, thread};

use rustix::process::{Pid, PidfdFlags, Signal, pidfd_open, pidfd_send_signal};

/// The most processes and threads of one bot. A JVM has about 20, and more on many cores.
pub const TASK_LIMIT: u64 = 256;
/// The polling interval. A thread can fill about 100 MiB in this time.
const PERIOD: Duration = Duration::from_millis(50);
/// Above this size, the bot is made the OOM killer's first choice.
const LARGE_KIB: u64 = 64 << 10;

/// A thread that polls a sandbox until this handle is dropped.
pub struct Watch {
    excess: Arc<OnceLock<String>>,
    _stop: Sender<()>,
}

impl Watch {
    pub(super) fn start(bubblewrap: &Child, memory_mib: u32) -> io::Result<Self> {
        let id = bubblewrap.id();
        let handle = pidfd_open(Pid::from_child(bubblewrap), PidfdFlags::empty())?;
        let (stop, stopped) = channel();
        let excess = Arc::new(OnceLock::new());
        let watch = Self { excess: Arc::clone(&excess), _stop: stop };
        thread::Builder::new().spawn(move || {
            while stopped.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                if let Some(found) = find_excess(id, memory_mib) {
                    excess.get_or_init(|| found);
                    // Fails only if the sandbox has already exited.
                    _ = pidfd_send_signal(&handle, Signal::KILL);
                    return;
                }
            }
        })?;
        Ok(watch)
    }

    /// Why the sandbox was killed, if it was.
    pub fn excess(&self) -> Option<&str> {
        self.excess.get().map(String::as_str)
    }
}

fn find_excess(bubblewrap: u32, memory_mib: u32) -> Option<String> {
    let Some(processes) = processes_under(bubblewrap) else {
        return Some(format!("it had over {TASK_LIMIT} processes and threads"));
    };
    let resident_kib: u64 = processes.iter().map(|threads| resident_kib(threads)).sum();
    if resident_kib > LARGE_KIB {
        for thread in processes.iter().filter_map(|threads| threads.first()) {
            drop(fs::write(thread.join("oom_score_adj"), "1000"));
        }
    }
    let limit_kib = u64::from(memory_mib) << 10;
    // The exact sum takes milliseconds, so it is computed only when the estimate is over the limit.
    let exact_kib = || processes.iter().map(|threads| share_kib(threads)).sum::<u64>();
    (resident_kib > limit_kib && exact_kib() > limit_kib)
        .then(|| format!("it used over {memory_mib} MiB of memory"))
}

/// Each process's thread folders in `/proc`. Returns `None` if there are too many threads, which
/// the kernel allows only to a root that has entered a user namespace.
fn processes_under(first: u32) -> Option<Vec<Vec<PathBuf>>> {
    let mut processes = Vec::new();
    let mut tasks = 0;
    let mut unseen = vec![first.to_string()];
    while let Some(process) = unseen.pop() {
        let Ok(threads) = fs::read_dir(format!("/proc/{process}/task")) else { continue };
        let threads: Vec<_> = threads.flatten().map(|thread| thread.path()).collect();
        for thread in &threads {
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            unseen.extend(children.split_whitespace().map(str::to_owned));
        }
        tasks += threads.len() as u64;
        // Twice the limit, as tasks end and start while they are counted.
        if tasks > 2 * TASK_LIMIT {
            return None;
        }
        processes.push(threads);
    }
    Some(processes)
}

/// A process's memory, counting shared pages in full. Any live thread reports it.
fn resident_kib(threads: &[PathBuf]) -> u64 {
    let fields = ["RssAnon:", "RssShmem:", "VmPTE:", "VmSwap:"];
    threads.iter().find_map(|thread| sum_of(&thread.join("status"), &fields)).unwrap_or(0)
}

/// A process's proportional memory (PSS), so that a forked worker's pages do not count twice.
fn share_kib(threads: &[PathBuf]) -> u64 {
    let share = |thread: &PathBuf| {
        let pages = sum_of(&thread.join("smaps_rollup"), &["Pss_Anon:", "Pss_Shmem:", "SwapPss:"])?;
        Some(pages + sum_of(&thread.join("status"), &["VmPTE:"])?)
    };
    threads.iter().find_map(share).unwrap_or_else(|| resident_kib(threads))
}

/// Adds up lines such as `RssAnon: 120 kB`; `None` if the file has none of them.
fn sum_of(file: &Path, fields: &[&str]) -> Option<u64> {
    // A process's name, which is in its status, need not be UTF-8.
    let bytes = fs::read(file).ok()?;
    let value = |line: &str| {
        let rest = fields.iter().find_map(|field| line.strip_prefix(field))?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    String::from_utf8_lossy(&bytes).lines().filter_map(value).reduce(|sum, kib| sum + kib)
}
