//! One GGRS session: a fixed set of peers playing on from an agreed frame.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use bitstep_core::{InputError, Row, Simulation};
use ggrs::{GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};

use crate::bundle::Bundle;
use crate::config::{Netcode, SessionConfig};
use crate::input_run::BACKLOG_LIMIT;
use crate::log::Log;
use crate::mailbox::Mailbox;
use crate::peers::Peers;
use crate::queue::push_within;
use crate::stats::Stats;
use crate::stream::Stream;

/// The prediction window as a time, and its bounds in frames. GGRS's default of 8 frames stalls at
/// round trips of 200 ms and over.
pub const PREDICTION_TIME: Duration = Duration::from_millis(400);
const FEWEST_PREDICTED_FRAMES: usize = 16;
const MOST_PREDICTED_FRAMES: usize = 48;
/// How many recent frames are kept for drawing. It exceeds the largest prediction window.
const RECENT_FRAMES: usize = 64;
/// Disables GGRS's timeouts. The session times silence itself, on the caller's clock.
const NEVER: Duration = Duration::from_secs(365 * 24 * 3600);

const VALID: &str = "the peers were checked when the session was made";

/// GGRS's predictor cannot follow a pointer, and GGRS never reissues a correctly guessed frame as
/// confirmed. So real inputs are always `Some`, and GGRS's guess is always `None`, which we replace
/// with the game's own guess. GGRS then requests every guessed frame again once the real inputs
/// arrive. Only the frames whose inputs have changed are really simulated again.
struct Ggrs;

impl ggrs::Config for Ggrs {
    type Input = Option<Bundle>;
    type InputPredictor = ggrs::PredictDefault;
    type State = Arc<Simulation>;
    type Address = u8;
}

pub struct Epoch {
    ggrs: P2PSession<Ggrs>,
    /// A peer's index here is its GGRS handle.
    members: Vec<u8>,
    config: SessionConfig,
    pub streams: BTreeMap<u8, Stream>,
    /// The latest frames in order, guesses included. It is never empty.
    recent: VecDeque<Arc<Simulation>>,
    /// During a rollback: the undone frames, which are reused for as long as their inputs are unchanged.
    undone: VecDeque<Arc<Simulation>>,
    /// The frame that the player sees. It never goes back.
    shown: u32,
    /// The frame that GGRS calls 0.
    base: u32,
    /// GGRS's current frame while its requests are handled. It keeps counting past the end of the match.
    cursor: u32,
    /// GGRS has our input for its current frame, but could not play that frame yet.
    has_input: bool,
}

impl Epoch {
    pub fn new(start: Simulation, members: Peers, config: &SessionConfig) -> Self {
        let config = config.clone();
        let members: Vec<u8> = members.iter().collect();
        let mut builder = SessionBuilder::<Ggrs>::new()
            .with_num_players(members.len())
            .expect(VALID)
            .with_max_prediction_window(prediction_window(&start, &config))
            .with_disconnect_timeout(NEVER)
            .with_disconnect_notify_delay(NEVER);
        let mailbox = Mailbox::default();
        let mut streams = BTreeMap::new();
        for (handle, &peer) in members.iter().enumerate() {
            if peer == config.me {
                builder = builder.add_player(PlayerType::Local, handle).expect(VALID);
            } else {
                builder = builder.add_player(PlayerType::Remote(peer), handle).expect(VALID);
                let seats = config.seats_of(peer).count();
                streams.insert(peer, Stream::new(mailbox.clone(), peer, seats, members.len()));
            }
        }
        let mut ggrs = builder.start_p2p_session(mailbox).expect(VALID);
        // The mailbox answers the handshake at once, so this waits for nobody.
        while ggrs.current_state() != SessionState::Running {
            ggrs.poll_remote_clients();
        }
        let base = start.frame();
        Self {
            ggrs,
            members,
            config,
            streams,
            recent: VecDeque::from([Arc::new(start)]),
            undone: VecDeque::new(),
            shown: base,
            base,
            cursor: 0,
            has_input: false,
        }
    }

