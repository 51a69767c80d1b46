//! Tanks, by the rules of CodeTanks, the Russian AI Cup of 2012.
//!
//! Points, ticks and radians. x runs right and y down from the field's top left corner, so positive
//! angles turn clockwise.

mod ai;
mod bonuses;
mod config;
mod contacts;
mod driving;
mod shells;
mod state;
mod tables;

use bitstep_core::physics::Block;
use bitstep_core::{Angle, ConfigError, Fixed, Game, Highlight, Pace, Rng, Rules, Standing, Vec2};

#[doc(hidden)]
pub use ai::{Basic, Expert};
pub use config::{Config, Format};
pub use state::{
    Bonus, BonusKind, Effect, Event, Fire, Input, Kind, Move, Shell, ShellKind, State, Tank,
};
pub use tables::{Ammunition, Bonuses, Field, Model, Physics, Scoring, Table};

/// The tanks in a battle of any format.
const TANKS: usize = 6;
/// The id of the obstacle. The tanks have those before it.
pub const OBSTACLE_ID: u32 = TANKS as u32;
/// Thicker than any tank can drive into in a tick.
const WALL_THICKNESS: Fixed = Fixed::int(4000);

/// The rules of tanks, with their built-in AIs.
pub fn rules() -> Rules {
    Rules::of::<Tanks>()
        .with_ai("basic", |seat, _| Basic::new(seat))
        .with_ai("expert", |seat, _| Expert::new(seat))
}

/// Tanks on one field.
#[derive(Clone, Debug)]
pub struct Tanks {
    config: Config,
    /// The obstacle if there is one, and then the walls.
    solids: Vec<Block>,
    /// By the type of shell: the cosine of its ricochet angle.
    ricochet_cosines: [Fixed; 2],
}

/// Each tank's hull.
type Hulls = [Block; TANKS];

impl Tanks {
    /// The field and the rules' numbers.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The square in the centre of a match of two players.
    pub fn obstacle(&self) -> Option<&Block> {
        self.solids.first().filter(|_| self.seats() == 2)
    }

    fn size(&self) -> Vec2 {
        Vec2::new(self.config.field.width, self.config.field.height)
    }

    fn hull(&self, tank: &Tank) -> Block {
        let half = self.config.model(tank.kind).size() / 2;
        Block { centre: tank.position, heading: direction(tank.angle), half }
    }

    fn hulls(&self, state: &State) -> Hulls {
        std::array::from_fn(|id| self.hull(&state.tanks[id]))
    }

    fn is_over(&self, state: &State) -> bool {
        state.frame >= self.config.max_frames || state.is_decided() || !state.gone.contains(&false)
    }

    fn starting_tank(&self, seat: u8, index: u8, kind: Kind) -> Tank {
        let (Field { start_radius, start_spread, .. }, model) =
            (self.config.field, self.config.model(kind));
        let from_middle = 2 * i32::from(index) + 1 - i32::from(self.config.format.team_size());
        let bearing = Fixed::int(360) * i32::from(seat) / i32::from(self.seats())
            + start_spread * from_middle / 2;
        Tank {
            seat,
            kind,
            position: self.size() / 2 + Angle::from_degrees(bearing).direction() * start_radius,
            angle: Angle::from_degrees(bearing + Fixed::int(180)).radians(),
            crew: model.crew,
            hull: model.hull,
            ..Tank::default()
        }
    }

    /// Takes crew and hull from a living tank. `by` is the seat that did it, and scores if `counts`.
    fn harm(
        &self,
        state: &mut State,
        id: usize,
        [crew, hull]: [u16; 2],
        (by, counts): (u8, bool),
        events: &mut Vec<Event>,
    ) {
        let (tank, Scoring { damage, kill, .. }) = (&mut state.tanks[id], self.config.scoring);
        if !tank.is_alive() {
            return;
        }
        let (crew, hull) = (crew.min(tank.crew), hull.min(tank.hull));
        (tank.crew, tank.hull) = (tank.crew - crew, tank.hull - hull);
        let scorer = (counts && by != tank.seat).then_some(by);
        let mut points = u32::from(crew + hull) * u32::from(damage);
        if !tank.is_alive() {
            points += u32::from(kill);
            events.push(Event::Kill(tank.position, scorer));
        }
        if let Some(scorer) = scorer {
            add_points(state, scorer, points);
        }
    }
}

impl Game for Tanks {
    const NAME: &'static str = "tanks";
    const RULES: u32 = 1;
    type Config = Config;
    /// A type for each tank of the team. The last stands for any that are missing.
    type Pick = Vec<Kind>;
    type State = State;
    type Input = Input;
    type Event = Event;

