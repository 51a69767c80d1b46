//! One machine's side of a match of either kind.

use std::time::Duration;

use bitstep_core::{FieldDiff, Reply, Simulation};

use crate::change::{DropIn, HandOver};
use crate::config::{Authority, SessionConfig, SessionError};
use crate::mesh::Mesh;
use crate::outcome::{Departure, Desync, LeftOut, Outcome};
use crate::packet_error::PacketError;
use crate::recorded::{RecordedFrames, SessionNotes};
use crate::refereed::Refereed;
use crate::stats::Stats;
use crate::testimony::Testimony;

/// One machine's side of an online match: a peer among equals, a referee, or a referee's player.
///
/// Pass it each packet that arrives, and call [`update`](Self::update) every few milliseconds. Then send the
/// packets from [`poll_packet`](Self::poll_packet), over a link that may lose or reorder them, and record the
/// frames from [`poll_frame`](Self::poll_frame). Times count from any fixed moment.
pub struct Session(Kind);

enum Kind {
    Mesh(Box<Mesh>),
    Refereed(Box<Refereed>),
}

/// Evaluates an expression for whichever kind the session is.
macro_rules! either {
    ($kind:expr, $it:ident => $value:expr) => {
        match $kind {
            Kind::Mesh($it) => $value,
            Kind::Refereed($it) => $value,
        }
    };
}

/// Driving a session.
impl Session {
    /// A session that plays on from `start` as soon as it has heard from the others.
    ///
    /// # Errors
    /// If the match cannot be played online; see [`SessionConfig::check`].
    pub fn new(
        start: Simulation,
        config: SessionConfig,
        now: Duration,
    ) -> Result<Self, SessionError> {
        config.check(&start)?;
        Ok(Self(match config.authority {
            Authority::Equals => Kind::Mesh(Box::new(Mesh::new(start, config, now))),
            Authority::Referee => Kind::Refereed(Box::new(Refereed::new(start, config, now))),
        }))
    }

    /// Handles a packet from a peer, given its arrival time. A packet from an earlier match is ignored.
    ///
    /// In a refereed match, give each visitor a number from [`SessionConfig::peers`] up. Those numbers
    /// are this machine's own, and [`give_up_on`](Self::give_up_on) frees one.
    ///
    /// # Errors
    /// If the packet is malformed, or holds what no honest peer sends. The session continues as if
    /// the packet had been lost.
    pub fn handle_packet(
        &mut self,
        from: u8,
        bytes: &[u8],
        arrived: Duration,
    ) -> Result<(), PacketError> {
        either!(&mut self.0, it => it.handle_packet(from, bytes, arrived))
    }

    /// Plays the frames that are due, and prepares packets. Local inputs come from
    /// `ask(seat, state, due)`, as from [`Player::input`](bitstep_core::Player::input). With input
    /// delay, that state is ahead of the one that is shown.
    ///
    /// A referee also asks for each other seat that has no player at the moment. Answer with the game's
    /// AI, or with [`Reply::Gone`] for the neutral input. Any peer may become the referee.
    pub fn update(&mut self, now: Duration, ask: impl FnMut(u8, &Simulation, Duration) -> Reply) {
        either!(&mut self.0, it => it.update(now, ask));
    }

    /// The next packet to send, and the peer that it is for.
    pub fn poll_packet(&mut self) -> Option<(u8, Vec<u8>)> {
        either!(&mut self.0, it => it.poll_packet())
    }

    /// The next final frame. These come in order, and none is taken back. After a desync that ends
    /// the session, the disputed frames follow, as evidence.
    pub fn poll_frame(&mut self) -> Option<Simulation> {
        either!(&mut self.0, it => it.poll_frame())
    }

    /// After [a start from a snapshot](SessionConfig::starts_from_snapshot), `poll_frame` is far behind for a
    /// while. Until it has caught up, this returns the snapshot and each final frame after it.
    ///
    /// If no peer has the earlier frames, or this peer quits, `poll_frame` never catches up.
    pub fn poll_live_frame(&mut self) -> Option<Simulation> {
        either!(&mut self.0, it => it.poll_live_frame())
    }

    /// Gives a returning peer the notes and frames that it saved before it restarted. Call it
    /// before the first update.
    ///
    /// Only the missing frames are then fetched. If every member has restarted, the match resumes
    /// from the longest recording.
    pub fn recall(&mut self, notes: Option<SessionNotes>, recorded: Vec<RecordedFrames>) {
        either!(&mut self.0, it => it.recall(notes, recorded));
    }

