//! One machine's side of a refereed match: its state, and what it reports.
//!
//! The referee *closes* each frame with the inputs that have come (`closing`), and sends the rows to all.
//! The others take them in (`following`), and play ahead on guesses (`playing`). A frame is *settled* once
//! a majority of the peers has it (`ledger`, `quorum`), so any successor that a majority elects has it
//! too (`election`). `absences` decides who is out, and `desyncs` what a wrong hash costs.

mod absences;
mod closing;
mod desyncs;
mod election;
mod ending;
mod following;
mod guesses;
mod inbox;
mod ledger;
mod member;
mod packet;
mod playing;
mod quorum;
mod receive;
mod role;
mod send;
mod serving;
mod steering;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bitstep_core::{Reply, Simulation};

use self::desyncs::Trial;
use self::ending::Ended;
use self::following::Intake;
use self::ledger::Ledger;
use self::member::Member;
pub use self::packet::Term;
use self::playing::Play;
use self::role::{Clock, Following, Refereeing, Role};
use self::serving::Serving;
use crate::change::DropIn;
use crate::config::SessionConfig;
use crate::dispute::Dispute;
use crate::outcome::{Departure, Desync};
use crate::recorded::{OwnRecording, RecordedFrames, SessionNotes};
use crate::stats::Stats;

/// How many peers keep links to everyone, besides the referee, so that they can take over at once.
pub const HEIRS: usize = 2;
/// A player is told that it is late once this many of its inputs were, in the frames that are kept.
const NOTICEABLY_LATE: usize = 4;
/// How often the timeouts are checked, since each check visits every peer.
const WATCH_GAP: Duration = Duration::from_millis(50);

type Ask<'a> = &'a mut dyn FnMut(u8, &Simulation, Duration) -> Reply;

pub struct Refereed {
    config: SessionConfig,
    /// `None` in a turn-based game.
    period: Option<Duration>,
    pub ledger: Ledger,
    pub drop_ins: Vec<DropIn>,
    role: Role,
    /// The term that this machine follows or leads, or did last.
    term: Term,
    /// The latest term that this machine has followed, led or voted in. No older referee counts on it.
    promised: Term,
    /// The latest term whose referee's frames this machine has caught up with. `None` after a restart.
    in_step_with: Option<Term>,
    /// Whether this machine has every frame that it has acknowledged. A restart loses some.
    remembers: bool,
    /// Whether any of this machine's frames have come from another than the first referee.
    pub has_changed_referee: bool,
    /// A term whose referee was left for not doing its work, and the frame that it stood at.
    idle_referee: Option<(Term, u32)>,
    /// Indexed by peer number.
    members: Vec<Member>,
    intake: Intake,
    play: Play,
    serving: Serving,
    /// While this machine's states are in doubt.
    trial: Option<Trial>,
    /// The evidence of desyncs, by the other peer and the frame.
    disputes: BTreeMap<(u8, u32), Dispute>,
    /// The desync that ended this session.
    pub desync: Option<Desync>,
    ended: Option<Ended>,
    notes: SessionNotes,
    stats: Stats,
    /// The newest closed and settled frames, each with when it last changed.
    closed: (u32, Duration),
    settled: (u32, Duration),
    /// When this machine last had a referee that did its work, or was one with a majority.
    content_at: Duration,
    /// Nobody times out before this.
    waits_until: Duration,
    pub is_paused: bool,
    /// The same, on account of a pause.
    after_pause: Duration,
    watched_at: Duration,
    now: Duration,
    /// When the role's regular packets were last sent. `None` makes the next update send.
    last_sent: Option<Duration>,
    outbox: VecDeque<(u8, Vec<u8>)>,
}

