//! Matches with every seat on this machine.

use std::collections::VecDeque;
use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use bitstep_arena::LocalMatch;
use bitstep_core::{Registry, Rules, Setup, Simulation, SyncTest};
use bitstep_replays::{Ending, Playback, Reason};

use super::Lineup;
use super::players::Choice;
use super::source::{Ask, Happening};
use crate::failure::Failure;

/// The most frames in one update, so that Ctrl-C is heard and few frames wait in memory.
const BATCH: usize = 32;
const PAST_BATCH: usize = 2048;
/// A person who has just pressed a button needs a moment to take hold.
const BREATH: Duration = Duration::from_millis(900);

pub struct LocalSource {
    pub frame_limit: Option<u32>,
    pub has_sync_test: bool,
    /// A replay, and the frame of it from which each match goes on.
    pub taken_over: Option<(Arc<[u8]>, u32)>,
    pub is_paused: bool,
    pub(super) is_running: bool,
    rules: Rules,
    pub(super) next: Setup,
    names: Vec<String>,
    in_real_time: bool,
    breath: Duration,
    /// When play starts, or goes on after a pause.
    starts_at: Option<Duration>,
    /// The part of `taken_over` that has yet to be recorded again.
    past: Option<Playback<Cursor<Arc<[u8]>>>>,
    game: Option<LocalMatch>,
    sync_test: Option<SyncTest>,
    happenings: VecDeque<Happening>,
}

impl LocalSource {
    pub fn new(rules: &Rules, next: Setup, lineup: &Lineup) -> Self {
        Self {
            frame_limit: None,
            has_sync_test: false,
            taken_over: None,
            is_paused: false,
            is_running: false,
            rules: rules.clone(),
            next,
            names: lineup.names("Player"),
            in_real_time: lineup.has_window(),
            breath: BREATH * u32::from(lineup.has_people()),
            starts_at: None,
            past: None,
            game: None,
            sync_test: None,
            happenings: VecDeque::from([Happening::Entered(rules.clone())]),
        }
    }

    pub(super) fn start(&mut self, choices: Vec<Choice>) -> Result<(), Failure> {
        let (mut setup, mut names) = (self.next.clone(), self.names.clone());
        for (seat, Choice { pick, name }) in choices.into_iter().enumerate() {
            // A match that is taken over keeps the picks that it began with.
            pick.filter(|_| self.taken_over.is_none())
                .into_iter()
                .for_each(|pick| setup.picks[seat] = pick);
            name.into_iter().for_each(|name| names[seat] = name);
        }
        let start = self.rules.start(&setup)?;
        self.sync_test =
            self.has_sync_test.then(|| self.rules.start(&setup)).transpose()?.map(SyncTest::new);
        (self.game, self.starts_at) = (None, None);
        if let Some((file, _)) = &self.taken_over {
            let games = Registry::default().with(self.rules.clone());
            self.past = Some(Playback::open(Cursor::new(file.clone()), &games)?);
        } else {
            self.game = Some(LocalMatch::new(start.clone(), self.frame_limit));
            self.next.seed = setup.seed.wrapping_add(1);
        }
        (self.is_running, self.is_paused) = (true, self.taken_over.is_some());
        let local_seats = (0..start.seats()).collect();
        self.happenings.push_back(Happening::Started { setup, names, local_seats, start });
        Ok(())
    }

    pub(super) fn update(&mut self, now: Duration, ask: Ask) -> Result<(), Failure> {
        if !self.is_running {
            return Ok(());
        }
        if let Err(error) = self.play_past().and_then(|()| self.play(now, ask)) {
            let mut ending = Ending::new(Reason::BrokenOff);
            ending.detail = crate::ui::sentence(&error.to_string());
            self.end(ending);
        }
        if let Some(game) = self.game.as_ref().filter(|game| game.is_over()) {
            let finished = game.current().standing().finished;
            self.end(Ending::new(if finished { Reason::Finished } else { Reason::FrameLimit }));
        }
        Ok(())
    }

    pub(super) fn poll(&mut self) -> Option<Happening> {
        self.happenings.pop_front()
    }

    pub(super) fn current(&self) -> Option<(&Simulation, Duration)> {
        self.game.as_ref().map(|game| (game.current(), game.current_due()))
    }

    pub(super) fn quit(&mut self) {
        self.end(Ending::new(Reason::Quit));
    }

    fn play_past(&mut self) -> anyhow::Result<()> {
        let (Some(past), Some((_, last))) = (&mut self.past, &self.taken_over) else {
            return Ok(());
        };
        for _ in 0..PAST_BATCH {
            if past.simulation().frame() >= *last || !past.advance()? {
                self.game = Some(LocalMatch::new(past.simulation().clone(), self.frame_limit));
                self.past = None;
                break;
            }
            self.happenings.push_back(Happening::Frame(past.simulation().clone()));
        }
        Ok(())
    }

    fn play(&mut self, now: Duration, ask: Ask) -> anyhow::Result<()> {
        self.starts_at = (!self.is_paused).then(|| self.starts_at.unwrap_or(now + self.breath));
        let has_started = self.starts_at.is_some_and(|at| now >= at);
        let Some(game) = self.game.as_mut().filter(|_| has_started) else { return Ok(()) };
        for _ in 0..BATCH {
            let stepped = if self.in_real_time {
                game.step_if_due(now, &mut *ask)
            } else {
                game.step(&mut *ask)
            };
            if !stepped.map_err(|error| anyhow::anyhow!("a player gave {error}"))? {
                break;
            }
            self.happenings.push_back(Happening::Frame(game.current().clone()));
            self.sync_test.iter_mut().try_for_each(|test| test.step(game.current().inputs()))?;
        }
        Ok(())
    }

    fn end(&mut self, ending: Ending) {
        if std::mem::take(&mut self.is_running) {
            self.happenings.push_back(Happening::Ended(ending, None));
        }
    }
}

#[test]
fn the_sync_test_stops_a_match_at_state_that_a_rollback_does_not_restore() {
    use bitstep_toy::planted::{self, FAULTY_FRAME, Fault};
    let ending = |has_sync_test| {
        let (rules, lineup) =
            (planted::rules(), Lineup::local(&[], 1, super::Company::default()).unwrap());
        let mut source =
            LocalSource::new(&rules, rules.setup(&serde_json::json!({}), 1).unwrap(), &lineup);
        source.has_sync_test = has_sync_test;
        source.start(Vec::new()).unwrap();
        while source.is_running {
            source
                .update(Duration::ZERO, &mut |_, _, _| {
                    bitstep_core::Reply::Input(bitstep_core::PackedInput::new(&Fault::HiddenState))
                })
                .unwrap();
        }
        let Some(Happening::Ended(ending, _)) = source.happenings.pop_back() else {
            panic!("it has no end")
        };
        ending
    };
    assert_eq!(ending(false).reason, Reason::Finished);
    let detail = ending(true).detail;
    assert!(
        detail.contains(&format!("frame {FAULTY_FRAME} ")) && detail.contains("state.total"),
        "{detail}"
    );
}
