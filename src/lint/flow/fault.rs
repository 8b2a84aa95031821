//! What can go wrong in a policy's expressions. The rules put it into words.

use super::footprint::Path;
use super::spot::Spot;
use crate::engine::policy::Operation;

pub struct Fault<'s> {
    pub spot: Spot<'s>,
    pub problem: Problem,
    /// The first request that brings it out: its operation, and its resource with any subresource.
    pub operation: Operation,
    pub resource: String,
    /// False if only some objects, or some of the matched kinds, bring it out.
    pub is_certain: bool,
}

#[derive(Clone, Debug)]
pub enum Problem {
    /// A read of what is not there, which `is_certain` if it never is.
    Absent(Path),
    /// A lookup in a map literal, or the `value()` of an optional, that finds nothing.
    Empty,
    /// A use of an input, or of a part of one, that is null.
    Null(Path),
    /// A read or a write of a field that the schema lacks.
    UnknownField {
        path: Path,
        kind: String,
        nearest: Option<String>,
    },
    Mismatch {
        message: String,
        help: Option<String>,
    },
    /// A failure in a messageExpression that has no message beside it.
    NoMessage(Box<Problem>),
    NestedLoops {
        outer: Path,
        inner: Path,
    },
    /// A literal that older API servers cannot convert: what it is, and what to write instead.
    NestedLiteral {
        what: &'static str,
        instead: &'static str,
    },
    /// An apply configuration that sets something atomic, or copies what may hold it.
    Atomic(Path),
    /// A patch that needs what is not there. It `has_vanished` if an earlier mutation added it empty.
    MissingPath {
        path: Path,
        has_vanished: bool,
    },
    /// A patch whose path has a key with a raw `/`, or a key that may have one.
    UnescapedKey(Option<String>),
    /// An `add` over a map or list that has contents.
    Clobber(Path),
    /// An append that does not look at what is there.
    BlindAppend(Path),
}
