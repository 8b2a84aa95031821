//! Strict decoding of a document into Rust types, gathering every error rather than the first.
//!
//! A read that fails records a diagnostic and gives an empty result, so decoding goes on. Whatever was
//! decoded may be trusted only if [`Decoder::finish`] returns nothing.

use std::cell::RefCell;
use std::fmt::{self, Display};
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::{Node, NodeKind, ScalarStyle};
use crate::document::diagnostic::{Diagnostic, Location, Source, Span};

/// A string from a file, which can say where any part of it was written.
#[derive(Clone, Debug)]
pub struct Text {
    value: Box<str>,
    style: ScalarStyle,
    pub location: Location,
}

impl Text {
    pub fn as_str(&self) -> &str {
        &self.value
    }

    /// The place of a byte range of the string.
    pub fn locate(&self, inner: Range<usize>) -> Location {
        let Location { source, span } = &self.location;
        source.at(self.style.locate(source.text(), *span, &self.value, inner))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.value
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// Collects the errors of one document.
pub struct Decoder {
    source: Arc<Source>,
    errors: RefCell<Vec<Diagnostic>>,
}

impl Decoder {
    pub fn new(source: &Arc<Source>) -> Self {
        Self { source: Arc::clone(source), errors: RefCell::default() }
    }

    pub fn root<'d>(&'d self, node: &'d Node) -> Field<'d> {
        let span = node.pairs().first().map_or(node.span, |first| first.key_span);
        Field { decoder: self, node: Some(node), span, path: String::new() }
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.errors.borrow_mut().push(diagnostic);
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        self.errors.into_inner()
    }
}

/// A place in a document. It may be empty: as in Kubernetes, null counts as absent.
#[derive(Clone)]
pub struct Field<'d> {
    decoder: &'d Decoder,
    node: Option<&'d Node>,
    /// The value if it is a scalar, else its key, else the nearest ancestor's.
    span: Span,
    /// Such as `spec.mutations[0].patchType`.
    path: String,
}

impl<'d> Field<'d> {
    pub fn node(&self) -> Option<&'d Node> {
        self.node
    }

    pub fn is_present(&self) -> bool {
        self.node.is_some()
    }

    pub fn location(&self) -> Location {
        self.decoder.source.at(self.span)
    }

    /// A diagnostic about this field, to add to and then [`report`](Self::report).
    pub fn diagnostic(&self, message: impl Display) -> Diagnostic {
        let separator = if self.path.is_empty() { "" } else { ": " };
        Diagnostic::error(format!("{}{separator}{message}", self.path)).at(self.location())
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.decoder.report(diagnostic);
    }

    pub fn error(&self, message: impl Display) {
        self.report(self.diagnostic(message));
    }

    /// Reports the field if it is absent, an empty string or an empty list.
    pub fn required(self) -> Self {
        let is_empty = |node: &Node| match &node.kind {
            NodeKind::String(text, _) => text.is_empty(),
            NodeKind::List(items) => items.is_empty(),
            _ => false,
        };
        if self.node.is_some_and(|node| !is_empty(node)) {
            return self;
        }
        self.error("Required value");
        Self { node: None, ..self }
    }

    pub fn text(&self) -> Option<Text> {
        match &self.node?.kind {
            NodeKind::String(value, style) => {
                Some(Text { value: value.as_str().into(), style: *style, location: self.location() })
            }
            _ => self.mismatch("a string"),
        }
    }

