//! One match of a tournament, with its replay and its bots' logs.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;

use bitstep_core::{InputError, Player, Rules, Setup, Simulation};
use bitstep_replays::{Ending, Header, Reason, Recorder};

use crate::error::{Result, at, refusal};
use crate::layout::{log_name, replay_name};
use crate::plan::Plan;
use crate::record::Record;
use crate::schedule::Fixture;
use bitstep_arena::{Fault, LocalMatch, Seat};
use bitstep_bots::{Bot, LogSink, Options, Sandbox};

/// The default limit, as a game may never end: 4.6 hours at 60 frames a second.
const FRAME_LIMIT: u32 = 1_000_000;

/// Plays the matches of a run, and holds what they all share.
pub struct MatchRunner<'a> {
    pub plan: &'a Plan,
    pub rules: &'a Rules,
    /// Indexed by entrant.
    pub players: Vec<Seat>,
    /// `date` and `build` go into the replays' headers.
    pub date: &'a str,
    pub build: &'a str,
    pub folder: &'a Path,
    /// For the bots that have a folder.
    pub sandbox: Option<Arc<Sandbox>>,
}

impl MatchRunner<'_> {
    /// Plays one match. If it is stopped, returns `None` and leaves no file.
    pub fn play(&self, fixture: &Fixture, is_stopped: impl Fn() -> bool) -> Result<Option<Record>> {
        let mut setup = self.plan.setup.with_seed(fixture.seed);
        let unpicked = self.rules.start(&setup).map_err(refusal)?;
        let seats = 0..unpicked.seats();
        let mut players = Vec::new();
        for seat in seats.clone() {
            players.push(self.player(fixture, &setup, seat)?);
        }
        for (seat, player) in seats.clone().zip(&mut players) {
            if let Some(pick) = wait_for_pick(&mut **player, &unpicked, &is_stopped) {
                self.rules.pick(&mut setup, seat, pick).map_err(refusal)?;
            }
        }
        let start = self.rules.start(&setup).map_err(refusal)?;
        let mut game = LocalMatch::new(start, self.plan.frames.or(Some(FRAME_LIMIT)));

        let path = self.folder.join(replay_name(fixture.number));
        let file = BufWriter::new(File::create(&path).map_err(at(&path))?);
        let header = self.header(fixture, setup);
        let mut recorder = Recorder::new(file, &header, game.current()).map_err(at(&path))?;
        let mut faults = Vec::new();
        let mut crash = None;
        while !game.is_over() && crash.is_none() {
            if is_stopped() {
                // The players and the recorder hold the files open.
                drop(players);
                drop(recorder);
                for seat in seats {
                    drop(fs::remove_file(self.log_path(fixture, seat)));
                }
                drop(fs::remove_file(path));
                return Ok(None);
            }
            let ask = |seat, state: &Simulation, due| {
                let reply = players[usize::from(seat)].input(state, due);
                if let Some(fault) = Fault::in_reply(&reply, seat, state) {
                    faults.push(fault);
                }
                reply
            };
            match game.step(ask) {
                Ok(true) => recorder.record(game.current()).map_err(at(&path))?,
                Ok(false) => {}
                Err(InputError::Crashed(panic)) => {
                    recorder.record_crash(&panic).map_err(at(&path))?;
                    crash = Some(panic);
                }
                Err(error) => return Err(refusal(error)),
            }
        }

        let last = game.current();
        let standing = last.standing();
        for player in &mut players {
            player.finish(last);
        }
        let reason = if standing.finished { Reason::Finished } else { Reason::FrameLimit };
        let ending = crash.as_deref().map_or(Ending::new(reason), Ending::of_crash);
        let mut file = recorder.finish(&ending).map_err(at(&path))?;
        file.flush().map_err(at(&path))?;
        Ok(Some(Record {
            number: fixture.number,
            seed: fixture.seed,
            entrants: fixture.entrants.clone(),
            frames: last.frame(),
            checksum: last.checksum().to_string(),
            scores: standing.scores.iter().map(|score| score.to_f64()).collect(),
            places: standing.places,
            finished: standing.finished,
            faults,
            crash: crash.map(|crash| crash.to_string()),
            logs: seats.filter(|&seat| self.log_path(fixture, seat).exists()).collect(),
        }))
    }

    fn player(&self, fixture: &Fixture, setup: &Setup, seat: u8) -> Result<Box<dyn Player>> {
        let entrant = fixture.entrants[usize::from(seat)];
        let who = &self.players[entrant];
        if let Some(player) = who.player(self.rules, seat, setup.seed).map_err(refusal)? {
            return Ok(player);
        }
        let folder = self.plan.entrants[entrant].folder.clone();
        let sandbox = self.sandbox.clone().filter(|_| folder.is_some());
        let options = Options { folder, sandbox, in_real_time: false, ..self.plan.bots.clone() };
        let log = log_to(self.log_path(fixture, seat));
        Ok(Box::new(Bot::start(who, &options, (self.rules, setup), seat, log)?))
    }

    fn header(&self, fixture: &Fixture, setup: Setup) -> Header {
        let mut header = Header::new(setup);
        header.names =
            fixture.entrants.iter().map(|&entrant| self.name_in_replay(entrant)).collect();
        header.date = self.date.to_owned();
        header.build = self.build.to_owned();
        header
    }

    /// An entrant with no folder is named by its command, so a replay shows only the label.
    fn name_in_replay(&self, index: usize) -> String {
        let entrant = &self.plan.entrants[index];
        if entrant.folder.is_some() { entrant.name.clone() } else { self.players[index].label() }
    }

    fn log_path(&self, fixture: &Fixture, seat: u8) -> PathBuf {
        self.folder.join(log_name(fixture.number, seat))
    }
}

/// `None` if the player picks nothing, or the run is stopped first.
fn wait_for_pick(
    player: &mut dyn Player,
    unpicked: &Simulation,
    is_stopped: impl Fn() -> bool,
) -> Option<serde_json::Value> {
    loop {
        if let Poll::Ready(pick) = player.pick(unpicked) {
            return pick;
        }
        if is_stopped() {
            return None;
        }
    }
}

/// Logs to a file that is created on the first line. Write errors are ignored: the replay is on the
/// same disk, and reports them.
fn log_to(path: PathBuf) -> LogSink {
    drop(fs::remove_file(&path));
    let mut file = None;
    Box::new(move |line| {
        if let Ok(file) = file.get_or_insert_with(|| File::create(&path).map(BufWriter::new)) {
            drop(writeln!(file, "{line}"));
        }
    })
}
