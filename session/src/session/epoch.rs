//! One GGRS session: a fixed set of peers playing on from an agreed frame.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use bitstep_core::{InputError, Row, Simulation};
use ggrs::{GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};

use super::bundle::Bundle;
use super::input_run::BACKLOG_LIMIT;
use super::log::Log;
use super::peers::Peers;
use super::socket::{Mailbox, Stream, push_within};
use super::{Netcode, SessionConfig, Stats};

/// How long play may go on guesses, and the fewest and most frames that this may be. GGRS's default
/// of 8 frames stalls from 200 ms of round trip.
const PREDICTION_TIME: Duration = Duration::from_millis(400);
const PREDICTION_FRAMES: (usize, usize) = (16, 48);
/// How many of the latest frames are kept for showing: more than can be guesses.
const RECENT_FRAMES: usize = 64;
/// Silence is timed by the session, on the caller's clock.
const NEVER: Duration = Duration::from_secs(365 * 24 * 3600);

const VALID: &str = "the peers were checked when the session was made";

/// GGRS's predictor cannot follow a pointer, and a frame that it guesses rightly is never issued
/// again as confirmed. So real inputs are always `Some` and its guess is always `None`: we put the
/// game's own guess in its place, and GGRS plays every such frame again once the truth is known.
struct Ggrs;

impl ggrs::Config for Ggrs {
    type Input = Option<Bundle>;
    type InputPredictor = ggrs::PredictDefault;
    type State = Arc<Simulation>;
    type Address = u8;
}

pub struct Epoch {
    ggrs: P2PSession<Ggrs>,
    /// A peer's place here is its GGRS handle.
    members: Vec<u8>,
    config: SessionConfig,
    pub streams: BTreeMap<u8, Stream>,
    /// The latest frames in order, guesses included. It is never empty.
    recent: VecDeque<Arc<Simulation>>,
    /// The frame that the player sees. It never goes back.
    shown: u32,
    /// The frame that GGRS calls 0.
    base: u32,
    /// GGRS's frame within a list of requests. Past the end of the match it runs on alone.
    cursor: u32,
    /// GGRS has our input for its current frame, but could not play that frame yet.
    has_input: bool,
}

impl Epoch {
    pub fn new(start: Simulation, members: Peers, config: &SessionConfig) -> Self {
        let members: Vec<u8> = members.iter().collect();
        // A window of 0 is GGRS's stop-and-wait mode, which never shows a move and takes it back.
        let window = start.pace().period().map_or(0, |period| {
            let frames = match config.netcode {
                Netcode::Rollback => PREDICTION_TIME.div_duration_f64(period) as usize,
                Netcode::Lockstep => usize::MAX,
            };
            let delay = config.input_delay.unwrap_or(0).into();
            frames.saturating_add(delay).clamp(PREDICTION_FRAMES.0, PREDICTION_FRAMES.1)
        });
        let mut builder =
            (SessionBuilder::<Ggrs>::new().with_num_players(members.len()).expect(VALID))
                .with_max_prediction_window(window)
                .with_disconnect_timeout(NEVER)
                .with_disconnect_notify_delay(NEVER);
        let (mailbox, mut streams) = (Mailbox::default(), BTreeMap::new());
        for (handle, &peer) in members.iter().enumerate() {
            let player =
                if peer == config.me { PlayerType::Local } else { PlayerType::Remote(peer) };
            builder = builder.add_player(player, handle).expect(VALID);
            if peer != config.me {
                let seats = config.seats_of(peer).count();
                streams.insert(peer, Stream::new(mailbox.clone(), peer, seats, members.len()));
            }
        }
        let mut ggrs = builder.start_p2p_session(mailbox).expect(VALID);
        while ggrs.current_state() != SessionState::Running {
            ggrs.poll_remote_clients();
        }
        let (config, base) = (config.clone(), start.frame());
        let (recent, shown) = (VecDeque::from([Arc::new(start)]), base);
        Self { ggrs, members, config, streams, recent, shown, base, cursor: 0, has_input: false }
    }

    /// The frame that the next input applies to.
    pub fn newest(&self) -> &Arc<Simulation> {
        self.recent.back().expect("it is never empty")
    }

