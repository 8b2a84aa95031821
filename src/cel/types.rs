//! Static types, and the constant patterns that declare functions and built-in objects.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Dyn,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    List(Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    Optional(Arc<Type>),
    /// The type of a type, such as that of `int`.
    Meta(Arc<Type>),
    /// An object with named fields, which a [`TypeProvider`] describes.
    Struct(Arc<str>),
    /// A library's value, without fields.
    Opaque(&'static str),
    /// Not inferred yet. None is left once checking ends.
    Unknown(u32),
    /// The type of an expression that already has an issue. It fits everywhere, so that one mistake is reported once.
    Error,
}

impl Type {
    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(Arc::new(key), Arc::new(value))
    }

    pub fn optional(inner: Self) -> Self {
        Self::Optional(Arc::new(inner))
    }

    pub fn named(name: &str) -> Self {
        Self::Struct(name.into())
    }

    /// The name without parameters, as `type()` gives it at run time.
    pub fn name(&self) -> &str {
        match self {
            Self::Dyn | Self::Unknown(_) => "dyn",
            Self::Null => "null_type",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Duration => "google.protobuf.Duration",
            Self::Timestamp => "google.protobuf.Timestamp",
            Self::List(_) => "list",
            Self::Map(..) => "map",
            Self::Optional(_) => "optional_type",
            Self::Meta(_) => "type",
            Self::Struct(name) => name,
            Self::Opaque(name) => name,
            Self::Error => "error",
        }
    }

    pub(super) fn parameters(&self) -> impl Iterator<Item = &Self> {
        let pair = match self {
            Self::List(inner) | Self::Optional(inner) | Self::Meta(inner) => [Some(&**inner), None],
            Self::Map(key, value) => [Some(&**key), Some(&**value)],
            _ => [None, None],
        };
        pair.into_iter().flatten()
    }
}

/// As in the checker's messages; `{:#}` gives the longer names of the messages about result types.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null if !f.alternate() => f.write_str("null")?,
            Self::Duration if !f.alternate() => f.write_str("duration")?,
            Self::Timestamp if !f.alternate() => f.write_str("timestamp")?,
            Self::Unknown(number) => write!(f, "_var{number}")?,
            Self::Error => f.write_str("!error!")?,
            _ => f.write_str(self.name())?,
        }
        let mut close = "";
        for (separator, parameter) in ["(", ", "].into_iter().zip(self.parameters()) {
            f.write_str(separator)?;
            parameter.fmt(f)?;
            close = ")";
        }
        f.write_str(close)
    }
}

/// Describes [`Type::Struct`]s to the checker.
///
/// `Object` and every `Object.…` name that the provider does not know accept any field, as `dyn`.
pub trait TypeProvider {
    fn knows(&self, type_name: &str) -> bool;

    /// The type of a field of a known type; none if it has no such field.
    fn field(&self, type_name: &str, field: &str) -> Option<Type>;
}

/// A type that can be written in a constant.
#[derive(Clone, Copy, Debug)]
pub enum Sig {
    Dyn,
    Bool,
    Int,
    Uint,
    Double,
    Str,
    Bytes,
    Duration,
    Timestamp,
    List(&'static Sig),
    Map(&'static Sig, &'static Sig),
    Optional(&'static Sig),
    Meta(&'static Sig),
    Struct(&'static str),
    Opaque(&'static str),
    /// A function's first type parameter.
    A,
    /// Its second.
    B,
}

impl Sig {
    /// The type, with `parameters` for [`Sig::A`] and [`Sig::B`].
    pub(super) fn instantiate(self, parameters: &[Type; 2]) -> Type {
        let inner = |sig: &Sig| Arc::new(sig.instantiate(parameters));
        match self {
            Self::Dyn => Type::Dyn,
            Self::Bool => Type::Bool,
            Self::Int => Type::Int,
            Self::Uint => Type::Uint,
            Self::Double => Type::Double,
            Self::Str => Type::String,
            Self::Bytes => Type::Bytes,
            Self::Duration => Type::Duration,
            Self::Timestamp => Type::Timestamp,
            Self::List(item) => Type::List(inner(item)),
            Self::Map(key, value) => Type::Map(inner(key), inner(value)),
            Self::Optional(value) => Type::Optional(inner(value)),
            Self::Meta(value) => Type::Meta(inner(value)),
            Self::Struct(name) => Type::named(name),
            Self::Opaque(name) => Type::Opaque(name),
            Self::A => parameters[0].clone(),
            Self::B => parameters[1].clone(),
        }
    }

    pub fn to_type(self) -> Type {
        self.instantiate(&[Type::Dyn, Type::Dyn])
    }
}

/// A provider written as a constant: each type's name, with its fields.
#[derive(Clone, Copy, Debug)]
pub struct StaticTypes(pub &'static [(&'static str, &'static [(&'static str, Sig)])]);

impl TypeProvider for StaticTypes {
    fn knows(&self, type_name: &str) -> bool {
        self.0.iter().any(|(name, _)| *name == type_name)
    }

    fn field(&self, type_name: &str, field: &str) -> Option<Type> {
        let (_, fields) = self.0.iter().find(|(name, _)| *name == type_name)?;
        fields.iter().find(|(name, _)| *name == field).map(|(_, sig)| sig.to_type())
    }
}
