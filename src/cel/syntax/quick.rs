//! Parses the everyday part of CEL, without the milliseconds that the full parser takes to warm up.
//!
//! It gives the very tree that the full parser would, or nothing. Errors, rare literals and deep nesting are all
//! left to that one.

use super::ast::{Ast, Expr, ExprKind, Item, Literal, Name, Operator};
use super::macros;
use super::tokens::Tokens;

/// Bounds on recursion and on the height of the tree, which together stay far from the API server's limits.
const MAX_NESTING: usize = 32;
const MAX_HEIGHT: usize = 100;

const KEYWORDS: [&str; 4] = ["false", "in", "null", "true"];
/// These may name a field, but not a variable or a function.
const RESERVED: [&str; 17] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "let",
    "loop",
    "namespace",
    "package",
    "return",
    "var",
    "void",
    "while",
];

/// From the loosest to the tightest. Of two symbols that start alike, the longer comes first.
const PRECEDENCE: [&[(&str, Operator)]; 3] = [
    &[
        ("==", Operator::Equal),
        ("!=", Operator::NotEqual),
        ("<=", Operator::LessEqual),
        ("<", Operator::Less),
        (">=", Operator::GreaterEqual),
        (">", Operator::Greater),
        ("in", Operator::In),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Modulo)],
];

pub fn parse(tokens: &Tokens<'_>) -> Option<Ast> {
    let mut parser = Parser { tokens, next: 0, nesting: 0, heights: Vec::new() };
    let root = parser.expression()?;
    parser.peek(0).is_empty().then_some(Ast { root, node_count: parser.heights.len() })
}

/// Places in the source are byte offsets.
struct Parser<'t> {
    tokens: &'t Tokens<'t>,
    /// The first token that has not been taken.
    next: usize,
    nesting: usize,
    /// By node id.
    heights: Vec<usize>,
}

