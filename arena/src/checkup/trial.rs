//! One match of the check.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Poll;
use std::time::Duration;

use bitstep_core::{
    Game, Idle, PackedInput, Player, Registry, Rng, Row, Rules, Setup, Simulation, SyncTest, codec,
    diff_fields,
};
use bitstep_replays::{Ending, Header, Playback, Reason, Recorder};
use serde_json::json;

use super::shape;
use super::wild::garbled;

/// Seeds take turns: an honest match, a wild one, and a wild one in which a seat goes.
pub const KINDS: u64 = 3;
const FRAMES: u32 = 400;
/// How many of a seat's inputs `predict` is given.
const RECENT: usize = 4;
/// How many wild picks each seat tries.
const PICKS: usize = 100;

type Checked<T = ()> = Result<T, Box<dyn Error>>;

struct Trial<'a> {
    rules: &'a Rules,
    setup: Setup,
    rng: Rng,
    is_wild: bool,
    /// What is being played, to name it after a panic.
    place: String,
}

pub fn run<G: Game>(rules: &Rules, setup: Setup, games: &Registry) -> Result<(), String> {
    let (seed, place) = (setup.seed, "at the start".to_owned());
    let mut trial = Trial { rules, setup, rng: Rng::new(seed), is_wild: seed % KINDS > 0, place };
    let outcome = catch_unwind(AssertUnwindSafe(|| trial.play::<G>(games)));
    let picks = trial.setup.picks.iter().any(|pick| !pick.is_null());
    let picks =
        if picks { format!(" and the picks {}", json!(trial.setup.picks)) } else { String::new() };
    let outcome = outcome.unwrap_or_else(|_| Err(format!("a panic {}", trial.place).into()));
    outcome.map_err(|error| format!("with seed {seed}{picks}: {error}"))
}

