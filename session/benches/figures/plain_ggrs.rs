//! The same matches on GGRS with its defaults. It reads the real clock, so they take real time.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use bitstep_core::{PackedInput, Player, Simulation, codec};
use bitstep_games::hockey::{self, Input};
use bitstep_session::FaultyLink;
use ggrs::{GgrsRequest, Message, P2PSession, PlayerType, SessionBuilder, SessionState};
use serde_json::json;

use crate::networks::Tally;
use crate::person::{Person, setup};

const REAL_TIME: Duration = Duration::from_secs(60);
/// How much longer the frames of a peer that is ahead get, as in GGRS's own example.
const STRETCH: f64 = 1.1;
/// The most time that counts between two updates, so that a busy machine causes no stalls.
const LONGEST_STEP: Duration = Duration::from_millis(3);

struct Defaults;

impl ggrs::Config for Defaults {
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
        std::iter::from_fn(|| Some((1 - self.me, links[self.me].receive(*now)?.0))).collect()
    }
}

struct Peer {
    session: P2PSession<Defaults>,
    socket: Socket,
    live: Simulation,
    person: Person,
    /// The input for a frame that has stalled.
    held: Option<Input>,
    due: Duration,
}

/// Plays a match on each of these networks, all at once.
pub fn play(networks: &[String]) -> Vec<Tally> {
    let pair = |faults: &String| {
        let links = [0, 1].map(|seed| FaultyLink::new(faults.parse().expect("faults"), seed));
        let wire = Wire { links, tally: Tally::default(), now: Duration::ZERO };
        let wire = Arc::new(Mutex::new(wire));
        [0, 1].map(|me| Peer::new(Socket { me, wire: Arc::clone(&wire) }))
    };
    let mut peers: Vec<Peer> = networks.iter().flat_map(pair).collect();
    let (mut now, mut woke) = (Duration::ZERO, Instant::now());
    let mut wait = |peers: &[Peer]| {
        std::thread::sleep(Duration::from_millis(1));
        now += std::mem::replace(&mut woke, Instant::now()).elapsed().min(LONGEST_STEP);
        peers.iter().for_each(|peer| peer.socket.wire().now = now);
        now
    };
    while peers.iter().any(|peer| peer.session.current_state() != SessionState::Running) {
        wait(&peers);
        peers.iter_mut().for_each(|peer| peer.session.poll_remote_clients());
    }
    let start = wait(&peers);
    for peer in &mut peers {
        peer.due = start;
        peer.socket.wire().tally = Tally { time: REAL_TIME * 2, ..Tally::default() };
    }
    while wait(&peers) < start + REAL_TIME {
        peers.iter_mut().for_each(Peer::update);
    }
    peers.iter().step_by(2).map(|peer| std::mem::take(&mut peer.socket.wire().tally)).collect()
}

impl Peer {
    fn new(socket: Socket) -> Self {
        let (me, other) = (socket.me, 1 - socket.me);
        let session = (SessionBuilder::new().add_player(PlayerType::Local, me))
            .and_then(|builder| builder.add_player(PlayerType::Remote(other), other))
            .and_then(|builder| builder.start_p2p_session(socket.clone()))
            .expect("two players");
        let live = hockey::rules().start(&setup(json!({"goals_to_win": 1000}), 1));
        let (live, person) = (live.expect("a legal setup"), Person::new(me as u8, 1));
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
        let (input, before) = (self.held.or_else(fresh).expect("an input"), self.live.frame());
        self.session.add_local_input(self.socket.me, input).expect("our own handle");
        for request in self.session.advance_frame().expect("it is running") {
            self.fulfil(request);
        }
        self.held = (self.live.frame() == before).then_some(input);
        self.socket.wire().tally.stalls += u64::from(self.held.is_some());
    }

    fn fulfil(&mut self, request: GgrsRequest<Defaults>) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                cell.save(frame, Some(self.live.clone()), None);
            }
            GgrsRequest::LoadGameState { cell, frame } => {
                self.socket.wire().tally.depths[self.live.frame() as usize - frame as usize] += 1;
                self.live = cell.load().expect("GGRS loads only what it saved");
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                let row: Vec<_> = inputs.iter().map(|(it, _)| Some(PackedInput::new(it))).collect();
                self.live.step(&row).expect("hockey inputs");
            }
        }
    }
}
