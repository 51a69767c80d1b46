//! Serves, goals, fouls and the end of the match.

use bitstep_core::{Fixed, Rng, Vec2};

use super::halves::{half_of, home_sign};
use super::{AirHockey, Body, Call, Config, Drill, Event, State};

/// The smallest gap between a served puck and a mallet: 5 mm.
const CLEARANCE: Fixed = Fixed::ratio(5, 1000);

impl<const N: usize> AirHockey<N> {
    /// The state at frame 0.
    pub(super) fn face_off(&self, seed: u64) -> State<N> {
        let first_server = Rng::new(seed).below(2) as u8;
        let mallets = std::array::from_fn(|seat| self.first_place(seat as u8));
        let mut state = State {
            puck: Body::default(),
            mallets: mallets.map(|position| Body { position, velocity: Vec2::ZERO }),
            score: [0, 0],
            frame: 0,
            side: first_server,
            side_frames: 0,
            pause: 0,
            call: Call::Start,
            gone: [false; N],
        };
        match self.config.puck {
            None => self.serve(&mut state),
            Some(drill) => self.set_up_drill(&mut state, drill),
        }
        state
    }

    /// A side's first mallet starts before its goal, and a partner further up, to its right.
    fn first_place(&self, seat: u8) -> Vec2 {
        let Config { table_width, table_length, .. } = self.config;
        match seat {
            0 | 1 => self.on_axis(seat, table_length * 21 / 50),
            _ => self
                .reachable(seat, Vec2::new(-table_width / 6, table_length / 5) * home_sign(seat)),
        }
    }

    /// Puts the puck where the drill says, and moves a mallet that is in its way.
    fn set_up_drill(&self, state: &mut State<N>, drill: Drill) {
        let velocity = drill.velocity.limited_to(self.config.puck_top_speed);
        state.puck = Body { position: drill.position, velocity };
        if let Some(side) = half_of(drill.position.y) {
            state.side = side;
        }
        for seat in (state.side..N as u8).step_by(2) {
            if self.are_touching(state.mallets[usize::from(seat)].position, drill.position) {
                state.mallets[usize::from(seat)].position = match state.partner_of(seat) {
                    Some(partner) => self.free_place(seat, [drill.position, partner.position]),
                    None => self.on_axis(seat, drill.position.y.abs() - self.spacing()),
                };
            }
        }
    }

    /// Runs after each frame's motion: counts a goal, or runs the pause or the foul clock.
    pub(super) fn referee(
        &self,
        state: &mut State<N>,
        scorer: Option<u8>,
        events: &mut Vec<Event>,
    ) {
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

    fn run_foul_clock(&self, state: &mut State<N>, events: &mut Vec<Event>) {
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
    /// just in front of it, or behind it if that would be too near the centre line. In doubles it
    /// goes to a free place.
    fn serve(&self, state: &mut State<N>) {
        let mallet = state.mallets[usize::from(state.side)].position;
        let mut position = self.on_axis(state.side, self.config.table_length / 4);
        if let Some(partner) = state.partner_of(state.side) {
            position = self.free_place(state.side, [mallet, partner.position]);
        } else if self.are_touching(mallet, position) {
            let in_front = mallet.y.abs() - self.spacing();
            let behind = mallet.y.abs() + self.spacing();
            let depth = if in_front > self.spacing() { in_front } else { behind };
            position = self.on_axis(state.side, depth);
        }
        state.puck = Body { position, velocity: Vec2::ZERO };
    }

    /// In doubles: a place on the long axis of a seat's half, clear of two bodies. The config's limit
    /// on the radii keeps a body from blocking two of the three places.
    fn free_place(&self, seat: u8, bodies: [Vec2; 2]) -> Vec2 {
        let length = self.config.table_length;
        let places = [2, 1, 3].map(|eighths| self.on_axis(seat, length * eighths / 8));
        let room =
            self.config.mallet_radius + self.config.mallet_radius.max(self.config.puck_radius);
        let is_free = |place: &Vec2| bodies.iter().all(|body| !(*body - *place).is_within(room));
        places.into_iter().find(is_free).unwrap_or(places[0])
    }

    pub(super) fn is_over(&self, state: &State<N>) -> bool {
        state.has_side_gone(0)
            || state.has_side_gone(1)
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
fn hand_over<const N: usize>(state: &mut State<N>, side: u8, call: Call) {
    state.side = side;
    state.side_frames = 0;
    state.call = call;
}