impl Refereed {
    pub fn new(start: Simulation, config: SessionConfig, now: Duration) -> Self {
        let is_from_the_start = config.incarnation == 0 && config.me < config.peers;
        let period = start.pace().period();
        let role = match (is_from_the_start, config.me) {
            (true, 0) => Role::Refereeing(Refereeing::first(start.frame(), now)),
            (true, _) => Role::Following(Following::from_the_start(now)),
            (false, _) => Role::Following(Following::looking(now)),
        };
        let member = |peer| Member::new(config.seats_of(peer).collect(), now);
        Self {
            period,
            drop_ins: Vec::new(),
            role,
            term: Term::default(),
            promised: Term::default(),
            in_step_with: is_from_the_start.then(Term::default),
            remembers: is_from_the_start,
            has_changed_referee: false,
            idle_referee: None,
            members: (0..=u8::MAX).map(member).collect(),
            intake: Intake::new(&start, config.starts_from_snapshot && !is_from_the_start),
            play: Play::new(&start, now),
            serving: Serving::new(),
            trial: None,
            disputes: BTreeMap::new(),
            desync: None,
            ended: None,
            notes: SessionNotes::default(),
            stats: Stats::default(),
            closed: (start.frame(), now),
            settled: (start.frame(), now),
            content_at: now,
            waits_until: Duration::ZERO,
            is_paused: false,
            after_pause: Duration::ZERO,
            watched_at: now,
            now,
            last_sent: None,
            outbox: VecDeque::new(),
            ledger: Ledger::new(start, &config),
            config,
        }
    }

