//! This machine's addresses, in the order in which a friend nearby is likely to reach them.

use std::net::{IpAddr, Ipv4Addr, UdpSocket};

/// Prefixes of adapter names, in lower case.
const VPN_NAMES: [&str; 10] =
    ["tun", "tap", "utun", "wg", "ppp", "ipsec", "zt", "zerotier", "tailscale", "nordlynx"];
const VIRTUAL_NAMES: [&str; 12] = [
    "docker",
    "br-",
    "bridge",
    "virbr",
    "vmnet",
    "vmware",
    "vboxnet",
    "virtualbox",
    "lx",
    "cni",
    "podman",
    "vethernet",
];

pub struct Adapter {
    pub name: String,
    pub ip: Ipv4Addr,
    is_point_to_point: bool,
    is_up: bool,
    has_default_route: bool,
}

/// From best to worst.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Lan,
    /// A direct cable, or a network that assigned no address.
    LinkLocal,
    Vpn,
    /// An adapter that leads only to containers or virtual machines.
    Virtual,
}

/// The adapters with an IPv4 address other than loopback, best first.
pub fn adapters() -> Vec<Adapter> {
    let default_route = default_route_ip();
    let mut adapters = Vec::new();
    for interface in if_addrs::get_if_addrs().unwrap_or_default() {
        if let IpAddr::V4(ip) = interface.ip()
            && !ip.is_loopback()
        {
            adapters.push(Adapter {
                ip,
                is_point_to_point: interface.is_p2p(),
                is_up: interface.is_oper_up(),
                has_default_route: default_route == Some(interface.ip()),
                name: interface.name,
            });
        }
    }
    adapters.sort_by_key(Adapter::rank);
    adapters
}

/// Connecting a UDP socket only chooses a route, and sends nothing. 192.0.2.1 is reserved for documentation.
fn default_route_ip() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect((Ipv4Addr::new(192, 0, 2, 1), 9)).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

impl Adapter {
    fn rank(&self) -> impl Ord + use<> {
        (self.kind(), !self.is_up, !self.has_default_route)
    }

    fn kind(&self) -> Kind {
        let name = self.name.to_lowercase();
        let is_one_of = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        if self.is_point_to_point || is_one_of(&VPN_NAMES) || name.contains("vpn") {
            Kind::Vpn
        } else if is_one_of(&VIRTUAL_NAMES) && !self.has_default_route {
            // A bridge with the default route contains the physical adapter, so it is not virtual.
            Kind::Virtual
        } else if self.ip.is_link_local() {
            Kind::LinkLocal
        } else {
            Kind::Lan
        }
    }
}

#[test]
fn the_lan_comes_first_under_each_systems_names() {
    // Each system's adapters, best first, and which of them has the default route.
    let systems: [(&[&str], &str); 5] = [
        (&["wlp3s0", "wg0", "docker0"], "wg0"),
        (&["en0", "utun4", "bridge100"], "utun4"),
        (&["Wi-Fi", "ProtonVPN", "vEthernet (WSL)"], "ProtonVPN"),
        (&["vEthernet (External)", "Tailscale", "VirtualBox Host-Only"], "vEthernet (External)"),
        (&["eth1", "eth0"], "eth1"),
    ];
    for (best_first, default_route) in systems {
        let adapter = |name: &&str| Adapter {
            name: (*name).to_owned(),
            ip: Ipv4Addr::new(10, 0, 0, 2),
            is_point_to_point: false,
            is_up: true,
            has_default_route: *name == default_route,
        };
        let mut adapters: Vec<_> = best_first.iter().rev().map(adapter).collect();
        adapters.sort_by_key(Adapter::rank);
        let names: Vec<_> = adapters.iter().map(|adapter| adapter.name.as_str()).collect();
        assert_eq!(names, best_first);
    }
}
