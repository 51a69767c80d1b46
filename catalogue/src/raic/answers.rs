//! Reads what a bot sends.

use bitstep_core::Fixed;
use bitstep_games::tanks::{Fire, Kind, Move};

use super::{MOVES, TANK_TYPES, TOKEN};

/// In bytes; the contest's have 16.
const TOKEN_LIMIT: usize = 1024;

pub enum Stop {
    /// The message is not whole yet.
    Short,
    Broken(String),
}

/// The bytes that are left.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn token(&mut self) -> Result<&'a [u8], Stop> {
        let length = self.start(TOKEN)?;
        let length = usize::try_from(length)
            .ok()
            .filter(|it| *it <= TOKEN_LIMIT)
            .ok_or_else(|| Stop::Broken(format!("a token of {length} bytes")))?;
        self.0.split_off(..length).ok_or(Stop::Short)
    }

    pub fn tank_types(&mut self, team_size: u8) -> Result<Vec<Kind>, Stop> {
        self.list(TANK_TYPES, team_size, |reader| match reader.take()? {
            [0] => Ok(Kind::Medium),
            [1] => Ok(Kind::Heavy),
            [2] => Ok(Kind::Destroyer),
            [other] => Err(Stop::Broken(format!("tank type {}", other as i8))),
        })
    }

    pub fn moves(&mut self, team_size: u8) -> Result<Vec<Move>, Stop> {
        self.list(MOVES, team_size, |reader| {
            if reader.take()? != [1] {
                return Ok(Move::default());
            }
            let (tracks, turret) = ([reader.number()?, reader.number()?], reader.number()?);
            let fire = match reader.take()? {
                [0 | 0xff] => Fire::None,
                [1] => Fire::Regular,
                [2] => Fire::Premium,
                [3] => Fire::PremiumPreferred,
                [other] => return Err(Stop::Broken(format!("fire type {}", other as i8))),
            };
            Ok(Move::new(tracks, turret, fire))
        })
    }

    fn list<T>(
        &mut self,
        message: u8,
        team_size: u8,
        item: impl Fn(&mut Self) -> Result<T, Stop>,
    ) -> Result<Vec<T>, Stop> {
        match self.start(message)? {
            count if count == i32::from(team_size) => (0..count).map(|_| item(self)).collect(),
            count => Err(Stop::Broken(format!("an array of {count} for a team of {team_size}"))),
        }
    }

    /// Each message from a bot starts with its kind and a count.
    fn start(&mut self, message: u8) -> Result<i32, Stop> {
        match self.take()? {
            [kind] if kind == message => Ok(i32::from_le_bytes(self.take()?)),
            [kind] => Err(Stop::Broken(format!("message {kind}, where {message} was due"))),
        }
    }

    /// Real bots send turns of 1e20. NaN counts as 0.
    fn number(&mut self) -> Result<Fixed, Stop> {
        Ok(Fixed::from_f64(f64::from_le_bytes(self.take()?).clamp(-1.0, 1.0)).unwrap_or_default())
    }

    fn take<const COUNT: usize>(&mut self) -> Result<[u8; COUNT], Stop> {
        let (taken, rest) = self.0.split_first_chunk().ok_or(Stop::Short)?;
        self.0 = rest;
        Ok(*taken)
    }
}
