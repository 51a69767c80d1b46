//! Rays, shape casts and overlaps.

use bitstep_world::{Filter, Hit, QueryFilter};
use proptest::prelude::*;

use crate::*;

fn ray(lab: &Lab, [x, y]: [f64; 2], [dx, dy]: [f64; 2]) -> Option<Hit> {
    lab.world.cast_ray(point(x, y), point(dx, dy), QueryFilter::default()).unwrap()
}

proptest! {
    #[test]
    fn a_ray_meets_a_circle_where_geometry_says(offset in -1.5..1.5_f64, way in 0.0..360.0_f64, far in 2.0..9000.0_f64) {
        prop_assume!((offset.abs() - 1.0).abs() > 0.01);
        let mut lab = Lab::new();
        lab.add_static([0.0, 0.0], Shape::circle(Fixed::ONE));
        let [from, motion] = [point(-far, offset), point(far + 5.0, 0.0)].map(|it| it.rotated(degrees(way)));
        let hit = ray(&lab, floats(from), floats(motion));
        prop_assert_eq!(hit.is_some(), offset.abs() < 1.0);
        if let Some(hit) = hit {
            assert_near(hit.distance.to_f64(), far - (1.0 - offset * offset).sqrt(), 0.0005);
            prop_assert!((hit.point - hit.normal).is_within(fixed(0.0001)));
        }
    }

    #[test]
    fn no_ray_slips_between_two_tiles_or_two_links(seam in 1..8_i32, slant in -3..=3_i32) {
        for ground in [tiles(&["#########"]), chain((0..10).map(|x| [x.into(), 1.0]))] {
            let mut lab = Lab::new();
            lab.add_static([0.0, 0.0], ground);
            let hit = ray(&lab, [f64::from(seam - slant), 3.0], [2.0 * f64::from(slant), -4.0]).unwrap();
            prop_assert!((hit.point - point(seam.into(), 1.0)).is_within(fixed(0.0001)));
            prop_assert_eq!(hit.normal, Vec2::Y);
        }
    }
}

#[test]
fn a_ray_from_inside_along_a_side_or_of_no_length_has_its_stated_answer() {
    let mut lab = Lab::new();
    let first = lab.add_static([0.0, 0.0], square(2.0));
    let second = lab.add([5.0, 0.0], capsule(1.0, 0.5));
    lab.add_static([0.0, 10.0], chain([[0.0, 0.0], [1.0, 0.0]]));
    let body = |from, motion| ray(&lab, from, motion).map(|hit| hit.body);
    assert_eq!(body([0.0, 0.0], [9.0, 0.0]), Some(second), "from inside");
    assert_eq!(body([-3.0, 1.0], [9.0, 0.0]), None, "along a side");
    assert_eq!([[0.0, 0.0], [0.0, 1.0], [9.0, 9.0]].map(|from| body(from, [0.0; 2])), [None; 3]);
    assert_eq!(
        [-1.0, 1.0].map(|y| body([0.0, 1.0], [0.0, y])),
        [Some(first), None],
        "from its surface"
    );
    assert_eq!(body([-3.0, 0.0], [1.99, 0.0]), None, "too short");
    assert_eq!(body([0.5, 9.0], [0.0, 2.0]), None, "at a chain's back");
    assert_near(ray(&lab, [9.0, 0.0], [-9.0, 0.0]).unwrap().distance.to_f64(), 2.5, 1e-4);
}

#[test]
fn a_query_minds_its_filter_and_breaks_a_tie_by_index() {
    let mut lab = Lab::new();
    lab.add_static([-2.0, 0.0], square(1.0).sensor());
    let [first, second] = [1, 2].map(|categories| {
        lab.add_static([0.0, 0.0], square(1.0).with_filter(Filter { categories, mask: 0 }))
    });
    let mut only_second = QueryFilter::default();
    only_second.mask = 2;
    let hit = |filter| {
        lab.world.cast_ray(point(-5.0, 0.0), point(9.0, 0.0), filter).unwrap().unwrap().body
    };
    assert_eq!(
        [QueryFilter::default(), QueryFilter::ignoring(first), only_second].map(hit),
        [first, second, second]
    );
}

#[test]
fn a_cast_shape_stops_at_its_first_touch() {
    let mut lab = Lab::new();
    lab.add_static([10.0, 0.0], square(2.0));
    let distance = |shape: Shape, y, angle| {
        let hit = lab.world.cast_shape(
            &shape.geometry,
            point(0.0, y),
            degrees(angle),
            point(20.0, 0.0),
            QueryFilter::default(),
        );
        hit.unwrap().map_or(f64::INFINITY, |hit| hit.distance.to_f64())
    };
    assert_near(distance(square(2.0), 0.0, 45.0), 9.0 - 2_f64.sqrt(), 1e-4);
    assert_near(distance(Shape::circle(Fixed::ONE), 1.6, 0.0), 9.0 - 0.8, 1e-4);
    assert_near(distance(capsule(1.0, 0.5), 2.3, 90.0), 9.0 - 0.4, 1e-4);
    assert_eq!(distance(square(2.0), 2.01, 0.0), f64::INFINITY);
}

