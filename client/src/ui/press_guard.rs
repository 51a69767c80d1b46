//! Keeps a new card from taking a press that was meant for what was there before.

use std::time::Duration;

use crate::view::Vec2;

/// The least time in which a person can see a new card and aim at it.
const MOMENT: Duration = Duration::from_millis(300);
/// A player who is firing when a card appears has noticed it after this long.
const LONGEST_BURST: Duration = Duration::from_secs(3);
/// Presses that follow each other within this time are one burst of shots.
const SHOT_GAP: Duration = Duration::from_millis(750);
/// A second tap within this time and distance, in pixels, is a double tap.
const DOUBLE_TAP_TIME: Duration = Duration::from_millis(500);
const DOUBLE_TAP_REACH: f32 = 24.0;

#[derive(Default)]
pub struct PressGuard {
    /// Taps that began before this do not count.
    taps_from: Duration,
    /// For a card that interrupted play: until this time, each stray press also blocks the next.
    burst_until: Option<Duration>,
    last_tap: Option<(Vec2, Duration)>,
    /// When the player last pressed something in play.
    shot_at: Option<Duration>,
}

impl PressGuard {
    /// Call this when a card replaces another.
    pub fn turn_card(&mut self, now: Duration) {
        self.taps_from = now + MOMENT;
        self.burst_until = None;
    }

    /// Call this when a card appears over a match, where the player may still be firing.
    pub fn interrupt_play(&mut self, now: Duration) {
        self.taps_from = (now + MOMENT).max(self.shot_at.map_or(now, |at| at + SHOT_GAP));
        self.burst_until = Some(now + LONGEST_BURST);
    }

    /// Call this for each press in play.
    pub fn note_shot(&mut self, now: Duration) {
        self.shot_at = Some(now);
    }

    /// Whether a click or tap that began at this time is meant for the card. During a burst, a rejected
    /// press also blocks the next.
    pub fn admits_tap(&mut self, began: Duration) -> bool {
        let is_meant = began >= self.taps_from;
        if !is_meant && let Some(limit) = self.burst_until {
            self.taps_from = (began + SHOT_GAP).min(limit).max(self.taps_from);
        }
        is_meant
    }

    /// Keys are filtered only on a card that interrupted play.
    pub fn admits_key(&mut self, now: Duration) -> bool {
        self.burst_until.is_none() || self.admits_tap(now)
    }

    /// Records a tap, and returns whether it is the second of a double tap, which would undo the first.
    pub fn is_double_tap(&mut self, at: Vec2, now: Duration) -> bool {
        let is_second = self.last_tap.is_some_and(|(first, then)| {
            first.distance(at) < DOUBLE_TAP_REACH && now < then + DOUBLE_TAP_TIME
        });
        if !is_second {
            self.last_tap = Some((at, now));
        }
        is_second
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLIS: fn(u64) -> Duration = Duration::from_millis;

    #[test]
    fn a_card_takes_no_tap_that_began_before_it_or_within_a_moment_of_it() {
        let mut guard = PressGuard::default();
        guard.turn_card(MILLIS(1000));
        assert!(guard.admits_key(MILLIS(1001)));
        let admitted = [900, 1100, 1299, 1300].map(|began| guard.admits_tap(MILLIS(began)));
        assert_eq!(admitted, [false, false, false, true]);
    }

    #[test]
    fn shots_that_go_on_over_a_result_press_nothing_until_they_pause_or_persist() {
        let first_admitted = |shots: &[u64]| {
            let mut guard = PressGuard::default();
            guard.note_shot(MILLIS(0));
            guard.interrupt_play(MILLIS(50));
            shots.iter().copied().find(|shot| guard.admits_key(MILLIS(*shot)))
        };
        assert_eq!(first_admitted(&[100, 350, 600, 850]), None);
        assert_eq!(first_admitted(&[500, 1000, 1500, 2000, 2500]), None);
        assert_eq!(first_admitted(&[100, 350, 1100]), Some(1100));
        assert_eq!(first_admitted(&Vec::from_iter((200..5000).step_by(200))), Some(3200));
    }
}
