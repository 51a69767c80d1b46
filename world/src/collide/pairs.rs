//! The pairs of bodies whose loose boxes overlap. It is a cache, which follows the broad phase.

use crate::bounds::CoarseBounds;
use crate::broad_phase::{Among, BroadPhase, Change};
use crate::contact::pair;
use crate::proxy::Role;
use crate::tree::Found;

/// Past this many pairs none is kept, which bounds the memory when everything overlaps.
const MOST_PAIRS: usize = 1 << 20;
/// Near pairs are listed in batches of about this size, so that their data stays in the CPU's cache.
const PAIRS_AT_ONCE: usize = 1024;

#[derive(Default)]
pub struct Pairs {
    /// Sorted. It has every pair that can collide, and some whose boxes have parted.
    list: Vec<u32>,
    /// The length of `list` when those were last taken out.
    pruned_length: usize,
    /// Each body's loose box as of the last update.
    boxes: Vec<CoarseBounds>,
    is_crowded: bool,
    added: Vec<u32>,
    spare: Vec<u32>,
    found: Found,
}

impl Pairs {
    pub fn follow(&mut self, broad: &mut BroadPhase) {
        if std::mem::take(&mut self.is_crowded) {
            broad.movers.iter().for_each(|body| broad.changes.note(*body, Change::Renewed));
        }
        let mut changed = std::mem::take(&mut broad.changes.bodies);
        self.boxes.resize(broad.loose_boxes.len(), CoarseBounds::EMPTY);
        let mut is_any_renewed = false;
        for index in changed.iter().map(|body| usize::from(*body)) {
            if broad.changes.kinds[index] == Change::Renewed {
                self.boxes[index] = CoarseBounds::EMPTY;
                is_any_renewed = true;
            }
        }
        if is_any_renewed || self.list.len() > self.pruned_length + self.pruned_length / 8 + 16 {
            self.prune(broad);
        }
        self.added.clear();
        for &body in &changed {
            self.is_crowded |= self.list.len() + self.added.len() > MOST_PAIRS;
            if !self.is_crowded {
                self.add_new_pairs(broad, body);
            }
        }
        self.merge();
        for index in changed.drain(..).map(usize::from) {
            self.boxes[index] = broad.loose_boxes[index];
            broad.changes.kinds[index] = Change::None;
        }
        broad.changes.bodies = changed;
    }

    /// Sets `near` to the next batch of pairs whose tight boxes overlap, sorted. `done` starts at 0.
    /// Returns `false` after the last batch.
    pub fn next_batch(&self, broad: &BroadPhase, done: &mut usize, near: &mut Vec<u32>) -> bool {
        if self.is_crowded {
            let Some(&b) = broad.movers.get(*done) else { return false };
            *done += 1;
            let found = broad.find(Among::All, &broad.proxy(b).bounds.to_fine());
            let pairs = found.into_iter().filter_map(|a| pair_of(broad, a, b));
            near.clear();
            near.extend(pairs.filter(|it| it >> 16 == u32::from(b)));
            return true;
        }
        let batch = &self.list[*done..self.list.len().min(*done + PAIRS_AT_ONCE)];
        *done += batch.len();
        keep_if(batch, near, |[b, a]| broad.proxies[a].bounds.overlaps(&broad.proxies[b].bounds));
        !batch.is_empty()
    }

    fn prune(&mut self, broad: &BroadPhase) {
        let is_kept = |[b, a]: [usize; 2]| {
            let is_renewed = |body: usize| broad.changes.kinds[body] == Change::Renewed;
            self.boxes[a].overlaps(&self.boxes[b]) & !is_renewed(a) & !is_renewed(b)
        };
        keep_if(&self.list, &mut self.spare, is_kept);
        std::mem::swap(&mut self.list, &mut self.spare);
        self.pruned_length = self.list.len();
    }

    fn add_new_pairs(&mut self, broad: &BroadPhase, body: u16) {
        let index = usize::from(body);
        if broad.traits[index].filter.mask == 0 || broad.proxies[index].role == Role::Absent {
            return;
        }
        let among =
            if broad.proxies[index].role == Role::Awake { Among::All } else { Among::NotStatic };
        self.found.clear();
        broad.find_loosely(among, &broad.loose_boxes[index], &mut self.found);
        // Most were neighbours already. A branch for each would be slow.
        let (found, mut count) = (self.found.as_mut_slice(), 0);
        for place in 0..found.len() {
            found[count] = found[place];
            count +=
                usize::from(!self.boxes[usize::from(found[place])].overlaps(&self.boxes[index]));
        }
        self.added.extend(found[..count].iter().filter_map(|other| pair_of(broad, *other, body)));
    }

    fn merge(&mut self) {
        if self.is_crowded {
            self.list.clear();
        }
        if self.is_crowded || self.added.is_empty() {
            return;
        }
        self.added.sort_unstable();
        self.added.dedup();
        self.spare.clear();
        let mut rest = &self.list[..];
        for &new in &self.added {
            let (before, after) = rest.split_at(rest.partition_point(|old| *old < new));
            self.spare.extend_from_slice(before);
            self.spare.push(new);
            rest = after.strip_prefix(&[new]).unwrap_or(after);
        }
        self.spare.extend_from_slice(rest);
        std::mem::swap(&mut self.list, &mut self.spare);
    }
}

/// The pair as contacts are sorted; `None` if the bodies cannot have a contact.
#[inline]
fn pair_of(broad: &BroadPhase, one: u16, other: u16) -> Option<u32> {
    let (low, high) = (one.min(other), one.max(other));
    let is_awake = |body: u16| broad.proxy(body).role == Role::Awake;
    let (b, a) = if is_awake(low) { (low, high) } else { (high, low) };
    let can_collide = a != b
        && is_awake(b)
        && broad.traits_of(a).filter.meets(broad.traits_of(b).filter)
        && !broad.joints.are_joined(a, b);
    can_collide.then_some(pair(b, a))
}

/// Sets `kept` to the pairs whose `[B, A]` pass the test, with no branch on it.
#[inline]
fn keep_if(pairs: &[u32], kept: &mut Vec<u32>, is_kept: impl Fn([usize; 2]) -> bool) {
    kept.resize(pairs.len(), 0);
    let (places, mut count) = (kept.as_mut_slice(), 0);
    for &pair in pairs {
        places[count] = pair;
        count += usize::from(is_kept([(pair >> 16) as usize, (pair & 0xffff) as usize]));
    }
    kept.truncate(count);
}
