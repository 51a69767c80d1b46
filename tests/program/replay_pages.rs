//! Replays and reports in pages: from a disk, by a link, and under /determinism.

use serde_json::{Value, json};

use crate::browser::DESKTOP;
use crate::rig::{Browser, Need, Network, Page, Process, tests};

tests! {
    [Need::Browser, Need::Namespaces] =>
        one_file_plays_from_a_disk_and_asks_nobody,
        a_tournaments_report_opens_its_matches,
        a_changed_report_is_never_the_same;
    [Need::Browser, Need::Namespaces, Need::Time] =>
        a_link_plays_a_replay_from_another_site_or_says_why_not;
}

/// A static file server for its folder, which allows cross-origin reads only under `/open/`.
const STATIC_HOST: &str = r#"
import http.server
class Handler(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        if self.path.startswith("/open/"):
            self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()
server = http.server.ThreadingHTTPServer(("127.0.0.1", 8000), Handler)
print("ready", flush=True)
server.serve_forever()
"#;

fn one_file_plays_from_a_disk_and_asks_nobody() {
    let mut network = Network::new();
    let machine = network.add_machine();
    let (name, file) = ("</script><b>Юля", "<!--<script>.bsr");
    let words =
        format!("play --headless --seed 1 --seat ai --seat ai --name {name} --record {file}");
    let played = machine.run(&words).result(0);
    let highlights = machine.run(&format!("replay info {file}")).result(0)["highlights"].take();
    machine.run(&format!("replay page {file} --out a.html")).result(0);

    let url = format!("file://{}?frame=0", machine.path("a.html").display());
    let mut browser = Browser::open(&machine, &url, [360, 700, 2]);
    browser.read("frame 0 ");
    browser.tap("More");
    browser.read(played["digest"].as_str().unwrap());
    assert_eq!(browser.read(".bsr"), file);
    browser.screenshot("page-more");
    browser.tap("Highlights");
    browser.screenshot("page-highlights");
    browser.tap("Clip");
    browser.tap("Back to the replay");
    browser.read(&format!("frame {} ", highlights[0]["frame"]));
    browser.tap("Next");
    let second = highlights[1]["frame"].as_u64().unwrap();
    let frame = "Number(bitstep.texts.find(it => it.includes('frame')).match(/frame (\\d+)/)[1])";
    assert!(browser.eval(frame).as_u64().unwrap() >= second - 240);
    browser.screenshot("page-viewer");

    let requests =
        "performance.getEntriesByType('resource').filter(it => !/^(blob|data):/.test(it.name))";
    assert_eq!(browser.eval(requests), json!([]));

    // A notebook shows the page as a frame with no address of its own.
    let page = std::fs::read_to_string(machine.path("a.html")).unwrap();
    let escaped = page.replace('&', "&amp;").replace('"', "&quot;");
    machine.write("notebook.html", format!("<iframe srcdoc=\"{escaped}\"></iframe>"));
    let first_tab =
        browser.open_tab(&format!("file://{}", machine.path("notebook.html").display()));
    browser.wait_for("frames[0].bitstep.texts.some(it => it.includes('frame'))");
    browser.turn_to(first_tab);
    assert_eq!(browser.eval("document.querySelector('b')"), Value::Null);
}

fn a_tournaments_report_opens_its_matches() {
    let mut network = Network::new();
    let machine = network.add_machine();
    machine.run("tournament --seat ai --seat idle --games 2 --frames 60 --out cup").result(0);
    let digest = machine.run("replay info cup/replays/000002.bsr").result(0)["digest"].take();
    let url = format!("file://{}", machine.path("cup/report.html").display());
    let mut browser = Browser::open(&machine, &url, DESKTOP);
    let link = browser.wait_for("[...document.links].filter(it => it.text == 'watch')[1].href");
    browser.go_to(link.as_str().unwrap());
    browser.read(digest.as_str().unwrap());
    browser.go_to(&link.as_str().unwrap().replace("000002", "000009"));
    browser.read("it is not beside this page");
}

fn a_link_plays_a_replay_from_another_site_or_says_why_not() {
    let mut network = Network::new();
    let server = network.add_machine();
    let mut serving = server.start("serve --listen 127.0.0.1:0");
    let url = serving.first("url");
    server.shell("mkdir open; echo words > open/notes.txt");
    server.run("play --headless --frames 200 --record open/a.bsr").result(0);
    server.shell("cp open/a.bsr closed.bsr");
    let mut host = Process::start(server.command("python3").args(["-c", STATIC_HOST]));
    host.line(0);

    let link = |path: &str| format!("{url}/?replay=http://127.0.0.1:8000/{path}");
    let mut browser = Browser::open(&server, &link("open/a.bsr&frame=120"), DESKTOP);
    browser.read("frame 120 ");
    browser.reload();
    browser.read("frame 120 ");
    for (path, words) in [
        ("open/a.bsr&frame=999", "Frame 999 is past the end"),
        ("open/b.bsr", "the error 404"),
        ("closed.bsr", "CORS"),
        ("open/notes.txt", "not a Bitstep replay"),
    ] {
        browser.go_to(&link(path));
        browser.read(words);
    }
}

fn a_changed_report_is_never_the_same() {
    let mut network = Network::new();
    let (server, visitor) = (network.add_machine(), network.add_machine());
    let mut serving = server.start("serve");
    let url = serving.first("url");
    let mut browser = Browser::open(&visitor, &url, [360, 700, 2]);
    browser.tap("Determinism");
    browser.wait_for("bitstep.report");
    browser.go_to(&format!("{url}/determinism/"));
    let mut report = browser.wait_for("bitstep.report");
    let wait_for_verdict = |browser: &mut Browser, class: &str, words: &str| {
        browser.wait_for(&format!("document.querySelector('main b').matches('.{class}') && document.querySelector('main b').textContent.includes('{words}')"));
    };

    visitor.write("other.json", report.to_string());
    browser.choose_file("main input", &visitor, "other.json");
    wait_for_verdict(&mut browser, "good", "The same as on");
    report["digest"] = "0123456789abcdef".into();
    visitor.write("other.json", report.to_string());
    browser.choose_file("main input", &visitor, "other.json");
    wait_for_verdict(&mut browser, "bad", "NOT the same");

    report["cases"][1]["checksum"] = "0000000000000000".into();
    visitor.write("other.json", report.to_string());
    browser.drop_files(&visitor, &["other.json"]);
    let marked =
        browser.wait_for("document.querySelector('td .bad').closest('tr').cells[1].textContent");
    assert_eq!(marked, report["cases"][1]["name"]);
    browser.screenshot("determinism");
    visitor.write("plain.txt", "Platform x86_64-linux");
    browser.drop_files(&visitor, &["plain.txt"]);
    wait_for_verdict(&mut browser, "bad", "plain output");

    browser.eval("document.links[0].click()");
    browser.button("Play");
}
