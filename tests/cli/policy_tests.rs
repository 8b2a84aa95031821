//! `celadon test`, on small projects in scratch folders and on the policy library.

use std::fs;

use tempfile::TempDir;

use crate::control_plane::{Outcome, celadon, run};

const POLICIES: &str = r#"apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: mark}
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [&rule {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
  matchConditions:
  - {name: has-data, expression: has(object.data)}
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |-
        Object{data: {'mark': object.data.mode == 'grow'
          ? object.data.?mark.orValue('') + 'x'
          : 'x'}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: mark}
spec: {policyName: mark}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: owner}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]
  validations: [{expression: request.userInfo.username == 'admin', message: admins only}]
  auditAnnotations: [{key: who, valueExpression: request.userInfo.username}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: owner}
spec: {policyName: owner, validationActions: [Deny]}
"#;

const SECRET: &str = "object: {apiVersion: v1, kind: Secret, metadata: {name: s}}";

fn config_map(data: &str) -> String {
    format!("object: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: c}}, data: {data}}}")
}

fn case(name: &str, admission: &str, expect: &str) -> String {
    format!("  - {{name: {name}, admission: {{{admission}}}, expect: {{{expect}}}}}\n")
}

/// A case that the mutation changes, once.
fn marked(expect: &str) -> String {
    case("marks", &config_map("{mode: once}"), &format!("outcome: mutated, {expect}"))
}

struct Project(TempDir);

