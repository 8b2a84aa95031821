//! Reads variables, fields and indexes.
//!
//! Follows `interpreter/attributes.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use super::Evaluation;
use super::nodes::Frame;
use crate::cel::check::environment::{Input, JSON_PATCH};
use crate::cel::library::authorizer;
use crate::cel::meter::EvalError;
use crate::cel::plan::node::{Node, Path, Root, Step};
use crate::cel::val::{List, Object, Outcome, Plain, Val, compare};
use crate::document::value::{Map, Value};

/// Whether a value may stand in brackets.
pub fn is_key(value: Val<'_>) -> bool {
    matches!(value, Val::String(_) | Val::Int(_) | Val::Uint(_) | Val::Bool(_) | Val::Double(_))
}

/// In an arm of a conditional, the API server leaves `has(a.?b.c)` an optional, which is never `true`.
#[inline]
fn gives_bool(path: &Path<'_>, optional: bool) -> bool {
    path.tests_presence && !(optional && path.is_inlined)
}

#[inline]
fn absent(path: &Path<'_>, optional: bool) -> Val<'static> {
    if gives_bool(path, optional) { Val::Bool(false) } else { Val::NONE }
}

/// The steps that are left of a path, and what the others came to.
struct Trail<'p, 'a> {
    steps: &'p [Step<'a>],
    cost: u64,
    optional: bool,
}

enum Reached<'a> {
    Value(&'a Value<'a>),
    /// The next step, if there is one, is not a field that this map has.
    Map(Map<'a>),
    /// An optional step found nothing.
    Nothing,
}

impl<'a> Trail<'_, 'a> {
    /// Takes steps for as long as they name fields of a document.
    #[inline(always)]
    fn follow_fields(&mut self, mut map: Map<'a>) -> Reached<'a> {
        while let [Step { key: Node::Constant(Val::String(field)), optional }, rest @ ..] = self.steps {
            self.optional |= optional;
            let Some(found) = map.find(field) else {
                return if self.optional { Reached::Nothing } else { Reached::Map(map) };
            };
            (self.steps, self.cost) = (rest, self.cost + 1);
            match found {
                Value::Map(inner) if !rest.is_empty() => map = *inner,
                _ => return Reached::Value(found),
            }
        }
        Reached::Map(map)
    }
}

