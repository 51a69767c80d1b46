//! The Worker, under Cloudflare's own runtime on loopback.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};

use bitstep_server::WebClient;
use tempfile::TempDir;

const RUN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/workerd/run.sh");

pub struct Workerd {
    pub address: SocketAddr,
    pub process: Child,
    folder: TempDir,
}

impl Workerd {
    /// `None` unless `WORKERD` and `BITSTEP_WEB` are set, as `./test.sh` sets them.
    pub fn start(variables: &[(&str, &str)]) -> Option<Self> {
        let pack = std::env::var_os("WORKERD").and(std::env::var_os("BITSTEP_WEB"))?;
        let page = include_str!("../../src/no_client.html");
        let client = WebClient::new(page, &std::fs::read(pack).expect("the pack")).expect("a pack");
        let folder = TempDir::new().expect("a folder");
        for (name, bytes) in client.worker_folder("test").expect("a Worker") {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().expect("a folder")).expect("a folder");
            std::fs::write(path, bytes).expect("a file");
        }
        let (process, address) = run(&folder, variables, ([127, 0, 0, 1], 0).into());
        Some(Self { address, process, folder })
    }

    /// Ends every connection and all memory, and keeps the storage, as a deployment does.
    #[allow(dead_code, reason = "the benchmark has no use for it")]
    pub fn restart(&mut self) {
        self.stop();
        self.process = run(&self.folder, &[], self.address).0;
    }

    fn stop(&mut self) {
        drop(self.process.kill().and_then(|()| self.process.wait()));
    }
}

fn run(
    folder: &TempDir,
    variables: &[(&str, &str)],
    mut address: SocketAddr,
) -> (Child, SocketAddr) {
    let mut command = Command::new(RUN);
    command.arg(folder.path()).arg(address.to_string()).envs(variables.iter().copied());
    let mut process = command.stdout(Stdio::piped()).spawn().expect("workerd");
    let mut line = String::new();
    BufReader::new(process.stdout.as_mut().expect("piped")).read_line(&mut line).expect("text");
    let event: serde_json::Value = serde_json::from_str(&line).expect("workerd starts");
    address.set_port(event["port"].as_u64().expect("a port") as u16);
    (process, address)
}

impl Drop for Workerd {
    fn drop(&mut self) {
        self.stop();
    }
}
