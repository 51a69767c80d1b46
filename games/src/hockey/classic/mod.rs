//! `ai:classic`: six scenarios, each of which produces a short stack of timed actions.

mod caution;
mod stroke;

use bitstep_core::{Controller, Fixed, Intent, Memory, Rng, Vec2};
use serde::{Deserialize, Serialize};

use self::caution::avoid_own_goal;
use self::stroke::Stroke;
use super::sight::Sight;
use super::{FRAME_RATE, Hockey, Input, State};

/// About a person's reaction time: 0.13 s.
const REACTION_FRAMES: u32 = 8;
/// How long the AI heads home after a hit, which prevents own goals and dribbling.
const RETREAT_FRAMES: u32 = 14;
/// The shortest wait before the AI plays its own serve.
const SERVE_FRAMES: u32 = 40;
/// The puck speeds that attacks aim for, in metres a second.
const SOFT: Fixed = Fixed::int(2);
const MEDIUM: Fixed = Fixed::ratio(9, 2);

/// How the classic AI classifies the current frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scenario {
    /// The puck is in the other half: defend, a reaction time behind each collision.
    OtherHalf,
    /// Own half, far and slow: attack softly.
    FarAndSlow,
    /// Own half, far and fast: defend at once.
    FarAndFast,
    /// Own half and near: attack with medium or full force.
    Near,
    /// The AI has just hit the puck: go back to the goal.
    JustHit,
    /// A timed action is running: finish it.
    Busy,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Action {
    Wait {
        frames: u32,
    },
    MoveFor {
        velocity: Vec2,
        frames: u32,
    },
    /// Runs until the scenario changes, and recomputes the velocity in each frame.
    Defend {
        drift: Fixed,
    },
    /// Runs until the scenario changes, as `Defend` does.
    Attack(Stroke),
}

/// The classic AI.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Classic {
    seat: u8,
    rng: Rng,
    scenario: Scenario,
    /// A stack: the last action is the one that runs.
    actions: Vec<Action>,
    last_puck_velocity: Vec2,
    /// Frames until the AI may react to the opponent's last hit.
    reacts_in: u32,
    /// The path that `intent` shows: from the mallet to its target, in table coordinates.
    course: [Vec2; 3],
}

impl Classic {
    /// The AI for a seat.
    pub fn new(seat: u8, seed: u64) -> Self {
        Self {
            seat,
            rng: Rng::new(seed),
            scenario: Scenario::Busy,
            actions: Vec::new(),
            last_puck_velocity: Vec2::ZERO,
            reacts_in: 0,
            course: [Vec2::ZERO; 3],
        }
    }

    /// The scenario of the last decision.
    pub fn scenario(&self) -> Scenario {
        self.scenario
    }

    fn classify(&self, sight: &Sight) -> Scenario {
        if let Some(Action::Wait { .. } | Action::MoveFor { .. }) = self.actions.last() {
            Scenario::Busy
        } else if sight.has_just_hit() {
            Scenario::JustHit
        } else if !sight.puck_is_mine {
            Scenario::OtherHalf
        } else if sight.puck_is_near() {
            Scenario::Near
        } else if sight.puck_is_slow() {
            Scenario::FarAndSlow
        } else {
            Scenario::FarAndFast
        }
    }

    /// The stack of actions for a scenario. The last one runs first.
    fn plan(&mut self, scenario: Scenario, sight: &Sight) -> Vec<Action> {
        let defend = Action::Defend { drift: self.rng.between(Fixed::ONE, Fixed::int(2)) };
        match scenario {
            Scenario::OtherHalf | Scenario::FarAndFast | Scenario::Busy => vec![defend],
            Scenario::FarAndSlow => vec![Action::Attack(Stroke::new(sight, SOFT, &mut self.rng))],
            Scenario::Near => {
                let full = sight.game.config.puck_top_speed;
                let force = if self.rng.below(2) == 0 { MEDIUM } else { full };
                vec![Action::Attack(Stroke::new(sight, force, &mut self.rng))]
            }
            Scenario::JustHit => {
                let velocity = sight.way_home() * FRAME_RATE / RETREAT_FRAMES as i32;
                vec![defend, Action::MoveFor { velocity, frames: RETREAT_FRAMES }]
            }
        }
    }

