//! The vocabulary in which the rules of built-in kinds are written down, as tables.

use foldhash::HashSet;

use super::Place;
use crate::document::value::Value;
use crate::kubernetes::release::Gate;
use crate::kubernetes::schema::Schema;

/// The fields of a struct, each with its rules.
pub type Table = &'static [(&'static str, &'static [Rule])];

/// Only the first three say anything about an absent field. They come first in a field's list.
#[derive(Clone, Copy)]
pub enum Rule {
    /// Neither absent, nor empty, nor zero. If it is, the later rules are skipped.
    Required,
    /// Likewise, with a reason.
    RequiredBecause(&'static str),
    /// Code that runs even if the field is absent.
    Always(fn(Place<'_>)),
    /// One of the values that the schema lists.
    Enum,
    /// One of these, where the schema lists none or the wrong ones.
    OneOf(&'static [&'static str]),
    /// The struct has every field that the schema requires.
    Complete,
    /// A text about which the function has no complaint.
    Form(fn(&str) -> Vec<String>),
    AtLeast(i64),
    Positive,
    Between(i64, i64),
    /// No two items of the list have the same text in this field.
    Unique(&'static str),
    MaxItems(usize),
    MaxBytes(usize),
    Forbidden(&'static str),
    /// The value is invalid, for this reason, unless the function accepts it.
    Holds(fn(Place<'_>) -> bool, &'static str),
    Fields(Table),
    /// Rules for each item of a list.
    Each(&'static [Rule]),
    With(fn(Place<'_>)),
    /// Rules that hold from this minor version on.
    Since(u8, &'static [Rule]),
    /// The rules with a feature gate on, and those with it off.
    Gated(Gate, &'static [Rule], &'static [Rule]),
}

pub const NON_NEGATIVE: &[Rule] = &[Rule::AtLeast(0)];
pub const PORT: Rule = Rule::Between(1, 65535);

impl<'a> Place<'a> {
    pub fn check(self, table: Table) {
        for &(name, rules) in table {
            if matches!(rules, [Rule::Required | Rule::RequiredBecause(_) | Rule::Always(_), ..]) || self.has(name) {
                self.field(name).follow(rules);
            }
        }
    }

    pub fn follow(self, rules: &[Rule]) {
        let is_unset = self.is_empty() || self.value == Value::Int(0);
        let number = self.value.as_int().unwrap_or_default();
        for &rule in rules {
            match rule {
                Rule::Required if is_unset => return self.required(""),
                Rule::RequiredBecause(reason) if is_unset => return self.required(reason),
                Rule::Always(check) => check(self),
                _ if self.value.is_null() => {}
                Rule::Enum => self.schema.and_then(Schema::choices).into_iter().for_each(|all| self.one_of(all)),
                Rule::OneOf(all) => self.one_of(all),
                Rule::Complete => self.complete(),
                Rule::Form(form) => self.must_be(form),
                Rule::AtLeast(least) if number < least => {
                    self.invalid(&format!("must be greater than or equal to {least}"));
                }
                Rule::Positive if number <= 0 => self.invalid("must be greater than zero"),
                Rule::Between(least, most) if !(least..=most).contains(&number) => {
                    self.invalid(&format!("must be between {least} and {most}, inclusive"));
                }
                Rule::Unique(field) => unique(self.items().map(|item| item.field(field))),
                Rule::MaxItems(most) if self.value.items().len() > most => {
                    self.too_many(self.value.items().len(), most);
                }
                Rule::MaxBytes(most) if self.text().len() > most => self.too_long(most),
                Rule::Forbidden(reason) => self.forbidden(reason),
                Rule::Holds(holds, reason) if !holds(self) => self.invalid(reason),
                Rule::Fields(table) => self.check(table),
                Rule::Each(rules) => self.items().for_each(|item| item.follow(rules)),
                Rule::With(check) => check(self),
                Rule::Since(minor, rules) if self.is_since(minor) => self.follow(rules),
                Rule::Gated(gate, on, off) => self.follow(if self.is_on(gate) { on } else { off }),
                _ => {}
            }
        }
    }

    pub fn one_of(self, all: &[impl AsRef<str>]) {
        if !all.iter().any(|choice| choice.as_ref() == self.text()) {
            self.holding(self.text()).unsupported(all);
        }
    }

    fn complete(self) {
        let fields = self.schema.and_then(Schema::as_object).into_iter().flat_map(|object| object.fields());
        let required = fields.filter(|field| field.is_required()).map(|field| self.field(field.name()));
        required.filter(|field| field.is_empty()).for_each(|field| field.required(""));
    }

    /// Checks the first of the alternatives that is set, and forbids the others. False if none is set.
    pub fn union(self, alternatives: Table, noun: &str) -> bool {
        let mut present = alternatives.iter().filter_map(|&(name, rules)| Some((self.get(name)?, rules)));
        let first = present.next().inspect(|(field, rules)| field.follow(rules));
        present.for_each(|(field, _)| field.forbidden(&format!("may not specify more than 1 {noun}")));
        first.is_some()
    }

    /// How many of these fields are set.
    pub fn count(self, names: &[&str]) -> usize {
        names.iter().filter(|name| self.has(name)).count()
    }

    /// The texts that the items of a list have in one field.
    pub fn texts_in(self, list: &str, field: &str) -> HashSet<&'a str> {
        self.value.at(&[list]).items().iter().map(|item| item.text_at(&[field])).collect()
    }
}

/// Reports each text that came before, unless it is empty.
pub fn unique<'a>(places: impl Iterator<Item = Place<'a>>) {
    let mut seen = HashSet::default();
    places.filter(|place| !place.is_empty() && !seen.insert(place.text())).for_each(Place::duplicate);
}
