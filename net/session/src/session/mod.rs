//! A [`Session`]'s state, and what it reports.
//!
//! `update` and `receive` drive the session. They change its `phase` through `transitions`, and prepare its
//! packets through `send`. `returning` fetches the match so far, and `serving` sends it. `recalling` uses
//! this machine's own recording. `drop_ins` decides who holds an open seat, `waiting` who is stalling the
//! match, `absences` who is removed, and `hearsay` whose claims are trusted.

mod absences;
mod drop_ins;
mod gap_filling;
mod hearsay;
mod phase;
mod recalling;
mod receive;
mod returning;
mod send;
mod serving;
mod transitions;
mod update;
mod waiting;

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{Cache, FieldDiff, Simulation};

use self::gap_filling::GapFilling;
use self::phase::{Ended, Phase};
use crate::catch_up::CatchUp;
use crate::config::{SessionConfig, SessionError};
use crate::contact::Contact;
use crate::group::Group;
use crate::log::Log;
use crate::open_seat::{HOST, HandOver};
use crate::outcome::{Departure, LeftOut, Outcome};
use crate::pacer::Pacer;
use crate::peers::Peers;
use crate::recorded::SessionNotes;
use crate::snapshot::Offers;
use crate::standstill::Standstill;
use crate::stats::Stats;

/// How long an ended session repeats its last packet, unless all peers have answered. A session
/// that completed the match may stay longer.
const LINGER: Duration = Duration::from_secs(1);

/// One peer's side of an online match.
///
/// Pass it each packet that arrives, and call [`update`](Self::update) every few milliseconds. Then send the
/// packets from [`poll_packet`](Self::poll_packet), over a link that may lose or reorder them, and record the
/// frames from [`poll_frame`](Self::poll_frame). Times count from any fixed moment.
pub struct Session {
    config: SessionConfig,
    phase: Phase,
    group: Group,
    /// Indexed by peer. This peer's own entry is unused.
    contacts: Vec<Contact>,
    log: Log,
    catch_up: CatchUp,
    gap_filling: GapFilling,
    notes: SessionNotes,
    has_new_notes: bool,
    /// No silent peer is removed before this time.
    waits_until: Duration,
    /// Snapshots are packed on demand. They are in a `Cache` because `answer_spectator` takes `&self`.
    offers: Cache<Offers>,
    /// After a desync among the members.
    disputed_fields: Option<Result<Vec<FieldDiff>, LeftOut>>,
    /// `None` in a turn-based game.
    pacer: Option<Pacer>,
    /// The input delay that this peer's own links need, in frames.
    wanted_delay: u8,
    stats: Stats,
    standstill: Standstill,
    created: Duration,
    /// The time of the latest update.
    now: Duration,
    /// When packets were last sent. `None` makes the next update send.
    last_sent: Option<Duration>,
    /// The peers that do not seem to know that the match has ended, or continues without them.
    to_tell: Peers,
    outbox: VecDeque<(u8, Vec<u8>)>,
}

impl Session {
    /// A session that plays on from `start` as soon as it has heard from every peer.
    ///
    /// # Errors
    /// If the match cannot be played online; see [`SessionConfig::check`].
    pub fn new(
        start: Simulation,
        config: SessionConfig,
        now: Duration,
    ) -> Result<Self, SessionError> {
        config.check(&start)?;
        let is_late_drop_in = config.is_drop_in(config.me) && !config.is_from_the_start();
        let first_hand_overs = config.first_hand_overs(start.frame());
        let group = Group::new(&config, start.frame());
        let membership = group.membership.clone();
        Ok(Self {
            phase: if is_late_drop_in { Phase::Approaching } else { Phase::Agreeing },
            group,
            notes: SessionNotes {
                membership,
                quitters: Peers::default(),
                dropped_out: Peers::default(),
                hand_overs: Vec::new(),
            },
            has_new_notes: false,
            waits_until: Duration::ZERO,
            contacts: vec![Contact::expected_from(now); config.peers.into()],
            pacer: start.pace().period().map(|period| Pacer::new(period, now)),
            wanted_delay: 0,
            stats: Stats::default(),
            standstill: Standstill::new(start.frame(), now),
            created: now,
            now,
            last_sent: None,
            to_tell: Peers::default(),
            outbox: VecDeque::new(),
            catch_up: CatchUp::new(&start, &config),
            gap_filling: GapFilling::default(),
            offers: Cache::default(),
            disputed_fields: None,
            log: Log::new(start, first_hand_overs),
            config,
        })
    }

    /// The next packet to send, and the peer that it is for.
    pub fn poll_packet(&mut self) -> Option<(u8, Vec<u8>)> {
        self.outbox.pop_front()
    }

    /// The next frame on which all members agree. These come in order, and none is taken back.
    /// After a desync the disputed frames follow, as evidence.
    pub fn poll_frame(&mut self) -> Option<Simulation> {
        self.log.archive.take_ready()
    }

    /// After [a start from a snapshot](SessionConfig::starts_from_snapshot), `poll_frame` is far behind for a
    /// while. Until it has caught up, this returns the snapshot and each final frame after it.
    ///
    /// If no peer has the earlier frames, or this peer quits, `poll_frame` never catches up.
    pub fn poll_live_frame(&mut self) -> Option<Simulation> {
        self.log.archive.take_live()
    }

