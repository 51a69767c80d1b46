//! A tournament's plan: who plays, who meets whom, and how often.

use std::collections::BTreeSet;

use bitstep_core::{Registry, Rules, Setup, Team};
use serde::{Deserialize, Serialize};

use crate::entrants::{Broken, Entrant};
use crate::error::{Result, refusal};
use bitstep_arena::Seat;
use bitstep_bots::Options;

/// The version of a tournament's files.
pub(super) const FORMAT: u32 = 1;
const ENTRANT_LIMIT: usize = 250;
const MATCH_LIMIT: u64 = 1_000_000;

/// Everything that determines a tournament's matches.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    pub(super) format: u32,
    /// The game, its config and the first seed. Later seeds count up by one.
    pub setup: Setup,
    /// Who plays.
    pub entrants: Vec<Entrant>,
    /// The bots that could not be entered.
    pub broken: Vec<Broken>,
    /// How many matches each pairing plays.
    pub games: u32,
    /// Whether only the pairings of the first entrant are played.
    pub gauntlet: bool,
    /// Stops each match after this many frames, and takes the score as it stands.
    pub frames: Option<u32>,
    /// For two entrants: stops once a difference of this many Elo points is shown, or ruled out.
    pub sprt: Option<u16>,
    /// How bots are run.
    pub bots: Options,
    /// Overrides the default memory limit of a sandboxed bot.
    #[serde(default)]
    pub bot_memory_mib: Option<u32>,
    /// The game's teams. An entrant plays all the seats of one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) teams: Vec<Team>,
}

impl Plan {
    /// A round robin.
    pub fn new(setup: Setup, entrants: Vec<Entrant>, games: u32) -> Self {
        Self {
            format: FORMAT,
            setup,
            entrants,
            broken: Vec::new(),
            games,
            gauntlet: false,
            frames: None,
            sprt: None,
            bots: Options::default(),
            bot_memory_mib: None,
            teams: Vec::new(),
        }
    }

    /// Looks up the game's teams, on which [`table_size`](Self::table_size) depends. A folder does so itself.
    ///
    /// # Errors
    ///
    /// If the game is unknown, or refuses the setup.
    pub fn find_teams(&mut self, games: &Registry) -> Result<()> {
        self.teams = self.rules(games)?.start(&self.setup).map_err(refusal)?.teams().to_vec();
        Ok(())
    }

    /// How many teams a match has, with each seat that is in none.
    fn sides(&self) -> usize {
        Team::sides(&self.teams, self.setup.picks.len()).len()
    }

    /// Checks that the plan can be played with these games.
    ///
    /// # Errors
    ///
    /// If it has too few or too many entrants or matches, or names an unknown game or player.
    pub fn check(&self, games: &Registry) -> Result<()> {
        self.check_size()?;
        self.players(self.rules(games)?)?;
        Ok(())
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
        Team::check(&self.teams, self.setup.picks.len()).map_err(refusal)?;
        if self.sides() < 2 {
            return Err(refusal("a tournament needs a game of two teams or more"));
        }
        if self.sprt.is_some() && count != 2 {
            return Err(refusal(format!("the SPRT compares two entrants, and this has {count}")));
        }
        let matches = self.match_count();
        if !(1..=MATCH_LIMIT).contains(&matches) {
            return Err(refusal(format!(
                "a tournament takes 1 to {MATCH_LIMIT} matches, and this has {matches}"
            )));
        }
        Ok(())
    }

    pub(super) fn match_count(&self) -> u64 {
        self.pairings().len() as u64 * u64::from(self.games)
    }

    /// How many entrants meet in a match, which is also the number of matches in a full set. If the
    /// game has more seats or teams, each entrant takes several.
    pub fn table_size(&self) -> usize {
        self.entrants.len().min(self.sides())
    }

    /// The groups of entrants that meet. With two seats, that is every pair. With more, there are
    /// too many combinations, so a pairing takes entrants at a fixed stride round the list: every
    /// pair still meets, and all play equally often.
    pub(super) fn pairings(&self) -> Vec<Vec<usize>> {
        let count = self.entrants.len();
        let mut pairings = BTreeSet::new();
        for stride in 1..=count / 2 {
            for first in 0..count {
                let pairing = self.pairing(first, stride);
                if !self.gauntlet || pairing.contains(&0) {
                    pairings.insert(pairing);
                }
            }
        }
        pairings.into_iter().collect()
    }

    /// Every `stride`th entrant from `first`, sorted. If an entrant is already taken, the next one
    /// is used.
    fn pairing(&self, first: usize, stride: usize) -> Vec<usize> {
        let mut taken = BTreeSet::new();
        let mut next = first;
        while taken.len() < self.table_size() {
            let is_new = taken.insert(next);
            let step = if is_new { stride } else { 1 };
            next = (next + step) % self.entrants.len();
        }
        taken.into_iter().collect()
    }

    pub(super) fn rules<'a>(&self, games: &'a Registry) -> Result<&'a Rules> {
        games.find(&self.setup.game, self.setup.rules).map_err(refusal)
    }

    /// Each entrant's parsed seat.
    pub(super) fn players(&self, rules: &Rules) -> Result<Vec<Seat>> {
        self.entrants.iter().map(|entrant| self.player(&entrant.player, rules)).collect()
    }

    /// Parses a seat, and creates a trial player so that a bad one fails now and not in a match.
    fn player(&self, typed: &str, rules: &Rules) -> Result<Seat> {
        let seat = match typed.parse() {
            Ok(Seat::Human | Seat::Remote | Seat::Open(_)) | Err(_) => {
                return Err(refusal(format!(
                    "`{typed}` cannot enter: give ai, ai:NAME, idle or cmd:COMMAND"
                )));
            }
            Ok(seat) => seat,
        };
        if let Seat::Bot { kind, argument } = &seat {
            self.bots.protocol(kind, argument, &self.setup, 0).map_err(refusal)?;
        } else {
            seat.player(rules, 0, 0).map_err(refusal)?;
        }
        Ok(seat)
    }

    /// The entrants' names, with a number appended to duplicates.
    pub(super) fn distinct_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (index, Entrant { name, .. }) in self.entrants.iter().enumerate() {
            let earlier = self.entrants[..index].iter().filter(|other| other.name == *name).count();
            names.push(match earlier {
                0 => name.clone(),
                _ => format!("{name} ({})", earlier + 1),
            });
        }
        names
    }
}
