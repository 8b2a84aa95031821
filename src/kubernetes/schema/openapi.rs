//! Reads an OpenAPI v3 schema, be it from a CRD, a cluster or the built-in table.

use std::collections::BTreeSet;

use super::types::{Body, FieldNode, Hints, Link, LinkTarget, ListNode, Node, ObjectNode, Provenance, Types};
use super::{CatalogError, ListType, Presence, Scalar, Schema, builtin, defaults};
use crate::document::value::{Document, Value};

pub const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
const PRESERVE_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

#[derive(Clone, Copy)]
pub struct Reader<'r> {
    /// What `$ref` may name.
    types: &'r Types,
    /// The named type being read; empty in a CRD.
    owner: &'r str,
    below_preserve_unknown: bool,
}

impl<'r> Reader<'r> {
    pub fn read_named(types: &'r Types, name: &'r str, schema: Value<'_>) -> Result<Node, CatalogError> {
        let scalar = |scalar| Node::new(Body::Scalar(scalar));
        let node = match name.strip_prefix("io.k8s.apimachinery.pkg.") {
            Some("api.resource.Quantity") => scalar(Scalar::Quantity),
            Some("util.intstr.IntOrString") => scalar(Scalar::IntOrString),
            Some("apis.meta.v1.MicroTime") => scalar(Scalar::MicroTime),
            Some("runtime.RawExtension") => Node { atomic: true, ..Node::new(Body::Any) },
            Some("apis.meta.v1.FieldsV1") => Node::new(Body::Any),
            _ => Self { types, owner: name, below_preserve_unknown: false }.node(schema, false)?,
        };
        Ok(Node { name: Some(name.into()), ..node })
    }

    /// The root schema of one version of a CRD.
    pub fn read_custom(schema: Value<'_>) -> Result<Node, CatalogError> {
        if schema.text_at(&["type"]) != "object" && !is_set(schema, PRESERVE_UNKNOWN) {
            return Err(CatalogError::new("type", "must be object at the root"));
        }
        Reader { types: &Types::default(), owner: "", below_preserve_unknown: false }.node(schema, true)
    }

    fn link(self, schema: Value<'_>) -> Result<Link, CatalogError> {
        let target = match reference(schema) {
            None => LinkTarget::Inline(self.node(schema, false)?),
            Some(name) => (self.types.index_of(name).map(LinkTarget::Local))
                .ok_or_else(|| CatalogError::new("$ref", format!("there is no schema named {name:?}")))?,
        };
        let atomic = schema.get("x-kubernetes-map-type").map(|map_type| map_type.as_str() == Some("atomic"));
        let default = schema.get("default").filter(|default| !default.is_null());
        Ok(Link { target, atomic, default: default.map(|default| Box::new(Document::copy_of(default))) })
    }

    fn node(mut self, schema: Value<'_>, is_root: bool) -> Result<Node, CatalogError> {
        if schema.as_map().is_none() {
            return Err(CatalogError::new("", format!("must be a schema, not {}", schema.type_name())));
        }
        let preserves_unknown = is_set(schema, PRESERVE_UNKNOWN);
        self.below_preserve_unknown |= preserves_unknown;
        let is_resource = is_root || is_set(schema, "x-kubernetes-embedded-resource");
        let body = match (schema.text_at(&["type"]), schema.text_at(&["format"])) {
            _ if is_set(schema, "x-kubernetes-int-or-string") => Body::Scalar(Scalar::IntOrString),
            ("", _) if !is_resource && schema.get("properties").is_none() => Body::Any,
            ("" | "object", _) => Body::Object(Box::new(self.object(schema, is_resource)?)),
            ("array", _) => Body::List(Box::new(self.list(schema)?)),
            ("boolean", _) => Body::Scalar(Scalar::Bool),
            ("integer", "int32") => Body::Scalar(Scalar::Int32),
            ("integer", _) => Body::Scalar(Scalar::Int64),
            ("number", _) => Body::Scalar(Scalar::Float),
            ("string", "") => Body::Scalar(Scalar::String),
            ("string", "byte") => Body::Scalar(Scalar::Bytes),
            ("string", "date-time") => Body::Scalar(Scalar::Time),
            ("string", _) => Body::Scalar(Scalar::FormattedString),
            (other, _) => {
                let problem = format!("must be array, boolean, integer, number, object or string, not {other:?}");
                return Err(CatalogError::new("type", problem));
            }
        };
        let atomic = match &body {
            Body::List(list) => list.list_type == ListType::Atomic,
            _ => schema.text_at(&["x-kubernetes-map-type"]) == "atomic",
        };
        let choices = schema.get("enum").filter(|_| schema.text_at(&["type"]) == "string");
        let choices = choices.map(|choices| choices.strings().map(Box::from).collect());
        Ok(Node { body, name: None, atomic, nullable: is_set(schema, "nullable"), preserves_unknown, choices })
    }

