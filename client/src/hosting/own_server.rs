//! The room server, alone or inside `host`.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::mpsc::channel;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use bitstep_net::{IceServer, Invite, Server, ServerOptions, ServerUrl, TurnServers};

use super::lan;
use super::tunnel::{self, Tunnel};
use crate::hosting::address::{Address, KeptServer, Own, RoomServer, TurnSetup};
use crate::program::Program;
use crate::web_page;

pub const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 7465);

const NO_WEB_CLIENT: &str = "This build has no web client, so guests need the program and its \
    `join` command. For one that has it, use `cargo xtask dist` or a release download.";

const ONLY_ON_LAN: &str = "The link works only on your own network (LAN). For a friend \
    elsewhere, host over the internet (--internet).";

/// How guests are to reach a host's own server.
#[derive(Clone, Default)]
pub struct Reach {
    pub listen: Option<SocketAddr>,
    pub public_url: Option<ServerUrl>,
    pub over_internet: bool,
    pub tunnel_command: Option<String>,
    pub ice_servers: Vec<IceServer>,
    pub turn: Option<TurnSetup>,
}

impl Reach {
    fn to_keep(&self, listen: SocketAddr) -> KeptServer {
        KeptServer {
            listen: listen.to_string(),
            public_url: self.public_url.as_ref().map(ServerUrl::to_string),
            over_internet: self.over_internet,
            tunnel_command: self.tunnel_command.clone(),
            ice_servers: self.ice_servers.iter().map(IceServer::to_string).collect(),
            turn: self.turn.clone(),
        }
    }

    fn from_kept(kept: &KeptServer) -> Result<Self> {
        Ok(Self {
            listen: Some(kept.listen.parse()?),
            public_url: kept.public_url.as_deref().map(str::parse).transpose()?,
            over_internet: kept.over_internet,
            tunnel_command: kept.tunnel_command.clone(),
            ice_servers: kept
                .ice_servers
                .iter()
                .map(|url| url.parse())
                .collect::<Result<_, _>>()?,
            turn: kept.turn.clone(),
        })
    }
}

/// Restarts an earlier run's server and tunnel, at the address that its guests are retrying.
pub fn start_again(program: &Program, kept: &KeptServer) -> Result<RoomServer> {
    let reach = Reach::from_kept(kept).context("what was kept of your room's server is damaged")?;
    start_for_room(program, &reach).map_err(|error| {
        let listen = &kept.listen;
        let problem = match error_kind(&error) {
            Some(ErrorKind::AddrInUse) => "another program has its port. Stop that, and try again",
            Some(ErrorKind::AddrNotAvailable) => {
                "this machine no longer has that address. Go back to its network, and try again"
            }
            _ => return anyhow!("cannot open your room again at {listen}: {}", error.root_cause()),
        };
        anyhow!("cannot open your room again at {listen}: {problem}")
    })
}

fn error_kind(error: &anyhow::Error) -> Option<ErrorKind> {
    error.downcast_ref().map(std::io::Error::kind)
}

/// Starts a host's own server, and its tunnel if one is asked for.
pub fn start_for_room(program: &Program, reach: &Reach) -> Result<RoomServer> {
    let mut reach = reach.clone();
    if reach.over_internet && reach.ice_servers.is_empty() {
        reach.ice_servers.push(tunnel::PUBLIC_STUN.parse()?);
    }
    let server = OwnServer::start_for_host(program, &reach)?;
    let inner = server.inner_address();
    let kept = Some(reach.to_keep(server.address()));
    let mut notes = vec![how_to_join(program).to_owned()];
    if reach.over_internet || reach.tunnel_command.is_some() {
        let (sender, news) = channel();
        let tunnel = Tunnel::open(reach.tunnel_command.as_deref(), inner, notes, sender)?;
        return Ok(RoomServer {
            inner: inner.into(),
            news,
            own: Some(Box::new((tunnel, server))),
            kept,
        });
    }
    let address = match reach.public_url {
        Some(url) => Address::new(url, notes),
        None => {
            let address = server.lan_address();
            if !address.server.is_loopback() {
                notes.push(ONLY_ON_LAN.to_owned());
            }
            Address { notes, ..address }
        }
    };
    Ok(RoomServer { own: Some(Box::new(server)), kept, ..RoomServer::new(inner.into(), address) })
}

