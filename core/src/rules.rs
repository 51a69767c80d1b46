use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::player::ControllerPlayer;
use crate::simulation::to_json;
use crate::{Checksum, ConfigError, Controller, Game, Player, Simulation, codec, config};

/// All that fixes a match apart from its inputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// [`Game::NAME`].
    pub game: String,
    /// [`Game::RULES`].
    pub rules: u32,
    /// The source of all chance.
    pub seed: u64,
    /// The config by key, with every default filled in.
    pub config: Value,
    /// One pick for each seat.
    pub picks: Vec<Value>,
}

impl Setup {
    /// The same with another seed.
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed, ..self.clone() }
    }
}

type MakeAi = Arc<dyn Fn(u8, u64) -> Box<dyn Player> + Send + Sync>;

/// One version of one game, with its types hidden, and its built-in AIs.
#[derive(Clone)]
pub struct Rules {
    name: &'static str,
    version: u32,
    setup: fn(&Value, u64) -> Result<Setup, ConfigError>,
    start: fn(&Setup) -> Result<Simulation, ConfigError>,
    resolve_pick: fn(&Value) -> Result<Value, ConfigError>,
    ais: Vec<(&'static str, MakeAi)>,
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
    /// The rules of `G`, so far without an AI.
    pub fn of<G: Game>() -> Self {
        let (ais, default_ai) = Default::default();
        Self {
            name: G::NAME,
            version: G::RULES,
            setup: setup::<G>,
            start: start::<G>,
            resolve_pick: |pick| config::read::<G::Pick>(pick, "picks").map(|it| to_json(&it)),
            ais,
            default_ai,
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
        let player = move |seat, seed| -> Box<dyn Player> {
            Box::new(ControllerPlayer::<G, C>(make(seat, seed), PhantomData))
        };
        self.ais.push((name, Arc::new(player)));
        self
    }

    /// Names the AI that plays where none is named, in place of the first one added.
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
    pub fn setup(&self, config: &Value, seed: u64) -> Result<Setup, ConfigError> {
        (self.setup)(config, seed)
    }

    /// The match at frame 0.
    pub fn start(&self, setup: &Setup) -> Result<Simulation, ConfigError> {
        (self.start)(setup)
    }

    /// Puts a seat's pick into a setup, with its defaults filled in. After an error nothing has changed.
    pub fn pick(&self, setup: &mut Setup, seat: u8, pick: Value) -> Result<(), ConfigError> {
        let mut changed = setup.clone();
        let no_seat = || ConfigError::new("picks", format!("there is no seat {seat}"));
        *changed.picks.get_mut(usize::from(seat)).ok_or_else(no_seat)? =
            (self.resolve_pick)(&pick)?;
        self.start(&changed).map(|_| *setup = changed)
    }

    /// The names of the built-in AIs, the weakest first.
    pub fn ai_names(&self) -> Vec<&'static str> {
        self.ais.iter().map(|(name, _)| *name).collect()
    }

    /// A built-in AI for a seat; `None` is the default one. Its own seed follows from the match's
    /// seed and the seat.
    pub fn ai(
        &self,
        name: Option<&str>,
        seat: u8,
        match_seed: u64,
    ) -> Result<Box<dyn Player>, UnknownAi> {
        let Checksum(own_seed) = Checksum::of(&codec::canonical(&(match_seed, seat)));
        let name = name.or(self.default_ai);
        let found = self.ais.iter().find(|(known, _)| name.is_none_or(|name| name == *known));
        found.map(|(_, make)| make(seat, own_seed)).ok_or_else(|| UnknownAi {
            game: self.name,
            name: name.unwrap_or("ai").to_owned(),
            known: self.ai_names(),
        })
    }
}

const NEEDS_DEFAULTS: &str = "a game's config type needs `#[serde(default)]`";

fn setup<G: Game>(config: &Value, seed: u64) -> Result<Setup, ConfigError> {
    let is_empty = config.as_object().is_some_and(|keys| keys.is_empty());
    let config: G::Config = config::read(config, "config").or_else(|error| match is_empty {
        // `()` is a config with no keys.
        true => config::read(&Value::Null, "config").map_err(|_| error.with_advice(NEEDS_DEFAULTS)),
        false => Err(error),
    })?;
    let picks = vec![to_json(&G::Pick::default()); G::new(&config)?.seats().into()];
    Ok(Setup { game: G::NAME.to_owned(), rules: G::RULES, seed, config: to_json(&config), picks })
}

fn start<G: Game>(setup: &Setup) -> Result<Simulation, ConfigError> {
    let game = G::new(&config::read(&setup.config, "config")?)?;
    if setup.picks.len() != usize::from(game.seats()) {
        let problem = format!("{} picks for {} seats", setup.picks.len(), game.seats());
        return Err(ConfigError::new("picks", problem));
    }
    let picks: Result<Vec<G::Pick>, _> =
        setup.picks.iter().map(|pick| config::read(pick, "picks")).collect();
    let state = game.start(setup.seed, &picks?)?;
    Ok(Simulation::new(game, state))
}
