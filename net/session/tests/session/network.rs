//! Real sessions on a virtual clock, joined by links with faults. One seed determines everything.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use bitstep_core::{Checksum, PackedInput, Player, Reply, Rules, Setup, Simulation};
use bitstep_replays::{Ending, Header, Reason, Recorder};
use bitstep_session::{
    Authority, DropIn, Faults, FaultyLink, HandOver, Outcome, PEER_LIMIT, RecordedFrames,
    STEADY_GAP, Session, SessionConfig, SessionNotes, Testimony,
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
    /// It is suspended, and its packets wait for it.
    pub is_frozen: bool,
    woke_at: Duration,
    /// Whether `frames` has more than the last one.
    pub keeps_frames: bool,
    /// Its players are thinking, and give no input.
    pub is_thinking: bool,
    /// The least time between two of its moves.
    pub move_time: Duration,
    moved_at: Duration,
    pub bytes_sent: usize,
    pub bytes_received: usize,
    /// The real time that its session has taken.
    pub busy: Duration,
}

/// Runs of final frames, each from the state that it starts at.
#[derive(Clone, Default)]
pub struct Disk {
    pub runs: Vec<Vec<Simulation>>,
    notes: Option<SessionNotes>,
}

impl Disk {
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
    faults: Faults,
    /// The peers whose links have other faults.
    own_faults: BTreeMap<u8, Faults>,
    /// The visitors that have been given open seats.
    pub drop_ins: Vec<DropIn>,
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
    /// Whether any peer's packets may be rejected.
    pub has_bad_packets: bool,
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

/// A refereed match of the crowd game, in which each peer has the seat of its number.
pub fn crowd(machines: u8, frames: u32, seed: u64) -> Network {
    let rules = bitstep_toy::crowd::rules::<0>();
    let setup = rules.setup(&json!({"seats": machines, "frames": frames}), seed);
    let owners: Vec<u8> = (0..machines).collect();
    Network::new(setup.expect("a legal config"), &owners, |_| rules.clone()).refereed()
}

impl Network {
    pub fn new(setup: Setup, owners: &[u8], rules_of: impl Fn(u8) -> Rules) -> Self {
        let peers = 0..=*owners.iter().max().expect("some seat");
        let peer = |me| {
            let mut config = SessionConfig::new(me, owners.to_vec());
            config.rejoin_time = REJOIN_TIME;
            if config.peers > PEER_LIMIT {
                config.authority = Authority::Referee;
            }
            Peer::new(rules_of(me), &setup, config, Duration::ZERO)
        };
        let peers = peers.map(peer).collect();
        let network = Self {
            setup,
            peers,
            now: Duration::ZERO,
            links: BTreeMap::new(),
            faults: Faults::default(),
            own_faults: BTreeMap::new(),
            drop_ins: Vec::new(),
            cuts: Vec::new(),
            off_server: None,
            longest_packet: usize::MAX,
            sent: VecDeque::new(),
            trace: Checksum(0),
            past_incarnations: Vec::new(),
            rogue: None,
            suspect: None,
            has_bad_packets: false,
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

    pub fn refereed(self) -> Self {
        self.with(|config| {
            config.authority = Authority::Referee;
            config.starts_from_snapshot = true;
        })
    }

    /// Opens these seats, and adds a visitor for each, which is there if the seat has a first drop-in player.
    pub fn with_open_seats(mut self, seats: &[(u8, Option<u16>)]) -> Self {
        self = self.with(|config| {
            config.authority = Authority::Referee;
            config.open_seats = seats.iter().map(|(seat, _)| *seat).collect();
        });
        for &(_, first_drop_in) in seats {
            let peer = self.add_visitor();
            self.peers[peer].is_alive = false;
            if let Some(number) = first_drop_in {
                self.drop_in(peer, number);
            }
        }
        self
    }

    /// Adds a machine that watches, and returns its number.
    pub fn add_visitor(&mut self) -> usize {
        let mut config = self.peers[0].config.clone();
        (config.me, config.incarnation) = (self.peers.len() as u8, 0);
        self.peers.push(Peer::new(self.peers[0].rules.clone(), &self.setup, config, self.now));
        self.peers.len() - 1
    }

    /// Starts a visitor anew, as the drop-in player with this number in its open seat.
    pub fn drop_in(&mut self, peer: usize, number: u16) {
        let config = &self.peers[peer].config;
        let seat = config.open_seats[peer - usize::from(config.peers)];
        self.drop_ins.retain(|drop_in| drop_in.seat != seat);
        self.drop_ins.push(DropIn::new(seat, number, peer as u8));
        self.start_as(peer, number);
    }

    pub fn with_faults(mut self, faults: &str) -> Self {
        self.set_faults(faults);
        self
    }

    pub fn set_faults(&mut self, faults: &str) {
        self.faults = faults.parse().expect("faults as `--simulate` takes them");
        self.own_faults.clear();
    }

    /// Changes the faults of one peer's links.
    pub fn set_faults_of(&mut self, peer: u8, faults: &str) {
        self.own_faults.insert(peer, faults.parse().expect("faults as `--simulate` takes them"));
    }

    /// Cuts every link between these peers and the others.
    pub fn split_off(&mut self, side: &[u8]) {
        for other in (0..self.peers.len() as u8).filter(|peer| !side.contains(peer)) {
            self.cuts.extend(side.iter().flat_map(|&peer| [(peer, other), (other, peer)]));
        }
    }

    /// Starts a peer again, with no memory but the count of its incarnations.
    pub fn restart(&mut self, peer: usize) {
        self.start_as(peer, self.peers[peer].config.incarnation + 1);
    }

    /// Starts a peer again, with all that it had recorded but for the last `unwritten` frames.
    pub fn restart_from_disk(&mut self, peer: usize, unwritten: usize) {
        let old = &self.peers[peer];
        let mut disk = old.disk.clone();
        let live_runs = old.live_frames.chunk_by(|a, b| a.frame() + 1 == b.frame());
        for run in [&old.frames[..]].into_iter().chain(live_runs).filter(|it| !it.is_empty()) {
            disk.runs.push(run[..run.len().saturating_sub(unwritten).max(1)].to_vec());
        }
        self.restart(peer);
        self.peers[peer].session.recall(disk.notes.clone(), disk.recorded());
        self.peers[peer].disk = disk;
    }

    /// Replaces a peer's session with a new one, which has this incarnation.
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
            if peer.is_frozen {
                peer.woke_at = self.now;
                continue;
            }
            while let Some((packet, at)) = link.receive(self.now) {
                if peer.is_alive {
                    let (at, began) =
                        (at.max(peer.woke_at).mul_f64(peer.clock_rate), Instant::now());
                    let taken = peer.session.handle_packet(from, &packet, at);
                    peer.busy += began.elapsed();
                    if !self.has_bad_packets
                        && self.suspect.is_none_or(|suspect| suspect != from && suspect != to)
                    {
                        taken.expect("an honest packet is never refused");
                    }
                }
            }
        }
        for me in 0..self.peers.len() as u8 {
            let peer = &mut self.peers[usize::from(me)];
            if !peer.is_alive || peer.is_frozen {
                continue;
            }
            peer.session.seat_drop_ins(self.drop_ins.clone());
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
                self.peers[usize::from(me)].bytes_sent += packet.len();
                self.peers[usize::from(to)].bytes_received += packet.len();
                let before = self.trace.0 ^ self.now.as_micros() as u64;
                self.trace = Checksum::of(&[&before.to_le_bytes(), &packet[..]].concat());
                let passes = !self.cuts.contains(&(me, to)) && packet.len() <= self.longest_packet;
                if passes {
                    let seed = self.setup.seed ^ u64::from(u16::from_le_bytes([me, to])) << 48;
                    let link = self
                        .links
                        .entry((me, to))
                        .or_insert_with(|| FaultyLink::new(self.faults, seed));
                    let own = self.own_faults.get(&me).or(self.own_faults.get(&to));
                    link.faults = *own.unwrap_or(&self.faults);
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
            let is_awake = self.peers[me].is_alive && !self.peers[me].is_frozen;
            if !is_due || !is_awake || off_server.contains(&(me as u8)) {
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
            is_frozen: false,
            woke_at: Duration::ZERO,
            keeps_frames: true,
            is_thinking: false,
            move_time: Duration::ZERO,
            moved_at: now,
            bytes_sent: 0,
            bytes_received: 0,
            busy: Duration::ZERO,
        }
    }

    pub fn last(&self) -> &Simulation {
        self.frames.last().expect("frame 0 is always there")
    }

    fn update(&mut self, now: Duration) {
        let began = Instant::now();
        self.session.update(now, |seat, state, due| {
            if self.is_thinking || now < self.moved_at + self.move_time {
                return Reply::Wait;
            }
            self.moved_at = now;
            let reply = self.players[usize::from(seat)].input(state, due);
            if let Reply::Input(input) = &reply
                && self.config.open_seats.contains(&seat)
            {
                self.given.entry((seat, state.frame())).or_default().push(input.clone());
            }
            reply
        });
        self.busy += began.elapsed();
        if let Some(notes) = self.session.poll_notes() {
            self.disk.notes = Some(notes);
        }
        while let Some(frame) = self.session.poll_live_frame() {
            // With a referee, a machine may skip to a snapshot more than once.
            let most = if self.config.authority == Authority::Referee { u32::MAX } else { 1 };
            let follows = (self.live_frames.last()).is_none_or(|last| {
                (1..=most).contains(&frame.frame().saturating_sub(last.frame()))
            });
            assert!(follows && self.config.starts_from_snapshot, "live frames come in order");
            self.live_frames.push(frame);
        }
        while let Some(frame) = self.session.poll_frame() {
            assert_eq!(frame.frame(), self.last().frame() + 1, "frames come once, in order");
            if !self.keeps_frames {
                self.frames.clear();
            }
            self.frames.push(frame);
        }
        assert!(
            self.session.hand_overs().starts_with(&self.hand_overs),
            "a hand-over was taken back"
        );
        self.hand_overs = self.session.hand_overs().to_vec();
    }
}
