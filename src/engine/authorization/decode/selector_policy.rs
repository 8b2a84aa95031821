//! Reading a SelectorPolicy.

use super::{checked_strings, forbid, invalid, read_enforcement, rule};
use crate::document::value::names::{is_dns_label, is_dns_subdomain, is_label_value, is_qualified_name};
use crate::document::value::selector::Operator;
use crate::document::yaml::{Field, Fields, Text};
use crate::engine::authorization::policy::Demand;
use crate::engine::authorization::values::Values;
use crate::engine::authorization::{Mode, SelectorPolicy, Subject, SubjectKind};
use crate::kubernetes::rbac::User;

const FIELDS: [&str; 8] =
    ["mode", "enforcement", "byName", "subjects", "excludeSubjects", "rules", "labelSelector", "fieldSelector"];
const RBAC_GROUP: &str = "rbac.authorization.k8s.io";

#[derive(Clone, Copy, PartialEq, Eq)]
enum On {
    Labels,
    Fields,
}

pub fn read(name: Option<Text>, spec: &Field<'_>) -> Option<SelectorPolicy> {
    let fields = spec.fields(&FIELDS);
    let enforcement = read_enforcement(&fields.get("enforcement"));
    let by_name = fields.get("byName").bool().unwrap_or(false);
    let mode = fields.get("mode").required().choice(&[("Grant", Mode::Grant), ("Restrict", Mode::Restrict)]);
    let subjects = read_subjects(&fields.get("subjects").required(), mode == Some(Mode::Grant));
    let exclude_subjects = read_subjects(&fields.get("excludeSubjects"), false);
    let rules = fields.get("rules").required().items();
    let rules = rules.iter().map(|rule| rule::for_selector_policy(rule, mode, by_name)).collect();
    let (labels, field_terms) = (fields.get("labelSelector").items(), fields.get("fieldSelector").items());
    if labels.is_empty() && field_terms.is_empty() {
        spec.error("Required value: a requirement in labelSelector or fieldSelector");
    }
    let label_selector = labels.iter().filter_map(|item| read_demand(item, On::Labels)).collect();
    let field_selector = field_terms.iter().filter_map(|item| read_demand(item, On::Fields)).collect();
    Some(SelectorPolicy {
        name: name?,
        mode: mode?,
        enforcement,
        by_name,
        subjects,
        exclude_subjects,
        rules,
        label_selector,
        field_selector,
    })
}

pub fn read_subjects(list: &Field<'_>, are_granted: bool) -> Vec<Subject> {
    list.items().iter().filter_map(|item| read_subject(item, are_granted)).collect()
}

fn read_subject(item: &Field<'_>, is_granted: bool) -> Option<Subject> {
    let fields = item.fields(&["kind", "apiGroup", "name", "namespace"]);
    let kinds = [("User", Some(SubjectKind::User)), ("Group", Some(SubjectKind::Group)), ("ServiceAccount", None)];
    let (kind, name_field) = (fields.get("kind").required().choice(&kinds), fields.get("name").required());
    let (name, kind, location) = (name_field.str()?, kind?, name_field.location());
    let Some(kind) = kind else {
        return Some(Subject { kind: SubjectKind::User, name: service_account(&fields, name)?, location });
    };
    fields.get("apiGroup").choice(&[(RBAC_GROUP, ()), ("", ())]);
    let namespace = fields.get("namespace");
    if namespace.str().is_some_and(|namespace| !namespace.is_empty()) {
        forbid(&namespace, "only a ServiceAccount has one; `namespaces` in a rule limits where a policy holds");
    }
    if is_granted && [User::ANONYMOUS, User::UNAUTHENTICATED].contains(&name) {
        invalid(&name_field, name, "a Grant never applies to anonymous requests");
    }
    Some(Subject { kind, name: name.to_owned(), location })
}

/// The account's user name.
fn service_account(fields: &Fields<'_>, name: &str) -> Option<String> {
    fields.get("apiGroup").choice(&[("", ())]);
    if !is_dns_subdomain(name) {
        invalid(&fields.get("name"), name, "must be the name of a service account");
    }
    let field = fields.get("namespace").required();
    let namespace = field.str()?;
    if !is_dns_label(namespace) {
        invalid(&field, namespace, "must be the name of a namespace");
    }
    Some(User::service_account_name(namespace, name))
}

fn read_demand(item: &Field<'_>, on: On) -> Option<Demand> {
    let fields = item.fields(&["key", "operator", "values", "valuesExpression"]);
    let key = read_key(&fields.get("key").required(), on);
    let operators: Vec<_> =
        Operator::NAMES.into_iter().filter(|(_, op)| on == On::Labels || op.takes_values()).collect();
    let operator = fields.get("operator");
    let operator = if operator.is_present() { operator.choice(&operators)? } else { Operator::In };
    let values = read_values(&fields, operator, on)?;
    Some(Demand { key: key?.to_owned(), operator, values })
}

fn read_key<'d>(field: &Field<'d>, on: On) -> Option<&'d str> {
    let key = field.str()?;
    match on {
        On::Labels if !is_qualified_name(key) => invalid(field, key, "must be a label key"),
        On::Fields if key.contains(|c: char| c.is_whitespace() || "=!,\\".contains(c)) || key.starts_with('.') => {
            invalid(field, key, "must be the name of a field, such as spec.nodeName");
        }
        _ => {}
    }
    Some(key)
}

fn read_values(fields: &Fields<'_>, operator: Operator, on: On) -> Option<Values> {
    let (listed, expression) = (fields.get("values"), fields.get("valuesExpression"));
    if !operator.takes_values() {
        let why = "Exists and DoesNotExist take no values";
        forbid(&expression, why);
        if !listed.items().is_empty() {
            forbid(&listed, why);
        }
        return Some(Values::Listed(Vec::new()));
    }
    if expression.is_present() {
        forbid(&listed, "values and valuesExpression exclude each other");
        return Values::compile(&expression.required());
    }
    let objection = |value: &str| (on == On::Labels && !is_label_value(value)).then_some("must be a label value");
    Some(Values::Listed(checked_strings(&listed.required(), objection)))
}