impl Trial<'_> {
    fn play<G: Game>(&mut self, games: &Registry) -> Checked {
        let mut players = self.seat_players::<G>()?;
        let (mut live, mut rollbacks) = (self.start()?, SyncTest::new(self.start()?));
        check_frame::<G>(&live)?;
        shape::check("input", &G::Input::default(), &[])?;
        let mut recorder = Recorder::new(Vec::new(), &Header::new(self.setup.clone()), &live)?;
        let rng = &mut self.rng;
        let departure = (self.setup.seed % KINDS == 2)
            .then(|| (rng.below(live.seats().into()) as u8, rng.below(4) * rng.below(20)));
        let mut recent = Vec::new();

        while live.frame() < FRAMES && !live.standing().finished {
            self.place = format!("in an AI, at frame {}", live.frame());
            let row = self.row::<G>(&mut players, &live, departure)?;
            let inputs = live.describe_inputs(&row);
            self.place = format!("after frame {}, at the inputs {inputs}", live.frame());
            let mut loaded = self.load::<G>(&live)?;
            [&mut live, &mut loaded].into_iter().try_for_each(|game| game.step(&row))?;
            check_frame::<G>(&live)?;
            rollbacks.step(&row)?;
            compare_loaded(&live, &loaded)?;
            recent.extend(row.into_iter().next().flatten());
            let recent = &recent[recent.len().saturating_sub(RECENT)..];
            live.check_input(&live.predict(recent, self.rng.below(60) + 1))?;
            recorder.record(&live)?;
        }
        let file = recorder.finish(&Ending::new(Reason::FrameLimit))?;
        Ok(Playback::open(&file[..], games)?.play_to_end()?)
    }

    fn start(&self) -> Checked<Simulation> {
        Ok(self.rules.start(&self.setup)?)
    }

    /// Makes each seat's AI, and its pick.
    fn seat_players<G: Game>(&mut self) -> Checked<Vec<Box<dyn Player>>> {
        let (names, seed, unpicked) = (self.rules.ai_names(), self.setup.seed, self.start()?);
        let (name, mut players) = (names.get((seed / KINDS) as usize).copied(), Vec::new());
        for seat in 0..unpicked.seats() {
            let mut player = self.rules.ai(name, seat, seed).unwrap_or(Box::new(Idle(seat)));
            if let Poll::Ready(Some(pick)) = player.pick(&unpicked) {
                self.rules.pick(&mut self.setup, seat, pick)?;
            }
            (0..PICKS * usize::from(self.is_wild))
                .try_for_each(|_| self.try_wild_pick::<G>(seat))?;
            players.push(player);
        }
        self.place = "at the start".to_owned();
        Ok(players)
    }

    fn try_wild_pick<G: Game>(&mut self, seat: u8) -> Checked {
        let pick: G::Pick = serde_json::from_value(self.setup.picks[usize::from(seat)].clone())?;
        let read = codec::from_canonical::<G::Pick>;
        shape::check("pick", &pick, &[])?;
        let bytes = garbled(&codec::canonical(&pick), &mut self.rng, |it| read(it).is_ok());
        if let Some(pick) = read(&bytes).ok().filter(|_| !bytes.is_empty()).map(|it| json!(it)) {
            self.place = format!("at the pick {pick} of seat {seat}");
            // The game may refuse it.
            drop(self.rules.pick(&mut self.setup, seat, pick));
        }
        Ok(())
    }

    fn row<G: Game>(
        &mut self,
        players: &mut [Box<dyn Player>],
        live: &Simulation,
        departure: Option<(u8, u32)>,
    ) -> Checked<Row> {
        let mut row = Row::new();
        for (seat, player) in (0..).zip(players) {
            let ask = || live.next_input(seat, || player.input(live, Duration::ZERO));
            let input = std::iter::repeat_with(ask).flatten().next().flatten();
            let mut input = input.filter(|_| departure != Some((seat, live.frame())));
            if let Some(input) = &mut input {
                check_input::<G>(input, live)?;
                if self.is_wild {
                    let is_readable =
                        |it: &[u8]| live.check_input(&PackedInput::from_bytes(it)).is_ok();
                    *input = PackedInput::from_bytes(&garbled(
                        input.bytes(),
                        &mut self.rng,
                        is_readable,
                    ));
                    shape::check("input", &input.unpack::<G::Input>()?, &[])?;
                }
            }
            row.push(input);
        }
        Ok(row)
    }

    fn load<G: Game>(&self, live: &Simulation) -> Checked<Simulation> {
        let game = G::new(&serde_json::from_value(self.setup.config.clone())?)?;
        let state = codec::from_canonical::<G::State>(&live.state_bytes());
        Ok(Simulation::new(
            game,
            state.map_err(|error| format!("the state cannot be loaded: {error}"))?,
        ))
    }
}

fn check_frame<G: Game>(live: &Simulation) -> Checked {
    let (frame, seats, standing) = (live.frame(), usize::from(live.seats()), live.standing());
    let (_, state) = live.typed::<G>().ok_or("the registry has another type under this name")?;
    shape::check("state", state, G::CONCEALED)
        .map_err(|error| format!("at frame {frame}, {error}"))?;
    match [standing.scores.len(), standing.places.len()] {
        counts if counts == [seats; 2] => Ok(()),
        [scores, places] => Err(format!(
            "at frame {frame}, `standing` has {scores} scores and {places} places for {seats} seats"
        )
        .into()),
    }
}

fn check_input<G: Game>(input: &PackedInput, live: &Simulation) -> Checked {
    live.check_input(input)?;
    shape::check("input", &input.unpack::<G::Input>()?, &[])?;
    let json = live.describe_inputs(&[Some(input.clone())])[0].take();
    match live.read_input(&json)? == *input {
        true => Ok(()),
        false => {
            Err(format!("at frame {}, the input {json} reads back as another", live.frame()).into())
        }
    }
}

fn compare_loaded(live: &Simulation, loaded: &Simulation) -> Checked {
    if loaded.checksum() == live.checksum() {
        return Ok(());
    }
    let fields = diff_fields("state", &live.state_json(), &loaded.state_json());
    let in_order = "a map or a set is in another order: use `BTreeMap` and `BTreeSet`";
    let cause = fields.first().map_or(in_order.to_owned(), ToString::to_string);
    Err(format!("after saving and loading, frame {} came out differently; {cause}", live.frame())
        .into())
}
