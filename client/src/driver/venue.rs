use std::sync::mpsc::{Receiver, channel};

use bitstep_net::ServerUrl;

/// The server's address for guests, with notes on where it works.
type Outer = anyhow::Result<(ServerUrl, Vec<String>)>;

/// The server on which a host opens its room.
pub struct Venue {
    /// Its address for this machine.
    pub inner: ServerUrl,
    /// A tunnel takes some seconds to come up, and gives an error if it closes.
    pub outer: Receiver<Outer>,
    /// This program's own server and tunnel, which stop when they are dropped.
    pub own: Option<Box<dyn Send>>,
}

impl Venue {
    pub fn new(inner: ServerUrl, outer: ServerUrl, notes: Vec<String>) -> Self {
        let (sender, receiver) = channel();
        drop(sender.send(Ok((outer, notes))));
        Self { inner, outer: receiver, own: None }
    }
}
