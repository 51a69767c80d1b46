//! Measures latency on dedicated threads, so that no packet waits for the benchmark's own load.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::Instant;

use bitstep_room::Secret;
use bitstep_room::protocol::{PROTOCOL, envelope, socket_url};
use serde_json::json;
use tokio_tungstenite::tungstenite::{self, Message};

use super::{DURATION, FRAME, PACKET_BYTES, PING_INTERVAL};

/// A packet begins with its send time, in seconds from the start.
type Packet = [u8; PACKET_BYTES];

/// The seconds that each packet took from one member of a room to another.
pub fn through_relay(server: SocketAddr) -> Vec<f64> {
    let secrets = [(); 2].map(|()| Secret::random().expect("random bytes"));
    let url = socket_url(&secrets[0].room().invite(server.into()));
    let [mut host, mut guest] = secrets.each_ref().map(|secret| {
        let (mut socket, _) = tungstenite::client(&url, connect(server)).expect("a WebSocket");
        let hello = json!({"protocol": PROTOCOL, "secret": secret});
        socket.send(Message::text(hello.to_string())).expect("it is open");
        socket.read().expect("a welcome");
        socket
    });
    let send = |packet: &Packet| {
        host.send(Message::binary(envelope(secrets[1].member(), packet))).expect("it is open");
    };
    let mut pinged_at = Instant::now();
    time_packets(send, || {
        if pinged_at.elapsed() > PING_INTERVAL {
            guest.send(Message::text("\"ping\"")).expect("it is open");
            pinged_at = Instant::now();
        }
        loop {
            if let Message::Binary(message) = guest.read().expect("a packet") {
                return *message.last_chunk().expect("our own packet");
            }
        }
    })
}

/// The same measurement through a thread that only copies bytes, which shows the machine's own latency.
pub fn through_bare_echo() -> Vec<f64> {
    let listener = TcpListener::bind("127.0.0.1:0").expect("loopback");
    let stream = connect(listener.local_addr().expect("its address"));
    let (echo, _) = listener.accept().expect("our own connection");
    echo.set_nodelay(true).expect("a TCP socket");
    std::thread::spawn(move || std::io::copy(&mut &echo, &mut &echo));
    let send = |packet: &Packet| (&stream).write_all(packet).expect("it is open");
    time_packets(send, || {
        let mut packet = [0; PACKET_BYTES];
        (&stream).read_exact(&mut packet).expect("the echo");
        packet
    })
}

fn connect(address: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(address).expect("it listens");
    stream.set_nodelay(true).expect("a TCP socket");
    stream.set_read_timeout(Some(DURATION)).expect("a TCP socket");
    stream
}

/// Sends a packet each frame without waiting for the last, as a player does.
fn time_packets(
    mut send: impl FnMut(&Packet),
    mut receive: impl FnMut() -> Packet + Send,
) -> Vec<f64> {
    let start = Instant::now();
    std::thread::scope(|scope| {
        let receiver = scope.spawn(|| {
            let mut trips = Vec::new();
            while start.elapsed() < DURATION {
                let sent = f64::from_le_bytes(*receive().first_chunk().expect("eight bytes"));
                trips.push(start.elapsed().as_secs_f64() - sent);
            }
            trips
        });
        while !receiver.is_finished() {
            let mut packet = [0; PACKET_BYTES];
            packet[..8].copy_from_slice(&start.elapsed().as_secs_f64().to_le_bytes());
            send(&packet);
            std::thread::sleep(FRAME);
        }
        receiver.join().expect("its times")
    })
}
