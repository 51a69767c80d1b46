//! The game of two cars, solved backwards from the capture, a row of positions at a time.
//!
//! The map is turned so that the first car faces north. A position is then the second car's heading
//! and each car's offset from the evader. The second car's offsets are a [`Sheet`], so every move is
//! a shift, or a shift and a turn. Round `k` finds the positions that are won within `k` moves:
//!
//! - with the evader to move, a position is lost if it is caught or all four steps are won;
//! - with the police to move, it is won if any move leads to a lost one, or if one car wins alone.
//!
//! A car that is over `radius` away has no position, so play that needs it there is not found.

use std::ops::{BitAnd, BitOr, Range};

use super::sheet::Sheet;
use super::{Car, Heading, Point, Turn};

const UNKNOWN: u8 = u8::MAX;
const HERE: Point = Point(0, 0);

pub struct Solver {
    radius: i32,
    waits: bool,
    /// A sheet's rows for each heading of the second car, and each offset of the first.
    won: Vec<u64>,
    lost: Vec<u64>,
    /// A byte for each bit of those.
    moves: Vec<u8>,
    round: u8,
    /// The heading that comes next: 0 to 3 for `lost`, and 4 to 7 for `won`.
    job: usize,
    has_grown: bool,
}

pub struct Table {
    radius: i32,
    moves: Vec<u8>,
}

impl Table {
    /// With the police to move.
    pub fn moves_to_catch(&self, first: Car, second: Car, evader: Point) -> Option<u8> {
        let index =
            |car: Car| (car.position - evader).facing(first.heading).index_within(self.radius);
        let (heading, area) =
            (second.heading.turned(4 - first.heading as usize), side(self.radius).pow(2));
        Some(self.moves[(heading as usize * area + index(first)?) * area + index(second)?])
            .filter(|&it| it != UNKNOWN)
    }
}

impl Solver {
    pub fn new(radius: i32, waits: bool) -> Self {
        let words = 4 * side(radius).pow(3);
        let (won, lost, moves) =
            (vec![0; words], vec![0; words], vec![UNKNOWN; words * side(radius)]);
        Self { radius, waits, won, lost, moves, round: 0, job: 4, has_grown: false }
    }

    /// Works through about so many words, and gives the table if that finishes it.
    pub fn work(&mut self, words: usize) -> Option<Table> {
        for _ in 0..words.div_ceil(self.won.len() / 4) {
            let heading = Heading::ALL[self.job % 4];
            if self.job < 4 {
                self.find_lost(heading)
            } else {
                self.find_won(heading)
            }
            self.job = (self.job + 1) % 8;
            if self.job == 0 {
                self.round += 1;
                if !std::mem::take(&mut self.has_grown) || self.round == UNKNOWN {
                    return Some(Table {
                        radius: self.radius,
                        moves: std::mem::take(&mut self.moves),
                    });
                }
            }
        }
        None
    }

    /// An estimate: the number of rounds is not known until the last.
    pub fn percent(&self) -> u8 {
        (i32::from(self.round) * 100 / (3 * self.radius)).min(99) as u8
    }

    fn find_lost(&mut self, heading: Heading) {
        let (all, caught) =
            (Sheet::of(self.radius, |_| true), Sheet::of(self.radius, |it| it.reach() <= 1));
        for first in Point::all_within(self.radius) {
            let mut sheet = all;
            if first.reach() > 1 {
                for step in Heading::ALL.map(|it| it.step() * -1) {
                    sheet.join(&self.won[self.rows(heading, first + step)], step, u64::bitand);
                }
                sheet.join(caught.rows(), HERE, u64::bitor);
            }
            let rows = self.rows(heading, first);
            self.lost[rows].copy_from_slice(sheet.rows());
        }
    }

    fn find_won(&mut self, heading: Heading) {
        let (radius, round) = (self.radius, self.round);
        let alone = |position, heading| Car { position, heading }.moves_to_catch(HERE);
        let second_wins =
            Sheet::of(radius, |it| alone(it, heading).is_some_and(|moves| moves <= round));
        let (all, in_zone) =
            (Sheet::of(radius, |_| true), Sheet::of(radius, |it| alone(it, heading).is_some()));
        for position in Point::all_within(radius) {
            let (first, value) =
                (Car { position, heading: Heading::North }, alone(position, Heading::North));
            if value.is_some_and(|moves| moves <= round) {
                self.record(heading, position, &all);
                continue;
            }
            let driving = [first.after(Turn::Right), first.after(Turn::Straight)];
            let firsts = if self.waits && value.is_none() { &[first][..] } else { &driving };
            let mut sheet =
                self.leading_to_lost(firsts, heading, |car| Turn::ALL.map(|turn| car.after(turn)));
            if self.waits {
                let mut parked = self.leading_to_lost(firsts, heading, |car| [car]);
                parked.join(in_zone.rows(), HERE, |word, drives| word & !drives);
                sheet.join(in_zone.rows(), HERE, u64::bitand);
                sheet.join(parked.rows(), HERE, u64::bitor);
            }
            sheet.join(second_wins.rows(), HERE, u64::bitor);
            self.record(heading, position, &sheet);
        }
    }

    /// The second car's offsets from which one of its `moves` leaves the evader lost, with the first
    /// car as one of `firsts`. One that has turned comes first, as the sheet is turned back after it.
    fn leading_to_lost<const COUNT: usize>(
        &self,
        firsts: &[Car],
        heading: Heading,
        moves: impl Fn(Car) -> [Car; COUNT],
    ) -> Sheet {
        let mut sheet = Sheet::empty(self.radius);
        for first in firsts {
            for second in
                moves(Car { position: HERE, heading: heading.turned(4 - first.heading as usize) })
            {
                let rows = self.rows(second.heading, first.position.facing(first.heading));
                sheet.join(&self.lost[rows], second.position, u64::bitor);
            }
            if first.heading == Heading::East {
                sheet.turn_right();
            }
        }
        sheet
    }

    fn record(&mut self, heading: Heading, first: Point, sheet: &Sheet) {
        for (index, bits) in self.rows(heading, first).zip(sheet.rows()) {
            let mut new = bits & !std::mem::replace(&mut self.won[index], *bits);
            while new != 0 {
                self.moves[index * side(self.radius) + new.trailing_zeros() as usize] = self.round;
                (new, self.has_grown) = (new & (new - 1), true);
            }
        }
    }

    /// Empty for a first car that is out of the radius.
    fn rows(&self, heading: Heading, first: Point) -> Range<usize> {
        let side = side(self.radius);
        let start =
            first.index_within(self.radius).map(|it| (heading as usize * side * side + it) * side);
        start.map_or(0..0, |start| start..start + side)
    }
}

fn side(radius: i32) -> usize {
    2 * radius as usize + 1
}