    /// The newest frame, which the next input applies to.
    pub fn newest(&self) -> &Arc<Simulation> {
        self.recent.back().expect("it is never empty")
    }

    pub fn shown(&self) -> &Simulation {
        self.at(self.shown).unwrap_or(self.newest())
    }

    /// A recent frame, with the latest corrections.
    pub fn at(&self, frame: u32) -> Option<&Simulation> {
        let index = frame.checked_sub(self.recent.front()?.frame())?;
        self.recent.get(index as usize).map(Arc::as_ref)
    }

    /// Advances the shown frame to `delay` frames behind the newest. Returns `false` if lockstep
    /// holds it back at `confirmed`.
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

    /// The peers whose inputs are furthest behind ours, and those that have stopped acknowledging ours.
    pub fn laggards(&self) -> Peers {
        let most_owed =
            self.streams.values().map(Stream::inputs_owed).max().filter(|most| *most > 0);
        let holds_up = |stream: &Stream| {
            Some(stream.inputs_owed()) == most_owed || stream.unacknowledged() >= BACKLOG_LIMIT
        };
        self.streams.iter().filter(|(_, stream)| holds_up(stream)).map(|(peer, _)| *peer).collect()
    }

    /// Rolls back as needed, then plays the next frame if it can. `input` is for that frame, if
    /// [`wants_input`](Self::wants_input). Frames with no guess in them go to the log. Returns
    /// whether the frame was played.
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
            for stream in self.streams.values_mut() {
                stream.send(input);
            }
        }
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(self.newest().clone()), None);
                }
                GgrsRequest::LoadGameState { cell, frame } => {
                    self.cursor = frame as u32;
                    self.load(cell.load().expect("GGRS loads only what it saved"));
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.play(inputs.iter().map(|(bundle, _)| bundle.as_ref()), log, stats)?;
                }
            }
        }
        let has_played = self.cursor != before;
        self.has_input = !has_played;
        Ok(has_played)
    }

    fn load(&mut self, saved: Arc<Simulation>) {
        self.undone.clear();
        while let Some(frame) = self.recent.pop_back_if(|newest| newest.frame() >= saved.frame()) {
            if frame.frame() > saved.frame() {
                self.undone.push_front(frame);
            }
        }
        self.recent.push_back(saved);
    }

    fn play<'a>(
        &mut self,
        bundles: impl Iterator<Item = Option<&'a Bundle>>,
        log: &mut Log,
        stats: &mut Stats,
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
        let next = self.frame_after_newest(&row, stats)?;
        if !guessed {
            log.confirm(&next);
        }
        push_within(&mut self.recent, next, RECENT_FRAMES);
        Ok(())
    }

    fn frame_after_newest(
        &mut self,
        row: &Row,
        stats: &mut Stats,
    ) -> Result<Arc<Simulation>, InputError> {
        if let Some(same) = self.undone.pop_front_if(|undone| undone.inputs() == &row[..]) {
            return Ok(same);
        }
        let depth = self.shown.saturating_sub(self.newest().frame()) as usize;
        if !self.undone.is_empty() && depth > 0 {
            stats.note_rollback(depth);
        }
        self.undone.clear();
        Ok(Arc::new(self.newest().guess(row)?))
    }
}

/// How many frames GGRS may run ahead on guesses.
fn prediction_window(start: &Simulation, config: &SessionConfig) -> usize {
    let Some(period) = start.pace().period() else {
        // GGRS's stop-and-wait mode, so that a turn-based game never shows a move and then takes it back.
        return 0;
    };
    match config.netcode {
        Netcode::Rollback => {
            let frames = PREDICTION_TIME.div_duration_f64(period) as usize;
            let fixed_delay = config.input_delay.unwrap_or(0).into();
            frames.saturating_add(fixed_delay).clamp(FEWEST_PREDICTED_FRAMES, MOST_PREDICTED_FRAMES)
        }
        // The guesses are never shown; the window only has to cover the input delay.
        Netcode::Lockstep => MOST_PREDICTED_FRAMES,
    }
}
