//! Whole matches of the built-in AIs, held to the checksums that they gave when they were recorded.

use bitstep_arena::LocalMatch;

fn last_frame(game: &str, seed: u64) -> (u32, String) {
    let games = bitstep_catalogue::games();
    let rules = games.latest(game).unwrap();
    let start = rules.start(&rules.setup(&serde_json::json!({}), seed).unwrap()).unwrap();
    let mut ais = [0, 1].map(|seat| rules.ai(None, seat, seed).unwrap());
    let mut played = LocalMatch::new(start, None);
    while played.step(|seat, state, due| ais[usize::from(seat)].input(state, due)).unwrap() {}
    (played.current().frame(), played.current().checksum().to_string())
}

#[test]
fn hockey() {
    assert_eq!(last_frame("hockey", 1), (22716, "a35f63ab606e05c4".to_owned()));
}
