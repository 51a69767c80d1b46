//! A front end's view of the runtime: local matches, and rooms on loopback.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::net::TcpListener;
use std::path::Path;
use std::time::{Duration, Instant};

use bitstep_core::{
    ConfigError, Fixed, Game, Pace, PackedInput, Registry, Reply, Rules, Simulation, Standing,
};
use bitstep_net::{Hosting, LinkChoice, OnlineError, Server, ServerOptions};
use bitstep_replays::{Comparison, Playback, Reason};
use bitstep_runtime::{
    Cue, Driver, Ending, Error, Lineup, LocalOptions, Options, Phase, Preferences, Presenter,
    ReplayFiles, TokenFiles,
};
use bitstep_toy::meadow::Meadow;
use bitstep_toy::planted::{self, FAULTY_FRAME, Fault};
use serde_json::json;
use tempfile::TempDir;

fn options(games: Registry, folder: &Path) -> Options {
    let mut options = Options::new(games);
    options.replays = Some(Box::new(ReplayFiles::in_folder(folder.join("replays"))));
    options.tokens = Some(Box::new(TokenFiles::in_folder(folder.join("tokens"))));
    options.links.choice = LinkChoice::Relay;
    options
}

fn person() -> Preferences {
    Preferences::named("")
}

fn neutral(seat: u8, state: &Simulation, _: Duration) -> Reply {
    Reply::Input(state.neutral_input(seat))
}

fn replay_of(driver: &Driver) -> Vec<u8> {
    std::fs::read(driver.report().unwrap().replay.as_ref().unwrap()).unwrap()
}

/// A server, and a folder for each of three machines.
struct Room {
    server: Server,
    games: Registry,
    folders: [TempDir; 3],
    clock: Instant,
}

impl Room {
    fn new(games: Registry) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server::start(listener, ServerOptions::default()).unwrap();
        let folders = [(); 3].map(|()| TempDir::new().unwrap());
        Self { server, games, folders, clock: Instant::now() }
    }

    fn host(&self, hosting: Hosting, lineup: Lineup) -> Driver {
        let options = options(self.games.clone(), self.folders[0].path());
        let mut host =
            Driver::host(self.server.address().into(), hosting, lineup, options).unwrap();
        self.run(&mut [&mut host], |all| all[0].phase() != Phase::Entering);
        host
    }

    fn join(&self, host: &Driver, machine: usize) -> Driver {
        let options = options(self.games.clone(), self.folders[machine].path());
        let lineup = Lineup::guest(&[], person()).unwrap();
        Driver::join(host.invite().unwrap().clone(), lineup, options).unwrap()
    }

    /// The clock runs fast, to get through the countdown.
    fn run(&self, drivers: &mut [&mut Driver], is_done: impl Fn(&[&mut Driver]) -> bool) {
        while !is_done(drivers) {
            assert!(self.clock.elapsed().as_secs() < 60, "the room hangs");
            std::thread::sleep(Duration::from_millis(1));
            for driver in drivers.iter_mut() {
                driver.update(self.clock.elapsed() * 2, neutral);
            }
        }
    }
}

/// Drops the driver in a panic, so that it sends no goodbye, as in a crash.
fn crash(driver: Driver) {
    let crash = std::thread::spawn(move || {
        let _crashed = driver;
        std::panic::resume_unwind(Box::new(()))
    });
    assert!(crash.join().is_err());
}

fn all_idle(drivers: &[&mut Driver]) -> bool {
    drivers.iter().all(|driver| driver.is_idle())
}

#[test]
fn the_sync_test_stops_a_match_at_state_that_a_rollback_does_not_restore() {
    let ending = |sync_test| {
        let mut local = LocalOptions::new(planted::rules().setup(&json!({}), 1).unwrap());
        local.sync_test = sync_test;
        let seats = local.setup.picks.len();
        let mut preferences = person();
        preferences.most_people = seats;
        let lineup = Lineup::local(&vec!["human".parse().unwrap(); seats], seats, preferences);
        let options = Options::new(Registry::default().with(planted::rules()));
        let mut driver = Driver::local(local, lineup.unwrap(), options).unwrap();
        let mut now = Duration::ZERO;
        while !driver.is_idle() {
            now += Duration::from_millis(10);
            driver.update(now, |_, _, _| Reply::Input(PackedInput::new(&Fault::HiddenState)));
        }
        driver.report().unwrap().ending.clone()
    };
    assert!(ending(false).is_as_agreed());
    let Ending::SyncTestFailed(cause) = ending(true) else { panic!("it was not stopped") };
    assert!(
        cause.contains(&format!("frame {FAULTY_FRAME} ")) && cause.contains("state.total"),
        "{cause}"
    );
}

