use bitstep_core::Game;
use bitstep_games::tanks::{Bonus, BonusKind, Fire, Kind};
use serde_json::json;

use crate::{Range, assert_near, firing, point};

fn with_bonus(kind: BonusKind, x: f64) -> Range {
    let mut range = Range::of_mediums();
    range.state.bonuses.push(Bonus { id: 9, kind, position: point(x, 1000.0), life: 1000 });
    range
}

#[test]
fn each_bonus_gives_its_due_up_to_the_full() {
    for (kind, before, after) in [
        (BonusKind::Medikit, (40, 100), (75, 100, 0)),
        (BonusKind::Medikit, (90, 100), (100, 100, 0)),
        (BonusKind::RepairKit, (40, 100), (40, 150, 0)),
        (BonusKind::RepairKit, (40, 190), (40, 200, 0)),
        (BonusKind::AmmoCrate, (40, 100), (40, 100, 3)),
    ] {
        let mut range = with_bonus(kind, 1059.0);
        (range.state.tanks[0].crew, range.state.tanks[0].hull) = before;
        let tank = range.play(1, &[]);
        assert_eq!(
            ((tank.crew, tank.hull, tank.premium_shells), range.state.bonuses.len()),
            (after, 0)
        );
    }
}

#[test]
fn taking_one_slows_the_tank_as_a_mass_of_1_would() {
    let mut range = with_bonus(BonusKind::Medikit, 1061.0);
    range.state.tanks[0].velocity = point(2.0, 0.0);
    assert_near(range.play(1, &[]).velocity.x, 1.9 * (1.0 - 1.325 / 11.0));
}

#[test]
fn a_wreck_passes_over_one_until_it_expires() {
    let mut range = with_bonus(BonusKind::Medikit, 1000.0);
    range.state.tanks[0].crew = 0;
    assert_eq!((range.play(999, &[]).crew, range.state.bonuses.len()), (0, 1));
    assert_eq!((range.play(1, &[]).crew, range.state.bonuses.len()), (0, 0));
}

#[test]
fn a_shell_destroys_one_and_itself() {
    let mut range = with_bonus(BonusKind::Medikit, 1300.0);
    range.play(20, &[firing(Fire::Regular)]);
    assert!(range.state.bonuses.is_empty() && range.state.shells.is_empty());
}

#[test]
fn they_appear_once_in_200_ticks_of_every_type_inside_the_field_and_on_nothing_else() {
    let (mut range, mut counts) =
        (Range::start(json!({"format": "2x3", "max_frames": 120_000}), Kind::Medium), [0; 3]);
    while !range.game.standing(&range.state).finished {
        range.play(1, &[]);
        for new in range.state.bonuses.iter().filter(|it| it.life == 1000) {
            let (x, y) =
                ((new.position.x.to_f64() - 640.0).abs(), (new.position.y.to_f64() - 400.0).abs());
            assert!(x <= 625.0 && y <= 385.0 && x.max(y) >= 75.0, "{new:?}");
            counts[new.kind as usize] += 1;
        }
    }
    // Of 600 spawns, about a tenth are blocked by something.
    assert!(counts.iter().all(|count| (140..220).contains(count)), "{counts:?}");
    assert_eq!(range.events, [], "one appeared under a tank");
}
