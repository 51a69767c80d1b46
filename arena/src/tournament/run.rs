//! Playing a folder's missing matches on several threads.

use std::num::NonZero;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::thread;

use super::play::Court;
use super::schedule::Fixture;
use super::sprt::Sequence;
use super::{Folder, Result, Shard};

/// How a tournament is run on this machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// How many matches are played at once; by default, one for each core.
    pub jobs: NonZero<usize>,
    /// Which of the matches are played.
    pub shard: Shard,
    /// The date for the replays, as RFC 3339.
    pub date: String,
    /// This program's version, for the replays.
    pub build: String,
}

impl Default for Run {
    fn default() -> Self {
        let jobs = thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        let (date, build) = Default::default();
        Self { jobs, shard: Shard::WHOLE, date, build }
    }
}

/// How far a run has come, in matches of its shard.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Those with a result, from this run or an earlier one.
    pub played: usize,
    /// All.
    pub planned: usize,
}

impl Folder {
    /// Plays the matches that have no result yet, until `is_interrupted` or the SPRT decides.
    /// `progress` is called at the start and after each.
    pub fn play(
        &mut self,
        run: &Run,
        is_interrupted: impl Fn() -> bool + Sync,
        mut progress: impl FnMut(Progress),
    ) -> Result<()> {
        let (plan, games, folder) = (self.plan.clone(), self.games.clone(), self.path.clone());
        let rules = plan.rules(&games)?;
        let court =
            Court { plan: &plan, rules, players: plan.players(rules)?, run, folder: &folder };
        let mut missing: Vec<Fixture> = plan.fixtures();
        missing.retain(|fixture| run.shard.holds(fixture));
        let planned = missing.len();
        missing.retain(|fixture| !self.records.contains_key(&fixture.number));
        let mut played = planned - missing.len();
        progress(Progress { played, planned });

        let mut sequence = Sequence::new(&plan);
        let mut is_decided =
            |folder: &Self| sequence.as_mut().is_some_and(|it| it.follow(&folder.records));
        let is_enough = AtomicBool::new(is_decided(self));
        let is_stopped = || is_enough.load(Ordering::Relaxed) || is_interrupted();
        let queue = Mutex::new(missing.iter());
        let next = || queue.lock().ok()?.next().filter(|_| !is_stopped());
        thread::scope(|scope| {
            let (sender, results) = channel();
            for _ in 0..run.jobs.get().min(missing.len()) {
                let (sender, court, next, is_stopped) =
                    (sender.clone(), &court, &next, &is_stopped);
                let work = move || {
                    std::iter::from_fn(next)
                        .all(|it| sender.send(court.play(it, is_stopped)).is_ok())
                };
                thread::Builder::new().spawn_scoped(scope, work)?;
            }
            drop(sender);
            let taken = results.into_iter().filter_map(Result::transpose).try_for_each(|record| {
                self.append(record?)?;
                is_enough.fetch_or(is_decided(self), Ordering::Relaxed);
                played += 1;
                progress(Progress { played, planned });
                Ok(())
            });
            is_enough.store(true, Ordering::Relaxed);
            taken
        })
    }
}
