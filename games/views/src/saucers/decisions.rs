//! What a person has decided for their team, and the orders that follow from it.

use bitstep_core::Fixed;
use bitstep_games::saucers::{Autopilot, Control, Input, Orders, Saucers, State};
use bitstep_view::{Vec2, to_float};

/// The formations to choose from, each with the most saucers in a line.
const SHAPES: [(u8, &str); 4] = [(2, "pairs"), (4, "fours"), (ONE_LINE, "one line"), (1, "alone")];
/// Longer than any team.
const ONE_LINE: u8 = u8::MAX;
/// The paces to choose from, as shares of the best speed.
const PACES: [f32; 9] = [0.5, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.4, 1.8];
const USUAL_PACE: usize = 4;
/// In cm³ a second.
const FLOW_STEP: f32 = 0.2;
/// The flow at which a saucer alone holds its best speed, in the default config.
const CRUISING_FLOW: f32 = 0.4;
/// How fast one saucer turns by key and by pointer, in degrees a second.
const KEY_TURN: f32 = 70.0;
const POINTER_TURN: f32 = 240.0;
/// How fast the formation moves across the track, in m/s.
const DRIFT: f32 = 1.2;

/// A saucer is identified by its index in the state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Slower,
    Faster,
    NextShape,
    /// Each leader goes to the back of its line.
    NextLeader,
    Pick(usize),
    PickNext,
    /// These three apply to the picked saucer.
    SpendFirst,
    SpendLast,
    FlyByHand,
    BackToTeam,
}

