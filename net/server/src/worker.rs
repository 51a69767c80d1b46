//! The folder that `wrangler deploy` puts on Cloudflare Workers.

use serde_json::json;

use crate::web_client::{File, WebClient};

/// The runtime's behaviour is that of this date.
const COMPATIBILITY_DATE: &str = "2026-09-01";
/// The headers of the static assets. A file's URL holds its version.
const HEADERS: &str = "/app/*\n  Cache-Control: public, max-age=31536000, immutable\n";

impl WebClient {
    /// The files of a Worker with this name, by their paths. `None` if the pack has no Worker, or is damaged.
    #[doc(hidden)]
    pub fn worker_folder(&self, name: &str) -> Option<Vec<(String, Vec<u8>)>> {
        let (version, page) = (json!(self.version()), json!(self.page()));
        let site = format!("export const VERSION = {version};\nexport const PAGE = {page};\n");
        let own = [
            ("public/preview.png", self.preview.to_vec()),
            ("public/service-worker.js", self.service_worker().into()),
            ("public/_headers", HEADERS.into()),
            ("worker/site.js", site.into()),
            ("wrangler.json", format!("{:#}\n", settings(name)).into()),
        ];
        let plain = |path: String, file: &File| Some((path, file.plain()?.to_vec()));
        let assets = self.files.iter();
        let assets =
            assets.map(|(path, it)| plain(format!("public/app/{}/{path}", self.version()), it));
        let scripts = self.worker.iter().map(|(path, it)| plain(path.clone(), it));
        let own = own.map(|(path, bytes)| Some((path.to_owned(), bytes)));
        assets.chain(scripts).chain(own).collect::<Option<_>>().filter(|_| !self.worker.is_empty())
    }
}

fn settings(name: &str) -> serde_json::Value {
    // A Worker's name is a label of its host name.
    let name = name.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    json!({
        "name": name.trim_matches('-'),
        "main": "worker/index.js",
        "compatibility_date": COMPATIBILITY_DATE,
        "assets": {"directory": "public"},
        "vars": {"ICE_SERVERS": "stun:stun.cloudflare.com:3478"},
        "durable_objects": {"bindings": [
            {"name": "ROOMS", "class_name": "Room"},
            {"name": "DIRECTORY", "class_name": "Directory"},
        ]},
        // The free plan has only objects that are backed by SQLite.
        "migrations": [{"tag": "v1", "new_sqlite_classes": ["Room", "Directory"]}],
    })
}
