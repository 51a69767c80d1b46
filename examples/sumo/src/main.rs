//! The sumo program, and how it draws the game and reads the controls.

use bitstep::view::{
    Align, Controls, Outline, Painter, Scene, Sound, Sounds, Vec2, View, theme, to_fixed, to_float,
};
use bitstep_core::Fixed;
use sumo::{GOLDENS, Push, RING, State, Sumo};

fn main() -> std::process::ExitCode {
    let program = bitstep::Program::new("sumo", env!("CARGO_PKG_VERSION"), sumo::games());
    let program = program.with_about("Push the other out of the ring");
    #[cfg(feature = "web")]
    let program = program.with_web_client(include_bytes!(env!("BITSTEP_WEB")));
    program.with_view(|_| SumoView::default()).with_goldens(GOLDENS.into()).run()
}

#[derive(Default)]
struct SumoView {
    /// Where each wrestler was last drawn.
    drawn: [Vec2; 2],
}

impl View<Sumo> for SumoView {
    const TITLE: &'static str = "Sumo";
    const HELP: &'static str = "Push the other out of the ring, with the arrows or a finger.";

    fn draw(&mut self, scene: &Scene<Sumo>, painter: &Painter) {
        let area = scene.stage.area;
        let middle = area.center();
        let scale = 0.45 * area.size().min_element() / RING.to_f32();
        painter.fill(&Outline::circle(middle, scene.current.ring.to_f32() * scale), theme::RIM);
        for (seat, drawn) in self.drawn.iter_mut().enumerate() {
            let from = to_float(scene.previous.wrestlers[seat].position);
            let to = to_float(scene.current.wrestlers[seat].position);
            *drawn = middle + from.lerp(to, scene.blend) * scale;
            painter.fill(&Outline::circle(*drawn, scale), theme::seat(seat as u8));
            let score = scene.settled.score[seat].to_string();
            painter.text(&score, *drawn, scale, Align::Centre, theme::BACKGROUND);
        }
    }

    fn input(&mut self, _: &Sumo, _: &State, seat: u8, controls: &Controls) -> Option<Push> {
        let finger =
            controls.fingers().next().map(|finger| finger.at - self.drawn[usize::from(seat)]);
        let way = finger.map_or(controls.arrows(), Vec2::normalize_or_zero);
        Some(Push::toward(to_fixed(way).unwrap_or_default()))
    }

    fn notice(&mut self, speed: &Fixed, _: &State, sounds: &mut Sounds) {
        let thud = Sound::new(0.1, |time| (time * 700.0).sin() * (time * -50.0).exp());
        sounds.play(&thud, speed.to_f32() / 10.0);
    }
}
