//! The character mover.

use bitstep_world::{Character, CharacterShape};

use crate::*;

/// A character of 0.6 by 1.6 m, with the gravity that a game would give it.
struct Walk {
    lab: Lab,
    character: Character,
    rise: f64,
}

impl Walk {
    fn from(lab: Lab, [x, feet]: [f64; 2]) -> Self {
        let mut walk = Self { lab, character: Character::new(point(x, feet + 0.82)), rise: 0.0 };
        walk.go(0.0, 10);
        walk
    }

    /// Returns how many of the steps ended with the character in the air.
    fn go(&mut self, speed: f64, steps: usize) -> usize {
        let mut airborne = 0;
        for _ in 0..steps {
            self.lab.run(1);
            self.rise -= GRAVITY / 60.0;
            let shape = CharacterShape::new(point(0.6, 1.6));
            self.lab
                .world
                .move_character(&mut self.character, &shape, point(speed, self.rise) / 60)
                .unwrap();
            match self.character.ground() {
                Some(_) => self.rise = 0.0,
                None => airborne += 1,
            }
        }
        airborne
    }

    #[track_caller]
    fn assert_feet_at(&self, [x, y]: [f64; 2]) {
        let [own_x, own_y] = floats(self.character.position);
        assert_near(own_x, x, 0.03);
        assert_near(own_y - 0.8, y, 0.03);
    }
}

#[test]
fn it_crosses_tiles_at_its_pace_and_stops_at_a_wall() {
    let mut lab = Lab::new();
    lab.add_static([0.0, -1.0], tiles(&["...........#", "############"]));
    let mut walk = Walk::from(lab, [1.0, 0.0]);
    assert_eq!(walk.go(4.0, 120), 0);
    walk.assert_feet_at([9.0, 0.0]);
    walk.go(4.0, 120);
    walk.assert_feet_at([10.7, 0.0]);
}

#[test]
fn it_keeps_to_a_hill_both_ways_stands_still_on_it_and_cannot_climb_a_cliff() {
    let mut lab = Lab::new();
    let hill =
        [[-2.0, 0.0], [2.0, 0.0], [6.0, 3.0], [8.0, 3.0], [12.0, 0.0], [15.0, 0.0], [16.0, 2.0]];
    lab.add_static([0.0, 0.0], chain(hill));
    let mut walk = Walk::from(lab, [0.0, 0.0]);
    assert_eq!(walk.go(4.0, 60) + walk.go(0.0, 120), 0);
    walk.assert_feet_at([4.0, 2.3 * 0.75]);
    assert_eq!(walk.go(4.0, 150), 0);
    walk.assert_feet_at([14.0, 0.0]);
    walk.go(4.0, 120);
    walk.assert_feet_at([14.7, 0.0]);
}

#[test]
fn it_slides_off_a_cliff_and_falls_off_a_ledge() {
    let mut lab = Lab::new();
    lab.add_static(
        [0.0, 0.0],
        chain([[-2.0, 4.0], [0.0, 0.0], [3.0, 0.0], [3.0, -2.0], [9.0, -2.0]]),
    );
    let mut walk = Walk::from(lab, [-1.0, 4.0]);
    walk.go(0.0, 120);
    walk.assert_feet_at([0.31, 0.0]);
    assert!(walk.go(3.0, 120) > 30);
    walk.assert_feet_at([6.31, -2.0]);
}

#[test]
fn it_walks_up_and_down_low_steps_and_not_up_a_high_one() {
    let mut lab = Lab::new();
    lab.add_floor();
    for (x, height) in [(2.0, 0.3), (3.0, 0.6), (4.0, 0.3), (7.0, 0.5)] {
        lab.add_static([x, height / 2.0], Shape::rectangle(point(1.0, height)));
    }
    let mut walk = Walk::from(lab, [0.0, 0.0]);
    assert_eq!(walk.go(3.0, 60), 0);
    walk.assert_feet_at([3.0, 0.6]);
    assert_eq!(walk.go(3.0, 120), 0);
    walk.assert_feet_at([6.2, 0.0]);
}

#[test]
fn it_jumps_through_a_one_way_platform_and_not_through_a_ceiling() {
    for (is_one_way, height) in [(true, 2.1), (false, 0.0)] {
        let mut lab = Lab::new();
        lab.add_floor();
        let mut platform = Shape::rectangle(point(4.0, 0.2));
        platform.is_one_way = is_one_way;
        lab.add_static([0.0, 2.0], platform);
        let mut walk = Walk::from(lab, [0.0, 0.0]);
        walk.rise = 8.0;
        walk.go(0.0, 180);
        walk.assert_feet_at([0.0, height]);
    }
}

#[test]
fn a_platform_carries_it_any_way_and_a_pusher_pushes_it() {
    for (x, y, is_one_way) in
        [(2.0, 0.0, false), (1.0, 3.0, false), (0.0, 3.0, true), (-2.0, -9.0, false)]
    {
        let mut lab = Lab::new();
        let mut shape = Shape::rectangle(point(3.0, 0.4));
        shape.is_one_way = is_one_way;
        let platform = lab.add_body(BodyDef::kinematic(point(0.0, -0.2)).with_shape(shape));
        let mut walk = Walk::from(lab, [0.0, 0.0]);
        walk.lab.change(platform).set_velocity(point(x, y)).unwrap();
        assert_eq!(walk.go(0.0, 120), 0);
        walk.assert_feet_at([2.0 * x, 2.0 * y]);
    }

    let mut lab = Lab::new();
    lab.add_floor();
    lab.add_body(
        BodyDef::kinematic(point(-2.0, 1.0)).with_velocity(point(3.0, 0.0)).with_shape(square(2.0)),
    );
    let mut walk = Walk::from(lab, [0.0, 0.0]);
    walk.go(0.0, 110);
    walk.assert_feet_at([5.3, 0.0]);
}

#[test]
fn the_longest_motion_up_the_steepest_slope_is_only_cut_short() {
    let mut lab = Lab::new();
    lab.add_static([0.0, 0.0], chain([[-9.0, 0.0], [1.0, 0.0], [4.5, 190.0]]));
    let mut shape = CharacterShape::new(point(0.6, 1.6));
    shape.steepest_slope = degrees(88.99);
    let mut character = Character::new(point(0.0, 0.82));
    lab.world.move_character(&mut character, &shape, point(100.0, 0.0)).unwrap();
    let [x, y] = floats(character.position);
    assert!((0.6..4.5).contains(&x) && y > 0.0, "{x}, {y}");
}
