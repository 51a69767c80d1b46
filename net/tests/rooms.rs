//! Rooms on a real server on loopback.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use bitstep_core::{Registry, Reply, Simulation};
use bitstep_net::internal::{Profile, RejoinToken, RoomClient, RoomEvent, ServerProbe};
use bitstep_net::{
    Hosting, Invite, LinkChoice, LinkOptions, OnlineError, RoomNews, Server, ServerOptions,
    ServerUrl,
};
use serde_json::json;

struct Room {
    _server: Server,
    invite: Invite,
    members: Vec<Member>,
    clock: Instant,
}

struct Member {
    online: RoomClient,
    has_entered: bool,
    news: Vec<RoomNews>,
    frames: u32,
    /// The last frame of each match.
    results: Vec<Simulation>,
}

fn server(options: ServerOptions) -> Server {
    Server::start(TcpListener::bind("127.0.0.1:0").expect("loopback"), options).expect("a server")
}

fn new_room(server: ServerUrl, guests: u8) -> (RejoinToken, Invite) {
    let config = json!({"seats": guests + 1, "frames": 90});
    let setup = bitstep_toy::rules::<2>().setup(&config, 5).expect("a legal config");
    RejoinToken::for_host(server, Hosting::new(setup, (1..=guests).collect()))
        .expect("random bytes")
}

fn profile(names: &[&str]) -> Profile {
    let mut profile = Profile::default();
    profile.names = names.iter().map(|name| (*name).to_owned()).collect();
    profile
}

impl Room {
    fn open(guests: u8) -> Self {
        let server = server(ServerOptions::default());
        let (token, invite) = new_room(server.address().into(), guests);
        let mut room = Self { _server: server, invite, members: Vec::new(), clock: Instant::now() };
        room.enter(token, profile(&["Host"]), bitstep_toy::registry(), LinkChoice::Relay)
            .expect("a room");
        room
    }

    fn run_until(&mut self, is_done: impl Fn(&[Member]) -> bool) -> Result<(), OnlineError> {
        while !is_done(&self.members) {
            assert!(self.clock.elapsed().as_secs() < 60, "the room hangs");
            std::thread::sleep(Duration::from_millis(2));
            self.members.iter_mut().try_for_each(|member| member.update(self.clock.elapsed()))?;
        }
        Ok(())
    }

    fn enter(
        &mut self,
        token: RejoinToken,
        profile: Profile,
        games: Registry,
        link: LinkChoice,
    ) -> Result<(), OnlineError> {
        let mut options = LinkOptions::default();
        options.choice = link;
        let online = RoomClient::new(&self.invite, token, profile, &games, options)?;
        self.members.push(Member {
            online,
            has_entered: false,
            news: vec![],
            frames: 0,
            results: vec![],
        });
        let entered = self.run_until(|all| all.iter().all(|member| member.has_entered));
        entered.inspect_err(|_| drop(self.members.pop()))
    }

    fn join(&mut self, names: &[&str]) -> Result<(), OnlineError> {
        self.enter(
            RejoinToken::for_guest()?,
            profile(names),
            bitstep_toy::registry(),
            LinkChoice::Relay,
        )
    }

    fn start_match(&mut self) {
        self.members.iter_mut().for_each(|member| member.online.set_ready(true));
    }

    /// Waits for everyone's match with this number, and checks that all played the same match.
    fn finish_match(&mut self, number: usize) -> Simulation {
        self.run_until(|all| all.iter().all(|member| member.results.len() > number))
            .expect("it goes on");
        let last = self.members[0].results[number].clone();
        for member in &self.members {
            assert_eq!((member.results[number].history(), member.frames), (last.history(), 90));
        }
        last
    }

    fn wait_for_news(&mut self, count: usize) -> String {
        self.run_until(|all| all[0].news.len() >= count).expect("the room stays open");
        self.members[0].news[count - 1].to_string()
    }
}

impl Member {
    fn update(&mut self, now: Duration) -> Result<(), OnlineError> {
        let updated = self.online.update(now, |_, state, _| Reply::Input(state.neutral_input(0)));
        while let Some(event) = self.online.poll_event() {
            match event {
                RoomEvent::Entered => self.has_entered = true,
                RoomEvent::News(news) => self.news.push(news),
                RoomEvent::Started { .. } => self.frames = 0,
                RoomEvent::Frame(_) => self.frames += 1,
                RoomEvent::Ended => {
                    self.results.extend(self.online.current_match().map(|it| it.settled().clone()))
                }
                _ => {}
            }
        }
        updated
    }
}

#[test]
fn six_peers_play_a_match_and_a_rematch_over_the_relay() {
    let mut room = Room::open(5);
    (0..5).for_each(|_| room.join(&["Guest"]).unwrap());
    let [first, second] = [0, 1].map(|number| {
        room.start_match();
        room.finish_match(number)
    });
    assert_ne!(first.history(), second.history());
}

