//! `x-kubernetes-validations`: CEL rules on `self`, and transition rules that also read `oldSelf`.
//!
//! Follows `staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/validation.go` of Kubernetes v1.34.

use std::sync::OnceLock;

use super::super::{ErrorKind, Place};
use super::cel_value::{Types, typed};
use super::node::Node;
use super::ratchet::Stored;
use crate::cel::{Environment, Evaluation, Failure, Input, POLICY_BUDGET, Program, Type, Val, with_stack};
use crate::document::value::{Arena, Value};
use crate::kubernetes::release::{Emulation, Release};

const LONGEST_MESSAGE: usize = 5 << 10;

pub struct Rule {
    source: String,
    message: String,
    message_expression: String,
    kind: ErrorKind,
    /// Such as `.spec['a.b']`, from the rule's own place.
    field_path: String,
    /// Whether it runs without an old value too, with `oldSelf` as an optional.
    has_optional_old: bool,
    compiled: OnceLock<Result<Compiled, String>>,
}

struct Compiled {
    condition: Program,
    message: Option<Program>,
}

impl Rule {
    pub fn read(rule: Value<'_>) -> Self {
        let text = |key| rule.text_at(&[key]).trim().to_owned();
        Self {
            source: text("rule"),
            message: text("message"),
            message_expression: text("messageExpression"),
            kind: match rule.text_at(&["reason"]) {
                "FieldValueForbidden" => ErrorKind::Forbidden,
                "FieldValueRequired" => ErrorKind::Required,
                "FieldValueDuplicate" => ErrorKind::Duplicate,
                _ => ErrorKind::Invalid,
            },
            field_path: text("fieldPath"),
            has_optional_old: rule.at(&["optionalOldSelf"]) == Value::Bool(true),
            compiled: OnceLock::new(),
        }
    }

    fn compiled(&self, node: &Node) -> &Result<Compiled, String> {
        self.compiled.get_or_init(|| {
            let types = Types::default();
            let own = types.of(node);
            let old = if self.has_optional_old { Type::optional(own.clone()) } else { own.clone() };
            // The CRD is taken to be in the cluster, so whatever its rules use is there.
            let emulation = Emulation::default().tolerating(Release::NEWEST);
            let environment =
                Environment { rule_inputs: Some((own, old)), provider: Some(&types), emulation, ..Default::default() };
            let compile = |source: &str| Program::compile(source, &environment, &[]);
            let condition = compile(&self.source).map_err(|error| error.to_string())?;
            let message = Some(&self.message_expression).filter(|source| !source.is_empty());
            Ok(Compiled { condition, message: message.and_then(|source| compile(source).ok()) })
        })
    }

    /// What an error in evaluation calls the rule.
    fn label(&self) -> &str {
        if self.message.is_empty() { &self.source } else { &self.message }
    }

    fn target<'a>(&'a self, mut node: &'a Node, mut place: Place<'a>) -> Place<'a> {
        let mut rest = self.field_path.as_str();
        while let Some((name, after)) = first_step(rest) {
            place = if node.property(name).is_some() { place.field(name) } else { place.key(name) };
            (node, rest) = (node.child(name).unwrap_or(node), after);
        }
        place
    }
}

fn first_step(path: &str) -> Option<(&str, &str)> {
    match path.strip_prefix('.') {
        Some(rest) => Some(rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()))),
        None => path.strip_prefix("['")?.split_once("']"),
    }
}

pub fn check<'a>(root: &'a Node, place: Place<'a>, stored: Option<Stored<'a>>) {
    let position = Position { node: root, place, stored, nearest_stored: None };
    Run { budget: POLICY_BUDGET, scratch: Arena::new() }.visit(position);
}

#[derive(Clone, Copy)]
struct Position<'a> {
    node: &'a Node,
    place: Place<'a>,
    stored: Option<Stored<'a>>,
    /// The nearest value above that has a stored form, with that form.
    nearest_stored: Option<(Value<'a>, Stored<'a>)>,
}

impl<'a> Position<'a> {
    fn with_stored(self) -> Option<(Value<'a>, Stored<'a>)> {
        self.stored.map(|stored| (self.place.value, stored)).or(self.nearest_stored)
    }

