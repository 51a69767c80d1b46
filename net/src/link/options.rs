use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Faults, OnlineError};

/// How this peer may reach the others.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LinkOptions {
    /// Which kinds of link to use.
    pub choice: LinkChoice,
    /// STUN and TURN servers, to which the room's server adds its own. With none, WebRTC offers
    /// only this machine's own addresses and contacts nobody else.
    pub ice_servers: Vec<IceServer>,
    /// Faults to add to every packet of a match, both ways.
    pub faults: Faults,
    /// In a browser, the version of the page: a server that has a newer one says to reload.
    pub page_version: Option<String>,
}

/// Which kinds of link to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LinkChoice {
    /// WebRTC where it connects, and otherwise the relay.
    #[default]
    Auto,
    /// WebRTC or nothing.
    WebRtc,
    /// Only the relay.
    Relay,
}

/// The way that packets travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LinkKind {
    /// An unreliable WebRTC data channel, peer to peer.
    WebRtc,
    /// The room's WebSocket, through the server.
    Relay,
}

impl fmt::Display for LinkKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::WebRtc { "WebRTC" } else { "relay" })
    }
}

/// `stun:HOST:PORT` or `turn:USER:PASSWORD@HOST:PORT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IceServer {
    pub(super) url: String,
    pub(super) login: Option<(String, String)>,
}

impl IceServer {
    /// Whether it is TURN over TLS or TCP, which only browsers can use.
    pub(super) fn needs_tcp(&self) -> bool {
        self.url.starts_with("turns:") || self.url.to_ascii_lowercase().ends_with("transport=tcp")
    }
}

impl FromStr for IceServer {
    type Err = OnlineError;

    fn from_str(text: &str) -> Result<Self, OnlineError> {
        let (scheme, rest) = text.trim().split_once(':').ok_or(OnlineError::BadIceServer)?;
        let (scheme, rest) = (scheme.to_ascii_lowercase(), rest.trim_start_matches("//"));
        let (login, host) = match rest.rsplit_once('@') {
            Some((login, host)) => (login.rsplit_once(':'), host),
            None => (None, rest),
        };
        let has_host = url::Url::parse(&format!("http://{host}")).is_ok();
        if !has_host
            || !matches!((scheme.as_str(), login), ("stun", None) | ("turn" | "turns", Some(_)))
        {
            return Err(OnlineError::BadIceServer);
        }
        let login = login.map(|(user, password)| (user.to_owned(), password.to_owned()));
        Ok(Self { url: format!("{scheme}:{host}"), login })
    }
}

impl fmt::Display for IceServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let login = self.login.as_ref().map(|(user, password)| format!("{user}:{password}@"));
        f.write_str(&self.url.replacen(':', &format!(":{}", login.unwrap_or_default()), 1))
    }
}
