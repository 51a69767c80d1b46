//! How a returning peer uses its own recording, and how a match resumes when every member has restarted.

use std::cmp::Reverse;

use super::Mesh;
use super::phase::{Ended, Phase};
use crate::contact::Contact;
use crate::outcome::Outcome;
use crate::packet::Holding;
use crate::recorded::{OwnRecording, RecordedFrames, SessionNotes};

impl Mesh {
    pub fn recall(&mut self, notes: Option<SessionNotes>, recorded: Vec<RecordedFrames>) {
        if !self.is_returning() {
            return;
        }
        if let Some(notes) = notes {
            self.group.recall(&notes);
            self.notes = notes;
        }
        if !recorded.is_empty() {
            let recording = OwnRecording::new(recorded, &self.notes);
            self.catch_up.use_recording(recording, self.log.settled());
        }
    }

    pub fn poll_notes(&mut self) -> Option<SessionNotes> {
        std::mem::take(&mut self.has_new_notes).then(|| self.notes.clone())
    }

    pub(super) fn note_members(&mut self) {
        self.notes.membership = self.group.membership.clone();
        self.notes.quitters = self.group.quitters;
        self.notes.dropped_out = self.group.dropped_out;
        self.has_new_notes = true;
    }

    /// Whether this peer is returning, and no member remembers the match.
    pub(super) fn has_nobody_to_ask(&self) -> bool {
        let has_forgotten =
            |contact: &Contact| contact.heard_at().is_some() && !contact.has_history;
        self.is_returning() && self.other_contacts().all(has_forgotten)
    }

    /// Whether the recordings are enough to resume from. They are not if a peer is missing, since
    /// it may have recorded more, or finished the match.
    pub(super) fn can_resume_from_recordings(&self) -> bool {
        self.group.has_lost_nobody() && self.holdings().any(|(_, holding)| holding.has_recording)
    }

    /// If this peer has the most frames, it plays them and then acts as a peer that remembers the
    /// match. The others fetch what they lack from it.
    pub(super) fn resume_if_furthest(&mut self) {
        let furthest =
            self.holdings().max_by_key(|(peer, holding)| (holding.last_frame, Reverse(*peer)));
        if !self.group.are_all_returning()
            || furthest.is_none_or(|(peer, _)| peer != self.config.me)
        {
            return;
        }
        self.fall_back_on_recording();
        if !self.catch_up.has_unplayed() {
            self.group.resume_at(self.log.settled().frame());
            self.group.hear(self.config.me, self.group.my_frozen_frame());
            self.send_at_next_update();
        }
    }

    pub(super) fn fall_back_on_recording(&mut self) {
        if let Some(snapshot) =
            self.catch_up.fall_back_on_recording(self.config.me, self.log.settled())
        {
            self.log.skip_to(snapshot, self.catch_up.recording());
        }
    }

    /// A peer that has rejoined too late still plays its recording, so that its result is correct.
    pub(super) fn is_playing_out_recording(&self) -> bool {
        matches!(self.phase, Phase::Ended(Ended { outcome: Outcome::Lost, .. }))
            && self.catch_up.has_unplayed()
            && self.catch_up.recording().is_some()
    }

    fn holdings(&self) -> impl Iterator<Item = (u8, Holding)> {
        let theirs = self.group.others().iter().map(|peer| (peer, self.contact(peer).holding));
        theirs.chain([(self.config.me, self.catch_up.holding(self.log.settled()))])
    }
}
