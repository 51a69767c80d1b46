//! A room that lasts: people who come and go, a queue, a host who runs it, open seats and chat.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::net::TcpListener;
use std::time::{Duration, Instant};

use bitstep_core::{PackedInput, Reply, Setup};
use bitstep_net::{
    HostCommand, Hosting, Invite, LinkChoice, Lobby, Place, RoomNews, Server, ServerOptions,
};
use bitstep_replays::{Comparison, Playback};
use bitstep_runtime::{
    Driver, Event, Lineup, Options, Phase, Preferences, ReplayFiles, TokenFiles,
};
use bitstep_toy::Hand;
use serde_json::json;
use tempfile::TempDir;

/// The clock's speed-up, to get through countdowns.
const HASTE: u32 = 3;
const NAMES: [&str; 4] = ["Host", "Blue", "Red", "Green"];
const HOST: usize = 0;
const BLUE: usize = 1;
const RED: usize = 2;
const GREEN: usize = 3;

/// Each machine plays its own number as a card on every frame, so the highest wins.
struct Evening {
    machines: [Machine; 4],
    invite: Invite,
    clock: Instant,
    _server: Server,
}

struct Machine {
    driver: Option<Driver>,
    chat: Vec<String>,
    results: usize,
    folder: TempDir,
}

fn setup(seats: u8, frames: u32) -> Setup {
    bitstep_toy::rules::<2>().setup(&json!({"seats": seats, "frames": frames}), 5).unwrap()
}

impl Machine {
    fn new() -> Self {
        Self { driver: None, chat: Vec::new(), results: 0, folder: TempDir::new().unwrap() }
    }

    fn options(&self) -> Options {
        let mut options = Options::new(bitstep_toy::registry());
        options.replays =
            Some(Box::new(ReplayFiles::in_folder(self.folder.path().join("replays"))));
        options.tokens = Some(Box::new(TokenFiles::in_folder(self.folder.path().join("tokens"))));
        options.links.choice = LinkChoice::Relay;
        options
    }

    fn update(&mut self, number: usize, now: Duration) {
        let Some(driver) = &mut self.driver else { return };
        let hand = Hand { cards: vec![10 * number as i16 + 10] };
        driver.update(now, |_, _, _| Reply::Input(PackedInput::new(&hand)));
        while let Some(event) = driver.poll_event() {
            match event {
                Event::Room(said @ RoomNews::Said { .. }) => self.chat.push(said.to_string()),
                Event::Ended(_) => self.results += 1,
                _ => {}
            }
        }
    }
}

impl Evening {
    fn new(setup: Setup, seats: &[&str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server::start(listener, ServerOptions::default()).unwrap();
        let mut machines = [(); 4].map(|()| Machine::new());
        let seats: Vec<_> = seats.iter().map(|seat| seat.parse().unwrap()).collect();
        let lineup = Lineup::host(&seats, setup.picks.len(), Preferences::named("Host")).unwrap();
        let mut hosting = Hosting::new(setup, lineup.guest_seats());
        hosting.rejoin_time = Duration::from_secs(8);
        let options = machines[HOST].options();
        let mut host = Driver::host(server.address().into(), hosting, lineup, options).unwrap();
        host.set_ready(false);
        let invite = host.invite().unwrap().clone();
        machines[HOST].driver = Some(host);
        let mut evening = Self { machines, invite, clock: Instant::now(), _server: server };
        evening.run_until(|it| it.driver(HOST).phase() != Phase::Entering);
        evening
    }

    fn driver(&self, who: usize) -> &Driver {
        self.machines[who].driver.as_ref().unwrap()
    }

    fn at(&mut self, who: usize) -> &mut Driver {
        self.machines[who].driver.as_mut().unwrap()
    }

    fn lobby(&self, who: usize) -> &Lobby {
        self.driver(who).lobby().unwrap()
    }

    fn frame(&self, who: usize) -> u32 {
        let current = self.driver(who).current_match();
        current.map_or(0, |current| current.settled().frame())
    }

    #[track_caller]
    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let since = Instant::now();
        while !is_done(self) {
            assert!(since.elapsed().as_secs() < 40, "the room hangs: {:#?}", self.lobby(HOST));
            std::thread::sleep(Duration::from_millis(1));
            for (number, machine) in self.machines.iter_mut().enumerate() {
                machine.update(number, self.clock.elapsed() * HASTE);
            }
        }
    }

