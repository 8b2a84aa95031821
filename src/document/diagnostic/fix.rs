//! Edits that put a finding right.

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub safety: Safety,
    /// In the source of the finding's own location. They are in order, and do not overlap.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// The text can mean only one thing, and as written it does not load or can only fail.
    Safe,
    /// It changes what a working policy does, or guesses at what was meant.
    Unsafe,
}

impl Safety {
    pub fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Unsafe => "unsafe",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    /// Edits that only touch count too, since the result would depend on their order.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.span.start <= other.span.end && other.span.start <= self.span.end
    }

    /// `text` with edits that are in order. None if one does not fit it.
    pub fn apply<'e>(text: &str, edits: impl IntoIterator<Item = &'e Self>) -> Option<String> {
        let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
        for edit in edits {
            edited.extend([text.get(done..edit.span.start)?, &edit.text]);
            done = edit.span.end;
        }
        Some(edited + text.get(done..)?)
    }
}
