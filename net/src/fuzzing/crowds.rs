//! The guarantees for a room's players and an honest spectator while visitors misbehave.
//!
//! `STORMS=FIRST..END` chooses other seeds.

use bitstep_core::Rng;
use rayon::prelude::*;

use super::*;
use crate::Status;
use crate::link::wire::kind::{LOBBY, PACKET_AS_ASKED, SPECTATING};

const TICK: Duration = Duration::from_millis(8);
/// A member's bandwidth per tick: 1 MB a second.
const LINE_BYTES: isize = 8000;
/// The most that a player may be made to send in a second: its side traffic, and its own packets.
const MOST_UPLOAD: f64 = 450_000.0;
const FRAMES: u32 = 120;

const HOST: usize = 0;
const GUEST: usize = 1;
const SPECTATOR: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Misdeed {
    /// It sends a player 4 MB a second.
    Floods,
    AsksForEverything,
    /// It changes its name as fast as it can, chats, and claims that it has won.
    Pesters,
    /// New visitors keep entering and leaving.
    Churns,
}

struct Rogue {
    misdeed: Misdeed,
    victim: bitstep_room::Member,
    visit: Visit,
    was_told_why: bool,
}

struct Storm {
    rng: Rng,
    room: Room,
    rogues: Vec<Rogue>,
    /// By member: the bytes that its connection can still carry, and the bytes that it has sent.
    credit: [isize; 3],
    uploaded: [usize; 3],
    hellos: [usize; 3],
    /// When the spectator joins.
    spectator_comes: Duration,
}

impl Storm {
    fn new(seed: u64, frames: u32) -> Self {
        let config = json!({"seats": 2, "frames": frames});
        let setup = bitstep_toy::rules::<2>().setup(&config, seed).unwrap();
        let mut rng = Rng::new(seed);
        Self {
            room: Room { is_lively: false, ..Room::new(bitstep_toy::registry(), setup) },
            rogues: Vec::new(),
            credit: [0; 3],
            uploaded: [0; 3],
            hellos: [0; 3],
            spectator_comes: Duration::from_millis(rng.below(1800).into()),
            rng,
        }
    }

    fn visitor(&mut self) -> Visit {
        let hello = json!({"protocol": 1, "secret": self.rng.next_u64().to_string()}).to_string();
        self.room.server.greet(RoomCode::of(&self.room.invite), hello.as_bytes())
    }

    fn add_rogue(&mut self) {
        use Misdeed::*;
        let misdeed = [Floods, AsksForEverything, Pesters, Churns][self.rng.below(4) as usize];
        let victim = self.room.members[self.rng.below(2) as usize].id;
        let visit = self.visitor();
        self.rogues.push(Rogue { misdeed, victim, visit, was_told_why: false });
    }

    /// The messages of one tick, each with its receiver and its kind.
    fn misdeeds_of(&mut self, rogue: &Rogue) -> Vec<(bitstep_room::Member, u8, Vec<u8>)> {
        let host = self.room.members[HOST].id;
        let lobby = |message| json!({"version": 3, "message": message}).to_string().into_bytes();
        let name = self.rng.next_u64().to_string();
        let profile = json!({"names": [], "is_person": true, "build": "", "spectator_name": name});
        let result = self.room.members[HOST].results.last().map(|real| MatchResult {
            frames: FRAMES + 1,
            winner: Some(0),
            ..real.clone()
        });
        let wish = json!({"profile": profile, "link": "auto", "wish": "watch", "result": result});
        let request = (host, LOBBY, lobby(json!({"wish": wish})));
        match rogue.misdeed {
            Misdeed::Floods => vec![(rogue.victim, PACKET_AS_ASKED, vec![7; 8000]); 4],
            Misdeed::AsksForEverything => {
                let match_number = self.room.members[HOST].results.len() as u8;
                // A question, as its bytes: for the frames after 0, for a snapshot, and for nothing more.
                let questions: [&[u8]; 3] = [&[1, 0, 0, 0], &[1, 1, 0, 0, 1, 0, 200], &[0, 0]];
                let ask =
                    |rest: &[u8]| (rogue.victim, SPECTATING, [&[match_number], rest].concat());
                [0, 2, 1, 2].map(|index| ask(questions[index])).into()
            }
            Misdeed::Pesters => vec![request, (host, LOBBY, lobby(json!({"chat": name})))],
            Misdeed::Churns => vec![request],
        }
    }

