//! Who may pause the running match, and when a pause ends.

use std::collections::BTreeSet;
use std::time::Duration;

use bitstep_room::Member;

use super::HostLobby;
use super::describing::Names;
use crate::lobby::pause::{
    LONGEST_PAUSE, PAUSE_COUNTDOWN, PAUSE_LIMIT, PAUSES_EACH, Pause, SMALL_MATCH,
};
use crate::lobby::plan::Plan;

pub struct Paused {
    by: Option<Member>,
    /// The countdown begins once these members have all said so, or have left.
    awaited: BTreeSet<Member>,
    until: Duration,
}

impl Paused {
    fn new(by: Option<Member>, awaited: BTreeSet<Member>, now: Duration) -> Self {
        Self { by, awaited, until: now + LONGEST_PAUSE + PAUSE_COUNTDOWN }
    }

    /// Whether the countdown has yet to begin.
    pub fn is_held(&self, now: Duration) -> bool {
        self.until > now + PAUSE_COUNTDOWN
    }

    /// The pause in which the players of a resumed match load its frames.
    pub fn for_loading(plan: &Plan, now: Duration) -> Self {
        Self::new(None, plan.players().map(|(member, _)| member).collect(), now)
    }
}

impl HostLobby {
    pub(super) fn pauses_left(&self, member: Member) -> u8 {
        let Some(plan) = self.plan() else { return 0 };
        let is_player = || plan.players().any(|(player, _)| player == member);
        let may_pause =
            member == self.me || (plan.players().nth(SMALL_MATCH).is_none() && is_player());
        let pauses = &self.roster.pauses;
        let used = pauses.iter().filter(|by| **by == member).count() as u8;
        if may_pause && pauses.len() < PAUSE_LIMIT { PAUSES_EACH.saturating_sub(used) } else { 0 }
    }

    pub(super) fn on_pause(&mut self, member: Member, now: Duration) {
        let is_held = self.pause.as_ref().is_some_and(|pause| pause.is_held(now));
        if !is_held && self.pauses_left(member) > 0 {
            self.roster.pauses.push(member);
            self.roster.paused_by = Some(member);
            self.pause = Some(Paused::new(Some(member), [member].into(), now));
            self.announce_at_once();
        }
    }

    pub(super) fn on_go_on(&mut self, member: Member) {
        if let Some(pause) = &mut self.pause {
            pause.awaited.remove(&member);
        }
    }

    /// Begins a pause's countdown when nobody is awaited, and forgets a pause that is over.
    pub(super) fn follow_pause(&mut self, now: Duration) {
        if self.pause.as_ref().is_none_or(|pause| !pause.is_held(now))
            && let Some(member) = self.roster.paused_by.take()
            && self.pause.is_none()
            && self.plan().is_some()
        {
            // The host has come back to a match that it left in a pause.
            self.pause = Some(Paused::new(Some(member), [member].into(), now));
        }
        let is_adjourned = self.plan().is_some_and(|plan| plan.is_adjourned);
        let Some(pause) = self.pause.as_mut().filter(|_| !is_adjourned) else { return };
        let is_expected = |member: &Member| {
            self.roster
                .entry(*member)
                .is_some_and(|it| it.kept_until.is_none_or(|until| until > now))
        };
        pause.awaited.retain(is_expected);
        if pause.until <= now {
            self.pause = None;
            self.has_news = true;
        } else if pause.awaited.is_empty() && pause.is_held(now) {
            pause.until = now + PAUSE_COUNTDOWN;
            self.announce_at_once();
        }
    }

    pub(super) fn describe_pause(&self, names: &Names, now: Duration) -> Option<Pause> {
        let Paused { by, until, .. } = *self.pause.as_ref()?;
        let name = by.map(|member| names.of_member(member)).unwrap_or_default();
        Some(Pause { by, name, left: until.saturating_sub(now) })
    }
}
