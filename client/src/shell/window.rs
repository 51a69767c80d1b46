//! The window: it opens, draws at the screen's rate, and keeps the match going when it cannot draw.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::window::{Conf, next_frame};

use crate::app::{App, Devices};
use crate::failure::{Failure, Status};
use crate::platform::{self, interrupt};

const STALLED_TICK: Duration = Duration::from_millis(4);
/// Limits the frame rate where there is no vsync. It is shorter than any screen's frame.
const SHORTEST_FRAME: Duration = Duration::from_millis(2);
const RESTING_FRAME: Duration = Duration::from_millis(100);

/// Set once the window is open. Before that, a panic means that miniquad could not open one.
static IS_OPEN: AtomicBool = AtomicBool::new(false);

/// Runs the app in a window. `clock` must be the clock that has driven the app's match so far.
pub fn run(app: App, clock: Instant) -> Result<Status, Failure> {
    let conf = app.window_conf();
    let app = Arc::new(Mutex::new(app));
    run_task(conf, "To play without one, add --headless", show(app.clone(), clock))?;
    lock(&app).outcome.clone()
}

/// Opens a window until `task` finishes. Returns `None` if the window is closed first. `advice` is
/// added to the error if no window can be opened.
pub fn run_task<T: 'static>(
    conf: Conf,
    advice: &str,
    task: impl Future<Output = T> + 'static,
) -> anyhow::Result<Option<T>> {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if IS_OPEN.load(Ordering::Relaxed) { usual(panic) } else { tracing::debug!("{panic}") }
    }));
    let (sender, result) = channel();
    let in_window = async move {
        IS_OPEN.store(true, Ordering::Relaxed);
        platform::prepare_window();
        drop(sender.send(task.await));
    };
    match panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, in_window)))
    {
        Ok(()) => Ok(result.try_recv().ok()),
        Err(panic) if IS_OPEN.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        Err(panic) => Err(anyhow!("cannot open a window: {}. {advice}", cause_of(&*panic))),
    }
}

async fn show(app: Arc<Mutex<App>>, clock: Instant) {
    prevent_quit();
    let mut devices = Devices::new();
    let weak = Arc::downgrade(&app);
    std::thread::spawn(move || play_while_stalled(&weak, clock));
    while !lock(&app).has_quit() {
        let began = clock.elapsed();
        if interrupt::is_asked() {
            lock(&app).quit();
        } else if is_quit_requested() {
            lock(&app).close_window();
        }
        // The time is read under the lock, so that it never runs backward between the threads.
        App::show(&mut lock(&app), &mut devices, clock.elapsed());
        next_frame().await;
        let shortest = if lock(&app).is_resting() { RESTING_FRAME } else { SHORTEST_FRAME };
        std::thread::sleep(shortest.saturating_sub(clock.elapsed() - began));
    }
}

/// Keeps an online match running while the window is not drawing, so that peers do not wait.
fn play_while_stalled(app: &Weak<Mutex<App>>, clock: Instant) {
    while let Some(app) = app.upgrade() {
        lock(&app).play_if_stalled(clock.elapsed());
        drop(app);
        std::thread::sleep(STALLED_TICK);
    }
}

fn lock(app: &Mutex<App>) -> MutexGuard<'_, App> {
    app.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cause_of(panic: &dyn Any) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(panic.downcast_ref().copied()).unwrap_or_default();
    if cause.contains("XOpenDisplay") {
        "there is no display (see the DISPLAY variable)".to_owned()
    } else {
        format!("X11 or OpenGL did not start ({cause})")
    }
}
