//! JSON in and out of the tree.

mod plain;
mod read;
mod tokens;
mod write;

pub use read::{ParseError, Paths, parse, parse_except};
pub use write::{to_string, write, write_string};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::value::testing::{any_json, seeded, to_serde};
    use crate::document::value::{Arena, MAX_DEPTH, Value};

    #[test]
    fn reads_numbers_as_kubernetes_does() {
        let arena = Arena::new();
        let numbers = parse(&arena, b"[1, 1.0, -9223372036854775808, 9223372036854775808, 1e2]").unwrap();
        let want = [1.into(), Value::Float(1.0), i64::MIN.into(), Value::Float(2_f64.powi(63)), Value::Float(100.0)];
        assert_eq!(numbers, Value::List(&want));
    }

    #[test]
    fn writes_whole_floats_as_go_does() {
        let floats = [2.0, 0.5, 1e20, 1e21, 1e-7, f64::NAN].map(Value::Float);
        assert_eq!(to_string(Value::List(&floats)), "[2,0.5,100000000000000000000,1e+21,1e-7,null]");
    }

    #[test]
    fn the_last_duplicate_key_wins() {
        assert_eq!(to_string(parse(&Arena::new(), br#"{"b":1,"a":2,"b":3}"#).unwrap()), r#"{"a":2,"b":3}"#);
    }

    #[test]
    fn nesting_is_limited() {
        let arena = Arena::new();
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(parse(&arena, nested(MAX_DEPTH).as_bytes()).is_ok());
        let error = parse(&arena, nested(MAX_DEPTH + 1).as_bytes()).unwrap_err();
        assert!(error.to_string().contains("512 levels"), "{error}");
    }

    #[test]
    fn reads_every_escape_as_go_does() {
        let arena = Arena::new();
        let text = parse(&arena, br#""\"\\\/\b\f\n\r\t \u00e9\uD83D\ude00 \ud83d\u0041\ude00""#).unwrap();
        assert_eq!(text.as_str(), Some("\"\\/\u{8}\u{c}\n\r\t é😀 \u{fffd}A\u{fffd}"));
    }

    #[test]
    fn an_error_says_what_and_where() {
        for (input, want) in [
            (&b"{\n  \"a\": [1 2]}"[..], "expected `,` or a closing bracket at line 2 column 11"),
            (b"{\"a\":", "unexpected end of input at line 1 column 6"),
            (b"\"\xff\"", "invalid UTF-8 at line 1 column 2"),
            (b"1e999", "invalid number at line 1 column 1"),
            (b"\"\\u+123\"", "invalid escape at line 1 column 2"),
            (b"{} {}", "trailing characters at line 1 column 4"),
        ] {
            assert_eq!(parse(&Arena::new(), input).unwrap_err().to_string(), want);
        }
    }

    #[test]
    fn only_the_lists_at_the_given_paths_are_left_unread() {
        let (arena, input) = (Arena::new(), br#"{"a":{"x":[1,{"y":"\n"}],"z":[2]},"b":{"x":3},"c":{"x":[4]},"x":[5]}"#);
        let value = parse_except(&arena, input, &[&["a", "b"], &["x"]]).unwrap();
        assert_eq!(to_string(value), r#"{"a":{"x":[],"z":[2]},"b":{"x":3},"c":{"x":[4]},"x":[5]}"#);
        let deep = format!(r#"{{"x":{}{}}}"#, "[".repeat(MAX_DEPTH), "]".repeat(MAX_DEPTH));
        assert!(parse_except(&arena, deep.as_bytes(), &[&["x"]]).unwrap_err().to_string().contains("512 levels"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, ..seeded() })]

        #[test]
        fn accepts_just_what_serde_json_accepts(
            text in r#"([\[\]{}",: \n\\01.eE+é\x01-]|"a"|"a":|\{"a":\{\},|null|true|fals|\\u00e|\\n){0,7}"#,
        ) {
            let (arena, oracle) = (Arena::new(), serde_json::from_str::<serde_json::Value>(&text));
            prop_assert_eq!(parse(&arena, text.as_bytes()).is_ok(), oracle.is_ok());
            let wrapped = format!(r#"{{"x":[{text}]}}"#);
            let read = |unread| parse_except(&arena, wrapped.as_bytes(), unread).map(drop).map_err(|it| it.to_string());
            prop_assert_eq!(read(&[&["x"]]), read(&[]));
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn agrees_with_serde_json(document in any_json()) {
            let (arena, text) = (Arena::new(), format!("{document:#}"));
            let value = parse(&arena, text.as_bytes()).unwrap();
            prop_assert_eq!(&to_serde(value), &document);
            prop_assert_eq!(to_string(value), document.to_string());
        }
    }
}
