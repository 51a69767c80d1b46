//! The room server, alone or inside `host`.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use anyhow::{Context, Result};
use bitstep_net::{Hosting, IceServer, Server, ServerOptions, ServerUrl, WebClient};

use super::tunnel::{self, Tunnel};
use crate::Program;
use crate::driver::Venue;

pub const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 7465);

const NO_WEB_CLIENT: &str = "This build has no web client, so guests need the program and its \
    `join` command. For one that has it, use `cargo xtask dist` or a release download.";

/// How guests are to reach a host's own server.
#[derive(Default)]
pub struct Reach {
    pub listen: Option<SocketAddr>,
    pub public_url: Option<ServerUrl>,
    pub over_internet: bool,
    pub tunnel_command: Option<String>,
    pub ice_servers: Vec<IceServer>,
}

/// Starts a host's own server, and its tunnel if one is asked for.
pub fn venue(program: &Program, hosting: &Hosting, reach: &Reach) -> Result<Venue> {
    let mut ice_servers = reach.ice_servers.clone();
    if reach.over_internet && ice_servers.is_empty() {
        ice_servers.push(tunnel::PUBLIC_STUN.parse()?);
    }
    let server = OwnServer::start_for_host(program, reach.listen, &ice_servers)?;
    let (inner, outer) = server.urls();
    let mut notes = vec![how_to_join(program).to_owned()];
    if reach.over_internet || reach.tunnel_command.is_some() {
        let target = SocketAddr::new(server.inner_ip(), server.address().port());
        let (tunnel, outer) =
            Tunnel::open(reach.tunnel_command.as_deref(), target, hosting, notes)?;
        return Ok(Venue { inner, outer, own: Some(Box::new((tunnel, server))) });
    }
    notes.extend(reach.public_url.is_none().then(|| server.reach().to_owned()));
    let venue = Venue::new(inner, reach.public_url.clone().unwrap_or(outer), notes);
    Ok(Venue { own: Some(Box::new(server)), ..venue })
}

pub fn how_to_join(program: &Program) -> &'static str {
    let with_client = "Guests open the link in a browser, or give it to the program's `join`.";
    if program.web_pack.is_empty() { NO_WEB_CLIENT } else { with_client }
}

pub struct OwnServer(Server);

impl OwnServer {
    pub fn start(
        program: &Program,
        address: SocketAddr,
        ice_servers: &[IceServer],
    ) -> Result<Self> {
        let listener = TcpListener::bind(address).with_context(|| {
            format!("cannot listen on {address} (choose another address with --listen)")
        })?;
        let mut options = ServerOptions::default();
        options.ice_servers = ice_servers.to_vec();
        if !program.web_pack.is_empty() {
            let client = WebClient::new(include_str!("../web/page.html"), program.web_pack);
            options.web_client = Some(client.context("the built-in web client is damaged")?);
        }
        Ok(Self(Server::start(listener, options)?))
    }

    /// A host that asked for no port takes any, if the usual one is in use: the invite names it.
    fn start_for_host(
        program: &Program,
        listen: Option<SocketAddr>,
        ice_servers: &[IceServer],
    ) -> Result<Self> {
        let is_taken = |error: &anyhow::Error| {
            error.downcast_ref().map(std::io::Error::kind) == Some(ErrorKind::AddrInUse)
        };
        match Self::start(program, listen.unwrap_or(DEFAULT_ADDRESS), ice_servers) {
            Err(error) if listen.is_none() && is_taken(&error) => {
                Self::start(program, SocketAddr::new(DEFAULT_ADDRESS.ip(), 0), ice_servers)
            }
            started => started,
        }
    }

    pub fn address(&self) -> SocketAddr {
        self.0.address()
    }

    /// The server's address for this machine, and for others.
    pub fn urls(&self) -> (ServerUrl, ServerUrl) {
        let url = |ip| SocketAddr::new(ip, self.0.address().port()).into();
        (url(self.inner_ip()), url(self.outer_ip()))
    }

    /// From where a guest can use the second of [`urls`](Self::urls).
    fn reach(&self) -> &'static str {
        if self.outer_ip().is_loopback() {
            "The link works only on this machine."
        } else {
            "The link works only on your own network (LAN). For a friend elsewhere, host over the \
             internet (--internet)."
        }
    }

    fn inner_ip(&self) -> IpAddr {
        match self.0.address().ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            chosen => chosen,
        }
    }

    /// The address on the default route or, on a LAN with no router, that of any interface.
    fn outer_ip(&self) -> IpAddr {
        let any_interface = || {
            let interfaces = local_ip_address::list_afinet_netifas().ok()?;
            interfaces.into_iter().map(|(_, ip)| ip).find(|ip| ip.is_ipv4() && !ip.is_loopback())
        };
        let on_network = || local_ip_address::local_ip().ok().or_else(any_interface);
        let is_everywhere = self.0.address().ip().is_unspecified();
        is_everywhere.then(on_network).flatten().unwrap_or(self.inner_ip())
    }
}
