//! Reading and writing, held to the real kubectl. It needs no server for this.

use serde_json::{Value, json};

use crate::control_plane::{celadon, program, run_with_input};

const HEADER: &str = "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: a, namespace: default}\n";

/// What kubectl and celadon print for the same manifests.
fn both(manifests: &str, format: &str) -> [String; 2] {
    let scratch = tempfile::tempdir().unwrap();
    let mut kubectl = program("kubectl");
    kubectl.env_clear().env("HOME", scratch.path()).args(["patch", "--local", "--type=merge", "-p", "{}", "-f", "-"]);
    let mut apply = celadon();
    apply.args(["apply", "-", "-p"]).arg(scratch.path());
    [kubectl, apply].map(|mut command| run_with_input(command.args(["-o", format]), manifests).success())
}

fn random_text(random: &mut fastrand::Rng, parts: &[&str], longest: usize) -> String {
    (0..random.usize(1..=longest)).map(|_| *random.choice(parts).unwrap()).collect()
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn reads_what_kubectl_reads() {
    let mut random = fastrand::Rng::with_seed(1);
    let parts = ["0", "0", "1", "7", "9", "_", ".", "e", "E", "+", "-", "x", "o", "b", "F", "y", "n", "N", ":1"];
    let scalars = (0..5000).map(|_| random_text(&mut random, &parts, 5));
    let scalars = scalars.filter(|text| text != "-" && !text.starts_with("---"));
    let layouts = "open: [\n\"a\",\n  -]\nquoted: 'a\nb'#c\nb: &b {x: 1}\nmerged: {x: 0, <<: *b}\non: >+\n a\n  b\n\n";
    let manifest =
        format!("{HEADER}{layouts}scalars:\n{}", scalars.map(|text| format!("- {text}\n")).collect::<String>());
    let [want, got] = both(&manifest, "json").map(|text| serde_json::from_str::<Value>(&text).unwrap());
    let written = manifest.lines().skip_while(|line| *line != "scalars:").skip(1);
    for (index, line) in written.enumerate() {
        assert_eq!(got["scalars"][index], want["scalars"][index], "{line}");
    }
    assert!(got == want, "{got}");
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn writes_what_kubectl_writes() {
    let mut random = fastrand::Rng::with_seed(1);
    let long = "a-long-word-that-makes-a-line-fold ";
    let parts = [
        " ", "\n", "\t", ":", "#", "-", "?", "'", "\"", "\\", "[", ",", "!", "|", "on", "0", "1", ".", "é", "😀", long,
        long,
    ];
    let mut text = || random_text(&mut random, &parts, 9);
    let entries: Vec<_> = (0..1500).map(|_| json!([text(), {text(): text()}, {text(): [text()]}])).collect();
    let [want, got] = both(&format!("{HEADER}entries: {}\n", json!(entries)), "yaml");
    for (got, want) in got.split("\n- - ").zip(want.split("\n- - ")) {
        assert_eq!(got, want);
    }
    assert_eq!(got.len(), want.len());
}
