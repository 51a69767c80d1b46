//! Which route the packets for one peer take. A session does not care, so this may change at any packet.

use std::time::Duration;

use super::options::LinkKind;

/// How long a match waits for WebRTC before it starts on the relay. It switches if WebRTC connects later.
const WEBRTC_WAIT: Duration = Duration::from_millis(2500);
/// The same wait when the relay is disabled. A handshake under heavy loss takes many seconds.
const WEBRTC_ONLY_WAIT: Duration = Duration::from_secs(25);
/// If a WebRTC link is silent for this long, the relay is used as well.
const DOUBT: Duration = Duration::from_millis(700);

pub struct Route {
    /// When WebRTC was first tried; `None` once it has failed, or if it is disabled.
    pub dialling_since: Option<Duration>,
    /// When the last packet arrived over the current WebRTC connection.
    pub heard: Option<Duration>,
    pub may_relay: bool,
    /// When the peer last said that it cannot hear us directly.
    peer_deaf_at: Option<Duration>,
    latest: LinkKind,
}

/// Why a packet goes over the relay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relaying {
    /// We hear nothing directly, so the peer should use the relay too.
    Deaf,
    /// The peer hears nothing directly. This is distinct from `Deaf`, or each side would keep the
    /// other on the relay for ever.
    Asked,
}

impl Route {
    pub fn new(dialling_since: Option<Duration>, may_relay: bool) -> Self {
        Self { dialling_since, heard: None, may_relay, peer_deaf_at: None, latest: LinkKind::Relay }
    }

    /// Whether a match should still wait before it starts.
    pub fn is_connecting(&self, now: Duration) -> bool {
        let wait = if self.may_relay { WEBRTC_WAIT } else { WEBRTC_ONLY_WAIT };
        self.heard.is_none() && self.dialling_since.is_some_and(|since| now < since + wait)
    }

    pub fn is_usable(&self) -> bool {
        self.may_relay || self.heard.is_some()
    }

    /// The link that packets came over last; WebRTC as long as both are in use.
    pub fn kind(&self) -> LinkKind {
        self.latest
    }

    pub fn hear_direct(&mut self, at: Duration) {
        self.heard = Some(at);
        self.latest = LinkKind::WebRtc;
    }

    pub fn hear_relayed(&mut self, why: Relaying, at: Duration) {
        if why == Relaying::Deaf {
            self.peer_deaf_at = Some(at);
        }
        if self.is_deaf(at) {
            self.latest = LinkKind::Relay;
        }
    }

    /// Whether a packet sent now goes over the relay, and why.
    pub fn relaying(&self, now: Duration) -> Option<Relaying> {
        let is_peer_deaf = self.peer_deaf_at.is_some_and(|at| now < at + DOUBT);
        if !self.may_relay {
            None
        } else if self.is_deaf(now) {
            Some(Relaying::Deaf)
        } else if is_peer_deaf {
            Some(Relaying::Asked)
        } else {
            None
        }
    }

    fn is_deaf(&self, now: Duration) -> bool {
        self.heard.is_none_or(|heard| now >= heard + DOUBT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    #[test]
    fn the_relay_is_used_only_while_either_side_hears_nothing_directly() {
        let mut route = Route::new(Some(seconds(0)), true);
        assert!(route.is_connecting(seconds(2)) && !route.is_connecting(seconds(3)));
        assert_eq!(route.relaying(seconds(3)), Some(Relaying::Deaf));

        route.hear_direct(seconds(4));
        route.hear_relayed(Relaying::Asked, seconds(4));
        assert_eq!((route.relaying(seconds(4)), route.kind()), (None, LinkKind::WebRtc));
        route.hear_relayed(Relaying::Deaf, seconds(4));
        assert_eq!(route.relaying(seconds(4)), Some(Relaying::Asked));

        route.hear_relayed(Relaying::Asked, seconds(6));
        assert_eq!(
            (route.relaying(seconds(6)), route.kind()),
            (Some(Relaying::Deaf), LinkKind::Relay)
        );
    }
}
