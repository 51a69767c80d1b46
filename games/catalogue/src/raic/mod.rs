//! The TCP protocol of CodeTanks 2012, so that the contest's bots play tanks unchanged.

mod answers;
mod message;
mod world;

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use bitstep_bots::{Adapter, Heard, Limits, Problem, Protocol};
use bitstep_core::{Game, PackedInput, Setup, Simulation};
use bitstep_games::tanks::{Input, Tanks};
use serde_json::json;

use self::answers::{ReadError, Reader};
use self::message::{GAME_OVER, PLAYER_CONTEXT, TEAM_SIZE};

/// `raic:COMMAND` starts a bot, and `raic-port:PORT` waits for one that someone else starts.
pub const ADAPTERS: [Adapter; 2] = [
    Adapter::new("raic", |command, setup, seat| {
        let token = format!("{:016x}", RandomState::new().hash_one(seat));
        Raic::open(Some(Launch { command: command.to_owned(), token }), 0, setup, seat)
    }),
    Adapter::new("raic-port", |port, setup, seat| {
        let port = port.parse().map_err(|_| {
            format!("`{port}` is no port; the bots' own default is raic-port:31000")
        })?;
        Raic::open(None, port, setup, seat)
    }),
];

/// How we start a bot.
struct Launch {
    command: String,
    /// The bot echoes the token, which proves that the connection is its own.
    token: String,
}

struct Raic {
    /// `None` if someone else starts the bot.
    launch: Option<Launch>,
    port: u16,
    seat: u8,
    stage: Stage,
}

/// The message that we expect from the bot.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Token,
    TankTypes,
    Moves,
}

impl Raic {
    fn open(
        launch: Option<Launch>,
        port: u16,
        setup: &Setup,
        seat: u8,
    ) -> Result<Box<dyn Protocol>, String> {
        if setup.game != Tanks::NAME || setup.rules != Tanks::RULES {
            return Err(format!("a 2012 bot plays tanks, and this is {}", setup.game));
        }
        Ok(Box::new(Self { launch, port, seat, stage: Stage::Token }))
    }

    /// Parses one message. The token and the tank types form one hello, so the token is parsed
    /// again when the types arrive.
    fn read(
        &mut self,
        reader: &mut Reader,
        team_size: u8,
        out: &mut Vec<u8>,
    ) -> Result<Heard, ReadError> {
        if self.stage == Stage::Moves {
            return Ok(Heard::Input(PackedInput::new(&Input { tanks: reader.moves(team_size)? })));
        }
        let token = reader.token()?;
        if self.launch.as_ref().is_some_and(|launch| launch.token.as_bytes() != token) {
            return Err(ReadError::Broken(
                "it sent another token than its third argument".to_owned(),
            ));
        }
        if self.stage == Stage::Token {
            self.stage = Stage::TankTypes;
            out.push(TEAM_SIZE);
            out.extend(i32::from(team_size).to_le_bytes());
        }
        let pick = Some(json!(reader.tank_types(team_size)?));
        self.stage = Stage::Moves;
        Ok(Heard::Hello { name: None, pick })
    }
}

impl Protocol for Raic {
    fn port(&self) -> Option<u16> {
        Some(self.port)
    }

    fn command(&self, port: u16) -> Option<String> {
        let Launch { command, token } = self.launch.as_ref()?;
        Some(format!("{command} 127.0.0.1 {port} {token}"))
    }

    /// The contest's limits, or none for a bot that someone else starts, as it may be in a
    /// debugger.
    fn limits(&self) -> Limits {
        let mut limits = Limits::NONE;
        if self.launch.is_some() {
            limits.start = Limits::default().start;
            limits.frame = Some(Duration::from_secs(2));
            limits.whole_match = Some(Duration::from_secs(250));
            limits.processor = Some(Duration::from_secs(100));
        }
        limits
    }

    fn ask(&mut self, state: &Simulation, out: &mut Vec<u8>) {
        let (game, state) = state.typed::<Tanks>().expect("the game was checked");
        out.push(PLAYER_CONTEXT);
        world::write_context(game, state, self.seat, out);
    }

    fn hear(
        &mut self,
        bytes: &[u8],
        game: &Simulation,
        out: &mut Vec<u8>,
    ) -> Result<Option<(usize, Heard)>, Problem> {
        let (game, _) = game.typed::<Tanks>().expect("the game was checked");
        let mut reader = Reader { rest: bytes };
        match self.read(&mut reader, game.config().format.team_size(), out) {
            Ok(heard) => Ok(Some((bytes.len() - reader.rest.len(), heard))),
            Err(ReadError::Incomplete) => Ok(None),
            Err(ReadError::Broken(cause)) => Err(Problem::new(
                format!("it broke the 2012 protocol: {cause}"),
                "Use the contest's language pack as it came, and change only the strategy.",
            )),
        }
    }

    fn finish(&mut self, _last: &Simulation, out: &mut Vec<u8>) {
        out.push(GAME_OVER);
    }
}
