//! Many episodes of one game, stepped together into flat arrays.

use std::any::Any;
use std::sync::Arc;

use bitstep_core::{ActionSpace, Learnable, Observation, Rules, Sketch};
use pyo3::PyResult;
use pyo3::exceptions::PyIndexError;
use serde_json::{Value, json};

use crate::episode::{Episode, Scratch};
use crate::errors::value_error;
use crate::numbers::{action_size, check_actions, read_actions, to_float};
use crate::plan::{Plan, Request};
use crate::snapshot::{AnySnapshot, Snapshot, misfit};
use crate::workers::Workers;

/// Small jobs let all threads finish together, and large ones amortise the cost of taking a job.
const JOBS_PER_THREAD: usize = 16;
const MOST_EPISODES_PER_JOB: usize = 32;
/// These limits keep a typo from exhausting the memory, which would abort the interpreter.
const MOST_EPISODES: i64 = 1 << 18;
const MOST_OBSERVED_NUMBERS: usize = 1 << 27;

/// The arrays that a step writes, indexed by episode and then by agent.
pub struct Outputs<'a> {
    pub observations: &'a mut [f32],
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [bool],
}

/// A type-erased [`Batch`].
pub trait AnyBatch: Send {
    /// The sizes that Python makes its spaces and arrays from.
    fn layout(&self) -> Value;
    /// Restarts an episode with `seed`, or else with a seed derived from its last one.
    fn reset(&mut self, index: usize, seed: Option<u64>) -> PyResult<()>;
    fn observe(&self, observations: &mut [f32]) -> PyResult<()>;
    /// Steps every episode. One that ended in the last step restarts instead, with no reward.
    fn step(&mut self, actions: &[f32], outputs: Outputs) -> PyResult<()>;
    fn has_ended(&self, index: usize) -> PyResult<bool>;
    fn snapshot(&self, index: usize) -> PyResult<Box<dyn AnySnapshot>>;
    fn read_snapshot(&self, bytes: &[u8]) -> PyResult<Box<dyn AnySnapshot>>;
    fn restore(&mut self, index: usize, snapshot: &dyn Any) -> PyResult<()>;
    fn sketch(&self, index: usize) -> PyResult<Option<Sketch>>;
    fn result(&self, index: usize) -> PyResult<Value>;
    fn replay(&self, index: usize, date: String) -> PyResult<Vec<u8>>;
}

pub struct Batch<G: Learnable> {
    plan: Arc<Plan<G>>,
    episodes: Vec<Episode<G>>,
    workers: Workers,
}

impl<G: Learnable> Batch<G> {
    pub fn boxed(
        rules: &Rules,
        request: &Request,
        count: i64,
        threads: i64,
    ) -> PyResult<Box<dyn AnyBatch>> {
        let plan = Plan::<G>::new(rules, request)?;
        let numbers_each = plan.occupants.len() * plan.observation_size;
        let most = MOST_EPISODES.min((MOST_OBSERVED_NUMBERS / numbers_each) as i64);
        if !(1..=most).contains(&count) {
            return Err(value_error(format!("num_envs is {count}; it must be 1 to {most}")));
        }
        let workers = Workers::new(threads)?;
        let episodes = (0..count as u64).map(|seed| Episode::new(&plan, seed));
        let episodes = episodes.collect::<PyResult<_>>()?;
        Ok(Box::new(Self { plan: Arc::new(plan), episodes, workers }))
    }

    fn episode(&self, index: usize) -> PyResult<&Episode<G>> {
        self.episodes.get(index).ok_or_else(|| PyIndexError::new_err(format!("no env {index}")))
    }

    fn check_length(&self, name: &str, length: usize, each: usize) -> PyResult<()> {
        let wanted = self.episodes.len() * each;
        if length == wanted {
            return Ok(());
        }
        Err(value_error(format!("{name} has {length} numbers, and must have {wanted}")))
    }
}

/// How many numbers one episode has in each array.
struct Widths {
    actions: usize,
    observations: usize,
    rewards: usize,
}

impl Widths {
    fn of<G: Learnable>(plan: &Plan<G>) -> Self {
        let agents = plan.agents.len();
        Self {
            actions: agents * action_size(&plan.action_space),
            observations: agents * plan.observation_size,
            rewards: agents,
        }
    }
}

fn observe_agents<G: Learnable>(
    plan: &Plan<G>,
    episode: &Episode<G>,
    scratch: &mut Observation,
    floats: &mut [f32],
) -> PyResult<()> {
    for (&seat, floats) in plan.agents.iter().zip(floats.chunks_mut(plan.observation_size)) {
        plan.observe(episode.state(), seat, scratch, floats)?;
    }
    Ok(())
}

