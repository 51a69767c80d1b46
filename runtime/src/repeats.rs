//! Distinguishes a new event from one that a rollback plays again, perhaps a few frames earlier or later.

/// The most frames by which a correction moves an event.
const SHIFT: u32 = 12;
/// No rollback goes further back than this many frames.
const MEMORY: u32 = 64;

pub struct Repeats<E> {
    frame: u32,
    shown: Vec<Shown<E>>,
}

struct Shown<E> {
    event: E,
    frame: u32,
    /// The event's frame has been rolled back, and the event has not happened again so far.
    is_undone: bool,
}

impl<E> Repeats<E> {
    pub fn new() -> Self {
        Self { frame: 0, shown: Vec::new() }
    }

    /// Begins a frame. If it is not after the last one, all events from it on count as undone.
    pub fn begin_frame(&mut self, frame: u32) {
        self.frame = frame;
        self.shown.retain(|shown| shown.frame + MEMORY > frame);
        for shown in &mut self.shown {
            shown.is_undone |= shown.frame >= frame;
        }
    }

    /// Records an event of this frame, and returns whether it is new. `is_same` compares an earlier
    /// event with it.
    pub fn note(&mut self, event: E, is_same: impl Fn(&E) -> bool) -> bool {
        let earlier = self.shown.iter().position(|shown| {
            shown.is_undone && shown.frame.abs_diff(self.frame) <= SHIFT && is_same(&shown.event)
        });
        if let Some(index) = earlier {
            self.shown.remove(index);
        }
        self.shown.push(Shown { event, frame: self.frame, is_undone: false });
        earlier.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(script: &[(u32, &str)]) -> String {
        let mut repeats = Repeats::new();
        let mut heard = String::new();
        for (frame, events) in script {
            repeats.begin_frame(*frame);
            heard.extend(
                events.chars().filter(|event| repeats.note(*event, |other| other == event)),
            );
        }
        heard
    }

    #[test]
    fn an_event_that_rollbacks_repeat_or_move_is_heard_once() {
        assert_eq!(heard(&[(10, "h"), (9, ""), (10, "h"), (8, "h"), (8, ""), (13, "h")]), "h");
    }

    #[test]
    fn events_that_really_follow_each_other_are_all_heard() {
        assert_eq!(heard(&[(10, "ww"), (11, "w"), (11, "wh"), (12, "w")]), "wwwhw");
        assert_eq!(heard(&[(10, "h"), (10, ""), (30, "h")]), "hh");
    }
}
