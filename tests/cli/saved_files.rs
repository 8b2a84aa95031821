//! Policies, manifests and tests give the same result however an editor or a shell saved them.

use std::fs;
use std::path::Path;

use crate::control_plane::{celadon, run, run_with_input};

const FILES: [(&str, &str); 5] = [
    ("policy.yaml", "inject-sidecar/policy.yaml"),
    ("access.yaml", "team-scoped-listing/policy.yaml"),
    ("tests/test.yaml", "inject-sidecar/tests/test.yaml"),
    ("tests/pod.yaml", "inject-sidecar/tests/pod.yaml"),
    ("tests/pod.expected.yaml", "inject-sidecar/tests/pod.expected.yaml"),
];

/// Each command, a part of what it prints, and its statuses if a file cannot be read.
const COMMANDS: [(&str, &str, &[i32]); 4] = [
    ("apply -p . tests/pod.yaml", "name: proxy", &[2]),
    ("test .", " 0 failed", &[2]),
    ("can-i -p . --as dev --as-group team-a list pods -l team=a", "yes", &[2]),
    ("lint --strict .", "2 policies", &[1, 2]),
];

type Save = fn(&str) -> Vec<u8>;

/// The status and output of each command, on files that were all saved in one way.
fn results(save: Save) -> [(Option<i32>, String); COMMANDS.len()] {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("tests")).unwrap();
    for (name, original) in FILES {
        let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("policies").join(original)).unwrap();
        fs::write(folder.path().join(name), save(&text)).unwrap();
    }
    COMMANDS.map(|(command, ..)| {
        let outcome = run(celadon().current_dir(&folder).args(command.split(' ')));
        (outcome.code, outcome.stdout + &outcome.stderr)
    })
}

fn as_json(text: &str) -> String {
    let documents: Vec<serde_json::Value> = serde_saphyr::from_multiple(text).unwrap();
    documents.iter().map(|document| format!("{document:#}\n")).collect()
}

#[test]
fn the_usual_other_ways_give_the_same_result() {
    let want = results(|text| text.into());
    for ((code, printed), (command, part, _)) in want.iter().zip(COMMANDS) {
        assert!(*code == Some(0) && printed.contains(part), "{command}: {printed}");
    }
    let ways: [(&str, Save); 12] = [
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("CRLF, converted twice", |text| text.replace('\n', "\r\r\n").into()),
        ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
        ("UTF-16 from PowerShell", |text| {
            format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
        }),
        ("no final line end", |text| text.trim_end().into()),
        ("spaces at the end of lines", |text| text.replace('\n', "  \n").into()),
        ("empty documents and markers", |text| format!("%YAML 1.1\n# é\n---\n{text}...\n---\n# end\n---\n").into()),
        ("comments", |text| text.replace(":\n", ": # note\n").into()),
        ("indented as a whole", |text| text.replace('\n', "\n  ").replace("  ---", "---").replacen("", "  ", 1).into()),
        ("JSON", |text| as_json(text).into()),
        ("JSON with tabs", |text| as_json(text).replace("\n  ", "\n\t").into()),
    ];
    for (way, save) in ways {
        assert_eq!(results(save), want, "{way}");
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let ways: [(&str, Save); 8] = [
        ("not valid UTF-8", |text| [b"# caf\xE9\n", text.as_bytes()].concat()),
        ("UTF-32", |text| text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()),
        ("not tabs", |text| text.replace("\n  ", "\n\t").into()),
        ("no-break space", |text| text.replace("apiVersion: ", "apiVersion:\u{a0}").into()),
        ("Markdown", |text| format!("```yaml\n{text}```\n").into()),
        ("merge conflict", |text| format!("<<<<<<< ours\n{text}=======\n>>>>>>> theirs\n").into()),
        ("JSON has no comments", |text| format!("// note\n{}", as_json(text)).into()),
        ("control character U+001B", |text| format!("\x1b[32m{text}").into()),
    ];
    for (cause, save) in ways {
        for ((code, printed), (command, _, statuses)) in results(save).iter().zip(COMMANDS) {
            assert!(statuses.contains(&code.unwrap()) && printed.contains(cause), "{command}, {cause}: {printed}");
        }
    }
}

#[test]
fn what_is_wrong_in_a_manifest_is_shown_at_its_line() {
    let header = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n";
    for (rest, code, cause, place) in [
        ("  labels:\n    example.com/ready: yes\n", 2, "cannot unmarshal bool", "<stdin>:6:5"),
        ("spec:\n  containers:\n  - name: app\n    imag: app\n", 0, "unknown field", "<stdin>:8:5"),
        ("  name: api\n", 0, "appears twice", "<stdin>:5:3"),
    ] {
        let mut apply = celadon();
        apply.current_dir(env!("CARGO_MANIFEST_DIR")).args(["apply", "-p", "policies/job-ttl", "-"]);
        let outcome = run_with_input(&mut apply, &format!("{header}{rest}"));
        let said = outcome.stderr;
        assert!(outcome.code == Some(code) && said.contains(cause) && said.contains(place), "{said}");
    }
}
