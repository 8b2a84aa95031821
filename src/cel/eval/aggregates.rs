//! Builds lists, maps and objects. Each is charged even if a member fails.
//!
//! Follows `interpreter/interpretable.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use std::fmt::Display;

use super::Evaluation;
use super::nodes::Frame;
use crate::cel::check::environment::{JSON_PATCH, is_object_name, well_known_type};
use crate::cel::library::cost;
use crate::cel::meter::EvalError;
use crate::cel::plan::node::{self, Member, Node};
use crate::cel::types::Type;
use crate::cel::val::time::{NANOS_PER_SECOND, Timestamp};
use crate::cel::val::{Key, Object, Outcome, Plain, Val};
use crate::document::value::{ArenaVec, Entry};

impl<'a> Evaluation<'a, '_> {
    #[inline]
    fn charged(&mut self, cost: u64, build: impl FnOnce(&mut Self) -> Outcome<'a>) -> Outcome<'a> {
        match build(self) {
            Err(fault) if !fault.is_absorbable() => Err(fault),
            outcome => self.meter.charge(cost).and(outcome),
        }
    }

    /// A member's value; none if it is optional and empty.
    #[inline]
    fn member<K>(
        &mut self,
        member: &Member<'a, K>,
        key: Option<&dyn Display>,
        frame: &Frame<'_, 'a>,
    ) -> Result<Option<Val<'a>>, EvalError<'a>> {
        match (self.eval(&member.value, frame)?, member.optional) {
            (value, false) => Ok(Some(value)),
            (Val::Optional(value), true) => Ok(value.copied()),
            (value, true) => Err(self.not_optional(key, value)),
        }
    }

    #[cold]
    fn not_optional(&mut self, key: Option<&dyn Display>, value: Val<'a>) -> EvalError<'a> {
        let place = key.map_or_else(|| "list element".to_owned(), |key| format!("entry '{key}'"));
        self.meter.error(format_args!("cannot initialize optional {place} from non-optional value {}", Plain(value)))
    }

    #[inline(never)]
    pub(super) fn list(&mut self, members: &[Member<'a, ()>], frame: &Frame<'_, 'a>) -> Outcome<'a> {
        self.charged(cost::NEW_LIST, |this| {
            let mut items = ArenaVec::with_capacity_in(members.len(), this.meter.room_for::<Val<'_>>(members.len())?);
            for member in members {
                items.extend(this.member(member, None, frame)?);
            }
            Ok(Val::List(items.into_bump_slice()))
        })
    }

    /// Of equal keys the last wins, and if that one is an empty optional, the key is dropped.
    #[inline(never)]
    pub(super) fn map(&mut self, members: &[Member<'a, Node<'a>>], frame: &Frame<'_, 'a>) -> Outcome<'a> {
        self.charged(cost::NEW_MAP, |this| {
            let arena = this.meter.room_for::<(Val<'_>, Val<'_>)>(members.len())?;
            let mut given = smallvec::SmallVec::<[_; 8]>::with_capacity(members.len());
            for member in members {
                let key = this.eval(&member.key, frame)?;
                this.meter.work(key.scan_work())?;
                let value = this.member(member, Some(&Plain(key)), frame)?;
                given.push((Key::new(key)?, value));
            }
            given.sort_by_key(|entry| entry.0);
            let mut entries = ArenaVec::with_capacity_in(given.len(), arena);
            let last_of_each = given.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
            entries.extend(last_of_each.filter_map(|&(Key(key), value)| Some((key, value?))));
            Ok(Val::Map(entries.into_bump_slice()))
        })
    }

    #[inline(never)]
    pub(super) fn object(&mut self, plan: &node::Object<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        self.charged(cost::NEW_OBJECT, |this| {
            let arena = this.meter.room_for::<(&str, Val<'_>)>(plan.names.len() + 1)?;
            // No field's name is empty, so that marks the ones left out.
            let mut fields = arena.alloc_slice_fill_copy(plan.names.len(), ("", Val::Null));
            let mut has_gaps = false;
            for field in &plan.fields {
                let name = &plan.names[field.key];
                match &field.value {
                    Node::Constant(value) if !field.optional => fields[field.key] = (name, *value),
                    _ => {
                        let value = this.member(field, Some(name), frame)?;
                        has_gaps |= value.is_none();
                        fields[field.key] = value.map_or(("", Val::Null), |value| (name, value));
                    }
                }
            }
            if has_gaps {
                fields = without(fields, |field| field.0.is_empty());
            }
            match plan.type_name {
                name if is_object_name(name) => Ok(Val::Object(arena.alloc(Object { type_name: name, fields }))),
                JSON_PATCH => this.json_patch(fields),
                type_name => this.message(Object { type_name, fields }),
            }
        })
    }

    #[inline(never)]
    pub(super) fn document(&mut self, node: &Node<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        let value = self.eval(node, frame)?;
        let members = if let Val::Object(object) = value { Some(object.fields.len()) } else { value.size() };
        Ok(value.to_document(self.meter.room_for::<Entry<'_>>(members.unwrap_or_default())?).unwrap_or(value))
    }

    fn json_patch(&mut self, fields: &'a mut [(&'a str, Val<'a>)]) -> Outcome<'a> {
        if let Some((name, value)) = fields.iter().find(|(name, value)| *name != "value" && value.as_str().is_none()) {
            let found = value.go_native_type();
            return Err(self.meter.error(format_args!("unexpected type {found} for JSONPatchType '{name}' field")));
        }
        let fields = without(fields, |(name, value)| *name != "value" && value.as_str() == Some(""));
        self.meter.keep(Object { type_name: JSON_PATCH, fields }).map(Val::Object)
    }

    /// The value that a protocol buffer message stands for.
    fn message(&mut self, message: Object<'a>) -> Outcome<'a> {
        let number = |field| if let Some(Val::Int(number)) = message.get(field) { number } else { 0 };
        let zero = match well_known_type(message.type_name) {
            None => return Err(self.meter.error(format_args!("unknown type '{}'", message.type_name))),
            Some(Type::Duration) => {
                return Ok(Val::Duration(
                    number("seconds").saturating_mul(NANOS_PER_SECOND).saturating_add(number("nanos")),
                ));
            }
            Some(Type::Timestamp) => {
                return Timestamp::new(number("seconds"), 0)?.plus(number("nanos")).map(Val::Timestamp);
            }
            Some(Type::Bool) => Val::Bool(false),
            Some(Type::Int) => Val::Int(0),
            Some(Type::Uint) => Val::Uint(0),
            Some(Type::Double) => Val::Double(0.0),
            Some(Type::Bytes) => Val::Bytes(b""),
            Some(_) => Val::String(""),
        };
        let cause = match (message.type_name, message.get("value").unwrap_or(zero)) {
            ("google.protobuf.FloatValue", Val::Double(value)) => return Ok(Val::Double((value as f32).into())),
            ("google.protobuf.Int32Value", Val::Int(value)) if i32::try_from(value).is_err() => "integer overflow",
            ("google.protobuf.UInt32Value", Val::Uint(value)) if u32::try_from(value).is_err() => {
                "unsigned integer overflow"
            }
            (_, value) if value.type_name() != zero.type_name() => "unsupported native conversion",
            (_, value) => return Ok(value),
        };
        let name = message.type_name;
        Err(self.meter.error(format_args!("field type conversion error for {name}.value value type: {cause}")))
    }
}

/// Closes up a slice, keeping its order.
fn without<T: Copy>(items: &mut [T], is_dropped: impl Fn(&T) -> bool) -> &mut [T] {
    let mut kept = 0;
    for index in 0..items.len() {
        if !is_dropped(&items[index]) {
            items[kept] = items[index];
            kept += 1;
        }
    }
    &mut items[..kept]
}
