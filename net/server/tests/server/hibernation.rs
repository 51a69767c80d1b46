//! What only the Worker does: it hibernates, is deployed anew, runs out of quota, and asks for TURN passwords.

use std::net::SocketAddr;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::pages::get;
use crate::visitor::{Visitor, envelope, guest, listed, listing, new_room};
use crate::worker;

fn counts(server: SocketAddr) -> Value {
    let answer = get(server, "/test/counts", "");
    serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
}

#[test]
fn pings_wake_nothing_and_a_room_that_has_slept_has_lost_nothing() {
    let Some(worker) = worker(&[]) else { return };
    let (mut host, invite) = Visitor::host(worker.address);
    let (mut player, welcome) = Visitor::new(&invite, guest("player"));
    let watcher = Visitor::new(&invite, guest("watcher"));
    let other = Visitor::new(&invite, guest("other"));
    let [players_id, watchers_id, others_id] = [(); 3].map(|()| host.notice()["entered"].take());
    host.say(json!({"players": [players_id]}));
    host.say(json!({"list": listing("toy", "Ann", 1)}));
    assert_eq!(host.notice(), "public");
    listed(worker.address, 1);

    let before = counts(worker.address);
    for _ in 0..14 {
        sleep(Duration::from_secs(1));
        host.say(json!("ping"));
        assert_eq!(host.notice(), "pong");
    }
    assert_eq!(counts(worker.address)["messages"], before["messages"]);
    drop((watcher, other));
    let left = [(); 2].map(|()| host.notice()["left"]["member"].take());
    assert!(left.contains(&watchers_id) && left.contains(&others_id), "{left:?}");
    assert!(
        counts(worker.address)["wakings"].as_u64() > before["wakings"].as_u64(),
        "it has not slept"
    );

    player.relay(&welcome["welcome"]["present"][0], b"still here");
    assert_eq!(host.0.read().unwrap().into_data(), envelope(&players_id, b"still here"));
    listed(worker.address, 1);
    host.say(json!("witness"));
    assert_eq!(host.notice(), "inquiry");
    let witness = host.notice()["witness"].take();
    assert!(witness["steady_for"]["secs"].as_u64() >= Some(14) && witness["quiet"] == json!([]));
}

#[test]
fn after_a_deployment_the_players_come_back_in_any_order_with_their_old_page() {
    let Some(mut worker) = worker(&[]) else { return };
    let (secret, invite) = new_room(worker.address);
    let mut host = Visitor::new(&invite, json!({"protocol": 1, "secret": secret})).0;
    let _player = Visitor::new(&invite, guest("player"));
    let player = host.notice()["entered"].take();
    host.say(json!({"players": [player]}));
    host.say(json!("witness"));
    host.notice();
    worker.restart();

    let with_old_page = |secret: Value| json!({"protocol": 1, "secret": secret, "page": "0123"});
    let (_player, answer) = Visitor::new(&invite, with_old_page(json!("player")));
    assert_eq!(answer["welcome"]["present"], json!([]), "{answer}");
    assert_eq!(
        Visitor::new(&invite, with_old_page(json!(secret))).1["welcome"]["present"],
        json!([player])
    );
    assert!(Visitor::new(&invite, with_old_page(json!("new"))).1.to_string().contains("reload it"));
}

#[test]
fn a_spent_quota_is_named() {
    let Some(worker) = worker(&[]) else { return };
    get(worker.address, "/test/spend-objects", "");
    let (secret, invite) = new_room(worker.address);
    let refusal =
        Visitor::new(&invite, json!({"protocol": 1, "secret": secret})).1["refused"].to_string();
    assert!(
        refusal.contains("the server is full: its free quota") && refusal.contains("00:00 UTC")
    );
}

#[test]
fn members_get_a_turn_password_that_expires_and_stun_even_if_the_key_is_wrong() {
    let stun = "stun:127.0.0.1:9";
    let turn = [
        "turn:for21600:password@127.0.0.1:3478?transport=udp",
        "turns:for21600:password@127.0.0.1:443?transport=tcp",
    ];
    for (token, expected) in [("token", json!([turn[0], turn[1], stun])), ("wrong", json!([stun]))]
    {
        let variables =
            [("ICE_SERVERS", stun), ("TURN_KEY_ID", "key"), ("TURN_KEY_API_TOKEN", token)];
        let Some(worker) = worker(&variables) else { return };
        let (_host, invite) = Visitor::host(worker.address);
        assert_eq!(Visitor::new(&invite, guest("a")).1["welcome"]["ice_servers"], expected);
    }
    assert!(turn.iter().all(|url| url.parse::<bitstep_room::IceServer>().is_ok()));
}
