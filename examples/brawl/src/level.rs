//! A level, as a picture in text: one letter for each tile, with the sea under the last line.

use bitstep_core::{ConfigError, Fixed, Vec2};

/// The files that are built in, by their names in a config.
const FILES: [(&str, &str); 2] = [
    ("islands", include_str!("../levels/islands.txt")),
    ("quarry", include_str!("../levels/quarry.txt")),
];
/// In tiles.
const LONGEST_SIDE: usize = 100;
const LONGEST_BRIDGE: i32 = 20;
/// The most tiles that are not air, earth or stone.
const MOST_THINGS: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Air,
    /// It crumbles when it is shot, and grows back.
    Earth,
    Stone,
    SlopeUp,
    SlopeDown,
    Ledge,
    Bridge,
    /// A platform goes to and fro along a row of these.
    Track,
    /// A platform goes up and down a column of these.
    Shaft,
    Crate,
    Barrel,
    Pickup,
    Start,
}

const LETTERS: [(char, Tile); 14] = [
    ('.', Tile::Air),
    (' ', Tile::Air),
    ('#', Tile::Earth),
    ('X', Tile::Stone),
    ('/', Tile::SlopeUp),
    ('\\', Tile::SlopeDown),
    ('-', Tile::Ledge),
    ('~', Tile::Bridge),
    ('=', Tile::Track),
    ('|', Tile::Shaft),
    ('c', Tile::Crate),
    ('b', Tile::Barrel),
    ('?', Tile::Pickup),
    ('s', Tile::Start),
];

#[derive(Clone, Debug)]
pub struct Level {
    /// From the bottom up. A row may be shorter than the level is wide.
    rows: Vec<Vec<Tile>>,
    pub width: i32,
    pub height: i32,
}

impl Level {
    pub(crate) fn built_in(name: &str) -> Result<Self, ConfigError> {
        let Some((name, text)) = FILES.iter().find(|file| file.0.eq_ignore_ascii_case(name.trim()))
        else {
            let names = FILES.map(|(name, _)| name).join(", ");
            return Err(ConfigError::new(
                "level",
                format!("there is no {name:?}; there are {names}"),
            ));
        };
        Self::parse(text)
            .map_err(|cause| ConfigError::new("level", format!("levels/{name}.txt: {cause}")))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut rows = Vec::new();
        for (index, line) in text.trim_start_matches('\u{feff}').trim_end().lines().enumerate() {
            if index >= LONGEST_SIDE || line.trim_end().chars().count() > LONGEST_SIDE {
                return Err(format!(
                    "line {}: a level has at most {LONGEST_SIDE} tiles each way",
                    index + 1
                ));
            }
            rows.push(parse_row(line).map_err(|cause| format!("line {}, {cause}", index + 1))?);
        }
        rows.reverse();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0) as i32;
        let level = Self { width, height: rows.len() as i32, rows };
        level.check()?;
        Ok(level)
    }

    fn check(&self) -> Result<(), String> {
        if self.find(Tile::Start).next().is_none() {
            return Err("it has no `s`, where a fighter starts".to_owned());
        }
        let is_thing = |tile: &&Tile| !matches!(tile, Tile::Air | Tile::Earth | Tile::Stone);
        if self.rows.iter().flatten().filter(is_thing).count() > MOST_THINGS {
            return Err(format!(
                "it has over {MOST_THINGS} tiles that are not air, earth or stone"
            ));
        }
        for [[first, row], [last, _]] in self.runs(Tile::Bridge, [1, 0]) {
            if !(2..=LONGEST_BRIDGE).contains(&(last - first + 1)) {
                let line = self.height - row;
                return Err(format!("line {line}: a bridge is 2 to {LONGEST_BRIDGE} tiles long"));
            }
        }
        Ok(())
    }

    /// Outside the level there is air.
    pub fn tile(&self, [column, row]: [i32; 2]) -> Tile {
        let tile = self.rows.get(row as usize).and_then(|row| row.get(column as usize));
        tile.copied().unwrap_or(Tile::Air)
    }

    /// The column and row of each tile of this kind.
    pub fn find(&self, tile: Tile) -> impl Iterator<Item = [i32; 2]> {
        let places =
            (0..self.height).flat_map(|row| (0..self.width).map(move |column| [column, row]));
        places.filter(move |place| self.tile(*place) == tile)
    }

    /// The first and last place of each unbroken line of such tiles, in the direction of `[right, up]`.
    pub fn runs(&self, tile: Tile, [right, up]: [i32; 2]) -> Vec<[[i32; 2]; 2]> {
        let mut runs = Vec::new();
        for first in self.find(tile) {
            if self.tile([first[0] - right, first[1] - up]) != tile {
                let mut last = first;
                while self.tile([last[0] + right, last[1] + up]) == tile {
                    last = [last[0] + right, last[1] + up];
                }
                runs.push([first, last]);
            }
        }
        runs
    }

    /// Whether a point is in the sea, or too far out ever to come back.
    pub fn is_out(&self, at: Vec2) -> bool {
        let margin = 15;
        let is_over_level = (Fixed::int(-margin)..Fixed::int(self.width + margin)).contains(&at.x);
        !is_over_level || at.y < -Fixed::ONE || at.y > Fixed::int(self.height + 10 * margin)
    }
}

fn parse_row(line: &str) -> Result<Vec<Tile>, String> {
    let parse_tile = |(index, letter): (usize, char)| {
        let known = LETTERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&letter));
        known.map(|(_, tile)| *tile).ok_or(format!("column {}: no tile is {letter:?}", index + 1))
    };
    line.trim_end().chars().enumerate().map(parse_tile).collect()
}

/// The middle of a tile.
pub fn centre_of([column, row]: [i32; 2]) -> Vec2 {
    Vec2::new(Fixed::int(2 * column + 1), Fixed::int(2 * row + 1)) / 2
}
