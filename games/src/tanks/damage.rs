//! Damage to tanks, and the points that it scores.

use super::{Event, State, Tanks};

/// Points of crew and of hull.
#[derive(Clone, Copy)]
pub struct Damage {
    pub crew: u16,
    pub hull: u16,
}

impl Damage {
    pub const NONE: Self = Self { crew: 0, hull: 0 };
}

impl Tanks {
    /// Takes crew and hull from a living tank. The `attacker` seat scores, unless the tank is its own.
    pub(super) fn harm(
        &self,
        state: &mut State,
        id: usize,
        damage: Damage,
        attacker: Option<u8>,
        events: &mut Vec<Event>,
    ) {
        let tank = &mut state.tanks[id];
        if !tank.is_alive() {
            return;
        }
        let crew_lost = damage.crew.min(tank.crew);
        let hull_lost = damage.hull.min(tank.hull);
        tank.crew -= crew_lost;
        tank.hull -= hull_lost;

        let scoring = &self.config.scoring;
        let scorer = attacker.filter(|&seat| seat != tank.seat);
        let mut points = u32::from(crew_lost + hull_lost) * u32::from(scoring.damage);
        if !tank.is_alive() {
            points += u32::from(scoring.kill);
            events.push(Event::Kill(tank.position, scorer));
        }
        if let Some(scorer) = scorer {
            add_points(state, scorer, points);
        }
    }

    /// Scores for the only player left with living tanks, if there is one.
    pub(super) fn reward_survivor(&self, state: &mut State) {
        if state.is_decided()
            && let Some(survivor) = state.tanks.iter().find(|tank| tank.is_alive())
        {
            add_points(state, survivor.seat, self.config.scoring.survival.into());
        }
    }
}

/// Adds points, saturating at the most that a standing can hold.
fn add_points(state: &mut State, seat: u8, points: u32) {
    let score = &mut state.scores[usize::from(seat)];
    *score = (*score + points).min(i32::MAX as u32);
}
