//! STUN and TURN servers, as they are written on a command line.

use std::fmt;
use std::str::FromStr;

use crate::AddressError;
use crate::pasted::parse_url;

/// `stun:HOST:PORT` or `turn:USER:PASSWORD@HOST:PORT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IceServer {
    url: String,
    login: Option<(String, String)>,
}

impl IceServer {
    /// The URL as WebRTC takes it, without the login.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// A TURN server's user and password.
    pub fn login(&self) -> Option<(&str, &str)> {
        self.login.as_ref().map(|(user, password)| (user.as_str(), password.as_str()))
    }
}

impl FromStr for IceServer {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let (scheme, rest) = text.trim().split_once(':').ok_or(AddressError::BadIceServer)?;
        let scheme = scheme.to_ascii_lowercase();
        let rest = rest.trim_start_matches("//");
        let (login, host) = match rest.rsplit_once('@') {
            Some((login, host)) => (login.rsplit_once(':'), host),
            None => (None, rest),
        };
        let has_host = parse_url(&format!("http://{host}")).is_ok();
        let has_right_login =
            matches!((scheme.as_str(), login), ("stun", None) | ("turn" | "turns", Some(_)));
        if !has_host || !has_right_login {
            return Err(AddressError::BadIceServer);
        }
        let login = login.map(|(user, password)| (user.to_owned(), password.to_owned()));
        Ok(Self { url: format!("{scheme}:{host}"), login })
    }
}

impl fmt::Display for IceServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.login(), self.url.split_once(':')) {
            (Some((user, password)), Some((scheme, host))) => {
                write!(f, "{scheme}:{user}:{password}@{host}")
            }
            _ => f.write_str(&self.url),
        }
    }
}
