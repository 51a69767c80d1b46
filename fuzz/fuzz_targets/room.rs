//! A server, a host, a guest and a spectator, whose WebSocket messages are edited on their way.
#![no_main]

use std::time::Duration;

use arbitrary::Arbitrary;
use bitstep_fuzz::{Edit, Match, edited, games};
use bitstep_net::fuzzing::{Message, Room};

const TICK: Duration = Duration::from_millis(60);
const TICKS: u8 = 16;

#[derive(Arbitrary, Debug)]
struct Case {
    game: Match,
    /// A tick that is longer, and by how many seconds.
    pause: (u8, u8),
    edits: Vec<Edit>,
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let (mut room, mut numbers) = (Room::new(games(), case.game.setup(6)), 0..);
    for tick in 0..TICKS {
        let pause = Duration::from_secs(if tick == case.pause.0 { case.pause.1.into() } else { 0 });
        room.tick(TICK + pause, |Message { is_binary, bytes }| {
            [Message { is_binary, bytes: edited(bytes, numbers.next().unwrap(), &case.edits) }]
        });
    }
});
