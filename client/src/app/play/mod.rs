//! The page of a match: the game's view, a bar under it, and a card between matches.

mod acting;
mod action;
mod buttons;
mod cards;
mod chat;
mod countdown;
mod fanfare;
mod footer;
mod hold_up;
mod invite;
mod lobby;
mod page;
mod pause;
mod people;
mod result;
mod rules;
mod side;
mod situation;
mod teams;
mod telling;
mod trouble;

pub use self::page::MatchPage;
