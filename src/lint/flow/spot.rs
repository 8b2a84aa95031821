//! Where in a policy something was found.

use std::ops::Range;

use crate::document::diagnostic::Location;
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
}
