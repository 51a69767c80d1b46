//! What makes a win feel different from a loss.

use std::f32::consts::TAU;
use std::time::Duration;

use bitstep_runtime::{Ending, Match, Report};

use crate::summary::Summary;
use crate::ui::{Style, Ui};
use crate::view::{Outline, Sound, Vec2, theme, vec2};

const CONFETTI: u8 = 90;
/// In seconds.
const CONFETTI_TIME: f32 = 6.0;

/// How the match has ended for the people at this window. It is won if any of them has won.
pub fn style(current: &Match, report: &Report) -> Style {
    let scores = Summary::of_report(report).scores;
    let has_lost = |seat: &u8| !scores.winners.contains(seat);
    match &current.people[..] {
        _ if !matches!(report.ending, Ending::Finished { .. }) || scores.winners.is_empty() => {
            Style::Plain
        }
        [] => Style::Plain,
        people if people.iter().all(has_lost) => Style::Lost,
        _ => Style::Won,
    }
}

/// A rising tune for a win, and a falling one for a loss.
pub fn tune(style: Style) -> Option<Sound> {
    let (notes, gap): (&[f32], f32) = match style {
        Style::Won => (&[523.0, 659.0, 784.0, 1047.0], 0.13),
        Style::Lost => (&[330.0, 277.0, 220.0], 0.22),
        Style::Plain | Style::Docked(_) => return None,
    };
    Some(Sound::new(1.3, |time| {
        let since = (0..).map(|index| time - gap * index as f32);
        let sounding = notes.iter().zip(since).filter(|(_, age)| *age > 0.0);
        sounding.map(|(pitch, age)| 0.25 * (TAU * pitch * age).sin() * (-7.0 * age).exp()).sum()
    }))
}

/// `age` is the time since the win.
pub fn draw_confetti(ui: &Ui, age: Duration) {
    let (age, unit) = (age.as_secs_f32(), ui.unit());
    if age > CONFETTI_TIME || ui.controls.hints.wants_less_motion {
        return;
    }
    for piece in 0..CONFETTI {
        // Irrational steps scatter the pieces evenly.
        let [across, delay, pace] =
            [0.618, 0.414, 0.732].map(|step| (f32::from(piece) * step).fract());
        let fallen = (age - 2.5 * delay) * (0.3 + 0.25 * pace);
        let sway = 0.03 * (3.0 * age + 9.0 * pace).sin();
        let at = ui.window.size() * vec2(across + sway, fallen - 0.02);
        let half = Vec2::from_angle(age * (2.0 + 6.0 * pace)) * 6.0 * unit;
        ui.painter.stroke(&Outline::line(at - half, at + half), 6.0 * unit, theme::seat(piece));
    }
}
