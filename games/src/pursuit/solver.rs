//! The game of two cars, solved backwards from the capture, a row of positions at a time.
//!
//! The map is turned so that the first car faces north. A position is then the second car's heading
//! and each car's offset from the evader. The second car's offsets are a [`Bitboard`], so every
//! move is a shift, or a shift and a turn. Pass `k` finds the positions that the police win
//! within `k` moves:
//!
//! - with the evader to move, they win if it is caught, or if they win after each of its four steps;
//! - with the police to move, they win if any move leads to such a position, or if one car wins alone.
//!
//! A car that is over `radius` away has no position, so play that needs it there is not found.

use std::ops::{BitAnd, BitOr, Range};

use super::bitboard::Bitboard;
use super::{Car, Heading, Point, Turn};

/// A move count that means that no capture has been found.
const UNKNOWN: u8 = u8::MAX;
/// All offsets are relative to the evader, so the evader is at the origin.
const EVADER_PLACE: Point = Point(0, 0);
const NO_SHIFT: Point = Point(0, 0);

pub struct Solver {
    radius: i32,
    /// Whether a car stays parked while the evader is outside its zone.
    waits: bool,
    /// The positions that the police win, with the police to move. It holds a bitboard's rows for
    /// each heading of the second car, and each offset of the first.
    wins_police_to_move: Vec<u64>,
    /// The positions that the evader loses, with the evader to move. It is laid out like
    /// `wins_police_to_move`.
    wins_evader_to_move: Vec<u64>,
    /// For each bit of `wins_police_to_move`, the pass that set it. That is the position's value.
    moves: Vec<u8>,
    pass: u8,
    /// The next piece of work is this phase, for this heading of the second car.
    phase: Phase,
    heading: Heading,
    /// Whether this pass has added to `wins_police_to_move`.
    has_grown: bool,
}

/// The two halves of a pass, in order.
#[derive(Clone, Copy)]
enum Phase {
    FindLost,
    FindWon,
}

/// The value of every position of two cars.
pub struct Table {
    radius: i32,
    moves: Vec<u8>,
}

impl Table {
    /// The moves to a capture, with the police to move.
    pub fn moves_to_catch(&self, first: Car, second: Car, evader: Point) -> Option<u8> {
        let index =
            |car: Car| (car.position - evader).facing(first.heading).index_within(self.radius);
        let heading = second.heading.relative_to(first.heading);
        let area = side(self.radius).pow(2);
        let moves = self.moves[(heading as usize * area + index(first)?) * area + index(second)?];
        if moves == UNKNOWN { None } else { Some(moves) }
    }
}

impl Solver {
    pub fn new(radius: i32, waits: bool) -> Self {
        let words = 4 * side(radius).pow(3);
        Self {
            radius,
            waits,
            wins_police_to_move: vec![0; words],
            wins_evader_to_move: vec![0; words],
            moves: vec![UNKNOWN; words * side(radius)],
            pass: 0,
            // Pass 0 only marks the captures, so it needs no lost positions.
            phase: Phase::FindWon,
            heading: Heading::North,
            has_grown: false,
        }
    }

    /// Processes about `words` words, and returns the table if that completes it.
    pub fn work(&mut self, words: usize) -> Option<Table> {
        let words_per_heading = self.wins_police_to_move.len() / 4;
        for _ in 0..words.div_ceil(words_per_heading) {
            match self.phase {
                Phase::FindLost => self.find_lost(self.heading),
                Phase::FindWon => self.find_won(self.heading),
            }
            let is_solved = self.advance();
            if is_solved {
                return Some(Table { radius: self.radius, moves: std::mem::take(&mut self.moves) });
            }
        }
        None
    }

    /// Moves on to the next heading, phase or pass. Returns `true` once the game is solved.
    fn advance(&mut self) -> bool {
        self.heading = self.heading.turned(1);
        if self.heading != Heading::North {
            return false;
        }
        match self.phase {
            Phase::FindLost => {
                self.phase = Phase::FindWon;
                false
            }
            Phase::FindWon => {
                self.phase = Phase::FindLost;
                self.pass += 1;
                let has_grown = std::mem::take(&mut self.has_grown);
                !has_grown || self.pass == UNKNOWN
            }
        }
    }

    /// The estimated progress. The number of passes is not known until the last.
    pub fn percent(&self) -> u8 {
        (i32::from(self.pass) * 100 / (3 * self.radius)).min(99) as u8
    }

