//! A person's move, as it is being put together.

use bitstep::view::{Controls, KeyCode, MouseButton, Painter};
use bitstep_games::pursuit::{EVADER, Heading, Input, Point, Pursuit, State, Turn};

use super::camera::{Camera, to_float};
use super::{city, zones};

/// In the order of [`Heading::ALL`].
const KEYS: [[KeyCode; 2]; 4] = [
    [KeyCode::Up, KeyCode::W],
    [KeyCode::Right, KeyCode::D],
    [KeyCode::Down, KeyCode::S],
    [KeyCode::Left, KeyCode::A],
];

#[derive(Default)]
pub struct Orders {
    /// The count of moves and the seat to move that they are for.
    turn: (u32, u8),
    cars: Vec<Turn>,
    step: Option<Heading>,
}

impl Orders {
    pub fn react(&mut self, game: &Pursuit, state: &State, camera: &Camera, controls: &Controls) {
        self.follow(game, state);
        if controls.was_pressed(KeyCode::Backspace) {
            self.cars.clear();
        }
        let click = controls.click(MouseButton::Left).filter(|at| camera.area.contains(*at));
        let nearest = click.and_then(|at| {
            let distances = self
                .choices(state)
                .into_iter()
                .map(|(way, place)| (way, camera.at(place).distance(at)));
            distances
                .filter(|(_, distance)| *distance < 1.2 * camera.scale)
                .min_by(|a, b| a.1.total_cmp(&b.1))
        });
        let is_keyed =
            |way: &Heading| KEYS[*way as usize].iter().any(|key| controls.was_pressed(*key));
        let keyed = self.choices(state).into_iter().map(|(way, _)| way).find(is_keyed);
        match (keyed.or(nearest.map(|(way, _)| way)), state.cars.get(self.cars.len())) {
            (Some(way), _) if state.to_move == EVADER => self.step = Some(way),
            (Some(way), Some(car)) => {
                self.cars.push(if way == car.heading { Turn::Straight } else { Turn::Right })
            }
            _ => {}
        }
    }

    /// The move, once it is whole. It stays until it has been played, as it may be asked for again.
    pub fn input(&mut self, game: &Pursuit, state: &State) -> Option<Input> {
        self.follow(game, state);
        match state.to_move {
            EVADER => self.step.map(|step| Input { step, ..Input::default() }),
            _ => (self.cars.len() == state.cars.len())
                .then(|| Input { cars: self.cars.clone(), ..Input::default() }),
        }
    }

    pub fn draw(
        &mut self,
        painter: &Painter,
        camera: &Camera,
        (game, state): (&Pursuit, &State),
        hint: Option<Input>,
    ) {
        self.follow(game, state);
        for (index, (car, turn)) in state
            .cars
            .iter()
            .zip(&self.cars)
            .enumerate()
            .filter(|(_, (car, _))| !game.is_parked(**car, state))
        {
            let (at, heading) =
                (camera.at(car.after(*turn).position), to_float(car.after(*turn).heading.step()));
            painter
                .faint(0.55, || city::draw_car(painter, camera, at, heading, zones::colour(index)));
        }
        let best = hint.and_then(|hint| match state.to_move {
            EVADER => Some(hint.step),
            _ => Some(
                state.cars.get(self.cars.len())?.after(*hint.cars.get(self.cars.len())?).heading,
            ),
        });
        for (way, place) in self.choices(state) {
            city::draw_choice(painter, camera, place, Some(way) == best);
        }
    }

    /// Each way that the next piece may go, and where that leads.
    fn choices(&self, state: &State) -> Vec<(Heading, Point)> {
        if state.to_move == EVADER {
            let ways = Heading::ALL.into_iter().filter(|_| self.step.is_none());
            return ways.map(|way| (way, state.evader.position + way.step())).collect();
        }
        let moves = state
            .cars
            .get(self.cars.len())
            .into_iter()
            .flat_map(|car| Turn::ALL.map(|turn| car.after(turn)));
        moves.map(|car| (car.heading, car.position)).collect()
    }

    /// Starts afresh at each turn, and passes over parked cars.
    fn follow(&mut self, game: &Pursuit, state: &State) {
        if self.turn != (state.moves, state.to_move) {
            *self = Self { turn: (state.moves, state.to_move), ..Self::default() };
        }
        while state.to_move != EVADER
            && state.cars.get(self.cars.len()).is_some_and(|car| game.is_parked(*car, state))
        {
            self.cars.push(Turn::Straight);
        }
    }
}