    /// The frames to wait before acting on a scenario.
    fn hesitation(&mut self, scenario: Scenario, sight: &Sight) -> u32 {
        match scenario {
            Scenario::Busy | Scenario::FarAndFast | Scenario::JustHit => 0,
            Scenario::OtherHalf if sight.puck_has_collided => REACTION_FRAMES,
            _ if sight.is_fresh_serve => SERVE_FRAMES + self.rng.below(SERVE_FRAMES),
            _ => self.reacts_in,
        }
    }

    /// Runs the top action for one frame, and returns the mallet's velocity.
    fn act(&mut self, sight: &Sight) -> Vec2 {
        let (velocity, frames_left) = match self.actions.last_mut() {
            None => return Vec2::ZERO,
            Some(Action::Defend { drift }) => return sight.defence(*drift),
            Some(Action::Attack(stroke)) => return stroke.velocity(sight),
            Some(Action::Wait { frames }) => (Vec2::ZERO, frames),
            Some(Action::MoveFor { velocity, frames }) if self.reacts_in > 0 => (*velocity, frames),
            Some(Action::MoveFor { velocity, frames }) => (sight.avoiding_puck(*velocity), frames),
        };
        *frames_left -= 1;
        if *frames_left == 0 {
            self.actions.pop();
        }
        velocity
    }

    /// The path to show: through the puck for an attack, and otherwise a fifth of a second of the
    /// move.
    fn planned_course(&self, sight: &Sight, velocity: Vec2) -> [Vec2; 3] {
        let mallet = sight.mallet.position;
        let course = match self.actions.last() {
            Some(Action::Attack(stroke)) => [mallet, sight.puck.position, stroke.first_leg(sight)],
            _ => [mallet, mallet, mallet + velocity / 5],
        };
        course.map(|point| sight.to_table(point))
    }
}

impl Controller<Hockey> for Classic {
    fn input(&mut self, game: &Hockey, state: &State) -> Input {
        let sight = Sight::new(game, state, self.seat, self.last_puck_velocity);
        self.last_puck_velocity = sight.puck.velocity;

        self.reacts_in = if sight.opponent_has_just_hit() {
            REACTION_FRAMES
        } else {
            self.reacts_in.saturating_sub(1)
        };

        let scenario = self.classify(&sight);
        if scenario != self.scenario && scenario != Scenario::Busy {
            self.actions = self.plan(scenario, &sight);
        }
        let hesitation = self.hesitation(scenario, &sight);
        if hesitation > 0 {
            self.actions.push(Action::Wait { frames: hesitation });
        }
        self.scenario = scenario;

        let mut velocity = self.act(&sight);
        let may_react = self.reacts_in == 0 || scenario == Scenario::FarAndFast;
        if may_react {
            let safe = avoid_own_goal(game, state, self.seat, sight.to_table(velocity));
            velocity = sight.to_table(safe);
        }
        self.course = self.planned_course(&sight, velocity);
        Input::toward(sight.to_table(sight.mallet.position + velocity / FRAME_RATE))
    }

    fn intent(&self, _: &Hockey) -> Option<Intent> {
        let label = match self.scenario {
            Scenario::OtherHalf => "1: other half, defend",
            Scenario::FarAndSlow => "2: far and slow, attack softly",
            Scenario::FarAndFast => "3: far and fast, defend",
            Scenario::Near => "4: near, attack",
            Scenario::JustHit => "5: just hit, go back",
            Scenario::Busy => "6: finish the action",
        };
        Some(Intent::new(label, vec![self.course.to_vec()]))
    }

    fn duplicate(&self) -> Option<Box<dyn Controller<Hockey>>> {
        Some(Box::new(self.clone()))
    }

    fn memory(&mut self) -> Option<&mut dyn Memory> {
        Some(self)
    }
}
