//! Peers joined by queues that delay, lose, reorder and double packets, all from one seed.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::{Player, Rng, Rules, Setup, Simulation};
use bitstep_net::{Outcome, Session, SessionConfig};
use bitstep_replays::{Ending, Header, Reason, Recorder};
use serde_json::{Value, json};

const TICK: Duration = Duration::from_millis(2);

pub struct Peer {
    pub session: Session,
    players: Vec<Box<dyn Player>>,
    /// Every final frame, from frame 0.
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
    pub one_way_ms: u32,
    pub jitter_ms: u32,
    pub loss_percent: u32,
    /// Directed links that carry nothing.
    pub cuts: Vec<(u8, u8)>,
    /// By arrival time and a serial number: sender, receiver and bytes.
    pub in_flight: BTreeMap<(Duration, u64), (u8, u8, Vec<u8>)>,
    rng: Rng,
}

/// Cards for these owners, with a different pick for each seat.
pub fn cards(mut config: Value, owners: &[u8], seed: u64) -> Network {
    config["seats"] = json!(owners.len());
    let rules = bitstep_toy::rules::<2>();
    let mut setup = rules.setup(&config, seed).expect("a legal config");
    setup.picks = (0..owners.len()).map(|pick| json!(pick)).collect();
    Network::new(setup, owners, None, |_| rules.clone())
}

pub fn hockey(frames: u32, seed: u64) -> Network {
    let rules = bitstep_games::hockey::rules();
    let setup = rules.setup(&json!({}), seed).expect("the default config");
    Network::new(setup, &[0, 1], Some(frames), |_| rules.clone())
}

impl Network {
    pub fn new(
        setup: Setup,
        owners: &[u8],
        limit: Option<u32>,
        rules_of: impl Fn(u8) -> Rules,
    ) -> Self {
        let peer = |me| {
            let (rules, mut config) = (rules_of(me), SessionConfig::new(me, owners.to_vec()));
            config.frame_limit = limit;
            let start = rules.start(&setup).expect("a legal setup");
            let ai = |seat| rules.ai(None, seat, setup.seed).expect("the game has an AI");
            Peer {
                players: (0..start.seats()).map(ai).collect(),
                session: Session::new(start.clone(), config, Duration::ZERO)
                    .expect("a legal seating"),
                frames: vec![start],
                clock_rate: 1.0,
                is_alive: true,
                is_thinking: false,
                bytes_sent: 0,
            }
        };
        let peers = (0..=*owners.iter().max().expect("some seat")).map(peer).collect();
        let (rng, now, in_flight) = (Rng::new(setup.seed), Duration::ZERO, BTreeMap::new());
        Self {
            setup,
            peers,
            now,
            one_way_ms: 20,
            jitter_ms: 0,
            loss_percent: 0,
            cuts: vec![],
            in_flight,
            rng,
        }
    }

    pub fn with_faults(self, one_way_ms: u32, jitter_ms: u32, loss_percent: u32) -> Self {
        Self { one_way_ms, jitter_ms, loss_percent, ..self }
    }

    pub fn tick(&mut self) {
        self.now += TICK;
        while let Some(entry) = self.in_flight.first_entry().filter(|it| it.key().0 <= self.now) {
            let ((at, _), (from, to, packet)) = entry.remove_entry();
            let peer = &mut self.peers[usize::from(to)];
            if peer.is_alive {
                let taken = peer.session.handle_packet(from, &packet, at.mul_f64(peer.clock_rate));
                taken.expect("an honest packet is never refused");
            }
        }
        for (me, peer) in (0..).zip(&mut self.peers).filter(|(_, peer)| peer.is_alive) {
            peer.session.update(self.now.mul_f64(peer.clock_rate), |seat, state, due| {
                (!peer.is_thinking).then(|| peer.players[usize::from(seat)].input(state, due))?
            });
            while let Some(frame) = peer.session.poll_frame() {
                assert_eq!(frame.frame() as usize, peer.frames.len(), "frames come once, in order");
                peer.frames.push(frame);
            }
            while let Some((to, packet)) = peer.session.poll_packet() {
                peer.bytes_sent += packet.len();
                let is_lost =
                    self.rng.below(100) < self.loss_percent || self.cuts.contains(&(me, to));
                let copies = if is_lost { 0 } else { 1 + u32::from(self.rng.below(50) == 0) };
                for _ in 0..copies {
                    let delay = self.one_way_ms + self.rng.below(self.jitter_ms + 1);
                    let arrival =
                        (self.now + Duration::from_millis(delay.into()), self.rng.next_u64());
                    self.in_flight.insert(arrival, (me, to, packet.clone()));
                }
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

    /// No peer has a final frame that another contradicts.
    pub fn assert_agreement(&self) {
        let longest =
            self.peers.iter().map(|peer| &peer.frames).max_by_key(|it| it.len()).expect("a peer");
        for peer in &self.peers {
            assert_eq!(peer.last().history(), longest[peer.frames.len() - 1].history());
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
    pub fn last(&self) -> &Simulation {
        self.frames.last().expect("frame 0 is always there")
    }
}
