//! JSON Pointer segments (RFC 6901).

use std::borrow::Cow;

/// Appends `/key`, escaped.
pub fn push(pointer: &mut String, key: &str) {
    pointer.push('/');
    if key.bytes().any(|byte| byte == b'~' || byte == b'/') {
        pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
    } else {
        pointer.push_str(key);
    }
}

/// The key that a segment names. As in the API server, any other use of `~` is literal.
pub fn unescape(segment: &str) -> Cow<'_, str> {
    if segment.contains('~') { segment.replace("~1", "/").replace("~0", "~").into() } else { segment.into() }
}
