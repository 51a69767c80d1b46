//! Who fills a seat, and the syntax of `--seat`.

use std::fmt;
use std::str::FromStr;

use bitstep_core::{Idle, Player, Rules, UnknownAi};

/// Who fills a seat, as typed after `--seat`.
///
/// ```
/// use bitstep_arena::Seat;
///
/// let seat: Seat = "cmd:python3 bots/keeper.py".parse()?;
/// assert_eq!(seat.label(), "keeper.py");
/// # Ok::<(), bitstep_arena::UnknownSeat>(())
/// ```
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
    /// `KIND:ARGUMENT`, such as `cmd:python3 bot.py`: an external bot.
    Bot {
        /// The protocol that the bot speaks.
        kind: String,
        /// Usually the bot's command line.
        argument: String,
    },
    /// `open` or `open:NAME`: in a room, a built-in AI that a drop-in player can replace.
    Open(Option<String>),
}

/// Text that names no [`Seat`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a seat is human, ai, ai:NAME, idle, remote, open, open:NAME or cmd:COMMAND")]
pub struct UnknownSeat;

impl Seat {
    /// The player for this seat; `None` for a person, a guest or an external bot, whose inputs come
    /// from elsewhere.
    ///
    /// # Errors
    ///
    /// If the game has no such AI.
    pub fn player(
        &self,
        rules: &Rules,
        seat: u8,
        match_seed: u64,
    ) -> Result<Option<Box<dyn Player>>, UnknownAi> {
        match self {
            Self::Ai(name) | Self::Open(name) => {
                rules.ai(name.as_deref(), seat, match_seed).map(Some)
            }
            Self::Idle => Ok(Some(Box::new(Idle(seat)))),
            Self::Human | Self::Remote | Self::Bot { .. } => Ok(None),
        }
    }

    /// A name to show to others. For a command, this is only a file name, without its folder.
    pub fn label(&self) -> String {
        match self {
            Self::Bot { argument, .. } => script_or_program(argument).to_owned(),
            _ => self.to_string(),
        }
    }
}

/// The file that best names a command line: its script if it has one, and otherwise its program.
fn script_or_program(line: &str) -> &str {
    let words = line.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
    let before_flags = words.take_while(|word| !word.starts_with("--"));
    let without_folders = before_flags.filter_map(|word| word.rsplit(['/', '\\']).next());
    // A word such as `KEY=value` sets a variable.
    let mut files = without_folders.filter(|name| !name.contains('='));
    let program = files.clone().next().unwrap_or("bot");
    // `python3.11` has a dot, but is not a script.
    let script = files.find(|name| name.contains('.') && !name.starts_with("python"));
    script.unwrap_or(program)
}

impl FromStr for Seat {
    type Err = UnknownSeat;

    fn from_str(text: &str) -> Result<Self, UnknownSeat> {
        if let Some((kind, argument)) = text.split_once(':') {
            let kind = kind.trim().to_lowercase();
            let argument = argument.trim().to_owned();
            if kind != "ai" && kind != "open" && !kind.is_empty() && !argument.is_empty() {
                return Ok(Self::Bot { kind, argument });
            }
        }
        let text = text.to_lowercase();
        let parts: Vec<_> = text.split(':').map(str::trim).collect();
        match parts[..] {
            ["human"] => Ok(Self::Human),
            ["ai"] => Ok(Self::Ai(None)),
            ["ai", name] => Ok(Self::Ai(Some(name.to_owned()))),
            ["open"] => Ok(Self::Open(None)),
            ["open", name] => Ok(Self::Open(Some(name.to_owned()))),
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
            Self::Open(None) => f.write_str("open"),
            Self::Open(Some(name)) => write!(f, "open:{name}"),
            Self::Idle => f.write_str("idle"),
            Self::Remote => f.write_str("remote"),
            Self::Bot { kind, argument } => write!(f, "{kind}:{argument}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seat_is_read_in_any_case_and_with_stray_spaces() {
        assert_eq!(" AI: Classic ".parse(), Ok(Seat::Ai(Some("classic".to_owned()))));
        assert_eq!("Open: Hard".parse(), Ok(Seat::Open(Some("hard".to_owned()))));
        assert_eq!("Human".parse(), Ok(Seat::Human));
        assert_eq!("robot".parse::<Seat>(), Err(UnknownSeat));
    }

    #[test]
    fn a_command_keeps_its_case_and_its_label_keeps_its_folder_private() {
        assert_eq!(" CMD: Bot a:b\r\n".parse::<Seat>().unwrap().to_string(), "cmd:Bot a:b");
        assert_eq!("cmd: ".parse::<Seat>(), Err(UnknownSeat));
        let label = |line: &str| format!("cmd:{line}").parse::<Seat>().unwrap().label();
        assert_eq!(label("KEY=a.b python3.11 -u '/srv/private/keeper.py' 0.5"), "keeper.py");
        assert_eq!(label("../target/striker --model big.bin"), "striker");
    }
}
