//! Points sorted into cells, so that those near one another are found without a search.

use std::ops::Range;

use crate::{Fixed, Vec2};

/// Coordinates are taken without their lowest bits, so that no sum of them overflows.
const COARSE: u32 = 8;

/// It keeps its memory from one use to the next.
#[derive(Default)]
pub struct Grid {
    /// Each point's index and coarse coordinates, cell by cell and row by row.
    entries: Vec<(u32, [i64; 2])>,
    /// Where each cell's entries start. There is an empty cell on every side.
    starts: Vec<u32>,
    /// By point.
    cells: Vec<u32>,
    columns: usize,
    reach: i64,
}

fn coarse(point: Vec2) -> [i64; 2] {
    [point.x, point.y].map(|it| it.to_bits() >> COARSE)
}

impl Grid {
    /// Afterwards, points that are within `reach` along both axes are near. So may a few more be.
    pub fn fill(&mut self, points: impl ExactSizeIterator<Item = Vec2> + Clone, reach: Fixed) {
        let points = points.map(coarse);
        let widen = |(least, most): ([i64; 2], [i64; 2]), [x, y]: [i64; 2]| {
            ([least[0].min(x), least[1].min(y)], [most[0].max(x), most[1].max(y)])
        };
        let first = points.clone().next().unwrap_or_default();
        let (least, most) = points.clone().fold((first, first), widen);
        self.reach = (reach.to_bits().max(0) >> COARSE) + 2;
        // Cells are wider than the reach where that would make far more cells than points.
        let most_across = 2 * points.len().isqrt() as i64 + 1;
        let widths =
            [0, 1].map(|axis| self.reach.max((most[axis] - least[axis]) / most_across + 1) as u64);
        let place = |point: [i64; 2], axis: usize| {
            ((point[axis] - least[axis]) as u64 / widths[axis]) as usize + 1
        };
        self.columns = place(most, 0) + 2;

        self.starts.clear();
        self.starts.resize(self.columns * (place(most, 1) + 2) + 1, 0);
        self.cells.clear();
        self.cells
            .extend(points.clone().map(|it| (place(it, 1) * self.columns + place(it, 0)) as u32));
        self.cells.iter().for_each(|&cell| self.starts[cell as usize] += 1);
        self.starts.iter_mut().fold(0, |sum, count| {
            *count += sum;
            *count
        });
        self.entries.resize(self.cells.len(), (0, [0; 2]));
        for ((index, point), &cell) in (0..).zip(points).zip(&self.cells) {
            self.starts[cell as usize] -= 1;
            self.entries[self.starts[cell as usize] as usize] = (index, point);
        }
    }

    /// Each pair that is near, once, in no order that may be relied on.
    pub fn pairs(&self, found: &mut Vec<[u32; 2]>) {
        let mut count = 0;
        for (at, &(index, point)) in self.entries.iter().enumerate() {
            let cell = self.cells[index as usize] as usize;
            let rows = [at + 1..self.row(cell).end, self.row(cell + self.columns)];
            let room = count + rows[0].len() + rows[1].len();
            if found.len() < room {
                found.resize(2 * room, [0; 2]);
            }
            // Each is written, and kept only if it is near: a branch here could not be predicted.
            for &(other, place) in rows.into_iter().flat_map(|row| &self.entries[row]) {
                found[count] = [index, other];
                count += usize::from(self.are_near(point, place));
            }
        }
        found.truncate(count);
    }

    /// The others that were near a point when the grid was filled.
    pub fn near(&self, index: u32) -> impl Iterator<Item = u32> {
        let cell = self.cells[index as usize] as usize;
        let own =
            self.entries[self.row(cell)].iter().find(|it| it.0 == index).map_or([0; 2], |it| it.1);
        let rows = [cell - self.columns, cell, cell + self.columns]
            .into_iter()
            .flat_map(|it| &self.entries[self.row(it)]);
        rows.filter(move |&&(other, place)| other != index && self.are_near(own, place))
            .map(|it| it.0)
    }

    /// The entries of a cell, and of those to its left and right.
    fn row(&self, cell: usize) -> Range<usize> {
        self.starts[cell - 1] as usize..self.starts[cell + 2] as usize
    }

    fn are_near(&self, a: [i64; 2], b: [i64; 2]) -> bool {
        (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) <= self.reach
    }
}
