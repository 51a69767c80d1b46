//! The tunnel services, and what each needs.

use std::net::SocketAddr;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use bitstep_net::ServerUrl;

use crate::platform::split_command;

const CLOUDFLARE_DOMAIN: &str = ".trycloudflare.com";

/// cloudflared prints a tunnel's name before it is in DNS. The name is published some seconds after
/// this line, and a resolver that is asked too early caches NXDOMAIN for half an hour.
pub const CLOUDFLARE_CONNECTED: &str = "Registered tunnel connection";
/// The delay between that line and the first DNS lookup, in the first attempt and in the second.
pub const NAME_DELAYS: [Duration; 2] = [Duration::from_secs(15), Duration::from_secs(30)];

/// Whether a link's name appears in DNS only after a delay, and so must not be looked up at once.
pub fn is_published_late(link: &ServerUrl) -> bool {
    link.to_string().ends_with(CLOUDFLARE_DOMAIN)
}

pub struct Service {
    pub name: &'static str,
    pub program: String,
    arguments: Vec<String>,
    /// The suffix of the service's tunnel names. Other links that it prints, such as to its terms, are
    /// ignored. `None` for the user's own command.
    pub domain: Option<&'static str>,
    /// The TCP port that its program connects to.
    port: Option<u16>,
}

impl Service {
    pub fn cloudflare(server: SocketAddr) -> Self {
        let url = format!("http://{server}");
        // The rules in a user's own config file would override `--url`. By default cloudflared uses
        // QUIC, which many networks block.
        let arguments =
            ["tunnel", "--config", "", "--no-autoupdate", "--protocol", "http2", "--url", &url];
        Self {
            name: "trycloudflare.com",
            program: "cloudflared".to_owned(),
            arguments: arguments.map(str::to_owned).into(),
            domain: Some(CLOUDFLARE_DOMAIN),
            port: Some(7844),
        }
    }

    pub fn localhost_run(server: SocketAddr) -> Self {
        // `-F none` skips the user's ssh config, which could forward their agent, display, environment
        // variables or other ports to the service.
        let arguments = format!(
            "-F none -T -o BatchMode=yes -o StrictHostKeyChecking=accept-new -o ConnectTimeout=10 \
             -o ServerAliveInterval=10 -o ExitOnForwardFailure=yes \
             -R 80:{server} nokey@localhost.run"
        );
        Self {
            name: "localhost.run",
            program: "ssh".to_owned(),
            arguments: arguments.split(' ').map(str::to_owned).collect(),
            domain: Some(".lhr.life"),
            port: Some(22),
        }
    }

    pub fn own(command: &str, server: SocketAddr) -> Result<Self> {
        let filled = command
            .replace("{port}", &server.port().to_string())
            .replace("{address}", &server.to_string());
        let words = split_command(&filled)
            .context("the tunnel's command has a quote that is not closed")?;
        let (program, arguments) = words.split_first().context("the tunnel's command is empty")?;
        Ok(Self {
            name: "Your tunnel command",
            program: program.clone(),
            arguments: arguments.to_vec(),
            domain: None,
            port: None,
        })
    }

    /// Whether this is the user's own command.
    pub fn is_own(&self) -> bool {
        self.domain.is_none()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        if self.domain == Some(CLOUDFLARE_DOMAIN) {
            // Like the config file, these variables are meant for the user's other tunnels.
            for (name, _) in std::env::vars_os() {
                if name.to_string_lossy().starts_with("TUNNEL_") {
                    command.env_remove(name);
                }
            }
        }
        command
    }

    /// Advice for the user on an error that the program printed.
    pub fn advice(&self, complaint: &str) -> Option<String> {
        let port = self.port?;
        let has = |words: &str| complaint.to_ascii_lowercase().contains(words);
        if has("host key verification") {
            Some(format!("if its key has changed, run `ssh-keygen -R {}`", self.name))
        } else if has("429") {
            Some("it has had too many requests from this network, so wait a while".to_owned())
        } else if has("timeout") || has("timed out") || has("refused") {
            Some(format!("this network may block port {port}"))
        } else {
            None
        }
    }
}