/// What the buttons and the steering apply to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Focus {
    Team,
    /// A picked saucer, which the autopilot still flies.
    Picked(usize),
    ByHand {
        index: usize,
        flow: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Steer {
    /// Toward +y, from -1 to 1.
    Sideways(f32),
    /// Toward a point of the track.
    Toward(Vec2),
}

pub struct Decisions {
    pub focus: Focus,
    pub steer: Steer,
    seat: u8,
    autopilot: Autopilot,
    /// An index into [`PACES`].
    pace: usize,
}

impl Focus {
    pub fn saucer(self) -> Option<usize> {
        match self {
            Self::Team => None,
            Self::Picked(index) | Self::ByHand { index, .. } => Some(index),
        }
    }
}

impl Decisions {
    pub fn new(game: &Saucers, state: &State, seat: u8) -> Self {
        Self {
            focus: Focus::Team,
            steer: Steer::Sideways(0.0),
            seat,
            autopilot: Autopilot::new(game, state, seat),
            pace: USUAL_PACE,
        }
    }

    pub fn decide(&mut self, decision: Decision, game: &Saucers, state: &State) {
        let picked = self.focus.saucer();
        match (decision, &mut self.focus) {
            (Decision::Slower, Focus::ByHand { flow, .. }) => *flow = (*flow - FLOW_STEP).max(0.0),
            (Decision::Faster, Focus::ByHand { flow, .. }) => *flow = (*flow + FLOW_STEP).min(1.0),
            (Decision::Slower, _) => self.pace = self.pace.saturating_sub(1),
            (Decision::Faster, _) => self.pace = (self.pace + 1).min(PACES.len() - 1),
            (Decision::NextShape, _) => {
                let (length, _) = SHAPES[(self.shape_index() + 1) % SHAPES.len()];
                self.autopilot.set_line_length(game, state, length);
            }
            (Decision::NextLeader, _) => {
                for leader in self.autopilot.leaders() {
                    self.autopilot.send_to_back(leader);
                }
            }
            (Decision::Pick(index), focus) if picked != Some(index) => {
                *focus = Focus::Picked(index)
            }
            (Decision::Pick(_) | Decision::BackToTeam, focus) => *focus = Focus::Team,
            (Decision::PickNext, focus) => {
                // After the last saucer comes the team.
                let mut team = state.team(self.seat);
                let next = team.find(|(index, saucer)| saucer.is_flying() && Some(*index) > picked);
                *focus = next.map_or(Focus::Team, |(index, _)| Focus::Picked(index));
            }
            (Decision::SpendFirst, &mut Focus::Picked(index)) => {
                self.autopilot.send_to_front(index);
                self.focus = Focus::Team;
            }
            (Decision::SpendLast, &mut Focus::Picked(index)) => {
                self.autopilot.send_to_back(index);
                self.focus = Focus::Team;
            }
            (Decision::FlyByHand, &mut Focus::Picked(index)) => {
                self.focus = Focus::ByHand { index, flow: CRUISING_FLOW };
            }
            (Decision::SpendFirst | Decision::SpendLast | Decision::FlyByHand, _) => {}
        }
    }

    /// The team's input for the frame after `state`.
    pub fn input(&mut self, game: &Saucers, state: &State) -> Input {
        if self.focus.saucer().is_some_and(|index| !state.saucers[index].is_flying()) {
            self.focus = Focus::Team;
        }
        let mut orders =
            Orders { speed: fixed(self.speed(game)), drift: Fixed::ZERO, by_hand: None };
        match self.focus {
            Focus::ByHand { index, flow } => {
                let turn = self.turn(game, state, index);
                orders.by_hand = Some((index, Control::new(fixed(flow), fixed(turn))));
            }
            Focus::Team | Focus::Picked(_) => orders.drift = fixed(DRIFT * self.lean(state)),
        }
        self.autopilot.input(game, state, orders)
    }

    /// In m/s.
    pub fn speed(&self, game: &Saucers) -> f32 {
        game.best_speed().to_f32() * PACES[self.pace]
    }

    pub fn shape(&self) -> &'static str {
        SHAPES[self.shape_index()].1
    }

    pub fn is_in_one_line(&self) -> bool {
        self.autopilot.line_length() == ONE_LINE
    }

    fn shape_index(&self) -> usize {
        SHAPES.iter().position(|(length, _)| *length == self.autopilot.line_length()).unwrap_or(0)
    }

    /// In degrees, for one frame.
    fn turn(&self, game: &Saucers, state: &State, index: usize) -> f32 {
        let saucer = &state.saucers[index];
        let frame_seconds = f32::from(game.config().step_ms) / 1e3;
        match self.steer {
            Steer::Sideways(lean) => lean * KEY_TURN * frame_seconds,
            Steer::Toward(aim) => {
                let to_aim = aim - to_float(saucer.position);
                let bearing = to_float(saucer.velocity).angle_between(to_aim).to_degrees();
                let sharpest = POINTER_TURN * frame_seconds;
                bearing.clamp(-sharpest, sharpest)
            }
        }
    }

    /// The whole team's sideways steering, from -1 to 1.
    fn lean(&self, state: &State) -> f32 {
        match self.steer {
            Steer::Sideways(lean) => lean,
            Steer::Toward(aim) => {
                let powered = state.team(self.seat).filter(|(_, saucer)| saucer.is_powered());
                let foremost = powered.map(|(_, saucer)| saucer.position).max_by_key(|at| at.x);
                foremost.map_or(0.0, |at| (aim.y - at.y.to_f32()).clamp(-1.0, 1.0))
            }
        }
    }
}

