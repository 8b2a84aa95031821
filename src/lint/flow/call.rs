//! What a policy compares the request's values with, and what it converts them to.

use std::rc::Rc;

use super::{Constant, Path, Spot};
use crate::kubernetes::schema::Scalar;
use crate::lint::requests::Request;

/// A function or an operator, seen from one of its operands. `in` counts as `_==_` with each item.
pub struct Call<'s> {
    pub request: Request<'s>,
    /// Such as `_==_` and `startsWith`.
    pub function: Rc<str>,
    pub spot: Spot<'s>,
    /// None if a pattern is tried on text that comes from no one place.
    pub operand: Option<Operand>,
    /// The other operand, and where it is written, if it is a constant.
    pub constant: Option<(Constant, Spot<'s>)>,
    /// Whether that constant was found equal to another, such as the default of an `orValue`.
    pub is_met: bool,
    /// Whether its being true can be what gets a request past the policy. Known only for text with a dot in it.
    pub lets_through: bool,
}

pub struct Operand {
    pub path: Path,
    /// The last function that the value went through, if any.
    pub through: Option<Rc<str>>,
    pub scalar: Option<Scalar>,
    /// The values that the schema lists; empty if it lists none.
    pub choices: Vec<Box<str>>,
    /// The built-in type that has the field, such as `Container`; otherwise empty.
    pub owner: Box<str>,
}

impl<'s> Call<'s> {
    /// The operand, if it is the value just as the request has it.
    pub fn plain(&self) -> Option<&Operand> {
        self.operand.as_ref().filter(|operand| operand.through.is_none())
    }

    pub fn text(&self) -> Option<(&str, &Spot<'s>)> {
        if let Some((Constant::Text(text), spot)) = &self.constant { Some((text, spot)) } else { None }
    }

    pub fn is_equality(&self) -> bool {
        matches!(&*self.function, "_==_" | "_!=_")
    }

    pub fn is_ordering(&self) -> bool {
        matches!(&*self.function, "_<_" | "_<=_" | "_>_" | "_>=_")
    }
}
