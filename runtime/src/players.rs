//! The AIs and bots of one match on this machine.

use std::collections::BTreeMap;
use std::task::Poll;
use std::time::Duration;

use bitstep_arena::{Fault, Seat};
use bitstep_core::{Idle, Intent, Pace, Player, Reply, Rules, Setup, Simulation};
use serde_json::Value;

use crate::error::Error;
use crate::lineup::Lineup;
use crate::options::StartBot;
use crate::typed_pick::as_meant;

/// Returns a seat's input for the frame after a state, given that frame's due time.
pub type Ask<'a> = &'a mut dyn FnMut(u8, &Simulation, Duration) -> Reply;

/// Lets people see each move of a turn-based game before the computer answers it.
const TURN_PAUSE: Duration = Duration::from_millis(400);

pub struct Players {
    pub faults: Vec<Fault>,
    /// The stand-ins that have panicked, and have not been reported yet.
    pub failed_stand_ins: Vec<Fault>,
    by_seat: BTreeMap<u8, Box<dyn Player>>,
    pub stand_ins: Option<StandIns>,
    setup: Setup,
    start: Simulation,
    /// The seats that are played here, people's included.
    seats: Vec<u8>,
    /// How many of the faults have been reported.
    reported: usize,
    pauses_at_turns: bool,
    turn: Option<Turn>,
}

/// What a referee needs to start an AI for a seat that has no player.
pub struct StandIns {
    pub rules: Rules,
    /// The AI of each open seat. Any other seat gets the game's default.
    pub names: BTreeMap<u8, Option<String>>,
}

/// The frame that was last asked about, and since when.
struct Turn {
    frame: u32,
    since: Duration,
}

/// What one of our seats has chosen for the next match.
#[derive(Default)]
pub struct Choice {
    /// The validated pick, with its defaults filled in.
    pub pick: Option<Value>,
    /// A bot's own name, unless the player has set a name.
    pub name: Option<String>,
}

impl Players {
    pub fn start(
        rules: &Rules,
        setup: &Setup,
        seats: &[u8],
        lineup: &Lineup,
        start_bot: &StartBot,
    ) -> Result<Self, Error> {
        let mut by_seat = BTreeMap::new();
        for (&seat, who) in seats.iter().zip(lineup.own().cycle()) {
            let player = match who {
                Seat::Bot { .. } => Some(start_bot(who, rules, setup, seat).map_err(Error::Bot)?),
                // A machine that rejoins with an unknown AI must not stall the others.
                _ => who.player(rules, seat, setup.seed).unwrap_or(Some(Box::new(Idle(seat)))),
            };
            if let Some(player) = player {
                by_seat.insert(seat, player);
            }
        }
        let start = rules.start(setup)?;
        Ok(Self {
            faults: Vec::new(),
            failed_stand_ins: Vec::new(),
            by_seat,
            stand_ins: None,
            setup: setup.clone(),
            seats: seats.to_vec(),
            reported: 0,
            pauses_at_turns: lineup.has_screen() && start.pace() == Pace::Turns,
            turn: None,
            start,
        })
    }

    /// Whether these players were started for this match. Its picks may have changed since.
    pub fn are_for(&self, setup: &Setup, seats: &[u8]) -> bool {
        self.setup.seed == setup.seed && self.setup.config == setup.config && self.seats == seats
    }

    /// Returns a choice for each of our seats, once every bot has answered.
    pub fn choices(
        &mut self,
        rules: &Rules,
        lineup: &Lineup,
    ) -> Result<Option<Vec<Choice>>, Error> {
        let preferences = lineup.preferences();
        let mut choices = Vec::new();
        for (rank, &seat) in self.seats.iter().enumerate() {
            let mut choice = Choice::default();
            if let Some(player) = self.by_seat.get_mut(&seat) {
                let Poll::Ready(pick) = player.pick(&self.start) else { return Ok(None) };
                choice = Choice { pick, name: player.name().map(str::to_owned) };
            }
            if rank == lineup.principal() {
                if let Some(typed) = &preferences.pick {
                    choice.pick = Some(as_meant(typed, rules, &self.setup, seat));
                }
                if !preferences.name.trim().is_empty() {
                    choice.name = None;
                }
            }
            if let Some(pick) = choice.pick {
                rules.pick(&mut self.setup, seat, pick).map_err(Error::Pick)?;
                choice.pick = Some(self.setup.picks[usize::from(seat)].clone());
            }
            choices.push(choice);
        }
        Ok(Some(choices))
    }

    /// Asks a seat's AI or bot for its input. Returns `None` for a person's seat.
    pub fn ask(
        &mut self,
        seat: u8,
        state: &Simulation,
        due: Duration,
        now: Duration,
    ) -> Option<Reply> {
        // Online, a new epoch may ask again for a frame that was not confirmed.
        if let Some(fault) = self.faults.iter().find(|fault| fault.seat == seat) {
            return Some(Reply::Gone(fault.reason.clone()));
        }
        let stand_ins = self.stand_ins.as_ref().filter(|_| !self.seats.contains(&seat));
        if let Some(StandIns { rules, names }) = stand_ins {
            self.by_seat.entry(seat).or_insert_with(|| {
                let ai =
                    rules.ai(names.get(&seat).and_then(Option::as_deref), seat, self.setup.seed);
                ai.unwrap_or_else(|_| Box::new(Idle(seat)))
            });
        }
        let player = self.by_seat.get_mut(&seat)?;
        if self.pauses_at_turns {
            let turn = match &self.turn {
                Some(turn) if turn.frame == state.frame() => turn,
                _ => self.turn.insert(Turn { frame: state.frame(), since: now }),
            };
            if now < turn.since + TURN_PAUSE {
                return Some(Reply::Wait);
            }
        }
        let reply = player.input(state, due);
        match Fault::in_reply(&reply, seat, state) {
            // The seat is kept for its player, or for the next to drop in.
            Some(fault) if stand_ins.is_some() => {
                self.failed_stand_ins.push(fault);
                *player = Box::new(Idle(seat));
                return Some(player.input(state, due));
            }
            fault => self.faults.extend(fault),
        }
        Some(reply)
    }

    pub fn intents(&self, current: &Simulation) -> Vec<(u8, Intent)> {
        let players = self.by_seat.iter();
        players.filter_map(|(&seat, player)| Some((seat, player.intent(current)?))).collect()
    }

    /// Notes the seats that gave no input for the frame after `before`, unless their fault is known.
    pub fn note_absences(&mut self, before: &Simulation, frame: &Simulation) {
        for seat in 0..frame.seats() {
            if !frame.has_gone(seat) || before.has_gone(seat) {
                continue;
            }
            let is_known = self.faults.iter().any(|fault| fault.seat == seat);
            let reason = match self.seats.contains(&seat) {
                false => "it failed or left, on another machine",
                true if !is_known && self.start.pace() == Pace::Turns => "it gave no move in time",
                true => continue,
            };
            self.faults.extend(Fault::in_reply(&Reply::Gone(reason.to_owned()), seat, before));
        }
    }

    /// Returns the next fault that has not been reported yet.
    pub fn next_new_fault(&mut self) -> Option<Fault> {
        let fault = self.faults.get(self.reported)?;
        self.reported += 1;
        Some(fault.clone())
    }

    pub fn finish(&mut self, last: &Simulation) {
        for player in self.by_seat.values_mut() {
            player.finish(last);
        }
    }
}
