//! Objects that already hold something next to what a mutation writes, with which it may conflict.

use super::sample::{Editor, least};
use crate::cel::Input;
use crate::document::value::Value;
use crate::kubernetes::schema::{Field, Object, Scalar, Schema, Shape};
use crate::lint::flow::{Path, Segment, Write};

pub struct Neighbour<'a> {
    pub object: Value<'a>,
    /// What sets it apart, such as `` `object.spec.max` is 1 ``.
    pub description: String,
    /// Whether few real objects are like it.
    pub is_rare: bool,
}

/// A scalar that a mutation changed.
struct Change<'a> {
    path: Vec<Segment>,
    /// The schemas from the root down to it.
    schemas: Vec<Schema<'a>>,
    /// Whether it is a field of an item that the policy itself names.
    is_in_new_item: bool,
}

pub struct Neighbours<'a> {
    editor: Editor<'a>,
    before: Value<'a>,
    /// As the policy left it.
    object: Value<'a>,
    changes: Vec<Change<'a>>,
}

impl<'a> Neighbours<'a> {
    pub fn new(editor: Editor<'a>, [before, after]: [Value<'a>; 2], writes: &[Write<'_>]) -> Self {
        let mut changes = Vec::new();
        let mut pending = vec![(Vec::new(), vec![editor.schema], before, after)];
        while let Some((segments, schemas, before, after)) = pending.pop() {
            let mut descend = |segment, schema: Option<Schema<'a>>, before, after| {
                let Some(schema) = schema.filter(|_| before != after) else { return };
                pending.push(([&segments[..], &[segment]].concat(), [&schemas[..], &[schema]].concat(), before, after));
            };
            match schemas.last().map_or(Shape::Any, |schema| schema.shape()) {
                Shape::Object(object) => after.entries().iter().for_each(|&(key, value)| {
                    descend(Segment::Key(key.into()), object.child(key), before.at(&[key]), value);
                }),
                Shape::List(list) => after.items().iter().enumerate().for_each(|(index, &item)| {
                    let earlier = before.items().get(index).copied().unwrap_or_default();
                    descend(Segment::Index(index as i64), Some(list.items()), earlier, item);
                }),
                _ => {
                    // Defaulting changes things too.
                    let path = Path { input: Input::Object, segments };
                    let Some(write) = writes.iter().find(|write| write.path.keys().eq(path.keys())) else { continue };
                    let is_in_new_item = matches!(write.path.segments[..], [.., Segment::Added(_), _]);
                    changes.push(Change { path: path.segments, schemas, is_in_new_item });
                }
            }
        }
        Self { editor, before, object: after, changes }
    }

    /// Those for a create.
    pub fn conflicting(&self, with_rare: bool) -> impl Iterator<Item = Neighbour<'a>> {
        let numbers =
            self.changes.iter().flat_map(|change| self.numbers(change)).filter(move |it| with_rare || !it.is_rare);
        let [ordinary, rare] = [true, false].map(|is_ordinary| {
            let changes =
                self.changes.iter().filter(move |it| it.is_in_new_item == is_ordinary && (is_ordinary || with_rare));
            changes.flat_map(|change| self.siblings(change))
        });
        let namesakes =
            self.changes.iter().filter(move |it| with_rare && it.is_in_new_item).flat_map(|it| self.namesakes(it));
        numbers.chain(ordinary).chain(namesakes).chain(rare)
    }

    /// Those for an update: the field has another value already.
    pub fn differing(&self, with_rare: bool) -> impl Iterator<Item = Neighbour<'a>> {
        let others = self.changes.iter().flat_map(|change| {
            let name = if let Some(Segment::Key(name)) = change.path.last() { name } else { "" };
            let values = change.schemas.last().into_iter().flat_map(|schema| self.values(*schema, name));
            values.map(|value| self.neighbour(self.before, &change.path, value, false))
        });
        let can_be_sealed =
            with_rare && self.editor.schema.as_object().is_some_and(|it| it.field("immutable").is_some());
        others.chain(
            can_be_sealed.then(|| self.neighbour(self.before, &[Segment::Key("immutable".into())], true.into(), true)),
        )
    }

    fn neighbour(&self, object: Value<'a>, path: &[Segment], value: Value<'a>, is_rare: bool) -> Neighbour<'a> {
        let shown = Path { input: Input::Object, segments: path.to_vec() };
        let description = match value.as_map().is_some() || value.as_list().is_some() {
            true => format!("`{shown}` is set"),
            false => format!("`{shown}` is {value}"),
        };
        Neighbour { object: self.editor.set(object, path, value), description, is_rare }
    }

    /// A number is often bounded by another beside it, and an amount by its namesake in a map beside its own.
    fn numbers(&self, change: &Change<'a>) -> Vec<Neighbour<'a>> {
        let is_number = |schema: Schema<'_>| {
            matches!(schema.shape(), Shape::Scalar(Scalar::Int32 | Scalar::Int64 | Scalar::Float | Scalar::Quantity))
        };
        let (path, schemas) = (&change.path[..], &change.schemas[..]);
        let (Some(Segment::Key(name)), [.., parent, own]) = (path.last(), schemas) else { return Vec::new() };
        let values: [Value<'a>; 2] = match own.shape() {
            _ if !is_number(*own) => return Vec::new(),
            Shape::Scalar(Scalar::Quantity) if &**name == "cpu" => ["5m".into(), "64".into()],
            Shape::Scalar(Scalar::Quantity) => ["8Mi".into(), "512Gi".into()],
            _ => [Value::Int(1), Value::Int(1000)],
        };
        let is_in_map = parent.as_object().and_then(Object::values).is_some();
        let Some(depth) = path.len().checked_sub(1 + usize::from(is_in_map)) else { return Vec::new() };
        let fields = schemas[depth].as_object().into_iter().flat_map(Object::fields);
        let bounds = fields.filter(|field| match is_in_map {
            true => field.schema().as_object().and_then(Object::values).is_some_and(is_number),
            false => is_number(field.schema()),
        });
        let bounds = bounds.map(|it| [&path[..depth], &[Segment::Key(it.name().into())], &path[depth + 1..]].concat());
        let mut all = Vec::new();
        for (bound, value) in bounds.filter(|it| it != path).flat_map(|it| values.map(|value| (it.clone(), value))) {
            let objects = [Value::Null, value].map(|own| self.editor.set(self.object, path, own));
            all.extend(objects.map(|object| self.neighbour(object, &bound, value, name.ends_with("Seconds"))));
        }
        all
    }

    /// A field beside it is set, and it is either not set itself or has another value of its enum.
    fn siblings(&self, change: &Change<'a>) -> Vec<Neighbour<'a>> {
        let (Some((Segment::Key(name), above)), [.., parent, own]) = (change.path.split_last(), &change.schemas[..])
        else {
            return Vec::new();
        };
        let choices = own.choices().unwrap_or_default().iter().take(3).map(|choice| (**choice).into());
        let objects: Vec<_> =
            choices.chain([Value::Null]).map(|own| self.editor.set(self.object, &change.path, own)).collect();
        let fields = parent.as_object().into_iter().flat_map(Object::fields);
        let mut all = Vec::new();
        for field in fields.filter(|field| field.name() != &**name && &**name != "name" && field.name() != "name") {
            let path = [above, &[Segment::Key(field.name().into())]].concat();
            // Another value of the enum needs at most a scalar beside it.
            let objects = if field.schema().as_object().is_some() { &objects[objects.len() - 1..] } else { &objects };
            for value in self.values(field.schema(), field.name()) {
                all.extend(objects.iter().map(|object| self.neighbour(*object, &path, value, !change.is_in_new_item)));
            }
        }
        all
    }

    /// The name of a new item is taken: in its own list by an item of another sort, or in a list of the same type.
    fn namesakes(&self, change: &Change<'a>) -> Vec<Neighbour<'a>> {
        let ([above @ .., list, _, Segment::Key(key)], [.., owner, _, item, _]) =
            (&change.path[..], &change.schemas[..])
        else {
            return Vec::new();
        };
        let name = change.path.iter().fold(self.object, |value, segment| match segment {
            Segment::Key(key) => value.at(&[key]),
            Segment::Index(index) => value.items().get(*index as usize).copied().unwrap_or_default(),
            _ => Value::Null,
        });
        let is_alike = |field: &Field<'_>| {
            item.name().is_some() && field.schema().as_list().is_some_and(|it| it.items().name() == item.name())
        };
        let lists =
            owner.as_object().into_iter().flat_map(Object::fields).filter(|it| &**key == "name" && is_alike(it));
        let neighbours = lists.map(|field| {
            let first = [above, &[Segment::Key(field.name().into()), Segment::Index(0)]].concat();
            let source = item.as_object().and_then(|it| it.field("hostPath")).filter(|_| *list == first[above.len()]);
            let object = source.map_or(self.before, |it| {
                self.editor.ensure(self.before, &[&first[..], &[Segment::Key(it.name().into())]].concat(), None)
            });
            self.neighbour(object, &[&first[..], &[Segment::Key(key.clone())]].concat(), name, true)
        });
        neighbours.collect()
    }

    /// A few values, of which some are likely to be valid.
    fn values(&self, schema: Schema<'a>, name: &str) -> Vec<Value<'a>> {
        let arena = self.editor.arena;
        let least_value = least(arena, schema, name);
        match (schema.shape(), schema.choices()) {
            (_, Some(choices)) => choices.iter().take(4).map(|choice| (**choice).into()).collect(),
            (Shape::Scalar(Scalar::Bool), _) => vec![Value::Bool(true), Value::Bool(false)],
            (Shape::Scalar(Scalar::Int32 | Scalar::Int64), _) => vec![Value::Int(1), Value::Int(2)],
            // A struct with no required field often needs one of its members.
            (Shape::Object(object), _) if least_value.entries().is_empty() => {
                let members = object.fields().filter(|field| field.schema().as_object().is_some()).take(2);
                let each = members.map(|it| Value::map(arena, [(it.name(), least(arena, it.schema(), it.name()))]));
                each.chain([least_value]).collect()
            }
            (Shape::Object(object), _) => {
                let choices = object.fields().filter(|it| it.is_required()).flat_map(|field| {
                    let choices = field.schema().choices().unwrap_or_default().iter().skip(1).take(3);
                    choices.map(move |choice| least_value.with(arena, &[field.name()], (**choice).into()))
                });
                choices.chain([least_value]).collect()
            }
            _ => vec![least_value],
        }
    }
}
