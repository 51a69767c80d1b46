//! Headless Chromium, driven through its debugging pipe, which reaches into any network namespace.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use super::page::PATIENCE;
use super::{Machine, Page, wait_until};

/// Chromium reads commands on descriptor 3 and answers on 4. It starts as root only with no sandbox,
/// and reads file names by its locale. The tests' servers sign their own certificates.
const START: &str = r#"[ "$(id -u)" = 0 ] && sandbox=--no-sandbox
LC_ALL=C.UTF-8 exec chromium $sandbox --headless --disable-gpu --enable-unsafe-swiftshader --disable-quic \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync \
    --ignore-certificate-errors --user-data-dir=chromium --remote-debugging-pipe 3<&0 4>&1 </dev/null >&2"#;

pub struct Browser {
    child: Child,
    messages: Receiver<Value>,
    calls: u64,
    screen: [u32; 3],
    tab: Value,
    session: Value,
    /// The debugging session of the iframe in which scripts run, if they don't run in the page.
    frame_session: Option<Value>,
}

/// An open tab that is not the current one.
pub struct Tab {
    id: Value,
    session: Value,
}

impl Browser {
    /// `screen` is the width and height in CSS pixels, and the device pixel ratio.
    pub fn open(machine: &Machine, url: &str, [width, height, ratio]: [u32; 3]) -> Self {
        let mut command = machine.command("sh");
        command
            .args(["-c", START])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let (mut child, (sender, messages)) = (command.spawn().unwrap(), channel());
        let answers = BufReader::new(child.stdout.take().unwrap()).split(0).map_while(Result::ok);
        std::thread::spawn(move || {
            answers
                .map(|it| serde_json::from_slice(&it).unwrap())
                .try_for_each(|it| sender.send(it))
        });

        let mut browser = Self {
            child,
            messages,
            calls: 0,
            screen: [width, height, ratio],
            tab: Value::Null,
            session: Value::Null,
            frame_session: None,
        };
        browser.open_tab(url);
        browser
    }

    /// Switches to a new tab, and returns the previous one.
    pub fn open_tab(&mut self, url: &str) -> Tab {
        let left = Tab { id: self.tab.take(), session: self.session.take() };
        self.tab =
            self.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let attach = json!({"targetId": self.tab, "flatten": true});
        self.session = self.call("Target.attachToTarget", attach)["sessionId"].take();
        let [width, height, ratio] = self.screen;
        self.resize([width, height]);
        self.call(
            "Emulation.setTouchEmulationEnabled",
            json!({"enabled": ratio > 1, "maxTouchPoints": 5}),
        );
        self.call("Runtime.enable", json!({}));
        self.call("Page.navigate", json!({"url": url}));
        left
    }

    /// Switches to `tab`, and returns the previous one.
    pub fn turn_to(&mut self, tab: Tab) -> Tab {
        self.call("Target.activateTarget", json!({"targetId": tab.id}));
        Tab {
            id: std::mem::replace(&mut self.tab, tab.id),
            session: std::mem::replace(&mut self.session, tab.session),
        }
    }

    /// Runs later scripts in the page's iframe, which must be cross-site and fill the page.
    pub fn enter_frame(&mut self) {
        wait_until("a frame", || {
            let targets = self.call("Target.getTargets", json!({}))["targetInfos"].take();
            let frame = targets.as_array()?.iter().find(|target| target["type"] == "iframe")?;
            let attach = json!({"targetId": frame["targetId"], "flatten": true});
            self.frame_session =
                Some(self.call("Target.attachToTarget", attach).get("sessionId")?.clone());
            self.call("Runtime.enable", json!({}));
            (self.eval("!globalThis.isOldPage && globalThis.bitstep?.texts != null") == true)
                .then_some(())
        });
    }

    /// Reloads, and returns once the old page has gone.
    pub fn reload(&mut self) {
        self.eval("isOldPage = true");
        self.call("Page.reload", json!({}));
        self.wait_for("!globalThis.isOldPage && globalThis.bitstep?.texts != null");
    }

    /// Waits until the server's service worker has cached the page.
    pub fn wait_until_page_is_kept(&mut self) {
        self.wait_for("navigator.serviceWorker.getRegistration().then(it => it?.active?.state == 'activated')");
    }

    /// Closes the current tab, and switches to a new one.
    pub fn replace_tab(&mut self, url: &str) {
        let old = self.open_tab("about:blank");
        self.call("Target.closeTarget", json!({"targetId": old.id}));
        self.go_to(url);
    }

    /// Replaces the contents of the card's text field.
    pub fn type_text(&mut self, text: &str) {
        self.wait_for("{ const field = document.querySelector('#card input'); field.focus(); field.select(); true }");
        self.call("Input.insertText", json!({"text": text}));
    }

    /// With `BITSTEP_SCREENSHOTS` set to a folder, saves a picture of the page there.
    pub fn screenshot(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("BITSTEP_SCREENSHOTS") else { return };
        self.draw();
        let picture = self.call("Page.captureScreenshot", json!({}))["data"].take();
        let png = data_encoding::BASE64.decode(picture.as_str().unwrap().as_bytes()).unwrap();
        std::fs::write(std::path::Path::new(&folder).join(format!("{name}.png")), png).unwrap();
    }

