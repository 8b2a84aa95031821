//! Places in the inputs, such as `object.spec.containers[*].image`, and what their schemas say.

use std::rc::Rc;

use super::footprint::{Path, Segment};
use super::machine::Machine;
use super::term::{Term, TermId};
use crate::cel::{Input, Type};
use crate::kubernetes::schema::{Kind, Scalar, Schema, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Root(Input),
    Field(Rc<str>),
    Index(i64),
    /// Any one item or entry. All loops over a list share it, so what one proves of every item holds in the next.
    Sample,
    /// An entry under a key that is not constant.
    Keyed(TermId),
    /// An item that the policy adds, with its merge key or else its value.
    Added(TermId),
}

#[derive(Clone, Copy)]
pub enum Layout<'s> {
    Known(Schema<'s>),
    /// The schema allows anything here.
    Free,
    /// The schema was not given.
    Unchecked,
    /// The schema has no such place.
    Undeclared,
}

impl<'s> Layout<'s> {
    pub fn schema(self) -> Option<Schema<'s>> {
        if let Self::Known(schema) = self { Some(schema) } else { None }
    }

    pub fn shape(self) -> Shape<'s> {
        self.schema().map_or(Shape::Any, Schema::shape)
    }

    pub fn cel_type(self) -> Type {
        match self.shape() {
            Shape::Any | Shape::Scalar(Scalar::IntOrString | Scalar::Float) => Type::Dyn,
            Shape::Scalar(Scalar::Bool) => Type::Bool,
            Shape::Scalar(Scalar::Int32 | Scalar::Int64) => Type::Int,
            Shape::Scalar(_) => Type::String,
            Shape::List(_) => Type::list(Type::Dyn),
            Shape::Object(_) => Type::map(Type::Dyn, Type::Dyn),
        }
    }

    fn below(self, step: &Step) -> Self {
        let Self::Known(schema) = self else { return self };
        match (schema.shape(), step) {
            (Shape::Any, _) => Self::Free,
            (Shape::Object(object), Step::Field(name)) => match object.child(name) {
                Some(child) => Self::Known(child),
                None if schema.preserves_unknown() || (object.merges_unknown() && object.fields().len() == 0) => {
                    Self::Free
                }
                None => Self::Undeclared,
            },
            (Shape::Object(object), _) => object.values().map_or(Self::Free, Self::Known),
            (Shape::List(_), Step::Field(_)) | (Shape::Scalar(_), _) => Self::Undeclared,
            (Shape::List(list), _) => Self::Known(list.items()),
        }
    }
}

struct Node<'s> {
    parent: Option<Place>,
    step: Step,
    root: Input,
    layout: Layout<'s>,
    children: Vec<Place>,
}

#[derive(Default)]
pub struct Places<'s> {
    all: Vec<Node<'s>>,
    known: foldhash::HashMap<(Option<Place>, Step), Place>,
}

impl<'s> Machine<'s> {
    /// The kind of an input, if its schema is known.
    pub fn kind_of(&self, input: Input) -> Option<&'s Kind> {
        match input {
            Input::Object | Input::OldObject => self.request.kind,
            Input::NamespaceObject => self.analyser.catalog.kind("v1", "Namespace").map(|kind| &**kind),
            Input::Params => self.params.kind,
            _ => None,
        }
    }

    pub fn root(&mut self, input: Input) -> Place {
        let layout = match self.kind_of(input) {
            Some(kind) => Layout::Known(kind.schema()),
            None if input == Input::Request || (input == Input::Params && !self.params.given.is_empty()) => {
                Layout::Free
            }
            None => Layout::Unchecked,
        };
        self.add_place(None, Step::Root(input), input, layout)
    }

    pub fn child(&mut self, parent: Place, step: Step) -> Place {
        let (root, layout) = (self.input_of(parent), self.layout(parent));
        let is_metadata = self.parent(parent).is_none() && matches!(&step, Step::Field(name) if &**name == "metadata");
        // Even an unknown kind has the standard metadata.
        let owner = match layout {
            Layout::Free | Layout::Unchecked if is_metadata => {
                self.kind_of(Input::NamespaceObject).map_or(layout, |kind| Layout::Known(kind.schema()))
            }
            _ => layout,
        };
        let layout = owner.below(&step);
        self.add_place(Some(parent), step, root, layout)
    }

    pub fn field(&mut self, parent: Place, name: &str) -> Place {
        self.child(parent, Step::Field(name.into()))
    }

    /// The place that `parent[key]` names.
    pub fn child_at(&mut self, parent: Place, key: TermId) -> Place {
        let is_list = matches!(self.layout(parent).shape(), Shape::List(_)) || self.type_of(key) == Type::Int;
        let step = match &*self.term(key) {
            Term::String(name) => Step::Field(Rc::clone(name)),
            Term::Int(index) if *index >= 0 => Step::Index(*index),
            // Without a schema, the variable of a loop may be a key as well as an item.
            Term::Key(entry) | Term::Data(entry) if self.is_sample_of(*entry, parent) => Step::Sample,
            _ if is_list => Step::Sample,
            _ => Step::Keyed(key),
        };
        self.child(parent, step)
    }

    fn is_sample_of(&self, place: Place, parent: Place) -> bool {
        self.parent(place) == Some(parent) && *self.step(place) == Step::Sample
    }

    fn add_place(&mut self, parent: Option<Place>, step: Step, root: Input, layout: Layout<'s>) -> Place {
        let Places { all, known } = &mut self.places;
        *known.entry((parent, step.clone())).or_insert_with(|| {
            let place = Place(all.len());
            all.push(Node { parent, step, root, layout, children: Vec::new() });
            if let Some(parent) = parent {
                all[parent.0].children.push(place);
            }
            place
        })
    }

    pub fn layout(&self, place: Place) -> Layout<'s> {
        self.places.all[place.0].layout
    }

    pub fn parent(&self, place: Place) -> Option<Place> {
        self.places.all[place.0].parent
    }

    /// The places just below that have been named so far.
    pub fn children(&self, place: Place) -> &[Place] {
        &self.places.all[place.0].children
    }

    pub fn step(&self, place: Place) -> &Step {
        &self.places.all[place.0].step
    }

    pub fn input_of(&self, place: Place) -> Input {
        self.places.all[place.0].root
    }

    /// The place itself, and then those above it.
    pub fn lineage(&self, place: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(place), |&place| self.parent(place).filter(|_| self.logic.spend(1)))
    }

    pub fn is_within(&self, place: Place, ancestor: Place) -> bool {
        self.lineage(place).any(|above| above == ancestor)
    }

    pub fn path(&self, place: Place) -> Path {
        let segments = self.lineage(place).filter_map(|place| match self.step(place) {
            Step::Root(_) => None,
            Step::Field(name) => Some(Segment::Key(Rc::clone(name))),
            Step::Index(index) => Some(Segment::Index(*index)),
            Step::Sample | Step::Keyed(_) => Some(Segment::Any),
            Step::Added(key) => Some(Segment::Added(self.text_of(*key))),
        });
        let mut segments: Vec<_> = segments.collect();
        segments.reverse();
        Path { input: self.input_of(place), segments }
    }
}
