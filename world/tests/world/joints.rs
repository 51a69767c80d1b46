//! Each kind of joint, with its limits, motor and spring.

use std::f64::consts::{PI, TAU};

use bitstep_world::{Joint, JointDef, JointId, Motor};

use crate::*;

/// One body, joined to a static one.
struct Rig {
    lab: Lab,
    body: BodyId,
    joint: JointId,
}

impl Rig {
    fn new(
        mut lab: Lab,
        at: [f64; 2],
        shape: Shape,
        join: impl FnOnce([BodyId; 2]) -> JointDef,
    ) -> Self {
        let ground = lab.add_body(BodyDef::fixed(point(-3.0, 7.0)).with_angle(degrees(20.0)));
        let body = lab.add(at, shape);
        let joint = lab.world.add_joint(join([ground, body])).unwrap();
        Self { lab, body, joint }
    }

    fn joint(&self) -> Joint<'_> {
        self.lab.world.joint(self.joint).unwrap()
    }

    /// Runs `steps` steps, and returns the value of `read` after each.
    fn trace(&mut self, steps: usize, read: impl Fn(&Self) -> f64) -> Vec<f64> {
        let step = |_| {
            self.lab.run(1);
            read(self)
        };
        (0..steps).map(step).collect()
    }
}

fn sleepless() -> Lab {
    Lab::with(|settings| settings.allows_sleep = false)
}

/// The period in seconds, from the times at which the values rise through `level`.
fn period(values: &[f64], level: f64) -> f64 {
    let rises: Vec<_> = (1..values.len())
        .filter(|&step| values[step - 1] < level && values[step] >= level)
        .collect();
    (rises[rises.len() - 1] - rises[0]) as f64 / (rises.len() - 1) as f64 / 60.0
}

fn most(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MIN, f64::max)
}

#[test]
fn a_pendulum_has_its_period_on_a_hinge_a_rod_or_a_rope_however_small_its_bob() {
    let at = [2.0 * 0.1_f64.sin(), -2.0 * 0.1_f64.cos()];
    let ends = [Vec2::ZERO, point(at[0], at[1])];
    for radius in [0.03, 0.5] {
        for kind in 0..3 {
            let mut rig =
                Rig::new(sleepless(), at, Shape::circle(fixed(radius)), |bodies| match kind {
                    0 => JointDef::hinge(bodies, Vec2::ZERO),
                    1 => JointDef::distance(bodies, ends),
                    _ => JointDef::distance(bodies, ends).with_limits(Fixed::ZERO, fixed(2.0)),
                });
            let xs = rig.trace(1800, |rig| rig.lab.place(rig.body)[0]);
            let length = if kind == 0 { 2.0 + radius * radius / 4.0 } else { 2.0 };
            assert_near(period(&xs, 0.0), TAU * (length / GRAVITY).sqrt(), 0.01);
            assert_near(most(&xs[1600..]), at[0], 0.01);
        }
    }
}

#[test]
fn a_wide_swing_keeps_its_height_and_its_length() {
    let mut rig = Rig::new(sleepless(), [2.0, 0.0], square(0.5), |bodies| {
        JointDef::hinge(bodies, Vec2::ZERO)
    });
    let heights = rig.trace(1200, |rig| {
        assert!(rig.joint().length() < fixed(0.002));
        rig.lab.place(rig.body)[1]
    });
    assert!(most(&heights) < 0.03 && most(&heights[1000..]) > -0.3, "{}", most(&heights[1000..]));
}

#[test]
fn after_ten_thousand_turns_a_hinge_has_counted_them_and_held() {
    let hinge = |bodies| JointDef::hinge(bodies, Vec2::ZERO).with_motor(fixed(15.0), fixed(1e5));
    let mut rig = Rig::new(Lab::new(), [0.4, 0.0], Shape::rectangle(point(1.0, 0.2)), hinge);
    rig.lab.run(10);
    let mut turns = 0;
    while turns < 10_000 {
        let was_below = rig.lab.place(rig.body)[1] < 0.0;
        rig.lab.run(1);
        turns += i32::from(was_below && rig.lab.place(rig.body)[1] >= 0.0);
        assert!(rig.joint().length() < fixed(0.005));
    }
    assert_near(rig.joint().angle().to_f64() / TAU, 10_000.0, 0.05);
    assert_near(rig.lab.body(rig.body).spin().to_f64(), 15.0, 0.15);
}

