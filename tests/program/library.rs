//! The library of replays, on a phone.

use serde_json::json;

use crate::rig::{Browser, HAS_STARTED, Machine, Need, Network, Page, Process, tests};

tests! {
    [Need::Browser, Need::Namespaces] =>
        opened_files_are_listed_found_starred_renamed_and_deleted,
        a_stored_replay_is_compared_with_a_friends_file;
    [Need::Browser, Need::Namespaces, Need::Time] =>
        a_second_tab_sees_a_recording_grow_and_cannot_spoil_it,
        the_oldest_of_many_can_be_reached,
        two_replays_keep_their_own_clocks_and_fit_a_small_phone,
        each_replay_that_the_browser_does_not_keep_is_pointed_out;
}

const PHONE: [u32; 3] = [360, 700, 2];

pub fn open_menu() -> (Network, Process, Machine, Browser) {
    let mut network = Network::new();
    let (server, visitor) = (network.add_machine(), network.add_machine());
    let mut serving = server.start("serve");
    let mut browser = Browser::open(&visitor, &serving.first("url"), PHONE);
    browser.button("Replays");
    (network, serving, visitor, browser)
}

/// The labels of the list's rows, once there are `count` and all have been read.
#[track_caller]
pub fn rows(browser: &mut Browser, count: usize) -> Vec<String> {
    let script = format!(
        "{{ const rows = bitstep.buttons.map(([it]) => it).filter(it => it.includes(' · '));
            rows.length == {count} && rows }}"
    );
    serde_json::from_value(browser.wait_for(&script)).unwrap()
}

fn opened_files_are_listed_found_starred_renamed_and_deleted() {
    let (_network, _serving, visitor, mut browser) = open_menu();
    browser.call("Emulation.setTimezoneOverride", json!({"timezoneId": "Asia/Kolkata"}));
    browser.reload();
    visitor.run("play --headless --seed 1 --record won.bsr").result(0);
    visitor.run("play tanks --headless --frames 120 --record six.bsr").result(0);
    visitor.shell("head -c 3000 won.bsr > cut.bsr; mkdir folder; echo words > notes.txt");
    browser.button("Replays");
    browser.drop_files(&visitor, &["won.bsr", "six.bsr", "cut.bsr", "notes.txt", "folder"]);
    browser.read("“notes.txt”: this is not a Bitstep replay");
    browser.read("“folder”: it is a folder");
    browser.tap("OK");
    let listed = rows(&mut browser, 3).join("|");
    browser.screenshot("library");
    assert!(["wins", "frame limit", "Cut short"].iter().all(|it| listed.contains(it)), "{listed}");
    let date = visitor.run("replay info six.bsr").result(0)["date"].take();
    let minute: u32 = date.as_str().unwrap()[14..16].parse().unwrap();
    assert!(
        listed.contains(&format!(":{:02}", (minute + 30) % 60)),
        "{listed} is not {date} in India"
    );

    // Opening a file again adds nothing, and Back goes to the list.
    browser.drop_files(&visitor, &["cut.bsr"]);
    browser.read("cut.bsr: it has no end");
    browser.screenshot("cut");
    browser.eval("history.back()");
    rows(&mut browser, 3);

    browser.tap("Search");
    browser.type_text("TANKS six");
    browser.tap("OK");
    rows(&mut browser, 1);
    browser.tap("More");
    browser.tap("Star");
    browser.tap("Rename");
    browser.type_text("<b>Финал</b>");
    browser.tap("OK");
    browser.screenshot("details");

    browser.reload();
    browser.tap("Replays");
    rows(&mut browser, 3);
    browser.tap("Starred");
    assert!(rows(&mut browser, 1)[0].starts_with("<b>Финал</b>\ntanks: "));
    browser.tap("More");
    browser.tap("Delete");
    browser.read("cannot be brought back");
    browser.tap("Delete");
    browser.read("None starred");
    browser.reload();
    browser.tap("Replays");
    assert!(!rows(&mut browser, 2).concat().contains("tanks"));
}

fn a_stored_replay_is_compared_with_a_friends_file() {
    let (_network, _serving, visitor, mut browser) = open_menu();
    visitor.run("play tanks --headless --seed 1 --frames 100 --record mine.bsr").result(0);
    visitor.run("play tanks --headless --seed 1 --frames 130 --record theirs.bsr").result(0);
    browser.drop_files(&visitor, &["mine.bsr"]);
    browser.tap("More");
    browser.tap("Menu");
    browser.tap("Replays");
    browser.tap("Compare two");
    let place = browser.aim_at("tanks: ");
    browser.click_at(place);
    browser.click_at(place);
    browser.read("The first is mine.bsr");
    browser.choose_file("#picker", &visitor, "theirs.bsr");
    browser.read("Different in length");
    browser.read("frame 101 ");
    browser.screenshot("compare");
    assert_eq!(browser.eval("bitstep.texts.filter(it => it.endsWith(' differs'))"), json!([]));

    browser.tap("More");
    browser.read("Different in length");
    browser.tap("A: mine.bsr");
    browser.screenshot("compare-more");
    browser.tap("Take over");
    browser.read("from frame 101");
    browser.screenshot("take-over");
}

