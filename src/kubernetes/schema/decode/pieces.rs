//! Decodes a built-in object piece by piece, for a caller that walks it anyway.

use super::path::Path;
use super::typed::{Walk, kept};
use super::{Edit, scalars};
use crate::document::value::{Arena, Map, Value};
use crate::kubernetes::schema::{Field, Kind, Object, Scalar};

/// The steps of [`Kind::normalize`] after an apply configuration. They give `None` for its errors.
pub struct PieceDecoder<'a> {
    walk: Walk<'a>,
}

impl Kind {
    /// `None` for a kind that has to be decoded as a whole.
    #[inline]
    pub fn piece_decoder<'a>(&self, arena: &'a Arena) -> Option<PieceDecoder<'a>> {
        let decoder = || PieceDecoder { walk: Walk::new(arena, self.schema(), Edit::ApplyConfiguration, Value::Null) };
        (!self.is_custom() && self.fresh_encoding().is_none()).then(decoder)
    }
}

impl<'a> PieceDecoder<'a> {
    /// Nor is there a value for a scalar that decodes to null.
    #[inline(always)]
    pub fn scalar(&self, scalar: Scalar, value: Value<'a>) -> Option<Value<'a>> {
        match (scalar, value) {
            (Scalar::String, Value::String(_)) | (Scalar::Bool, Value::Bool(_)) => Some(value),
            _ => self.other_scalar(scalar, value),
        }
    }

    #[inline(never)]
    fn other_scalar(&self, scalar: Scalar, value: Value<'a>) -> Option<Value<'a>> {
        scalars::decode(self.walk.arena, scalar, value, Edit::ApplyConfiguration).ok().filter(|value| !value.is_null())
    }

    /// Whether a field with this decoded value is encoded again.
    #[inline(always)]
    pub fn keeps(field: Field<'_>, value: Value<'_>) -> bool {
        kept(field, value).is_some()
    }

    /// A struct or a map whose members are decoded, with its own defaults.
    #[inline(always)]
    pub fn defaulted(&mut self, object: Object<'_>, map: Map<'a>) -> Option<Map<'a>> {
        if object.has_defaults() { self.walk.defaulted(object, map, map, &Path::ROOT).ok() } else { Some(map) }
    }
}
