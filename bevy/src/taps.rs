//! Merges all inputs set since the last step into one, so that no quick tap is lost.
//!
//! Each game has its own input type, so inputs are compared field by field, as JSON.

use bitstep_runtime::bitstep_core::Game;
use serde_json::Value;
use serde_json::value::Index;

/// The most changes that are buffered between two steps, as during a pause.
const HISTORY_LIMIT: usize = 64;

/// One seat's inputs.
pub struct Taps<G: Game> {
    latest: G::Input,
    /// The last step's input, and then each input set since. Never empty.
    history: Vec<Value>,
}

impl<G: Game> Default for Taps<G> {
    fn default() -> Self {
        let latest = G::Input::default();
        Self { history: vec![to_json::<G>(&latest)], latest }
    }
}

impl<G: Game> Taps<G> {
    pub fn set(&mut self, input: G::Input) {
        self.history.push(to_json::<G>(&input));
        self.history.dedup();
        if self.history.len() > HISTORY_LIMIT {
            self.history.remove(1);
        }
        self.latest = input;
    }

    pub fn latest(&self) -> &G::Input {
        &self.latest
    }

    /// Returns the next step's input: the latest one, plus each press that began and ended since
    /// the last step.
    pub fn take(&mut self) -> G::Input {
        let latest = to_json::<G>(&self.latest);
        let given = with_taps(&Vec::from_iter(&self.history), &to_json::<G>(&G::Input::default()));
        self.history = vec![given.clone(), latest.clone()];
        if given == latest {
            return self.latest.clone();
        }
        // The merged fields may not deserialize as the game's input type.
        serde_json::from_value(given).unwrap_or_else(|_| self.latest.clone())
    }
}

fn to_json<G: Game>(input: &G::Input) -> Value {
    serde_json::to_value(input).unwrap_or_default()
}

/// Merges taps into the latest value. `history` holds one field's values, or whole inputs.
fn with_taps(history: &[&Value], neutral: &Value) -> Value {
    let latest = history[history.len() - 1];
    let is_one_shape = history.iter().all(|value| has_same_fields(value, latest));
    match latest {
        Value::Object(fields) if is_one_shape => {
            fields.keys().map(|key| (key.clone(), field_with_taps(history, neutral, key))).collect()
        }
        Value::Array(items) if is_one_shape => {
            (0..items.len()).map(|index| field_with_taps(history, neutral, index)).collect()
        }
        _ => last_tap(history, neutral).unwrap_or(latest).clone(),
    }
}

fn field_with_taps(history: &[&Value], neutral: &Value, key: impl Index) -> Value {
    with_taps(&Vec::from_iter(history.iter().map(|value| &value[&key])), &neutral[&key])
}

fn has_same_fields(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => a.keys().eq(b.keys()),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len(),
        _ => false,
    }
}

/// The newest value that no step has seen, and that is neither neutral nor still held.
fn last_tap<'a>(history: &[&'a Value], neutral: &Value) -> Option<&'a Value> {
    let latest = history[history.len() - 1];
    // A stick or a pointer must not lag. So a number counts as a tap only if it has returned to an
    // earlier value, as a keyboard axis or a bit mask does.
    let start = match latest {
        Value::Number(_) if let Some(bits) = last_tap_of_bits(history) => return Some(bits),
        Value::Number(_) => history.iter().position(|&value| value == latest)?,
        _ => 0,
    };
    let changes = history[start..].windows(2).filter(|pair| pair[0] != pair[1]).map(|pair| pair[1]);
    changes.rev().find(|&value| value != neutral && value != latest)
}

/// A number that changes one bit at a time may be a bit mask of buttons. Returns its newest value
/// that has all the bits still held, plus a bit that no step has seen.
fn last_tap_of_bits<'a>(history: &[&'a Value]) -> Option<&'a Value> {
    let bits = history.iter().map(|value| value.as_u64()).collect::<Option<Vec<_>>>()?;
    if bits.windows(2).any(|pair| (pair[0] ^ pair[1]).count_ones() > 1) {
        return None;
    }
    let (seen, held) = (bits[0], bits[bits.len() - 1]);
    let tap = bits.iter().rposition(|bits| bits & held == held && bits & !(seen | held) != 0)?;
    Some(history[tap])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn assert_given(neutral: &Value, history: &Value, expected: &Value) {
        let history = Vec::from_iter(history.as_array().into_iter().flatten());
        assert_eq!(&with_taps(&history, neutral), expected, "{history:?}");
    }

    #[test]
    fn a_tap_counts_for_each_kind_of_field() {
        for (neutral, history, expected) in [
            (json!(false), json!([false, true, false]), json!(true)),
            (json!(false), json!([true, false, true, false]), json!(true)),
            (json!(0), json!([0, -100, 0]), json!(-100)),
            (json!(0), json!([0b10, 0b11, 0b10]), json!(0b11)),
            (json!(0), json!([0, 0b01, 0b11, 0b10]), json!(0b11)),
            (json!("idle"), json!(["left", "fire", "left"]), json!("fire")),
            (json!(null), json!([null, [3, 4], null]), json!([3, 4])),
        ] {
            assert_given(&neutral, &history, &expected);
        }
    }

    #[test]
    fn a_release_and_a_moving_pointer_do_not_lag() {
        assert_given(&json!(false), &json!([true, true, false]), &json!(false));
        assert_given(&json!(0), &json!([100, 50, 0]), &json!(0));
        assert_given(&json!(null), &json!([[1, 1], [2, 2], [3, 3]]), &json!([3, 3]));
    }

    #[test]
    fn a_tap_goes_with_the_latest_of_the_other_fields() {
        let input = |aim: i32, jump: bool, fire: bool| json!({"aim": aim, "keys": [jump, fire]});
        let neutral = input(0, false, false);
        let history =
            json!([neutral, input(1, true, false), input(2, false, true), input(3, false, false)]);
        assert_given(&neutral, &history, &input(3, true, true));
    }
}
