//! A tile map's parts: the edges between its solid and empty tiles.

use crate::bounds::Bounds;
use crate::math::Point;
use crate::part::{Neighbours, Part, PartId, Surface};
use crate::tile_map::TileMap;

impl TileMap {
    /// Visits the exposed edges of the solid tiles that overlap `area`.
    pub(crate) fn edges_within(
        &self,
        area: &Bounds,
        shape: usize,
        surface: Surface,
        mut visit: impl FnMut(&Part),
    ) {
        // Clockwise around a tile: each side's starting corner and direction.
        const SIDES: [([i32; 2], [i32; 2]); 4] =
            [([0, 1], [1, 0]), ([1, 1], [0, -1]), ([1, 0], [-1, 0]), ([0, 0], [0, 1])];
        for (column, row) in self.solid_within(area) {
            for (side, (start, [x, y])) in SIDES.into_iter().enumerate() {
                let is_solid = |ahead: i32, out: i32| {
                    self.is_solid(column + ahead * x - out * y, row + ahead * y + out * x)
                };
                if is_solid(0, 1) {
                    continue;
                }
                let along = Point::new(i64::from(x) << 30, i64::from(y) << 30);
                // A neighbour that continues straight, or forms a concave corner, counts as flat.
                let neighbour = |ahead: i32, if_exposed: Point| {
                    if is_solid(ahead, 0) || is_solid(ahead, 1) { along.left() } else { if_exposed }
                };
                let neighbours =
                    Neighbours { before: neighbour(-1, -along), after: neighbour(1, along) };
                let (from_column, from_row) = (column + start[0], row + start[1]);
                let ends = [
                    self.corner(from_column, from_row),
                    self.corner(from_column + x, from_row + y),
                ];
                let number = 4 * self.index(column, row).unwrap_or(0) + side;
                visit(&Part::edge(PartId::new(shape, number), ends, neighbours, surface));
            }
        }
    }
}
