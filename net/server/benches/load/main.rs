//! One server, in a process of its own, with waiting rooms and relayed matches on loopback. It is
//! measured alone, and with a hostile crowd. Then the Worker gets the same load under `workerd`, if
//! `WORKERD` and `BITSTEP_WEB` are set. `MATCHES` sets the number of matches.
//!
//! The load only counts its lost packets. Latency is measured separately, in `probe.rs`.

mod crowd;
mod probe;
#[path = "../../tests/server/workerd.rs"]
mod workerd;

use std::io::{BufRead, BufReader, Read};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use bitstep_core::Rng;
use bitstep_room::protocol::{PROTOCOL, envelope, socket_url};
use bitstep_room::{Invite, Secret};
use bitstep_server::{Server, ServerOptions, ServerUrl};
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::{Instant, interval_at, sleep_until};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Message, protocol::WebSocketConfig};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

/// The argument that makes this program the server.
const CHILD: &str = "serve-until-input-ends";

const WAITING_ROOMS: usize = 1000;
const DURATION: Duration = Duration::from_secs(30);
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const PING_INTERVAL: Duration = Duration::from_secs(1);
/// About what hockey sends on a bad network.
const PACKET_BYTES: usize = 128;
/// Enough for the honest members and the crowd.
const FILES: u64 = 10_000;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// A member's socket, and the id of the member that it plays with.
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
    let files = rlimit::increase_nofile_limit(FILES).expect("a limit on open files");
    assert!(files >= FILES, "this needs a `ulimit -Hn` of {FILES}");
    measure_serve(Company::Peaceful);
    measure_serve(Company::Hostile);
    if let Some(worker) = workerd::Workerd::start(&[]) {
        measure("the Worker", worker.address, worker.process.id(), Company::Peaceful);
    }
}

fn matches() -> usize {
    std::env::var("MATCHES").map_or(100, |count| count.parse().expect("a number"))
}

fn serve() {
    let listener = TcpListener::bind("127.0.0.1:0").expect("loopback");
    // The benchmark acts as a proxy, so that its members can have many addresses.
    let mut options = ServerOptions::default();
    options.trusted_proxies = vec!["127.0.0.1".parse().expect("an address")];
    let server = Server::start(listener, options).expect("a server");
    println!("{}", server.address());
    drop(std::io::stdin().read(&mut [0]));
}

fn measure_serve(company: Company) {
    let mut command = Command::new(std::env::current_exe().expect("this program"));
    let spawned = command.arg(CHILD).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut server = spawned.expect("a process");
    let mut address = String::new();
    BufReader::new(server.stdout.as_mut().expect("piped")).read_line(&mut address).expect("text");

    measure("serve", address.trim().parse().expect("an address"), server.id(), company);
    server.wait().expect("it ends with its input");
}

fn measure(name: &str, address: SocketAddr, process: u32, company: Company) {
    let runtime =
        || tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
    let (has_begun, beginning) = channel();
    let honest =
        std::thread::spawn(move || runtime().block_on(load(ServerUrl::from(address), has_begun)));
    beginning.recv().expect("the matches begin");
    let crowd = (company == Company::Hostile)
        .then(|| std::thread::spawn(move || runtime().block_on(crowd::besiege(address))));
    let echo = std::thread::spawn(probe::through_bare_echo);
    let trips = probe::through_relay(address);

    let (received, sent) = honest.join().expect("nobody is put out");
    println!("{name}, {company:?}: {WAITING_ROOMS} waiting rooms, {} matches", matches());
    if let Some(crowd) = crowd {
        println!("beside {}", crowd.join().expect("the crowd's report"));
    }
    println!("lost: {} of {sent} packets", sent - received);
    println!("through the relay: {}", describe(trips));
    println!("through a bare echo: {}", describe(echo.join().expect("its times")));

    // Only Linux has these files.
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
    let status = read(&format!("/proc/{process}/status"));
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("the server's peak memory: {}", peak.unwrap_or("unknown").trim());
    println!("the machine's load: {}", read("/proc/loadavg").trim());
}

fn describe(mut seconds: Vec<f64>) -> String {
    seconds.sort_by(f64::total_cmp);
    let milliseconds_at =
        |share: f64| 1000.0 * seconds[(seconds.len() as f64 * share).ceil() as usize - 1];
    let [median, high, most] = [0.5, 0.99, 1.0].map(milliseconds_at);
    format!("median {median:.2} ms, 99th percentile {high:.2} ms, most {most:.2} ms")
}

/// Returns how many packets were received, and how many were sent.
async fn load(server: ServerUrl, has_begun: Sender<()>) -> (usize, usize) {
    let mut members: Vec<Member> = Vec::new();
    for room in 0..WAITING_ROOMS + matches() {
        let secret = Secret::random().expect("random bytes");
        let invite = secret.room().invite(server.clone());
        let address = Ipv4Addr::new(10, 0, 0, (room % 100) as u8);
        let (mut host, _) = enter(&invite, &json!(secret), address).await;
        let mut guests_id = None;
        if room >= WAITING_ROOMS {
            let (guest, welcome) = enter(&invite, &json!("guest"), address).await;
            members.push((guest, welcome["present"][0].as_u64()));
            guests_id = notice(&mut host).await["entered"].as_u64();
        }
        members.push((host, guests_id));
    }
    has_begun.send(()).expect("it is waited for");
    let (start, mut rng) = (Instant::now(), Rng::new(1));
    let begin = |member| {
        let phase = PING_INTERVAL * rng.below(10_000) / 10_000;
        tokio::spawn(stay(member, start, start + phase))
    };
    let stays = futures::future::try_join_all(members.into_iter().map(begin)).await;
    let counts = stays.expect("nobody is put out");
    (counts.iter().map(|count| count.0).sum(), counts.iter().map(|count| count.1).sum())
}

async fn enter(invite: &Invite, secret: &Value, address: Ipv4Addr) -> (Socket, Value) {
    let mut request = socket_url(invite).into_client_request().expect("a URL");
    request.headers_mut().insert("x-forwarded-for", address.to_string().parse().expect("ASCII"));
    let config = WebSocketConfig::default().read_buffer_size(4096);
    let connected = connect_async_with_config(request, Some(config), true).await;
    let mut socket = connected.expect("a WebSocket").0;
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
async fn stay((mut socket, partner): Member, start: Instant, first: Instant) -> (usize, usize) {
    let [mut frames, mut pings] = [FRAME, PING_INTERVAL].map(|gap| interval_at(first, gap));
    // The last packets are given time to arrive.
    let mut end = Box::pin(sleep_until(start + DURATION + PING_INTERVAL));
    let (mut received, mut sent) = (0, 0);
    loop {
        let message = tokio::select! {
            () = &mut end => return (received, sent),
            _ = pings.tick() => Message::text("\"ping\""),
            _ = frames.tick(), if partner.is_some() && start.elapsed() < DURATION => {
                sent += 1;
                Message::binary(envelope(partner.unwrap_or(0), &[0; PACKET_BYTES]))
            }
            message = receive(&mut socket) => {
                received += usize::from(message.is_binary());
                continue;
            }
        };
        socket.send(message).await.expect("the server keeps the connection");
    }
}
