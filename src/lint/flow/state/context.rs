//! What stays the same throughout a run.

use std::rc::Rc;

use super::Defaults;
use crate::cel::ast::Ast;
use crate::cel::{Input, Purpose};
use crate::document::yaml::{Node, Text};
use crate::engine::policy::Policy;
use crate::kubernetes::schema::{Catalog, Kind};
use crate::lint::requests::Request;

#[derive(Clone, Copy)]
pub struct Context<'s> {
    pub catalog: &'s Catalog,
    pub defaults: &'s Defaults,
    pub policy: &'s Policy,
    pub expressions: &'s [Expression<'s>],
    pub params: &'s Params<'s>,
    pub request: Request<'s>,
    pub premise: Premise,
}

/// What a run takes for granted about the request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Premise {
    /// Only what the API server guarantees.
    None,
    /// Fields that defaulting fills may be absent, as they are in the manifest that an author has in mind.
    Undefaulted,
    /// The admission plugins of a default cluster have run.
    DefaultPlugins,
    /// This service account of `kube-system` deletes the object, or removes a finalizer from it.
    CleanUp(&'static str),
}

pub struct Expression<'s> {
    pub text: &'s Text,
    pub purpose: Purpose,
    /// None if it does not compile.
    pub ast: Option<Rc<Ast>>,
    /// Whether it is a messageExpression with a message beside it.
    pub has_fallback: bool,
}

/// What is known of a policy's `params`.
pub struct Params<'s> {
    pub kind: Option<&'s Kind>,
    /// The objects among the files that the bindings choose.
    pub given: Vec<&'s Node>,
    pub may_be_null: bool,
}

impl<'s> Context<'s> {
    /// The kind of an input, if its schema is known.
    pub fn kind_of(&self, input: Input) -> Option<&'s Kind> {
        match input {
            Input::Object | Input::OldObject => self.request.kind,
            Input::NamespaceObject => self.catalog.kind("v1", "Namespace").map(|kind| &**kind),
            Input::Params => self.params.kind,
            _ => None,
        }
    }
}
