//! One GGRS session: a fixed set of peers playing on from an agreed frame.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::{InputError, Row, Simulation};
use ggrs::{GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};

use super::bundle::Bundle;
use super::log::Log;
use super::peers::Peers;
use super::socket::{BACKLOG_LIMIT, Mailbox, Stream};
use super::{SessionConfig, Stats};

/// How long play may go on guesses, and the fewest and most frames that this may be. GGRS's default
/// of 8 frames stalls from 200 ms of round trip.
const PREDICTION_TIME: Duration = Duration::from_millis(270);
const PREDICTION_FRAMES: (usize, usize) = (16, 48);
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
    type State = Simulation;
    type Address = u8;
}

pub struct Epoch {
    ggrs: P2PSession<Ggrs>,
    /// A peer's place here is its GGRS handle.
    members: Vec<u8>,
    config: SessionConfig,
    pub streams: BTreeMap<u8, Stream>,
    /// The newest frame, guesses included.
    pub current: Simulation,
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
            let frames = PREDICTION_TIME.div_duration_f64(period) as usize;
            frames.clamp(PREDICTION_FRAMES.0, PREDICTION_FRAMES.1)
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
        Self { ggrs, members, config, streams, current: start, base, cursor: 0, has_input: false }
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
        if input.is_some() {
            self.streams.values_mut().for_each(Stream::collect_new_input);
        }
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(self.current.clone()), None);
                }
                GgrsRequest::LoadGameState { cell, frame } => {
                    self.current = cell.load().expect("GGRS loads only what it saved");
                    self.cursor = frame as u32;
                    stats.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.play(inputs.iter().map(|(bundle, _)| bundle.as_ref()), log)?;
                }
            }
        }
        self.has_input = self.cursor == before;
        Ok(!self.has_input)
    }

    fn play<'a>(
        &mut self,
        bundles: impl Iterator<Item = Option<&'a Bundle>>,
        log: &mut Log,
    ) -> Result<(), InputError> {
        let frame = self.cursor;
        self.cursor += 1;
        if self.config.is_over(&self.current) {
            return Ok(());
        }
        let mut row: Row = vec![None; self.config.owners.len()];
        let mut guessed = false;
        for (peer, bundle) in self.members.iter().zip(bundles) {
            guessed |= bundle.is_none();
            let inputs = match bundle {
                Some(bundle) => bundle.unpack()?,
                None => self.streams[peer].guess(frame, &self.current),
            };
            for (seat, input) in self.config.seats_of(*peer).zip(inputs) {
                row[usize::from(seat)] = Some(input);
            }
        }
        self.current.step(&row)?;
        if !guessed {
            log.confirm(&self.current);
        }
        Ok(())
    }
}
