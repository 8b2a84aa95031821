//! Bounding the memory that parsing a body will take, before parsing it.
//!
//! Size alone says little: `[0,0,0,…]` grows more than twelvefold in the tree, while a long string costs nothing.

use memchr::memchr2;

/// A node in the arena, with room for the parser's stack and for both to have just doubled.
const BYTES_PER_NODE: usize = 96;

/// An upper bound on the bytes that `json` takes while it is parsed. It need not be valid.
pub fn parsed_size(json: &[u8]) -> usize {
    let (mut nodes, mut unescaped, mut longest) = (1_usize, 0_usize, 0);
    let mut rest = json;
    while let [byte, after @ ..] = rest {
        rest = after;
        match byte {
            b',' | b'[' | b'{' | b':' => nodes += 1,
            b'"' => {
                let (copied, after) = skip_string(rest);
                (unescaped, longest, rest) = (unescaped + copied, longest.max(copied), after);
            }
            _ => {}
        }
    }
    // The parser unescapes each string in a buffer, and then copies it.
    nodes.saturating_mul(BYTES_PER_NODE).saturating_add(unescaped).saturating_add(longest)
}

/// Given what follows an opening quote: how many bytes have to be copied, and what follows the string.
fn skip_string(text: &[u8]) -> (usize, &[u8]) {
    let (mut rest, mut escaped) = (text, false);
    while let Some(found) = memchr2(b'"', b'\\', rest).and_then(|at| rest.get(at..)) {
        if let [b'"', after @ ..] = found {
            return (if escaped { text.len() - after.len() } else { 0 }, after);
        }
        (rest, escaped) = (found.get(2..).unwrap_or_default(), true);
    }
    (text.len(), &[])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::value::testing::{any_json, seeded};
    use crate::document::value::{Arena, json};

    #[test]
    fn punctuation_in_strings_is_free() {
        assert_eq!(parsed_size(br#"["a,b:[{"]"#), parsed_size(b"[0]"));
        assert_eq!(parsed_size(br#"["\",,",0]"#), parsed_size(b"[0,0]") + 10);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn it_bounds_the_arena(document in any_json()) {
            let (arena, text) = (Arena::new(), format!("[{}]", vec![document.to_string(); 50].join(",")));
            json::parse(&arena, text.as_bytes()).unwrap();
            prop_assert!(arena.allocated_bytes() <= 2 * parsed_size(text.as_bytes()));
        }

        #[test]
        fn any_bytes_will_do(text in r#"["\\,a\[]{0,12}"#) {
            prop_assert!(parsed_size(text.as_bytes()) >= BYTES_PER_NODE);
        }
    }
}
