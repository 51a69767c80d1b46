//! The room server, alone or inside `host`.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::time::Duration;

use anyhow::{Context, Result};
use bitstep_net::{Server, ServerUrl};
use serde_json::json;

use crate::cli::Address;
use crate::failure::{Failure, Status};
use crate::interrupt;
use crate::output::Output;

const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 7465);

pub fn serve(flags: &Address, out: Output) -> Result<Status, Failure> {
    let server = OwnServer::start(flags.listen.unwrap_or(DEFAULT_ADDRESS))?;
    let url = flags.public_url.clone().unwrap_or_else(|| server.urls().1).to_string();
    interrupt::catch()?;
    let lines =
        [format!("Serving rooms at {url}"), format!("Open one with: bitstep host --server {url}")];
    out.result(&json!({"url": url, "listen": server.0.address()}), &lines);
    while !interrupt::is_asked() {
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(Status::Success)
}

pub struct OwnServer(Server);

impl OwnServer {
    fn start(address: SocketAddr) -> Result<Self> {
        let listener = TcpListener::bind(address).with_context(|| {
            format!("cannot listen on {address} (choose another address with --listen)")
        })?;
        Ok(Self(Server::start(listener)?))
    }

    /// A host that asked for no port takes any, if the usual one is in use: the invite names it.
    pub fn start_for_host(flags: &Address) -> Result<Self> {
        let is_taken = |error: &anyhow::Error| {
            error.downcast_ref().map(std::io::Error::kind) == Some(ErrorKind::AddrInUse)
        };
        match Self::start(flags.listen.unwrap_or(DEFAULT_ADDRESS)) {
            Err(error) if flags.listen.is_none() && is_taken(&error) => {
                Self::start(SocketAddr::new(DEFAULT_ADDRESS.ip(), 0))
            }
            started => started,
        }
    }

    /// The server's address for this machine, and for others.
    pub fn urls(&self) -> (ServerUrl, ServerUrl) {
        let url = |ip| SocketAddr::new(ip, self.0.address().port()).into();
        (url(self.inner_ip()), url(self.outer_ip()))
    }

    /// From where a guest can use the second of [`urls`](Self::urls).
    pub fn reach(&self) -> &'static str {
        if self.outer_ip().is_loopback() {
            "This link works only on this machine."
        } else {
            "This link works on your own network."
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