    fn run_for(&mut self, seconds: u64) {
        let until = self.clock.elapsed() + Duration::from_secs(seconds) / HASTE;
        self.run_until(|it| it.clock.elapsed() > until);
    }

    /// Opens the link, and waits to be let in or turned away.
    #[track_caller]
    fn join(&mut self, who: usize) {
        let lineup = Lineup::guest(&[], Preferences::named(NAMES[who])).unwrap();
        let options = self.machines[who].options();
        let mut driver = Driver::join(self.invite.clone(), lineup, options).unwrap();
        driver.set_ready(false);
        self.machines[who].driver = Some(driver);
        self.run_until(|it| it.driver(who).phase() != Phase::Entering);
    }

    /// Drops the driver in a panic, so that it sends no goodbye, as when a tab is closed.
    fn vanish(&mut self, who: usize) {
        let driver = self.machines[who].driver.take();
        let crash = std::thread::spawn(move || {
            let _driver = driver;
            std::panic::resume_unwind(Box::new(()))
        });
        assert!(crash.join().is_err());
    }

    /// Waits until everyone's lobby has these people, each with a mark for their place.
    #[track_caller]
    fn expect(&mut self, people: &str) {
        let written = |lobby: &Lobby| {
            let mark = |place| match place {
                Place::Seated => "",
                Place::Queued(_) => "+",
                _ => "?",
            };
            let names = lobby.people.iter().map(|it| format!("{}{}", mark(it.place), it.name));
            names.collect::<Vec<_>>().join(" ")
        };
        self.run_until(|it| it.present().iter().all(|who| written(it.lobby(*who)) == people));
    }

    fn present(&self) -> Vec<usize> {
        let is_in = |who: &usize| {
            self.machines[*who].driver.as_ref().is_some_and(|it| it.error().is_none())
        };
        (0..NAMES.len()).filter(is_in).collect()
    }

    #[track_caller]
    fn start_match(&mut self, players: &[usize]) {
        players.iter().for_each(|who| self.at(*who).set_ready(true));
        self.run_until(|it| {
            it.present().iter().all(|who| it.driver(*who).phase() == Phase::Playing)
        });
    }

    /// Plays the match out, checks that everyone has the same replay, and returns it.
    #[track_caller]
    fn finish_match(&mut self) -> Vec<u8> {
        self.run_until(|it| it.present().iter().all(|who| it.driver(*who).report().is_some()));
        self.run_until(|it| it.present().iter().all(|who| it.lobby(*who).plan.is_none()));
        let hosts = self.replay(HOST);
        for who in self.present() {
            let theirs = self.replay(who);
            let compared = bitstep_replays::diff(&hosts[..], &theirs[..], &bitstep_toy::registry());
            assert!(matches!(compared, Ok(Comparison::Identical { .. })), "{who}: {compared:?}");
            assert_eq!(hand_overs(&theirs), hand_overs(&hosts), "{who}");
        }
        hosts
    }

    fn replay(&self, who: usize) -> Vec<u8> {
        std::fs::read(self.driver(who).report().unwrap().replay.as_ref().unwrap()).unwrap()
    }

    fn command(&mut self, command: HostCommand) {
        self.at(HOST).command(command).unwrap();
    }

    fn id(&self, who: usize) -> u64 {
        self.lobby(who).me().unwrap().id
    }
}

/// Returns a replay's hand-overs, and checks that no seat ever went without an input.
fn hand_overs(replay: &[u8]) -> Vec<(u32, Option<String>)> {
    let mut playback = Playback::open(replay, &bitstep_toy::registry()).unwrap();
    while playback.advance().unwrap() {
        assert!(playback.simulation().inputs().iter().all(Option::is_some));
    }
    playback.hand_overs().iter().map(|it| (it.frame, it.name.clone())).collect()
}

#[test]
fn a_seat_is_kept_through_a_reload_and_nobody_gets_it_unasked() {
    let mut evening = Evening::new(setup(2, 60), &[]);
    evening.join(BLUE);
    evening.join(RED);
    evening.expect("Host Blue ?Red");

    evening.vanish(BLUE);
    evening.run_until(|it| it.lobby(RED).seats[1].as_ref().unwrap().kept_for.is_some());
    evening.join(BLUE);
    evening.vanish(HOST);
    evening.join(HOST);
    evening.run_for(1);
    evening.expect("Host Blue ?Red");

    evening.vanish(BLUE);
    evening.expect("Host ?Red");
    evening.vanish(RED);
    evening.join(RED);
    evening.run_for(1);
    evening.expect("Host ?Red");
    evening.at(RED).sit_down().unwrap();
    evening.expect("Host Red");
    evening.at(HOST).stand_up().unwrap();
    evening.expect("Red ?Host");
}

