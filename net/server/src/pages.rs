//! What a browser loads from the server.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, HeaderName, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use bitstep_room::{RoomCode, find_code};
use percent_encoding::percent_decode_str;

use crate::preview;
use crate::shared::Shared;
use crate::web_client::marked;

/// A page's URL holds a room's code, which must not leak to a cache or to another site.
const PAGE_HEADERS: [(HeaderName, &str); 2] =
    [(header::CACHE_CONTROL, "no-store"), (header::REFERRER_POLICY, "no-referrer")];

pub fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/", get(page))
        .route("/determinism", get(page))
        .route("/determinism/", get(page))
        .route("/r/{code}", get(invite_page))
        .route("/r/{code}/", get(invite_page))
        .route("/r/{code}/ping", get(ping))
        .route("/preview.png", get(preview_picture))
        .route("/service-worker.js", get(service_worker))
        .route("/app/{version}/{*path}", get(file))
        .fallback(stray_link)
}

async fn page(State(shared): State<Arc<Shared>>, uri: Uri, request: HeaderMap) -> Response {
    let template = match &shared.web {
        Some(web) => web.page().to_owned(),
        None => marked(include_str!("no_client.html"), shared.rooms.has_one_room()),
    };
    let preview = preview::tags(shared.public_url.as_ref(), &uri, &request);
    let page = template.replace("{root}", &path_to_root(&uri)).replace("{preview}", &preview);
    (PAGE_HEADERS, Html(page)).into_response()
}

async fn invite_page(shared: State<Arc<Shared>>, uri: Uri, request: HeaderMap) -> Response {
    let code = uri.path().trim_start_matches("/r/").trim_end_matches('/');
    match RoomCode::parse(code) {
        Some(_) => page(shared, uri, request).await,
        None => stray_link(uri).await,
    }
}

/// Redirects to the room if the path holds a complete code. Otherwise serves a page of advice.
async fn stray_link(uri: Uri) -> Response {
    let root = path_to_root(&uri);
    let path = percent_decode_str(uri.path()).decode_utf8_lossy();
    if let Some((_, code)) = find_code(&path) {
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let room = Redirect::temporary(&format!("{root}r/{code}{query}"));
        return (PAGE_HEADERS, room).into_response();
    }
    let page = include_str!("cut_link.html").replace("{root}", &root);
    (StatusCode::NOT_FOUND, PAGE_HEADERS, Html(page)).into_response()
}

/// The path is relative, since a proxy may serve the site under a prefix.
fn path_to_root(uri: &Uri) -> String {
    let depth = uri.path().matches('/').count().saturating_sub(1);
    format!("./{}", "../".repeat(depth))
}

/// Lets a page tell this server from a tunnel's error page, which a failed WebSocket doesn't
/// reveal. The page may come from an earlier host name of the tunnel, so any origin is allowed.
async fn ping() -> impl IntoResponse {
    let headers = [(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (header::CACHE_CONTROL, "no-store")];
    (StatusCode::NO_CONTENT, headers)
}

async fn preview_picture() -> impl IntoResponse {
    let headers =
        [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "public, max-age=86400")];
    (headers, preview::PICTURE)
}

/// Served at the root, since a service worker's scope is its own folder.
async fn service_worker(State(shared): State<Arc<Shared>>) -> Result<Response, StatusCode> {
    let web = shared.web.as_ref().ok_or(StatusCode::NOT_FOUND)?;
    let headers = [(header::CONTENT_TYPE, "text/javascript"), (header::CACHE_CONTROL, "no-cache")];
    Ok((headers, web.service_worker()).into_response())
}

/// A file of the web client. Its URL holds the version, so it can be cached for ever.
async fn file(
    State(shared): State<Arc<Shared>>,
    Path((version, path)): Path<(String, String)>,
    request: HeaderMap,
) -> Result<Response, StatusCode> {
    let web = shared.web.as_ref().filter(|web| web.version() == version);
    let file = web.and_then(|web| web.file(&path)).ok_or(StatusCode::NOT_FOUND)?;
    let content_type = match path.rsplit_once('.') {
        Some((_, "wasm")) => "application/wasm",
        Some((_, "js")) => "text/javascript",
        _ => "application/octet-stream",
    };
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
        (header::VARY, "accept-encoding"),
    ];
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    if accepted.is_some_and(|accepted| accepted.contains("gzip")) {
        return Ok(
            (headers, [(header::CONTENT_ENCODING, "gzip")], file.gzipped.clone()).into_response()
        );
    }
    let plain = file.plain().ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok((headers, plain).into_response())
}