    /// Returns the notes for [`recall`](Self::recall) if they have changed. Save them before the
    /// frames of the same update.
    pub fn poll_notes(&mut self) -> Option<SessionNotes> {
        either!(&mut self.0, it => it.poll_notes())
    }

    /// Returns the answer to a packet from a [`Spectator`](crate::Spectator), or `None` if the
    /// spectator needs nothing more of this match. A refereed match has visitors instead.
    ///
    /// # Errors
    /// If the packet is malformed.
    pub fn answer_spectator(&self, packet: &[u8]) -> Result<Option<Vec<u8>>, PacketError> {
        match &self.0 {
            Kind::Mesh(mesh) => mesh.answer_spectator(packet),
            Kind::Refereed(_) => Ok(None),
        }
    }

    /// Stops the match's clock, or starts it again. Every machine must do so at about the same time, so
    /// agree on it beside the session. During a pause no frame is played and nobody times out, while
    /// packets flow as ever, and a peer can rejoin or quit.
    pub fn set_paused(&mut self, is_paused: bool) {
        either!(&mut self.0, it => it.is_paused = is_paused);
    }

    /// In a refereed match: says which visitors may play the open seats, in place of the last list. Every
    /// machine needs the list. A seat is [handed over](Self::hand_overs) once its player has caught up.
    pub fn seat_drop_ins(&mut self, drop_ins: Vec<DropIn>) {
        if let Kind::Refereed(refereed) = &mut self.0 {
            refereed.drop_ins = drop_ins;
        }
    }
}

/// Leaving, and absent peers.
impl Session {
    /// Leaves the match. Keep updating until [`is_closed`](Self::is_closed), so that the others hear.
    ///
    /// Quitting is a forfeit, unless the match [is held up](Self::is_held_up). In that case the
    /// others continue only if they are a majority, as after a lost connection.
    pub fn quit(&mut self) {
        either!(&mut self.0, it => it.quit());
    }

    /// Leaves the match on someone else's order. Nobody can win a duel by ordering it.
    #[doc(hidden)]
    pub fn withdraw(&mut self) {
        either!(&mut self.0, it => it.withdraw());
    }

    /// For a referee that is the only peer: ends the match for its visitors too, with no result.
    /// Any other peer [quits](Self::quit).
    #[doc(hidden)]
    pub fn call_off(&mut self) {
        match &mut self.0 {
            Kind::Mesh(mesh) => mesh.quit(),
            Kind::Refereed(refereed) => refereed.call_off(),
        }
    }

    /// Stops waiting for a peer before its timeout, for example when its links have closed.
    pub fn give_up_on(&mut self, peer: u8) {
        either!(&mut self.0, it => it.give_up_on(peer));
    }

    /// Takes the witness's report about another peer. Call it for each peer about once a second. Without
    /// reports, a two-peer match is aborted when one peer disconnects. With them, that peer forfeits.
    #[doc(hidden)]
    pub fn hear_witness(&mut self, peer: u8, testimony: Testimony) {
        either!(&mut self.0, it => it.hear_witness(peer, testimony));
    }

    /// Suspends the peers' timeouts until `time`, for example when this machine's own network is
    /// known to be down. Each call replaces the last.
    #[doc(hidden)]
    pub fn wait_until(&mut self, time: Duration) {
        either!(&mut self.0, it => it.wait_until(time));
    }

    /// The peers that this one expects packets from, each with how long it has been silent or has sent
    /// packets without playing. After [`SessionConfig::rejoin_time`], that peer is out.
    pub fn silences(&self) -> impl Iterator<Item = (u8, Duration)> {
        either!(&self.0, it => it.silences().collect::<Vec<_>>()).into_iter()
    }

    /// The time left until a silent peer times out.
    #[doc(hidden)]
    pub fn time_left_for(&self, peer: u8) -> Duration {
        either!(&self.0, it => it.time_left_for(peer))
    }

    /// Whether the match has been stalled for over a second, and not by this peer. Quitting is then
    /// no forfeit.
    pub fn is_held_up(&self) -> bool {
        either!(&self.0, it => it.is_held_up())
    }

    /// The other peers that are no longer in the match. A visitor is never among them.
    pub fn departures(&self) -> Vec<Departure> {
        either!(&self.0, it => it.departures())
    }
}

