//! Functions and operators: the few whose results matter are followed, and all are checked against their arguments.

use smallvec::smallvec;

use super::Evaluator;
use crate::cel::ast::{Expr, ExprKind, Name};
use crate::cel::{self, Type};
use crate::kubernetes::schema::{Scalar, Shape};
use crate::lint::flow::state::{Case, Cause, Cond, Site, Term, TermId, Value, is_fixed};

/// With more combinations of arguments than this, their cases are not told apart.
const MAX_COMBINATIONS: usize = 64;

/// Such as `a string`, for messages.
pub fn article(found: &Type) -> String {
    match found {
        Type::Null => "null".to_owned(),
        Type::Int => "an int".to_owned(),
        Type::Bytes => "bytes".to_owned(),
        Type::Optional(_) => "an optional".to_owned(),
        Type::List(_) | Type::Map(..) => format!("a {}", found.name()),
        _ => format!("a {}", found.to_string().trim_start_matches("kubernetes.")),
    }
}

impl Evaluator<'_> {
    pub fn call(&mut self, target: Option<&Expr>, function: &Name, args: &[Expr], site: Site) -> Value {
        let namespace = target.and_then(|target| match &target.kind {
            ExprKind::Ident(name) if self.is_global(target, name) => Some(name),
            _ => None,
        });
        let qualified = namespace.map(|name| format!("{name}.{}", function.text)).filter(|name| cel::is_function(name));
        let target = target.filter(|_| qualified.is_none());
        let name = qualified.as_deref().unwrap_or(&function.text);
        if let (Some(target), "or" | "orValue", [fallback]) = (target, name, args) {
            let optional = self.eval(target);
            let (held, is_empty) = self.terms.unwrap_optional(&optional);
            let kept = if name == "or" { self.terms.given(self.logic.not(is_empty), &optional) } else { held };
            return kept.into_iter().chain(self.eval_when(is_empty, fallback)).collect();
        }
        let values: Vec<_> = target.into_iter().chain(args).map(|arg| self.eval(arg)).collect();
        self.apply(name, target.is_some(), &values, site)
    }

    /// Calls a function on each combination of its arguments' cases.
    pub fn apply(&mut self, function: &str, is_method: bool, args: &[Value], site: Site) -> Value {
        let count = args.iter().fold(1_usize, |count, arg| count.saturating_mul(arg.len()));
        let mut combinations = vec![(Cond::ALWAYS, Value::new())];
        for arg in args {
            let cases = if count > MAX_COMBINATIONS && arg.len() > 1 { self.terms.blur(arg) } else { arg.clone() };
            let extended = combinations.iter().flat_map(|(when, chosen)| {
                self.terms
                    .given(*when, &cases)
                    .into_iter()
                    .map(move |case| (case.when, chosen.iter().copied().chain([case]).collect()))
            });
            combinations = extended.collect();
        }
        let mut result = Value::new();
        for (when, chosen) in combinations {
            let mark = self.hazards.mark();
            let value = self.apply_to(function, is_method, &chosen, site);
            self.hazards.guard_since(mark, when);
            result.extend(self.terms.given(when, &value));
        }
        result
    }

    fn apply_to(&mut self, function: &str, is_method: bool, args: &[Case], site: Site) -> Value {
        let terms: Vec<_> = args.iter().map(|arg| arg.term).collect();
        if !self.logic.spend(terms.iter().map(|term| self.terms.get(*term).weight()).sum()) {
            return Value::new();
        }
        let types: Vec<_> = terms.iter().map(|term| self.type_of(*term)).collect();
        let of_type = match (function, args) {
            ("dyn", _) => return args.into(),
            ("_==_" | "_!=_", _) => Some(Type::Bool),
            // At run time, any value may be looked for in any list or map.
            ("@in", _) => matches!(types.last(), Some(Type::List(_) | Type::Map(..) | Type::Dyn)).then_some(Type::Bool),
            _ => cel::result_of(function, is_method, &types),
        };
        let Some(of_type) = of_type else {
            let shown: Vec<_> = types.iter().map(article).collect();
            let message =
                format!("`{}` cannot be applied to {}", function.trim_matches(['_', '@']), shown.join(" and "));
            let null = args.iter().find(|arg| matches!(*self.terms.get(arg.term), Term::NullData(_)));
            if let Some(culprit) = null.or(args.first()) {
                self.misuse(&Case { when: Cond::ALWAYS, ..*culprit }, (message, self.conversion(function, args)), site);
            }
            return Value::new();
        };
        // `==` accepts any types, so using it reveals nothing about its operands' types.
        if !matches!(function, "_==_" | "_!=_") {
            self.notes.mark_sound(site);
        }
        if of_type == Type::Bool {
            let places: Vec<_> = terms.iter().filter_map(|term| self.terms.place_of(*term)).collect();
            self.notes.tested.extend(places);
        }
        let decided = self.predicate(function, args, site);
        let fact = (decided.is_none() && of_type == Type::Bool).then(|| self.terms.unknown_fact(function, &terms));
        self.note_call(function, args, fact, site);
        if let Some(holds) = decided.or(fact) {
            return self.terms.only(Term::Bool(holds), site);
        }
        if let Some(value) = self.follow(function, args, site) {
            return value;
        }
        match of_type {
            Type::Optional(inner) => {
                let (is_held, held) = (
                    self.terms.unknown_fact(function, &terms),
                    self.terms.computed(function, &terms, (*inner).clone()),
                );
                self.terms.optional(&[Case { when: is_held, term: held, site }], site)
            }
            _ => smallvec![Case { when: Cond::ALWAYS, term: self.terms.computed(function, &terms, of_type), site }],
        }
    }

    /// What would let a function take these arguments.
    pub fn conversion(&self, function: &str, args: &[Case]) -> Option<&'static str> {
        let has = |wanted: fn(&Type) -> bool| args.iter().any(|arg| wanted(&self.type_of(arg.term)));
        let (has_text, has_number) = (has(|it| *it == Type::String), has(|it| matches!(it, Type::Int | Type::Double)));
        let is_amount = |place| matches!(self.places.layout(place).shape(), Shape::Scalar(Scalar::Quantity));
        Some(match function {
            _ if has(|it| matches!(it, Type::Optional(_))) => "take the optional's value with `.orValue(…)`",
            _ if has_number && args.iter().filter_map(|arg| self.terms.place_of(arg.term)).any(is_amount) => {
                "compare amounts with `quantity(a).compareTo(quantity(b))`"
            }
            "_+_" if has_text && has(|it| matches!(it, Type::List(_))) => "make text of the list with `.join(', ')`",
            "_+_" if has_text => "convert the other operand with `string(…)`",
            "string" => "write `'%s'.format([…])`, which takes lists and maps too",
            "quantity" | "startsWith" | "endsWith" | "contains" | "matches" if has_number => {
                "convert the number with `string(…)`"
            }
            _ if has_text && has_number => "convert the string with `int(…)`, or the number with `string(…)`",
            _ if has_text && has(|it| *it == Type::Bool) => "compare the string with `'true'` or `'false'`",
            _ if has(|it| *it == Type::Int) && has(|it| *it == Type::Double) => "convert the int with `double(…)`",
            _ => return None,
        })
    }

    /// Records the failure that comes of using a case as a type that it does not have.
    pub fn misuse(&mut self, case: &Case, (message, help): (String, Option<&'static str>), site: Site) {
        match *self.terms.get(case.term) {
            Term::NullData(place) => self.hazards.raise(case.site, Cause::Null(place), case.when),
            _ => self.hazards.raise(site, Cause::Mismatch(message, help), case.when),
        }
    }

    fn predicate(&mut self, function: &str, args: &[Case], site: Site) -> Option<Cond> {
        let (holds, is_negated) = match (function, args) {
            ("hasValue", [optional]) => (matches!(*self.terms.get(optional.term), Term::Optional(None)).into(), true),
            ("_==_" | "_!=_", [a, b]) => (self.equals(a.term, b.term), function == "_!=_"),
            ("_<_" | "_>=_", [a, b]) => (self.is_less(a.term, b.term)?, function == "_>=_"),
            ("_>_" | "_<=_", [a, b]) => (self.is_less(b.term, a.term)?, function == "_<=_"),
            ("@in", [item, container]) => (self.contains(*container, *item, site), false),
            (_, [text, part]) => {
                let (text, part) = (self.terms.text_of(text.term)?, self.terms.text_of(part.term)?);
                let holds = match function {
                    "startsWith" => text.starts_with(&*part),
                    "endsWith" => text.ends_with(&*part),
                    "contains" => text.contains(&*part),
                    // Policies also branch on the kind with `matches`. Patterns that simple mean the same in Go's regex
                    // dialect and Rust's.
                    "matches" if part.len() <= 200 && self.logic.spend(2_000) => {
                        regex::RegexBuilder::new(&part).size_limit(1 << 16).build().ok()?.is_match(&text)
                    }
                    _ => return None,
                };
                (holds.into(), false)
            }
            _ => return None,
        };
        Some(if is_negated { self.logic.not(holds) } else { holds })
    }

    /// The result, where more is known of it than its type.
    fn follow(&mut self, function: &str, args: &[Case], site: Site) -> Option<Value> {
        let first = args.first().map(|arg| self.terms.get(arg.term));
        let is_list = |arg: &Case| matches!(self.type_of(arg.term), Type::List(_));
        let term = match (function, args, first.as_deref()) {
            ("optional.none", ..) => Term::Optional(None),
            ("optional.of", [value], _) => Term::Optional(Some(value.term)),
            ("value", [optional], _) => {
                let (held, is_empty) = self.terms.unwrap_optional(&[Case { when: Cond::ALWAYS, ..*optional }]);
                self.hazards.raise(site, Cause::Empty, is_empty);
                return Some(held);
            }
            ("type", [value], _) => {
                Term::TypeName(Some(self.type_of(value.term)).filter(|it| *it != Type::Dyn)?.name().into())
            }
            ("size", _, Some(Term::List(members))) if is_fixed(members) => Term::Int(members.len() as i64),
            ("size", _, Some(Term::String(text))) => Term::Int(text.chars().count() as i64),
            ("size", [value], _) => {
                self.notes.tested.extend(self.terms.place_of(value.term));
                Term::Size(value.term)
            }
            ("_+_", [a, b], _) if is_list(a) || is_list(b) => Term::List(
                [a, b].into_iter().flat_map(|list| self.members(*list, false)).map(|(_, member)| member).collect(),
            ),
            ("distinct" | "reverse" | "sort" | "slice", [list, ..], _) if is_list(list) => {
                self.reordered(function, *list)
            }
            ("flatten", [list], _) => self.flattened(*list),
            ("first" | "last", [list], _) => {
                let index = self.terms.intern(Term::Int(0));
                let found = self.find(list.term, index, site, site);
                return Some(self.terms.optional(&found.value, site));
            }
            _ => {
                return self.follow_text(function, args).map(|term| smallvec![Case { when: Cond::ALWAYS, term, site }]);
            }
        };
        Some(self.terms.only(term, site))
    }

    /// Strings are followed as far as the paths of patches need.
    fn follow_text(&mut self, function: &str, args: &[Case]) -> Option<TermId> {
        let is_text = |arg: &Case| self.type_of(arg.term) == Type::String;
        let constants: Option<Vec<_>> = args.iter().map(|arg| self.terms.text_of(arg.term)).collect();
        let text = match (function, args, constants.as_deref()) {
            ("_+_", [a, b], _) if is_text(a) || is_text(b) => return Some(self.terms.join(&[a.term, b.term])),
            ("string", [text], _) if is_text(text) => return Some(text.term),
            ("string", [value], _) => return self.terms.printed(value.term),
            ("format", [template, values], _) => return self.terms.formatted(template.term, values.term),
            ("lowerAscii", _, Some([text])) => text.to_ascii_lowercase(),
            ("upperAscii", _, Some([text])) => text.to_ascii_uppercase(),
            ("replace", _, Some([text, from, to])) if to.len() <= 16 => text.replace(&**from, to),
            ("jsonpatch.escapeKey", _, Some([key])) => key.replace('~', "~0").replace('/', "~1"),
            _ => return None,
        };
        Some(self.terms.string(&text))
    }
}