#[test]
fn the_winner_stays_the_queue_moves_and_the_score_outlasts_the_hosts_reload() {
    let mut evening = Evening::new(setup(2, 60), &[]);
    [BLUE, RED, GREEN].into_iter().for_each(|who| evening.join(who));
    evening.command(HostCommand::SetWinnerStays(true));
    evening.at(GREEN).sit_down().unwrap();
    evening.expect("Host Blue +Green ?Red");
    evening.at(RED).sit_down().unwrap();
    evening.expect("Host Blue +Green +Red");

    for (players, afterwards) in [
        ([HOST, BLUE], "Blue Green +Red +Host"),
        ([BLUE, GREEN], "Red Green +Host +Blue"),
        ([RED, GREEN], "Host Green +Blue +Red"),
    ] {
        evening.start_match(&players);
        evening.finish_match();
        evening.expect(afterwards);
    }
    evening.vanish(HOST);
    evening.join(HOST);
    evening.expect("Host Green +Blue +Red");
    let wins: Vec<_> = evening.lobby(HOST).people.iter().map(|person| person.wins).collect();
    assert_eq!(wins, [0, 2, 1, 0]);
    let result = evening.driver(HOST).last_result().unwrap();
    assert_eq!(result.names[usize::from(result.winner.unwrap())], "Green");
    assert!(evening.driver(HOST).last_replay().is_some());
}

#[test]
fn new_rules_unready_everyone_and_seat_only_those_who_have_asked() {
    let mut evening = Evening::new(setup(2, 60), &[]);
    [BLUE, RED, GREEN].into_iter().for_each(|who| evening.join(who));
    evening.at(RED).sit_down().unwrap();
    evening.at(BLUE).set_ready(true);
    evening.run_until(|it| it.lobby(HOST).seats[1].as_ref().unwrap().is_ready);

    evening.command(HostCommand::SetMatch(setup(4, 45)));
    evening.expect("Host Blue Red ?Green");
    assert_eq!(evening.driver(BLUE).phase(), Phase::Resting);
    assert_eq!(evening.lobby(BLUE).hosting.setup.config["frames"], 45);
    evening.command(HostCommand::OpenSeat(3));
    evening.start_match(&[HOST, BLUE, RED]);
    assert!(evening.at(HOST).command(HostCommand::SetMatch(setup(2, 60))).is_err());
    assert!(evening.at(BLUE).command(HostCommand::SetLocked(true)).is_err());
    evening.finish_match();
    assert_eq!(evening.driver(GREEN).report().unwrap().names, ["Host", "Blue", "Red", "ai"]);

    evening.command(HostCommand::SetMatch(setup(2, 60)));
    evening.expect("Host Blue +Red ?Green");
}

#[test]
fn one_who_is_removed_stays_out_and_a_lock_stops_only_newcomers() {
    let mut evening = Evening::new(setup(2, 60), &[]);
    evening.join(BLUE);
    evening.join(RED);
    evening.command(HostCommand::Remove(evening.id(BLUE)));
    evening.command(HostCommand::SetLocked(true));
    evening.run_until(|it| it.driver(BLUE).error().is_some());
    evening.expect("Host ?Red");

    let error = |evening: &Evening, who| evening.driver(who).error().map(ToString::to_string);
    evening.join(GREEN);
    assert!(error(&evening, GREEN).unwrap().contains("locked"));
    evening.vanish(RED);
    evening.join(RED);
    assert_eq!(error(&evening, RED), None);

    evening.command(HostCommand::SetLocked(false));
    evening.run_for(1);
    for who in [BLUE, GREEN] {
        evening.vanish(who);
        evening.join(who);
    }
    assert!(error(&evening, BLUE).unwrap().contains("removed"));
    evening.expect("Host Green ?Red");
}

