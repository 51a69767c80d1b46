//! Our games, through the parts of the framework that know none of them.

mod pinned_matches;
mod replay_size;
