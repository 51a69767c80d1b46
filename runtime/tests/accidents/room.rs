//! A host, its guests and their server.

use std::time::Duration;

use bitstep_core::{Registry, Setup};
use bitstep_net::{Hosting, Invite, Lobby, Place, Status};
use bitstep_room::RoomCode;
use bitstep_runtime::{Driver, Phase, Report};
use bitstep_server::pretend::{Pace, PretendServer};
use serde_json::json;

use crate::machine::{EARLIER, Machine, secret};

pub const HOST: usize = 0;
pub const BLUE: usize = 1;
pub const RED: usize = 2;
pub const GREEN: usize = 3;
const NAMES: [&str; 4] = ["Host", "Blue", "Red", "Green"];

/// The clock's steps while frames are being played, and otherwise.
const PLAYING_TICK: Duration = Duration::from_millis(33);
const WAITING_TICK: Duration = Duration::from_millis(120);

pub fn games() -> Registry {
    bitstep_toy::registry()
        .with(bitstep_toy::crowd::rules::<0>())
        .with(bitstep_games::hockey::rules())
        .with(bitstep_games::hockey::doubles_rules())
}

/// A game that starts from snapshots.
pub fn cards(seats: u8, frames: u32) -> Setup {
    bitstep_toy::rules::<2>().setup(&json!({"seats": seats, "frames": frames}), 5).unwrap()
}

/// A game that does not start from snapshots, and that ends with a forfeit.
pub fn hockey(frames: u32) -> Setup {
    bitstep_games::hockey::rules().setup(&json!({"max_frames": frames}), 5).unwrap()
}

/// The host has seat 0.
pub fn hosting(setup: Setup) -> Hosting {
    let guest_seats = (1..setup.picks.len() as u8).collect();
    Hosting::new(setup, guest_seats)
}

/// With `CALM_SERVER` set, every test runs as on a Worker.
pub fn pace() -> Pace {
    if std::env::var_os("CALM_SERVER").is_some() { Pace::Calm } else { Pace::Eager }
}

pub fn seconds(count: f64) -> Duration {
    Duration::from_secs_f64(count)
}

pub struct Room {
    pub machines: Vec<Machine>,
    pub invite: Invite,
    pub now: Duration,
    /// `None` while the server is stopped, until `server_starts_at`.
    server: Option<PretendServer>,
    server_starts_at: Duration,
}

impl Room {
    /// The people join one by one, so the first get the seats.
    pub fn new(hosting: &Hosting, people: usize) -> Self {
        Self::resuming(hosting, None, &Vec::from_iter(0..people))
    }

    /// The people with these numbers join in this order, and the host has the `earlier` replay.
    pub fn resuming(hosting: &Hosting, mut earlier: Option<Vec<u8>>, people: &[usize]) -> Self {
        let invite = secret(NAMES[HOST]).room().invite("127.0.0.1".parse().unwrap());
        let mut room = Self {
            machines: Vec::new(),
            invite,
            now: Duration::ZERO,
            server: None,
            server_starts_at: Duration::ZERO,
        };
        for (who, &number) in people.iter().enumerate() {
            let name = NAMES.get(number).copied().unwrap_or_else(|| format!("Guest {who}").leak());
            let mut machine = Machine::new(name, 10 + 10 * who as i16);
            machine.give_token(name, (who == HOST).then_some(hosting));
            machine
                .disk
                .contents()
                .replays
                .extend(earlier.take().map(|it| (EARLIER.to_owned(), it)));
            machine.open_tab(&room.invite);
            room.machines.push(machine);
            room.run_until(5.0, |room| room.status(who) == Some(Status::InRoom));
        }
        room
    }

    pub fn tick(&mut self) {
        let is_playing = |machine: &Machine| {
            let session = machine.driver().and_then(|it| it.session());
            session.is_some_and(|it| {
                it.outcome().is_none() && it.silences().all(|(_, silence)| silence.as_secs() < 1)
            })
        };
        self.now += if self.machines.iter().any(is_playing) { PLAYING_TICK } else { WAITING_TICK };
        if self.now >= self.server_starts_at {
            self.server
                .get_or_insert_with(|| PretendServer::new(Vec::new(), pace()))
                .set_time(self.now);
        }
        let code = RoomCode::of(&self.invite);
        for machine in &mut self.machines {
            if machine.starts_at.is_some_and(|at| at <= self.now) {
                machine.open_tab(&self.invite);
            }
            machine.carry(self.server.as_ref(), code, self.now);
            machine.update(self.now);
            machine.carry(self.server.as_ref(), code, self.now);
        }
    }

