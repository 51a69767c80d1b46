//! A page that is reloaded while its server cannot be reached still starts, and is never stale.

use serde_json::json;

use crate::browser::DESKTOP;
use crate::rig::services::{SERVICE, behind_a_tunnel, other_version};
use crate::rig::{Browser, Need, Network, Page, tests};

tests! {
    [Need::Namespaces, Need::Browser] =>
        the_page_starts_while_its_server_hangs_or_refuses,
        a_slow_server_of_another_version_replaces_the_kept_page;
    [Need::Namespaces, Need::Servers, Need::Browser] =>
        a_reload_at_a_dead_link_comes_back_by_the_newest;
    [Need::Namespaces, Need::Browser, Need::Time] => a_slow_download_is_waited_for_and_only_its_version_is_kept;
}

const FRONT_PAGE: &str = "http://localhost:7465/";
const VERSION: &str = "document.documentElement.dataset.version";
/// Only a server fills in the tags of a link's preview.
const IS_FROM_SERVER: &str = "document.querySelector('[property=\"og:image\"]') != null";

fn the_page_starts_while_its_server_hangs_or_refuses() {
    let mut network = Network::new();
    let machine = network.add_lone_machine();
    let mut host = machine.start("host --headless --link relay");
    let invite = host.first("invite");
    let mut browser = Browser::open(&machine, &invite, DESKTOP);
    browser.button("Ready");
    browser.wait_until_page_is_kept();

    host.signal("STOP");
    browser.reload();
    assert_eq!(browser.eval(IS_FROM_SERVER), false);
    host.signal("CONT");
    browser.button("Ready");
    browser.reload();
    assert_eq!(browser.eval(IS_FROM_SERVER), true);
    browser.button("Ready");

    drop(host);
    browser.reload();
    assert_eq!(browser.eval("location.href"), invite);
    let kept = "caches.keys().then(([it]) => caches.open(it)).then(it => it.keys())";
    let kept = browser.eval(&format!("{kept}.then(all => all.map(it => it.url).join())"));
    assert!(kept.to_string().contains(".wasm") && !kept.to_string().contains("/r/"), "{kept}");
}

/// `check` gets the page once it has the new version, and that version.
fn reload_at_another_version(delay: u32, check: fn(&mut Browser, &str)) {
    let mut network = Network::new();
    let machine = network.add_lone_machine();
    let mut first = machine.start("serve");
    let mut behind = machine.start("serve --listen 127.0.0.1:0");
    first.first("url");
    let mut browser = Browser::open(&machine, FRONT_PAGE, DESKTOP);
    browser.button("Play a friend");
    browser.wait_until_page_is_kept();
    let old = browser.eval(VERSION).as_str().unwrap().to_owned();
    let new: String = old.chars().rev().collect();

    drop(first);
    let _other = other_version(&machine, &behind.first("url"), &old, delay);
    let count_loads = "sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1";
    browser.call("Page.enable", json!({}));
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": count_loads}));
    browser.call("Page.reload", json!({}));
    browser.wait_for(&format!("{VERSION} == '{new}'"));
    browser.button("Play a friend");
    check(&mut browser, &new);
}

fn a_slow_server_of_another_version_replaces_the_kept_page() {
    reload_at_another_version(4, |browser, new| {
        assert_eq!(browser.eval("sessionStorage.loads"), "2");
        let is_only_new =
            format!("caches.keys().then(all => all.every(it => it.endsWith('{new}')))");
        assert_eq!(browser.eval(&is_only_new), true);
    });
}

/// A Chromium that has just started takes over a minute to update a service worker.
fn a_slow_download_is_waited_for_and_only_its_version_is_kept() {
    reload_at_another_version(0, |browser, new| {
        assert_eq!(browser.eval("sessionStorage.loads"), "1");
        browser.wait_for(&format!("caches.keys().then(it => it.join() == '{FRONT_PAGE} {new}')"));
    });
}

fn a_reload_at_a_dead_link_comes_back_by_the_newest() {
    let mut network = Network::new();
    let (service, [home, friend]) = behind_a_tunnel(&mut network);
    let mut host = home.start(&format!(
        "host --internet --ice-server stun:{SERVICE}:3478 --link relay --headless --name Ann"
    ));
    let mut invite = |number| host.json_line(number)["invite"].as_str().unwrap().to_owned();
    let first = invite(0);
    let mut browser = Browser::open(&friend, &first, DESKTOP);
    browser.button("Ready");
    browser.wait_until_page_is_kept();
    let reload_into_seat = |browser: &mut Browser| {
        browser.reload();
        browser.button("Ready");
        assert_eq!(browser.eval("location.href"), first);
    };

    // The host sends the guest this new host name.
    service.process.tell("rename");
    browser.read(&invite(1));
    reload_into_seat(&mut browser);
    reload_into_seat(&mut browser);

    service.process.tell("rename cut");
    let pasted = invite(2);
    browser.reload();
    browser.click("Enter the new link");
    browser.type_text(&pasted);
    browser.click("OK");
    browser.button("Ready");
    reload_into_seat(&mut browser);

    browser.replace_tab(first.split("/r/").next().unwrap());
    browser.click("Back to the room");
    browser.button("Ready");
    reload_into_seat(&mut browser);
}
