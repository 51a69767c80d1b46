//! One peer's side of a match among equals: its state, and what it reports.
//!
//! `update` and `receive` drive the session. They change its `phase` through `transitions`, and prepare its
//! packets through `send`. `returning` fetches the match so far, and `serving` sends it. `recalling` uses
//! this machine's own recording. `waiting` decides who is stalling the match, `absences` who is
//! removed, and `hearsay` whose claims are trusted.

mod absences;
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

use bitstep_core::{Cache, Simulation};

use self::gap_filling::GapFilling;
use self::phase::{Ended, Phase};
use crate::catch_up::CatchUp;
use crate::config::SessionConfig;
use crate::contact::Contact;
use crate::group::Group;
use crate::log::Log;
use crate::outcome::{Departure, Desync, Leaving, Outcome};
use crate::pacer::Pacer;
use crate::peers::Peers;
use crate::recorded::SessionNotes;
use crate::snapshot::Offers;
use crate::standstill::Standstill;
use crate::stats::Stats;
use crate::timeouts::LINGER;

pub struct Mesh {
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
    pub is_paused: bool,
    /// The last update during a pause.
    paused_at: Option<Duration>,
    /// Snapshots are packed on demand. They are in a `Cache` because `answer_spectator` takes `&self`.
    offers: Cache<Offers>,
    /// After a desync among the members.
    pub desync: Option<Desync>,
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

impl Mesh {
    pub fn new(start: Simulation, config: SessionConfig, now: Duration) -> Self {
        let group = Group::new(&config, start.frame());
        let mut notes = SessionNotes::default();
        notes.membership = group.membership.clone();
        Self {
            phase: Phase::Agreeing,
            group,
            notes,
            has_new_notes: false,
            waits_until: Duration::ZERO,
            is_paused: false,
            paused_at: None,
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
            catch_up: CatchUp::new(&start, config.starts_from_snapshot),
            gap_filling: GapFilling::default(),
            offers: Cache::default(),
            desync: None,
            log: Log::new(start),
            config,
        }
    }

    pub fn poll_packet(&mut self) -> Option<(u8, Vec<u8>)> {
        self.outbox.pop_front()
    }

    pub fn poll_frame(&mut self) -> Option<Simulation> {
        self.log.archive.take_ready()
    }

    pub fn poll_live_frame(&mut self) -> Option<Simulation> {
        self.log.archive.take_live()
    }

    pub fn frames_before_crash(&self) -> Vec<Simulation> {
        let Phase::Ended(Ended { crashed: Some(epoch), .. }) = &self.phase else {
            return Vec::new();
        };
        let guessed = (self.log.confirmed().frame() + 1..).map_while(|frame| epoch.at(frame));
        self.log.unsettled().chain(guessed).cloned().collect()
    }

    pub fn current(&self) -> &Simulation {
        match self.phase.shown_epoch() {
            Some(epoch) => epoch.shown(),
            None if self.phase.has_ended() => self.log.settled(),
            None => self.log.confirmed(),
        }
    }

    pub fn recent(&self, frame: u32) -> Option<&Simulation> {
        self.phase.shown_epoch()?.at(frame)
    }

    pub fn is_returning(&self) -> bool {
        self.group.my_frozen_frame().is_none()
    }

    pub fn current_due(&self) -> Duration {
        self.pacer.as_ref().map_or(self.now, |pacer| pacer.last_due)
    }

    pub fn settled(&self) -> &Simulation {
        self.log.settled()
    }

    pub fn confirmed(&self) -> &Simulation {
        self.log.confirmed()
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.phase {
            Phase::Ended(ended) if !self.has_frames_to_come() => Some(&ended.outcome),
            _ => None,
        }
    }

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

    pub fn departures(&self) -> Vec<Departure> {
        let others = self.group.gone().without(Peers::only(self.config.me));
        let quitters = self.group.quitters.without(self.group.dropped_out);
        let cause = |peer| if quitters.contains(peer) { Leaving::Quit } else { Leaving::Lost };
        others.iter().map(|peer| Departure { peer, cause: cause(peer) }).collect()
    }

    pub fn silences(&self) -> impl Iterator<Item = (u8, Duration)> {
        self.group.others().iter().map(|peer| (peer, self.silence_of(peer)))
    }

    pub fn stats(&self) -> Stats {
        let round_trip = self.contacts.iter().filter_map(|contact| contact.round_trip).max();
        Stats { round_trip: round_trip.unwrap_or_default(), ..self.stats }
    }

    /// Whether an ended session will still deliver frames.
    fn has_frames_to_come(&self) -> bool {
        self.log.archive.is_closing_gap() || self.is_playing_out_recording()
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
