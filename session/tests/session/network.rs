//! Real sessions on a virtual clock, joined by links with faults. All follows from one seed.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bitstep_core::{Checksum, Player, Reply, Rules, Setup, Simulation};
use bitstep_replays::{Ending, Header, Reason, Recorder};
use bitstep_session::{Faults, FaultyLink, Outcome, Session, SessionConfig};
use serde_json::{Value, json};

const TICK: Duration = Duration::from_millis(2);
/// Shorter than a real match's, to keep the tests quick.
pub const REJOIN_TIME: Duration = Duration::from_secs(6);

pub struct Peer {
    pub session: Session,
    pub config: SessionConfig,
    rules: Rules,
    pub players: Vec<Box<dyn Player>>,
    /// Every final frame of this incarnation, from frame 0.
    pub frames: Vec<Simulation>,
    /// How fast its clock runs.
    pub clock_rate: f64,
    pub is_alive: bool,
    /// Its players are thinking, and give no input.
    pub is_thinking: bool,
    pub bytes_sent: usize,
}

pub struct Network {
    pub setup: Setup,
    pub peers: Vec<Peer>,
    pub now: Duration,
    /// By sender and receiver.
    links: BTreeMap<(u8, u8), FaultyLink<Vec<u8>>>,
    /// Directed links that carry nothing.
    pub cuts: Vec<(u8, u8)>,
    /// Longer packets are lost.
    pub longest_packet: usize,
    /// The latest packets: sender, receiver and bytes.
    pub sent: VecDeque<(u8, u8, Vec<u8>)>,
    /// A hash of every packet so far, and its time.
    pub trace: Checksum,
    /// The final frames of peers that have since crashed.
    past_incarnations: Vec<Vec<Simulation>>,
}

/// Cards for these owners, with a different pick for each seat.
pub fn cards(mut config: Value, owners: &[u8], seed: u64) -> Network {
    config["seats"] = json!(owners.len());
    let rules = bitstep_toy::rules::<2>();
    let mut setup = rules.setup(&config, seed).expect("a legal config");
    setup.picks = (0..owners.len()).map(|pick| json!(pick)).collect();
    Network::new(setup, owners, |_| rules.clone())
}

/// It lasts all its frames, however the AIs score.
pub fn hockey(frames: u32, seed: u64) -> Network {
    let rules = bitstep_games::hockey::rules();
    let setup = rules.setup(&json!({"goals_to_win": 1000}), seed).expect("a legal config");
    Network::new(setup, &[0, 1], |_| rules.clone()).with(|config| config.frame_limit = Some(frames))
}

impl Network {
    pub fn new(setup: Setup, owners: &[u8], rules_of: impl Fn(u8) -> Rules) -> Self {
        let peers = 0..=*owners.iter().max().expect("some seat");
        let peer = |me| {
            let mut config = SessionConfig::new(me, owners.to_vec());
            config.rejoin_time = REJOIN_TIME;
            Peer::new(rules_of(me), &setup, config, Duration::ZERO)
        };
        let pairs = peers.clone().flat_map(|from| peers.clone().map(move |to| (from, to)));
        let seed = |(from, to)| setup.seed ^ u64::from(u16::from_le_bytes([from, to])) << 48;
        let link = |pair| (pair, FaultyLink::new(Faults::default(), seed(pair)));
        let links = pairs.filter(|(from, to)| from != to).map(link).collect();
        let peers = peers.map(peer).collect();
        let network = Self {
            setup,
            peers,
            now: Duration::ZERO,
            links,
            cuts: Vec::new(),
            longest_packet: usize::MAX,
            sent: VecDeque::new(),
            trace: Checksum(0),
            past_incarnations: Vec::new(),
        };
        network.with_faults("ping=40ms,duplicate=2%")
    }

