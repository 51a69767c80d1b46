//! The figures of `docs/large-states.md`. Give sizes in bytes, each with minutes: `100000:10`.

use std::cell::Cell;
use std::time::{Duration, Instant};

use bitstep_core::{
    ConfigError, Game, Pace, PackedInput, Registry, Reply, Rules, Simulation, Standing,
};
use bitstep_replays::{Ending, Header, Reason, Recorder, Timeline};
use bitstep_session::{Authority, DropIn, FaultyLink, Session, SessionConfig};
use bitstep_toy::meadow::{self, Meadow, Shepherd};
use serde_json::json;

/// As a window that draws 250 times a second.
const TICK: Duration = Duration::from_millis(4);
const FAULTS: &str = "ping=100ms,loss=5%";
/// Makes a step take about 60 µs.
const GROWTH: u32 = 28_000;

thread_local! {
    /// How many steps have been played, and how long they took.
    static STEPS: Cell<(u64, Duration)> = const { Cell::new((0, Duration::ZERO)) };
}

/// The meadow, with a stopwatch on its step.
struct Timed(Meadow);

impl Game for Timed {
    const NAME: &'static str = "meadow";
    const RULES: u32 = 1;
    type Config = meadow::Config;
    type Pick = ();
    type State = meadow::State;
    type Input = u8;
    type Event = ();

    fn new(config: &Self::Config) -> Result<Self, ConfigError> {
        Meadow::new(config).map(Self)
    }

    fn seats(&self) -> u8 {
        self.0.seats()
    }

    fn pace(&self) -> Pace {
        self.0.pace()
    }

    fn start(&self, seed: u64, picks: &[()]) -> Result<Self::State, ConfigError> {
        self.0.start(seed, picks)
    }

    fn step(&self, state: &mut Self::State, inputs: &[Option<u8>], events: &mut Vec<()>) {
        let began = Instant::now();
        self.0.step(state, inputs, events);
        let (count, time) = STEPS.get();
        STEPS.set((count + 1, time + began.elapsed()));
    }

    fn standing(&self, state: &Self::State) -> Standing {
        self.0.standing(state)
    }

    fn check_state(&self, state: &Self::State) -> Result<(), ConfigError> {
        self.0.check_state(state)
    }
}

struct Peer {
    session: Session,
    shepherd: Shepherd,
    /// The last frame that the session has delivered in order.
    given: u32,
    /// Real time spent in the session: in total, and in the longest tick.
    busy: Duration,
    longest_tick: Duration,
    /// In bytes.
    memory: i64,
    most_memory: i64,
}

/// Two peers. The first records.
struct Match {
    start: Simulation,
    config: SessionConfig,
    peers: Vec<Peer>,
    /// By receiver.
    links: [FaultyLink<Vec<u8>>; 2],
    recorder: Recorder<Vec<u8>>,
    now: Duration,
}

impl Match {
    fn new(bytes: u32, has_open_seat: bool) -> Self {
        let rules = Rules::of::<Timed>();
        let config = json!({"bytes": bytes, "growth": GROWTH, "frames": 10_000_000});
        let setup = rules.setup(&config, 1).expect("a legal config");
        let start = rules.start(&setup).expect("a legal setup");
        let mut config = SessionConfig::new(0, vec![0, if has_open_seat { 0 } else { 1 }]);
        config.starts_from_snapshot = true;
        if has_open_seat {
            config.authority = Authority::Referee;
            config.open_seats.push(1);
        }
        let mut new = Self {
            recorder: Recorder::new(Vec::new(), &Header::new(setup), &start).expect("memory"),
            start,
            config,
            peers: Vec::new(),
            links: [1, 2].map(|seed| FaultyLink::new(FAULTS.parse().expect("faults"), seed)),
            now: Duration::ZERO,
        };
        new.peers = vec![new.peer(0, 0), new.peer(1, has_open_seat.into())];
        new
    }

    fn peer(&self, me: u8, incarnation: u16) -> Peer {
        let mut config = self.config.clone();
        (config.me, config.incarnation) = (me, incarnation);
        let mut session =
            Session::new(self.start.clone(), config, self.now).expect("a legal seating");
        session.seat_drop_ins(vec![DropIn::new(1, 1, 1)]);
        Peer {
            session,
            shepherd: Shepherd::new(me.into()),
            given: 0,
            busy: Duration::ZERO,
            longest_tick: Duration::ZERO,
            memory: 0,
            most_memory: 0,
        }
    }