impl Project {
    fn new(cases: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.0.path().join("tests")).unwrap();
        project.write("policy.yaml", POLICIES);
        let header = "apiVersion: celadon.dev/v1alpha1\nkind: PolicyTest\nmetadata: {name: t}\nspec:\n";
        project.write("tests/t.yaml", &format!("{header}  policies: [../policy.yaml]\n  cases:\n{cases}"));
        project
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.0.path().join(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    /// Runs the tests, which must end with `status` and print each of `parts`.
    #[track_caller]
    fn expect(&self, flags: &[&str], status: i32, parts: &[&str]) {
        let Outcome { code, stdout, stderr, .. } = run(celadon().current_dir(&self.0).args(["test", "."]).args(flags));
        let printed = stdout + &stderr;
        assert_eq!(code, Some(status), "{printed}");
        parts.iter().for_each(|part| assert!(printed.contains(part), "no {part:?} in:\n{printed}"));
    }
}

#[test]
fn the_library_passes_with_full_coverage() {
    let mut command = celadon();
    let printed = run(command.current_dir(env!("CARGO_MANIFEST_DIR")).args(["test", "--fail-under=100", "policies"]));
    assert_eq!(printed.stderr, "", "{}", printed.stdout);
    assert!(printed.success().matches("100.0%").count() > 15);
}

#[test]
fn each_outcome_is_told_from_every_other() {
    let requests = [
        ("mutated", config_map("{mode: once}")),
        ("unchanged", config_map("{mode: once, mark: x}")),
        ("not-matched", config_map("null")),
        ("error", config_map("{hidden: by Ignore}")),
        ("denied", format!("{SECRET}, user: dev")),
    ];
    let (mut cases, mut lines) = (String::new(), Vec::new());
    for ((real, request), (expected, _)) in requests.iter().flat_map(|a| requests.iter().map(move |b| (a, b))) {
        cases += &case(&format!("{real} as {expected}"), request, &format!("outcome: {expected}"));
        lines.push(format!("{} t/{real} as {expected}\n", if real == expected { "ok  " } else { "FAIL" }));
    }
    Project::new(&cases).expect(&[], 1, &lines.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn a_failure_says_what_kept_the_policy_from_matching() {
    let parts =
        ["expected the outcome mutated, got not-matched", "tests/t.yaml:7:", "has-data is false", "no resource rule"];
    Project::new(&case("a", &config_map("null"), "outcome: mutated")).expect(&[], 1, &parts);
}

#[test]
fn every_kind_of_expectation_can_pass_and_fail() {
    let denied =
        |expect: &str| case("a", &format!("{SECRET}, user: {{username: dev}}"), &format!("outcome: denied, {expect}"));
    let asserting = |assertion: &str| marked(&format!("assert: [{{{assertion}}}]"));
    for (right, wrong, fault) in [
        (asserting("path: $.data.mark, equals: x"), asserting("path: $.data.mark, equals: z"), "gives \"x\""),
        (asserting("path: $.data.*, equals: [x, once]"), asserting("path: $.data.*, equals: [x]"), "once"),
        (asserting("path: $.data, exists: true"), asserting("path: $.dat, equals: null"), "matches nothing"),
        (asserting("path: $.spec, exists: false"), asserting("path: $.data, exists: false"), "gives {"),
        (asserting("expression: oldObject == null"), asserting("expression: size(object.data) == 1"), "is false"),
        (asserting("expression: object.data.mark == 'x'"), asserting("expression: object.no == 1"), "no such key"),
        (denied("message: admins only"), denied("message: owners only"), "no message holds"),
        (denied("warnings: []"), denied("warnings: [admins]"), "no warning holds"),
        (denied("auditAnnotations: {owner/who: dev}"), denied("auditAnnotations: {owner/who: ops}"), "is \"dev\""),
    ] {
        let project = Project::new(&(right + &wrong.replacen("name: ", "name: wrong ", 1)));
        project.expect(&[], 1, &["FAIL t/wrong", fault, "1 passed, 1 failed"]);
    }
}

#[test]
fn a_warning_must_be_listed_once_any_is() {
    let warned = |name, expect| case(name, &format!("{SECRET}, user: dev"), expect);
    let project = Project::new(
        &(warned("a", "outcome: unchanged, warnings: [admins]") + &warned("b", "outcome: unchanged, warnings: []")),
    );
    project.write("policy.yaml", &POLICIES.replace("[Deny]", "[Warn]"));
    project.expect(&[], 1, &["ok   t/a", "a warning was not expected"]);
}

#[test]
fn a_mutation_that_is_not_idempotent_fails_unless_allowed() {
    let growing = |expect| Project::new(&case("a", &config_map("{mode: grow}"), expect));
    growing("outcome: mutated").expect(&[], 1, &["not idempotent", "mutations[0] of the policy mark", "+  mark: xx"]);
    growing("outcome: mutated, idempotent: false").expect(&[], 0, &[]);
}

#[test]
fn snapshots_are_written_only_on_request_and_compared_as_objects() {
    let project = Project::new(&marked("snapshot: out/c.yaml"));
    project.expect(&[], 1, &["the snapshot is missing"]);
    project.expect(&["--update"], 0, &["wrote tests/out/c.yaml"]);
    let commented = format!("# kept\r\n{}", project.read("tests/out/c.yaml").replace('\n', "\r\n"));
    project.write("tests/out/c.yaml", &commented);
    project.expect(&["--update"], 0, &[]);
    assert_eq!(project.read("tests/out/c.yaml"), commented);
    project.write("tests/out/c.yaml", &commented.replace("mark: x", "mark: z"));
    project.expect(&[], 1, &["-  mark: z", "+  mark: x"]);
    project.write("tests/out/c.yaml", "<<<<<<< ours\na: 1\n=======\n");
    project.expect(&[], 1, &["merge conflict"]);
    project.expect(&["--update"], 0, &["wrote tests/out/c.yaml"]);
}

#[test]
fn update_overwrites_no_input_and_no_shared_snapshot() {
    let manifest = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {mode: once}}";
    let project = Project::new(&case("a", "object: c.yaml", "outcome: mutated, snapshot: c.yaml"));
    project.write("tests/c.yaml", manifest);
    project.expect(&["--update"], 1, &["will not overwrite"]);
    assert_eq!(project.read("tests/c.yaml"), manifest);

    let other = case("b", &config_map("{mode: other}"), "outcome: mutated, snapshot: s.yaml");
    Project::new(&(marked("snapshot: s.yaml") + &other)).expect(&["--update"], 1, &["FAIL t/b", "will not overwrite"]);
}

#[test]
fn a_test_that_cannot_be_loaded_is_an_error_at_its_line() {
    for (cases, cause) in [
        (marked("asert: []"), "did you mean `assert`?"),
        (marked("assert: [], assert: []"), "appears twice"),
        (marked("assert: [{path: .data, exists: true}]"), "starts with `$`"),
        (marked("assert: [{path: $.data}]"), "either `equals` or `exists`"),
        (marked("assert: [{expression: 1 +}]"), "Syntax error"),
        (marked("assert: [{expression: ! true}]"), "may not start with `!`"),
        (case("a", "object: gone.yaml", "outcome: mutated"), "cannot read"),
        (case("a", "object: ../policy.yaml", "outcome: mutated"), "expected one object, found 4"),
        (case("a", SECRET, "outcome: allow"), "Unsupported value"),
        (case("a", &format!("{SECRET}, groups: [a]"), "outcome: denied"), "user: Required value"),
        (
            "  - {name: a, access: {user: a, verb: list, resource: pods, labelSelector: '('}, expect: {outcome: deny}}"
                .into(),
            "error",
        ),
    ] {
        Project::new(&cases).expect(&[], 2, &[cause, "tests/t.yaml:7:"]);
    }
}

#[test]
fn a_case_that_cannot_be_loaded_leaves_the_others_their_results() {
    let misspelt = case("a", "object: {apiVersion: v1, kind: Pdo}", "outcome: not-matched");
    Project::new(&(misspelt + &marked(""))).expect(&[], 2, &["did you mean Pod", "ok   t/marks"]);
}

#[test]
fn a_broken_file_among_tests_is_an_error_unless_it_is_a_template() {
    let project = Project::new(&marked(""));
    project.write("tests/connection.yaml", "name: {{ .Release.Name }}");
    project.expect(&[], 0, &[]);
    project.write("tests/connection.yaml", "name: [");
    project.expect(&[], 2, &["tests/connection.yaml:"]);
}

#[test]
fn access_cases_are_asked_as_can_i_asks_and_say_why_nothing_matched() {
    let policy = "{apiVersion: celadon.dev/v1alpha1, kind: SelectorPolicy, metadata: {name: own}, spec: {
        mode: Restrict, subjects: [{kind: Group, name: devs}], excludeSubjects: [{kind: User, name: boss}],
        rules: [{apiGroups: [apps], resources: [deployments], verbs: [list]}], labelSelector: [{key: a, values: [b]}]}}";
    for (access, status, said) in [
        ("user: dev, groups: [devs], verb: list, resource: deploy", 0, "ok"),
        ("user: dev, groups: [devs], verb: list, resource: deployments, apiGroup: apps", 0, "ok"),
        ("user: dev, verb: list, resource: deployments", 1, "no subject is \"dev\""),
        ("user: boss, groups: [devs], verb: list, resource: deployments", 1, "in excludeSubjects"),
        ("user: dev, groups: [devs, system:masters], verb: list, resource: deployments", 1, "asks no authorizer"),
        ("user: dev, groups: [devs], verb: list, resource: pods, namespace: a", 1, "list of pods in the namespace a"),
        ("user: dev, groups: [devs], verb: lst, resource: deployments", 1, "did you mean `list`?"),
        ("user: dev, groups: [devs], verb: list, resource: deploymnts", 1, "not a known resource"),
    ] {
        let project = Project::new(&format!("  - {{name: a, access: {{{access}}}, expect: {{outcome: deny}}}}"));
        project.write("policy.yaml", policy);
        project.expect(&[], status, &[said]);
    }
}

