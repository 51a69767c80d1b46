//! Playing a folder's missing matches on several threads.

use std::num::NonZero;
use std::slice::Iter;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::error::Result;
use crate::folder::Folder;
use crate::play::MatchRunner;
use crate::record::Record;
use crate::schedule::{Fixture, Shard, fixtures};
use crate::sprt::SequentialTest;

/// How a tournament is run on this machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// How many matches are played at once; by default, one for each core.
    pub jobs: NonZero<usize>,
    /// Which of the matches are played.
    pub shard: Shard,
    /// Whether the bots that have a folder run in a sandbox, as they do by default. The program must
    /// then have called [`enter_sandbox_if_asked`](bitstep_bots::enter_sandbox_if_asked).
    pub is_sandboxed: bool,
    /// The date for the replays, as RFC 3339.
    pub date: String,
    /// This program's version, for the replays.
    pub build: String,
}

impl Default for Run {
    fn default() -> Self {
        let jobs = thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        Self {
            jobs,
            shard: Shard::WHOLE,
            is_sandboxed: true,
            date: String::new(),
            build: String::new(),
        }
    }
}

/// How far a run has come, in matches of its shard.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Matches with a result, from this run or an earlier one.
    pub played: usize,
    /// All matches of the shard.
    pub planned: usize,
}

impl Folder {
    /// Plays the matches that have no result yet, until `is_interrupted` or the SPRT decides.
    /// `progress` is called at the start and after each match.
    ///
    /// # Errors
    ///
    /// If the plan cannot be played, a file cannot be written, or this machine cannot start a bot
    /// or a thread.
    pub fn play(
        &mut self,
        run: &Run,
        is_interrupted: impl Fn() -> bool + Sync,
        mut progress: impl FnMut(Progress),
    ) -> Result<()> {
        // The workers get copies, because this thread changes `self` while they play.
        let plan = self.plan.clone();
        let games = self.games.clone();
        let folder = self.path.clone();
        let rules = plan.rules(&games)?;
        let sandbox = if run.is_sandboxed { plan.sandbox(&folder)? } else { None };
        let runner = MatchRunner {
            plan: &plan,
            rules,
            players: plan.players(rules)?,
            date: &run.date,
            build: &run.build,
            folder: &folder,
            sandbox: sandbox.map(Arc::new),
        };

        let mut missing = fixtures(&plan);
        missing.retain(|fixture| run.shard.holds(fixture));
        let planned = missing.len();
        missing.retain(|fixture| !self.records.contains_key(&fixture.number));
        let mut played = planned - missing.len();
        progress(Progress { played, planned });

        let mut test = SequentialTest::new(&plan);
        let mut is_decided =
            |folder: &Self| test.as_mut().is_some_and(|test| test.advance(&folder.records));
        let is_done = AtomicBool::new(is_decided(self));
        let is_stopped = || is_done.load(Ordering::Relaxed) || is_interrupted();
        let queue = Mutex::new(missing.iter());
        thread::scope(|scope| {
            let (sender, results) = channel();
            for _ in 0..run.jobs.get().min(missing.len()) {
                let sender = sender.clone();
                let worker = || work(&runner, &queue, &is_stopped, sender);
                thread::Builder::new().spawn_scoped(scope, worker)?;
            }
            // The channel closes when the last worker drops its sender.
            drop(sender);
            let outcome = results.into_iter().try_for_each(|record| {
                self.append(record?)?;
                if is_decided(self) {
                    is_done.store(true, Ordering::Relaxed);
                }
                played += 1;
                progress(Progress { played, planned });
                Ok(())
            });
            // After an error, the scope would otherwise wait for the workers' matches to end.
            is_done.store(true, Ordering::Relaxed);
            outcome
        })
    }
}

/// Plays matches from the queue, until it is empty, the run is stopped or the receiver is dropped.
fn work(
    runner: &MatchRunner,
    queue: &Mutex<Iter<Fixture>>,
    is_stopped: &impl Fn() -> bool,
    results: Sender<Result<Record>>,
) {
    let next_fixture = || queue.lock().ok()?.next();
    while let Some(fixture) = next_fixture()
        && !is_stopped()
    {
        if let Some(result) = runner.play(fixture, is_stopped).transpose()
            && results.send(result).is_err()
        {
            return;
        }
    }
}
