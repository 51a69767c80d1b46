//! The result of a match, as every command prints it.

use std::io::Read;

use bitstep_core::{Checksum, Fixed, Highlight, Setup, Simulation, Team};
use bitstep_net::MatchResult;
use bitstep_replays::{Cause, Difference, Playback, Reason};
use bitstep_runtime::{Ending, Report};
use serde::Serialize;
use serde_json::Value;

use crate::wording::some_of;

/// The most characters that are shown of a name from a file.
const NAME_LIMIT: usize = 32;
/// The most seats that are listed one by one.
pub const LISTED_SEATS: usize = 8;

#[derive(Clone, Serialize)]
pub struct Summary {
    pub game: String,
    pub seed: u64,
    pub frames: u32,
    pub checksum: Checksum,
    #[serde(flatten)]
    pub scores: Scores,
}

/// How a match stands, with its players' names.
#[derive(Clone, Serialize)]
pub struct Scores {
    scores: Vec<Value>,
    winner: Option<u8>,
    pub winners: Vec<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub teams: Vec<Team>,
    pub finished: bool,
    pub names: Vec<String>,
}

impl Summary {
    fn new(setup: &Setup, names: &[String], last: &Simulation) -> Self {
        let standing = last.standing();
        let name = |seat| names.get(seat).cloned().unwrap_or_else(|| format!("seat {seat}"));
        Self {
            game: setup.game.clone(),
            seed: setup.seed,
            frames: last.frame(),
            checksum: last.checksum(),
            scores: Scores {
                scores: standing.scores.iter().copied().map(score_json).collect(),
                winner: standing.winner(),
                winners: standing.winners(),
                teams: last.teams().to_vec(),
                finished: standing.finished,
                names: (0..usize::from(last.seats())).map(name).collect(),
            },
        }
    }

    /// A match that did not end by the game's own rules has no winner, whatever its last state says.
    pub fn of_report(report: &Report) -> Self {
        let mut summary = Self::new(&report.setup, &report.names, &report.last);
        summary.scores.finished &= matches!(report.ending, Ending::Finished { .. });
        summary.scores.winner = report.winner;
        summary.scores.winners.clone_from(&report.winners);
        summary
    }

    /// Like `of_report`, for a replay that has been played to its end.
    pub fn of_replay(replay: &Playback<impl Read>) -> Self {
        let mut summary = Self::new(&replay.header().setup, &replay.names(), replay.simulation());
        if replay.ending().is_none_or(|ending| ending.reason == Reason::Desync) {
            summary.scores.finished = false;
            summary.scores.winner = None;
            summary.scores.winners.clear();
        }
        summary
    }

    pub fn lines(&self) -> Vec<String> {
        let Self { game, seed, frames, checksum, scores } = self;
        vec![
            format!("{}: {}", scores.verdict(), scores.line()),
            format!("{game}, seed {seed}, {frames} frames, checksum {checksum}"),
        ]
    }
}

impl Scores {
    pub fn of_result(result: &MatchResult) -> Self {
        Self {
            scores: result.scores.iter().copied().map(score_json).collect(),
            winner: result.winner,
            winners: result.winners(),
            teams: result.teams.clone(),
            finished: result.finished,
            names: result.names.clone(),
        }
    }

    /// A seat's name, with its number if another seat has the same name.
    fn label(&self, seat: usize) -> String {
        let name = &self.names[seat];
        let is_shared = self.names.iter().filter(|other| *other == name).count() > 1;
        if is_shared { format!("{name} (seat {seat})") } else { name.clone() }
    }

    pub fn as_text(&self) -> Vec<String> {
        let text = |score: &Value| match score.as_i64() {
            Some(whole) => whole.to_string(),
            None => format!("{:.2}", score.as_f64().unwrap_or_default()),
        };
        self.scores.iter().map(text).collect()
    }

    /// Such as `Host 7, Guest 3`; or `AI 1 (225), AI 2 (80)`, where a name would run into its score.
    pub fn line(&self) -> String {
        if !self.teams.is_empty() {
            let side = |side: Side| match side.players.is_empty() {
                true => format!("{} {}", side.name, side.score),
                false => format!("{} {} ({})", side.name, side.score, side.players),
            };
            return some_of(&self.sides().into_iter().map(side).collect::<Vec<_>>(), LISTED_SEATS);
        }
        let (seats, scores) = (self.listed_seats(&[]), self.as_text());
        let labels: Vec<_> = seats.iter().map(|seat| self.label(*seat)).collect();
        let has_numbers = labels.iter().any(|label| label.ends_with(char::is_numeric));
        let player = |(label, score)| match has_numbers {
            true => format!("{label} ({score})"),
            false => format!("{label} {score}"),
        };
        let listed = labels.iter().zip(seats.iter().map(|seat| &scores[*seat])).map(player);
        let rest = self.names.len() - seats.len();
        listed.chain((rest > 0).then(|| format!("and {rest} more"))).collect::<Vec<_>>().join(", ")
    }

