//! Takes connections, and bounds those that are not WebSockets in number and in time.

use std::collections::VecDeque;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

/// Past this many, the oldest is closed. An honest request is done long before it gets that old.
const CONNECTION_LIMIT: usize = 4096;
/// The most bytes in a request's line and headers.
const HEAD_LIMIT: usize = 16 << 10;
/// How long those may take to come.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// Enough for the web client's download at 50 kbit/s.
const LIFETIME: Duration = Duration::from_secs(300);
/// In bytes. What waits in the system's buffer can neither be counted nor overtaken by a match's packets.
const SEND_BUFFER: usize = 64 << 10;
/// The pause after a failure to accept, when there is no connection to close.
const RETRY_GAP: Duration = Duration::from_millis(50);

pub async fn accept_all(listener: TcpListener, routes: Router) {
    let mut connections: VecDeque<JoinHandle<()>> = VecDeque::new();
    loop {
        let accepted = listener.accept().await;
        if accepted.is_err() || connections.len() >= CONNECTION_LIMIT {
            connections.retain(|connection| !connection.is_finished());
        }
        // Accepting fails when the process has too many files open.
        if accepted.is_err() || connections.len() >= CONNECTION_LIMIT {
            match connections.pop_front() {
                Some(oldest) => close(oldest).await,
                None => sleep(RETRY_GAP).await,
            }
        }
        if let Ok((stream, _)) = accepted {
            connections.push_back(tokio::spawn(serve(stream, routes.clone())));
        }
    }
}

async fn close(connection: JoinHandle<()>) {
    connection.abort();
    drop(connection.await);
}

/// Ends when the connection does, or becomes a WebSocket.
async fn serve(stream: TcpStream, routes: Router) {
    // Nagle's algorithm would hold relayed packets back.
    drop(stream.set_nodelay(true));
    drop(SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .max_buf_size(HEAD_LIMIT)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes));
    drop(timeout(LIFETIME, connection.with_upgrades()).await);
}
