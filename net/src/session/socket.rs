//! The socket that GGRS sees. It checks every input before GGRS gets it, answers GGRS's handshake
//! itself, and holds the last run of inputs so that the session can resend on its own clock.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bitstep_core::{PackedInput, Simulation, codec};

use super::PacketError;
use super::bundle::{self, Bundle};
use super::ggrs_wire::{self, Message};
use super::packet::{InputRun, Traffic};

/// The most inputs in one packet, and the furthest that a peer's may be ahead of ours. GGRS's own
/// queues hold 128, and it panics or disconnects past that.
pub const BACKLOG_LIMIT: u32 = 64;
/// How many of a seat's inputs a game's `predict` gets.
const RECENT: usize = 4;

#[derive(Clone, Default)]
pub struct Mailbox(Arc<Mutex<Trays>>);

#[derive(Default)]
struct Trays {
    for_ggrs: Vec<(u8, ggrs::Message)>,
    from_ggrs: BTreeMap<u8, InputRun>,
}

impl Mailbox {
    fn trays(&self) -> MutexGuard<'_, Trays> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn deliver(&self, from: u8, message: Message) {
        self.trays().for_ggrs.push((from, message.into_ggrs()));
    }
}

impl ggrs::NonBlockingSocket<u8> for Mailbox {
    fn send_to(&mut self, message: &ggrs::Message, peer: &u8) {
        match Message::from_ggrs(message) {
            // The epoch's own agreement has done the handshake, without GGRS's real-time clock.
            Message::SyncRequest(token) => self.deliver(*peer, Message::SyncReply(token)),
            Message::Input { start_frame, bytes, .. } => {
                self.trays().from_ggrs.insert(*peer, InputRun { first: start_frame as u32, bytes });
            }
            _ => {}
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(u8, ggrs::Message)> {
        std::mem::take(&mut self.trays().for_ggrs)
    }
}

/// The inputs going to and coming from one peer, in one epoch.
pub struct Stream {
    mailbox: Mailbox,
    peer: u8,
    seats: usize,
    players: usize,
    sent: u32,
    acknowledged: u32,
    outgoing: Option<InputRun>,
    received: u32,
    /// The last inputs received, as GGRS serialises them: a run is coded against the one before it.
    references: VecDeque<Vec<u8>>,
    recent: VecDeque<Vec<PackedInput>>,
}

impl Stream {
    /// `seats` is how many that peer plays, and `players` how many peers GGRS knows.
    pub fn new(mailbox: Mailbox, peer: u8, seats: usize, players: usize) -> Self {
        let (references, recent) = (VecDeque::from([Vec::new()]), VecDeque::new());
        let (sent, acknowledged, received) = (0, 0, 0);
        Self {
            mailbox,
            peer,
            seats,
            players,
            sent,
            acknowledged,
            outgoing: None,
            received,
            references,
            recent,
        }
    }

    /// Picks up the run that GGRS wrote for a new local input. What it writes at other times
    /// follows the real clock, and is ignored.
    pub fn collect_new_input(&mut self) {
        self.sent += 1;
        self.outgoing = self.mailbox.trays().from_ggrs.remove(&self.peer);
    }

    pub fn unacknowledged(&self) -> u32 {
        self.sent - self.acknowledged
    }

    pub fn traffic(&self) -> Traffic {
        let inputs = self.outgoing.clone().filter(|_| self.unacknowledged() > 0);
        Traffic { received: self.received, inputs }
    }

    /// Checks a packet's inputs, and passes the new ones to GGRS.
    pub fn receive(&mut self, traffic: &Traffic, game: &Simulation) -> Result<(), PacketError> {
        if traffic.received > self.sent {
            return Err(PacketError::Impossible("an answer to inputs that were never sent"));
        }
        if traffic.received > self.acknowledged {
            self.acknowledged = traffic.received;
            self.mailbox.deliver(self.peer, Message::InputAck(traffic.received as i32 - 1));
        }
        let Some(run) = &traffic.inputs else { return Ok(()) };
        let known = self
            .received
            .checked_sub(run.first)
            .ok_or(PacketError::Impossible("a gap in its inputs"))?;
        let Some(before) = self.references.iter().rev().nth(known as usize) else {
            return Ok(()); // So late that it can hold nothing new.
        };
        let limit = BACKLOG_LIMIT as usize * (bundle::CAPACITY + 16);
        let inputs = ggrs_wire::decode_inputs(before, &run.bytes, limit)?;
        inputs.into_iter().skip(known as usize).try_for_each(|input| self.accept(input, game))
    }

    fn accept(&mut self, serialised: Vec<u8>, game: &Simulation) -> Result<(), PacketError> {
        if self.received >= self.sent + BACKLOG_LIMIT {
            return Err(PacketError::Impossible("inputs from too far ahead"));
        }
        let bundle: Option<Bundle> = codec::from_canonical(&serialised)?;
        let inputs = bundle.ok_or(PacketError::Impossible("an empty input"))?.unpack()?;
        if inputs.len() != self.seats {
            return Err(PacketError::Impossible("inputs for another number of seats"));
        }
        inputs.iter().try_for_each(|input| game.check_input(input))?;

        let before = self.references.back().map_or(&[][..], Vec::as_slice);
        let message = Message::Input {
            // Departures are our business; GGRS is told that nobody ever leaves.
            statuses: vec![(false, ggrs::NULL_FRAME); self.players],
            disconnect: false,
            start_frame: self.received as i32,
            ack_frame: ggrs::NULL_FRAME,
            bytes: ggrs_wire::encode_input(before, &serialised),
        };
        self.mailbox.deliver(self.peer, message);
        self.received += 1;
        push_within(&mut self.references, serialised, BACKLOG_LIMIT as usize + 1);
        push_within(&mut self.recent, inputs, RECENT);
        Ok(())
    }

    /// The game's guess at that peer's inputs for a frame of this epoch.
    pub fn guess(&self, frame: u32, game: &Simulation) -> Vec<PackedInput> {
        let ahead = (frame + 1).saturating_sub(self.received);
        let guess = |seat: usize| {
            let recent: Vec<_> = self.recent.iter().map(|inputs| inputs[seat].clone()).collect();
            game.predict(&recent, ahead)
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
