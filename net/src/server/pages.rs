//! What a browser loads from the server.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use bitstep_core::Checksum;
use bitstep_core::codec::{self, DecodeError};
use flate2::read::GzDecoder;

use super::Shared;

/// A program built for browsers, as `bitstep-tasks` packs it.
pub struct WebClient {
    version: String,
    page: String,
    /// By path, each in gzip.
    files: BTreeMap<String, Bytes>,
}

impl WebClient {
    /// Reads a pack. `page` is the HTML of every page, in which `{files}` stands for the folder
    /// that holds the pack's files, `{root}` for the server's, and `{version}` for the pack's hash.
    pub fn new(page: &str, pack: &[u8]) -> Result<Self, DecodeError> {
        let files: Vec<(String, Vec<u8>)> = codec::from_canonical(pack)?;
        let version = Checksum::of(&[page.as_bytes(), pack].concat()).to_string();
        let page = page.replace("{files}", "{root}app/{version}/").replace("{version}", &version);
        let files = files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
        Ok(Self { version, page, files })
    }

    pub(super) fn version(&self) -> &str {
        &self.version
    }
}

pub fn routes() -> Router<Arc<Shared>> {
    let pages = ["/", "/determinism", "/r/{code}", "/r/{code}/"];
    let routes =
        pages.into_iter().fold(Router::new(), |routes, path| routes.route(path, get(page)));
    routes.route("/app/{version}/{*path}", get(file))
}

async fn page(State(shared): State<Arc<Shared>>, uri: Uri) -> impl IntoResponse {
    // Relative, since a proxy may serve all this under a path of its own.
    let root = format!("./{}", "../".repeat(uri.path().matches('/').count() - 1));
    let page = shared.web.as_ref().map_or(include_str!("no_client.html"), |web| &web.page);
    let headers = [(header::CACHE_CONTROL, "no-store"), (header::REFERRER_POLICY, "no-referrer")];
    (headers, Html(page.replace("{root}", &root)))
}

async fn file(
    State(shared): State<Arc<Shared>>,
    Path((version, path)): Path<(String, String)>,
    request: HeaderMap,
) -> Result<Response, StatusCode> {
    let web = shared.web.as_ref().filter(|web| web.version == version);
    let packed = web.and_then(|web| web.files.get(&path)).ok_or(StatusCode::NOT_FOUND)?;
    let kind = if path.ends_with(".wasm") { "application/wasm" } else { "text/javascript" };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
        (header::VARY, "accept-encoding"),
    ];
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|it| it.to_str().ok());
    if accepted.is_some_and(|accepted| accepted.contains("gzip")) {
        return Ok((headers, [(header::CONTENT_ENCODING, "gzip")], packed.clone()).into_response());
    }
    let mut plain = Vec::new();
    GzDecoder::new(&packed[..])
        .read_to_end(&mut plain)
        .or(Err(StatusCode::INTERNAL_SERVER_ERROR))?;
    Ok((headers, plain).into_response())
}
