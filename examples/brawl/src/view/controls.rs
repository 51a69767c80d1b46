//! The actions, and how they become an input.

use bitstep::view::KeyCode::{A, B, D, Down, Enter, F, Left, Right, RightShift, S, Space, Up, W};
use bitstep::view::PadInput::{self, *};
use bitstep::view::{Action, Camera, Controls, MouseButton, Vec2, to_fixed, to_float, vec2};
use bitstep_core::Quantised;
use brawl::{Fighter, Input};

const RUN: Action = Action::axis("Run").keys(&[Left, Right]).second_keys(&[A, D]).pad(&[
    LeftStickLeft,
    LeftStickRight,
    DPadLeft,
    DPadRight,
]);
const JUMP: Action =
    Action::button("Jump").keys(&[Up]).second_keys(&[W, Space]).pad(&[South, LeftTrigger]);
const FIRE: Action = Action::button("Fire")
    .keys(&[Enter, RightShift])
    .second_keys(&[F])
    .pad(&[West, RightTrigger])
    .mouse(MouseButton::Left);
const DROP: Action = Action::button("Drop")
    .keys(&[Down])
    .second_keys(&[S])
    .pad(&[DPadDown, LeftStickDown])
    .off_screen();
const AIM: Action = Action::stick("Aim").pad(PadInput::RIGHT_STICK).off_screen();
pub const SHOW_PHYSICS: Action = Action::button("Physics").keys(&[B]).pad(&[Select]).off_screen();

pub const ACTIONS: &[Action] = &[RUN, JUMP, FIRE, DROP, AIM, SHOW_PHYSICS];

/// Reads a seat's input. `has_mouse` is true for the first person at the window.
pub fn read(
    controls: &Controls,
    seat: u8,
    fighter: &Fighter,
    camera: &Camera,
    has_mouse: bool,
) -> Input {
    let player = controls.player(seat);
    let run = to_fixed(player.direction(RUN)).unwrap_or_default().x;
    let input = Input {
        run: Quantised::<i8, _>::nearest(run),
        jump: player.is_held(JUMP),
        drop: player.is_held(DROP),
        fire: player.is_held(FIRE),
        ..Input::default()
    };
    // Aim only while firing: an aim that changed every frame would make all the peers' guesses wrong.
    if !input.fire {
        return input;
    }
    let is_clicked =
        controls.is_down(MouseButton::Left) || controls.click(MouseButton::Left).is_some();
    let aim: Vec2 = match camera.pointer(controls) {
        Some(pointer) if has_mouse && is_clicked => pointer - to_float(fighter.position()),
        _ => player.direction(AIM) * vec2(1.0, -1.0),
    };
    input.aiming(to_fixed(aim).unwrap_or_default())
}
