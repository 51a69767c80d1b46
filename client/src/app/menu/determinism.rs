//! The determinism check: run it, save its report, and compare another machine's.

use std::thread::JoinHandle;

use anyhow::{Context, Result};
use bitstep_arena::determinism::Report;
use serde_json::json;

use crate::app::shared::Shared;
use crate::determinism::{comparison_line, parse_report, verdict_line};
use crate::look::look;
use crate::output::shortened;
use crate::platform::{self, GivenFile};
use crate::ui::{Button, Card, Ui};
use crate::view::Color;

const FAILURES_SHOWN: usize = 3;

#[derive(Default)]
pub struct DeterminismScreen {
    running: Option<JoinHandle<Report>>,
    report: Option<Report>,
    /// Other machines' reports, by file name. They may arrive before ours is done.
    others: Vec<(String, Result<Report>)>,
    /// A message with our report's path, or with why it was not saved.
    saved: String,
}

#[derive(Clone)]
enum Choice {
    Save,
    Compare,
    Back,
}

impl DeterminismScreen {
    pub fn compare(&mut self, files: Vec<GivenFile>) {
        let read = |bytes: std::io::Result<Vec<u8>>| {
            parse_report(&String::from_utf8(bytes?).ok().context("it is not UTF-8 text")?)
        };
        self.others = files.into_iter().map(|file| (file.name, read(file.bytes))).collect();
    }

    /// Returns whether the player has left the screen.
    pub fn show(&mut self, ui: &mut Ui, shared: &Shared) -> bool {
        self.run(shared);
        match self.card().show(ui) {
            Some(Choice::Save) => self.save(),
            Some(Choice::Compare) => platform::choose_files(),
            Some(Choice::Back) => return true,
            None => {}
        }
        false
    }

    fn run(&mut self, shared: &Shared) {
        if self.report.is_none() && self.running.is_none() {
            let program = shared.program.clone();
            self.running = Some(std::thread::spawn(move || program.check_determinism()));
        }
        if let Some(done) = self.running.take_if(|thread| thread.is_finished()) {
            self.saved.clear();
            self.report =
                Some(done.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    }

    fn save(&mut self) {
        let Some(report) = &self.report else {
            self.saved = "Save it once the check is done.".to_owned();
            return;
        };
        let name = format!("report-{}.json", report.platform);
        self.saved = match platform::save_file(&name, format!("{}\n", json!(report)).as_bytes()) {
            Ok(path) => format!("Saved as {path}"),
            Err(error) => format!("It cannot be saved: {error}."),
        };
    }

    fn card(&self) -> Card<Choice> {
        let mut card = Card::new("Determinism");
        match &self.report {
            None => card.text("Playing recorded matches, and checking every frame…", look().quiet),
            Some(report) => self.describe(report, &mut card),
        }
        card.text(&self.saved, look().quiet);
        card.buttons([
            Button::new("Save the report", Choice::Save),
            Button::new("Compare another", Choice::Compare),
        ]);
        card.buttons([Button::escape("Back", Choice::Back)]);
        card
    }

    fn describe(&self, report: &Report, card: &mut Card<Choice>) {
        for (name, other) in &self.others {
            let (line, is_same) = match other {
                Ok(other) => {
                    let disagreement = report.against(other);
                    (
                        comparison_line(&other.platform, disagreement.as_ref()),
                        disagreement.is_none(),
                    )
                }
                Err(error) => (format!("{error:#}."), false),
            };
            card.text(shortened(&format!("{name}: {line}")), colour(is_same));
        }
        let verdict = if report.ok { "computes the same bits as" } else { "differs from" };
        let own_colour =
            if report.ok && !self.others.is_empty() { look().text } else { colour(report.ok) };
        card.text(
            format!("This machine, {}, {verdict} the reference.", report.platform),
            own_colour,
        );
        card.text(verdict_line(report), look().text);
        for case in report.cases.iter().filter(|case| !case.ok).take(FAILURES_SHOWN) {
            card.text(case.to_string(), look().warning);
        }
    }
}

fn colour(is_good: bool) -> Color {
    if is_good { look().good } else { look().warning }
}
