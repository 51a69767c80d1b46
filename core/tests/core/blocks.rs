use bitstep_core::physics::{Block, Body};
use bitstep_core::{Angle, Fixed, Rng, Vec2};

fn point(x: i32, y: i32) -> Vec2 {
    Vec2::new(Fixed::int(x), Fixed::int(y))
}

fn any_vector(rng: &mut Rng, least: i32, most: i32) -> Vec2 {
    [(); 2].map(|()| rng.between(Fixed::int(least), Fixed::int(most))).into()
}

fn any_block(rng: &mut Rng) -> Block {
    let heading = Angle::from_degrees(rng.between(Fixed::ZERO, Fixed::int(360))).direction();
    Block { centre: any_vector(rng, -60, 60), heading, half: any_vector(rng, 1, 40) }
}

fn moved(block: Block, shift: Vec2) -> Block {
    Block { centre: block.centre + shift, ..block }
}

/// A reference overlap test: some edges cross, or one block contains the other's centre.
fn overlap(a: &Block, b: &Block) -> bool {
    let edges = |it: &Block| [0, 1, 2, 3].map(|at| (it.corners()[at], it.corners()[(at + 1) % 4]));
    let is_left =
        |(from, to): (Vec2, Vec2), point: Vec2| (to - from).cross(point - from) > Fixed::ZERO;
    let splits = |edge, (from, to)| is_left(edge, from) != is_left(edge, to);
    let holds = |it: &Block, point| edges(it).into_iter().all(|edge| is_left(edge, point));
    let cross = edges(a)
        .into_iter()
        .any(|one| edges(b).into_iter().any(|other| splits(one, other) && splits(other, one)));
    cross || holds(a, b.centre) || holds(b, a.centre)
}

#[test]
fn a_contact_is_an_overlap_that_its_depth_just_clears() {
    let (mut rng, hair) = (Rng::new(1), Fixed::ratio(1, 10_000));
    for _ in 0..5000 {
        let (a, b) = (any_block(&mut rng), any_block(&mut rng));
        let contact = a.contact(&b, Fixed::ZERO);
        assert_eq!([contact.is_some(), a.overlaps(&b)], [overlap(&a, &b); 2], "{a:?} {b:?}");
        if let Some(it) = contact {
            let [short, clear] =
                [-hair, hair].map(|by| overlap(&moved(a, it.normal * (it.depth + by)), &b));
            assert!(
                short
                    && !clear
                    && (a.corners().contains(&it.point) || b.corners().contains(&it.point)),
                "{a:?} {b:?}"
            );
        }
    }
}

#[test]
fn flat_faces_touch_in_the_middle_of_their_shared_stretch() {
    let [a, b] = [point(19, 6), point(0, 0)].map(|centre| Block::level(centre, point(20, 10)));
    let contact = a.contact(&b, Fixed::ZERO).unwrap();
    assert_eq!((contact.normal, contact.point, contact.depth), (Vec2::X, point(9, 3), Fixed::ONE));
}

#[test]
fn a_sweep_finds_the_first_overlap_of_a_move() {
    let (mut rng, mut strikes) = (Rng::new(2), 0);
    for _ in 0..2000 {
        let (a, b, shift) =
            (any_block(&mut rng), any_block(&mut rng), any_vector(&mut rng, -200, 200));
        let first = (0..=200)
            .map(|step| Fixed::ratio(step, 200))
            .find(|&time| overlap(&moved(a, shift * time), &b));
        match a.sweep(shift, &b) {
            None => assert_eq!(first, None, "{a:?} {b:?} {shift:?}"),
            Some(strike) => {
                let just_after = moved(a, shift * (strike.time + Fixed::ratio(1, 1_000_000)));
                assert!(
                    first.is_none_or(|it| strike.time <= it) && overlap(&just_after, &b),
                    "{a:?} {b:?} {shift:?}"
                );
                strikes += u32::from(strike.time > Fixed::ZERO);
            }
        }
    }
    assert!(strikes > 200, "{strikes}");
}

#[test]
fn a_blow_keeps_momentum_and_angular_momentum_and_an_elastic_one_keeps_energy() {
    let mut rng = Rng::new(3);
    let totals = |bodies: &[Body; 2]| {
        let of = |it: &Body| {
            let (mass, inertia, momentum) =
                (it.mass.unwrap(), it.inertia.unwrap(), it.velocity * it.mass.unwrap());
            let energy = mass * it.velocity.dot(it.velocity) + inertia * it.spin * it.spin;
            [momentum.x, momentum.y, it.position.cross(momentum) + inertia * it.spin, energy]
        };
        [0, 1, 2, 3].map(|part| (of(&bodies[0])[part] + of(&bodies[1])[part]).to_f64())
    };
    for _ in 0..2000 {
        let before = [(); 2].map(|()| {
            let (mass, spin) = (
                rng.between(Fixed::ONE, Fixed::int(30)),
                rng.between(-Fixed::ONE, Fixed::ONE) / 10,
            );
            let inertia = Some(Body::block_inertia(mass, any_vector(&mut rng, 20, 100)));
            Body {
                position: any_vector(&mut rng, -50, 50),
                velocity: any_vector(&mut rng, -8, 8),
                spin,
                mass: Some(mass),
                inertia,
            }
        });
        let ([mut a, mut b], normal) = (before, any_block(&mut rng).heading);
        let closing = a.collide(&mut b, Vec2::ZERO, normal, Fixed::ONE);
        assert_eq!([a, b] == before, closing <= Fixed::ZERO);
        assert!(
            totals(&before)
                .iter()
                .zip(totals(&[a, b]))
                .all(|(then, now)| (then - now).abs() < 1e-3),
            "{before:?}"
        );
    }
}

#[test]
fn radians_agree_with_floats() {
    assert!((Fixed::PI.to_f64() - std::f64::consts::PI).abs() < 2e-10);
    for radians in (-700..700).map(|it| Fixed::ratio(it, 100)) {
        let (angle, (sin, cos)) = (Angle::from_radians(radians), radians.to_f64().sin_cos());
        assert!(
            (angle.direction().x.to_f64() - cos).hypot(angle.direction().y.to_f64() - sin) < 2e-9
        );
        assert!((angle.radians().to_f64() - sin.atan2(cos)).abs() < 2e-9);
    }
}
