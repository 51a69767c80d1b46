//! The invite names an address that a friend can reach, and opens however a chat app has mangled it.

use serde_json::json;

use crate::browser::DESKTOP;
use crate::rig::{Browser, Machine, Need, Network, Page, tests};

tests! {
    [Need::Namespaces] =>
        a_vpn_on_the_default_route_is_only_offered,
        with_no_default_route_a_docker_bridge_is_only_offered;
    [Need::Namespaces, Need::Browser] =>
        a_decorated_link_joins_and_a_cut_one_says_what_to_do,
        a_page_at_localhost_warns_of_its_invite;
    [] => turn_over_tls_is_said_to_be_unused;
}

/// Returns the hosts of the invite, and of the other invites.
fn invited_to(machine: &Machine) -> Vec<String> {
    let line = machine.start("host --headless --link relay").json_line(0);
    let others = line["other_invites"].as_array().unwrap();
    let invites = [&line["invite"]].into_iter().chain(others);
    invites.map(|invite| invite.as_str().unwrap().split('/').nth(2).unwrap().to_owned()).collect()
}

/// Adds a network adapter: one end of a veth pair, with the other end up so that it has a carrier.
fn add_adapter(machine: &Machine, name: &str, address: &str) {
    machine.shell(&format!(
        "ip link add {name} type veth peer name {name}-end; ip link set {name}-end up
         ip address add {address}/24 dev {name}; ip link set {name} up"
    ));
}

fn a_vpn_on_the_default_route_is_only_offered() {
    let mut network = Network::new();
    let machine = network.add_lone_machine();
    add_adapter(&machine, "tun0", "10.8.0.2");
    add_adapter(&machine, "veth0", "192.168.77.5");
    machine.shell("ip route add default dev tun0");
    assert_eq!(invited_to(&machine), ["192.168.77.5:7465", "10.8.0.2:7465"]);
}

fn with_no_default_route_a_docker_bridge_is_only_offered() {
    let mut network = Network::new();
    let machine = network.add_lone_machine();
    add_adapter(&machine, "docker0", "172.17.0.1");
    add_adapter(&machine, "eth0", "192.168.77.5");
    assert_eq!(invited_to(&machine), ["192.168.77.5:7465", "172.17.0.1:7465"]);
}

fn a_decorated_link_joins_and_a_cut_one_says_what_to_do() {
    let mut network = Network::new();
    let (host, guest) = (network.add_machine(), network.add_machine());
    let mut hosting = host.start("host --headless --name Ann");
    let invite = hosting.first("invite");
    let mut browser = Browser::open(&guest, &invite[..invite.len() - 5], DESKTOP);
    browser.wait_for("document.body.innerText.includes('ask them to send it again')");

    browser.call("Page.navigate", json!({"url": format!("{}%22?watch).", invite.to_uppercase())}));
    browser.read("A free seat");
    browser.read("Watching: Guest (you)");

    browser.call("Page.navigate", json!({"url": format!("{invite}\u{200b}。")}));
    browser.button("Ready");
    assert_eq!(browser.eval("[location.href, document.title]"), json!([invite, "Bitstep"]));
}

fn a_page_at_localhost_warns_of_its_invite() {
    let mut network = Network::new();
    let machine = network.add_machine();
    let mut serving = machine.start("serve");
    let url = serving.first("url");
    let mut browser = Browser::open(&machine, "http://localhost:7465/?host", DESKTOP);
    browser.read("only on this machine");

    browser.call("Page.navigate", json!({"url": format!("{url}/?host")}));
    browser.read(&format!("{url}/r/"));
    assert_eq!(browser.eval("bitstep.texts.some(it => it.includes('this machine'))"), false);
}

fn turn_over_tls_is_said_to_be_unused() {
    let machine = Machine::here();
    let mut host = machine
        .start("host --headless --listen 127.0.0.1:0 --ice-server turns:me:secret@127.0.0.1:9");
    host.first("invite");
    host.signal("INT");
    let host = host.finish();
    host.assert_says("turns:127.0.0.1:9 is not used here");
    assert!(!host.stderr.contains("secret"), "{host:#?}");
}
