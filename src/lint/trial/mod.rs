//! Finds the mutations whose result the API server refuses, by trying them.
//!
//! The symbolic evaluator says what an object must hold to reach each write. Such an object is made up, the policy
//! really runs on it and on its neighbours, and the API server's validation judges each before and after. So lint has
//! no validation rules of its own, and each finding has an object behind it.

mod bench;
mod neighbours;
mod sample;

use std::cell::Cell;

use bench::{Bench, Conditions};
use neighbours::{Neighbour, Neighbours};
use sample::{Editor, MADE_UP};
pub use sample::{default_of, sample};

use super::flow::{Analysis, Footprint, Write};
use super::requests::Request;
use crate::apiserver::Bundle;
use crate::apiserver::validation::{ErrorKind, FieldError};
use crate::cel::Input;
use crate::document::value::{Arena, Value};
use crate::engine::policy::Operation;
use crate::kubernetes::rbac::User;

/// For one policy and one sort of request, in CEL's units of cost: a few hundred runs.
const BUDGET: u64 = 2_000_000;
const CONTROLLER: &str = "system:serviceaccount:kube-system:replicaset-controller";
const PERSON: &str = "jane@example.com";

pub struct Refusal {
    /// The positions of a footprint, and of its write that is most likely to blame.
    blamed: (usize, usize),
    pub error: FieldError,
    pub tried: Tried,
    /// Whether the result would be valid as a new object.
    pub is_about_update: bool,
}

impl Refusal {
    pub fn blamed<'a, 's>(&self, analysis: &'a Analysis<'s>) -> (Request<'s>, &'a Write<'s>) {
        let footprint = &analysis.footprints[self.blamed.0];
        (footprint.request, &footprint.writes[self.blamed.1])
    }
}

/// The object on which a refusal came about.
#[derive(Clone, PartialEq, Eq)]
pub enum Tried {
    /// The plainest that the policy acts on.
    Plain,
    /// What the policy made of that.
    Again,
    /// One like it, but for what this describes.
    Ordinary(String),
    Rare(String),
}

/// At most one for each write of `analysis`. `all` are the policies that may run beside it.
pub fn refusals(bundle: &Bundle, all: &[Analysis<'_>], analysis: &Analysis<'_>, with_rare: bool) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    for (position, footprint) in analysis.footprints.iter().enumerate().filter(|(_, it)| !it.writes.is_empty()) {
        let request = footprint.request;
        let Some(kind) = request.kind.filter(|_| request.subresource.is_empty()) else { continue };
        let runs_too = |other: &&Analysis<'_>| {
            let is_same = |it: &Footprint<'_>| !it.writes.is_empty() && it.request.is_same(&request);
            other.policy.index != analysis.policy.index && other.footprints.iter().any(is_same)
        };
        let (others, budget): (Vec<_>, _) = (all.iter().filter(runs_too).collect(), Cell::new(BUDGET));
        for witness in &footprint.witnesses {
            let (arena, user) = (&Arena::new(), User { name: CONTROLLER, ..User::default() });
            let bench =
                Bench { arena, bundle, analysis, kind, witness, user, conditions: Conditions::All, budget: &budget };
            Trial { position, footprint, others: &others, refusals: &mut refusals }.run(bench, with_rare);
        }
    }
    refusals
}

struct Trial<'t> {
    position: usize,
    footprint: &'t Footprint<'t>,
    others: &'t [&'t Analysis<'t>],
    refusals: &'t mut Vec<Refusal>,
}