    /// Updates `wins_evader_to_move` for one heading of the second car.
    fn find_lost(&mut self, heading: Heading) {
        let all = Bitboard::of(self.radius, |_| true);
        let caught_by_second = Bitboard::of(self.radius, |second| second.reach() <= 1);
        for first in Point::all_within(self.radius) {
            let mut board = all;
            let is_caught_by_first = first.reach() <= 1;
            if !is_caught_by_first {
                for step in Heading::ALL {
                    // When the evader steps one way, both cars' offsets move the other way.
                    let shift = step.step() * -1;
                    board.combine(
                        &self.wins_police_to_move[self.rows(heading, first + shift)],
                        shift,
                        u64::bitand,
                    );
                }
                board.combine(caught_by_second.rows(), NO_SHIFT, u64::bitor);
            }
            let rows = self.rows(heading, first);
            self.wins_evader_to_move[rows].copy_from_slice(board.rows());
        }
    }

    /// Updates `wins_police_to_move` for one heading of the second car.
    fn find_won(&mut self, heading: Heading) {
        let pass = self.pass;
        let second_alone = |position| Car { position, heading }.moves_to_catch(EVADER_PLACE);
        let is_in_time = |value: Option<u8>| value.is_some_and(|moves| moves <= pass);
        let all = Bitboard::of(self.radius, |_| true);
        let second_wins = Bitboard::of(self.radius, |second| is_in_time(second_alone(second)));
        let second_in_zone = Bitboard::of(self.radius, |second| second_alone(second).is_some());

        for position in Point::all_within(self.radius) {
            let first = Car { position, heading: Heading::North };
            let first_alone = first.moves_to_catch(EVADER_PLACE);
            if is_in_time(first_alone) {
                self.record(heading, position, &all);
                continue;
            }
            let first_is_parked = self.waits && first_alone.is_none();
            let driving = [first.after(Turn::Right), first.after(Turn::Straight)];
            let firsts: &[Car] = if first_is_parked { &[first] } else { &driving };
            let drive = |car: Car| Turn::ALL.map(|turn| car.after(turn));
            let mut board = self.leading_to_lost(firsts, heading, drive);
            if self.waits {
                // The second car drives where the evader is in its zone, and is parked elsewhere.
                let mut parked = self.leading_to_lost(firsts, heading, |car| [car]);
                parked.combine(second_in_zone.rows(), NO_SHIFT, |word, drives| word & !drives);
                board.combine(second_in_zone.rows(), NO_SHIFT, u64::bitand);
                board.combine(parked.rows(), NO_SHIFT, u64::bitor);
            }
            board.combine(second_wins.rows(), NO_SHIFT, u64::bitor);
            self.record(heading, position, &board);
        }
    }

    /// The second car's offsets from which one of its `moves` leaves the evader lost.
    ///
    /// `firsts` holds the first car after each of its own moves. A car that has turned must come
    /// first in the list, because the whole bitboard is rotated back after it.
    fn leading_to_lost<const COUNT: usize>(
        &self,
        firsts: &[Car],
        heading: Heading,
        moves: impl Fn(Car) -> [Car; COUNT],
    ) -> Bitboard {
        let mut board = Bitboard::empty(self.radius);
        for first in firsts {
            // The second car starts from the origin, so where it ends is its shift.
            let second = Car { position: Point(0, 0), heading: heading.relative_to(first.heading) };
            for moved in moves(second) {
                let rows = self.rows(moved.heading, first.position.facing(first.heading));
                board.combine(&self.wins_evader_to_move[rows], moved.position, u64::bitor);
            }
            if first.heading == Heading::East {
                board.turn_right();
            }
        }
        board
    }

    /// Stores won positions, and gives each new one this pass as its value.
    fn record(&mut self, heading: Heading, first: Point, board: &Bitboard) {
        for (index, &bits) in self.rows(heading, first).zip(board.rows()) {
            let mut new_bits = bits & !self.wins_police_to_move[index];
            self.wins_police_to_move[index] = bits;
            while new_bits != 0 {
                let column = new_bits.trailing_zeros() as usize;
                self.moves[index * side(self.radius) + column] = self.pass;
                self.has_grown = true;
                new_bits &= new_bits - 1; // Clears the lowest bit.
            }
        }
    }

    /// The range of a bitboard's rows in `wins_police_to_move` and `wins_evader_to_move`. It is
    /// empty if the first car is outside the radius.
    fn rows(&self, heading: Heading, first: Point) -> Range<usize> {
        let Some(first_index) = first.index_within(self.radius) else { return 0..0 };
        let side = side(self.radius);
        let start = (heading as usize * side * side + first_index) * side;
        start..start + side
    }
}

/// The crossings along one side of the square within `radius`.
fn side(radius: i32) -> usize {
    2 * radius as usize + 1
}
