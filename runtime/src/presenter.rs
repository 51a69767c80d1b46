//! From frames that a rollback may change, to what is drawn and heard.

use std::any::Any;
use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{Game, Row, Simulation};
use bitstep_session::Session;

use crate::frames::Frames;
use crate::repeats::Repeats;

/// Older frames than this get no event cues, so that catching up makes no sound.
const RECENT_FRAMES: u32 = 30;
/// No rollback goes further back than this.
const DEEPEST_ROLLBACK: u32 = 64;

/// Says what to draw, and reports each event once, however often a rollback plays its frame again.
///
/// It follows one [`Driver`](crate::Driver) or [`ReplayPlayer`](crate::ReplayPlayer), through all its
/// matches and jumps. The crate's front page has an example.
#[derive(Default)]
pub struct Presenter(Option<Run>);

/// What a [`Presenter`] reports as it follows a match of `G`.
#[non_exhaustive]
pub enum Cue<'a, G: Game> {
    /// A new match has begun, or a replay has jumped. Forget all effects.
    #[non_exhaustive]
    Restarted {
        /// The rules and their config.
        game: &'a G,
    },
    /// A rollback has changed the frame that was last drawn. A view may ease from one to the other.
    #[non_exhaustive]
    Corrected {
        /// What was drawn.
        drawn: &'a G::State,
        /// The same frame, after the correction.
        corrected: &'a G::State,
    },
    /// An event, as soon as its frame is shown. It may stem from a wrong guess, so use this for small things,
    /// such as a bounce. [`Game::is_same_event`] says which events have been reported already.
    #[non_exhaustive]
    Event {
        /// What happened.
        event: &'a G::Event,
        /// The state after it.
        state: &'a G::State,
    },
    /// Each frame once it is final, in order. Use this for what must never be taken back. After a
    /// start from a snapshot, the frames before the snapshot are not reported.
    #[non_exhaustive]
    Settled {
        /// The frame's state.
        state: &'a G::State,
        /// All the frame's events.
        events: &'a [G::Event],
        /// `false` while catching up. The frame should then be counted, but make no sound.
        is_recent: bool,
    },
}

/// What to draw. [`Simulation::typed`] returns each frame's state.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Picture<'a> {
    /// The newest frame. Online it holds guesses, and may yet be corrected.
    pub current: &'a Simulation,
    /// The frame to interpolate from: the one before `current`, or else the last that was drawn.
    pub previous: &'a Simulation,
    /// The newest frame that is final: the one to take a score from.
    pub settled: &'a Simulation,
    /// When the current frame was due, on the driver's clock.
    pub due: Duration,
}

impl Picture<'_> {
    /// The interpolation factor at `now`, from `previous` (0) to `current` (1). The picture runs
    /// one frame behind the rules, so it is always between two known states.
    pub fn blend(&self, now: Duration) -> f32 {
        match self.current.pace().period() {
            Some(period) => now.saturating_sub(self.due).div_duration_f32(period).min(1.0),
            None => 1.0,
        }
    }
}

impl Presenter {
    /// Advances to the newest of the `frames`, and calls `on_cue` for each cue on the way. Frames
    /// of another game than `G` are followed without cues.
    pub fn follow<G: Game>(&mut self, frames: Option<Frames>, mut on_cue: impl FnMut(Cue<G>)) {
        let Some(frames) = frames else { return };
        let run = match &mut self.0 {
            Some(run) if run.number == frames.run => run,
            _ => {
                if let Some((game, _)) = frames.current.typed() {
                    on_cue(Cue::Restarted { game });
                }
                self.0.insert(Run::new(&frames))
            }
        };
        run.follow(frames, &mut on_cue);
    }

    /// What to draw; `None` before the first frames.
    pub fn picture(&self) -> Option<Picture<'_>> {
        let Run { current, previous, settled, due, .. } = self.0.as_ref()?;
        Some(Picture { current, previous, settled, due: *due })
    }
}

/// One unbroken run of frames.
struct Run {
    number: u32,
    current: Simulation,
    previous: Simulation,
    settled: Simulation,
    due: Duration,
    /// Final frames that are ahead of the current one, in order. Input delay causes them.
    upcoming: VecDeque<Simulation>,
    /// The recently shown frames, in order, each with the inputs that it had then. Comparing hashes
    /// instead would force every guess to be hashed.
    shown: VecDeque<(u32, Row)>,
    /// The boxes hold the game's own event type.
    repeats: Repeats<Box<dyn Any + Send + Sync>>,
}