    /// Resizes the viewport, in CSS pixels.
    pub fn resize(&mut self, [width, height]: [u32; 2]) {
        let ratio = self.screen[2];
        self.screen = [width, height, ratio];
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": ratio, "mobile": ratio > 1});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// Takes two screenshots: portrait and landscape.
    pub fn screenshots_on_small_phones(&mut self, name: &str) {
        let [width, height, _] = self.screen;
        for size in [[375, 553], [700, 340]] {
            self.resize(size);
            self.draw();
            self.screenshot(&format!("{name}-{}", size[0]));
        }
        self.resize([width, height]);
    }

    /// Sends a DevTools command, and returns its result. Any error in the page fails the test.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        if !method.starts_with("Target.") && !method.starts_with("Browser.") {
            let frame = self.frame_session.as_ref().filter(|_| method.starts_with("Runtime."));
            call["sessionId"] = frame.unwrap_or(&self.session).clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).unwrap();
            let is_error = message["method"] == "Runtime.exceptionThrown"
                || message["params"]["type"] == "error";
            // macroquad drops its glyph atlas in mid-frame when it needs a larger one.
            let is_harmless = || message.to_string().contains("already deleted texture");
            assert!(!is_error || is_harmless(), "the page says {message}");
            if message["id"] == self.calls {
                return message["result"].take();
            }
            // An iframe that a reload has detached never answers.
            if message["method"] == "Target.detachedFromTarget"
                && message["params"]["sessionId"] == call["sessionId"]
            {
                return Value::Null;
            }
        }
    }

    #[track_caller]
    pub fn tap(&mut self, label: &str) {
        let place = self.aim_at(label);
        self.touch("touchStart", &[place]);
        self.touch("touchEnd", &[]);
        self.draw();
    }

    pub fn move_mouse(&mut self, [x, y]: [f64; 2]) {
        self.call("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": x, "y": y}));
    }

    pub fn touch(&mut self, kind: &str, fingers: &[[f64; 2]]) {
        let points: Vec<_> = fingers
            .iter()
            .enumerate()
            .map(|(id, [x, y])| json!({"id": id, "x": x, "y": y}))
            .collect();
        self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
    }

    /// Puts another tab in front for a while.
    pub fn hide_for(&mut self, time: Duration) {
        let other =
            self.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        self.wait_for("document.hidden");
        self.eval("drew = false; setTimeout(() => requestAnimationFrame(() => drew = true), 500)");
        std::thread::sleep(time);
        assert_eq!(self.eval("drew"), false, "the hidden tab was still drawn");
        self.call("Target.closeTarget", json!({"targetId": other}));
        self.call("Target.activateTarget", json!({"targetId": self.tab}));
    }

    pub fn download_to(&mut self, machine: &Machine) {
        let behaviour = json!({"behavior": "allow", "downloadPath": machine.path("")});
        self.call("Browser.setDownloadBehavior", behaviour);
    }

    /// Drags some of a machine's files onto the page.
    pub fn drop_files(&mut self, machine: &Machine, names: &[&str]) {
        let files: Vec<_> = names.iter().map(|name| machine.path(name)).collect();
        let data = json!({"items": [], "files": files, "dragOperationsMask": 1});
        for kind in ["dragEnter", "dragOver", "drop"] {
            self.call(
                "Input.dispatchDragEvent",
                json!({"type": kind, "x": 5, "y": 5, "data": data}),
            );
        }
    }

    /// Sets the file of the input that a CSS selector finds, as the file dialog would.
    pub fn choose_file(&mut self, input: &str, machine: &Machine, name: &str) {
        let script = json!({"expression": format!("document.querySelector('{input}')")});
        let id = self.call("Runtime.evaluate", script)["result"]["objectId"].take();
        self.call("DOM.setFileInputFiles", json!({"objectId": id, "files": [machine.path(name)]}));
    }

    /// Navigates, and returns once the old page has gone.
    pub fn go_to(&mut self, url: &str) {
        self.eval("isOldPage = true");
        self.call("Page.navigate", json!({"url": url}));
        self.wait_for("!globalThis.isOldPage");
    }

    /// Waits for a match to end, and saves its replay as `match.bsr` with the page's own button.
    #[track_caller]
    pub fn finish(&mut self, machine: &Machine) -> Value {
        let result = self.wait_for("bitstep.results.find(it => it.checksum)");
        self.download_to(machine);
        self.click("Download");
        let download = machine.path(result["replay"].as_str().unwrap());
        wait_until("the download", || download.metadata().ok().filter(|it| it.len() > 0));
        std::fs::rename(download, machine.path("match.bsr")).unwrap();
        result
    }
}

impl Page for Browser {
    fn eval(&mut self, script: &str) -> Value {
        let call = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        self.call("Runtime.evaluate", call)["result"]["value"].take()
    }

    fn click_at(&mut self, [x, y]: [f64; 2]) {
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
    }
}

impl Drop for Browser {
    /// Chromium exits, with all its processes, when its pipe closes.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        drop(self.child.wait());
    }
}