    fn new(config: &Config) -> Result<Self, ConfigError> {
        config.check()?;
        let Field { width, height, obstacle, .. } = config.field;
        let (size, thickness) = (Vec2::new(width, height), WALL_THICKNESS);
        let obstacle = Block::level(size / 2, Vec2::new(obstacle, obstacle));
        let walls = [-Vec2::X, Vec2::X, -Vec2::Y, Vec2::Y].map(|outward| {
            let centre = size / 2 + outward * (size.dot(outward).abs() + thickness) / 2;
            Block { centre, heading: outward, half: Vec2::new(thickness / 2, thickness * 2) }
        });
        let solids =
            (config.format.players() == 2).then_some(obstacle).into_iter().chain(walls).collect();
        let cosine = |it: &Ammunition| Angle::from_degrees(it.ricochet_angle).direction().x;
        Ok(Self {
            config: config.clone(),
            solids,
            ricochet_cosines: [&config.regular, &config.premium].map(cosine),
        })
    }

    fn seats(&self) -> u8 {
        self.config.format.players()
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, seed: u64, picks: &[Vec<Kind>]) -> Result<State, ConfigError> {
        let (size, mut tanks) = (self.config.format.team_size(), Vec::new());
        for seat in 0..self.seats() {
            let pick = picks.get(usize::from(seat)).map_or(&[][..], Vec::as_slice);
            if pick.len() > usize::from(size) {
                return Err(ConfigError::new(
                    "picks",
                    format!("{} types for a team of {size}", pick.len()),
                ));
            }
            let kind =
                |index| pick.get(usize::from(index)).or(pick.last()).copied().unwrap_or_default();
            tanks.extend((0..size).map(|index| self.starting_tank(seat, index, kind(index))));
        }
        let (seats, (shells, bonuses, frame)) = (self.seats().into(), Default::default());
        let (scores, gone) = (vec![0; seats], vec![false; seats]);
        Ok(State {
            tanks,
            shells,
            bonuses,
            scores,
            gone,
            frame,
            next_id: OBSTACLE_ID + 1,
            rng: Rng::new(seed),
        })
    }

    fn step(&self, state: &mut State, inputs: &[Option<Input>], events: &mut Vec<Event>) {
        if self.is_over(state) {
            return;
        }
        state.frame += 1;
        let input = |seat: usize| inputs.get(seat).and_then(Option::as_ref);
        state.gone.iter_mut().enumerate().for_each(|(seat, gone)| *gone |= input(seat).is_none());

        let (size, mut hulls) = (usize::from(self.config.format.team_size()), self.hulls(state));
        for (id, hull) in hulls.iter().enumerate() {
            let is_manned = state.tanks[id].is_alive() && !state.gone[id / size];
            let given =
                input(id / size).and_then(|it| it.tanks.get(id % size)).filter(|_| is_manned);
            let order = given.copied().unwrap_or_default();
            self.fire(state, id, order.fire, events);
            self.turn_turret(&mut state.tanks[id], order.turret());
            self.drive(&mut state.tanks[id], hull.heading, order.tracks());
        }
        self.resolve_contacts(state, &mut hulls, events);
        state.tanks.iter_mut().for_each(driving::advance);
        let hulls = self.hulls(state);
        self.fly_shells(state, &hulls, events);
        self.tend_bonuses(state, &hulls, events);
        state.tanks.iter_mut().for_each(|tank| tank.reload = tank.reload.saturating_sub(1));

        if let Some(survivor) =
            state.tanks.iter().find(|tank| tank.is_alive()).filter(|_| state.is_decided())
        {
            add_points(state, survivor.seat, self.config.scoring.survival.into());
        }
    }

    /// A player that has gone keeps its score, and may still win.
    fn standing(&self, state: &State) -> Standing {
        let scores = state.scores.iter().map(|&score| Fixed::int(score as i32)).collect();
        Standing::by_score(scores, &[], self.is_over(state))
    }

    fn neutral(&self, _seat: u8) -> Input {
        Input { tanks: vec![Move::default(); self.config.format.team_size().into()] }
    }

    /// A shot that was only guessed would show a shell that then vanishes.
    fn predict(&self, recent: &[Input], _ahead: u32) -> Input {
        let mut guess = recent.last().cloned().unwrap_or_default();
        guess.tanks.iter_mut().for_each(|order| order.fire = Fire::None);
        guess
    }

    fn highlight(&self, event: &Event) -> Option<Highlight> {
        if let Event::Kill(_, seat) = *event { Some(Highlight::new("Kill", seat)) } else { None }
    }

    /// The list's length, and ten bytes a tank.
    fn input_limit(&self) -> usize {
        8 + 10 * usize::from(self.config.format.team_size())
    }
}

fn add_points(state: &mut State, seat: u8, points: u32) {
    let score = &mut state.scores[usize::from(seat)];
    *score = (*score + points).min(i32::MAX as u32);
}

fn direction(radians: Fixed) -> Vec2 {
    Angle::from_radians(radians).direction()
}

/// The same angle, from -π to π.
fn wrapped(radians: Fixed) -> Fixed {
    if radians.abs() <= Fixed::PI { radians } else { Angle::from_radians(radians).radians() }
}

fn radians(degrees: Fixed) -> Fixed {
    degrees * Fixed::PI / 180
}
