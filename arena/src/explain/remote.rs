//! A side in another program.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use super::protocol::{Answer, MARK, Request, Side};

/// The default for how long an answer may take.
pub const TIMEOUT: Duration = Duration::from_secs(15);
/// The most bytes in an answer, which may hold a state and a million operations.
const LINE_LIMIT: u64 = 512 << 20;
/// How many characters are quoted of what the program wrote to standard error.
const QUOTED: usize = 300;
/// How long a program that has closed its output gets to finish its error message.
const LAST_WORDS_TIME: Duration = Duration::from_secs(1);

/// A program that runs `replay trace`. It is killed when this is dropped.
pub struct Remote {
    name: String,
    child: Child,
    timeout: Duration,
    requests: Sender<String>,
    answers: Receiver<Vec<u8>>,
    /// Gets one message, when the program closes standard error.
    complaint: Receiver<String>,
}

impl Remote {
    /// Gives a command the pipes that [`new`](Self::new) needs.
    pub fn pipe(command: &mut Command) -> &mut Command {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped())
    }

    /// Takes over a program that has been started with pipes.
    pub fn new(name: &str, mut child: Child, timeout: Duration) -> Self {
        let ((requests, to_send), (received, answers)) = (channel(), channel());
        let (complained, complaint) = channel();
        if let Some((input, output)) = child.stdin.take().zip(child.stdout.take()) {
            thread::spawn(move || relay(input, output, &to_send, &received));
        }
        if let Some(errors) = child.stderr.take() {
            thread::spawn(move || complained.send(first_words(errors)));
        }
        Self { name: format!("`{name}`"), child, timeout, requests, answers, complaint }
    }

    fn why_it_ended(&self) -> String {
        let said = self.complaint.recv_timeout(LAST_WORDS_TIME).unwrap_or_default();
        if said.contains("unrecognized subcommand") {
            "has no `replay trace`, so it was built with an older Bitstep. Compare by its `replay \
             rerun` and `replay diff`"
                .to_owned()
        } else if said.is_empty() {
            "ended without an answer; it must start a Bitstep program".to_owned()
        } else {
            format!("ended without an answer, and said: {said}")
        }
    }
}

impl Side for Remote {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn send(&mut self, request: &Request) {
        drop(self.requests.send(format!("{}\n", serde_json::json!(request))));
    }

    fn receive(&mut self) -> Result<Answer, String> {
        match self.answers.recv_timeout(self.timeout) {
            Ok(line) => serde_json::from_slice(&line)
                .map_err(|error| format!("gave an answer that cannot be read: {error}")),
            Err(RecvTimeoutError::Disconnected) => Err(self.why_it_ended()),
            Err(RecvTimeoutError::Timeout) => Err(format!(
                "gave no answer in {} s, and was stopped. If it is only slow, raise --timeout",
                self.timeout.as_secs()
            )),
        }
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

/// Runs in a thread, because both the write and the read block if the program hangs.
fn relay(
    mut input: ChildStdin,
    output: ChildStdout,
    requests: &Receiver<String>,
    answers: &Sender<Vec<u8>>,
) -> Option<()> {
    let mut output = BufReader::new(output);
    for request in requests {
        input.write_all(request.as_bytes()).ok()?;
        let mut line = Vec::new();
        while !line.starts_with(MARK.as_bytes()) {
            line.clear();
            (&mut output)
                .take(LINE_LIMIT)
                .read_until(b'\n', &mut line)
                .ok()
                .filter(|it| *it > 0)?;
        }
        answers.send(line.split_off(MARK.len())).ok()?;
    }
    None
}

/// Reads to the end, so that the program never blocks on this pipe.
fn first_words(mut errors: ChildStderr) -> String {
    let mut start = Vec::new();
    drop((&mut errors).take(4 * QUOTED as u64).read_to_end(&mut start));
    drop(std::io::copy(&mut errors, &mut std::io::sink()));
    let start = String::from_utf8_lossy(&start);
    start.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(QUOTED).collect()
}
