//! JSON Pointer segments (RFC 6901).

use std::borrow::Cow;

/// Appends `/key`, escaped.
pub fn push(pointer: &mut String, key: &str) {
    pointer.push('/');
    let mut rest = key;
    while let Some((plain, special)) = rest.bytes().position(|it| it == b'~' || it == b'/').map(|at| rest.split_at(at))
    {
        pointer.push_str(plain);
        pointer.push_str(if special.starts_with('~') { "~0" } else { "~1" });
        rest = &special[1..];
    }
    pointer.push_str(rest);
}

/// The key that a segment names. As in the API server, any other use of `~` is literal.
pub fn unescape(segment: &str) -> Cow<'_, str> {
    if segment.contains('~') { segment.replace("~1", "/").replace("~0", "~").into() } else { segment.into() }
}
