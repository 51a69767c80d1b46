//! Each game from the menu, by touch, on a small phone.

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::library::open_menu;
use crate::rig::{Browser, HAS_STARTED, Need, Page, tests, wait_until};

tests! {
    [Need::Browser, Need::Namespaces] => a_typed_pursuit_outlasts_a_reload_and_is_reviewed;
    [Need::Browser, Need::Namespaces, Need::Time] =>
        the_menu_sets_hockeys_rules_and_ignores_a_double_tap,
        pursuit_deals_a_new_start_each_time,
        a_first_race_is_won_by_doing_as_the_screen_says,
        a_tank_battle_counts_down_and_can_be_skipped_once_it_is_lost;
}

/// The middles of the two rows of buttons that a view draws above the footer.
const UPPER_ROW: f64 = 584.0;
const LOWER_ROW: f64 = 632.0;

fn tap_at(browser: &mut Browser, place: [f64; 2]) {
    browser.touch("touchStart", &[place]);
    browser.touch("touchEnd", &[]);
    browser.draw();
}

fn choose_game(browser: &mut Browser, title: &str) {
    browser.tap(title);
    browser.read(title);
}

fn result(browser: &mut Browser, number: usize) -> Value {
    browser.wait_for(&format!("bitstep.results[{number}]"))
}

fn the_menu_sets_hockeys_rules_and_ignores_a_double_tap() {
    let (_network, _serving, visitor, mut browser) = open_menu();
    let [x, y] = browser.aim_at("Settings");
    // The taps are 200 ms apart, however long the page takes over each.
    let now = browser.eval("Date.now() / 1000").as_f64().unwrap();
    for timestamp in [now, now + 0.2] {
        for (kind, points) in [("touchStart", json!([{"x": x, "y": y}])), ("touchEnd", json!([]))] {
            let event = json!({"type": kind, "touchPoints": points, "timestamp": timestamp});
            browser.call("Input.dispatchTouchEvent", event);
        }
    }
    browser.button("Full screen: off");
    browser.screenshot("settings");
    assert_eq!(browser.eval("localStorage.getItem('settings')"), Value::Null);
    browser.tap("Back");

    browser.tap("Goals to win: 7");
    for _ in 0..4 {
        browser.tap("−");
    }
    browser.screenshot("hockey-rules");
    browser.tap("Done");
    browser.screenshot("hockey-home");
    browser.tap("Play");
    browser.read("with a finger");
    browser.tap("Expert");
    browser.wait_for(HAS_STARTED);
    browser.screenshot("hockey");
    assert_eq!(browser.finish(&visitor)["scores"], json!([0, 1]));
}

fn a_typed_pursuit_outlasts_a_reload_and_is_reviewed() {
    let (_network, _serving, _visitor, mut browser) = open_menu();
    choose_game(&mut browser, "Group pursuit");
    browser.tap("Set up");
    browser.tap("Type it");
    browser.type_text("0 0 north, 1 1");
    browser.tap("OK");
    browser.read("would be over before its first move");
    browser.type_text("0 0 north, 0 3");
    browser.tap("OK");
    browser.screenshot("pursuit-set-up");
    browser.tap("Done");
    browser.reload();
    browser.button("Your own start");
    browser.tap("Moves: 100");
    for _ in 0..3 {
        browser.tap("−");
    }
    browser.tap("Done");
    browser.screenshot("pursuit-home");
    browser.tap("Play");
    browser.tap("Exact");
    browser.wait_for(HAS_STARTED);

    // Going straight would capture at once. The car turns right instead, again and again.
    wait_until("the last move", || {
        tap_at(&mut browser, [180.0, UPPER_ROW]);
        (browser.eval("bitstep.results.length") != 0).then_some(())
    });
    let review = browser.read("Still free after move 10");
    assert!(review.contains("the capture comes at move 1."), "{review}");
    browser.screenshot("pursuit-result");
    browser.tap("Look back");
    tap_at(&mut browser, [260.0, UPPER_ROW]);
    browser.screenshot("pursuit-review");
    browser.tap("Result");
    browser.button("Play again");
}

fn pursuit_deals_a_new_start_each_time() {
    let (_network, _serving, _visitor, mut browser) = open_menu();
    choose_game(&mut browser, "Group pursuit");
    browser.tap("Easy start");
    browser.tap("Play");
    browser.screenshot("pursuit-opponents");
    browser.tap("Exact");
    let checksums = [0, 1].map(|number| {
        browser.wait_for(HAS_STARTED);
        browser.screenshot("pursuit");
        tap_at(&mut browser, [60.0, LOWER_ROW]);
        browser.screenshot("pursuit-zones");
        // Turn on the autopilot.
        tap_at(&mut browser, [180.0, LOWER_ROW]);
        let played = result(&mut browser, number);
        assert!((11..=22).contains(&played["frames"].as_u64().unwrap()), "{played}");
        browser.read("The autopilot made");
        browser.tap("New start");
        played["checksum"].clone()
    });
    assert_ne!(checksums[0], checksums[1]);
}

fn a_first_race_is_won_by_doing_as_the_screen_says() {
    let (_network, _serving, _visitor, mut browser) = open_menu();
    choose_game(&mut browser, "Flying saucers");
    browser.tap("Play");
    browser.screenshot("saucers-opponents");
    browser.tap("Formation");
    browser.wait_for(HAS_STARTED);
    browser.screenshot("saucers-start");
    // Press Shape twice, and let them fly.
    for step in 0..2 {
        tap_at(&mut browser, [225.0, LOWER_ROW]);
        sleep(Duration::from_secs(10 * step));
        browser.screenshot(&format!("saucers-{step}"));
    }
    sleep(Duration::from_secs(60));
    assert_eq!(result(&mut browser, 0)["winner"], 0);
    browser.read("You win");
    browser.screenshot("saucers-result");
    assert_eq!(browser.eval("localStorage.getItem('played.json')"), r#"["saucers"]"#);
}

fn a_tank_battle_counts_down_and_can_be_skipped_once_it_is_lost() {
    let (_network, _serving, _visitor, mut browser) = open_menu();
    choose_game(&mut browser, "Tanks");
    browser.screenshot("tanks-home");
    browser.tap("Play");
    assert!(!browser.read("Hold a finger").contains("mouse"));
    browser.tap("Expert");
    browser.read("2");
    browser.screenshot("tanks-countdown");
    // The middle of the field is in every gun's sights.
    browser.touch("touchStart", &[[180.0, 330.0]]);
    browser.button("Skip to the result");
    browser.touch("touchEnd", &[]);
    browser.screenshot("tanks-out");
    browser.tap("Skip to the result");
    assert_eq!(result(&mut browser, 0)["finished"], true);
    browser.read("Expert 6");
    browser.screenshot("tanks-result");
}
