//! One match of the check.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Poll;
use std::time::Duration;

use bitstep_core::{
    Game, Idle, PackedInput, Player, Registry, Rng, Row, Rules, Setup, Simulation, SyncError,
    SyncTest, codec, diff_state_texts, trace,
};
use bitstep_replays::{Ending, Header, Playback, Reason, Recorder};
use serde_json::json;

use super::shape;
use super::wild::{garbled, wild_byte, wild_index};
use crate::Fault;

/// The number of [`Kind`]s. Consecutive seeds cycle through them.
pub const KINDS: u64 = 3;
/// How many of a seat's inputs `predict` is given.
const RECENT: usize = 4;
/// How many fuzzed picks each seat tries.
const PICKS: usize = 100;
/// How many corrupted states are tried at each frame of a wild match.
const WILD_STATES: usize = 4;

type Checked<T = ()> = Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// The AIs play normally.
    Honest,
    /// The AIs' picks and inputs are fuzzed.
    Wild,
    /// Like `Wild`, and one seat leaves.
    WildWithDeparture,
}

impl Kind {
    fn of_seed(seed: u64) -> Self {
        match seed % KINDS {
            0 => Self::Honest,
            1 => Self::Wild,
            _ => Self::WildWithDeparture,
        }
    }

    fn is_wild(self) -> bool {
        self != Self::Honest
    }
}

/// Which seat leaves, and when.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Departure {
    seat: u8,
    frame: u32,
}

/// The largest state seen, in bytes: whole, and without its shared parts.
#[derive(Clone, Copy, Default)]
pub struct Sizes {
    pub whole: usize,
    pub hashed: usize,
}

struct Trial<'a> {
    frames: u32,
    largest: &'a mut Sizes,
    rules: &'a Rules,
    setup: Setup,
    rng: Rng,
    kind: Kind,
    /// What is being played, for the error message after a panic.
    place: String,
}

pub fn run<G: Game>(
    rules: &Rules,
    setup: Setup,
    games: &Registry,
    frames: u32,
    largest: &mut Sizes,
) -> Result<(), String> {
    let seed = setup.seed;
    let mut trial = Trial {
        frames,
        largest,
        rules,
        setup,
        rng: Rng::new(seed),
        kind: Kind::of_seed(seed),
        place: "at the start".to_owned(),
    };
    let problem = match catch_unwind(AssertUnwindSafe(|| trial.play::<G>(games))) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(error)) => error.to_string(),
        Err(_panic) => format!("a panic {}", trial.place),
    };
    let picks = &trial.setup.picks;
    if picks.iter().all(|pick| pick.is_null()) {
        Err(format!("with seed {seed}: {problem}"))
    } else {
        Err(format!("with seed {seed} and the picks {}: {problem}", json!(picks)))
    }
}

