//! The forms that Kubernetes requires of names and labels.
//!
//! Follows `staging/src/k8s.io/apimachinery/pkg/util/validation/validation.go` in Kubernetes v1.34.

/// An RFC 1123 label, such as a namespace's name.
pub fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && is_lowercase_word(text)
}

/// An RFC 1123 subdomain, such as a policy's name.
pub fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_lowercase_word)
}

/// A name with an optional DNS prefix, such as a label's key.
pub fn is_qualified_name(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_dns_subdomain) && !name.is_empty() && is_label_value(name)
}

pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= 63 && is_word(text, u8::is_ascii_alphanumeric, b"-_."))
}

fn is_lowercase_word(text: &str) -> bool {
    is_word(text, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), b"-")
}

/// Letters at both ends, and letters or punctuation between.
fn is_word(text: &str, is_letter: fn(&u8) -> bool, punctuation: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(is_letter)
        && bytes.last().is_some_and(is_letter)
        && bytes.iter().all(|byte| is_letter(byte) || punctuation.contains(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn qualified_names() {
        for name in ["a", "A_b.c-d", "example.com/Name", &"x".repeat(63)] {
            assert!(is_qualified_name(name), "{name}");
        }
        for name in ["", "-a", "a/", "/a", "a/b/c", "Example.com/a", "a b", &"x".repeat(64)] {
            assert!(!is_qualified_name(name), "{name}");
        }
    }

    #[test]
    fn dns_names() {
        assert!(is_dns_subdomain("a.b-c.0") && !is_dns_label("a.b"));
        assert!(!is_dns_subdomain("a..b") && !is_dns_subdomain("A") && !is_dns_label(""));
    }
}
