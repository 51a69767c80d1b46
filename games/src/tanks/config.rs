//! The config, and how a file fills it in.

use bitstep_core::{ConfigError, check_range};
use serde::{Deserialize, Serialize};

use super::tables::{
    Ammunition, BONUSES, Bonuses, FIELD, Field, GivenAmmunition, GivenBonuses, GivenField,
    GivenModel, GivenPhysics, GivenScoring, Model, PHYSICS, PREMIUM, Physics, REGULAR, SCORING,
    Scoring, Table,
};
use super::{Kind, ShellKind};

/// The config of tanks. Keys that a file leaves out come from its `table`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Given")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field's type says what it is")]
pub struct Config {
    pub format: Format,
    pub table: Table,
    /// The most ticks in a match.
    pub max_frames: u32,
    pub field: Field,
    pub medium: Model,
    pub heavy: Model,
    pub destroyer: Model,
    pub regular: Ammunition,
    pub premium: Ammunition,
    pub physics: Physics,
    pub bonuses: Bonuses,
    pub scoring: Scoring,
}

/// How many players, and how many tanks each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// `6x1`.
    #[default]
    #[serde(rename = "6x1", alias = "6X1", alias = "6×1")]
    SixOfOne,
    /// `3x2`.
    #[serde(rename = "3x2", alias = "3X2", alias = "3×2")]
    ThreeOfTwo,
    /// `2x3`, with an obstacle.
    #[serde(rename = "2x3", alias = "2X3", alias = "2×3")]
    TwoOfThree,
}

/// A config as a file gives it, where any key may be left out.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Given {
    format: Format,
    table: Table,
    max_frames: Option<u32>,
    field: GivenField,
    medium: GivenModel,
    heavy: GivenModel,
    destroyer: GivenModel,
    regular: GivenAmmunition,
    premium: GivenAmmunition,
    physics: GivenPhysics,
    bonuses: GivenBonuses,
    scoring: GivenScoring,
}

impl From<Given> for Config {
    fn from(given: Given) -> Self {
        let Given { format, table, .. } = given;
        Self {
            format,
            table,
            max_frames: given.max_frames.unwrap_or(5000),
            field: given.field.or_preset(FIELD),
            medium: given.medium.or_preset(table.model(Kind::Medium)),
            heavy: given.heavy.or_preset(table.model(Kind::Heavy)),
            destroyer: given.destroyer.or_preset(table.model(Kind::Destroyer)),
            regular: given.regular.or_preset(REGULAR),
            premium: given.premium.or_preset(PREMIUM),
            physics: given.physics.or_preset(PHYSICS),
            bonuses: given.bonuses.or_preset(BONUSES),
            scoring: given.scoring.or_preset(SCORING),
        }
    }
}

impl Default for Config {
    fn default() -> Self {
        Given::default().into()
    }
}

impl Config {
    /// The parameters of a type of tank.
    pub fn model(&self, kind: Kind) -> &Model {
        match kind {
            Kind::Medium => &self.medium,
            Kind::Heavy => &self.heavy,
            Kind::Destroyer => &self.destroyer,
        }
    }

    /// The parameters of a type of shell.
    pub fn ammunition(&self, kind: ShellKind) -> &Ammunition {
        match kind {
            ShellKind::Regular => &self.regular,
            ShellKind::Premium => &self.premium,
        }
    }

    pub(super) fn check(&self) -> Result<(), ConfigError> {
        check_range("max_frames", self.max_frames, 1..=1_000_000)?;
        self.field.check("field")?;
        let room = self.field.width.min(self.field.height) / 2;
        if self.field.start_radius > room {
            return Err(ConfigError::new(
                "field.start_radius",
                format!("the start must lie in the field, so at most {room}"),
            ));
        }
        self.medium.check("medium")?;
        self.heavy.check("heavy")?;
        self.destroyer.check("destroyer")?;
        self.regular.check("regular")?;
        self.premium.check("premium")?;
        self.physics.check("physics")?;
        self.bonuses.check("bonuses")?;
        self.scoring.check("scoring")
    }
}

impl Format {
    /// How many seats play.
    pub const fn players(self) -> u8 {
        6 / self.team_size()
    }

    /// How many tanks each seat has.
    pub const fn team_size(self) -> u8 {
        match self {
            Self::SixOfOne => 1,
            Self::ThreeOfTwo => 2,
            Self::TwoOfThree => 3,
        }
    }
}
