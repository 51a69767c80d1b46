//! A person's move, while it is being entered.

use bitstep_games::pursuit::{Car, EVADER, Heading, Input, Point, Pursuit, State, Turn};
use bitstep_view::{Controls, Painter, Vec2};

use super::camera::Camera;
use super::pieces::to_float;
use super::turn_id::TurnId;
use super::{city, zones};
use crate::actions::MOVE;

/// The screen directions, in the order of [`Heading::ALL`].
const WAYS: [Vec2; 4] = [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X];

#[derive(Default)]
pub struct Orders {
    /// The turn that the orders are for.
    turn: TurnId,
    /// The orders given to cars so far.
    cars: Vec<Turn>,
    step: Option<Heading>,
}

/// A direction in which a piece may go, and the crossing that it leads to.
pub struct Choice {
    pub heading: Heading,
    crossing: Point,
}

impl Orders {
    /// The choice whose key has been pressed, or whose ring has been tapped.
    pub fn chosen(
        &self,
        state: &State,
        camera: &Camera,
        controls: &Controls,
        tap: Option<Vec2>,
    ) -> Option<Heading> {
        let choices = self.choices(state);
        let flick = controls.anyone().flick(MOVE);
        let is_keyed = |choice: &&Choice| flick == Some(WAYS[choice.heading as usize]);
        let tapped = tap.and_then(|at| camera.nearest(choices.iter().map(|it| it.crossing), at));
        let chosen = choices.iter().find(is_keyed).or(tapped.map(|index| &choices[index]));
        chosen.map(|choice| choice.heading)
    }

    /// Forgets the last order to a car that is not parked.
    pub fn undo(&mut self, game: &Pursuit, state: &State) {
        let ordered = &state.cars[..self.cars.len().min(state.cars.len())];
        self.cars
            .truncate(ordered.iter().rposition(|car| !game.is_parked(*car, state)).unwrap_or(0));
    }

    /// Such as `A: straight on`, or `North`.
    pub fn label(&self, state: &State, heading: Heading) -> String {
        let letter = zones::letter(self.cars.len());
        match self.next_car(state).filter(|_| state.to_move != EVADER) {
            Some(car) if car.heading == heading => format!("{letter}: straight on"),
            Some(_) => format!("{letter}: turn right"),
            None => format!("{heading:?}"),
        }
    }

    /// Orders the next piece to go toward `heading`.
    pub fn give(&mut self, state: &State, heading: Heading) {
        if state.to_move == EVADER {
            self.step = Some(heading);
        } else if let Some(car) = self.next_car(state) {
            self.cars.push(if heading == car.heading { Turn::Straight } else { Turn::Right });
        }
    }

    /// Returns the move once it is complete. The move is kept until it has been played, as it may
    /// be requested again.
    pub fn input(&mut self, game: &Pursuit, state: &State) -> Option<Input> {
        self.follow(game, state);
        if state.to_move == EVADER {
            return Some(Input { step: self.step?, ..Input::default() });
        }
        let is_whole = self.cars.len() == state.cars.len();
        is_whole.then(|| Input { cars: self.cars.clone(), ..Input::default() })
    }

    /// Shows where the cars with orders will go, and circles the choices of the next piece.
    pub fn draw(
        &self,
        painter: &Painter,
        camera: &Camera,
        game: &Pursuit,
        state: &State,
        hint: Option<Input>,
    ) {
        for (index, (&car, &turn)) in state.cars.iter().zip(&self.cars).enumerate() {
            if game.is_parked(car, state) {
                continue;
            }
            let moved = car.after(turn);
            let at = camera.at(moved.position);
            let heading = to_float(moved.heading.step());
            painter.faint(0.55, || city::draw_car(painter, camera, at, heading, index));
        }
        let best = hint.and_then(|hint| self.hinted_heading(&hint, state));
        for choice in self.choices(state) {
            let word = (Some(choice.heading) == best).then_some(city::BEST);
            city::draw_choice(painter, camera, choice.crossing, word);
        }
    }

    /// The first car that has no orders yet.
    fn next_car(&self, state: &State) -> Option<Car> {
        state.cars.get(self.cars.len()).copied()
    }

    /// Where the hint sends the next piece.
    fn hinted_heading(&self, hint: &Input, state: &State) -> Option<Heading> {
        if state.to_move == EVADER {
            return Some(hint.step);
        }
        let turn = *hint.cars.get(self.cars.len())?;
        Some(self.next_car(state)?.after(turn).heading)
    }

    /// The choices of the next piece; none once the move is complete.
    pub fn choices(&self, state: &State) -> Vec<Choice> {
        if state.to_move == EVADER {
            if self.step.is_some() {
                return Vec::new();
            }
            let step = |heading: Heading| Choice {
                heading,
                crossing: state.evader.position + heading.step(),
            };
            return Heading::ALL.map(step).into();
        }
        let Some(car) = self.next_car(state) else { return Vec::new() };
        let moves = Turn::ALL.map(|turn| car.after(turn));
        moves.map(|moved| Choice { heading: moved.heading, crossing: moved.position }).into()
    }

    /// Resets the orders at each new turn, and skips parked cars.
    pub fn follow(&mut self, game: &Pursuit, state: &State) {
        let turn = TurnId::of(state);
        if self.turn != turn {
            *self = Self { turn, ..Self::default() };
        }
        if state.to_move == EVADER {
            return;
        }
        while self.next_car(state).is_some_and(|car| game.is_parked(car, state)) {
            self.cars.push(Turn::Straight);
        }
    }
}
