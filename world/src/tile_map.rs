//! A grid of solid and empty squares. Only the edges between solid and empty tiles collide.

use bitstep_core::{ConfigError, Fixed, Shared, check_range};
use serde::{Deserialize, Serialize};

use crate::bounds::Bounds;
use crate::constants::BODY_REACH;
use crate::math::{Point, length_of};

/// In tiles. Each edge's index then fits 24 bits.
const LONGEST_SIDE: u16 = 2048;

/// A grid of squares, with the lower left corner of the first at its body's origin. Columns run
/// toward +x, and rows toward +y. Once it is in a world, [`BodyMut::set_tile`](crate::BodyMut::set_tile)
/// changes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TileMap {
    columns: u16,
    rows: u16,
    tile_size: Fixed,
    solid: Shared<Bits>,
}

/// A bit for each tile, row by row, from the lowest bit of each word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Bits(#[serde(with = "bitstep_core::bulk")] Vec<u32>);

impl TileMap {
    /// An empty map.
    ///
    /// # Errors
    /// Unless it has 1 to 2,048 tiles each way, of 0.01 to 100 m, and is at most 10 km across.
    pub fn new(columns: u16, rows: u16, tile_size: Fixed) -> Result<Self, ConfigError> {
        check_size(columns, rows, tile_size)?;
        let words = vec![0; word_count(columns, rows)];
        Ok(Self { columns, rows, tile_size, solid: Shared::new(Bits(words)) })
    }

    /// The number of columns and rows.
    pub fn size(&self) -> [u16; 2] {
        [self.columns, self.rows]
    }

    /// A tile's side, in metres.
    pub fn tile_size(&self) -> Fixed {
        self.tile_size
    }

    /// Whether a tile is solid; `false` outside the map.
    pub fn is_solid(&self, column: i32, row: i32) -> bool {
        let word_and_bit =
            self.index(column, row).and_then(|it| Some((self.solid.0.get(it / 32)?, it % 32)));
        word_and_bit.is_some_and(|(word, bit)| word >> bit & 1 == 1)
    }

    /// Makes a tile solid or empty. Does nothing outside the map.
    pub fn set(&mut self, column: i32, row: i32, is_solid: bool) {
        if let Some(index) = self.index(column, row)
            && self.is_solid(column, row) != is_solid
            && let Some(word) = Shared::make_mut(&mut self.solid).0.get_mut(index / 32)
        {
            *word ^= 1 << (index % 32);
        }
    }

    #[inline]
    pub(crate) fn index(&self, column: i32, row: i32) -> Option<usize> {
        let is_inside =
            (0..self.columns.into()).contains(&column) && (0..self.rows.into()).contains(&row);
        is_inside.then(|| row as usize * usize::from(self.columns) + column as usize)
    }

    /// Validates a deserialized map.
    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        check_size(self.columns, self.rows, self.tile_size)?;
        let count = word_count(self.columns, self.rows);
        check_range("solid", self.solid.0.len(), count..=count)
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds { least: Point::ZERO, most: self.corner(self.columns.into(), self.rows.into()) }
    }

    /// A tile's lower left corner.
    #[inline]
    pub(crate) fn corner(&self, column: i32, row: i32) -> Point {
        let size = length_of(self.tile_size);
        Point::new(i64::from(column) * size, i64::from(row) * size)
    }

    /// The column and the row of a point. Outside the map they are just past its border.
    #[inline]
    pub(crate) fn tile_at(&self, point: Point) -> [i32; 2] {
        let size = length_of(self.tile_size);
        [(point.x, self.columns), (point.y, self.rows)].map(|(length, count)| {
            if length < 0 { -1 } else { (length / size).min(count.into()) as i32 }
        })
    }

    pub(crate) fn is_solid_at(&self, point: Point) -> bool {
        let [column, row] = self.tile_at(point);
        self.is_solid(column, row)
    }

    /// The first and last column, and the first and last row, that a box overlaps.
    #[inline]
    pub(crate) fn tiles_within(&self, area: &Bounds) -> [(i32, i32); 2] {
        let ([left, bottom], [right, top]) = (self.tile_at(area.least), self.tile_at(area.most));
        [(left, right), (bottom, top)]
    }

    /// A bit for each of 32 tiles of a row, from the column `first`, which is at least -31.
    #[inline]
    pub(crate) fn row_bits(&self, first: i32, row: i32) -> u32 {
        let start = first.max(0);
        let Some(index) = self.index(start, row) else { return 0 };
        let word = |index: usize| u64::from(self.solid.0.get(index).copied().unwrap_or(0));
        let bits = (word(index / 32) | word(index / 32 + 1) << 32) >> (index % 32);
        let in_row = (1 << (i32::from(self.columns) - start).min(32)) - 1;
        ((bits & in_row) << (start - first)) as u32
    }
}

fn word_count(columns: u16, rows: u16) -> usize {
    (usize::from(columns) * usize::from(rows)).div_ceil(32)
}

fn check_size(columns: u16, rows: u16, tile_size: Fixed) -> Result<(), ConfigError> {
    check_range("columns", columns, 1..=LONGEST_SIDE)?;
    check_range("rows", rows, 1..=LONGEST_SIDE)?;
    let largest = (BODY_REACH / i32::from(columns.max(rows))).min(Fixed::int(100));
    check_range("tile_size", tile_size, Fixed::ratio(1, 100)..=largest)
}
