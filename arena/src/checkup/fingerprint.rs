//! Tells two builds of a game apart by how their rules behave.

use bitstep_core::{Checksum, PackedInput, Registry, Rng, Row, Rules};

use super::wild::garbled;

/// The most frames that a game plays, and the most bytes of state that it goes through.
const FRAMES: usize = 600;
const STATE_BYTES: usize = 2 << 20;
/// How many frames an input is held, so that things get somewhere.
const HOLD: usize = 20;

/// Six hex digits, from a short match of each game with seeded random inputs. Equal rules give equal
/// digits on every platform. A change that such a match never reaches goes unnoticed.
pub fn fingerprint(games: &Registry) -> String {
    let histories: Vec<_> = games.newest().map(|rules| play(rules).map(|it| it.0)).collect();
    let hash = Checksum::of(&bitstep_core::codec::canonical(&histories));
    format!("{:06x}", hash.0 >> 40)
}

fn play(rules: &Rules) -> Option<Checksum> {
    let mut live = rules.start(&rules.setup(&serde_json::json!({}), 1).ok()?).ok()?;
    let (mut rng, mut row) = (Rng::new(1), Row::new());
    let mut history = live.history();
    for frame in 0..FRAMES.min(STATE_BYTES / live.state_bytes().len().max(1)) {
        if frame % HOLD == 0 {
            let is_readable =
                |bytes: &[u8]| live.check_input(&PackedInput::from_bytes(bytes)).is_ok();
            let mut wild = |seat| garbled(live.neutral_input(seat).bytes(), &mut rng, is_readable);
            row =
                (0..live.seats()).map(|seat| Some(PackedInput::from_bytes(&wild(seat)))).collect();
        }
        let Ok(next) = live.guess(&row) else { break };
        (history, live) = (next.history(), next);
        if live.standing().finished {
            break;
        }
    }
    Some(history)
}
