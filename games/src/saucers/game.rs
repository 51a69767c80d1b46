//! The type that holds a checked config and its model of flight.

use bitstep_core::Fixed;

use super::flight::Flight;
use super::{Cause, Config, Event, Input, Saucer, State};

/// Flying saucers on one track.
///
/// ```
/// use bitstep_core::{Fixed, Game};
/// use bitstep_games::saucers::{Config, Control, Input, Saucers};
///
/// let game = Saucers::new(&Config::default())?;
/// let mut state = game.start(7, &[(), ()])?;
/// let full_flow = Input { saucers: vec![Control::new(Fixed::ONE, Fixed::ZERO)] };
/// game.step(&mut state, &[Some(full_flow), Some(game.neutral(1))], &mut Vec::new());
/// assert!(state.saucers[0].fuel < game.config().fuel);
/// # Ok::<(), bitstep_core::ConfigError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Saucers {
    pub(super) config: Config,
    pub(super) team_sizes: [usize; 2],
    pub(super) flight: Flight,
}

impl Saucers {
    /// The match's config.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The speed at which a saucer alone gets farthest on its fuel, where both terms of its drag
    /// are equal.
    pub fn best_speed(&self) -> Fixed {
        self.flight.best_speed()
    }

    pub(super) fn is_over(&self, state: &State) -> bool {
        state.frame >= self.config.max_frames() || !state.saucers.iter().any(Saucer::is_flying)
    }

    /// Gives each saucer the next control in its team's input. A missing control is neutral.
    pub(super) fn apply_controls(
        &self,
        saucers: &mut [Saucer],
        inputs: [Option<&Input>; 2],
        drag_shares: &[Fixed],
    ) {
        let mut controls_by_team = inputs.map(|input| match input {
            Some(input) => input.saucers.iter(),
            None => [].iter(),
        });
        for (saucer, &drag_share) in saucers.iter_mut().zip(drag_shares) {
            let controls = &mut controls_by_team[usize::from(saucer.team)];
            let control = controls.next().copied().unwrap_or_default();
            if saucer.is_flying() {
                self.flight.fly(saucer, control, drag_share);
            }
        }
    }

    pub(super) fn retire_off_track(&self, saucers: &mut [Saucer], events: &mut Vec<Event>) {
        for saucer in saucers {
            if saucer.is_flying() && !self.config.is_on_track(saucer.position) {
                events.push(saucer.retire(Some(Cause::OffTrack)));
            }
        }
    }
}
