//! The built-in AIs, and the autopilot of a person's team.

mod helm;
mod rivals;
mod squad;
mod tuning;

use bitstep_core::{Controller, Fixed};

use self::helm::{Helm, Task};
use self::rivals::Rivals;
use self::squad::{Course, Squad};
pub use self::tuning::Tuning;
use super::{Control, Input, Saucers, State};

/// `ai:cruise`: each saucer alone, straight ahead at the best speed, dodging what is in its way.
#[derive(Clone, Debug)]
pub struct Cruise {
    team: u8,
}

impl Cruise {
    /// The AI for a seat.
    pub fn new(team: u8) -> Self {
        Self { team }
    }
}

impl Controller<Saucers> for Cruise {
    fn input(&mut self, game: &Saucers, state: &State) -> Input {
        let (team, side) = (self.team, side_of(state, self.team));
        let helm = Helm { game, state, tuning: Tuning::FORMATION, team, side };
        helm.carry_out(&helm.cruising())
    }
}

/// Flies a team in lines that tow each other.
#[derive(Clone, Debug)]
pub struct Pilot {
    team: u8,
    tuning: Tuning,
    side: Option<i32>,
    squads: Vec<Squad>,
    /// The saucer that was left out when the squads were formed.
    apart: Option<usize>,
    /// The seconds that it has spent making for a rival's wake.
    courted: Fixed,
}

/// A head that is this near its place behind a rival is being towed.
const IN_TOW: Fixed = Fixed::int(2);

/// What a person asks of their [`Pilot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orders {
    /// Fly the whole formation so.
    Formation {
        /// Along the track.
        speed: Fixed,
        /// Across it, toward +y, in m/s.
        drift: Fixed,
    },
    /// Leave one saucer to the person, and fly the rest as before.
    Saucer {
        /// Its index in the state.
        index: usize,
        /// What it does.
        control: Control,
    },
}

impl Pilot {
    /// The pilot of a seat.
    pub fn new(team: u8, tuning: Tuning) -> Self {
        Self { team, tuning, side: None, squads: Vec::new(), apart: None, courted: Fixed::ZERO }
    }

    /// The input for a team that a person commands. It leaves the other team to the person.
    pub fn obey(&mut self, game: &Saucers, state: &State, orders: Orders) -> Input {
        let (apart, course) = match orders {
            Orders::Formation { speed, drift } => (None, Course { speed, drift }),
            Orders::Saucer { index, .. } => {
                (Some(index), Course { speed: game.best_speed(), drift: Fixed::ZERO })
            }
        };
        let helm = self.helm(game, state);
        self.muster(&helm, apart);
        let mut tasks = helm.cruising();
        self.squads.iter().for_each(|squad| squad.lead(&helm, Some(course), &mut tasks));
        if let Orders::Saucer { index, control } = orders
            && let Some(task) = tasks.get_mut(index)
        {
            *task = Task::Manual(control);
        }
        helm.carry_out(&tasks)
    }

    fn helm<'a>(&mut self, game: &'a Saucers, state: &'a State) -> Helm<'a> {
        let side = *self.side.get_or_insert_with(|| side_of(state, self.team));
        Helm { game, state, tuning: self.tuning, team: self.team, side }
    }

    /// Brings the squads up to date: a spent saucer leaves its line.
    fn muster(&mut self, helm: &Helm, apart: Option<usize>) {
        if self.squads.is_empty() || self.apart != apart {
            let members = helm.state.team(self.team).filter(|(_, saucer)| saucer.is_powered());
            let members = members.map(|(index, _)| index).filter(|index| Some(*index) != apart);
            (self.squads, self.apart) = (squad::form(helm, members.collect()), apart);
        }
        self.squads.retain_mut(|Squad(members)| {
            members.retain(|&index| helm.state.saucers[index].is_powered());
            !members.is_empty()
        });
    }
}

impl Controller<Saucers> for Pilot {
    fn input(&mut self, game: &Saucers, state: &State) -> Input {
        let (tuning, helm) = (self.tuning, self.helm(game, state));
        let rivals = Rivals::new(&helm);
        let ram = tuning.attacks.then(|| rivals.ram()).flatten();
        self.muster(&helm, ram.map(|(index, _)| index));

        let mut tasks = helm.cruising();
        let reach =
            if self.courted < tuning.draft_patience { tuning.draft_reach } else { Fixed::ZERO };
        for squad in &self.squads {
            // A long line costs more to move, and gains less.
            let reach = (reach / squad.0.len() as i32).max(IN_TOW);
            let Some((place, velocity)) = rivals.tow_for(squad, reach).filter(|_| tuning.drafts)
            else {
                squad.lead(&helm, None, &mut tasks);
                continue;
            };
            squad.follow(&helm, place, velocity, &mut tasks);
            if !(place - squad.head(state).position).is_within(IN_TOW) {
                self.courted += game.flight.step;
            }
        }
        if tuning.attacks && !self.squads.is_empty() {
            for (index, way) in rivals.blocks().chain(ram) {
                tasks[index] = Task::Charge(way);
            }
        }
        helm.carry_out(&tasks)
    }
}

/// The sign of y where most of a team is.
fn side_of(state: &State, team: u8) -> i32 {
    let sum: i64 = state.team(team).map(|(_, saucer)| saucer.position.y.to_bits().signum()).sum();
    if sum == 0 { 1 - 2 * i32::from(team) } else { sum.signum() as i32 }
}
