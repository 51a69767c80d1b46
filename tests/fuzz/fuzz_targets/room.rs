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
    /// The tick that lasts longer than the others.
    paused_tick: u8,
    pause_seconds: u8,
    edits: Vec<Edit>,
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let mut room = Room::new(games(), case.game.setup(6));
    let mut numbers = 0..;
    for tick in 0..TICKS {
        let seconds = if tick == case.paused_tick { case.pause_seconds } else { 0 };
        let pause = Duration::from_secs(seconds.into());
        room.tick(TICK + pause, |Message { is_binary, bytes }| {
            [Message { is_binary, bytes: edited(bytes, numbers.next().unwrap(), &case.edits) }]
        });
    }
});