    /// Changes every peer's config, before the match.
    pub fn with(mut self, change: impl Fn(&mut SessionConfig)) -> Self {
        for peer in &mut self.peers {
            change(&mut peer.config);
            *peer = Peer::new(peer.rules.clone(), &self.setup, peer.config.clone(), self.now);
        }
        self
    }

    pub fn with_faults(mut self, faults: &str) -> Self {
        let faults = faults.parse().expect("faults as `--simulate` takes them");
        self.links.values_mut().for_each(|link| link.faults = faults);
        self
    }

    /// Cuts every link between these peers and the others.
    pub fn split_off(&mut self, side: &[u8]) {
        let across =
            self.links.keys().filter(|(from, to)| side.contains(from) != side.contains(to));
        self.cuts.extend(across);
    }

    /// Starts a peer again, with no memory but the count of its incarnations.
    pub fn restart(&mut self, peer: usize) {
        let old = &mut self.peers[peer];
        old.config.life += 1;
        let now = self.now.mul_f64(old.clock_rate);
        let new = Peer::new(old.rules.clone(), &self.setup, old.config.clone(), now);
        let new = Peer { clock_rate: old.clock_rate, ..new };
        self.past_incarnations.push(std::mem::replace(old, new).frames);
    }

    pub fn tick(&mut self) {
        self.now += TICK;
        for (&(from, to), link) in &mut self.links {
            let peer = &mut self.peers[usize::from(to)];
            while let Some((packet, at)) = link.receive(self.now) {
                if peer.is_alive {
                    let taken =
                        peer.session.handle_packet(from, &packet, at.mul_f64(peer.clock_rate));
                    taken.expect("an honest packet is never refused");
                }
            }
        }
        for (me, peer) in (0..).zip(&mut self.peers).filter(|(_, peer)| peer.is_alive) {
            peer.update(self.now.mul_f64(peer.clock_rate));
            while let Some((to, packet)) = peer.session.poll_packet() {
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

    pub fn run_for(&mut self, millis: u64) {
        let end = self.now + Duration::from_millis(millis);
        while self.now < end {
            self.tick();
        }
    }

    /// Runs until every living peer has closed, and gives each one's outcome.
    pub fn finish(&mut self) -> Vec<Option<Outcome>> {
        while self.peers.iter().any(|peer| peer.is_alive && !peer.session.is_closed()) {
            assert!(self.now.as_secs() < 300, "the match hangs");
            self.tick();
        }
        self.peers.iter().map(|peer| peer.session.outcome().cloned()).collect()
    }

    /// No peer, in any of its incarnations, has a final frame that another contradicts.
    pub fn assert_agreement(&self) {
        let incarnations =
            self.peers.iter().map(|peer| &peer.frames).chain(&self.past_incarnations);
        let longest = incarnations.clone().max_by_key(|frames| frames.len()).expect("a peer");
        for last in incarnations.filter_map(|frames| frames.last()) {
            assert_eq!(last.history(), longest[last.frame() as usize].history(), "peers disagree");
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
        let seed = setup.seed.wrapping_add(config.life.into());
        let ai = |seat| rules.ai(None, seat, seed).expect("the game has an AI");
        Self {
            players: (0..start.seats()).map(ai).collect(),
            session: Session::new(start.clone(), config.clone(), now).expect("a legal seating"),
            config,
            rules,
            frames: vec![start],
            clock_rate: 1.0,
            is_alive: true,
            is_thinking: false,
            bytes_sent: 0,
        }
    }

    pub fn last(&self) -> &Simulation {
        self.frames.last().expect("frame 0 is always there")
    }

    fn update(&mut self, now: Duration) {
        self.session.update(now, |seat, state, due| {
            if self.is_thinking {
                Reply::Wait
            } else {
                self.players[usize::from(seat)].input(state, due)
            }
        });
        while let Some(frame) = self.session.poll_frame() {
            assert_eq!(frame.frame() as usize, self.frames.len(), "frames come once, in order");
            self.frames.push(frame);
        }
    }
}
