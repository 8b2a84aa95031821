//! One Kubernetes object as it was written, and the unpacking of Lists.

use std::sync::Arc;

use crate::document::diagnostic::{Diagnostic, Location, Source, Span};
use crate::document::yaml::{Node, NodeKind, Note, NoteKind, Pair, ScalarStyle};

#[derive(Clone, Debug)]
pub struct Object {
    /// The document that holds the object. Its lines are numbered as in the file.
    pub source: Arc<Source>,
    pub node: Node,
    pub notes: Vec<Note>,
}

impl Object {
    pub fn api_version(&self) -> &str {
        self.node.text_at(&["apiVersion"])
    }

    pub fn kind(&self) -> &str {
        self.node.text_at(&["kind"])
    }

    pub fn name(&self) -> &str {
        self.node.text_at(&["metadata", "name"])
    }

    pub fn namespace(&self) -> &str {
        self.node.text_at(&["metadata", "namespace"])
    }

    /// A short place that stands for the whole object: its kind, or else its first key.
    pub fn location(&self) -> Location {
        let first_key = || self.node.pairs().first().map(|pair| pair.key_span);
        self.source.at(self.node.get("kind").map(|kind| kind.span).or_else(first_key).unwrap_or(self.node.span))
    }

    /// The place of a field such as `spec.containers[0].image` or `metadata.labels[a.b/c]`, or of as much of it as was written.
    pub fn locate(&self, path: &str) -> Location {
        let (mut node, mut rest, mut found) = (&self.node, path, None);
        while let Some((child, span, after)) = step(node, rest) {
            (node, rest, found) = (child, after, Some(span));
        }
        found.map_or_else(|| self.location(), |span| self.source.at(span))
    }

    /// Refuses an object in which YAML would drop text.
    pub fn checked(self) -> Result<Self, Diagnostic> {
        if let Some(note) = self.notes.iter().find(|note| note.is_fatal()) {
            return Err(note.diagnostic(&self.source));
        }
        if self.is_repeated("kind") && self.is_repeated("metadata") {
            let error = Diagnostic::error("this object replaces the one above it, since they are in one document");
            return Err(error.at(self.location()).with_help("put a `---` line between them"));
        }
        Ok(self)
    }

    fn is_repeated(&self, key: &str) -> bool {
        let mut repeats = self.notes.iter().filter(|note| matches!(note.kind, NoteKind::DuplicateKey { .. }));
        let pair = self.node.pairs().iter().find(|pair| pair.key == key);
        pair.is_some_and(|pair| repeats.any(|note| note.span == pair.key_span))
    }

    /// The objects that a document stands for: itself, or the items of a List. Each has an apiVersion and a kind.
    pub fn expand(document: Result<Self, Diagnostic>) -> Vec<Result<Self, Diagnostic>> {
        match document.and_then(Self::typed) {
            Ok(list) if list.is_list() => list.into_items().flat_map(|item| Self::expand(Ok(item))).collect(),
            other => vec![other],
        }
    }

    fn typed(self) -> Result<Self, Diagnostic> {
        let refuse = |message: &str| Diagnostic::error(message).at(self.location());
        match &self.node.kind {
            NodeKind::Map(_) => {}
            NodeKind::List(_) => {
                let help = "separate objects with `---`, or put them in the `items` of a v1 List";
                return Err(refuse("expected a Kubernetes object, found a list").with_help(help));
            }
            _ => return Err(refuse("expected a Kubernetes object, with an apiVersion and a kind")),
        }
        if let Some(key) = ["apiVersion", "kind"].into_iter().find(|key| self.node.text_at(&[key]).is_empty()) {
            let near =
                crate::document::diagnostic::nearest(key, self.node.pairs().iter().map(|pair| pair.key.as_str()));
            let diagnostic = refuse(&format!("the object has no {key}"));
            return Err(match near {
                Some(near) if near == key => diagnostic.with_help(format!("{key} must be a string that is not empty")),
                Some(near) => diagnostic.with_help(format!("write `{key}`, not `{near}`")),
                None => diagnostic,
            });
        }
        let malformed =
            self.node.get("items").is_none_or(|items| !matches!(items.kind, NodeKind::List(_) | NodeKind::Null));
        if malformed && (self.api_version(), self.kind()) == ("v1", "List") {
            return Err(refuse("a List needs `items`, a list of objects"));
        }
        Ok(self)
    }

    /// A custom kind may end in `List` too, but then it has no `items`.
    fn is_list(&self) -> bool {
        let items = self.node.get("items");
        self.kind().ends_with("List") && items.is_some_and(|i| matches!(i.kind, NodeKind::List(_) | NodeKind::Null))
    }

