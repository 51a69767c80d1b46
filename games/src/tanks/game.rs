//! The type that holds a checked config and its field.

use bitstep_core::physics::Block;
use bitstep_core::{Fixed, Game, Vec2};

use super::{Config, Input, Move, State};

/// Tanks on one field.
///
/// ```
/// use bitstep_core::{Fixed, Game};
/// use bitstep_games::tanks::{Config, Fire, Input, Kind, Move, Tanks};
///
/// let game = Tanks::new(&Config::default())?;
/// let mut state = game.start(7, &vec![vec![Kind::Heavy]; 6])?;
/// let shoot = Input { tanks: vec![Move::new([Fixed::ZERO; 2], Fixed::ZERO, Fire::Regular)] };
/// game.step(&mut state, &vec![Some(shoot); 6], &mut Vec::new());
/// assert_eq!(state.shells.len(), 6);
/// # Ok::<(), bitstep_core::ConfigError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tanks {
    pub(super) config: Config,
    /// The obstacle if there is one, and then the walls.
    pub(super) solids: Vec<Block>,
    /// The cosine of the ricochet angle, by type of shell.
    pub(super) ricochet_cosines: [Fixed; 2],
}

impl Tanks {
    /// The match's config.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The square in the centre of a match of two players.
    pub fn obstacle(&self) -> Option<&Block> {
        self.solids.first().filter(|_| self.seats() == 2)
    }

    pub(super) fn size(&self) -> Vec2 {
        Vec2::new(self.config.field.width, self.config.field.height)
    }

    pub(super) fn is_over(&self, state: &State) -> bool {
        let have_all_gone = state.gone.iter().all(|&gone| gone);
        state.frame >= self.config.max_frames || state.is_decided() || have_all_gone
    }

    /// What a tank is told to do. A wreck does nothing, and nor does a tank whose seat has gone.
    pub(super) fn order_for(&self, state: &State, inputs: &[Option<Input>], id: usize) -> Move {
        let team_size = usize::from(self.config.format.team_size());
        let seat = id / team_size;
        if !state.tanks[id].is_alive() || state.gone[seat] {
            return Move::default();
        }
        let Some(Some(input)) = inputs.get(seat) else { return Move::default() };
        input.tanks.get(id % team_size).copied().unwrap_or_default()
    }
}