#[test]
fn a_hinges_limits_and_motor_work_past_a_half_turn() {
    let hinge =
        |bodies| JointDef::hinge(bodies, Vec2::ZERO).with_limits(fixed(-1.5 * PI), fixed(5.0 * PI));
    let mut rig = Rig::new(Lab::weightless(), [0.0, 0.0], square(1.0), hinge);
    for (speed, limit) in [(6.0, 5.0 * PI), (-6.0, -1.5 * PI)] {
        rig.lab
            .world
            .set_motor(rig.joint, Some(Motor { speed: fixed(speed), strength: fixed(5.0) }))
            .unwrap();
        rig.lab.run(300);
        assert_near(rig.joint().angle().to_f64(), limit, 0.005);
    }
}

#[test]
fn a_motor_gives_its_strength_and_no_more() {
    let hinge = |bodies| JointDef::hinge(bodies, Vec2::ZERO).with_motor(fixed(30.0), fixed(8.0));
    let mut rig = Rig::new(Lab::new(), [0.0, 0.0], square(2.0), hinge);
    rig.lab.run(60);
    assert_near(rig.lab.body(rig.body).spin().to_f64(), 8.0 / (4.0 * 4.0 / 6.0), 0.01);

    // A lift of 4 kg, which weighs 40 N.
    for (force, speed) in [(36.0, -1.0), (44.0, 1.0), (400.0, 2.0)] {
        let slider = |bodies| {
            JointDef::slider(bodies, Vec2::ZERO, Vec2::Y).with_motor(fixed(2.0), fixed(force))
        };
        let mut rig = Rig::new(Lab::new(), [0.5, 0.0], square(2.0), slider);
        rig.lab.run(60);
        assert_near(rig.lab.velocity(rig.body)[1], speed, 0.01);
    }
}

#[test]
fn a_slider_runs_down_its_axis_without_turning_and_stops_at_its_limit() {
    let slider = |bodies| {
        JointDef::slider(bodies, Vec2::ZERO, point(4.0, -3.0)).with_limits(fixed(-1.0), fixed(5.0))
    };
    let mut rig = Rig::new(Lab::new(), [1.0, 1.0], square(1.0), slider);
    rig.lab.run(60);
    assert_near(rig.joint().length().to_f64(), 0.6 * GRAVITY / 2.0, 0.02);
    rig.lab.run(120);
    assert!((rig.lab.body(rig.body).position() - point(5.0, -2.0)).is_within(fixed(0.003)));
    assert_near(rig.joint().angle().to_f64(), 0.0, 0.002);
}

#[test]
fn a_spring_swings_at_its_frequency_and_sags_by_its_load() {
    let sag = GRAVITY / (TAU * TAU);
    let joints: [fn([BodyId; 2]) -> JointDef; 3] = [
        |bodies| JointDef::distance(bodies, [point(0.0, 3.0), Vec2::ZERO]),
        |bodies| JointDef::slider(bodies, Vec2::ZERO, Vec2::Y),
        |bodies| JointDef::wheel(bodies, Vec2::ZERO, Vec2::Y),
    ];
    for join in joints {
        let heights = |damping: f64| {
            let spring = |bodies| join(bodies).with_spring(Fixed::ONE, fixed(damping));
            Rig::new(sleepless(), [0.0, 0.0], square(3.0), spring)
                .trace(400, |rig| rig.lab.place(rig.body)[1])
        };
        assert_near(period(&heights(0.0), -sag), 1.0, 0.01);
        assert_near(heights(1.0)[399], -sag, 0.002);
    }
}

#[test]
fn a_rope_is_slack_until_it_is_taut_and_can_be_paid_out() {
    let rope =
        |bodies| JointDef::distance(bodies, [Vec2::ZERO; 2]).with_limits(Fixed::ZERO, fixed(2.0));
    let mut rig = Rig::new(Lab::new(), [0.0, 0.0], square(0.2), rope);
    rig.lab.run(30);
    assert_near(rig.lab.velocity(rig.body)[1], -GRAVITY / 2.0, 0.002);
    rig.lab.run(120);
    assert_near(rig.lab.place(rig.body)[1], -2.0, 0.002);
    rig.lab.world.set_limits(rig.joint, Some([Fixed::ZERO, fixed(3.0)])).unwrap();
    rig.lab.run(60);
    assert_near(rig.lab.place(rig.body)[1], -3.0, 0.002);
}

