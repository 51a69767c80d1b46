//! Real sessions on a virtual clock, joined by links with faults. One seed determines everything.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bitstep_core::{Checksum, PackedInput, Player, Reply, Rules, Setup, Simulation};
use bitstep_replays::{Ending, Header, Reason, Recorder};
use bitstep_session::{
    Faults, FaultyLink, HandOver, OpenSeat, Outcome, RecordedFrames, STEADY_GAP, Session,
    SessionConfig, SessionNotes, Testimony,
};
use serde_json::{Value, json};

use crate::rogue::Rogue;

const TICK: Duration = Duration::from_millis(2);
const USUAL_FAULTS: &str = "ping=40ms,duplicate=2%";
/// Shorter than a real match's, to keep the tests quick.
pub const REJOIN_TIME: Duration = Duration::from_secs(6);

pub struct Peer {
    pub session: Session,
    pub config: SessionConfig,
    pub rules: Rules,
    pub players: Vec<Box<dyn Player>>,
    /// Every final frame of this incarnation, from frame 0.
    pub frames: Vec<Simulation>,
    /// What the peer has saved, across all its incarnations.
    pub disk: Disk,
    /// When the witness last heard the peer, and since when it has heard it steadily.
    witnessed: Option<(Duration, Duration)>,
    /// After a start from a snapshot: the frames that came ahead of `frames`.
    pub live_frames: Vec<Simulation>,
    /// The hand-overs that the session had listed by its last frame.
    pub hand_overs: Vec<HandOver>,
    /// What its players gave for open seats, by seat and by the frame that they saw.
    pub given: BTreeMap<(u8, u32), Vec<PackedInput>>,
    /// How fast its clock runs.
    pub clock_rate: f64,
    pub is_alive: bool,
    /// Frames after this are not part of the match, which resumed from other peers' recordings.
    pub counted_until: u32,
    /// Its players are thinking, and give no input.
    pub is_thinking: bool,
    /// The least time between two of its moves.
    pub move_time: Duration,
    moved_at: Duration,
    pub bytes_sent: usize,
}

/// Runs of final frames, each from the state that it starts at.
#[derive(Clone, Default)]
pub struct Disk {
    pub runs: Vec<Vec<Simulation>>,
    notes: Option<SessionNotes>,
}

impl Disk {
    pub fn last_frame(&self) -> u32 {
        self.runs.iter().flatten().map(Simulation::frame).max().unwrap_or(0)
    }

    fn recorded(&self) -> Vec<RecordedFrames> {
        let row = |frame: &Simulation| (frame.inputs().to_vec(), frame.history().0 as u16);
        let recorded = |run: &Vec<Simulation>| {
            RecordedFrames::new(run[0].clone(), run[1..].iter().map(row).collect())
        };
        self.runs.iter().map(recorded).collect()
    }
}

pub struct Network {
    pub setup: Setup,
    pub peers: Vec<Peer>,
    pub now: Duration,
    /// By sender and receiver.
    links: BTreeMap<(u8, u8), FaultyLink<Vec<u8>>>,
    /// Directed links that carry nothing.
    pub cuts: Vec<(u8, u8)>,
    /// The peers that cannot reach the witness; `None` if there is no witness.
    pub off_server: Option<Vec<u8>>,
    /// Longer packets are lost.
    pub longest_packet: usize,
    /// The latest packets: sender, receiver and bytes.
    pub sent: VecDeque<(u8, u8, Vec<u8>)>,
    /// A hash of every packet so far, and its time.
    pub trace: Checksum,
    /// The peers that have since crashed or been replaced.
    pub past_incarnations: Vec<Peer>,
    /// A peer that misbehaves now.
    pub rogue: Option<Rogue>,
    /// A peer that has misbehaved, and whose packets may be rejected.
    pub suspect: Option<u8>,
}

/// Cards for these owners, with a different pick for each seat.
pub fn cards(mut config: Value, owners: &[u8], seed: u64) -> Network {
    config["seats"] = json!(owners.len());
    let rules = bitstep_toy::rules::<2>();
    let mut setup = rules.setup(&config, seed).expect("a legal config");
    setup.picks = (0..owners.len()).map(|pick| json!(pick)).collect();
    Network::new(setup, owners, |_| rules.clone())
}

