use bitstep_core::{Fixed, Quantised, Rng, Standing, Vec2};
use proptest::prelude::*;

use crate::{any_fixed, any_vec2, fixed};

const STEP: f64 = 1.0 / 4_294_967_296.0;

proptest! {
    #[test]
    fn rounding_is_symmetric_about_zero(a in any_fixed(1e4), b in any_fixed(1e4), n in 1..1000_i32) {
        prop_assert_eq!((-a) * b, -(a * b));
        prop_assert_eq!((-a) / b, -(a / b));
        prop_assert_eq!((-a) / n, -(a / n));
        prop_assert_eq!((-a).round(), -a.round());
    }

    #[test]
    fn arithmetic_is_within_a_step_of_the_truth(a in any_fixed(100.0), b in 0.01..100.0) {
        let b = fixed(b);
        let error = |got: Fixed, truth: f64| (got.to_f64() - truth).abs() / STEP;
        prop_assert!(error(a * b, a.to_f64() * b.to_f64()) < 1.01);
        prop_assert!(error(a / b, a.to_f64() / b.to_f64()) < 1.01);
        prop_assert!(error(b.sqrt(), b.to_f64().sqrt()) < 1.01);
    }

    #[test]
    fn no_value_panics(bits in prop::array::uniform2(prop_oneof![
        any::<i64>(), Just(i64::MIN), Just(i64::MAX), -2..3_i64
    ])) {
        let [a, b] = bits.map(Fixed::from_bits);
        let vector = Vec2::new(a, b);
        prop_assert_eq!(a + b - b, a);
        prop_assert_eq!(a * b, b * a);
        prop_assert!(a / b >= -Fixed::MAX && a / -1 >= Fixed::from_bits(i64::MIN));
        prop_assert!(a.sqrt() >= Fixed::ZERO && vector.length() >= Fixed::ZERO);
        prop_assert_eq!(vector.unit().is_none(), vector == Vec2::ZERO);
    }

    #[test]
    fn even_a_tiny_vector_has_a_true_unit(vector in any_vec2(1e-7)) {
        let unit = vector.unit().unwrap_or(Vec2::X);
        prop_assert!((unit.x.to_f64().hypot(unit.y.to_f64()) - 1.0).abs() < 2.0 * STEP);
    }

    #[test]
    fn a_limited_vector_is_never_over_its_limit(vector in any_vec2(100.0), limit in 0.0..50.0) {
        prop_assert!(vector.limited_to(fixed(limit)).is_within(fixed(limit)));
    }
}

#[test]
fn dividing_by_zero_saturates() {
    assert_eq!(Fixed::ONE / Fixed::ZERO, Fixed::MAX);
    assert_eq!(-Fixed::ONE / 0, -Fixed::MAX);
    assert_eq!(Fixed::ZERO / Fixed::ZERO, Fixed::ZERO);
}

#[test]
fn a_quantised_number_takes_the_nearest_step_that_it_can_hold() {
    type Tenths = Quantised<i8, 10>;
    let steps = [0.26, -0.26, 0.04, 1e6, -1e6].map(|value| Tenths::nearest(fixed(value)).0);
    assert_eq!(steps, [3, -3, 0, 127, -128]);
}

/// Vigna's reference algorithms, written out again.
#[test]
fn the_generator_is_xoshiro256_plus_plus_seeded_by_splitmix64() {
    let mut mix = 7_u64;
    let mut s = [0; 4].map(|_| {
        mix = mix.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (mix ^ (mix >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    });
    let mut rng = Rng::new(7);
    for _ in 0..100 {
        assert_eq!(rng.next_u64(), s[0].wrapping_add(s[3]).rotate_left(23).wrapping_add(s[0]));
        let (c, d) = (s[2] ^ s[0], s[3] ^ s[1]);
        s = [s[0] ^ d, s[1] ^ c, c ^ (s[1] << 17), d.rotate_left(45)];
    }
}

#[test]
fn draws_cover_their_range_evenly() {
    let mut rng = Rng::new(1);
    let (mut faces, mut units) = ([0; 6], [0; 6]);
    for _ in 0..60_000 {
        faces[rng.below(6) as usize] += 1;
        units[(rng.between(fixed(-3.0), fixed(3.0)).to_f64() + 3.0) as usize] += 1;
    }
    assert!(faces.iter().chain(&units).all(|n| (9_600..10_400).contains(n)), "{faces:?} {units:?}");
}

#[test]
fn a_forfeit_is_placed_last_and_a_tie_has_no_winner() {
    let scores = || [5, 2, 5].map(Fixed::int).to_vec();
    let tied = Standing::by_score(scores(), &[], true);
    assert_eq!((tied.winner(), tied.places), (None, vec![0, 2, 0]));
    let forfeit = Standing::by_score(scores(), &[true, false, false], true);
    assert_eq!((forfeit.winner(), forfeit.places), (Some(2), vec![2, 1, 0]));
    assert_eq!(Standing::by_score(scores(), &[true], false).winner(), None);
}

#[test]
fn remainders_signs_sums_and_lerps_are_as_for_reals() {
    assert_eq!([fixed(7.5) % fixed(2.0), fixed(-7.5) % fixed(2.0)], [fixed(1.5), fixed(-1.5)]);
    assert_eq!(fixed(7.5) % Fixed::ZERO, Fixed::ZERO);
    assert_eq!(Fixed::from_bits(i64::MIN) % Fixed::from_bits(-1), Fixed::ZERO);
    assert_eq!([-STEP, 0.0, 9.5].map(|it| fixed(it).signum()), [-1, 0, 1].map(Fixed::int));
    assert_eq!([0.5, -2.0, 4.25].map(fixed).iter().sum::<Fixed>(), fixed(2.75));
    let (from, to) = (Vec2::X * 4, Vec2::Y * 8);
    assert_eq!(from.lerp(to, fixed(0.25)), Vec2::new(fixed(3.0), fixed(2.0)));
    assert_eq!([from.lerp(to, Fixed::ZERO), from.lerp(to, Fixed::ONE)], [from, to]);
}
