//! Finds the client's IP address for a request that may have come through proxies.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use axum::http::HeaderMap;
use bitstep_switchboard::household;
use ipnet::IpNet;

const FORWARDED_FOR: &str = "x-forwarded-for";
/// The headers that reveal a proxy.
const PROXY_HEADERS: [&str; 4] = [FORWARDED_FOR, "x-forwarded-proto", "x-real-ip", "forwarded"];

/// A proxy whose `X-Forwarded-For` is trusted: an address, or a network such as `172.16.0.0/12`.
#[derive(Clone, Debug)]
pub struct TrustedProxy(IpNet);

impl FromStr for TrustedProxy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        network.map(Self).map_err(|_| "write an address or a network, as in 10.0.0.0/8".to_owned())
    }
}

fn is_trusted(address: IpAddr, proxies: &[TrustedProxy]) -> bool {
    proxies.iter().any(|proxy| proxy.0.contains(&address))
}

/// The address whose limits a request counts against.
pub fn client_address(peer: IpAddr, headers: &HeaderMap, proxies: &[TrustedProxy]) -> IpAddr {
    // Each proxy appends its client's address. Earlier entries may be forged by that client.
    let lines = headers.get_all(FORWARDED_FOR).iter();
    let mut hops = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b','));
    let mut address = peer.to_canonical();
    while is_trusted(address, proxies)
        && let Some(earlier) = hops.next_back().and_then(read_hop)
    {
        address = earlier;
    }
    household(address)
}

fn read_hop(bytes: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(bytes).ok()?.trim();
    let address = text.parse().or_else(|_| text.parse::<SocketAddr>().map(|it| it.ip()));
    Some(address.ok()?.to_canonical())
}

/// Returns a warning to log if this request shows that all clients of a proxy count as one address.
pub fn advice(peer: IpAddr, headers: &HeaderMap, proxies: &[TrustedProxy]) -> Option<String> {
    let peer = peer.to_canonical();
    if !PROXY_HEADERS.iter().any(|name| headers.contains_key(*name)) {
        return None;
    }
    if !is_trusted(peer, proxies) {
        return Some(format!(
            "requests come through a proxy at {peer}, so all its players share the limits of one \
             address. If it is yours, have it set X-Forwarded-For, and give --trust-proxy {peer}"
        ));
    }
    (!headers.contains_key(FORWARDED_FOR)).then(|| {
        format!(
            "the proxy at {peer} sets no X-Forwarded-For, which --trust-proxy needs, so all its \
             players share the limits of one address"
        )
    })
}

#[test]
fn a_forwarded_address_counts_only_as_far_as_the_proxies_are_trusted() {
    let proxies = ["127.0.0.1", "172.16.0.0/12"].map(|proxy| proxy.parse().unwrap());
    let cases: [(&str, &[&str], &str); 9] = [
        ("10.0.0.1", &["10.0.0.2"], "10.0.0.1"),
        ("127.0.0.1", &[], "127.0.0.1"),
        ("127.0.0.1", &["10.9.9.9, 10.0.0.2"], "10.0.0.2"),
        ("127.0.0.1", &["10.9.9.9", "10.0.0.2:80, 172.17.0.1"], "10.0.0.2"),
        ("127.0.0.1", &["10.9.9.9, unknown"], "127.0.0.1"),
        ("127.0.0.1", &["é, 10.0.0.2"], "10.0.0.2"),
        ("::ffff:127.0.0.1", &["::ffff:10.0.0.2"], "10.0.0.2"),
        ("127.0.0.1", &["2001:db8:1:2:3:4:5:6"], "2001:db8:1:2::"),
        ("2001:db8:1:2:ffff::1", &[], "2001:db8:1:2::"),
    ];
    for (peer, lines, expected) in cases {
        let mut headers = HeaderMap::new();
        for line in lines {
            headers.append(FORWARDED_FOR, line.as_bytes().try_into().unwrap());
        }
        let address = client_address(peer.parse().unwrap(), &headers, &proxies);
        assert_eq!(address.to_string(), expected, "{peer} {lines:?}");
    }
}
