use bitstep_core::{Registry, Rules, Setup};
use serde::{Deserialize, Serialize};

use super::{Broken, Entrant, Result, refusal};
use crate::Seat;
use crate::bot::Options;

/// The version of a tournament's files.
pub(super) const FORMAT: u32 = 1;
const ENTRANT_LIMIT: usize = 250;
const MATCH_LIMIT: u64 = 1_000_000;

/// All that fixes a tournament's matches.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    pub(super) format: u32,
    /// The game and its config. Each further seed is one more than this one.
    pub setup: Setup,
    /// Who plays.
    pub entrants: Vec<Entrant>,
    /// Who could not be entered.
    pub broken: Vec<Broken>,
    /// How many matches each pairing plays.
    pub games: u32,
    /// Whether only the pairings of the first entrant are played.
    pub gauntlet: bool,
    /// Stops each match after so many frames, and takes the score as it stands.
    pub frames: Option<u32>,
    /// For two entrants: stops once a difference of so many Elo points is shown, or ruled out.
    pub sprt: Option<u16>,
    /// How bots are run.
    pub bots: Options,
}

impl Plan {
    /// A round robin.
    pub fn new(setup: Setup, entrants: Vec<Entrant>, games: u32) -> Self {
        let (broken, gauntlet, frames, sprt, bots) = Default::default();
        Self { format: FORMAT, setup, entrants, broken, games, gauntlet, frames, sprt, bots }
    }

    /// Whether these games can play it.
    pub fn check(&self, games: &Registry) -> Result<()> {
        self.check_size()?;
        self.players(self.rules(games)?).map(drop)
    }

    pub(super) fn check_size(&self) -> Result<()> {
        let count = self.entrants.len();
        if !(2..=ENTRANT_LIMIT).contains(&count) {
            return Err(refusal(format!(
                "a tournament takes 2 to {ENTRANT_LIMIT} entrants, and this has {count}"
            )));
        }
        if !(2..=u8::MAX.into()).contains(&self.setup.picks.len()) {
            return Err(refusal("a tournament needs a game of two seats or more"));
        }
        if self.sprt.is_some() && count != 2 {
            return Err(refusal(format!("the SPRT compares two entrants, and this has {count}")));
        }
        match self.tables().len() as u64 * u64::from(self.games) {
            1..=MATCH_LIMIT => Ok(()),
            matches => Err(refusal(format!(
                "a tournament takes 1 to {MATCH_LIMIT} matches, and this has {matches}"
            ))),
        }
    }

    pub(super) fn rules<'a>(&self, games: &'a Registry) -> Result<&'a Rules> {
        games.find(&self.setup.game, self.setup.rules).map_err(refusal)
    }

    /// By entrant.
    pub(super) fn players(&self, rules: &Rules) -> Result<Vec<Seat>> {
        let player = |Entrant { player, .. }: &Entrant| match player.parse() {
            Ok(Seat::Human | Seat::Remote) | Err(_) => Err(refusal(format!(
                "`{player}` cannot enter: give ai, ai:NAME, idle or cmd:COMMAND"
            ))),
            Ok(Seat::Bot { kind, argument }) => {
                self.bots.protocol((&kind, &argument), &self.setup, 0).map_err(refusal)?;
                Ok(Seat::Bot { kind, argument })
            }
            Ok(seat) => seat.player(rules, 0, 0).map_err(refusal).and(Ok(seat)),
        };
        self.entrants.iter().map(player).collect()
    }

    /// The entrants' names, with a number after each that an earlier one has too.
    pub(super) fn distinct_names(&self) -> Vec<String> {
        let name = |(index, Entrant { name, .. }): (usize, &Entrant)| match self.entrants[..index]
            .iter()
            .filter(|other| other.name == *name)
            .count()
        {
            0 => name.clone(),
            earlier => format!("{name} ({})", earlier + 1),
        };
        self.entrants.iter().enumerate().map(name).collect()
    }
}
