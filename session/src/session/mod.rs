//! A match among peers, without I/O or a clock of its own.

mod archive;
mod bundle;
mod contact;
mod delay;
mod dispute;
mod epoch;
mod ggrs_wire;
mod input_run;
mod log;
mod pacer;
mod packet;
mod peers;
mod play;
mod receive;
mod roster;
mod send;
mod socket;
mod spectator;
mod types;
#[cfg(test)]
mod wire_tests;

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{Reply, Row, Simulation};

pub use self::bundle::INPUT_BYTES_LIMIT;
pub use self::delay::DELAY_LIMIT;
pub use self::packet::PacketError;
pub use self::peers::PEER_LIMIT;
use self::roster::{Cast, Roster};
pub use self::spectator::Spectator;
pub use self::types::{
    Departure, Netcode, Outcome, REJOIN_TIME, SessionConfig, SessionError, Stats,
};
use self::{
    contact::Contact, dispute::Dispute, epoch::Epoch, log::Log, pacer::Pacer, peers::Peers,
};

/// The least that is waited for a peer's first packet, while it may still be connecting.
const FIRST_PACKET_LIMIT: Duration = Duration::from_secs(30);
/// How long an ended session repeats its last word, unless all have answered. The end of a completed
/// match is repeated for as long as a silent peer is waited for, or the two would differ on the result.
const LINGER: Duration = Duration::from_secs(1);

/// One peer's side of an online match.
///
/// Give it each packet that arrives and call [`update`](Self::update) every few milliseconds. Then
/// send what [`poll_packet`](Self::poll_packet) gives, over any link that may lose or reorder, and
/// record what [`poll_frame`](Self::poll_frame) gives. Times count from any fixed moment.
pub struct Session {
    config: SessionConfig,
    roster: Roster,
    contacts: Vec<Contact>,
    log: Log,
    /// `None` while the members agree where to start.
    epoch: Option<Epoch>,
    /// `None` in a game of turns.
    pacer: Option<Pacer>,
    /// The local inputs that have come in for the next frame.
    gathered: Row,
    delay_wish: u8,
    dispute: Option<Dispute>,
    ended: Option<(Outcome, Duration)>,
    /// When it stops waiting for the others to end.
    closes_at: Duration,
    stats: Stats,
    created: Duration,
    now: Duration,
    /// `None` when there is news to send at once.
    last_sent: Option<Duration>,
    /// The peers that do not seem to know that the match has ended, or goes on without them.
    to_tell: Peers,
    outbox: VecDeque<(u8, Vec<u8>)>,
}

impl Session {
    /// A session that plays on from `start` as soon as it has heard from every peer.
    pub fn new(
        start: Simulation,
        config: SessionConfig,
        now: Duration,
    ) -> Result<Self, SessionError> {
        config.check(&start)?;
        Ok(Self {
            roster: Roster::new(&config, start.frame()),
            contacts: vec![Contact::default(); config.peers.into()],
            epoch: None,
            pacer: start.pace().period().map(|period| Pacer::new(period, now)),
            gathered: Vec::new(),
            delay_wish: 0,
            dispute: None,
            ended: None,
            closes_at: Duration::MAX,
            stats: Stats::default(),
            created: now,
            now,
            last_sent: None,
            to_tell: Peers::default(),
            outbox: VecDeque::new(),
            log: Log::new(start),
            config,
        })
    }

    /// Plays the frames that are due, and prepares packets. Local inputs come from
    /// `ask(seat, state, due)`, as from [`Player::input`](bitstep_core::Player::input). With input
    /// delay, that state is ahead of the one that is shown.
    pub fn update(
        &mut self,
        now: Duration,
        mut ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) {
        self.now = now;
        self.drop_silent_peers();
        if self.ended.is_none() && self.dispute.is_none() {
            self.start_epoch_if_agreed();
            match self.play(&mut ask) {
                Ok(()) => self.compare_checksums(),
                Err(error) => self.leave(Outcome::BadInput(error)),
            }
        }
        self.close_dispute_if_heard();
        self.send_if_due();
    }

