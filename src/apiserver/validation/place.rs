//! A value that knows where it is, so that a rule can complain about it.

use std::cell::RefCell;
use std::fmt;

use super::{ErrorKind, FieldError};
use crate::document::value::{Arena, Value};
use crate::kubernetes::quantity::Quantity;
use crate::kubernetes::release::{Emulation, Gate};
use crate::kubernetes::schema::Schema;

/// What all places of one object share.
pub struct Walk<'a> {
    pub arena: &'a Arena,
    pub object: Value<'a>,
    /// Null for a create.
    pub old: Value<'a>,
    pub emulation: Emulation,
    errors: &'a RefCell<Vec<FieldError>>,
}

#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// Null if the field is absent.
    pub value: Value<'a>,
    pub schema: Option<Schema<'a>>,
    pub walk: &'a Walk<'a>,
    path: Option<&'a Path<'a>>,
}

struct Path<'a> {
    parent: Option<&'a Path<'a>>,
    step: Step<'a>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'a str),
    Key(&'a str),
    Index(usize),
}

/// Runs `check` on the root of an object, and returns its complaints.
pub fn errors_in(
    emulation: Emulation,
    schema: Option<Schema<'_>>,
    object: Value<'_>,
    old: Value<'_>,
    check: impl FnOnce(Place<'_>),
) -> Vec<FieldError> {
    let (arena, errors) = (Arena::with_capacity(8 << 10), RefCell::default());
    let walk = Walk { arena: &arena, object, old, emulation, errors: &errors };
    check(Place { value: object, schema, walk: &walk, path: None });
    errors.take()
}

impl<'a> Place<'a> {
    fn step(self, step: Step<'a>, value: Value<'a>, schema: Option<Schema<'a>>) -> Self {
        Self { value, schema, walk: self.walk, path: Some(self.walk.arena.alloc(Path { parent: self.path, step })) }
    }

    fn child_schema(self, name: &str) -> Option<Schema<'a>> {
        self.schema?.as_object()?.child(name)
    }

    pub fn field(self, name: &'a str) -> Self {
        self.step(Step::Field(name), self.value.at(&[name]), self.child_schema(name))
    }

    pub fn at(self, path: &[&'a str]) -> Self {
        path.iter().fold(self, |place, name| place.field(name))
    }

    /// The field, if it is there.
    pub fn get(self, name: &'a str) -> Option<Self> {
        self.has(name).then(|| self.field(name))
    }

    /// A map's entry, which is spelled `map[key]`.
    pub fn key(self, key: &'a str) -> Self {
        self.step(Step::Key(key), self.value.at(&[key]), self.child_schema(key))
    }

    pub fn index(self, index: usize) -> Self {
        let item = self.value.items().get(index).copied().unwrap_or_default();
        self.step(Step::Index(index), item, self.schema.and_then(Schema::as_list).map(|list| list.items()))
    }

    pub fn items(self) -> impl DoubleEndedIterator<Item = Self> {
        (0..self.value.items().len()).map(move |index| self.index(index))
    }

    /// The items of the list in a field.
    pub fn each(self, name: &'a str) -> impl Iterator<Item = Self> {
        self.get(name).into_iter().flat_map(Self::items)
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.value.entries().iter().map(move |&(key, _)| (key, self.key(key)))
    }

    /// The same path with another value to quote.
    pub fn holding(self, value: impl Into<Value<'a>>) -> Self {
        Self { value: value.into(), ..self }
    }

    /// The same path with a text to quote that the object does not have.
    pub fn saying(self, text: &str) -> Self {
        self.holding(Value::string(self.walk.arena, text))
    }

    /// The same value and last step, below another parent.
    pub fn grafted_on(self, parent: Self) -> Self {
        self.path.map_or(self, |path| parent.step(path.step, self.value, self.schema))
    }

    /// The same value under another's path. The API server names some faults by a path that does not exist.
    pub fn spelled_as(self, other: Self) -> Self {
        Self { path: other.path, ..self }
    }

    /// The same value one step up, as when the API server leaves out a list's index.
    pub fn spelled_as_parent(self) -> Self {
        Self { path: self.path.and_then(|path| path.parent), ..self }
    }

    /// The same value, with `name` for the last step of its path.
    pub fn renamed(self, name: &'a str) -> Self {
        self.spelled_as_parent().step(Step::Field(name), self.value, self.schema)
    }

    pub fn root(self) -> Self {
        Self { value: self.walk.object, schema: None, path: None, ..self }
    }

    pub fn is_create(self) -> bool {
        self.walk.old.is_null()
    }

    pub fn is_on(self, gate: Gate) -> bool {
        self.walk.emulation.is_on(gate)
    }

    pub fn is_since(self, minor: u8) -> bool {
        self.walk.emulation.is_since(minor)
    }

    pub fn has(self, name: &str) -> bool {
        self.value.get(name).is_some_and(|value| !value.is_null())
    }

    /// Empty if it is no string.
    pub fn text(self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    pub fn text_of(self, name: &str) -> &'a str {
        self.value.text_at(&[name])
    }

    pub fn int_of(self, name: &str) -> Option<i64> {
        self.value.get(name)?.as_int()
    }

    pub fn is_true(self, name: &str) -> bool {
        self.value.at(&[name]).as_bool() == Some(true)
    }

    /// Whether it is absent, or an empty string or list.
    pub fn is_empty(self) -> bool {
        matches!(self.value, Value::Null | Value::String("") | Value::List([]))
    }

    pub fn quantity(self) -> Option<Quantity> {
        Quantity::parse(self.value.as_str()?).ok()
    }

    pub fn report(self, kind: ErrorKind, detail: &str) {
        self.walk.errors.borrow_mut().push(FieldError::new(self.to_string(), kind, self.value, detail));
    }

    pub fn required(self, detail: &str) {
        self.report(ErrorKind::Required, detail);
    }

    pub fn invalid(self, detail: &str) {
        self.report(ErrorKind::Invalid, detail);
    }

    pub fn forbidden(self, detail: &str) {
        self.report(ErrorKind::Forbidden, detail);
    }

    pub fn not_found(self) {
        self.report(ErrorKind::NotFound, "");
    }

    pub fn duplicate(self) {
        self.report(ErrorKind::Duplicate, "");
    }

    pub fn unsupported(self, supported: impl IntoIterator<Item = impl AsRef<str>>) {
        let quoted: Vec<_> = supported.into_iter().map(|value| Value::from(value.as_ref()).to_string()).collect();
        self.report(ErrorKind::NotSupported, &format!("supported values: {}", quoted.join(", ")));
    }

    pub fn too_long(self, most: usize) {
        let unit = if most == 1 { "byte" } else { "bytes" };
        self.report(ErrorKind::TooLong, &format!("may not be more than {most} {unit}"));
    }

    pub fn too_many(self, count: usize, most: usize) {
        let unit = if most == 1 { "item" } else { "items" };
        let count = i64::try_from(count).unwrap_or(i64::MAX);
        self.holding(count).report(ErrorKind::TooMany, &format!("must have at most {most} {unit}"));
    }

    /// Reports each complaint that `form` has about the text.
    pub fn must_be(self, form: impl FnOnce(&str) -> Vec<String>) {
        form(self.text()).iter().for_each(|complaint| self.holding(self.text()).invalid(complaint));
    }

    /// Takes back the complaints that `check` makes, and returns them.
    pub fn trial(self, check: impl FnOnce(Self)) -> Vec<FieldError> {
        let before = self.walk.errors.borrow().len();
        check(self);
        self.walk.errors.borrow_mut().split_off(before)
    }

    pub fn report_all(self, errors: impl IntoIterator<Item = FieldError>) {
        self.walk.errors.borrow_mut().extend(errors);
    }
}

/// The path. That of the root is `<nil>`, as in the API server's messages.
impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps: Vec<_> = std::iter::successors(self.path, |path| path.parent).map(|path| path.step).collect();
        if steps.is_empty() {
            return f.write_str("<nil>");
        }
        steps.iter().rev().enumerate().try_for_each(|(position, step)| match step {
            Step::Field(name) if position == 0 => f.write_str(name),
            Step::Field(name) => write!(f, ".{name}"),
            Step::Key(key) => write!(f, "[{key}]"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}
