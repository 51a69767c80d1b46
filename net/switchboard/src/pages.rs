//! The server's pages: the game's own, with its link preview, and those for damaged links.

use bitstep_room::{RoomCode, ServerUrl, find_code};
use maud::html;
use percent_encoding::percent_decode_str;
use serde::Serialize;

/// An answer to a request.
#[derive(Serialize)]
pub struct Page {
    /// The HTTP status.
    pub status: u16,
    /// Names and values.
    pub headers: Vec<(&'static str, String)>,
    /// HTML, or nothing.
    pub body: String,
}

/// Answers a request for any path that is no file and no WebSocket.
///
/// `template` is the game's page, with `{root}` and `{preview}` to fill in. `server` is the address at
/// which the visitor reached us.
pub fn answer(template: &str, path: &str, query: Option<&str>, server: Option<&ServerUrl>) -> Page {
    let is_code = |text| RoomCode::parse(text).is_some();
    // The path is relative, since a proxy may serve the site under a prefix.
    let root = format!("./{}", "../".repeat(path.matches('/').count().saturating_sub(1)));
    let line = match Vec::from_iter(path.split('/').skip(1))[..] {
        [""] | ["determinism"] | ["determinism", ""] => {
            "Play a friend online. All they need is a link."
        }
        ["r", code] | ["r", code, ""] if is_code(code) => {
            "You are invited to a match. Open the link to take your seat."
        }
        ["r", _, "ping"] | ["rooms", "ping"] => return ping(),
        _ => return stray_link(path, query, &root),
    };
    page(200, template.replace("{root}", &root).replace("{preview}", &preview(line, server)))
}

/// A page's URL holds a room's code, which must not leak to a cache or to another site.
fn page(status: u16, body: String) -> Page {
    let headers = [
        ("content-type", "text/html; charset=utf-8"),
        ("cache-control", "no-store"),
        ("referrer-policy", "no-referrer"),
    ];
    Page { status, headers: headers.map(|(name, value)| (name, value.to_owned())).into(), body }
}

/// Lets a page tell this server from a tunnel's error page, which a failed WebSocket doesn't
/// reveal. The page may come from an earlier host name of the tunnel, so any origin is allowed.
fn ping() -> Page {
    let mut answer = page(204, String::new());
    answer.headers.push(("access-control-allow-origin", "*".to_owned()));
    answer
}

/// Redirects to the room if the path holds a complete code. Otherwise gives advice.
fn stray_link(path: &str, query: Option<&str>, root: &str) -> Page {
    let Some((_, code)) = find_code(&percent_decode_str(path).decode_utf8_lossy()) else {
        return page(404, include_str!("cut_link.html").replace("{root}", root));
    };
    let query = query.map(|query| format!("?{query}")).unwrap_or_default();
    let mut answer = page(307, String::new());
    answer.headers.push(("location", format!("{root}r/{code}{query}")));
    answer
}

/// The Open Graph tags, which chat apps show beside the page's title.
fn preview(line: &str, server: Option<&ServerUrl>) -> String {
    let tags = html! {
        meta property="og:type" content="website";
        meta property="og:description" content=(line);
        meta name="description" content=(line);
        // Chat apps need an absolute URL for the picture.
        @if let Some(server) = server {
            meta property="og:image" content={ (server) "/preview.png" };
            meta name="twitter:card" content="summary_large_image";
        }
    };
    tags.into_string()
}
