//! Lets guests on the internet reach the host's own server, through another program.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader, Read};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use bitstep_core::{Registry, Reply};
use bitstep_net::{
    Hosting, LinkChoice, LinkOptions, Online, OnlineError, Profile, ServerUrl, Ticket,
};

pub const PUBLIC_STUN: &str = "stun:stun.cloudflare.com:3478";

/// How long a tunnel may take to carry a connection. A new name takes a while to be known.
const PATIENCE: Duration = Duration::from_secs(45);
const RETRY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(20);
/// Of what the program prints: the longest line, the last lines to quote, and the links to try.
const LINE_LIMIT: u64 = 4096;
const LINES_QUOTED: usize = 3;
const LINK_LIMIT: usize = 8;

struct Service {
    name: &'static str,
    command: &'static str,
    /// How its tunnels' names end. Its other links, such as to its terms, are left alone.
    domain: &'static str,
}

const CLOUDFLARE: Service = Service {
    name: "trycloudflare.com",
    command: "cloudflared tunnel --no-autoupdate --url http://{address}",
    domain: ".trycloudflare.com",
};
const SSH: Service = Service {
    name: "localhost.run",
    command: "ssh -T -o BatchMode=yes -o StrictHostKeyChecking=accept-new -o ServerAliveInterval=30 \
              -o ExitOnForwardFailure=yes -R 80:{address} nokey@localhost.run",
    domain: ".lhr.life",
};

fn service() -> Service {
    let is_installed = Command::new("cloudflared").arg("--version").output().is_ok();
    if is_installed { CLOUDFLARE } else { SSH }
}

/// Whom hosting over the internet involves, for the player to agree to.
pub fn third_parties() -> Option<String> {
    let (tunnel, stun) = (service().name, PUBLIC_STUN.split(':').nth(1)?);
    Some(format!(
        "Over the internet, the room is reached through a tunnel at {tunnel}, and each player asks \
         {stun} for their public address."
    ))
}

/// The tunnel's program, which is ended when this is dropped.
pub struct Tunnel(Child);

type Outer = Result<(ServerUrl, Vec<String>)>;

impl Tunnel {
    /// Starts `command`, or else a public service's. The receiver is given the server's address
    /// through the tunnel, with `notes`, once that works.
    pub fn open(
        command: Option<&str>,
        server: SocketAddr,
        hosting: &Hosting,
        notes: Vec<String>,
    ) -> Result<(Self, Receiver<Outer>)> {
        let (command, domain) = command.map_or_else(
            || {
                let it = service();
                (it.command, it.domain)
            },
            |own| (own, ""),
        );
        let filled = command
            .replace("{port}", &server.port().to_string())
            .replace("{address}", &server.to_string());
        let words =
            shlex::split(&filled).context("the tunnel's command has a quote that is not closed")?;
        let (program, arguments) = words.split_first().context("the tunnel's command is empty")?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let advice = "install cloudflared or ssh, or give another with --tunnel-command";
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot run `{program}` for the tunnel ({advice})"))?;

        let ((printed, lines), (found, outer)) = (sync_channel(64), channel());
        child.stdout.take().into_iter().for_each(|pipe| read_lines(pipe, printed.clone()));
        child.stderr.take().into_iter().for_each(|pipe| read_lines(pipe, printed.clone()));
        let hosting = hosting.clone();
        thread::spawn(move || {
            drop(found.send(find_address(&lines, domain, &hosting).map(|url| (url, notes))));
            // The program must be able to go on printing.
            lines.iter().for_each(|line| tracing::debug!("tunnel: {line}"));
            drop(
                found.send(Err(anyhow::anyhow!(
                    "the tunnel has closed, so the invite works no more"
                ))),
            );
        });
        Ok((Self(child), outer))
    }
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

fn read_lines(pipe: impl Read + Send + 'static, lines: SyncSender<String>) {
    thread::spawn(move || {
        let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
        while pipe
            .by_ref()
            .take(LINE_LIMIT)
            .read_until(b'\n', &mut line)
            .is_ok_and(|count| count > 0)
            && lines.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
        {
            line.clear();
        }
    });
}

fn find_address(lines: &Receiver<String>, domain: &str, hosting: &Hosting) -> Result<ServerUrl> {
    let (clock, mut said) = (Instant::now(), VecDeque::<String>::new());
    let mut probes = BTreeMap::<String, Probe>::new();
    loop {
        let quoted = Vec::from(said.clone()).join(" / ");
        ensure!(
            clock.elapsed() < PATIENCE,
            "no link worked through the tunnel in {PATIENCE:?}; it said: {quoted}"
        );
        match lines.recv_timeout(TICK) {
            Ok(line) if !line.is_empty() => {
                for url in links(&line)
                    .filter(|url| url.to_string().ends_with(domain))
                    .take(LINK_LIMIT - probes.len())
                {
                    probes.entry(url.to_string()).or_insert(Probe {
                        url,
                        guest: None,
                        next_try: Duration::ZERO,
                    });
                }
                said.push_back(line);
                said.drain(..said.len().saturating_sub(LINES_QUOTED));
            }
            Err(RecvTimeoutError::Disconnected) => {
                bail!("the tunnel's program has ended; it said: {quoted}")
            }
            _ => {}
        }
        for probe in probes.values_mut() {
            if probe.has_reached_server(hosting, clock.elapsed())? {
                return Ok(probe.url.clone());
            }
        }
    }
}

fn links(line: &str) -> impl Iterator<Item = ServerUrl> {
    let words = line.split(|letter: char| !letter.is_ascii_graphic() || "\"',|<>".contains(letter));
    words.filter_map(|word| {
        word.get(word.find("https://").or(word.find("http://"))?..)?.parse().ok()
    })
}

/// Asks for a room that does not exist: only a Bitstep server says so, and a wrong link learns no
/// room's code.
struct Probe {
    url: ServerUrl,
    guest: Option<Online>,
    next_try: Duration,
}

impl Probe {
    fn has_reached_server(&mut self, hosting: &Hosting, now: Duration) -> Result<bool> {
        if self.guest.is_none() && now >= self.next_try {
            let (_, decoy) = Ticket::for_host(self.url.clone(), hosting.clone())?;
            let mut options = LinkOptions::default();
            options.choice = LinkChoice::Relay;
            self.guest = Some(Online::new(
                &decoy,
                Ticket::for_guest()?,
                Profile::default(),
                &Registry::default(),
                options,
            )?);
        }
        let error =
            self.guest.as_mut().and_then(|guest| guest.update(now, |_, _, _| Reply::Wait).err());
        if error.is_some() {
            (self.guest, self.next_try) = (None, now + RETRY);
        }
        Ok(matches!(error, Some(OnlineError::NoRoom)))
    }
}

#[test]
fn links_are_found_in_boxes_colours_and_json() {
    let line = "| https://a-b.example.com | \u{1b}[7mhttp://c.example:81/\u{1b}[0m {\"url\":\"https://d.example\"} url=https://e.example.";
    let found: Vec<_> = links(line).map(|url| url.to_string()).collect();
    assert_eq!(
        found,
        [
            "https://a-b.example.com",
            "http://c.example:81",
            "https://d.example",
            "https://e.example"
        ]
    );
}
