//! The state, the inputs and the events.

use bitstep_core::{Fixed, Quantised, Rng, Vec2};
use serde::{Deserialize, Serialize};

/// All that changes in a battle. Its lists are in order of id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// All tanks, seat by seat, wrecks included. A tank's id is its index here.
    pub tanks: Vec<Tank>,
    /// The shells in flight.
    pub shells: Vec<Shell>,
    /// The bonuses on the field.
    pub bonuses: Vec<Bonus>,
    /// The scores, by seat.
    pub scores: Vec<u32>,
    /// The seats that have left or crashed. Their tanks get the neutral input.
    pub gone: Vec<bool>,
    /// Ticks played.
    pub frame: u32,
    /// The id of the next shell or bonus.
    pub next_id: u32,
    /// The random number generator that spawns bonuses.
    pub rng: Rng,
}

/// A tank or a wreck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tank {
    /// The seat that the tank belongs to.
    pub seat: u8,
    /// The type of tank.
    #[serde(rename = "type")]
    pub kind: Kind,
    /// The centre, in points.
    pub position: Vec2,
    /// The velocity, in points a tick.
    pub velocity: Vec2,
    /// The hull's heading, from -π to π.
    pub angle: Fixed,
    /// The hull's spin, in radians a tick.
    pub angular_speed: Fixed,
    /// The turret's angle relative to the hull's heading, in radians.
    pub turret_angle: Fixed,
    /// The crew's health.
    pub crew: u16,
    /// The hull's durability.
    pub hull: u16,
    /// Ticks until the gun can fire.
    pub reload: u16,
    /// How many premium shells are left.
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
    /// An id that is unique among the match's objects.
    pub id: u32,
    /// The seat that fired the shell.
    pub seat: u8,
    /// The type of shell.
    #[serde(rename = "type")]
    pub kind: ShellKind,
    /// The centre, in points.
    pub position: Vec2,
    /// The velocity, in points a tick.
    pub velocity: Vec2,
    /// The shell's heading, from -π to π.
    pub angle: Fixed,
}

/// A type of shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShellKind {
    /// Fast, and never runs out.
    Regular,
    /// Slower and stronger, and never ricochets.
    Premium,
}

/// A bonus that waits to be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bonus {
    /// An id that is unique among the match's objects.
    pub id: u32,
    /// The type of bonus.
    #[serde(rename = "type")]
    pub kind: BonusKind,
    /// The centre, in points.
    pub position: Vec2,
    /// Ticks until the bonus expires.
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
    /// A move for each of the seat's tanks, wrecks included. Missing moves are neutral.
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
    /// The shell glances off.
    Ricochet,
    /// The shell damages only the hull.
    Dent,
    /// The shell damages the hull and the crew.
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

    /// Whether at most one seat has living tanks.
    pub(super) fn is_decided(&self) -> bool {
        let mut seats = self.tanks.iter().filter(|tank| tank.is_alive()).map(|tank| tank.seat);
        seats.next().is_none_or(|first| seats.all(|seat| seat == first))
    }
}

impl Tank {
    /// Whether the tank has both crew and hull left. Otherwise it is a wreck.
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

    /// The requested turn of the turret, in radians.
    pub fn turret(&self) -> Fixed {
        self.turret.value()
    }
}

fn within_one(power: Fixed) -> Fixed {
    power.clamp(-Fixed::ONE, Fixed::ONE)
}
