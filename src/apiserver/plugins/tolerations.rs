//! Lets a Pod stay five minutes on a node that is not ready or cannot be reached.
//!
//! Follows `plugin/pkg/admission/defaulttolerationseconds/admission.go` of Kubernetes v1.34.

use crate::document::value::Value;
use crate::kubernetes::schema::defaults::{Fields, literal};

const TOLERATION: &str = r#"{"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}"#;

pub fn mutate(spec: &mut Fields<'_>) {
    for taint in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] {
        let covers = |own: &Value<'_>| {
            ["", taint].contains(&own.text_at(&["key"])) && matches!(own.text_at(&["effect"]), "" | "NoExecute")
        };
        if !spec.get("tolerations").items().iter().any(covers) {
            spec.extend("tolerations", [literal(spec.arena, TOLERATION).with(spec.arena, &["key"], taint.into())]);
        }
    }
}
