//! Keeps an online match going while a browser gives Bevy no frames.
//!
//! A timer cannot reach into the world. So each frame ends by lending the driver to the timer, and
//! the next begins by taking it back.

use std::cell::RefCell;
use std::mem::{replace, swap};
use std::rc::Rc;
use std::time::Duration;

use bevy_app::MainScheduleOrder;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_platform::time::Instant;
use bevy_time::prelude::*;
use bitstep_runtime::bitstep_core::Game;
use bitstep_runtime::{Cue, Driver, Presenter};

use crate::plugin::Presenting;
use crate::runner::Source;
use crate::{LocalInputs, Restarted, Runner, SettledEvent};

/// After this long with no frame, the timer plays. A slow screen gets its help too.
const STALL: Duration = Duration::from_millis(50);
/// After this long the tab counts as hidden, and a key may have been let go unseen.
const HIDDEN: Duration = Duration::from_millis(500);

struct Lent<G: Game> {
    driver: Box<Driver>,
    presenter: Presenter,
    inputs: LocalInputs<G>,
    /// When the driver's clock read zero, and when the loan began.
    origin: Instant,
    since: Instant,
    /// The time of the driver's last update.
    now: Duration,
    has_restarted: bool,
    settled: Vec<SettledEvent<G>>,
}

type Loan<G> = Rc<RefCell<Option<Lent<G>>>>;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct BeforeFrame;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct AfterFrame;

pub fn keep_playing<G: Game>(app: &mut App) {
    let loan = Loan::<G>::default();
    app.insert_non_send(Rc::clone(&loan))
        .add_systems(BeforeFrame, take_back::<G>)
        .add_systems(AfterFrame, lend::<G>);
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_before(First, BeforeFrame);
    order.insert_after(Last, AfterFrame);
    bitstep_runtime::browser::keep_calling(move || {
        if let Some(lent) = loan.borrow_mut().as_mut().filter(|it| it.since.elapsed() > STALL) {
            lent.play();
        }
    });
}

impl<G: Game> Lent<G> {
    fn play(&mut self) {
        if self.since.elapsed() > HIDDEN {
            self.inputs.clear();
        }
        self.now = self.origin.elapsed();
        self.driver.update(self.now, |seat, state, _| self.inputs.reply(seat, state));
        // A slow screen follows the frames itself. For a hidden one the driver would keep them all.
        if self.since.elapsed() < HIDDEN {
            return;
        }
        self.presenter.follow::<G>(self.driver.frames(), |cue| match cue {
            Cue::Restarted { .. } => {
                self.has_restarted = true;
                self.settled.clear();
            }
            Cue::Settled { events, .. } => {
                let late =
                    |event: &G::Event| SettledEvent { event: event.clone(), is_recent: false };
                self.settled.extend(events.iter().map(late));
            }
            _ => {}
        });
    }
}

/// A local match is not lent, and waits.
fn lend<G: Game>(
    loan: NonSend<Loan<G>>,
    mut runner: NonSendMut<Runner>,
    mut presenting: ResMut<Presenting>,
    mut inputs: ResMut<LocalInputs<G>>,
    time: Res<Time<Real>>,
) {
    let Some(origin) = time.first_update() else { return };
    match replace(&mut runner.source, Source::Nothing) {
        Source::Matches(driver) if driver.status().is_some() => {
            loan.replace(Some(Lent {
                driver,
                presenter: std::mem::take(&mut presenting.presenter),
                inputs: std::mem::take(&mut inputs),
                origin,
                since: Instant::now(),
                now: runner.now,
                has_restarted: false,
                settled: Vec::new(),
            }));
        }
        kept => runner.source = kept,
    }
}

fn take_back<G: Game>(
    loan: NonSend<Loan<G>>,
    mut runner: NonSendMut<Runner>,
    mut presenting: ResMut<Presenting>,
    mut inputs: ResMut<LocalInputs<G>>,
    mut restarts: MessageWriter<Restarted>,
    mut settled: MessageWriter<SettledEvent<G>>,
) {
    let Some(mut lent) = loan.take() else { return };
    runner.source = Source::Matches(lent.driver);
    runner.now = lent.now;
    presenting.presenter = lent.presenter;
    swap(&mut *inputs, &mut lent.inputs);
    if lent.has_restarted {
        presenting.run += 1;
        restarts.write(Restarted);
    }
    settled.write_batch(lent.settled);
}
