//! The character mover.

use bitstep_world::{Character, CharacterShape};

use crate::*;

/// A character of 0.6 by 1.6 m, with the gravity that a game would give it.
struct Walk {
    lab: Lab,
    character: Character,
    shape: CharacterShape,
    rise: f64,
    crushers: Vec<BodyId>,
}

impl Walk {
    fn from(lab: Lab, [x, feet]: [f64; 2]) -> Self {
        let mut walk = Self::dropped(lab, [x, feet]);
        walk.go(0.0, 10);
        walk
    }

    fn dropped(lab: Lab, [x, feet]: [f64; 2]) -> Self {
        let (character, shape) =
            (Character::new(point(x, feet + 0.82)), CharacterShape::new(point(0.6, 1.6)));
        Self { lab, character, shape, rise: 0.0, crushers: Vec::new() }
    }

    fn feet(&self) -> f64 {
        self.character.position.y.to_f64() - 0.8
    }

    /// Returns how many of the steps ended with the character in the air.
    fn go(&mut self, speed: f64, steps: usize) -> usize {
        let mut airborne = 0;
        for _ in 0..steps {
            self.lab.run(1);
            self.rise -= GRAVITY / 60.0;
            let hits = self.lab.world.move_character(
                &mut self.character,
                &self.shape,
                point(speed, self.rise) / 60,
            );
            self.crushers
                .extend(hits.unwrap().iter().filter(|hit| hit.is_crushing).map(|hit| hit.body));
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

#[test]
fn it_walks_over_every_seam_at_its_pace() {
    for (ground, speed) in
        GROUNDS.into_iter().flat_map(|it| [0.3, -4.0, 12.0].map(|speed| (it, speed)))
    {
        let mut walk = Walk::from(Lab::on(ground), [0.3, 0.0]);
        assert_eq!(walk.go(speed, 120), 0);
        walk.assert_feet_at([0.3 + 2.0 * speed, 0.0]);
    }
}

#[test]
fn it_is_pushed_out_of_a_tile_that_is_filled_or_held_if_there_is_no_way() {
    for (x, beside) in
        (0..10).flat_map(|x| ["..", "#.", "##"].map(|it| (2.05 + 0.1 * f64::from(x), it)))
    {
        let row = format!("#{}.{}#", &beside[..1], &beside[1..]);
        let mut lab = Lab::new();
        let map = lab.add_static(
            [0.0, -3.0],
            tiles(&["#...#", "#...#", "#...#", &row, "#####", "#####", "#####"]),
        );
        let x = if beside == ".." { x } else { x.clamp(2.32, 2.68) };
        let mut walk = Walk::from(lab, [x, 0.0]);
        walk.lab.change(map).set_tile(2, 3, true);
        walk.go(0.0, 60);
        let inside = Shape::rectangle(point(0.59, 1.59)).geometry;
        let found = walk.lab.world.overlapping(
            &inside,
            walk.character.position,
            Angle::ZERO,
            walk.shape.filter,
        );
        assert!(
            found.unwrap().is_empty() && walk.feet() > 0.0,
            "{x} {beside}: {:?}",
            walk.character
        );
        assert!(walk.character.ground().is_some() && walk.crushers.is_empty());
    }

    let mut lab = Lab::new();
    let map = lab.add_static([0.0, -1.0], tiles(&["###", "#.#", "#.#", "###"]));
    let mut walk = Walk::from(lab, [1.5, 0.0]);
    (1..=2).for_each(|row| walk.lab.change(map).set_tile(1, row, true));
    walk.go(3.0, 200);
    let [x, y] = floats(walk.character.position);
    assert!((1.29..1.71).contains(&x) && (0.79..1.21).contains(&y), "{x}, {y}");
    assert_eq!(walk.crushers, [map; 200]);
}

#[test]
fn a_press_leaves_it_on_the_floor_and_is_reported() {
    for (ground, speed) in
        GROUNDS.into_iter().flat_map(|it| [0.2, 1.0, 6.0, 30.0].map(|speed| (it, speed)))
    {
        for tilt in [0.0, 3.0] {
            let mut lab = Lab::on(ground);
            let def = BodyDef::kinematic(point(0.0, 4.0)).with_angle(degrees(tilt));
            let press = lab.add_body(def.with_shape(Shape::rectangle(point(50.0, 4.0))));
            let mut walk = Walk::from(lab, [0.5, 0.0]);
            walk.lab.change(press).set_velocity(point(0.0, -speed)).unwrap();
            walk.go(0.0, (60.0 / speed) as usize);
            walk.lab.change(press).set_velocity(Vec2::ZERO).unwrap();
            walk.go(0.0, 120);
            assert_near(walk.feet(), 0.01, 0.011);
            let is_reported =
                !walk.crushers.is_empty() && walk.crushers.iter().all(|it| *it == press);
            assert!(is_reported || tilt > 0.0, "{ground:?} {speed}");
        }
    }
}

#[test]
fn it_lands_on_a_one_way_lift_at_any_speed_and_can_drop_through() {
    for (speed, drop) in
        [-3.0, 2.0, 5.0, 20.0].into_iter().flat_map(|it| (0..100).map(move |drop| (it, drop)))
    {
        let platform = if drop % 2 == 0 {
            Shape::rectangle_at(point(0.0, -0.05), point(3.0, 0.1))
        } else {
            chain([[-2.0, 0.0], [2.0, 0.0]])
        };
        let mut lab = Lab::new();
        let lift = lab.add_kinematic([0.0, 0.0], [0.0, speed], platform.one_way());
        let mut walk = Walk::dropped(lab, [0.0, 0.5 + 0.004 * f64::from(drop)]);
        walk.go(0.0, 90);
        walk.assert_feet_at([0.0, 1.5 * speed]);
        assert_eq!(walk.character.ground(), Some(lift));
        walk.shape.drops_through = true;
        walk.go(0.0, 30);
        walk.shape.drops_through = false;
        assert!(speed < 0.0 || walk.go(0.0, 30) == 30, "{speed} {drop}");
    }
}

#[test]
fn wedged_between_two_cliffs_it_has_ground_and_can_jump_out() {
    let slopes = [[55.0, 55.0], [52.0, 70.0], [80.0, 80.0], [60.0, 90.0], [90.0, 55.0_f64]];
    for ([left, right], x) in slopes.into_iter().flat_map(|it| [-0.1, 0.0, 0.07].map(|x| (it, x))) {
        let [left, right] = [(left, -1.0), (right, 1.0)]
            .map(|(it, side)| [side * 9.0 * it.to_radians().cos(), 9.0 * it.to_radians().sin()]);
        let wall = |[x, y]: [f64; 2], side| {
            Shape::new(Geometry::Polygon(vec![Vec2::ZERO, point(x, y), point(side, 0.0)]))
        };
        for shapes in
            [vec![chain([left, [0.0, 0.0], right])], vec![wall(left, -9.0), wall(right, 9.0)]]
        {
            let mut lab = Lab::new();
            shapes.into_iter().for_each(|shape| _ = lab.add_static([0.0, 0.0], shape));
            let mut walk = Walk::dropped(lab, [x + (left[0] + right[0]) / 5.0, 4.0]);
            walk.go(0.0, 120);
            let rest = walk.feet();
            assert_eq!(
                walk.go(0.0, 60) + walk.go(2.0, 30) + walk.go(0.0, 30),
                0,
                "{left:?} {right:?}"
            );
            assert_near(walk.feet(), rest, 0.02);
            walk.rise = 6.0;
            walk.go(0.0, 30);
            assert!(walk.feet() > rest + 1.5);
        }
    }
}
