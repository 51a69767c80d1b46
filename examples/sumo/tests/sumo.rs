use serde_json::json;

#[test]
fn the_rules_are_deterministic() {
    bitstep_arena::check_game::<sumo::Sumo>(&sumo::games(), &json!({}), sumo::GOLDENS).unwrap();
}

#[test]
fn two_programs_play_online_and_record_the_same_match() {
    let (program, folder) = (env!("CARGO_BIN_EXE_sumo"), env!("CARGO_TARGET_TMPDIR"));
    bitstep_arena::check_online(program, &sumo::games(), folder).unwrap();
}