/// A hockey match that lasts all its frames, whatever the score.
pub fn hockey(frames: u32, seed: u64) -> Network {
    let rules = bitstep_games::hockey::rules();
    let setup = rules.setup(&json!({"goals_to_win": 1000}), seed).expect("a legal config");
    Network::new(setup, &[0, 1], |_| rules.clone()).with(|config| config.frame_limit = Some(frames))
}

fn links(peers: u8, seed: u64) -> BTreeMap<(u8, u8), FaultyLink<Vec<u8>>> {
    let pairs = (0..peers).flat_map(|from| (0..peers).map(move |to| (from, to)));
    let seed = |(from, to)| seed ^ u64::from(u16::from_le_bytes([from, to])) << 48;
    let link = |pair| (pair, FaultyLink::new(Faults::default(), seed(pair)));
    pairs.filter(|(from, to)| from != to).map(link).collect()
}

impl Network {
    pub fn new(setup: Setup, owners: &[u8], rules_of: impl Fn(u8) -> Rules) -> Self {
        let peers = 0..=*owners.iter().max().expect("some seat");
        let peer = |me| {
            let mut config = SessionConfig::new(me, owners.to_vec());
            config.rejoin_time = REJOIN_TIME;
            Peer::new(rules_of(me), &setup, config, Duration::ZERO)
        };
        let links = links(peers.end() + 1, setup.seed);
        let peers = peers.map(peer).collect();
        let network = Self {
            setup,
            peers,
            now: Duration::ZERO,
            links,
            cuts: Vec::new(),
            off_server: None,
            longest_packet: usize::MAX,
            sent: VecDeque::new(),
            trace: Checksum(0),
            past_incarnations: Vec::new(),
            rogue: None,
            suspect: None,
        };
        network.with_faults(USUAL_FAULTS)
    }

    /// Changes every peer's config, before the match.
    pub fn with(mut self, change: impl Fn(&mut SessionConfig)) -> Self {
        for peer in &mut self.peers {
            change(&mut peer.config);
            let new = Peer::new(peer.rules.clone(), &self.setup, peer.config.clone(), self.now);
            *peer = Peer { is_alive: peer.is_alive, ..new };
        }
        self
    }

    /// Opens these seats of peer 0, each with its first drop-in player, if any. Recreates the links.
    pub fn with_open_seats(mut self, seats: &[(u8, Option<u16>)]) -> Self {
        let regular = self.peers.len() as u8;
        self = self.with(|config| {
            for &(seat, first_drop_in) in seats {
                let mut open = OpenSeat::new(seat, config.peers);
                open.first_drop_in = first_drop_in;
                config.open_seats.push(open);
                config.peers += 1;
            }
        });
        for (me, (_, first_drop_in)) in (regular..).zip(seats) {
            let mut config = self.peers[0].config.clone();
            (config.me, config.incarnation) = (me, first_drop_in.unwrap_or(1));
            let drop_in = Peer::new(self.peers[0].rules.clone(), &self.setup, config, self.now);
            self.peers.push(Peer { is_alive: first_drop_in.is_some(), ..drop_in });
        }
        self.links = links(self.peers.len() as u8, self.setup.seed);
        self.with_faults(USUAL_FAULTS)
    }

    pub fn with_faults(mut self, faults: &str) -> Self {
        self.set_faults(faults);
        self
    }

    pub fn set_faults(&mut self, faults: &str) {
        let faults = faults.parse().expect("faults as `--simulate` takes them");
        self.links.values_mut().for_each(|link| link.faults = faults);
    }

    /// Cuts every link between these peers and the others.
    pub fn split_off(&mut self, side: &[u8]) {
        let across =
            self.links.keys().filter(|(from, to)| side.contains(from) != side.contains(to));
        self.cuts.extend(across);
    }

    /// Starts a peer again, with no memory but the count of its incarnations.
    pub fn restart(&mut self, peer: usize) {
        self.start_as(peer, self.peers[peer].config.incarnation + 1);
    }

