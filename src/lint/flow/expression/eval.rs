//! Evaluates names, literals and the operators that guard.

use super::select::Access;
use super::{Evaluator, article};
use crate::cel::ast::{Expr, ExprKind, Item, Literal};
use crate::cel::with_stack;
use crate::cel::{Input, Purpose, Type};
use crate::lint::flow::state::{Case, Cond, Member, Site, Term, Value};

impl Evaluator<'_> {
    /// The value of one of the policy's expressions. How it can fail is added to the hazards.
    pub fn evaluate(&mut self, expression: usize) -> Value {
        let expressions = self.context.expressions;
        let Some(ast) = &expressions[expression].ast else {
            let site = Site { expression, start: 0, end: 0 };
            return self.unknown(&expressions[expression].text.to_string(), Type::Dyn, site);
        };
        let outer = std::mem::replace(&mut self.scope.expression, expression);
        let (locals, loops) = (std::mem::take(&mut self.scope.locals), std::mem::take(&mut self.scope.loops));
        let value = self.eval(&ast.root);
        (self.scope.expression, self.scope.locals, self.scope.loops) = (outer, locals, loops);
        value
    }

    pub fn eval(&mut self, expr: &Expr) -> Value {
        if !self.logic.spend(1) {
            return Value::new();
        }
        let value = with_stack(|| self.eval_node(expr));
        self.terms.tidy(value)
    }

    fn eval_node(&mut self, expr: &Expr) -> Value {
        let site = self.site(&expr.range);
        match &expr.kind {
            ExprKind::Literal(literal) => self.literal(literal, site),
            ExprKind::Ident(name) => self.name(name, site),
            ExprKind::Select { operand, field, .. } if self.is_global(operand, "variables") => {
                self.variable(&field.text, site)
            }
            ExprKind::Select { operand, field, optional } => {
                self.select(operand, field, if *optional { Access::Optional } else { Access::Plain }, site)
            }
            ExprKind::Has { operand, field } => self.select(operand, field, Access::Test, site),
            ExprKind::Index { operand, index, optional } => {
                let (owner, key) = (self.eval(operand), self.eval(index));
                let access = if *optional { Access::Optional } else { Access::Plain };
                self.access(&owner, &key, access, self.site(&index.range), site)
            }
            ExprKind::Call { target, function, args } => self.call(target.as_deref(), function, args, site),
            ExprKind::Not(operand) => {
                let (_, is_false) = self.test(operand);
                self.terms.only(Term::Bool(is_false), site)
            }
            ExprKind::Negate(operand) => {
                let operand = self.eval(operand);
                self.apply("-_", false, &[operand], site)
            }
            ExprKind::Binary { operator, left, right } => self.binary(*operator, left, right, site),
            ExprKind::And(terms) => self.chain(terms, false, site),
            ExprKind::Or(terms) => self.chain(terms, true, site),
            ExprKind::Conditional { condition, then, otherwise } => {
                let (is_true, is_false) = self.test(condition);
                let mut value = self.eval_when(is_true, then);
                value.extend(self.eval_when(is_false, otherwise));
                value
            }
            ExprKind::List(items) => {
                let is_fixed = items.iter().all(|item| !item.optional);
                let cases = items.iter().enumerate().flat_map(|(index, item)| {
                    self.item(item)
                        .into_iter()
                        .map(move |case| Member { index: is_fixed.then_some(index), ..case.into() })
                });
                let members = cases.collect();
                self.terms.only(Term::List(members), site)
            }
            ExprKind::Map(items) => {
                let entries: Vec<_> = items.iter().map(|item| (self.eval(&item.key), self.item(item))).collect();
                // If a value fails, so does the map: it is not made without that key.
                let needed = entries.iter().zip(items).filter(|((_, value), item)| !item.optional && !value.is_empty());
                let is_made = needed.fold(Cond::ALWAYS, |so_far, ((_, value), _)| {
                    self.logic.and(so_far, self.logic.any(value.iter().map(|case| case.when)))
                });
                let map = self.record(None, entries, site);
                self.terms.given(is_made, &map)
            }
            ExprKind::Struct { name, fields } => {
                let entry = |item: &Item<_>| (self.field_name(&item.key), self.item(item));
                let entries = fields.iter().map(entry).collect();
                self.record(Some((name.text.as_str().into(), self.site(&name.range))), entries, site)
            }
            ExprKind::Macro(call) => self.comprehension(call, site),
        }
    }

    /// Evaluates what runs only when `guard` holds. What never runs is not looked at: it may be for another kind.
    pub fn eval_when(&mut self, guard: Cond, expr: &Expr) -> Value {
        if !guard.is_possible() {
            return Value::new();
        }
        let mark = self.hazards.mark();
        let value = self.eval(expr);
        self.hazards.guard_since(mark, guard);
        self.terms.given(guard, &value)
    }

    /// When an expression is true, and when it is false. When it fails it is neither.
    pub fn test(&mut self, expr: &Expr) -> (Cond, Cond) {
        let mark = self.hazards.mark();
        let value = self.eval(expr);
        self.outcomes(&value, mark)
    }

    /// The same, for a value whose hazards begin at `mark`.
    pub fn outcomes(&mut self, value: &[Case], mark: usize) -> (Cond, Cond) {
        let (mut is_true, mut is_false) = (Cond::NEVER, Cond::NEVER);
        for case in value {
            let found = self.type_of(case.term);
            if matches!(found, Type::Bool | Type::Dyn) {
                let holds = self.truth(case.term);
                is_true = self.logic.or(is_true, self.logic.and(case.when, holds));
                is_false = self.logic.or(is_false, self.logic.unless(case.when, holds));
            } else {
                self.misuse(
                    case,
                    (format!("expected a bool, but this is {}", article(&found)), self.conversion("", &[*case])),
                    case.site,
                );
            }
        }
        let fails = self.hazards.fails_since(mark);
        (self.logic.unless(is_true, fails), self.logic.unless(is_false, fails))
    }

    /// `&&`, which one false operand decides, or `||`, which a true one does. That operand also absorbs the
    /// failures of all the others, on either side of it.
    fn chain(&mut self, terms: &[Expr], decisive: bool, site: Site) -> Value {
        let mark = self.hazards.mark();
        let mut is_decided = Cond::NEVER;
        for term in terms {
            if is_decided == Cond::ALWAYS {
                break;
            }
            let (is_true, is_false) = self.test(term);
            is_decided = self.logic.or(is_decided, if decisive { is_true } else { is_false });
        }
        let is_open = self.logic.not(is_decided);
        self.hazards.guard_since(mark, is_open);
        self.terms.only(Term::Bool(if decisive { is_decided } else { is_open }), site)
    }

    pub fn unknown(&mut self, name: &str, of_type: Type, site: Site) -> Value {
        self.terms.only(Term::Computed { function: name.into(), args: Vec::new(), of_type }, site)
    }

    fn literal(&mut self, literal: &Literal, site: Site) -> Value {
        let term = match literal {
            Literal::Null => Term::Null,
            Literal::Bool(value) => Term::Bool((*value).into()),
            Literal::Int(value) => Term::Int(*value),
            Literal::Double(value) => Term::Double { is_whole: value.fract() == 0.0, bits: value.to_bits() },
            Literal::String(text) => Term::String(text.as_str().into()),
            Literal::Uint(value) => return self.unknown(&format!("{value}u"), Type::Uint, site),
            Literal::Bytes(bytes) => return self.unknown(&format!("{bytes:?}"), Type::Bytes, site),
        };
        self.terms.only(term, site)
    }

    /// Whether an expression is this name, and no macro has taken it.
    pub fn is_global(&self, expr: &Expr, name: &str) -> bool {
        matches!(&expr.kind, ExprKind::Ident(own) if own == name)
            && self.scope.locals.iter().all(|local| local.0 != name)
    }

    fn name(&mut self, name: &str, site: Site) -> Value {
        if let Some((_, value)) = self.scope.locals.iter().rfind(|local| local.0 == name) {
            return self.terms.seen_at(site, value);
        }
        let input = match name {
            "object" => Input::Object,
            "oldObject" => Input::OldObject,
            "params" => Input::Params,
            "request" => Input::Request,
            // In a match condition it is null, which has a rule of its own.
            "namespaceObject" if self.scope.purpose != Purpose::MatchCondition => Input::NamespaceObject,
            "bool" | "bytes" | "double" | "int" | "list" | "map" | "null_type" | "string" | "uint" => {
                return self.terms.only(Term::TypeName(name.into()), site);
            }
            _ => return self.unknown(name, Type::Dyn, site),
        };
        let root = self.places.root(input);
        let is_set = self.is_present(root);
        let cases = [(is_set, Term::Data(root)), (self.logic.not(is_set), Term::NullData(root))];
        cases.into_iter().map(|(when, term)| Case { when, term: self.terms.intern(term), site }).collect()
    }

    /// Variables are lazy, so the guards around each use count for the failures inside.
    fn variable(&mut self, name: &str, site: Site) -> Value {
        let visible = match self.context.expressions[self.scope.expression].purpose {
            Purpose::Variable => &self.context.policy.variables[..self.scope.expression],
            _ => &self.context.policy.variables,
        };
        self.logic.spend(visible.len() / 16);
        let Some(index) = visible.iter().rposition(|variable| variable.name.as_str() == name) else {
            return self.unknown(name, Type::Dyn, site);
        };
        if !self.scope.variables.contains_key(&index) {
            let mark = self.hazards.mark();
            let value = self.evaluate(index);
            let hazards = self.hazards.distinct_since(mark);
            self.scope.variables.insert(index, (value, hazards));
        }
        let (value, hazards) = &self.scope.variables[&index];
        self.hazards.raise_again(hazards);
        self.terms.seen_at(site, value)
    }

    /// What a member of a literal contributes: with `?`, only what the optional holds.
    fn item<K>(&mut self, item: &Item<K>) -> Value {
        let value = self.eval(&item.value);
        if item.optional { self.terms.unwrap_optional(&value).0 } else { value }
    }

    fn record(&mut self, name: Option<(std::rc::Rc<str>, Site)>, pairs: Vec<(Value, Value)>, site: Site) -> Value {
        let mut entries = Vec::new();
        for (keys, value) in pairs {
            for key in keys {
                entries.extend(self.terms.given(key.when, &value).into_iter().map(|case| (key, case.into())));
            }
        }
        self.terms.only(Term::Record { name, entries }, site)
    }
}
