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
    Absent {
        path: Path,
        /// The value that its absence stands for, if it stands for one.
        zero: Option<&'static str>,
    },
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
        mend: Option<Mend>,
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
    /// A removal from this list by an index that an earlier removal has made stale.
    ShiftedIndex(Path),
}

/// How the text at a mismatch is put right.
#[derive(Clone, Debug)]
pub enum Mend {
    Rename(String),
    ToText,
}

impl Problem {
    pub fn mismatch(message: String, help: Option<String>) -> Self {
        Self::Mismatch { message, help, mend: None }
    }

    /// Equal for the problems that are one mistake, made again for another kind or another list of containers.
    pub fn cause(&self) -> Option<String> {
        let of = |what: &str, path: &Path| {
            let is_branch =
                |key: &&str| key.ends_with("ontainers") || ["spec", "template", "jobTemplate"].contains(key);
            let keys: Vec<_> = path.keys().filter(|key| !is_branch(key)).collect();
            let last = if keys.is_empty() { path.keys().last() } else { None };
            Some(format!("{what} {:?} {keys:?} {last:?}", path.input))
        };
        match self {
            Self::Absent { path, .. } => of("absent", path),
            Self::Null(path) => of("null", path),
            Self::UnknownField { path, .. } => of("unknown", path),
            Self::MissingPath { path, .. } => of("missing", path),
            Self::Atomic(path) => of("atomic", path),
            Self::Clobber(path) => of("clobber", path),
            Self::NestedLoops { inner, .. } => of("nested", inner),
            _ => None,
        }
    }
}
