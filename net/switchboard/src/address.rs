//! What counts as one address, for the limits.

use std::net::{IpAddr, Ipv6Addr};

/// An IPv6 network can use any address of its /64, so those count as one.
pub fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}
