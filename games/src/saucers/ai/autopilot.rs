//! Flies a person's team on their orders: its pace, its shape, and the order of each line.

use bitstep_core::{Fixed, Vec2};

use super::squad::{self, Course, Squad};
use super::steering::{Steering, Task};
use super::{Tuning, guard, side_of};
use crate::saucers::{Control, Input, Saucers, State};

/// How far beside its line a saucer passes the others, in metres.
const PASSING_ROOM: Fixed = Fixed::ratio(7, 2);
/// A passing saucer turns in once it is this many metres from its new place, along the track.
const TURN_IN: Fixed = Fixed::ratio(3, 2);

/// What a person asks for in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orders {
    /// The speed along the track, in m/s.
    pub speed: Fixed,
    /// The speed across the track, toward +y, in m/s.
    pub drift: Fixed,
    /// A saucer that the person flies by hand, by its index in the state.
    pub by_hand: Option<(usize, Control)>,
}

/// Flies a person's team, in pairs by default. It never attacks, and leaves the other team to the
/// person.
#[derive(Clone, Debug)]
pub struct Autopilot {
    team: u8,
    tuning: Tuning,
    /// The sign of y on the side where the team started.
    side: i32,
    lines: Vec<Line>,
    /// The saucer that is flown by hand, which is in no line.
    by_hand: Option<usize>,
}

#[derive(Clone, Debug)]
struct Line {
    /// The saucers that are in their places. Never empty.
    squad: Squad,
    /// The saucers on their way to one end, in the order in which they were sent.
    movers: Vec<Mover>,
}

#[derive(Clone, Copy, Debug)]
struct Mover {
    index: usize,
    to: End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum End {
    Front,
    Back,
}

impl Autopilot {
    /// The autopilot of a seat, from this state on.
    pub fn new(game: &Saucers, state: &State, team: u8) -> Self {
        let side = side_of(state, team);
        let mut new =
            Self { team, tuning: Tuning::AUTOPILOT, side, lines: Vec::new(), by_hand: None };
        new.form_lines(game, state);
        new
    }

    /// The most saucers in one line.
    pub fn line_length(&self) -> u8 {
        self.tuning.squad_size
    }

    /// Forms new lines of up to `length` saucers, or of as many as fit across the track.
    pub fn set_line_length(&mut self, game: &Saucers, state: &State, length: u8) {
        self.tuning.squad_size = length;
        self.form_lines(game, state);
    }

    /// The saucer at the head of each line, which burns the most fuel.
    pub fn leaders(&self) -> Vec<usize> {
        self.lines.iter().map(|line| line.squad.members[0]).collect()
    }

    /// Sends a saucer to the front of its line, so that it runs out of fuel first.
    pub fn send_to_front(&mut self, index: usize) {
        self.send(Mover { index, to: End::Front });
    }

    /// Sends a saucer to the back of its line, so that it runs out of fuel last.
    pub fn send_to_back(&mut self, index: usize) {
        self.send(Mover { index, to: End::Back });
    }

    /// The team's input for the frame after `state`.
    pub fn input(&mut self, game: &Saucers, state: &State, orders: Orders) -> Input {
        let by_hand = orders.by_hand.map(|(index, _)| index);
        if by_hand != self.by_hand {
            let handed_back = std::mem::replace(&mut self.by_hand, by_hand);
            self.take_back(game, state, handed_back);
        }
        let steering = self.steering(game, state);
        let stays = |index: usize| state.saucers[index].is_powered() && Some(index) != by_hand;
        self.lines.retain_mut(|line| line.retain(stays));

        let mut tasks = steering.cruising();
        for line in &mut self.lines {
            let course = Course { speed: orders.speed, drift: orders.drift };
            line.fly(&steering, course, &mut tasks);
        }
        if let Some((index, control)) = orders.by_hand
            && let Some(task) = tasks.get_mut(index)
        {
            *task = Task::Manual(control);
        }
        guard::made_safe(&steering, steering.carry_out(&tasks), by_hand)
    }

