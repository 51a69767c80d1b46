//! Text from another machine, made safe to show.

use bitstep_core::text::is_unsafe;

// In characters.
const NAME_LIMIT: usize = 32;
const BUILD_LIMIT: usize = 64;

/// The replacement for a name with no visible characters.
const NO_NAME: &str = "Guest";

/// Removes unsafe characters, and keeps at most `limit` of the others.
pub fn clean(text: &str, limit: usize) -> String {
    text.trim().chars().filter(|letter| !is_unsafe(*letter)).take(limit).collect()
}

/// Makes a name visible, and strips the invisible characters by which it could differ from another.
pub fn clean_name(name: &str) -> String {
    let visible: String =
        name.chars().filter(|letter| !is_unsafe(*letter) && !is_invisible(*letter)).collect();
    let words = visible.split_whitespace().collect::<Vec<_>>().join(" ");
    let name =
        clean(words.trim_start_matches(|letter| letter == ' ' || is_joiner(letter)), NAME_LIMIT);
    if name.is_empty() { NO_NAME.to_owned() } else { name.trim_end().to_owned() }
}

pub fn clean_build(build: &str) -> String {
    clean(build, BUILD_LIMIT)
}

/// Appends a number to each clean name that equals an earlier one, as in `Ann (2)`.
pub fn tell_apart(names: &mut [String]) {
    let key = |name: &str| name.replace(is_joiner, "").to_lowercase();
    let mut taken = std::collections::BTreeSet::new();
    for name in names {
        let plain = name.clone();
        let mut number = 1;
        while !taken.insert(key(name)) {
            number += 1;
            let suffix = format!(" ({number})");
            *name = clean(&plain, NAME_LIMIT - suffix.len()).trim_end().to_owned() + &suffix;
        }
    }
}

/// Soft hyphens, direction marks, zero-width spaces, and the fillers of Hangul and Braille.
fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{ad}'
            | '\u{34f}'
            | '\u{61c}'
            | '\u{115f}'
            | '\u{1160}'
            | '\u{17b4}'
            | '\u{17b5}'
            | '\u{180e}'
            | '\u{200b}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}'
    )
}

/// Characters that shape their neighbours, as in emoji and Persian, and are invisible on their own.
fn is_joiner(letter: char) -> bool {
    matches!(letter, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e01ef}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_can_always_be_seen() {
        for blank in ["", " ", "\u{200b}", "\u{3164} \u{3164}", "\u{200d}\u{fe0f}", "\u{202e}"] {
            assert_eq!(clean_name(blank), "Guest", "{blank:?}");
        }
        assert_eq!(clean_name(" A\u{202e}n\u{200b}n   Lee\n"), "Ann Lee");
        for name in ["小明", "민수", "سارة", "👩\u{200d}🚀"] {
            assert_eq!(clean_name(name), name);
        }
    }

    #[test]
    fn equal_names_get_numbers_that_survive_cleaning() {
        let long = "W".repeat(32);
        let mut names = ["ai", "AI", "ai (2)", "ai", &long, &long].map(str::to_owned);
        tell_apart(&mut names);
        assert_eq!(names[..4], ["ai", "AI (2)", "ai (2) (2)", "ai (3)"]);
        assert_eq!(clean_name(&names[5]), "W".repeat(28) + " (2)");
    }
}