    /// Leaves the match. Keep updating until [`is_closed`](Self::is_closed), so that the others hear.
    pub fn quit(&mut self) {
        self.leave(Outcome::Quit);
        self.closes_at = self.closes_at.min(self.now + LINGER);
    }

    /// Counts a peer as gone without waiting out its silence, as when its links have closed.
    pub fn give_up_on(&mut self, peer: u8) {
        match self.contacts.get_mut(usize::from(peer)).filter(|_| peer != self.config.me) {
            Some(contact) if self.ended.is_some() => contact.has_ended = true,
            Some(_) => self.remove(Peers::only(peer)),
            None => {}
        }
    }

    /// The next packet to send, and the peer that it is for.
    pub fn poll_packet(&mut self) -> Option<(u8, Vec<u8>)> {
        self.outbox.pop_front()
    }

    /// The next frame on which all members agree. These come in order, and none is taken back.
    /// After a desync the disputed frames follow, as evidence.
    pub fn poll_frame(&mut self) -> Option<Simulation> {
        self.log.take_ready()
    }

    /// The frame to draw. With rollback it may hold guesses.
    pub fn current(&self) -> &Simulation {
        match &self.epoch {
            _ if self.ended.is_some() => self.log.settled(),
            Some(epoch) => epoch.shown(),
            None => self.log.confirmed(),
        }
    }

    /// A recent frame as it is now believed to be, to compare with what was drawn for it.
    pub fn recent(&self, frame: u32) -> Option<&Simulation> {
        self.epoch.as_ref().filter(|_| self.ended.is_none())?.at(frame)
    }

    /// Whether this peer has come back, and is still being sent the match so far.
    pub fn is_returning(&self) -> bool {
        self.roster.my_frozen_frame().is_none()
    }

    /// When the frame to draw was due.
    pub fn current_due(&self) -> Duration {
        self.pacer.as_ref().map_or(self.now, |pacer| pacer.last_due)
    }

    /// The newest frame on which all members agree: the one to take a result from.
    pub fn settled(&self) -> &Simulation {
        self.log.settled()
    }

