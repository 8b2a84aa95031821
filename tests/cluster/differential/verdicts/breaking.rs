//! Small random edits to a valid object. They know the API server's schemas, and nothing of the rules.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::super::objects::Generator;
use super::super::{entries, items, text};
use super::choose;

const TEXTS: &str = r#"["", " ", "a", "A", "0", "1", "-1", "a-", "-a", "a--b", "a_b", "a.b", "a..b", "a b", " a", "a/b", "a/b/c",
    "/a", "../a", "..a", ".", "a/../b", "a=b", "a:b", "a@b", "a%b", "*", "*.a.b", "é", "None", "Always", "Never", "0%", "50%",
    "101%", "1.2.3.4", "01.2.3.4", "127.0.0.1", "::1", "10.0.0.0/8", "10.1.2.3/33", "fd00::/8", "example.com/a", "Example.com/A",
    "kubernetes.io/a", "localhost/a", "unconfined", "500m", "3Gi", "hugepages-2Mi", "cpu", "metadata.name"]"#;
const AMOUNTS: &str = r#"["0", "-1", "1m", "1500m", "1", "3", "100", "1Ki", "3Mi", "64Mi", "1G", "8Gi", "1Ti"]"#;
const NUMBERS: &str =
    "[-1, 0, 0, 1, 2, 3, 31, 80, 100, 101, 256, 511, 512, 599, 601, 3601, 65535, 65536, 100001, 2147483647]";
/// Around the limits on the length of names.
const LENGTHS: [usize; 7] = [15, 16, 53, 63, 64, 253, 254];

pub struct Breaker<'g> {
    generator: Generator<'g>,
    /// Every value that a field of some name has in any seed.
    by_field: BTreeMap<String, Vec<Value>>,
    /// Likewise, by the name of the field around it too.
    by_parent: BTreeMap<String, Vec<(String, Value)>>,
}

/// A JSON pointer to each value below `value`.
fn pointers(value: &Value, prefix: &str, found: &mut Vec<String>) {
    let of_map = entries(value).map(|(key, child)| (key.replace('~', "~0").replace('/', "~1"), child));
    for (step, child) in of_map.chain(items(value).iter().enumerate().map(|(index, child)| (index.to_string(), child)))
    {
        found.push(format!("{prefix}/{step}"));
        pointers(child, &format!("{prefix}/{step}"), found);
    }
}

/// The last step of a pointer that is no index.
fn field_name(pointer: &str) -> &str {
    pointer.rsplit('/').find(|step| step.parse::<usize>().is_err()).unwrap_or_default()
}

fn editable(object: &Value) -> Vec<String> {
    let mut all = Vec::new();
    pointers(object, "", &mut all);
    let is_address = |pointer: &str| matches!(pointer, "/apiVersion" | "/kind" | "/metadata" | "/metadata/namespace");
    all.retain(|pointer| !is_address(pointer) && !pointer.starts_with("/status"));
    all
}

impl<'g> Breaker<'g> {
    pub fn new(generator: Generator<'g>, seeds: &[Value]) -> Self {
        let mut breaker = Self { generator, by_field: BTreeMap::new(), by_parent: BTreeMap::new() };
        for (seed, pointer) in seeds.iter().flat_map(|seed| editable(seed).into_iter().map(move |it| (seed, it))) {
            let (value, name) = (seed.pointer(&pointer).unwrap(), field_name(&pointer).to_owned());
            let fields =
                entries(value).filter(|(key, _)| *key != "namespace").map(|(key, it)| (key.clone(), it.clone()));
            breaker.by_parent.entry(name.clone()).or_default().extend(fields);
            breaker.by_field.entry(name).or_default().push(value.clone());
        }
        breaker
    }

    pub fn variant(&mut self, seed: &Value) -> Value {
        let mut object = seed.clone();
        for _ in 0..if self.generator.one_in(4) { 2 } else { 1 } {
            if self.generator.one_in(5) {
                let kind = self.generator.universe.kind_of(seed).unwrap();
                object = self.generator.variant(kind, &object);
            } else {
                self.edit(&mut object);
            }
        }
        // The API server refuses these before validation. A default class would also change the cases after it.
        if seed["metadata"].get("resourceVersion").is_none() {
            object["metadata"].as_object_mut().map(|metadata| metadata.remove("resourceVersion"));
        }
        object.as_object_mut().map(|fields| fields.remove("globalDefault"));
        object
    }

    fn edit(&mut self, object: &mut Value) {
        let all = editable(object);
        let Some(pointer) = self.generator.random.choice(&all) else { return };
        let (parent, step) = pointer.rsplit_once('/').unwrap();
        let (key, own) = (step.replace("~1", "/").replace("~0", "~"), object.pointer(pointer).unwrap().clone());
        let is_free_key = ["labels", "annotations", "matchLabels", "limits", "requests", "data", "nodeSelector"]
            .contains(&field_name(parent));
        let (replacement, new_key) = (self.replacement(field_name(pointer), &own), self.text());
        match (self.generator.random.u8(..8), object.pointer_mut(parent).unwrap()) {
            (0, Value::Object(fields)) => drop(fields.remove(&key)),
            (0, Value::Array(items)) => drop(items.remove(key.parse().unwrap())),
            (1 | 2, Value::Array(items)) => items.push(own),
            (1 | 2, Value::Object(fields)) if is_free_key => drop(fields.insert(text(&new_key).to_owned(), own)),
            _ => *object.pointer_mut(pointer).unwrap() = replacement,
        }
    }

    fn replacement(&mut self, field: &str, own: &Value) -> Value {
        let random = &mut *self.generator.random;
        let alike = |other: &&Value| std::mem::discriminant(*other) == std::mem::discriminant(own) && *other != own;
        let others: Vec<_> = self.by_field.get(field).into_iter().flatten().filter(alike).collect();
        if let Some(other) = random.choice(others).filter(|_| random.u8(..3) == 0) {
            return other.clone();
        }
        let is_amount = ["cpu", "memory", "storage"].contains(&field) || text(own).ends_with("Mi");
        match own {
            Value::Bool(flag) => json!(!flag),
            Value::Number(_) => super::super::scalars::pick(random, NUMBERS),
            Value::String(_) if is_amount => super::super::scalars::pick(random, AMOUNTS),
            Value::String(text) => match random.u8(..6) {
                0 => choose(
                    random,
                    &json!([text.to_lowercase(), text.to_uppercase(), format!("{text}."), format!("{text} ")]),
                ),
                _ => self.text(),
            },
            Value::Object(fields) if random.u8(..6) > 0 => {
                // A field that such a struct has in another seed, which is how two that exclude each other meet.
                let mut fields = fields.clone();
                fields.extend(self.by_parent.get(field).and_then(|all| random.choice(all)).cloned());
                fields.into()
            }
            Value::Array(_) => json!([]),
            _ => json!({}),
        }
    }

    fn text(&mut self) -> Value {
        match self.generator.one_in(8) {
            true => "a".repeat(self.generator.random.choice(LENGTHS).unwrap()).into(),
            false => super::super::scalars::pick(self.generator.random, TEXTS),
        }
    }
}
