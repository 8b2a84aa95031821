//! The HTML report in a real browser, driven through WebDriver. `scripts/browser-tests` runs this.
#![cfg(test)]

#[path = "../control_plane/mod.rs"]
mod control_plane;

use std::process::Command;

use control_plane::{Client, Policy, Process, celadon, config_map, eventually, free_port, run, run_with_input};
use serde_json::{Value, json};

struct Browser {
    client: Client,
    session: String,
    _driver: Process,
}

impl Browser {
    fn start() -> Self {
        let port = free_port();
        let driver = Process::spawn(Command::new("chromedriver").arg(format!("--port={port}")));
        let client = Client::plain(&format!("http://127.0.0.1:{port}"));
        eventually("chromedriver is ready", || client.probe("/status"));
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
        ];
        // Chromium refuses to start as root with its sandbox.
        flags.extend((run(Command::new("id").arg("-u")).success().trim() == "0").then_some("--no-sandbox"));
        let capabilities = json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}});
        let session =
            client.post("/session", &capabilities).success()["value"]["sessionId"].as_str().unwrap().to_owned();
        Self { client, session, _driver: driver }
    }

    fn send(&self, command: &str, body: &Value) -> Value {
        self.client.post(&format!("/session/{}/{command}", self.session), body).success()["value"].take()
    }

    /// Clicks on the element, or types into it.
    fn act(&self, selector: &str, action: &str, body: &Value) {
        let found = self.send("element", &json!({"using": "css selector", "value": selector}));
        let element = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.send(&format!("element/{element}/{action}"), body);
    }

    fn evaluate(&self, expression: &str) -> Value {
        self.send("execute/sync", &json!({"script": format!("return {expression}"), "args": []}))
    }

    /// The text of one column of the rows that can be seen.
    fn column(&self, index: usize) -> Value {
        self.evaluate(&format!("[...document.querySelectorAll('tbody tr')].filter(r => r.checkVisibility()).map(r => r.cells[{index}].innerText.trim())"))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.client.send("DELETE", &format!("/session/{}", self.session), &[]);
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn the_report_charts_searches_and_filters_and_keeps_text_as_text() {
    const MARKUP: &str = "</td><img src=x onerror=\"document.title='taken'\">";
    let folder = tempfile::tempdir().unwrap();
    let (policies, page) = (folder.path().join("policies.yaml"), folder.path().join("report.html"));
    let quoting = json!([{"expression": "false", "messageExpression": "string(object.data.text)"}]);
    let warning =
        Policy::validating("names", "object.metadata.name != 'b'").bound("validationActions", json!(["Warn"]));
    std::fs::write(&policies, Policy::validating("quotes", "").with("validations", quoting).text() + &warning.text())
        .unwrap();
    let manifests = [("shop", "a", MARKUP), ("shop", "b", "Second Thing"), ("bank", "c", "third thing")];
    let manifests =
        manifests.map(|(namespace, name, text)| format!("{}\n", config_map(namespace, name, json!({"text": text}))));
    let report = run_with_input(celadon().args(["check", "-o", "html", "-", "-p"]).arg(policies), &manifests.concat());
    std::fs::write(&page, report.stdout).unwrap();

    let browser = Browser::start();
    browser.send("url", &json!({"url": format!("file://{}", page.display())}));
    assert_eq!(browser.column(3)[0], MARKUP);
    assert_eq!(browser.evaluate("document.images.length + performance.getEntriesByType('resource').length"), 0);
    let widths = browser.evaluate("[...document.querySelectorAll('[data-facet=policy] i')].map(i => i.offsetWidth)");
    assert_eq!((widths[0].as_f64().unwrap() / widths[1].as_f64().unwrap()).round(), 3.0, "{widths}");

    browser.act("#search", "value", &json!({"text": "THING"}));
    assert_eq!(browser.column(1), json!(["ConfigMap shop/b", "ConfigMap bank/c"]));
    browser.act("button[value=bank]", "click", &json!({}));
    assert_eq!(
        (browser.column(1), browser.evaluate("document.querySelector('output').value")),
        (json!(["ConfigMap bank/c"]), json!("1 of 4"))
    );
    browser.act("button[value=bank]", "click", &json!({}));
    browser.act("#search", "clear", &json!({}));
    browser.act("#result option[value=warned]", "click", &json!({}));
    assert_eq!(browser.column(2), json!(["names"]));
}
