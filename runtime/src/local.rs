//! Matches with every seat on this machine.

use std::collections::VecDeque;
use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use bitstep_arena::{LocalMatch, Seat};
use bitstep_core::{Registry, Rules, Setup, Simulation, SyncTest};
use bitstep_replays::{HandOver, Playback};

use crate::ending::Ending;
use crate::error::Error;
use crate::lineup::Lineup;
use crate::match_start::MatchStart;
use crate::players::{Ask, Choice};

/// The most frames that one update plays, so that Ctrl-C stays responsive and few frames are buffered.
const PLAY_BATCH: usize = 32;
/// The same limit for the frames of a replay that is taken over.
const REPLAY_BATCH: usize = 2048;
/// A person who has just pressed a button needs a moment to take hold of the controls.
const PERSONS_DELAY: Duration = Duration::from_millis(900);

/// The options for local matches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LocalOptions {
    /// The first match. Each rematch has the next seed.
    pub setup: Setup,
    /// Stop each match after this many frames.
    pub frame_limit: Option<u32>,
    /// Roll back at every frame, and stop at any field that is not restored.
    pub sync_test: bool,
    /// A replay of that setup, and the frame from which each match continues. Such a match starts
    /// paused. If the replay is a part of its match, so is the new replay.
    pub take_over: Option<(Arc<[u8]>, u32)>,
}

impl LocalOptions {
    /// Whole matches from frame 0.
    pub fn new(setup: Setup) -> Self {
        Self { setup, frame_limit: None, sync_test: false, take_over: None }
    }
}

pub struct LocalSource {
    pub is_paused: bool,
    /// Its `setup` is that of the next match.
    options: LocalOptions,
    rules: Rules,
    names: Vec<String>,
    /// The seats that people play.
    people: Vec<u8>,
    in_real_time: bool,
    /// Whether the running match is being skipped to its end.
    pub is_skipping: bool,
    /// The wait before play starts, or resumes after a pause.
    pub delay: Duration,
    phase: Phase,
    events: VecDeque<LocalEvent>,
}

pub enum LocalEvent {
    /// The first event: a match can be asked for.
    Entered(Rules),
    Started(Box<MatchStart>),
    /// A seat of a replay that is taken over changes hands. These are all the players' names now.
    HandOver(HandOver, Vec<String>),
    /// The next frame.
    Frame(Simulation),
    Ended(Ending),
}

enum Phase {
    Idle {
        last: Option<Box<LocalMatch>>,
    },
    /// The frames of a replay that is taken over are being recorded again, up to `until`.
    Replaying {
        playback: Box<Playback<Cursor<Arc<[u8]>>>>,
        until: u32,
        /// Who plays each seat after `until`.
        new_names: Vec<String>,
    },
    Playing {
        game: Box<LocalMatch>,
        sync_test: Option<SyncTest>,
        /// When the delay began.
        waits_since: Option<Duration>,
    },
}

impl LocalSource {
    pub fn new(rules: &Rules, options: LocalOptions, lineup: &Lineup) -> Self {
        Self {
            is_paused: false,
            options,
            rules: rules.clone(),
            names: lineup.names("Player"),
            people: (0..=u8::MAX)
                .zip(lineup.seats())
                .filter_map(|(number, seat)| (*seat == Seat::Human).then_some(number))
                .collect(),
            in_real_time: lineup.has_screen(),
            is_skipping: false,
            delay: if lineup.has_people() { PERSONS_DELAY } else { Duration::ZERO },
            phase: Phase::Idle { last: None },
            events: VecDeque::from([LocalEvent::Entered(rules.clone())]),
        }
    }

    pub fn next_match(&self) -> (Setup, Vec<u8>) {
        let setup = &self.options.setup;
        (setup.clone(), (0..=u8::MAX).take(setup.picks.len()).collect())
    }

    pub fn start(&mut self, choices: Vec<Choice>) -> Result<(), Error> {
        let mut setup = self.options.setup.clone();
        let mut names = self.names.clone();
        let is_taken_over = self.options.take_over.is_some();
        for (seat, choice) in choices.into_iter().enumerate() {
            // A match that is taken over keeps the picks that it began with.
            if let Some(pick) = choice.pick
                && !is_taken_over
            {
                setup.picks[seat] = pick;
            }
            if let Some(name) = choice.name {
                names[seat] = name;
            }
        }
        let mut start = self.rules.start(&setup)?;
        self.is_paused = is_taken_over;
        self.is_skipping = false;
        self.phase = match &self.options.take_over {
            Some((replay, frame)) => {
                let games = Registry::default().with(self.rules.clone());
                let playback = Playback::open(Cursor::new(Arc::clone(replay)), &games)?;
                start = playback.simulation().clone();
                // The replayed frames keep their original players' names.
                let new_names = std::mem::replace(&mut names, playback.names());
                Phase::Replaying { playback: Box::new(playback), until: *frame, new_names }
            }
            None => {
                self.options.setup.seed = setup.seed.wrapping_add(1);
                // A separate start, so that the sync test shares nothing with the match.
                self.playing_from(start.clone(), self.rules.start(&setup)?)
            }
        };
        let local_seats = (0..start.seats()).collect();
        self.events.push_back(LocalEvent::Started(Box::new(MatchStart {
            stand_ins: None,
            setup,
            names,
            local_seats,
            start,
        })));
        Ok(())
    }

