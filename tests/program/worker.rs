//! The folder of `site --worker`, under Cloudflare's own runtime.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use crate::browser::DESKTOP;
use crate::rig::{Browser, Machine, Need, Network, Page, Process, tests};

tests! {
    [Need::Workerd] => a_new_worker_keeps_the_settings_and_replaces_no_other_project;
    [Need::Namespaces, Need::Workerd] =>
        a_deployment_loses_no_match,
        a_direct_match_leaves_the_server_asleep_and_a_dead_player_still_forfeits;
    [Need::Browser, Need::Namespaces, Need::Workerd] =>
        a_browser_plays_a_program_checks_determinism_and_is_told_of_a_spent_quota;
    [Need::Time, Need::Namespaces, Need::Workerd] => what_a_free_day_holds;
}

/// The Worker's address, if it runs on a network's first machine.
pub const WORKER: &str = "http://10.0.1.2:8787";
const RUN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/workerd/run.sh");
const FLAGS: &str = "--headless --record match.bsr";

pub fn start_worker(machine: &Machine) -> Process {
    machine.run("site --worker --out site --overwrite").result(0);
    let mut worker = Process::start(machine.command(RUN).args(["site", "0.0.0.0:8787"]));
    worker.line(0);
    worker
}

fn ask(machine: &Machine, what: &str) -> Value {
    serde_json::from_str(&machine.shell(&format!("curl -sf --noproxy '*' {WORKER}/test/{what}")))
        .unwrap()
}

/// A Worker on the first machine, and a match between the others.
fn under_way(flags: &str) -> (Network, [Machine; 3], [Process; 3]) {
    let mut network = Network::new();
    let machines = [(); 3].map(|()| network.add_machine());
    let worker = start_worker(&machines[0]);
    let mut host = machines[1].start(&format!("host --server {WORKER} {FLAGS} {flags}"));
    let guest = machines[2].start(&format!("join {} {FLAGS}", host.first("invite")));
    machines[2].wait_for_frames("match.bsr", 60);
    (network, machines, [worker, host, guest])
}

fn a_new_worker_keeps_the_settings_and_replaces_no_other_project() {
    let machine = Machine::here();
    machine.run("site --worker --out site").result(0);
    machine.run("site --worker --out site").assert_says("--overwrite");
    machine.write("site/wrangler.json", "mine");
    fs::create_dir(machine.path("site/public/app/older")).unwrap();
    machine.run("site --worker --out site --overwrite").result(0);
    assert_eq!(fs::read(machine.path("site/wrangler.json")).unwrap(), b"mine");
    assert_eq!(machine.path("site/public/app").read_dir().unwrap().count(), 1);

    fs::create_dir_all(machine.path("other/public/app")).unwrap();
    machine.run("site --worker --out other --overwrite").assert_says("give another folder");
    assert!(machine.path("other/public/app").exists());
}

fn a_deployment_loses_no_match() {
    for link in ["relay", "auto"] {
        let (_network, machines, [worker, host, guest]) =
            under_way(&format!("--frames 420 --link {link}"));
        drop(worker);
        let _worker = start_worker(&machines[0]);
        assert_eq!([host, guest].map(|it| it.finish().result(0)["frames"].take()), [420, 420]);
        machines[1].assert_same_match(&machines[2]);
    }
}

fn a_direct_match_leaves_the_server_asleep_and_a_dead_player_still_forfeits() {
    let (_network, machines, [_worker, host, guest]) = under_way("--rejoin-time 25");
    machines[2].wait_for_frames("match.bsr", 240);
    let before = ask(&machines[0], "counts");
    machines[2].wait_for_frames("match.bsr", 1020);
    assert_eq!(ask(&machines[0], "counts"), before);
    guest.signal("STOP");
    let result = host.finish().objects().pop().unwrap();
    assert_eq!((&result["finished"], &result["winner"]), (&json!(true), &json!(0)), "{result}");
    assert!(ask(&machines[0], "counts")["wakings"].as_u64() > before["wakings"].as_u64());
}

fn a_browser_plays_a_program_checks_determinism_and_is_told_of_a_spent_quota() {
    let mut network = Network::new();
    let machines = [(); 3].map(|()| network.add_machine());
    let _worker = start_worker(&machines[0]);
    let mut browser = Browser::open(&machines[1], &format!("{WORKER}/?host&frames=120"), DESKTOP);
    let guest = machines[2].start(&format!("join {} {FLAGS}", browser.read("/r/")));
    browser.click("Ready");
    assert_eq!(browser.finish(&machines[1])["digest"], guest.finish().result(0)["digest"]);

    browser.go_to(&format!("{WORKER}/determinism"));
    let report = browser.wait_for("bitstep.report");
    assert_eq!(report["cases"], machines[0].run("determinism").result(0)["cases"]);

    browser.go_to(WORKER);
    for what in ["spend-objects", "spend-requests"] {
        browser.button("Find an opponent");
        ask(&machines[0], what);
        browser.click("Find an opponent");
        browser.read("00:00 UTC");
        browser.click("Back");
        machines[2].run(&format!("host --server {WORKER} --headless")).assert_says("00:00 UTC");
    }
}

/// Prints the counts that `docs/worker.md` is based on.
fn what_a_free_day_holds() {
    let minutes = 3;
    for (name, flags, has_guest) in [
        ("waiting", "", false),
        ("waiting in public", "--public", false),
        ("direct", "", true),
        ("relayed", "--link relay", true),
    ] {
        let mut network = Network::new();
        let machines = [(); 3].map(|()| network.add_machine());
        let _worker = start_worker(&machines[0]);
        let frames = minutes * 3600;
        let hosting =
            format!("host --server {WORKER} --headless --seat idle --frames {frames} {flags}");
        let mut host = machines[1].start(hosting.trim());
        let invite = host.first("invite");
        let _guest =
            has_guest.then(|| machines[2].start(&format!("join {invite} --headless --seat idle")));
        std::thread::sleep(Duration::from_secs(minutes * 60 + 5));
        let counts = ask(&machines[0], "counts");
        println!("{name}, for {minutes} minutes: {counts}");
        assert!(name == "relayed" || counts["messages"].as_u64() < Some(50));
    }
}
