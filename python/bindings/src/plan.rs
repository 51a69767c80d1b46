//! What all the episodes of an environment have in common.

use bitstep_arena::Seat;
use bitstep_core::{ActionSpace, Controller, Learnable, Observation, Pace, Rules, Setup};
use pyo3::PyResult;
use serde::Deserialize;
use serde_json::Value;

use crate::errors::value_error;
use crate::numbers::{action_size, to_float};

/// Ten seconds in most games.
const MOST_FRAMES_PER_STEP: u32 = 600;

/// What Python asks for, as JSON.
#[derive(Deserialize)]
pub struct Request {
    pub config: Value,
    /// Who fills the other seats, such as `ai:hard`; `None` gives every seat to the caller.
    pub opponent: Option<String>,
    pub seat: i64,
    pub frames_per_step: i64,
    pub record: bool,
}

/// Who fills a seat.
#[derive(Clone, Debug, PartialEq)]
pub enum Occupant {
    /// The caller's policy.
    Agent,
    Idle,
    /// `None` is the game's default AI.
    Ai(Option<String>),
}

impl Occupant {
    fn opponent(typed: &str) -> PyResult<Self> {
        match typed.parse() {
            Ok(Seat::Idle) => Ok(Self::Idle),
            Ok(Seat::Ai(name)) => Ok(Self::Ai(name)),
            _ => Err(value_error(format!(
                "opponent is {typed:?}; it must be \"ai\", \"ai:NAME\" or \"idle\", \
                 or \"self\" or None to give a vector env every seat"
            ))),
        }
    }

    /// The occupant's name in a replay.
    pub fn name(&self) -> String {
        match self {
            Self::Agent => "python".to_owned(),
            Self::Idle => Seat::Idle.to_string(),
            Self::Ai(name) => Seat::Ai(name.clone()).to_string(),
        }
    }
}

/// A checked [`Request`].
pub struct Plan<G: Learnable> {
    pub game: G,
    pub rules: Rules,
    /// With seed 0, and the default picks.
    pub setup: Setup,
    /// Indexed by seat.
    pub occupants: Vec<Occupant>,
    /// The seats of the caller.
    pub agents: Vec<u8>,
    pub action_space: ActionSpace,
    pub observation_size: usize,
    pub frames_per_step: u32,
    pub record: bool,
    /// An episode of one plan can continue under any other with the same identity.
    pub identity: String,
}

impl<G: Learnable> Plan<G> {
    pub fn new(rules: &Rules, request: &Request) -> PyResult<Self> {
        let refused = |error| value_error(format!("{} refuses this config: {error}", G::NAME));
        let setup = rules.setup(&request.config, 0).map_err(refused)?;
        let game = G::new(&G::Config::deserialize(&setup.config).map_err(value_error)?);
        let game = game.map_err(refused)?;
        let occupants = occupants(game.seats(), request)?;
        let agents = (0..game.seats()).filter(|&it| occupants[usize::from(it)] == Occupant::Agent);

        let mut plan = Self {
            identity: format!("{} {} {} {occupants:?}", G::NAME, G::RULES, setup.config),
            agents: agents.collect(),
            action_space: game.action_space(),
            observation_size: 0,
            frames_per_step: frames_per_step(game.pace(), request.frames_per_step)?,
            record: request.record,
            rules: rules.clone(),
            game,
            setup,
            occupants,
        };
        let mut observation = Observation::default();
        plan.game.observe(&plan.default_start()?, 0, &mut observation);
        plan.observation_size = observation.numbers().len();
        if plan.observation_size == 0 || action_size(&plan.action_space) == 0 {
            return Err(value_error(format!("{} has an empty observation or action", G::NAME)));
        }
        Ok(plan)
    }

    /// Frame 0 of the match that `setup` describes.
    pub fn default_start(&self) -> PyResult<G::State> {
        let picks: Vec<G::Pick> = self.occupants.iter().map(|_| G::Pick::default()).collect();
        self.game.start(0, &picks).map_err(value_error)
    }

    /// The built-in AI of each seat that has one.
    pub fn ais(&self, seed: u64) -> PyResult<Vec<Option<Box<dyn Controller<G>>>>> {
        let mut ais = Vec::new();
        for (seat, occupant) in (0..).zip(&self.occupants) {
            ais.push(match occupant {
                Occupant::Ai(name) => {
                    Some(self.rules.controller(name.as_deref(), seat, seed).map_err(value_error)?)
                }
                Occupant::Agent | Occupant::Idle => None,
            });
        }
        Ok(ais)
    }

    /// Writes a seat's observation into `floats`. `scratch` only avoids an allocation.
    pub fn observe(
        &self,
        state: &G::State,
        seat: u8,
        scratch: &mut Observation,
        floats: &mut [f32],
    ) -> PyResult<()> {
        scratch.clear();
        self.game.observe(state, seat, scratch);
        if scratch.numbers().len() != floats.len() {
            let (name, given, size) = (G::NAME, scratch.numbers().len(), floats.len());
            return Err(value_error(format!(
                "{name} observed {given} numbers, and at first {size}"
            )));
        }
        for (float, &number) in floats.iter_mut().zip(scratch.numbers()) {
            *float = to_float(number);
        }
        Ok(())
    }
}

fn occupants(seats: u8, request: &Request) -> PyResult<Vec<Occupant>> {
    if !(0..seats.into()).contains(&request.seat) {
        return Err(value_error(format!(
            "seat is {}; it must be 0 to {}",
            request.seat,
            seats - 1
        )));
    }
    let other = match &request.opponent {
        Some(typed) => Occupant::opponent(typed)?,
        None => Occupant::Agent,
    };
    let mut occupants = vec![other; seats.into()];
    occupants[request.seat as usize] = Occupant::Agent;
    Ok(occupants)
}

fn frames_per_step(pace: Pace, asked: i64) -> PyResult<u32> {
    let refuse = |problem: &str| Err(value_error(format!("frames_per_step is {asked}; {problem}")));
    if pace == Pace::Turns && asked != 1 {
        return refuse("in a game of turns it must be 1");
    }
    if !(1..=MOST_FRAMES_PER_STEP.into()).contains(&asked) {
        return refuse(&format!("it must be 1 to {MOST_FRAMES_PER_STEP}"));
    }
    Ok(asked as u32)
}
