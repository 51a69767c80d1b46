//! Breaking text into lines.

use unicode_linebreak::linebreaks;

/// From one line to the next, as a multiple of the text's size.
const LINE_SPACING: f32 = 1.3;

/// A text that has been fitted to a width.
pub struct Paragraph<'a> {
    pub lines: Vec<&'a str>,
    pub size: f32,
}

impl Paragraph<'_> {
    pub fn line_height(&self) -> f32 {
        LINE_SPACING * self.size
    }

    pub fn height(&self) -> f32 {
        self.line_height() * self.lines.len() as f32
    }
}

/// Breaks a text into lines that pass `fits`: where Unicode allows a break, or inside a word that is
/// too long.
pub fn wrap(text: &str, fits: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut lines = Vec::new();
    for given_line in text.lines() {
        let mut rest = given_line.trim();
        while !rest.is_empty() {
            let end = if fits(rest) { rest.len() } else { end_of_first_line(rest, &fits) };
            let (line, after) = rest.split_at(end);
            lines.push(line);
            rest = after.trim_start();
        }
    }
    lines
}

/// The byte offset at which the first line ends. A line has at least one character, even if that does
/// not fit.
fn end_of_first_line(text: &str, fits: impl Fn(&str) -> bool) -> usize {
    let letter_ends: Vec<_> =
        text.char_indices().map(|(at, letter)| at + letter.len_utf8()).collect();
    let letters_that_fit = letter_ends.partition_point(|&end| fits(&text[..end]));
    let end = letter_ends[letters_that_fit.saturating_sub(1)];
    // Unicode also allows a break after `-` and `/`, which would split a flag or a short link.
    let is_wanted = |before: &&str| !before.ends_with(|last: char| last.is_ascii_graphic());
    // A space at the end of a line need not fit.
    let breaks =
        linebreaks(text).map(|(at, _)| &text[..at]).filter(is_wanted).map(|it| it.trim_end().len());
    breaks.take_while(|at| *at <= end).last().unwrap_or(end)
}

#[test]
fn lines_break_between_words_where_they_can() {
    let lines = wrap("Юля is in http://a.example/r", |line| line.chars().count() <= 6);
    assert_eq!(lines, ["Юля is", "in", "http:/", "/a.exa", "mple/r"]);
    assert_eq!(wrap("Hi 小明さくら。", |line| line.chars().count() <= 8), ["Hi 小明さく", "ら。"]);
    assert_eq!(wrap("use --watch", |line| line.len() <= 8), ["use", "--watch"]);
    assert_eq!(wrap("ab", |_| false), ["a", "b"]);
    assert_eq!(wrap("a\nb c", |_| true), ["a", "b c"]);
}
