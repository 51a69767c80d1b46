//! A program that speaks the server's protocol by hand.

use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use bitstep_room::protocol::{directory_url, socket_url};
use bitstep_room::{Invite, Secret};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket, stream::MaybeTlsStream};

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Visitor(pub WebSocket<MaybeTlsStream<TcpStream>>);

impl Visitor {
    /// Connects and sends a hello. Returns the visitor and the server's answer.
    pub fn new(invite: &Invite, hello: Value) -> (Self, Value) {
        Self::at(&socket_url(invite), hello)
    }

    fn at(url: &str, hello: Value) -> (Self, Value) {
        let mut visitor = Self(tungstenite::connect(url).expect("a WebSocket").0);
        if let MaybeTlsStream::Plain(stream) = visitor.0.get_ref() {
            stream.set_read_timeout(Some(PATIENCE)).expect("a TCP socket");
        }
        visitor.say(hello);
        let answer = visitor.notice();
        (visitor, answer)
    }

    pub fn host(server: SocketAddr) -> (Self, Invite) {
        let (secret, invite) = new_room(server);
        (Self::new(&invite, json!({"protocol": 1, "secret": secret})).0, invite)
    }

    pub fn say(&mut self, request: Value) {
        self.0.send(Message::text(request.to_string())).expect("it is open");
    }

    pub fn notice(&mut self) -> Value {
        serde_json::from_slice(&self.0.read().expect("a notice").into_data()).expect("JSON")
    }

    /// Returns once the server has processed the list.
    pub fn name_players(&mut self, players: &[Value]) {
        self.say(json!({"players": players}));
        // The Worker's runtime answers a plain ping by itself, ahead of earlier messages.
        self.say(json!({"ping": null}));
        assert_eq!(self.notice(), "pong");
    }

    pub fn relay(&mut self, to: &Value, contents: &[u8]) -> bool {
        self.0.send(Message::binary(envelope(to, contents))).is_ok()
    }
}

/// A host's secret, and the invite to the room that it can open.
pub fn new_room(server: SocketAddr) -> (Secret, Invite) {
    let secret = Secret::random().expect("random bytes");
    let invite = secret.room().invite(server.into());
    (secret, invite)
}

pub fn envelope(member: &Value, contents: &[u8]) -> Vec<u8> {
    [&member.as_u64().expect("a member").to_le_bytes(), contents].concat()
}

pub fn guest(secret: impl ToString) -> Value {
    json!({"protocol": 1, "secret": secret.to_string()})
}

pub fn listing(kind: &str, name: &str, free_seats: u8) -> Value {
    json!({"kind": kind, "name": name, "seats": 4, "free_seats": free_seats})
}

/// Asks the list of public rooms a question.
pub fn ask(server: SocketAddr, question: Value) -> Value {
    Visitor::at(&directory_url(&server.into()), question).1
}

/// Waits until `count` rooms of the kind `toy` are listed, and returns them.
#[track_caller]
pub fn listed(server: SocketAddr, count: usize) -> Vec<Value> {
    let since = Instant::now();
    loop {
        let answer = ask(server, json!({"protocol": 1, "kind": "toy"}));
        match answer["rooms"].as_array() {
            Some(rooms) if rooms.len() == count => return rooms.clone(),
            _ => assert!(since.elapsed() < PATIENCE, "{answer}"),
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}
