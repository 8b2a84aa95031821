//! Label and field selectors as kubectl's flags spell them, read into what an authorizer is told.
//!
//! Follows `staging/src/k8s.io/apimachinery/pkg/labels/selector.go` and
//! `staging/src/k8s.io/apimachinery/pkg/fields/selector.go` in Kubernetes v1.34.

use super::Requirement;
use crate::document::value::names::{is_label_value, is_qualified_name};
use crate::document::value::selector::Operator;
use crate::document::value::{Arena, ArenaVec};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SelectorError(String);

type Parsed<T> = Result<T, SelectorError>;

/// Reads `-l`. As in the API server, `>` and `<` are checked and then dropped, which only widens the question.
pub fn parse_label_selector<'a>(arena: &'a Arena, text: &'a str) -> Parsed<&'a [Requirement<'a>]> {
    let mut tokens = Tokens(text);
    let mut requirements = ArenaVec::new_in(arena);
    let mut more = !tokens.peek().is_empty();
    while more {
        requirements.extend(label_requirement(arena, &mut tokens)?);
        more = match tokens.next() {
            "," => true,
            "" => false,
            found => return Err(unexpected(found, "`,` or the end")),
        };
    }
    requirements.sort_by_key(|requirement| requirement.key);
    Ok(requirements.into_bump_slice())
}

fn label_requirement<'a>(arena: &'a Arena, tokens: &mut Tokens<'a>) -> Parsed<Option<Requirement<'a>>> {
    let negated = tokens.eat("!");
    let key = tokens.next();
    if !is_qualified_name(key) {
        return Err(unexpected(key, "a label key"));
    }
    if negated || matches!(tokens.peek(), "" | ",") {
        let operator = if negated { Operator::DoesNotExist } else { Operator::Exists };
        return Ok(Some(Requirement { key, operator, values: &[] }));
    }
    let (operator, values): (_, &[_]) = match tokens.next() {
        "=" | "==" => (Operator::In, arena.alloc([tokens.value()?])),
        "!=" => (Operator::NotIn, arena.alloc([tokens.value()?])),
        "in" => (Operator::In, tokens.values(arena)?),
        "notin" => (Operator::NotIn, tokens.values(arena)?),
        ">" | "<" => {
            let bound = tokens.value()?;
            return bound.parse::<i64>().map(|_| None).map_err(|_| unexpected(bound, "an integer"));
        }
        found => return Err(unexpected(found, "one of =, ==, !=, in, notin, > and <")),
    };
    Ok(Some(Requirement { key, operator, values }))
}

fn unexpected(found: &str, expected: &str) -> SelectorError {
    let found = if found.is_empty() { "nothing".to_owned() } else { format!("{found:?}") };
    SelectorError(format!("expected {expected}, found {found}"))
}

/// What is left of a label selector. At its end, every token is empty.
#[derive(Clone, Copy)]
struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];
    const SYMBOLS: [char; 7] = ['=', '!', '(', ')', ',', '>', '<'];

    fn next(&mut self) -> &'a str {
        let text = self.0.trim_start_matches(Self::SPACES);
        let length = match text.find(|c| Self::SPACES.contains(&c) || Self::SYMBOLS.contains(&c)) {
            Some(0) if text.starts_with("==") || text.starts_with("!=") => 2,
            Some(0) => 1,
            word => word.unwrap_or(text.len()),
        };
        let (token, rest) = text.split_at(length);
        self.0 = rest;
        token
    }

    fn peek(mut self) -> &'a str {
        self.next()
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.next() == token
    }

    /// A label value, which may be empty.
    fn value(&mut self) -> Parsed<&'a str> {
        let value = if matches!(self.peek(), "," | ")") { "" } else { self.next() };
        if is_label_value(value) { Ok(value) } else { Err(unexpected(value, "a label value")) }
    }

    fn values(&mut self, arena: &'a Arena) -> Parsed<&'a [&'a str]> {
        if !self.eat("(") {
            return Err(unexpected(self.peek(), "`(`"));
        }
        let mut values = bumpalo::vec![in arena; self.value()?];
        while !self.eat(")") {
            if !self.eat(",") {
                return Err(unexpected(self.peek(), "`,` or `)`"));
            }
            values.push(self.value()?);
        }
        values.sort_unstable();
        values.dedup();
        Ok(values.into_bump_slice())
    }
}

