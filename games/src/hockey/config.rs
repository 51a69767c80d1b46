//! The config of air hockey, its defaults and its limits.

use bitstep_core::{ConfigError, Fixed, Vec2, check_range};
use serde::{Deserialize, Serialize};

/// The config of air hockey. Lengths are in metres and speeds in metres a second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
// A plain `default` does not take a const parameter.
#[serde(default = "Config::default", deny_unknown_fields)]
#[non_exhaustive]
pub struct Config<const N: usize = 2> {
    /// The score that wins.
    pub goals_to_win: u16,
    /// The frame at which the match ends, and the score decides.
    pub max_frames: u32,
    /// The playing surface's width.
    pub table_width: Fixed,
    /// The playing surface's length, from goal to goal.
    pub table_length: Fixed,
    /// The rounding of the corners.
    pub corner_radius: Fixed,
    /// The distance between the posts.
    pub goal_width: Fixed,
    /// The puck's radius.
    pub puck_radius: Fixed,
    /// A mallet's radius.
    pub mallet_radius: Fixed,
    /// The share of its closing speed that the puck keeps off a wall.
    pub wall_restitution: Fixed,
    /// The share of its closing speed that the puck keeps off a mallet.
    pub mallet_restitution: Fixed,
    /// The share of the puck's sideways speed that a hit takes away.
    pub mallet_grip: Fixed,
    /// The share of its speed that the puck loses per second.
    pub puck_damping: Fixed,
    /// The fastest the puck goes.
    pub puck_top_speed: Fixed,
    /// The fastest a mallet goes.
    pub mallet_top_speed: Fixed,
    /// A mallet that closes on the puck no faster than this pushes it, with no bounce.
    pub push_speed: Fixed,
    /// The pause after a goal.
    pub pause_frames: u16,
    /// How long the puck may stay in one half.
    pub foul_frames: u32,
    /// For drills: the puck's start, which replaces the first serve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub puck: Option<Drill>,
}

/// The puck's start in a drill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drill {
    /// The puck's centre.
    pub position: Vec2,
    /// The puck's velocity.
    pub velocity: Vec2,
}

pub(super) const fn thousandths(count: i64) -> Fixed {
    Fixed::ratio(count, 1000)
}

impl<const N: usize> Default for Config<N> {
    fn default() -> Self {
        let [table_width, goal_width] =
            if N == 2 { [1038, 250] } else { [1500, 500] }.map(thousandths);
        Self {
            goals_to_win: 7,
            max_frames: 15 * 60 * 60,
            table_width,
            table_length: thousandths(1948),
            corner_radius: thousandths(140),
            goal_width,
            puck_radius: Fixed::ratio(3165, 100_000),
            mallet_radius: Fixed::ratio(4815, 100_000),
            wall_restitution: thousandths(790),
            mallet_restitution: thousandths(800),
            mallet_grip: thousandths(50),
            puck_damping: thousandths(300),
            puck_top_speed: Fixed::int(8),
            mallet_top_speed: Fixed::int(12),
            push_speed: thousandths(200),
            pause_frames: 75,
            foul_frames: 7 * 60,
            puck: None,
        }
    }
}

/// Over a month of play, and far from overflowing a frame counter.
const MAX_FRAMES: u32 = 200_000_000;
/// The highest top speed that a config may set, in metres a second.
const MAX_SPEED: Fixed = Fixed::int(50);

impl<const N: usize> Config<N> {
    pub(super) fn check(&self) -> Result<(), ConfigError> {
        check_range("goals_to_win", self.goals_to_win, 1..=u16::MAX)?;
        check_range("max_frames", self.max_frames, 1..=MAX_FRAMES)?;
        check_range("foul_frames", self.foul_frames, 1..=MAX_FRAMES)?;
        check_range("pause_frames", self.pause_frames, 1..=3600)?;
        for (key, share) in [
            ("wall_restitution", self.wall_restitution),
            ("mallet_restitution", self.mallet_restitution),
            ("mallet_grip", self.mallet_grip),
        ] {
            check_range(key, share, Fixed::ZERO..=Fixed::ONE)?;
        }
        check_range("puck_damping", self.puck_damping, Fixed::ZERO..=Fixed::int(10))?;
        check_range("puck_top_speed", self.puck_top_speed, thousandths(100)..=MAX_SPEED)?;
        check_range("mallet_top_speed", self.mallet_top_speed, thousandths(100)..=MAX_SPEED)?;
        check_range("push_speed", self.push_speed, Fixed::ZERO..=Fixed::ONE)?;
        self.check_sizes()?;
        if let Some(drill) = self.puck {
            self.check_drill(drill)?;
        }
        Ok(())
    }

    fn check_sizes(&self) -> Result<(), ConfigError> {
        check_range("table_width", self.table_width, thousandths(500)..=Fixed::int(10))?;
        check_range("table_length", self.table_length, Fixed::ONE..=Fixed::int(10))?;
        // Leaves room to serve clear of a side's mallets, wherever they stand.
        let radii = thousandths(5)..=self.table_length / if N == 2 { 16 } else { 36 };
        check_range("puck_radius", self.puck_radius, radii.clone())?;
        check_range("mallet_radius", self.mallet_radius, radii)?;
        // In a tighter corner a mallet would lock the puck in, not squeeze it out.
        let tightest = self.mallet_radius + self.puck_radius * 2;
        let roundest = self.table_width.min(self.table_length) * 2 / 5;
        check_range("corner_radius", self.corner_radius, tightest..=roundest)?;
        let narrowest = self.puck_radius * 2 + thousandths(1);
        let widest = self.table_width - self.corner_radius * 2;
        check_range("goal_width", self.goal_width, narrowest..=widest)
    }

    fn check_drill(&self, drill: Drill) -> Result<(), ConfigError> {
        let speed = drill.velocity.length();
        // A velocity typed to a few decimals may land just over the limit.
        if speed <= self.puck_top_speed + thousandths(10) {
            return Ok(());
        }
        let problem = format!("{speed:.2} is over `puck_top_speed`, {}", self.puck_top_speed);
        Err(ConfigError::new("puck.velocity", problem))
    }

    /// The distance between the centres of a mallet and the puck when they touch.
    pub fn reach(&self) -> Fixed {
        self.mallet_radius + self.puck_radius
    }
}
