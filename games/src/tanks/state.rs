//! The state, the inputs and the events.

use bitstep_core::{Fixed, Quantised, Rng, Vec2};
use serde::{Deserialize, Serialize};

/// All that changes in a battle. Its lists are in order of id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// Seat by seat, wrecks included. A tank's id is its place here.
    pub tanks: Vec<Tank>,
    /// Those in flight.
    pub shells: Vec<Shell>,
    /// Those on the field.
    pub bonuses: Vec<Bonus>,
    /// By seat.
    pub scores: Vec<u32>,
    /// The seats that have left or crashed. Their tanks get the neutral input.
    pub gone: Vec<bool>,
    /// Ticks played.
    pub frame: u32,
    /// The id of the next shell or bonus.
    pub next_id: u32,
    /// Where bonuses come from.
    pub rng: Rng,
}

/// A tank or a wreck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tank {
    /// Whose it is.
    pub seat: u8,
    /// Its type.
    #[serde(rename = "type")]
    pub kind: Kind,
    /// Its centre.
    pub position: Vec2,
    /// Points a tick.
    pub velocity: Vec2,
    /// The hull's heading, from -π to π.
    pub angle: Fixed,
    /// Radians a tick.
    pub angular_speed: Fixed,
    /// From the hull's heading.
    pub turret_angle: Fixed,
    /// The crew's health.
    pub crew: u16,
    /// The hull's durability.
    pub hull: u16,
    /// Ticks until it can fire.
    pub reload: u16,
    /// How many it has.
    pub premium_shells: u16,
}

/// A type of tank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Small and nimble.
    #[default]
    Medium,
    /// Large and strong.
    Heavy,
    /// Thick in front and quick to reload, with a gun that hardly turns.
    Destroyer,
}

/// A shell in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shell {
    /// No other object of the match has it.
    pub id: u32,
    /// Who fired it.
    pub seat: u8,
    /// Its type.
    #[serde(rename = "type")]
    pub kind: ShellKind,
    /// Its centre.
    pub position: Vec2,
    /// Points a tick.
    pub velocity: Vec2,
    /// Where it points, from -π to π.
    pub angle: Fixed,
}

/// A type of shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShellKind {
    /// Fast, and never runs out.
    Regular,
    /// Slower and stronger, and never glances off.
    Premium,
}

/// A bonus that waits to be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bonus {
    /// No other object of the match has it.
    pub id: u32,
    /// Its type.
    #[serde(rename = "type")]
    pub kind: BonusKind,
    /// Its centre.
    pub position: Vec2,
    /// Ticks until it expires.
    pub life: u16,
}

/// A type of bonus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BonusKind {
    /// Heals the crew.
    Medikit,
    /// Mends the hull.
    RepairKit,
    /// Holds premium shells.
    AmmoCrate,
}

/// What a seat does in a tick.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// One for each of the seat's tanks, wrecks included. Any that are missing are neutral.
    pub tanks: Vec<Move>,
}

/// The input for one tank. The default is to do nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Move {
    left: Quantised<i16, 10_000>,
    right: Quantised<i16, 10_000>,
    turret: Quantised<i16, 500_000>,
    /// What to fire, if the gun is loaded.
    pub fire: Fire,
}

/// An order to the gun.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fire {
    /// No shot.
    #[default]
    None,
    /// A regular shell.
    Regular,
    /// A premium shell, or no shot if there is none.
    Premium,
    /// A premium shell, or a regular one if there is none.
    PremiumPreferred,
}

/// What a shell does to the tank that it strikes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It glances off.
    Ricochet,
    /// It damages only the hull.
    Dent,
    /// It damages the hull and the crew.
    Pierce,
}

/// Something to hear or see, at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A gun fired.
    Shot(Vec2),
    /// A shell struck a tank or a wreck.
    Hit(Vec2, Effect),
    /// A shell met a wall, a bonus or another shell.
    Burst(Vec2),
    /// Two tanks collided hard enough for damage.
    Ram(Vec2),
    /// A tank took a bonus.
    Taken(Vec2),
    /// A tank was destroyed, and this seat scored for it.
    Kill(Vec2, Option<u8>),
}

impl State {
    /// A seat's tanks in the order of its inputs, each with its id.
    pub fn team(&self, seat: u8) -> impl Iterator<Item = (usize, &Tank)> + Clone {
        self.tanks.iter().enumerate().filter(move |(_, tank)| tank.seat == seat)
    }

    pub(super) fn take_id(&mut self) -> u32 {
        let id = self.next_id;
        self.next_id += 1;
        id
    }

    /// Whether the living tanks, if any, are all one player's.
    pub(super) fn is_decided(&self) -> bool {
        let mut seats = self.tanks.iter().filter(|tank| tank.is_alive()).map(|tank| tank.seat);
        seats.next().is_none_or(|first| seats.all(|seat| seat == first))
    }
}

impl Tank {
    /// Whether it has both crew and hull left. Otherwise it is a wreck.
    pub fn is_alive(&self) -> bool {
        self.crew > 0 && self.hull > 0
    }
}

impl Move {
    /// The nearest move to track powers from -1 to 1, and a turn of the turret in radians.
    pub fn new([left, right]: [Fixed; 2], turret: Fixed, fire: Fire) -> Self {
        let [left, right] =
            [left, right].map(|power| Quantised::<i16, _>::nearest(within_one(power)));
        Self { left, right, turret: Quantised::<i16, _>::nearest(turret), fire }
    }

    /// The powers of the left and the right track.
    pub fn tracks(&self) -> [Fixed; 2] {
        [self.left, self.right].map(|power| within_one(power.value()))
    }

    /// The turn that is asked of the turret.
    pub fn turret(&self) -> Fixed {
        self.turret.value()
    }
}

fn within_one(power: Fixed) -> Fixed {
    power.clamp(-Fixed::ONE, Fixed::ONE)
}
