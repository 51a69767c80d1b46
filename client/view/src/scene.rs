//! What a view is given to draw.

use std::sync::LazyLock;
use std::time::Duration;

use bitstep_core::{Game, Intent};
use macroquad::math::{Rect, Vec2, vec2};

use crate::hints::Hints;

/// The smallest width and height of a touch target, in pixels.
pub const LEAST_TARGET: f32 = 44.0;

/// A moment of a match.
#[non_exhaustive]
pub struct Scene<'a, G: Game> {
    /// The rules and their config.
    pub game: &'a G,
    /// The newest state. Online it holds guesses, and may yet be corrected.
    pub current: &'a G::State,
    /// An earlier state, to interpolate from.
    pub previous: &'a G::State,
    /// Where this moment lies from `previous` (0) to `current` (1).
    pub blend: f32,
    /// The newest state that is final: the one to take a score from.
    pub settled: &'a G::State,
    /// Who sits where, and the area to draw in.
    pub stage: Stage<'a>,
}

/// The part of a [`Scene`] that is the same for every game.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Stage<'a> {
    /// The part of the window that the view may use.
    pub area: Rect,
    /// The players' names, by seat.
    pub names: &'a [String],
    /// The seats of the people at this window.
    pub people: &'a [u8],
    /// What the AIs on this machine have in mind, by seat, while the overlay is on.
    pub intents: &'a [(u8, Intent)],
    /// The seat from whose side to show the match.
    pub viewpoint: u8,
    /// The time since the window opened.
    pub now: Duration,
    /// The player's device and keys.
    pub hints: &'a Hints,
    /// Whether this is a picture in the menu, which may be tiny. Leave out scores and labels.
    pub is_picture: bool,
}

impl<'a> Stage<'a> {
    /// The scale for text and bars: about 1 in the default window.
    pub fn unit(&self) -> f32 {
        (self.area.h / 700.0).min(self.area.w / 440.0).clamp(0.6, 2.5)
    }

    /// For a match that is only watched.
    #[doc(hidden)]
    pub fn for_watching(area: Rect, names: &'a [String], now: Duration) -> Self {
        static NO_PLAYER: LazyLock<Hints> = LazyLock::new(Hints::default);
        Self {
            area,
            names,
            people: &[],
            intents: &[],
            viewpoint: 0,
            now,
            hints: &NO_PLAYER,
            is_picture: false,
        }
    }
}

/// Converts a fixed-point vector to floats, for drawing.
pub fn to_float(point: bitstep_core::Vec2) -> Vec2 {
    vec2(point.x.to_f32(), point.y.to_f32())
}

/// Converts to the nearest fixed-point vector, for an input. `None` if it is out of range.
pub fn to_fixed(point: Vec2) -> Option<bitstep_core::Vec2> {
    let [x, y] = [point.x, point.y].map(|part| bitstep_core::Fixed::from_f64(part.into()));
    Some(bitstep_core::Vec2::new(x?, y?))
}
