//! Five people, in browsers and in windows, get through ten matches of two games on one link.

use std::fs;

use serde_json::{Value, json};

use crate::rig::{Browser, Display, Machine, Need, Network, Page, Process, tests, wait_until};

tests! {
    [Need::Browser, Need::Namespaces, Need::Xvfb, Need::Time] => five_people_play_ten_matches_on_one_link;
}

/// Five screens are drawn in software.
const SMALL: [u32; 3] = [360, 300, 1];

struct Person {
    name: &'static str,
    screen: Screen,
    machine: Machine,
}

enum Screen {
    Page(Browser),
    Window { _program: Process, display: Display },
}

impl Person {
    fn in_browser(name: &'static str, machine: Machine, server: &str, link: &str) -> Self {
        let mut browser = Browser::open(&machine, &format!("{server}/r/"), SMALL);
        let settings = json!({"name": name}).to_string();
        browser.wait_for(&format!(
            "location.host != '' && (localStorage.settings = {})",
            json!(settings)
        ));
        browser.call("Page.navigate", json!({"url": link}));
        Self { name, screen: Screen::Page(browser), machine }
    }

    fn at_window(name: &'static str, machine: Machine, invite: &str) -> Self {
        let display = Display::new();
        let machine = machine.with_display(&display);
        let program = machine.start(&format!("join {invite} --name {name}"));
        display.act("search --sync --name Bitstep windowsize 360 300 mousemove 5 5 sleep 2");
        Self { name, screen: Screen::Window { _program: program, display }, machine }
    }

    fn page(&mut self) -> &mut Browser {
        let Screen::Page(browser) = &mut self.screen else { panic!("{} has a window", self.name) };
        browser
    }

    fn press(&mut self, letter: char) {
        match &mut self.screen {
            Screen::Window { display, .. } => display.act(&format!("key {letter}")),
            Screen::Page(browser) => {
                let code = format!("Key{}", letter.to_ascii_uppercase());
                for kind in ["keyDown", "keyUp"] {
                    browser.call(
                        "Input.dispatchKeyEvent",
                        json!({"type": kind, "key": letter, "code": code}),
                    );
                }
            }
        }
    }

    /// Their newest replay.
    fn replay(&mut self) -> Option<Vec<u8>> {
        match &mut self.screen {
            Screen::Page(browser) => {
                let script = "[...bitstep.replayBytes(bitstep.results.findLast(it => it.checksum).replay, 0)]";
                serde_json::from_value(browser.eval(script)).ok()
            }
            Screen::Window { .. } => {
                let files = self.machine.path("bitstep/replays").read_dir().ok()?;
                fs::read(files.flatten().map(|file| file.path()).max()?).ok()
            }
        }
    }
}

/// The first person is the host, whose lobby is on screen.
struct Evening(Vec<Person>);

impl Evening {
    fn host(&mut self) -> &mut Browser {
        self.0[0].page()
    }

    fn host_clicks(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.host().click(label));
    }

    /// Presses a key on someone's machine until the host's lobby shows its effect.
    fn press_until(&mut self, who: usize, letter: char, script: &str) {
        wait_until(script, || {
            if self.host().eval(script) == true {
                return Some(());
            }
            self.0[who].press(letter);
            let soon = format!(
                "(async () => {{ for (let n = 0; n < 50 && !({script}); n++) await new Promise(it => setTimeout(it, 100)) }})()"
            );
            self.host().eval(&soon);
            None
        });
    }

    /// Makes everyone ready, the host last.
    fn start_match(&mut self) {
        for who in (0..self.0.len()).rev() {
            let name = if who == 0 {
                format!("{} (you)", self.0[0].name)
            } else {
                self.0[who].name.to_owned()
            };
            let is_no_hold_up = format!(
                "!bitstep.texts.some((it, at) => it == {} && bitstep.texts[at + 1] != 'ready')",
                json!(name)
            );
            self.press_until(who, 'r', &is_no_hold_up);
        }
        self.host().wait_for("bitstep.buttons.length == 1");
    }

    /// Checks that everyone has the host's replay, and returns the output of `replay info` for it.
    fn finish_match(&mut self) -> Value {
        self.host().click("The room");
        let hosts = self.0[0].replay().unwrap();
        self.0[0].machine.write("match.bsr", hosts);
        let info = self.0[0].machine.run("replay info match.bsr").result(0);
        assert_eq!(info["finished"], true, "{info}");
        let (host, guests) = self.0.split_first_mut().unwrap();
        for guest in guests {
            let theirs = wait_until(guest.name, || {
                let replay = guest.replay()?;
                guest.machine.write("match.bsr", replay);
                let theirs = guest.machine.run("replay info match.bsr").objects().pop()?;
                (theirs["seed"] == info["seed"] && !theirs["ending"].is_null()).then_some(theirs)
            });
            assert_eq!(theirs["hand_overs"], info["hand_overs"]);
            host.machine.assert_same_match(&guest.machine);
        }
        eprintln!("{} {}: {} {}", info["game"], info["names"], info["frames"], info["hand_overs"]);
        info
    }

    fn play(&mut self) -> Value {
        self.start_match();
        self.finish_match()
    }
}

