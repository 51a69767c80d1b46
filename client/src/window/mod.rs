//! The window: it opens, draws at the screen's rate, and keeps the match going when it cannot draw.

mod card;
mod footer;
mod screen;
mod status;

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use macroquad::input::utils::register_input_subscriber;
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::window::{Conf, next_frame};

use self::screen::Screen;
use crate::driver::Driver;
use crate::failure::{Failure, Status};
use crate::interrupt;
use crate::view::{MakeView, Painter};

/// A window that has not drawn for this long is hidden or being dragged, and a thread plays for it.
const STALL: Duration = Duration::from_millis(40);
const STALLED_TICK: Duration = Duration::from_millis(4);
/// Where the system does not pace drawing, this does. It is shorter than any screen's frame.
const SHORTEST_FRAME: Duration = Duration::from_millis(2);

/// Set once the window is up. Until then a panic is miniquad's way of saying that it cannot be.
static IS_OPEN: AtomicBool = AtomicBool::new(false);

pub fn run(driver: Driver, make_view: MakeView) -> Result<Status, Failure> {
    let conf = Conf {
        window_title: format!("Bitstep: {}", driver.game()),
        window_width: 960,
        window_height: 720,
        high_dpi: true,
        ..Conf::default()
    };
    let screen = Arc::new(Mutex::new(Screen::new(driver, make_view)));
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if IS_OPEN.load(Ordering::Relaxed) { usual(panic) } else { tracing::debug!("{panic}") }
    }));
    let shown = AssertUnwindSafe(|| macroquad::Window::from_config(conf, show(screen.clone())));
    match panic::catch_unwind(shown) {
        Ok(()) => lock(&screen).driver.close(Status::Success),
        Err(panic) if IS_OPEN.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        Err(panic) => Err(no_window(&*panic).into()),
    }
}

async fn show(screen: Arc<Mutex<Screen>>) {
    IS_OPEN.store(true, Ordering::Relaxed);
    prevent_quit();
    let (clock, painter, events) = (Instant::now(), Painter::new(), register_input_subscriber());
    lock(&screen).driver.open();
    if lock(&screen).driver.is_online() {
        let screen = Arc::downgrade(&screen);
        std::thread::spawn(move || play_while_stalled(&screen, clock));
    }
    loop {
        let began = clock.elapsed();
        if !draw_frame(&mut lock(&screen), &painter, events, clock) {
            return;
        }
        next_frame().await;
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(clock.elapsed() - began));
    }
}

/// Gives `false` when the window should close.
fn draw_frame(screen: &mut Screen, painter: &Painter, events: usize, clock: Instant) -> bool {
    if is_quit_requested() || interrupt::is_asked() {
        screen.driver.quit();
    }
    screen.show(painter, events, clock.elapsed());
    !(screen.driver.is_done() && screen.driver.is_last())
}

/// Peers must not wait for our window.
fn play_while_stalled(screen: &Weak<Mutex<Screen>>, clock: Instant) {
    while let Some(shared) = screen.upgrade() {
        let mut screen = lock(&shared);
        let now = clock.elapsed();
        if now > screen.shown_at + STALL {
            screen.play(now);
        }
        drop(screen);
        drop(shared);
        std::thread::sleep(STALLED_TICK);
    }
}

fn lock(screen: &Mutex<Screen>) -> MutexGuard<'_, Screen> {
    screen.lock().unwrap_or_else(PoisonError::into_inner)
}

fn no_window(panic: &dyn Any) -> anyhow::Error {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(panic.downcast_ref().copied()).unwrap_or_default();
    let cause = if cause.contains("XOpenDisplay") {
        "there is no display (see the DISPLAY variable)".to_owned()
    } else {
        format!("X11 or OpenGL did not start ({cause})")
    };
    anyhow!("cannot open a window: {cause}. To play without one, add --headless")
}
