//! The AIs and bots of one match on this machine.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use bitstep_arena::{Fault, Seat};
use bitstep_core::{Idle, Player, Reply, Rules, Setup, Simulation};

/// Starts a command as the bot of a seat.
pub type StartBot = Box<dyn Fn(&str, &Setup, u8) -> io::Result<Box<dyn Player>> + Send>;

pub fn no_bots() -> StartBot {
    Box::new(|_, _, _| Err(io::Error::other("bots are started from the command line")))
}

pub struct Players {
    pub by_seat: BTreeMap<u8, Box<dyn Player>>,
    pub faults: Vec<Fault>,
    warned: usize,
}

/// In place of a bot that could not be started.
struct Absent(String);

impl Player for Absent {
    fn input(&mut self, _state: &Simulation, _due: Duration) -> Reply {
        Reply::Gone(self.0.clone())
    }
}

impl Players {
    pub fn start(
        rules: &Rules,
        setup: &Setup,
        seating: &[(u8, &Seat)],
        start_bot: &StartBot,
    ) -> Self {
        let player = |seat, who: &Seat| match who {
            Seat::Command(line) => Some(
                start_bot(line, setup, seat)
                    .unwrap_or_else(|error| Box::new(Absent(error.to_string()))),
            ),
            // One who rejoins with an unknown AI must not hold the others up.
            _ => who.player(rules, seat, setup.seed).unwrap_or(Some(Box::new(Idle(seat)))),
        };
        let by_seat = seating.iter().filter_map(|&(seat, who)| Some((seat, player(seat, who)?)));
        Self { by_seat: by_seat.collect(), faults: Vec::new(), warned: 0 }
    }

    /// `None` for a person's seat.
    pub fn ask(&mut self, seat: u8, state: &Simulation, due: Duration) -> Option<Reply> {
        // Online, a new epoch may ask again for a frame that was not confirmed.
        if let Some(fault) = self.faults.iter().find(|fault| fault.seat == seat) {
            return Some(Reply::Gone(fault.reason.clone()));
        }
        let reply = self.by_seat.get_mut(&seat)?.input(state, due);
        self.faults.extend(Fault::in_reply(&reply, seat, state));
        Some(reply)
    }

    /// The warning for each fault, once.
    pub fn take_warning(&mut self) -> Option<String> {
        let Fault { seat, frame, reason, .. } = self.faults.get(self.warned)?;
        self.warned += 1;
        Some(format!("the bot in seat {seat} failed at frame {frame}: {reason}"))
    }
}
