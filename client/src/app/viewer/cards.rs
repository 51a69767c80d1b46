//! The cards that open over a replay.

use std::ops::RangeInclusive;

use super::action::{Action, CardKind, End};
use super::open_replay::{OpenReplay, cut_to_show};
use super::state::State;
use crate::app::shared::{SHARE_LABEL, warning_if_unkept};
use crate::clip::Format;
use crate::look::look;
use crate::platform;
use crate::ui::{Button, Card};
use crate::view::{KeyCode, theme};

const HIGHLIGHTS_A_PAGE: usize = 7;

/// The replay that the cards are about.
pub struct Subject<'a> {
    pub state: &'a State,
    /// The replay's index in a comparison.
    pub index: usize,
    /// The label of the button that leaves the viewer, if there is anywhere to go.
    pub way_out: Option<&'static str>,
}

impl Subject<'_> {
    pub fn card(&self, kind: CardKind) -> Card<Action> {
        match kind {
            CardKind::More => self.more(),
            CardKind::Highlights(page) => self.highlights(page),
            CardKind::TakeOver => self.take_over(),
            CardKind::Clip => self.clip(),
        }
    }

    /// The clip's range, in the replay's own frames.
    pub fn clip_frames(&self) -> RangeInclusive<u32> {
        let (first, last) = self.clip_on_shared_clock().into_inner();
        self.state.own_frame(self.replay(), first)..=self.state.own_frame(self.replay(), last)
    }

    /// The clip's range. It defaults to around the current frame, or around the end of a replay that
    /// has ended.
    pub fn clip_on_shared_clock(&self) -> RangeInclusive<u32> {
        let state = self.state;
        let last = state.shared_frame(self.replay(), self.replay().timeline().frames());
        let chosen = state.clip.clone().unwrap_or_else(|| {
            state.period().default_clip(state.frame().min(last), state.first_frame()..=last)
        });
        last.min(*chosen.start())..=last.min(*chosen.end())
    }

    fn replay(&self) -> &OpenReplay {
        &self.state.replays[self.index]
    }

    fn add_switch(&self, card: &mut Card<Action>) {
        if self.state.replays.len() > 1 {
            let label = format!("{}: {}", ["A", "B"][self.index], self.replay().title);
            card.buttons([Button::next(&label, Action::SwitchReplay)]);
        }
    }

    fn more(&self) -> Card<Action> {
        let open = |label, kind| Button::new(label, Action::OpenCard(kind));
        let replay = self.replay();
        let mut card = match &self.state.verdict {
            Some(verdict) => {
                let mut card = Card::new("Two replays");
                card.text(
                    &verdict.words,
                    if verdict.is_identical { look().good } else { look().warning },
                );
                card
            }
            None => Card::new(&replay.title),
        };
        self.add_switch(&mut card);
        let header = replay.timeline().header();
        let time = platform::local_time(&header.date).unwrap_or_default();
        let facts = format!(
            "Seed {}, recorded {time} by {} on {}",
            header.setup.seed, header.build, header.platform
        );
        card.text(cut_to_show(&facts), look().quiet);
        card.text(
            replay
                .digest
                .map(|digest| format!("Digest {digest}, of {} frames", replay.timeline().frames()))
                .unwrap_or_default(),
            look().text,
        );
        card.text(replay.note_on_part().unwrap_or_default(), look().quiet);
        card.text(replay.remark().unwrap_or_default(), look().warning);
        card.text(warning_if_unkept(&replay.name), look().warning);

        if self.way_out.is_some() {
            let is_over = replay.presented.current().standing().finished;
            let take_over = (!is_over).then(|| open("Take over from here", CardKind::TakeOver));
            card.buttons(
                take_over.into_iter().chain([Button::new("Compare with another", Action::Compare)]),
            );
        }
        card.buttons([
            open("Highlights", CardKind::Highlights(0)),
            open("Make a clip", CardKind::Clip),
        ]);
        let way_out = self.way_out.map(|label| Button::new(label, Action::Leave).key(KeyCode::Q));
        card.buttons([Button::new(SHARE_LABEL, Action::Share)].into_iter().chain(way_out));
        card.buttons([back().main()]);
        card
    }

    fn highlights(&self, page: usize) -> Card<Action> {
        let mut card = Card::new("Highlights");
        self.add_switch(&mut card);
        let replay = self.replay();
        let all = self.state.highlights_of(replay);
        let last_page = all.len().saturating_sub(1) / HIGHLIGHTS_A_PAGE;
        let page = page.min(last_page);
        for (frame, highlight) in all.iter().skip(page * HIGHLIGHTS_A_PAGE).take(HIGHLIGHTS_A_PAGE)
        {
            let what = replay.describe(*frame, highlight);
            let label = format!("{} {what}", replay.period.clock(*frame));
            let frame = self.state.shared_frame(replay, *frame);
            card.buttons([
                Button::new(label, Action::ShowHighlight(frame))
                    .coloured(replay.colour_of(highlight)),
                Button::new("Clip", Action::ClipAround(frame)).narrow(),
            ]);
        }
        if all.is_empty() {
            let is_whole = self.state.first_frame() == 0;
            card.text(
                if is_whole { "This match has none." } else { "This part has none." },
                look().quiet,
            );
        }
        if last_page > 0 {
            let turn = |label, page| {
                Button::new(label, Action::OpenCard(CardKind::Highlights(page))).repeating()
            };
            card.buttons([
                turn("Earlier", page.saturating_sub(1)),
                turn("Later", last_page.min(page + 1)),
            ]);
        }
        card.buttons([back()]);
        card
    }

    fn take_over(&self) -> Card<Action> {
        let replay = self.replay();
        let frame = replay.presented.current();
        let mut card = Card::new("Take over a seat");
        card.text(
            format!("You play on from frame {}, and the computer takes the others.", frame.frame()),
            look().quiet,
        );
        for (seat, name) in (0..).zip(&replay.names) {
            if !frame.has_gone(seat) && !(replay.kind.is_out)(frame, seat) {
                let label = format!("Seat {seat}: {name}");
                card.buttons([Button::new(label, Action::TakeOver(seat))
                    .coloured(theme::side(frame.teams(), seat))]);
            }
        }
        card.buttons([back()]);
        card
    }

    fn clip(&self) -> Card<Action> {
        let mut card = Card::new("Make a clip");
        self.add_switch(&mut card);
        let frames = self.clip_frames();
        for (label, end, frame) in
            [("From", End::First, frames.start()), ("To", End::Last, frames.end())]
        {
            let moved = |seconds| Action::MoveClipEnd(end, Some(seconds));
            card.stepper(label, self.replay().period.clock(*frame), moved(-1), moved(1));
        }
        card.buttons([
            Button::new("Start here", Action::MoveClipEnd(End::First, None)),
            Button::new("End here", Action::MoveClipEnd(End::Last, None)),
        ]);
        let here = self.state.period().clock(self.state.frame());
        card.text(
            format!("Here is {here}. The clip's ends stay while you move through the replay."),
            look().quiet,
        );
        card.buttons([
            Button::new("Save a GIF", Action::MakeClip(Format::Gif)).main(),
            Button::new("Save a video", Action::MakeClip(Format::Video)),
        ]);
        card.buttons([back()]);
        card
    }
}

pub fn making_clip(percent_done: u64) -> Card<Action> {
    let mut card = Card::new("Making the clip");
    card.text(format!("{percent_done}%"), look().text);
    card.buttons([Button::escape("Cancel", Action::OpenCard(CardKind::Clip))]);
    card
}

pub fn saved_clip(words: &str) -> Card<Action> {
    let mut card = Card::new("The clip is saved");
    card.text(words, look().text);
    card.buttons([back().main()]);
    card
}

fn back() -> Button<Action> {
    Button::escape("Back to the replay", Action::CloseCard)
}
