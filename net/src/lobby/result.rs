//! A match's result, as members report it to each other.

use bitstep_core::{Fixed, Setup, Simulation, Standing, Team};
use serde::{Deserialize, Serialize};

use super::text::clean_name;

/// How a match stood when it stopped. It is also sent to members that missed the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// The match's seed, which distinguishes it from the room's other matches.
    pub seed: u64,
    /// The match's length in frames.
    pub frames: u32,
    /// Who had each seat at the end, as plain text.
    pub names: Vec<String>,
    /// The score of each seat.
    pub scores: Vec<Fixed>,
    /// Whether the game reached its end.
    pub finished: bool,
    /// The seat that won, if any: the best of the seats that stayed, whatever the scores.
    pub winner: Option<u8>,
    /// The game's teams.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub teams: Vec<Team>,
    /// Whether the match was a warm-up that the host ended, and so has no result to show.
    #[serde(default)]
    pub(crate) was_called_off: bool,
    /// For each seat, how many seats are ahead of it.
    pub(crate) places: Vec<u8>,
}

impl MatchResult {
    pub(crate) fn new(setup: &Setup, names: Vec<String>, last: &Simulation) -> Self {
        let mut standing = last.standing();
        let teams = last.teams();
        let has_gone = |seat: u8| match teams.iter().find(|team| team.has(seat)) {
            Some(team) => team.seats.iter().all(|seat| last.has_gone(*seat)),
            None => last.has_gone(seat),
        };
        let stayers = (0..=u8::MAX).zip(&standing.places).filter(|(seat, _)| !has_gone(*seat));
        let stayers: Vec<u8> = stayers.map(|(_, place)| *place).collect();
        for (seat, place) in (0..=u8::MAX).zip(&mut standing.places) {
            let has_gone = has_gone(seat);
            *place = stayers.iter().filter(|other| has_gone || **other < *place).count() as u8;
        }
        Self {
            seed: setup.seed,
            frames: last.frame(),
            names,
            finished: standing.finished,
            winner: standing.winner().filter(|seat| !last.has_gone(*seat)),
            teams: teams.to_vec(),
            scores: standing.scores,
            was_called_off: false,
            places: standing.places,
        }
    }

    /// The seats in first place of a finished match, by the same rule as `winner`; none if all are.
    pub fn winners(&self) -> Vec<u8> {
        let mut standing = Standing::by_score(Vec::new(), &[], self.finished);
        standing.places.clone_from(&self.places);
        standing.winners()
    }

    /// Whether this result is of the same match as `other`, and covers more of it.
    pub(crate) fn completes(&self, other: &Self) -> bool {
        self.seed == other.seed && !other.finished && (self.finished || self.frames > other.frames)
    }

    /// Sanitizes a result from another machine. Returns `None` if it is inconsistent.
    pub(crate) fn checked(mut self) -> Option<Self> {
        let seats = self.names.len();
        let fits = seats <= usize::from(u8::MAX)
            && self.scores.len() == seats
            && self.places.len() == seats
            && Team::check(&self.teams, seats).is_ok()
            && self.winner.is_none_or(|seat| usize::from(seat) < seats);
        for name in self.names.iter_mut().chain(self.teams.iter_mut().map(|team| &mut team.name)) {
            *name = clean_name(name);
        }
        fits.then_some(self)
    }
}

#[test]
fn a_leader_who_leaves_keeps_the_points_and_gets_no_win() {
    use bitstep_core::Reply;
    let rules = bitstep_games::tanks::rules();
    let setup = rules.setup(&serde_json::json!({"format": "2x3", "max_frames": 900}), 1).unwrap();
    let mut game = rules.start(&setup).unwrap();
    let mut leader = rules.ai(None, 0, 1).unwrap();
    while !game.standing().finished {
        let input = match leader.input(&game, std::time::Duration::ZERO) {
            Reply::Input(input) if game.standing().places != [0, 1] && !game.has_gone(0) => {
                Some(input)
            }
            _ => None,
        };
        game.step(&[input, Some(game.neutral_input(1))]).unwrap();
    }
    let result = MatchResult::new(&setup, vec![String::new(); 2], &game);
    assert_eq!((game.standing().winner(), game.has_gone(0)), (Some(0), true));
    assert_eq!((result.winner, result.places), (Some(1), vec![1, 0]));
    assert!(result.scores[0] > result.scores[1]);
}