impl Trial<'_> {
    fn play<G: Game>(&mut self, games: &Registry) -> Checked {
        let mut players = self.seat_players::<G>()?;
        let (live, trace) = trace::record(|| self.start());
        if let Some(overflow) = trace.overflow {
            return Err(format!("at the start, {overflow}").into());
        }
        let mut live = live?;
        let mut rollbacks = SyncTest::new(self.start()?);
        check_frame::<G>(&live)?;
        shape::check("input", &G::Input::default(), &[])?;
        let mut recorder = Recorder::new(Vec::new(), &Header::new(self.setup.clone()), &live)?;
        let departure = self.draw_departure(live.seats());
        let mut first_seat_inputs = Vec::new();

        while live.frame() < self.frames && !live.standing().finished {
            self.place = format!("in an AI, at frame {}", live.frame());
            let row = self.row::<G>(&mut players, &live, departure)?;
            let inputs = live.describe_inputs(&row);
            self.place = format!("after frame {}, at the inputs {inputs}", live.frame());
            let mut loaded = self.load::<G>(&live)?;
            guess_wrongly(&live)
                .map_err(|error| format!("on a guess of neutral inputs, {error}"))?;
            let before = live.clone();
            live.step(&row).map_err(|error| self.in_place(&error))?;
            loaded.step(&row)?;
            check_frame::<G>(&live)?;
            rollbacks.step(&row).map_err(|error| match error {
                SyncError::Overflow { .. } => format!("{error}; the inputs were {inputs}"),
                error => error.to_string(),
            })?;
            compare_loaded(&live, &loaded)?;
            if before.frame() > 0 {
                self.try_states::<G>(&before, &row)?;
            }
            if let Some(Some(input)) = row.into_iter().next() {
                first_seat_inputs.push(input);
            }
            let recent = &first_seat_inputs[first_seat_inputs.len().saturating_sub(RECENT)..];
            let frames_ahead = self.rng.below(60) + 1;
            live.check_input(&live.predict(recent, frames_ahead))?;
            recorder.record(&live)?;
        }
        let file = recorder.finish(&Ending::new(Reason::FrameLimit))?;
        Ok(Playback::open(&file[..], games)?.play_to_end()?)
    }

    fn in_place(&self, error: &dyn Error) -> String {
        format!("a panic {}: {error}", self.place)
    }

    fn draw_departure(&mut self, seats: u8) -> Option<Departure> {
        if self.kind != Kind::WildWithDeparture {
            return None;
        }
        let seat = self.rng.below(seats.into()) as u8;
        // A product, so that the seat often leaves at the very first frame.
        let frame = self.rng.below(4) * self.rng.below(20);
        Some(Departure { seat, frame })
    }

    fn start(&self) -> Checked<Simulation> {
        Ok(self.rules.start(&self.setup)?)
    }

    /// Makes each seat's AI, and its pick.
    fn seat_players<G: Game>(&mut self) -> Checked<Vec<Box<dyn Player>>> {
        let seed = self.setup.seed;
        let unpicked = self.start()?;
        // Each AI plays one match of each kind. Seeds beyond those get the default AI.
        let name = self.rules.ai_names().get((seed / KINDS) as usize).copied();
        let mut players = Vec::new();
        for seat in 0..unpicked.seats() {
            let mut player = self.rules.ai(name, seat, seed).unwrap_or(Box::new(Idle(seat)));
            if let Poll::Ready(Some(pick)) = player.pick(&unpicked) {
                self.rules.pick(&mut self.setup, seat, pick)?;
            }
            if self.kind.is_wild() {
                for _ in 0..PICKS {
                    self.try_wild_pick::<G>(seat)?;
                }
            }
            players.push(player);
        }
        self.place = "at the start".to_owned();
        Ok(players)
    }

    fn try_wild_pick<G: Game>(&mut self, seat: u8) -> Checked {
        let pick: G::Pick = serde_json::from_value(self.setup.picks[usize::from(seat)].clone())?;
        let read = codec::from_canonical::<G::Pick>;
        shape::check("pick", &pick, &[])?;
        let bytes = garbled(&codec::canonical(&pick), &mut self.rng, |bytes| read(bytes).is_ok());
        if let Ok(pick) = read(&bytes)
            && !bytes.is_empty()
        {
            let pick = json!(pick);
            self.place = format!("at the pick {pick} of seat {seat}");
            // The game may reject the pick.
            drop(self.rules.pick(&mut self.setup, seat, pick));
        }
        Ok(())
    }

    fn row<G: Game>(
        &mut self,
        players: &mut [Box<dyn Player>],
        live: &Simulation,
        departure: Option<Departure>,
    ) -> Checked<Row> {
        let mut row = Row::new();
        for (seat, player) in (0..).zip(players) {
            let input = wait_for_input(&mut **player, seat, live)?;
            let goes_now = departure == Some(Departure { seat, frame: live.frame() });
            match input {
                Some(input) if !goes_now => {
                    check_input::<G>(&input, live)?;
                    row.push(Some(self.garble_if_wild::<G>(input, live)?));
                }
                _ => row.push(None),
            }
        }
        Ok(row)
    }

    fn garble_if_wild<G: Game>(
        &mut self,
        input: PackedInput,
        live: &Simulation,
    ) -> Checked<PackedInput> {
        if !self.kind.is_wild() {
            return Ok(input);
        }
        let is_readable = |bytes: &[u8]| live.check_input(&PackedInput::from_bytes(bytes)).is_ok();
        let wild = PackedInput::from_bytes(&garbled(input.bytes(), &mut self.rng, is_readable));
        shape::check("input", &wild.unpack::<G::Input>()?, &[])?;
        Ok(wild)
    }

    /// Checks that `check_state` accepts this state, and that no corrupted state that it accepts
    /// makes a step panic.
    fn try_states<G: Game>(&mut self, live: &Simulation, row: &Row) -> Checked {
        let mut saved = live.save();
        let hashed = live.typed::<G>().map_or(0, |(_, state)| codec::checksummed(state).len());
        self.largest.whole = self.largest.whole.max(saved.state.len());
        self.largest.hashed = self.largest.hashed.max(hashed);
        let Some(checked) = live.check_state() else { return Ok(()) };
        let frame = live.frame();
        checked.map_err(|error| format!("`check_state` refuses frame {frame}: {error}"))?;
        if !self.kind.is_wild() || saved.state.is_empty() {
            return Ok(());
        }
        let usual_place = std::mem::take(&mut self.place);
        for _ in 0..WILD_STATES {
            let index = wild_index(saved.state.len(), &mut self.rng);
            let wild = wild_byte(&mut self.rng);
            let honest = std::mem::replace(&mut saved.state[index], wild);
            self.place =
                format!("in `check_state`, at frame {frame} with byte {index} set to {wild}");
            if let Ok(garbled) = live.restore(&saved) {
                let fields = diff_state_texts(&live.state_text(), &garbled.state_text());
                let change = fields.first().map(ToString::to_string).unwrap_or_default();
                self.place = format!("after a state that `check_state` accepts; {change}");
                garbled.guess(row).map_err(|error| self.in_place(&error))?;
            }
            saved.state[index] = honest;
        }
        self.place = usual_place;
        Ok(())
    }

    /// The live state, saved and loaded into fresh rules.
    fn load<G: Game>(&self, live: &Simulation) -> Checked<Simulation> {
        let game = G::new(&serde_json::from_value(self.setup.config.clone())?)?;
        let state = codec::from_canonical::<G::State>(&live.state_bytes())
            .map_err(|error| format!("the state cannot be loaded: {error}"))?;
        Ok(Simulation::new(game, state))
    }
}