impl<'a> Evaluation<'a, '_> {
    /// Nearly every path reads named fields of a document, and finds them or may do without.
    #[inline(never)]
    pub(super) fn path(&mut self, path: &Path<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        let root = match (&path.root, self.inputs.object) {
            (Root::Input(Input::Object), Value::Map(object)) => object,
            (Root::Local { distance: 0, second }, _)
                if let (Val::DataMap(item), 0) = (frame.values[usize::from(*second)], frame.owed.get()) =>
            {
                item
            }
            _ => return self.any_path(path, frame),
        };
        let mut trail = Trail { steps: &path.steps, cost: path.base_cost, optional: false };
        match trail.follow_fields(root) {
            Reached::Value(value) if trail.steps.is_empty() => {
                self.meter.charge(trail.cost)?;
                self.found(path, trail.optional, || (*value).into())
            }
            Reached::Nothing => self.meter.charge(trail.cost).map(|()| absent(path, true)),
            _ => self.any_path(path, frame),
        }
    }

    #[inline(never)]
    fn any_path(&mut self, path: &Path<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        let mut cost = path.base_cost;
        let outcome = self.follow(path, frame, &mut cost);
        if outcome.is_err_and(|fault| !fault.is_absorbable()) {
            return outcome;
        }
        self.meter.charge(cost)?;
        outcome
    }

    /// Each step costs one, except an optional one that finds nothing. After `?`, all steps are optional.
    #[inline(always)]
    fn follow(&mut self, path: &Path<'a>, frame: &Frame<'_, 'a>, cost: &mut u64) -> Outcome<'a> {
        let (mut value, mut optional) = match self.root(&path.root, frame, cost)? {
            // To the API server a variable is itself a step, and only the root is unwrapped.
            value if path.steps.is_empty() || matches!(path.root, Root::Variable(_)) => (value, false),
            Val::Optional(Some(inner)) => (*inner, true),
            Val::Optional(None) => return Ok(absent(path, true)),
            value => (value, false),
        };
        let mut steps = path.steps.as_slice();
        if let Val::DataMap(map) = value {
            let mut trail = Trail { steps, cost: *cost, optional };
            let reached = trail.follow_fields(map);
            (steps, *cost, optional) = (trail.steps, trail.cost, trail.optional);
            value = match reached {
                Reached::Value(value) => (*value).into(),
                Reached::Map(map) => Val::DataMap(map),
                Reached::Nothing => return Ok(absent(path, true)),
            };
        }
        while let [step, rest @ ..] = steps {
            steps = rest;
            optional |= step.optional;
            let may_be_absent = optional || (path.tests_presence && rest.is_empty());
            let found =
                self.step(value, &step.key, frame, may_be_absent).inspect_err(|_| *cost += u64::from(!optional))?;
            *cost += u64::from(found.is_some() || !optional);
            let Some(found) = found else { return Ok(absent(path, optional)) };
            value = found;
        }
        self.found(path, optional, || value)
    }

    #[inline(always)]
    fn found(&mut self, path: &Path<'a>, optional: bool, value: impl FnOnce() -> Val<'a>) -> Outcome<'a> {
        match (gives_bool(path, optional), optional) {
            (true, _) => Ok(Val::Bool(true)),
            (false, true) => Ok(Val::Optional(Some(self.meter.room_for::<Val<'_>>(1)?.alloc_with(value)))),
            (false, false) => Ok(value()),
        }
    }

    #[inline(always)]
    fn root(&mut self, root: &Root<'a>, mut frame: &Frame<'_, 'a>, cost: &mut u64) -> Outcome<'a> {
        match root {
            Root::Local { distance, second } => {
                for _ in 0..*distance {
                    frame = frame.outer.unwrap_or(frame);
                }
                *cost += frame.owed.take();
                frame.values[usize::from(*second)].resolved(&mut self.meter)
            }
            Root::Input(Input::Object) => Ok(self.inputs.object.into()),
            Root::Input(Input::OldObject) => Ok(self.inputs.old_object.into()),
            Root::Input(Input::Params) => Ok(self.inputs.params.into()),
            Root::Input(Input::Request) => Ok(self.inputs.request.into()),
            Root::Input(Input::NamespaceObject) => Ok(self.inputs.namespace_object.into()),
            Root::Input(Input::Variables) => Ok(Val::Variables),
            Root::Input(Input::SelfValue) => self.variable(0),
            Root::Input(Input::OldSelf) => self.variable(1),
            Root::Input(Input::Authorizer) => {
                let access = self.inputs.access.ok_or(EvalError::Error(&"no such attribute(s): authorizer"))?;
                authorizer::start(&mut self.meter, access.user, None)
            }
            Root::Input(Input::RequestResource) => {
                let missing = EvalError::Error(&"no such attribute(s): authorizer.requestResource");
                let access = self.inputs.access.ok_or(missing)?;
                authorizer::start(&mut self.meter, access.user, Some(access.resource))
            }
            Root::Variable(index) => {
                *cost += 1;
                self.variable(*index)
            }
            Root::Node(node) => self.eval(node, frame),
        }
    }

    /// What `owner` has under a key. That it has nothing is an error, unless `may_be_absent`.
    #[inline(never)]
    fn step(
        &mut self,
        owner: Val<'a>,
        key: &Node<'a>,
        frame: &Frame<'_, 'a>,
        may_be_absent: bool,
    ) -> Result<Option<Val<'a>>, EvalError<'a>> {
        let key = self.eval(key, frame)?;
        if !is_key(key) {
            return Err(self.meter.error(format_args!("invalid qualifier type: {}", key.go_type())));
        }
        self.meter.work(key.scan_work())?;
        let found = match (owner, key, owner.as_list()) {
            (_, _, Some(list)) => self.item(list, key)?,
            (Val::Object(object), Val::String(field), _) => field_of(object, field, may_be_absent),
            (Val::Variables, Val::String(name), _) => {
                self.meter.work(self.inputs.variables.len())?;
                let index = self.inputs.variables.iter().rposition(|variable| variable.name == name);
                index.map(|index| self.variable(index)).transpose()?
            }
            _ => owner.as_map().and_then(|map| map.get(key)),
        };
        if found.is_some() || may_be_absent {
            return Ok(found);
        }
        let complaint = if owner.as_list().is_some() { "index out of bounds" } else { "no such key" };
        Err(self.meter.error(format_args!("{complaint}: {}", Plain(key))))
    }

    fn item(&mut self, list: List<'a>, key: Val<'a>) -> Result<Option<Val<'a>>, EvalError<'a>> {
        let index = match key {
            Val::Int(index) => Some(index),
            Val::Uint(index) => i64::try_from(index).ok(),
            Val::Double(index) => compare::exact_int(index),
            _ => return Err(self.meter.error(format_args!("unsupported index type '{}' in list", key.type_name()))),
        };
        let index =
            index.ok_or_else(|| self.meter.error(format_args!("unsupported index value {} in list", Plain(key))))?;
        Ok(usize::try_from(index).ok().and_then(|index| list.get(index)))
    }
}

/// A field that was not set reads as null, or in a `JSONPatch` as an empty string.
fn field_of<'a>(object: &Object<'a>, field: &str, may_be_absent: bool) -> Option<Val<'a>> {
    let is_text = object.type_name == JSON_PATCH && field != "value";
    object.get(field).or((!may_be_absent).then_some(if is_text { Val::String("") } else { Val::Null }))
}
