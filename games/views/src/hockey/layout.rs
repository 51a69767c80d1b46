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

/// In a wide area that is lower than this many pixels, as on a sideways phone, the table lies on its side.
const LOW_AREA: f32 = 420.0;

pub struct Layout {
    centre: Vec2,
    /// Pixels per metre.
    pub scale: f32,
    /// Turns table coordinates into the screen's, for this player's end.
    flip: Vec2,
    /// Whether the table lies on its side, with the near end on the left.
    pub is_turned: bool,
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
        let (length, is_turned) = (size.y, area.h < LOW_AREA && area.w > 1.8 * area.h);
        let size = if is_turned { vec2(size.y, size.x) } else { size };
        let framed = size + 2.0 * BORDER * length;
        let fit = |extra: Vec2| (area.size() / (framed + extra * length)).min_element();
        // The scoreboard goes wherever it leaves the table larger.
        let scale_beside = if is_turned { 0.0 } else { fit(vec2(2.0 * side, 0.0)) };
        let scale_above = fit(vec2(0.0, top));
        let scale = scale_beside.max(scale_above);
        let outer = framed * scale;
        let top_room = top * length * scale;

        let mut centre = area.center();
        let board = if scale_beside >= scale_above {
            let left = centre.x + outer.x / 2.0;
            let width = (area.right() - left).min(1.4 * side * length * scale);
            Board::Beside(Rect::new(left, centre.y - outer.y / 2.0, width, outer.y))
        } else {
            centre.y += top_room / 2.0;
            let corner = centre - outer / 2.0;
            Board::Above(Rect::new(corner.x, corner.y - top_room, outer.x, top_room))
        };
        let corner = centre - size * scale / 2.0;
        let surface = Rect::new(corner.x, corner.y, size.x * scale, size.y * scale);
        let flip = if viewpoint.is_multiple_of(2) { vec2(1.0, -1.0) } else { vec2(-1.0, 1.0) };
        Self { centre, scale, flip, is_turned, surface, board }
    }

    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.centre + self.turned(point * self.flip) * self.scale
    }

    pub fn to_table(&self, pixel: Vec2) -> Vec2 {
        self.to_table_direction(pixel - self.centre) / self.scale
    }

    pub fn to_table_direction(&self, on_screen: Vec2) -> Vec2 {
        self.flip * if self.is_turned { -on_screen.perp() } else { on_screen }
    }

    /// Turns an offset on an upright table into one on the screen.
    pub fn turned(&self, offset: Vec2) -> Vec2 {
        if self.is_turned { offset.perp() } else { offset }
    }

    /// The width and the length of the surface, in pixels.
    pub fn size(&self) -> Vec2 {
        self.turned(self.surface.size()).abs()
    }

    /// The direction of a seat's goal on the screen.
    pub fn toward_end(&self, seat: u8) -> Vec2 {
        self.turned(Vec2::Y * self.end_of(seat))
    }

    pub fn pixels(&self, metres: Fixed) -> f32 {
        metres.to_f32() * self.scale
    }

    /// 1 if a seat's goal is at the near end, and -1 if it is at the far end.
    pub fn end_of(&self, seat: u8) -> f32 {
        if seat.is_multiple_of(2) { -self.flip.y } else { self.flip.y }
    }

    /// A hundredth of the table's length: the unit for lines and text.
    pub fn unit(&self) -> f32 {
        self.size().y / 100.0
    }
}

#[test]
fn a_sideways_phone_turns_the_table_and_a_pixel_leads_back_to_its_place() {
    let config = Config::<2>::default();
    for (width, height, is_turned) in
        [(700.0, 292.0, true), (360.0, 652.0, false), (1280.0, 672.0, false)]
    {
        for seat in 0..2 {
            let layout = Layout::new(&config, Rect::new(0.0, 0.0, width, height), seat);
            let own_goal = vec2(0.1, if seat == 0 { -0.9 } else { 0.9 });
            let pixel = layout.to_screen(own_goal);
            assert!(layout.is_turned == is_turned && layout.size().x > 190.0);
            assert!(
                layout.surface.contains(pixel) && layout.to_table(pixel).distance(own_goal) < 1e-4
            );
            assert!((pixel - layout.surface.center()).dot(layout.toward_end(seat)) > 0.0);
        }
    }
}
