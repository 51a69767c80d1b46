//! Why a match stopped.

use std::collections::BTreeMap;

use bitstep_core::text::sentence;
use bitstep_core::{Crash, FieldDiff, InputError};
use bitstep_net::internal::OnlineMatch;
use bitstep_replays::Reason;
use bitstep_session::{Leaving, LeftOut, Outcome, Session};

/// The most departures that an ending's text names.
const NAMED_DEPARTURES: usize = 7;

/// Why a match stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The game reached its end.
    #[non_exhaustive]
    Finished {
        /// The players who left before the end.
        departures: Vec<Departure>,
    },
    /// The match reached its frame limit.
    #[non_exhaustive]
    FrameLimit {
        /// The players who left before the limit.
        departures: Vec<Departure>,
    },
    /// This machine quit.
    Quit,
    /// The host ended its warm-up, to start afresh.
    CalledOff,
    /// The host stopped the match during a pause, to [resume](crate::Driver::resume) it on another day.
    Adjourned,
    /// Too few peers were reachable to play on.
    #[non_exhaustive]
    Lost {
        /// The players who are known to have left.
        departures: Vec<Departure>,
    },
    /// For a spectator: the players have stopped, or cannot be reached.
    PlayersLost,
    /// Two machines computed different states.
    #[non_exhaustive]
    Desync {
        /// The player on the other machine.
        name: String,
        /// The first frame that differs.
        frame: u32,
        /// The first 200 fields that differ, such as `state.puck.position[0]`; empty if the other
        /// machine's state did not arrive.
        fields: Vec<String>,
        /// Why the replay lacks that machine's state, if it does.
        left_out: Option<LeftOut>,
    },
    /// The snapshot that this machine was sent is invalid.
    #[non_exhaustive]
    BadSnapshot {
        /// The player who sent it.
        name: String,
        /// What is wrong with it, in English.
        problem: String,
    },
    /// The referee played an input for a seat of this machine that it never gave.
    #[non_exhaustive]
    Forged {
        /// The player on the referee's machine.
        name: String,
        /// The frame of that input.
        frame: u32,
    },
    /// A local player gave an input that is invalid for this game.
    BadInput(InputError),
    /// The rules panicked. The replay ends with the inputs that made them.
    Crashed(Box<Crash>),
    /// The sync test found an overflow, or state that a rollback does not restore. The text says where.
    SyncTestFailed(String),
    /// The replay that was being taken over is damaged. The text says where.
    DamagedReplay(String),
}

/// A player on another machine who left before the end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Departure {
    /// The player's name.
    pub name: String,
    /// Whether they said that they were leaving, rather than falling silent.
    pub quit: bool,
    cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Quit,
    Lost,
    Removed,
    Desync,
    /// A spectator sees only that a seat gives no more inputs.
    Unknown,
}

impl Ending {
    /// Whether the match was played to its end or its frame limit, by all who began it.
    pub fn is_as_agreed(&self) -> bool {
        match self {
            Self::Finished { departures } | Self::FrameLimit { departures } => {
                departures.is_empty()
            }
            _ => false,
        }
    }

    /// The ending as a replay stores it: a reason, and a detail in English.
    pub fn as_recorded(&self) -> bitstep_replays::Ending {
        let (reason, detail) = match self {
            Self::Finished { departures } => (Reason::Finished, in_words(departures)),
            Self::FrameLimit { departures } => (Reason::FrameLimit, in_words(departures)),
            Self::Quit => (Reason::Quit, String::new()),
            Self::CalledOff => (Reason::Quit, "The host ended the warm-up.".to_owned()),
            Self::Adjourned => {
                (Reason::Quit, "The host stopped the match, to resume it later.".to_owned())
            }
            Self::Lost { departures } if departures.is_empty() => {
                (Reason::BrokenOff, "The connection was lost.".to_owned())
            }
            Self::Lost { departures } => (Reason::BrokenOff, in_words(departures)),
            Self::PlayersLost => {
                (Reason::BrokenOff, "The players have stopped, or cannot be reached.".to_owned())
            }
            Self::Desync { name, frame, left_out, .. } => {
                let advice = match left_out {
                    None => {
                        "`replay info` names the fields, and `replay explain` the line.".to_owned()
                    }
                    Some(cause) => format!("That state was left out, as {cause}."),
                };
                (
                    Reason::Desync,
                    format!("{name} computed another state at frame {frame}. {advice}"),
                )
            }
            Self::BadSnapshot { name, problem } => {
                (Reason::BrokenOff, format!("The state that {name} sent is refused: {problem}."))
            }
            Self::Forged { name, frame } => (
                Reason::BrokenOff,
                format!(
                    "{name} refereed, and played an input in frame {frame} that this machine never gave."
                ),
            ),
            Self::BadInput(error) => (Reason::BrokenOff, format!("A player gave {error}.")),
            Self::Crashed(crash) => return bitstep_replays::Ending::of_crash(crash),
            Self::SyncTestFailed(cause) | Self::DamagedReplay(cause) => {
                (Reason::BrokenOff, sentence(cause))
            }
        };
        let mut recorded = bitstep_replays::Ending::new(reason);
        recorded.detail = detail;
        recorded
    }

