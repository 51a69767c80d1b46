//! From the page's address to a running program.

use std::cell::RefCell;
use std::process::ExitCode;
use std::rc::Rc;

use anyhow::Context;
use bitstep_arena::Seat;
use bitstep_arena::determinism::Report;
use macroquad::window::next_frame;
use wasm_bindgen::closure::Closure;
use web_time::Instant;

use crate::Program;
use crate::app::{App, Devices, Joining, Order};
use crate::hosting::ServerChoice;
use crate::output::Output;
use crate::platform::page;

pub fn run(program: Program) -> ExitCode {
    std::panic::set_hook(Box::new(|panic| page::crash(&panic.to_string())));
    if page::path() == "determinism" {
        show_determinism(program.check_determinism());
        return ExitCode::SUCCESS;
    }
    crate::platform::add_font(crate::view::FONT);
    let mut app = App::new(program, Output::new(true));
    let clock = Instant::now();
    app.carry_out(order());
    let conf = app.window_conf();
    let app = Rc::new(RefCell::new(app));

    let hidden = Rc::clone(&app);
    let pump = Closure::new(move || {
        if let Ok(mut app) = hidden.try_borrow_mut() {
            app.play_if_stalled(clock.elapsed());
        }
    });
    page::keep_calling(&pump);
    pump.forget();
    macroquad::Window::from_config(conf, async move {
        let mut devices = Devices::new();
        loop {
            app.borrow_mut().show(&mut devices, clock.elapsed());
            next_frame().await;
        }
    });
    ExitCode::SUCCESS
}

/// The address is an invite, or has `?play`, `?host` or neither, and the flags of the command line.
fn order() -> anyhow::Result<Option<Order>> {
    let has = |key| !page::query(key).is_empty();
    let seats =
        page::query("seat").iter().map(|seat| seat.parse()).collect::<Result<Vec<Seat>, _>>()?;
    let frames = page::query("frames").pop().map(|text| text.trim().parse()).transpose();
    let frames = frames.context("`frames` is not a number")?;
    let game = page::query("game").pop();
    Ok(if page::path().starts_with("r/") {
        let invite = format!("{}{}", page::server_url(), page::path()).parse()?;
        Some(Order::Open(Joining { invite, seats, is_watching: has("watch") }))
    } else if has("host") {
        Some(Order::Host { game, seats, frames, server: ServerChoice::Own })
    } else {
        has("play").then_some(Order::Play { game, seats, frames })
    })
}

fn show_determinism(report: Report) {
    let json = serde_json::json!(report).to_string();
    let against = Closure::new(move |text: String| {
        match Report::parse(&text).map(|other| (report.against(&other), other.platform)) {
            Ok((None, platform)) => format!("The same as on {platform}."),
            Ok((Some(found), platform)) => {
                format!("Not as on {platform}: {}, {}.", found.case, found.place)
            }
            Err(error) => format!("That is not a report: {error}."),
        }
    });
    page::show_report(&json, &against);
    against.forget();
}