    /// After a desync among the members: the first 200 fields in which our state (`a`) differs from the
    /// other side's (`b`), at any size of state.
    pub fn disputed_fields(&self) -> Option<Result<&[FieldDiff], LeftOut>> {
        Some(self.disputed_fields.as_ref()?.as_deref().map_err(|cause| *cause))
    }

    /// After a crash: the frames from the last settled one, which is left out, to the crash. They may
    /// hold guesses. A replay that ends with them crashes in the same way.
    pub fn frames_before_crash(&self) -> Vec<Simulation> {
        let Phase::Ended(Ended { crashed: Some(epoch), .. }) = &self.phase else {
            return Vec::new();
        };
        let guessed = (self.log.confirmed().frame() + 1..).map_while(|frame| epoch.at(frame));
        self.log.unsettled().chain(guessed).cloned().collect()
    }

    /// The hand-overs of the open seats, in order. The list only grows, and is the same on every peer. A
    /// hand-over is listed by the time that [`poll_frame`](Self::poll_frame) returns the frame after it.
    pub fn hand_overs(&self) -> &[HandOver] {
        self.log.hand_overs()
    }

    /// The frame to draw. With rollback it may hold guesses.
    pub fn current(&self) -> &Simulation {
        match self.phase.shown_epoch() {
            Some(epoch) => epoch.shown(),
            None if self.phase.has_ended() => self.log.settled(),
            None => self.log.confirmed(),
        }
    }

    /// A recent frame with the latest corrections, to compare with what was drawn for it.
    #[doc(hidden)]
    pub fn recent(&self, frame: u32) -> Option<&Simulation> {
        self.phase.shown_epoch()?.at(frame)
    }

    /// Whether this peer has rejoined or is a new drop-in player, and is still receiving the match so far.
    pub fn is_returning(&self) -> bool {
        self.group.my_frozen_frame().is_none()
    }

    /// When the frame to draw was due.
    pub fn current_due(&self) -> Duration {
        self.pacer.as_ref().map_or(self.now, |pacer| pacer.last_due)
    }

    /// The newest frame on which all members agree: the one to take a result from.
    pub fn settled(&self) -> &Simulation {
        self.log.settled()
    }

    /// The newest frame for which this peer has every input. The others may not agree on it yet.
    pub fn confirmed(&self) -> &Simulation {
        self.log.confirmed()
    }

    /// Why the session stopped. `None` until it has stopped and all its frames are ready for
    /// [`poll_frame`](Self::poll_frame).
    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.phase {
            Phase::Ended(ended) if !self.has_frames_to_come() => Some(&ended.outcome),
            _ => None,
        }
    }

    /// Whether the session has stopped and has nothing more to send.
    pub fn is_closed(&self) -> bool {
        let Phase::Ended(ended) = &self.phase else { return false };
        let has_sent_all = self.last_sent.is_some() && self.outbox.is_empty();
        let has_lingered = self.now >= ended.since + LINGER;
        let needs_nothing =
            |contact: &Contact| contact.has_ended && (has_lingered || !contact.wants_answer);
        let is_busy = self.has_frames_to_come() || self.is_serving(ended);
        has_sent_all
            && !is_busy
            && (self.now >= ended.closes_at || self.other_contacts().all(needs_nothing))
    }

    /// The other peers that are no longer in the match. A drop-in player is never among them.
    pub fn departures(&self) -> Vec<Departure> {
        let others = self.group.gone().without(Peers::only(self.config.me));
        let quitters = self.group.quitters.without(self.group.dropped_out);
        others.iter().map(|peer| Departure { peer, quit: quitters.contains(peer) }).collect()
    }

    /// Each other member, with how long it has been silent or has sent packets without playing.
    /// Past about half a second the match waits for that member: until
    /// [`SessionConfig::rejoin_time`], or for 2 s if it is a drop-in player.
    pub fn silences(&self) -> impl Iterator<Item = (u8, Duration)> {
        self.correspondents().iter().map(|peer| (peer, self.silence_of(peer)))
    }

    /// The network statistics so far.
    pub fn stats(&self) -> Stats {
        let playing = Peers::first(self.config.regular_peers()).union(self.group.others());
        let round_trip = playing.iter().filter_map(|peer| self.contact(peer).round_trip).max();
        Stats { round_trip: round_trip.unwrap_or_default(), ..self.stats }
    }

    /// Whether an ended session will still deliver frames.
    fn has_frames_to_come(&self) -> bool {
        self.log.archive.is_closing_gap() || self.is_playing_out_recording()
    }

    /// The peers that this session exchanges packets with.
    fn correspondents(&self) -> Peers {
        match self.phase {
            Phase::Approaching => Peers::only(HOST),
            _ => self.group.others(),
        }
    }

    fn silence_of(&self, peer: u8) -> Duration {
        let contact = self.contact(peer);
        let stalling_since = contact.stalling_since.unwrap_or(self.now);
        contact.silence(self.now).max(self.now.saturating_sub(stalling_since))
    }

    fn contact(&self, peer: u8) -> &Contact {
        &self.contacts[usize::from(peer)]
    }

    fn contact_mut(&mut self, peer: u8) -> &mut Contact {
        &mut self.contacts[usize::from(peer)]
    }

    /// The contacts of the other members.
    fn other_contacts(&self) -> impl Iterator<Item = &Contact> {
        self.group.others().iter().map(|peer| self.contact(peer))
    }

    fn send_at_next_update(&mut self) {
        self.last_sent = None;
    }
}
