//! A step does not allocate, once its thread has warmed up.

use bitstep_core::Game;
use bitstep_games::{hockey, pursuit, saucers, tanks};
use bitstep_replays::Playback;

/// Steps through each golden of `G` twice, and counts the allocations of the second pass.
/// `make_room` reserves the capacity that the state's own lists would have grown to.
fn assert_no_step_allocates<G: Game>(make_room: fn(&mut G::State)) {
    let mut steps = 0;
    for (name, file) in bitstep_catalogue::goldens() {
        if !name.starts_with(G::NAME) {
            continue;
        }
        let mut playback = Playback::open(file, &bitstep_catalogue::games()).unwrap();
        let (start, mut rows) = (playback.simulation().clone(), Vec::new());
        while playback.advance().unwrap() {
            let inputs = playback.simulation().inputs().iter();
            let unpacked = inputs.map(|it| it.as_ref().map(|input| input.unpack().unwrap()));
            rows.push(unpacked.collect::<Vec<_>>());
        }
        let (game, start) = start.typed::<G>().unwrap();
        let (mut state, mut events) = (start.clone(), Vec::with_capacity(4096));
        make_room(&mut state);
        let used = allocation_counter::measure(|| {
            for row in &rows {
                events.clear();
                game.step(&mut state, row, &mut events);
            }
        });
        assert_eq!(used.count_total, 0, "{name}");
        steps += rows.len();
    }
    assert!(steps > 0, "the goldens of {} have no frames", G::NAME);
}

#[test]
fn no_step_of_any_game_allocates() {
    assert_no_step_allocates::<hockey::Hockey>(|_| {});
    assert_no_step_allocates::<hockey::Doubles>(|_| {});
    assert_no_step_allocates::<saucers::Saucers>(|_| {});
    assert_no_step_allocates::<pursuit::Pursuit>(|_| {});
    assert_no_step_allocates::<tanks::Tanks>(|state| {
        state.shells.reserve(256);
        state.bonuses.reserve(256);
    });
}
