//! The inputs that pass between this peer and one other. Each is checked before GGRS gets it.

use std::collections::VecDeque;

use bitstep_core::{Row, Simulation, codec};

use crate::bundle::Bundle;
use crate::ggrs_wire::{self, Message};
use crate::input_run::{BACKLOG_LIMIT, InputRun};
use crate::mailbox::Mailbox;
use crate::packet::Traffic;
use crate::packet_error::PacketError;
use crate::queue::push_within;

/// How many of a seat's recent inputs a game's `predict` gets.
const RECENT: usize = 4;

/// The inputs going to and coming from one peer, in one epoch.
pub struct Stream {
    mailbox: Mailbox,
    peer: u8,
    seats: usize,
    players: usize,
    /// How many inputs we have sent.
    sent: u32,
    /// The sent inputs that the peer has not acknowledged.
    outgoing: VecDeque<Vec<u8>>,
    /// How many of the peer's inputs we have.
    received: u32,
    /// The last input received, as GGRS serializes it. GGRS decodes the next input as a delta from this.
    reference: Vec<u8>,
    recent: VecDeque<Row>,
}

impl Stream {
    /// `seats` is how many that peer plays, and `players` how many peers GGRS knows.
    pub fn new(mailbox: Mailbox, peer: u8, seats: usize, players: usize) -> Self {
        Self {
            mailbox,
            peer,
            seats,
            players,
            sent: 0,
            outgoing: VecDeque::new(),
            received: 0,
            reference: Vec::new(),
            recent: VecDeque::new(),
        }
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

    /// How many more inputs we have sent than received.
    pub fn inputs_owed(&self) -> u32 {
        self.sent.saturating_sub(self.received)
    }

    pub fn traffic(&self) -> Traffic {
        let first = self.sent - self.unacknowledged();
        let run = || InputRun::new(first, self.outgoing.iter().map(Vec::as_slice));
        Traffic { received: self.received, inputs: (first < self.sent).then(run) }
    }

    /// Checks a packet's inputs, and passes the new ones to GGRS.
    pub fn receive(&mut self, traffic: &Traffic, state: &Simulation) -> Result<(), PacketError> {
        let Some(unacknowledged) = self.sent.checked_sub(traffic.received) else {
            return Err(PacketError::Impossible("an answer to inputs that were never sent"));
        };
        let newly_acknowledged = self.outgoing.len().saturating_sub(unacknowledged as usize);
        self.outgoing.drain(..newly_acknowledged);

        let Some(run) = &traffic.inputs else { return Ok(()) };
        let Some(known) = self.received.checked_sub(run.first) else {
            return Err(PacketError::Impossible("a gap in its inputs"));
        };
        for input in run.inputs_after(known as usize)? {
            self.accept(&input, state)?;
        }
        Ok(())
    }

    fn accept(&mut self, input: &[u8], state: &Simulation) -> Result<(), PacketError> {
        if self.received >= self.sent + BACKLOG_LIMIT {
            return Err(PacketError::Impossible("inputs from too far ahead"));
        }
        let bundle =
            Bundle::from_bytes(input).ok_or(PacketError::Impossible("too long an input"))?;
        let inputs = bundle.unpack()?;
        if inputs.len() != self.seats {
            return Err(PacketError::Impossible("inputs for another number of seats"));
        }
        for input in inputs.iter().flatten() {
            state.check_input(input)?;
        }

        let serialised = codec::canonical(&Some(bundle));
        let message = Message::Input {
            // The session handles departures, so GGRS is told that nobody ever leaves.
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
    pub fn guess(&self, frame: u32, state: &Simulation) -> Row {
        let ahead = (frame + 1).saturating_sub(self.received);
        let guess = |seat: usize| {
            let recent: Vec<_> =
                self.recent.iter().filter_map(|inputs| inputs[seat].clone()).collect();
            Some(state.predict(&recent, ahead))
        };
        (0..self.seats).map(guess).collect()
    }
}
