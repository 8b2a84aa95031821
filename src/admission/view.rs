//! A request as seen by a policy that was written for another API version.

use super::context::{Context, Fault};
use crate::policy::Resource;
use crate::schema::{Conversion, Kind, Origin};
use crate::value::Value;

/// How to show a request to a policy.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub resource: Resource<'a>,
    /// The kind that the objects must be relabelled as, if they must.
    relabelled: Option<&'a Kind>,
}

impl<'a> Context<'a> {
    /// Whether the cluster serves a version of the request's resource.
    ///
    /// Of an unknown resource every version is assumed, so that a policy for one fails rather than misses.
    pub fn is_served(&self, resource: Resource<'_>) -> bool {
        let catalog = self.engine.world.catalog();
        let Resource { group, version, plural } = resource;
        // Alpha and beta versions of built-in kinds are off unless a cluster asks for them.
        let is_on = |kind: &Kind| kind.is_custom() || !(version.contains("alpha") || version.contains("beta"));
        resource == self.request.resource
            || catalog.versions(group, plural).next().is_none()
            || (catalog.resource(group, version, plural, "").is_some_and(|kind| is_on(kind))
                && catalog.resource(group, version, plural, self.request.target.subresource).is_some())
    }

    pub fn view(&self, resource: Resource<'a>) -> Result<View<'a>, Fault> {
        let request = &self.request;
        if resource == request.resource {
            return Ok(View { resource, relabelled: None });
        }
        let Resource { group, version, plural } = resource;
        let kind = self.engine.world.catalog().resource(group, version, plural, request.target.subresource);
        match kind {
            // A subresource such as `scale` takes one kind in every version.
            Some(kind) if (&*kind.group, &*kind.version) == (request.kind.group, request.kind.version) => {
                Ok(View { resource, relabelled: None })
            }
            Some(kind) if kind.origin == Origin::Custom(Conversion::None) => {
                Ok(View { resource, relabelled: Some(kind) })
            }
            _ => Err(Fault::Failed(format!(
                "failed to convert object version: the policy is for {resource}, and celadon cannot convert {} to that; {}",
                request.resource,
                if kind.is_some() {
                    "use that version, or register the webhooks that `celadon manifests webhooks` prints"
                } else {
                    "give it the CustomResourceDefinition, or set matchPolicy: Exact"
                }
            ))),
        }
    }

    /// The schema of the objects in a view, if it is known.
    pub fn kind_in(&self, view: View<'a>) -> Result<Option<&'a Kind>, Fault> {
        let name = self.request.kind;
        match view.relabelled {
            None => Ok(self.engine.world.kind(name.group, name.version, name.kind)?),
            relabelled => Ok(relabelled),
        }
    }

    pub fn object_in(&self, view: View<'a>, object: Value<'a>) -> Value<'a> {
        match view.relabelled {
            Some(kind) if !object.is_null() => {
                object.with(self.arena, &["apiVersion"], kind.api_version.as_str().into())
            }
            _ => object,
        }
    }

    /// Undoes [`object_in`](Self::object_in).
    pub fn object_out_of(&self, view: View<'a>, object: Value<'a>) -> Value<'a> {
        match view.relabelled {
            Some(_) => object.with(self.arena, &["apiVersion"], self.request.object.at(&["apiVersion"])),
            None => object,
        }
    }

    /// CEL's `request`. Its `resource` is the one given, since match conditions see another than the rest do.
    pub fn request_in(&self, view: View<'a>, resource: Resource<'a>) -> Value<'a> {
        let arena = self.arena;
        let mut request = self.plain_request.get().unwrap_or_else(|| self.build_request());
        if resource != self.request.resource {
            let Resource { group, version, plural } = resource;
            let entries = [("group", group.into()), ("resource", plural.into()), ("version", version.into())];
            request = request.with(arena, &["resource"], Value::map(arena, entries));
        }
        match view.relabelled {
            Some(kind) => request.with(arena, &["kind", "version"], kind.version.as_str().into()),
            None => request,
        }
    }

    fn build_request(&self) -> Value<'a> {
        let sent = self.request.fields;
        let mut request = sent.as_map().unwrap_or_default().edit(self.arena);
        request.set("uid", "");
        request.set("object", Value::Null);
        request.set("oldObject", Value::Null);
        // The API server always sends these; a review that someone wrote may not.
        let implied = [
            ("dryRun", false.into()),
            ("options", Value::Null),
            ("requestKind", sent.at(&["kind"])),
            ("requestResource", sent.at(&["resource"])),
            ("userInfo", Value::EMPTY_MAP),
        ];
        for (key, value) in implied.into_iter().filter(|(key, _)| sent.get(key).is_none()) {
            request.set(key, value);
        }
        let request = request.finish().into();
        self.plain_request.set(Some(request));
        request
    }
}
