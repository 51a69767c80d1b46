//! The AIs and bots of one match on this machine.

use std::collections::BTreeMap;
use std::io;
use std::task::Poll;
use std::time::Duration;

use anyhow::{Context, Result};
use bitstep_arena::{Fault, Seat};
use bitstep_core::{Idle, Pace, Player, Reply, Rules, Setup, Simulation};
use serde_json::Value;

use super::Lineup;
use super::typed_pick::as_meant;

/// Lets people see each move of a game of turns before the computer answers it.
const TURN_PAUSE: Duration = Duration::from_millis(400);

/// Starts a bot in a seat.
pub type StartBot = Box<dyn Fn(&Seat, &Rules, &Setup, u8) -> io::Result<Box<dyn Player>> + Send>;

pub fn no_bots() -> StartBot {
    Box::new(|_, _, _, _| Err(io::Error::other("bots are started from the command line")))
}

pub struct Players {
    pub by_seat: BTreeMap<u8, Box<dyn Player>>,
    pub faults: Vec<Fault>,
    setup: Setup,
    start: Simulation,
    /// Those that are played here, people's included.
    seats: Vec<u8>,
    warned: usize,
    /// In a window, in a game of turns: the frame that was last asked about, and since when.
    turn: Option<(u32, Duration)>,
}

/// What one of our seats has chosen for the next match.
pub struct Choice {
    /// Checked, and with its defaults filled in.
    pub pick: Option<Value>,
    /// A bot's own, unless the player gave it one.
    pub name: Option<String>,
}

impl Players {
    pub fn start(
        rules: &Rules,
        setup: &Setup,
        seats: &[u8],
        lineup: &Lineup,
        start_bot: &StartBot,
    ) -> Result<Self> {
        let mut by_seat = BTreeMap::new();
        for (&seat, who) in seats.iter().zip(lineup.own().cycle()) {
            let player = match who {
                Seat::Bot { .. } => Some(start_bot(who, rules, setup, seat)?),
                // One who rejoins with an unknown AI must not hold the others up.
                _ => who.player(rules, seat, setup.seed).unwrap_or(Some(Box::new(Idle(seat)))),
            };
            by_seat.extend(player.map(|player| (seat, player)));
        }
        let (setup, start, seats) = (setup.clone(), rules.start(setup)?, seats.to_vec());
        let turn = (lineup.has_window() && start.pace() == Pace::Turns)
            .then_some((u32::MAX, Duration::ZERO));
        Ok(Self { by_seat, faults: Vec::new(), setup, start, seats, warned: 0, turn })
    }

    pub fn are_for(&self, setup: &Setup, seats: &[u8]) -> bool {
        (self.setup.seed, &self.setup.config, &self.seats[..]) == (setup.seed, &setup.config, seats)
    }

    /// One for each of our seats, once every bot has answered.
    pub fn choices(&mut self, rules: &Rules, lineup: &Lineup) -> Result<Option<Vec<Choice>>> {
        let mut choices = Vec::new();
        for (rank, &seat) in self.seats.iter().enumerate() {
            let mut choice = Choice { pick: None, name: None };
            if let Some(player) = self.by_seat.get_mut(&seat) {
                let Poll::Ready(pick) = player.pick(&self.start) else { return Ok(None) };
                choice = Choice { pick, name: player.name().map(str::to_owned) };
            }
            if rank == lineup.principal() {
                let typed = lineup.company.pick.as_ref();
                choice.pick =
                    typed.map(|it| as_meant(it, rules, &self.setup, seat)).or(choice.pick);
                choice.name.take_if(|_| !lineup.company.name.trim().is_empty());
            }
            if let Some(pick) = choice.pick.take() {
                rules.pick(&mut self.setup, seat, pick).context("cannot use that pick")?;
                choice.pick = Some(self.setup.picks[usize::from(seat)].clone());
            }
            choices.push(choice);
        }
        Ok(Some(choices))
    }

    /// `None` for a person's seat.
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
        let player = self.by_seat.get_mut(&seat)?;
        if let Some(turn) = &mut self.turn {
            *turn = if turn.0 == state.frame() { *turn } else { (state.frame(), now) };
            if now < turn.1 + TURN_PAUSE {
                return Some(Reply::Wait);
            }
        }
        let reply = player.input(state, due);
        self.faults.extend(Fault::in_reply(&reply, seat, state));
        Some(reply)
    }

    /// Notes the seats on other machines that gave no input for the frame after `before`.
    pub fn note_absences(&mut self, before: &Simulation, frame: &Simulation) {
        let is_new = |seat: &u8| {
            frame.has_gone(*seat) && !before.has_gone(*seat) && !self.seats.contains(seat)
        };
        let reply = || Reply::Gone("it failed or left, on another machine".to_owned());
        self.faults.extend(
            (0..frame.seats())
                .filter(is_new)
                .filter_map(|seat| Fault::in_reply(&reply(), seat, before)),
        );
    }

    /// The warning for each fault, once.
    pub fn take_warning(&mut self) -> Option<String> {
        let Fault { seat, frame, reason, .. } = self.faults.get(self.warned)?;
        self.warned += 1;
        Some(format!("seat {seat} is out at frame {frame}: {reason}"))
    }
}
