//! Checks, merges and defaults an everyday apply configuration in one walk, instead of four.
//!
//! It returns `None` for anything unusual, such as a null, an empty value that vanishes, or an error. The general path
//! then decides, and reports the error. Tests require the same object from both paths.

use super::allowance::Allowance;
use super::conformance::accepts;
use super::identity::Index;
use super::overlay;
use crate::document::value::{Arena, Map, Value};
use crate::kubernetes::schema::{Kind, List, Object, PieceDecoder, Scalar, Schema, Shape};

/// Far below the depth at which a configuration is refused.
const MAX_DEPTH: usize = 32;
/// More than JSON takes around a key and its value, or for a scalar that is not a string.
const MEMBER_BYTES: usize = 10;

/// What [`apply_configuration`](super::apply_configuration) and then [`Kind::normalize`] give, if that is easy to tell.
pub fn apply_quickly<'a>(
    arena: &'a Arena,
    kind: &'a Kind,
    object: Value<'a>,
    configuration: Value<'a>,
    allowance: &mut Allowance,
) -> Option<Value<'a>> {
    let decoder = kind.piece_decoder(arena).filter(|_| !super::conformance::may_be_unfit(kind))?;
    let mut walk = Walk { arena, decoder, allowance: *allowance };
    let merged = walk.value(kind.schema(), Some(&object), &configuration, 0).ok()?;
    *allowance = walk.allowance;
    Some(merged)
}

struct Unusual;

