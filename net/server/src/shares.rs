//! Resource quotas, for the whole server and for each IP address.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use crate::lock::lock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Members,
    Rooms,
    /// The bytes of buffered messages, incoming or outgoing.
    Bytes,
}

/// An amount of each [`Resource`].
#[derive(Clone, Copy)]
pub struct Limits {
    pub members: usize,
    pub rooms: usize,
    pub bytes: usize,
}

impl Limits {
    pub const SERVER: Self = Self { members: 30_000, rooms: 10_000, bytes: 48 << 20 };
    /// A school behind one router fits: a thousand pupils who play in pairs, and more who watch.
    pub const ADDRESS: Self = Self { members: 2500, rooms: 500, bytes: 16 << 20 };
}

/// Whose limit has been reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    Address,
    Server,
}

/// What is still free, by [`Resource`].
struct Stock([AtomicUsize; 3]);

impl Stock {
    fn new(Limits { members, rooms, bytes }: Limits) -> Self {
        Self([members, rooms, bytes].map(AtomicUsize::new))
    }

    fn take(&self, resource: Resource, amount: usize) -> bool {
        let less = |free: usize| free.checked_sub(amount);
        self.0[resource as usize].fetch_update(Ordering::Relaxed, Ordering::Relaxed, less).is_ok()
    }

    fn give_back(&self, resource: Resource, amount: usize) {
        self.0[resource as usize].fetch_add(amount, Ordering::Relaxed);
    }
}

pub struct Shares {
    server: Arc<Stock>,
    address_limits: Limits,
    by_address: Mutex<HashMap<IpAddr, Arc<Share>>>,
}

impl Shares {
    pub fn new(server_limits: Limits, address_limits: Limits) -> Self {
        let server = Arc::new(Stock::new(server_limits));
        Self { server, address_limits, by_address: Mutex::default() }
    }

    pub fn of(&self, address: IpAddr) -> Arc<Share> {
        let new = || {
            let own = Stock::new(self.address_limits);
            Arc::new(Share { address, own, server: Arc::clone(&self.server) })
        };
        Arc::clone(lock(&self.by_address).entry(address).or_insert_with(new))
    }

    /// Forgets the addresses that hold nothing.
    pub fn sweep(&self) {
        lock(&self.by_address).retain(|_, share| Arc::strong_count(share) > 1);
    }
}

/// One IP address's quota.
pub struct Share {
    pub address: IpAddr,
    own: Stock,
    server: Arc<Stock>,
}

impl Share {
    pub fn take(self: &Arc<Self>, resource: Resource, amount: usize) -> Result<Held, Shortage> {
        let mut held = Held { share: Arc::clone(self), resource, amount: 0 };
        held.grow_to(amount)?;
        Ok(held)
    }
}

/// An amount taken from a share, which is released on drop.
pub struct Held {
    share: Arc<Share>,
    resource: Resource,
    amount: usize,
}

impl Held {
    pub fn address(&self) -> IpAddr {
        self.share.address
    }

    pub fn grow_to(&mut self, amount: usize) -> Result<(), Shortage> {
        let more = amount.saturating_sub(self.amount);
        if !self.share.own.take(self.resource, more) {
            return Err(Shortage::Address);
        }
        if !self.share.server.take(self.resource, more) {
            self.share.own.give_back(self.resource, more);
            return Err(Shortage::Server);
        }
        self.amount += more;
        Ok(())
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.share.own.give_back(self.resource, self.amount);
        self.share.server.give_back(self.resource, self.amount);
    }
}

#[test]
fn an_address_leaves_the_rest_to_others_and_a_sweep_forgets_nothing_that_is_held() {
    let limits = |members| Limits { members, ..Limits::SERVER };
    let shares = Shares::new(limits(3), limits(2));
    let take =
        |last: u8, amount| shares.of([10, 0, 0, last].into()).take(Resource::Members, amount);
    let first = take(1, 2).unwrap();
    shares.sweep();
    assert_eq!(take(1, 1).err(), Some(Shortage::Address));
    assert_eq!(take(2, 2).err(), Some(Shortage::Server));
    drop(first);
    assert!(take(2, 2).is_ok());
    shares.sweep();
    assert!(lock(&shares.by_address).is_empty());
}