pub fn how_to_join(program: &Program) -> &'static str {
    let with_client = "Guests open the link in a browser, or give it to the program's `join`.";
    if program.web_pack.is_empty() { NO_WEB_CLIENT } else { with_client }
}

fn turn_servers(setup: &TurnSetup) -> Result<TurnServers> {
    let file = setup.secret_file.display();
    let contents = std::fs::read(&setup.secret_file)
        .map_err(|error| anyhow!("cannot read the --turn-secret-file {file}: {error}"))?;
    let secret = contents.trim_ascii();
    ensure!(!secret.is_empty(), "the --turn-secret-file {file} is empty");
    TurnServers::new(&setup.urls, secret, Duration::from_secs(setup.password_seconds))
        .map_err(|error| anyhow!("--turn-server: {error}"))
}

pub struct OwnServer(Server);

impl Own for OwnServer {
    fn set_room(&self, invite: &Invite) {
        self.0.set_room(invite);
    }
}

impl Own for (Tunnel, OwnServer) {
    fn set_room(&self, invite: &Invite) {
        self.1.set_room(invite);
    }
}

impl OwnServer {
    /// Starts the server, adding the program's web client and the settings in `reach` to `options`.
    pub fn start(program: &Program, reach: &Reach, mut options: ServerOptions) -> Result<Self> {
        let address = reach.listen.unwrap_or(DEFAULT_ADDRESS);
        let listener = TcpListener::bind(address).with_context(|| {
            format!("cannot listen on {address} (choose another address with --listen)")
        })?;
        options.turn_servers = reach.turn.as_ref().map(turn_servers).transpose()?;
        options.ice_servers = reach.ice_servers.clone();
        options.public_url = reach.public_url.clone();
        options.web_client = web_page::for_server(program)?;
        Ok(Self(Server::start(listener, options)?))
    }

    /// If no address was given and the default port is in use, takes any free port. The invite includes it.
    fn start_for_host(program: &Program, reach: &Reach) -> Result<Self> {
        let is_taken = |error: &anyhow::Error| error_kind(error) == Some(ErrorKind::AddrInUse);
        let start = |reach: &Reach| {
            let mut options = ServerOptions::default();
            options.has_one_room = true;
            Self::start(program, reach, options)
        };
        match start(reach) {
            Err(error) if reach.listen.is_none() && is_taken(&error) => {
                let any_port = SocketAddr::new(DEFAULT_ADDRESS.ip(), 0);
                start(&Reach { listen: Some(any_port), ..reach.clone() })
            }
            started => started,
        }
    }

    pub fn address(&self) -> SocketAddr {
        self.0.address()
    }

    /// The server's address on the local network, and those on any other adapters.
    pub fn lan_address(&self) -> Address {
        let listens_everywhere = self.address().ip().is_unspecified();
        let adapters = if listens_everywhere { lan::adapters() } else { Vec::new() };
        let url = |ip: Ipv4Addr| SocketAddr::from((ip, self.address().port())).into();
        let mut urls = adapters.into_iter().map(|adapter| (adapter.name, url(adapter.ip)));
        let best = urls.next().map_or(self.inner_address().into(), |(_, url)| url);
        Address { others: urls.collect(), ..Address::new(best, Vec::new()) }
    }

    /// The server's address for this machine.
    fn inner_address(&self) -> SocketAddr {
        let ip = match self.address().ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            chosen => chosen,
        };
        SocketAddr::new(ip, self.address().port())
    }
}
