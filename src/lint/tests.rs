//! What holds for all the rules together.

use proptest::prelude::*;

use super::testing::{all_findings, expand, findings, findings_with, fixed, policy, shown};
use super::{Options, RULES, Rule};
use crate::cel::{Evaluation, Inputs, Limits, POLICY_BUDGET, Purpose, Scope};
use crate::document::diagnostic::Safety;
use crate::document::value::Arena;
use crate::document::value::testing::{parse, seeded};

fn rules_in(yaml: &str, options: &Options) -> Vec<&'static str> {
    findings_with(yaml, options).iter().map(|finding| finding.rule.unwrap()).collect()
}

#[test]
fn each_example_fires_and_its_correction_is_clean() {
    for rule in RULES {
        let before = all_findings(&expand(rule.example));
        let own = before.iter().find(|finding| finding.rule == Some(rule.name));
        assert_eq!(own.map(|finding| finding.severity), Some(rule.level), "{}: {}", rule.name, shown(&before));
        let after = findings(&expand(rule.corrected));
        assert!(after.is_empty(), "{}: {}", rule.name, shown(&after));
        assert!(all_findings(&expand(rule.corrected)).iter().all(|it| it.rule != Some(rule.name)), "{}", rule.name);
    }
}

#[test]
fn fixing_an_example_gives_its_correction() {
    let fixes = |boldest| {
        let fixed = RULES.iter().map(|rule| (rule, fixed(&expand(rule.example), boldest)));
        let changed = fixed.filter(|(rule, fixed)| *fixed != expand(rule.example));
        changed
            .inspect(|(rule, fixed)| assert_eq!(*fixed, expand(rule.corrected)))
            .map(|it| it.0.name)
            .collect::<Vec<_>>()
    };
    assert_eq!(fixes(Safety::Safe), ["type-mismatch", "version-skew", "patch-unescaped-key"]);
    assert!(fixes(Safety::Unsafe).len() >= 12);
}

#[test]
fn an_annotation_allows_a_rule_for_its_own_object() {
    let yaml = policy("check object.spec.hostPID == false --- check object.spec.hostIPC == false");
    let allowing = |names| {
        yaml.replacen("{name: p0}", &format!("{{name: p0, annotations: {{celadon.dev/lint-allow: '{names}'}}}}"), 1)
    };
    let options = Options::default();
    assert_eq!(rules_in(&allowing("cost-risk, unguarded-optional"), &options), ["unguarded-optional"]);
    assert_eq!(
        rules_in(&allowing("unguarded-optionl"), &options),
        ["invalid-policy", "unguarded-optional", "unguarded-optional"]
    );
}

#[test]
fn what_does_not_load_cannot_be_allowed() {
    let allowed = ["unguarded-optional", "cel-compile", "yaml-tag"].map(|name| Rule::named(name).unwrap()).into();
    let yaml =
        policy("check object.spec.hostPID == false --- check 1 +") + "\n---\n{apiVersion: v1, kind: Secret, type: ! a}";
    assert_eq!(rules_in(&yaml, &Options { allowed, ..Options::default() }), ["cel-compile", "yaml-tag"]);
}

#[test]
fn expressions_that_double_at_each_step_are_given_up_on() {
    let doubling = |first: &str, next: &str, last: &str| {
        let steps = (1..60).map(|n| format!("let v{n} = {} ; ", next.replace('@', &format!("variables.v{}", n - 1))));
        format!("let v0 = {first} ; {}{}", steps.collect::<String>(), last.replace('@', "variables.v59"))
    };
    let nested = (0..30).fold("true".to_owned(), |body, n| format!("[1, 2, 3].all(x{n}, {body})"));
    let crossed: Vec<_> = (0..40).map(|n| format!("(has(object.data.a{n}) && has(object.data.b{n}))")).collect();
    let apart =
        ["a", "b"].map(|key| (0..40).map(|n| format!("has(object.data.{key}{n})")).collect::<Vec<_>>().join(" || "));
    for hostile in [
        doubling("'ab'", "@ + @", "check @ == ''"),
        doubling("[object.spec]", "@ + @", "check size(@) == 0"),
        doubling(
            "dyn([1])",
            "dyn([@, @])",
            "on CREATE a.io:things ; patch [JSONPatch{op: 'add', path: '/spec', value: @}]",
        ),
        format!("check {nested}"),
        format!("on CREATE secrets ; if {} || {} ; check {}", apart[0], apart[1], crossed.join(" || ")),
    ] {
        let found = findings(&hostile);
        assert!(
            found.iter().any(|finding| finding.message.contains("too intricate")),
            "{hostile:.80}\n{}",
            shown(&found)
        );
    }
}

#[test]
fn long_chains_of_variables_do_not_overflow_the_stack() {
    let steps: String = (1..1_500).map(|n| format!("let v{n} = variables.v{} ; ", n - 1)).collect();
    let found = findings(&format!("let v0 = object.spec.hostname ; {steps}check variables.v1499 == ''"));
    assert_eq!(found.iter().map(|finding| finding.rule.unwrap()).collect::<Vec<_>>(), ["unguarded-optional"]);
}

/// Tests of the keys `a` and `b` of a ConfigMap, some of which fail when a key is absent.
fn any_test() -> impl Strategy<Value = String> {
    let leaves = [
        "has(object.data)",
        "has(object.data.@)",
        "'@' in object.data",
        "object.data.@ == 'x'",
        "object.?data.@.hasValue()",
        "object.?data.@.orValue('x') == 'x'",
        "object.?data.@.orValue('') != 'x'",
    ];
    let leaf = (prop::sample::select(leaves.to_vec()), "[ab]").prop_map(|(leaf, key)| leaf.replace('@', &key));
    leaf.prop_recursive(3, 10, 3, |inner| {
        let forms = vec!["!($0)", "($0 && $1)", "($0 || $1)", "($0 ? $1 : $2)", "[$0].all(x, x || $1)"];
        (prop::sample::select(forms), [inner.clone(), inner.clone(), inner]).prop_map(|(form, parts)| {
            parts.iter().enumerate().fold(form.to_owned(), |text, (at, part)| text.replace(&format!("${at}"), part))
        })
    })
}

/// Whether the real evaluator fails on any ConfigMap.
fn can_fail(test: &str) -> bool {
    let program = Scope::new(false, Default::default()).compile(Purpose::Validation, test).unwrap();
    let entry = |key: &str| [String::new(), format!(r#", "{key}": "x""#), format!(r#", "{key}": "y""#)];
    let with_data =
        entry("a").into_iter().flat_map(|a| entry("b").map(|b| format!(r#"{{"data": {{"c": ""{a}{b}}}}}"#)));
    with_data.chain(["{}".to_owned()]).any(|object| {
        let arena = Arena::new();
        let inputs = Inputs { object: parse(&arena, &object), ..Inputs::default() };
        Evaluation::new(&arena, inputs, POLICY_BUDGET, Limits::NONE).holds(&program).is_err()
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_read_is_reported_exactly_when_some_object_makes_the_evaluator_fail(test in any_test()) {
        let warns = findings(&format!("on CREATE configmaps ; check {test}")).iter().any(|it| it.rule != Some("decided-test"));
        prop_assert_eq!(warns, can_fail(&test));
    }
}
