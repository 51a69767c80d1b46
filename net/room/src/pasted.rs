//! Parses links pasted from chats and mail: in a sentence, wrapped, quoted or escaped.

use percent_encoding::percent_decode_str;
use url::{Position, Url};

use crate::RoomCode;

/// The separator between the server's address and the room's code.
const ROOM_MARK: &str = "/r/";

/// Parses a server's address, which may lack its scheme. Returns it with no trailing slash.
pub fn read_server(text: &str) -> Result<String, String> {
    read_address(text.trim_end_matches(is_decoration))
}

/// Like `read_server`, but keeps trailing punctuation.
fn read_address(text: &str) -> Result<String, String> {
    let text: String = text.chars().filter(|letter| !is_blank(*letter)).collect();
    let text = text.trim_start_matches(is_decoration);
    if text.is_empty() {
        return Err("it names no server".to_owned());
    }
    let with_scheme = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
    let url = parse_url(&with_scheme)?;
    let scheme = match url.scheme() {
        "http" | "ws" => "http",
        "https" | "wss" => "https",
        other => return Err(format!("it starts with {other}://")),
    };
    let host_and_port = &url[Position::BeforeHost..Position::AfterPort];
    Ok(format!("{scheme}://{host_and_port}{}", url.path().trim_end_matches('/')))
}

/// Parses a URL. Rejects a non-ASCII host first, because we build `url` without its Unicode tables.
pub fn parse_url(text: &str) -> Result<Url, String> {
    let (_, address) = text.split_once(':').unwrap_or_default();
    let host = address.trim_start_matches(['/', '\\']).split(['/', '?', '#']).next();
    if !percent_decode_str(host.unwrap_or_default()).all(|byte| byte.is_ascii()) {
        return Err("its host's name has letters that are not ASCII".to_owned());
    }
    Url::parse(text).map_err(|error| error.to_string())
}

/// Finds an invite in a text, and returns its server's address and its code.
pub fn read_invite(text: &str) -> Result<(String, RoomCode), String> {
    // A mail filter's link holds the real one, escaped.
    let unescaped = percent_decode_str(text).decode_utf8_lossy();
    let Some((before, code)) = find_code(text).or_else(|| find_code(&unescaped)) else {
        return Err(why_no_invite(text));
    };
    Ok((read_address(last_link(before))?, code))
}

/// Finds the last `/r/CODE` in a text. Returns the text before it, and the code.
pub fn find_code(text: &str) -> Option<(&str, RoomCode)> {
    // A line may have been wrapped anywhere, so blanks are skipped.
    let (places, letters): (Vec<usize>, Vec<char>) =
        text.char_indices().filter(|(_, letter)| !is_blank(*letter)).unzip();
    let mut windows = letters.windows(ROOM_MARK.len() + RoomCode::LETTERS).zip(places).rev();
    windows.find_map(|(window, place)| {
        let candidate = String::from_iter(window).to_ascii_lowercase();
        let code = RoomCode::parse(candidate.strip_prefix(ROOM_MARK)?)?;
        Some((&text[..place], code))
    })
}

/// The link at the end of a text: from its scheme on, or else the last word.
fn last_link(text: &str) -> &str {
    let Some(scheme_end) = text.rfind("://") else {
        let last_word = text.split_whitespace().next_back().unwrap_or_default();
        return last_word.rsplit(['(', '<', '"']).next().unwrap_or_default();
    };
    let before = text[..scheme_end].to_ascii_lowercase();
    let known = ["https", "http", "wss", "ws"].into_iter().find(|scheme| before.ends_with(scheme));
    let start = match known {
        Some(scheme) => scheme_end - scheme.len(),
        None => before.trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).len(),
    };
    &text[start..]
}

fn why_no_invite(text: &str) -> String {
    match text.to_ascii_lowercase().rfind(ROOM_MARK) {
        Some(mark) => match read_address(last_link(&text[..mark])) {
            Ok(_) => "its code is cut short or mistyped".to_owned(),
            Err(cause) => cause,
        },
        None if text.chars().all(is_blank) => "it is empty".to_owned(),
        None => "it has no room code".to_owned(),
    }
}

/// Whether a character may be punctuation around a link. Square brackets belong to an IPv6 address.
fn is_decoration(letter: char) -> bool {
    !letter.is_ascii_alphanumeric() && !"[]".contains(letter)
}

/// White space, and the invisible marks that chats put into long words and around links.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}
