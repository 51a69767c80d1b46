//! The config's tables of parameters, with their ranges and presets.

use bitstep_core::{ConfigError, Fixed, Vec2, check_range};
use serde::{Deserialize, Serialize};

use super::Kind;

/// Declares a table, and its form in a config file, where any key may be left out.
///
/// The head is `Table / FormInAFile`, and each key is `name: Type = least => most`.
macro_rules! table {
    ($(#[$about:meta])* $name:ident / $given:ident {
        $($(#[$note:meta])* $key:ident: $type:ty = $least:expr => $most:expr,)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
        #[non_exhaustive]
        pub struct $name { $($(#[$note])* pub $key: $type,)* }

        #[derive(Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $given { $($key: Option<$type>,)* }

        impl $given {
            pub fn or_preset(self, preset: $name) -> $name {
                $name { $($key: self.$key.unwrap_or(preset.$key),)* }
            }
        }

        impl $name {
            pub(super) fn check(&self, table: &str) -> Result<(), ConfigError> {
                $(check_range(&format!("{table}.{}", stringify!($key)), self.$key, $least..=$most)?;)*
                Ok(())
            }
        }
    };
}

const fn whole(value: i32) -> Fixed {
    Fixed::int(value)
}

const fn milli(thousandths: i64) -> Fixed {
    Fixed::ratio(thousandths, 1000)
}

table! {
    /// The battlefield.
    Field / GivenField {
        /// The size along x.
        width: Fixed = whole(200) => whole(4000),
        /// The size along y.
        height: Fixed = whole(200) => whole(4000),
        /// The side of the square in the centre of a match of two players.
        obstacle: Fixed = whole(1) => whole(1000),
        /// The radius of the circle that tanks start on.
        start_radius: Fixed = whole(0) => whole(2000),
        /// Degrees between teammates on the starting circle.
        start_spread: Fixed = whole(0) => whole(120),
    }
}

table! {
    /// One type of tank.
    Model / GivenModel {
        /// The hull's size along its heading.
        width: Fixed = whole(10) => whole(200),
        /// The hull's size across its heading.
        height: Fixed = whole(10) => whole(200),
        /// The distance from the centre to the gun's tip.
        gun_length: Fixed = whole(0) => whole(400),
        /// The tank's mass.
        mass: Fixed = whole(1) => whole(1000),
        /// The engine's power.
        power: Fixed = whole(0) => whole(50_000),
        /// The share of `power` for a track that runs backward.
        rear_power: Fixed = whole(0) => whole(1),
        /// The turret's top speed, in degrees a tick.
        turret_speed: Fixed = whole(0) => milli(3750),
        /// How far the turret turns to either side, in degrees; 180 is no limit.
        turret_limit: Fixed = whole(0) => whole(180),
        /// The crew's full health.
        crew: u16 = 1 => 10_000,
        /// The hull's full durability.
        hull: u16 = 1 => 10_000,
        /// The front armour, in millimetres.
        front_armour: Fixed = whole(0) => whole(10_000),
        /// The side armour, in millimetres.
        side_armour: Fixed = whole(0) => whole(10_000),
        /// The rear armour, in millimetres.
        rear_armour: Fixed = whole(0) => whole(10_000),
        /// Ticks between shots, with a full crew.
        reload: u16 = 10 => 10_000,
    }
}

table! {
    /// One type of shell.
    Ammunition / GivenAmmunition {
        /// The shell's size along its flight.
        width: Fixed = whole(1) => whole(100),
        /// The shell's size across its flight.
        height: Fixed = whole(1) => whole(100),
        /// The shell's mass.
        mass: Fixed = milli(10) => whole(100),
        /// The muzzle speed, in points a tick.
        speed: Fixed = whole(1) => whole(500),
        /// The share of its speed that the shell keeps in a tick.
        speed_factor: Fixed = milli(500) => whole(1),
        /// The damage to the hull, and also to the crew if the shell pierces.
        damage: u16 = 0 => 10_000,
        /// The thickest armour that the shell pierces at muzzle speed, in millimetres.
        penetration: Fixed = whole(0) => whole(10_000),
        /// Whether penetration falls with the shell's speed.
        weakens: bool = false => true,
        /// The shell ricochets at more than this many degrees from a face's normal; at 180 it never
        /// does.
        ricochet_angle: Fixed = whole(0) => whole(180),
    }
}

table! {
    /// Driving and collisions.
    Physics / GivenPhysics {
        /// One track's acceleration is `power / (drive_divisor * mass)`.
        drive_divisor: Fixed = whole(1000) => whole(100_000),
        /// One track's angular acceleration is `power / (turn_divisor * inertia)`.
        turn_divisor: Fixed = whole(1000) => whole(100_000),
        /// The share of speed lost in a tick is `drag / mass`.
        drag: Fixed = milli(100) => whole(10),
        /// The share of spin lost in a tick is `turn_drag * mass / inertia`.
        turn_drag: Fixed = whole(1) => whole(1000),
        /// The share of the closing speed that a bounce keeps.
        restitution: Fixed = whole(0) => whole(1),
        /// The overlap that is not pushed out.
        slop: Fixed = whole(0) => whole(5),
        /// The share of the overlap beyond `slop` that is pushed out in a tick.
        push_out: Fixed = milli(100) => whole(1),
        /// A face lies flat on another if its ends differ in depth by at most this.
        flatness: Fixed = whole(0) => whole(5),
        /// Tanks that close faster than this are damaged.
        ram_speed: Fixed = whole(0) => whole(1000),
        /// The hull lost per point a tick of closing speed above `ram_speed`.
        ram_damage: Fixed = whole(0) => whole(100),
        /// A shell slower than this is removed.
        least_shell_speed: Fixed = milli(500) => whole(100),
    }
}

table! {
    /// Bonuses.
    Bonuses / GivenBonuses {
        /// The mean number of ticks between bonuses; 0 disables them.
        interval: u32 = 0 => 1_000_000,
        /// How many ticks a bonus lasts.
        life: u16 = 1 => 10_000,
        /// The side of a bonus's square.
        size: Fixed = whole(10) => whole(200),
        /// A bonus's mass, in its collision with the tank that takes it.
        mass: Fixed = milli(10) => whole(100),
        /// The crew that a medikit restores.
        medikit: u16 = 0 => 10_000,
        /// The hull that a repair kit restores.
        repair_kit: u16 = 0 => 10_000,
        /// The premium shells in an ammo crate.
        ammo_crate: u16 = 0 => 10_000,
    }
}

table! {
    /// The points that are scored.
    Scoring / GivenScoring {
        /// For each point of crew or hull taken from an enemy.
        damage: u16 = 0 => 100,
        /// For destroying an enemy's tank.
        kill: u16 = 0 => 10_000,
        /// For the only player left with living tanks.
        survival: u16 = 0 => 10_000,
    }
}

/// Which of the contest's three tables supplies the tanks' parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Table {
    /// The table of the published rules.
    #[default]
    Default,
    /// The table of the language packs up to about 12 November 2012.
    Early,
    /// The table of the later language packs.
    Late,
}

pub const FIELD: Field = Field {
    width: whole(1280),
    height: whole(800),
    obstacle: whole(120),
    start_radius: whole(300),
    start_spread: whole(30),
};

pub const REGULAR: Ammunition = Ammunition {
    width: milli(22_500),
    height: milli(7500),
    mass: whole(1),
    speed: Fixed::ratio(50, 3),
    speed_factor: milli(995),
    damage: 20,
    penetration: whole(215),
    weakens: true,
    ricochet_angle: whole(60),
};

pub const PREMIUM: Ammunition = Ammunition {
    mass: milli(500),
    speed: Fixed::ratio(40, 3),
    speed_factor: milli(990),
    damage: 35,
    penetration: whole(250),
    weakens: false,
    ricochet_angle: whole(180),
    ..REGULAR
};

pub const PHYSICS: Physics = Physics {
    drive_divisor: whole(7200),
    turn_divisor: whole(1800),
    drag: milli(500),
    turn_drag: whole(20),
    restitution: milli(325),
    slop: milli(10),
    push_out: milli(800),
    flatness: milli(250),
    ram_speed: whole(2),
    ram_damage: whole(4),
    least_shell_speed: whole(1),
};

pub const BONUSES: Bonuses = Bonuses {
    interval: 200,
    life: 1000,
    size: whole(30),
    mass: whole(1),
    medikit: 35,
    repair_kit: 50,
    ammo_crate: 3,
};

pub const SCORING: Scoring = Scoring { damage: 1, kill: 25, survival: 100 };

const MEDIUM: Model = Model {
    width: whole(90),
    height: whole(60),
    gun_length: milli(67_500),
    mass: whole(10),
    power: whole(7500),
    rear_power: milli(750),
    turret_speed: whole(1),
    turret_limit: whole(180),
    crew: 100,
    hull: 200,
    front_armour: whole(175),
    side_armour: whole(150),
    rear_armour: whole(100),
    reload: 150,
};

impl Table {
    pub(super) fn model(self, kind: Kind) -> Model {
        // Each of these lists is default, early, late.
        let whole_of = |values: [i32; 3]| whole(values[self as usize]);
        let milli_of = |values: [i64; 3]| milli(values[self as usize]);
        match kind {
            Kind::Medium => MEDIUM,
            Kind::Heavy => Model {
                width: whole(105),
                height: whole(75),
                gun_length: milli(82_500),
                mass: whole_of([30, 20, 20]),
                power: whole_of([13_500, 7500, 8500]),
                rear_power: milli_of([650, 500, 650]),
                turret_speed: milli_of([750, 500, 500]),
                hull: 250,
                front_armour: whole(200),
                side_armour: whole(175),
                ..MEDIUM
            },
            Kind::Destroyer => Model {
                width: milli(112_500),
                height: milli(67_500),
                gun_length: milli(97_500),
                mass: whole_of([20, 15, 15]),
                power: whole_of([7500, 5000, 5000]),
                rear_power: milli_of([500, 350, 500]),
                turret_speed: milli(1500),
                turret_limit: whole_of([20, 15, 15]),
                hull: 250,
                front_armour: whole(250),
                side_armour: whole_of([250, 125, 125]),
                reload: 125,
                ..MEDIUM
            },
        }
    }
}

impl Model {
    /// The hull's width and height.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width, self.height)
    }
}
