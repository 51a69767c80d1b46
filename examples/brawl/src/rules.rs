//! The config, and the order of a frame.

use bitstep_core::{ConfigError, Fixed, Game, Highlight, Pace, Rng, Standing, Vec2, check_range};
use bitstep_world::{Settings, Solver, World};
use serde::{Deserialize, Serialize};

use crate::event::{Event, EventKind};
use crate::fighter::{Fighter, Input, Life, TOP_SPEED};
use crate::level::{Level, Tile, centre_of};
use crate::pace::FRAME_RATE;
use crate::pickup::Pickup;
use crate::prop::Prop;
use crate::state::State;
use crate::terrain::{self, Terrain};

/// The gravity on props, in m/s². Fighters have their own.
const GRAVITY: Fixed = Fixed::int(25);

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub players: u8,
    pub points_to_win: u8,
    /// After this many frames, the highest score wins.
    pub max_frames: u32,
    /// The name of a file in `levels/`.
    pub level: String,
    /// A level as text, which overrides `level`. It goes into the replay, and to every guest.
    pub map: Option<String>,
}

impl Default for Config {
    fn default() -> Self {
        let max_frames = 5 * 60 * FRAME_RATE as u32;
        Self { players: 4, points_to_win: 10, max_frames, level: "islands".to_owned(), map: None }
    }
}

/// Rules 1 differ only in their solver. They are kept so that their replays play.
pub struct Brawl<const RULES: u32 = 2> {
    pub config: Config,
    pub level: Level,
    starts: Vec<Vec2>,
    routes: Vec<[Vec2; 2]>,
}

impl<const RULES: u32> Game for Brawl<RULES> {
    const NAME: &'static str = "brawl";
    const RULES: u32 = RULES;
    type Config = Config;
    type Pick = ();
    type State = State;
    type Input = Input;
    type Event = Event;

    fn new(config: &Config) -> Result<Self, ConfigError> {
        check_range("players", config.players, 2..=4)?;
        check_range("points_to_win", config.points_to_win, 1..=99)?;
        check_range("max_frames", config.max_frames, 1..=1_000_000)?;
        let level = match &config.map {
            Some(text) => Level::parse(text).map_err(|cause| ConfigError::new("map", cause))?,
            None => Level::built_in(&config.level)?,
        };
        // A fighter is taller than its tile.
        let starts = level.find(Tile::Start).map(|place| centre_of(place) + Vec2::Y / 4).collect();
        Ok(Self { config: config.clone(), starts, routes: terrain::routes(&level), level })
    }

    fn seats(&self) -> u8 {
        self.config.players
    }

    fn pace(&self) -> Pace {
        Pace::per_second(FRAME_RATE as u32)
    }

    fn start(&self, seed: u64, _picks: &[()]) -> Result<State, ConfigError> {
        let mut settings = Settings::default();
        settings.gravity = -Vec2::Y * GRAVITY;
        let mut world = World::new(if RULES == 1 { Solver::V1 } else { Solver::V2 }, settings)?;
        let mut rng = Rng::new(seed);
        let terrain = Terrain::build(&self.level, &mut world)?;
        let props = Prop::add_all(&self.level, &mut world)?;
        let places = self.level.find(Tile::Pickup).map(centre_of);
        let pickups = places.map(|at| Pickup::new(at, &mut rng)).collect();
        let mut fighters = Vec::new();
        for start in self.starts.iter().cycle().take(self.seats().into()) {
            let mut fighter = Fighter::add(&mut world, *start)?;
            fighter.faces_left = start.x * 2 > Fixed::int(self.level.width);
            fighters.push(fighter);
        }
        Ok(State { frame: 0, fighters, props, pickups, terrain, world, rng })
    }

    fn step(&self, state: &mut State, inputs: &[Option<Input>], events: &mut Vec<Event>) {
        state.frame += 1;
        self.step_world(state, events);
        for (seat, input) in (0..).zip(inputs) {
            self.step_fighter(state, seat, *input, events);
        }
        state.move_bodies();

        // All fighters fire before any is hit, so that the order of seats gives no advantage.
        let mut shots = Vec::new();
        for (seat, input) in (0..).zip(inputs) {
            if state.fighters[usize::from(seat)].is_fighting() {
                shots.extend(state.work_gun(seat, input.unwrap_or_default(), events));
            }
        }
        for shot in shots {
            state.land(shot, &self.level, events);
        }
        for pickup in &mut state.pickups {
            pickup.offer(&mut state.fighters, &mut state.rng, events);
        }
    }

    fn standing(&self, state: &State) -> Standing {
        let gone: Vec<bool> = state.fighters.iter().map(|it| it.life == Life::Gone).collect();
        let is_over = state.frame >= self.config.max_frames
            || state.fighters.iter().any(|it| it.score >= i16::from(self.config.points_to_win))
            || gone.iter().filter(|is_gone| !**is_gone).count() < 2;
        let scores = state.fighters.iter().map(|fighter| Fixed::int(fighter.score.into()));
        Standing::by_score(scores.collect(), &gone, is_over)
    }

    fn highlight(&self, event: &Event) -> Option<Highlight> {
        match event.kind {
            EventKind::Fell { by: Some(by), .. } => Some(Highlight::new("Knock-out", by)),
            _ => None,
        }
    }

    fn is_same_event(&self, a: &Event, b: &Event) -> bool {
        a.is_same_as(b)
    }

    /// Lets a drop-in player start from a snapshot. The world has already validated itself, and the
    /// rules cope with any `BodyId`.
    fn check_state(&self, state: &State) -> Result<(), ConfigError> {
        let check_vector = |key, vector: Vec2, limit: Fixed| {
            check_range(key, vector.x, -limit..=limit)?;
            check_range(key, vector.y, -limit..=limit)
        };
        let far = Fixed::int(1000);
        let seats = usize::from(self.seats());
        check_range("frame", state.frame, 0..=self.config.max_frames)?;
        check_range("fighters", state.fighters.len(), seats..=seats)?;
        for fighter in &state.fighters {
            check_vector("position", fighter.position(), far)?;
            check_vector("velocity", fighter.velocity, TOP_SPEED * 2)?;
            check_vector("aim", fighter.gun.aim, Fixed::int(2))?;
        }
        state.pickups.iter().try_for_each(|pickup| check_vector("pickups", pickup.at, far))
    }
}

impl<const RULES: u32> Brawl<RULES> {
    fn step_world(&self, state: &mut State, events: &mut Vec<Event>) {
        state.terrain.regrow(&mut state.world);
        state.terrain.drive_platforms(&self.routes, state.frame, &mut state.world);
        let mut contacts = Vec::new();
        state.world.step(&mut contacts);
        for contact in contacts {
            state.follow_contact(contact, events);
        }
        state.age_props(&self.level, events);
    }

    fn step_fighter(
        &self,
        state: &mut State,
        seat: u8,
        input: Option<Input>,
        events: &mut Vec<Event>,
    ) {
        let fighter = &mut state.fighters[usize::from(seat)];
        match (fighter.life, input) {
            (Life::Gone, _) | (_, None) => fighter.life = Life::Gone,
            (Life::Sunk { frames_left: 0 }, _) => state.revive(seat, &self.starts),
            (Life::Sunk { frames_left }, _) => {
                fighter.life = Life::Sunk { frames_left: frames_left - 1 }
            }
            (Life::Fighting, Some(input)) => {
                fighter.steer(seat, input, &mut state.world, events);
                state.sink_if_out(seat, &self.level, events);
            }
        }
    }
}
