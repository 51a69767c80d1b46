//! Group pursuit: police cars that turn only right chase an evader through endless streets.
//!
//! It is Rufus Isaacs' hamstrung squad car, with up to eight cars, and is played in turns. North is
//! +y and east is +x.

mod ai;
mod config;
mod exact;
mod sheet;
mod solver;
mod state;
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

    /// A car with no turn goes straight on.
    fn drive(&self, state: &mut State, turns: &[Turn]) {
        for index in 0..state.cars.len() {
            let (car, turn) = (state.cars[index], turns.get(index).unwrap_or(&Turn::Straight));
            if !self.is_parked(car, state) {
                state.cars[index] = car.after(*turn);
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
        config.check().map(|()| Self { config: config.clone() })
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
            state.gone = [0, 1].map(|seat| inputs.get(seat).is_none_or(Option::is_none));
            return;
        };
        events.push(Event::Moved(state.to_move));
        if state.to_move == POLICE {
            self.drive(state, &police.cars);
            (state.moves, state.to_move) = (state.moves + 1, EVADER);
        } else {
            (state.evader.position, state.to_move) =
                (state.evader.position + evader.step.step(), POLICE);
        }
        events.extend(state.is_caught().then_some(Event::Caught));
    }

    fn standing(&self, state: &State) -> Standing {
        let wins = [state.is_caught(), !state.is_caught() && self.is_out_of_moves(state)];
        Standing::by_score(
            wins.map(|it| Fixed::int(it.into())).into(),
            &state.gone,
            self.is_over(state),
        )
    }

    fn to_move(&self, state: &State) -> Option<u8> {
        Some(state.to_move)
    }

    fn neutral(&self, seat: u8) -> Input {
        let count = if seat == POLICE { self.config.cars.len() } else { 0 };
        Input { cars: vec![Turn::Straight; count], ..Input::default() }
    }

    fn highlight(&self, event: &Event) -> Option<Highlight> {
        (*event == Event::Caught).then_some(Highlight::new("Capture", POLICE))
    }

    fn remark(&self, state: &State) -> Option<String> {
        let is_outside =
            state.cars.iter().all(|car| car.moves_to_catch(state.evader.position).is_none());
        (is_outside && self.solve().moves_to_catch(state).is_none())
            .then(|| format!("{}.", self.no_capture()))
    }

    /// The list's length, and four bytes for each car and for the step.
    fn input_limit(&self) -> usize {
        8 + 4 * (self.config.cars.len() + 1)
    }
}
