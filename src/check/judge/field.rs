//! Traces a field of a judged object back to the manifest that it came from.

use crate::document::value::Value;
use crate::engine::admission::Segment;

/// Where in the checked object a judged one was written, as the path of its `metadata` and `spec`.
#[derive(Clone)]
pub struct Origin<'a> {
    path: String,
    /// Null if it was not written at all, as a template that a mutation added.
    written: Value<'a>,
}

impl<'a> Origin<'a> {
    pub fn root(object: Value<'a>) -> Self {
        Self { path: String::new(), written: object }
    }

    /// `template` is a path such as `spec.volumeClaimTemplates[0]`.
    pub fn inside(&self, template: &str) -> Self {
        let keys = template.split(['.', '[', ']']).filter(|key| !key.is_empty());
        let written = keys.fold(self.written, |node, key| match (node.as_list(), key.parse::<usize>()) {
            (Some(items), Ok(index)) => items.get(index).copied().unwrap_or_default(),
            _ => node.at(&[key]),
        });
        Self { path: self.join(template), written }
    }

    /// A field in the API server's spelling.
    pub fn join(&self, field: &str) -> String {
        let separator = if self.path.is_empty() || field.is_empty() { "" } else { "." };
        [&self.path, field].join(separator)
    }

    /// A mutation or a controller may have moved an item, or added it. The path to an added one ends at its list.
    /// Also tells whether the field is in the checked object.
    pub fn trace(&self, segments: &[Segment<'_>]) -> (String, bool) {
        let (mut path, mut node) = (self.path.clone(), self.written);
        for &segment in segments {
            match segment {
                Segment::Key(key) => {
                    let is_plain = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
                    let (open, close) =
                        if is_plain { (if path.is_empty() { "" } else { "." }, "") } else { ("[", "]") };
                    path.extend([open, key, close]);
                    node = node.at(&[key]);
                }
                Segment::Item(index, name) => {
                    let items = || node.items().iter().enumerate();
                    let is_it = |(_, item): &(usize, &Value<'_>)| item.text_at(&["name"]) == name;
                    let found =
                        items().nth(index).filter(is_it).or_else(|| items().find(|it| !name.is_empty() && is_it(it)));
                    let Some((index, &item)) = found else { return (path, false) };
                    path.extend(["[", itoa::Buffer::new().format(index), "]"]);
                    node = item;
                }
            }
        }
        (path, !node.is_null())
    }
}
