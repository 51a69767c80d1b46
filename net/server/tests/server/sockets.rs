//! The server, as seen by a program that speaks its protocol by hand.

use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use bitstep_room::{Invite, Secret};
use bitstep_server::{ServerOptions, TurnServers};
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::server;
use crate::visitor::{Visitor, envelope, guest, new_room};

on_both! {
    another_protocol_is_refused_naming_both_and_an_old_page_is_told_to_reload,
    a_hello_that_was_held_up_does_not_put_out_a_later_connection,
    only_its_host_opens_a_room_and_it_holds_256,
    a_message_may_come_in_parts_with_pings_between_and_a_close_is_answered,
    the_relay_passes_nothing_between_rooms,
    the_longest_message_arrives_whole_and_in_order,
    a_member_is_put_out_past_the_limits_of_size_and_rate,
    one_who_floods_a_player_is_put_out_and_the_player_gets_little_of_it,
    a_member_who_does_not_read_costs_the_sender_nothing,
    a_player_comes_back_to_a_full_or_closed_room_however_many_have_passed,
    a_message_for_several_reaches_each_of_them_once_and_no_other,
}

fn another_protocol_is_refused_naming_both_and_an_old_page_is_told_to_reload(server: SocketAddr) {
    let (_host, invite) = Visitor::host(server);
    let reason = |hello| Visitor::new(&invite, hello).1["refused"].to_string();
    let other = reason(json!({"protocol": 99, "later": true}));
    assert!(other.contains("protocol 99") && other.contains("protocol 1"), "{other}");
    assert!(reason(json!({"protocol": 1, "page": "0123"})).contains("reload it"));
}

fn a_hello_that_was_held_up_does_not_put_out_a_later_connection(server: SocketAddr) {
    let (_host, invite) = Visitor::host(server);
    let hello =
        |life: u16, tries: u32| json!({"protocol": 1, "secret": "a", "attempt": [life, tries]});
    let mut live = Visitor::new(&invite, hello(0, 3)).0;
    assert_eq!(Visitor::new(&invite, hello(0, 2)).1, "replaced");
    live.0.send(Message::text("\"ping\"")).unwrap();
    assert_eq!(live.notice(), "pong");

    assert!(Visitor::new(&invite, hello(1, 1)).1["welcome"].is_object());
    assert_eq!(live.notice(), "replaced");
}

fn only_its_host_opens_a_room_and_it_holds_256(server: SocketAddr) {
    let unopened = new_room(server).1;
    assert_eq!(Visitor::new(&unopened, guest("any")).1, "no_room");

    let (_host, invite) = Visitor::host(server);
    let guests: Vec<_> = (0..256).map(|number| Visitor::new(&invite, guest(number))).collect();
    assert!(guests[..255].iter().all(|(_, answer)| answer["welcome"].is_object()));
    assert_eq!(guests[255].1["refused"], "the room is full");
}

#[test]
fn members_are_given_the_servers_ice_servers() {
    let mut options = ServerOptions::default();
    options.ice_servers = vec!["turn:me:secret@127.0.0.1:9".parse().unwrap()];
    let server = server(options);
    let (_host, invite) = Visitor::host(server.address());
    let answer = Visitor::new(&invite, guest("a")).1;
    assert_eq!(answer["welcome"]["ice_servers"], json!(["turn:me:secret@127.0.0.1:9"]));
}

#[test]
fn a_member_gets_a_new_turn_password_before_the_last_expires_and_never_the_secret() {
    let urls = ["turn:127.0.0.1:9".to_owned()];
    let mut options = ServerOptions::default();
    options.turn_servers = TurnServers::new(&urls, b"hidden", Duration::from_secs(2)).ok();
    let server = server(options);
    let (secret, invite) = new_room(server.address());
    let (mut host, welcome) = Visitor::new(&invite, json!({"protocol": 1, "secret": secret}));
    std::thread::sleep(Duration::from_millis(1100));
    host.say(json!("ping"));
    assert_eq!(host.notice(), "pong");
    let expiries = [&welcome["welcome"], &host.notice()].map(|notice| {
        let url = notice["ice_servers"][0].as_str().unwrap();
        assert!(!url.contains("hidden"), "{url}");
        url.split(':').nth(1).unwrap().parse::<u64>().unwrap()
    });
    assert!(expiries[0] < expiries[1], "{expiries:?}");
}

