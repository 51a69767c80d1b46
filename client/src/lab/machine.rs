//! One machine of the lab.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use anyhow::Result;
use bitstep_core::{Idle, InputError, Player, Reply, Rules, Setup, Simulation};
use bitstep_replays::{Ending, Header, Reason, Recorder};
use bitstep_session::{Faults, FaultyLink, Outcome, Session, SessionConfig};

use super::Plan;
use crate::platform;

/// How many marks a machine remembers.
const MARK_LIMIT: usize = 1024;

/// A packet, with the peer that it is for or from.
type Packet = (u8, Vec<u8>);

pub struct Machine {
    pub session: Session,
    /// A frozen machine does nothing, and its packets wait for it.
    pub is_frozen: bool,
    /// Its seats' players; `None` for a person.
    pub players: BTreeMap<u8, Option<Box<dyn Player>>>,
    /// The AIs that play for absent players, if this machine referees.
    stand_ins: BTreeMap<u8, Box<dyn Player>>,
    rules: Rules,
    /// The final frames that have not been taken yet.
    pub settled: Vec<Simulation>,
    /// The latest rollbacks and stalls, each with its time.
    pub marks: VecDeque<(Duration, Mark)>,
    pub(super) uplink: FaultyLink<Packet>,
    pub(super) downlink: FaultyLink<Packet>,
    /// `None` once the replay has been taken, or has failed.
    recorder: Option<Recorder<Vec<u8>>>,
}

#[derive(Clone, Copy)]
pub enum Mark {
    /// Its depth in frames.
    Rollback(usize),
    Stall,
}

impl Machine {
    pub(super) fn new(
        plan: &Plan,
        setup: &Setup,
        names: &[String],
        config: SessionConfig,
        players: BTreeMap<u8, Option<Box<dyn Player>>>,
    ) -> Result<Self> {
        let start = plan.rules.start(setup)?;
        let mut header = Header::new(setup.clone());
        (header.names, header.date, header.build) =
            (names.to_vec(), platform::date(), plan.build.clone());
        let faults = plan.links[usize::from(config.me)];
        let seed = setup.seed.wrapping_add(2 * u64::from(config.me));
        Ok(Self {
            recorder: Some(Recorder::new(Vec::new(), &header, &start)?),
            session: Session::new(start, config, Duration::ZERO)?,
            is_frozen: false,
            players,
            stand_ins: BTreeMap::new(),
            rules: plan.rules.clone(),
            settled: Vec::new(),
            marks: VecDeque::new(),
            uplink: FaultyLink::new(faults, seed),
            downlink: FaultyLink::new(faults, seed.wrapping_add(1)),
        })
    }

    pub fn faults(&self) -> Faults {
        self.uplink.faults
    }

    pub fn set_faults(&mut self, faults: Faults) {
        (self.uplink.faults, self.downlink.faults) = (faults, faults);
    }

    /// The depth of the deepest rollback so far, in frames.
    pub fn deepest_rollback(&self) -> usize {
        self.session.stats().depths.iter().rposition(|count| *count > 0).unwrap_or(0)
    }

    pub(super) fn update(
        &mut self,
        now: Duration,
        ask: &mut impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) {
        if self.is_frozen {
            return;
        }
        while let Some(((from, packet), arrived)) = self.downlink.receive(now) {
            // As in a room, a packet that is refused counts as lost.
            drop(self.session.handle_packet(from, &packet, arrived));
        }
        let before = self.session.stats();
        self.session.update(now, |seat, state, due| match self.players.get_mut(&seat) {
            Some(Some(player)) => player.input(state, due),
            Some(None) => ask(seat, state, due),
            None => {
                let ai = || self.rules.ai(None, seat, 0).unwrap_or_else(|_| Box::new(Idle(seat)));
                self.stand_ins.entry(seat).or_insert_with(ai).input(state, due)
            }
        });
        let after = self.session.stats();
        let depth = after.depths.iter().zip(before.depths).rposition(|(new, old)| *new > old);
        let stall = (after.stalls > before.stalls).then_some(Mark::Stall);
        self.marks
            .extend(depth.map(Mark::Rollback).into_iter().chain(stall).map(|mark| (now, mark)));
        self.marks.drain(..self.marks.len().saturating_sub(MARK_LIMIT));

        while let Some(packet) = self.session.poll_packet() {
            self.uplink.send(packet, now);
        }
        while let Some(frame) = self.session.poll_frame() {
            self.recorder.take_if(|recorder| recorder.record(&frame).is_err());
            self.settled.push(frame);
        }
    }

    /// How the match ended here. One that is still running counts as quit.
    pub fn ending(&self) -> Ending {
        let (reason, detail) = match self.session.outcome() {
            Some(Outcome::BadInput(InputError::Crashed(crash))) => return Ending::of_crash(crash),
            Some(Outcome::Completed) if self.session.settled().standing().finished => {
                (Reason::Finished, String::new())
            }
            Some(Outcome::Completed) => (Reason::FrameLimit, String::new()),
            Some(Outcome::Desync { peer, frame, .. }) => (
                Reason::Desync,
                format!(
                    "Machine {} computed another state at frame {frame}. `replay explain` names the line.",
                    peer + 1
                ),
            ),
            Some(Outcome::BadInput(error)) => {
                (Reason::BrokenOff, format!("A player gave {error}."))
            }
            Some(_) => (Reason::BrokenOff, "The connection was lost.".to_owned()),
            None => (Reason::Quit, String::new()),
        };
        let mut ending = Ending::new(reason);
        ending.detail = detail;
        ending
    }

    /// Ends this machine's replay, with the evidence of a desync or a crash.
    pub fn take_replay(&mut self) -> Result<Vec<u8>> {
        let mut recorder =
            anyhow::Context::context(self.recorder.take(), "the match could not be recorded")?;
        if let Some(Ok(fields)) = self.session.disputed_fields() {
            recorder.record_dispute(fields)?;
        }
        if let Some(Outcome::BadInput(InputError::Crashed(crash))) = self.session.outcome() {
            self.session
                .frames_before_crash()
                .iter()
                .try_for_each(|frame| recorder.record(frame))?;
            recorder.record_crash(crash)?;
        }
        Ok(recorder.finish(&self.ending())?)
    }
}
