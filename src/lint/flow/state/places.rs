//! Places in the inputs, such as `object.spec.containers[*].image`, and what their schemas say.

use std::rc::Rc;

use super::{Context, Logic, TermId};
use crate::cel::{Input, Type};
use crate::kubernetes::schema::{Field, Scalar, Schema, Shape};
use crate::lint::flow::footprint::{Path, Segment};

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
    /// An item that the policy adds, with its merge key or else its value, and that as text if it is constant.
    Added(TermId, Option<Rc<str>>),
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

/// The places that have been named so far, as a tree for each input.
pub struct Places<'s> {
    logic: &'s Logic,
    context: Context<'s>,
    all: Vec<Node<'s>>,
    known: foldhash::HashMap<(Option<Place>, Step), Place>,
}

impl<'s> Places<'s> {
    pub fn new(logic: &'s Logic, context: Context<'s>) -> Self {
        Self { logic, context, all: Vec::new(), known: Default::default() }
    }

    pub fn root(&mut self, input: Input) -> Place {
        let layout = match self.context.kind_of(input) {
            Some(kind) => Layout::Known(kind.schema()),
            None if input == Input::Request || (input == Input::Params && !self.context.params.given.is_empty()) => {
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
                self.context.kind_of(Input::NamespaceObject).map_or(layout, |kind| Layout::Known(kind.schema()))
            }
            _ => layout,
        };
        let is_user = root == Input::Request && matches!(&step, Step::Field(name) if &**name == "userInfo");
        let layout = is_user.then(|| self.user_info()).flatten().map_or_else(|| owner.below(&step), Layout::Known);
        self.add_place(Some(parent), step, root, layout)
    }

    /// No schema describes `request`, but a TokenReview has the same `UserInfo`.
    fn user_info(&self) -> Option<Schema<'s>> {
        let review = self.context.catalog.kind("authentication.k8s.io/v1", "TokenReview")?.schema();
        review.as_object()?.child("status")?.as_object()?.child("user")
    }

    pub fn field(&mut self, parent: Place, name: &str) -> Place {
        self.child(parent, Step::Field(name.into()))
    }

    pub fn is_sample_of(&self, place: Place, parent: Place) -> bool {
        self.parent(place) == Some(parent) && *self.step(place) == Step::Sample
    }

    fn add_place(&mut self, parent: Option<Place>, step: Step, root: Input, layout: Layout<'s>) -> Place {
        let Self { all, known, .. } = self;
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
        self.all[place.0].layout
    }

    pub fn parent(&self, place: Place) -> Option<Place> {
        self.all[place.0].parent
    }

    /// The places just below that have been named so far.
    pub fn children(&self, place: Place) -> &[Place] {
        &self.all[place.0].children
    }

    pub fn step(&self, place: Place) -> &Step {
        &self.all[place.0].step
    }

    pub fn input_of(&self, place: Place) -> Input {
        self.all[place.0].root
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
            Step::Added(_, name) => Some(Segment::Added(name.clone())),
        });
        let mut segments: Vec<_> = segments.collect();
        segments.reverse();
        Path { input: self.input_of(place), segments }
    }

    pub fn declaration(&self, place: Place) -> Option<Field<'s>> {
        let Step::Field(name) = self.step(place) else { return None };
        self.layout(self.parent(place)?).schema()?.as_object()?.field(name)
    }

    pub fn is_item(&self, place: Place) -> bool {
        let is_in_list = self.parent(place).is_some_and(|parent| matches!(self.layout(parent).shape(), Shape::List(_)));
        is_in_list || matches!(self.step(place), Step::Index(_))
    }
}
