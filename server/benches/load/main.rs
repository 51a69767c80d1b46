//! One server, in a process of its own, with waiting rooms and relayed matches on loopback. It is
//! measured twice: left in peace, and beside a hostile crowd.
//!
//! A packet is timed from before its sender writes it until its receiver has read it. That holds
//! this process's share of the work too, so it is an upper bound on what the server adds.

mod crowd;

use std::io::{BufRead, BufReader, Read};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::Duration;

use bitstep_core::Rng;
use bitstep_room::protocol::{PROTOCOL, socket_url};
use bitstep_room::{Invite, Secret};
use bitstep_server::{Server, ServerOptions, ServerUrl};
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::{Instant, interval_at, sleep_until};
use tokio_tungstenite::tungstenite::{Message, protocol::WebSocketConfig};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

/// The argument that makes this program the server.
const CHILD: &str = "serve-until-input-ends";

const WAITING_ROOMS: usize = 1000;
const MATCHES: usize = 100;
const DURATION: Duration = Duration::from_secs(30);
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const PING_INTERVAL: Duration = Duration::from_secs(1);
/// About what hockey sends on a bad network.
const PACKET_BYTES: usize = 128;
/// A match plays on guesses for this long, in seconds. A packet that is later would stall it.
const STALL: f64 = 0.4;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// A member, and the one that it plays with.
type Member = (Socket, Option<u64>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Company {
    Peaceful,
    Hostile,
}

fn main() {
    if std::env::args().any(|word| word == CHILD) {
        return serve();
    }
    measure(Company::Peaceful);
    measure(Company::Hostile);
}

fn serve() {
    let listener = TcpListener::bind("127.0.0.1:0").expect("loopback");
    let server = Server::start(listener, ServerOptions::default()).expect("a server");
    println!("{}", server.address());
    drop(std::io::stdin().read(&mut [0]));
}

fn measure(company: Company) {
    let mut command = Command::new(std::env::current_exe().expect("this program"));
    let spawned = command.arg(CHILD).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut server = spawned.expect("a process");
    let mut address = String::new();
    BufReader::new(server.stdout.as_mut().expect("piped")).read_line(&mut address).expect("text");

    let url: ServerUrl = address.parse().expect("a server");
    let runtime =
        || tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
    let crowd = (company == Company::Hostile).then(|| {
        let (url, address) = (url.clone(), address.trim().parse().expect("an address"));
        std::thread::spawn(move || runtime().block_on(crowd::besiege(url, address)))
    });
    let (mut trips, sent) = runtime().block_on(load(url));
    trips.sort_by(f64::total_cmp);
    let milliseconds_at =
        |share: f64| 1000.0 * trips[(trips.len() as f64 * share).ceil() as usize - 1];
    let [median, high, most] = [0.5, 0.99, 1.0].map(milliseconds_at);
    let stalls = trips.iter().filter(|trip| **trip > STALL).count();
    println!("{company:?}: {WAITING_ROOMS} waiting rooms, {MATCHES} matches, {sent} packets");
    if let Some(crowd) = crowd {
        println!("beside {}", crowd.join().expect("the crowd's report"));
    }
    println!("lost: {}; late enough to stall a match: {stalls}", sent - trips.len());
    println!("one way: median {median:.2} ms, 99th percentile {high:.2} ms, most {most:.2} ms");

    // Only Linux has these.
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
    let status = read(&format!("/proc/{}/status", server.id()));
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("the server's peak memory: {}", peak.unwrap_or("unknown").trim());
    println!("the machine's load: {}", read("/proc/loadavg").trim());
    server.wait().expect("it ends with its input");
}

/// Gives the seconds that each packet took, and how many were sent.
async fn load(server: ServerUrl) -> (Vec<f64>, usize) {
    let mut members: Vec<Member> = Vec::new();
    for room in 0..WAITING_ROOMS + MATCHES {
        let secret = Secret::random().expect("random bytes");
        let invite = secret.room().invite(server.clone());
        let (mut host, _) = enter(&invite, &json!(secret)).await;
        let mut guests_id = None;
        if room >= WAITING_ROOMS {
            let (guest, welcome) = enter(&invite, &json!("guest")).await;
            members.push((guest, welcome["present"][0].as_u64()));
            guests_id = notice(&mut host).await["entered"].as_u64();
        }
        members.push((host, guests_id));
    }
    let (start, mut rng) = (Instant::now(), Rng::new(1));
    let begin = |member| {
        let phase = PING_INTERVAL * rng.below(10_000) / 10_000;
        tokio::spawn(stay(member, start, start + phase))
    };
    let stays = futures::future::try_join_all(members.into_iter().map(begin)).await;
    let (trips, sent): (Vec<_>, Vec<_>) = stays.expect("nobody is put out").into_iter().unzip();
    (trips.concat(), sent.iter().sum())
}

async fn enter(invite: &Invite, secret: &Value) -> (Socket, Value) {
    let url = socket_url(invite);
    let config = WebSocketConfig::default().read_buffer_size(4096);
    let connected = connect_async_with_config(url, Some(config), true).await;
    let mut socket = connected.expect("a WebSocket; this needs `ulimit -n 8192`").0;
    let hello = json!({"protocol": PROTOCOL, "secret": secret});
    socket.send(Message::text(hello.to_string())).await.expect("it is open");
    let mut answer = notice(&mut socket).await;
    assert!(answer["welcome"].is_object(), "{answer}");
    (socket, answer["welcome"].take())
}

async fn receive(socket: &mut Socket) -> Message {
    socket.next().await.and_then(Result::ok).expect("the server keeps the connection")
}

async fn notice(socket: &mut Socket) -> Value {
    serde_json::from_slice(&receive(socket).await.into_data()).expect("JSON")
}

/// Pings from `first` on, and sends its partner a packet each frame.
async fn stay((mut socket, partner): Member, start: Instant, first: Instant) -> (Vec<f64>, usize) {
    let [mut frames, mut pings] = [FRAME, PING_INTERVAL].map(|gap| interval_at(first, gap));
    // The last packets are given time to arrive.
    let mut end = Box::pin(sleep_until(start + DURATION + PING_INTERVAL));
    let (mut trips, mut count) = (Vec::new(), 0);
    loop {
        let message = tokio::select! {
            () = &mut end => return (trips, count),
            _ = pings.tick() => Message::text("\"ping\""),
            _ = frames.tick(), if partner.is_some() && start.elapsed() < DURATION => {
                count += 1;
                let (to, sent) = (partner.unwrap_or(0), start.elapsed().as_secs_f64());
                let padding = [0; PACKET_BYTES - 8];
                Message::binary([&to.to_le_bytes()[..], &padding, &sent.to_le_bytes()].concat())
            }
            message = receive(&mut socket) => {
                if let Message::Binary(packet) = message {
                    let sent = f64::from_le_bytes(*packet.last_chunk().expect("our own packet"));
                    trips.push(start.elapsed().as_secs_f64() - sent);
                }
                continue;
            }
        };
        socket.send(message).await.expect("the server keeps the connection");
    }
}