fn five_people_play_ten_matches_on_one_link() {
    let mut network = Network::new();
    let server = network.add_machine();
    let mut serving = server.start("serve");
    let url = serving.first("url");
    let host = Person::in_browser(
        "Host",
        network.add_machine(),
        &url,
        &format!("{url}/?host&game=saucers"),
    );
    let mut evening = Evening(vec![host]);
    let invite = evening.host().read("/r/");
    evening.host_clicks(&["More", "Game and rules", "Winner stays: off"]);
    for fuel in ["5", "2", "1"] {
        evening.host().eval("document.querySelector('[aria-label=\"Fuel: less\"]').click()");
        evening.host().wait_for(&format!("bitstep.texts.includes('{fuel}')"));
    }
    evening.host_clicks(&["Back", "Back"]);

    evening.0.push(Person::at_window("Blue", network.add_machine(), &invite));
    evening.0.push(Person::in_browser("小明", network.add_machine(), &url, &invite));
    evening.0.push(Person::at_window("سارة", network.add_machine(), &invite));
    evening.0.push(Person::in_browser("Red", network.add_machine(), &url, &invite));
    for who in 2..5 {
        let name = evening.0[who].name;
        evening.host().read(name);
        let is_queued =
            format!("bitstep.texts.some(it => it.startsWith('Next') && it.includes('{name}'))");
        evening.press_until(who, 's', &is_queued);
    }
    evening.host().screenshot("five-people");

    let (mut players, mut has_anyone_won) = (Vec::new(), false);
    for number in 0..5 {
        if number == 1 || number == 3 {
            let who = if number == 1 { 2 } else { 0 };
            evening.0[who].page().reload();
            evening.0[who].page().read("Last match");
            // The last result is shown before the lobby is, and until then nobody looks unready.
            evening.host().read("Next to play");
        }
        let info = evening.play();
        players.extend(info["names"].as_array().unwrap().clone());
        has_anyone_won |= !info["winner"].is_null();
    }
    assert!(evening.0.iter().all(|person| players.contains(&person.name.into())), "{players:?}");
    // With no input, most races are draws.
    let shows_wins = "bitstep.texts.some(it => it.startsWith('Wins so far'))";
    evening.host().wait_for(&format!("{shows_wins} == {has_anyone_won}"));

    evening.host_clicks(&["More", "Game and rules", "Winner stays: on", "»"]);
    for seconds in ["60", "30", "10"] {
        evening.host().click("−");
        evening.host().wait_for(&format!("bitstep.texts.includes('{seconds}')"));
    }
    evening.host_clicks(&["Back", "Back", "Play the AI meanwhile", "Not ready"]);
    assert_eq!(evening.play()["game"], "tanks");

    evening.start_match();
    evening.0[2].page().reload();
    evening.finish_match();

    evening.host_clicks(&[
        "More",
        "People",
        "Red",
        "Remove from the room",
        "Remove them",
        "Leave it open",
        "Back",
        "Back",
    ]);
    let mut removed = evening.0.pop().unwrap();
    removed.page().reload();
    removed.page().read("removed you");
    drop(removed);
    evening.host_clicks(&["Play the AI meanwhile", "Not ready"]);
    evening.play();

    let mut latecomer = Person::in_browser("Green", network.add_machine(), &url, &url);
    latecomer.page().click("Join a friend");
    latecomer.page().type_text(&invite);
    evening.start_match();
    latecomer.page().click("OK");
    evening.0.push(latecomer);
    let dropped_in = evening.finish_match()["hand_overs"].take();
    let is_latecomer = |it: &Value| it["name"] == "Green" && it["frame"] != 0;
    assert!(dropped_in.as_array().unwrap().iter().any(is_latecomer), "{dropped_in}");
    evening.play();
    evening.host().screenshot("end-of-evening");
}
