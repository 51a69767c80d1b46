//! A picture of a state that needs no window.

use crate::{Fixed, Vec2};

/// Discs and thick lines in the game's own units, with y upward. Later ones cover earlier ones.
#[derive(Clone, Debug)]
pub struct Sketch {
    #[doc(hidden)]
    pub centre: Vec2,
    #[doc(hidden)]
    pub size: Vec2,
    /// Each stroke's ends, radius and colour.
    #[doc(hidden)]
    pub strokes: Vec<([Vec2; 2], Fixed, Ink)>,
}

/// A colour in a [`Sketch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ink {
    /// For the ground and its markings.
    Dim,
    /// For what belongs to nobody, such as a ball.
    Bright,
    /// The colour of a seat, or of a team.
    Side(u8),
}

impl Sketch {
    /// An empty picture of a rectangle. Its proportions must be the same throughout a match.
    pub fn new(centre: Vec2, size: Vec2) -> Self {
        Self { centre, size, strokes: Vec::new() }
    }

    /// Adds a disc.
    pub fn disc(&mut self, centre: Vec2, radius: Fixed, ink: Ink) {
        self.line([centre; 2], radius, ink);
    }

    /// Adds a line with round ends. `radius` is half its width.
    pub fn line(&mut self, ends: [Vec2; 2], radius: Fixed, ink: Ink) {
        self.strokes.push((ends, radius, ink));
    }
}