#[test]
fn a_guest_that_starts_again_is_back_in_its_seat_and_its_replay_goes_on() {
    let room = Room::new(bitstep_toy::registry());
    let setup = bitstep_toy::rules::<2>().setup(&json!({"seats": 2, "frames": 120}), 5).unwrap();
    let mut host = room.host(Hosting::new(setup, vec![1]), Lineup::host(&[], 2, person()).unwrap());
    let mut crashed = room.join(&host, 1);
    room.run(&mut [&mut host, &mut crashed], |all| {
        let playing = all[1].current_match();
        playing.is_some_and(|playing| playing.settled().frame() > 20)
    });
    let mut program = person();
    program.most_people = 0;
    let (lineup, options) =
        (Lineup::guest(&[], program).unwrap(), options(room.games.clone(), room.folders[2].path()));
    let mut stranger = Driver::join(host.invite().unwrap().clone(), lineup, options).unwrap();
    room.run(&mut [&mut stranger, &mut host], |all| all[0].phase() == Phase::Failed);
    assert!(matches!(stranger.error(), Some(Error::Online(OnlineError::Full))));

    crash(crashed);
    let mut guest = room.join(&host, 1);
    room.run(&mut [&mut host, &mut guest], all_idle);
    assert!(guest.report().unwrap().ending.is_as_agreed());
    let compared =
        bitstep_replays::diff(&replay_of(&host)[..], &replay_of(&guest)[..], &room.games);
    assert!(matches!(compared, Ok(Comparison::Identical { frames: 120 })));
    assert_eq!(room.folders[1].path().join("replays").read_dir().unwrap().count(), 1);
}

/// Counts frames. From the faulty frame on it counts in steps of `STEP`, so two builds of it differ.
struct Counter<const STEP: u32>;

impl<const STEP: u32> Game for Counter<STEP> {
    const NAME: &'static str = "counter";
    const RULES: u32 = 1;
    type Config = ();
    type Pick = ();
    type State = u32;
    type Input = u8;
    type Event = ();

    fn new((): &()) -> Result<Self, ConfigError> {
        Ok(Self)
    }

    fn seats(&self) -> u8 {
        2
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, _: u64, _: &[()]) -> Result<u32, ConfigError> {
        Ok(0)
    }

    fn step(&self, count: &mut u32, _: &[Option<u8>], _: &mut Vec<()>) {
        *count += if *count + 1 >= FAULTY_FRAME { STEP } else { 1 };
    }

    fn standing(&self, count: &u32) -> Standing {
        Standing::by_score(vec![Fixed::ZERO; 2], &[], *count > 1000)
    }
}

#[test]
fn a_desync_ends_both_sides_as_a_desync_and_their_replays_say_so() {
    let rules = Rules::of::<Counter<1>>();
    let mut room = Room::new(Registry::default().with(rules.clone()));
    let hosting = Hosting::new(rules.setup(&json!({}), 1).unwrap(), vec![1]);
    let mut host = room.host(hosting, Lineup::host(&[], 2, person()).unwrap());
    room.games = Registry::default().with(Rules::of::<Counter<2>>());
    let mut guest = room.join(&host, 1);
    room.run(&mut [&mut host, &mut guest], all_idle);

    for (driver, rules) in [(host, rules), (guest, Rules::of::<Counter<2>>())] {
        let ending = &driver.report().unwrap().ending;
        assert!(matches!(ending, Ending::Desync { frame: FAULTY_FRAME, .. }), "{ending:?}");
        let replay = replay_of(&driver);
        let mut playback = Playback::open(&replay[..], &Registry::default().with(rules)).unwrap();
        playback.play_to_end().unwrap();
        assert_eq!(playback.ending().map(|ending| ending.reason), Some(Reason::Desync));
    }
}

fn meadow_room(frames: u32) -> (Room, Driver) {
    let rules = <Meadow>::rules();
    let room = Room::new(Registry::default().with(rules.clone()));
    let hosting = Hosting::new(rules.setup(&json!({"frames": frames}), 1).unwrap(), vec![1]);
    let host = room.host(hosting, Lineup::host(&[], 2, person()).unwrap());
    (room, host)
}

#[test]
fn with_a_large_state_those_who_come_late_are_shown_the_present_and_record_the_whole_match() {
    let (room, mut host) = meadow_room(500);
    let mut crashed = room.join(&host, 1);
    room.run(&mut [&mut host, &mut crashed], |all| {
        let playing = all[1].current_match();
        playing.is_some_and(|playing| playing.settled().frame() > 200)
    });
    let mut spectator = room.join(&host, 2);
    room.run(&mut [&mut host, &mut crashed, &mut spectator], |all| {
        all[2].phase() == Phase::Playing
    });
    crash(crashed);
    let mut guest = room.join(&host, 1);
    room.run(&mut [&mut host, &mut guest, &mut spectator], all_idle);

    for late in [&mut guest, &mut spectator] {
        assert!(late.report().unwrap().ending.is_as_agreed());
        let compared =
            bitstep_replays::diff(&replay_of(&host)[..], &replay_of(late)[..], &room.games);
        assert!(matches!(compared, Ok(Comparison::Identical { frames: 500 })));
        let mut told = 0;
        Presenter::default().follow(late.frames(), |cue: Cue<Meadow>| {
            told += u32::from(matches!(cue, Cue::Settled { .. }))
        });
        assert!((1..=300).contains(&told), "{told}");
    }
}

#[test]
fn a_desync_in_a_large_state_is_explained_in_the_replay() {
    let (mut room, mut host) = meadow_room(100);
    let games =
        std::mem::replace(&mut room.games, Registry::default().with(Meadow::<true>::rules()));
    let mut guest = room.join(&host, 1);
    room.run(&mut [&mut host, &mut guest], all_idle);
    let ending = &host.report().unwrap().ending;
    assert!(matches!(ending, Ending::Desync { frame: 20, left_out: None, .. }), "{ending:?}");
    let replay = replay_of(&host);
    let mut playback = Playback::open(&replay[..], &games).unwrap();
    playback.play_to_end().unwrap();
    assert_eq!(playback.dispute().unwrap()[0].path, "state.grass[12499]");
}
