//! Group pursuit as a [`Game`]: how a match starts, steps and ends.

use bitstep_core::{ConfigError, Fixed, Game, Highlight, Pace, Standing};

use super::{Config, EVADER, Event, Input, POLICE, Pursuit, State, Turn};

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
        // Check the zones first, as solving is slow.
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
