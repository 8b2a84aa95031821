//! One webhook of an AuthorizationConfiguration.
//!
//! The defaults are those of `staging/src/k8s.io/apiserver/pkg/apis/apiserver/v1/defaults.go` in Kubernetes v1.34.

use std::time::Duration;

use jiff::SignedDuration;

use super::samples::Sample;
use crate::cel::ast::{Expr, ExprKind, Operator};
use crate::cel::{self, Evaluation, Inputs, Limits, POLICY_BUDGET, Program};
use crate::document::diagnostic::{Diagnostic, Location};
use crate::document::value::{Arena, Value};
use crate::engine::authorization::compile_condition;

pub struct Webhook {
    pub location: Location,
    pub fails_closed: bool,
    /// The longer of its two.
    pub cache_ttl: Duration,
    pub sources: Vec<String>,
    /// The user that a first condition of the generated form keeps from celadon.
    pub own_user: Option<String>,
    /// The strings that the conditions compare with in order to skip a request, such as an excluded group.
    pub exceptions: Vec<String>,
    conditions: Vec<Program>,
}

impl Webhook {
    pub fn read(authorizer: Value<'_>, location: Location) -> Result<Self, Diagnostic> {
        let (settings, error) =
            (authorizer.at(&["webhook"]), |message| Diagnostic::error(message).at(location.clone()));
        let ttl = |key, default| {
            let parsed = match settings.text_at(&[key]) {
                "" => SignedDuration::ZERO,
                text => text.parse().map_err(|_| error(format!("{key} is not a duration: {text:?}")))?,
            };
            Ok(if parsed.is_zero() { Duration::from_secs(default) } else { parsed.unsigned_abs() })
        };
        let conditions = settings.at(&["matchConditions"]).items();
        let mut webhook = Self {
            fails_closed: settings.text_at(&["failurePolicy"]) == "Deny",
            cache_ttl: ttl("authorizedTTL", 300)?.max(ttl("unauthorizedTTL", 30)?),
            sources: conditions.iter().map(|condition| condition.text_at(&["expression"]).to_owned()).collect(),
            own_user: None,
            exceptions: Vec::new(),
            conditions: Vec::new(),
            location: location.clone(),
        };
        for (index, source) in webhook.sources.iter().enumerate() {
            let broken = |cause| error(format!("matchConditions[{index}] does not compile: {cause}"));
            webhook.conditions.push(compile_condition(source).map_err(broken)?);
            let root = cel::parse(source).map_err(broken)?.root;
            match skipped_user(&root) {
                Some(user) if index == 0 => webhook.own_user = Some(user.to_owned()),
                // The shadow webhook skips what the other one is asked about, which is no exception.
                _ if !webhook.fails_closed && matches!(root.kind, ExprKind::Not(_)) => {}
                _ => webhook.exceptions.extend(negated_strings(&root)),
            }
        }
        Ok(webhook)
    }

    pub fn is_asked(&self, sample: &Sample<'_>) -> bool {
        let arena = Arena::new();
        let inputs = Inputs { request: sample.attributes(&arena).to_spec(&arena), ..Inputs::default() };
        let holds = |program| Evaluation::new(&arena, inputs, POLICY_BUDGET, Limits::NONE).holds(program);
        self.conditions.iter().all(|program| holds(program).unwrap_or(false))
    }
}

/// The name in `request.user != 'name'`.
fn skipped_user(condition: &Expr) -> Option<&str> {
    let ExprKind::Binary { operator: Operator::NotEqual, left, right } = &condition.kind else { return None };
    right.as_string().filter(|_| left.dotted_name().as_deref() == Some("request.user"))
}

fn negated_strings(condition: &Expr) -> impl Iterator<Item = String> {
    let is_negation =
        |node: &&Expr| matches!(node.kind, ExprKind::Not(_) | ExprKind::Binary { operator: Operator::NotEqual, .. });
    condition
        .descendants()
        .filter(is_negation)
        .flat_map(Expr::descendants)
        .filter_map(Expr::as_string)
        .map(str::to_owned)
}
