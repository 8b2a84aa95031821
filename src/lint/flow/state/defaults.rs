//! Which fields of a built-in kind get a value when they are left out. It asks the code that fills them in.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::apiserver::Write;
use crate::document::value::{Arena, Value};
use crate::kubernetes::schema::Kind;
use crate::lint::flow::footprint::Segment;

/// How far an object has come on its way to storage.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    /// As mutating policies see a new one.
    Received,
    /// As validating policies see a new one.
    Prepared,
    Stored,
}

/// A kind, and a struct in it: the keys that lead there, with none for an item of a list.
type Question = (*const Kind, Stage, Vec<Option<std::rc::Rc<str>>>);

#[derive(Default)]
pub struct Defaults(RefCell<HashMap<Question, Vec<String>>>);

impl Defaults {
    /// Whether the struct at a path gains this field when it is empty.
    pub fn fill(&self, kind: &Kind, stage: Stage, owner: &[Segment], field: &str) -> bool {
        let keys = owner.iter().map(|it| if let Segment::Key(key) = it { Some(key.clone()) } else { None }).collect();
        let mut answers = self.0.borrow_mut();
        let filled =
            answers.entry((kind, stage, keys)).or_insert_with(|| filled(kind, stage, owner).unwrap_or_default());
        filled.iter().any(|name| name == field)
    }
}

fn filled(kind: &Kind, stage: Stage, owner: &[Segment]) -> Option<Vec<String>> {
    let arena = Arena::new();
    let bare = owner.iter().rfold(Value::EMPTY_MAP, |inner, segment| match segment {
        Segment::Key(key) => Value::map(&arena, [(&**key, inner)]),
        _ => Value::list(&arena, [inner]),
    });
    let decoded = kind.decode(&arena, bare.with(&arena, &["metadata", "name"], "name".into())).ok()?.object;
    let later = match stage {
        Stage::Received => decoded,
        Stage::Prepared => kind.prepare(&arena, decoded, &Write { namespace: "default", ..Write::default() }),
        Stage::Stored => kind.as_stored(&arena, decoded).ok()?,
    };
    // Storing an object drops some parts, such as the status, so both forms are looked at.
    let entries = [decoded, later].into_iter().flat_map(|object| {
        let found = owner.iter().fold(object, |outer, segment| match segment {
            Segment::Key(key) => outer.at(&[key]),
            _ => outer.items().first().copied().unwrap_or_default(),
        });
        found.entries()
    });
    Some(entries.filter(|(_, value)| !value.is_null()).map(|(key, _)| (*key).to_owned()).collect())
}
