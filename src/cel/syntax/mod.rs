//! From text to a syntax tree. Only this module knows the `cel` crate, whose parser it uses.
//!
//! Limits and messages follow `vendor/github.com/google/cel-go/parser/parser.go` in Kubernetes v1.34.

pub mod ast;
mod lower;
mod macros;
mod tokens;

use ast::Ast;
use tokens::Tokens;

use super::issue::{CompileError, Issue, IssueKind};

/// No identifier may be one of these.
pub const RESERVED_WORDS: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

const MAX_CODE_POINTS: usize = 100_000;
const MAX_DEPTH: u16 = 250;
const TOO_NESTED: &str = "expression recursion limit exceeded: 250";
const TOO_LONG_A_CHAIN: &str = "max recursion depth exceeded";

/// The parser recurses without looking at the stack, and this is enough for it at the limits.
const PARSER_STACK_BYTES: usize = 24 << 20;

pub fn parse(source: &str) -> Result<Ast, CompileError> {
    let refuse = |issues| CompileError::from_issues(source, issues);
    let size = source.chars().count();
    if size > MAX_CODE_POINTS {
        let message = format!("expression code point size exceeds limit: size: {size}, limit {MAX_CODE_POINTS}");
        return Err(refuse(vec![beyond_limit(source, &message)]));
    }
    let tokens = Tokens::new(source);
    if tokens.deepest() >= usize::from(MAX_DEPTH) {
        return Err(refuse(vec![beyond_limit(source, TOO_NESTED)]));
    }
    stacker::maybe_grow(PARSER_STACK_BYTES, PARSER_STACK_BYTES, || {
        let parser = ::cel::Env::default().parser().enable_optional_syntax(true).max_recursion_depth(MAX_DEPTH);
        match parser.enable_ident_escape_syntax(true).parse_with_source_info(source) {
            Ok((root, offsets)) => lower::lower(source, &tokens, &offsets, root).map_err(refuse),
            Err(failure) => Err(refuse(reword_all(source, &tokens, &failure.errors))),
        }
    })
}

fn beyond_limit(source: &str, message: &str) -> Issue {
    Issue::unplaced(IssueKind::Limit, 0..source.len(), message)
}

fn reword_all(source: &str, tokens: &Tokens<'_>, errors: &[::cel::ParseError]) -> Vec<Issue> {
    if let Some(error) = errors.iter().find(|error| error.msg.contains("Recursion limit")) {
        let is_chain = error.msg.starts_with("Recursion limit");
        return vec![beyond_limit(source, if is_chain { TOO_LONG_A_CHAIN } else { TOO_NESTED })];
    }
    // After a syntax error the parser also complains about the half-built nodes, in its own terms.
    let is_internal = |text: &str| ["No `", "Incomplete ", "Unknown `", "UNKNOWN"].iter().any(|p| text.starts_with(p));
    let only_internal = errors.iter().all(|error| is_internal(&error.msg));
    let lines: Vec<usize> = [0].into_iter().chain(source.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
    let shown = errors.iter().filter(|error| only_internal || !is_internal(&error.msg));
    shown.take(200).map(|error| reword(source, tokens, &lines, error)).collect()
}

fn reword(source: &str, tokens: &Tokens<'_>, lines: &[usize], error: &::cel::ParseError) -> Issue {
    let from_one = |number: isize| usize::try_from(number).unwrap_or_default().saturating_sub(1);
    let line = lines.get(from_one(error.pos.0)).copied().unwrap_or_default();
    let caret = source[line..].char_indices().nth(from_one(error.pos.1)).map_or(source.len(), |(at, _)| line + at);
    let keyword = error.msg.strip_prefix("Syntax error: no viable alternative at input '.");
    let message = match keyword {
        Some(word @ ("true'" | "false'" | "null'")) => {
            format!("Syntax error: mismatched input '{word} expecting IDENTIFIER")
        }
        _ if error.msg.starts_with("invalid string literal") => "invalid unicode code point".to_owned(),
        _ if error.msg.starts_with("invalid bytes literal") => "unable to unescape string".to_owned(),
        _ => without_operators(&error.msg).unwrap_or_else(|| error.msg.clone()),
    };
    // The API server points at a number's sign, and the parser next to it.
    let token = tokens.at(caret);
    let caret = match (tokens.text(token.wrapping_sub(1)), tokens.text(token)) {
        ("-", _) if matches!(message.as_str(), "invalid int literal" | "invalid double literal") => {
            tokens.range(token - 1).start
        }
        _ => caret,
    };
    let end = tokens.range(tokens.at(caret)).end.max(caret);
    Issue { kind: IssueKind::Syntax, range: caret..end, caret: Some(caret), message }
}

/// After a whole operand the parser also lists each operator as expected, and the API server does not.
fn without_operators(message: &str) -> Option<String> {
    const OPERATORS: [&str; 17] =
        ["==", "!=", "in", "<", "<=", ">=", ">", "&&", "||", "[", ".", "-", "?", "+", "*", "/", "%"];
    let (complaint, expected) =
        message.rsplit_once(" expecting {").filter(|(_, expected)| expected.contains("'&&'"))?;
    let expected = expected.strip_suffix('}')?.split(", ");
    let others: Vec<&str> = expected.filter(|token| !OPERATORS.contains(&token.trim_matches('\''))).collect();
    Some(match others.as_slice() {
        [only] => format!("{complaint} expecting {only}"),
        _ => format!("{complaint} expecting {{{}}}", others.join(", ")),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::value::testing::seeded;

    fn pieces(source: &str) -> Vec<&str> {
        parse(source).unwrap().root.descendants().map(|node| &source[node.range.clone()]).collect()
    }

    #[test]
    fn every_node_knows_its_bytes() {
        assert_eq!(pieces("('é)' + b).f(-1.5)")[..5], ["('é)' + b).f(-1.5)", "'é)' + b", "'é)'", "b", "-1.5"]);
        assert_eq!(pieces("A.b{?c: d.?e[?0], }"), ["A.b{?c: d.?e[?0], }", "d.?e[?0]", "d.?e", "d", "0"]);
        assert_eq!(pieces("!has(a.b) // (\n|| (c)"), ["!has(a.b) // (\n|| (c)", "!has(a.b)", "has(a.b)", "a", "c"]);
        assert_eq!(pieces(r"l.all(x, r'\' in {x: 1})")[2..], [r"r'\' in {x: 1}", r"r'\'", "{x: 1}", "x", "1"]);
    }

    #[test]
    fn an_error_far_along_a_line_is_reported() {
        let source = format!("'{}' = 1", "a".repeat(70_000));
        assert_eq!(parse(&source).unwrap_err().issues()[0].caret, Some(70_003));
    }

    #[test]
    fn what_is_too_long_or_deep_is_refused() {
        let chains = ["1 + ", "a.", "a ? b : ", "(", "-(", "a[", "{1: "].map(|link| link.repeat(12_000) + "a");
        for source in chains.into_iter().chain([format!("'{}'", "é".repeat(MAX_CODE_POINTS))]) {
            assert_eq!(parse(&source).unwrap_err().issues()[0].kind, IssueKind::Limit, "{:.20}", source);
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn ranges_stay_inside_any_text(source in r#"([ab1é'"`\\\n.,:?!+(){}\[\] -]|has|all|&&){0,12}"#) {
            match parse(&source) {
                Ok(ast) => prop_assert!(ast.root.descendants().all(|node| source.get(node.range.clone()).is_some())),
                Err(error) => prop_assert!(error.issues().iter().all(|it| source.get(it.range.clone()).is_some())),
            }
        }
    }
}
