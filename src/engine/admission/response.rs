//! The AdmissionReview that answers a webhook call.

use base64::Engine;

use super::decision::{Decision, Denial};
use super::request::Review;
use super::validate::FAILURE_ANNOTATION;
use super::{Interrupted, Limits};
use crate::document::value::Value;
use crate::document::value::json::write_string;
use crate::kubernetes::patch;

/// The longest name that the API server accepts from a webhook as an audit annotation's key.
const MAX_KEY_LENGTH: usize = 63;

impl<'a> Review<'a> {
    /// The response body. It holds a patch if the decision allows a changed object.
    pub fn respond(&self, decision: &Decision<'a>) -> Vec<u8> {
        self.body(decision, &self.patch(decision, patch::write_diff))
    }

    /// Likewise, unless the patch outgrows the limits. Each operation spells out its path, so a patch can be far larger
    /// than what it changes.
    pub fn respond_within(&self, decision: &Decision<'a>, limits: Limits) -> Result<Vec<u8>, Interrupted> {
        let limit = limits.patch_bytes();
        let patch = self.patch(decision, |out, before, after| patch::write_diff_within(out, before, after, limit));
        if patch.len() > limit { Err(Interrupted::OutOfMemory) } else { Ok(self.body(decision, &patch)) }
    }

    /// Empty if there is none.
    fn patch(&self, decision: &Decision<'a>, write: impl Fn(&mut Vec<u8>, Value<'a>, Value<'a>) -> bool) -> Vec<u8> {
        if !decision.is_allowed() || decision.object.same(self.request.object) {
            return Vec::new();
        }
        let mut patch = Vec::with_capacity(3072);
        if write(&mut patch, self.request.object, decision.object) { patch } else { Vec::new() }
    }

    fn body(&self, decision: &Decision<'a>, patch: &[u8]) -> Vec<u8> {
        let mut out = Vec::with_capacity(256 + patch.len() * 4 / 3);
        out.extend_from_slice(br#"{"kind":"AdmissionReview","apiVersion":"#);
        write_string(&mut out, self.api_version);
        out.extend_from_slice(br#","response":{"uid":"#);
        write_string(&mut out, self.uid);
        match &decision.denial {
            None => out.extend_from_slice(br#","allowed":true"#),
            Some(denial) => write_denial(&mut out, denial),
        }
        if !patch.is_empty() {
            out.extend_from_slice(br#","patchType":"JSONPatch","patch":""#);
            write_base64(&mut out, patch);
            out.push(b'"');
        }
        if !decision.warnings.is_empty() {
            write_member(&mut out, "warnings", &serde_json::json!(decision.warnings));
        }
        if !decision.audit_annotations.is_empty() {
            let annotations = decision.audit_annotations.iter().map(|(key, value)| (webhook_key(key), value.as_str()));
            write_member(&mut out, "auditAnnotations", &annotations.collect());
        }
        out.extend_from_slice(b"}}");
        out
    }
}

fn write_base64(out: &mut Vec<u8>, bytes: &[u8]) {
    #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
    let engine = base64::engine::Simd::standard(base64::engine::general_purpose::PAD);
    #[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
    let engine = base64::prelude::BASE64_STANDARD;
    let start = out.len();
    out.resize(start + bytes.len().div_ceil(3) * 4, 0);
    // That is exactly the room that it needs.
    let _ = engine.encode_slice(bytes, &mut out[start..]);
}

fn write_denial(out: &mut Vec<u8>, denial: &Denial) {
    let messages = std::iter::once(&denial.message).chain(&denial.other_causes);
    let causes: Vec<_> = messages.map(|message| serde_json::json!({"message": message})).collect();
    let status = serde_json::json!({
        "status": "Failure",
        "code": denial.code,
        "reason": denial.reason.name(),
        "message": denial.message,
        "details": {"causes": causes},
    });
    out.extend_from_slice(br#","allowed":false"#);
    write_member(out, "status", &status);
}

fn write_member(out: &mut Vec<u8>, key: &str, value: &serde_json::Value) {
    out.extend_from_slice(format!(",\"{key}\":{value}").as_bytes());
}

/// The API server puts the webhook's name and a slash before each key, so `policy/key` becomes
/// `policy__key`. A key that is then too long ends in a hash, which keeps it distinct.
fn webhook_key(key: &str) -> String {
    if key == FAILURE_ANNOTATION {
        return "validation_failure".to_owned();
    }
    let key = key.replace('/', "__");
    if key.len() <= MAX_KEY_LENGTH {
        return key;
    }
    // FNV-1a, which unlike the standard library's hash is the same in every release.
    let hash = key.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{key:.*}-{hash:08x}", MAX_KEY_LENGTH - 9)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::value::names::is_qualified_name;

    #[test]
    fn audit_keys_suit_a_webhook_and_stay_distinct() {
        assert_eq!(webhook_key("team.example.com/owner"), "team.example.com__owner");
        let [a, b] = ["a", "b"].map(|key| webhook_key(&format!("{}/{key}", "p".repeat(200))));
        assert!(a != b && is_qualified_name(&a) && is_qualified_name(&b), "{a} {b}");
    }
}
