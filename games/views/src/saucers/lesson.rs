//! The steps that remind a newcomer of the help, during a race.

use bitstep_games::saucers::Saucers;
use bitstep_view::{Painter, Rect, Scene, theme};

use super::decisions::{Decisions, Focus};
use crate::text::draw_notice;

/// A step is shown for this many seconds of the race, and the first for twice as long.
const PATIENCE: u32 = 18;
const STEPS: [Step; 3] = [
    Step {
        text: "A saucer in another's pale wake is towed, and burns less. Press Shape until you fly in one line.",
        is_done: |team| team.is_in_one_line(),
    },
    Step {
        text: "Now let them fly. Each leader burns out and falls away, and only your farthest landing counts.",
        is_done: |_| false,
    },
    Step {
        text: "The barred wake, right behind a saucer, costs fuel. So do steering and a change of pace.",
        is_done: |_| false,
    },
];

const PICKED: &str = "Spend first sends this saucer to the front, to tow the others. Spend last shelters it at the back.";

struct Step {
    text: &'static str,
    is_done: fn(&Decisions) -> bool,
}

#[derive(Default)]
pub struct Lesson {
    step: usize,
    /// In milliseconds of the race.
    step_began: u32,
}

impl Lesson {
    /// Advances to the next step once the player has done this one, or it has timed out.
    pub fn follow(&mut self, team: &Decisions, race_millis: u32) {
        let is_done = STEPS.get(self.step).is_some_and(|step| (step.is_done)(team));
        let patience = if self.step == 0 { 2 * PATIENCE } else { PATIENCE };
        let is_read = race_millis > self.step_began.saturating_add(patience * 1000);
        if is_done || is_read {
            self.step = (self.step + 1).min(STEPS.len());
            self.step_began = race_millis;
        }
    }

    /// Draws the step low on the track, clear of the leaders and of the distances.
    pub fn draw(&self, painter: &Painter, track: Rect, scene: &Scene<Saucers>, focus: Focus) {
        let text = match (focus, STEPS.get(self.step)) {
            (Focus::Team, Some(step)) => {
                format!("{} of {}. {}", self.step + 1, STEPS.len(), step.text)
            }
            (Focus::Picked(_), _) => PICKED.to_owned(),
            _ => return,
        };
        let size = (16.0 * scene.stage.unit()).max(14.0);
        let width = (track.w - size).min(40.0 * size);
        let lines = if width < 36.0 * size { 3.0 } else { 2.0 };
        let height = (1.25 * lines + 0.8) * size;
        let place = Rect::new(
            track.center().x - width / 2.0,
            track.bottom() - height - 1.6 * size,
            width,
            height,
        );
        draw_notice(painter, &text, place, size, theme::TEXT);
    }
}
