//! Shadow bindings, exceptions, the record and workload warnings, offline and served.

mod offline;
mod served;

use serde_json::{Value, json};

use crate::control_plane::{Policy, config_map};

fn settings(namespace: &str) -> Value {
    let mut object = config_map(namespace, "settings", json!({"password": "hunter2"}));
    object["metadata"]["labels"] = json!({"app": "web"});
    object
}

fn refusing() -> Policy {
    let validation = json!([{"expression": "false", "messageExpression": "'no ' + object.data.password"}]);
    Policy::validating("refuse", "").with("validations", validation)
}

/// Each `match` with whether it takes in `settings("shop")`, sent by `dev`.
fn matches() -> Vec<(Value, bool)> {
    let condition = |expression| json!({"matchConditions": [{"name": "c", "expression": expression}]});
    vec![
        (json!({"namespaces": ["lab", "shop"]}), true),
        (json!({"namespaces": ["sho"]}), false),
        (json!({"names": ["settings"]}), true),
        (json!({"names": ["set"]}), false),
        (json!({"namespaces": ["shop"], "names": ["other"]}), false),
        (json!({"objectSelector": {"matchLabels": {"app": "web"}}}), true),
        (json!({"objectSelector": {"matchLabels": {"app": "db"}}}), false),
        (json!({"subjects": [{"kind": "User", "name": "dev"}]}), true),
        (json!({"subjects": [{"kind": "Group", "name": "dev"}]}), false),
        (condition("request.userInfo.username == 'dev' && has(object.data)"), true),
        (condition("object.data.absent != ''"), false),
    ]
}
