//! The set-up screen: placing and turning cars, and placing the evader.

use bitstep::view::{Controls, MouseButton};
use bitstep_games::pursuit::{Car, Config, MOST_CARS, Point};

use super::bar::Bars;
use super::camera::Camera;

#[derive(Default)]
pub struct Arranging {
    /// The piece in hand, where the evader comes after the cars; and whether it has only been clicked.
    pub held: Option<(usize, bool)>,
}

impl Arranging {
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
        let (mut config, mut evader) = (before.clone(), before.cars[0].position + before.evader);
        match bars.clicked(controls, 2) {
            Some(0) => config.wait_outside_zone ^= true,
            Some(_) => config.cars.truncate(config.cars.len().max(2) - 1),
            None => {}
        }
        if let Some(at) = controls.click(MouseButton::Left).filter(|at| bars.streets.contains(*at))
        {
            self.take(camera.crossing(at), &mut config.cars, evader);
        }
        if let Some((piece, is_click)) = &mut self.held {
            if !controls.is_down(MouseButton::Left) {
                config
                    .cars
                    .get_mut(*piece)
                    .filter(|_| *is_click)
                    .into_iter()
                    .for_each(|car| car.heading = car.heading.turned(1));
                self.held = None;
            } else if let Some(at) = controls.pointer().filter(|at| bars.streets.contains(*at)) {
                let (place, crossing) = (
                    config.cars.get_mut(*piece).map_or(&mut evader, |car| &mut car.position),
                    camera.crossing(at),
                );
                *is_click &= std::mem::replace(place, crossing) == crossing;
            }
        }
        config.evader = evader - config.cars[0].position;
        (config != *before).then_some(config)
    }

    /// An empty crossing gets a new car.
    fn take(&mut self, crossing: Point, cars: &mut Vec<Car>, evader: Point) {
        let piece =
            cars.iter().map(|car| car.position).chain([evader]).position(|it| it == crossing);
        self.held = piece.map(|piece| (piece, true));
        if piece.is_none() && cars.len() < MOST_CARS {
            cars.push(Car { position: crossing, ..Car::default() });
            self.held = Some((cars.len() - 1, false));
        }
    }
}
