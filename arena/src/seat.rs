use std::fmt;
use std::str::FromStr;

use bitstep_core::{Idle, Player, Rules, UnknownAi};

/// Who fills a seat, as typed after `--seat`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seat {
    /// `human`: the person at this window.
    Human,
    /// `ai` or `ai:NAME`: a built-in AI.
    Ai(Option<String>),
    /// `idle`: always the neutral input.
    Idle,
    /// `remote`: left for a guest.
    Remote,
}

/// Text that names no [`Seat`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a seat is human, ai, ai:NAME, idle or remote")]
pub struct UnknownSeat;

impl Seat {
    /// The player for this seat; `None` for a person or a guest, whose inputs come from elsewhere.
    pub fn player(
        &self,
        rules: &Rules,
        seat: u8,
        match_seed: u64,
    ) -> Result<Option<Box<dyn Player>>, UnknownAi> {
        match self {
            Self::Ai(name) => rules.ai(name.as_deref(), seat, match_seed).map(Some),
            Self::Idle => Ok(Some(Box::new(Idle(seat)))),
            Self::Human | Self::Remote => Ok(None),
        }
    }
}

impl FromStr for Seat {
    type Err = UnknownSeat;

    fn from_str(text: &str) -> Result<Self, UnknownSeat> {
        let text = text.to_lowercase();
        match text.split(':').map(str::trim).collect::<Vec<_>>()[..] {
            ["human"] => Ok(Self::Human),
            ["ai"] => Ok(Self::Ai(None)),
            ["ai", name] => Ok(Self::Ai(Some(name.to_owned()))),
            ["idle"] => Ok(Self::Idle),
            ["remote"] => Ok(Self::Remote),
            _ => Err(UnknownSeat),
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.write_str("human"),
            Self::Ai(None) => f.write_str("ai"),
            Self::Ai(Some(name)) => write!(f, "ai:{name}"),
            Self::Idle => f.write_str("idle"),
            Self::Remote => f.write_str("remote"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seat_is_read_in_any_case_and_with_stray_spaces() {
        assert_eq!(" AI: Classic ".parse(), Ok(Seat::Ai(Some("classic".to_owned()))));
        assert_eq!("Human".parse(), Ok(Seat::Human));
        assert_eq!("robot".parse::<Seat>(), Err(UnknownSeat));
    }
}
