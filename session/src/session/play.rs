//! Playing the frames that are due.

use std::time::Duration;

use bitstep_core::{InputError, Reply, Row, Simulation};

use super::bundle::Bundle;
use super::contact::Contact;
use super::{DELAY_LIMIT, INPUT_BYTES_LIMIT, Session, SessionConfig, delay};

/// Bounds the work of one update in a game of turns whose players answer at once.
const MOST_TURNS_AN_UPDATE: u32 = 64;

impl Session {
    pub(super) fn play(
        &mut self,
        ask: &mut impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) -> Result<(), InputError> {
        self.follow_round_trip();
        let others = self.roster.others().count().max(1);
        let lead = self.other_contacts().map(Contact::lead).sum::<f64>() / f64::from(others);
        for _ in 0..MOST_TURNS_AN_UPDATE {
            let Some(epoch) = &mut self.epoch else { break };
            let slot =
                self.pacer.as_mut().map_or(Some(self.now), |pacer| pacer.take_slot(self.now, lead));
            let Some(due) = slot.filter(|_| !self.config.is_over(self.log.confirmed())) else {
                break;
            };

            let mut input = None;
            if epoch.wants_input() {
                let ask = |seat| ask(seat, epoch.newest(), due);
                let Some(inputs) = gather(&mut self.gathered, &self.config, epoch.newest(), ask)?
                else {
                    break;
                };
                let too_long = || {
                    let bytes = inputs.iter().flatten().map(|input| input.bytes().len()).sum();
                    InputError::TooLong(bytes, INPUT_BYTES_LIMIT)
                };
                input = Some(Bundle::pack(&inputs).ok_or_else(too_long)?);
            }
            let played = epoch.advance(input, &mut self.log, &mut self.stats)?;
            let is_shown = epoch.show(self.stats.input_delay, self.log.confirmed().frame());
            self.stats.stalls += u64::from(self.pacer.is_some() && !(played && is_shown));
            if played || input.is_some() {
                self.last_sent = None;
            }
            if !played {
                break;
            }
        }
        Ok(())
    }

    fn follow_round_trip(&mut self) {
        let Some(pacer) = &self.pacer else { return };
        let trip = self.other_contacts().filter_map(|contact| contact.round_trip).max();
        let jitter = self.other_contacts().map(|contact| contact.jitter).max();
        let [trip, jitter] = [trip, jitter].map(Option::unwrap_or_default);
        self.delay_wish = delay::wish(&self.config, self.delay_wish, trip, jitter, pacer.period);
        let wishes = self.other_contacts().map(|contact| contact.delay_wish.min(DELAY_LIMIT));
        self.stats.input_delay = wishes.fold(self.delay_wish, u8::max);
    }
}

/// Asks the local seats that have yet to answer; gives their inputs once all have.
fn gather(
    gathered: &mut Row,
    config: &SessionConfig,
    state: &Simulation,
    mut ask: impl FnMut(u8) -> Reply,
) -> Result<Option<Row>, InputError> {
    for seat in config.seats_of(config.me).skip(gathered.len()) {
        let Some(input) = state.next_input(seat, || ask(seat)) else { return Ok(None) };
        input.iter().try_for_each(|input| state.check_input(input))?;
        gathered.push(input);
    }
    Ok(Some(std::mem::take(gathered)))
}
