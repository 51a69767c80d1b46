//! The built-in AIs, the autopilot of a person's team, and the help for a person in a crew.

mod autopilot;
mod crew;
mod guard;
mod helmsman;
mod rivals;
mod squad;
mod steering;
mod tuning;

use bitstep_core::{Controller, Fixed, Memory};
use serde::{Deserialize, Serialize};

pub use self::autopilot::{Autopilot, Orders};
pub use self::helmsman::{Helmsman, Stick};
use self::rivals::Rivals;
use self::squad::Squad;
use self::steering::{Steering, Task};
pub use self::tuning::Tuning;
use super::{Input, Saucers, State};

/// `ai:cruise`: each saucer alone, straight ahead at the best speed, dodging what is in its way.
#[derive(Clone, Debug)]
pub struct Cruise {
    seat: u8,
}

impl Cruise {
    /// The AI for a seat.
    pub fn new(seat: u8) -> Self {
        Self { seat }
    }
}

impl Controller<Saucers> for Cruise {
    fn input(&mut self, game: &Saucers, state: &State) -> Input {
        let seat = self.seat;
        let side = side_of(state, seat % 2);
        let steering = Steering { game, state, tuning: Tuning::FORMATION, seat, side };
        steering.carry_out(&steering.cruising())
    }

    fn duplicate(&self) -> Option<Box<dyn Controller<Saucers>>> {
        Some(Box::new(self.clone()))
    }

    fn memory(&mut self) -> Option<&mut dyn Memory> {
        Some(&mut self.seat)
    }
}

/// Flies a team in lines that tow each other, or a seat's part in its crew's lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pilot {
    seat: u8,
    tuning: Tuning,
    /// The sign of y where the team was when the pilot first saw it.
    side: Option<i32>,
    squads: Vec<Squad>,
    /// The saucer that was left out when the squads were formed.
    left_out: Option<usize>,
    /// The seconds spent so far on chasing a rival's wake.
    seconds_chasing: Fixed,
}

/// A head that is this near its place behind a rival is being towed.
const IN_TOW: Fixed = Fixed::int(2);

impl Pilot {
    /// The pilot of a seat.
    pub fn new(seat: u8, tuning: Tuning) -> Self {
        Self {
            seat,
            tuning,
            side: None,
            squads: Vec::new(),
            left_out: None,
            seconds_chasing: Fixed::ZERO,
        }
    }

    fn steering<'a>(&mut self, game: &'a Saucers, state: &'a State) -> Steering<'a> {
        if game.has_crews() {
            return crew::steering(game, state, self.seat, self.tuning);
        }
        let side = *self.side.get_or_insert_with(|| side_of(state, self.seat));
        Steering { game, state, tuning: self.tuning, seat: self.seat, side }
    }

    /// Updates the squads: a saucer that is out of fuel leaves its line.
    fn update_squads(&mut self, steering: &Steering, left_out: Option<usize>) {
        if steering.game.has_crews() {
            self.squads = crew::lines(steering, left_out);
        } else if self.squads.is_empty() || self.left_out != left_out {
            let mut members = Vec::new();
            for (index, saucer) in steering.own() {
                if saucer.is_powered() && Some(index) != left_out {
                    members.push(index);
                }
            }
            self.squads = squad::form(steering, members);
            self.left_out = left_out;
        }
        for squad in &mut self.squads {
            squad.members.retain(|&index| steering.state.saucers[index].is_powered());
        }
        self.squads.retain(|squad| !squad.members.is_empty());
    }

    /// Each squad follows a rival that can tow it, or else flies its own course.
    fn fly_squads(&mut self, steering: &Steering, rivals: &Rivals, tasks: &mut [Task]) {
        let tuning = self.tuning;
        let has_patience = self.seconds_chasing < tuning.draft_patience;
        let reach_alone = if has_patience { tuning.draft_reach } else { Fixed::ZERO };
        for squad in &self.squads {
            // A long line costs more to move, and gains less.
            let reach = (reach_alone / squad.members.len() as i32).max(IN_TOW);
            if tuning.drafts
                && let Some(tow) = rivals.tow_for(squad, reach)
            {
                squad.follow(steering, tow.place, tow.velocity, tasks);
                if !(tow.place - squad.head(steering.state).position).is_within(IN_TOW) {
                    self.seconds_chasing += steering.game.flight.step;
                }
            } else if steering.game.has_crews() {
                crew::fly(steering, squad, &self.squads, tasks);
            } else {
                squad.lead(steering, None, tasks);
            }
        }
    }
}

impl Controller<Saucers> for Pilot {
    fn input(&mut self, game: &Saucers, state: &State) -> Input {
        let steering = self.steering(game, state);
        let rivals = Rivals::new(&steering);
        let ram = if self.tuning.attacks { rivals.ram() } else { None };
        self.update_squads(&steering, ram.map(|attack| attack.saucer));

        let mut tasks = steering.cruising();
        self.fly_squads(&steering, &rivals, &mut tasks);
        if self.tuning.attacks && !self.squads.is_empty() {
            for attack in rivals.blocks().chain(ram) {
                tasks[attack.saucer] = Task::Charge(attack.way);
            }
        }
        let input = steering.carry_out(&tasks);
        let is_attacking = steering.own().any(|(index, _)| matches!(tasks[index], Task::Charge(_)));
        // A crew's other pilots may do anything.
        if game.has_crews() && !is_attacking {
            guard::made_safe(&steering, input, None)
        } else {
            input
        }
    }

    fn duplicate(&self) -> Option<Box<dyn Controller<Saucers>>> {
        Some(Box::new(self.clone()))
    }

    fn memory(&mut self) -> Option<&mut dyn Memory> {
        Some(self)
    }
}

/// The sign of y where most of a team is. A tie goes to the team's usual starting side.
fn side_of(state: &State, team: u8) -> i32 {
    let sum: i64 = state.team(team).map(|(_, saucer)| saucer.position.y.to_bits().signum()).sum();
    if sum != 0 {
        sum.signum() as i32
    } else if team == 0 {
        1
    } else {
        -1
    }
}
