//! Compares a finished chase with best play: how long each takes, and where moves were lost.

use bitstep_games::pursuit::{POLICE, Pursuit, Solution, State};

/// A move that was worse than the best, for the side that made it.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub before: State,
    pub after: State,
    /// In police moves; `None` if it threw away a forced capture, or a sure escape.
    pub cost: Option<u32>,
}

pub struct Review {
    /// The police moves that best play takes from the start, or the message to show if the solver
    /// finds no capture.
    best: Result<u32, String>,
    last: State,
    pub mistakes: Vec<Mistake>,
    /// How many of the police's moves the autopilot made.
    pub by_autopilot: usize,
    pub has_been_opened: bool,
}

impl Review {
    /// `states` holds every state of the chase. Only the moves of `seats` are judged.
    pub fn new(
        game: &Pursuit,
        solution: &Solution,
        states: &[State],
        seats: &[u8],
    ) -> Option<Self> {
        // The move at which the capture comes, if both play their best from a state on.
        let end = |state: &State| Some(state.moves + u32::from(solution.moves_to_catch(state)?));
        let mut mistakes = Vec::new();
        for [before, after] in states.array_windows().filter(|[it, _]| seats.contains(&it.to_move))
        {
            let cost = match (end(before), end(after)) {
                (foreseen, now) if foreseen == now => continue,
                (Some(foreseen), Some(now)) => Some(foreseen.abs_diff(now)),
                _ => None,
            };
            // With three cars or more the values are only bounds, and a move may improve on them.
            let is_later = end(after).unwrap_or(u32::MAX) > end(before).unwrap_or(u32::MAX);
            if is_later == (before.to_move == POLICE) {
                mistakes.push(Mistake { before: before.clone(), after: after.clone(), cost });
            }
        }
        let best = end(states.first()?).ok_or_else(|| game.no_capture());
        Some(Self {
            best,
            last: states.last()?.clone(),
            mistakes,
            by_autopilot: 0,
            has_been_opened: false,
        })
    }

    pub fn in_words(&self) -> String {
        let outcome =
            if self.last.is_caught() { "Caught at move" } else { "Still free after move" };
        // With three cars or more, the solver knows only what two of them can do.
        let is_exact = self.last.cars.len() <= 2;
        let best = match &self.best {
            Ok(moves) if is_exact => {
                format!("With best play by both, the capture comes at move {moves}.")
            }
            Ok(moves) => format!("Two of the cars could force a capture by move {moves}."),
            Err(no_capture) => format!("{no_capture}."),
        };
        let mistakes = match &self.mistakes[..] {
            [] if self.by_autopilot > 0 => {
                format!(
                    "The autopilot made {} of the police's {} moves.",
                    self.by_autopilot, self.last.moves
                )
            }
            [] if is_exact && self.best.is_ok() => {
                "None of your moves could have been better.".to_owned()
            }
            [] => "No better move was found.".to_owned(),
            [only] => format!("Your move {} could have been better.", only.number()),
            many => format!("{} of your moves could have been better.", many.len()),
        };
        format!("{outcome} {}. {best} {mistakes}", self.last.moves)
    }
}

impl Mistake {
    pub fn number(&self) -> u32 {
        self.after.moves
    }

    pub fn in_words(&self) -> String {
        let cost = match (self.cost, self.before.to_move == POLICE) {
            (Some(1), _) => "cost 1 move".to_owned(),
            (Some(moves), _) => format!("cost {moves} moves"),
            (None, true) => "lost a forced capture".to_owned(),
            (None, false) => "lost a sure escape".to_owned(),
        };
        format!("Move {} {cost}", self.number())
    }
}

#[test]
fn the_moves_that_were_lost_add_up_to_the_delay() {
    use bitstep_core::Game;
    use bitstep_games::pursuit::{Input, Turn};

    let game = Pursuit::new(&Default::default()).unwrap();
    let solution = game.solve();
    let review = |swerves: bool| {
        let mut states = vec![game.start(0, &[(), ()]).unwrap()];
        while let Some(state) = states.last().filter(|state| !state.is_caught()) {
            let (mut input, mut state) = (solution.best_move(&game, state), state.clone());
            if swerves && state.moves == 1 && state.to_move == POLICE {
                let other = |turn| if turn == Turn::Right { Turn::Straight } else { Turn::Right };
                input = Input { cars: input.cars.into_iter().map(other).collect(), ..input };
            }
            game.step(&mut state, &[Some(input.clone()), Some(input)], &mut Vec::new());
            states.push(state);
        }
        Review::new(&game, &solution, &states, &[0, 1]).unwrap()
    };
    let (perfect, flawed) = (review(false), review(true));
    assert_eq!((perfect.best.clone(), perfect.mistakes.len()), (Ok(perfect.last.moves), 0));
    let costs: Vec<_> = flawed.mistakes.iter().map(|it| (it.number(), it.cost)).collect();
    assert_eq!(costs, [(2, Some(flawed.last.moves - perfect.last.moves))]);
}