    pub fn update(&mut self, now: Duration, ask: Ask) {
        if let Err(ending) = self.replay().and_then(|()| self.play(now, ask)) {
            self.end(ending);
        }
        if let Phase::Playing { game, .. } = &self.phase
            && game.is_over()
        {
            self.end(Ending::completed(game.current().standing().finished, Vec::new()));
        }
    }

    pub fn poll(&mut self) -> Option<LocalEvent> {
        self.events.pop_front()
    }

    pub fn current(&self) -> Option<(&Simulation, Duration)> {
        match &self.phase {
            Phase::Idle { last: None } => None,
            Phase::Replaying { playback, .. } => Some((playback.simulation(), Duration::ZERO)),
            Phase::Idle { last: Some(game) } | Phase::Playing { game, .. } => {
                Some((game.current(), game.current_due()))
            }
        }
    }

    pub fn starts_at(&self) -> Option<Duration> {
        let Phase::Playing { waits_since, .. } = self.phase else { return None };
        Some(waits_since? + self.delay)
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.phase, Phase::Idle { .. })
    }

    pub fn quit(&mut self) {
        if !self.is_idle() {
            self.end(Ending::Quit);
        }
    }

    fn playing_from(&self, start: Simulation, start_for_test: Simulation) -> Phase {
        Phase::Playing {
            game: Box::new(LocalMatch::new(start, self.options.frame_limit)),
            sync_test: self.options.sync_test.then(|| SyncTest::new(start_for_test)),
            waits_since: None,
        }
    }

    fn replay(&mut self) -> Result<(), Ending> {
        let Phase::Replaying { playback, until, new_names } = &mut self.phase else {
            return Ok(());
        };
        for _ in 0..REPLAY_BATCH {
            let known = playback.hand_overs().len();
            let has_advanced = playback.simulation().frame() < *until
                && playback.advance().map_err(|error| Ending::DamagedReplay(error.to_string()))?;
            let frame = playback.simulation().clone();
            if !has_advanced {
                let (old_names, new_names) = (playback.names(), std::mem::take(new_names));
                self.note_take_over(frame.frame(), &old_names, &new_names);
                self.phase = self.playing_from(frame.clone(), frame);
                break;
            }
            for hand_over in &playback.hand_overs()[known..] {
                self.events.push_back(LocalEvent::HandOver(hand_over.clone(), playback.names()));
            }
            self.events.push_back(LocalEvent::Frame(frame));
        }
        Ok(())
    }

    fn note_take_over(&mut self, frame: u32, old_names: &[String], new_names: &[String]) {
        for (seat, (old, new)) in (0..=u8::MAX).zip(old_names.iter().zip(new_names)) {
            if old != new || self.people.contains(&seat) {
                let hand_over = HandOver::new(frame, seat, Some(new.clone()));
                self.events.push_back(LocalEvent::HandOver(hand_over, new_names.to_vec()));
            }
        }
    }

    fn play(&mut self, now: Duration, ask: Ask) -> Result<(), Ending> {
        let Phase::Playing { game, sync_test, waits_since } = &mut self.phase else {
            return Ok(());
        };
        if self.is_paused {
            *waits_since = None;
            return Ok(());
        }
        if now < *waits_since.get_or_insert(now) + self.delay && !self.is_skipping {
            return Ok(());
        }
        for _ in 0..PLAY_BATCH {
            let stepped = match self.in_real_time && !self.is_skipping {
                true => game.step_if_due(now, &mut *ask),
                false => game.step(&mut *ask),
            };
            if !stepped.map_err(Ending::unplayable)? {
                break;
            }
            self.events.push_back(LocalEvent::Frame(game.current().clone()));
            if let Some(test) = sync_test {
                let tested = test.step(game.current().inputs());
                tested.map_err(|error| Ending::SyncTestFailed(error.to_string()))?;
            }
        }
        Ok(())
    }

    fn end(&mut self, ending: Ending) {
        let last = match std::mem::replace(&mut self.phase, Phase::Idle { last: None }) {
            Phase::Idle { last } => last,
            Phase::Replaying { playback, .. } => {
                Some(Box::new(LocalMatch::new(playback.simulation().clone(), None)))
            }
            Phase::Playing { game, .. } => Some(game),
        };
        self.phase = Phase::Idle { last };
        self.events.push_back(LocalEvent::Ended(ending));
    }
}
