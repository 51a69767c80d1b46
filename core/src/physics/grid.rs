//! A uniform grid of points, for finding neighbours quickly.

use std::ops::Range;

use crate::{Fixed, Vec2};

/// The number of low bits dropped from coordinates, so that their sums can't overflow.
const COARSE: u32 = 8;

/// Finds the neighbours of points, reusing its buffers between calls.
#[derive(Default)]
pub struct Grid {
    /// The points, cell by cell and row by row.
    entries: Vec<Entry>,
    /// The index of each cell's first entry. A border of empty cells surrounds the grid.
    starts: Vec<u32>,
    /// The cell of each point, by the point's index.
    cells: Vec<u32>,
    columns: usize,
    /// In coarse units.
    reach: i64,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    index: u32,
    point: CoarsePoint,
}

#[derive(Clone, Copy, Default)]
struct CoarsePoint {
    x: i64,
    y: i64,
}

impl CoarsePoint {
    #[inline]
    fn of(point: Vec2) -> Self {
        Self { x: point.x.to_bits() >> COARSE, y: point.y.to_bits() >> COARSE }
    }
}

/// How one axis is cut into cells.
struct Axis {
    least: i64,
    cell_width: u64,
}

impl Axis {
    fn new(least: i64, most: i64, reach: i64, point_count: usize) -> Self {
        // Widen the cells beyond the reach if there would otherwise be far more cells than points.
        let most_cells = 2 * point_count.isqrt() as i64 + 1;
        Self { least, cell_width: reach.max((most - least) / most_cells + 1) as u64 }
    }

    /// Counted from 1, as cell 0 is the empty border.
    #[inline]
    fn cell(&self, coordinate: i64) -> usize {
        ((coordinate - self.least) as u64 / self.cell_width) as usize + 1
    }
}

impl Grid {
    /// Rebuilds the grid. Points within `reach` along both axes count as near, and so may a few
    /// points that are slightly farther apart.
    pub fn fill(&mut self, points: impl ExactSizeIterator<Item = Vec2> + Clone, reach: Fixed) {
        let points = points.map(CoarsePoint::of);
        let mut least = points.clone().next().unwrap_or_default();
        let mut most = least;
        for point in points.clone() {
            least = CoarsePoint { x: least.x.min(point.x), y: least.y.min(point.y) };
            most = CoarsePoint { x: most.x.max(point.x), y: most.y.max(point.y) };
        }
        // The 2 makes up for the bits that were dropped.
        self.reach = (reach.to_bits().max(0) >> COARSE) + 2;
        let x_axis = Axis::new(least.x, most.x, self.reach, points.len());
        let y_axis = Axis::new(least.y, most.y, self.reach, points.len());
        let columns = x_axis.cell(most.x) + 2;
        let rows = y_axis.cell(most.y) + 2;

        let cell_of =
            |point: CoarsePoint| (y_axis.cell(point.y) * columns + x_axis.cell(point.x)) as u32;
        self.columns = columns;
        self.cells.clear();
        self.cells.extend(points.clone().map(cell_of));
        self.sort_by_cell(points, columns * rows);
    }

    /// A counting sort of the points into `entries`.
    fn sort_by_cell(&mut self, points: impl Iterator<Item = CoarsePoint>, cell_count: usize) {
        self.starts.clear();
        self.starts.resize(cell_count + 1, 0);
        for &cell in &self.cells {
            self.starts[cell as usize] += 1;
        }
        // Running totals give where each cell ends. Filling it from the back leaves where it starts.
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(self.cells.len(), Entry::default());
        for ((index, point), &cell) in (0..).zip(points).zip(&self.cells) {
            let start = &mut self.starts[cell as usize];
            *start -= 1;
            self.entries[*start as usize] = Entry { index, point };
        }
    }

    /// Writes each near pair to `found` once, in unspecified order.
    pub fn pairs(&self, found: &mut Vec<[u32; 2]>) {
        let mut count = 0;
        for (at, &Entry { index, point }) in self.entries.iter().enumerate() {
            let cell = self.cells[index as usize] as usize;
            // Searching only forward finds each pair once.
            let rest_of_row = at + 1..self.row(cell).end;
            let next_row = self.row(cell + self.columns);
            let room = count + rest_of_row.len() + next_row.len();
            if found.len() < room {
                found.resize(2 * room, [0; 2]);
            }
            // Write every candidate, but count it only if near: a branch here would be
            // unpredictable.
            for other in [rest_of_row, next_row].into_iter().flat_map(|row| &self.entries[row]) {
                found[count] = [index, other.index];
                count += usize::from(self.are_near(point, other.point));
            }
        }
        found.truncate(count);
    }

    /// The other points that were near point `index` when the grid was filled.
    pub fn near(&self, index: u32) -> impl Iterator<Item = u32> {
        let cell = self.cells[index as usize] as usize;
        let own_entry = self.entries[self.row(cell)].iter().find(|entry| entry.index == index);
        let point = own_entry.map(|entry| entry.point).unwrap_or_default();
        let middle_cells = [cell - self.columns, cell, cell + self.columns];
        let candidates =
            middle_cells.into_iter().flat_map(|middle| &self.entries[self.row(middle)]);
        candidates
            .filter(move |other| other.index != index && self.are_near(point, other.point))
            .map(|other| other.index)
    }

    /// The entries of a cell, and of those to its left and right.
    fn row(&self, cell: usize) -> Range<usize> {
        self.starts[cell - 1] as usize..self.starts[cell + 2] as usize
    }

    fn are_near(&self, a: CoarsePoint, b: CoarsePoint) -> bool {
        (a.x - b.x).abs().max((a.y - b.y).abs()) <= self.reach
    }
}
