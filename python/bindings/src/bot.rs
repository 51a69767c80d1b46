//! Converts between the bot protocol's JSON and a policy's numbers.

use bitstep_core::{Learnable, Observation, Rules};
use pyo3::PyResult;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::errors::value_error;
use crate::numbers::{action_size, check_actions, read_actions};
use crate::plan::{Plan, Request};

/// A type-erased [`Bot`].
pub trait AnyBot: Send {
    /// Loads the `state` of a frame message.
    fn see(&mut self, state: Value) -> PyResult<()>;
    fn observation(&self) -> PyResult<Vec<f32>>;
    /// Converts an action into the `input` of the answer.
    fn input(&self, action: &[f32]) -> PyResult<Value>;
}

pub struct Bot<G: Learnable> {
    plan: Plan<G>,
    seat: u8,
    state: G::State,
    /// The start state, which supplies placeholders for the concealed fields that a bot is not
    /// sent.
    start: Value,
}

impl<G: Learnable> Bot<G> {
    pub fn boxed(rules: &Rules, request: &Request) -> PyResult<Box<dyn AnyBot>> {
        let plan = Plan::<G>::new(rules, request)?;
        let state = plan.default_start()?;
        Ok(Box::new(Self { seat: request.seat as u8, start: json!(state), state, plan }))
    }
}

impl<G: Learnable> AnyBot for Bot<G> {
    fn see(&mut self, mut state: Value) -> PyResult<()> {
        if let Some(fields) = state.as_object_mut() {
            for &name in G::CONCEALED {
                if let Some(stand_in) = self.start.get(name) {
                    fields.insert(name.to_owned(), stand_in.clone());
                }
            }
        }
        self.state = G::State::deserialize(state)
            .map_err(|error| value_error(format!("this is no state of {}: {error}", G::NAME)))?;
        Ok(())
    }

    fn observation(&self) -> PyResult<Vec<f32>> {
        let mut floats = vec![0.0; self.plan.observation_size];
        self.plan.observe(&self.state, self.seat, &mut Observation::default(), &mut floats)?;
        Ok(floats)
    }

    fn input(&self, action: &[f32]) -> PyResult<Value> {
        let space = &self.plan.action_space;
        if action.len() != action_size(space) {
            let (given, size) = (action.len(), action_size(space));
            return Err(value_error(format!(
                "the action has {given} numbers, and must have {size}"
            )));
        }
        check_actions(space, action)?;
        let mut fixed = Vec::new();
        read_actions(space, action, &mut fixed);
        Ok(json!(self.plan.game.act(&self.state, self.seat, &fixed)))
    }
}