    pub fn run_for(&mut self, time: f64) {
        let until = self.now + seconds(time);
        while self.now < until {
            self.tick();
        }
    }

    #[track_caller]
    pub fn run_until(&mut self, limit: f64, is_done: impl Fn(&Self) -> bool) {
        let until = self.now + seconds(limit);
        while !is_done(self) {
            assert!(self.now < until, "it does not happen in {limit} s: {}", self.describe());
            self.tick();
        }
    }

    pub fn describe(&self) -> String {
        let describe = |who: usize| match self.machines[who].driver() {
            Some(driver) => format!(
                "{:?} {:?} {:?} at {}",
                driver.phase(),
                self.status(who).unwrap(),
                self.place(who),
                self.frame(who)
            ),
            None => "off".to_owned(),
        };
        (0..self.machines.len()).map(describe).collect::<Vec<_>>().join(" | ")
    }

    pub fn stop_server(&mut self, time: f64) {
        self.server = None;
        self.server_starts_at = self.server_starts_at.max(self.now + seconds(time));
        self.machines.iter_mut().for_each(Machine::lose_server);
    }

    pub fn cut(&mut self, who: usize, time: f64) {
        let machine = &mut self.machines[who];
        machine.cut_until = machine.cut_until.max(self.now + seconds(time));
    }

    /// Kills a program, and starts it again after this long.
    pub fn reload(&mut self, who: usize, time: f64) {
        self.machines[who].kill();
        self.machines[who].starts_at = Some(self.now + seconds(time));
    }

    /// When the last of the accidents so far is over.
    pub fn heals_at(&self) -> Duration {
        let ends =
            self.machines.iter().flat_map(|it| [it.cut_until, it.starts_at.unwrap_or_default()]);
        ends.fold(self.server_starts_at, Duration::max)
    }

    /// Gets everyone with a seat ready, and runs the match for `frames` frames.
    #[track_caller]
    pub fn start_match(&mut self, frames: u32) {
        self.run_for(0.5);
        for who in 0..self.machines.len() {
            if self.place(who) == Some(Place::Seated) {
                self.at(who).set_ready(true);
            }
        }
        self.run_until(5.0, |room| room.driver(HOST).phase() == Phase::Playing);
        self.run_until(5.0 + f64::from(frames) / 50.0, |room| room.frame(HOST) >= frames);
    }

    pub fn is_at_rest(&self) -> bool {
        let rests = |machine: &Machine| {
            let lobby = machine.driver().and_then(|driver| driver.lobby());
            machine.driver().is_some_and(|it| {
                it.status() == Some(Status::InRoom) && it.phase() == Phase::Resting && it.is_idle()
            }) && lobby.is_some_and(|lobby| lobby.plan.is_none())
        };
        self.machines.iter().all(rests)
    }

    pub fn driver(&self, who: usize) -> &Driver {
        self.machines[who].driver().unwrap()
    }

    pub fn at(&mut self, who: usize) -> &mut Driver {
        &mut self.machines[who].tab.as_mut().unwrap().driver
    }

    pub fn status(&self, who: usize) -> Option<Status> {
        self.machines[who].driver()?.status()
    }

    pub fn lobby(&self, who: usize) -> Option<&Lobby> {
        self.machines[who].driver()?.lobby()
    }

    pub fn place(&self, who: usize) -> Option<Place> {
        Some(self.lobby(who)?.me()?.place)
    }

    pub fn wins(&self) -> Vec<u32> {
        let people = &self.lobby(HOST).unwrap().people;
        let wins = |it: &Machine| {
            people.iter().find(|person| person.id == it.member).map_or(0, |person| person.wins)
        };
        self.machines.iter().map(wins).collect()
    }

    pub fn frame(&self, who: usize) -> u32 {
        let current = self.machines[who].driver().and_then(|it| it.current_match());
        current.map_or(0, |current| current.settled().frame())
    }

    pub fn report(&self, who: usize) -> &Report {
        self.machines[who].reports.last().unwrap()
    }

    pub fn replay(&self, who: usize) -> Vec<u8> {
        self.machines[who].disk.contents().replays[self.report(who).replay.as_ref().unwrap()]
            .clone()
    }
}