    /// Why the session stopped, once it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.ended.as_ref().map(|(outcome, _)| outcome)
    }

    /// Whether it has stopped and has nothing more to tell the others.
    pub fn is_closed(&self) -> bool {
        let Some((_, ended_at)) = self.ended else { return false };
        let has_lingered = self.now >= ended_at + LINGER;
        let is_served =
            |contact: &Contact| contact.has_ended && (has_lingered || !contact.wants_answer);
        let has_spoken = self.last_sent.is_some() && self.outbox.is_empty();
        has_spoken && (self.now >= self.closes_at || self.other_contacts().all(is_served))
    }

    /// The other peers that are no longer in the match.
    pub fn departures(&self) -> Vec<Departure> {
        let others = self.roster.gone().without(Peers::only(self.config.me));
        others
            .iter()
            .map(|peer| Departure { peer, quit: self.roster.quitters.contains(peer) })
            .collect()
    }

    /// Each other member, with how long it has been silent. Past about half a second the match
    /// waits for it, until [`SessionConfig::rejoin_time`].
    pub fn silences(&self) -> impl Iterator<Item = (u8, Duration)> {
        self.roster.others().iter().map(|peer| {
            let heard = self.contacts[usize::from(peer)].heard_at().unwrap_or(self.created);
            (peer, self.now.saturating_sub(heard))
        })
    }

    /// The figures so far.
    pub fn stats(&self) -> Stats {
        let round_trip = self.contacts.iter().filter_map(|contact| contact.round_trip).max();
        Stats { round_trip: round_trip.unwrap_or_default(), ..self.stats }
    }

    fn other_contacts(&self) -> impl Iterator<Item = &Contact> {
        self.roster.others().iter().map(|peer| &self.contacts[usize::from(peer)])
    }

    fn drop_silent_peers(&mut self) {
        let limit = self.config.rejoin_time;
        let silent = self.silences().filter(|&(peer, silence)| {
            let has_spoken = self.contacts[usize::from(peer)].heard_at().is_some();
            silence > if has_spoken { limit } else { limit.max(FIRST_PACKET_LIMIT) }
        });
        self.remove(silent.map(|(peer, _)| peer).collect());
    }

    fn remove(&mut self, leaving: Peers) {
        if leaving.count() > 0 {
            self.recast(&self.roster.cast.without(leaving));
        }
    }

    /// Takes in news of who is in the match. Any change ends the epoch.
    fn recast(&mut self, news: &Cast) {
        let is_playing = self.ended.is_none() && self.dispute.is_none();
        if is_playing && self.roster.merge(news, self.log.confirmed().frame()) {
            (self.epoch, self.last_sent) = (None, None);
            if !self.roster.has_quorum() {
                self.end(Outcome::Lost);
            }
        }
    }

    fn leave(&mut self, outcome: Outcome) {
        if self.ended.is_none() {
            self.roster.quitters = self.roster.quitters.union(Peers::only(self.config.me));
            self.end(outcome);
        }
    }

    fn end(&mut self, outcome: Outcome) {
        let patience = self.config.rejoin_time * u32::from(outcome == Outcome::Completed);
        self.closes_at = self.now.saturating_add(patience.max(LINGER));
        (self.ended, self.last_sent) = (Some((outcome, self.now)), None);
    }

    fn start_epoch_if_agreed(&mut self) {
        if self.epoch.is_some() {
            return;
        }
        // One that is left alone has nobody else to hear from.
        self.roster.hear(self.config.me, self.roster.my_frozen_frame());
        if !self.roster.has_quorum() || self.has_nobody_to_ask() {
            return self.end(Outcome::Lost);
        }
        let Some(base) = self.roster.base.filter(|base| *base <= self.log.confirmed().frame())
        else {
            return;
        };
        self.log.restart_from(base);
        self.roster.note_epoch_started();
        let start = self.log.confirmed().clone();
        self.epoch = Some(Epoch::new(start, self.roster.cast.members, &self.config));
        self.gathered.clear();
        self.contacts.iter_mut().for_each(|contact| contact.apparent_leads = None);
        self.last_sent = None;
        if let Some(pacer) = &mut self.pacer {
            pacer.last_due = self.now;
        }
    }

    /// Whether every member has forgotten the match.
    fn has_nobody_to_ask(&self) -> bool {
        let has_forgotten =
            |contact: &Contact| contact.heard_at().is_some() && !contact.has_history;
        self.is_returning() && self.other_contacts().all(has_forgotten)
    }

    fn compare_checksums(&mut self) {
        if self.epoch.is_none() {
            return;
        }
        if let Err(mismatch) = self.log.compare(self.roster.others()) {
            tracing::debug!(mismatch.peer, mismatch.frame, "checksums differ");
            self.open_dispute(mismatch.peer, mismatch.frame);
        } else if self.config.is_over(self.log.settled()) {
            self.end(Outcome::Completed);
        }
    }

    fn open_dispute(&mut self, peer: u8, frame: u32) -> &mut Dispute {
        self.last_sent.take_if(|_| self.dispute.is_none());
        self.dispute.get_or_insert_with(|| Dispute::new(&self.log, peer, frame, self.now))
    }

    fn close_dispute_if_heard(&mut self) {
        let dispute = self.dispute.as_ref().filter(|_| self.ended.is_none());
        if let Some((outcome, frame)) =
            dispute.and_then(|it| it.verdict(self.roster.others(), self.now))
        {
            self.log.settle(frame);
            self.end(outcome);
        }
    }
}