#[test]
fn guests_drop_in_and_out_of_an_open_seat_and_all_record_who_played_when() {
    let mut evening = Evening::new(setup(2, 1500), &["human", "open"]);
    evening.start_match(&[HOST]);
    evening.run_until(|it| it.frame(HOST) > 30);
    let plays =
        |it: &Evening, name: &str| it.driver(HOST).current_match().unwrap().names[1] == name;

    evening.join(BLUE);
    evening.run_until(|it| plays(it, "Blue"));
    assert_eq!(evening.driver(BLUE).current_match().unwrap().people, [1]);
    evening.join(RED);
    evening.at(BLUE).stand_up().unwrap();
    evening.run_until(|it| plays(it, "ai"));
    evening.at(RED).sit_down().unwrap();
    evening.run_until(|it| plays(it, "Red"));
    evening.vanish(RED);
    evening.run_until(|it| plays(it, "ai"));
    evening.join(RED);
    evening.run_until(|it| plays(it, "Red"));

    let recorded = hand_overs(&evening.finish_match());
    let names: Vec<_> = recorded.iter().map(|(_, name)| name.as_deref().unwrap_or("ai")).collect();
    assert_eq!(names, ["Blue", "ai", "Red", "ai", "Red"]);
    assert!(evening.driver(HOST).report().unwrap().ending.is_as_agreed());
    assert_eq!(evening.machines[BLUE].results, 1);

    // The next match is the guest's from its first frame.
    evening.command(HostCommand::SetMatch(setup(2, 60)));
    evening.run_until(|it| it.lobby(RED).hosting.setup.config["frames"] == 60);
    evening.start_match(&[HOST, RED]);
    assert_eq!(hand_overs(&evening.finish_match()), [(0, Some("Red".to_owned()))]);
}

#[test]
fn a_host_who_reloads_alone_with_the_ai_waits_for_nobody() {
    let mut evening = Evening::new(setup(2, 6000), &["human", "open"]);
    evening.start_match(&[HOST]);
    evening.run_until(|it| it.frame(HOST) > 600);
    evening.vanish(HOST);
    evening.join(HOST);
    // Half the time for which the host would wait for a guest.
    evening.run_for(4);
    assert!(evening.frame(HOST) > 620, "it has not gone on from its recording");
}

#[test]
fn one_who_is_back_too_late_has_the_same_result_and_keeps_their_replay() {
    for (late, other) in [(HOST, BLUE), (BLUE, HOST)] {
        let mut evening = Evening::new(setup(2, 6000), &[]);
        evening.join(BLUE);
        evening.start_match(&[HOST, BLUE]);
        evening.run_until(|it| it.frame(late) > 200);
        evening.vanish(late);
        evening.run_until(|it| it.driver(other).report().is_some());

        evening.join(late);
        let result = |it: &Evening, who| it.driver(who).last_result().cloned();
        evening.run_until(|it| result(it, late).is_some_and(|result| result.frames > 190));
        evening.run_until(|it| {
            it.driver(late).phase() == Phase::Resting && result(it, late) == result(it, other)
        });
        let replay = std::fs::read(evening.driver(late).last_replay().unwrap()).unwrap();
        let mut playback = Playback::open(&replay[..], &bitstep_toy::registry()).unwrap();
        playback.play_to_end().unwrap();
        assert!(playback.simulation().frame() > 100);
    }
}

#[test]
fn two_who_both_reload_keep_the_score_that_they_had() {
    let mut evening = Evening::new(setup(2, 6000), &[]);
    evening.join(BLUE);
    evening.start_match(&[HOST, BLUE]);
    evening.run_until(|it| it.frame(HOST) > 200);
    [HOST, BLUE].into_iter().for_each(|who| evening.vanish(who));
    [HOST, BLUE].into_iter().for_each(|who| evening.join(who));
    evening.run_until(|it| [HOST, BLUE].iter().all(|who| it.driver(*who).report().is_some()));
    for who in [HOST, BLUE] {
        let report = evening.driver(who).report().unwrap();
        assert!(report.last.frame() > 100 && report.replay.is_some(), "{report:?}");
    }
}

#[test]
fn chat_reaches_everyone_as_short_plain_text_at_a_limited_rate() {
    let mut evening = Evening::new(setup(2, 60), &[]);
    evening.join(BLUE);
    evening.join(RED);
    assert!(evening.at(RED).say(&format!("\x1b[2J\u{202e}{}", "x".repeat(500))));
    let sent = (0..20).filter(|_| evening.at(RED).say("again")).count();
    assert_eq!(sent, 4);
    evening.run_until(|it| it.present().iter().all(|who| it.machines[*who].chat.len() == 5));
    assert_eq!(evening.machines[BLUE].chat[0], format!("Red: [2J{}", "x".repeat(197)));

    evening.run_for(3);
    assert!(evening.at(RED).say("later"));
    evening.run_until(|it| it.machines[HOST].chat.last().unwrap() == "Red: later");
}
