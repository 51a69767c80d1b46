//! Invites and ICE servers, as people type and paste them.

use bitstep_room::{IceServer, Invite, Secret};

const CLEAN: &str = "http://example.org:7465/r/0123456789abcdefghijklmn";

#[test]
fn an_invite_works_however_it_is_pasted() {
    for pasted in [
        format!("\u{feff} {CLEAN}\r\n"),
        format!("<{CLEAN}>."),
        format!("“{CLEAN}/”"),
        format!("{CLEAN}?utm_source=chat#top"),
        CLEAN.to_uppercase(),
        CLEAN.replace("http://", ""),
        CLEAN.replace("9a", "9\n  a"),
        CLEAN.replace("/r/", "/\nr/").replace("example", "exam\u{200b}ple"),
        format!("Join me: {CLEAN} and see https://example.com/rules"),
        format!("see https://example.com/rules, then{CLEAN}。"),
        format!("Join me at {}!", CLEAN.replace("http://", "")),
        format!("[my room]({CLEAN})"),
        format!("<{CLEAN}|my room>"),
        format!("{CLEAN}%20"),
        format!("{CLEAN}%22%3E"),
        format!("{CLEAN}/x"),
        format!(
            "https://mail.example/go?to={}&id=1",
            CLEAN.replace(':', "%3A").replace('/', "%2F")
        ),
    ] {
        assert_eq!(pasted.parse::<Invite>().unwrap().to_string(), CLEAN, "{pasted:?}");
    }
}

#[test]
fn a_broken_invite_says_what_is_wrong() {
    for (text, cause) in [
        ("hello", "no room code"),
        (&CLEAN[..CLEAN.len() - 2], "cut short or mistyped"),
        ("ftp://example.org/r/x", "starts with ftp://"),
        ("", "it is empty"),
        (" \u{200b}\n", "it is empty"),
        (&CLEAN[CLEAN.find("/r/").unwrap()..], "it names no server"),
        ("http://Aé/r/x", "not ASCII"),
        ("http://A%C3%A9/r/x", "not ASCII"),
    ] {
        let error = text.parse::<Invite>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn new_invites_have_long_codes_that_differ_throughout() {
    let server = || "https://example.org/play/".parse().unwrap();
    let new = || Secret::random().unwrap().room().invite(server()).to_string();
    let [a, b] =
        [new(), new()].map(|it| it.strip_prefix("https://example.org/play/r/").unwrap().to_owned());
    assert_eq!(a.len(), 24);
    assert!(a.bytes().zip(b.bytes()).filter(|(a, b)| a != b).count() > 12);
}

#[test]
fn a_turn_server_needs_its_login() {
    assert!("stun:example.org:3478".parse::<IceServer>().is_ok());
    assert!("turn:me:secret@example.org:3478".parse::<IceServer>().is_ok());
    assert!("turn:example.org:3478".parse::<IceServer>().is_err());
    assert!("stun:Aé:3478".parse::<IceServer>().is_err());
    assert!("example.org".parse::<IceServer>().is_err());
}

proptest::proptest! {
    #[test]
    fn an_invite_is_found_in_any_message(before in "\\PC{0,40}", after in "\\PC{0,40}") {
        let invite: Invite = format!("{before} {CLEAN}{after}").parse().unwrap();
        proptest::prop_assert_eq!(invite.to_string(), CLEAN);
        // A text with no invite gives an error, and does not panic.
        let without = format!("{before}://{after}/r/");
        proptest::prop_assert!(without.parse::<Invite>().is_err());
    }
}
