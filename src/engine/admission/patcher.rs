//! Applies one mutation to an object, and fills in the defaults that follow from it.
//!
//! It follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch/smd.go` and
//! `staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch/json_patch.go` in Kubernetes v1.34.

use super::context::{Context, MutationError, PolicyError};
use super::evaluate::Run;
use super::growth::Growth;
use crate::document::diagnostic::Abridged;
use crate::document::value::Value;
use crate::engine::policy::{Mutation, PatchType, Reason};
use crate::kubernetes::patch::{self, Allowance, Configuration, Operation, PatchError};
use crate::kubernetes::release::Release;
use crate::kubernetes::schema::{Edit, Kind, Schema};

const DUPLICATE_KEYS_SINCE: Release = Release(35);

impl From<PatchError> for PolicyError {
    fn from(error: PatchError) -> Self {
        Self::Failed(Abridged(error).to_string())
    }
}

pub struct Patcher<'a> {
    context: &'a Context<'a>,
    /// For the mutation that is being applied.
    allowance: Allowance,
    growth: Growth,
    /// What the last apply configuration gave, which can have no duplicate keys.
    merged: Value<'a>,
}

impl<'a> Patcher<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, allowance: Allowance::default(), growth: Growth::default(), merged: Value::Null }
    }

    pub fn apply(
        &mut self,
        run: &Run<'a>,
        mutation: &'a Mutation,
        object: Value<'a>,
    ) -> Result<Value<'a>, MutationError> {
        let context = self.context;
        let (kind, before) = (context.kind_in(run.view)?, context.object_in(run.view, object));
        context
            .check_published(run.view)
            .map_err(|message| MutationError::Fatal(Reason::ServiceUnavailable, message))?;
        let mut evaluator = run.main_evaluator(object, run.namespace()?);
        self.allowance = Allowance::default();
        let after = match mutation.patch_type {
            PatchType::JsonPatch => self.patch(kind, before, evaluator.json_patch(&mutation.expression)?)?,
            PatchType::ApplyConfiguration => {
                self.merged = self.configure(kind, before, evaluator.apply_configuration(&mutation.expression)?)?;
                self.merged
            }
        };
        if !after.same(before) {
            self.growth.check(context, after, self.allowance.spent())?;
        }
        Ok(context.object_out_of(run.view, after))
    }

    fn patch(
        &mut self,
        kind: Option<&'a Kind>,
        object: Value<'a>,
        operations: impl Iterator<Item = Operation<'a>>,
    ) -> Result<Value<'a>, MutationError> {
        let arena = self.context.arena;
        let patched = patch::apply_operations(arena, object, operations, &mut self.allowance)
            .map_err(|error| PolicyError::from(error).prefixed("JSON Patch"))?;
        let normal = match kind {
            Some(kind) => {
                kind.normalize(arena, object, patched, Edit::JsonPatch).map_err(|error| Abridged(error).to_string())
            }
            None if patched.as_map().is_some() => Ok(patched),
            None => Err("the patched document is not an object".to_owned()),
        };
        normal.map_err(|message| MutationError::Fatal(Reason::InternalError, message))
    }

    /// At the end of a pass, a custom resource gets back the type that a JSON Patch may have changed.
    pub fn restore_type(&self, object: Value<'a>) -> Result<Value<'a>, String> {
        let Context { arena, engine, request, .. } = self.context;
        let api_version = object.text_at(&["apiVersion"]);
        if api_version != request.object.text_at(&["apiVersion"])
            && engine.cluster.catalog().kind(api_version, request.kind.kind).is_none()
        {
            return Err(format!(
                "failed to convert object: request to convert CR from an invalid group/version: {api_version}"
            ));
        }
        let own_type = TYPE_FIELDS.into_iter().filter_map(|key| Some((key, request.object.get(key)?)));
        Ok(own_type.fold(object, |object, (key, value)| object.with(arena, &[key], value)))
    }

    fn configure(
        &mut self,
        kind: Option<&'a Kind>,
        object: Value<'a>,
        mut configuration: Configuration<'a>,
    ) -> Result<Value<'a>, PolicyError> {
        let arena = self.context.arena;
        // The API server overwrites these with the object's own.
        configuration.value =
            TYPE_FIELDS.into_iter().fold(configuration.value, |value, key| value.without(arena, &[key]));
        let served = kind.filter(|kind| !kind.plural.is_empty() && !self.may_have_duplicates(object));
        if let Some(normal) =
            served.and_then(|kind| patch::apply_quickly(arena, kind, object, configuration.value, &mut self.allowance))
        {
            return Ok(normal);
        }
        let merged = self.merge(kind, object, configuration).map_err(|fault| fault.prefixed("error applying patch"))?;
        let normal = kind.map_or(Ok(merged), |kind| kind.normalize(arena, object, merged, Edit::ApplyConfiguration));
        normal.map_err(|error| PolicyError::Failed(Abridged(error).to_string()))
    }

    /// Whether `object` has to be searched for duplicate keys, which older releases refuse to merge into.
    fn may_have_duplicates(&self, object: Value<'a>) -> bool {
        self.context.engine.cluster.catalog().emulation().lacks_fix(DUPLICATE_KEYS_SINCE) && !self.merged.same(object)
    }

    fn merge(
        &mut self,
        kind: Option<&'a Kind>,
        object: Value<'a>,
        configuration: Configuration<'a>,
    ) -> Result<Value<'a>, PolicyError> {
        let arena = self.context.arena;
        let Some(kind) = kind else { return self.merge_without_schema(object, configuration) };
        if kind.plural.is_empty() {
            return Err(PolicyError::Failed(format!(
                "failed to convert patch object to typed object: no corresponding type for {kind}"
            )));
        }
        let merged = patch::apply_configuration(arena, kind.schema(), object, configuration, &mut self.allowance)?;
        patch::check_merge_target(arena, kind, self.context.request.object, object, self.may_have_duplicates(object))?;
        Ok(merged)
    }

    /// Metadata and maps merge alike in every kind. How a list merges only its schema can say.
    fn merge_without_schema(
        &mut self,
        object: Value<'a>,
        configuration: Configuration<'a>,
    ) -> Result<Value<'a>, PolicyError> {
        let Context { arena, engine, request, .. } = self.context;
        let body = configuration.value.without(arena, &["metadata"]);
        let merged = patch::apply_configuration(
            arena,
            Schema::any(),
            object,
            Configuration { value: body, ..configuration },
            &mut self.allowance,
        )?;
        if holds_list(body) {
            let kind = request.kind.kind;
            return Err(PolicyError::Failed(format!(
                "merging a list into a {kind} needs its schema: give celadon the CustomResourceDefinition"
            )));
        }
        let metadata = Value::map(arena, configuration.value.get("metadata").map(|metadata| ("metadata", metadata)));
        let any_built_in =
            engine.cluster.catalog().kind("v1", "ConfigMap").map_or_else(Schema::any, |kind| kind.schema());
        Ok(patch::apply_configuration(
            arena,
            any_built_in,
            merged,
            Configuration { value: metadata, ..configuration },
            &mut self.allowance,
        )?)
    }
}

const TYPE_FIELDS: [&str; 2] = ["apiVersion", "kind"];

fn holds_list(value: Value<'_>) -> bool {
    value.as_list().is_some() || value.entries().iter().any(|entry| holds_list(entry.1))
}
