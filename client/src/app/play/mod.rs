//! The page of a match: the game's view, a bar under it, and a card between matches.

mod action;
mod cards;
mod footer;
mod invite;
mod lobby;
mod page;
mod situation;

pub use self::page::MatchPage;
