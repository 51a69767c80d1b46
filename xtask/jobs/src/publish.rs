//! Publishing more new crates than crates.io takes at once: five, and then one every ten minutes.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

/// How long crates.io takes to allow one more new crate.
pub const NEW_CRATE_GAP: Duration = Duration::from_secs(600);
/// A refusal that outlasts so many waits is for another limit.
const MOST_WAITS_IN_A_ROW: u32 = 3;

/// Runs the `cargo publish` that `command` makes until all the `packages` are out. It calls `wait`
/// when the registry asks for that. It also goes on with a release that was broken off.
pub fn all(
    packages: &[String],
    command: impl Fn() -> Result<Command>,
    mut wait: impl FnMut(),
) -> Result<()> {
    let mut left: Vec<&String> = packages.iter().collect();
    let mut waits_in_a_row = 0;
    while !left.is_empty() {
        let mut cargo = command()?;
        cargo.args(["--color", "never"]).args(left.iter().flat_map(|name| ["--package", name]));
        let Some(complaint) = run(cargo)? else { return Ok(()) };
        // Cargo names one such crate at a time, before it builds any.
        let is_out = |name: &&String| {
            let mut lines = complaint.lines();
            lines.any(|it| it.contains(&format!("crate {name}@")) && it.contains("already exists"))
        };
        if let Some(index) = left.iter().position(is_out) {
            eprintln!("note: going on without {}", left.remove(index));
            waits_in_a_row = 0;
            continue;
        }
        let may_wait = complaint.contains("status 429") && waits_in_a_row < MOST_WAITS_IN_A_ROW;
        ensure!(may_wait, "cargo could not publish. Mend the cause, and run this again to go on");
        eprintln!("note: the registry takes no more for now, so this waits and tries again");
        waits_in_a_row += 1;
        wait();
    }
    anyhow::bail!("every crate of this version has been published already")
}

/// Passes on what cargo says, and gives that too if it fails.
fn run(mut cargo: Command) -> Result<Option<String>> {
    let mut child = cargo.stderr(Stdio::piped()).spawn().context("cannot run cargo")?;
    let mut said = String::new();
    for line in BufReader::new(child.stderr.take().context("cargo has no output")?).lines() {
        let line = line?;
        eprintln!("{line}");
        said += &format!("{line}\n");
    }
    Ok((!child.wait()?.success()).then_some(said))
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{TcpListener, TcpStream};
    use std::sync::{Arc, Mutex};

    use serde_json::{Value, json};

    use super::*;

    /// Stands in for crates.io, with its answer to one crate too many.
    struct Registry {
        url: String,
        crates: Vec<String>,
        allowed: u32,
    }

    impl Registry {
        fn start(allowed: u32) -> Arc<Mutex<Self>> {
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            let url = format!("http://{}", listener.local_addr().unwrap());
            let registry = Arc::new(Mutex::new(Self { url, crates: Vec::new(), allowed }));
            let shared = Arc::clone(&registry);
            std::thread::spawn(move || {
                listener.incoming().for_each(|it| shared.lock().unwrap().serve(it.unwrap()));
            });
            registry
        }

        fn serve(&mut self, mut stream: TcpStream) {
            let mut reader = BufReader::new(&stream);
            let lines = reader.by_ref().lines().map(|line| line.unwrap().to_lowercase());
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
            let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
            reader.read_exact(&mut body).unwrap();
            let last_of_path = head[0].split(' ').nth(1).unwrap().rsplit('/').next().unwrap();
            let (status, answer) = self.answer(last_of_path, &body);
            write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\n\r\n{answer}").unwrap();
        }

        fn answer(&mut self, name: &str, body: &[u8]) -> (&'static str, Value) {
            match name {
                "config.json" => ("200 OK", json!({"dl": self.url, "api": self.url})),
                "new" if self.allowed == 0 => {
                    let detail = "You have published too many new crates in a short period of time";
                    ("429 Too Many Requests", json!({"errors": [{"detail": detail}]}))
                }
                "new" => {
                    // The crate's description follows four bytes of length.
                    let mut values = serde_json::Deserializer::from_slice(&body[4..]).into_iter();
                    let description: Value = values.next().unwrap().unwrap();
                    self.crates.push(description["name"].as_str().unwrap().to_owned());
                    self.allowed -= 1;
                    ("200 OK", json!({}))
                }
                _ if self.crates.iter().any(|it| it == name) => {
                    let sum = "0".repeat(64);
                    ("200 OK", json!({"name": name, "vers": "1.0.0", "deps": [], "cksum": sum}))
                }
                _ => ("404 Not Found", Value::Null),
            }
        }
    }

    #[test]
    fn a_release_waits_for_the_registry_and_can_be_taken_up_again() {
        let shell = xshell::Shell::new().unwrap();
        let folder = shell.create_temp_dir().unwrap();
        shell.change_dir(folder.path());
        let names = ["game", "game-core", "game-net", "game-room"].map(str::to_owned);
        shell.write_file("Cargo.toml", format!("[workspace]\nmembers = {names:?}")).unwrap();
        for name in &names {
            let manifest = format!("[package]\nname = '{name}'\nversion = '1.0.0'");
            shell.write_file(format!("{name}/Cargo.toml"), manifest).unwrap();
            shell.write_file(format!("{name}/src/lib.rs"), "").unwrap();
        }
        let registry = Registry::start(2);
        let index = format!("sparse+{}/", registry.lock().unwrap().url);
        let command = || {
            let cargo = shell.cmd(env!("CARGO")).env("CARGO_HOME", folder.path().join("home"));
            let cargo = cargo.env("CARGO_REGISTRIES_STAND_IN_INDEX", &index);
            let cargo = cargo.env("CARGO_REGISTRIES_STAND_IN_TOKEN", "none");
            Ok(cargo.args(["publish", "--no-verify", "--registry", "stand-in"]).into())
        };

        let refused = all(&names, command, || {}).unwrap_err();
        assert!(refused.to_string().contains("run this again"), "{refused}");
        assert_eq!(registry.lock().unwrap().crates.len(), 2);

        all(&names, command, || registry.lock().unwrap().allowed += 1).unwrap();
        let mut published = registry.lock().unwrap().crates.clone();
        published.sort();
        assert_eq!(published, names);

        let again = all(&names, command, || panic!("there is nothing to wait for")).unwrap_err();
        assert!(again.to_string().contains("published already"), "{again}");
    }
}
