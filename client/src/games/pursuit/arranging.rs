//! The set-up screen: placing and turning cars, and placing the evader.

use bitstep::view::{Controls, MouseButton};
use bitstep_games::pursuit::{Car, Config, MOST_CARS, Point};

use super::bars::Bars;
use super::camera::Camera;

// Places in the row of buttons.
const RULE_BUTTON: usize = 0;
const REMOVE_BUTTON: usize = 1;
const BUTTON_COUNT: usize = 2;

#[derive(Default)]
pub struct Arranging {
    held: Option<Held>,
}

/// The piece in hand.
struct Held {
    /// A car's index. The evader comes after the cars.
    piece: usize,
    /// Whether it has stayed on its crossing, so that letting go turns it.
    is_click: bool,
}

impl Arranging {
    pub fn holds_a_piece(&self) -> bool {
        self.held.is_some()
    }

    pub fn buttons(config: &Config) -> Vec<String> {
        let rule = if config.wait_outside_zone {
            "Cars wait outside their zones"
        } else {
            "Cars always drive"
        };
        vec![rule.to_owned(), "Take a car away".to_owned()]
    }

    pub fn arrange(
        &mut self,
        before: &Config,
        camera: &Camera,
        bars: &Bars,
        controls: &Controls,
    ) -> Option<Config> {
        let mut config = before.clone();
        // The config places the evader from the first car, which may be about to move.
        let mut evader = before.cars[0].position + before.evader;
        match bars.clicked(controls, BUTTON_COUNT) {
            Some(RULE_BUTTON) => config.wait_outside_zone = !config.wait_outside_zone,
            Some(REMOVE_BUTTON) if config.cars.len() > 1 => {
                config.cars.pop();
            }
            _ => {}
        }
        if let Some(at) = controls.click(MouseButton::Left)
            && bars.streets.contains(at)
        {
            self.take(camera.crossing(at), &mut config.cars, evader);
        }
        if !controls.is_down(MouseButton::Left) {
            self.let_go(&mut config.cars);
        } else if let Some(at) = controls.pointer()
            && bars.streets.contains(at)
        {
            self.drag_to(camera.crossing(at), &mut config.cars, &mut evader);
        }
        config.evader = evader - config.cars[0].position;
        (config != *before).then_some(config)
    }

    /// An empty crossing gets a new car.
    fn take(&mut self, crossing: Point, cars: &mut Vec<Car>, evader: Point) {
        let mut places = cars.iter().map(|car| car.position).chain([evader]);
        self.held = match places.position(|place| place == crossing) {
            Some(piece) => Some(Held { piece, is_click: true }),
            None if cars.len() < MOST_CARS => {
                cars.push(Car { position: crossing, ..Car::default() });
                Some(Held { piece: cars.len() - 1, is_click: false })
            }
            None => None,
        };
    }

    fn drag_to(&mut self, crossing: Point, cars: &mut [Car], evader: &mut Point) {
        let Some(held) = &mut self.held else { return };
        let place = match cars.get_mut(held.piece) {
            Some(car) => &mut car.position,
            None => evader,
        };
        if *place != crossing {
            *place = crossing;
            held.is_click = false;
        }
    }

    fn let_go(&mut self, cars: &mut [Car]) {
        let Some(held) = self.held.take() else { return };
        if held.is_click
            && let Some(car) = cars.get_mut(held.piece)
        {
            car.heading = car.heading.turned(1);
        }
    }
}
