//! What a session does as time passes: it plays the frames that are due.

use std::time::Duration;

use bitstep_core::{InputError, Reply, Row, Simulation};

use super::Mesh;
use super::phase::Phase;
use crate::bundle::{Bundle, INPUT_BYTES_LIMIT};
use crate::config::SessionConfig;
use crate::contact::Contact;
use crate::delay::{self, DELAY_LIMIT};
use crate::outcome::Outcome;

/// Bounds the work of one update in a turn-based game whose players answer at once.
const MOST_FRAMES_AN_UPDATE: u32 = 64;

impl Mesh {
    pub fn update(
        &mut self,
        now: Duration,
        mut ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) {
        let elapsed = now.saturating_sub(self.now);
        self.now = now;
        match self.is_paused {
            true => self.sit_out(elapsed),
            false => self.watch_for_standstill(elapsed),
        }
        self.drop_silent_peers();
        self.play_received_frames();
        self.ask_for_earlier_frames();
        if self.phase.is_live() {
            self.start_epoch_if_agreed();
            self.adjust_input_delay();
            let played = if self.is_paused { Ok(()) } else { self.play_due_frames(&mut ask) };
            // A desync comes first, as it may be the cause of a crash.
            self.compare_checksums();
            if let Err(error) = played
                && self.phase.is_live()
            {
                self.leave(Outcome::BadInput(error));
            }
        }
        self.close_dispute_if_heard();
        self.send_if_due();
    }

    /// Uses the greatest delay that any member's links need.
    fn adjust_input_delay(&mut self) {
        let Some(pacer) = &self.pacer else { return };
        let round_trip = self.other_contacts().filter_map(|contact| contact.round_trip).max();
        let jitter = self.other_contacts().map(|contact| contact.jitter).max();
        self.wanted_delay = delay::wanted(
            (self.config.netcode, self.config.input_delay),
            self.wanted_delay,
            round_trip.unwrap_or_default(),
            jitter.unwrap_or_default(),
            pacer.period,
        );
        let theirs = self.other_contacts().map(|contact| contact.wanted_delay.min(DELAY_LIMIT));
        self.stats.input_delay = theirs.fold(self.wanted_delay, u8::max);
    }

    fn play_due_frames(
        &mut self,
        ask: &mut impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) -> Result<(), InputError> {
        let lead = self.mean_lead();
        for _ in 0..MOST_FRAMES_AN_UPDATE {
            let has_played = self.play_frame_if_due(lead, ask)?;
            if !has_played {
                break;
            }
        }
        Ok(())
    }

    /// How many frames this peer is ahead of the other members, on average.
    fn mean_lead(&self) -> f64 {
        let others = self.group.others().count().max(1);
        self.other_contacts().map(Contact::lead).sum::<f64>() / f64::from(others)
    }

    /// Returns whether a frame was played.
    fn play_frame_if_due(
        &mut self,
        lead: f64,
        ask: &mut impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) -> Result<bool, InputError> {
        let is_out_of_time = self.move_time_left().is_some_and(|left| left.is_zero());
        let Phase::Playing { epoch, gathered } = &mut self.phase else { return Ok(false) };
        let slot = match &mut self.pacer {
            Some(pacer) => pacer.take_slot(self.now, lead),
            None => Some(self.now),
        };
        let Some(due) = slot else { return Ok(false) };
        if self.config.is_over(self.log.confirmed()) {
            return Ok(false);
        }

        let mut input = None;
        if epoch.wants_input() {
            let state = epoch.newest();
            input = gather(gathered, &self.config, state, |seat| match ask(seat, state, due) {
                Reply::Wait if is_out_of_time => Reply::Gone("it gave no move in time".to_owned()),
                reply => reply,
            })?;
            if input.is_none() {
                return Ok(false);
            }
        }
        let has_played = epoch.advance(input, &mut self.log, &mut self.stats)?;
        let is_shown = epoch.show(self.stats.input_delay, self.log.confirmed().frame());
        if self.pacer.is_some() && !(has_played && is_shown) {
            self.stats.stalls += 1;
        }
        if has_played && self.pacer.is_none() {
            // The next move may be asked for within this update.
            self.standstill.restart(self.now);
        }
        if has_played || input.is_some() {
            self.send_at_next_update();
        }
        Ok(has_played)
    }

    pub(super) fn compare_checksums(&mut self) {
        if !matches!(self.phase, Phase::Playing { .. }) {
            return;
        }
        if let Err(mismatch) = self.log.compare(self.group.others()) {
            tracing::debug!(mismatch.peer, mismatch.frame, "checksums differ");
            self.open_dispute(mismatch.peer, mismatch.frame);
        } else if self.config.is_over(self.log.settled()) {
            self.end(Outcome::Completed);
        }
    }
}

/// Asks the local seats that have not answered yet. Returns their inputs once all have.
fn gather(
    gathered: &mut Row,
    config: &SessionConfig,
    state: &Simulation,
    mut ask: impl FnMut(u8) -> Reply,
) -> Result<Option<Bundle>, InputError> {
    for seat in config.seats_of(config.me).skip(gathered.len()) {
        let Some(input) = state.next_input(seat, || ask(seat)) else { return Ok(None) };
        if let Some(input) = &input {
            state.check_input(input)?;
        }
        gathered.push(input);
    }
    let inputs = std::mem::take(gathered);
    let Some(bundle) = Bundle::pack(&inputs) else {
        let bytes = inputs.iter().flatten().map(|input| input.bytes().len()).sum();
        return Err(InputError::TooLong(bytes, INPUT_BYTES_LIMIT));
    };
    Ok(Some(bundle))
}
