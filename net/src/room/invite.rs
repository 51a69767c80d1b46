use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use url::Url;

use super::RoomCode;
use crate::OnlineError;

/// Where a room server is, such as `http://192.168.1.5:7465` or `https://example.org/play`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerUrl(String);

/// The link that lets a guest into a room: `SERVER/r/CODE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    server: ServerUrl,
    pub(crate) code: RoomCode,
}

impl Invite {
    pub(crate) fn new(server: ServerUrl, code: RoomCode) -> Self {
        Self { server, code }
    }

    /// The room's code, which is the same through every address of its server.
    pub fn code(&self) -> String {
        self.code.to_string()
    }

    /// The same room, through another address of its server.
    pub fn through(&self, server: ServerUrl) -> Self {
        Self { server, code: self.code }
    }

    /// The server's address.
    pub fn server(&self) -> &ServerUrl {
        &self.server
    }

    pub(crate) fn socket_url(&self) -> String {
        format!("{self}/socket").replacen("http", "ws", 1)
    }
}

/// Reads a link as people paste it: wrapped, quoted, at the end of a sentence, or with no scheme.
fn read_link(text: &str) -> Result<(String, String), String> {
    let text: String = text.split_whitespace().collect();
    let text = text.trim_matches(|c: char| !c.is_ascii_alphanumeric() && !"[]".contains(c));
    let with_scheme = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
    let url = Url::parse(&with_scheme).map_err(|error| error.to_string())?;
    let scheme = match url.scheme() {
        "http" | "ws" => "http",
        "https" | "wss" => "https",
        other => return Err(format!("it starts with {other}://")),
    };
    let origin =
        format!("{scheme}://{}", &url[url::Position::BeforeHost..url::Position::AfterPort]);
    Ok((origin, url.path().trim_end_matches('/').to_owned()))
}

impl FromStr for ServerUrl {
    type Err = OnlineError;

    fn from_str(text: &str) -> Result<Self, OnlineError> {
        let (origin, path) = read_link(text).map_err(OnlineError::BadServerUrl)?;
        Ok(Self(origin + &path))
    }
}

impl From<SocketAddr> for ServerUrl {
    fn from(address: SocketAddr) -> Self {
        Self(format!("http://{address}"))
    }
}

impl FromStr for Invite {
    type Err = OnlineError;

    fn from_str(text: &str) -> Result<Self, OnlineError> {
        let bad = |cause: &str| OnlineError::BadInvite(cause.to_owned());
        let (origin, path) = read_link(text).map_err(OnlineError::BadInvite)?;
        let at =
            path.to_ascii_lowercase().rfind("/r/").ok_or_else(|| bad("it has no room code"))?;
        let code = RoomCode::parse(&path[at + 3..])
            .ok_or_else(|| bad("its code is cut short or mistyped"))?;
        Ok(Self { server: ServerUrl(origin + &path[..at]), code })
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/r/{}", self.server, self.code)
    }
}
