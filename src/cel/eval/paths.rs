//! Reads variables, fields and indexes.

use super::Evaluation;
use super::nodes::Frame;
use crate::cel::check::environment::{Input, JSON_PATCH};
use crate::cel::library::authorizer;
use crate::cel::meter::Fault;
use crate::cel::plan::node::{Node, Path, Root, Step};
use crate::cel::val::{List, Object, Outcome, Plain, Val, compare};
use crate::value::Value;

/// Whether a value may stand in brackets.
pub fn is_key(value: Val<'_>) -> bool {
    matches!(value, Val::String(_) | Val::Int(_) | Val::Uint(_) | Val::Bool(_) | Val::Double(_))
}

impl<'a> Evaluation<'a, '_> {
    pub(super) fn path(&mut self, path: &Path<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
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
        // In an arm of a conditional, the API server leaves `has(a.?b.c)` an optional, which is never `true`.
        let gives_bool = |optional: bool| path.tests_presence && !(optional && path.is_inlined);
        let absent = |optional| if gives_bool(optional) { Val::Bool(false) } else { Val::NONE };
        let (mut value, mut optional) = match self.root(&path.root, frame, cost)? {
            // To the API server a variable is itself a step, and only the root is unwrapped.
            value if path.steps.is_empty() || matches!(path.root, Root::Variable(_)) => (value, false),
            Val::Optional(Some(inner)) => (*inner, true),
            Val::Optional(None) => return Ok(absent(true)),
            value => (value, false),
        };
        let mut steps = path.steps.as_slice();
        // Nearly every step reads a named field of a document.
        if let Val::DataMap(mut map) = value {
            while let [Step { key: Node::Constant(Val::String(field)), optional: is_optional }, rest @ ..] = steps {
                optional |= is_optional;
                let found = match map.find(field) {
                    Some(found) => found,
                    None if optional => return Ok(absent(true)),
                    None => break,
                };
                (steps, *cost) = (rest, *cost + 1);
                let Value::Map(inner) = *found else {
                    value = (*found).into();
                    break;
                };
                (map, value) = (inner, Val::DataMap(inner));
            }
        }
        while let [step, rest @ ..] = steps {
            steps = rest;
            optional |= step.optional;
            let may_be_absent = optional || (path.tests_presence && rest.is_empty());
            let found =
                self.step(value, &step.key, frame, may_be_absent).inspect_err(|_| *cost += u64::from(!optional))?;
            *cost += u64::from(found.is_some() || !optional);
            let Some(found) = found else { return Ok(absent(optional)) };
            value = found;
        }
        match (gives_bool(optional), optional) {
            (true, _) => Ok(Val::Bool(true)),
            (false, true) => Val::optional(&mut self.meter, Some(value)),
            (false, false) => Ok(value),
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
            Root::Input(Input::Authorizer) => {
                let access = self.inputs.access.ok_or(Fault::Error(&"no such attribute(s): authorizer"))?;
                authorizer::start(&mut self.meter, access.user, None)
            }
            Root::Input(Input::RequestResource) => {
                let missing = Fault::Error(&"no such attribute(s): authorizer.requestResource");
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
    ) -> Result<Option<Val<'a>>, Fault<'a>> {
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

    fn item(&mut self, list: List<'a>, key: Val<'a>) -> Result<Option<Val<'a>>, Fault<'a>> {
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
