//! The link preview that chat apps show beside the page's title: a description and a picture.

use axum::http::{HeaderMap, Uri};
use bitstep_room::ServerUrl;
use maud::html;

pub const PICTURE: &[u8] = include_bytes!("preview.png");

/// The Open Graph tags of the page at `uri`.
pub fn tags(public_url: Option<&ServerUrl>, uri: &Uri, request: &HeaderMap) -> String {
    let line = if uri.path().starts_with("/r/") {
        "You are invited to a match. Open the link to take your seat."
    } else {
        "Play a friend online. All they need is a link."
    };
    // Chat apps need an absolute URL for the picture.
    let server = public_url.cloned().or_else(|| requested_server(request));
    let tags = html! {
        meta property="og:type" content="website";
        meta property="og:description" content=(line);
        meta name="description" content=(line);
        @if let Some(server) = server {
            meta property="og:image" content={ (server) "/preview.png" };
            meta name="twitter:card" content="summary_large_image";
        }
    };
    tags.into_string()
}

/// The server's URL as this visitor requested it. Behind a tunnel it may change.
fn requested_server(request: &HeaderMap) -> Option<ServerUrl> {
    // Each further proxy adds its own value after a comma.
    let first = |name: &str| request.get(name)?.to_str().ok()?.split(',').next();
    let scheme = first("x-forwarded-proto").unwrap_or("http");
    let host = first("x-forwarded-host").or(first("host"))?;
    format!("{scheme}://{host}").parse().ok()
}
