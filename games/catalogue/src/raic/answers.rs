//! Reads what a bot sends.

use bitstep_core::Fixed;
use bitstep_games::tanks::{Fire, Kind, Move};

use super::message::{MOVES, PRESENT, TANK_TYPES, TOKEN};

/// The longest token, in bytes. The contest's tokens have 16.
const TOKEN_LIMIT: usize = 1024;

pub enum ReadError {
    /// More bytes are needed.
    Incomplete,
    /// The message violates the protocol, for this reason.
    Broken(String),
}

pub struct Reader<'a> {
    /// The bytes that are left.
    pub rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn token(&mut self) -> Result<&'a [u8], ReadError> {
        let length = self.start(TOKEN)?;
        let length = usize::try_from(length)
            .ok()
            .filter(|&length| length <= TOKEN_LIMIT)
            .ok_or_else(|| ReadError::Broken(format!("a token of {length} bytes")))?;
        self.rest.split_off(..length).ok_or(ReadError::Incomplete)
    }

    pub fn tank_types(&mut self, team_size: u8) -> Result<Vec<Kind>, ReadError> {
        self.list(TANK_TYPES, team_size, |reader| match reader.take()? {
            [0] => Ok(Kind::Medium),
            [1] => Ok(Kind::Heavy),
            [2] => Ok(Kind::Destroyer),
            [other] => Err(ReadError::Broken(format!("tank type {}", other as i8))),
        })
    }

    pub fn moves(&mut self, team_size: u8) -> Result<Vec<Move>, ReadError> {
        self.list(MOVES, team_size, |reader| {
            if reader.take()? != [PRESENT] {
                return Ok(Move::default());
            }
            let tracks = [reader.number()?, reader.number()?];
            let turret = reader.number()?;
            let fire = match reader.take()? {
                [0 | 0xff] => Fire::None,
                [1] => Fire::Regular,
                [2] => Fire::Premium,
                [3] => Fire::PremiumPreferred,
                [other] => return Err(ReadError::Broken(format!("fire type {}", other as i8))),
            };
            Ok(Move::new(tracks, turret, fire))
        })
    }

    fn list<T>(
        &mut self,
        message: u8,
        team_size: u8,
        item: impl Fn(&mut Self) -> Result<T, ReadError>,
    ) -> Result<Vec<T>, ReadError> {
        let count = self.start(message)?;
        if count != i32::from(team_size) {
            return Err(ReadError::Broken(format!(
                "an array of {count} for a team of {team_size}"
            )));
        }
        (0..count).map(|_| item(self)).collect()
    }

    /// Each message from a bot starts with its kind and a count.
    fn start(&mut self, message: u8) -> Result<i32, ReadError> {
        match self.take()? {
            [kind] if kind == message => Ok(i32::from_le_bytes(self.take()?)),
            [kind] => Err(ReadError::Broken(format!("message {kind}, where {message} was due"))),
        }
    }

    /// Real bots send turns of 1e20. NaN counts as 0.
    fn number(&mut self) -> Result<Fixed, ReadError> {
        let number = f64::from_le_bytes(self.take()?);
        Ok(Fixed::from_f64(number.clamp(-1.0, 1.0)).unwrap_or_default())
    }

    fn take<const COUNT: usize>(&mut self) -> Result<[u8; COUNT], ReadError> {
        let (taken, rest) = self.rest.split_first_chunk().ok_or(ReadError::Incomplete)?;
        self.rest = rest;
        Ok(*taken)
    }
}
