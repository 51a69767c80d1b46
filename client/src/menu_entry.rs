//! What a program adds to its menu, or leaves out.

/// An entry that the menu has unless the program leaves it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MenuItem {
    /// Two or more players at one screen.
    PlayersHere,
    /// Hosting a room, and joining one.
    Friends,
    /// Public rooms.
    Strangers,
    /// The library of replays.
    Replays,
    /// The settings.
    Settings,
}

/// An entry of the program's own.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum MenuEntry {
    /// Opens a card with this text, which has a paragraph on each line.
    Text(&'static str),
    /// Calls this function.
    Call(fn()),
}