#[test]
fn a_condition_that_is_false_only_on_an_idle_second_pass_is_not_covered() {
    let project = Project::new(&marked(""));
    let guarded = POLICIES.replace("has(object.data)", "size(object.data) == 1");
    project.write("policy.yaml", &guarded);
    project.expect(&["--coverage"], 0, &["has-data is never false"]);
    project.write("policy.yaml", &guarded.replace("Never", "IfNeeded"));
    project.expect(&["--lcov=lcov.info"], 0, &[]);
    assert!(project.read("lcov.info").contains("BRDA:10,0,0,1\nBRDA:10,0,1,1\n"));
}

#[test]
fn running_nothing_is_a_failure() {
    let project = Project::new(&(marked("") + &case("broken", SECRET, "outcome: denied")));
    project.write("template.yaml", "name: {{ .Values.name }}");
    project.expect(&["--filter", "t/marks"], 0, &["1 passed, 0 failed"]);
    project.expect(&["--filter", "absent"], 1, &["no case matches"]);
    project.write("tests/t.yaml", &project.read("tests/t.yaml").replace("PolicyTest", "PolicyTests"));
    project.expect(&[], 2, &["did you mean `PolicyTest`?"]);
    project.write("tests/t.yaml", "");
    project.expect(&[], 1, &["no PolicyTest was found"]);
}

