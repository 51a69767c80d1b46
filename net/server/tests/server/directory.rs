//! The list of public rooms.

use std::net::SocketAddr;

use bitstep_room::Invite;
use bitstep_server::ServerOptions;
use serde_json::{Value, json};

use crate::visitor::{Visitor, ask, guest, listed, listing, new_room};

on_both! {
    only_public_rooms_of_the_kind_with_a_free_seat_are_listed,
    a_room_leaves_the_list_with_its_host_and_stays_known_as_public,
    seekers_at_one_moment_pair_up,
    the_list_is_bounded_and_one_address_cannot_fill_it,
    a_bad_question_is_refused,
}

fn open(server: SocketAddr, listing: Value) -> (Visitor, Invite) {
    let (mut host, invite) = Visitor::host(server);
    host.say(json!({"list": listing}));
    assert_eq!(host.notice(), "public");
    (host, invite)
}

fn seek(server: SocketAddr, ticket: u64, tried: &[String]) -> Value {
    let seeker = json!({"ticket": ticket, "seats": 1, "offered_seats": 1, "tried": tried});
    ask(server, json!({"protocol": 1, "kind": "toy", "seeker": seeker}))["found"].take()
}

fn only_public_rooms_of_the_kind_with_a_free_seat_are_listed(server: SocketAddr) {
    let (mut private, invite) = Visitor::host(server);
    let mut meddler = Visitor::new(&invite, guest("a")).0;
    meddler.say(json!({"list": listing("toy", "A guest", 1)}));
    private.say(json!({"list": listing("toy", &"x".repeat(201), 1)}));
    let _others =
        [listing("other", "Ann", 1), listing("toy", "Full", 0)].map(|it| open(server, it));
    let name = "<b>Юля</b>\"";
    let rooms = [listing("toy", "Bob", 3), listing("toy", name, 1)].map(|it| open(server, it));
    let expected = json!([
        [rooms[1].1.code(), listing("toy", name, 1)],
        [rooms[0].1.code(), listing("toy", "Bob", 3)],
    ]);
    assert_eq!(json!(listed(server, 2)), expected);
}

fn a_room_leaves_the_list_with_its_host_and_stays_known_as_public(server: SocketAddr) {
    let (mut host, invite) = open(server, listing("toy", "Ann", 1));
    listed(server, 1);
    host.say(json!("unlist"));
    listed(server, 0);
    assert_eq!(Visitor::new(&invite, guest("a")).1["welcome"]["is_public"], true);
    host.say(json!({"list": listing("toy", "Ann", 1)}));
    listed(server, 1);
    drop(host);
    listed(server, 0);
}

fn seekers_at_one_moment_pair_up(server: SocketAddr) {
    let answers = [1, 2, 3, 4, 2].map(|ticket| seek(server, ticket, &[]));
    assert_eq!(answers, ["open", "wait", "open", "wait", "wait"]);
    let rooms = [(); 2].map(|()| open(server, listing("toy", "Ann", 1)));
    listed(server, 2);
    let [first, second] = [2, 4].map(|ticket| seek(server, ticket, &[])["enter"].take());
    assert!(
        first != second && rooms.iter().all(|it| first == it.1.code() || second == it.1.code())
    );
    // A room that has not let a seeker in is offered to others again.
    assert_eq!(seek(server, 2, &[first.as_str().unwrap().to_owned()]), "open");
    assert_eq!(seek(server, 5, &[])["enter"], first);
}

fn the_list_is_bounded_and_one_address_cannot_fill_it(server: SocketAddr) {
    let _flood: Vec<_> = (0..49).map(|_| open(server, listing("flood", "Eve", 1))).collect();
    let _last = open(server, listing("toy", "Eve", 1));
    listed(server, 1);
    let _more = open(server, listing("toy", "Eve", 1));
    std::thread::sleep(std::time::Duration::from_millis(300));
    listed(server, 1);
    let floods = ask(server, json!({"protocol": 1, "kind": "flood"}));
    assert_eq!(floods["rooms"].as_array().unwrap().len(), 20);
}

fn a_bad_question_is_refused(server: SocketAddr) {
    for question in [
        json!(7),
        json!({"protocol": 9, "kind": ""}),
        json!({"protocol": 1, "kind": "x".repeat(3000)}),
    ] {
        assert!(ask(server, question)["refused"].is_string());
    }
}

#[test]
fn a_hosts_own_server_lists_nothing() {
    let mut options = ServerOptions::default();
    options.has_one_room = true;
    let server = crate::server(options);
    let (secret, invite) = new_room(server.address());
    server.set_room(&invite);
    let mut host = Visitor::new(&invite, json!({"protocol": 1, "secret": secret})).0;
    host.say(json!({"list": listing("toy", "Ann", 1)}));
    assert_eq!(host.notice(), "public");
    host.name_players(&[]);
    listed(server.address(), 0);
}
