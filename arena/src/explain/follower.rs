//! Plays the frames that it is sent, and traces them.

use std::error::Error;

use bitstep_core::trace::{self, IS_TRACED, Trace};
use bitstep_core::{InputError, PackedInput, Registry, Row, Simulation};

use super::protocol::{Answer, Build, Details, MARK, Panic, Played, Request, Side};

/// A side in this program.
pub struct Follower {
    games: Registry,
    request: Option<Request>,
    /// The frame before the latest, and the inputs that followed it.
    before: Option<(Simulation, Row)>,
    latest: Option<Simulation>,
    trace: Trace,
}

impl Follower {
    /// A side that can play these games.
    pub fn new(games: &Registry) -> Self {
        Self {
            games: games.clone(),
            request: None,
            before: None,
            latest: None,
            trace: Trace::default(),
        }
    }

    fn answer(&mut self, request: Request) -> Answer {
        self.try_to_answer(request).unwrap_or_else(|error| Answer::Refused(error.to_string()))
    }

    fn try_to_answer(&mut self, request: Request) -> Result<Answer, Box<dyn Error>> {
        const NOT_STARTED: &str = "no match has been started";
        match request {
            Request::Start { setup, beginning } => {
                let rules = self.games.find(&setup.game, setup.rules)?;
                let (start, trace) = trace::record(|| rules.start(&setup));
                let first = match beginning {
                    Some(saved) => start?.restore(&saved)?,
                    None => start?,
                };
                let build = Build { platform: bitstep_replays::platform(), is_traced: IS_TRACED };
                Ok(Answer::Started(build, self.take_frame(first, trace)))
            }
            Request::Step(inputs) => {
                let row = inputs.iter().map(|it| it.as_deref().map(PackedInput::from_bytes));
                self.before = Some((self.latest.take().ok_or(NOT_STARTED)?, row.collect()));
                self.try_to_answer(Request::Again)
            }
            Request::Again => {
                let (before, row) = self.before.as_ref().ok_or(NOT_STARTED)?;
                match trace::record(|| before.guess(row)) {
                    (Ok(frame), trace) => Ok(Answer::Played(self.take_frame(frame, trace))),
                    (Err(InputError::Crashed(crash)), trace) => Ok(Answer::Played(Played {
                        frame: crash.frame,
                        crash: Some(Panic { error: crash.to_string(), source: crash.source }),
                        notes: Vec::new(),
                        ..self.take_frame(before.clone(), trace)
                    })),
                    (Err(error), _) => {
                        Err(format!("frame {} has {error}", before.frame() + 1).into())
                    }
                }
            }
            Request::Details => Ok(Answer::Details(Details {
                state: self.latest.as_ref().ok_or(NOT_STARTED)?.state_text(),
                operations: self.trace.operations().collect(),
            })),
        }
    }

    fn take_frame(&mut self, frame: Simulation, mut trace: Trace) -> Played {
        let played = Played {
            frame: frame.frame(),
            checksum: frame.checksum().0,
            history: frame.history().0,
            operations: trace.digest().0,
            notes: frame.notes().to_vec(),
            overflow: trace.overflow.take(),
            crash: None,
        };
        (self.latest, self.trace) = (Some(frame), trace);
        played
    }

    fn answer_line(&mut self, line: &str) -> String {
        let answer = match serde_json::from_str(line) {
            Ok(request) => self.answer(request),
            Err(error) => Answer::Refused(format!("it does not know the request: {error}")),
        };
        // On a line of its own, even if the game has printed half a line.
        format!("\n{MARK}{}", serde_json::to_string(&answer).unwrap_or_default())
    }
}

impl Side for Follower {
    fn name(&self) -> String {
        "this program".to_owned()
    }

    fn send(&mut self, request: &Request) {
        self.request = Some(request.clone());
    }

    fn receive(&mut self) -> Result<Answer, String> {
        let request = self.request.take().ok_or("was asked nothing")?;
        Ok(self.answer(request))
    }
}

/// Answers the requests on standard input, until it ends.
#[cfg(not(target_family = "wasm"))]
pub fn serve(games: &Registry) {
    use std::io::{Write, stdin, stdout};
    let mut follower = Follower::new(games);
    for line in stdin().lines().map_while(Result::ok) {
        if stdout().write_all((follower.answer_line(&line) + "\n").as_bytes()).is_err() {
            break;
        }
    }
}

/// Serves if the program's arguments are `replay trace`. Returns whether it did.
#[cfg(not(target_family = "wasm"))]
pub fn serve_if_asked(games: &Registry) -> bool {
    let is_asked = std::env::args_os().skip(1).eq(["replay", "trace"]);
    if is_asked {
        serve(games);
    }
    is_asked
}

/// Under Node.js, the script that loads the program reads its arguments and its input.
#[cfg(target_family = "wasm")]
pub fn serve_if_asked(games: &Registry) -> bool {
    #[wasm_bindgen::prelude::wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(catch, js_name = nextTraceRequest)]
        fn next_request() -> Result<Option<String>, wasm_bindgen::JsValue>;
    }

    crate::catch_traps();
    let mut follower = Follower::new(games);
    loop {
        match next_request() {
            Ok(Some(line)) => crate::determinism::log(&follower.answer_line(&line)),
            ended => return ended.is_ok(),
        }
    }
}
