use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use bitstep_core::{Registry, Simulation};
use bitstep_net::{Event, Hosting, Invite, LinkChoice, LinkOptions, Online, OnlineError, Server};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket, stream::MaybeTlsStream};

struct Room {
    server: Server,
    invite: Invite,
    peers: Vec<Online>,
    /// For each peer: its news, and the last frame of each match.
    heard: Vec<(Vec<String>, Vec<Simulation>)>,
    clock: Instant,
}

fn links(choice: LinkChoice) -> LinkOptions {
    let mut options = LinkOptions::default();
    options.choice = choice;
    options
}

impl Room {
    fn open(guests: usize) -> Self {
        let server =
            Server::start(TcpListener::bind("127.0.0.1:0").expect("loopback")).expect("a server");
        let invite = Invite::random(server.address().into()).expect("random bytes");
        let config = json!({"seats": guests + 1, "frames": 20});
        let setup = bitstep_toy::rules::<2>().setup(&config, 5).expect("a legal config");
        let seats = [Some("Host".to_owned())].into_iter().chain(vec![None; guests]).collect();
        let host = Online::host(
            &invite,
            Hosting::new(setup, seats),
            &bitstep_toy::registry(),
            links(LinkChoice::Relay),
        );
        let (peers, heard) = (vec![host.expect("a room")], vec![Default::default()]);
        Self { server, invite, peers, heard, clock: Instant::now() }
    }

