//! What the viewer's buttons and keys do.

use crate::clip::Format;
use crate::view::KeyCode;

/// How far Page Up and Page Down go.
const LEAP_SECONDS: f64 = 5.0;

/// Frames are those of the viewer's shared clock.
#[derive(Clone, Copy)]
pub enum Action {
    PlayOrPause,
    Step(i32),
    Seek(f64),
    /// Jumps by this many seconds.
    Leap(f64),
    Faster(i32),
    NextHighlight,
    PreviousHighlight,
    /// Plays the highlight at this frame, from a little before it.
    ShowHighlight(u32),
    Fields,
    Search,
    /// Goes to the next frame in which the chosen field has another value.
    NextChange,
    Ghost,

    OpenCard(CardKind),
    CloseCard,
    /// Selects the other replay of a comparison.
    SwitchReplay,
    TakeOver(u8),
    Share,
    Compare,
    Leave,

    /// Selects the frames around this frame for a clip.
    ClipAround(u32),
    /// Moves one end of the clip by this many seconds, or to the current frame for `None`.
    MoveClipEnd(End, Option<i32>),
    MakeClip(Format),
}

#[derive(Clone, Copy)]
pub enum CardKind {
    More,
    /// A page of the list, counted from 0.
    Highlights(usize),
    TakeOver,
    Clip,
}

#[derive(Clone, Copy)]
pub enum End {
    First,
    Last,
}

impl Action {
    pub fn of_key(key: KeyCode) -> Option<Self> {
        Some(match key {
            KeyCode::Space | KeyCode::Enter => Self::PlayOrPause,
            KeyCode::Left => Self::Step(-1),
            KeyCode::Right => Self::Step(1),
            KeyCode::Down => Self::Faster(-1),
            KeyCode::Up => Self::Faster(1),
            KeyCode::PageUp => Self::Leap(-LEAP_SECONDS),
            KeyCode::PageDown => Self::Leap(LEAP_SECONDS),
            KeyCode::Home => Self::Seek(0.0),
            KeyCode::End => Self::Seek(f64::INFINITY),
            KeyCode::N => Self::NextHighlight,
            KeyCode::B => Self::PreviousHighlight,
            KeyCode::H => Self::OpenCard(CardKind::Highlights(0)),
            KeyCode::C => Self::OpenCard(CardKind::Clip),
            KeyCode::F => Self::Fields,
            KeyCode::S => Self::Search,
            KeyCode::J => Self::NextChange,
            KeyCode::G => Self::Ghost,
            KeyCode::Escape => Self::OpenCard(CardKind::More),
            KeyCode::Back => Self::Leave,
            _ => return None,
        })
    }
}
