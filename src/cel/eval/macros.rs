//! Runs macros as plain loops.
//!
//! The API server expands each into a fold over a hidden accumulator, and charges for every read of it. The
//! constants here are those charges. Its folds also run on after an error, so these do too.
//!
//! Follows `interpreter/interpretable.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::Evaluation;
use super::nodes::Frame;
use crate::cel::library::{Args, cost};
use crate::cel::meter::{EvalError, NO_OVERLOAD};
use crate::cel::plan::node::{Macro, Node};
use crate::cel::syntax::ast::MacroKind;
use crate::cel::val::{Key, List, Map, Outcome, Plain, Val};

/// Reading the accumulator, or any other variable.
const READ: u64 = 1;
/// A call or an operator.
const CALL: u64 = 1;

/// What a macro loops over.
#[derive(Clone, Copy)]
enum Range<'a> {
    Items(List<'a>),
    IndexedItems(List<'a>),
    Entries(Map<'a>),
}

impl<'a> Range<'a> {
    /// The frame for each round.
    #[inline]
    fn rounds<'f>(self, outer: &'f Frame<'f, 'a>) -> Rounds<'f, 'a> {
        Rounds { range: self, outer, next: 0 }
    }
}

struct Rounds<'f, 'a> {
    range: Range<'a>,
    outer: &'f Frame<'f, 'a>,
    next: usize,
}

impl<'f, 'a> Iterator for Rounds<'f, 'a> {
    type Item = Frame<'f, 'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let index = self.next;
        self.next += 1;
        let values = match self.range {
            Range::Items(list) => [list.get(index)?, Val::Null],
            Range::IndexedItems(list) => [Val::Int(index as i64), list.get(index)?],
            Range::Entries(map) => map.entry(index)?.into(),
        };
        Some(Frame { values, outer: Some(self.outer), ..Frame::default() })
    }
}

