//! Accepts connections, and limits the number and lifetime of those that aren't members.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{Path, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use bitstep_room::RoomCode;
use bitstep_switchboard::household;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use crate::connection::Target;
use crate::lock::lock;
use crate::shared::Shared;
use crate::{connection, pages, proxies};

/// The most non-member connections. Past this, an old one is closed. An honest request finishes
/// long before it would be chosen.
pub const CONNECTION_LIMIT: usize = 4096;
/// The most bytes in a request's line and headers.
const HEAD_LIMIT: usize = 16 << 10;
/// The timeout for receiving a request's line and headers.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// Enough for the web client's download at 50 kbit/s.
const LIFETIME: Duration = Duration::from_secs(300);
/// The socket's send buffer, in bytes. It is small because data in the kernel's buffer can't be
/// counted, or overtaken by a match's packets.
const SEND_BUFFER: usize = 64 << 10;
/// The pause after a failure to accept, when there is no connection to close.
const RETRY_GAP: Duration = Duration::from_millis(50);

pub async fn accept_all(listener: TcpListener, shared: Arc<Shared>) {
    let routes = Router::new()
        .route("/r/{code}/socket", get(to_room))
        .route("/rooms/socket", get(to_directory))
        .merge(pages::routes());
    let routes = routes.with_state(Arc::clone(&shared));
    let mut connections = Connections::default();
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                let task = serve(stream, peer.ip(), routes.clone(), Arc::clone(&shared));
                connections.add(household(peer.ip()), tokio::spawn(task)).await;
            }
            // Accepting fails when the process has too many files open.
            Err(_) => {
                connections.forget_finished();
                if !connections.close_one().await {
                    sleep(RETRY_GAP).await;
                }
            }
        }
    }
}

#[derive(Default)]
struct Connections {
    /// Each address's tasks with their accept times, oldest first. Some may have finished.
    by_address: HashMap<IpAddr, VecDeque<(Instant, JoinHandle<()>)>>,
    count: usize,
}

impl Connections {
    async fn add(&mut self, address: IpAddr, task: JoinHandle<()>) {
        self.by_address.entry(address).or_default().push_back((Instant::now(), task));
        self.count += 1;
        // A finished task keeps its memory until its handle is dropped.
        if self.count > CONNECTION_LIMIT || self.count.is_multiple_of(64) {
            self.forget_finished();
        }
        if self.count > CONNECTION_LIMIT {
            self.close_one().await;
        }
    }

    fn forget_finished(&mut self) {
        self.by_address.retain(|_, tasks| {
            tasks.retain(|(_, task)| !task.is_finished());
            !tasks.is_empty()
        });
        self.count = self.by_address.values().map(VecDeque::len).sum();
    }

    /// Closes the oldest connection of the address that has the most, so that a flood closes only
    /// its own connections. Returns whether one was closed.
    async fn close_one(&mut self) -> bool {
        let busiest = self.by_address.values_mut().max_by_key(|tasks| {
            (tasks.len(), Reverse(tasks.front().map(|(accepted_at, _)| *accepted_at)))
        });
        let Some((_, task)) = busiest.and_then(VecDeque::pop_front) else { return false };
        self.count -= 1;
        task.abort();
        drop(task.await);
        true
    }
}

/// What a request handler knows about its connection.
#[derive(Clone)]
struct Caller {
    address: IpAddr,
    /// The handler stores a WebSocket upgrade here, and the connection's task completes it.
    upgrade: Arc<Mutex<Option<(OnUpgrade, Target, IpAddr)>>>,
}

/// Returns when the connection closes or is admitted as a member. So a WebSocket that sends no
/// hello can be closed like any unfinished request, and takes no member slot.
async fn serve(stream: TcpStream, peer: IpAddr, routes: Router, shared: Arc<Shared>) {
    // Nagle's algorithm would hold relayed packets back.
    drop(stream.set_nodelay(true));
    drop(SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER));
    let upgrade = Arc::default();
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(|mut request: Request<Incoming>| {
        let address = address_of(&request, peer, &shared);
        request.extensions_mut().insert(Caller { address, upgrade: Arc::clone(&upgrade) });
        routes.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .max_buf_size(HEAD_LIMIT)
        .serve_connection(TokioIo::new(stream), service);
    drop(timeout(LIFETIME, connection.with_upgrades()).await);

    let Some((upgrading, target, address)) = lock(&upgrade).take() else { return };
    if let Ok(connection) = upgrading.await {
        connection::greet(connection, &shared, target, address).await;
    }
}

fn address_of(request: &Request<Incoming>, peer: IpAddr, shared: &Shared) -> IpAddr {
    if !shared.rooms.has_one_room()
        && let Some(advice) = proxies::advice(peer, request.headers(), &shared.trusted_proxies)
    {
        shared.warnings.log("proxy", &advice);
    }
    proxies::client_address(peer, request.headers(), &shared.trusted_proxies)
}

async fn to_room(
    caller: Extension<Caller>,
    Path(code): Path<String>,
    request: Request,
) -> Response {
    match RoomCode::parse(&code) {
        Some(code) => upgrade(&caller, Target::Room(code), request),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn to_directory(caller: Extension<Caller>, request: Request) -> Response {
    upgrade(&caller, Target::Directory, request)
}

/// Answers a request for a WebSocket.
fn upgrade(caller: &Caller, target: Target, request: Request) -> Response {
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(error) => return (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
    };
    *lock(&caller.upgrade) = Some((hyper::upgrade::on(request), target, caller.address));
    response
}

#[tokio::test]
async fn a_flood_of_connections_closes_only_its_own() {
    let mut connections = Connections::default();
    let [slow, first_of_flood] = [(); 2].map(|()| tokio::spawn(std::future::pending()));
    let handles = [slow.abort_handle(), first_of_flood.abort_handle()];
    connections.add([10, 0, 0, 1].into(), slow).await;
    connections.add([10, 0, 0, 2].into(), first_of_flood).await;
    for _ in 0..CONNECTION_LIMIT {
        connections.add([10, 0, 0, 2].into(), tokio::spawn(std::future::pending())).await;
    }
    assert_eq!(handles.map(|task| task.is_finished()), [false, true]);
    assert_eq!(connections.count, CONNECTION_LIMIT);
}