    pub fn str(&self) -> Option<&'d str> {
        self.node?.as_str().or_else(|| self.mismatch("a string"))
    }

    pub fn bool(&self) -> Option<bool> {
        if let NodeKind::Bool(value) = self.node?.kind { Some(value) } else { self.mismatch("true or false") }
    }

    /// The value that the field's string names.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        let name = self.str()?;
        let found = choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1);
        if found.is_none() {
            let names = choices.iter().map(|choice| choice.0);
            let supported = names.clone().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
            let message = format_args!("Unsupported value: {name:?}: supported values: {supported}");
            self.report(self.diagnostic(message).suggesting(name, names));
        }
        found
    }

    /// Likewise, for a field that must be there. If it is not, the error lists the choices.
    pub fn required_choice<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        if self.node.is_some_and(|node| node.as_str() != Some("")) {
            return self.choice(choices);
        }
        self.report_missing("set it to", choices);
        None
    }

    /// The items of a list that must hold at least one of the choices.
    pub fn required_choices<T>(&self, choices: &[(&str, T)]) -> Vec<Self> {
        if self.node.is_none_or(|node| matches!(&node.kind, NodeKind::List(items) if items.is_empty())) {
            self.report_missing("list at least one of", choices);
        }
        self.items()
    }

    fn report_missing<T>(&self, advice: &str, choices: &[(&str, T)]) {
        let names: Vec<_> = choices.iter().map(|choice| format!("{:?}", choice.0)).collect();
        self.report(self.diagnostic("Required value").with_help(format!("{advice} {}", names.join(" or "))));
    }

    /// The items of a list; none if it is absent.
    pub fn items(&self) -> Vec<Self> {
        match self.node.map(|node| &node.kind) {
            Some(NodeKind::List(items)) => {
                let item =
                    |(index, node): (usize, &'d Node)| self.child(node, node.span, format!("{}[{index}]", self.path));
                items.iter().enumerate().map(item).collect()
            }
            Some(_) => self.mismatch("a list").unwrap_or_default(),
            None => Vec::new(),
        }
    }

    /// A list of strings, in which a null is an error.
    pub fn strings(&self) -> Vec<String> {
        let string = |item: Self| if item.is_present() { item.str() } else { item.required().str() };
        self.items().into_iter().filter_map(string).map(str::to_owned).collect()
    }

    /// The entries of a map whose keys are the user's own, such as labels; none if it is absent.
    pub fn entries(&self) -> Vec<(&'d str, Self)> {
        let entry =
            |pair: &'d super::Pair| (pair.key.as_str(), self.child(&pair.value, pair.key_span, self.below(&pair.key)));
        self.pairs().iter().map(entry).collect()
    }

    /// A map with a fixed set of keys. Any other key is reported. An absent map reads as an empty one.
    pub fn fields(&self, known: &[&str]) -> Fields<'d> {
        for pair in self.pairs().iter().filter(|pair| !known.contains(&pair.key.as_str())) {
            let unknown = Diagnostic::error(format!("unknown field {:?}", self.below(&pair.key)));
            self.report(unknown.at(self.decoder.source.at(pair.key_span)).suggesting(&pair.key, known.iter().copied()));
        }
        Fields(self.clone())
    }

    fn pairs(&self) -> &'d [super::Pair] {
        match self.node.map(|node| &node.kind) {
            Some(NodeKind::Map(pairs)) => pairs,
            Some(_) => self.mismatch("a map").unwrap_or_default(),
            None => &[],
        }
    }

    fn below(&self, key: &str) -> String {
        if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) }
    }

    fn child(&self, node: &'d Node, key: Span, path: String) -> Self {
        let is_scalar = !matches!(node.kind, NodeKind::Null | NodeKind::List(_) | NodeKind::Map(_));
        let span = if is_scalar { node.span } else { key };
        Self { decoder: self.decoder, node: Some(node).filter(|node| !node.is_null()), span, path }
    }

    fn mismatch<T>(&self, expected: &str) -> Option<T> {
        let (found, quotable) = match self.node?.kind {
            NodeKind::Null => ("null", false),
            NodeKind::Bool(_) => ("a boolean", true),
            NodeKind::Int(_) | NodeKind::Float(_) => ("a number", true),
            NodeKind::String(..) => ("a string", false),
            NodeKind::List(_) => ("a list", false),
            NodeKind::Map(_) => ("a map", false),
        };
        let diagnostic = self.diagnostic(format_args!("expected {expected}, found {found}"));
        self.report(if quotable && expected == "a string" {
            diagnostic.with_help("put it in quotes")
        } else {
            diagnostic
        });
        None
    }
}

/// A map whose keys have been checked.
pub struct Fields<'d>(Field<'d>);

impl<'d> Fields<'d> {
    pub fn get(&self, key: &str) -> Field<'d> {
        let parent = &self.0;
        let path = parent.below(key);
        match parent.node.and_then(|node| node.pairs().iter().find(|pair| pair.key == key)) {
            Some(pair) => parent.child(&pair.value, pair.key_span, path),
            None => Field { decoder: parent.decoder, node: None, span: parent.span, path },
        }
    }
}
