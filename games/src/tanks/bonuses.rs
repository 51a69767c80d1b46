//! Bonuses are taken, expire and appear.

use bitstep_core::physics::Block;
use bitstep_core::{Fixed, Vec2};

use super::{Bonus, BonusKind, Event, Hulls, State, Tank, Tanks};

impl Tanks {
    pub(super) fn crate_at(&self, position: Vec2) -> Block {
        let size = self.config.bonuses.size;
        Block::level(position, Vec2::new(size, size))
    }

    pub(super) fn tend_bonuses(&self, state: &mut State, hulls: &Hulls, events: &mut Vec<Event>) {
        let physics = &self.config.physics;
        state.bonuses.retain_mut(|bonus| {
            let block = self.crate_at(bonus.position);
            let mut living = state.tanks.iter_mut().zip(hulls).filter(|(tank, _)| tank.is_alive());
            if let Some((tank, contact)) =
                living.find_map(|(tank, hull)| Some((tank, block.contact(hull, physics.flatness)?)))
            {
                self.knock(
                    tank,
                    (self.config.bonuses.mass, Vec2::ZERO),
                    (contact.point, contact.normal),
                    physics.restitution,
                );
                self.apply(bonus.kind, tank);
                events.push(Event::Taken(bonus.position));
                return false;
            }
            bonus.life -= 1;
            bonus.life > 0
        });
        let interval = self.config.bonuses.interval;
        if interval > 0 && state.rng.below(interval) == 0 {
            self.spawn(state, hulls);
        }
    }

    pub(super) fn apply(&self, kind: BonusKind, tank: &mut Tank) {
        let (model, bonuses) = (self.config.model(tank.kind), &self.config.bonuses);
        match kind {
            BonusKind::Medikit => tank.crew = (tank.crew + bonuses.medikit).min(model.crew),
            BonusKind::RepairKit => tank.hull = (tank.hull + bonuses.repair_kit).min(model.hull),
            BonusKind::AmmoCrate => {
                tank.premium_shells = tank.premium_shells.saturating_add(bonuses.ammo_crate)
            }
        }
    }

    fn spawn(&self, state: &mut State, hulls: &Hulls) {
        let kinds = [BonusKind::Medikit, BonusKind::RepairKit, BonusKind::AmmoCrate];
        let (kind, margin) = (kinds[state.rng.below(3) as usize], self.config.bonuses.size / 2);
        let position = <[Fixed; 2]>::from(self.size())
            .map(|side| state.rng.between(margin, side - margin))
            .into();
        let block = self.crate_at(position);
        let shells = state.shells.iter().map(|shell| self.casing(shell));
        let bonuses = state.bonuses.iter().map(|bonus| self.crate_at(bonus.position));
        let mut all = hulls.iter().chain(self.obstacle()).copied().chain(shells).chain(bonuses);
        if !all.any(|other| block.overlaps(&other)) {
            let id = state.take_id();
            state.bonuses.push(Bonus { id, kind, position, life: self.config.bonuses.life });
        }
    }
}
