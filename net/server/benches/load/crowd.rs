//! The hostile clients. Those that the server disconnects reconnect at once.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use bitstep_room::Secret;
use bitstep_room::protocol::{MESSAGE_LIMIT, envelope};
use bitstep_server::ServerUrl;
use futures::{SinkExt, StreamExt};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::sleep;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::{DURATION, Socket, enter};

const DEAF_MEMBERS: usize = 300;
const UNFINISHED_REQUESTS: usize = 2000;
const FLOODERS: usize = 10;
/// This many members send one message of the maximum length, and as many more never finish theirs.
const LONG_SENDERS: usize = 2000;

/// Runs for as long as the honest matches, and returns a summary of what the crowd did.
pub async fn besiege(address: SocketAddr) -> String {
    let server = ServerUrl::from(address);
    let sent = Arc::new(AtomicUsize::new(0));
    for _ in 0..DEAF_MEMBERS {
        tokio::spawn(fill_own_queue(server.clone(), Arc::clone(&sent)));
    }
    for _ in 0..UNFINISHED_REQUESTS {
        tokio::spawn(never_finish(address));
    }
    for number in 0..FLOODERS {
        let length = if number % 2 == 0 { 16 } else { 64 << 10 };
        tokio::spawn(flood(server.clone(), length, Arc::clone(&sent)));
    }
    let long_senders = futures::stream::iter(0..2 * LONG_SENDERS)
        .map(|number| send_one_longest(&server, number % 2 == 0))
        .buffer_unordered(100)
        .collect::<Vec<_>>();
    // Their sockets stay open to the end.
    let (_sockets, ()) = tokio::join!(long_senders, sleep(DURATION));
    format!(
        "{DEAF_MEMBERS} members that do not read, {LONG_SENDERS} that send one longest message, \
         {LONG_SENDERS} that never finish one, {UNFINISHED_REQUESTS} unfinished requests and \
         {FLOODERS} flooders; the first and the last sent {} MB",
        sent.load(Ordering::Relaxed) / 1_000_000
    )
}

/// Opens a room, and returns its host's socket and a message addressed to that host. The crowd has
/// 256 addresses, so that the per-address limits don't shield the server.
async fn talk_to_self(server: &ServerUrl, length: usize) -> (Socket, Message) {
    let secret = Secret::random().expect("random bytes");
    let address = Ipv4Addr::new(10, 1, 0, secret.member() as u8);
    let (socket, _) = enter(&secret.room().invite(server.clone()), &json!(secret), address).await;
    (socket, Message::binary(envelope(secret.member(), &vec![0; length])))
}

async fn send_one_longest(server: &ServerUrl, is_whole: bool) -> Socket {
    let (mut socket, message) = talk_to_self(server, MESSAGE_LIMIT - 8).await;
    let frame = Frame::message(message.into_data(), OpCode::Data(Data::Binary), is_whole);
    socket.send(Message::Frame(frame)).await.expect("it is open");
    // Rebuild the socket, or tungstenite would keep its copy of the message.
    let config = WebSocketConfig::default().read_buffer_size(0);
    Socket::from_raw_socket(socket.into_inner(), Role::Client, Some(config)).await
}

/// Sends messages of the maximum length, within the rate limit, and reads none.
async fn fill_own_queue(server: ServerUrl, sent: Arc<AtomicUsize>) {
    loop {
        let (mut socket, message) = talk_to_self(&server, MESSAGE_LIMIT - 8).await;
        while socket.send(message.clone()).await.is_ok() {
            sent.fetch_add(message.len(), Ordering::Relaxed);
            sleep(Duration::from_secs(1)).await;
        }
    }
}

/// Sends as fast as it can, and reads all that comes back.
async fn flood(server: ServerUrl, length: usize, sent: Arc<AtomicUsize>) {
    loop {
        let (socket, message) = talk_to_self(&server, length).await;
        let (mut sink, stream) = socket.split();
        let send_all = async {
            while sink.send(message.clone()).await.is_ok() {
                sent.fetch_add(message.len(), Ordering::Relaxed);
            }
        };
        let read_all = stream.take_while(|it| std::future::ready(it.is_ok())).count();
        tokio::select! {
            () = send_all => {}
            _ = read_all => {}
        }
    }
}

async fn never_finish(address: SocketAddr) {
    let start = format!("GET / HTTP/1.1\r\nCookie: {}", "x".repeat(8000));
    loop {
        let mut stream = TcpStream::connect(address).await.expect("it listens");
        drop(stream.write_all(start.as_bytes()).await);
        drop(stream.read_to_end(&mut Vec::new()).await);
    }
}