#[test]
fn a_weld_holds_a_beam_out_and_two_welded_bodies_fly_as_one() {
    let beam = Shape::rectangle(point(2.0, 0.2));
    let mut rig =
        Rig::new(Lab::new(), [1.0, 0.0], beam.clone(), |bodies| JointDef::weld(bodies, Vec2::ZERO));
    rig.lab.run(120);
    assert_near(rig.lab.place(rig.body)[1], 0.0, 0.002);

    let mut lab = Lab::weightless();
    let halves = [-1.0, 1.0].map(|x| lab.add([x, 0.0], beam.clone()));
    lab.world.add_joint(JointDef::weld(halves, Vec2::ZERO)).unwrap();
    lab.change(halves[1]).apply_impulse(point(0.0, 0.4), None);
    lab.run(120);
    for half in halves {
        assert_near(lab.body(half).spin().to_f64(), 0.4 / (0.8 * 16.04 / 12.0), 0.004);
    }
}

#[test]
fn a_car_drives_at_the_speed_of_its_wheels_rims() {
    let mut lab = Lab::new();
    lab.add_floor();
    let car = lab.add([-90.0, 0.9], Shape::rectangle(point(3.0, 0.4)));
    for x in [-91.0, -89.0] {
        let wheel = lab.add([x, 0.4], Shape::circle(fixed(0.4)));
        let joint = JointDef::wheel([car, wheel], point(x, 0.4), Vec2::Y)
            .with_spring(fixed(5.0), fixed(0.7));
        lab.world.add_joint(joint.with_motor(fixed(-60.0), fixed(2.0))).unwrap();
    }
    lab.run(480);
    assert_near(lab.velocity(car)[0], 24.0, 0.1);
    assert_near(lab.body(car).angle().degrees().to_f64(), 0.0, 1.0);
}

#[test]
fn a_whipping_chain_gains_no_energy_and_stays_together() {
    let mut lab = sleepless();
    let mut last = lab.add_body(BodyDef::fixed(Vec2::ZERO));
    let mut links = Vec::new();
    for link in 0..30 {
        let start = 0.3 * f64::from(link);
        let mut shape = capsule(0.15, 0.04);
        shape.filter.mask = 0;
        let next = lab.add([start + 0.15, 0.0], shape);
        lab.world.add_joint(JointDef::hinge([last, next], point(start, 0.0))).unwrap();
        links.push(next);
        last = next;
    }
    for _ in 0..1800 {
        lab.run(1);
        let energy = |&link: &BodyId| {
            GRAVITY * lab.place(link)[1]
                + lab.velocity(link).map(|v| v * v / 2.0).iter().sum::<f64>()
        };
        assert!(links.iter().map(energy).sum::<f64>() < 5.0);
        let stretch = lab.world.joints().map(|joint| joint.length()).max().unwrap();
        assert!(stretch < fixed(0.1), "{stretch}");
    }
}

#[test]
fn a_light_bridge_comes_to_rest_under_a_crate_of_200_times_a_link() {
    let mut lab = sleepless();
    let ground = lab.add_body(BodyDef::fixed(Vec2::ZERO));
    let mut last = ground;
    for link in 0..30 {
        let start = 0.3 * f64::from(link);
        let next = lab.add([start + 0.15, 0.0], capsule(0.15, 0.04));
        lab.world.add_joint(JointDef::hinge([last, next], point(start, 0.0))).unwrap();
        last = next;
    }
    lab.world.add_joint(JointDef::hinge([last, ground], point(9.0, 0.0))).unwrap();
    let weight = lab.add([4.0, 1.5], square(1.0).with_density(lab.body(last).mass() * 200));
    lab.run(1800);
    assert!((-2.5..0.0).contains(&lab.place(weight)[1]));
    assert!(lab.world.bodies().all(|body| body.velocity().length() < Fixed::ONE));
    assert!(lab.world.joints().all(|joint| joint.length() < fixed(0.06)));
}
