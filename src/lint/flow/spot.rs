//! Where in a policy something was found.

use std::ops::Range;

use crate::document::diagnostic::{Edit, Location};
use crate::document::yaml::Text;

/// A part of an expression.
#[derive(Clone)]
pub struct Spot<'s> {
    pub text: &'s Text,
    pub range: Range<usize>,
}

impl Spot<'_> {
    pub fn location(&self) -> Location {
        self.text.locate(self.range.clone())
    }

    pub fn written(&self) -> &str {
        self.text.get(self.range.clone()).unwrap_or_default()
    }

    pub fn is(&self, other: &Spot<'_>) -> bool {
        std::ptr::eq(self.text, other.text) && self.range == other.range
    }

    /// The edits that put `new` for the last `old` in it.
    pub fn respell(&self, old: &str, new: &str) -> Option<Vec<Edit>> {
        let start = self.range.start + self.written().rfind(old)?;
        self.text.edit(&[(start..start + old.len(), new)])
    }

    pub fn surround(&self, before: &str, after: &str) -> Option<Vec<Edit>> {
        let Range { start, end } = self.range;
        self.text.edit(&[(start..start, before), (end..end, after)])
    }
}
