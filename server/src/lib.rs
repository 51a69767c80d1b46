//! The room server: one port for the web client, signalling and the relay. It holds no game state,
//! and needs neither a window nor WebRTC.
//!
//! ```
//! use bitstep_server::{Server, ServerOptions};
//!
//! let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
//! let server = Server::start(listener, ServerOptions::default())?;
//! println!("host --server {}", server.address());
//! # Ok::<(), std::io::Error>(())
//! ```

mod clock;
mod connection;
mod listener;
mod outbox;
mod pages;
mod presence;
#[cfg(feature = "test-support")]
pub mod pretend;
mod preview;
mod room;
mod rooms;
mod shared;
mod socket;
mod usage;
mod web_client;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bitstep_room::protocol::Notice;
use bitstep_room::{Background, RoomCode};
pub use bitstep_room::{IceServer, ServerUrl};
use tokio::sync::Semaphore;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use self::rooms::Rooms;
use self::shared::Shared;
pub use self::web_client::WebClient;

/// The most WebSockets that are open at once.
const CONNECTION_LIMIT: usize = 30_000;
/// How often abandoned rooms are forgotten.
const SWEEP_INTERVAL: Duration = Duration::from_secs(10);

/// What a [`Server`] offers besides rooms.
#[derive(Default)]
#[non_exhaustive]
pub struct ServerOptions {
    /// The client for browsers. Without one, the pages say how to join from the command line.
    pub web_client: Option<WebClient>,
    /// STUN and TURN servers for every member to use. Members see their passwords.
    pub ice_servers: Vec<IceServer>,
    /// Its address behind a proxy, for the picture that a chat shows of a link. Without it, each
    /// request's own headers give the address.
    pub public_url: Option<ServerUrl>,
}

/// A running room server. It stops when this is dropped.
pub struct Server {
    address: SocketAddr,
    _threads: Background,
}

impl Server {
    /// Serves on a socket that is already bound, on threads of its own.
    ///
    /// # Errors
    ///
    /// If the system refuses the threads, or the use of the socket.
    pub fn start(listener: TcpListener, options: ServerOptions) -> io::Result<Self> {
        let cores = std::thread::available_parallelism()?.get();
        let threads = Background::new("bitstep-server", cores)?;
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        let listener = threads.block_on(async { tokio::net::TcpListener::from_std(listener) })?;

        let shared = Arc::new(Shared {
            rooms: Rooms::new(
                options.ice_servers.iter().map(IceServer::to_string).collect(),
                clock::real_clock(),
            ),
            web: options.web_client,
            public_url: options.public_url,
            connections: Arc::new(Semaphore::new(CONNECTION_LIMIT)),
        });
        let routes = Router::new().route("/r/{code}/socket", get(upgrade)).merge(pages::routes());
        threads.spawn(listener::accept_all(listener, routes.with_state(Arc::clone(&shared))));
        threads.spawn(async move {
            loop {
                tokio::time::sleep(SWEEP_INTERVAL).await;
                shared.rooms.sweep();
            }
        });
        Ok(Self { address, _threads: threads })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

/// Turns a request for a room's socket into a WebSocket.
async fn upgrade(
    State(shared): State<Arc<Shared>>,
    Path(code): Path<String>,
    request: Request,
) -> Response {
    let Some(code) = RoomCode::parse(&code) else { return StatusCode::NOT_FOUND.into_response() };
    let Ok(permit) = Arc::clone(&shared.connections).try_acquire_owned() else {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    };
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(error) => return (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
    };
    tokio::spawn(async move {
        if let Ok(connection) = hyper::upgrade::on(request).await {
            connection::serve(connection, shared, code).await;
        }
        drop(permit);
    });
    response
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn refused(reason: &str) -> Notice {
    Notice::Refused(reason.to_owned())
}