#[test]
fn a_guest_takes_two_seats_and_a_spectator_comes_in_late() {
    let mut room = Room::open(2);
    room.join(&["Left hand", "Right hand"]).unwrap();
    room.start_match();
    room.run_until(|all| all[0].frames > 10).unwrap();
    room.join(&[]).unwrap();
    room.finish_match(0);
    let plan = room.members[2].online.current_match().unwrap().plan();
    assert_eq!((&plan.names[2][..], &plan.owners[..]), ("Right hand", &[0, 1, 1][..]));
}

#[test]
fn only_its_token_takes_a_seat_back_for_the_host_as_for_a_guest() {
    for seat in [0, 1] {
        let mut room = Room::open(1);
        room.join(&["Guest"]).unwrap();
        room.start_match();
        room.run_until(|all| all[0].frames > 10).unwrap();
        // A member that is kept and never updated is like a program that hangs.
        let hung = room.members.remove(seat);
        let token = serde_json::from_value::<RejoinToken>(json!(hung.online.token())).unwrap();
        assert!(seat == 0 || matches!(room.join(&["Thief"]), Err(OnlineError::Full)));
        room.enter(
            token.returning(),
            profile(&["Back"]),
            bitstep_toy::registry(),
            LinkChoice::Relay,
        )
        .unwrap();
        assert!(room.finish_match(0).inputs().iter().all(Option::is_some));
    }
}

#[test]
fn another_game_or_rules_version_is_refused_naming_both_and_the_room_stays_open() {
    let mut room = Room::open(1);
    let mut refusal = |rules| {
        let games = Registry::default().with(rules);
        room.enter(RejoinToken::for_guest().unwrap(), profile(&["Odd"]), games, LinkChoice::Relay)
            .unwrap_err()
            .to_string()
    };
    let error = refusal(bitstep_toy::rules::<1>());
    assert!(error.contains("cards rules version 2, but this program has version 1"), "{error}");
    let error = refusal(bitstep_games::hockey::rules());
    assert!(error.contains("no game called `cards`; this program has: hockey"), "{error}");
    assert!(room.wait_for_news(1).contains("version 2, but this program has version 1"));

    room.join(&["\x1b[2JNew\n"]).unwrap();
    assert_eq!(room.wait_for_news(3), "[2JNew has joined.");
}

#[test]
fn both_sides_are_warned_of_another_build() {
    let (mut room, mut other) = (Room::open(1), profile(&["Guest"]));
    other.build = "fork 2".to_owned();
    room.enter(
        RejoinToken::for_guest().unwrap(),
        other,
        bitstep_toy::registry(),
        LinkChoice::Relay,
    )
    .unwrap();
    assert!(room.wait_for_news(2).starts_with("Guest runs fork 2"));
    assert!(room.members[1].news[0].to_string().contains("this is fork 2"));
}

#[test]
fn a_full_room_takes_a_guest_again_once_one_has_left() {
    let mut room = Room::open(1);
    room.join(&["First"]).unwrap();
    assert!(matches!(room.join(&["Second"]), Err(OnlineError::Full)));

    room.members.pop();
    assert_eq!(room.wait_for_news(2), "First has left the room.");
    room.join(&["Third"]).unwrap();
    assert_eq!(room.wait_for_news(3), "Third has joined.");
    assert!(matches!(
        &room.members[0].news[..],
        [RoomNews::Joined { .. }, RoomNews::Left { name, .. }, RoomNews::Joined { free_seats: 0, .. }]
            if name == "First"
    ));
}

#[test]
fn webrtc_only_against_relay_only_is_refused_at_once() {
    let (token, games) = (RejoinToken::for_guest().unwrap(), bitstep_toy::registry());
    let error =
        Room::open(1).enter(token, profile(&["Strict"]), games, LinkChoice::WebRtc).unwrap_err();
    assert!(error.to_string().contains("--link auto"), "{error}");
}

#[test]
fn a_waiting_guest_hears_that_the_host_has_left() {
    let mut room = Room::open(2);
    room.join(&["Early"]).unwrap();
    room.members.remove(0);
    assert!(matches!(room.run_until(|_| false), Err(OnlineError::HostLeft)));
}

#[test]
fn a_probe_tells_a_room_server_from_a_closed_port() {
    let probe = |address: std::net::SocketAddr| {
        let (mut probe, clock) = (ServerProbe::new(address.into()).unwrap(), Instant::now());
        loop {
            std::thread::sleep(Duration::from_millis(2));
            if let Some(result) = probe.poll(clock.elapsed()) {
                return result;
            }
        }
    };
    let server = server(ServerOptions::default());
    assert_eq!(probe(server.address()), Ok(()));
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    assert!(probe(closed).is_err());
}