/// One thread's job. The arrays hold only these episodes.
fn step_episodes<G: Learnable>(
    plan: &Plan<G>,
    episodes: &mut [Episode<G>],
    actions: &[f32],
    outputs: Outputs,
) -> PyResult<()> {
    let widths = Widths::of(plan);
    let mut scratch = Scratch::default();
    let mut observation = Observation::default();
    let mut fixed_actions = Vec::new();
    read_actions(&plan.action_space, actions, &mut fixed_actions);

    for (index, episode) in episodes.iter_mut().enumerate() {
        let part = |width: usize| index * width..(index + 1) * width;
        let rewards = &mut outputs.rewards[part(widths.rewards)];
        if episode.has_ended() {
            *episode = episode.next(plan)?;
            rewards.fill(0.0);
        } else {
            episode.step(plan, &fixed_actions[part(widths.actions)], &mut scratch);
            for (agent, reward) in rewards.iter_mut().enumerate() {
                *reward = to_float(episode.take_reward(plan, agent));
            }
        }
        outputs.terminated[index] = episode.has_ended();
    }
    // A loop of its own, so that no read waits for a state that is still being written.
    for (episode, floats) in
        episodes.iter().zip(outputs.observations.chunks_mut(widths.observations))
    {
        observe_agents(plan, episode, &mut observation, floats)?;
    }
    Ok(())
}

impl<G: Learnable> AnyBatch for Batch<G> {
    fn layout(&self) -> Value {
        let choices = match &self.plan.action_space {
            ActionSpace::Continuous(_) => None,
            ActionSpace::Discrete(counts) => Some(counts),
        };
        json!({
            "agents": self.plan.agents,
            "observation_size": self.plan.observation_size,
            "action_size": action_size(&self.plan.action_space),
            "choices": choices,
            "steps_a_second": self.plan.game.pace().period().map(|period| 1.0 / (period * self.plan.frames_per_step).as_secs_f64()),
        })
    }

    fn reset(&mut self, index: usize, seed: Option<u64>) -> PyResult<()> {
        let last = self.episode(index)?;
        self.episodes[index] = match seed {
            Some(seed) => Episode::new(&self.plan, seed)?,
            None => last.next(&self.plan)?,
        };
        Ok(())
    }

    fn observe(&self, observations: &mut [f32]) -> PyResult<()> {
        let width = Widths::of(&self.plan).observations;
        self.check_length("observations", observations.len(), width)?;
        let mut scratch = Observation::default();
        for (episode, floats) in self.episodes.iter().zip(observations.chunks_mut(width)) {
            observe_agents(&self.plan, episode, &mut scratch, floats)?;
        }
        Ok(())
    }

    fn step(&mut self, actions: &[f32], outputs: Outputs) -> PyResult<()> {
        let widths = Widths::of(&self.plan);
        self.check_length("actions", actions.len(), widths.actions)?;
        self.check_length("observations", outputs.observations.len(), widths.observations)?;
        self.check_length("rewards", outputs.rewards.len(), widths.rewards)?;
        self.check_length("terminated", outputs.terminated.len(), 1)?;
        check_actions(&self.plan.action_space, actions)?;

        let job_size = match self.workers.threads() {
            1 => MOST_EPISODES_PER_JOB,
            threads => {
                self.episodes.len().div_ceil(threads * JOBS_PER_THREAD).min(MOST_EPISODES_PER_JOB)
            }
        };
        let outputs = (outputs.observations.chunks_mut(job_size * widths.observations))
            .zip(outputs.rewards.chunks_mut(job_size * widths.rewards))
            .zip(outputs.terminated.chunks_mut(job_size))
            .map(|((observations, rewards), terminated)| Outputs {
                observations,
                rewards,
                terminated,
            });
        let jobs = (self.episodes.chunks_mut(job_size))
            .zip(actions.chunks(job_size * widths.actions))
            .zip(outputs);
        let plan = &*self.plan;
        self.workers.run(jobs, |((episodes, actions), outputs)| {
            step_episodes(plan, episodes, actions, outputs)
        })
    }

    fn has_ended(&self, index: usize) -> PyResult<bool> {
        Ok(self.episode(index)?.has_ended())
    }

    fn snapshot(&self, index: usize) -> PyResult<Box<dyn AnySnapshot>> {
        let episode = self.episode(index)?.duplicate()?;
        Ok(Box::new(Snapshot { plan: Arc::clone(&self.plan), episode, index }))
    }

    fn read_snapshot(&self, bytes: &[u8]) -> PyResult<Box<dyn AnySnapshot>> {
        Ok(Box::new(Snapshot::from_bytes(&self.plan, bytes)?))
    }

    fn sketch(&self, index: usize) -> PyResult<Option<Sketch>> {
        Ok(self.plan.game.sketch(self.episode(index)?.state()))
    }

    fn restore(&mut self, index: usize, snapshot: &dyn Any) -> PyResult<()> {
        self.episode(index)?;
        let fits = |snapshot: &&Snapshot<G>| {
            Arc::ptr_eq(&snapshot.plan, &self.plan) || snapshot.plan.identity == self.plan.identity
        };
        let snapshot = snapshot.downcast_ref().filter(fits).ok_or_else(misfit)?;
        self.episodes[index] = snapshot.episode.duplicate()?;
        // Otherwise all envs that were restored from one snapshot would play the same later
        // matches.
        if index != snapshot.index {
            self.episodes[index].branch_off(index as u64);
        }
        Ok(())
    }

    fn result(&self, index: usize) -> PyResult<Value> {
        self.episode(index)?.result(&self.plan)
    }

    fn replay(&self, index: usize, date: String) -> PyResult<Vec<u8>> {
        self.episode(index)?.replay(&self.plan, date)
    }
}