    pub(crate) fn completed(has_finished: bool, departures: Vec<Departure>) -> Self {
        if has_finished { Self::Finished { departures } } else { Self::FrameLimit { departures } }
    }

    pub(crate) fn unplayable(error: InputError) -> Self {
        match error {
            InputError::Crashed(crash) => Self::Crashed(crash),
            error => Self::BadInput(error),
        }
    }

    pub(crate) fn of_desync(
        name: &str,
        frame: u32,
        disputed: Option<Result<&[FieldDiff], LeftOut>>,
    ) -> Self {
        let fields = disputed.and_then(Result::ok).unwrap_or_default();
        Self::Desync {
            name: name.to_owned(),
            frame,
            fields: fields.iter().map(|field| field.path.clone()).collect(),
            left_out: disputed.and_then(Result::err),
        }
    }

    pub(crate) fn of_online(ended: &OnlineMatch) -> Self {
        let name_of = |peer| ended.name_of(peer).to_owned();
        let departures = departures(ended);
        match ended.outcome() {
            Some(Outcome::Completed) => {
                Self::completed(ended.settled().standing().finished, departures)
            }
            Some(Outcome::Quit | Outcome::Lost) if ended.plan().is_adjourned => Self::Adjourned,
            Some(Outcome::Quit) => Self::Quit,
            Some(Outcome::CalledOff) => Self::CalledOff,
            Some(Outcome::Desync { peer, frame, .. }) => {
                let disputed = ended.session().and_then(Session::disputed_fields);
                Self::of_desync(ended.name_of(*peer), *frame, disputed)
            }
            Some(Outcome::Forged { peer, frame, .. }) => {
                Self::Forged { name: name_of(*peer), frame: *frame }
            }
            Some(Outcome::BadSnapshot { peer, problem, .. }) => {
                Self::BadSnapshot { name: name_of(*peer), problem: problem.clone() }
            }
            Some(Outcome::BadInput(error)) => Self::unplayable(error.clone()),
            Some(Outcome::Lost) | None => {
                let is_watching = ended.is_watching() && ended.plan().removed.is_empty();
                if is_watching { Self::PlayersLost } else { Self::Lost { departures } }
            }
        }
    }
}

fn departures(ended: &OnlineMatch) -> Vec<Departure> {
    let plan = ended.plan();
    let mut causes: BTreeMap<u8, Cause> = match ended.session() {
        Some(session) => {
            let cause = |leaving| match leaving {
                Leaving::Quit => Cause::Quit,
                Leaving::Desync => Cause::Desync,
                _ => Cause::Lost,
            };
            session.departures().iter().map(|gone| (gone.peer, cause(gone.cause))).collect()
        }
        None => {
            let gone =
                (0..=u8::MAX).zip(&plan.owners).filter(|(seat, _)| ended.settled().has_gone(*seat));
            gone.map(|(_, peer)| (*peer, Cause::Unknown)).collect()
        }
    };
    causes.extend(plan.removed.iter().map(|peer| (*peer, Cause::Removed)));
    let departure = |(peer, cause)| Departure {
        name: plan.name_of(peer).to_owned(),
        quit: cause == Cause::Quit,
        cause,
    };
    causes.into_iter().map(departure).collect()
}

fn in_words(departures: &[Departure]) -> String {
    let sentence = |Departure { name, cause, .. }: &Departure| match cause {
        Cause::Quit => format!("{name} left the match."),
        Cause::Lost => format!("The connection to {name} was lost."),
        Cause::Removed => format!("The host removed {name}."),
        Cause::Desync => format!("{name} was taken out, as that machine computed other states."),
        Cause::Unknown => format!("{name} left the match or dropped out."),
    };
    let mut sentences: Vec<_> = departures.iter().take(NAMED_DEPARTURES).map(sentence).collect();
    if departures.len() > NAMED_DEPARTURES {
        sentences.push(format!("In all, {} left.", departures.len()));
    }
    sentences.join(" ")
}
