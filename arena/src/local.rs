//! A match with every seat on this machine.

use std::time::Duration;

use bitstep_core::{InputError, Reply, Row, Simulation};
use serde::{Deserialize, Serialize};

/// After a longer stall than this, the match resumes where it was instead of catching up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

/// A player's failure, which takes its seat out of the match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// The seat that failed.
    pub seat: u8,
    /// The frame for which the player gave no input.
    pub frame: u32,
    /// What went wrong.
    pub reason: String,
}

impl Fault {
    /// The fault in a seat's reply to `state`, if there is one.
    pub fn in_reply(reply: &Reply, seat: u8, state: &Simulation) -> Option<Self> {
        let Reply::Gone(reason) = reply else { return None };
        Some(Self { seat, frame: state.frame(), reason: reason.clone() })
    }
}

/// A match with every seat on this machine. It reads no clock: the caller passes the time.
///
/// Inputs come from `ask(seat, state, due)`, as from [`Player::input`](bitstep_core::Player::input).
pub struct LocalMatch {
    current: Simulation,
    frame_limit: Option<u32>,
    /// When the current frame was due.
    current_due: Option<Duration>,
    /// Whether no frame has been played on time since the last stall.
    is_held_up: bool,
    /// The inputs that have come in for the next frame.
    row: Row,
}

impl LocalMatch {
    /// A match that runs from `start` to its end or to the frame limit.
    pub fn new(start: Simulation, frame_limit: Option<u32>) -> Self {
        Self { current: start, frame_limit, current_due: None, is_held_up: false, row: Row::new() }
    }

    /// The latest frame.
    pub fn current(&self) -> &Simulation {
        &self.current
    }

    /// When the latest frame was due.
    pub fn current_due(&self) -> Duration {
        self.current_due.unwrap_or_default()
    }

    /// Whether the game has ended or the frame limit is reached.
    pub fn is_over(&self) -> bool {
        self.frame_limit.is_some_and(|limit| self.current.frame() >= limit)
            || self.current.standing().finished
    }

    /// Plays one frame immediately. Returns `false` if the match is over or a seat is not ready.
    ///
    /// # Errors
    ///
    /// If the game refuses an input, or its rules panic.
    pub fn step(
        &mut self,
        mut ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) -> Result<bool, InputError> {
        if self.is_over() {
            return Ok(false);
        }
        let due = self.next_due();
        // The seats that answered an earlier call are not asked again.
        let first_unanswered = self.row.len() as u8;
        for seat in first_unanswered..self.current.seats() {
            let Some(input) = self.current.next_input(seat, || ask(seat, &self.current, due))
            else {
                return Ok(false);
            };
            self.row.push(input);
        }
        // The last good frame stays current if the rules panic.
        self.current = self.current.guess(&self.row)?;
        // Hashing a frame releases the one before it.
        self.current.history();
        self.row.clear();
        self.current_due = Some(due);
        Ok(true)
    }

    /// Plays one frame if it is due by `now`. Call it until it returns `false`.
    ///
    /// # Errors
    ///
    /// If the game refuses an input, or its rules panic.
    pub fn step_if_due(
        &mut self,
        now: Duration,
        ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) -> Result<bool, InputError> {
        if self.current_due.is_none() {
            self.current_due = Some(now);
        } else if now > self.next_due() + LONGEST_CATCH_UP {
            // On a machine so slow that every call is late, each call still plays a frame.
            let period = self.current.pace().period().filter(|_| self.is_held_up);
            self.current_due = Some(now.saturating_sub(period.unwrap_or_default()));
            self.is_held_up = true;
        } else if self.next_due() <= now {
            self.is_held_up = false;
        }
        if self.next_due() <= now { self.step(ask) } else { Ok(false) }
    }

    fn next_due(&self) -> Duration {
        self.current_due() + self.current.pace().period().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn cards(config: Value, frame_limit: Option<u32>) -> LocalMatch {
        let rules = bitstep_toy::rules::<1>();
        LocalMatch::new(rules.start(&rules.setup(&config, 1).unwrap()).unwrap(), frame_limit)
    }

    fn frames_at(game: &mut LocalMatch, millis: u64) -> u32 {
        let now = Duration::from_millis(millis);
        let ask = |seat, state: &Simulation, _| Reply::Input(state.neutral_input(seat));
        while game.step_if_due(now, ask).unwrap() {}
        game.current().frame()
    }

    #[test]
    fn frames_keep_their_own_rate_and_a_long_hold_up_is_not_caught_up() {
        let mut game = cards(json!({}), Some(14));
        let frames =
            [1000, 1010, 1105, 1201, 9000, 9017, 9100].map(|millis| frames_at(&mut game, millis));
        assert_eq!(frames, [0, 0, 6, 12, 12, 13, 14]);
    }

    #[test]
    fn a_match_goes_on_where_every_call_is_late() {
        let mut game = cards(json!({}), None);
        let frames = [0, 400, 800, 1200, 1220, 5000].map(|millis| frames_at(&mut game, millis));
        assert_eq!(frames, [0, 0, 1, 2, 3, 3]);
    }

    #[test]
    fn in_turns_only_the_seat_to_move_is_asked_and_waited_for() {
        let mut game = cards(json!({"turns": true}), None);
        let mut asked = Vec::new();
        let mut ask = |seat, state: &Simulation, _| {
            asked.push(seat);
            if seat < 2 { Reply::Input(state.neutral_input(seat)) } else { Reply::Wait }
        };
        while game.step(&mut ask).unwrap() {}
        assert_eq!((asked, game.current().frame()), (vec![0, 1, 2], 2));
    }
}
