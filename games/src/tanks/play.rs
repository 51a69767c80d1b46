//! Tanks as a [`Game`]: how a match starts, steps and ends.

use bitstep_core::{Angle, ConfigError, Fixed, Game, Highlight, Pace, Rng, Standing, Vec2};

use super::{
    Ammunition, Config, Event, Fire, Input, Kind, Move, OBSTACLE_ID, State, Tanks, driving, shapes,
};

/// In points. A rollback seldom moves an event further, and two tanks are never this close.
const SAME_EVENT_RANGE: Fixed = Fixed::int(50);

impl Game for Tanks {
    const NAME: &'static str = "tanks";
    const RULES: u32 = 1;
    type Config = Config;
    /// A type for each tank of the team. The last type repeats for any that are missing.
    type Pick = Vec<Kind>;
    type State = State;
    type Input = Input;
    type Event = Event;

    fn new(config: &Config) -> Result<Self, ConfigError> {
        config.check()?;
        let cosine =
            |ammunition: &Ammunition| Angle::from_degrees(ammunition.ricochet_angle).direction().x;
        Ok(Self {
            config: config.clone(),
            solids: shapes::solids(config),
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
        let seats = usize::from(self.seats());
        Ok(State {
            tanks: self.starting_tanks(picks)?,
            shells: Vec::new(),
            bonuses: Vec::new(),
            scores: vec![0; seats],
            gone: vec![false; seats],
            frame: 0,
            next_id: OBSTACLE_ID + 1,
            rng: Rng::new(seed),
        })
    }

    fn step(&self, state: &mut State, inputs: &[Option<Input>], events: &mut Vec<Event>) {
        if self.is_over(state) {
            return;
        }
        state.frame += 1;
        for (seat, gone) in state.gone.iter_mut().enumerate() {
            *gone |= inputs.get(seat).is_none_or(Option::is_none);
        }

        let mut hulls = self.hulls(state);
        for (id, hull) in hulls.iter().enumerate() {
            let order = self.order_for(state, inputs, id);
            self.fire(state, id, order.fire, events);
            let tank = &mut state.tanks[id];
            self.turn_turret(tank, order.turret());
            self.engine(tank).drive(tank, hull.heading, order.tracks());
        }
        self.resolve_contacts(state, &mut hulls, events);
        for tank in &mut state.tanks {
            driving::advance(tank);
        }

        let hulls = self.hulls(state);
        self.fly_shells(state, &hulls, events);
        self.update_bonuses(state, &hulls, events);
        for tank in &mut state.tanks {
            tank.reload = tank.reload.saturating_sub(1);
        }
        self.reward_survivor(state);
    }

    /// A seat that has left keeps its score, and may still win.
    fn standing(&self, state: &State) -> Standing {
        let scores = state.scores.iter().map(|&score| Fixed::int(score as i32)).collect();
        Standing::by_score(scores, &[], self.is_over(state))
    }

    fn neutral(&self, _seat: u8) -> Input {
        Input { tanks: vec![Move::default(); self.config.format.team_size().into()] }
    }

    /// Repeats the last input but never fires. A mispredicted shot would show a shell that then
    /// vanishes.
    fn predict(&self, recent: &[Input], _ahead: u32) -> Input {
        let mut guess = recent.last().cloned().unwrap_or_default();
        for order in &mut guess.tanks {
            order.fire = Fire::None;
        }
        guess
    }

    fn highlight(&self, event: &Event) -> Option<Highlight> {
        if let Event::Kill(_, seat) = *event { Some(Highlight::new("Kill", seat)) } else { None }
    }

    /// An event does not name its tank, so events are matched by position.
    fn is_same_event(&self, a: &Event, b: &Event) -> bool {
        let is_near = |a: Vec2, b: Vec2| (a - b).is_within(SAME_EVENT_RANGE);
        match (*a, *b) {
            (Event::Hit(a, effect), Event::Hit(b, other)) => effect == other && is_near(a, b),
            (Event::Kill(a, scorer), Event::Kill(b, other)) => scorer == other && is_near(a, b),
            (Event::Shot(a), Event::Shot(b))
            | (Event::Burst(a), Event::Burst(b))
            | (Event::Ram(a), Event::Ram(b))
            | (Event::Taken(a), Event::Taken(b)) => is_near(a, b),
            _ => false,
        }
    }

    /// The list's length, and ten bytes a tank.
    fn input_limit(&self) -> usize {
        8 + 10 * usize::from(self.config.format.team_size())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tanks::Effect;

    #[test]
    fn events_are_told_apart_by_effect_and_scorer_and_survive_a_small_move() {
        let game = Tanks::new(&Config::default()).unwrap();
        let events_at = |place| {
            [
                Event::Shot(place),
                Event::Hit(place, Effect::Ricochet),
                Event::Hit(place, Effect::Pierce),
                Event::Burst(place),
                Event::Ram(place),
                Event::Taken(place),
                Event::Kill(place, None),
                Event::Kill(place, Some(0)),
                Event::Kill(place, Some(1)),
            ]
        };
        for (i, a) in events_at(Vec2::X).iter().enumerate() {
            for (j, b) in events_at(Vec2::Y).iter().enumerate() {
                assert_eq!(game.is_same_event(a, b), i == j, "{a:?} and {b:?}");
            }
            let another_tanks = events_at(Vec2::new(Fixed::int(61), Fixed::ZERO))[i];
            assert!(!game.is_same_event(a, &another_tanks), "{a:?}");
        }
    }
}