/// The match so far.
impl Session {
    /// The frame to draw. With rollback it may hold guesses.
    pub fn current(&self) -> &Simulation {
        either!(&self.0, it => it.current())
    }

    /// When the frame to draw was due.
    pub fn current_due(&self) -> Duration {
        either!(&self.0, it => it.current_due())
    }

    /// A recent frame with the latest corrections, to compare with what was drawn for it.
    #[doc(hidden)]
    pub fn recent(&self, frame: u32) -> Option<&Simulation> {
        either!(&self.0, it => it.recent(frame))
    }

    /// The newest frame for which this peer has every input. The others may not agree on it yet.
    pub fn confirmed(&self) -> &Simulation {
        either!(&self.0, it => it.confirmed())
    }

    /// The newest frame that is final: the one to take a result from.
    pub fn settled(&self) -> &Simulation {
        either!(&self.0, it => it.settled())
    }

    /// Whether this machine has rejoined or come late, and is still receiving the match so far.
    pub fn is_returning(&self) -> bool {
        either!(&self.0, it => it.is_returning())
    }

    /// The time left for this move, in a turn-based game with a [`move_time`](SessionConfig::move_time).
    pub fn move_time_left(&self) -> Option<Duration> {
        either!(&self.0, it => it.move_time_left())
    }

    /// The network statistics so far.
    pub fn stats(&self) -> Stats {
        either!(&self.0, it => it.stats())
    }

    /// Why the session stopped. `None` until it has stopped and all its frames are ready for
    /// [`poll_frame`](Self::poll_frame).
    pub fn outcome(&self) -> Option<&Outcome> {
        either!(&self.0, it => it.outcome())
    }

    /// Whether the session has stopped and has nothing more to send.
    pub fn is_closed(&self) -> bool {
        either!(&self.0, it => it.is_closed())
    }

    /// After a desync that ended the session: the first 200 fields in which our state (`a`) differs from
    /// the other side's (`b`), at any size of state.
    pub fn disputed_fields(&self) -> Option<Result<&[FieldDiff], LeftOut>> {
        let desync = either!(&self.0, it => it.desync.as_ref())?;
        Some(desync.fields.as_deref().map_err(|cause| *cause))
    }

    /// After a crash: the frames from the last settled one, which is left out, to the crash. They may
    /// hold guesses. A replay that ends with them crashes in the same way.
    pub fn frames_before_crash(&self) -> Vec<Simulation> {
        either!(&self.0, it => it.frames_before_crash())
    }
}

/// What only a refereed match has. Among equals, these return nothing.
impl Session {
    /// The peer that referees now, or did so last.
    pub fn referee(&self) -> Option<u8> {
        self.refereed().map(Refereed::referee)
    }

    /// Whether another peer than the first referee has decided any frame that this machine has.
    pub fn has_changed_referee(&self) -> bool {
        self.refereed().is_some_and(|it| it.has_changed_referee)
    }

    /// The peers that are next in line to referee. Keep links to them, as to the referee.
    pub fn heirs(&self) -> Vec<u8> {
        self.refereed().map(Refereed::heirs).unwrap_or_default()
    }

    /// The hand-overs of the open seats, in order. The list only grows, and is the same on every machine. A
    /// hand-over is listed by the time that [`poll_frame`](Self::poll_frame) returns the frame after it.
    pub fn hand_overs(&self) -> &[HandOver] {
        self.refereed().map_or(&[], |it| &it.ledger.hand_overs)
    }

    /// For each seat, in how many frames its player's input came too late. After a complete match,
    /// every machine has the referee's counts.
    pub fn late_inputs(&self) -> &[u32] {
        self.refereed().map_or(&[], |it| &it.ledger.late_inputs)
    }

    /// Whether several of this machine's inputs have come too late in the last second.
    pub fn is_late(&self) -> bool {
        self.refereed().is_some_and(Refereed::is_late)
    }

    /// The seats that the AI is playing while their players are away.
    pub fn stand_ins(&self) -> &[u8] {
        self.refereed().map_or(&[], |it| &it.ledger.newest_remarks().stood_in)
    }

    /// The first few desyncs that did not end this session. Comparing large states takes long, so
    /// call this once, after the match.
    pub fn survived_desyncs(&self) -> Vec<Desync> {
        self.refereed().map(Refereed::survived_desyncs).unwrap_or_default()
    }

    fn refereed(&self) -> Option<&Refereed> {
        if let Kind::Refereed(refereed) = &self.0 { Some(refereed) } else { None }
    }
}
