//! The game's page, as a test reads it in any browser.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub const PATIENCE: Duration = Duration::from_secs(90);
/// A script that is true while a match is on screen, with no card over it. Its bar may have a warning.
pub const HAS_STARTED: &str = "bitstep.buttons.length == 1 && bitstep.texts.every(it => /^(Your inputs|The AI plays for)/.test(it))";

pub trait Page {
    /// The value of a script; null if it fails, as it does while the page loads.
    fn eval(&mut self, script: &str) -> Value;

    /// Clicks the left button, at a position in CSS pixels.
    fn click_at(&mut self, place: [f64; 2]);

    #[track_caller]
    fn wait_for(&mut self, script: &str) -> Value {
        let since = Instant::now();
        loop {
            let value = self.eval(script);
            if !value.is_null() && value != false {
                return value;
            }
            assert!(
                since.elapsed() < PATIENCE,
                "waited too long for {script}: {}",
                self.eval("[document.body.innerText, globalThis.bitstep]")
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Waits for a text on the screen that holds these words, and returns it.
    #[track_caller]
    fn read(&mut self, words: &str) -> String {
        let script = format!("bitstep.texts.find(it => it.includes({}))", json!(words));
        self.wait_for(&script).as_str().unwrap().to_owned()
    }

    /// Waits for a button, scrolls to it, and returns its centre. An exact label match is preferred.
    #[track_caller]
    fn button(&mut self, label: &str) -> [f64; 2] {
        let script = format!(
            "{{ const labels = bitstep.buttons.map(([it]) => it);
                const found = labels.indexOf(labels.find(it => it == {label}) ?? labels.find(it => it.includes({label})));
                document.querySelectorAll('#card button')[found]?.scrollIntoView({{block: 'nearest'}});
                bitstep.buttons[found][1] }}",
            label = json!(label)
        );
        serde_json::from_value(self.wait_for(&script)).unwrap()
    }

    /// Like `button`, but also waits until a press can't be taken for the second of a double tap.
    #[track_caller]
    fn aim_at(&mut self, label: &str) -> [f64; 2] {
        self.button(label);
        std::thread::sleep(Duration::from_millis(550));
        self.button(label)
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        let place = self.aim_at(label);
        self.click_at(place);
        self.draw();
    }

    /// Waits until the page has drawn twice more.
    fn draw(&mut self) {
        self.eval("new Promise(it => requestAnimationFrame(() => requestAnimationFrame(it)))");
    }
}
