//! Keys are bound by physical position, in any layout, and can be rebound.

use std::fs;

use crate::rig::{Display, Machine, Need, tests};

tests! {
    [Need::Xvfb] => keys_go_by_place_in_a_russian_and_a_french_layout, a_moved_key_does_its_new_job;
}

/// X11 keycodes for the positions of a US keyboard's A and J.
const PLACE_OF_A: u8 = 38;
const PLACE_OF_J: u8 = 44;

/// The mallet's final x coordinate, in metres, after a match with a key held.
fn mallet_with_key_held(machine: &Machine, display: &Display, keycode: u8) -> f64 {
    let window = machine.start("play --seat human --seat idle --frames 150 --record match.bsr");
    machine.wait_for_frames("match.bsr", 0);
    display.act(&format!("search --sync --name Bitstep sleep 0.5 keydown {keycode}"));
    window.finish().result(0);
    let last = machine.run("replay export match.bsr").result(0);
    last["state"]["mallets"][0]["position"][0].as_f64().unwrap()
}

fn keys_go_by_place_in_a_russian_and_a_french_layout() {
    for layout in ["ru", "fr"] {
        let display = Display::new();
        let machine = Machine::here().with_display(&display);
        machine.shell(&format!("setxkbmap {layout}"));
        assert!(mallet_with_key_held(&machine, &display, PLACE_OF_A) < -0.4, "{layout}");
    }
}

fn a_moved_key_does_its_new_job() {
    let display = Display::new();
    let machine = Machine::here().with_display(&display);
    fs::create_dir(machine.path("bitstep")).unwrap();
    let binding = r#"{"game": "hockey", "action": "Move right", "on": "keys", "inputs": ["J"]}"#;
    machine.write("bitstep/settings.json", format!(r#"{{"controls": [{binding}]}}"#));
    assert!(mallet_with_key_held(&machine, &display, PLACE_OF_J) > 0.4);
}
