//! The server, as seen by a program that speaks its protocol by hand.

use std::net::TcpStream;

use bitstep_room::{Invite, Secret};
use bitstep_server::{Server, ServerOptions};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket, stream::MaybeTlsStream};

use crate::server;

struct Visitor(WebSocket<MaybeTlsStream<TcpStream>>);

impl Visitor {
    /// The visitor, and the server's answer to its hello.
    fn new(invite: &Invite, hello: Value) -> (Self, Value) {
        let url = format!("{invite}/socket").replacen("http", "ws", 1);
        let mut visitor = Self(tungstenite::connect(url).expect("a WebSocket").0);
        visitor.0.send(Message::text(hello.to_string())).expect("it is open");
        let answer = visitor.notice();
        (visitor, answer)
    }

    fn host(server: &Server) -> (Self, Invite) {
        let (secret, invite) = new_room(server);
        (Self::new(&invite, json!({"protocol": 1, "secret": secret})).0, invite)
    }

    fn notice(&mut self) -> Value {
        serde_json::from_slice(&self.0.read().expect("a notice").into_data()).expect("JSON")
    }

    fn relay(&mut self, to: &Value, contents: &[u8]) -> bool {
        self.0.send(Message::binary(envelope(to, contents))).is_ok()
    }
}

/// A host's secret, and the invite to the room that it can open.
fn new_room(server: &Server) -> (Secret, Invite) {
    let secret = Secret::random().expect("random bytes");
    let invite = secret.room().invite(server.address().into());
    (secret, invite)
}

fn envelope(member: &Value, contents: &[u8]) -> Vec<u8> {
    [&member.as_u64().expect("a member").to_le_bytes(), contents].concat()
}

fn guest(secret: impl ToString) -> Value {
    json!({"protocol": 1, "secret": secret.to_string()})
}

#[test]
fn another_protocol_is_refused_naming_both_and_an_old_page_is_told_to_reload() {
    let server = server(ServerOptions::default());
    let (_host, invite) = Visitor::host(&server);
    let reason = |hello| Visitor::new(&invite, hello).1["refused"].to_string();
    let other = reason(json!({"protocol": 99, "later": true}));
    assert!(other.contains("protocol 99") && other.contains("protocol 1"), "{other}");
    assert!(reason(json!({"protocol": 1, "page": "0123"})).contains("reload it"));
}

#[test]
fn a_hello_that_was_held_up_does_not_put_out_a_later_connection() {
    let server = server(ServerOptions::default());
    let (_host, invite) = Visitor::host(&server);
    let hello =
        |life: u16, tries: u32| json!({"protocol": 1, "secret": "a", "attempt": [life, tries]});
    let mut live = Visitor::new(&invite, hello(0, 3)).0;
    assert_eq!(Visitor::new(&invite, hello(0, 2)).1, "replaced");
    live.0.send(Message::text("\"ping\"")).unwrap();
    assert_eq!(live.notice(), "pong");

    assert!(Visitor::new(&invite, hello(1, 1)).1["welcome"].is_object());
    assert_eq!(live.notice(), "replaced");
}

#[test]
fn only_its_host_opens_a_room_and_it_holds_32() {
    let server = server(ServerOptions::default());
    let unopened = new_room(&server).1;
    assert_eq!(Visitor::new(&unopened, guest("any")).1, "no_room");

    let (_host, invite) = Visitor::host(&server);
    let guests: Vec<_> = (0..32).map(|number| Visitor::new(&invite, guest(number))).collect();
    assert!(guests[..31].iter().all(|(_, answer)| answer["welcome"].is_object()));
    assert_eq!(guests[31].1["refused"], "the room is full");
}

#[test]
fn members_are_given_the_servers_ice_servers() {
    let mut options = ServerOptions::default();
    options.ice_servers = vec!["turn:me:secret@127.0.0.1:9".parse().unwrap()];
    let server = server(options);
    let (_host, invite) = Visitor::host(&server);
    let answer = Visitor::new(&invite, guest("a")).1;
    assert_eq!(answer["welcome"]["ice_servers"], json!(["turn:me:secret@127.0.0.1:9"]));
}

#[test]
fn the_relay_passes_nothing_between_rooms() {
    let server = server(ServerOptions::default());
    let [(mut host, invite), (mut stranger, _)] = [(); 2].map(|()| Visitor::host(&server));
    let (mut guest, welcome) = Visitor::new(&invite, guest("a"));
    let (hosts_id, guests_id) = (&welcome["welcome"]["present"][0], &host.notice()["entered"]);

    stranger.relay(hosts_id, b"from outside");
    stranger.0.send(Message::text("\"ping\"")).unwrap();
    assert_eq!(stranger.notice(), "pong");
    guest.relay(hosts_id, b"hello");
    assert_eq!(host.0.read().unwrap().into_data(), envelope(guests_id, b"hello"));
}

#[test]
fn a_member_is_put_out_past_the_limits_of_size_and_rate() {
    for (count, size) in [(1, 300_000), (400, 200_000), (100_000, 1)] {
        let server = server(ServerOptions::default());
        let (mut host, invite) = Visitor::host(&server);
        let mut guest = Visitor::new(&invite, guest("a")).0;
        let member = host.notice()["entered"].clone();
        (0..count).take_while(|_| guest.relay(&json!(0), &vec![9; size])).for_each(drop);
        assert_eq!(host.notice()["left"]["member"], member);
    }
}
