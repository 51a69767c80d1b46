//! Finds the contacts of the bodies that are awake.
//!
//! The work is done in passes over a batch of near pairs, since a branch for each pair would be slow.

mod by_parts;
mod in_lanes;
mod link;
mod old;
mod pairs;
mod seams;
mod survey;

use std::ops::Range;

pub use self::by_parts::for_near_parts;
pub use self::link::{Link, Present, Slots};
use self::old::OldContacts;
use self::pairs::Pairs;
use self::survey::PairLanes;
use crate::broad_phase::BroadPhase;
use crate::constants::{MOST_CONTACTS, MOST_CONTACTS_OF_A_PAIR};
use crate::contact::{Contact, HAS_BEGUN};
use crate::proxy::{Role, share_of_a};
use crate::simd::{MOST_LANES, Simd, set_bits, with_simd};
use crate::state::State;

#[derive(Default)]
pub struct Collisions {
    pub contacts: Vec<Contact>,
    /// One for each contact.
    pub links: Vec<Link>,
    pub slots: Vec<Slots>,
    /// The indices of the contacts that have not begun, or are new and not yet closed.
    pub open: Vec<u32>,
    /// The pairs `[A, B]` whose contact had begun and is now gone.
    pub ended: Vec<[u16; 2]>,
    /// Sleeping bodies that were touched. If there are any, wake them and repeat the search.
    pub disturbed: Vec<u16>,
    /// The pairs that reached [`MOST_CONTACTS_OF_A_PAIR`].
    pub full_pairs: Vec<[u16; 2]>,
    /// The awake bodies that may be deep in a static one, sorted.
    pub near_statics: Vec<u16>,

    pairs: Pairs,
    old: OldContacts,
    batch: Batch,
}

/// A batch of near pairs.
#[derive(Default)]
struct Batch {
    pairs: Vec<u32>,
    /// For each pair: the index of its first old contact if it has one, or else of any.
    firsts: Vec<u32>,
    links: Vec<Link>,
    sources: Vec<Source>,
    /// The contacts that have been found anew.
    fresh: Vec<Contact>,
    /// Indices into `pairs`.
    for_lanes: Vec<u32>,
    for_parts: Vec<u32>,
    touching: Vec<u32>,
}

/// Where a pair's contacts are: among the old, or in [`Batch::fresh`].
#[derive(Clone, Copy, Default)]
struct Source {
    start: u32,
    count: u16,
    is_fresh: bool,
}

impl Collisions {
    /// Finds this step's contacts, from those of the last step in `state`.
    pub fn find(&mut self, state: &State, broad: &mut BroadPhase) {
        self.pairs.follow(broad);
        self.open.clear();
        self.ended.clear();
        self.disturbed.clear();
        self.full_pairs.clear();
        self.near_statics.clear();
        let old = &state.contacts[..];
        self.old.index(old, state.bodies.len());

        let (mut done, mut length) = (0, 0);
        while length < MOST_CONTACTS
            && self.pairs.next_batch(broad, &mut done, &mut self.batch.pairs)
        {
            let count = self.batch.match_old(&self.old);
            let found = self.batch.find(state, broad, count, &mut self.near_statics);
            let end = (length + found).min(MOST_CONTACTS);
            self.set_length(end.max(self.contacts.len()).max(self.links.len()));
            self.add_batch(broad, old, length..end);
            length = end;
        }
        self.set_length(length);
        self.near_statics.dedup();
        let lost =
            self.old.lost().map(|index| &old[index]).filter(|contact| contact.has(HAS_BEGUN));
        self.ended.extend(lost.map(|contact| [contact.body_a, contact.body_b]));
    }

    /// The lists keep their old items, which saves clearing them.
    fn set_length(&mut self, length: usize) {
        self.contacts.resize(length, Contact::default());
        self.links.resize(length, Link::default());
        self.slots.resize(length, Slots::default());
    }

    /// Writes the batch's contacts to these places, in order.
    fn add_batch(&mut self, broad: &BroadPhase, old: &[Contact], places: Range<usize>) {
        let Batch { pairs, firsts, links, sources, fresh, touching, .. } = &self.batch;
        let (firsts, links, sources) =
            (&firsts[..pairs.len()], &links[..pairs.len()], &sources[..pairs.len()]);
        let (proxies, origins) = (&broad.proxies[..], [old, &fresh[..]]);
        let end = places.end;
        let (contacts, all_links, all_slots) =
            (&mut self.contacts[..end], &mut self.links[..end], &mut self.slots[..end]);
        let (mut place, mut open_count) = (places.start, self.open.len());
        self.open.resize(open_count + places.len(), 0);
        let open = &mut self.open[..];
        for index in touching.iter().map(|index| *index as usize) {
            let (pair, source) = (pairs[index], sources[index]);
            let (b, a) = ((pair >> 16) as u16, pair as u16);
            let (proxy_a, proxy_b) = (&proxies[usize::from(a)], &proxies[usize::from(b)]);
            let count = usize::from(source.count).min(end - place);
            if count == 0 {
                break;
            } else if proxy_a.role == Role::Asleep {
                self.disturbed.push(a);
            } else if count == MOST_CONTACTS_OF_A_PAIR {
                self.full_pairs.push([a, b]);
            }
            self.old.keep(firsts[index], pair);

            let share_a = share_of_a(proxy_a.mass, proxy_b.mass) as i32;
            let dynamic_a = if proxy_a.mass == 0 { 0 } else { proxy_a.slot };
            let slots =
                Slots { moving: [proxy_a.slot, proxy_b.slot], dynamic: [dynamic_a, proxy_b.slot] };
            for contact in &origins[usize::from(source.is_fresh)][source.start as usize..][..count]
            {
                let is_gap = source.is_fresh & (contact.points[0].separation > 0);
                open[open_count] = place as u32;
                open_count += usize::from(!contact.has(HAS_BEGUN) | is_gap);
                contacts[place] = *contact;
                all_links[place] = links[index];
                all_links[place].share_a = share_a;
                all_slots[place] = slots;
                place += 1;
            }
        }
        self.open.truncate(open_count);
    }
}

