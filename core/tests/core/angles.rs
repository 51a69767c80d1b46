use bitstep_core::{Angle, Fixed, Vec2};
use proptest::prelude::*;

use crate::{any_fixed, any_vec2, vec2};

proptest! {
    #[test]
    fn sine_and_cosine_match_floats(degrees in any_fixed(720.0)) {
        let angle = Angle::from_degrees(degrees);
        let (sin, cos) = angle.degrees().to_f64().to_radians().sin_cos();
        prop_assert!((angle.direction().x.to_f64() - cos).abs() < 2e-10);
        prop_assert!((angle.direction().y.to_f64() - sin).abs() < 2e-10);
    }

    #[test]
    fn the_arctangent_matches_floats(vector in any_vec2(1e4)) {
        let truth = vector.y.to_f64().atan2(vector.x.to_f64()).to_degrees();
        prop_assert!((Angle::of(vector).degrees().to_f64() - truth).abs() < 1e-7);
    }

    #[test]
    fn a_mirrored_turn_mirrors_exactly(vector in any_vec2(100.0), degrees in any_fixed(180.0)) {
        let mirror = |v: Vec2| Vec2::new(v.x, -v.y);
        let angle = Angle::from_degrees(degrees);
        prop_assert_eq!(Angle::from_degrees(-degrees), -angle);
        prop_assert_eq!(mirror(vector).rotated(-angle), mirror(vector.rotated(angle)));
        prop_assert_eq!(Angle::of(mirror(vector)), -Angle::of(vector));
    }
}

#[test]
fn the_axes_are_exact_and_angles_wrap() {
    let degrees = |whole| Angle::from_degrees(Fixed::int(whole));
    for (whole, axis) in [(0, Vec2::X), (90, Vec2::Y), (180, -Vec2::X), (270, -Vec2::Y)] {
        assert_eq!(degrees(whole).direction(), axis);
        assert_eq!(Angle::of(axis), degrees(whole));
    }
    assert_eq!(Angle::of(vec2(3.0, 3.0)), degrees(45));
    assert_eq!(degrees(135) + degrees(135), degrees(-90));
    assert_eq!(Angle::of(Vec2::ZERO), Angle::ZERO);
}