impl<'t> Trial<'t> {
    fn run<'b>(&mut self, bench: Bench<'b>, with_rare: bool) -> Option<()>
    where
        't: 'b,
    {
        let Bench { arena, kind, .. } = bench;
        let editor = Editor { arena, schema: kind.schema() };
        let object = bench.witnessed(Input::Object, kind.schema(), sample(arena, kind));
        let is_update = self.footprint.request.operation == Operation::Update;
        let old_of =
            |object| if is_update { bench.witnessed(Input::OldObject, kind.schema(), object) } else { Value::Null };

        // A witness is a best effort, so the conditions that it does not meet are given up one sort at a time.
        let person = User { name: PERSON, ..User::default() };
        let attempts = [
            bench,
            Bench { user: person, ..bench },
            Bench { conditions: Conditions::AboutTheObject, ..bench },
            Bench { conditions: Conditions::None, ..bench },
        ];
        let (bench, request, after) = attempts.into_iter().find_map(|bench| {
            let request = bench.request(object, old_of(object))?;
            Some((bench, request, bench.mutate(&request, request.object)?))
        })?;
        let tolerated = bench.errors(&request, request.object, request.old_object);
        self.judge(bench, [object, old_of(object)], &tolerated, Tried::Plain);
        if bench.conditions == Conditions::None
            || bench.errors(&request, after, request.old_object).len() > tolerated.len()
        {
            return None;
        }

        let neighbours = Neighbours::new(editor, [request.object, after], &self.footprint.writes);
        let neighbours: Box<dyn Iterator<Item = Neighbour<'b>>> = if is_update {
            Box::new(neighbours.differing(with_rare))
        } else {
            Box::new(neighbours.conflicting(with_rare))
        };
        if !is_update {
            self.judge(bench, [after, Value::Null], &tolerated, Tried::Again);
        }
        for Neighbour { object, description, is_rare } in neighbours.take_while(|_| bench.has_budget()) {
            let tried = if is_rare { Tried::Rare(description) } else { Tried::Ordinary(description) };
            self.judge(bench, [object, old_of(object)], &tolerated, tried);
        }
        if with_rare && !is_update {
            let named = object.with(arena, &["metadata", "name"], Value::string(arena, &"a".repeat(64)));
            self.judge(bench, [named, Value::Null], &tolerated, Tried::Rare("its name has 64 characters".to_owned()));
            for read in self.footprint.reads.iter().filter(|it| it.path.is_under(&["metadata", "annotations"])) {
                let noted = editor.set(object, &read.path.segments, "free text".into());
                self.judge(
                    bench,
                    [noted, Value::Null],
                    &tolerated,
                    Tried::Rare(format!("`{}` holds free text", read.path)),
                );
            }
            let tried = Tried::Rare(format!("the user is {PERSON}"));
            self.judge(Bench { user: person, ..bench }, [object, Value::Null], &tolerated, tried);
        }
        Some(())
    }

    /// Records the errors that the policy brings about. An object with more errors than `tolerated` proves nothing.
    fn judge<'b>(
        &mut self,
        bench: Bench<'b>,
        [object, old]: [Value<'b>; 2],
        tolerated: &[FieldError],
        tried: Tried,
    ) -> Option<()>
    where
        't: 'b,
    {
        let request = bench.request(object, old)?;
        let old = request.old_object;
        let after = bench.mutate(&request, request.object).filter(|after| *after != request.object)?;
        let mut errors = bench.errors(&request, after, old);
        errors.retain(|error| !holds(tolerated, error));
        if errors.is_empty() || !bench.errors(&request, request.object, old).iter().all(|it| holds(tolerated, it)) {
            return None;
        }
        // Another policy may add what is missing, such as the volume of a mount.
        let completed = self.others.iter().fold(after, |object, &analysis| {
            let other = Bench { analysis, witness: &[], conditions: Conditions::All, ..bench };
            other.mutate(&request, object).unwrap_or(object)
        });
        let (left, as_new) = (bench.errors(&request, completed, old), bench.errors(&request, after, Value::Null));
        for error in errors.into_iter().filter(|error| holds(&left, error)) {
            let (position, write) = blame(&self.footprint.writes, &error)?;
            let is_sure = match bench.conditions {
                _ if write.constant.is_none() && error.message.contains(MADE_UP) => false,
                // The conditions were not met, so the literal must be wrong in any object.
                Conditions::None => is_quoted(write, &error) && is_about_form(&error),
                Conditions::All | Conditions::AboutTheObject => true,
            };
            if is_sure && !self.refusals.iter().any(|earlier| earlier.blamed(bench.analysis).1.spot.is(&write.spot)) {
                let is_about_update = !old.is_null() && !holds(&as_new, &error);
                let blamed = (self.position, position);
                self.refusals.push(Refusal { blamed, error, tried: tried.clone(), is_about_update });
            }
        }
        Some(())
    }
}

/// Positions in lists are left aside, since a mutation may shift them.
fn holds(errors: &[FieldError], error: &FieldError) -> bool {
    errors.iter().any(|other| other.message == error.message && keys(&other.field).eq(keys(&error.field)))
}

fn keys(field: &str) -> impl Iterator<Item = &str> {
    field.split(['.', '[', ']']).filter(|key| !key.bytes().all(|byte| byte.is_ascii_digit()))
}

pub fn is_quoted(write: &Write<'_>, error: &FieldError) -> bool {
    write.constant.as_ref().is_some_and(|constant| error.message.contains(&format!(": {constant}")))
}

/// Whether the value would be refused whatever else the object held.
pub fn is_about_form(error: &FieldError) -> bool {
    error.kind == ErrorKind::NotSupported || error.message.contains("regex used for validation")
}

/// The first of the writes that are nearest to the field at fault.
fn blame<'a, 's>(writes: &'a [Write<'s>], error: &FieldError) -> Option<(usize, &'a Write<'s>)> {
    writes.iter().enumerate().rev().max_by_key(|(_, write)| {
        let shared = write.path.keys().zip(keys(&error.field)).take_while(|(a, b)| a == b).count();
        (shared, is_quoted(write, error), error.message.contains(write.path.last_key()))
    })
}
