//! TURN passwords that expire, in the form of coturn's `use-auth-secret`.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bitstep_room::{AddressError, IceServer};
use data_encoding::BASE64;
use hmac::{Hmac, Mac};
use sha1::Sha1;

/// TURN servers that share a secret with the room server. Members never see the secret: each gets a
/// password that expires, and a new one when half of its lifetime has passed.
pub struct TurnServers {
    /// Each URL, split into its scheme and the rest.
    urls: Vec<(String, String)>,
    secret: Vec<u8>,
    password_time: Duration,
}

impl TurnServers {
    /// Each URL is `turn:HOST:PORT` or `turns:HOST:PORT`. A password is valid for `password_time`,
    /// in whole seconds. coturn keeps open connections after it expires.
    ///
    /// # Errors
    ///
    /// If a URL has another form.
    pub fn new(
        urls: &[String],
        secret: &[u8],
        password_time: Duration,
    ) -> Result<Self, AddressError> {
        let split = |url: &String| {
            let (scheme, host) = url.trim().split_once(':')?;
            let host = host.trim_start_matches("//");
            let is_turn = format!("{scheme}:user:password@{host}").parse::<IceServer>().is_ok();
            (is_turn && !host.contains('@')).then(|| (scheme.to_owned(), host.to_owned()))
        };
        let urls = urls.iter().map(split).collect::<Option<_>>();
        Ok(Self {
            urls: urls.ok_or(AddressError::BadTurnServer)?,
            secret: secret.to_vec(),
            password_time,
        })
    }

    fn with_password(&self, address: IpAddr, now: SystemTime) -> Vec<String> {
        let since_1970 = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let expiry = since_1970.saturating_add(self.password_time).as_secs();
        // coturn counts its `user-quota` by the name after the colon, so the quota is per address.
        let user = format!("{expiry}:{}", address.to_string().replace(':', "-"));
        let mac = Hmac::<Sha1>::new_from_slice(&self.secret).expect("HMAC takes any key");
        let password = BASE64.encode(&mac.chain_update(&user).finalize().into_bytes());
        self.urls
            .iter()
            .map(|(scheme, host)| format!("{scheme}:{user}:{password}@{host}"))
            .collect()
    }
}

/// The STUN and TURN servers that members are given.
#[derive(Default)]
pub struct IceServers {
    pub fixed: Vec<String>,
    pub turn: Option<TurnServers>,
}

/// Issues and renews one member's [`IceServers`].
pub struct IceSupply {
    servers: Arc<IceServers>,
    address: IpAddr,
    /// Wall-clock time, as the TURN server uses. Unlike `Instant`, it advances while a host's laptop sleeps.
    issued_at: SystemTime,
}

impl IceSupply {
    pub fn new(servers: Arc<IceServers>, address: IpAddr) -> Self {
        Self { servers, address, issued_at: SystemTime::UNIX_EPOCH }
    }

    pub fn issue(&mut self) -> Vec<String> {
        self.issued_at = SystemTime::now();
        let turn = self.servers.turn.iter();
        let turn = turn.flat_map(|turn| turn.with_password(self.address, self.issued_at));
        turn.chain(self.servers.fixed.iter().cloned()).collect()
    }

    /// Returns the servers with new passwords, once half of a password's lifetime has passed.
    pub fn renew(&mut self) -> Option<Vec<String>> {
        let half_time = self.servers.turn.as_ref()?.password_time / 2;
        let is_fresh = self.issued_at.elapsed().is_ok_and(|age| age < half_time);
        (!is_fresh).then(|| self.issue())
    }
}

#[test]
fn a_password_is_the_hmac_of_its_expiry_and_the_address() {
    let new = |url: &str| TurnServers::new(&[url.to_owned()], b"secret", Duration::from_secs(60));
    let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1000);
    let issued = new("turn:example.org:3478").unwrap().with_password([10, 0, 0, 1].into(), now);
    let server: IceServer = issued[0].parse().unwrap();
    assert_eq!(server.url(), "turn:example.org:3478");
    // printf 1060:10.0.0.1 | openssl sha1 -hmac secret -binary | base64
    assert_eq!(server.login(), Some(("1060:10.0.0.1", "XEczAxaskzDVpFF/qS0Df7ElFo4=")));
    for url in ["stun:example.org", "example.org:3478", "turn:me:password@example.org", "turn:"] {
        assert!(new(url).is_err(), "{url}");
    }
}
