//! A browser on an awkward network. Times are counted in the match's own frames, or in connection attempts.

use std::time::Duration;

use crate::browser::DESKTOP;
use crate::rig::services::coturn;
use crate::rig::{Browser, Machine, Nat, Need, Network, Page, tests};

tests! {
    [Need::Browser, Need::Namespaces, Need::Servers, Need::Time] =>
        an_adapter_that_cannot_reach_stun_does_not_hold_webrtc_up;
    [Need::Browser, Need::Namespaces] =>
        twenty_seconds_offline_cost_too_few_sockets_to_be_throttled;
}

const SERVER: &str = "10.0.1.2";
/// Five seconds of hockey.
const FIVE_SECONDS: u32 = 300;

/// Adds an adapter whose packets go nowhere, as a VPN's may.
fn add_dead_adapter(machine: &Machine) {
    machine.shell(
        "ip link add tun0 type veth peer name sink
         # An IPv6 address would come a moment later, and make a browser drop its requests.
         ip link set tun0 addrgenmode none; ip link set sink addrgenmode none
         ip link set sink up; ip link set tun0 up
         ip address add 10.8.0.2/24 dev tun0
         ip route add default dev tun0 metric 500",
    );
}

fn an_adapter_that_cannot_reach_stun_does_not_hold_webrtc_up() {
    let mut network = Network::new();
    let public = network.add_machine();
    let [host, guest] = [(); 2].map(|()| network.add_machine_behind(Nat::Cone));
    add_dead_adapter(&guest);
    let _stun = coturn(&public, SERVER);
    // A browser may use only its default adapter, so a second server stays silent on that one too.
    network.filter("udp dport 3479 drop");
    let stun = format!("--ice-server stun:{SERVER}:3478 --ice-server stun:{SERVER}:3479");
    let mut server = public.start(&format!("serve {stun}"));
    let mut hosting = host.start(&format!(
        "host --server {} --headless --frames {} --record match.bsr",
        server.first("url"),
        // The match waits up to 2.5 s for WebRTC.
        FIVE_SECONDS / 2
    ));
    let mut browser =
        Browser::open(&guest, &format!("{}?seat=ai", hosting.first("invite")), DESKTOP);
    for result in [browser.finish(&guest), hosting.finish().result(0)] {
        assert_eq!(result["link"], "webrtc", "{result}");
    }
    host.assert_same_match(&guest);
}

fn twenty_seconds_offline_cost_too_few_sockets_to_be_throttled() {
    let mut network = Network::new();
    let (host, guest) = (network.add_machine(), network.add_machine());
    // The seat is lost unless the guest is back within 5 s of the network.
    let mut hosting =
        host.start("host --headless --link relay --frames 360 --rejoin-time 25 --record match.bsr");
    let mut browser =
        Browser::open(&guest, &format!("{}?seat=ai", hosting.first("invite")), DESKTOP);
    host.wait_for_frames("match.bsr", 60);
    browser.eval(
        "sockets = [];
         WebSocket = class extends WebSocket { 
             constructor(url) { super(url); sockets.push(performance.now() / 1000) } }",
    );
    network.filter("meta l4proto tcp reject with tcp reset");
    std::thread::sleep(Duration::from_secs(20));
    network.heal();
    // Count before the match ends: the host's server then stops, and the page would try to reconnect.
    host.wait_for_frames("match.bsr", 240);
    let sockets = browser.eval("sockets");
    let count = sockets.as_array().unwrap().len();
    assert!((2..=12).contains(&count), "WebSockets were opened at these seconds: {sockets}");

    browser.finish(&guest);
    assert_eq!(hosting.finish().result(0)["frames"], 360);
    host.assert_same_match(&guest);
}
