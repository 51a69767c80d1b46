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

    /// A seat's saucers in the order of its inputs, each with its index in the state. A team's saucers
    /// are dealt to its seats in turn, and the even seats are team 0.
    pub fn saucers_of<'a>(
        &self,
        state: &'a State,
        seat: u8,
    ) -> impl Iterator<Item = (usize, &'a Saucer)> + Clone + use<'a> {
        state.team(seat % 2).skip((seat / 2).into()).step_by(self.config.pilots.into())
    }

    /// Whether each team has several seats.
    pub fn has_crews(&self) -> bool {
        self.config.pilots > 1
    }

    /// How many saucers a seat flies.
    pub(super) fn saucer_count(&self, seat: u8) -> usize {
        let team_size = self.team_sizes[usize::from(seat % 2)];
        team_size.saturating_sub((seat / 2).into()).div_ceil(self.config.pilots.into())
    }

    /// The most saucers that any seat flies.
    pub(super) fn most_saucers(&self) -> usize {
        self.saucer_count(0).max(self.saucer_count(1))
    }

    pub(super) fn is_over(&self, state: &State) -> bool {
        state.frame >= self.config.max_frames() || !state.saucers.iter().any(Saucer::is_flying)
    }

    /// Gives each saucer its control in its seat's input. A missing control is neutral.
    pub(super) fn apply_controls(
        &self,
        saucers: &mut [Saucer],
        inputs: &[Option<Input>],
        drag_shares: &[Fixed],
    ) {
        // For each team: the pilot of its next saucer, and that saucer's place in the pilot's input.
        let mut next = [(0, 0); 2];
        for (saucer, &drag_share) in saucers.iter_mut().zip(drag_shares) {
            let (pilot, place) = &mut next[usize::from(saucer.team)];
            let input = inputs.get(usize::from(2 * *pilot + saucer.team)).and_then(Option::as_ref);
            let control = input.and_then(|it| it.saucers.get(*place)).copied().unwrap_or_default();
            *pilot += 1;
            if *pilot == self.config.pilots {
                (*pilot, *place) = (0, *place + 1);
            }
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
