//! Firefox and WebKit, each in a real window. WebDriver runs the scripts. Clicks and keys come from
//! the X server, so that the browser treats them as real user input.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::services::sockets;
use super::{Display, Machine, Page, Process, run_tool, wait_until};

const PORT: u16 = 2828;
/// The key under which WebDriver gives an element's id.
const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";
/// Small, since the pixels are drawn in software.
const WINDOW: [u32; 2] = [560, 520];

/// Firefox's settings: no dialogs, WebGL in software, and downloads into the machine's folder.
const FIREFOX_SETTINGS: &str = r#"
user_pref("webgl.force-enabled", true);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", "{home}");
user_pref("browser.download.alwaysOpenPanel", false);
user_pref("widget.use-xdg-desktop-portal.file-picker", 0);
"#;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    Firefox,
    WebKit,
}

pub struct DrivenBrowser {
    connection: Connection,
    process: Process,
    pub machine: Machine,
    pub display: Display,
}

enum Connection {
    /// Firefox's own form of WebDriver, through a pipe into its network namespace.
    Marionette { pipe: Child, answers: BufReader<ChildStdout> },
    /// WebDriver over HTTP, at this address.
    Http(String),
}

impl DrivenBrowser {
    pub fn open(engine: Engine, machine: &Machine) -> Self {
        let display = Display::new();
        let machine = machine.neighbour().with_display(&display);
        let home = machine.path("").display().to_string();
        let command = match engine {
            Engine::Firefox => {
                machine.shell("mkdir profile");
                machine.write("profile/user.js", FIREFOX_SETTINGS.replace("{home}", &home));
                "firefox-esr --marionette --profile profile".to_owned()
            }
            Engine::WebKit => {
                machine.write("user-dirs.dirs", format!("XDG_DOWNLOAD_DIR=\"{home}\"\n"));
                format!("WebKitWebDriver --port={PORT}")
            }
        };
        // In its own process group, so that all its processes can be killed.
        let script = format!("LC_ALL=C.UTF-8 exec setsid {command}");
        let mut process = Process::start(machine.command("sh").args(["-c", &script]));
        wait_until("the browser", || {
            process.assert_running();
            (sockets(&machine, "listening", PORT) > 0).then_some(())
        });
        let connection = match engine {
            Engine::Firefox => Connection::marionette(&machine),
            Engine::WebKit => Connection::Http(format!("http://127.0.0.1:{PORT}/session")),
        };
        let mut browser = Self { connection, process, machine, display };
        // By default WebDriver silently dismisses a dialog that would block a person.
        let capabilities = json!({"alwaysMatch": {"unhandledPromptBehavior": "ignore"}});
        let session = browser.call("NewSession", "", json!({"capabilities": capabilities}));
        if let Connection::Http(url) = &mut browser.connection {
            *url = format!("{url}/{}", session["sessionId"].as_str().expect("a session"));
        }
        let [width, height] = WINDOW;
        let place = json!({"x": 0, "y": 0, "width": width, "height": height});
        browser.call("SetWindowRect", "/window/rect", place);
        browser
    }

    pub fn go_to(&mut self, url: &str) {
        self.call("Navigate", "/url", json!({"url": url}));
    }

    /// Presses a button that opens the file picker, and chooses one of the machine's files in that.
    pub fn pick_file(&mut self, button: &str, name: &str) {
        let path = self.machine.path(name).display().to_string();
        self.eval("picker.oncancel = () => hasOpened = true");
        let place = self.aim_at(button);
        self.click_at(place);
        if let Connection::Marionette { .. } = self.connection {
            self.display.act("search --sync --onlyvisible --name File.Upload windowfocus sleep 1");
            self.display.act(&format!("type {path}"));
            self.display.act("sleep 1 key Return");
        } else {
            // Under WebDriver, WebKit cancels the picker as it opens, and takes the file by a command.
            self.wait_for("hasOpened");
            let query = json!({"using": "css selector", "value": "#picker"});
            let found = self.call("FindElement", "/element", query);
            let id = found[ELEMENT_KEY].as_str().unwrap();
            self.call("ElementSendKeys", &format!("/element/{id}/value"), json!({"text": path}));
        }
    }

    /// Runs a WebDriver command, given by its name in Marionette and by its path in HTTP.
    fn call(&mut self, name: &str, path: &str, parameters: Value) -> Value {
        match &mut self.connection {
            Connection::Marionette { pipe, answers } => {
                let command = json!([0, 1, format!("WebDriver:{name}"), parameters]).to_string();
                write!(pipe.stdin.as_ref().unwrap(), "{}:{command}", command.len()).unwrap();
                read_marionette(answers)[3]["value"].take()
            }
            Connection::Http(url) => {
                let mut curl = self.machine.command("curl");
                curl.args(["-sS", "--json", &parameters.to_string(), &format!("{url}{path}")]);
                serde_json::from_str::<Value>(&run_tool(&mut curl)).unwrap()["value"].take()
            }
        }
    }
}

impl Connection {
    fn marionette(machine: &Machine) -> Self {
        let script = format!("exec 3<>/dev/tcp/127.0.0.1/{PORT}; cat <&3 & exec cat >&3");
        let mut command = machine.command("bash");
        command.args(["-c", &script]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut pipe = command.spawn().unwrap();
        let mut answers = BufReader::new(pipe.stdout.take().unwrap());
        assert_eq!(read_marionette(&mut answers)["marionetteProtocol"], 3);
        Self::Marionette { pipe, answers }
    }
}

/// A message is its length, a colon, and JSON.
fn read_marionette(answers: &mut BufReader<ChildStdout>) -> Value {
    let mut length = Vec::new();
    answers.read_until(b':', &mut length).unwrap();
    let length = String::from_utf8(length).unwrap().trim_end_matches(':').parse().unwrap();
    serde_json::from_reader(answers.take(length)).unwrap()
}

impl Page for DrivenBrowser {
    fn eval(&mut self, script: &str) -> Value {
        // `window.eval` runs the script in the page's global scope. JSON carries the whole value back.
        let wrapper = "return (async () => JSON.stringify(await window.eval(arguments[0])))()";
        let call = json!({"script": wrapper, "args": [script]});
        let json = self.call("ExecuteScript", "/execute/sync", call);
        json.as_str().map_or(Value::Null, |json| serde_json::from_str(json).unwrap())
    }

    fn click_at(&mut self, [x, y]: [f64; 2]) {
        // A move of the mouse shows where the page lies on the screen.
        self.eval(
            "corner = null; onmousemove = (it) => corner = [it.screenX - it.clientX, it.screenY - it.clientY]",
        );
        self.display.act("mousemove 250 300 sleep 0.2 mousemove 251 301");
        let [left, top]: [f64; 2] = serde_json::from_value(self.wait_for("corner")).unwrap();
        self.display.act(&format!("mousemove {:.0} {:.0} sleep 0.2 click 1", left + x, top + y));
    }
}

impl Drop for DrivenBrowser {
    fn drop(&mut self) {
        self.process.signal_group("KILL");
        if let Connection::Marionette { pipe, .. } = &mut self.connection {
            drop(pipe.wait());
        }
    }
}
