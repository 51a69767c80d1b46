//! The room server: one port for the invite's page, signalling and the relay. It holds no game state.

mod connection;
mod rooms;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;

use self::rooms::Rooms;
use crate::background::Background;
use crate::room::{MESSAGE_LIMIT, RoomCode};

/// Packets are small, and the library's default of 128 kB a connection would add up.
const READ_BUFFER: usize = 4 << 10;

/// A running room server. It stops when this is dropped.
pub struct Server {
    address: SocketAddr,
    _threads: Background,
}

impl Server {
    /// Serves on a socket that is already bound, on threads of its own.
    pub fn start(listener: TcpListener) -> io::Result<Self> {
        let threads =
            Background::new("bitstep-server", std::thread::available_parallelism()?.get())?;
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        let listener = threads.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        // Nagle's algorithm would hold relayed packets back.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));

        let page = || async { Html(include_str!("page.html")) };
        let routes = (Router::new().route("/", get(page)).route("/r/{code}", get(page)))
            .route("/r/{code}/socket", get(upgrade))
            .with_state(Arc::new(Rooms::default()));
        threads.spawn(axum::serve(listener, routes).into_future());
        Ok(Self { address, _threads: threads })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

async fn upgrade(
    State(rooms): State<Arc<Rooms>>,
    Path(code): Path<String>,
    socket: WebSocketUpgrade,
) -> Response {
    let Some(code) = RoomCode::parse(&code) else { return StatusCode::NOT_FOUND.into_response() };
    (socket
        .max_message_size(MESSAGE_LIMIT)
        .max_frame_size(MESSAGE_LIMIT)
        .read_buffer_size(READ_BUFFER))
    .on_upgrade(move |socket| connection::serve(socket, rooms, code))
}
