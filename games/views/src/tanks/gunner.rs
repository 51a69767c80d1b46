//! Help with a person's shot: it turns the turret to what they pointed at, and leads a moving rival.
//! It never fires a shot that they have not asked for.

use bitstep_core::Fixed;
use bitstep_games::tanks::{ShellKind, State, Tank, Tanks};
use bitstep_view::{Vec2, to_fixed, to_float};

/// A shell slows in flight. Its mean speed is about this share of its speed at the muzzle.
const MEAN_SPEED: f32 = 0.85;
/// The gun is on target when it points this many points from it, or closer.
const TOLERANCE: f32 = 14.0;

#[derive(Clone, Copy)]
pub enum Target {
    /// A rival, by its id.
    Tank(usize),
    Place(Vec2),
}

impl Target {
    /// The nearest living rival within `reach` points of a place.
    pub fn rival_near(state: &State, seat: u8, place: Vec2, reach: f32) -> Option<Self> {
        let rivals =
            state.tanks.iter().enumerate().filter(|(_, it)| it.seat != seat && it.is_alive());
        let distances = rivals.map(|(id, it)| (id, to_float(it.position).distance(place)));
        let (id, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance <= reach).then_some(Self::Tank(id))
    }

    pub fn place(self, state: &State) -> Vec2 {
        match self {
            Self::Tank(id) => to_float(state.tanks[id].position),
            Self::Place(place) => place,
        }
    }

    /// The turret's turn toward this target, and whether the gun is on it.
    pub fn aim(self, game: &Tanks, state: &State, own: &Tank) -> (Fixed, bool) {
        let distance = self.place(state).distance(to_float(own.position));
        let frames =
            distance / (game.config().ammunition(ShellKind::Regular).speed.to_f32() * MEAN_SPEED);
        let lead = match self {
            Self::Tank(id) => to_float(state.tanks[id].velocity) * frames,
            Self::Place(_) => Vec2::ZERO,
        };
        let turn =
            to_fixed(self.place(state) + lead).map_or(Fixed::ZERO, |at| own.turret_turn_to(at));
        (turn, turn.to_f32().abs() * distance <= TOLERANCE)
    }
}

#[cfg(test)]
mod tests {
    use bitstep_core::{Controller, Game};
    use bitstep_games::tanks::{Easy, Fire, Input, Move};

    use super::*;

    /// How many of 30 battles against five of `ai:easy` the person wins.
    fn wins(person: fn(&Tanks, &State) -> Move) -> usize {
        let game = Tanks::new(&Default::default()).unwrap();
        let is_won = |&seed: &u64| {
            let mut state = game.start(seed, &vec![Vec::new(); 6]).unwrap();
            let mut rivals: Vec<_> = (1..6).map(|seat| Easy::new(seat, seed)).collect();
            while !game.standing(&state).finished {
                let own = Input { tanks: vec![person(&game, &state)] };
                let others = rivals.iter_mut().map(|rival| rival.input(&game, &state));
                let inputs: Vec<_> = [own].into_iter().chain(others).map(Some).collect();
                game.step(&mut state, &inputs, &mut Vec::new());
            }
            game.standing(&state).winner() == Some(0)
        };
        (0..30).filter(is_won).count()
    }

    /// Taps the nearest rival whenever the gun is loaded, and drives to the nearest bonus.
    fn as_taught(game: &Tanks, state: &State) -> Move {
        let own = &state.tanks[0];
        let bonus = state.bonuses.iter().min_by_key(|it| (it.position - own.position).length());
        let tracks = bonus.map_or_else(Default::default, |it| own.tracks_to(it.position));
        let rival = Target::rival_near(state, 0, to_float(own.position), f32::MAX);
        let (turn, is_on_target) = rival.map(|it| it.aim(game, state, own)).unwrap_or_default();
        Move::new(tracks, turn, if is_on_target { Fire::Regular } else { Fire::default() })
    }

    #[test]
    fn the_person_decides_the_first_battle() {
        let (hands_off, taught) = (wins(|_, _| Move::default()), wins(as_taught));
        println!("of 30: hands off wins {hands_off}, and as taught {taught}");
        assert!(hands_off <= 6 && taught >= 21);
    }
}