    pub fn shown(&self) -> &Simulation {
        self.at(self.shown).unwrap_or(self.newest())
    }

    /// A recent frame, as it is now believed to be.
    pub fn at(&self, frame: u32) -> Option<&Simulation> {
        let index = frame.checked_sub(self.recent.front()?.frame())?;
        self.recent.get(index as usize).map(Arc::as_ref)
    }

    /// Moves the picture on to `delay` frames behind the newest. Gives `false` if lockstep holds it
    /// back at `confirmed`.
    pub fn show(&mut self, delay: u8, confirmed: u32) -> bool {
        let due = (self.base + self.cursor).saturating_sub(delay.into()).min(self.newest().frame());
        let allowed =
            if self.config.netcode == Netcode::Lockstep { due.min(confirmed) } else { due };
        self.shown = self.shown.max(allowed);
        self.shown >= due
    }

    /// How many frames this epoch has played.
    pub fn played(&self) -> u32 {
        self.cursor
    }

    /// The furthest frame that any peer can have confirmed: they need our inputs for it.
    pub fn horizon(&self) -> u32 {
        self.base + self.cursor + 1
    }

    pub fn wants_input(&self) -> bool {
        !self.has_input
            && self.streams.values().all(|stream| stream.unacknowledged() < BACKLOG_LIMIT)
    }

    /// Rolls back as needed, then plays the next frame if it can. `input` is for that frame, if
    /// [`wants_input`](Self::wants_input). Frames with no guess in them go to the log.
    pub fn advance(
        &mut self,
        input: Option<Bundle>,
        log: &mut Log,
        stats: &mut Stats,
    ) -> Result<bool, InputError> {
        if input.is_some() {
            let handle = self.members.iter().position(|&peer| peer == self.config.me).expect(VALID);
            self.ggrs.add_local_input(handle, input).expect(VALID);
        } else if !self.has_input {
            return Ok(false);
        }
        let before = self.cursor;
        let requests = self.ggrs.advance_frame().expect("it is running and has our input");
        if let Some(input) = &input {
            self.streams.values_mut().for_each(|stream| stream.send(input));
        }
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(self.newest().clone()), None);
                }
                GgrsRequest::LoadGameState { cell, frame } => {
                    self.cursor = frame as u32;
                    self.load(cell.load().expect("GGRS loads only what it saved"), stats);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.play(inputs.iter().map(|(bundle, _)| bundle.as_ref()), log)?;
                }
            }
        }
        self.has_input = self.cursor == before;
        Ok(!self.has_input)
    }

    fn load(&mut self, saved: Arc<Simulation>, stats: &mut Stats) {
        let depth = self.shown.saturating_sub(saved.frame()) as usize;
        if depth > 0 {
            stats.rollbacks += 1;
            stats.depths[depth.min(stats.depths.len() - 1)] += 1;
        }
        while self.recent.pop_back_if(|it| it.frame() >= saved.frame()).is_some() {}
        self.recent.push_back(saved);
    }

    fn play<'a>(
        &mut self,
        bundles: impl Iterator<Item = Option<&'a Bundle>>,
        log: &mut Log,
    ) -> Result<(), InputError> {
        let frame = self.cursor;
        self.cursor += 1;
        if self.config.is_over(self.newest()) {
            return Ok(());
        }
        let mut row: Row = vec![None; self.config.owners.len()];
        let mut guessed = false;
        for (peer, bundle) in self.members.iter().zip(bundles) {
            guessed |= bundle.is_none();
            let inputs = match bundle {
                Some(bundle) => bundle.unpack()?,
                None => self.streams[peer].guess(frame, self.newest()),
            };
            for (seat, input) in self.config.seats_of(*peer).zip(inputs) {
                row[usize::from(seat)] = input.filter(|_| !self.newest().has_gone(seat));
            }
        }
        let mut next = Simulation::clone(self.newest());
        next.step(&row)?;
        if !guessed {
            log.confirm(&next);
        }
        push_within(&mut self.recent, Arc::new(next), RECENT_FRAMES);
        Ok(())
    }
}
