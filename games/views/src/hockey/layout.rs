//! Where the table lies in the window.

use bitstep_core::Fixed;
use bitstep_games::hockey::Config;
use bitstep_view::{Rect, Vec2, to_float, vec2};

/// The space around the playing surface for the rail, as a share of the table's length.
const BORDER: f32 = 0.052;
/// The width that the scoreboard needs beside the table, as a share of the table's length.
const SIDE_ROOM: f32 = 0.3;
/// The scoreboard's height when it goes above the table.
const TOP_ROOM: f32 = 0.1;

pub struct Layout {
    centre: Vec2,
    /// Pixels per metre.
    pub scale: f32,
    /// Turns table coordinates into the screen's, for this player's end.
    flip: Vec2,
    /// The playing surface.
    pub surface: Rect,
    pub board: Board,
}

/// Where the scoreboard goes.
pub enum Board {
    Beside(Rect),
    Above(Rect),
}

impl Layout {
    pub fn new<const N: usize>(config: &Config<N>, area: Rect, viewpoint: u8) -> Self {
        Self::with_room(config, area, viewpoint, SIDE_ROOM, TOP_ROOM)
    }

    /// A layout with no space for a scoreboard.
    pub fn bare<const N: usize>(config: &Config<N>, area: Rect, viewpoint: u8) -> Self {
        Self::with_room(config, area, viewpoint, 0.0, 0.0)
    }

    fn with_room<const N: usize>(
        config: &Config<N>,
        area: Rect,
        viewpoint: u8,
        side: f32,
        top: f32,
    ) -> Self {
        let size = to_float(bitstep_core::Vec2::new(config.table_width, config.table_length));
        let framed = size + 2.0 * BORDER * size.y;
        let fit = |extra: Vec2| (area.size() / (framed + extra * size.y)).min_element();
        // The scoreboard goes wherever it leaves the table larger.
        let scale_beside = fit(vec2(2.0 * side, 0.0));
        let scale_above = fit(vec2(0.0, top));
        let scale = scale_beside.max(scale_above);
        let outer = framed * scale;
        let top_room = top * size.y * scale;

        let mut centre = area.center();
        let board = if scale_beside >= scale_above {
            let left = centre.x + outer.x / 2.0;
            let width = (area.right() - left).min(1.4 * side * size.y * scale);
            Board::Beside(Rect::new(left, centre.y - outer.y / 2.0, width, outer.y))
        } else {
            centre.y += top_room / 2.0;
            let corner = centre - outer / 2.0;
            Board::Above(Rect::new(corner.x, corner.y - top_room, outer.x, top_room))
        };
        let corner = centre - size * scale / 2.0;
        let surface = Rect::new(corner.x, corner.y, size.x * scale, size.y * scale);
        let flip = if viewpoint.is_multiple_of(2) { vec2(1.0, -1.0) } else { vec2(-1.0, 1.0) };
        Self { centre, scale, flip, surface, board }
    }

    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.centre + point * self.flip * self.scale
    }

    pub fn to_table(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.centre) * self.flip / self.scale
    }

    pub fn to_table_direction(&self, on_screen: Vec2) -> Vec2 {
        on_screen * self.flip
    }

    pub fn pixels(&self, metres: Fixed) -> f32 {
        metres.to_f32() * self.scale
    }

    /// On the screen, 1 if a seat's goal is at the bottom and -1 if it is at the top.
    pub fn end_of(&self, seat: u8) -> f32 {
        if seat.is_multiple_of(2) { -self.flip.y } else { self.flip.y }
    }

    /// A hundredth of the table's length: the unit for lines and text.
    pub fn unit(&self) -> f32 {
        self.surface.h / 100.0
    }
}