    fn below(self, node: &'a Node, place: Place<'a>, stored: Option<Stored<'a>>) -> Self {
        Self { node, place, stored, nearest_stored: self.with_stored() }
    }
}

/// All rules of one object share a budget. Each method gives `None` once no more rules may run.
struct Run {
    budget: u64,
    scratch: Arena,
}

impl Run {
    fn visit(&mut self, position: Position<'_>) -> Option<()> {
        let Position { node, place, stored, .. } = position;
        if !node.has_rules || place.value.is_null() {
            return Some(());
        }
        if !node.rules.is_empty() {
            self.run_rules(position)?;
        }
        with_stack(|| {
            for &(key, _) in place.value.entries() {
                let Some(child) = node.child(key).filter(|child| child.has_rules) else { continue };
                let own = if node.property(key).is_some() { place.field(key) } else { place.key(key) };
                self.visit(position.below(child, own, stored.and_then(|stored| stored.field(key))))?;
            }
            let (Some(items), stored) = (&node.items, Stored::items(stored)) else { return Some(()) };
            place.items().try_for_each(|item| self.visit(position.below(items, item, stored(item.value))))
        })
    }

    fn run_rules(&mut self, position: Position<'_>) -> Option<()> {
        self.scratch.reset();
        let (Position { node, place, stored, .. }, arena) = (position, &self.scratch);
        let subject = place.holding(if node.type_name.contains(',') { "" } else { &*node.type_name });
        let own = typed(arena, node, place.value);
        let old = stored.filter(|stored| !stored.value.is_null()).map(|stored| typed(arena, node, stored.value));
        for rule in &node.rules {
            let Compiled { condition, message } = match rule.compiled(node) {
                Ok(compiled) => compiled,
                Err(error) => {
                    place
                        .report(ErrorKind::Unchecked, &format!("the rule `{}` does not compile: {error}", rule.source));
                    continue;
                }
            };
            let is_transition = condition.reads(Input::OldSelf);
            let old = match old {
                _ if rule.has_optional_old => Val::Optional(old.map(|old| &*arena.alloc(old))),
                None if is_transition => continue,
                _ => old.unwrap_or_default(),
            };
            let mut evaluation = Evaluation::of_rule(arena, own, old, self.budget);
            match evaluation.holds(condition) {
                Ok(true) => {}
                Ok(false)
                    if !is_transition && position.with_stored().is_some_and(|(new, old)| old.is_unchanged(new)) => {}
                Ok(false) => {
                    let computed = message.as_ref().and_then(|message| evaluation.value(message).ok()?.as_str());
                    let is_usable = |text: &&str| (1..=LONGEST_MESSAGE).contains(&text.len()) && !text.contains('\n');
                    let detail = match computed.map(str::trim).filter(is_usable) {
                        _ if rule.kind == ErrorKind::Duplicate => String::new(),
                        Some(computed) => computed.to_owned(),
                        None if rule.message.is_empty() => format!("failed rule: {}", rule.source),
                        None => rule.message.clone(),
                    };
                    subject.spelled_as(rule.target(node, place)).report(rule.kind, &detail);
                }
                Err(failure) => report_failure(subject, rule.label(), &failure)?,
            }
            self.budget = evaluation.budget_left();
        }
        Some(())
    }
}

fn report_failure(subject: Place<'_>, rule: &str, failure: &Failure) -> Option<()> {
    let Failure::Runtime { cause, .. } = failure else {
        subject.invalid(&failure.to_string());
        return None;
    };
    if cause.starts_with("operation cancelled: actual cost limit exceeded") {
        let effect = "no further validation rules will be run due to call cost exceeds limit";
        subject.invalid(&format!("'{cause}': {effect} for rule: {rule}"));
        return None;
    } else if cause.starts_with("operation cancelled") {
        // The limits on work and memory are celadon's own.
        subject.report(ErrorKind::Unchecked, &format!("the rule `{rule}` and those after it were given up: {cause}"));
        return None;
    } else if cause.starts_with("no such overload") {
        let problem = "call arguments did not match a supported operator, function or macro signature";
        subject.invalid(&format!("'{cause}': {problem} for rule: {rule}"));
    } else {
        subject.invalid(&format!("{cause} evaluating rule: {rule}"));
    }
    Some(())
}