impl Batch {
    /// Finds each pair's old contacts, pads the lists to fill the lanes, and returns their length
    /// before that.
    fn match_old(&mut self, old: &OldContacts) -> usize {
        let count = self.pairs.len();
        let padded = count.next_multiple_of(MOST_LANES);
        self.firsts.clear();
        self.firsts.extend(self.pairs.iter().map(|pair| old.first_of(*pair)));
        self.firsts.resize(padded, 0);
        self.pairs.resize(padded, self.pairs.last().copied().unwrap_or(0));
        self.links.resize(padded, Link::default());
        self.sources.resize(padded, Source::default());
        count
    }

    /// Returns the number of contacts.
    fn find(
        &mut self,
        state: &State,
        broad: &BroadPhase,
        count: usize,
        near_statics: &mut Vec<u16>,
    ) -> usize {
        // Lanes read an old contact even if there is none. No pair has these bodies.
        let none = [Contact::default()];
        let old = if state.contacts.is_empty() { &none } else { &state.contacts[..] };
        with_simd!(broad.instructions, |simd| self.survey(simd, broad, old, count, near_statics));
        self.fresh.clear();
        self.find_by_parts(state, broad, old);
        with_simd!(broad.instructions, |simd| self.find_in_lanes(simd, broad, old));

        self.touching.resize(count, 0);
        let (touching, mut length) = (&mut self.touching[..], 0);
        for (index, source) in (0..).zip(&self.sources[..count]) {
            touching[length] = index;
            length += usize::from(source.count > 0);
        }
        self.touching.truncate(length);
        self.sources[..count].iter().map(|source| usize::from(source.count)).sum()
    }

    #[inline(always)]
    fn survey<S: Simd>(
        &mut self,
        simd: S,
        broad: &BroadPhase,
        old: &[Contact],
        count: usize,
        near_statics: &mut Vec<u16>,
    ) {
        self.for_lanes.clear();
        self.for_parts.clear();
        for first in (0..count).step_by(S::LANES) {
            let pairs = &self.pairs[first..][..S::LANES];
            let firsts = &self.firsts[first..][..S::LANES];
            let verdicts =
                PairLanes { broad, pairs, firsts, old }.survey(simd, &mut self.links[first..]);
            let sources = &mut self.sources[first..][..S::LANES];
            for (lane, source) in sources.iter_mut().enumerate() {
                let count = (verdicts.keeps_one >> lane & 1) as u16;
                *source = Source { start: firsts[lane], count, is_fresh: false };
            }
            let used = (1 << (count - first).min(S::LANES)) - 1;
            for lane in set_bits(verdicts.keeps_all & used) {
                let count = contacts_of(pairs[lane], &old[firsts[lane] as usize..]).len();
                sources[lane].count = count.min(MOST_CONTACTS_OF_A_PAIR) as u16;
            }
            for lane in set_bits(verdicts.needs_lanes & used) {
                self.for_lanes.push((first + lane) as u32);
            }
            for lane in set_bits(verdicts.needs_parts & used) {
                self.for_parts.push((first + lane) as u32);
            }
            for lane in set_bits(verdicts.is_near_static & used) {
                near_statics.push((pairs[lane] >> 16) as u16);
            }
        }
    }

    fn find_by_parts(&mut self, state: &State, broad: &BroadPhase, old: &[Contact]) {
        for index in self.for_parts.iter().map(|index| *index as usize) {
            let (pair, start) = (self.pairs[index], self.fresh.len());
            if start >= MOST_CONTACTS {
                return;
            }
            let before = contacts_of(pair, &old[self.firsts[index] as usize..]);
            by_parts::collide(
                state,
                broad,
                [pair as u16, (pair >> 16) as u16],
                before,
                &mut self.fresh,
            );
            let count = (self.fresh.len() - start) as u16;
            self.sources[index] = Source { start: start as u32, count, is_fresh: true };
        }
    }

    #[inline(always)]
    fn find_in_lanes<S: Simd>(&mut self, simd: S, broad: &BroadPhase, old: &[Contact]) {
        let base = self.fresh.len();
        self.fresh
            .resize(base + self.for_lanes.len().next_multiple_of(S::LANES), Contact::default());
        for (number, indices) in self.for_lanes.chunks(S::LANES).enumerate() {
            let (mut pairs, mut firsts) = ([0; MOST_LANES], [0; MOST_LANES]);
            for lane in 0..S::LANES {
                let index = indices[lane.min(indices.len() - 1)] as usize;
                (pairs[lane], firsts[lane]) = (self.pairs[index], self.firsts[index]);
            }
            let start = base + number * S::LANES;
            let lanes = PairLanes { broad, pairs: &pairs, firsts: &firsts, old };
            let found = in_lanes::collide(simd, &lanes, &mut self.fresh[start..]);
            for (lane, &index) in indices.iter().enumerate() {
                let (start, count) = ((start + lane) as u32, (found >> lane & 1) as u16);
                self.sources[index as usize] = Source { start, count, is_fresh: true };
            }
        }
    }
}

/// The contacts at the start of the list that are of this pair.
#[inline]
fn contacts_of(pair: u32, contacts: &[Contact]) -> &[Contact] {
    &contacts[..contacts.iter().take_while(|contact| contact.pair() == pair).count()]
}
