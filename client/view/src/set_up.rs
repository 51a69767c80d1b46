//! The screen on which a player edits the start of a match.

/// Describes a game's set-up screen, for [`View::SET_UP`](crate::View::SET_UP).
pub struct SetUpScreen<G> {
    pub(crate) help: &'static str,
    pub(crate) typing: Option<Typing<G>>,
}

pub(crate) struct Typing<G> {
    pub help: &'static str,
    pub write_config: fn(&G) -> String,
}

impl<G> SetUpScreen<G> {
    /// `help` tells the player what clicking and dragging do.
    pub const fn new(help: &'static str) -> Self {
        Self { help, typing: None }
    }

    /// Adds a button that edits the start as a line of text. `help` explains the syntax, `write_config`
    /// makes the line, and [`View::read_config`](crate::View::read_config) parses it.
    pub const fn with_typing(self, help: &'static str, write_config: fn(&G) -> String) -> Self {
        Self { help: self.help, typing: Some(Typing { help, write_config }) }
    }
}