    pub fn update(
        &mut self,
        now: Duration,
        mut ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.now, now));
        if self.is_paused {
            self.sit_out(elapsed);
        }
        self.take_in_frames();
        self.follow_trial();
        if let Some(Clock::PausedFor(peer)) = self.clock() {
            self.member_mut(peer).paused_for += elapsed;
        }
        if self.ended.is_none() && (self.since(self.watched_at) >= WATCH_GAP || self.is_lost()) {
            self.watched_at = now;
            self.follow_election(elapsed);
            self.watch_absences();
        }
        let played = match self.role {
            _ if self.ended.is_some() => Ok(()),
            Role::Refereeing(_) => self.referee_due_frames(&mut ask),
            Role::Following(_) => self.play_due_frames(&mut ask),
            Role::Campaigning(_) => Ok(()),
        };
        if let Err(error) = played {
            self.end_on_bad_frame(error, None);
        }
        self.note_progress();
        self.end_if_over();
        self.fill_gap();
        self.serve();
        self.send_if_due();
    }

    fn note_progress(&mut self) {
        for (last, frame) in [
            (&mut self.closed, self.ledger.newest().frame()),
            (&mut self.settled, self.ledger.settled().frame()),
        ] {
            if last.0 != frame {
                *last = (frame, self.now);
            }
        }
    }

    pub fn recall(&mut self, notes: Option<SessionNotes>, recorded: Vec<RecordedFrames>) {
        if !self.is_returning() {
            return;
        }
        if let Some(notes) = notes {
            (self.term, self.promised) = (notes.term, notes.term);
            self.has_changed_referee = notes.has_changed_referee;
            self.notes = notes;
        }
        if !recorded.is_empty() {
            let recording = OwnRecording::new(recorded, &self.notes);
            self.intake.catch_up.use_recording(recording, self.ledger.settled());
        }
    }

    pub fn poll_notes(&mut self) -> Option<SessionNotes> {
        let changes = self.ledger.settled_changes();
        let noted = self.notes.change_count();
        // While this machine is returning, its notes may go further than the frames played so far.
        let has_changes = changes.len() > noted || (changes.len() < noted && !self.is_returning());
        if has_changes {
            self.notes.set_changes(changes);
        }
        let has_term = std::mem::replace(&mut self.notes.term, self.promised) != self.promised;
        let has_changed = self.has_changed_referee;
        let is_news =
            std::mem::replace(&mut self.notes.has_changed_referee, has_changed) != has_changed;
        (has_changes || has_term || is_news).then(|| self.notes.clone())
    }

    pub fn poll_packet(&mut self) -> Option<(u8, Vec<u8>)> {
        self.outbox.pop_front()
    }

    pub fn poll_frame(&mut self) -> Option<Simulation> {
        self.ledger.archive.take_ready()
    }

    /// The frames after a snapshot that is on trial are held back, as they may be all there will be.
    pub fn poll_live_frame(&mut self) -> Option<Simulation> {
        self.trial.is_none().then(|| self.ledger.archive.take_live())?
    }

    pub fn confirmed(&self) -> &Simulation {
        self.evidence_frame().unwrap_or(self.ledger.newest())
    }

    pub fn settled(&self) -> &Simulation {
        self.evidence_frame().unwrap_or(self.ledger.settled())
    }

    pub fn current(&self) -> &Simulation {
        match self.ended {
            Some(_) => self.settled(),
            None => self.recent(self.play.shown).unwrap_or(self.ledger.newest()),
        }
    }

    pub fn current_due(&self) -> Duration {
        self.play.pacer.as_ref().map_or(self.now, |pacer| pacer.last_due.min(self.now))
    }

    pub fn recent(&self, frame: u32) -> Option<&Simulation> {
        self.ledger.at(frame).or_else(|| self.play.guesses.at(frame))
    }

    pub fn is_returning(&self) -> bool {
        self.in_step_with.is_none()
    }

    pub fn is_late(&self) -> bool {
        let Some(seat) = self.own_seats().first().copied() else { return false };
        let frames = self.frames_in(Duration::from_secs(1));
        let remarks = self.ledger.recent_remarks().take(frames as usize);
        remarks.filter(|it| it.late.contains(&seat)).count() >= NOTICEABLY_LATE
    }

    pub fn referee(&self) -> u8 {
        self.term.referee
    }

    pub fn heirs(&self) -> Vec<u8> {
        self.candidates().filter(|peer| *peer != self.referee()).take(HEIRS).collect()
    }

    pub fn departures(&self) -> Vec<Departure> {
        let cause = |peer| self.ledger.settled_departure(peer).or(self.member(peer).leaving());
        let others = (0..self.config.peers).filter(|peer| *peer != self.config.me);
        others.filter_map(|peer| Some(Departure { peer, cause: cause(peer)? })).collect()
    }

    pub fn stats(&self) -> Stats {
        let round_trip = match self.role {
            Role::Refereeing(_) => self.members.iter().filter_map(|it| it.round_trip).max(),
            _ => self.play.steering.round_trip,
        };
        Stats { round_trip: round_trip.unwrap_or_default(), ..self.stats }
    }

    /// The seats that a peer plays, and its number if it is a drop-in player.
    fn seating_of(&self, peer: u8) -> (&[u8], Option<u16>) {
        if peer < self.config.peers {
            return (&self.member(peer).seats, None);
        }
        let is_theirs = |it: &&DropIn| it.peer == peer && self.config.open_seats.contains(&it.seat);
        match self.drop_ins.iter().find(is_theirs) {
            Some(drop_in) => (std::slice::from_ref(&drop_in.seat), Some(drop_in.number)),
            None => (&[], None),
        }
    }

    fn own_seats(&self) -> &[u8] {
        self.seating_of(self.config.me).0
    }

    /// Whether this is a first referee with no seat, which no single player may replace.
    fn is_neutral(&self) -> bool {
        self.config.me == 0 && self.own_seats().is_empty()
    }

    fn is_refereeing(&self) -> bool {
        matches!(self.role, Role::Refereeing(_))
    }

    fn clock(&self) -> Option<Clock> {
        if let Role::Refereeing(refereeing) = &self.role { Some(refereeing.clock) } else { None }
    }

    /// How many frames fit in a time; none in a turn-based game.
    fn frames_in(&self, time: Duration) -> u32 {
        self.period.map_or(0, |period| time.div_duration_f64(period).round().max(1.0) as u32)
    }

    fn since(&self, time: Duration) -> Duration {
        self.now.saturating_sub(time)
    }

    fn member(&self, peer: u8) -> &Member {
        &self.members[usize::from(peer)]
    }

    fn member_mut(&mut self, peer: u8) -> &mut Member {
        &mut self.members[usize::from(peer)]
    }

    fn send_at_next_update(&mut self) {
        self.last_sent = None;
    }
}
