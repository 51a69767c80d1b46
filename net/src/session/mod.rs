//! A match among peers, without I/O or a clock of its own.

mod bundle;
mod contact;
mod epoch;
mod ggrs_wire;
mod log;
mod pacer;
mod packet;
mod peers;
mod receive;
mod roster;
mod send;
mod socket;
mod types;

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{InputError, PackedInput, Simulation};

pub use self::bundle::INPUT_BYTES_LIMIT;
pub use self::packet::PacketError;
pub use self::peers::PEER_LIMIT;
pub use self::types::{Departure, Outcome, SessionConfig, SessionError, Stats};
use self::{bundle::Bundle, contact::Contact, epoch::Epoch, log::Log, pacer::Pacer};
use self::{peers::Peers, roster::Roster};

/// A peer that is silent for this long has gone.
const SILENCE_LIMIT: Duration = Duration::from_secs(6);
/// The same before its first packet, while it may still be connecting.
const FIRST_PACKET_LIMIT: Duration = Duration::from_secs(30);
/// How long an ended session repeats its last word, unless all have answered.
const LINGER: Duration = Duration::from_secs(1);
/// Bounds the work of one update in a game of turns whose players answer at once.
const MOST_TURNS_AN_UPDATE: u32 = 64;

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
    gathered: Vec<PackedInput>,
    ended: Option<(Outcome, Duration)>,
    stats: Stats,
    created: Duration,
    now: Duration,
    /// `None` when there is news to send at once.
    last_sent: Option<Duration>,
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
            roster: Roster::new(config.me, config.peers, start.frame()),
            contacts: vec![Contact::default(); config.peers.into()],
            epoch: None,
            pacer: start.pace().period().map(|period| Pacer { period, last_due: now }),
            gathered: Vec::new(),
            ended: None,
            stats: Stats::default(),
            created: now,
            now,
            last_sent: None,
            outbox: VecDeque::new(),
            log: Log::new(start),
            config,
        })
    }

    /// Plays the frames that are due, and prepares packets. Local inputs come from
    /// `ask(seat, state, due)`, as from [`Player::input`](bitstep_core::Player::input).
    pub fn update(
        &mut self,
        now: Duration,
        mut ask: impl FnMut(u8, &Simulation, Duration) -> Option<PackedInput>,
    ) {
        self.now = now;
        self.drop_silent_peers();
        if self.ended.is_none() {
            self.start_epoch_if_agreed();
            match self.play(&mut ask) {
                Ok(()) => self.compare_checksums(),
                Err(error) => self.leave(Outcome::BadInput(error)),
            }
        }
        self.send_if_due();
    }

    /// Leaves the match. Keep updating until [`is_closed`](Self::is_closed), so that the others hear.
    pub fn quit(&mut self) {
        self.leave(Outcome::Quit);
    }

    /// Counts a peer as gone without waiting out its silence, as when its links have closed.
    pub fn give_up_on(&mut self, peer: u8) {
        if peer != self.config.me {
            self.remove(Peers::only(peer));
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

    /// The newest frame, guesses included: the one to draw.
    pub fn current(&self) -> &Simulation {
        match &self.epoch {
            _ if self.ended.is_some() => self.log.settled(),
            Some(epoch) => &epoch.current,
            None => self.log.confirmed(),
        }
    }

    /// When the newest frame was due.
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
        let all_ended = self.other_contacts().all(|contact| contact.has_ended);
        let has_spoken = self.last_sent.is_some() && self.outbox.is_empty();
        self.ended
            .as_ref()
            .is_some_and(|(_, at)| has_spoken && (all_ended || self.now >= *at + LINGER))
    }

    /// The other peers that are no longer in the match.
    pub fn departures(&self) -> Vec<Departure> {
        let others = self.roster.gone().without(Peers::only(self.config.me));
        others
            .iter()
            .map(|peer| Departure { peer, quit: self.roster.quitters.contains(peer) })
            .collect()
    }

    /// Each other member, with how long it has been silent.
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
        let silent = self.silences().filter(|&(peer, silence)| {
            let has_spoken = self.contacts[usize::from(peer)].heard_at().is_some();
            silence > if has_spoken { SILENCE_LIMIT } else { FIRST_PACKET_LIMIT }
        });
        self.remove(silent.fold(Peers::default(), |all, (peer, _)| all.union(Peers::only(peer))));
    }

    fn remove(&mut self, leaving: Peers) {
        if self.ended.is_none() && self.roster.remove(leaving, self.log.confirmed().frame()) {
            (self.epoch, self.last_sent) = (None, None);
            if !self.roster.has_quorum() {
                self.end(Outcome::Lost);
            }
        }
    }

    fn leave(&mut self, outcome: Outcome) {
        if self.ended.is_none() {
            let me = Peers::only(self.config.me);
            self.roster.quitters = self.roster.quitters.union(me);
            self.roster.remove(me, self.log.confirmed().frame());
            self.end(outcome);
        }
    }

    fn end(&mut self, outcome: Outcome) {
        (self.ended, self.last_sent) = (Some((outcome, self.now)), None);
    }

    fn start_epoch_if_agreed(&mut self) {
        let (None, Some(frame)) = (&self.epoch, self.roster.agreed_frame()) else { return };
        self.log.restart_from(frame);
        self.epoch =
            Some(Epoch::new(self.log.confirmed().clone(), self.roster.members, &self.config));
        self.gathered.clear();
        self.contacts.iter_mut().for_each(|contact| contact.lead = 0.0);
        self.last_sent = None;
        if let Some(pacer) = &mut self.pacer {
            pacer.last_due = self.now;
        }
    }

    fn play(
        &mut self,
        ask: &mut impl FnMut(u8, &Simulation, Duration) -> Option<PackedInput>,
    ) -> Result<(), InputError> {
        let others = self.roster.others().count().max(1);
        let lead =
            self.other_contacts().map(|contact| contact.lead).sum::<f64>() / f64::from(others);
        for _ in 0..MOST_TURNS_AN_UPDATE {
            let Some(epoch) = &mut self.epoch else { break };
            let slot =
                self.pacer.as_mut().map_or(Some(self.now), |pacer| pacer.take_slot(self.now, lead));
            let Some(due) = slot.filter(|_| !self.config.is_over(self.log.confirmed())) else {
                break;
            };

            let mut input = None;
            if epoch.wants_input() {
                let ask = |seat| ask(seat, &epoch.current, due);
                let Some(inputs) = gather(&mut self.gathered, &self.config, &epoch.current, ask)?
                else {
                    break;
                };
                let too_long = InputError::TooLong(inputs.len(), INPUT_BYTES_LIMIT);
                input = Some(Bundle::pack(&inputs).ok_or(too_long)?);
            }
            let played = epoch.advance(input, &mut self.log, &mut self.stats)?;
            if played || input.is_some() {
                self.last_sent = None;
            }
            if !played {
                self.stats.stalls += u64::from(self.pacer.is_some());
                break;
            }
        }
        Ok(())
    }

    fn compare_checksums(&mut self) {
        if self.epoch.is_some()
            && let Err(mismatch) = self.log.compare(self.roster.others())
        {
            tracing::debug!(mismatch.peer, mismatch.frame, "checksums differ");
            self.end_in_desync(mismatch.peer);
        } else if self.config.is_over(self.log.settled()) {
            self.end(Outcome::Completed);
        }
    }

    fn end_in_desync(&mut self, peer: u8) {
        self.end(Outcome::Desync { peer, after: self.log.settled().frame() });
        self.log.settle(u32::MAX);
    }
}

/// Asks the local seats that have yet to answer; gives their inputs once all have.
fn gather(
    gathered: &mut Vec<PackedInput>,
    config: &SessionConfig,
    state: &Simulation,
    mut ask: impl FnMut(u8) -> Option<PackedInput>,
) -> Result<Option<Vec<PackedInput>>, InputError> {
    for seat in config.seats_of(config.me).skip(gathered.len()) {
        let input = if state.asks(seat) { ask(seat) } else { Some(state.neutral_input(seat)) };
        let Some(input) = input else { return Ok(None) };
        state.check_input(&input)?;
        gathered.push(input);
    }
    Ok(Some(std::mem::take(gathered)))
}
