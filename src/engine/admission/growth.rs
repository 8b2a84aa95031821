//! Bounds what the mutations of one review add to its object together, counted as the JSON that it becomes.
//!
//! Mutations share what they copy, so memory in use says nothing about the size of the answer.

use std::io;

use super::Interrupted;
use super::context::{Context, PolicyError};
use crate::document::value::Value;
use crate::kubernetes::patch::MAX_ADDED_BYTES;

/// A control character is written as `\u0000`.
const LONGEST_ESCAPE: usize = 6;

#[derive(Default)]
pub struct Growth {
    /// The bytes in the mutations so far, before escaping.
    carried: usize,
    original_bytes: Option<usize>,
}

impl Growth {
    /// Takes the object as a mutation of `carried` bytes left it. It is measured only if it could be too large.
    #[inline]
    pub fn check(&mut self, context: &Context<'_>, object: Value<'_>, carried: usize) -> Result<(), PolicyError> {
        self.carried = self.carried.saturating_add(carried);
        let limit = context.engine.limits.patch_bytes().min(MAX_ADDED_BYTES);
        if self.carried <= limit / LONGEST_ESCAPE { Ok(()) } else { self.measure(context, object, limit) }
    }

    #[cold]
    fn measure(&mut self, context: &Context<'_>, object: Value<'_>, limit: usize) -> Result<(), PolicyError> {
        context.engine.limits.check(context.arena)?;
        let original = *self.original_bytes.get_or_insert_with(|| json_bytes(context.request.object, usize::MAX));
        if json_bytes(object, original + limit) <= original + limit {
            Ok(())
        } else if limit < MAX_ADDED_BYTES {
            Err(Interrupted::OutOfMemory.into())
        } else {
            Err(PolicyError::Failed(format!("the mutations add more than {} MiB to the object", limit >> 20)))
        }
    }
}

/// It stops counting soon after `limit`.
fn json_bytes(value: Value<'_>, limit: usize) -> usize {
    let mut counter = Counter { bytes: 0, limit };
    // The only error is the counter's own.
    let _ = serde_json::to_writer(&mut counter, &value);
    counter.bytes
}

struct Counter {
    bytes: usize,
    limit: usize,
}

impl io::Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes += bytes.len();
        if self.bytes > self.limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