struct Walk<'a> {
    arena: &'a Arena,
    decoder: PieceDecoder<'a>,
    allowance: Allowance,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn value(
        &mut self,
        schema: Schema<'a>,
        live: Option<&Value<'a>>,
        applied: &Value<'a>,
        depth: usize,
    ) -> Result<Value<'a>, Unusual> {
        match (schema.shape(), *applied) {
            (Shape::Scalar(scalar), _) => self.scalar(scalar, live, *applied),
            _ if schema.is_atomic() || depth == MAX_DEPTH => Err(Unusual),
            (Shape::Object(object), Value::Map(applied)) => {
                self.map(object, live.and_then(|live| live.as_map()), applied, depth + 1).map(Value::Map)
            }
            (Shape::List(list), Value::List(applied)) => {
                self.list(list, live.map_or(&[], |live| live.items()), applied, depth + 1).map(Value::List)
            }
            _ => Err(Unusual),
        }
    }

    #[inline(always)]
    fn scalar(&mut self, scalar: Scalar, live: Option<&Value<'a>>, applied: Value<'a>) -> Result<Value<'a>, Unusual> {
        self.spend(applied.as_str().map_or(0, str::len))?;
        match live {
            _ if !accepts(scalar, applied) => Err(Unusual),
            Some(live) if *live == applied => Ok(*live),
            _ => self.decoder.scalar(scalar, applied).ok_or(Unusual),
        }
    }

    fn map(
        &mut self,
        object: Object<'a>,
        live: Option<Map<'a>>,
        applied: Map<'a>,
        depth: usize,
    ) -> Result<Map<'a>, Unusual> {
        let values = object.values();
        let merged = overlay::entries(
            self.arena,
            live.unwrap_or_default(),
            applied,
            #[inline(always)]
            |key, old, value| {
                self.spend(key.len() + MEMBER_BYTES)?;
                let field = if values.is_some() { None } else { object.field(key) };
                let new = self.value(field.map(|it| it.schema()).or(values).ok_or(Unusual)?, old, value, depth)?;
                if field.is_none_or(|field| PieceDecoder::keeps(field, new)) { Ok(new) } else { Err(Unusual) }
            },
        )?;
        match live {
            Some(live) if Value::Map(merged).same(live.into()) => Ok(live),
            _ => self.decoder.defaulted(object, merged).ok_or(Unusual),
        }
    }

    #[inline(never)]
    fn list(
        &mut self,
        list: List<'a>,
        live: &'a [Value<'a>],
        applied: &'a [Value<'a>],
        depth: usize,
    ) -> Result<&'a [Value<'a>], Unusual> {
        self.spend(applied.len() * MEMBER_BYTES)?;
        let (index, schema) = (Index::new(self.arena, list, applied), list.items());
        if !index.is_sound() || (live.is_empty() && applied.is_empty()) {
            return Err(Unusual);
        }
        overlay::items(self.arena, &index, live, applied, |old, item| self.value(schema, old, item, depth))
    }

    #[inline(always)]
    fn spend(&mut self, bytes: usize) -> Result<(), Unusual> {
        self.allowance.spend(bytes).map_err(|_| Unusual)
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{DefaultHasher, Hash, Hasher};

    use super::*;
    use crate::document::value::testing::parse;
    use crate::kubernetes::patch::{apply_configuration, check_merge_target};
    use crate::kubernetes::schema::{Catalog, Edit};

    /// Draws values from a schema. Those of one case use the same few fields and scalars, so they overlap.
    struct Generator<'a> {
        arena: &'a Arena,
        random: fastrand::Rng,
        case: u64,
        is_configuration: bool,
    }

    impl<'a> Generator<'a> {
        fn value(&mut self, schema: Schema<'a>, depth: usize) -> Value<'a> {
            let arena = self.arena;
            match schema.shape() {
                _ if self.is_configuration && self.random.u8(..) < 2 => {
                    self.one_of(r#"[null, 1.5, "?", [], {"x": 1}]"#)
                }
                Shape::Any => Value::EMPTY_MAP,
                Shape::Scalar(scalar) => self.one_of(match scalar {
                    Scalar::Bool => "[true, true, false]",
                    Scalar::Int32 | Scalar::Int64 | Scalar::Float => "[1, 1, 2, 2, 2.0, 0]",
                    Scalar::String | Scalar::FormattedString => r#"["a", "a", "b", "b", "c", "cpu", "Always", ""]"#,
                    Scalar::Bytes => r#"["YQ==", "YR==", ""]"#,
                    Scalar::Time => r#"["2024-01-01T00:00:00Z", "2024-01-01T01:00:00+01:00", "0001-01-01T00:00:00Z"]"#,
                    Scalar::MicroTime => r#"["2024-01-01T00:00:00.000000Z"]"#,
                    Scalar::IntOrString => r#"[1, "a", 0]"#,
                    Scalar::Quantity => r#"["100m", "0.1", "0.0001", 1]"#,
                }),
                Shape::List(list) => {
                    let count = self.random.usize(..4);
                    Value::list(arena, (0..count).map(|_| self.item(list, depth)))
                }
                Shape::Object(object) => {
                    let keys = object.values().into_iter().flat_map(|values| [("a", values), ("cpu", values)]);
                    let all: Vec<_> = object.fields().map(|field| (field.name(), field.schema())).chain(keys).collect();
                    let used: Vec<_> = all.iter().filter(|(key, it)| self.uses(key, *it, all.len(), depth)).collect();
                    Value::map(arena, used.into_iter().map(|&(key, schema)| (key, self.value(schema, depth + 1))))
                }
            }
        }

        fn item(&mut self, list: List<'a>, depth: usize) -> Value<'a> {
            let keys = list.items().as_object().into_iter().flat_map(|it| it.fields());
            let item = self.value(list.items(), depth + 1);
            keys.filter(|field| list.keys().first().is_some_and(|key| **key == *field.name()))
                .fold(item, |item, field| item.with(self.arena, &[field.name()], self.value(field.schema(), depth)))
        }

        fn uses(&mut self, key: &str, schema: Schema<'_>, among: usize, depth: usize) -> bool {
            let mut hasher = DefaultHasher::new();
            (self.case, key).hash(&mut hasher);
            let is_chosen = matches!(key, "spec" | "containers") || hasher.finish() as usize % among < 3;
            let is_refused = self.is_configuration && schema.is_atomic() && self.random.u8(..) > 8;
            is_chosen && !is_refused && depth < 8 && !matches!(key, "apiVersion" | "kind") && self.random.u8(..) > 50
        }

        fn one_of(&mut self, list: &str) -> Value<'a> {
            *self.random.choice(parse(self.arena, list).items()).unwrap()
        }
    }

    #[test]
    fn gives_what_the_separate_steps_give() {
        let catalog = Catalog::default();
        let pods = std::iter::repeat_n(catalog.kind("v1", "Pod").unwrap(), 30);
        let kinds: Vec<_> = catalog.kinds().iter().chain(pods).collect();
        let mut changed = 0;
        for (case, kind) in (0..8000).zip(kinds.iter().cycle()) {
            let arena = &Arena::new();
            let mut generator =
                Generator { arena, random: fastrand::Rng::with_seed(case), case, is_configuration: false };
            let live = kind.decode(arena, generator.value(kind.schema(), 0)).unwrap().object;
            generator.is_configuration = true;
            let applied = generator.value(kind.schema(), 0);
            let Some(quick) = apply_quickly(arena, kind, live, applied, &mut Allowance::default()) else { continue };
            let context = || format!("{applied} into {live}");
            let merged = apply_configuration(arena, kind.schema(), live, applied, &mut Allowance::default())
                .and_then(|merged| check_merge_target(arena, kind, live, live, false).map(|()| merged))
                .unwrap_or_else(|error| panic!("{}: {error}", context()));
            assert_eq!(Ok(quick), kind.normalize(arena, live, merged, Edit::ApplyConfiguration), "{}", context());
            changed += usize::from(quick != live);
        }
        assert!(changed > 1500, "only {changed} cases took the quick way to a change");
    }
}