    fn tick(&mut self) {
        self.room.now += TICK;
        self.room.server.set_time(self.room.now);
        for mut rogue in std::mem::take(&mut self.rogues) {
            if rogue.misdeed == Misdeed::Churns && self.rng.below(4) == 0 {
                rogue.visit = self.visitor();
            }
            for (to, kind, body) in self.misdeeds_of(&rogue) {
                rogue.visit.hear(true, &envelope(to, &[&[kind], &body[..]].concat()));
            }
            while let Some((_, bytes)) = rogue.visit.poll() {
                rogue.was_told_why |= bytes.starts_with(br#"{"refused":"the connection sent"#);
            }
            self.rogues.push(rogue);
        }
        let members = if self.room.now < self.spectator_comes { SPECTATOR } else { SPECTATOR + 1 };
        (0..members).for_each(|member| self.carry(member));
    }

    /// Updates a member, and passes as many messages as its bandwidth allows.
    fn carry(&mut self, index: usize) {
        self.room.update(index);
        while let Some(message) = self.room.members[index].next_for_server() {
            self.uploaded[index] += message.bytes.len();
            self.hellos[index] += usize::from(message.bytes.starts_with(br#"{"protocol""#));
            self.room.give_server(index, &message, [message.clone()].into_iter());
        }
        self.credit[index] = LINE_BYTES.min(self.credit[index] + LINE_BYTES);
        while self.credit[index] > 0
            && let Some(message) = self.room.members[index].next_from_server()
        {
            self.credit[index] -= message.bytes.len() as isize;
            self.room.give_member(index, &message, [message.clone()].into_iter());
        }
    }

    fn run_until(&mut self, what: &str, is_done: impl Fn(&Room) -> bool) {
        let deadline = self.room.now + Duration::from_secs(20);
        while !is_done(&self.room) {
            assert!(self.room.now < deadline, "waited in vain for {what}");
            self.tick();
        }
    }

    fn blow(&mut self) {
        self.run_until("the start", |room| room.frames > 0);
        (0..=self.rng.below(5)).for_each(|_| self.add_rogue());
        while self.room.members[HOST].results.is_empty() {
            self.tick();
            for player in &self.room.members[..SPECTATOR] {
                let session = player.online.current_match().and_then(|it| it.session()).unwrap();
                assert_eq!(session.stats().stalls, 0, "a visitor has stalled the match");
            }
        }

        self.run_until("everyone's result", |room| {
            room.members.iter().all(|it| !it.results.is_empty())
        });
        let [hosts, guests, spectators] = [0, 1, 2].map(|it| &self.room.members[it].results[0]);
        assert_eq!((hosts.frames, hosts), (FRAMES, guests));
        assert!(spectators.finished, "the spectator lacks the end");
        assert_eq!(self.room.members[HOST].online.last_result().map(|it| it.frames), Some(FRAMES));
        assert_eq!(self.hellos, [1; 3], "a member lost its connection");
        for bytes in self.uploaded {
            assert!((bytes as f64) < MOST_UPLOAD * self.room.now.as_secs_f64(), "{bytes} bytes");
        }
        let mut flooders = self.rogues.iter().filter(|rogue| rogue.misdeed == Misdeed::Floods);
        assert!(flooders.all(|rogue| rogue.was_told_why), "a flooder is still in");

        // The guest drops, the room fills, and the guest must still get back in.
        self.room.members[GUEST].visit = None;
        self.room.members[GUEST].socket = None;
        let _crowd: Vec<Visit> = (0..40).map(|_| self.visitor()).collect();
        self.run_until("the guest to notice", |room| {
            room.members[GUEST].online.status() != Status::InRoom
        });
        self.run_until("the guest's return", |room| {
            room.members[GUEST].online.status() == Status::InRoom
        });
    }
}

#[test]
fn no_visitor_can_spoil_a_match() {
    let seeds = std::env::var("STORMS").unwrap_or("0..60".to_owned());
    let (first, end) = seeds.split_once("..").expect("STORMS=FIRST..END");
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let fails = |seed: &u64| std::panic::catch_unwind(|| Storm::new(*seed, FRAMES).blow()).is_err();
    let failed: Vec<u64> = seeds.into_par_iter().filter(fails).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

#[test]
fn a_spectator_that_was_cut_off_watches_the_same_match_again() {
    let mut storm = Storm::new(0, 3000);
    let outcome = |room: &Room| {
        room.members[SPECTATOR].online.current_match().map(|watched| watched.outcome().cloned())
    };
    storm.run_until("the spectator", |room| outcome(room).is_some());
    // The spectator's program is suspended for longer than its timeout for frames.
    storm.spectator_comes = storm.room.now + bitstep_session::REJOIN_TIME + Duration::from_secs(1);
    while storm.room.now + 2 * TICK < storm.spectator_comes {
        storm.tick();
    }
    storm.room.members[SPECTATOR].visit = None;
    storm.room.members[SPECTATOR].socket = None;
    storm.run_until("it to lose the match", |room| !room.members[SPECTATOR].results.is_empty());
    storm.run_until("the end", |room| room.members[SPECTATOR].results.len() == 2);
    assert_eq!(storm.room.members[SPECTATOR].results[1], storm.room.members[HOST].results[0]);
}
