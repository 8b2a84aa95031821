//! Evaluates CEL over unknown inputs. Each file takes one sort of syntax.

mod calls;
mod compare;
mod eval;
mod loops;
mod noting;
mod presence;
mod select;

pub use calls::article;
use foldhash::HashMap;

use super::fault::Problem;
use super::state::{
    Context, Guarantees, Hazard, Hazards, Layout, Logic, Notes, Place, Places, Presence, Site, Step, Term, TermId,
    Terms, Value, Verdict,
};
use crate::cel::{Purpose, Type};
use crate::kubernetes::schema::Shape;

pub struct Evaluator<'s> {
    pub context: Context<'s>,
    pub logic: &'s Logic,
    pub terms: Terms<'s>,
    pub places: Places<'s>,
    pub presence: Presence<'s>,
    pub hazards: Hazards<'s>,
    pub notes: Notes<'s>,
    scope: Scope,
}

/// Where the evaluator is, and what names mean there.
struct Scope {
    expression: usize,
    /// That of the expression which led here, through any variables.
    purpose: Purpose,
    locals: Vec<(String, Value)>,
    /// The samples of the enclosing loops.
    loops: Vec<Place>,
    variables: HashMap<usize, (Value, Vec<Hazard>)>,
}

impl<'s> Evaluator<'s> {
    pub fn new(context: Context<'s>, logic: &'s Logic) -> Self {
        let (locals, loops, variables) = Default::default();
        Self {
            context,
            logic,
            terms: Terms::new(logic),
            places: Places::new(logic, context),
            presence: Presence::new(logic),
            hazards: Hazards::new(logic),
            notes: Notes::new(logic),
            scope: Scope { expression: 0, purpose: Purpose::MatchCondition, locals, loops, variables },
        }
    }

    /// The value of one of the policy's own expressions, as opposed to a variable.
    pub fn start(&mut self, expression: usize) -> Value {
        self.scope.purpose = self.context.expressions[expression].purpose;
        self.evaluate(expression)
    }

    pub fn forget_variables(&mut self) {
        self.scope.variables.clear();
    }

    pub fn guarantees(&self) -> Guarantees<'_, 's> {
        Guarantees { context: self.context, places: &self.places }
    }

    pub fn note_read(&mut self, place: Place, site: Site) {
        self.notes.read(place, site, self.scope.purpose);
    }

    /// The type at run time, where lists and maps may hold anything and an object of an input is a map.
    pub fn type_of(&self, id: TermId) -> Type {
        match &*self.terms.get(id) {
            Term::Null | Term::NullData(_) => Type::Null,
            Term::Bool(_) => Type::Bool,
            Term::Int(_) | Term::Size(_) => Type::Int,
            Term::Double { .. } => Type::Double,
            Term::String(_) | Term::Joined(_) | Term::Key(_) => Type::String,
            Term::Data(place) => self.places.layout(*place).cel_type(),
            Term::List(_) => Type::list(Type::Dyn),
            Term::Record { name: None, .. } => Type::map(Type::Dyn, Type::Dyn),
            Term::Record { name: Some(_), .. } | Term::TypeName(_) => Type::Dyn,
            Term::Optional(_) => Type::optional(Type::Dyn),
            Term::Computed { of_type, .. } => of_type.clone(),
        }
    }

    /// Whether a term is made from what is at a place or below it.
    pub fn draws_on(&self, id: TermId, place: Place) -> bool {
        let mut pending = vec![id];
        while let Some(next) = pending.pop().filter(|_| self.logic.spend(1)) {
            match &*self.terms.get(next) {
                Term::Data(read) | Term::Key(read) if self.places.is_within(*read, place) => return true,
                Term::Joined(parts) | Term::Computed { args: parts, .. } => pending.extend(parts),
                Term::Optional(inner) => pending.extend(inner),
                Term::List(members) => pending.extend(members.iter().map(|member| member.case.term)),
                Term::Record { entries, .. } => {
                    pending.extend(entries.iter().flat_map(|(key, member)| [key.term, member.case.term]));
                }
                _ => {}
            }
        }
        false
    }

    /// The place that `parent[key]` names.
    pub fn child_at(&mut self, parent: Place, key: TermId) -> Place {
        let is_list = matches!(self.places.layout(parent).shape(), Shape::List(_)) || self.type_of(key) == Type::Int;
        let step = match &*self.terms.get(key) {
            Term::String(name) => Step::Field(name.clone()),
            Term::Int(index) if *index >= 0 => Step::Index(*index),
            // Without a schema, the variable of a loop may be a key as well as an item.
            Term::Key(entry) | Term::Data(entry) if self.places.is_sample_of(*entry, parent) => Step::Sample,
            _ if is_list => Step::Sample,
            _ => Step::Keyed(key),
        };
        self.places.child(parent, step)
    }

    pub fn site(&self, range: &std::ops::Range<usize>) -> Site {
        Site { expression: self.scope.expression, start: range.start, end: range.end }
    }

    /// Whether the schema has the place that `site` names. If not, a problem is recorded.
    pub fn is_declared(&mut self, place: Place, site: Site, verdict: Verdict) -> bool {
        let (Layout::Undeclared, Some(parent)) = (self.places.layout(place), self.places.parent(place)) else {
            self.notes.mark_sound(site);
            return true;
        };
        let path = self.places.path(place);
        let fields = self.places.layout(parent).schema().and_then(|schema| schema.as_object());
        let names = fields.into_iter().flat_map(|object| object.fields()).map(|field| field.name());
        let nearest =
            path.keys().last().and_then(|name| crate::document::diagnostic::nearest(name, names)).map(str::to_owned);
        let kind = self.context.kind_of(path.input).map_or("the object", |kind| &kind.kind).to_owned();
        self.notes.observe(site, Problem::UnknownField { path, kind, nearest }, verdict);
        false
    }
}
