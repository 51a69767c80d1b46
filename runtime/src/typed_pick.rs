//! A pick as a person types it.

use bitstep_core::text::in_lower_case;
use bitstep_core::{Rules, Setup};
use serde_json::Value;

/// How well one interpretation of a pick fits the game, from best to worst.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Taken,
    /// The right shape with a wrong value makes for the clearest error.
    WrongValue,
    WrongShape,
}

/// Returns the interpretation of a typed pick that fits the game best. Words are typed as a list,
/// but the game may want them in lower case, or a single word without the list.
pub fn as_meant(typed: &Value, rules: &Rules, setup: &Setup, seat: u8) -> Value {
    let lower = in_lower_case(typed);
    let readings = [Some(typed), only_item(typed), only_item(&lower), Some(&lower)];
    let fit = |pick: &&Value| match rules.pick(&mut setup.clone(), seat, (*pick).clone()) {
        Ok(()) => Fit::Taken,
        Err(error) if error.to_string().contains("invalid type") => Fit::WrongShape,
        Err(_) => Fit::WrongValue,
    };
    readings.into_iter().flatten().min_by_key(fit).cloned().unwrap_or_default()
}

fn only_item(list: &Value) -> Option<&Value> {
    match list.as_array()?.as_slice() {
        [item] => Some(item),
        _ => None,
    }
}

#[test]
fn a_typed_pick_is_read_in_the_shape_and_case_that_the_game_takes() {
    use serde_json::json;
    let meant =
        |rules: Rules, typed| as_meant(&typed, &rules, &rules.setup(&json!({}), 1).unwrap(), 0);
    assert_eq!(meant(bitstep_games::tanks::rules(), json!(["Heavy"])), json!(["heavy"]));
    assert_eq!(meant(bitstep_toy::rules::<1>(), json!([3])), json!(3));
}
