//! Tells a new event from one that a rollback plays again, perhaps a few frames earlier or later.

/// The most frames by which a correction moves an event.
const SHIFT: u32 = 12;
/// No rollback goes further back than this many frames.
const MEMORY: u32 = 64;

pub struct Echoes<K> {
    frame: u32,
    noticed: Vec<Noticed<K>>,
}

struct Noticed<K> {
    kind: K,
    frame: u32,
    /// Its frame has been taken back, and it has not happened again so far.
    is_undone: bool,
}

impl<K> Default for Echoes<K> {
    fn default() -> Self {
        Self { frame: 0, noticed: Vec::new() }
    }
}

impl<K: PartialEq> Echoes<K> {
    /// A frame that is not after the last one takes back all from there on.
    pub fn begin_frame(&mut self, frame: u32) {
        self.frame = frame;
        self.noticed.retain(|it| it.frame + MEMORY > frame);
        self.noticed.iter_mut().for_each(|it| it.is_undone |= it.frame >= frame);
    }

    pub fn is_new(&mut self, kind: K) -> bool {
        let is_same = |it: &Noticed<K>| {
            it.is_undone && it.kind == kind && it.frame.abs_diff(self.frame) <= SHIFT
        };
        let earlier = self.noticed.iter().position(is_same).map(|index| self.noticed.remove(index));
        self.noticed.push(Noticed { kind, frame: self.frame, is_undone: false });
        earlier.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(script: &[(u32, &str)]) -> String {
        let (mut echoes, mut heard) = (Echoes::default(), String::new());
        for (frame, events) in script {
            echoes.begin_frame(*frame);
            heard.extend(events.chars().filter(|kind| echoes.is_new(*kind)));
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