    fn run_until(&mut self, mut is_done: impl FnMut(&Self) -> bool) -> Result<(), OnlineError> {
        while !is_done(self) {
            assert!(self.clock.elapsed().as_secs() < 60, "the room hangs");
            std::thread::sleep(Duration::from_millis(2));
            for (peer, (news, results)) in self.peers.iter_mut().zip(&mut self.heard) {
                peer.update(self.clock.elapsed(), |_, state, _| Some(state.neutral_input(0)))?;
                while let Some(event) = peer.poll_event() {
                    match event {
                        Event::News(text) => news.push(text),
                        Event::Ended => {
                            results.extend(peer.session().map(|it| it.settled().clone()))
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    fn join(
        &mut self,
        name: &'static str,
        games: Registry,
        link: LinkChoice,
    ) -> Result<(), OnlineError> {
        let invite = self.invite.clone();
        let joining = std::thread::spawn(move || Online::join(&invite, name, &games, links(link)));
        self.run_until(|_| joining.is_finished())?;
        let mut guest = joining.join().expect("joining never panics")?;
        guest.set_ready()?;
        self.peers.push(guest);
        self.heard.push(Default::default());
        Ok(())
    }

    fn wait_for_news(&mut self, count: usize) -> &str {
        self.run_until(|room| room.heard[0].0.len() >= count).expect("the room stays open");
        &self.heard[0].0[count - 1]
    }
}

fn raw_visitor(invite: &Invite, hello: Value) -> (WebSocket<MaybeTlsStream<TcpStream>>, Value) {
    let url = format!("{invite}/socket").replacen("http", "ws", 1);
    let mut socket = tungstenite::connect(url).expect("a WebSocket").0;
    socket.send(Message::text(hello.to_string())).expect("it is open");
    let answer = serde_json::from_slice(&socket.read().expect("an answer").into_data());
    (socket, answer.expect("JSON"))
}

#[test]
fn six_peers_play_a_match_and_a_rematch_over_the_relay() {
    let mut room = Room::open(5);
    (0..5).for_each(|_| room.join("Guest", bitstep_toy::registry(), LinkChoice::Auto).unwrap());
    room.peers[0].set_ready().unwrap();
    room.run_until(|room| room.heard.iter().all(|(_, results)| results.len() == 1)).unwrap();
    room.peers.iter_mut().for_each(|peer| peer.set_ready().unwrap());
    room.run_until(|room| room.heard.iter().all(|(_, results)| results.len() == 2)).unwrap();

    let ends = |peer: usize| [0, 1].map(|round| room.heard[peer].1[round].history());
    assert!((1..6).all(|peer| ends(peer) == ends(0)) && ends(0)[0] != ends(0)[1]);
    assert!(room.heard[0].1.iter().all(|last| last.frame() == 20));
}

#[test]
fn another_game_or_rules_version_is_refused_naming_both_and_the_room_stays_open() {
    let mut room = Room::open(1);
    let older = Registry::default().with(bitstep_toy::rules::<1>());
    let error = room.join("Old", older, LinkChoice::Relay).unwrap_err().to_string();
    assert!(error.contains("cards rules version 2, but this program has version 1"), "{error}");
    assert!(room.wait_for_news(1).contains("version 2, but this program has version 1"));

    let other = Registry::default().with(bitstep_games::hockey::rules());
    let error = room.join("Other", other, LinkChoice::Relay).unwrap_err().to_string();
    assert!(error.contains("no game called `cards`; this program has: hockey"), "{error}");

    room.join("\x1b[2JNew\n", bitstep_toy::registry(), LinkChoice::Relay).unwrap();
    assert_eq!(room.wait_for_news(3), "[2JNew has joined.");
}

#[test]
fn another_protocol_is_refused_naming_both() {
    let room = Room::open(1);
    let (_, answer) = raw_visitor(&room.invite, json!({"protocol": 99, "later": true}));
    let reason = answer["refused"].as_str().unwrap();
    assert!(reason.contains("protocol 99") && reason.contains("protocol 1"), "{reason}");
}

#[test]
fn a_full_room_takes_a_guest_again_once_one_has_left() {
    let mut room = Room::open(1);
    room.join("First", bitstep_toy::registry(), LinkChoice::Relay).unwrap();
    room.wait_for_news(1);
    let error = room.join("Second", bitstep_toy::registry(), LinkChoice::Relay).unwrap_err();
    assert!(error.to_string().contains("full"), "{error}");

    room.peers.pop();
    assert_eq!(room.wait_for_news(2), "First has left the room.");
    room.join("Third", bitstep_toy::registry(), LinkChoice::Relay).unwrap();
    assert_eq!(room.wait_for_news(3), "Third has joined.");
}

#[test]
fn webrtc_only_against_relay_only_is_refused_at_once() {
    let mut room = Room::open(1);
    room.join("Strict", bitstep_toy::registry(), LinkChoice::WebRtc).unwrap();
    assert!(room.run_until(|_| false).unwrap_err().to_string().contains("--link auto"));
}

#[test]
fn a_waiting_guest_hears_that_the_host_has_left() {
    let mut room = Room::open(2);
    room.join("Early", bitstep_toy::registry(), LinkChoice::Relay).unwrap();
    room.peers.remove(0);
    assert!(matches!(room.run_until(|_| false), Err(OnlineError::HostLeft)));
}

#[test]
fn the_relay_passes_nothing_between_rooms_and_puts_a_flooder_out() {
    let room = Room::open(1);
    let open = |invite: &Invite| raw_visitor(invite, json!({"protocol": 1, "open": true})).0;
    let [ours, theirs] = [(); 2].map(|()| Invite::random(room.server.address().into()).unwrap());
    let (mut host, mut stranger) = (open(&ours), open(&theirs));
    stranger.send(Message::binary(&b"\0\0\0\0for my room"[..])).unwrap();
    assert_eq!(stranger.read().unwrap().into_data(), &b"\0\0\0\0for my room"[..]);

    let mut guest = raw_visitor(&ours, json!({"protocol": 1})).0;
    guest.send(Message::binary(&b"\0\0\0\0hello"[..])).unwrap();
    assert_eq!(host.read().unwrap().to_text().unwrap(), r#"{"entered":1}"#);
    assert_eq!(host.read().unwrap().into_data(), &b"\x01\0\0\0hello"[..]);

    let sent =
        (0..400).take_while(|_| guest.send(Message::binary(vec![9; 200_000])).is_ok()).count();
    assert!(sent < 400);
    assert_eq!(host.read().unwrap().to_text().unwrap(), r#"{"left":1}"#);
}
