use bitstep_core::physics::{Arc, Disc, Impact, Scene, Segment, Wall, play_impacts};
use bitstep_core::{Fixed, Vec2};
use proptest::prelude::*;

use crate::{any_vec2, fixed, vec2};

fn disc(position: Vec2, velocity: Vec2, radius: f64) -> Disc {
    Disc { position, velocity, radius: fixed(radius) }
}

/// Checks a sweep against a search in small steps. `gap` returns the clearance at a given time.
fn agrees_with_search(impact: Option<Impact>, gap: impl Fn(Fixed) -> Fixed) -> bool {
    let end = impact.map_or(Fixed::ONE, |impact| impact.time);
    let clear_before = (0..=400).all(|step| gap(end * step / 400) > fixed(-1e-6));
    clear_before && impact.is_none_or(|_| gap(end).abs() < fixed(1e-6))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn discs_meet_when_a_search_says(
        start in any_vec2(3.0), mine in any_vec2(50.0), theirs in any_vec2(50.0)
    ) {
        let (a, b) = (disc(start, mine, 0.4), disc(Vec2::ZERO, theirs, 0.6));
        let gap = |time| (a.position_after(time) - b.position_after(time)).length() - Fixed::ONE;
        prop_assume!(gap(Fixed::ZERO) > Fixed::ZERO);
        prop_assert!(agrees_with_search(a.sweep(&b, Fixed::ONE), gap));
    }

    #[test]
    fn a_segment_is_met_when_a_search_says(
        from in any_vec2(2.0), to in any_vec2(2.0), start in any_vec2(3.0), speed in any_vec2(20.0)
    ) {
        let (wall, ball) = (Wall::Segment(Segment::new(from, to)), disc(start, speed, 0.3));
        let gap = |time| wall.offset_of(ball.position_after(time)).unwrap().length() - ball.radius;
        prop_assume!(gap(Fixed::ZERO) > Fixed::ZERO);
        prop_assert!(agrees_with_search(wall.sweep(&ball, Fixed::ONE), gap));
    }

    #[test]
    fn a_round_room_holds_a_disc_at_any_speed_and_adds_no_energy(
        start in any_vec2(0.6), velocity in any_vec2(50.0), restitution in 0.0..1.2_f64
    ) {
        let mut room = RoundRoom::new(disc(start, velocity, 0.1), restitution.min(1.0));
        prop_assert!(play_impacts(&mut room, fixed(0.2), 400));
        prop_assert!(room.ball.position.is_within(fixed(0.900_001)));
        prop_assert!(room.ball.velocity.length() <= velocity.length());
    }
}

struct RoundRoom {
    walls: [Wall; 4],
    ball: Disc,
    restitution: Fixed,
    impacts: u32,
}

impl RoundRoom {
    fn new(ball: Disc, restitution: f64) -> Self {
        let walls = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
            .map(|from| Wall::Arc(Arc::new(Vec2::ZERO, Fixed::ONE, from, from.perpendicular())));
        Self { walls, ball, restitution: fixed(restitution), impacts: 0 }
    }
}

impl Scene for RoundRoom {
    type Contact = (Wall, Vec2);

    fn next_impact(&self, limit: Fixed) -> Option<(Fixed, Self::Contact)> {
        let meet =
            |wall: &Wall| wall.sweep(&self.ball, limit).map(|at| (at.time, (*wall, at.normal)));
        self.walls.iter().filter_map(meet).min_by_key(|(time, _)| *time)
    }

    fn drift(&mut self, time: Fixed) {
        self.ball.position = self.ball.position_after(time);
    }

    fn resolve(&mut self, (wall, normal): Self::Contact) {
        self.ball.velocity = wall.rebound(self.ball.velocity, normal, self.restitution);
        self.impacts += 1;
    }
}

#[test]
fn one_step_plays_several_impacts_each_at_its_time() {
    // 0.5 out at 8, 1 back at 4, 1 out at 2, and then 0.1875 s at 1.
    let mut room = RoundRoom::new(disc(Vec2::ZERO, vec2(8.0, 0.0), 0.5), 0.5);
    assert!(play_impacts(&mut room, Fixed::ONE, 10));
    assert_eq!(room.impacts, 3);
    assert_eq!((room.ball.position, room.ball.velocity), (vec2(0.3125, 0.0), vec2(-1.0, 0.0)));
}

#[test]
fn a_scene_with_too_many_impacts_says_that_it_jammed() {
    let mut room = RoundRoom::new(disc(Vec2::ZERO, vec2(100.0, 0.0), 0.5), 1.0);
    assert!(!play_impacts(&mut room, Fixed::ONE, 10));
    assert!(room.ball.position.is_within(fixed(0.500_001)));
}

#[test]
fn overlapping_discs_meet_at_once_if_closing_and_never_if_parting() {
    let still = disc(Vec2::ZERO, Vec2::ZERO, 1.0);
    let closing = disc(vec2(1.5, 0.0), -Vec2::X, 1.0).sweep(&still, Fixed::ONE);
    assert_eq!(closing.map(|it| (it.time, it.normal)), Some((Fixed::ZERO, Vec2::X)));
    assert_eq!(disc(vec2(1.5, 0.0), Vec2::X, 1.0).sweep(&still, Fixed::ONE), None);
}