    /// Every seat. Of a crowd, only the winner, the best scores and the `own` seats, best first.
    pub fn listed_seats(&self, own: &[u8]) -> Vec<usize> {
        let mut seats: Vec<usize> = (0..self.names.len().min(self.scores.len())).collect();
        if seats.len() <= LISTED_SEATS {
            return seats;
        }
        self.rank(&mut seats);
        let rest = seats.split_off(LISTED_SEATS / 2 + 1);
        seats.extend(rest.into_iter().filter(|seat| own.contains(&(*seat as u8))));
        seats
    }

    /// Sorts seats with the winners first, and then by their scores.
    pub fn rank(&self, seats: &mut [usize]) {
        let merit =
            |seat: usize| (self.winners.contains(&(seat as u8)), self.scores[seat].as_f64());
        seats
            .sort_by(|a, b| merit(*b).partial_cmp(&merit(*a)).unwrap_or(std::cmp::Ordering::Equal));
    }

    /// The teams, and then each seat that plays for itself.
    pub fn sides(&self) -> Vec<Side> {
        let scores = self.as_text();
        let side = |(index, seats): (usize, Vec<u8>)| {
            let seats = seats.into_iter().map(usize::from);
            let score = |seat: &usize| self.scores[*seat].as_f64().unwrap_or_default();
            let best = seats.clone().max_by(|a, b| score(a).total_cmp(&score(b)))?;
            let names: Vec<_> = seats.map(|seat| self.names[seat].clone()).collect();
            let (name, players) = match self.teams.get(index) {
                Some(team) => (team.name.clone(), some_of(&names, 3)),
                None => (self.label(best), String::new()),
            };
            Some(Side { name, players, score: scores[best].clone() })
        };
        Team::sides(&self.teams, self.scores.len())
            .into_iter()
            .enumerate()
            .filter_map(side)
            .collect()
    }

    /// Whether these seats have all won.
    pub fn have_won(&self, seats: &[u8]) -> bool {
        let has_won = |seat: &u8| self.winners.contains(seat) || self.winner == Some(*seat);
        !seats.is_empty() && seats.iter().all(has_won)
    }

    pub fn verdict(&self) -> String {
        let sides = Team::sides(&self.teams, self.scores.len()).into_iter().zip(self.sides());
        let winners: Vec<_> = sides.filter(|it| self.have_won(&it.0)).map(|it| it.1.name).collect();
        match &winners[..] {
            _ if !self.finished => "Not finished".to_owned(),
            [] => "A draw".to_owned(),
            [only] => format!("{only} wins"),
            [first, second] => format!("{first} and {second} win"),
            _ => format!("{} win", some_of(&winners, 3)),
        }
    }
}

/// A team, or a seat that plays for itself.
pub struct Side {
    pub name: String,
    /// A team's first few players.
    pub players: String,
    pub score: String,
}

/// Writes a whole score, such as a number of goals, as an integer.
fn score_json(score: Fixed) -> Value {
    let whole = score.round();
    if Fixed::ratio(whole, 1) == score { whole.into() } else { serde_json::json!(score) }
}

/// Names from a file, as a screen shows them.
pub fn short_names(names: &[String]) -> Vec<String> {
    let short = names.iter().map(|name| name.chars().take(NAME_LIMIT).collect());
    crate::wording::names_for_screen(&short.collect::<Vec<_>>())
}

/// The name of a highlight's player or team, given the names at its frame.
pub fn player_of(highlight: &Highlight, names: &[String], teams: &[Team]) -> Option<String> {
    match highlight.team {
        Some(team) => Some(teams.get(usize::from(team))?.name.clone()),
        None => names.get(usize::from(highlight.seat?)).cloned(),
    }
}

/// Such as `Goal: Host`.
pub fn highlight_in_words(highlight: &Highlight, player: Option<&str>) -> String {
    match player {
        Some(name) => format!("{}: {name}", highlight.label),
        None => highlight.label.to_owned(),
    }
}

/// Describes the frames from `first` to `last`, on which two identical replays agree.
pub fn agreed_frames(first: u32, last: u32) -> String {
    match first {
        0 => format!("all {last} frames"),
        _ => format!("the frames that both have, {first} to {last}"),
    }
}

pub fn difference_in_words(Difference { cause, frame, seat, damaged, .. }: &Difference) -> String {
    if let Some(damaged) = damaged {
        let which = match damaged {
            [true, true] => "both files are",
            [true, false] => "the first file is",
            [false, _] => "the second file is",
        };
        return format!("Different at frame {frame}, where {which} damaged.");
    }
    match (cause, seat) {
        (Cause::Setup, _) => "Different from the start: the setups differ.".to_owned(),
        (Cause::Input, Some(seat)) => {
            format!("Different at frame {frame}: the inputs of seat {seat} differ.")
        }
        (Cause::Input, None) => format!("Different at frame {frame}: the inputs differ."),
        (Cause::Simulation, _) => {
            format!("Different at frame {frame}: the same inputs gave different checksums.")
        }
        (Cause::Length, _) => {
            format!("Different in length: they agree until one stops, before frame {frame}.")
        }
        (Cause::Earlier, _) => {
            format!("Different at frame {frame}, the first that both have: they parted by then.")
        }
        _ => format!("Different at frame {frame}."),
    }
}