impl<'t> Parser<'t> {
    fn peek(&self, ahead: usize) -> &'t str {
        self.tokens.text(self.next + ahead)
    }

    fn here(&self) -> usize {
        self.tokens.range(self.next).start
    }

    /// Takes a word, or punctuation of any length, and gives its place.
    #[inline(always)]
    fn take(&mut self, symbol: &str) -> Option<usize> {
        if self.tokens.first_byte(self.next) == symbol.bytes().next() { self.take_whole(symbol) } else { None }
    }

    fn take_whole(&mut self, symbol: &str) -> Option<usize> {
        let (place, length) = (self.here(), if self.peek(0) == symbol { 1 } else { symbol.len() });
        let is_there = self.tokens.joined(self.next..self.next + length) == symbol;
        is_there.then(|| self.next += length).map(|()| place)
    }

    fn name(&mut self) -> Option<Name> {
        let (text, range) = (self.peek(0), self.tokens.range(self.next));
        self.next += 1;
        is_name(text).then(|| Name { text: text.to_owned(), range })
    }

    /// Makes a node of all that was taken since `start`.
    fn node(&mut self, start: usize, caret: usize, kind: ExprKind) -> Option<Expr> {
        let expr = Expr { id: self.heights.len(), range: start..self.tokens.range(self.next - 1).end, caret, kind };
        let height = 1 + expr.children().iter().map(|child| self.heights[child.id]).max().unwrap_or_default();
        self.heights.push(height);
        let mut issues = Vec::new();
        Some(macros::recognise(expr, &mut issues)).filter(|_| issues.is_empty() && height <= MAX_HEIGHT)
    }

    fn expression(&mut self) -> Option<Expr> {
        self.nesting = Some(self.nesting + 1).filter(|nesting| *nesting <= MAX_NESTING)?;
        let start = self.here();
        let mut expr = self.disjunction()?;
        if let Some(caret) = self.take("?") {
            let then = Box::new(self.disjunction()?);
            self.take(":")?;
            let otherwise = Box::new(self.expression()?);
            expr = self.node(start, caret, ExprKind::Conditional { condition: Box::new(expr), then, otherwise })?;
        }
        self.nesting -= 1;
        Some(expr)
    }

    fn disjunction(&mut self) -> Option<Expr> {
        self.chain("||", ExprKind::Or, |this| this.chain("&&", ExprKind::And, |this| this.binary(0)))
    }

    fn chain(
        &mut self,
        symbol: &str,
        kind: fn(Vec<Expr>) -> ExprKind,
        term: fn(&mut Self) -> Option<Expr>,
    ) -> Option<Expr> {
        let (start, first) = (self.here(), term(self)?);
        let Some(caret) = self.take(symbol) else { return Some(first) };
        let (mut terms, mut carets) = (vec![first, term(self)?], vec![caret]);
        while let Some(caret) = self.take(symbol) {
            terms.push(term(self)?);
            carets.push(caret);
        }
        // The API server balances a chain, so the middle operator stands for the whole.
        self.node(start, carets[carets.len() / 2], kind(terms))
    }

    fn binary(&mut self, level: usize) -> Option<Expr> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.negation() };
        let (start, mut left) = (self.here(), self.binary(level + 1)?);
        while let Some((caret, operator)) = operators.iter().find_map(|&(symbol, it)| Some((self.take(symbol)?, it))) {
            let right = Box::new(self.binary(level + 1)?);
            left = self.node(start, caret, ExprKind::Binary { operator, left: Box::new(left), right })?;
        }
        Some(left)
    }

    fn negation(&mut self) -> Option<Expr> {
        let Some(start) = self.take("!") else { return self.member() };
        let operand = Box::new(self.member()?);
        self.node(start, start, ExprKind::Not(operand))
    }

    fn member(&mut self) -> Option<Expr> {
        let (start, mut expr) = (self.here(), self.primary()?);
        loop {
            let (caret, kind) = if let Some(dot) = self.take(".") {
                let (optional, field, operand) = (self.take("?").is_some(), self.name()?, Box::new(expr));
                match self.take("(") {
                    None => (dot, ExprKind::Select { operand, field, optional }),
                    Some(_) if optional => return None,
                    Some(open) => (open, self.call(Some(operand), field)?),
                }
            } else if let Some(open) = self.take("[") {
                let (optional, index) = (self.take("?").is_some(), Box::new(self.expression()?));
                self.take("]")?;
                (open, ExprKind::Index { operand: Box::new(expr), index, optional })
            } else {
                return Some(expr);
            };
            expr = self.node(start, caret, kind)?;
        }
    }

    fn primary(&mut self) -> Option<Expr> {
        let start = self.here();
        if self.take("(").is_some() {
            return self.expression().filter(|_| self.take(")").is_some());
        }
        let (caret, kind) = if self.take("[").is_some() {
            (start, ExprKind::List(self.members("]", Self::list_item)?))
        } else if self.take("{").is_some() {
            (start, ExprKind::Map(self.members("}", |this| this.entry(Self::expression))?))
        } else if let Some(literal) = literal(self.peek(0)) {
            self.next += 1;
            (start, ExprKind::Literal(literal))
        } else {
            self.named()?
        };
        self.node(start, caret, kind)
    }

    /// A variable, a call of a function, or an object; and its caret.
    fn named(&mut self) -> Option<(usize, ExprKind)> {
        let mut name = self.name().filter(|name| !RESERVED.contains(&name.text.as_str()))?;
        if let Some(open) = self.take("(") {
            return Some((open, self.call(None, name)?));
        }
        let is_step = |&step: &usize| self.peek(2 * step) == "." && is_name(self.peek(2 * step + 1));
        let steps = (0..MAX_HEIGHT).take_while(is_step).count();
        if self.peek(2 * steps) != "{" {
            return Some((name.range.start, ExprKind::Ident(name.text)));
        }
        name.text.extend((0..2 * steps).map(|ahead| self.peek(ahead)));
        self.next += 2 * steps;
        name.range.end = self.tokens.range(self.next - 1).end;
        let open = self.take("{")?;
        Some((open, ExprKind::Struct { name, fields: self.members("}", |this| this.entry(Self::name))? }))
    }

    fn call(&mut self, target: Option<Box<Expr>>, function: Name) -> Option<ExprKind> {
        let args = self.members(")", Self::expression)?;
        let has_trailing_comma = self.tokens.text(self.next - 2) == ",";
        (!has_trailing_comma).then_some(ExprKind::Call { target, function, args })
    }

    /// What stands between commas, up to and including `close`.
    fn members<T>(&mut self, close: &str, member: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut members = Vec::new();
        while self.take(close).is_none() {
            members.push(member(self)?);
            if self.peek(0) != close {
                self.take(",")?;
            }
        }
        Some(members)
    }

    fn list_item(&mut self) -> Option<Item<()>> {
        let (optional, value) = (self.take("?").is_some(), self.expression()?);
        Some(Item { key: (), caret: value.caret, value, optional })
    }

    fn entry<K>(&mut self, key: fn(&mut Self) -> Option<K>) -> Option<Item<K>> {
        let (optional, key, caret) = (self.take("?").is_some(), key(self)?, self.take(":")?);
        Some(Item { key, value: self.expression()?, optional, caret })
    }
}

