//! Cuts a response into its objects as it arrives, so that a long list is never in memory as a whole.

use memchr::memchr2;

use super::Error;

/// Far more than etcd stores under one key.
const LARGEST_OBJECT_BYTES: usize = 32 << 20;

/// It follows only strings and brackets. Whoever parses the pieces finds any other fault.
#[derive(Default)]
pub struct Splitter {
    /// The brackets around each object.
    container: &'static [u8],
    open: Vec<u8>,
    in_string: bool,
    is_escaped: bool,
    object: Vec<u8>,
    /// All that lies outside the objects, without the commas between them.
    rest: Vec<u8>,
}

impl Splitter {
    /// For the `items` of a list.
    pub fn of_list() -> Self {
        Self { container: b"{[", ..Self::default() }
    }

    /// For the events of a watch.
    pub fn of_stream() -> Self {
        Self::default()
    }

    /// Gives `found` each object that these bytes complete.
    pub fn push(&mut self, mut bytes: &[u8], mut found: impl FnMut(&[u8]) -> Result<(), Error>) -> Result<(), Error> {
        while let Some(&byte) = bytes.first() {
            let is_text = self.in_string && !self.is_escaped && !matches!(byte, b'"' | b'\\');
            let taken;
            (taken, bytes) =
                bytes.split_at(if is_text { memchr2(b'"', b'\\', bytes).unwrap_or(bytes.len()) } else { 1 });
            let is_between = self.object.is_empty() && self.open == self.container;
            if !self.object.is_empty() || (is_between && byte == b'{' && !self.in_string) {
                self.object.extend_from_slice(taken);
            } else if !is_between || byte == b']' {
                self.rest.extend_from_slice(taken);
            }
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'"' => self.in_string = !self.in_string,
                b'\\' => self.is_escaped = true,
                _ if self.in_string => {}
                b'{' | b'[' => self.open.push(byte),
                b'}' | b']' => drop(self.open.pop()),
                _ => {}
            }
            if self.object.len().max(self.rest.len()) > LARGEST_OBJECT_BYTES {
                return Err(Error::unusable(format_args!("an object is over {} MiB", LARGEST_OBJECT_BYTES >> 20)));
            }
            if !self.object.is_empty() && self.open.len() == self.container.len() {
                found(&std::mem::take(&mut self.object))?;
            }
        }
        Ok(())
    }

    /// The list with its `items` emptied.
    pub fn finish(self) -> Vec<u8> {
        self.rest
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;
    use crate::document::value::testing::{any_json, seeded};

    fn split(mut splitter: Splitter, text: &str, chunk: usize) -> (Vec<Value>, Vec<u8>) {
        let mut objects = Vec::new();
        for bytes in text.as_bytes().chunks(chunk) {
            splitter
                .push(bytes, |it| serde_json::from_slice(it).map(|it| objects.push(it)).map_err(Error::unusable))
                .unwrap();
        }
        (objects, splitter.finish())
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn objects_come_out_whole_however_the_bytes_arrive(
            contents in proptest::collection::vec((any_json(), r#"[\\"{}\[\],a]{0,6}"#), 0..4),
            chunk in 1..40_usize,
        ) {
            let objects: Vec<_> = contents.iter().map(|(value, key)| json!({key: value})).collect();
            let list = |items: &[Value]| json!({"kind": "[{", "items": items, "metadata": {"continue": "\\", "a": {"b": [{}]}}});
            let (found, rest) = split(Splitter::of_list(), &format!("{:#}", list(&objects)), chunk);
            prop_assert_eq!((&found, serde_json::from_slice::<Value>(&rest).unwrap()), (&objects, list(&[])));
            let lines: String = objects.iter().map(|object| format!("{object}\n")).collect();
            prop_assert_eq!(split(Splitter::of_stream(), &lines, chunk), (objects, Vec::new()));
        }
    }
}
