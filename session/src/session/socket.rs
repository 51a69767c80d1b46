//! The socket that GGRS sees. It checks every input before GGRS gets it, and answers GGRS's
//! handshake and inputs itself, so that the session can resend on its own clock.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bitstep_core::{Row, Simulation, codec};

use super::PacketError;
use super::bundle::Bundle;
use super::ggrs_wire::{self, Message};
use super::input_run::{BACKLOG_LIMIT, InputRun};
use super::packet::Traffic;

/// How many of a seat's inputs a game's `predict` gets.
const RECENT: usize = 4;

/// The messages that GGRS has yet to take, with their senders.
#[derive(Clone, Default)]
pub struct Mailbox(Arc<Mutex<Vec<(u8, ggrs::Message)>>>);

impl Mailbox {
    fn messages(&self) -> MutexGuard<'_, Vec<(u8, ggrs::Message)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn deliver(&self, from: u8, message: Message) {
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

/// The inputs going to and coming from one peer, in one epoch.
pub struct Stream {
    mailbox: Mailbox,
    peer: u8,
    seats: usize,
    players: usize,
    sent: u32,
    /// The last of those, which the peer has yet to acknowledge.
    outgoing: VecDeque<Vec<u8>>,
    received: u32,
    /// The last input received, as GGRS serialises it: it takes the next as a change to that.
    reference: Vec<u8>,
    recent: VecDeque<Row>,
}

impl Stream {
    /// `seats` is how many that peer plays, and `players` how many peers GGRS knows.
    pub fn new(mailbox: Mailbox, peer: u8, seats: usize, players: usize) -> Self {
        let (sent, outgoing, received, reference, recent) = Default::default();
        Self { mailbox, peer, seats, players, sent, outgoing, received, reference, recent }
    }

    /// Takes over the sending of a local input that GGRS has just been given.
    pub fn send(&mut self, input: &Bundle) {
        self.mailbox.deliver(self.peer, Message::InputAck(self.sent as i32));
        self.outgoing.push_back(input.bytes().to_vec());
        self.sent += 1;
    }

    pub fn unacknowledged(&self) -> u32 {
        self.outgoing.len() as u32
    }

    pub fn traffic(&self) -> Traffic {
        let first = self.sent - self.unacknowledged();
        let run = || InputRun::new(first, self.outgoing.iter().map(Vec::as_slice));
        Traffic { received: self.received, inputs: (first < self.sent).then(run) }
    }

    /// Checks a packet's inputs, and passes the new ones to GGRS.
    pub fn receive(&mut self, traffic: &Traffic, game: &Simulation) -> Result<(), PacketError> {
        let missing = (self.sent.checked_sub(traffic.received))
            .ok_or(PacketError::Impossible("an answer to inputs that were never sent"))?;
        self.outgoing.drain(..self.outgoing.len().saturating_sub(missing as usize));
        let Some(run) = &traffic.inputs else { return Ok(()) };
        let known = (self.received.checked_sub(run.first))
            .ok_or(PacketError::Impossible("a gap in its inputs"))?;
        run.inputs_after(known as usize)?.iter().try_for_each(|input| self.accept(input, game))
    }

    fn accept(&mut self, input: &[u8], game: &Simulation) -> Result<(), PacketError> {
        if self.received >= self.sent + BACKLOG_LIMIT {
            return Err(PacketError::Impossible("inputs from too far ahead"));
        }
        let bundle =
            Bundle::from_bytes(input).ok_or(PacketError::Impossible("too long an input"))?;
        let inputs = bundle.unpack()?;
        if inputs.len() != self.seats {
            return Err(PacketError::Impossible("inputs for another number of seats"));
        }
        inputs.iter().flatten().try_for_each(|input| game.check_input(input))?;

        let serialised = codec::canonical(&Some(bundle));
        let message = Message::Input {
            // Departures are our business; GGRS is told that nobody ever leaves.
            statuses: vec![(false, ggrs::NULL_FRAME); self.players],
            disconnect: false,
            start_frame: self.received as i32,
            ack_frame: ggrs::NULL_FRAME,
            bytes: ggrs_wire::encode_input(&self.reference, &serialised),
        };
        self.mailbox.deliver(self.peer, message);
        self.received += 1;
        self.reference = serialised;
        push_within(&mut self.recent, inputs, RECENT);
        Ok(())
    }

    /// The game's guess at that peer's inputs for a frame of this epoch.
    pub fn guess(&self, frame: u32, game: &Simulation) -> Row {
        let ahead = (frame + 1).saturating_sub(self.received);
        let guess = |seat: usize| {
            let recent: Vec<_> =
                self.recent.iter().filter_map(|inputs| inputs[seat].clone()).collect();
            Some(game.predict(&recent, ahead))
        };
        (0..self.seats).map(guess).collect()
    }
}

pub fn push_within<T>(queue: &mut VecDeque<T>, item: T, limit: usize) {
    if queue.len() == limit {
        queue.pop_front();
    }
    queue.push_back(item);
}
