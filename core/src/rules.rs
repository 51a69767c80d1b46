//! Sets up and starts matches of a type-erased game.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::{check_keys, from_json, to_json};
use crate::player::ControllerPlayer;
use crate::{Checksum, ConfigError, Controller, Game, Player, Simulation, Team, codec};

/// Everything that determines a match, apart from its inputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// [`Game::NAME`].
    pub game: String,
    /// [`Game::RULES`].
    pub rules: u32,
    /// The seed of all randomness in the match.
    pub seed: u64,
    /// The config by key, with every default filled in.
    pub config: Value,
    /// One pick for each seat.
    pub picks: Vec<Value>,
}

impl Setup {
    /// Returns a copy with another seed.
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed, ..self.clone() }
    }
}

/// Builds an AI from its seat and its own seed.
type MakeAi = Arc<dyn Fn(u8, u64) -> Box<dyn Player> + Send + Sync>;
/// Like [`MakeAi`], but not type-erased.
type MakeController<G> = Arc<dyn Fn(u8, u64) -> Box<dyn Controller<G>> + Send + Sync>;

#[derive(Clone)]
struct NamedAi {
    name: &'static str,
    make: MakeAi,
    /// A [`MakeController`].
    make_controller: Arc<dyn Any + Send + Sync>,
}

/// One version of one game, type-erased, with its built-in AIs.
///
/// The example on [`Game`] uses one to start a match.
#[derive(Clone)]
pub struct Rules {
    name: &'static str,
    version: u32,
    setup: fn(&Value, u64) -> Result<Setup, ConfigError>,
    start: fn(&Setup) -> Result<Simulation, ConfigError>,
    resolve_pick: fn(&Value) -> Result<Value, ConfigError>,
    ais: Vec<NamedAi>,
    default_ai: Option<&'static str>,
}

/// An AI that the game does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{game} has no AI called `{name}`; {}", choices(known))]
pub struct UnknownAi {
    game: &'static str,
    name: String,
    known: Vec<&'static str>,
}

fn choices(known: &[&str]) -> String {
    match known {
        [] => "it has none, so fill the seat with `idle` or a bot".to_owned(),
        _ => format!("it has: {}", known.join(", ")),
    }
}

impl Rules {
    /// The rules of `G`, with no AIs yet.
    pub fn of<G: Game>() -> Self {
        Self {
            name: G::NAME,
            version: G::RULES,
            setup: setup::<G>,
            start: start::<G>,
            resolve_pick: resolve_pick::<G>,
            ais: Vec::new(),
            default_ai: None,
        }
    }

    /// Adds an AI, which `make` builds from a seat and a seed. Add the weakest first.
    ///
    /// # Panics
    /// If `G` is not the game of these rules.
    pub fn with_ai<G: Game, C: Controller<G>>(
        mut self,
        name: &'static str,
        make: impl Fn(u8, u64) -> C + Send + Sync + 'static,
    ) -> Self {
        assert_eq!((G::NAME, G::RULES), (self.name, self.version), "ai:{name} is of other rules");
        let controller: MakeController<G> = Arc::new(move |seat, seed| Box::new(make(seat, seed)));
        let make_controller = Arc::new(Arc::clone(&controller));
        let player = move |seat, seed| -> Box<dyn Player> {
            Box::new(ControllerPlayer(controller(seat, seed)))
        };
        self.ais.push(NamedAi { name, make: Arc::new(player), make_controller });
        self
    }

    /// Sets the default AI, which is otherwise the first one added.
    pub fn with_default_ai(self, name: &'static str) -> Self {
        Self { default_ai: Some(name), ..self }
    }

    /// [`Game::NAME`].
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// [`Game::RULES`].
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Checks a config (a JSON object), fills in its defaults, and gives each seat the default pick.
    ///
    /// # Errors
    /// If the config cannot be parsed, or the game rejects it. The error names the key.
    pub fn setup(&self, config: &Value, seed: u64) -> Result<Setup, ConfigError> {
        (self.setup)(config, seed)
    }

    /// The match at frame 0.
    ///
    /// # Errors
    /// If the game refuses the config or a pick, or there is not one pick for each seat.
    pub fn start(&self, setup: &Setup) -> Result<Simulation, ConfigError> {
        (self.start)(setup)
    }

