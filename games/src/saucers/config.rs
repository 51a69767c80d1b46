//! The config, its defaults and its limits.

use bitstep_core::physics::NearPairs;
use bitstep_core::{ConfigError, Fixed, Vec2, check_range};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::constants::DIAMETER;
use super::{Saucer, Status};

/// The config of flying saucers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
// `remote` makes the derived code inherent functions, which the trait impls below call.
#[serde(remote = "Self", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    team_size: Option<u16>,
    /// The seats of each team, among whom its saucers are dealt. It is left out at 1, which keeps the
    /// digest of a race for two.
    #[serde(skip_serializing_if = "is_one")]
    pub pilots: u8,
    /// The track's width, in metres.
    pub track_width: Fixed,
    /// How far along the track a random start reaches.
    pub start_depth: Fixed,
    /// What each tank holds at the start, in cm³.
    pub fuel: Fixed,
    /// The length of a frame, in milliseconds.
    pub step_ms: u16,
    /// The speed at the start, straight ahead.
    pub start_speed: Fixed,
    /// The constant part of drag, in newtons.
    pub c1: Fixed,
    /// The drag per square of speed.
    pub c2: Fixed,
    /// The thrust per cm³/s of flow.
    pub c4: Fixed,
    /// A saucer's mass.
    pub mass: Fixed,
    /// How far a wake reaches, from centre to centre.
    pub wake_reach: Fixed,
    max_frames: Option<u32>,
    /// An explicit start, which replaces the random one unless this list is empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub saucers: Vec<Start>,
}

/// One saucer of an explicit start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// The saucer's team: 0 or 1.
    pub team: u8,
    /// The saucer's centre.
    pub position: Vec2,
    /// By default, `start_speed` straight ahead.
    pub velocity: Option<Vec2>,
    /// By default, the config's `fuel`.
    pub fuel: Option<Fixed>,
}

/// The grid of touching saucers that fits in one team's part of the start.
pub(super) struct Lattice {
    pub columns: u64,
    pub rows: u64,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            team_size: None,
            pilots: 1,
            track_width: Fixed::int(40),
            start_depth: Fixed::int(25),
            fuel: Fixed::int(10),
            step_ms: 50,
            start_speed: Fixed::int(4),
            c1: Fixed::ratio(625, 1000),
            c2: Fixed::ratio(25, 1000),
            c4: Fixed::ratio(3125, 1000),
            mass: Fixed::ONE,
            wake_reach: Fixed::int(7),
            max_frames: None,
            saucers: Vec::new(),
        }
    }
}

fn is_one(count: &u8) -> bool {
    *count == 1
}

/// Defaults that follow from other keys are written out, so that replays and bots see them.
impl Serialize for Config {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let filled = |start: &Start| {
            let saucer = self.saucer_from(start);
            Start { velocity: Some(saucer.velocity), fuel: Some(saucer.fuel), ..*start }
        };
        let saucers = self.saucers.iter().map(filled).collect();
        let (team_size, max_frames) = (Some(self.team_size()), Some(self.max_frames()));
        let explicit = Self { team_size, max_frames, saucers, ..*self };
        Self::serialize(&explicit, serializer)
    }
}

impl<'de> Deserialize<'de> for Config {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

// With these limits and those on the forces, no saucer exceeds 1,600 m/s or flies for over a day,
// so neither its drag nor its position can overflow.
const LARGEST_TEAM: u16 = 2048;
const MOST_PILOTS: u8 = 32;
const MOST_FUEL: Fixed = Fixed::int(15);
const MOST_START_SPEED: Fixed = Fixed::int(100);
const LONGEST_SIDE: Fixed = Fixed::int(1_000_000);
const MINUTE_MS: u32 = 60_000;
/// How far starting saucers may overlap, as touching positions are typed to only a few decimals.
const SLOP: Fixed = Fixed::ratio(1, 100);

impl Config {
    /// The saucers in each team of a random start. The default is 8, or one for each pilot of a larger crew.
    pub fn team_size(&self) -> u16 {
        self.team_size.unwrap_or(self.pilots.max(8).into())
    }

    /// The frame at which the race ends. Saucers that are still flying then do not score. The
    /// default is ten minutes' worth.
    pub fn max_frames(&self) -> u32 {
        self.max_frames.unwrap_or(10 * MINUTE_MS / u32::from(self.step_ms.max(1)))
    }

    pub(super) fn team_sizes(&self) -> [usize; 2] {
        let given = |team| self.saucers.iter().filter(|start| start.team == team).count();
        if self.saucers.is_empty() { [self.team_size().into(); 2] } else { [0, 1].map(given) }
    }

