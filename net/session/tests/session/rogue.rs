//! A player that misbehaves: its session is a real one, and its packets are changed on their way out.

use std::collections::BTreeMap;

use bitstep_core::{Rng, codec};

// A packet starts with its match number, its members, their incarnations, the absent peers and a stamp.
const MEMBERS: usize = 1;
const INCARNATIONS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misdeed {
    /// It sends packets, but no inputs.
    Stalls,
    /// It gives an input now and then.
    Creeps,
    /// It sends its last packet again and again.
    Repeats,
    /// It says that the victim is out.
    DropsVictim,
    SaysVictimQuit,
    /// It says that the victim has come back as a later incarnation.
    ReplacesVictim,
    /// It stalls, and says that it is waiting for the victim.
    BlamesVictim,
    /// It sends the victim nothing.
    ShunsVictim,
    /// It tells the victim alone that it has quit.
    QuitsForVictim,
    /// It sends each packet many times.
    Floods,
    /// It says that it has restarted, and keeps asking for the match from different frames.
    AsksForEverything,
}

impl Misdeed {
    pub const ALL: [Self; 11] = [
        Self::Stalls,
        Self::Creeps,
        Self::Repeats,
        Self::DropsVictim,
        Self::SaysVictimQuit,
        Self::ReplacesVictim,
        Self::BlamesVictim,
        Self::ShunsVictim,
        Self::QuitsForVictim,
        Self::Floods,
        Self::AsksForEverything,
    ];
}

pub struct Rogue {
    pub peer: u8,
    pub victim: u8,
    pub misdeed: Misdeed,
    rng: Rng,
    has_referee: bool,
    /// Its first packet to each peer since it began to misbehave.
    first_packets: BTreeMap<u8, Vec<u8>>,
}

/// The parts of a packet, as bytes.
struct Parts {
    match_number: u8,
    members: u8,
    /// One byte each, as long as they are small.
    incarnations: Vec<u8>,
    absent: u8,
    stamp_and_body: Vec<u8>,
}

impl Parts {
    fn of(packet: &[u8]) -> Self {
        let (incarnations, rest) = packet[INCARNATIONS + 1..].split_at(packet[INCARNATIONS].into());
        Self {
            match_number: packet[0],
            members: packet[MEMBERS],
            incarnations: incarnations.to_vec(),
            absent: rest[0],
            stamp_and_body: rest[1..].to_vec(),
        }
    }

    fn raise_incarnation(&mut self, peer: u8) {
        let peer = usize::from(peer);
        self.incarnations.resize(self.incarnations.len().max(peer + 1), 0);
        self.incarnations[peer] = 9;
    }

    fn set_body(&mut self, body: &[u8]) {
        let stamp = [0, 0];
        self.stamp_and_body = [&stamp, body].concat();
    }

    fn bytes(&self) -> Vec<u8> {
        let head = [self.match_number, self.members, self.incarnations.len() as u8];
        [&head[..], &self.incarnations, &[self.absent], &self.stamp_and_body].concat()
    }
}

impl Rogue {
    pub fn new(peer: u8, victim: u8, misdeed: Misdeed, seed: u64) -> Self {
        Self {
            peer,
            victim,
            misdeed,
            rng: Rng::new(seed),
            has_referee: false,
            first_packets: BTreeMap::new(),
        }
    }

    pub fn under_a_referee(self) -> Self {
        Self { has_referee: true, ..self }
    }

    /// What it sends to a referee. It has no say about a victim, so it claims the referee's place instead.
    pub fn forge_refereed(&mut self, packet: Vec<u8>) -> Vec<Vec<u8>> {
        const ROWS: u8 = 0;
        const REQUEST: u8 = 3;
        const CLAIM: u8 = 8;
        const OVER: u8 = 13;
        let head = [packet[0], packet[1]];
        let term = (1 + self.rng.below(500), self.peer, 0_u16);
        let frame = self.rng.below(400);
        let lie = match self.misdeed {
            Misdeed::DropsVictim => codec::compact(&(head, CLAIM, term)),
            // All frames are settled, the clock stands, and there are no entries.
            Misdeed::ReplacesVictim => codec::compact(&(head, ROWS, term, frame, [0_u8, 1, 0])),
            // It says that the match is done, with a hash of its own.
            Misdeed::SaysVictimQuit => codec::compact(&(head, OVER, 0_u8, frame, [7_u8; 8], 0_u8)),
            Misdeed::AsksForEverything => {
                codec::compact(&(head, REQUEST, Some((0_u8, frame)), 0_u8, Some((0_u8, frame))))
            }
            _ => return vec![packet],
        };
        vec![packet, lie]
    }

    /// Whether its players give no input at this tick.
    pub fn is_thinking(&mut self) -> bool {
        match self.misdeed {
            Misdeed::Stalls | Misdeed::BlamesVictim => true,
            Misdeed::Creeps => self.rng.below(100) > 0,
            _ => false,
        }
    }

    /// What it sends in place of a packet.
    pub fn forge(&mut self, to: u8, packet: Vec<u8>) -> Vec<Vec<u8>> {
        const RETURNING: u8 = 1;
        const FRAMES_AFTER: u8 = 0;
        const OUT: u8 = 6;
        match self.misdeed {
            Misdeed::Repeats => {
                return vec![self.first_packets.entry(to).or_insert(packet).clone()];
            }
            Misdeed::Floods => return vec![packet; 20],
            Misdeed::ShunsVictim if to == self.victim => return Vec::new(),
            _ if self.has_referee => return self.forge_refereed(packet),
            _ => {}
        }
        let victim = 1 << self.victim;
        let mut parts = Parts::of(&packet);
        match self.misdeed {
            Misdeed::DropsVictim => parts.members &= !victim,
            Misdeed::SaysVictimQuit => {
                parts.members &= !victim;
                parts.absent |= victim;
            }
            Misdeed::ReplacesVictim => parts.raise_incarnation(self.victim),
            Misdeed::BlamesVictim => parts.absent |= victim,
            Misdeed::QuitsForVictim if to == self.victim => {
                parts.absent |= 1 << self.peer;
                parts.set_body(&[OUT]);
            }
            Misdeed::AsksForEverything => {
                parts.raise_incarnation(self.peer);
                parts.set_body(&codec::compact(&(
                    RETURNING,
                    Some((FRAMES_AFTER, self.rng.below(50))),
                    (self.rng.below(500), true),
                )));
            }
            _ => {}
        }
        vec![parts.bytes()]
    }
}
