//! ConfigMaps and Secrets. No message quotes their data.
//!
//! Follows `pkg/apis/core/validation/validation.go` of Kubernetes v1.34.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::super::Place;
use super::super::forms::config_key;
use crate::document::value::Value;

const MAX_BYTES: usize = 1 << 20;

pub fn config_map(map: Place<'_>) {
    let (texts, binaries) = (map.field("data"), map.field("binaryData"));
    for (key, entry) in texts.entries().chain(binaries.entries()) {
        entry.holding(key).must_be(config_key);
    }
    for (key, entry) in texts.entries().filter(|(key, _)| binaries.has(key)) {
        entry.holding(key).invalid("duplicate of key present in binaryData");
    }
    let size: usize = texts.entries().map(|(_, text)| text.text().len()).sum();
    if size + decoded_size(binaries) > MAX_BYTES {
        map.key("").too_long(MAX_BYTES);
    }
}

pub fn secret(secret: Place<'_>) {
    let data = secret.field("data");
    data.entries().for_each(|(key, entry)| entry.holding(key).must_be(config_key));
    if decoded_size(data) > MAX_BYTES {
        data.too_long(MAX_BYTES);
    }
    let require = |key| {
        if data.value.get(key).is_none() {
            data.key(key).required("");
        }
    };
    match secret.text_of("type").strip_prefix("kubernetes.io/").unwrap_or_default() {
        "service-account-token" => {
            let account = secret.at(&["metadata", "annotations"]).key("kubernetes.io/service-account.name");
            if account.is_empty() {
                account.required("");
            }
        }
        "dockercfg" => registry_logins(data, ".dockercfg"),
        "dockerconfigjson" => registry_logins(data, ".dockerconfigjson"),
        "basic-auth" if data.value.get("username").or(data.value.get("password")).is_none() => {
            ["username", "password"].into_iter().for_each(require);
        }
        "ssh-auth" if data.text_of("ssh-privatekey").is_empty() => data.key("ssh-privatekey").required(""),
        "tls" => ["tls.crt", "tls.key"].into_iter().for_each(require),
        _ => {}
    }
}

fn decoded_size(data: Place<'_>) -> usize {
    data.entries().map(|(_, encoded)| encoded.text().trim_end_matches('=').len() * 3 / 4).sum()
}

fn registry_logins<'a>(data: Place<'a>, key: &'a str) {
    let entry = data.key(key);
    if data.value.get(key).is_none() {
        return entry.required("");
    }
    let bytes = BASE64_STANDARD.decode(entry.text()).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let is_object = text.trim_start().starts_with('{') || text.trim() == "null";
    // The API server's own message can quote a character of the secret.
    if !is_object || serde_json::from_str::<serde::de::IgnoredAny>(&text).is_err() {
        entry.holding(Value::from("<secret contents redacted>")).invalid("must be a JSON object");
    }
}
