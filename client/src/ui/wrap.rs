/// Breaks a text into lines that `fit`: between words, or inside one too long for a line, as a link is.
pub fn wrap(text: &str, fits: impl Fn(&str) -> bool) -> Vec<&str> {
    let (mut lines, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let ends: Vec<_> = rest.char_indices().map(|(at, letter)| at + letter.len_utf8()).collect();
        let most = ends[ends.partition_point(|&end| fits(&rest[..end])).saturating_sub(1)];
        let is_between_words = most == rest.len() || rest[most..].starts_with(' ');
        let end = rest[..most].rfind(' ').filter(|_| !is_between_words).unwrap_or(most);
        lines.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    lines
}

#[test]
fn lines_break_between_words_where_they_can() {
    let lines = wrap("Юля is in http://a.example/r", |line| line.chars().count() <= 6);
    assert_eq!(lines, ["Юля is", "in", "http:/", "/a.exa", "mple/r"]);
    assert_eq!(wrap("ab", |_| false), ["a", "b"]);
}
