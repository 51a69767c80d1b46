//! The web client's HTML: for a server, or with all its files in it.

use anyhow::{Context, Result};
use bitstep_core::codec;
use bitstep_core::text::capitalised;
use data_encoding::BASE64;
use maud::{PreEscaped, html};
use serde_json::{Map, json};

use crate::program::Program;

/// The page can load only what is in it, and scripts beside it.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob: 'self' file:; \
    style-src 'unsafe-inline'; connect-src blob: data:; worker-src blob:; img-src data:";

/// With the gaps that [`bitstep_net::WebClient`] fills.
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
    let files: Vec<(String, Vec<u8>)> =
        codec::from_canonical(program.web_pack).context("the built-in web client is damaged")?;
    let files: Map<_, _> =
        files.into_iter().map(|(path, bytes)| (path, BASE64.encode(&bytes).into())).collect();
    let mut embedded = json!({"files": files});
    if let Some((name, bytes)) = replay {
        embedded["name"] = name.into();
        embedded["replay"] = BASE64.encode(bytes).into();
    }
    // With no `<` in it, no name can end the script.
    let script = format!("globalThis.embedded = {embedded};").replace('<', "\\u003c");
    let head = html! {
        meta http-equiv="Content-Security-Policy" content=(POLICY);
        script { (PreEscaped(script)) }
    };
    let page =
        template(program).replace("{root}", "./").replace("{files}", "./").replace("{version}", "");
    Ok(Some(page.replace("{preview}", &head.into_string())))
}
