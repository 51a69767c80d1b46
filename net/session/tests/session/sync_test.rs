//! GGRS's own sync test: it rolls back at every frame and compares checksums.

use std::time::Duration;

use bitstep_core::{PackedInput, Simulation};
use bitstep_games::hockey;
use ggrs::{GgrsError, GgrsRequest, SessionBuilder};
use proptest::prelude::*;

struct Hockey;

impl ggrs::Config for Hockey {
    type Input = hockey::Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Simulation;
    type Address = u8;
}

fn sync_test(seed: u64, load: impl Fn(&mut Simulation, Simulation)) -> Result<(), GgrsError> {
    let rules = hockey::rules();
    let setup = rules.setup(&serde_json::json!({}), seed).expect("the default config");
    let mut live = rules.start(&setup).expect("the default config");
    let mut ais = [0, 1].map(|seat| rules.ai(None, seat, seed).expect("hockey has an AI"));
    let mut session =
        SessionBuilder::<Hockey>::new().with_check_distance(7).start_synctest_session()?;
    for _ in 0..2000 {
        for (handle, ai) in ais.iter_mut().enumerate() {
            let input = ai.input(&live, Duration::ZERO).into_input().expect("an AI always answers");
            session.add_local_input(handle, input.unpack().expect("a hockey input"))?;
        }
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(live.clone()), Some(live.checksum().0.into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    load(&mut live, cell.load().expect("saved"))
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let row: Vec<_> =
                        inputs.iter().map(|(input, _)| Some(PackedInput::new(input))).collect();
                    live.step(&row).expect("hockey inputs");
                }
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(10))]

    #[test]
    fn hockey_passes(seed: u64) {
        prop_assert_eq!(sync_test(seed, |live, saved| *live = saved), Ok(()));
    }
}

#[test]
fn a_load_that_restores_nothing_fails() {
    assert!(matches!(sync_test(1, |_, _| {}), Err(GgrsError::MismatchedChecksum { .. })));
}
