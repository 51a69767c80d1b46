//! Buffers presses from the drawn frame that saw them until the game's next frame.

use std::time::Duration;

use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::Vec2;

use crate::actions::PadInput;

/// How long a press stays buffered, beyond one game frame. An older press, as from an opponent's turn
/// or from before a stall, is dropped.
const PATIENCE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Press {
    /// A key, or a pad's button that stands for one.
    Key(KeyCode),
    /// A mouse click or a touch.
    Click(MouseButton, Vec2),
    Wheel(f32),
    // These name the device, so that an action's press reaches only its owner.
    Keyboard(KeyCode),
    Mouse(MouseButton),
    Pad {
        index: usize,
        input: PadInput,
    },
    OnScreen {
        action: &'static str,
        direction: Vec2,
    },
}

/// Delivers each press to exactly one game frame, whatever the game's and the screen's frame rates.
#[derive(Default)]
pub struct Presses {
    /// Each press, with the time after which it is stale.
    waiting: Vec<(Press, Duration)>,
    /// The presses returned by the last `take_for`.
    given: Vec<Press>,
    /// The frame and the seat that were last asked for.
    asked: Option<(u32, u8)>,
}

impl Presses {
    /// Buffers a drawn frame's presses. `period` is the length of one game frame.
    pub fn note(&mut self, presses: &[Press], period: Option<Duration>, now: Duration) {
        self.waiting.retain(|(_, until)| now <= *until);
        let until = now + period.unwrap_or_default() + PATIENCE;
        self.waiting.extend(presses.iter().map(|press| (*press, until)));
    }

    /// The presses for one seat's input. All the people at one window get the same presses for a frame.
    pub fn take_for(&mut self, frame: u32, seat: u8) -> Vec<Press> {
        let is_next_seat_of_same_frame = self
            .asked
            .is_some_and(|(last_frame, last_seat)| last_frame == frame && last_seat < seat);
        self.asked = Some((frame, seat));
        if !is_next_seat_of_same_frame {
            self.given = self.waiting.drain(..).map(|(press, _)| press).collect();
        }
        self.given.clone()
    }
}

#[test]
fn a_press_reaches_one_frame_of_each_seat_unless_it_is_stale() {
    let (mut presses, space) = (Presses::default(), [Press::Key(KeyCode::Space)]);
    let (period, millis) = (Some(Duration::from_millis(50)), Duration::from_millis);
    presses.note(&space, period, millis(0));
    presses.note(&[], period, millis(16));
    let counts =
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(frame, seat)| presses.take_for(frame, seat).len());
    assert_eq!(counts, [1, 1, 0, 0]);

    presses.note(&space, None, millis(100));
    assert_eq!([0, 1].map(|_| presses.take_for(1, 1).len()), [1, 0], "a turn is asked for again");
    presses.note(&space, None, millis(200));
    presses.note(&[], None, millis(900));
    assert_eq!(presses.take_for(2, 0), []);
}
