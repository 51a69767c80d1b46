//! The sumo program, and how it draws the game and reads the controls.
#![allow(clippy::disallowed_types, clippy::disallowed_methods, clippy::disallowed_macros)]

use bitstep::view::{
    Action, Align, Controls, Outline, Painter, Scene, Sound, Sounds, View, theme, to_fixed,
    to_float,
};
use bitstep_core::Fixed;
use sumo::{GOLDENS, Push, RING, State, Sumo};

fn main() -> std::process::ExitCode {
    let version = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_HASH"));
    let program = bitstep::Program::new("sumo", version, sumo::games());
    let program = program.with_about("Push the other out of the ring");
    #[cfg(feature = "web")]
    let program = program.with_web_client(include_bytes!(env!("BITSTEP_WEB")));
    program.with_view(|_| SumoView).with_goldens(GOLDENS.into()).run()
}

struct SumoView;

impl View<Sumo> for SumoView {
    const TITLE: &'static str = "Sumo";
    const HELP: &'static str = "Push the other out of the ring.";
    const ACTIONS: &'static [Action] = &[Action::MOVE];
    const MOST_PEOPLE: usize = 2;

    fn draw(&mut self, scene: &Scene<Sumo>, painter: &Painter) {
        let area = scene.stage.area;
        let middle = area.center();
        let scale = 0.45 * area.size().min_element() / RING.to_f32();
        painter.fill(&Outline::circle(middle, scene.current.ring.to_f32() * scale), theme::RIM);
        for seat in 0..2 {
            let from = to_float(scene.previous.wrestlers[seat].position);
            let to = to_float(scene.current.wrestlers[seat].position);
            let drawn = middle + from.lerp(to, scene.blend) * scale;
            painter.fill(&Outline::circle(drawn, scale), theme::seat(seat as u8));
            let score = scene.settled.score[seat].to_string();
            painter.text(&score, drawn, scale, Align::Centre, theme::BACKGROUND);
        }
    }

    fn input(&mut self, _: &Sumo, _: &State, seat: u8, controls: &Controls) -> Option<Push> {
        let way = controls.player(seat).direction(Action::MOVE);
        Some(Push::toward(to_fixed(way).unwrap_or_default()))
    }

    fn notice(&mut self, speed: &Fixed, _: &State, sounds: &mut Sounds) {
        let thud = Sound::new(0.1, |time| (time * 700.0).sin() * (time * -50.0).exp());
        sounds.play(&thud, speed.to_f32() / 10.0);
    }
}
