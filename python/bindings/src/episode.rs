//! One match, stepped on the game's own state with no checksums.

use bitstep_core::{Controller, Fixed, Learnable, PackedInput, Rng, Setup, Simulation};
use bitstep_replays::{Ending, Header, Reason, Recorder};
use pyo3::PyResult;
use pyo3::exceptions::PyRuntimeError;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::errors::value_error;
use crate::numbers::action_size;
use crate::plan::{Occupant, Plan};

/// The bits in a derived seed: few enough that any JSON parser keeps them all.
const SEED_BITS: u32 = 53;

fn seed_after(seed: u64) -> u64 {
    Rng::new(seed).next_u64() >> (u64::BITS - SEED_BITS)
}

pub struct Episode<G: Learnable> {
    seed: u64,
    /// The seed of the next episode.
    next_seed: u64,
    picks: Vec<Value>,
    state: G::State,
    frames: u32,
    /// Indexed by seat.
    ais: Vec<Option<Box<dyn Controller<G>>>>,
    /// Every input so far, seat by seat. Snapshots share it, so they cost the same at any frame.
    inputs: Option<imbl::Vector<G::Input>>,
    /// Each agent's merit when it was last rewarded.
    rewarded: Vec<Fixed>,
    /// Whether a step has reported the end.
    has_ended: bool,
}

/// An [`Episode`] in a pickle.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Stored<G: Learnable> {
    seed: u64,
    next_seed: u64,
    state: G::State,
    frames: u32,
    /// What each AI remembers. At frame 0 none has played, and this is empty.
    memories: Vec<Vec<u8>>,
    inputs: Option<Vec<G::Input>>,
    rewarded: Vec<Fixed>,
    has_ended: bool,
}

/// The buffers that frames reuse.
pub struct Scratch<G: Learnable> {
    row: Vec<Option<G::Input>>,
    events: Vec<G::Event>,
}

impl<G: Learnable> Default for Scratch<G> {
    fn default() -> Self {
        Self { row: Vec::new(), events: Vec::new() }
    }
}

impl<G: Learnable> Episode<G> {
    /// Starts the match of `seed`, and plays on to the first frame in which an agent moves.
    pub fn new(plan: &Plan<G>, seed: u64) -> PyResult<Self> {
        let ais = plan.ais(seed)?;
        let pick = |ai: &Option<Box<dyn Controller<G>>>| ai.as_ref()?.pick(&plan.game);
        let picks: Vec<G::Pick> = ais.iter().map(|ai| pick(ai).unwrap_or_default()).collect();
        let state = plan.game.start(seed, &picks).map_err(value_error)?;
        let mut episode = Self {
            seed,
            next_seed: seed_after(seed),
            picks: picks.iter().map(|pick| json!(pick)).collect(),
            rewarded: plan.agents.iter().map(|&seat| plan.game.merit(&state, seat)).collect(),
            state,
            frames: 0,
            ais,
            inputs: plan.record.then(imbl::Vector::new),
            has_ended: false,
        };
        episode.play_opponents_turns(plan, &mut Scratch::default());
        Ok(episode)
    }

    /// The episode after this one.
    pub fn next(&self, plan: &Plan<G>) -> PyResult<Self> {
        Self::new(plan, self.next_seed)
    }

    /// Reseeds the later episodes of a copy, differently for each `branch`.
    pub fn branch_off(&mut self, branch: u64) {
        self.next_seed = seed_after(self.next_seed.wrapping_add(branch));
    }