    fn tick(&mut self) {
        self.now += TICK;
        for (me, peer) in self.peers.iter_mut().enumerate() {
            let arrived = Vec::from_iter(std::iter::from_fn(|| self.links[me].receive(self.now)));
            let began = Instant::now();
            let mut recording = Duration::ZERO;
            let used = allocation_counter::measure(|| {
                for (packet, at) in &arrived {
                    peer.session
                        .handle_packet(1 - me as u8, packet, *at)
                        .expect("an honest packet");
                }
                peer.session.update(self.now, |_, state, _| {
                    Reply::Input(PackedInput::new(&peer.shepherd.stride(state.frame())))
                });
                while peer.session.poll_live_frame().is_some() {}
                while let Some(frame) = peer.session.poll_frame() {
                    peer.given = frame.frame();
                    if me == 0 {
                        let began = Instant::now();
                        self.recorder.record(&frame).expect("memory");
                        recording += began.elapsed();
                    }
                }
            });
            let time = began.elapsed() - recording;
            peer.busy += time;
            peer.longest_tick = peer.longest_tick.max(time);
            peer.most_memory = peer.most_memory.max(peer.memory + used.bytes_max as i64);
            peer.memory += used.bytes_current;
            while let Some((to, packet)) = peer.session.poll_packet() {
                peer.memory -= packet.capacity() as i64;
                self.links[usize::from(to)].send(packet, self.now);
            }
        }
    }

    /// Returns the time taken, on the match's clock.
    fn run_until(&mut self, is_done: impl Fn(&[Peer]) -> bool) -> Duration {
        let since = self.now;
        while !is_done(&self.peers) {
            assert!(self.peers.iter().all(|peer| peer.session.outcome().is_none()));
            self.tick();
        }
        self.now - since
    }

    fn measure_play(&mut self, frames: u32) {
        STEPS.take();
        self.run_until(|peers| peers[0].given >= frames);
        let (steps, stepping) = STEPS.take();
        let own_time = self.peers[0].busy + self.peers[1].busy - stepping;
        println!(
            "  play: a step {:.0?}, {:.2} steps a frame, the session's own {:.0?} a frame",
            stepping.div_f64(steps as f64),
            steps as f64 / f64::from(2 * frames),
            own_time / (2 * frames),
        );
    }

    /// Restarts the second peer with no recording, and measures its rejoin.
    fn measure_return(&mut self, what: &str, incarnation: u16) {
        self.peers[1] = self.peer(1, incarnation);
        self.peers[0].longest_tick = Duration::ZERO;
        let wait = self.run_until(|peers| !peers[1].session.is_returning());
        let until_whole =
            self.run_until(|peers| peers[1].given == peers[1].session.settled().frame());
        let [giver, newcomer] = [&self.peers[0], &self.peers[1]];
        println!(
            "  {what}: playing after {wait:.2?}, whole replay after {:.0?}, {:.0} MB, longest update {:.1?} (the giver's {:.1?})",
            wait + until_whole,
            newcomer.most_memory as f64 / 1e6,
            newcomer.longest_tick,
            giver.longest_tick,
        );
    }
}

fn measure_replay(file: Vec<u8>) {
    let bytes = file.len();
    let games = Registry::default().with(Rules::of::<Timed>());
    let mut timeline = Timeline::open(file, &games).expect("a replay");
    while timeline.index(1000) {}
    let frames = timeline.frames();
    let mut seek = |frame: u32| {
        let began = Instant::now();
        timeline.seek(frame);
        began.elapsed()
    };
    let slowest_seek = (0..100).map(|try_number| seek(try_number * 7919 % frames)).max();
    seek(frames / 2);
    let mut steps_back: Vec<_> = (1..=2000).map(|back| seek(frames / 2 - back)).collect();
    steps_back.sort();
    println!(
        "  replay of {frames} frames: {} kB; one frame back {:.1?} (at most {:.1?}); any seek {:.0?}",
        bytes / 1000,
        steps_back[1000],
        steps_back[1999],
        slowest_seek.unwrap_or_default(),
    );
}

fn main() {
    let mut cases: Vec<_> = std::env::args().filter(|case| case.contains(':')).collect();
    if cases.is_empty() {
        cases = ["100000:10", "100000:100", "1000000:10"].map(String::from).into();
    }
    for case in cases {
        let numbers: Vec<u32> = case.split(':').map(|it| it.parse().expect("a number")).collect();
        let (bytes, frames) = (numbers[0], numbers[1] * 3600);
        println!("{bytes} bytes, {} minutes in", numbers[1]);

        let mut played = Match::new(bytes, false);
        played.measure_play(frames);
        played.measure_return("rejoin", 1);
        measure_replay(played.recorder.finish(&Ending::new(Reason::Quit)).expect("memory"));

        let mut open = Match::new(bytes, true);
        open.peers.truncate(1);
        open.run_until(|peers| peers[0].given >= frames);
        open.links[1] = FaultyLink::new(FAULTS.parse().expect("faults"), 3);
        open.peers.push(open.peer(1, 2));
        open.measure_return("drop-in", 2);
    }
}
