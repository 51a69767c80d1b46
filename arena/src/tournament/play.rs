//! One match of a tournament, with its replay and its bots' logs.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::task::Poll;

use bitstep_core::{Player, Rules, Setup, Simulation};
use bitstep_replays::{Ending, Header, Reason, Recorder};
use serde::{Deserialize, Serialize};

use super::schedule::Fixture;
use super::{Plan, Result, Run, at, refusal};
use crate::bot::{Bot, LogSink, Options};
use crate::{Fault, LocalMatch, Seat};

/// A line of `results.jsonl`. Its lists are by seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    #[serde(rename = "match")]
    pub number: u32,
    pub seed: u64,
    pub entrants: Vec<usize>,
    pub frames: u32,
    pub checksum: String,
    pub scores: Vec<f64>,
    pub places: Vec<u8>,
    pub finished: bool,
    pub faults: Vec<Fault>,
    /// The seats that wrote a log.
    pub logs: Vec<u8>,
}

/// Unless another is given: 4.6 hours at 60 frames a second. A game may have no end of its own.
const FRAME_LIMIT: u32 = 1_000_000;

/// Within the tournament's folder.
pub fn replay_name(number: u32) -> String {
    format!("replays/{number:06}.bsr")
}

pub fn log_name(number: u32, seat: u8) -> String {
    format!("logs/{number:06}-seat{seat}.log")
}

impl Record {
    pub fn files(&self) -> impl Iterator<Item = String> {
        let logs = self.logs.iter().map(|&seat| log_name(self.number, seat));
        logs.chain([replay_name(self.number)])
    }

    pub fn is_of(&self, fixture: &Fixture) -> bool {
        let seats = fixture.entrants.len();
        let named = self.faults.iter().map(|fault| &fault.seat).chain(&self.logs);
        (self.seed, &self.entrants) == (fixture.seed, &fixture.entrants)
            && (self.scores.len(), self.places.len()) == (seats, seats)
            && named.into_iter().all(|&seat| usize::from(seat) < seats)
    }

    /// What an entrant took from another: 1 for a better place and ½ for the same, as a mean over
    /// their seats. `None` unless both played.
    pub fn points(&self, entrant: usize, other: usize) -> Option<f64> {
        let places = |of| self.seats_of(of).map(|seat| self.places[seat]);
        let duels = places(entrant).flat_map(|own| places(other).map(move |it| it.cmp(&own)));
        let (sum, count) = duels.fold((0, 0), |(sum, count), it| (sum + it as i32 + 1, count + 2));
        (count > 0).then(|| f64::from(sum) / f64::from(count))
    }

    pub fn seats_of(&self, entrant: usize) -> impl Iterator<Item = usize> {
        (0..self.entrants.len()).filter(move |&seat| self.entrants[seat] == entrant)
    }

    /// Each once, in order.
    pub fn table(&self) -> Vec<usize> {
        std::collections::BTreeSet::from_iter(self.entrants.iter().copied()).into_iter().collect()
    }
}

/// What all the matches of a run share.
pub struct Court<'a> {
    pub plan: &'a Plan,
    pub rules: &'a Rules,
    /// By entrant.
    pub players: Vec<Seat>,
    pub run: &'a Run,
    pub folder: &'a Path,
}

impl Court<'_> {
    /// `None` if it was stopped, and then it leaves no file.
    pub fn play(&self, fixture: &Fixture, is_stopped: impl Fn() -> bool) -> Result<Option<Record>> {
        let mut setup = self.plan.setup.with_seed(fixture.seed);
        let unpicked = self.rules.start(&setup).map_err(refusal)?;
        let seats = 0..unpicked.seats();
        let players = seats.clone().map(|seat| self.player(fixture, &setup, seat));
        let mut players = players.collect::<Result<Vec<_>>>()?;
        for (seat, player) in seats.clone().zip(&mut players) {
            let mut polls = std::iter::repeat_with(|| player.pick(&unpicked));
            if let Some(Poll::Ready(Some(pick))) =
                polls.find(|poll| poll.is_ready() || is_stopped())
            {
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
        while !game.is_over() {
            if is_stopped() {
                drop((players, recorder));
                let logs = seats.map(|seat| self.log_path(fixture, seat));
                logs.chain([path]).for_each(|path| drop(fs::remove_file(path)));
                return Ok(None);
            }
            let ask = |seat, state: &Simulation, due| {
                let reply = players[usize::from(seat)].input(state, due);
                faults.extend(Fault::in_reply(&reply, seat, state));
                reply
            };
            if game.step(ask).map_err(refusal)? {
                recorder.record(game.current()).map_err(at(&path))?;
            }
        }

        let (last, standing) = (game.current(), game.current().standing());
        players.iter_mut().for_each(|player| player.finish(last));
        let ending =
            Ending::new(if standing.finished { Reason::Finished } else { Reason::FrameLimit });
        recorder.finish(&ending).and_then(|mut file| file.flush()).map_err(at(&path))?;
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
        let options = Options { folder, in_real_time: false, ..self.plan.bots.clone() };
        let log = log_to(self.log_path(fixture, seat));
        Ok(Box::new(Bot::start(who, &options, (self.rules, setup), seat, log)?))
    }

    fn header(&self, fixture: &Fixture, setup: Setup) -> Header {
        let mut header = Header::new(setup);
        let name = |&entrant: &usize| match &self.plan.entrants[entrant] {
            in_folder if in_folder.folder.is_some() => in_folder.name.clone(),
            _ => self.players[entrant].label(),
        };
        header.names = fixture.entrants.iter().map(name).collect();
        (header.date, header.build) = (self.run.date.clone(), self.run.build.clone());
        header
    }

    fn log_path(&self, fixture: &Fixture, seat: u8) -> PathBuf {
        self.folder.join(log_name(fixture.number, seat))
    }
}

/// A silent bot gets no file. A failure to write shows in the match's replay, on the same disk.
fn log_to(path: PathBuf) -> LogSink {
    drop(fs::remove_file(&path));
    let mut file = None;
    Box::new(move |line| {
        if let Ok(file) = file.get_or_insert_with(|| File::create(&path).map(BufWriter::new)) {
            drop(writeln!(file, "{line}"));
        }
    })
}
