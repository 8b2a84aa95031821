//! A request as seen by a policy that was written for another API version.
//!
//! It follows `staging/src/k8s.io/apiserver/pkg/admission/conversion.go` in Kubernetes v1.34.

use super::context::{Context, PolicyError};
use crate::document::value::Value;
use crate::engine::policy::GroupVersionResource;
use crate::kubernetes::schema::{Conversion, Kind, ListedVersion, Origin};

/// How to show a request to a policy.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub resource: GroupVersionResource<'a>,
    /// The version that the objects must be relabelled as, if they must.
    relabelled: Option<&'a ListedVersion>,
}

impl<'a> Context<'a> {
    /// Where the cluster ranks a version of the request's resource among its equivalents; `None` if it is not one.
    ///
    /// Of an unknown resource every version is assumed, so that a policy for one fails rather than misses.
    pub fn equivalent_rank(&self, resource: GroupVersionResource<'_>) -> Option<usize> {
        let catalog = self.engine.cluster.catalog();
        let (GroupVersionResource { group, version, plural }, subresource) =
            (resource, self.request.target.subresource);
        let Some(any_version) = catalog.versions(group, plural).next() else { return Some(0) };
        // The versions of a CRD count in its order, even those that it does not serve.
        let mut listed = any_version.listed_versions.iter();
        // Alpha and beta versions of built-in kinds are off unless a cluster asks for them.
        let is_on = |kind: &Kind| {
            kind.is_custom() || !(kind.is_borrowed || version.contains("alpha") || version.contains("beta"))
        };
        listed.position(|listed| listed.name == version && listed.offers(subresource)).or_else(|| {
            let is_served = catalog.resource(group, version, plural, "").is_some_and(|kind| is_on(kind))
                && catalog.resource(group, version, plural, subresource).is_some();
            (is_served || resource == self.request.resource).then_some(0)
        })
    }

    #[inline(always)]
    pub fn view(&self, resource: GroupVersionResource<'a>) -> Result<View<'a>, PolicyError> {
        if resource == self.request.resource {
            Ok(View { resource, relabelled: None })
        } else {
            self.other_view(resource)
        }
    }

    #[cold]
    fn other_view(&self, resource: GroupVersionResource<'a>) -> Result<View<'a>, PolicyError> {
        let request = &self.request;
        let GroupVersionResource { group, version, plural } = resource;
        let any_version = self.engine.cluster.catalog().versions(group, plural).next();
        // A subresource such as `scale` takes one kind, from another group, in every version.
        if any_version.is_some() && request.kind.group != request.resource.group {
            return Ok(View { resource, relabelled: None });
        }
        let relabelled = any_version
            .filter(|kind| kind.origin == Origin::Custom(Conversion::None))
            .and_then(|kind| kind.listed_versions.iter().find(|listed| listed.name == version));
        if relabelled.is_some() {
            return Ok(View { resource, relabelled });
        }
        Err(PolicyError::Failed(format!(
            "failed to convert object version: the policy is for {resource}, and celadon cannot convert {} to that; {}",
            request.resource,
            if any_version.is_some() {
                "use that version, or register the webhooks that `celadon manifests webhooks` prints"
            } else {
                "give it the CustomResourceDefinition, or set matchPolicy: Exact"
            }
        )))
    }

    /// The schema of the objects in a view, if it is known.
    pub fn kind_in(&self, view: View<'a>) -> Result<Option<&'a Kind>, PolicyError> {
        let name = self.request.kind;
        match view.relabelled {
            None => Ok(self.kind()?),
            Some(ListedVersion { unserved: Some(kind), .. }) => Ok(Some(kind)),
            Some(listed) => Ok(self.engine.cluster.kind(name.group, &listed.name, name.kind)?),
        }
    }

    /// Refuses to mutate in a group version that serves nothing: the API server finds no OpenAPI document for it.
    pub fn check_published(&self, view: View<'a>) -> Result<(), String> {
        let Some(kind) = view.relabelled.and_then(|listed| listed.unserved.as_ref()) else { return Ok(()) };
        if self.engine.cluster.catalog().resources(&kind.group).any(|other| other.version == kind.version) {
            return Ok(());
        }
        Err(format!(
            "Resource kind {kind} not found. There can be a delay between when CustomResourceDefinitions are created \
            and when they are available."
        ))
    }

    pub fn object_in(&self, view: View<'a>, object: Value<'a>) -> Value<'a> {
        match view.relabelled {
            Some(listed) if !object.is_null() => {
                object.with(self.arena, &["apiVersion"], listed.api_version.as_str().into())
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
    pub fn request_in(&self, view: View<'a>, resource: GroupVersionResource<'a>) -> Value<'a> {
        let arena = self.arena;
        let mut request = self.request_as_sent();
        if resource != self.request.resource {
            let GroupVersionResource { group, version, plural } = resource;
            let entries = [("group", group.into()), ("resource", plural.into()), ("version", version.into())];
            request = request.with(arena, &["resource"], Value::map(arena, entries));
        }
        match view.relabelled {
            Some(listed) => request.with(arena, &["kind", "version"], listed.name.as_str().into()),
            None => request,
        }
    }

    #[inline]
    pub fn request_as_sent(&self) -> Value<'a> {
        self.plain_request.get().unwrap_or_else(|| self.build_request())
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
