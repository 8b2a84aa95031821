//! The values of a requirement.

use crate::value::{Arena, Value};
use crate::yaml::Field;

pub enum Values {
    Listed(Vec<String>),
}

impl Values {
    pub fn compile(field: &Field<'_>) -> Option<Self> {
        field.error("is not supported yet");
        None
    }

    pub fn resolve<'a>(
        &'a self,
        arena: &'a Arena,
        _request: impl FnOnce() -> Value<'a>,
    ) -> Result<&'a [&'a str], &'a str> {
        let Self::Listed(values) = self;
        Ok(arena.alloc_slice_fill_iter(values.iter().map(String::as_str)))
    }
}