    /// Starts a peer again, with all that it had recorded but for the last `unwritten` frames.
    pub fn restart_from_disk(&mut self, peer: usize, unwritten: usize) {
        let old = &self.peers[peer];
        let mut disk = old.disk.clone();
        for run in [&old.frames, &old.live_frames].into_iter().filter(|run| !run.is_empty()) {
            disk.runs.push(run[..run.len().saturating_sub(unwritten).max(1)].to_vec());
        }
        self.restart(peer);
        self.peers[peer].session.recall(disk.notes.clone(), disk.recorded());
        self.peers[peer].disk = disk;
    }

    /// Replaces a peer's session with a new one, which has this incarnation or drop-in player's number.
    pub fn start_as(&mut self, peer: usize, incarnation: u16) {
        let old = &mut self.peers[peer];
        let mut config = old.config.clone();
        config.incarnation = incarnation;
        let now = self.now.mul_f64(old.clock_rate);
        let new = Peer::new(old.rules.clone(), &self.setup, config, now);
        // Its new connection to the witness has not been steady for any time.
        let witnessed = old.witnessed.map(|(heard, _)| (heard, self.now));
        let new = Peer { clock_rate: old.clock_rate, move_time: old.move_time, witnessed, ..new };
        self.past_incarnations.push(std::mem::replace(old, new));
    }

    pub fn tick(&mut self) {
        self.now += TICK;
        // The longest match, which is in the benchmark, takes ten minutes.
        assert!(self.now.as_secs() < 900, "the test hangs");
        self.bear_witness();
        for (&(from, to), link) in &mut self.links {
            let peer = &mut self.peers[usize::from(to)];
            while let Some((packet, at)) = link.receive(self.now) {
                if peer.is_alive {
                    let taken =
                        peer.session.handle_packet(from, &packet, at.mul_f64(peer.clock_rate));
                    if self.suspect.is_none_or(|suspect| suspect != from && suspect != to) {
                        taken.expect("an honest packet is never refused");
                    }
                }
            }
        }
        for (me, peer) in (0..).zip(&mut self.peers).filter(|(_, peer)| peer.is_alive) {
            let mut rogue = self.rogue.as_mut().filter(|rogue| rogue.peer == me);
            if let Some(rogue) = &mut rogue {
                self.suspect = Some(me);
                peer.is_thinking = rogue.is_thinking();
            }
            peer.update(self.now.mul_f64(peer.clock_rate));
            let mut packets = Vec::new();
            while let Some((to, packet)) = peer.session.poll_packet() {
                match &mut rogue {
                    Some(rogue) => {
                        packets.extend(rogue.forge(to, packet).into_iter().map(|it| (to, it)))
                    }
                    None => packets.push((to, packet)),
                }
            }
            for (to, packet) in packets {
                peer.bytes_sent += packet.len();
                let before = self.trace.0 ^ self.now.as_micros() as u64;
                self.trace = Checksum::of(&[&before.to_le_bytes(), &packet[..]].concat());
                let passes = !self.cuts.contains(&(me, to)) && packet.len() <= self.longest_packet;
                if let Some(link) = self.links.get_mut(&(me, to)).filter(|_| passes) {
                    link.send(packet.clone(), self.now);
                }
                self.sent.push_front((me, to, packet));
                self.sent.truncate(32);
            }
        }
    }

    /// Once a second, each peer that reaches the witness is told when it last heard the others.
    fn bear_witness(&mut self) {
        let Some(off_server) = &self.off_server else { return };
        let now = self.now;
        for me in 0..self.peers.len() {
            let is_due = now.as_millis() % 1000 == 124 * me as u128;
            if !is_due || !self.peers[me].is_alive || off_server.contains(&(me as u8)) {
                continue;
            }
            let steady = self.peers[me].witnessed.filter(|(heard, _)| now <= *heard + STEADY_GAP);
            let steady_since = steady.map_or(now, |(_, since)| since);
            self.peers[me].witnessed = Some((now, steady_since));
            for other in 0..self.peers.len() {
                let heard = self.peers[other].witnessed.map_or(Duration::ZERO, |(heard, _)| heard);
                let absent_for =
                    if now > heard + STEADY_GAP { now - heard } else { Duration::ZERO };
                let at = now.mul_f64(self.peers[me].clock_rate);
                let testimony =
                    Testimony { at, steady_for: now.saturating_sub(steady_since), absent_for };
                self.peers[me].session.hear_witness(other as u8, testimony);
            }
        }
    }

