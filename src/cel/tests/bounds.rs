//! Expressions that cost little and would take any amount of time or memory.

use crate::cel::{Environment, Evaluation, Failure, Inputs, Limits, POLICY_BUDGET, Program};
use crate::document::value::Arena;

/// Runs `body` with `x` bound to `seed`, after `step` has been applied to it some number of times.
fn grown(seed: &str, step: &str, times: usize, body: &str) -> String {
    format!("[{seed}].all(x, {}{body}{})", format!("[{step}].all(x, ").repeat(times), ")".repeat(times))
}

/// Runs `body` with `x` bound to 100,000 copies of a text.
fn on_long_text(text: &str, body: &str) -> String {
    format!("['a'{}.replace('a', r'{text}')].all(x, {body})", ".replace('a', 'aaaaaaaaaa')".repeat(5))
}

#[track_caller]
fn assert_passes_limit(limit: &str, source: &str) {
    let program = Program::compile(&format!("{source} || true"), &Environment::default(), &[]).unwrap();
    let arena = Arena::new();
    match Evaluation::new(&arena, Inputs::default(), POLICY_BUDGET, Limits::NONE).holds(&program) {
        Err(Failure::Runtime { cause, .. }) => {
            assert_eq!(cause, format!("operation cancelled: {limit} limit exceeded"))
        }
        other => panic!("{source:.200} gave {other:?}"),
    }
    assert!(arena.allocated_bytes() < 512 << 20);
}

#[test]
fn growing_values_run_out_of_memory() {
    for seed in ["dyn('a')", "dyn(b'a')", "dyn([1])"] {
        assert_passes_limit("memory", &grown(seed, "dyn(x + x)", 40, "size(x) > 0"));
    }
    assert_passes_limit("memory", &on_long_text("a", "x.replace('a', x) != ''"));
}

#[test]
fn a_call_is_priced_before_it_runs() {
    assert_passes_limit("actual cost", "size(lists.range(9000000)) > 0");
    assert_passes_limit("actual cost", &on_long_text("a", "lists.range(200).map(i, '').join(x) != ''"));
}

#[test]
fn a_pattern_is_measured_before_it_is_compiled() {
    assert_passes_limit("work", &format!("'a'.matches('{}')", ".{1000}".repeat(1000)));
    assert_passes_limit("work", &format!("'a'.matches(r'{}')", r"\pL{1000}".repeat(10)));
    for wide in [r"[\0-\x{10ffff}]", r"[a\W]", r"[a[:^digit:]]", r"\p{Any}"] {
        assert_passes_limit("work", &format!("'a'.matches(r'(?i){}')", wide.repeat(200)));
    }
    assert_passes_limit("work", &on_long_text(r"\pL", "matches('a', x)"));
}

#[test]
fn a_search_is_measured_before_it_runs() {
    assert_passes_limit("work", &on_long_text(&"01".repeat(20), "matches(x, '1[01]{999}a')"));
}
