//! The kubectl flags that would satisfy a set of requirements.

use std::fmt::Write;

use super::selection::{Admitted, Selection, Strings};
use crate::document::value::names::is_label_value;
use crate::kubernetes::rbac::escape_field_value;

/// The most values that a hint lists. A selector with only some of the permitted values is permitted too.
const LISTED: usize = 16;

/// Such as `-l team=a --field-selector spec.nodeName=one`; none if no selector that finds anything would do.
pub fn flags(labels: Selection<'_>, fields: Selection<'_>) -> Option<String> {
    let mut flags = String::with_capacity(64);
    append_flag(&mut flags, "-l", labels, label_term)?;
    append_flag(&mut flags, "--field-selector", fields, field_term)?;
    for field in fields.0 {
        // A field selector has no `in`, so the other choices follow in words.
        if let Strings::Only([_, others @ ..]) = field.strings
            && !others.is_empty()
        {
            let others: Vec<_> = others.iter().take(LISTED).map(|value| format!("{value:?}")).collect();
            write!(flags, " ({} may also be {})", field.key, others.join(" or ")).ok()?;
        }
    }
    Some(flags)
}

fn append_flag(
    flags: &mut String,
    flag: &str,
    selection: Selection<'_>,
    term: fn(&Admitted<'_>) -> Option<String>,
) -> Option<()> {
    if !selection.0.is_empty() {
        let selector = selection.0.iter().map(term).collect::<Option<Vec<_>>>()?.join(",");
        flags.extend([if flags.is_empty() { "" } else { " " }, flag, " ", &shell_word(selector)]);
    }
    Some(())
}

/// A computed value need not be a valid label value, and then no selector can name it.
fn label_term(&Admitted { key, strings, absence }: &Admitted<'_>) -> Option<String> {
    let term = |one, many, values: &[&str]| match values {
        [] => None,
        [value] => Some([key, one, value].concat()),
        _ => Some(format!("{key} {many} ({})", values.join(","))),
    };
    let present = match strings {
        Strings::Only(values) => {
            term("=", "in", &values.iter().copied().filter(|v| is_label_value(v)).take(LISTED).collect::<Vec<_>>())
        }
        Strings::AllBut([]) => Some(key.to_owned()),
        Strings::AllBut(values) if values.iter().all(|value| is_label_value(value)) => {
            term("!=", "notin", values).map(|term| if absence { term } else { format!("{key},{term}") })
        }
        Strings::AllBut(_) => None,
    };
    present.or_else(|| absence.then(|| format!("!{key}")))
}

fn field_term(&Admitted { key, strings, .. }: &Admitted<'_>) -> Option<String> {
    let term = |operator, value: &&str| [key, operator, &escape_field_value(value)].concat();
    match strings {
        Strings::Only(values) => values.first().map(|value| term("=", value)),
        Strings::AllBut(values) => Some(values.iter().map(|value| term("!=", value)).collect::<Vec<_>>().join(",")),
    }
}

/// Users paste the hint into a shell, where it must stay one word. Shells leave `!=` alone.
fn shell_word(text: String) -> String {
    let is_plain = |part: &str| part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./=,:@".contains(&byte));
    if text.split("!=").all(is_plain) { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::value::Arena;
    use crate::document::value::selector::Operator;
    use crate::document::value::testing::seeded;
    use crate::engine::authorization::testing::{any_selector, borrow_selector};
    use crate::kubernetes::rbac::{Requirement, parse_field_selector, parse_label_selector};

    #[test]
    fn requirements_on_one_key_are_merged_and_quoted() {
        let arena = Arena::new();
        let hint = |labels, fields| {
            let labels = Selection::new(&arena, parse_label_selector(&arena, labels).unwrap());
            flags(labels, Selection::new(&arena, parse_field_selector(&arena, fields).unwrap()))
        };
        assert_eq!(hint("t in (a,b),t!=b", "n=one").unwrap(), "-l t=a --field-selector n=one");
        assert_eq!(hint("t!=b,t,u in (a,b),!v", "").unwrap(), "-l 't,t!=b,u in (a,b),!v'");
        assert_eq!(hint("", r"n=it's $(x)\,").unwrap(), r"--field-selector 'n=it'\''s $(x)\,'");
        assert_eq!(hint("t=a,t=b", ""), None);
    }

    #[test]
    fn a_field_offers_its_other_values_and_a_label_only_valid_ones() {
        let arena = Arena::new();
        let one_of = Selection::new(&arena, &[Requirement { key: "k", operator: Operator::In, values: &["a", "b@c"] }]);
        assert_eq!(flags(Selection(&[]), one_of).unwrap(), r#"--field-selector k=a (k may also be "b@c")"#);
        assert_eq!(flags(one_of, Selection(&[])).unwrap(), "-l k=a");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn following_a_hint_satisfies_the_requirements(wanted in any_selector(1..4)) {
            let arena = Arena::new();
            let wanted = Selection::new(&arena, borrow_selector(&arena, &wanted));
            match flags(wanted, Selection(&[])) {
                Some(hint) => {
                    let followed = parse_label_selector(&arena, hint["-l ".len()..].trim_matches('\'')).unwrap();
                    prop_assert!(Selection::new(&arena, followed).implies(wanted), "{hint}");
                }
                None => prop_assert!(wanted.0.iter().any(|key| !key.absence && matches!(key.strings, Strings::Only([])))),
            }
        }
    }
}
