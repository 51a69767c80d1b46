//! The same matches on GGRS alone. It reads the real clock, so they take real time.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use bitstep_core::{PackedInput, Player, Simulation, codec};
use bitstep_games::hockey::{self, Input};
use bitstep_session::FaultyLink;
use ggrs::{GgrsRequest, Message, P2PSession, PlayerType, SessionBuilder, SessionState};
use serde_json::json;

use crate::person::{Person, setup};
use crate::tally::Tally;

const REAL_TIME: Duration = Duration::from_secs(60);
/// How much longer the frames of a peer that is ahead get, as in GGRS's own example.
const STRETCH: f64 = 1.1;
/// The most time that counts between two updates, so that a busy machine causes no stalls.
const LONGEST_STEP: Duration = Duration::from_millis(3);

/// Both are in frames.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The prediction window.
    pub window: usize,
    pub input_delay: usize,
}

impl Settings {
    /// The defaults of GGRS's `SessionBuilder::new`.
    pub const DEFAULT: Self = Self { window: 8, input_delay: 0 };
}

struct Plain;

impl ggrs::Config for Plain {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Simulation;
    type Address = usize;
}

/// What the two peers of a match share.
struct Wire {
    /// By receiver.
    links: [FaultyLink<Message>; 2],
    tally: Tally,
    now: Duration,
}

#[derive(Clone)]
struct Socket {
    me: usize,
    wire: Arc<Mutex<Wire>>,
}

impl Socket {
    fn wire(&self) -> MutexGuard<'_, Wire> {
        self.wire.lock().expect("there is one thread")
    }
}

impl ggrs::NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, to: &usize) {
        let mut wire = self.wire();
        // These are the bytes that GGRS's own UDP socket sends.
        wire.tally.bytes += codec::canonical(message).len();
        let now = wire.now;
        wire.links[*to].send(message.clone(), now);
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Wire { links, now, .. } = &mut *self.wire();
        let mut messages = Vec::new();
        while let Some((message, _arrived)) = links[self.me].receive(*now) {
            messages.push((1 - self.me, message));
        }
        messages
    }
}

struct Peer {
    session: P2PSession<Plain>,
    socket: Socket,
    live: Simulation,
    person: Person,
    /// The input for a frame that has stalled.
    held: Option<Input>,
    due: Duration,
}

/// Real time, less any stalls of this process.
struct Clock {
    now: Duration,
    woke: Instant,
}

impl Clock {
    /// Sleeps for a moment, advances the peers' links, and returns the new time.
    fn tick(&mut self, peers: &[Peer]) -> Duration {
        std::thread::sleep(Duration::from_millis(1));
        let woke = Instant::now();
        self.now += (woke - self.woke).min(LONGEST_STEP);
        self.woke = woke;
        for peer in peers {
            peer.socket.wire().now = self.now;
        }
        self.now
    }
}

/// Plays a match with each of these faults and settings, all at once.
pub fn play<'a>(matches: impl Iterator<Item = (&'a str, Settings)>) -> Vec<Tally> {
    let mut peers: Vec<Peer> =
        matches.flat_map(|(faults, settings)| two_peers(faults, settings)).collect();
    let mut clock = Clock { now: Duration::ZERO, woke: Instant::now() };
    while peers.iter().any(|peer| peer.session.current_state() != SessionState::Running) {
        clock.tick(&peers);
        for peer in &mut peers {
            peer.session.poll_remote_clients();
        }
    }
    // The handshake does not count.
    let start = clock.tick(&peers);
    for peer in &mut peers {
        peer.due = start;
        peer.socket.wire().tally = Tally { time: REAL_TIME * 2, ..Tally::default() };
    }
    while clock.tick(&peers) < start + REAL_TIME {
        for peer in &mut peers {
            peer.update();
        }
    }
    peers.iter().step_by(2).map(|peer| std::mem::take(&mut peer.socket.wire().tally)).collect()
}

fn two_peers(faults: &str, settings: Settings) -> [Peer; 2] {
    let links = [0, 1].map(|seed| FaultyLink::new(faults.parse().expect("faults"), seed));
    let wire = Arc::new(Mutex::new(Wire { links, tally: Tally::default(), now: Duration::ZERO }));
    [0, 1].map(|me| Peer::new(Socket { me, wire: Arc::clone(&wire) }, settings))
}

impl Peer {
    fn new(socket: Socket, settings: Settings) -> Self {
        let me = socket.me;
        let other = 1 - me;
        let session = SessionBuilder::new()
            .with_max_prediction_window(settings.window)
            .with_input_delay(settings.input_delay)
            .add_player(PlayerType::Local, me)
            .and_then(|builder| builder.add_player(PlayerType::Remote(other), other))
            .and_then(|builder| builder.start_p2p_session(socket.clone()))
            .expect("two players");
        let setup = setup(json!({"goals_to_win": 1000}), 1);
        let live = hockey::rules().start(&setup).expect("a legal setup");
        let person = Person::new(me as u8, 1);
        Self { session, socket, live, person, held: None, due: Duration::ZERO }
    }

    fn update(&mut self) {
        self.session.poll_remote_clients();
        if self.socket.wire().now < self.due {
            return;
        }
        let period = self.live.pace().period().expect("hockey runs in real time");
        self.due += period.mul_f64(if self.session.frames_ahead() > 0 { STRETCH } else { 1.0 });

        let fresh = || self.person.input(&self.live, self.due).into_input()?.unpack().ok();
        let input = self.held.take().or_else(fresh).expect("an input");
        let before = self.live.frame();
        self.session.add_local_input(self.socket.me, input).expect("our own handle");
        for request in self.session.advance_frame().expect("it is running") {
            self.fulfil(request);
        }
        if self.live.frame() == before {
            self.held = Some(input);
            self.socket.wire().tally.stalls += 1;
        }
    }

    fn fulfil(&mut self, request: GgrsRequest<Plain>) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                cell.save(frame, Some(self.live.clone()), None);
            }
            GgrsRequest::LoadGameState { cell, frame } => {
                self.socket.wire().tally.depths[self.live.frame() as usize - frame as usize] += 1;
                self.live = cell.load().expect("GGRS loads only what it saved");
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                let row: Vec<_> =
                    inputs.iter().map(|(input, _)| Some(PackedInput::new(input))).collect();
                self.live.step(&row).expect("hockey inputs");
            }
        }
    }
}