/// Plays a mispredicted frame and discards it, as a rollback does. Only a cache can keep a trace.
fn guess_wrongly(live: &Simulation) -> Checked {
    let guess = |seat| (!live.has_gone(seat)).then(|| live.neutral_input(seat));
    live.guess(&(0..live.seats()).map(guess).collect::<Row>())?;
    Ok(())
}

/// Returns `None` if the seat has left.
fn wait_for_input(
    player: &mut dyn Player,
    seat: u8,
    live: &Simulation,
) -> Checked<Option<PackedInput>> {
    loop {
        let mut fault = None;
        let ask = || {
            let reply = player.input(live, Duration::ZERO);
            fault = Fault::in_reply(&reply, seat, live);
            reply
        };
        match (live.next_input(seat, ask), fault) {
            (_, Some(Fault { frame, reason, .. })) => {
                return Err(format!("seat {seat} failed in frame {frame}: {reason}").into());
            }
            (Some(input), None) => return Ok(input),
            (None, None) => {}
        }
    }
}

fn check_frame<G: Game>(live: &Simulation) -> Checked {
    let frame = live.frame();
    let seats = usize::from(live.seats());
    let standing = live.standing();
    let (_, state) = live.typed::<G>().ok_or("the registry has another type under this name")?;
    shape::check("state", state, G::CONCEALED)
        .map_err(|error| format!("at frame {frame}, {error}"))?;
    let scores = standing.scores.len();
    let places = standing.places.len();
    if scores != seats || places != seats {
        let counts = format!("{scores} scores and {places} places for {seats} seats");
        return Err(format!("at frame {frame}, `standing` has {counts}").into());
    }
    Ok(())
}

fn check_input<G: Game>(input: &PackedInput, live: &Simulation) -> Checked {
    live.check_input(input)?;
    shape::check("input", &input.unpack::<G::Input>()?, &[])?;
    let json = live.describe_inputs(&[Some(input.clone())])[0].take();
    if live.read_input(&json)? != *input {
        let frame = live.frame();
        return Err(format!("at frame {frame}, the input {json} reads back as another").into());
    }
    Ok(())
}

fn compare_loaded(live: &Simulation, loaded: &Simulation) -> Checked {
    if loaded.checksum() == live.checksum() {
        return Ok(());
    }
    let fields = diff_state_texts(&live.state_text(), &loaded.state_text());
    let in_order = "a map or a set is in another order: use `BTreeMap` and `BTreeSet`";
    let cause = fields.first().map_or(in_order.to_owned(), ToString::to_string);
    Err(format!("after saving and loading, frame {} came out differently; {cause}", live.frame())
        .into())
}
