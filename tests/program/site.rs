//! The web client on a plain file server, with its rooms on another machine.

use std::fs;

use serde_json::json;

use crate::browser::DESKTOP;
use crate::rig::{Browser, Machine, Need, Network, Page, Process, tests};

tests! {
    [Need::Browser, Need::Namespaces] =>
        a_link_leads_to_the_site_and_a_reload_keeps_the_seat,
        a_frame_of_another_site_shows_a_code_and_takes_one,
        a_site_that_cannot_start_says_why;
    [Need::Browser] =>
        a_site_replaces_no_page_unasked_and_warns_of_plain_http,
        a_new_site_deletes_the_old_ones_pack_and_nothing_else;
}

const SITE: &str = "http://127.0.0.1:8000/games/puck/";

/// Writes the site on a machine and serves it there, as itch.io would.
fn publish(machine: &Machine, rooms: &mut Process) -> Process {
    machine.run(&format!("site --out games/puck --server {}", rooms.first("url"))).result(0);
    machine.write("host.py", include_str!("rig/static_host.py"));
    let mut files = Process::start(machine.command("python3").arg("host.py"));
    files.line(0);
    files
}

fn a_link_leads_to_the_site_and_a_reload_keeps_the_seat() {
    let mut network = Network::new();
    let (server, host) = (network.add_machine(), network.add_machine());
    let guest = host.neighbour();
    let mut rooms = server.start("serve");
    let _files = publish(&host, &mut rooms);

    let mut hosting = Browser::open(&host, &format!("{SITE}?host&frames=360&seat=ai"), DESKTOP);
    let link = hosting.read("/r/");
    assert!(link.starts_with(&format!("{SITE}#")), "{link}");
    let mut joining = Browser::open(&guest, SITE, DESKTOP);
    joining.click("Determinism");
    joining.wait_for("bitstep.report.ok");
    joining.go_to(SITE);
    joining.read("Air hockey");
    // Only the hash changes, as when the link is pasted into a tab that has the site open.
    joining.go_to(&link);
    joining.click("Ready");
    joining.wait_for(crate::rig::HAS_STARTED);
    joining.reload();
    assert_eq!(hosting.finish(&host)["frames"], 360);
    joining.finish(&guest);
    host.assert_same_match(&guest);

    // The same link works for the native program.
    let mut native = host.start_with(["join", &link, "--headless", "--watch", "--name", "Native"]);
    joining.click("The room");
    joining.read("Native");
    native.assert_running();
}

fn a_frame_of_another_site_shows_a_code_and_takes_one() {
    let mut network = Network::new();
    let (server, machine) = (network.add_machine(), network.add_machine());
    let mut rooms = server.start("serve");
    let _files = publish(&machine, &mut rooms);
    let style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0";
    machine.write(
        "portal.html",
        format!(r#"<iframe src="{SITE}index.html" style="{style}"></iframe>"#),
    );
    let url = rooms.first("url");
    let mut hosting =
        server.start(&format!("host --server {url} --headless --frames 60 --record match.bsr"));
    let invite = hosting.first("invite");
    let (_, code) = invite.rsplit_once('/').unwrap();

    let mut browser = Browser::open(&machine, "http://localhost:8000/portal.html", DESKTOP);
    browser.enter_frame();
    browser.click("Join a friend");
    browser.type_text(&format!("Here it is: {}.", code.to_uppercase()));
    browser.click("OK");
    browser.click("Ready");
    let theirs = hosting.finish().result(0);
    assert_eq!(
        browser.wait_for("bitstep.results.find(it => it.checksum)")["digest"],
        theirs["digest"]
    );

    browser.click("Menu");
    browser.click("Play a friend");
    browser.button("Copy the code");
    let own_code = browser.wait_for("bitstep.texts.find(it => /^[0-9a-z]{24}$/.test(it))");
    browser.screenshot("framed-room");
    browser.eval("isOldPage = true");
    browser.call("Page.reload", json!({}));
    browser.enter_frame();
    browser.read(own_code.as_str().unwrap());
}

fn a_site_that_cannot_start_says_why() {
    let mut network = Network::new();
    let machine = network.add_machine();
    let _files = publish(&machine, &mut machine.start("serve"));
    let files = machine.path("games/puck").read_dir().unwrap().map(|it| it.unwrap().path());
    let path = files.max_by_key(|it| it.metadata().unwrap().len()).unwrap();
    let pack = fs::read(&path).unwrap();
    let mut garbled = pack.clone();
    garbled[pack.len() / 2] ^= 0xff;

    let mut browser = Browser::open(&machine, "about:blank", DESKTOP);
    browser.call("Network.enable", json!({}));
    browser.call("Network.setCacheDisabled", json!({"cacheDisabled": true}));
    let assert_says = |browser: &mut Browser, words: &str| {
        browser.go_to(SITE);
        browser.wait_for(&format!("document.body.innerText.includes({})", json!(words)));
    };
    let page = fs::read(machine.path("games/puck/index.html")).unwrap();
    for (contents, words) in [
        (&pack[..1000], ".bin has 1000 bytes instead of"),
        (&page, ".bin is missing, and the site sends something else"),
        (&garbled, ".bin is damaged"),
    ] {
        fs::write(&path, contents).unwrap();
        assert_says(&mut browser, words);
    }
    fs::remove_file(&path).unwrap();
    assert_says(&mut browser, ".bin cannot be had (error 404)");

    let old_browser = json!({"source": "delete globalThis.DecompressionStream"});
    browser.call("Page.enable", json!({}));
    browser.call("Page.addScriptToEvaluateOnNewDocument", old_browser);
    assert_says(&mut browser, "this browser is too old");
}

fn a_site_replaces_no_page_unasked_and_warns_of_plain_http() {
    let machine = Machine::here();
    let first = machine.run("site --out site --server http://rooms.example");
    first.assert_says("give the server an https address");
    assert_eq!(first.result(0)["files"].as_array().unwrap().len(), 3);
    assert_eq!(machine.path("site").read_dir().unwrap().count(), 3);

    let again = machine.run("site --out site --server https://rooms.example");
    again.assert_says("--overwrite");
    again.result(2);
    machine.run("site --out site --server https://rooms.example --overwrite").result(0);
    let page = fs::read_to_string(machine.path("site/index.html")).unwrap();
    assert!(page.contains("https://rooms.example"));
}

fn a_new_site_deletes_the_old_ones_pack_and_nothing_else() {
    let machine = Machine::here();
    let [old, in_use] = ["an old pack", "another game's"].map(|pack| {
        let name = format!("game-{}.bin", bitstep_core::Checksum::of(pack.as_bytes()));
        machine.write(&name, pack);
        name
    });
    machine.write("index.html", &old);
    machine.write("other.html", &in_use);
    let own_files = ["game-0123456789abcdef.bin", "game-save.bin"];
    own_files.iter().for_each(|name| machine.write(name, "mine"));

    machine.run("site --out . --server https://rooms.example").result(2);
    assert!(machine.path(&old).exists());
    let site = machine.run("site --out . --server https://rooms.example --overwrite").result(0);
    assert!(site["removed"] == json!([old]) && !machine.path(&old).exists(), "{site}");
    for name in own_files.into_iter().chain([&in_use, site["files"][1].as_str().unwrap()]) {
        assert!(machine.path(name).exists(), "{name}");
    }
}
