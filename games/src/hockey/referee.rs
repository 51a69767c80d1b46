//! Serves, goals, fouls and the end of the match.

use bitstep_core::{Fixed, Rng, Vec2};

use super::halves::{half_of, home_sign};
use super::{Body, Call, Drill, Event, Hockey, State};

/// The smallest gap between a served puck and a mallet: 5 mm.
const CLEARANCE: Fixed = Fixed::ratio(5, 1000);

impl Hockey {
    /// The state at frame 0.
    pub(super) fn face_off(&self, seed: u64) -> State {
        let first_server = Rng::new(seed).below(2) as u8;
        let mallet_depth = self.config.table_length * 21 / 50;
        let mallets = [0, 1].map(|seat| self.on_axis(seat, mallet_depth));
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
            Some(drill) => self.set_up_drill(&mut state, drill),
        }
        state
    }

    /// Puts the puck where the drill says, and moves a mallet that is in its way.
    fn set_up_drill(&self, state: &mut State, drill: Drill) {
        let velocity = drill.velocity.limited_to(self.config.puck_top_speed);
        state.puck = Body { position: drill.position, velocity };
        if let Some(side) = half_of(drill.position.y) {
            state.side = side;
        }
        let mallet = &mut state.mallets[usize::from(state.side)];
        if self.are_touching(mallet.position, drill.position) {
            mallet.position = self.on_axis(state.side, drill.position.y.abs() - self.spacing());
        }
    }

    /// Runs after each frame's motion: counts a goal, or runs the pause or the foul clock.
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
            self.run_foul_clock(state, events);
        }
    }

    fn run_foul_clock(&self, state: &mut State, events: &mut Vec<Event>) {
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

    /// Places the puck in the middle of the server's half. If their mallet is there, the puck goes
    /// just in front of it, or behind it if that would be too near the centre line.
    fn serve(&self, state: &mut State) {
        let mallet = state.mallets[usize::from(state.side)].position;
        let mut position = self.on_axis(state.side, self.config.table_length / 4);
        if self.are_touching(mallet, position) {
            let in_front = mallet.y.abs() - self.spacing();
            let behind = mallet.y.abs() + self.spacing();
            let depth = if in_front > self.spacing() { in_front } else { behind };
            position = self.on_axis(state.side, depth);
        }
        state.puck = Body { position, velocity: Vec2::ZERO };
    }

    pub(super) fn is_over(&self, state: &State) -> bool {
        state.gone.contains(&true)
            || state.frame >= self.config.max_frames
            || state.score.iter().any(|&goals| goals >= self.config.goals_to_win)
    }

    /// The point on the table's long axis that is `depth` into a seat's half.
    fn on_axis(&self, seat: u8, depth: Fixed) -> Vec2 {
        Vec2::new(Fixed::ZERO, depth * home_sign(seat))
    }

    /// The distance between the centres of a mallet and a puck that is served beside it.
    fn spacing(&self) -> Fixed {
        self.config.reach() + CLEARANCE
    }

    fn are_touching(&self, mallet: Vec2, puck: Vec2) -> bool {
        (mallet - puck).is_within(self.config.reach())
    }
}

/// Assigns the puck to `side`, and restarts the foul clock.
fn hand_over(state: &mut State, side: u8, call: Call) {
    state.side = side;
    state.side_frames = 0;
    state.call = call;
}
