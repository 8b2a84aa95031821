//! Gives an expression that belongs to no policy the inputs that a policy's would have.

use super::context::Context;
use super::evaluate::access;
use super::{Engine, GroupVersionKind, Request};
use crate::cel::{Inputs, Variable};
use crate::document::value::{Arena, Value};
use crate::engine::policy::{GroupVersionResource, Operation, RequestAttributes};

impl<'a> Engine<'a> {
    pub fn inputs(
        self,
        arena: &'a Arena,
        request: &Request<'a>,
        params: Value<'a>,
        variables: &'a [Variable],
    ) -> Result<Inputs<'a, 'a>, String> {
        let context = &*arena.alloc(Context::new(self, arena, *request));
        let inputs = || {
            let has_namespace = !request.target.namespace.is_empty() && request.kind.kind != "Namespace";
            Ok(Inputs {
                object: request.object,
                old_object: request.old_object,
                params,
                request: context.request_in(context.view(request.resource)?, request.resource),
                namespace_object: if has_namespace { context.namespace()? } else { Value::Null },
                variables,
                access: Some(access(context)),
            })
        };
        inputs()
            .map_err(|fault: super::context::PolicyError| fault.into_message().unwrap_or_else(|stop| stop.to_string()))
    }
}

impl<'a> Request<'a> {
    /// It has no object, no kind and no resource.
    pub fn about_nothing(
        arena: &'a Arena,
        operation: Operation,
        namespace: &'a str,
        user_info: Value<'a>,
        dry_run: bool,
    ) -> Self {
        let resource = GroupVersionResource { group: "", version: "", plural: "" };
        let fields = [
            ("operation", operation.name().into()),
            ("namespace", namespace.into()),
            ("userInfo", user_info),
            ("dryRun", dry_run.into()),
        ];
        Self {
            target: RequestAttributes { operation, resource, subresource: "", namespace, name: "" },
            resource,
            kind: GroupVersionKind { group: "", version: "", kind: "" },
            object: Value::Null,
            old_object: Value::Null,
            fields: Value::map(arena, fields),
        }
    }
}
