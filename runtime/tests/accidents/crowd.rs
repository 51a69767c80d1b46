//! A room of a hundred.

use bitstep_net::Place;
use bitstep_runtime::Ending;
use serde_json::json;

use crate::room::{HOST, Room, hosting};

#[test]
fn a_hundred_people_get_ready_play_through_a_reload_and_have_one_replay() {
    let config = json!({"seats": 100, "frames": 240});
    let setup = bitstep_toy::crowd::rules::<0>().setup(&config, 1).unwrap();
    let mut room = Room::new(&hosting(setup), 100);
    let knows_all = |room: &Room, who| room.lobby(who).is_some_and(|it| it.people.len() == 100);
    room.run_until(2.0, |room| (0..100).all(|who| knows_all(room, who)));
    assert!((0..100).all(|who| room.place(who) == Some(Place::Seated)));

    room.start_match(30);
    room.reload(57, 0.5);
    room.run_until(20.0, Room::is_at_rest);
    for who in 0..100 {
        assert!(room.report(who).ending.is_as_agreed(), "{who}");
        assert!(matches!(room.report(who).ending, Ending::Finished { .. }));
        assert_eq!(room.report(who).last.history(), room.report(HOST).last.history());
    }
    let late = &room.report(HOST).refereeing.late_inputs;
    assert_eq!(late.iter().filter(|count| **count > 0).count(), 1, "{late:?}");
}
