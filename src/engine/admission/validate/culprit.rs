//! Finds the field that made a validation fail, by changing the object and evaluating again.
//!
//! This needs nothing from the evaluator, and so works however the expression is written: through variables, filters
//! or negations. Only fields that the policy names are tried, and the number of tries is bounded.

use crate::document::value::{Arena, Value};

const MAX_TRIES: usize = 128;
/// Maps whose keys may come from params, and so need not be in the policy's text.
const FREE_FORM: [&str; 6] = ["labels", "annotations", "limits", "requests", "nodeSelector", "data"];

/// One step of a path into an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment<'a> {
    Key(&'a str),
    /// A position, and the item's `name` if it has one, by which it is found again after a mutation has moved it.
    Item(usize, &'a str),
}

type Path<'a> = Vec<Segment<'a>>;

pub struct Search<'a, 's> {
    pub arena: &'a Arena,
    /// The validation, after the variables that it uses.
    pub text: &'s str,
    /// Whether the validation holds for an object; `None` if it fails to evaluate.
    pub holds: &'s mut dyn FnMut(Value<'a>) -> Option<bool>,
    pub tries: usize,
}

/// What lies below one place in the object, short of entering list items.
#[derive(Default)]
struct Candidates<'a> {
    lists: Vec<(Path<'a>, &'a [Value<'a>])>,
    /// Children come before their parents.
    fields: Vec<(Path<'a>, Value<'a>)>,
}

impl<'a> Search<'a, '_> {
    /// The path is empty if no part of the object stands out.
    pub fn run(mut self, mut object: Value<'a>) -> Path<'a> {
        let (mut path, mut node) = (Path::new(), object);
        loop {
            let mut candidates = Candidates::default();
            self.gather(node, &mut path, &mut candidates);
            match self.first_failing_item(object, &candidates.lists) {
                Some(found) => (path, node, object) = found,
                None => return self.deciding_field(object, &candidates.fields).cloned().unwrap_or(path),
            }
        }
    }

    fn gather(&self, node: Value<'a>, path: &mut Path<'a>, found: &mut Candidates<'a>) {
        let is_free_form = matches!(path.last(), Some(Segment::Key(key)) if FREE_FORM.contains(key));
        for &(key, child) in node.entries() {
            let is_type = path.is_empty() && matches!(key, "apiVersion" | "kind");
            if is_type || !(is_free_form || self.last_mention(key).is_some()) {
                continue;
            }
            path.push(Segment::Key(key));
            if let Some(items) = child.as_list() {
                found.lists.push((path.clone(), items));
            }
            self.gather(child, path, found);
            found.fields.push((path.clone(), child));
            path.pop();
        }
    }

    fn last_mention(&self, key: &str) -> Option<usize> {
        let text = self.text.as_bytes();
        let is_word = |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(u8::is_ascii_alphanumeric);
        let mut starts = memchr::memmem::rfind_iter(text, key);
        starts.find(|&start| !is_word(start.checked_sub(1)) && !is_word(Some(start + key.len())))
    }

    fn attempt(&mut self, object: Value<'a>) -> Option<bool> {
        self.tries += 1;
        if self.tries > MAX_TRIES { Some(false) } else { (self.holds)(object) }
    }

    /// If the validation holds with the lists emptied: the first item whose return makes it fail, with its path and
    /// the object without the items after it.
    fn first_failing_item(
        &mut self,
        object: Value<'a>,
        lists: &[(Path<'a>, &'a [Value<'a>])],
    ) -> Option<(Path<'a>, Value<'a>, Value<'a>)> {
        let arena = self.arena;
        let keeping = |mut count: usize| {
            lists.iter().fold(object, |object, (path, items)| {
                let (kept, _) = items.split_at(count.min(items.len()));
                count -= kept.len();
                edited(arena, object, path, Some(Value::List(kept)))
            })
        };
        let (mut holding, mut failing) = (0, lists.iter().map(|(_, items)| items.len()).sum::<usize>());
        if failing == 0 || self.attempt(keeping(0)) != Some(true) {
            return None;
        }
        while failing - holding > 1 {
            let middle = holding.midpoint(failing);
            if self.attempt(keeping(middle)) == Some(true) { holding = middle } else { failing = middle }
        }
        let mut items = lists.iter().flat_map(|(path, items)| items.iter().enumerate().map(move |item| (path, item)));
        let (path, (index, &item)) = items.nth(holding).filter(|_| self.tries <= MAX_TRIES)?;
        Some(([&path[..], &[Segment::Item(index, item.text_at(&["name"]))]].concat(), item, keeping(failing)))
    }

    fn deciding_field<'f>(&mut self, object: Value<'a>, fields: &'f [(Path<'a>, Value<'a>)]) -> Option<&'f Path<'a>> {
        // Guards come first in an expression, so what is named last is most likely what is being tested.
        let is_leaf = |value: Value<'_>| value.entries().is_empty();
        let mut fields: Vec<_> = fields.iter().collect();
        fields.sort_by_cached_key(|(path, value)| match path.last() {
            Some(Segment::Key(key)) if is_leaf(*value) => (0, std::cmp::Reverse(self.last_mention(key))),
            _ => (1, std::cmp::Reverse(None)),
        });
        let (mut required, mut harmless) = (Vec::new(), Vec::new());
        for (path, value) in fields {
            match self.attempt(edited(self.arena, object, path, None)) {
                // Of a whole `spec`, or of a map with a required field, this only shows that it was optional.
                Some(true) if is_leaf(*value) || (required.is_empty() && path.len() > 1) => return Some(path),
                Some(true) => {}
                Some(false) => harmless.push(path),
                None => required.push((path, is_leaf(*value))),
            }
            let opposite = value.as_bool().map(|flag| Value::Bool(!flag));
            if opposite.is_some() && self.attempt(edited(self.arena, object, path, opposite)) == Some(true) {
                return Some(path);
            }
        }
        // Several fields may each be enough to fail it. Then the last to go is one of them.
        let mut rest = object;
        for path in harmless.iter().copied().filter(|_| harmless.len() > 1) {
            let fewer = edited(self.arena, rest, path, None);
            match self.attempt(fewer) {
                Some(true) => return Some(path),
                Some(false) => rest = fewer,
                None => {}
            }
        }
        // The value itself is at fault, as an image's name can be: the expression reads it, and cannot do without.
        let is_specific = |&&(path, is_leaf): &&(&Path<'a>, bool)| is_leaf || path.len() > 1;
        required.iter().find(is_specific).map(|&(path, _)| path).filter(|_| self.tries <= MAX_TRIES)
    }
}

/// A copy with another value at `path`, or without that field.
fn edited<'a>(arena: &'a Arena, node: Value<'a>, path: &[Segment<'a>], value: Option<Value<'a>>) -> Value<'a> {
    match *path {
        [] => value.unwrap_or_default(),
        [Segment::Key(key)] if value.is_none() => node.without(arena, &[key]),
        [Segment::Key(key), ref rest @ ..] => node.with(arena, &[key], edited(arena, node.at(&[key]), rest, value)),
        [Segment::Item(index, _), ref rest @ ..] => {
            let edit = |(at, &item)| if at == index { edited(arena, item, rest, value) } else { item };
            Value::list(arena, node.items().iter().enumerate().map(edit))
        }
    }
}