    /// The rogue behaves again.
    pub fn reform(&mut self) {
        if let Some(rogue) = self.rogue.take() {
            self.peers[usize::from(rogue.peer)].is_thinking = false;
        }
    }

    pub fn run_for(&mut self, millis: u64) {
        let end = self.now + Duration::from_millis(millis);
        while self.now < end {
            self.tick();
        }
    }

    /// Runs until every living peer has closed, and returns each one's outcome.
    pub fn finish(&mut self) -> Vec<Option<Outcome>> {
        while self.peers.iter().any(|peer| peer.is_alive && !peer.session.is_closed()) {
            assert!(self.now.as_secs() < 300, "the match hangs");
            self.tick();
        }
        self.peers.iter().map(|peer| peer.session.outcome().cloned()).collect()
    }

    pub fn incarnations(&self) -> impl Iterator<Item = &Peer> + Clone {
        self.peers.iter().chain(&self.past_incarnations)
    }

    /// No peer, in any of its incarnations, has a final frame that another contradicts.
    pub fn assert_agreement(&self) {
        let mut histories = BTreeMap::new();
        for peer in self.incarnations() {
            for frame in peer.frames.iter().chain(&peer.live_frames) {
                let history = *histories.entry(frame.frame()).or_insert(frame.history());
                assert_eq!(history, frame.history(), "peers disagree");
            }
        }
    }

    pub fn replay_of(&self, peer: usize, reason: Reason) -> Vec<u8> {
        let frames = &self.peers[peer].frames;
        let header = Header::new(self.setup.clone());
        let mut recorder = Recorder::new(Vec::new(), &header, &frames[0]).expect("memory");
        frames[1..].iter().for_each(|frame| recorder.record(frame).expect("memory"));
        recorder.finish(&Ending::new(reason)).expect("memory")
    }
}

impl Peer {
    fn new(rules: Rules, setup: &Setup, config: SessionConfig, now: Duration) -> Self {
        let start = rules.start(setup).expect("a legal setup");
        // A returning player does not repeat the moves of its last incarnation.
        let seed = setup.seed.wrapping_add(config.incarnation.into());
        let ai = |seat| rules.ai(None, seat, seed).expect("the game has an AI");
        Self {
            players: (0..start.seats()).map(ai).collect(),
            session: Session::new(start.clone(), config.clone(), now).expect("a legal seating"),
            config,
            rules,
            frames: vec![start],
            disk: Disk::default(),
            witnessed: None,
            live_frames: Vec::new(),
            hand_overs: Vec::new(),
            given: BTreeMap::new(),
            clock_rate: 1.0,
            is_alive: true,
            counted_until: u32::MAX,
            is_thinking: false,
            move_time: Duration::ZERO,
            moved_at: now,
            bytes_sent: 0,
        }
    }

    pub fn last(&self) -> &Simulation {
        self.frames.last().expect("frame 0 is always there")
    }

    fn update(&mut self, now: Duration) {
        self.session.update(now, |seat, state, due| {
            if self.is_thinking || now < self.moved_at + self.move_time {
                return Reply::Wait;
            }
            self.moved_at = now;
            let reply = self.players[usize::from(seat)].input(state, due);
            if let Reply::Input(input) = &reply
                && self.config.open_seats.iter().any(|open| open.seat == seat)
            {
                self.given.entry((seat, state.frame())).or_default().push(input.clone());
            }
            reply
        });
        if let Some(notes) = self.session.poll_notes() {
            self.disk.notes = Some(notes);
        }
        while let Some(frame) = self.session.poll_live_frame() {
            let follows =
                self.live_frames.last().is_none_or(|last| frame.frame() == last.frame() + 1);
            assert!(follows && self.config.starts_from_snapshot, "live frames come in order");
            self.live_frames.push(frame);
        }
        while let Some(frame) = self.session.poll_frame() {
            assert_eq!(frame.frame() as usize, self.frames.len(), "frames come once, in order");
            self.frames.push(frame);
        }
        assert!(
            self.session.hand_overs().starts_with(&self.hand_overs),
            "a hand-over was taken back"
        );
        self.hand_overs = self.session.hand_overs().to_vec();
    }
}
