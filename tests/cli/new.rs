//! `celadon new`

use std::path::Path;

use crate::control_plane::{celadon, run};

#[test]
fn what_it_writes_lints_clean_and_passes_its_test() {
    let crd = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/pairs/writes-crd-enum.good.yaml");
    for kind in ["Pod", "deploy", "cronjobs.batch", "Namespace", "ClusterRole", "hpa", "Lease", "widgets.example.com"] {
        for flags in [&[][..], &["--mutating"]] {
            let folder = tempfile::tempdir().unwrap();
            let celadon = |arguments: &[&str]| run(celadon().current_dir(&folder).args(arguments));
            let new =
                [&["new", "on", "--kind", kind, "--dir", "policies", "-p", crd.to_str().unwrap()], flags].concat();
            assert!(celadon(&new).success().contains("policies/on/tests/on.yaml"));
            assert_eq!(celadon(&["lint", "--strict", "--pedantic", "policies"]).success(), "");
            let tested = celadon(&["test", "policies"]);
            assert!(
                tested.succeeded() && !format!("{}{}", tested.stdout, tested.stderr).contains("warning"),
                "{tested:?}"
            );
        }
    }
}

#[test]
fn it_overwrites_nothing_and_names_what_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let new = |name, kind| run(celadon().current_dir(&folder).args(["new", name, "--kind", kind]));
    new("a", "Pod").success();
    for (name, kind, cause) in
        [("a", "Job", "exists already"), ("b", "Deploymnet", "`Deployment`"), ("../b", "Pod", "a name has")]
    {
        let outcome = new(name, kind);
        assert!(outcome.code == Some(2) && outcome.stderr.contains(cause), "{outcome:?}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert!(std::fs::read_to_string(folder.path().join("a/policy.yaml")).unwrap().contains("[pods]"));
}