fn fixed(number: f32) -> Fixed {
    Fixed::from_f64(number.into()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use bitstep_core::Game;

    use super::Decision::*;
    use super::*;

    /// The team's state `frames` frames after these decisions, with the other team idle.
    fn after(decided: &[Decision], frames: u32) -> (State, Decisions) {
        let game = Saucers::new(&Default::default()).unwrap();
        let mut state = game.start(1, &[(), ()]).unwrap();
        let mut decisions = Decisions::new(&game, &state, 0);
        for decision in decided {
            decisions.decide(*decision, &game, &state);
        }
        for _ in 0..frames {
            let inputs = [Some(decisions.input(&game, &state)), Some(game.neutral(1))];
            game.step(&mut state, &inputs, &mut Vec::new());
        }
        (state, decisions)
    }

    fn foremost(state: &State) -> usize {
        state.team(0).max_by_key(|(_, saucer)| saucer.position.x).unwrap().0
    }

    /// How many of ten races the team wins after these decisions, and its mean distance.
    fn wins(
        decided: &[Decision],
        rival: bitstep_games::saucers::Tuning,
        fuel: u32,
    ) -> (usize, f32) {
        use bitstep_core::Controller;
        let game =
            Saucers::new(&serde_json::from_value(serde_json::json!({"fuel": fuel})).unwrap())
                .unwrap();
        let races = (0..10).map(|seed| {
            let mut state = game.start(seed, &[(), ()]).unwrap();
            let mut decisions = Decisions::new(&game, &state, 0);
            decided.iter().for_each(|decision| decisions.decide(*decision, &game, &state));
            let mut rival = bitstep_games::saucers::Pilot::new(1, rival);
            while !game.standing(&state).finished {
                let inputs = [decisions.input(&game, &state), rival.input(&game, &state)];
                game.step(&mut state, &inputs.map(Some), &mut Vec::new());
            }
            (usize::from(state.score(0) > state.score(1)), state.score(0).to_f32() / 10.0)
        });
        races.fold((0, 0.0), |sum, race| (sum.0 + race.0, sum.1 + race.1))
    }

    #[test]
    fn the_person_decides_the_first_race() {
        use bitstep_games::saucers::Tuning;
        for (name, rival) in [("formation", Tuning::FORMATION), ("expert", Tuning::EXPERT)] {
            for fuel in [1, 2, 5, 10, 15] {
                let by_shape =
                    [0, 1, 2, 3].map(|presses| wins(&[NextShape; 3][..presses], rival, fuel));
                println!("{name}, fuel {fuel}: pairs, fours, one line, alone: {by_shape:.0?}");
                assert!(
                    fuel != 1 || by_shape[0].0 > by_shape[2].0,
                    "with little fuel, a line is too dear"
                );
                assert!(
                    (name, fuel) != ("formation", 10) || (by_shape[0].0 <= 2 && by_shape[2].0 >= 7)
                );
            }
        }
    }

    #[test]
    fn picking_a_saucer_changes_nothing_in_flight() {
        assert_eq!(after(&[Pick(3)], 200).0, after(&[], 200).0);
        assert_eq!(
            after(&[Pick(3), Pick(3)], 0).1.focus,
            Focus::Team,
            "a second tap takes it back"
        );
        assert_eq!(after(&[Pick(6), PickNext], 0).1.focus, Focus::Picked(7));
        assert_eq!(after(&[Pick(7), PickNext], 0).1.focus, Focus::Team);
    }

    #[test]
    fn each_decision_reaches_the_flight() {
        let line = [NextShape, NextShape];
        let in_line = |more: &[Decision]| after(&[&line[..], more].concat(), 300).0;
        let (plain, leader) = (in_line(&[]), foremost(&in_line(&[])));
        let fuel = |state: &State| state.team(0).map(|(_, it)| it.fuel.to_f32()).sum::<f32>();
        assert!(fuel(&plain) > fuel(&after(&[], 300).0) + 5.0);
        assert_ne!(foremost(&in_line(&[NextLeader])), leader);
        assert_ne!(foremost(&in_line(&[Pick(leader), SpendLast])), leader);
        let other = (leader + 1) % 8;
        assert_eq!(foremost(&in_line(&[Pick(other), SpendFirst])), other);
        let x = |state: &State| state.saucers[leader].position.x.to_f32();
        assert!(x(&in_line(&[Slower, Slower])) < x(&plain) - 8.0);
        assert_eq!(after(&[Pick(0), FlyByHand, Faster], 1).0.saucers[0].flow.to_f32(), 0.6);
    }
}