#[test]
fn a_server_of_one_room_opens_no_other_though_a_stranger_comes_first() {
    let mut options = ServerOptions::default();
    options.has_one_room = true;
    let server = server(options);
    let open = |(secret, invite): &(Secret, Invite)| {
        Visitor::new(invite, json!({"protocol": 1, "secret": secret})).1
    };
    let [hosts, strangers] = [(); 2].map(|()| new_room(server.address()));
    assert!(open(&strangers)["refused"].is_string());
    server.set_room(&hosts.1);
    assert!(open(&strangers)["refused"].is_string());
    assert_eq!(Visitor::new(&strangers.1, guest("a tunnel's probe")).1, "no_room");
    assert!(open(&hosts)["welcome"].is_object());
}

fn a_message_may_come_in_parts_with_pings_between_and_a_close_is_answered(server: SocketAddr) {
    let (secret, invite) = new_room(server);
    let mut host = Visitor::new(&invite, json!({"protocol": 1, "secret": secret})).0;
    let contents: Vec<u8> = (0..70_000).map(|place| (place % 251) as u8).collect();
    let message = envelope(&json!(secret.member()), &contents);
    let parts = [(0..3, Data::Binary), (3..3, Data::Continue), (3..30_001, Data::Continue)];
    for (range, kind) in parts {
        let part = Frame::message(message[range].to_vec(), OpCode::Data(kind), false);
        host.0.send(Message::Frame(part)).unwrap();
        host.0.send(Message::Ping("there?".into())).unwrap();
        assert_eq!(host.0.read().unwrap(), Message::Pong("there?".into()));
    }
    let last = Frame::message(message[30_001..].to_vec(), OpCode::Data(Data::Continue), true);
    host.0.send(Message::Frame(last)).unwrap();
    assert!(host.0.read().unwrap().into_data() == message);
    host.0.close(None).unwrap();
    assert!(host.0.read().unwrap().is_close());
}

#[test]
fn a_member_is_put_out_for_a_frame_that_breaks_the_protocol() {
    let server = server(ServerOptions::default());
    let masked = |start: &[u8]| [start, &[0; 4]].concat();
    let longest_part = [masked(&[0x02, 0xff, 0, 0, 0, 0, 0, 4, 0, 0]), vec![0; 256 << 10]].concat();
    for (fault, bytes) in [
        ("no mask", vec![0x82, 0]),
        ("an extension", masked(&[0xc2, 0x80])),
        ("an unknown kind", masked(&[0x83, 0x80])),
        ("a continuation of nothing", masked(&[0x80, 0x80])),
        ("a message within another", masked(&[0x02, 0x80]).repeat(2)),
        ("a ping in parts", masked(&[0x09, 0x80])),
        ("a long ping", masked(&[0x89, 0xfe, 0, 126])),
        ("the greatest length", masked(&[[0x82].as_slice(), &[0xff; 9]].concat())),
        ("too much in parts", [longest_part, masked(&[0x80, 0x81])].concat()),
    ] {
        let mut host = Visitor::host(server.address()).0;
        host.0.get_mut().write_all(&bytes).unwrap();
        assert!(host.notice()["refused"].to_string().contains("damaged"), "{fault}");
    }
}

fn the_relay_passes_nothing_between_rooms(server: SocketAddr) {
    let [(mut host, invite), (mut stranger, _)] = [(); 2].map(|()| Visitor::host(server));
    let (mut guest, welcome) = Visitor::new(&invite, guest("a"));
    let (hosts_id, guests_id) = (&welcome["welcome"]["present"][0], &host.notice()["entered"]);

    stranger.relay(hosts_id, b"from outside");
    stranger.0.send(Message::text("\"ping\"")).unwrap();
    assert_eq!(stranger.notice(), "pong");
    guest.relay(hosts_id, b"hello");
    assert_eq!(host.0.read().unwrap().into_data(), envelope(guests_id, b"hello"));
}

fn the_longest_message_arrives_whole_and_in_order(server: SocketAddr) {
    let (mut host, invite) = Visitor::host(server);
    let (mut guest, welcome) = Visitor::new(&invite, guest("a"));
    let (hosts_id, guests_id) = (&welcome["welcome"]["present"][0], &host.notice()["entered"]);
    let long: Vec<u8> = (0..(256 << 10) - 8).map(|place| (place % 251) as u8).collect();
    for contents in [&long[..], b"short"] {
        assert!(host.relay(guests_id, contents));
    }
    for contents in [&long[..], b"short"] {
        assert!(guest.0.read().expect("a message").into_data() == envelope(hosts_id, contents));
    }
}