    pub fn state(&self) -> &G::State {
        &self.state
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Plays one step, with an action for each agent.
    pub fn step(&mut self, plan: &Plan<G>, actions: &[Fixed], scratch: &mut Scratch<G>) {
        for _ in 0..plan.frames_per_step {
            if plan.game.is_finished(&self.state) {
                break;
            }
            self.play_frame(plan, actions, scratch);
        }
        self.play_opponents_turns(plan, scratch);
        self.has_ended = plan.game.is_finished(&self.state);
    }

    /// The change in an agent's merit since the last call.
    pub fn take_reward(&mut self, plan: &Plan<G>, agent: usize) -> Fixed {
        let merit = plan.game.merit(&self.state, plan.agents[agent]);
        merit - std::mem::replace(&mut self.rewarded[agent], merit)
    }

    fn play_opponents_turns(&mut self, plan: &Plan<G>, scratch: &mut Scratch<G>) {
        while let Some(mover) = plan.game.to_move(&self.state)
            && !plan.agents.contains(&mover)
            && !plan.game.is_finished(&self.state)
        {
            self.play_frame(plan, &[], scratch);
        }
    }

    fn play_frame(&mut self, plan: &Plan<G>, actions: &[Fixed], scratch: &mut Scratch<G>) {
        let Plan { game, .. } = plan;
        let mover = game.to_move(&self.state);
        let mut actions = actions.chunks(action_size(&plan.action_space));
        scratch.row.clear();
        for (seat, (occupant, ai)) in (0..).zip(plan.occupants.iter().zip(&mut self.ais)) {
            let action = if *occupant == Occupant::Agent { actions.next() } else { None };
            let has_a_say = mover.is_none_or(|mover| mover == seat);
            let input = match (action, ai) {
                (Some(action), _) if has_a_say => game.act(&self.state, seat, action),
                (_, Some(ai)) if has_a_say => {
                    while !ai.prepare(game) {}
                    ai.input(game, &self.state)
                }
                _ => game.neutral(seat),
            };
            if let Some(inputs) = &mut self.inputs {
                inputs.push_back(input.clone());
            }
            scratch.row.push(Some(input));
        }
        scratch.events.clear();
        game.step(&mut self.state, &scratch.row, &mut scratch.events);
        self.frames += 1;
    }

    /// A copy that continues exactly as this episode would.
    pub fn duplicate(&self) -> PyResult<Self> {
        let no_copy =
            || PyRuntimeError::new_err("a snapshot needs the opponent's `Controller::duplicate`");
        let mut ais = Vec::new();
        for ai in &self.ais {
            ais.push(match ai {
                Some(ai) => Some(ai.duplicate().ok_or_else(no_copy)?),
                None => None,
            });
        }
        Ok(Self {
            picks: self.picks.clone(),
            state: self.state.clone(),
            ais,
            inputs: self.inputs.clone(),
            rewarded: self.rewarded.clone(),
            ..*self
        })
    }

    pub fn store(&mut self) -> PyResult<Stored<G>> {
        let no_memory = || {
            PyRuntimeError::new_err(
                "a pickle of a match in progress needs the opponent's `Controller::memory`",
            )
        };
        let played = self.ais.iter_mut().flatten().filter(|_| self.frames > 0);
        let memories = played.map(|ai| Ok(ai.memory().ok_or_else(no_memory)?.save()));
        Ok(Stored {
            memories: memories.collect::<PyResult<_>>()?,
            seed: self.seed,
            next_seed: self.next_seed,
            state: self.state.clone(),
            frames: self.frames,
            inputs: self.inputs.as_ref().map(|inputs| inputs.iter().cloned().collect()),
            rewarded: self.rewarded.clone(),
            has_ended: self.has_ended,
        })
    }

    pub fn from_stored(plan: &Plan<G>, stored: Stored<G>) -> PyResult<Self> {
        let Stored { seed, next_seed, state, frames, memories, inputs, rewarded, has_ended } =
            stored;
        let Self { picks, mut ais, .. } = Self::new(plan, seed)?;
        for (memory, saved) in ais.iter_mut().flatten().filter_map(|ai| ai.memory()).zip(memories) {
            memory.load(&saved).map_err(value_error)?;
        }
        let inputs = inputs.map(Into::into);
        Ok(Self { seed, next_seed, picks, state, frames, ais, inputs, rewarded, has_ended })
    }

    /// The match's current result, with the keys of `replay info --json`.
    pub fn result(&self, plan: &Plan<G>) -> PyResult<Value> {
        let config = G::Config::deserialize(&plan.setup.config).map_err(value_error)?;
        let hashed = Simulation::new(G::new(&config).map_err(value_error)?, self.state.clone());
        let standing = hashed.standing();
        Ok(json!({
            "game": G::NAME,
            "seed": self.seed,
            "frames": self.frames,
            "checksum": hashed.checksum(),
            "scores": standing.scores,
            "winner": standing.winner(),
            "winners": standing.winners(),
            "finished": standing.finished,
        }))
    }

    /// Returns the bytes of a replay file, by playing the match again with checksums.
    pub fn replay(&self, plan: &Plan<G>, date: String) -> PyResult<Vec<u8>> {
        let Some(inputs) = &self.inputs else {
            let problem = "this episode began in a vector env that was made without record=True";
            return Err(PyRuntimeError::new_err(problem));
        };
        let mut setup: Setup = plan.setup.with_seed(self.seed);
        setup.picks = self.picks.clone();
        let mut simulation = plan.rules.start(&setup).map_err(value_error)?;
        let mut header = Header::new(setup);
        header.names = plan.occupants.iter().map(Occupant::name).collect();
        header.date = date;
        header.build = env!("CARGO_PKG_VERSION").to_owned();

        let mut recorder = Recorder::new(Vec::new(), &header, &simulation)?;
        let mut packed = inputs.iter().map(|input| Some(PackedInput::new(input)));
        for _ in 0..self.frames {
            let row: Vec<_> = packed.by_ref().take(plan.occupants.len()).collect();
            simulation.step(&row).map_err(value_error)?;
            recorder.record(&simulation)?;
        }
        let reason = if simulation.standing().finished { Reason::Finished } else { Reason::Quit };
        Ok(recorder.finish(&Ending::new(reason))?)
    }
}
