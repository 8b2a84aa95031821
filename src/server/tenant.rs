//! Whose a review is, so that queues and buffers can be shared fairly before it is parsed.

use std::fmt;
use std::sync::Arc;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};

/// The API server writes the name before the objects, so this much is read only of a cluster-scoped request.
const SEARCHED_BYTES: usize = 4 << 20;
const KEPT_BYTES: usize = 256;

/// An admission review's namespace, or an access review's user.
pub type Tenant = Arc<str>;

/// `body` may be only the beginning of a review.
pub fn tenant_of(body: &[u8]) -> Option<Tenant> {
    let (mut found, searched) = (None, &body[..body.len().min(SEARCHED_BYTES)]);
    // The search ends with an error as soon as it succeeds, and a malformed review is refused later.
    let _ = Search { key: None, found: &mut found }.deserialize(&mut serde_json::Deserializer::from_slice(searched));
    found
}

struct Search<'a> {
    /// Absent at the top level.
    key: Option<&'static str>,
    found: &'a mut Option<Tenant>,
}

impl<'de> DeserializeSeed<'de> for Search<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a review")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match (self.key, key.as_str()) {
                (None, "request") => return map.next_value_seed(Search { key: Some("namespace"), ..self }),
                (None, "spec") => return map.next_value_seed(Search { key: Some("user"), ..self }),
                (Some(wanted), key) if key == wanted => {
                    let name = map.next_value::<String>()?;
                    *self.found = Some(name[..name.floor_char_boundary(KEPT_BYTES)].into());
                    return Err(M::Error::custom("found"));
                }
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_review_s_own_field_counts() {
        for (body, tenant) in [
            (
                r#"{"kind": "a", "request": {"object": {"namespace": "other"}, "namespace": "shop", "oldObject": {"#,
                Some("shop"),
            ),
            (r#"{"namespace": "other", "request": {"name": "\"namespace\":\"other\""}}"#, None),
            (r#"{"spec": {"resourceAttributes": {"namespace": "shop"}, "user": "dev"}}"#, Some("dev")),
            (r#"{"request": {"namespace": 1}}"#, None),
            ("[", None),
        ] {
            assert_eq!(tenant_of(body.as_bytes()).as_deref(), tenant, "{body}");
        }
    }
}
