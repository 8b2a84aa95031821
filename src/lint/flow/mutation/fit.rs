//! Holds a value that a mutation writes against the schema of its place.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Mutator;
use crate::cel::Type;
use crate::kubernetes::quantity::Quantity;
use crate::kubernetes::schema::{Scalar, Schema, Shape};
use crate::lint::flow::expression::article;
use crate::lint::flow::fault::{Mend, Problem};
use crate::lint::flow::state::{Case, Place, Site, Step, Term, Verdict};

/// How deep to look for something atomic in a value that is copied from an input.
const ATOMIC_SEARCH_DEPTH: usize = 4;

/// Where a value is going, and by which way.
#[derive(Clone, Copy)]
pub struct Destination<'n> {
    pub place: Place,
    pub is_applied: bool,
    /// The name that an `Object.…{}` must have here, if any must.
    pub type_name: Option<&'n str>,
    /// What to point at when the place itself is the trouble.
    pub site: Site,
    /// Whether to look for what is atomic. The API server does not below the values of a map.
    pub may_be_atomic: bool,
    pub nesting: Nesting,
}

/// The literals around a value. Older API servers can convert only some combinations.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    pub is_in_object: bool,
    /// The innermost, if it is no object.
    pub is_in_list: bool,
    pub is_in_map: bool,
}

impl Mutator<'_, '_> {
    /// A struct that is copied brings its required fields along.
    pub fn check_copied_fields(&mut self, source: Place, place: Place, case: Case) {
        let fields =
            self.eval.places.layout(source).schema().and_then(Schema::as_object).into_iter().flat_map(|it| it.fields());
        for field in fields.filter(|field| field.is_required()) {
            let copy = self.eval.places.field(place, field.name());
            self.eval.is_declared(copy, case.site, Verdict::Certain);
        }
    }

    pub fn check_nesting(&mut self, Nesting { is_in_object, is_in_list, is_in_map }: Nesting, term: &Term, site: Site) {
        const AS_OBJECT: &str = "write the maps around and in it as `Object.…{}`";
        let (what, instead) = match term {
            Term::Record { name: Some(_), .. } if !is_in_object && (is_in_list || is_in_map) => {
                ("an `Object.…{}` inside a patch's list or map", "write it as a map literal")
            }
            Term::Record { name: None, .. } if is_in_object && (is_in_list || is_in_map) => {
                ("a map literal inside a list or map of an `Object`", AS_OBJECT)
            }
            Term::List(_) if is_in_object && is_in_map => ("a list inside a map literal of an `Object`", AS_OBJECT),
            _ => return,
        };
        self.eval.notes.observe(site, Problem::NestedLiteral { what, instead }, Verdict::Certain);
    }

    pub fn check_type_name(&mut self, name: &str, expected: Option<&str>, site: Site) {
        if let Some(expected) = expected.filter(|expected| *expected != name) {
            let message = format!("`{name}` is not the name of the type that belongs here");
            let help = Some(format!("write `{expected}`: the name follows the path of fields from `Object`"));
            let mend = Some(Mend::Rename(expected.to_owned()));
            self.eval.notes.observe(site, Problem::Mismatch { message, help, mend }, Verdict::Certain);
        }
    }

    /// Whether a value is of the type that its place takes, leaving its parts aside.
    pub fn check_fit(&mut self, target: Destination<'_>, case: Case) -> bool {
        let (term, shape) = (self.eval.terms.get(case.term), self.eval.places.layout(target.place).shape());
        let found = if matches!(*term, Term::Record { .. }) {
            Type::map(Type::Dyn, Type::Dyn)
        } else {
            self.eval.type_of(case.term)
        };
        // A JSON Patch writes these as JSON's numbers and strings, where an apply configuration refuses them.
        let written = match &found {
            Type::Uint if !target.is_applied => &Type::Int,
            Type::Bytes | Type::Duration | Type::Timestamp if !target.is_applied => &Type::String,
            other => other,
        };
        let fits = match (shape, written, &*term) {
            (_, Type::Dyn, _) | (_, _, Term::NullData(_)) => true,
            (Shape::Scalar(Scalar::Bytes), _, Term::String(text)) => {
                STANDARD.decode(text.replace(['\r', '\n'], "")).is_ok()
            }
            (Shape::Scalar(Scalar::Quantity), _, Term::String(text)) => Quantity::parse(text.trim()).is_ok(),
            (Shape::Scalar(Scalar::Int32 | Scalar::Int64 | Scalar::IntOrString), _, Term::Double { is_whole, .. }) => {
                *is_whole
            }
            (Shape::Scalar(scalar), Type::Int | Type::Double, _) => {
                matches!(scalar, Scalar::Int32 | Scalar::Int64 | Scalar::Float | Scalar::IntOrString | Scalar::Quantity)
            }
            (Shape::Scalar(scalar), Type::String, _) => {
                !matches!(scalar, Scalar::Bool | Scalar::Int32 | Scalar::Int64 | Scalar::Float)
            }
            (Shape::Scalar(Scalar::Bool), Type::Bool, _)
            | (Shape::List(_), Type::List(_), _)
            | (Shape::Object(_), Type::Map(..), _) => true,
            (Shape::Any, ..) => {
                matches!(written, Type::Bool | Type::Int | Type::Double | Type::String | Type::List(_) | Type::Map(..))
            }
            _ => false,
        };
        if !fits {
            let shown = match &*term {
                Term::String(text) => format!("the string {:?}", &text[..text.floor_char_boundary(60)]),
                _ => article(&found),
            };
            let message = format!("`{}` takes {}, not {shown}", self.eval.places.path(target.place), wanted(shape));
            // A value that is written in a variable may have other uses.
            let is_printable = matches!((shape, &found), (Shape::Scalar(Scalar::String), Type::Int | Type::Bool));
            let mend = (is_printable && case.site.expression == target.site.expression).then_some(Mend::ToText);
            let help = conversion(shape, &found).map(str::to_owned);
            self.eval.notes.observe(case.site, Problem::Mismatch { message, help, mend }, Verdict::Certain);
        }
        fits
    }

