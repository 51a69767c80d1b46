//! Matches with every seat on this machine.

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_arena::LocalMatch;
use bitstep_core::{Rules, Setup};
use bitstep_replays::{Ending, Reason};

use super::source::{Ask, Connection, Frames, Happening, Source};
use crate::failure::Failure;

/// The most frames in one update, so that Ctrl-C is heard and few frames wait in memory.
const BATCH: usize = 32;

pub struct LocalSource {
    rules: Rules,
    next: Setup,
    names: Vec<String>,
    frame_limit: Option<u32>,
    in_real_time: bool,
    game: Option<LocalMatch>,
    is_running: bool,
    happenings: VecDeque<Happening>,
}

impl LocalSource {
    pub fn new(
        rules: Rules,
        next: Setup,
        names: Vec<String>,
        frame_limit: Option<u32>,
        in_real_time: bool,
    ) -> Self {
        let (game, is_running, happenings) = (None, false, VecDeque::new());
        Self { rules, next, names, frame_limit, in_real_time, game, is_running, happenings }
    }

    fn end(&mut self, reason: Reason) {
        if std::mem::take(&mut self.is_running) {
            self.happenings.push_back(Happening::Ended(Ending::new(reason)));
        }
    }
}

impl Source for LocalSource {
    fn set_ready(&mut self) -> Result<(), Failure> {
        let start = self.rules.start(&self.next)?;
        self.game = Some(LocalMatch::new(start.clone(), self.frame_limit));
        self.is_running = true;
        let (setup, names) = (self.next.clone(), self.names.clone());
        let local_seats = (0..start.seats()).collect();
        self.happenings.push_back(Happening::Started { setup, names, local_seats, start });
        self.next.seed = self.next.seed.wrapping_add(1);
        Ok(())
    }

    fn update(&mut self, now: Duration, ask: Ask) -> Result<(), Failure> {
        let Some(game) = self.game.as_mut().filter(|_| self.is_running) else { return Ok(()) };
        for _ in 0..BATCH {
            let stepped = if self.in_real_time {
                game.step_if_due(now, &mut *ask)
            } else {
                game.step(&mut *ask)
            };
            match stepped {
                Ok(true) => self.happenings.push_back(Happening::Frame(game.current().clone())),
                Ok(false) => break,
                Err(error) => {
                    self.end(Reason::BrokenOff);
                    return Err(anyhow::anyhow!("a player gave {error}").into());
                }
            }
        }
        if game.is_over() {
            let finished = game.current().standing().finished;
            self.end(if finished { Reason::Finished } else { Reason::FrameLimit });
        }
        Ok(())
    }

    fn poll(&mut self) -> Option<Happening> {
        self.happenings.pop_front()
    }

    fn frames(&self) -> Option<Frames<'_>> {
        let game = self.game.as_ref()?;
        Some(Frames { current: game.current(), due: game.current_due(), settled: game.current() })
    }

    fn is_online(&self) -> bool {
        false
    }

    fn connection(&self) -> Option<Connection> {
        None
    }

    fn quit(&mut self) {
        self.end(Reason::Quit);
    }

    fn is_idle(&self) -> bool {
        !self.is_running
    }
}