#[test]
fn default_plugins_come_from_the_flag_unless_a_case_says() {
    let pod = "object: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, image: a}]}}";
    let with = case("with", pod, "outcome: not-matched, assert: [{path: $.spec.serviceAccountName, equals: default}]");
    let without = with.replace("name: with,", "name: without, defaultPlugins: false,");
    Project::new(&(with + &without)).expect(&["--default-plugins"], 1, &["ok   t/with\n", "FAIL t/without"]);
}

#[test]
fn coverage_names_what_no_case_reached_on_the_lines_of_the_yaml() {
    let project = Project::new(&marked(""));
    project
        .write("untested.yaml", "{apiVersion: celadon.dev/v1alpha1, kind: AnonymousPolicy, metadata: {name: closed}}");
    let gaps = ["has-data is never false", "policy.yaml:26:18: no case matches", "untested.yaml:1:", "40.0%"];
    project.expect(&["--fail-under=41", "--lcov=out/lcov.info"], 1, &gaps);
    project.expect(&["--fail-under=40"], 0, &[]);
    let lcov = project.read("out/lcov.info");
    for line in ["SF:policy.yaml", "FN:3,mark", "FNDA:1,mark", "FNDA:0,owner", "DA:10,1", "DA:16,0", "DA:17,1", "BRF:6"]
    {
        assert!(lcov.lines().any(|own| own == line), "no {line} in:\n{lcov}");
    }
}

#[test]
fn junit_survives_any_name() {
    let name = r#""<a href=\"x\">&amp; ']]>' \0\e[31m\n\uffff é""#;
    let project = Project::new(&(marked("") + &case(name, SECRET, &format!("outcome: unchanged, message: {name}"))));
    project.write("tests/u.yaml", "apiVersion: celadon.dev/v1alpha1\nkind: PolicyTest\nmetadata: {name: '<u>'}");
    project.expect(&["--junit", "junit.xml"], 2, &[]);
    let xml = project.read("junit.xml");
    let report = roxmltree::Document::parse(&xml).unwrap();
    let cases = report.descendants().filter(|node| node.has_tag_name("testcase")).map(|case| {
        let status = case.first_element_child().map_or("", |child| child.tag_name().name());
        (case.attribute("classname").unwrap(), case.attribute("name").unwrap(), status)
    });
    let shown = r#"<a href="x">&amp; ']]>' \u{0}\u{1b}[31m\n\u{ffff} é"#;
    assert_eq!(cases.collect::<Vec<_>>(), [("t", "marks", ""), ("t", shown, "failure"), ("<u>", "load", "error")]);
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run(celadon().args(["completions", shell])).success().contains("fail-under"), "{shell}");
    }
}
