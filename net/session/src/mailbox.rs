//! The socket that GGRS sees. Nothing that GGRS sends leaves this machine: its handshake is answered
//! here, and the session carries the inputs itself, so that it can resend them on its own clock.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::ggrs_wire::Message;

/// The messages that GGRS has not read yet, with their senders.
#[derive(Clone, Default)]
pub struct Mailbox(Arc<Mutex<Vec<(u8, ggrs::Message)>>>);

impl Mailbox {
    fn messages(&self) -> MutexGuard<'_, Vec<(u8, ggrs::Message)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn deliver(&self, from: u8, message: Message) {
        self.messages().push((from, message.into_ggrs()));
    }
}

impl ggrs::NonBlockingSocket<u8> for Mailbox {
    fn send_to(&mut self, message: &ggrs::Message, peer: &u8) {
        // The epoch's own agreement has done the handshake, without GGRS's real-time clock.
        if let Message::SyncRequest(token) = Message::from_ggrs(message) {
            self.deliver(*peer, Message::SyncReply(token));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(u8, ggrs::Message)> {
        std::mem::take(&mut self.messages())
    }
}
