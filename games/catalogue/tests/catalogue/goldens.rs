//! The built-in determinism check. After a deliberate change to an AI, record it again with
//! `cargo run -p bitstep-catalogue --example record_goldens`.

use bitstep_arena::check_game;
use bitstep_arena::determinism::{REFERENCE, Report, check};
use bitstep_catalogue::{games, goldens};

fn reference() -> Report {
    let (_, file) = goldens().into_iter().find(|(path, _)| *path == REFERENCE).unwrap();
    serde_json::from_slice(file).unwrap()
}

#[test]
fn this_machine_computes_what_the_reference_says() {
    let report = check(&games(), &goldens());
    let failed: Vec<_> = report.cases.iter().filter(|it| !it.ok).map(ToString::to_string).collect();
    assert!(report.ok, "{failed:#?}");
    assert_eq!(report.against(&reference()), None);
    assert_eq!(report.digest, reference().digest);
}

#[test]
fn every_game_has_replays_and_a_case_for_each_ai() {
    let cases = reference().cases;
    for rules in games().newest() {
        let prefix = format!("{}/", rules.name());
        let own = cases.iter().filter_map(|case| case.name.strip_prefix(&prefix));
        let ais: Vec<_> = own.clone().filter_map(|name| name.strip_prefix("ai:")).collect();
        assert_eq!(ais, rules.ai_names());
        assert!(own.count() > ais.len(), "{} has no golden replay", rules.name());
    }
}

#[test]
fn the_files_are_small_enough_for_a_phone_to_load_on_demand() {
    let bytes: usize = goldens().iter().map(|(_, file)| file.len()).sum();
    assert!(bytes < 200_000, "{bytes} bytes");
}

#[test]
fn every_game_passes_the_check_that_outside_games_get() {
    use bitstep_games::{hockey, pursuit, saucers, tanks};
    let config = serde_json::json!({});
    check_game::<hockey::Hockey>(&games(), &config, &[]).unwrap();
    check_game::<hockey::Doubles>(&games(), &config, &[]).unwrap();
    check_game::<saucers::Saucers>(&games(), &config, &[]).unwrap();
    check_game::<saucers::Saucers>(&games(), &serde_json::json!({"pilots": 3}), &[]).unwrap();
    check_game::<tanks::Tanks>(&games(), &config, &[]).unwrap();
    check_game::<pursuit::Pursuit>(&games(), &config, &[]).unwrap();
}

#[test]
fn the_tank_goldens_hold_every_event_and_every_ending() {
    use bitstep_games::tanks::Tanks;
    let mut seen = std::collections::BTreeSet::new();
    for (_, file) in goldens().into_iter().filter(|(path, _)| path.starts_with("tanks/")) {
        let mut playback = bitstep_replays::Playback::open(file, &games()).unwrap();
        while playback.advance().unwrap() {
            let words = playback.simulation().events::<Tanks>().iter().map(|it| format!("{it:?}"));
            let without_place = |it: String| it.split(['(', '}']).step_by(2).collect::<String>();
            seen.extend(
                words.map(without_place).map(|it| it.replace(|c: char| !c.is_alphabetic(), "")),
            );
        }
        let (game, last) = playback.simulation().typed::<Tanks>().unwrap();
        let ending = if last.frame == game.config().max_frames {
            "Time"
        } else if last.gone.contains(&false) {
            "Won"
        } else {
            "AllGone"
        };
        seen.insert(ending.to_owned());
    }
    let all =
        "AllGone Burst HitDent HitPierce HitRicochet KillNone KillSome Ram Shot Taken Time Won";
    assert_eq!(Vec::from_iter(seen).join(" "), all);
}
