//! Types list, map and object literals.
//!
//! Follows `checker/checker.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use super::{Checker, environment, mismatch, undeclared};
use crate::cel::issue::IssueKind;
use crate::cel::syntax::ast::{Expr, Item, Name};
use crate::cel::types::Type;

impl<'c> Checker<'c> {
    pub(super) fn list(&mut self, items: &'c [Item<()>]) -> Type {
        let mut joined = None;
        for item in items {
            let found = self.item(item);
            joined = Some(self.join(joined, found));
        }
        Type::list(joined.unwrap_or_else(|| self.unifier.fresh()))
    }

    pub(super) fn map(&mut self, items: &'c [Item<Expr>]) -> Type {
        let (mut keys, mut values) = (None, None);
        for item in items {
            let key = self.expr(&item.key);
            keys = Some(self.join(keys, key));
            let value = self.item(item);
            values = Some(self.join(values, value));
        }
        Type::map(keys.unwrap_or_else(|| self.unifier.fresh()), values.unwrap_or_else(|| self.unifier.fresh()))
    }

    pub(super) fn object(&mut self, expr: &Expr, name: &Name, fields: &'c [Item<Name>]) -> Type {
        let owner = name.text.as_str();
        if !self.environment.declares_struct(owner) {
            let (kind, message) = match self.name(expr, owner) {
                Some(Type::Meta(_)) => (IssueKind::TypeMismatch, format!("'{owner}' is not a message type")),
                Some(other) => (IssueKind::TypeMismatch, format!("'{}' is not a type", other.name())),
                None => (IssueKind::UndeclaredName(owner.to_owned()), undeclared(owner)),
            };
            return self.report_part(&name.range, expr.caret, kind, message);
        }
        for field in fields {
            let found = self.item(field);
            let expected = self.field(owner, &field.key, field.caret);
            if !self.unifier.fit(&expected, &found) {
                let found = self.unifier.finish(&found);
                let name = &field.key.text;
                let message = format!("expected type of field '{name}' is '{expected}' but provided type is '{found}'");
                self.report_part(&field.value.range, field.caret, IssueKind::FieldType { expected, found }, message);
            }
        }
        environment::well_known_type(owner).unwrap_or_else(|| Type::named(owner))
    }

    /// The type that an item contributes: for `?value`, what the optional holds.
    fn item<K>(&mut self, item: &'c Item<K>) -> Type {
        match self.expr(&item.value) {
            Type::Optional(inner) if item.optional => (*inner).clone(),
            found if item.optional && found != Type::Dyn => {
                self.report(&item.value, IssueKind::TypeMismatch, mismatch(&Type::optional(found.clone()), &found));
                found
            }
            found => found,
        }
    }

    /// Mixed items give `dyn` here. They are refused later, once every type is final.
    fn join(&mut self, earlier: Option<Type>, next: Type) -> Type {
        match earlier {
            None => next,
            Some(earlier) if self.unifier.fit(&earlier, &next) => self.unifier.more_general(&earlier, &next),
            Some(_) => Type::Dyn,
        }
    }
}
