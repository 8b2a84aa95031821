//! The output formats, with a message that is markup in each of them.

use serde_json::{Value, json};

use super::{DEPLOYMENT, Repository, for_pods};

const MESSAGE: &str = "<script>alert(1)</script> | [a](b) ]]> %0A\r::error::x \u{1b}[2J";

fn output(format: &str) -> String {
    let validations =
        json!([{"expression": "!object.spec.hostNetwork", "messageExpression": json!(MESSAGE).to_string()}]);
    let policies = for_pods("host", "").with("validations", validations).text() + &for_pods("fine", "true").text();
    let outcome = Repository::with(&[("p.yaml", &policies), ("a.yaml", DEPLOYMENT)])
        .run(&format!("check -p p.yaml a.yaml -o {format}"));
    assert_eq!(outcome.code, Some(1), "{outcome:?}");
    assert!(!outcome.stdout.contains(['\r', '\u{1b}']), "{outcome:?}");
    outcome.stdout
}

#[test]
fn sarif_names_the_policy_and_the_place() {
    let log: Value = serde_json::from_str(&output("sarif")).unwrap();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(
        [&result["ruleId"], &run["tool"]["driver"]["rules"][0]["id"], &result["level"]],
        ["host", "host", "error"]
    );
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 10);
}

#[test]
fn github_gets_one_command_for_each_finding() {
    let text = output("github");
    assert!(
        text.starts_with("::error file=a.yaml,line=10,") && text.contains("%250A%0D") && text.lines().count() == 1,
        "{text}"
    );
}

#[test]
fn junit_has_a_suite_for_each_policy() {
    let text = output("junit");
    let document = roxmltree::Document::parse(&text).unwrap();
    let suites = document.descendants().filter(|node| node.has_tag_name("testsuite"));
    let counts: Vec<_> =
        suites.map(|suite| ["name", "tests", "failures"].map(|key| suite.attribute(key).unwrap())).collect();
    assert_eq!(counts, [["fine", "1", "0"], ["host", "1", "1"]]);
}

#[test]
fn markdown_and_html_keep_text_as_text() {
    let markdown = output("markdown");
    assert!(markdown.contains(r"&lt;script&gt;alert(1)&lt;/script&gt; \| \[a\](b)"), "{markdown}");
    assert_eq!(output("html").matches("<script>").count(), 1);
    assert!(output("text").lines().all(|line| !line.trim_start().starts_with("::")));
}

#[test]
fn openreports_has_one_report_for_each_object() {
    let report: Value = serde_saphyr::from_str(&output("openreports")).unwrap();
    assert_eq!(
        report["scope"],
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web", "namespace": "default"})
    );
    assert_eq!(
        [&report["kind"], &report["results"][0]["result"], &report["results"][0]["message"]],
        ["Report", "fail", MESSAGE]
    );
}