impl Run {
    fn new(frames: &Frames) -> Self {
        Self {
            number: frames.run,
            current: frames.current.clone(),
            previous: frames.current.clone(),
            // Only a session has frames that are not final.
            settled: frames.session.map_or(frames.current, Session::settled).clone(),
            due: Duration::ZERO,
            upcoming: VecDeque::new(),
            shown: VecDeque::new(),
            repeats: Repeats::new(),
        }
    }

    fn follow<G: Game>(&mut self, mut frames: Frames, on_cue: &mut impl FnMut(Cue<G>)) {
        let mut finals = std::mem::take(&mut self.upcoming);
        finals.extend(frames.settled.drain(..));
        let belief = Belief { frames: &frames, finals: &finals };
        let newest = frames.current.frame();
        let oldest_recent = newest.saturating_sub(RECENT_FRAMES);

        let first_changed = self.apply_rollback(&belief, on_cue);
        let first_new = first_changed.unwrap_or(self.current.frame() + 1);
        let unchanged = newest.saturating_sub(DEEPEST_ROLLBACK)..first_new;
        self.shown.retain(|(frame, _)| unchanged.contains(frame));
        for frame in (first_new.max(oldest_recent)..=newest).filter_map(|number| belief.at(number))
        {
            self.show(frame, on_cue);
        }

        if newest != self.current.frame() {
            let last_drawn = std::mem::replace(&mut self.current, frames.current.clone());
            let just_before = newest.checked_sub(1).and_then(|number| belief.at(number));
            self.previous = just_before.cloned().unwrap_or(last_drawn);
        }
        self.due = frames.due;

        while let Some(frame) = finals.pop_front_if(|frame| frame.frame() <= newest) {
            if let Some((_, state)) = frame.typed::<G>() {
                let is_recent = frame.frame() >= oldest_recent;
                on_cue(Cue::Settled { state, events: frame.events::<G>(), is_recent });
            }
            self.settled = frame;
        }
        self.upcoming = finals;
    }

    /// Applies a rollback that has changed shown frames, if there was one. Returns the first changed frame.
    fn apply_rollback<G: Game>(
        &mut self,
        belief: &Belief,
        on_cue: &mut impl FnMut(Cue<G>),
    ) -> Option<u32> {
        let (first_changed, _) = *self.shown.iter().find(|(number, inputs)| {
            belief.at(*number).is_some_and(|frame| frame.inputs() != &inputs[..])
        })?;
        if let Some(frame) = belief.at(self.current.frame()) {
            if let (Some((_, drawn)), Some((_, corrected))) =
                (self.current.typed::<G>(), frame.typed::<G>())
            {
                on_cue(Cue::Corrected { drawn, corrected });
            }
            self.previous = belief.at(self.previous.frame()).unwrap_or(frame).clone();
            self.current = frame.clone();
        }
        Some(first_changed)
    }

    fn show<G: Game>(&mut self, frame: &Simulation, on_cue: &mut impl FnMut(Cue<G>)) {
        self.shown.push_back((frame.frame(), frame.inputs().to_vec()));
        let Some((game, state)) = frame.typed::<G>() else { return };
        self.repeats.begin_frame(frame.frame());
        for event in frame.events::<G>() {
            let is_new = self.repeats.note(Box::new(event.clone()), |earlier| {
                earlier.downcast_ref().is_some_and(|earlier| game.is_same_event(earlier, event))
            });
            if is_new {
                on_cue(Cue::Event { event, state });
            }
        }
    }
}

/// All that is known of the recent frames.
struct Belief<'a> {
    frames: &'a Frames<'a>,
    finals: &'a VecDeque<Simulation>,
}

impl Belief<'_> {
    /// A frame, with the latest corrections.
    fn at(&self, number: u32) -> Option<&Simulation> {
        if number == self.frames.current.frame() {
            return Some(self.frames.current);
        }
        let index = self.finals.binary_search_by_key(&number, Simulation::frame).ok();
        let settled = index.map(|index| &self.finals[index]);
        settled.or_else(|| self.frames.session?.recent(number))
    }
}

#[cfg(test)]
mod tests;
