//! The browser's entry point: starts the app from the page's URL.

use std::cell::RefCell;
use std::process::ExitCode;
use std::rc::Rc;

use anyhow::Context;
use bitstep_arena::Seat;
use bitstep_arena::determinism::{Case, Report};
use bitstep_core::text::sentence;
use macroquad::window::next_frame;
use serde_json::{Value, json};
use wasm_bindgen::closure::Closure;
use web_time::Instant;

use crate::Program;
use crate::app::{App, Devices, Joining, Order, Origin};
use crate::determinism::{comparison_line, parse_report};
use crate::hosting::ServerChoice;
use crate::output::Output;
use crate::platform::{self, GivenFile, page};

pub fn run(program: Program) -> ExitCode {
    show_panics();
    if page::is_report() && !platform::is_embedded() {
        show_determinism(program.check_determinism());
        return ExitCode::SUCCESS;
    }
    crate::view::add_own_font();
    let app = App::new(program, Output::new(true));
    let clock = Instant::now();
    let conf = app.window_conf();
    let app = Rc::new(RefCell::new(app));

    let shown = Rc::clone(&app);
    macroquad::Window::from_config(conf, async move {
        let mut devices = Devices::new();
        loop {
            shown.borrow_mut().show(&mut devices, clock.elapsed());
            next_frame().await;
        }
    });
    // miniquad has just replaced the hook. No frame is played before this, or the hook that
    // contains the rules' panics would be lost too.
    show_panics();
    match order() {
        Ok(None) => app.borrow_mut().restore_tab(),
        order => app.borrow_mut().carry_out(order),
    }

    bitstep_runtime::browser::keep_calling(move || {
        if let Ok(mut app) = app.try_borrow_mut() {
            app.play_if_stalled(clock.elapsed());
        }
    });
    ExitCode::SUCCESS
}

fn show_panics() {
    std::panic::set_hook(Box::new(|panic| crate::view::show_fatal_error(&panic.to_string())));
}

/// Parses the URL: an invite, `?replay`, `?play`, `?host` or none, with the command line's flags as
/// parameters.
fn order() -> anyhow::Result<Option<Order>> {
    if let Some(GivenFile { name, bytes }) = platform::linked_replay() {
        return linked_replay(name, bytes).map(Some);
    }
    let has = |key| !page::query(key).is_empty();
    let seats =
        page::query("seat").iter().map(|seat| seat.parse()).collect::<Result<Vec<Seat>, _>>()?;
    let frames = page::query("frames").pop().map(|text| text.trim().parse()).transpose();
    let frames = frames.context("`frames` is not a number")?;
    let game = page::query("game").pop();
    Ok(if let Some(invite) = page::invite() {
        Some(Order::Open(Joining {
            invite: invite.parse()?,
            seats,
            is_watching: page::is_watching(),
        }))
    } else if has("host") {
        Some(Order::Host { game, seats, frames, server: ServerChoice::Own })
    } else {
        has("play").then_some(Order::Play { game, seats, frames })
    })
}

fn linked_replay(name: String, bytes: std::io::Result<Vec<u8>>) -> anyhow::Result<Order> {
    let bytes = bytes.with_context(|| format!("cannot load “{name}”"))?;
    platform::add_unlisted(&name, &bytes);
    // A `frame` that is not a whole number is ignored, so the replay still plays.
    let frame = page::query("frame").pop().and_then(|text| text.trim().parse().ok());
    let origin = if platform::is_embedded() { Origin::OwnPage } else { Origin::Link };
    Ok(Order::View { names: vec![name], frame, origin })
}

fn show_determinism(report: Report) {
    let json = json!(report).to_string();
    let against = Closure::new(move |text: String| compare(&report, &text).to_string());
    page::show_report(&json, &against);
    against.forget();
}

/// Compares two reports, and returns the JSON that `determinism.js` shows.
fn compare(report: &Report, text: &str) -> Value {
    let other = match parse_report(text) {
        Ok(other) => other,
        Err(error) => return json!({"isSame": false, "line": sentence(&format!("{error:#}"))}),
    };
    let disagreement = report.against(&other);
    let is_matched = |case: &&Case| {
        let is_same = |theirs: &Case| {
            theirs.name == case.name && theirs.checksum.eq_ignore_ascii_case(&case.checksum)
        };
        other.cases.iter().any(|theirs| theirs.ok && is_same(theirs))
    };
    let differing = report.cases.iter().filter(|case| !is_matched(case)).map(|case| &case.name);
    json!({
        "isSame": disagreement.is_none(),
        "line": comparison_line(&other.platform, disagreement.as_ref()),
        "cases": differing.chain(disagreement.iter().map(|found| &found.case)).collect::<Vec<_>>(),
    })
}