/// Reads `--field-selector`. Spaces count, and a value escapes `\`, `,` and `=` with a backslash.
pub fn parse_field_selector<'a>(arena: &'a Arena, text: &'a str) -> Parsed<&'a [Requirement<'a>]> {
    let mut escaped = false;
    let ends_term = |c| {
        let ends = c == ',' && !escaped;
        escaped = c == '\\' && !escaped;
        ends
    };
    let mut terms: Vec<_> = text.split(ends_term).filter(|term| !term.is_empty()).collect();
    terms.sort_unstable();
    let mut requirements = ArenaVec::with_capacity_in(terms.len(), arena);
    for term in terms {
        let (key, value) = term.split_once('=').ok_or_else(|| unexpected(term, "field=value or field!=value"))?;
        let (key, operator, value) = match key.strip_suffix('!') {
            Some(key) => (key, Operator::NotIn, value),
            None => (key, Operator::In, value.strip_prefix('=').unwrap_or(value)),
        };
        let value = &*arena.alloc_str(&unescape_field_value(value)?);
        if !key.is_empty() || !value.is_empty() {
            requirements.push(Requirement { key, operator, values: arena.alloc([value]) });
        }
    }
    Ok(requirements.into_bump_slice())
}

/// The API server treats a list or watch of one name as a request for that name, which RBAC can allow.
pub fn selected_name<'a>(verb: &str, field_selector: &[Requirement<'a>]) -> Option<&'a str> {
    let selected = field_selector.iter().find(|term| term.key == "metadata.name" && term.operator == Operator::In);
    selected.and_then(|term| term.values.first().copied()).filter(|_| matches!(verb, "list" | "watch"))
}

const ESCAPED_IN_FIELDS: [char; 3] = ['\\', ',', '='];

pub fn escape_field_value(value: &str) -> String {
    value.chars().flat_map(|c| ESCAPED_IN_FIELDS.contains(&c).then_some('\\').into_iter().chain([c])).collect()
}

fn unescape_field_value(value: &str) -> Parsed<String> {
    let mut characters = value.chars();
    let unescaped = std::iter::from_fn(|| match characters.next()? {
        '\\' => Some(characters.next().filter(|next| ESCAPED_IN_FIELDS.contains(next))),
        other => Some(Some(other).filter(|other| !ESCAPED_IN_FIELDS.contains(other))),
    });
    unescaped.collect::<Option<_>>().ok_or_else(|| unexpected(value, r"a value with \\, \, and \= as its only escapes"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::value::testing::seeded;

    fn shown(requirements: Parsed<&[Requirement<'_>]>) -> Option<String> {
        let show = |r: &Requirement<'_>| format!("{} {:?} [{}]", r.key, r.operator, r.values.join("|"));
        Some(requirements.ok()?.iter().map(show).collect::<Vec<_>>().join("; "))
    }

    #[test]
    fn labels() {
        let arena = Arena::new();
        for (text, want) in [
            (" ", ""),
            ("team = a, app==web", "app In [web]; team In [a]"),
            ("a!=,b=", "a NotIn []; b In []"),
            ("a,!example.com/b", "a Exists []; example.com/b DoesNotExist []"),
            ("a in (y,x,y),b notin(x,)", "a In [x|y]; b NotIn [|x]"),
            ("in in (notin)", "in In [notin]"),
            ("rank>1,a", "a Exists []"),
        ] {
            assert_eq!(shown(parse_label_selector(&arena, text)).as_deref(), Some(want), "{text}");
        }
        for text in ["a,", ",a", "a b", "a=b c", "a===b", "!a=b", "a in b", "a in (b", "a=)", "a>b", "a=b;c=d", "é"] {
            assert!(parse_label_selector(&arena, text).is_err(), "{text}");
        }
    }

    #[test]
    fn fields() {
        let arena = Arena::new();
        for (text, want) in
            [(",,", ""), ("b==2,a!=1", "a NotIn [1]; b In [2]"), (r"a=x\,y\=z\\,b= ", r"a In [x,y=z\]; b In [ ]")]
        {
            assert_eq!(shown(parse_field_selector(&arena, text)).as_deref(), Some(want), "{text}");
        }
        for text in ["a", "a in (b)", "a=b=c", "a!==b", r"a=\b", r"a=b\"] {
            assert!(parse_field_selector(&arena, text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn an_escaped_field_value_reads_back(value in r"[a,=!\\ é]{0,6}") {
            let (arena, text) = (Arena::new(), format!("key={}", escape_field_value(&value)));
            prop_assert_eq!(shown(parse_field_selector(&arena, &text)), Some(format!("key In [{value}]")));
        }
    }
}
