//! Picking up, expiring and spawning bonuses.

use bitstep_core::Vec2;

use super::contacts::Blow;
use super::shapes::Hulls;
use super::{Bonus, BonusKind, Event, State, Tank, Tanks};

impl Tanks {
    pub(super) fn update_bonuses(&self, state: &mut State, hulls: &Hulls, events: &mut Vec<Event>) {
        state.bonuses.retain_mut(|bonus| {
            if self.try_pick_up(bonus, &mut state.tanks, hulls) {
                events.push(Event::Taken(bonus.position));
                return false;
            }
            bonus.life -= 1;
            bonus.life > 0
        });
        let interval = self.config.bonuses.interval;
        if interval > 0 && state.rng.below(interval) == 0 {
            self.spawn_bonus(state, hulls);
        }
    }

    /// Gives a bonus to the first living tank that touches it, and returns whether there was one.
    fn try_pick_up(&self, bonus: &Bonus, tanks: &mut [Tank], hulls: &Hulls) -> bool {
        let physics = &self.config.physics;
        let block = self.bonus_block(bonus.position);
        for (tank, hull) in tanks.iter_mut().zip(hulls) {
            if tank.is_alive()
                && let Some(contact) = block.contact(hull, physics.flatness)
            {
                let blow = Blow {
                    mass: self.config.bonuses.mass,
                    velocity: Vec2::ZERO,
                    point: contact.point,
                    normal: contact.normal,
                    restitution: physics.restitution,
                };
                self.knock(tank, blow);
                self.apply_bonus(bonus.kind, tank);
                return true;
            }
        }
        false
    }

    pub(super) fn apply_bonus(&self, kind: BonusKind, tank: &mut Tank) {
        let model = self.config.model(tank.kind);
        let bonuses = &self.config.bonuses;
        match kind {
            BonusKind::Medikit => tank.crew = (tank.crew + bonuses.medikit).min(model.crew),
            BonusKind::RepairKit => tank.hull = (tank.hull + bonuses.repair_kit).min(model.hull),
            BonusKind::AmmoCrate => {
                tank.premium_shells = tank.premium_shells.saturating_add(bonuses.ammo_crate)
            }
        }
    }

    /// Adds a random bonus at a random place, unless it would overlap something there.
    fn spawn_bonus(&self, state: &mut State, hulls: &Hulls) {
        let kinds = [BonusKind::Medikit, BonusKind::RepairKit, BonusKind::AmmoCrate];
        let kind = kinds[state.rng.below(3) as usize];
        let margin = self.config.bonuses.size / 2;
        let x = state.rng.between(margin, self.size().x - margin);
        let y = state.rng.between(margin, self.size().y - margin);
        let position = Vec2::new(x, y);
        if self.has_room_for_bonus(state, hulls, position) {
            let id = state.take_id();
            state.bonuses.push(Bonus { id, kind, position, life: self.config.bonuses.life });
        }
    }

    fn has_room_for_bonus(&self, state: &State, hulls: &Hulls, position: Vec2) -> bool {
        let block = self.bonus_block(position);
        let shells = state.shells.iter().map(|shell| self.shell_block(shell));
        let bonuses = state.bonuses.iter().map(|bonus| self.bonus_block(bonus.position));
        let mut others = hulls.iter().chain(self.obstacle()).copied().chain(shells).chain(bonuses);
        !others.any(|other| block.overlaps(&other))
    }
}