    fn steering<'a>(&self, game: &'a Saucers, state: &'a State) -> Steering<'a> {
        Steering { game, state, tuning: self.tuning, seat: self.team, side: self.side }
    }

    fn form_lines(&mut self, game: &Saucers, state: &State) {
        let powered = state.team(self.team).filter(|(_, saucer)| saucer.is_powered());
        let members = powered.map(|(index, _)| index).filter(|index| Some(*index) != self.by_hand);
        let squads = squad::form(&self.steering(game, state), members.collect());
        self.lines = squads.into_iter().map(|squad| Line { squad, movers: Vec::new() }).collect();
    }

    /// A saucer that was flown by hand goes to the back of a line with room, or else flies alone.
    fn take_back(&mut self, game: &Saucers, state: &State, index: Option<usize>) {
        let Some(index) = index else { return };
        let most = squad::longest(&self.steering(game, state));
        let has_room = |line: &&mut Line| line.squad.members.len() + line.movers.len() < most;
        let distance = |line: &&mut Line| {
            (line.squad.head(state).position - state.saucers[index].position).length()
        };
        match self.lines.iter_mut().filter(has_room).min_by_key(distance) {
            Some(line) => line.movers.push(Mover { index, to: End::Back }),
            None => {
                self.lines.push(Line { squad: Squad { members: vec![index] }, movers: Vec::new() })
            }
        }
    }

    fn send(&mut self, mover: Mover) {
        for line in &mut self.lines {
            let members = &line.squad.members;
            let there_now = if mover.to == End::Front { members.first() } else { members.last() };
            let last_sent = line.movers.iter().rfind(|other| other.to == mover.to);
            let at_that_end = last_sent.map(|other| &other.index).or(there_now);
            let is_in_line = members.contains(&mover.index)
                || line.movers.iter().any(|other| other.index == mover.index);
            if is_in_line && at_that_end != Some(&mover.index) {
                line.retain(|index| index != mover.index);
                line.movers.push(mover);
            }
        }
    }
}

impl Line {
    /// Keeps only the saucers for which `stays` is true, and returns whether any is left.
    fn retain(&mut self, stays: impl Fn(usize) -> bool) -> bool {
        self.squad.members.retain(|index| stays(*index));
        self.movers.retain(|mover| stays(mover.index));
        if self.squad.members.is_empty() && !self.movers.is_empty() {
            self.squad.members.push(self.movers.remove(0).index);
        }
        !self.squad.members.is_empty()
    }

    fn fly(&mut self, steering: &Steering, course: Course, tasks: &mut [Task]) {
        self.squad.lead(steering, Some(course), tasks);
        let head = self.squad.head(steering.state);
        let spacing = squad::spacing(steering);
        let mut front_rank = 0;
        let mut back_rank = self.squad.members.len() as i32 - 1;
        let mut arrived = None;
        for (order, mover) in self.movers.iter().enumerate() {
            // The line slants outward, so its outer side is clear ahead and its inner side astern.
            let (rank, passing_side) = match mover.to {
                End::Front => (&mut front_rank, steering.side),
                End::Back => (&mut back_rank, -steering.side),
            };
            *rank += if mover.to == End::Front { -1 } else { 1 };
            let position = steering.state.saucers[mover.index].position;
            let mut way = head.position + spacing * *rank - position;
            if way.x.abs() > TURN_IN {
                let line_here =
                    head.position.y + (position.x - head.position.x) * spacing.y / spacing.x;
                way.y = line_here + PASSING_ROOM * passing_side - position.y;
            } else if order == 0 {
                arrived = Some(*mover);
            }
            let velocity = Vec2::X * head.velocity.x + squad::approach(steering, way);
            tasks[mover.index] = Task::Fly(velocity);
        }
        if let Some(Mover { index, to }) = arrived {
            self.movers.remove(0);
            let members = &mut self.squad.members;
            members.insert(if to == End::Front { 0 } else { members.len() }, index);
        }
    }
}
