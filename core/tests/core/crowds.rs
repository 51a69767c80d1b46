use bitstep_core::physics::{Disc, Segment, Wall, play_discs};
use bitstep_core::{Fixed, Rng, Vec2};

const TICK: Fixed = Fixed::ratio(1, 60);

fn point(x: i32, y: i32) -> Vec2 {
    Vec2::new(Fixed::int(x), Fixed::int(y))
}

/// Discs of radius 0.2 to 0.9 on a lattice, `across` each way, in a square box.
fn gas(across: i32, top_speed: i32, seed: u64) -> (Vec<Disc>, Vec<Wall>) {
    let (mut rng, side) = (Rng::new(seed), 2 * across);
    let disc = |index| Disc {
        position: point(index % across * 2 + 1, index / across * 2 + 1),
        velocity: [(); 2]
            .map(|()| rng.between(Fixed::int(-top_speed), Fixed::int(top_speed)))
            .into(),
        radius: rng.between(Fixed::ratio(2, 10), Fixed::ratio(9, 10)),
    };
    let corners = [point(0, 0), point(side, 0), point(side, side), point(0, side), point(0, 0)];
    (
        (0..across * across).map(disc).collect(),
        corners.windows(2).map(|it| Wall::Segment(Segment::new(it[0], it[1]))).collect(),
    )
}

#[test]
fn at_any_speed_no_disc_overlaps_another_or_leaves_the_box_and_none_gains_energy() {
    let energy =
        |discs: &[Disc]| discs.iter().map(|it| it.velocity.dot(it.velocity).to_f64()).sum::<f64>();
    for (seed, (top_speed, restitution)) in
        (0..).zip([(5, 100), (40, 100), (600, 100), (40, 50), (200, 0)])
    {
        let ((mut discs, walls), hair, mut bumps) =
            (gas(7, top_speed, seed), Fixed::ratio(1, 10_000), 0);
        let before = energy(&discs);
        for _ in 0..200 {
            play_discs(&mut discs, &walls, TICK, Fixed::ratio(restitution, 100), |_| bumps += 1);
            for (index, disc) in discs.iter().enumerate() {
                let Vec2 { x, y } = disc.position - point(7, 7);
                assert!(
                    x.abs().max(y.abs()) + disc.radius < Fixed::int(7) + hair,
                    "{seed}: {disc:?}"
                );
                assert!(
                    discs[..index].iter().all(|it| !(it.position - disc.position)
                        .is_within(it.radius + disc.radius - hair)),
                    "{seed}"
                );
            }
        }
        let kept = energy(&discs) / before;
        assert!(
            bumps > 100 && kept < 1.000_01 && (kept > 0.999_99 || seed > 1),
            "{seed}: {bumps} {kept}"
        );
    }
}

#[test]
fn a_blow_passes_down_a_row_within_one_step() {
    let still = |x| Disc { position: point(x, 0), velocity: Vec2::ZERO, radius: Fixed::ONE };
    let (mut discs, mut order) =
        ([Disc { velocity: point(100, 0), ..still(0) }, still(12), still(24)], Vec::new());
    play_discs(&mut discs, &[], Fixed::ONE, Fixed::ONE, |bump| {
        order.push((bump.disc, bump.other, bump.speed.round()))
    });
    assert_eq!(order, [(0, Some(1), 100), (1, Some(2), 100)]);
    assert_eq!(
        discs.map(|it| (it.position.x.round(), it.velocity.x.round())),
        [(10, 0), (22, 0), (104, 100)]
    );
}

#[test]
fn a_dead_blow_on_a_row_that_touches_keeps_its_momentum() {
    let still = |at| Disc { position: point(2 * at, 0), velocity: Vec2::ZERO, radius: Fixed::ONE };
    let mut discs: Vec<_> = (0..6).map(still).collect();
    discs[0].velocity = point(60, 0);
    (0..10).for_each(|_| play_discs(&mut discs, &[], TICK, Fixed::ZERO, |_| {}));
    let speeds: Vec<_> = discs.iter().map(|it| it.velocity.x.to_f64()).collect();
    assert!(
        (speeds.iter().sum::<f64>() - 60.0).abs() < 1e-6
            && speeds.iter().all(|it| (8.0..12.0).contains(it)),
        "{speeds:?}"
    );
}

#[test]
fn a_far_off_disc_that_stretches_the_grid_changes_nothing() {
    let (mut alone, walls) = gas(6, 20, 1);
    let mut with_stray = [
        &alone[..],
        &[Disc { position: point(9000, -7000), velocity: Vec2::ZERO, radius: Fixed::ZERO }],
    ]
    .concat();
    for _ in 0..300 {
        [&mut alone, &mut with_stray]
            .into_iter()
            .for_each(|discs| play_discs(discs, &walls, TICK, Fixed::ONE, |_| {}));
    }
    assert_eq!(alone, with_stray[..36]);
    play_discs(&mut [], &walls, TICK, Fixed::ONE, |_| unreachable!());
}