impl<'a> Evaluation<'a, '_> {
    #[inline(never)]
    pub(super) fn binding_macro(&mut self, call: &Macro<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        let run = match call.kind {
            MacroKind::OptMap | MacroKind::OptFlatMap => return self.map_optional(call, frame),
            MacroKind::SortBy => return self.sort_by(call, frame),
            MacroKind::All | MacroKind::Exists => Self::quantify,
            MacroKind::ExistsOne => Self::exists_one,
            MacroKind::Map | MacroKind::Filter => Self::collect_list,
            MacroKind::TransformMap | MacroKind::TransformMapEntry => Self::collect_map,
        };
        let target = self.eval(&call.target, frame)?;
        let range = self.range(call, target)?;
        let outcome = run(self, call, range, frame)?;
        self.meter.charge(READ)?;
        outcome
    }

    fn range(&mut self, call: &Macro<'a>, target: Val<'a>) -> Result<Range<'a>, EvalError<'a>> {
        match (target.as_list(), target.as_map(), call.has_two_variables) {
            (Some(list), _, false) => Ok(Range::Items(list)),
            (Some(list), _, true) => Ok(Range::IndexedItems(list)),
            (_, Some(map), _) => Ok(Range::Entries(map)),
            (.., false) => Err(self.meter.error(format_args!("got '{}', expected iterable type", target.go_type()))),
            (.., true) => {
                Err(self.meter.error(format_args!("unsupported comprehension range type: {}", target.go_type())))
            }
        }
    }

    /// Whether a round passes a filter, if there is one. A filter's error replaces any earlier error.
    #[inline]
    fn passes(
        &mut self,
        filter: Option<&Node<'a>>,
        round: &Frame<'_, 'a>,
        error: &mut Option<EvalError<'a>>,
    ) -> Result<bool, EvalError<'a>> {
        let Some(filter) = filter else { return Ok(true) };
        Ok(self.test(filter, round)?.unwrap_or_else(|fault| {
            *error = Some(fault);
            false
        }))
    }

    fn quantify(
        &mut self,
        call: &Macro<'a>,
        range: Range<'a>,
        frame: &Frame<'_, 'a>,
    ) -> Result<Outcome<'a>, EvalError<'a>> {
        let decisive = call.kind == MacroKind::Exists;
        // Before each round it asks whether to go on, which for `exists` takes a negation as well.
        let asking = READ + CALL + u64::from(decisive);
        let mut error = None;
        let mut rounds = range.rounds(frame);
        while let Some(round) = rounds.next() {
            self.meter.work(call.weight)?;
            self.meter.charge(asking + READ)?;
            match self.test(&call.body, &round)? {
                Ok(value) if value == decisive => {
                    self.meter.charge(if rounds.next().is_some() { asking } else { 0 })?;
                    return Ok(Ok(Val::Bool(decisive)));
                }
                outcome => error = error.or(outcome.err()),
            }
        }
        Ok(error.map_or(Ok(Val::Bool(!decisive)), Err))
    }

    fn exists_one(
        &mut self,
        call: &Macro<'a>,
        range: Range<'a>,
        frame: &Frame<'_, 'a>,
    ) -> Result<Outcome<'a>, EvalError<'a>> {
        let (mut count, mut error) = (0_usize, None);
        for round in range.rounds(frame) {
            self.meter.work(call.weight)?;
            if self.passes(Some(&call.body), &round, &mut error)? {
                self.meter.charge(READ + CALL)?;
                count += 1;
            }
        }
        self.meter.charge(CALL)?;
        Ok(error.map_or(Ok(Val::Bool(count == 1)), Err))
    }

    fn collect_list(
        &mut self,
        call: &Macro<'a>,
        range: Range<'a>,
        frame: &Frame<'_, 'a>,
    ) -> Result<Outcome<'a>, EvalError<'a>> {
        let is_filter = call.kind == MacroKind::Filter;
        let filter = if is_filter { Some(&call.body) } else { call.filter.as_ref() };
        // Each item is appended as a list of one, which is free if the item is a constant.
        let appending = match call.body {
            _ if is_filter => READ + CALL + cost::NEW_LIST + READ,
            Node::Constant(_) => READ + CALL,
            _ => READ + CALL + cost::NEW_LIST,
        };
        let (mut items, mut error) = (SmallVec::<[Val<'a>; 8]>::new(), None);
        for round in range.rounds(frame) {
            self.meter.work(call.weight)?;
            if self.passes(filter, &round, &mut error)? {
                match if is_filter { Ok(round.values[0]) } else { self.operand(&call.body, &round)? } {
                    Ok(item) => items.push(item),
                    Err(fault) => error = error.or(Some(fault)),
                }
                self.meter.charge(appending)?;
            }
        }
        Ok(match error {
            Some(error) => Err(error),
            None => Ok(Val::List(self.meter.keep_all(&items)?)),
        })
    }

    fn collect_map(
        &mut self,
        call: &Macro<'a>,
        range: Range<'a>,
        frame: &Frame<'_, 'a>,
    ) -> Result<Outcome<'a>, EvalError<'a>> {
        let keeps_keys = call.kind == MacroKind::TransformMap;
        let (mut entries, mut error) = (BTreeMap::new(), None);
        for round in range.rounds(frame) {
            self.meter.work(call.weight)?;
            if !self.passes(call.filter.as_ref(), &round, &mut error)? {
                continue;
            }
            self.meter.charge(READ)?;
            if keeps_keys && error.is_some() {
                continue;
            }
            let value = self.operand(&call.body, &round)?;
            self.meter.charge(CALL + if keeps_keys { READ } else { 0 })?;
            let inserted = match value {
                _ if error.is_some() => continue,
                Ok(value) if keeps_keys => self.insert(&mut entries, round.values[0], value),
                Ok(value) => match value.as_map() {
                    Some(map) => map.iter().try_for_each(|(key, value)| self.insert(&mut entries, key, value)),
                    None => Err(self
                        .meter
                        .error(format_args!("no such overload: cel.@mapInsert(map, {})", value.type_name()))),
                },
                Err(fault) => Err(fault),
            };
            match inserted {
                Err(fault) if !fault.is_absorbable() => return Err(fault),
                outcome => error = outcome.err(),
            }
        }
        let arena = self.meter.room_for::<(Val<'_>, Val<'_>)>(0)?;
        let entries = entries.into_iter().map(|(Key(key), value)| (key, value));
        Ok(error.map_or_else(|| Ok(Val::Map(arena.alloc_slice_fill_iter(entries))), Err))
    }

    fn insert(
        &mut self,
        entries: &mut BTreeMap<Key<'a>, Val<'a>>,
        key: Val<'a>,
        value: Val<'a>,
    ) -> Result<(), EvalError<'a>> {
        self.meter.work(32 + 16 * key.scan_work())?;
        self.meter.room_for::<(Val<'_>, Val<'_>)>(1)?;
        if Key::spellings(key).any(|key| entries.contains_key(&key)) {
            return Err(self.meter.error(format_args!("insert failed: key {} already exists", Plain(key))));
        }
        entries.insert(Key::new(key)?, value);
        Ok(())
    }

    fn sort_by(&mut self, call: &Macro<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        let list = self.operand(&call.target, frame)?;
        self.meter.charge(2 * READ)?;
        let keys = match list.and_then(|list| self.range(call, list)) {
            Ok(range) => {
                let keys = self.collect_list(call, range, frame)?;
                self.meter.charge(READ).map(|()| keys)?
            }
            Err(fault) => Err(fault),
        };
        let mut args = Args::default();
        args.push(list.unwrap_or_default());
        args.push(keys.unwrap_or_default());
        self.invoke(call.finish.as_ref().ok_or(NO_OVERLOAD)?, &args, keys.err())
    }

    fn map_optional(&mut self, call: &Macro<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        let allowance = self.meter.allowance();
        let target = self.operand(&call.target, frame)?;
        let target_cost = allowance - self.meter.allowance();
        self.meter.charge(CALL)?;
        let value = match target? {
            Val::Optional(Some(value)) => *value,
            Val::Optional(None) => return self.meter.charge(CALL).map(|()| Val::NONE),
            other => return Err(self.meter.error(format_args!("no such overload: hasValue({})", other.type_name()))),
        };
        let inner = Frame { values: [value, Val::Null], owed: (target_cost + CALL).into(), outer: Some(frame) };
        let result = self.operand(&call.body, &inner)?;
        if call.kind == MacroKind::OptFlatMap {
            return result?.resolved(&mut self.meter);
        }
        self.meter.charge(CALL)?;
        Val::optional(&mut self.meter, Some(result?))?.resolved(&mut self.meter)
    }
}