    /// The API server leaves the type out of the items of a typed list, such as a PodList.
    fn into_items(self) -> impl Iterator<Item = Self> {
        let implied =
            [("apiVersion", self.api_version()), ("kind", self.kind().strip_suffix("List").unwrap_or_default())];
        let implied = (self.kind() != "List").then(|| implied.map(|(key, value)| (key, value.to_owned())));
        let Self { source, node, notes } = self;
        let pairs = if let NodeKind::Map(pairs) = node.kind { pairs } else { Vec::new() };
        let items = pairs.into_iter().filter(|pair| pair.key == "items").flat_map(|pair| match pair.value.kind {
            NodeKind::List(items) => items,
            _ => Vec::new(),
        });
        let mut notes = notes.into_iter().peekable();
        items.filter(|node| !node.is_null()).map(move |mut node| {
            for (key, value) in implied.iter().flatten() {
                imply(&mut node, key, value);
            }
            let notes = std::iter::from_fn(|| notes.next_if(|note| note.span.start < node.span.end)).collect();
            Self { source: Arc::clone(&source), node, notes }
        })
    }
}

/// Gives a map a string that was not written in it, unless it has that key.
pub(super) fn imply(node: &mut Node, key: &str, value: &str) {
    let span = (node.span.start..node.span.start).into();
    if let (None, NodeKind::Map(pairs)) = (node.get(key).map(drop), &mut node.kind) {
        let value = Node { kind: NodeKind::String(value.to_owned(), ScalarStyle::Plain), span };
        pairs.push(Pair { key: key.to_owned(), key_span: span, value });
    }
}

/// The child that a path starts with, its place, and the rest of the path. A key may itself hold dots.
fn step<'n, 'p>(node: &'n Node, path: &'p str) -> Option<(&'n Node, Span, &'p str)> {
    if let NodeKind::List(items) = &node.kind {
        let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
        return items.get(index.parse::<usize>().ok()?).map(|item| (item, item.span, rest));
    }
    if let Some((key, rest)) = path.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        return node.pairs().iter().find(|pair| pair.key == key).map(|pair| (&pair.value, pair.key_span, rest));
    }
    let path = path.strip_prefix('.').unwrap_or(path);
    let fitting = node.pairs().iter().filter_map(|pair| {
        let rest = path.strip_prefix(&pair.key).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))?;
        Some((&pair.value, pair.key_span, rest))
    });
    fitting.min_by_key(|(.., rest)| rest.len())
}

#[cfg(test)]
mod tests {
    use crate::document::input::from_text;

    #[test]
    fn unpacks_lists() {
        let text = "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: PodList, items: [{metadata: {name: a}}]}\n\
                    - {apiVersion: x/v1, kind: AllowList, metadata: {name: b}, spec: yes}\n\
                    ---\n{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": null}";
        let objects = from_text("f", text).unwrap();
        let seen: Vec<_> = objects.iter().map(|o| (o.api_version(), o.kind(), o.name(), o.notes.len())).collect();
        assert_eq!(seen, [("v1", "Pod", "a", 0), ("x/v1", "AllowList", "b", 1)]);
    }

    #[test]
    fn locates_a_field_by_its_path() {
        let object = from_text("f", "apiVersion: v1\nkind: A\na:\n- x\n- b: 1\n  b.c: {d: 1}").unwrap().remove(0);
        for (path, place) in
            [("a[1].b", "f:5:3"), ("a[1].b.c.d", "f:6:9"), ("a[1][b.c].d", "f:6:9"), ("a[7].b", "f:3:1"), ("", "f:2:7")]
        {
            assert_eq!(object.locate(path).to_string(), place, "{path}");
        }
    }

    #[test]
    fn refuses_two_objects_with_no_separator() {
        let object = "apiVersion: v1\nkind: A\nmetadata: {name: a}\n";
        assert!(from_text("f", &object.repeat(2)).unwrap_err()[0].to_string().starts_with("f:5:7: this object"));
        assert!(from_text("f", &format!("{object}kind: A")).is_ok());
    }

    #[test]
    fn reports_every_bad_document_at_its_line() {
        let text = "apiVersion: v1\n---\n- a\n---\n{apiVersion: v1, kind: List}\n---\n[\n---\n{apiVersion: v1, kind: A, e: ! x}";
        let errors: Vec<_> = from_text("f", text).unwrap_err().iter().map(ToString::to_string).collect();
        let want =
            ["f:1:1: the object has no kind", "f:3:1: expected", "f:5:24: a List", "f:8:1: invalid", "f:9:30: an"];
        assert!(errors.len() == want.len() && errors.iter().zip(want).all(|(e, w)| e.starts_with(w)), "{errors:#?}");
    }
}
