//! The state of a match, and how fighters fall out and respawn.

use bitstep_core::{Angle, Fixed, Rng, Vec2};
use bitstep_world::World;
use serde::{Deserialize, Serialize};

use crate::event::{Event, EventKind};
use crate::fighter::{Fighter, Life};
use crate::level::Level;
use crate::pickup::Pickup;
use crate::prop::Prop;
use crate::terrain::Terrain;

const SUNK_FRAMES: u8 = 90;

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub frame: u32,
    /// By seat.
    pub fighters: Vec<Fighter>,
    pub props: Vec<Prop>,
    pub pickups: Vec<Pickup>,
    pub terrain: Terrain,
    pub world: World,
    pub(crate) rng: Rng,
}

impl State {
    /// The other fighters that are in play now.
    pub fn opponents(&self, seat: u8) -> impl Iterator<Item = &Fighter> {
        let others = (0..).zip(&self.fighters).filter(move |(other, _): &(u8, _)| *other != seat);
        others.map(|(_, fighter)| fighter).filter(|fighter| fighter.is_fighting())
    }

    /// A fall scores for whoever caused it. A fall that nobody caused costs a point.
    pub(crate) fn sink_if_out(&mut self, seat: u8, level: &Level, events: &mut Vec<Event>) {
        let fighter = &mut self.fighters[usize::from(seat)];
        if !level.is_out(fighter.position()) {
            return;
        }
        fighter.life = Life::Sunk { frames_left: SUNK_FRAMES };
        let by = fighter.blame.map(|blame| blame.seat).filter(|by| *by != seat);
        events.push(EventKind::Fell { seat, by }.at(fighter.position()));
        match by.and_then(|by| self.fighters.get_mut(usize::from(by))) {
            Some(winner) => winner.score = winner.score.saturating_add(1),
            None => {
                let loser = &mut self.fighters[usize::from(seat)];
                loser.score = loser.score.saturating_sub(1).max(0);
            }
        }
    }

    /// Respawns a fighter at the start that is farthest from the others.
    pub(crate) fn revive(&mut self, seat: u8, starts: &[Vec2]) {
        let room_at =
            |start: &Vec2| self.opponents(seat).map(|it| (it.position() - *start).length()).min();
        let start = starts.iter().copied().max_by_key(room_at).unwrap_or_default();
        self.terrain.mend_near(start);
        let old = &mut self.fighters[usize::from(seat)];
        *old = Fighter { score: old.score, ..Fighter::new(old.body, start) };
    }

    /// Moves each fighter's body to its character, or out of the way if the fighter is not in play.
    pub(crate) fn move_bodies(&mut self) {
        let sea_bed = Vec2::Y * Fixed::int(-20);
        for fighter in &self.fighters {
            let at = if fighter.is_fighting() { fighter.position() } else { sea_bed };
            // Moving a body wakes all that is near it.
            let has_moved = self.world.body(fighter.body).is_some_and(|body| body.position() != at);
            if has_moved && let Some(mut body) = self.world.body_mut(fighter.body) {
                body.set_pose(at, Angle::ZERO).ok();
            }
        }
    }
}
