//! Serves, goals, fouls and the end of the match.

use bitstep_core::{Fixed, Rng, Vec2};

use super::{Body, Call, Event, Hockey, State, half_of, home_sign};

/// The least room between a puck that is put down and a mallet: 5 mm.
const CLEARANCE: Fixed = Fixed::ratio(5, 1000);

impl Hockey {
    pub(super) fn face_off(&self, seed: u64) -> State {
        let first_server = Rng::new(seed).below(2) as u8;
        let mallets = [0, 1].map(|seat| self.on_axis(seat, self.config.table_length * 21 / 50));
        let mut state = State {
            puck: Body::default(),
            mallets: mallets.map(|position| Body { position, velocity: Vec2::ZERO }),
            score: [0, 0],
            frame: 0,
            side: first_server,
            side_frames: 0,
            pause: 0,
            call: Call::Start,
            gone: [false, false],
        };
        match self.config.puck {
            None => self.serve(&mut state),
            Some(drill) => {
                let velocity = drill.velocity.limited_to(self.config.puck_top_speed);
                state.puck = Body { position: drill.position, velocity };
                state.side = half_of(drill.position.y).unwrap_or(first_server);
                let mallet = &mut state.mallets[usize::from(state.side)].position;
                if self.are_crowded(*mallet, drill.position) {
                    *mallet = self.on_axis(state.side, drill.position.y.abs() - self.room());
                }
            }
        }
        state
    }

    pub(super) fn referee(&self, state: &mut State, scorer: Option<u8>, events: &mut Vec<Event>) {
        if let Some(scorer) = scorer {
            state.score[usize::from(scorer)] += 1;
            hand_over(state, 1 - scorer, Call::Goal);
            state.pause = self.config.pause_frames;
        } else if state.pause > 0 {
            state.pause -= 1;
            if state.pause == 0 {
                self.serve(state);
            }
        } else {
            self.run_side_clock(state, events);
        }
    }

    fn run_side_clock(&self, state: &mut State, events: &mut Vec<Event>) {
        match half_of(state.puck.position.y) {
            Some(side) if side != state.side => hand_over(state, side, Call::Play),
            _ => state.side_frames += 1,
        }
        if state.side_frames >= self.config.foul_frames {
            events.push(Event::Foul { seat: state.side });
            hand_over(state, 1 - state.side, Call::Foul);
            self.serve(state);
        }
    }

    /// Puts the puck down in the middle of the server's half; if their mallet is there, just in
    /// front of it.
    fn serve(&self, state: &mut State) {
        let mallet = state.mallets[usize::from(state.side)].position;
        let mut position = self.on_axis(state.side, self.config.table_length / 4);
        if self.are_crowded(mallet, position) {
            let in_front = mallet.y.abs() - self.room();
            let behind = mallet.y.abs() + self.room();
            position =
                self.on_axis(state.side, if in_front > self.room() { in_front } else { behind });
        }
        state.puck = Body { position, velocity: Vec2::ZERO };
    }

    pub(super) fn is_over(&self, state: &State) -> bool {
        state.gone.contains(&true)
            || state.frame >= self.config.max_frames
            || state.score.iter().any(|&goals| goals >= self.config.goals_to_win)
    }

    fn on_axis(&self, seat: u8, depth: Fixed) -> Vec2 {
        Vec2::new(Fixed::ZERO, depth * home_sign(seat))
    }

    fn room(&self) -> Fixed {
        self.config.reach() + CLEARANCE
    }

    fn are_crowded(&self, mallet: Vec2, puck: Vec2) -> bool {
        (mallet - puck).is_within(self.config.reach())
    }
}

fn hand_over(state: &mut State, side: u8, call: Call) {
    (state.side, state.side_frames, state.call) = (side, 0, call);
}
