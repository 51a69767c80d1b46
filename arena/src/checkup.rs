//! One call, for a game's own tests, that checks what the framework relies on.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Poll;
use std::time::Duration;

use bitstep_core::{
    Game, Idle, PackedInput, Registry, Rng, Row, Rules, Setup, Simulation, SyncTest, codec,
    diff_fields,
};
use bitstep_replays::{Ending, Header, Playback, Reason, Recorder};
use serde_json::Value;

use crate::determinism::check_replay;

const FRAMES: u32 = 400;
/// How many of a seat's inputs `predict` is given.
const RECENT: usize = 4;
/// The most bytes that a wild input grows or shrinks by at once.
const GROWTH: usize = 24;

/// Checks the game `G` of these `games` under one config, and the `golden` replays.
///
/// It plays seeded matches with each of the game's AIs: as they are, with their inputs made wild,
/// and with a seat that goes. In each:
///
/// - a rollback at every frame must change nothing;
/// - the state, saved and loaded into fresh rules, must play on alike;
/// - an input must read back from its JSON, and the replay must verify;
/// - nothing may panic.
///
/// The error names the seed, the frame and, where there is one, the field.
///
/// ```
/// # use bitstep_toy::registry as my_games;
/// # type MyGame = bitstep_toy::Cards<1>;
/// bitstep_arena::check_game::<MyGame>(&my_games(), &serde_json::json!({}), &[])?;
/// # Ok::<(), String>(())
/// ```
pub fn check_game<G: Game>(
    games: &Registry,
    config: &Value,
    golden: &[(&str, &[u8])],
) -> Result<(), String> {
    let rules = games.find(G::NAME, G::RULES).map_err(|error| error.to_string())?;
    for seed in 0..3 * rules.ai_names().len().max(2) as u64 {
        let (setup, mut frame) = (rules.setup(config, seed).map_err(|error| error.to_string())?, 0);
        let outcome =
            catch_unwind(AssertUnwindSafe(|| check_match::<G>(rules, &setup, games, &mut frame)));
        let outcome =
            outcome.unwrap_or_else(|_| Err(format!("a panic after frame {frame}").into()));
        outcome.map_err(|error| format!("with seed {seed}: {error}"))?;
    }
    let mut cases = golden
        .iter()
        .filter(|(name, _)| name.ends_with(".bsr"))
        .map(|(name, file)| check_replay(name, file, games));
    cases.find(|case| !case.ok).map_or(Ok(()), |case| Err(case.to_string()))
}

fn check_match<G: Game>(
    rules: &Rules,
    setup: &Setup,
    games: &Registry,
    frame: &mut u32,
) -> Result<(), Box<dyn Error>> {
    let (names, mut setup, mut rng) = (rules.ai_names(), setup.clone(), Rng::new(setup.seed));
    let (seed, unpicked) = (setup.seed, rules.start(&setup)?);
    let ai = |seat| {
        rules.ai(names.get(seed as usize / 3).copied(), seat, seed).unwrap_or(Box::new(Idle(seat)))
    };
    let mut players: Vec<_> = (0..unpicked.seats()).map(ai).collect();
    for (seat, player) in (0..).zip(&mut players) {
        if let Poll::Ready(Some(pick)) = player.pick(&unpicked) {
            rules.pick(&mut setup, seat, pick)?;
        }
    }
    let (mut live, mut rollbacks) = (rules.start(&setup)?, SyncTest::new(rules.start(&setup)?));
    let mut recorder = Recorder::new(Vec::new(), &Header::new(setup.clone()), &live)?;
    let departure = (seed % 3 == 2)
        .then(|| (rng.below(live.seats().into()) as u8, rng.below(4) * rng.below(20)));
    let mut recent = Vec::new();

    while live.frame() < FRAMES && !live.standing().finished {
        *frame = live.frame();
        let mut row = Row::new();
        for (seat, player) in (0..).zip(&mut players) {
            let input = std::iter::repeat_with(|| {
                live.next_input(seat, || player.input(&live, Duration::ZERO))
            })
            .flatten()
            .next();
            let input = input.flatten().filter(|_| departure != Some((seat, live.frame())));
            input.iter().try_for_each(|input| check_json(input, &live))?;
            row.push(
                input.map(
                    |input| if seed % 3 > 0 { garbled(input, &live, &mut rng) } else { input },
                ),
            );
        }
        let mut loaded = load::<G>(&setup, &live)?;
        [&mut live, &mut loaded].into_iter().try_for_each(|game| game.step(&row))?;
        rollbacks.step(&row)?;
        if loaded.checksum() != live.checksum() {
            let fields = diff_fields("state", &live.state_json(), &loaded.state_json());
            let field = fields.first().map(|it| format!("; {it}")).unwrap_or_default();
            return Err(format!(
                "after saving and loading, frame {} came out differently{field}",
                live.frame()
            )
            .into());
        }
        recent.extend(row.into_iter().next().flatten());
        live.check_input(
            &live.predict(&recent[recent.len().saturating_sub(RECENT)..], rng.below(60) + 1),
        )?;
        recorder.record(&live)?;
    }
    let file = recorder.finish(&Ending::new(Reason::FrameLimit))?;
    Ok(Playback::open(&file[..], games)?.play_to_end()?)
}

fn check_json(input: &PackedInput, live: &Simulation) -> Result<(), Box<dyn Error>> {
    let json = live.describe_inputs(&[Some(input.clone())])[0].take();
    match live.read_input(&json)? == *input {
        true => Ok(()),
        false => {
            Err(format!("at frame {}, the input {json} reads back as another", live.frame()).into())
        }
    }
}

/// With extreme and random bytes, wherever the game can still read it.
fn garbled(mut input: PackedInput, live: &Simulation, rng: &mut Rng) -> PackedInput {
    for _ in 0..input.bytes().len().min(12) {
        let mut bytes = input.bytes().to_vec();
        let at = rng.below(bytes.len() as u32) as usize;
        let Some(byte) = bytes.get_mut(at) else { break };
        *byte = [0, 1, 0x7f, 0x80, 0xff, rng.next_u64() as u8][rng.below(6) as usize];
        // A changed tag or count needs another length.
        let length = bytes.len();
        bytes.extend((0..GROWTH).map(|_| rng.next_u64() as u8 * rng.below(2) as u8));
        let lengths = (length..=length + GROWTH).chain(length.saturating_sub(GROWTH)..length);
        let mut candidates = lengths.map(|it| PackedInput::from_bytes(&bytes[..it]));
        input = candidates.find(|it| live.check_input(it).is_ok()).unwrap_or(input);
    }
    input
}

fn load<G: Game>(setup: &Setup, live: &Simulation) -> Result<Simulation, Box<dyn Error>> {
    let game = G::new(&serde_json::from_value(setup.config.clone())?)?;
    Ok(Simulation::new(game, codec::from_canonical::<G::State>(&live.state_bytes())?))
}
