//! Converts between NumPy's floats and a game's fixed-point numbers.

use bitstep_core::{ActionSpace, Fixed};
use pyo3::PyResult;

use crate::errors::value_error;

/// The bits of [`Fixed::ONE`]. Scaling by a power of two is exact, so every machine gets the same
/// result.
const SCALE: f32 = Fixed::ONE.to_bits() as f32;

pub fn to_float(number: Fixed) -> f32 {
    number.to_bits() as f32 / SCALE
}

/// How many numbers an action has.
pub fn action_size(space: &ActionSpace) -> usize {
    match space {
        ActionSpace::Continuous(size) => *size,
        ActionSpace::Discrete(counts) => counts.len(),
    }
}

/// Validates a flat array of any number of actions.
pub fn check_actions(space: &ActionSpace, actions: &[f32]) -> PyResult<()> {
    let size = action_size(space);
    let refuse = |index: usize, problem: &str| {
        let (action, place, value) = (index / size, index % size, actions[index]);
        Err(value_error(format!("number {place} of action {action} is {value}; {problem}")))
    };
    // With no early exit, the compiler checks several numbers at once.
    let are_finite = actions.iter().fold(true, |so_far, number| so_far & number.is_finite());
    if !are_finite && let Some(index) = actions.iter().position(|number| !number.is_finite()) {
        return refuse(index, "it must be finite");
    }
    if let ActionSpace::Discrete(counts) = space {
        for (index, (number, &count)) in actions.iter().zip(counts.iter().cycle()).enumerate() {
            if !(0.0..f32::from(count)).contains(number) {
                return refuse(index, &format!("it must be 0 to {}", count.saturating_sub(1)));
            }
        }
    }
    Ok(())
}

/// Converts validated actions into `fixed`, replacing its contents. Continuous numbers are clamped.
pub fn read_actions(space: &ActionSpace, actions: &[f32], fixed: &mut Vec<Fixed>) {
    let limit = match space {
        ActionSpace::Continuous(_) => 1.0,
        ActionSpace::Discrete(_) => f32::from(u16::MAX),
    };
    let convert = |number: &f32| Fixed::from_bits((number.clamp(-limit, limit) * SCALE) as i64);
    fixed.clear();
    fixed.extend(actions.iter().map(convert));
}
