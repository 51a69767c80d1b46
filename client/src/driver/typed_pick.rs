//! A pick as a person types it.

use bitstep_core::{Rules, Setup};
use serde_json::Value;

/// `--pick` gives words as a list. The game may want them in lower case, and one word by itself. If it
/// takes none of these, the one of the right shape makes for the clearest error.
pub fn as_meant(typed: &Value, rules: &Rules, setup: &Setup, seat: u8) -> Value {
    let lower = serde_json::from_str(&typed.to_string().to_lowercase()).unwrap_or_default();
    let alone = |list: &Value| list.as_array().filter(|it| it.len() == 1).map(|it| it[0].clone());
    let readings = [Some(typed.clone()), alone(typed), alone(&lower), Some(lower)];
    let distance = |pick: &Value| {
        let refusal = rules.pick(&mut setup.clone(), seat, pick.clone()).err();
        refusal.map(|error| error.to_string().contains("invalid type"))
    };
    readings.into_iter().flatten().min_by_key(distance).unwrap_or_default()
}

#[test]
fn a_typed_pick_is_read_in_the_shape_and_case_that_the_game_takes() {
    use serde_json::json;
    let meant =
        |rules: Rules, typed| as_meant(&typed, &rules, &rules.setup(&json!({}), 1).unwrap(), 0);
    assert_eq!(meant(bitstep_games::tanks::rules(), json!(["Heavy"])), json!(["heavy"]));
    assert_eq!(meant(bitstep_toy::rules::<1>(), json!([3])), json!(3));
}
