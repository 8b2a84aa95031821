//! Keeps a Secret's data out of findings. A policy can put anything into a message, in any encoding, so a message
//! is withheld unless its expression plainly cannot have read the data.

use crate::engine::policy::{Policy, Validation};

/// What an expression may read of a Secret. Annotations are left out, since kubectl copies the data into one.
const HARMLESS: [&str; 5] = [".metadata.name", ".metadata.labels", ".metadata.namespace", ".type", ".kind"];

/// Which of an expression's inputs are Secrets.
pub fn inputs(policy: &Policy, object_is_secret: bool) -> &'static [&'static str] {
    let params = policy.param_kind.as_ref().is_some_and(|it| it.api_version == "v1" && it.kind == "Secret");
    match (object_is_secret, params) {
        (true, true) => &["object", "params"],
        (true, false) => &["object"],
        (false, true) => &["params"],
        (false, false) => &[],
    }
}

/// The validation's fixed message, if its computed one could quote one of the `secret` inputs.
pub fn safe_message(policy: &Policy, validation: &Validation, secret: &[&str]) -> Option<String> {
    let computed = validation.message_expression.as_ref().filter(|_| !secret.is_empty())?;
    let text = computed.program.source_with(&policy.variable_programs).replace(".?", ".");
    let is_harmless = |rest: &str| HARMLESS.iter().any(|path| rest.starts_with(path));
    let may_quote = secret.iter().any(|input| !text.split(input).skip(1).all(is_harmless));
    may_quote.then(|| validation.fixed_message())
}

/// An error can quote a value. A missing key is told only if the policy itself names that key.
pub fn safe_error(policy: &Policy, message: &str) -> String {
    let missing = message.rsplit_once("no such key: ").map(|(_, key)| key);
    match missing.filter(|key| policy.expressions().any(|(text, _)| text.contains(key))) {
        Some(key) => format!("an expression resulted in error: no such key: {key}"),
        None => "an expression failed; the error is withheld, since it could quote a Secret".to_owned(),
    }
}