    /// The saucer that a start describes, with the defaults filled in.
    pub(super) fn saucer_from(&self, start: &Start) -> Saucer {
        Saucer {
            team: start.team,
            position: start.position,
            velocity: start.velocity.unwrap_or(Vec2::X * self.start_speed),
            fuel: start.fuel.unwrap_or(self.fuel),
            status: Status::Flying,
            cause: None,
            flow: Fixed::ZERO,
        }
    }

    pub(super) fn lattice(&self) -> Lattice {
        let saucers_along = |side: Fixed| (side.to_bits() / DIAMETER.to_bits()) as u64;
        Lattice {
            columns: saucers_along(self.start_depth),
            rows: saucers_along(self.track_width / 2),
        }
    }

    pub(super) fn is_on_track(&self, position: Vec2) -> bool {
        position.x >= Fixed::ZERO && position.y.abs() <= self.track_width / 2
    }

    pub(super) fn check(&self) -> Result<(), ConfigError> {
        check_range("pilots", self.pilots, 1..=MOST_PILOTS)?;
        check_range("team_size", self.team_size(), 1..=LARGEST_TEAM)?;
        let smaller = self.team_sizes().into_iter().min().unwrap_or_default();
        if self.pilots > 1 && smaller < usize::from(self.pilots) {
            let problem = format!("{} need a saucer each, and a team has {smaller}", self.pilots);
            return Err(ConfigError::new("pilots", problem));
        }
        check_range("track_width", self.track_width, DIAMETER * 2..=LONGEST_SIDE)?;
        check_range("start_depth", self.start_depth, DIAMETER..=LONGEST_SIDE)?;
        check_range("fuel", self.fuel, Fixed::ZERO..=MOST_FUEL)?;
        check_range("step_ms", self.step_ms, 1..=1000)?;
        check_range("start_speed", self.start_speed, Fixed::ZERO..=MOST_START_SPEED)?;
        check_range("mass", self.mass, Fixed::ratio(1, 20)..=Fixed::int(1000))?;
        check_range("c1", self.c1, Fixed::ZERO..=self.mass * 100)?;
        check_range("c2", self.c2, Fixed::ZERO..=self.mass * 2)?;
        check_range("c4", self.c4, Fixed::ZERO..=self.mass * 100)?;
        check_range("wake_reach", self.wake_reach, Fixed::ZERO..=Fixed::int(50))?;
        let frames_in_a_day = 24 * 60 * MINUTE_MS / u32::from(self.step_ms);
        check_range("max_frames", self.max_frames(), 1..=frames_in_a_day)?;
        if self.saucers.is_empty() { self.check_room() } else { self.check_starts() }
    }

    fn check_room(&self) -> Result<(), ConfigError> {
        let size = self.team_size();
        let lattice = self.lattice();
        let room = lattice.columns * lattice.rows;
        if u64::from(size) <= room {
            return Ok(());
        }
        let advice = "raise `track_width` or `start_depth`";
        Err(ConfigError::new("team_size", format!("{size} do not fit where {room} do; {advice}")))
    }

    fn check_starts(&self) -> Result<(), ConfigError> {
        if self.team_sizes().into_iter().any(|size| size > usize::from(LARGEST_TEAM)) {
            return Err(ConfigError::new("saucers", format!("a team has over {LARGEST_TEAM}")));
        }
        for (index, start) in self.saucers.iter().enumerate() {
            let key = |name| format!("saucers[{index}].{name}");
            let saucer = self.saucer_from(start);
            let edge = self.track_width / 2;
            check_range(&key("team"), saucer.team, 0..=1)?;
            check_range(&key("position[0]"), saucer.position.x, Fixed::ZERO..=LONGEST_SIDE)?;
            check_range(&key("position[1]"), saucer.position.y, -edge..=edge)?;
            check_range(
                &key("velocity"),
                saucer.velocity.length(),
                Fixed::ZERO..=MOST_START_SPEED,
            )?;
            check_range(&key("fuel"), saucer.fuel, Fixed::ZERO..=MOST_FUEL)?;
        }
        self.check_overlaps()
    }

    fn check_overlaps(&self) -> Result<(), ConfigError> {
        let positions = (0..).zip(self.saucers.iter().map(|start| start.position));
        let mut near = NearPairs::default();
        if let Some((a, b)) = near.find(positions, DIAMETER - SLOP).first() {
            let problem = format!("it overlaps `saucers[{a}]`; centres must be 2 m apart");
            return Err(ConfigError::new(format!("saucers[{b}].position"), problem));
        }
        Ok(())
    }
}
