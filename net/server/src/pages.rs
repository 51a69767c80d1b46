//! What a browser loads from the server.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::get;
use bitstep_room::ServerUrl;
use bitstep_switchboard::pages::{self, Page};

use crate::shared::Shared;
use crate::web_client::{PREVIEW, marked};

pub fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/preview.png", get(preview_picture))
        .route("/service-worker.js", get(service_worker))
        .route("/app/{version}/{*path}", get(file))
        .fallback(get(page))
}

async fn page(State(shared): State<Arc<Shared>>, uri: Uri, request: HeaderMap) -> Response {
    let template = match &shared.web {
        Some(web) => web.page().to_owned(),
        None => marked(include_str!("no_client.html"), shared.rooms.has_one_room()),
    };
    let server = shared.public_url.clone().or_else(|| requested_server(&request));
    let Page { status, headers, body } =
        pages::answer(&template, uri.path(), uri.query(), server.as_ref());
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    (status, AppendHeaders(headers), Body::from(body)).into_response()
}

/// The server's URL as this visitor requested it. Behind a tunnel it may change.
fn requested_server(request: &HeaderMap) -> Option<ServerUrl> {
    // Each further proxy adds its own value after a comma.
    let first = |name: &str| request.get(name)?.to_str().ok()?.split(',').next();
    let scheme = first("x-forwarded-proto").unwrap_or("http");
    let host = first("x-forwarded-host").or(first("host"))?;
    format!("{scheme}://{host}").parse().ok()
}

async fn preview_picture(State(shared): State<Arc<Shared>>) -> impl IntoResponse {
    let headers =
        [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "public, max-age=86400")];
    (headers, shared.web.as_ref().map_or(PREVIEW, |web| web.preview))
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