    /// Puts a seat's pick into a setup, with its defaults filled in.
    ///
    /// # Errors
    /// If there is no such seat, or the game refuses the pick. The setup is then unchanged.
    pub fn pick(&self, setup: &mut Setup, seat: u8, pick: Value) -> Result<(), ConfigError> {
        let resolved = (self.resolve_pick)(&pick)?;
        let mut changed = setup.clone();
        let Some(seats_pick) = changed.picks.get_mut(usize::from(seat)) else {
            return Err(ConfigError::new("picks", format!("there is no seat {seat}")));
        };
        *seats_pick = resolved;
        // Only starting a match shows whether the game accepts the pick.
        self.start(&changed)?;
        *setup = changed;
        Ok(())
    }

    /// The names of the built-in AIs, the weakest first.
    pub fn ai_names(&self) -> Vec<&'static str> {
        self.ais.iter().map(|ai| ai.name).collect()
    }

    /// Creates a built-in AI for a seat; `None` selects the default AI. The AI's seed is derived
    /// from the match's seed and the seat.
    ///
    /// # Errors
    /// If the game has no AI of that name, or none at all.
    pub fn ai(
        &self,
        name: Option<&str>,
        seat: u8,
        match_seed: u64,
    ) -> Result<Box<dyn Player>, UnknownAi> {
        Ok((self.find_ai(name)?.make)(seat, own_seed(match_seed, seat)))
    }

    /// Like [`ai`](Self::ai), for callers that step the game's typed state directly.
    ///
    /// # Panics
    /// If `G` is not the game of these rules.
    #[doc(hidden)]
    pub fn controller<G: Game>(
        &self,
        name: Option<&str>,
        seat: u8,
        match_seed: u64,
    ) -> Result<Box<dyn Controller<G>>, UnknownAi> {
        let make = self.find_ai(name)?.make_controller.downcast_ref::<MakeController<G>>();
        Ok(make.expect("these are the rules of another game")(seat, own_seed(match_seed, seat)))
    }

    fn find_ai(&self, name: Option<&str>) -> Result<&NamedAi, UnknownAi> {
        let name = name.or(self.default_ai);
        let found = match name {
            Some(name) => {
                let exact = self.ais.iter().find(|ai| ai.name == name);
                exact.or(self.ais.iter().find(|ai| ai.name.to_lowercase() == name.to_lowercase()))
            }
            None => self.ais.first(),
        };
        found.ok_or_else(|| UnknownAi {
            game: self.name,
            name: name.unwrap_or("ai").to_owned(),
            known: self.ai_names(),
        })
    }
}

fn own_seed(match_seed: u64, seat: u8) -> u64 {
    Checksum::of(&codec::canonical(&(match_seed, seat))).0
}

const NEEDS_DEFAULTS: &str = "a game's config type needs `#[serde(default)]`";

fn read_config<G: Game>(config: &Value) -> Result<G::Config, ConfigError> {
    let is_empty = config.as_object().is_some_and(|keys| keys.is_empty());
    match from_json(config, "config") {
        // `()` is a config with no keys, but serde reads it only from null.
        Err(error) if is_empty => {
            from_json(&Value::Null, "config").map_err(|_| error.with_advice(NEEDS_DEFAULTS))
        }
        result => result,
    }
}

/// The pick with its defaults filled in.
fn resolve_pick<G: Game>(pick: &Value) -> Result<Value, ConfigError> {
    let pick: G::Pick = from_json(pick, "picks")?;
    Ok(to_json(&pick))
}

fn setup<G: Game>(given: &Value, seed: u64) -> Result<Setup, ConfigError> {
    let config = read_config::<G>(given)?;
    check_keys::<G::Config>(given)?;
    let default_pick = to_json(&G::Pick::default());
    let seats = G::new(&config)?.seats();
    let picks = vec![default_pick; usize::from(seats)];
    Ok(Setup { game: G::NAME.to_owned(), rules: G::RULES, seed, config: to_json(&config), picks })
}

fn start<G: Game>(setup: &Setup) -> Result<Simulation, ConfigError> {
    let game = G::new(&from_json(&setup.config, "config")?)?;
    if setup.picks.len() != usize::from(game.seats()) {
        let problem = format!("{} picks for {} seats", setup.picks.len(), game.seats());
        return Err(ConfigError::new("picks", problem));
    }
    Team::check(&game.teams(), setup.picks.len())?;
    let mut picks: Vec<G::Pick> = Vec::new();
    for pick in &setup.picks {
        picks.push(from_json(pick, "picks")?);
    }
    let state = game.start(setup.seed, &picks)?;
    Ok(Simulation::new(game, state))
}
