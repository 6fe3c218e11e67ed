//! A headless Chromium, spoken to in the DevTools protocol over a pair of pipes.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use tempfile::TempDir;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-pipe";

/// The first browser on PATH.
pub fn installed() -> Option<&'static str> {
    let runs = |name: &&str| Command::new(name).arg("--version").output().is_ok_and(|run| run.status.success());
    ["chromium", "chromium-browser", "google-chrome"].into_iter().find(runs)
}

pub struct Browser {
    child: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// What the page did of its own accord.
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    pub fn start(program: &str) -> Browser {
        let profile = TempDir::new().unwrap();
        // The protocol runs over the descriptors 3 and 4. Chromium refuses to run as root inside its sandbox.
        let script = r#"[ "$(id -u)" = 0 ] && set -- "$@" --no-sandbox; exec "$@" 3<&0 4>&1 >/dev/null 2>&1"#;
        let mut shell = Command::new("sh");
        shell.args(["-c", script, "sh", program]).args(FLAGS.split_whitespace());
        shell.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Browser { child, answers, session: None, calls: 0, events: Vec::new(), _profile: profile };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    fn send(&mut self, method: &str, parameters: Value) -> std::io::Result<()> {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.child.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes())
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.answers.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "the browser has gone");
        serde_json::from_slice(&message).unwrap()
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.send(method, parameters).unwrap();
        loop {
            let message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].clone();
            }
            self.events.push(message);
        }
    }

    pub fn resize(&mut self, width: u32) {
        let screen = json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn open(&mut self, file: &Path) {
        self.events.clear();
        self.call("Page.navigate", json!({"url": format!("file://{}", file.display())}));
        self.wait_until("location.protocol == 'file:' && document.readyState == 'complete'");
    }

    /// For what a page does after an event, and not during it.
    pub fn wait_until(&mut self, condition: &str) {
        for _ in 0..3000 {
            if self.evaluate(condition) == true {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        panic!("this never came true: {condition}");
    }

    /// Goes to another page, and then back.
    pub fn leave_and_return(&mut self) {
        self.assert_quiet();
        self.call("Page.navigate", json!({"url": "about:blank"}));
        self.wait_until("location.protocol == 'about:'");
        self.events.clear();
        let history = self.call("Page.getNavigationHistory", json!({}));
        let earlier = &history["entries"][history["currentIndex"].as_u64().unwrap() as usize - 1];
        self.call("Page.navigateToHistoryEntry", json!({"entryId": earlier["id"]}));
        self.wait_until("location.protocol == 'file:' && document.readyState == 'complete'");
    }

    /// Whether the first such element lies within the sides of the window.
    pub fn is_across_window(&mut self, selector: &str) -> bool {
        self.evaluate(&format!(
            "{{ const box = document.querySelector({}).getBoundingClientRect();
                box.left >= 0 && box.right <= innerWidth }}",
            json!(selector)
        )) == true
    }

    /// Replaces the text of an input by typing.
    pub fn fill(&mut self, selector: &str, text: &str) {
        self.click(selector);
        self.evaluate("document.activeElement.select()");
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Fails if the page has met an error, or has asked for anything but itself.
    pub fn assert_quiet(&self) {
        let named = |method: &'static str| self.events.iter().filter(move |event| event["method"] == method);
        let errors: Vec<_> = named("Runtime.exceptionThrown").chain(named("Log.entryAdded")).collect();
        assert!(errors.is_empty(), "{errors:?}");
        assert!(named("Network.requestWillBeSent").count() <= 1);
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let answer = self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}));
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].clone()
    }

    /// The text of each element that matches a selector and is displayed, with single spaces.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let found = self.evaluate(&format!(
            "[...document.querySelectorAll({})].filter(e => e.checkVisibility())
                .map(e => e.innerText ?? e.textContent)",
            json!(selector)
        ));
        let spaced = |text: &Value| text.as_str().unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
        found.as_array().unwrap().iter().map(spaced).collect()
    }

    /// Clicks with the mouse, so that an element which is covered or hidden does not get the click.
    pub fn click(&mut self, selector: &str) {
        let at = self.evaluate(&format!(
            "{{ const e = document.querySelector({}); e.scrollIntoView({{block: 'nearest'}});
                const box = e.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(selector)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = None;
        let _ = self.send("Browser.close", json!({}));
        let _ = self.child.wait();
    }
}
