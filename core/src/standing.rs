//! Who is ahead, and who has won.

use smallvec::SmallVec;

use crate::{Fixed, Team};

/// The scores and ranking of a match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// Each seat's score.
    pub scores: Vec<Fixed>,
    /// Each seat's place: the number of seats ahead of it. Tied seats share a place.
    pub places: Vec<u8>,
    /// Whether the match is over.
    pub finished: bool,
}

impl Standing {
    /// Ranks the seats by score. Seats that have `forfeited` rank last.
    pub fn by_score(scores: Vec<Fixed>, forfeited: &[bool], finished: bool) -> Self {
        // `None` is less than any score.
        let merit = |seat: usize| match forfeited.get(seat) {
            Some(true) => None,
            _ => Some(scores[seat]),
        };
        let mut merits: SmallVec<[_; 8]> = (0..scores.len()).map(merit).collect();
        merits.sort_unstable();
        let ahead = |seat| merits.len() - merits.partition_point(|other| *other <= merit(seat));
        let places = (0..scores.len()).map(|seat| ahead(seat) as u8).collect();
        Self { scores, places, finished }
    }

    /// A seat's score minus the mean score of the other seats.
    pub fn lead(&self, seat: u8) -> Fixed {
        let own = self.scores.get(usize::from(seat)).copied().unwrap_or_default();
        let others = self.scores.iter().sum::<Fixed>() - own;
        own - others / (self.scores.len() as i32 - 1).max(1)
    }

    /// Gives each seat the place of the best in its team.
    #[doc(hidden)]
    pub fn shared_within(mut self, teams: &[Team]) -> Self {
        if teams.is_empty() {
            return self;
        }
        for team in teams {
            let places = team.seats.iter().filter_map(|seat| self.places.get(usize::from(*seat)));
            let best = places.copied().min().unwrap_or_default();
            for (_, place) in (0..=u8::MAX).zip(&mut self.places).filter(|it| team.has(it.0)) {
                *place = best;
            }
        }
        let shared = self.places.clone();
        for place in &mut self.places {
            *place = shared.iter().filter(|other| **other < *place).count() as u8;
        }
        self
    }

    /// As [`lead`](Self::lead), between sides. A team's score is that of its best seat.
    pub(crate) fn lead_of_side(&self, teams: &[Team], seat: u8) -> Fixed {
        if teams.is_empty() {
            return self.lead(seat);
        }
        let sides = Team::sides(teams, self.scores.len());
        let best = |seats: &Vec<u8>| {
            let scores = seats.iter().filter_map(|seat| self.scores.get(usize::from(*seat)));
            scores.copied().max().unwrap_or_default()
        };
        Self::by_score(sides.iter().map(best).collect(), &[], false)
            .lead(Team::side_of(teams, seat))
    }

    /// The seats in first place, once the game is over. If all are, it is a draw, and there are none.
    pub fn winners(&self) -> Vec<u8> {
        let leaders = (0..=u8::MAX).zip(&self.places).filter(|(_, place)| **place == 0);
        let has_winners = self.finished && self.places.iter().any(|place| *place > 0);
        leaders.filter(|_| has_winners).map(|(seat, _)| seat).collect()
    }

    /// The seat that is alone in first place, once the game is over.
    pub fn winner(&self) -> Option<u8> {
        if !self.finished {
            return None;
        }
        let mut leaders = (0..=u8::MAX).zip(&self.places).filter(|(_, place)| **place == 0);
        let (seat, _) = leaders.next()?;
        let is_tied = leaders.next().is_some();
        if is_tied { None } else { Some(seat) }
    }
}

#[test]
fn a_team_is_as_good_as_its_best_seat_that_stayed() {
    let teams = [Team::new("Even", [0, 2]), Team::new("Odd", [1, 3])];
    let standing = |scores: [i32; 5], gone: &[bool]| {
        Standing::by_score(scores.map(Fixed::int).into(), gone, true).shared_within(&teams)
    };
    let won = standing([3, 2, 0, 2, 1], &[]);
    assert_eq!(
        (&won.places[..], won.winners(), won.winner()),
        (&[0, 2, 0, 2, 4][..], vec![0, 2], None)
    );
    assert_eq!(won.lead_of_side(&teams, 2), Fixed::ratio(3, 2));
    assert_eq!(standing([3, 2, 3, 2, 1], &[true]).winners(), [0, 2]);
    assert_eq!(standing([3, 2, 3, 2, 1], &[true, false, true]).winners(), [1, 3]);
    assert_eq!(standing([1; 5], &[]).winners(), [0; 0]);
    assert_eq!(Standing { finished: false, ..won }.winners(), [0; 0]);
}
