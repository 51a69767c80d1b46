//! Two tabs of one browser, and a browser that stores nothing: neither loses what the player did.

use serde_json::json;

use crate::library::{open_menu, rows};
use crate::rig::{Browser, Need, Page, tests, wait_until};

tests! {
    [Need::Browser, Need::Namespaces] =>
        a_replay_that_another_tab_has_deleted_is_stored_again;
    [Need::Browser, Need::Namespaces, Need::Time] =>
        each_tabs_settings_and_keys_last,
        an_unsaved_replay_is_stored_once_there_is_room,
        ones_own_download_is_listed_once,
        an_opened_file_keeps_its_name_when_storage_is_blocked;
}

fn tap_all(browser: &mut Browser, labels: &[&str]) {
    labels.iter().for_each(|label| browser.tap(label));
}

/// Waits until `count` replays have their first part in the browser's database.
fn wait_for_stored(browser: &mut Browser, count: usize) {
    browser.wait_for(&format!(
        "new Promise(done => indexedDB.open('bitstep').onsuccess = ({{ target }}) =>
            target.result.transaction('parts').objectStore('parts').getAllKeys().onsuccess =
                ({{ target }}) => done(target.result.filter(it => it[1] == 0).length == {count}))"
    ));
}

fn each_tabs_settings_and_keys_last() {
    let (_network, mut serving, _visitor, mut browser) = open_menu();
    let change = |browser: &mut Browser, stepper: &str, action: &str, key: &str| {
        browser.tap("Settings");
        browser.wait_for(&format!(
            "document.querySelector('[aria-label=\"{stepper}: more\"]').click(), true"
        ));
        tap_all(browser, &["Controls", action]);
        browser.read("Press a key");
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "code": format!("Key{key}"), "key": key});
            browser.call("Input.dispatchKeyEvent", event);
        }
        browser.button(&format!("{action}\n{key}"));
    };
    let first = browser.open_tab(&serving.first("url"));
    change(&mut browser, "Volume", "Move up", "I");
    browser.turn_to(first);
    change(&mut browser, "Stick dead zone", "Move down", "K");

    let saved = browser.eval("JSON.parse(localStorage.settings)");
    assert_eq!([&saved["volume"], &saved["dead_zone"]], [0.8, 0.2]);
    browser.reload();
    tap_all(&mut browser, &["Settings", "Controls"]);
    browser.button("Move up\nI");
    browser.button("Move down\nK");
}

fn a_replay_that_another_tab_has_deleted_is_stored_again() {
    let (_network, mut serving, visitor, mut browser) = open_menu();
    visitor.run("play --headless --frames 40 --record a.bsr").result(0);
    browser.drop_files(&visitor, &["a.bsr"]);
    browser.read("frame 40 ");
    let first = browser.open_tab(&serving.first("url"));
    tap_all(&mut browser, &["Replays", "More", "Delete", "Delete"]);
    wait_for_stored(&mut browser, 0);

    browser.turn_to(first);
    browser.tap("More");
    browser.read("not saved in the browser");
    browser.drop_files(&visitor, &["a.bsr"]);
    wait_for_stored(&mut browser, 1);
    browser.tap("←");
    browser.tap("←");
    let place = browser.read("frame ");
    // A reload stays in the viewer, at its frame.
    browser.reload();
    browser.read(&place);
    browser.tap("More");
    assert_eq!(browser.read(".bsr"), "a.bsr");
}

fn an_unsaved_replay_is_stored_once_there_is_room() {
    let (_network, mut serving, visitor, mut browser) = open_menu();
    let url = serving.first("url");
    visitor.run("play tanks --headless --frames 40 --record a.bsr").result(0);
    browser.call("Storage.overrideQuotaForOrigin", json!({"origin": url, "quotaSize": 1}));
    browser.go_to(&format!("{url}/?play&frames=30&seat=ai&seat=ai"));
    browser.button("Download");
    browser.read("not saved in the browser");
    browser.screenshots_on_small_phones("unsaved-result");
    tap_all(&mut browser, &["Menu", "Replays"]);
    browser.drop_files(&visitor, &["a.bsr"]);
    tap_all(&mut browser, &["More", "The list"]);
    assert!(rows(&mut browser, 2).iter().all(|row| row.contains("Not saved")));
    browser.screenshots_on_small_phones("unsaved-list");

    browser.call("Storage.overrideQuotaForOrigin", json!({"origin": url}));
    browser.drop_files(&visitor, &["a.bsr"]);
    tap_all(&mut browser, &["More", "The list", "hockey: ", "More"]);
    browser.read("Hockey, ");
    browser.tap("The list");
    wait_for_stored(&mut browser, 2);
    assert!(!rows(&mut browser, 2).concat().contains("Not saved"));
    browser.reload();
    browser.tap("Replays");
    let rows = rows(&mut browser, 2);
    assert!(rows.iter().all(|row| row.contains("frame limit")), "{rows:?}");
    assert!(rows.concat().contains("a.bsr\ntanks: AI 1 (0), AI 2 (0)"), "{rows:?}");
}

fn ones_own_download_is_listed_once() {
    let (_network, mut serving, visitor, mut browser) = open_menu();
    browser.go_to(&format!("{}/?play&frames=30&seat=ai&seat=ai", serving.first("url")));
    browser.finish(&visitor);
    tap_all(&mut browser, &["Menu", "Replays"]);
    browser.drop_files(&visitor, &["match.bsr"]);
    tap_all(&mut browser, &["More", "The list"]);
    browser.read("1 to 1 of 1");

    // A friend's replay of the same match may have the very same bytes.
    visitor.shell("cp match.bsr theirs.bsr");
    browser.drop_files(&visitor, &["match.bsr", "theirs.bsr"]);
    browser.read("Identical for all 30 frames");
}

fn an_opened_file_keeps_its_name_when_storage_is_blocked() {
    let (_network, _serving, visitor, mut browser) = open_menu();
    let source = "for (const name of ['localStorage', 'sessionStorage', 'indexedDB'])
        Object.defineProperty(window, name, { get() { throw new DOMException('', 'SecurityError') } })";
    browser.call("Page.enable", json!({}));
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": source}));
    browser.reload();
    visitor.run("play --headless --frames 40 --record a.bsr").result(0);
    visitor.shell("mv a.bsr 'The final.bsr'");
    browser.tap("Replays");
    browser.drop_files(&visitor, &["The final.bsr"]);
    browser.tap("More");
    assert_eq!(browser.read(".bsr"), "The final.bsr");
    browser.download_to(&visitor);
    browser.tap("Download");
    wait_until("the download", || visitor.path("The_final.bsr").metadata().ok());
    browser.tap("The list");
    assert!(rows(&mut browser, 1)[0].starts_with("The final.bsr\n"));
}
