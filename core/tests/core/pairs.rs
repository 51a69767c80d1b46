use bitstep_core::physics::NearPairs;
use bitstep_core::{Fixed, Vec2};
use proptest::prelude::*;

proptest! {
    /// Integer coordinates put many points on the same line, on a column's edge, or exactly in
    /// reach.
    #[test]
    fn the_broad_phase_finds_what_trying_every_pair_finds(
        points in prop::collection::vec((-15..15, -15..15), 0..80),
        reach in 0..12,
    ) {
        let mut expected = Vec::new();
        for (a, (ax, ay)) in (0_u32..).zip(&points) {
            for (b, (bx, by)) in (0_u32..).zip(&points).skip(a as usize + 1) {
                if i32::pow(ax - bx, 2) + i32::pow(ay - by, 2) <= reach * reach {
                    expected.push((a, b));
                }
            }
        }
        let points = points.iter().map(|&(x, y)| Vec2::new(Fixed::int(x), Fixed::int(y)));
        let mut near = NearPairs::default();
        // An earlier search must not affect the result.
        near.find((0..5).map(|id| (id, Vec2::ZERO)), Fixed::ONE);
        prop_assert_eq!(near.find((0..).zip(points), Fixed::int(reach)), expected);
    }
}
