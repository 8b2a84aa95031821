//! A CRD's schema, read for validation. Patterns and rules are compiled when an object first reaches them.

use super::formats::Format;
use super::rules::Rule;
use crate::cel::Pattern;
use crate::document::value::{Document, Map, Value};

#[derive(Default)]
pub struct Node {
    /// Empty if any type will do. That of an int-or-string is `integer,string`.
    pub type_name: Box<str>,
    pub is_nullable: bool,
    /// With its name as written. The API server ignores a format that it does not know.
    pub format: Option<(Box<str>, Format)>,
    /// As written, for the formats that only later releases check.
    pub format_name: Box<str>,
    pub choices: Option<Document>,
    /// As written, and as parsed.
    pub pattern: Option<(Box<str>, Option<Pattern>)>,
    pub minimum: Option<Bound>,
    pub maximum: Option<Bound>,
    pub multiple_of: Option<f64>,
    pub length: Size,
    pub item_count: Size,
    pub property_count: Size,
    pub required: Vec<Box<str>>,
    /// In the order of a map's keys.
    pub properties: Vec<(Box<str>, Node)>,
    /// The schema of a map's values.
    pub values: Option<Box<Node>>,
    /// `additionalProperties: false`.
    pub is_closed: bool,
    pub items: Option<Box<Node>>,
    pub list: ListKind,
    pub all_of: Vec<Node>,
    pub any_of: Vec<Node>,
    pub one_of: Vec<Node>,
    pub not: Option<Box<Node>>,
    /// The root, or an embedded resource.
    pub is_resource: bool,
    pub rules: Vec<Rule>,
    /// Whether it, or a node below it, has rules.
    pub has_rules: bool,
}

#[derive(Clone, Copy)]
pub struct Bound {
    pub value: f64,
    pub is_exclusive: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub least: usize,
    pub most: Option<usize>,
}

#[derive(Default, PartialEq)]
pub enum ListKind {
    #[default]
    Atomic,
    Set,
    /// With the fields that identify an item.
    Map(Vec<Box<str>>),
}

impl Node {
    pub fn root(schema: Value<'_>) -> Self {
        Self { is_resource: true, ..Self::read(schema) }
    }

    fn read(schema: Value<'_>) -> Self {
        crate::cel::with_stack(|| {
            let mut node = Self::read_keywords(schema);
            node.has_rules = !node.rules.is_empty()
                || node.properties.iter().any(|(_, child)| child.has_rules)
                || node.values.iter().chain(&node.items).any(|child| child.has_rules);
            node
        })
    }

    fn read_keywords(schema: Value<'_>) -> Self {
        let is_set = |key| schema.at(&[key]) == Value::Bool(true);
        let texts = |key| schema.at(&[key]).strings().map(Box::from).collect();
        let child = |key| schema.get(key).filter(|it| it.as_map().is_some()).map(|it| Box::new(Self::read(it)));
        let children = |key| schema.at(&[key]).items().iter().copied().map(Self::read).collect();
        let count = |key| usize::try_from(schema.get(key)?.as_int()?).ok();
        let size = |least, most| Size { least: count(least).unwrap_or_default(), most: count(most) };
        let bound = |key, flag| Some(Bound { value: number(schema.get(key)?)?, is_exclusive: is_set(flag) });
        let text = |key| schema.get(key).and_then(Value::as_str).filter(|text| !text.is_empty());
        let is_int_or_string = is_set("x-kubernetes-int-or-string");
        Self {
            type_name: if is_int_or_string { "integer,string" } else { schema.text_at(&["type"]) }.into(),
            is_nullable: is_set("nullable"),
            format: text("format").and_then(|name| Some((name.into(), super::formats::named(name)?))),
            format_name: schema.text_at(&["format"]).replace('-', "").into(),
            choices: schema.get("enum").filter(|all| !all.items().is_empty()).map(Document::copy_of),
            pattern: text("pattern").map(|text| (text.into(), Pattern::parse(text).ok())),
            minimum: bound("minimum", "exclusiveMinimum"),
            maximum: bound("maximum", "exclusiveMaximum"),
            multiple_of: schema.get("multipleOf").and_then(number),
            length: size("minLength", "maxLength"),
            item_count: size("minItems", "maxItems"),
            property_count: size("minProperties", "maxProperties"),
            required: texts("required"),
            properties: schema
                .at(&["properties"])
                .entries()
                .iter()
                .map(|&(k, it)| (k.into(), Self::read(it)))
                .collect(),
            values: child("additionalProperties"),
            is_closed: schema.at(&["additionalProperties"]) == Value::Bool(false),
            items: child("items"),
            list: match schema.text_at(&["x-kubernetes-list-type"]) {
                "set" => ListKind::Set,
                "map" => ListKind::Map(texts("x-kubernetes-list-map-keys")),
                _ => ListKind::Atomic,
            },
            all_of: children("allOf"),
            any_of: children("anyOf"),
            one_of: children("oneOf"),
            not: child("not"),
            is_resource: is_set("x-kubernetes-embedded-resource"),
            rules: schema.at(&["x-kubernetes-validations"]).items().iter().copied().map(Rule::read).collect(),
            has_rules: false,
        }
    }

    pub fn property(&self, name: &str) -> Option<&Self> {
        let index = self.properties.binary_search_by(|(own, _)| Map::order(own, name)).ok()?;
        self.properties.get(index).map(|(_, node)| node)
    }

    /// The schema of a property, or else that of the map's values.
    pub fn child(&self, key: &str) -> Option<&Self> {
        self.property(key).or(self.values.as_deref())
    }
}

pub fn number(value: Value<'_>) -> Option<f64> {
    match value {
        Value::Int(whole) => Some(whole as f64),
        Value::Float(number) => Some(number),
        _ => None,
    }
}