fn a_member_is_put_out_past_the_limits_of_size_and_rate(server: SocketAddr) {
    for (count, size) in [(1, 300_000), (400, 200_000), (100_000, 1)] {
        let (mut host, invite) = Visitor::host(server);
        let mut guest = Visitor::new(&invite, guest("a")).0;
        let member = host.notice()["entered"].clone();
        (0..count).take_while(|_| guest.relay(&json!(0), &vec![9; size])).for_each(drop);
        assert_eq!(host.notice()["left"]["member"], member);
        let reason = guest.notice()["refused"].to_string();
        assert!(reason.contains("limit") || reason.contains("256 KiB"), "{reason}");
        assert!(
            Visitor::new(&invite, self::guest("a")).1["welcome"].is_object(),
            "it may come back"
        );
    }
}

fn one_who_floods_a_player_is_put_out_and_the_player_gets_little_of_it(server: SocketAddr) {
    let (mut host, invite) = Visitor::host(server);
    host.name_players(&[]);
    let (mut spectator, welcome) = Visitor::new(&invite, guest("a"));
    let hosts_id = &welcome["welcome"]["present"][0];
    (0..400).take_while(|_| spectator.relay(hosts_id, &[9; 10_000])).for_each(drop);
    assert!(spectator.notice()["refused"].to_string().contains("does not play with"));

    let messages = std::iter::repeat_with(|| host.0.read().unwrap());
    let before_it_left = messages.take_while(|it| !it.to_string().contains("left"));
    assert!(before_it_left.map(|message| message.len()).sum::<usize>() < 100_000);
}

fn a_member_who_does_not_read_costs_the_sender_nothing(server: SocketAddr) {
    let (mut host, invite) = Visitor::host(server);
    let _deaf = Visitor::new(&invite, guest("a"));
    let member = host.notice()["entered"].clone();
    assert!((0..30).all(|_| host.relay(&member, &[9; 200_000])));
    host.0.send(Message::text("\"ping\"")).unwrap();
    assert_eq!(host.notice(), "pong");
}

fn a_player_comes_back_to_a_full_or_closed_room_however_many_have_passed(server: SocketAddr) {
    let (mut host, invite) = Visitor::host(server);
    let player = Visitor::new(&invite, guest("player"));
    let member = host.notice()["entered"].clone();
    host.name_players(&[member]);
    drop(player);
    assert!(host.notice()["left"].is_object());
    for number in 0..100 {
        let visitor = Visitor::new(&invite, guest(number));
        // Each visitor stays longer than the player did.
        std::thread::sleep(Duration::from_millis(5));
        drop(visitor);
        assert!(host.notice()["entered"].is_u64() && host.notice()["left"].is_object());
    }
    let mut crowd: Vec<_> =
        (100..355).map(|number| Visitor::new(&invite, guest(number)).0).collect();
    assert_eq!(Visitor::new(&invite, guest("new")).1["refused"], "the room is full");
    host.0.send(Message::text("\"leave\"")).unwrap();
    host.0.close(None).unwrap();
    assert_eq!(crowd[254].notice()["left"]["for_good"], true);
    assert_eq!(Visitor::new(&invite, guest("new")).1, "no_room");
    assert!(Visitor::new(&invite, guest("player")).1["welcome"].is_object());
}

#[test]
fn a_request_that_never_ends_is_closed() {
    let server = server(ServerOptions::default());
    let endless = format!("GET / HTTP/1.1\r\nCookie: {}", "x".repeat(20_000));
    let streams = ["", "GET / HTTP/1.1\r\n", &endless].map(|start| {
        let mut stream = TcpStream::connect(server.address()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    });
    for mut stream in streams {
        let ended = stream.read_to_end(&mut Vec::new()).map_err(|error| error.kind());
        assert!(matches!(ended, Ok(_) | Err(ErrorKind::ConnectionReset)), "{ended:?}");
    }
}

fn a_message_for_several_reaches_each_of_them_once_and_no_other(server: SocketAddr) {
    let (mut host, invite) = Visitor::host(server);
    let mut guests = [0, 1, 2].map(|number| Visitor::new(&invite, guest(number)).0);
    let [first, _, third] = [(); 3].map(|()| host.notice()["entered"].as_u64().unwrap());
    let copied = bitstep_room::protocol::envelope_for_several(&[first, third, first, 7], b"row");
    host.0.send(Message::binary(copied)).unwrap();
    host.0.send(Message::text("\"leave\"")).unwrap();
    host.0.close(None).unwrap();
    let copies = guests.each_mut().map(|guest| {
        let messages = std::iter::repeat_with(|| guest.0.read().unwrap());
        let before_the_end =
            messages.take_while(|it| !it.to_text().is_ok_and(|it| it.contains("left")));
        before_the_end
            .filter(|it| it.is_binary() && it.clone().into_data().ends_with(b"row"))
            .count()
    });
    assert_eq!(copies, [1, 0, 1]);
}
