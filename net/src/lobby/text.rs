//! Text from another machine, made safe to show.

use bitstep_core::text::is_unsafe;

// In characters.
const NAME_LIMIT: usize = 32;
const BUILD_LIMIT: usize = 64;

/// The text without its unsafe characters, and with at most `limit` of the others.
pub fn clean(text: &str, limit: usize) -> String {
    text.trim().chars().filter(|letter| !is_unsafe(*letter)).take(limit).collect()
}

pub fn clean_name(name: &str) -> String {
    clean(name, NAME_LIMIT)
}

pub fn clean_build(build: &str) -> String {
    clean(build, BUILD_LIMIT)
}
