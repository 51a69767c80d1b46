//! What passes from a driver or a replay to a presenter.

use std::time::Duration;

use bitstep_core::Simulation;
use bitstep_session::Session;

/// The frames of a [`Driver`](crate::Driver) or a [`ReplayPlayer`](crate::ReplayPlayer) since the
/// last call. Pass them to a [`Presenter`](crate::Presenter).
pub struct Frames<'a> {
    /// Numbers each unbroken run of frames: a match, or a replay from one jump to the next.
    pub(crate) run: u32,
    /// The new final frames, in order.
    pub(crate) settled: Vec<Simulation>,
    /// The newest frame to draw, and when it was due.
    pub(crate) current: &'a Simulation,
    pub(crate) due: Duration,
    /// Online: the session, which has the guessed frames between `settled` and `current`.
    pub(crate) session: Option<&'a Session>,
}

impl<'a> Frames<'a> {
    /// The frames of a session that no driver runs. `settled` are those that it has given since the last call.
    #[doc(hidden)]
    pub fn of_session(session: &'a Session, settled: Vec<Simulation>) -> Self {
        Self {
            run: 0,
            settled,
            current: session.current(),
            due: session.current_due(),
            session: Some(session),
        }
    }

    /// The newest frame, for example to choose a view for its game.
    pub fn current(&self) -> &Simulation {
        self.current
    }
}
