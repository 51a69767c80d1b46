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
mod lock;
mod open_files;
mod outbox;
mod pages;
mod presence;
#[cfg(feature = "test-support")]
pub mod pretend;
mod proxies;
mod rooms;
mod shared;
mod shares;
mod socket;
mod turn;
mod warnings;
mod web_client;
mod worker;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

pub use bitstep_room::{AddressError, IceServer, Invite, ServerUrl};
use bitstep_room::{Background, RoomCode};
use bitstep_switchboard::Pace;

pub use self::proxies::TrustedProxy;
use self::rooms::Rooms;
use self::shared::Shared;
use self::shares::{Limits, Shares};
use self::turn::IceServers;
pub use self::turn::TurnServers;
use self::warnings::Warnings;
pub use self::web_client::WebClient;

/// How often abandoned rooms are removed, and listings are renewed.
const SWEEP_INTERVAL: Duration = Duration::from_secs(10);

/// What a [`Server`] offers besides rooms.
#[derive(Default)]
#[non_exhaustive]
pub struct ServerOptions {
    /// The client for browsers. Without one, the pages say how to join from the command line.
    pub web_client: Option<WebClient>,
    /// STUN and TURN servers for every member to use. Members see their passwords, so a public
    /// server should use `turn_servers`.
    pub ice_servers: Vec<IceServer>,
    /// TURN servers for which members get passwords that expire.
    pub turn_servers: Option<TurnServers>,
    /// The server's URL behind a proxy, for the picture in link previews. If `None`, the URL comes
    /// from each request's headers.
    pub public_url: Option<ServerUrl>,
    /// The proxies whose `X-Forwarded-For` is trusted. All clients behind any other proxy share the
    /// limits of one address.
    pub trusted_proxies: Vec<TrustedProxy>,
    /// For a server inside a host's program: it opens only the room that [`Server::set_room`]
    /// names. It lists no room. It has no per-address limits, since behind a tunnel all guests have the same one.
    pub has_one_room: bool,
}

/// A running room server. It stops when this is dropped.
pub struct Server {
    address: SocketAddr,
    shared: Arc<Shared>,
    _threads: Background,
}

impl Server {
    /// Serves on an already bound socket, on background threads. Raises the process's open-file
    /// limit, and logs warnings for the operator through `tracing`.
    ///
    /// # Errors
    ///
    /// If the threads can't be started, or the socket can't be used.
    pub fn start(listener: TcpListener, options: ServerOptions) -> io::Result<Self> {
        let cores = std::thread::available_parallelism()?.get();
        let threads = Background::new("bitstep-server", cores)?;
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        let listener = threads.block_on(async { tokio::net::TcpListener::from_std(listener) })?;

        let limits = Limits { members: open_files::make_room_for_members(), ..Limits::SERVER };
        let ice_servers = IceServers {
            fixed: options.ice_servers.iter().map(IceServer::to_string).collect(),
            turn: options.turn_servers,
        };
        let has_one_room = options.has_one_room;
        let shared = Arc::new(Shared {
            rooms: Rooms::new(ice_servers, has_one_room, Pace::Eager, clock::real_clock()),
            shares: Shares::new(
                limits,
                if has_one_room { Limits::SERVER } else { Limits::ADDRESS },
            ),
            web: options.web_client.map(|web| web.for_server(has_one_room)),
            public_url: options.public_url,
            trusted_proxies: options.trusted_proxies,
            warnings: Warnings::default(),
        });
        threads.spawn(listener::accept_all(listener, Arc::clone(&shared)));
        threads.spawn(sweep_for_ever(Arc::clone(&shared)));
        Ok(Self { address, shared, _threads: threads })
    }

    /// The address that the server listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Names the room of a server that [has one](ServerOptions::has_one_room). Call it before the
    /// host's first update. Any other server opens all rooms anyway.
    pub fn set_room(&self, invite: &Invite) {
        self.shared.rooms.set_only_room(RoomCode::of(invite));
    }
}

async fn sweep_for_ever(shared: Arc<Shared>) {
    loop {
        tokio::time::sleep(SWEEP_INTERVAL).await;
        shared.rooms.sweep();
        shared.shares.sweep();
    }
}