fn two_replays_keep_their_own_clocks_and_fit_a_small_phone() {
    let (_network, _serving, visitor, mut browser) = open_menu();
    visitor.run("play --headless --seed 1 --frames 120 --record short.bsr").result(0);
    visitor.run("play --headless --seed 2 --record a-long-match-with-a-long-name.bsr").result(0);
    visitor.run("play saucers --headless --seed 1 --frames 200 --record race.bsr").result(0);
    browser.drop_files(&visitor, &["short.bsr", "a-long-match-with-a-long-name.bsr"]);
    browser.read(" differs");
    browser.screenshot("two-phone");
    browser.resize([375, 553]);
    browser.wait_for("!bitstep.texts.some(it => it.endsWith(' differs'))");
    browser.screenshots_on_small_phones("two");
    browser.tap("Fields");
    browser.read(" differs");
    browser.screenshots_on_small_phones("two-fields");

    browser.drop_files(&visitor, &["race.bsr", "short.bsr"]);
    browser.read("A: race.bsr, 0:00 / 0:10");
    browser.tap("Play");
    browser.read("A: race.bsr, 0:03 / 0:10");
    browser.read("B: short.bsr, 0:02 / 0:02   frame 120");
    browser.screenshots_on_small_phones("two-games");
}

fn the_oldest_of_many_can_be_reached() {
    let (_network, _serving, visitor, mut browser) = open_menu();
    visitor.run("play --headless --frames 30 --record a.bsr").result(0);
    let bytes = json!(std::fs::read(visitor.path("a.bsr")).unwrap());
    browser.eval(&format!(
        "new Promise(done => indexedDB.open('bitstep').onsuccess = ({{ target }}) => {{
            const transaction = target.result.transaction('parts', 'readwrite');
            for (let year = 1700; year < 2000; year++) transaction.objectStore('parts')
                .put({{ name: `${{year}}-01-01_hockey.bsr`, offset: 0, bytes: new Uint8Array({bytes}) }});
            transaction.oncomplete = done }})"
    ));
    browser.reload();
    browser.tap("Replays");
    browser.read("1 to 5 of 300");
    browser.tap("Older");
    browser.tap("hockey: ");
    browser.tap("More");
    browser.tap("The list");
    browser.read("6 to 10 of 300");
    browser.tap("Search");
    browser.type_text("1700-01");
    browser.tap("OK");
    rows(&mut browser, 1);
    browser.tap("hockey: ");
    browser.read("frame 30 ");
}

fn each_replay_that_the_browser_does_not_keep_is_pointed_out() {
    let (_network, mut serving, _visitor, mut browser) = open_menu();
    let url = serving.first("url");
    browser.call("Storage.overrideQuotaForOrigin", json!({"origin": url, "quotaSize": 1}));
    browser.go_to(&format!("{url}/?play&frames=30&seat=ai&seat=ai"));
    for next in ["Play again", "Menu"] {
        browser.read("its storage is full");
        browser.wait_for("!bitstep.texts.some(it => it.includes('storage'))");
        browser.tap(next);
    }
    browser.tap("Replays");
    assert!(rows(&mut browser, 2).iter().all(|row| row.contains("Not saved")));
}

fn a_second_tab_sees_a_recording_grow_and_cannot_spoil_it() {
    let (_network, mut serving, _visitor, mut browser) = open_menu();
    let url = serving.first("url");
    browser.go_to(&format!("{url}/?play&frames=600&seat=ai&seat=ai"));
    browser.wait_for(HAS_STARTED);
    let playing = browser.open_tab(&url);
    browser.tap("Replays");
    assert!(rows(&mut browser, 1)[0].contains("Cut short"));
    for label in ["More", "Delete", "Delete", "Back"] {
        browser.tap(label);
    }
    let listing = browser.turn_to(playing);
    browser.button("Download");

    browser.turn_to(listing);
    browser.eval("dispatchEvent(new Event('focus'))");
    browser.tap("Replays");
    assert!(rows(&mut browser, 1)[0].contains("frame limit, 0:10"));
}