    /// Whether to go on looking below.
    pub fn check_atomic(&mut self, target: Destination<'_>, case: Case) -> bool {
        let Some(schema) = self.eval.places.layout(target.place).schema() else { return false };
        let is_atomic = match (schema.shape(), self.eval.type_of(case.term)) {
            (Shape::Any, Type::List(_)) => true,
            (Shape::Any, found) => {
                schema.is_atomic()
                    && (matches!(found, Type::Map(..))
                        || matches!(*self.eval.terms.get(case.term), Term::Record { .. }))
            }
            (Shape::Scalar(_), _) => false,
            _ => schema.is_atomic(),
        };
        if is_atomic {
            self.eval.notes.observe(
                target.site,
                Problem::Atomic(self.eval.places.path(target.place)),
                Verdict::Certain,
            );
        } else if self.eval.terms.place_of(case.term).is_some()
            && let Some(inner) = self.atomic_below(target.place, ATOMIC_SEARCH_DEPTH)
        {
            self.eval.notes.observe(case.site, Problem::Atomic(self.eval.places.path(inner)), Verdict::Possible);
        }
        !is_atomic
    }

    fn atomic_below(&mut self, place: Place, depth: usize) -> Option<Place> {
        let steps: Vec<_> = match self.eval.places.layout(place).shape() {
            Shape::List(_) => vec![Step::Sample],
            Shape::Object(object) => object.fields().map(|field| Step::Field(field.name().into())).collect(),
            _ => return None,
        };
        let children: Vec<_> = steps.into_iter().map(|step| self.eval.places.child(place, step)).collect();
        let atomic = children
            .iter()
            .find(|child| self.eval.places.layout(**child).schema().is_some_and(Schema::is_atomic))
            .copied();
        let depth = depth.checked_sub(1).filter(|_| self.logic.spend(children.len()));
        atomic.or_else(|| children.into_iter().find_map(|child| self.atomic_below(child, depth?)))
    }
}

fn wanted(shape: Shape<'_>) -> &'static str {
    match shape {
        Shape::Any => "a JSON value",
        Shape::List(_) => "a list",
        Shape::Object(object) if object.values().is_some() => "a map",
        Shape::Object(_) => "an object",
        Shape::Scalar(Scalar::Bool) => "a bool",
        Shape::Scalar(Scalar::Int32 | Scalar::Int64) => "an int",
        Shape::Scalar(Scalar::Float) => "a number",
        Shape::Scalar(Scalar::IntOrString) => "an int or a string",
        Shape::Scalar(Scalar::Quantity) => "an amount such as '128Mi'",
        Shape::Scalar(Scalar::Bytes) => "a string in base64",
        Shape::Scalar(_) => "a string",
    }
}

fn conversion(shape: Shape<'_>, found: &Type) -> Option<&'static str> {
    Some(match (shape, found) {
        (_, Type::Null) => "an apply configuration cannot remove anything: use a JSONPatch with `op: 'remove'`",
        (Shape::Scalar(Scalar::Quantity), _) => "write the amount as a string, such as '500m' or '1Gi'",
        (Shape::Scalar(Scalar::Int32 | Scalar::Int64), Type::String | Type::Uint | Type::Double) => {
            "convert it with `int(…)`"
        }
        (Shape::Scalar(Scalar::String), Type::Int | Type::Uint | Type::Double | Type::Bool) => {
            "quote it, or convert it with `string(…)`"
        }
        (Shape::Scalar(Scalar::Bytes), _) => "write it in base64",
        (Shape::List(_), _) => "put it in a list, or add one item with a JSONPatch whose path ends in `/-`",
        _ => return None,
    })
}