    fn object(self, schema: Value<'_>, embedded_resource: bool) -> Result<ObjectNode, CatalogError> {
        let properties = schema.at(&["properties"]).entries();
        let mut fields = Vec::with_capacity(properties.len());
        for &(name, property) in properties {
            let link = self.link(property).map_err(|error| error.within(&format!("properties[{name}]")))?;
            fields.push(FieldNode {
                name: name.into(),
                link,
                required: false,
                presence: self.presence(name, property),
            });
        }
        if embedded_resource {
            add_resource_fields(&mut fields);
        }
        for name in schema.at(&["required"]).strings() {
            if let Ok(index) = position(&fields, name) {
                fields[index].required = true;
            }
        }
        let values = match schema.at(&["additionalProperties"]) {
            Value::Null | Value::Bool(false) => None,
            Value::Bool(true) => Some(LinkTarget::Inline(Node { nullable: true, ..Node::new(Body::Any) }).into()),
            values => Some(self.link(values).map_err(|error| error.within("additionalProperties"))?),
        };
        let is_filled = |field: &FieldNode| {
            field.link.default.is_some() || matches!(field.presence, Presence::Always | Presence::Nullable)
        };
        let rules = if fields.is_empty() { Box::default() } else { defaults::rules(self.owner, self.types.emulation) };
        let filled_names = fields.iter().filter(|field| is_filled(field)).map(|field| &*field.name);
        let defaulted_names: BTreeSet<_> = filled_names.chain(rules.iter().filter_map(|rule| rule.field())).collect();
        Ok(ObjectNode {
            filled: fields.iter().enumerate().filter(|(_, field)| is_filled(field)).map(|(index, _)| index).collect(),
            hints: Hints::of(&fields),
            merges_unknown: self.below_preserve_unknown || fields.is_empty(),
            rules,
            defaulted_names: defaulted_names.into_iter().map(Box::from).collect(),
            fields,
            values,
            embedded_resource,
        })
    }

    fn list(self, schema: Value<'_>) -> Result<ListNode, CatalogError> {
        let items = schema.get("items").ok_or_else(|| CatalogError::new("items", "is required for an array"))?;
        let items = self.link(items).map_err(|error| error.within("items"))?;
        let mut keys: Vec<Box<str>> = schema.at(&["x-kubernetes-list-map-keys"]).strings().map(Box::from).collect();
        let list_type = match schema.text_at(&["x-kubernetes-list-type"]) {
            // Older extension servers say it only with the markers of strategic merge patches.
            "" if schema.text_at(&["x-kubernetes-patch-strategy"]).contains("merge") => {
                keys = schema.at(&["x-kubernetes-patch-merge-key"]).as_str().map(Box::from).into_iter().collect();
                if keys.is_empty() { ListType::Set } else { ListType::Map }
            }
            "" | "atomic" => ListType::Atomic,
            "set" => ListType::Set,
            "map" if keys.is_empty() => {
                return Err(CatalogError::new("x-kubernetes-list-map-keys", "is required for a list of type map"));
            }
            "map" => ListType::Map,
            other => {
                let problem = format!("must be atomic, set or map, not {other:?}");
                return Err(CatalogError::new("x-kubernetes-list-type", problem));
            }
        };
        Ok(ListNode { items, list_type, keys })
    }

    /// Only the built-in table records presence. A cluster's version of a built-in type borrows from it.
    fn presence(self, name: &str, property: Value<'_>) -> Presence {
        let known = match (&self.types.provenance, property.text_at(&["presence"])) {
            (Provenance::Embedded, "omit-zero") => return Presence::OmitZero,
            (Provenance::Embedded, "always") => return Presence::Always,
            (Provenance::Embedded, "nullable") => return Presence::Nullable,
            (Provenance::Embedded | Provenance::Definition, _) => return Presence::Optional,
            (Provenance::Cluster(embedded), _) => Schema::named(embedded, self.owner),
        };
        let known = known.and_then(|owner| owner.as_object()?.field(name));
        // Under another type, `Always` could ask for a struct that holds itself.
        let known = known.filter(|field| field.schema().name() == reference(property));
        known.map_or(Presence::Optional, |field| field.presence())
    }
}

/// Whatever a CRD says, a resource has an `apiVersion`, a `kind` and standard `metadata`.
fn add_resource_fields(fields: &mut Vec<FieldNode>) {
    let text = || Some(LinkTarget::Inline(Node::new(Body::Scalar(Scalar::String))));
    let metadata = builtin::types().index_of(OBJECT_META).map(LinkTarget::BuiltIn);
    for (name, target) in [("apiVersion", text()), ("kind", text()), ("metadata", metadata)] {
        let Some(target) = target else { continue };
        match position(fields, name) {
            Ok(index) => fields[index].link.target = target,
            Err(index) => {
                let presence = Presence::Optional;
                fields.insert(index, FieldNode { name: name.into(), link: target.into(), required: false, presence });
            }
        }
    }
}

fn position(fields: &[FieldNode], name: &str) -> Result<usize, usize> {
    fields.binary_search_by(|field| (*field.name).cmp(name))
}

/// The name that a schema refers to, directly or through a lone `allOf`.
fn reference(schema: Value<'_>) -> Option<&str> {
    let wrapped = || schema.at(&["allOf"]).items().first()?.get("$ref");
    let path = schema.get("$ref").or_else(wrapped)?.as_str()?;
    Some(path.strip_prefix("#/components/schemas/").unwrap_or(path))
}

fn is_set(schema: Value<'_>, flag: &str) -> bool {
    schema.at(&[flag]).as_bool() == Some(true)
}
