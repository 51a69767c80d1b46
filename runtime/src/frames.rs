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

impl Frames<'_> {
    /// The newest frame, for example to choose a view for its game.
    pub fn current(&self) -> &Simulation {
        self.current
    }
}
