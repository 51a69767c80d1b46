//! A tile map's parts, which are made when they are needed.

use crate::bounds::Bounds;
use crate::hull::Hull;
use crate::math::Point;
use crate::part::{Neighbours, Part, PartId, Surface};
use crate::simd::set_bits;
use crate::tile_map::TileMap;

/// Clockwise around a tile from its top: each side's starting corner and direction.
const SIDES: [([i32; 2], [i32; 2]); 4] =
    [([0, 1], [1, 0]), ([1, 1], [0, -1]), ([1, 0], [-1, 0]), ([0, 0], [0, 1])];
/// How many tiles of a row are looked at together. One more on each side fits a word.
const RUN: i32 = 30;

/// The parts that stand for a map's tiles.
#[derive(Clone, Copy, PartialEq)]
pub enum Tiles {
    /// The edges between solid and empty tiles, which have no seams.
    Edges,
    /// Every solid tile, so that what is buried among them cannot pass to the next. A one-way map
    /// still has edges.
    Squares,
}

impl TileMap {
    /// Visits the parts of the solid tiles that overlap `area`, row by row.
    #[inline]
    pub(crate) fn parts_within(
        &self,
        area: &Bounds,
        tiles: Tiles,
        shape: usize,
        surface: Surface,
        mut visit: impl FnMut(&Part),
    ) {
        let [(left, right), (bottom, top)] = self.tiles_within(area);
        for row in bottom..top + 1 {
            for first in (left..right + 1).step_by(RUN as usize) {
                let around = self.row_bits(first - 1, row);
                let solid = around >> 1 & ((1 << (right + 1 - first).min(RUN)) - 1);
                if solid == 0 {
                    continue;
                }
                if tiles == Tiles::Squares && !surface.is_one_way {
                    for place in set_bits(solid) {
                        visit(&self.square([first + place as i32, row], shape, surface));
                    }
                    continue;
                }
                let [above, below] = [row + 1, row - 1].map(|row| self.row_bits(first, row));
                let covers = [above, around >> 2, below, around];
                for place in set_bits(solid & !(above & around >> 2 & below & around)) {
                    for side in (0..4).filter(|side| covers[*side] >> place & 1 == 0) {
                        visit(&self.edge([first + place as i32, row], side, shape, surface));
                    }
                }
            }
        }
    }

    pub(crate) fn edge_with(&self, id: PartId, surface: Surface) -> Part {
        let (tile, columns) = (id.edge() / 4, usize::from(self.size()[0]));
        let place = [tile % columns, tile / columns].map(|it| it as i32);
        self.edge(place, id.edge() % 4, id.shape(), surface)
    }

    /// The direction and the distance to each empty tile that shares a side with the tile at `point`.
    /// The nearest comes first, but any way that leaves the map comes last.
    pub(crate) fn ways_out(&self, point: Point) -> impl Iterator<Item = (Point, i64)> {
        let [column, row] = self.tile_at(point);
        let mut exits = SIDES.map(|(start, [x, y])| {
            let front = Point::new(i64::from(-y) << 30, i64::from(x) << 30);
            let distance = (self.corner(column + start[0], row + start[1]) - point).along(front);
            let leaves_map = self.index(column - y, row + x).is_none();
            (!self.is_solid(column - y, row + x)).then_some((leaves_map, distance, front))
        });
        exits.sort_by_key(|exit| exit.map(|(leaves_map, distance, _)| (leaves_map, distance)));
        exits.into_iter().flatten().map(|(_, distance, front)| (front, distance))
    }

    #[inline]
    pub(crate) fn square_id(&self, [column, row]: [i32; 2], shape: usize) -> PartId {
        PartId::new(shape, 4 * self.index(column, row).unwrap_or(0))
    }

    #[inline]
    fn square(&self, [column, row]: [i32; 2], shape: usize, surface: Surface) -> Part {
        let tile =
            Bounds { least: self.corner(column, row), most: self.corner(column + 1, row + 1) };
        let [offset, half] = tile.centre_and_half();
        let id = self.square_id([column, row], shape);
        Part { id, offset, hull: Hull::rectangle(half), neighbours: None, surface }
    }

    fn edge(&self, [column, row]: [i32; 2], side: usize, shape: usize, surface: Surface) -> Part {
        let (start, [x, y]) = SIDES[side];
        let is_solid = |ahead: i32, out: i32| {
            self.is_solid(column + ahead * x - out * y, row + ahead * y + out * x)
        };
        let along = Point::new(i64::from(x) << 30, i64::from(y) << 30);
        // A neighbour that continues straight, or forms a concave corner, counts as flat.
        let neighbour = |ahead: i32, if_exposed: Point| {
            if is_solid(ahead, 0) || is_solid(ahead, 1) { along.left() } else { if_exposed }
        };
        let neighbours = Neighbours { before: neighbour(-1, -along), after: neighbour(1, along) };
        let (from_column, from_row) = (column + start[0], row + start[1]);
        let ends = [self.corner(from_column, from_row), self.corner(from_column + x, from_row + y)];
        let number = 4 * self.index(column, row).unwrap_or(0) + side;
        Part::edge(PartId::new(shape, number), ends, neighbours, surface)
    }
}
