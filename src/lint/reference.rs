//! The rules' own descriptions, as `--explain` prints them and as `docs/lint-rules.md` holds them.

use super::Rule;

/// One rule's entry, in Markdown.
pub fn explain(rule: &Rule) -> String {
    let Rule { name, what, why, fix, .. } = rule;
    let (example, corrected) = (rule.example.trim(), rule.corrected.trim());
    let what = wrap(&format!("Level: {}. {what}", level(rule)));
    let (why, fix) = (wrap(&format!("Why it matters: {why}.")), wrap(&format!("To fix it, {fix}:")));
    format!("## {name}\n\n{what}\n\n{why}\n\n```yaml\n{example}\n```\n\n{fix}\n\n```yaml\n{corrected}\n```\n")
}

fn level(rule: &Rule) -> String {
    format!("{}{}", rule.level.name(), if rule.is_pedantic() { ", with `--pedantic`" } else { "" })
}

fn wrap(paragraph: &str) -> String {
    const WIDTH: usize = 100;
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::RULES;

    const INTRODUCTION: &str = "# Lint rules

<!-- Generated from src/lint/rules: UPDATE_DOCS=1 cargo test --lib lint::reference -->

`celadon lint --explain RULE` prints one entry of this page, and [Lint](lint.md) describes the command. An example without
a `kind` is part of the `spec` of a bound policy, which matches CREATE of Pods unless it says otherwise.

| Rule | Level | Fires on |
|---|---|---|
";

    #[test]
    fn the_reference_is_current() {
        let row = |rule: &&Rule| format!("| [{0}](#{0}) | {1} | {2} |\n", rule.name, level(rule), rule.summary());
        let entries: Vec<_> = RULES.iter().map(|rule| explain(rule)).collect();
        let page = format!("{INTRODUCTION}{}\n{}", RULES.iter().map(row).collect::<String>(), entries.join("\n"));
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/lint-rules.md");
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == page, "run this test again with UPDATE_DOCS=1");
    }
}
