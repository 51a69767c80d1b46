//! Group pursuit: police cars that turn only right chase an evader through endless streets.
//!
//! It is Rufus Isaacs' hamstrung squad car, with up to eight cars, and is played in turns. North is
//! +y and east is +x.

mod ai;
mod bitboard;
mod config;
mod exact;
mod solver;
mod state;
mod strategy;
mod zone;

use bitstep_core::{ConfigError, Fixed, Game, Highlight, Pace, Rules, Standing};

#[doc(hidden)]
pub use ai::{Exact, Zones};
pub use config::{Config, MOST_CARS};
pub use exact::Solution;
pub use state::{Car, Evader, Event, Heading, Input, Point, State, Turn};

/// The seat of the police, who move first.
pub const POLICE: u8 = 0;
/// The seat of the evader.
pub const EVADER: u8 = 1;

/// The rules of group pursuit, with their built-in AIs.
pub fn rules() -> Rules {
    Rules::of::<Pursuit>().with_ai("zones", |_, _| Zones).with_ai("exact", |_, _| Exact)
}

/// A chase from one start.
///
/// ```
/// use bitstep_core::Game;
/// use bitstep_games::pursuit::{Config, EVADER, Input, Point, Pursuit, Turn};
///
/// let game = Pursuit::new(&Config::default())?;
/// let mut state = game.start(0, &[(), ()])?;
/// let police = Input { cars: vec![Turn::Right, Turn::Straight], ..Input::default() };
/// game.step(&mut state, &[Some(police), Some(game.neutral(EVADER))], &mut Vec::new());
/// assert_eq!(state.cars[0].position, Point(2, 0));
/// assert_eq!(state.to_move, EVADER);
/// # Ok::<(), bitstep_core::ConfigError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pursuit {
    config: Config,
}

impl Pursuit {
    /// The start, and the rules' choices.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Whether a car stays where it is in the police's next move.
    pub fn is_parked(&self, car: Car, state: &State) -> bool {
        self.config.wait_outside_zone && car.moves_to_catch(state.evader.position).is_none()
    }

    /// Says that no capture can be forced, and how far that is proven.
    #[doc(hidden)]
    pub fn no_capture(&self) -> String {
        let start = self.first_state();
        let is_in_reach =
            |car: &&Car| (car.position - start.evader.position).reach() <= self.radius();
        match start.cars.len() {
            1 => "The police cannot force a capture".to_owned(),
            _ if start.cars.iter().filter(is_in_reach).count() < 2 => {
                format!("Too far to solve: it needs two cars within {} blocks", self.radius())
            }
            2 => format!(
                "The police cannot force a capture within {} blocks of the evader",
                self.radius()
            ),
            _ => format!(
                "No two cars can force a capture within {} blocks of the evader",
                self.radius()
            ),
        }
    }

    /// Plays the police's move. A car that is given no turn goes straight on.
    fn drive(&self, state: &mut State, turns: &[Turn]) {
        for index in 0..state.cars.len() {
            let car = state.cars[index];
            let turn = turns.get(index).copied().unwrap_or(Turn::Straight);
            if !self.is_parked(car, state) {
                state.cars[index] = car.after(turn);
            }
        }
    }

    fn first_state(&self) -> State {
        let Config { cars, evader, .. } = &self.config;
        let evader = Evader { position: cars[0].position + *evader };
        State { cars: cars.clone(), evader, moves: 0, to_move: POLICE, gone: [false; 2] }
    }

    fn is_over(&self, state: &State) -> bool {
        state.is_caught() || self.is_out_of_moves(state) || state.gone.contains(&true)
    }

    fn is_out_of_moves(&self, state: &State) -> bool {
        state.moves >= self.config.move_limit && state.to_move == POLICE
    }
}

impl Game for Pursuit {
    const NAME: &'static str = "pursuit";
    const RULES: u32 = 1;
    type Config = Config;
    type Pick = ();
    type State = State;
    type Input = Input;
    type Event = Event;

    fn new(config: &Config) -> Result<Self, ConfigError> {
        config.check()?;
        Ok(Self { config: config.clone() })
    }

    fn seats(&self) -> u8 {
        2
    }

    fn pace(&self) -> Pace {
        Pace::Turns
    }

    fn start(&self, _seed: u64, _picks: &[()]) -> Result<State, ConfigError> {
        Ok(self.first_state())
    }

    fn step(&self, state: &mut State, inputs: &[Option<Input>], events: &mut Vec<Event>) {
        if self.is_over(state) {
            return;
        }
        let [Some(police), Some(evader)] = inputs else {
            let has_gone = |seat: usize| !matches!(inputs.get(seat), Some(Some(_)));
            state.gone = [has_gone(0), has_gone(1)];
            return;
        };
        events.push(Event::Moved(state.to_move));
        if state.to_move == POLICE {
            self.drive(state, &police.cars);
            state.moves += 1;
            state.to_move = EVADER;
        } else {
            state.evader.position = state.evader.position + evader.step.step();
            state.to_move = POLICE;
        }
        if state.is_caught() {
            events.push(Event::Caught);
        }
    }

    fn standing(&self, state: &State) -> Standing {
        let mut scores = vec![Fixed::ZERO; 2];
        if state.is_caught() {
            scores[usize::from(POLICE)] = Fixed::ONE;
        } else if self.is_out_of_moves(state) {
            scores[usize::from(EVADER)] = Fixed::ONE;
        }
        Standing::by_score(scores, &state.gone, self.is_over(state))
    }

    fn to_move(&self, state: &State) -> Option<u8> {
        Some(state.to_move)
    }

    fn neutral(&self, seat: u8) -> Input {
        let count = if seat == POLICE { self.config.cars.len() } else { 0 };
        Input { cars: vec![Turn::Straight; count], ..Input::default() }
    }

    fn highlight(&self, event: &Event) -> Option<Highlight> {
        match event {
            Event::Caught => Some(Highlight::new("Capture", POLICE)),
            Event::Moved(_) => None,
        }
    }

    /// An event holds only its kind and its seat, so all of it is compared.
    fn is_same_event(&self, a: &Event, b: &Event) -> bool {
        a == b
    }

    fn remark(&self, state: &State) -> Option<String> {
        // The zones are asked first, as solving is slow.
        let is_in_a_zone =
            state.cars.iter().any(|car| car.moves_to_catch(state.evader.position).is_some());
        if is_in_a_zone || self.solve().moves_to_catch(state).is_some() {
            return None;
        }
        Some(format!("{}.", self.no_capture()))
    }

    /// Eight bytes for the list's length, and four for each car and for the step.
    fn input_limit(&self) -> usize {
        8 + 4 * (self.config.cars.len() + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_are_the_same_by_kind_and_seat() {
        let game = Pursuit::new(&Config::default()).expect("the default config is valid");
        let events = [Event::Moved(POLICE), Event::Moved(EVADER), Event::Caught];
        for (row, a) in events.iter().enumerate() {
            for (column, b) in events.iter().enumerate() {
                assert_eq!(game.is_same_event(a, b), row == column, "{a:?} and {b:?}");
            }
        }
    }
}
