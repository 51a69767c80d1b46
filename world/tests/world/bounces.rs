//! Restitution.

use crate::*;

/// The height of the shape's lowest point at the peak of each of `count` bounces.
fn peaks(shape: Shape, drop: f64, count: usize) -> Vec<f64> {
    let mut lab = Lab::with(|settings| settings.allows_sleep = false);
    lab.add_floor();
    let body = lab.add([0.0, 0.5 + drop], shape);
    let mut peaks = Vec::new();
    for _ in 0..400 * count {
        let was_rising = lab.velocity(body)[1] > 0.0;
        lab.run(1);
        if was_rising && lab.velocity(body)[1] <= 0.0 && peaks.len() < count {
            peaks.push(lab.place(body)[1] - 0.5);
        }
    }
    peaks
}

#[test]
fn a_disc_or_a_flat_box_regains_the_square_of_its_restitution() {
    for restitution in [0.3, 0.5, 0.8, 0.95] {
        for drop in [2.0, 3.3, 5.0, 20.0] {
            for shape in [Shape::circle(fixed(0.5)), square(1.0)] {
                let peak = peaks(shape.with_restitution(fixed(restitution)), drop, 1)[0];
                assert_near(peak / drop, restitution * restitution, 0.04);
            }
        }
    }
}

#[test]
fn a_perfect_ball_gains_under_a_hundredth_in_a_hundred_bounces() {
    for drop in [0.5, 2.0, 5.0, 15.0] {
        let peaks = peaks(Shape::circle(fixed(0.5)).with_restitution(Fixed::ONE), drop, 100);
        assert!(peaks.iter().all(|peak| *peak < 1.01 * drop), "{peaks:?}");
        assert!(peaks[99] > 0.5 * drop, "{drop}: {}", peaks[99]);
    }
}

#[test]
fn equal_perfect_balls_trade_their_velocities() {
    let mut lab = Lab::weightless();
    let ball = Shape::circle(fixed(0.5)).with_restitution(Fixed::ONE);
    let first = lab.add_body(
        BodyDef::dynamic(Vec2::ZERO).with_velocity(point(7.0, 0.0)).with_shape(ball.clone()),
    );
    let second = lab.add([3.0, 0.0], ball);
    lab.run(60);
    assert_near(lab.velocity(first)[0], 0.0, 0.001);
    assert_near(lab.velocity(second)[0], 7.0, 0.001);
}

#[test]
fn ten_kilograms_that_fall_on_one_rebound_no_higher_than_in_box2d() {
    let mut lab = Lab::on(Ground::Slab);
    lab.add([0.0, 0.5], square(1.0));
    let heavy = lab.add([0.0, 3.5], square(1.0).with_density(fixed(10.0)));
    let (mut lowest, mut rebound) = (f64::MAX, 0.0_f64);
    for _ in 0..200 {
        lab.run(1);
        lowest = lowest.min(lab.place(heavy)[1]);
        rebound = rebound.max(lab.place(heavy)[1] - lowest);
    }
    // The benchmark's `heavy-on-light` measures Box2D.
    assert!(rebound < 0.422, "{rebound}");
}