fn is_name(token: &str) -> bool {
    let is_word = token.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_word && token.starts_with(|first: char| !first.is_ascii_digit()) && !KEYWORDS.contains(&token)
}

/// A keyword, a decimal integer, or a plain string on one line. The `.5` of a double then fails, as a field.
fn literal(token: &str) -> Option<Literal> {
    match token.as_bytes() {
        b"null" => Some(Literal::Null),
        b"true" | b"false" => Some(Literal::Bool(token == "true")),
        [b'0'..=b'9', ..] => token.parse().ok().map(Literal::Int),
        [quote @ (b'\'' | b'"'), inner @ .., last] if quote == last => {
            let is_plain = !inner.iter().any(|byte| byte == quote || b"\\\n\r".contains(byte));
            is_plain.then(|| Literal::String(token[1..=inner.len()].to_owned()))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::parse_fully;
    use super::*;
    use crate::document::value::testing::seeded;

    /// Whether it is parsed at all, having checked that the full parser agrees.
    fn is_parsed(source: &str) -> bool {
        let tokens = Tokens::new(source);
        let quick = parse(&tokens);
        if let Some(quick) = &quick {
            assert_eq!(format!("Ok({quick:?})"), format!("{:?}", parse_fully(source, &tokens)), "{source}");
        }
        quick.is_some()
    }

    /// Sound expressions of every form that is handled.
    fn expressions() -> impl Strategy<Value = String> {
        let leaf = r#"a|r|_b1|true|null|0|007|'é"'|""|A\.if\{\}|\[\]|f\(\)"#;
        leaf.prop_recursive(3, 12, 3, |inner| {
            let form = r"X (==|!=|<=?|>=?|in|[-+*/%]|&&|\|\|) Y|X && Y && Z && X|\(X\) \? \(Y\) : Z|!\(X\)|\( X \)|\(X\)(\.\??if|\[\??Y\]|\.f\(Y,Z\)|\.all\(a, Y\))|has\(a\.b\)|f\(X\)|\[\??X, Y,?\]|\{\??X: Y,?\}|A \.b\{\??in1: X, c: Y // \(\n\}";
            (form, [inner.clone(), inner.clone(), inner]).prop_map(|(form, parts)| {
                let fill = |c: char| "XYZ".find(c).map_or(c.to_string(), |index| parts[index].clone());
                form.chars().map(fill).collect()
            })
        })
    }

    #[test]
    fn what_is_rare_or_deep_is_left_alone() {
        let deep = ["a.".repeat(MAX_HEIGHT) + "a", "a ? b : ".repeat(MAX_NESTING) + "a"];
        let rare = ["", "-1", "1.5", "1e3", "1u", "0x1", r"'\n'", "r'a'", "''''''", "!!a", ".a", "if", "a.in", "f(a,)"];
        for source in rare.into_iter().chain(deep.iter().map(String::as_str)) {
            assert!(!is_parsed(source), "{source}");
        }
    }

    #[test]
    fn the_recorded_expressions_get_the_same_tree() {
        let lines = include_str!("../../../testdata/expressions/kubernetes.jsonl").lines();
        let cases = lines.map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        assert!(cases.filter(|case| is_parsed(case["expression"].as_str().unwrap())).count() > 500);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, ..seeded() })]

        #[test]
        fn everyday_syntax_gets_the_same_tree(source in expressions()) {
            prop_assert!(is_parsed(&source), "{}", source);
        }

        #[test]
        fn a_slip_is_never_read_differently(source in expressions(), at: prop::sample::Index, slip in r#"[ !?.,:=&|(){}\[\]'"1a\n\x0b-]?"#) {
            let mut characters: Vec<String> = source.chars().map(String::from).collect();
            *at.get_mut(&mut characters) = slip;
            is_parsed(&characters.concat());
        }
    }
}
