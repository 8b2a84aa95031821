//! What admission decides about a request.
//!
//! It follows `staging/src/k8s.io/apiserver/pkg/endpoints/filters/warning.go` in Kubernetes v1.34.

use std::collections::BTreeMap;

use super::Interrupted;
use crate::document::value::Value;
use crate::engine::policy::Reason;

/// Once a response's warnings pass this many characters, the API server shortens each of them.
const WARNING_CHARACTERS: usize = 4096;
const SHORTENED_WARNING_CHARACTERS: usize = 256;

#[derive(Clone, Debug)]
pub struct Decision<'a> {
    /// After mutation; as it came if mutation was refused.
    pub object: Value<'a>,
    pub denial: Option<Denial>,
    pub warnings: Vec<String>,
    /// Under the keys that the API server would give them, such as `policy/key`.
    pub audit_annotations: BTreeMap<String, String>,
    /// Why a shadow binding was cut short. The decision stands, and another attempt would only complete the record.
    pub unfinished: Option<Interrupted>,
}

impl<'a> Decision<'a> {
    pub fn allowing(object: Value<'a>) -> Self {
        Self { object, denial: None, warnings: Vec::new(), audit_annotations: BTreeMap::new(), unfinished: None }
    }

    pub fn is_allowed(&self) -> bool {
        self.denial.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Denial {
    pub code: u16,
    pub reason: Reason,
    pub message: String,
    /// The messages of further mutations that failed too.
    pub other_causes: Vec<String>,
    /// Whether a policy broke, rather than judged the request.
    pub is_error: bool,
}

impl Denial {
    pub fn error(reason: Reason, message: String) -> Self {
        Self { code: reason.code(), reason, message, other_causes: Vec::new(), is_error: true }
    }
}

/// A response's warnings, without repeats and within the API server's limits.
#[derive(Default)]
pub(super) struct Warnings {
    kept: Vec<String>,
    characters: usize,
    is_shortening: bool,
}

impl Warnings {
    pub fn add(&mut self, text: &str) {
        // A header cannot hold a line break, and the API server would drop the whole warning.
        let text = text.replace(char::is_control, " ");
        if (self.is_shortening && self.characters >= WARNING_CHARACTERS) || self.kept.contains(&text) {
            return;
        }
        self.kept.push(text);
        let total = |limit| self.kept.iter().map(|text| text.chars().take(limit).count()).sum::<usize>();
        self.is_shortening |= total(WARNING_CHARACTERS + 1) > WARNING_CHARACTERS;
        self.characters = total(SHORTENED_WARNING_CHARACTERS);
    }

    pub fn finish(self) -> Vec<String> {
        if !self.is_shortening {
            return self.kept;
        }
        self.kept.iter().map(|text| text.chars().take(SHORTENED_WARNING_CHARACTERS).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gathered(texts: impl IntoIterator<Item = String>) -> Vec<String> {
        let mut warnings = Warnings::default();
        texts.into_iter().for_each(|text| warnings.add(&text));
        warnings.finish()
    }

    #[test]
    fn warnings_are_single_lines_without_repeats() {
        assert_eq!(gathered(["a\nb", "c", "c"].map(String::from)), ["a b", "c"]);
    }

    #[test]
    fn warnings_are_shortened_only_past_the_limit() {
        assert_eq!(gathered(["é".repeat(4096)]), ["é".repeat(4096)]);
        assert_eq!(gathered(["é".repeat(4096), "x".into()]), ["é".repeat(256), "x".into()]);
        assert_eq!(gathered((0..100).map(|n| format!("{n:0<1000}{n}"))).len(), 16);
    }
}