#[test]
fn an_overlap_is_exact_finds_the_inside_of_a_tile_map_and_sees_a_change_at_once() {
    let mut lab = Lab::new();
    let map = lab.add_static([10.0, 0.0], tiles(&["###", "###", "###"]));
    let body = lab.add([0.0, 0.0], square(2.0));
    let found = |lab: &Lab, x, y| {
        let disc = Shape::circle(fixed(0.3)).geometry;
        lab.world.overlapping(&disc, point(x, y), Angle::ZERO, QueryFilter::default()).unwrap()
    };
    assert_eq!(
        [found(&lab, 1.2, 1.2), found(&lab, 1.25, 1.25), found(&lab, 11.5, 1.5)],
        [vec![body], vec![], vec![map]]
    );
    let before = lab.clone();
    lab.change(body).set_pose(point(11.5, 1.5), Angle::ZERO).unwrap();
    assert_eq!([found(&lab, 11.5, 1.5), found(&before, 11.5, 1.5)], [vec![map, body], vec![map]]);
}

#[test]
fn no_ray_slips_between_flush_boxes_and_none_catches_on_their_top() {
    for ground in GROUNDS {
        let lab = Lab::on(ground);
        for (seam, slant) in
            (-3..=3).flat_map(|seam| (-2..=2).map(move |slant| (seam, f64::from(slant))))
        {
            let hit = ray(&lab, [f64::from(seam) - slant, 2.0], [2.0 * slant, -4.0]).unwrap();
            assert!(
                (hit.point - point(seam.into(), 0.0)).is_within(fixed(0.0001)),
                "{ground:?}: {hit:?}"
            );
            assert_eq!(hit.normal, Vec2::Y, "{ground:?}");
        }
        assert_eq!(ray(&lab, [-40.0, 0.0], [80.0, 0.0]), None, "{ground:?}");
    }
    for angle in (0..360).step_by(15).map(|angle| degrees(angle.into())) {
        let mut lab = Lab::new();
        for x in [-0.5, 0.5] {
            lab.add_body(
                BodyDef::fixed(point(x, 0.0).rotated(angle))
                    .with_angle(angle)
                    .with_shape(square(1.0)),
            );
        }
        let hit = ray(
            &lab,
            floats(point(0.0, 3.0).rotated(angle)),
            floats(point(0.0, -9.0).rotated(angle)),
        );
        assert_near(hit.unwrap().distance.to_f64(), 2.5, 0.0001);
    }
}

#[test]
fn a_resting_body_that_casts_its_own_shape_finds_its_floor_and_no_seam() {
    for (ground, shape) in
        GROUNDS.into_iter().flat_map(|ground| each_form(0.8).map(|it| (ground, it)))
    {
        for (x, load) in [(0.5, 0.001), (0.0, 0.001), (0.5999, 1.0), (0.41, 30.0)] {
            let mut lab = Lab::on(ground);
            lab.add_static([10.5, 1.0], Shape::rectangle(point(1.0, 2.0)));
            let body = lab.add([x, 0.4], shape.clone());
            lab.add([x, 1.0], square(0.4).with_density(fixed(load)));
            lab.run(20);
            let cast = |dx, dy| {
                let (from, angle) = (lab.body(body).position(), lab.body(body).angle());
                let filter = QueryFilter::ignoring(body);
                lab.world.cast_shape(&shape.geometry, from, angle, point(dx, dy), filter).unwrap()
            };
            let floor = cast(0.0, -0.1).unwrap();
            assert!(
                floor.distance < fixed(0.0001) && floor.normal.y > fixed(0.99),
                "{ground:?} {x}: {floor:?}"
            );
            assert_eq!(cast(-20.0, 0.0), None, "{ground:?} {x} {load} {shape:?}");
            let half_width =
                if matches!(shape.geometry, Geometry::Capsule { .. }) { 0.88 } else { 0.4 };
            assert_near(
                cast(20.0, 0.0).unwrap().distance.to_f64(),
                10.0 - half_width - lab.place(body)[0],
                0.001,
            );
        }
    }
}

#[test]
fn a_point_is_in_each_body_that_contains_it() {
    let mut lab = Lab::new();
    let map = lab.add_static([0.0, 0.0], tiles(&["#.#", "###"]));
    let [disc, pill] =
        [Shape::circle(fixed(0.5)), capsule(1.0, 0.2)].map(|shape| lab.add([1.5, 1.5], shape));
    lab.add_static([1.5, 1.5], square(9.0).sensor());
    let at = |x, y| lab.world.bodies_at(point(x, y), QueryFilter::default()).unwrap();
    assert_eq!(
        [at(1.5, 0.5), at(1.5, 1.9), at(0.5, 1.5), at(1.9, 1.9)],
        [vec![map], vec![disc], vec![map, pill], vec![]]
    );
}
