//! The web client's HTML: for a server, for a static host, or as a standalone page.

use anyhow::{Context, Result};
use bitstep_core::text::capitalised;
use bitstep_core::{Checksum, codec};
use bitstep_net::ServerUrl;
use data_encoding::BASE64;
use maud::{Markup, PreEscaped, html};
use serde_json::{Map, Value, json};

use crate::program::Program;

pub const NO_WEB_CLIENT: &str = "this build has no web client to put into the page. For one that \
    has it, use `cargo xtask dist` or a release download";

/// The Content-Security-Policy: the page can load only what it embeds, and scripts beside it.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob: 'self' file:; \
    style-src 'unsafe-inline'; connect-src blob: data:; worker-src blob:; img-src data:";

/// What a site's pack starts with. itch.io serves any file that starts like gzip with
/// `Content-Encoding: gzip`, and a browser would then inflate the first file and lose the rest.
const PACK_MARK: &str = "BSTP";

/// The page's HTML, with the placeholders that [`bitstep_net::WebClient`] fills.
pub fn template(program: &Program) -> String {
    let title = html! { (capitalised(program.name)) }.into_string();
    include_str!("platform/web/page.html").replace("{title}", &title)
}

/// A page that plays a replay, given by its name and bytes, with no server. With no replay, it plays
/// a tournament's matches. `None` if this build has no web client.
pub fn for_replay(program: &Program, replay: Option<(&str, &[u8])>) -> Result<Option<String>> {
    if program.web_pack.is_empty() {
        return Ok(None);
    }
    let files = files_of(program)?;
    let files: Map<_, _> =
        files.into_iter().map(|(path, bytes)| (path, BASE64.encode(&bytes).into())).collect();
    let mut embedded = json!({"files": files});
    if let Some((name, bytes)) = replay {
        embedded["name"] = name.into();
        embedded["replay"] = BASE64.encode(bytes).into();
    }
    let head = html! {
        meta http-equiv="Content-Security-Policy" content=(POLICY);
        (global("embedded", &embedded))
    };
    Ok(Some(without_server(program, head)))
}

/// The two files of a static site.
pub struct Site {
    pub page: String,
    /// The pack's file name. It changes with the contents, so that no cache serves an old pack.
    pub pack_name: String,
    /// The web client's files, each gzipped. The page inflates them, so the host need not compress them
    /// or know their MIME types.
    pub pack: Vec<u8>,
}

/// A site whose rooms are on `server`. `None` if this build has no web client.
pub fn for_site(program: &Program, server: &ServerUrl) -> Result<Option<Site>> {
    if program.web_pack.is_empty() {
        return Ok(None);
    }
    let mut pack = Vec::from(PACK_MARK);
    let mut ranges = Map::new();
    for (path, bytes) in files_of(program)? {
        ranges.insert(path, json!([pack.len(), pack.len() + bytes.len()]));
        pack.extend(bytes);
    }
    let pack_name = pack_name(&pack);
    let site = json!({
        "name": program.name,
        "server": server.to_string(),
        "pack": {"name": pack_name, "mark": PACK_MARK, "size": pack.len()},
        "files": ranges,
    });
    Ok(Some(Site { page: without_server(program, global("site", &site)), pack_name, pack }))
}

/// A pack's file name. Every release has used this form.
pub fn pack_name(pack: &[u8]) -> String {
    format!("game-{}.bin", Checksum::of(pack))
}

fn files_of(program: &Program) -> Result<Vec<(String, Vec<u8>)>> {
    codec::from_canonical(program.web_pack).context("the built-in web client is damaged")
}

/// A script that sets a global variable.
fn global(name: &str, value: &Value) -> Markup {
    // Escape `<`, so that no text can close the script tag.
    let script = format!("globalThis.{name} = {value};").replace('<', "\\u003c");
    html! { script { (PreEscaped(script)) } }
}

fn without_server(program: &Program, head: Markup) -> String {
    let page =
        template(program).replace("{root}", "./").replace("{files}", "./").replace("{version}", "");
    page.replace("{preview}", &head.into_string())
}
