//! JSON in and out of the tree.

mod read;
mod write;

pub use read::{ParseError, parse};
pub use write::{to_string, write, write_string};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::testing::{any_json, seeded, to_serde};
    use crate::value::{Arena, MAX_DEPTH, Value};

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
