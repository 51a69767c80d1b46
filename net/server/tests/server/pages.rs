//! What a browser or a chat app gets from the server, for links as people send them.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use bitstep_server::ServerOptions;

use crate::server;

on_both! {
    a_decorated_link_is_sent_on_to_its_room,
    a_link_that_is_cut_anywhere_gets_a_page_that_says_what_to_do,
    a_chat_is_given_a_title_a_line_and_a_picture,
}

const CODE: &str = "0123456789abcdefghijklmn";

pub fn get(server: SocketAddr, path: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(server).expect("it listens");
    let headers = if headers.is_empty() { "Host: a.example\r\n" } else { headers };
    write!(stream, "GET {path} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n")
        .expect("it is open");
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).expect("an answer");
    String::from_utf8_lossy(&answer).into_owned()
}

fn a_decorated_link_is_sent_on_to_its_room(server: SocketAddr) {
    let endings = ["/x", "/x/y/", "%20", "%22", "%3E", "%E2%80%8B", "%E3%80%82", ").", "%FF"];
    let paths = endings.map(|ending| format!("/r/{CODE}{ending}"));
    let others = [format!("/R/{}", CODE.to_uppercase()), format!("//r/{CODE}")];
    for path in paths.iter().chain(&others) {
        let answer = get(server, &format!("{path}?watch"), "");
        let location = answer
            .lines()
            .find_map(|line| line.strip_prefix("location: ").or(line.strip_prefix("Location: ")));
        let asked = url::Url::parse(&format!("http://proxy/play{path}")).unwrap();
        let room = asked.join(location.expect(&answer)).unwrap();
        assert_eq!(room.as_str(), format!("http://proxy/play/r/{CODE}?watch"), "{path}");
    }
}

fn a_link_that_is_cut_anywhere_gets_a_page_that_says_what_to_do(server: SocketAddr) {
    let whole = format!("/r/{CODE}");
    for length in 2..whole.len() {
        let answer = get(server, &whole[..length], "");
        assert!(answer.starts_with("HTTP/1.1 404") && answer.contains("send it again"), "{answer}");
    }
    assert!(get(server, &whole, "").starts_with("HTTP/1.1 200"));
}

fn a_chat_is_given_a_title_a_line_and_a_picture(server: SocketAddr) {
    let page =
        get(server, &format!("/r/{CODE}"), "Host: a.example\r\nX-Forwarded-Proto: https\r\n");
    for tag in [
        r#"og:title" content="A game room""#,
        r#"og:description" content="You are invited"#,
        r#"og:image" content="https://a.example/preview.png""#,
    ] {
        assert!(page.contains(tag), "{page}");
    }
    assert!(get(server, "/preview.png", "").contains("\r\n\r\n\u{fffd}PNG"));

    let page = get(server, "/", "Host: a\"onload=x.example/\"><b>\r\n");
    assert!(!page.contains("\"onload") && !page.contains("\"><b"), "{page}");
}

#[test]
fn behind_a_proxy_the_picture_is_at_the_public_address() {
    let mut options = ServerOptions::default();
    options.public_url = Some("https://example.org/play".parse().unwrap());
    let server = server(options);
    let page = get(server.address(), "/", "Host: upstream\r\n");
    assert!(page.contains("https://example.org/play/preview.png"), "{page}");
}
