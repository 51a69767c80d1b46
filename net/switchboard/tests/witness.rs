//! The room as a witness at a calm pace, and the directory's clock.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use bitstep_room::protocol::Notice;
use bitstep_room::{Member, Secret};
use bitstep_switchboard::{Directory, Line, Pace, Room, Visitor};
use serde_json::{Value, json};

#[derive(Clone, Default)]
struct Heard(Rc<RefCell<Vec<Value>>>);

impl PartialEq for Heard {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Line for Heard {
    fn tell(&self, notice: &Notice) {
        self.0.borrow_mut().push(json!(notice));
    }

    fn relay(&self, _: Member, _: Vec<u8>) {}

    fn close(&self, last_word: Notice) {
        self.tell(&last_word);
    }
}

/// A host and a guest, who entered at 1 s.
struct Pair {
    room: Room<Heard>,
    members: [(Member, Heard); 2],
}

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

impl Pair {
    fn new() -> Self {
        let secrets = [(); 2].map(|()| Secret::random().unwrap());
        let code = secrets[0].room();
        let mut room = Room::new(code, Pace::Calm);
        let members = secrets.map(|secret| {
            let hello = json!({"protocol": 1, "secret": secret}).to_string();
            let visitor =
                Visitor::read(hello.as_bytes(), code, None, [10, 0, 0, 1].into()).unwrap();
            let line = Heard::default();
            room.enter(&visitor, line.clone(), Vec::new(), seconds(1)).unwrap();
            (visitor.member(), line)
        });
        Self { room, members }
    }

    /// Returns the last notice that the speaker has had.
    fn say(&mut self, who: usize, request: Value, second: u64) -> Value {
        let (member, line) = &self.members[who];
        let text = request.to_string();
        assert!(self.room.hear(*member, line, false, text.as_bytes(), seconds(second)).is_ok());
        line.0.borrow().last().unwrap().clone()
    }

    fn ask(&mut self, who: usize, second: u64) -> Value {
        self.say(who, json!("ping"), second);
        self.say(who, json!("witness"), second)["witness"].take()
    }
}

#[test]
fn a_silence_counts_from_the_inquiry_and_costs_only_the_silent_their_steady_run() {
    for silence in 1..8 {
        let mut pair = Pair::new();
        let report = (12..=12 + silence).map(|second| pair.ask(0, second)).last().unwrap();
        assert_eq!(report["steady_for"]["secs"], 11 + silence);
        let reported = report["quiet"][0][1]["secs"].as_u64();
        assert_eq!(reported, (silence > 1).then_some(silence));
        assert!(pair.members[1].1.0.borrow().contains(&json!("inquiry")));

        let steady_for = pair.ask(1, 100)["steady_for"]["secs"].take();
        assert_eq!(steady_for, if silence > 2 { 0 } else { 99 });
    }
}

#[test]
fn a_room_whose_host_has_died_leaves_the_list_whether_or_not_it_can_report() {
    for can_report in [true, false] {
        let (mut pair, mut directory) = (Pair::new(), Directory::default());
        let listing = json!({"kind": "toy", "name": "Ann", "seats": 2, "free_seats": 1});
        pair.say(0, json!({"list": listing}), 1);
        let counts = [1, 61, 121, 181, 241].map(|second| {
            if second < 100 {
                pair.say(0, json!("ping"), second);
            }
            if can_report || second < 100 {
                pair.room.drop_silent(seconds(second));
                pair.room.renew_listing();
            }
            if let Some(report) = pair.room.take_report(seconds(second)) {
                directory.update(report, seconds(second));
            }
            let question = br#"{"protocol": 1, "kind": "toy"}"#;
            let answer = json!(directory.answer(question, [10, 0, 0, 2].into(), seconds(second)));
            answer["rooms"].as_array().unwrap().len()
        });
        assert_eq!(counts, [1, 1, usize::from(!can_report), 0, 0]);
    }
}
