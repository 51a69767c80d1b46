//! One match's view, and the frames that it is shown.

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{Checksum, Simulation};

use crate::view::{AnyScene, AnyView, Sounds, Stage, ViewKind};

/// Frames further back than this are old news, as for one who catches up: they make no sound.
const FRESH: u32 = 30;

pub struct Film {
    pub view: Box<dyn AnyView>,
    pub current: Simulation,
    previous: Simulation,
    settled: Simulation,
    /// Final frames that have yet to be shown, in order.
    finals: VecDeque<Simulation>,
    /// The hash of each frame that was shown and is not final, in order.
    shown: VecDeque<(u32, Checksum)>,
}

impl Film {
    pub fn new(kind: &ViewKind, start: &Simulation) -> Self {
        let [current, previous, settled] = [(); 3].map(|()| start.clone());
        Self {
            view: kind.make(start),
            current,
            previous,
            settled,
            finals: VecDeque::new(),
            shown: VecDeque::new(),
        }
    }

    /// Moves on to a frame that is final.
    pub fn advance(&mut self, frame: &Simulation, sounds: &mut Sounds) {
        self.follow([frame.clone()], frame, |_| None, sounds);
    }

    /// Moves on to `current`. `recent` gives frames that are not final, as they are now believed to be.
    pub fn follow<'a>(
        &mut self,
        finals: impl IntoIterator<Item = Simulation>,
        current: &Simulation,
        recent: impl Fn(u32) -> Option<&'a Simulation>,
        sounds: &mut Sounds,
    ) {
        self.finals.extend(finals);
        let finals = &self.finals;
        let believed = |frame: u32| {
            let index = frame.checked_sub(finals.front().map_or(u32::MAX, Simulation::frame));
            let newest = Some(current).filter(|it| it.frame() == frame);
            newest.or(index.and_then(|it| finals.get(it as usize))).or_else(|| recent(frame))
        };
        let is_changed = |(frame, hash): &(u32, Checksum)| {
            believed(*frame).is_some_and(|it| it.history() != *hash)
        };
        let first_changed = self.shown.iter().find(|it| is_changed(it)).map(|(frame, _)| *frame);
        if let Some(corrected) = first_changed.and(believed(self.current.frame())) {
            self.view.correct(&self.current, corrected);
            self.current = corrected.clone();
            self.previous = believed(self.previous.frame()).unwrap_or(corrected).clone();
        }

        let oldest_fresh = current.frame().saturating_sub(FRESH);
        let first_new = first_changed.unwrap_or(self.current.frame() + 1).max(oldest_fresh);
        self.shown.retain(|(frame, _)| (oldest_fresh..first_new).contains(frame));
        for frame in (first_new..=current.frame()).filter_map(believed) {
            self.view.notice(frame, sounds);
            self.shown.push_back((frame.frame(), frame.history()));
        }
        if current.frame() != self.current.frame() {
            let before = std::mem::replace(&mut self.current, current.clone());
            self.previous =
                current.frame().checked_sub(1).and_then(believed).cloned().unwrap_or(before);
        }

        while let Some(frame) = self.finals.pop_front_if(|frame| frame.frame() <= current.frame()) {
            let mut unheard = Sounds::default();
            self.view
                .settle(&frame, if frame.frame() >= oldest_fresh { sounds } else { &mut unheard });
            self.settled = frame;
        }
    }

    /// How far the picture is toward the current frame, some time after that was due. It runs one
    /// frame behind the rules, so it is always between two known states.
    pub fn blend(&self, since_due: Duration) -> f32 {
        self.current
            .pace()
            .period()
            .map_or(1.0, |period| since_due.div_duration_f32(period).min(1.0))
    }

    pub fn scene<'a>(
        &'a mut self,
        blend: f32,
        stage: Stage<'a>,
    ) -> (&'a mut dyn AnyView, AnyScene<'a>) {
        let Self { view, current, previous, settled, .. } = self;
        (&mut **view, AnyScene { current, previous, blend, settled, stage })
    }
}

#[cfg(test)]
mod tests;
