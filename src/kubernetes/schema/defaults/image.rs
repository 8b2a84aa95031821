//! The default pull policy of an image, which depends on how its reference parses.
//!
//! Follows `pkg/util/parsers/parsers.go` in Kubernetes v1.34.

/// `Always` for a well-formed reference that means `latest`.
pub fn pull_policy(image: &str) -> &'static str {
    let (named, digest) = image.split_once('@').map_or((image, None), |(named, digest)| (named, Some(digest)));
    let tagged = named.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (name, is_latest) = tagged.map_or((named, digest.is_none()), |(name, tag)| (name, tag == "latest"));
    let is_id = image.len() == 64 && is_hex(image);
    if is_latest && !is_id && is_name(name) && digest.is_none_or(is_digest) { "Always" } else { "IfNotPresent" }
}

fn is_name(name: &str) -> bool {
    let (path, implied) = match name.split_once('/') {
        Some((first, path)) if looks_like_host(first) && is_host(first) => (path, ""),
        Some(_) => (name, ""),
        None => (name, "library/"),
    };
    implied.len() + path.len() <= 255 && path.split('/').all(is_path_component)
}

fn looks_like_host(text: &str) -> bool {
    text == "localhost" || text.bytes().any(|byte| matches!(byte, b'.' | b':' | b'A'..=b'Z'))
}

fn is_host(text: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let host = text.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(text, |(host, _)| host);
    if let Some(address) = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        return !address.is_empty() && address.bytes().all(|byte| byte == b':' || byte.is_ascii_hexdigit());
    }
    host.split('.').all(|label| {
        let is_letter = |byte: u8| byte == b'-' || byte.is_ascii_alphanumeric();
        !label.is_empty() && !label.starts_with('-') && !label.ends_with('-') && label.bytes().all(is_letter)
    })
}

/// Lower-case words, joined by a dot, one or two underscores, or dashes.
fn is_path_component(text: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_joint = |joint: &str| matches!(joint, "." | "_" | "__") || joint.bytes().all(|byte| byte == b'-');
    text.starts_with(is_letter) && text.ends_with(is_letter) && text.split(is_letter).all(is_joint)
}

fn is_digest(text: &str) -> bool {
    text.split_once(':').is_some_and(|(algorithm, hash)| {
        matches!((algorithm, hash.len()), ("sha256", 64) | ("sha384", 96) | ("sha512", 128)) && is_hex(hash)
    })
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_valid_reference_to_latest_is_always_pulled() {
        let hash = "0".repeat(64);
        let (pinned, pinned_latest) = (format!("app@sha256:{hash}"), format!("app:latest@sha256:{hash}"));
        for image in ["app", "app:latest", "host:5000/a/b", "Host/a__b", "a_b.c/d", "[::1]:1/a--b", &pinned_latest] {
            assert_eq!(pull_policy(image), "Always", "{image}");
        }
        for image in ["", "app:1", "App", "a b", "a//b", "a___b", "host:x/a", "app:latest@sha256:1", &pinned, &hash] {
            assert_eq!(pull_policy(image), "IfNotPresent", "{image}");
        }
    }
}
