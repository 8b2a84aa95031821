//! Every function and operator: its signatures, what it costs, and what it does.

pub mod authorizer;
mod conversions;
pub mod cost;
pub mod format;
mod lists;
pub mod named_formats;
mod network;
mod operators;
mod optionals;
mod quantities;
pub mod regex;
mod semver;
mod strings;
mod time;
mod url;

pub use authorizer::{AUTHORIZER, RESOURCE_CHECK};
pub use conversions::is_conversion;
use cost::{Cost, Price};
pub use lists::SORT_BY;

use super::meter::{EvalError, Meter, NO_OVERLOAD};
use super::types::Sig;
use super::val::opaque::Opaque;
use super::val::{List, Outcome, Val};

/// Stands for every release up to 1.28, the first with admission policies in beta.
pub const ALWAYS: u8 = 28;
pub const TWO_VARIABLES_SINCE: u8 = 33;
pub const LIST_EXTENSIONS_SINCE: u8 = 35;

pub struct Library {
    /// The first minor version of Kubernetes that accepts these functions in a new policy.
    pub since: u8,
    pub mutations_only: bool,
    overloads: &'static [Overload],
}

const fn since(since: u8, overloads: &'static [Overload]) -> Library {
    Library { since, mutations_only: false, overloads }
}

static LIBRARIES: &[Library] = &[
    since(ALWAYS, operators::OPERATORS),
    since(ALWAYS, operators::LESS),
    since(ALWAYS, operators::LESS_EQUAL),
    since(ALWAYS, operators::GREATER),
    since(ALWAYS, operators::GREATER_EQUAL),
    since(ALWAYS, conversions::CONVERSIONS),
    since(ALWAYS, time::ACCESSORS),
    since(ALWAYS, lists::KUBERNETES),
    since(ALWAYS, lists::IS_SORTED),
    since(ALWAYS, lists::MIN),
    since(ALWAYS, lists::MAX),
    since(ALWAYS, strings::STRINGS),
    since(ALWAYS, regex::FUNCTIONS),
    since(ALWAYS, url::FUNCTIONS),
    since(ALWAYS, authorizer::FUNCTIONS),
    since(29, optionals::FUNCTIONS),
    since(29, quantities::FUNCTIONS),
    since(30, strings::FORMATTING),
    since(30, lists::SETS),
    since(31, network::FUNCTIONS),
    since(32, named_formats::FUNCTIONS),
    since(32, authorizer::SELECTORS),
    Library { mutations_only: true, ..since(32, strings::JSON_PATCH) },
    since(33, optionals::LISTS),
    since(34, semver::FUNCTIONS),
    since(LIST_EXTENSIONS_SINCE, lists::EXTENSIONS),
    since(LIST_EXTENSIONS_SINCE, lists::SORT),
    since(38, lists::INCLUDES),
    // Its macro is what a user writes, and what has a version.
    since(ALWAYS, lists::SORT_BY_KEYS),
];

/// The overloads of a function, in the order that the API server tries them.
pub fn overloads(name: &str) -> impl Iterator<Item = (&'static Library, &'static Overload)> {
    LIBRARIES.iter().flat_map(move |library| {
        library.overloads.iter().filter(move |overload| overload.name == name).map(move |overload| (library, overload))
    })
}

pub type Run = for<'a> fn(&mut Meter<'a>, &Args<'a>) -> Outcome<'a>;

#[derive(Clone, Copy, Debug)]
pub struct Overload {
    pub name: &'static str,
    pub is_method: bool,
    /// A method's receiver comes first.
    pub params: &'static [Sig],
    pub result: Sig,
    pub cost: Cost,
    /// Whether arguments are held against `params` at run time. If not, `run` takes whatever comes.
    pub guarded: bool,
    pub run: Run,
}

const fn function(name: &'static str, params: &'static [Sig], result: Sig, run: Run) -> Overload {
    Overload { name, is_method: false, params, result, cost: Cost::One, guarded: true, run }
}

const fn method(name: &'static str, params: &'static [Sig], result: Sig, run: Run) -> Overload {
    Overload { is_method: true, ..function(name, params, result, run) }
}

/// The body of a function that the evaluator has a node for, and so never calls.
fn built_in<'a>(_: &mut Meter<'a>, _: &Args<'a>) -> Outcome<'a> {
    Err(NO_OVERLOAD)
}

impl Overload {
    const fn costing(self, price: Price) -> Self {
        Self { cost: Cost::Always(price), ..self }
    }

    const fn costing_if_resolved(self, price: Price) -> Self {
        Self { cost: Cost::IfResolved(price), ..self }
    }

    const fn unguarded(self) -> Self {
        Self { guarded: false, ..self }
    }

    #[inline]
    pub fn admits(&self, args: &Args<'_>) -> bool {
        !self.guarded
            || (self.params.len() == args.len && self.params.iter().zip(args.values).all(|(sig, arg)| admits(sig, arg)))
    }
}

/// As in the API server, a list is judged by its first item.
fn admits(sig: &Sig, value: Val<'_>) -> bool {
    match (sig, value) {
        (Sig::Dyn | Sig::A | Sig::B, _)
        | (Sig::Bool, Val::Bool(_))
        | (Sig::Int, Val::Int(_))
        | (Sig::Uint, Val::Uint(_))
        | (Sig::Double, Val::Double(_))
        | (Sig::Str, Val::String(_))
        | (Sig::Bytes, Val::Bytes(_))
        | (Sig::Duration, Val::Duration(_))
        | (Sig::Timestamp, Val::Timestamp(_))
        | (Sig::Optional(_), Val::Optional(_)) => true,
        (Sig::List(item), _) => value.as_list().is_some_and(|list| list.get(0).is_none_or(|first| admits(item, first))),
        (Sig::Struct(name) | Sig::Opaque(name), _) => value.type_name() == *name,
        _ => false,
    }
}

/// A call's arguments, the receiver first. No function takes more than four.
#[derive(Default)]
pub struct Args<'a> {
    values: [Val<'a>; 4],
    len: usize,
}

impl<'a> Args<'a> {
    #[inline]
    pub fn push(&mut self, value: Val<'a>) {
        if let Some(slot) = self.values.get_mut(self.len) {
            *slot = value;
            self.len += 1;
        }
    }

    /// Null past the last argument.
    #[inline]
    pub fn get(&self, index: usize) -> Val<'a> {
        self.values.get(index).copied().unwrap_or_default()
    }

    #[inline]
    fn str(&self, index: usize) -> Result<&'a str, EvalError<'a>> {
        self.get(index).as_str().ok_or(NO_OVERLOAD)
    }

    #[inline]
    fn int(&self, index: usize) -> Result<i64, EvalError<'a>> {
        if let Val::Int(value) = self.get(index) { Ok(value) } else { Err(NO_OVERLOAD) }
    }

    #[inline]
    fn list(&self, index: usize) -> Result<List<'a>, EvalError<'a>> {
        self.get(index).as_list().ok_or(NO_OVERLOAD)
    }

    fn opaque(&self, index: usize) -> Result<Opaque<'a>, EvalError<'a>> {
        if let Val::Opaque(opaque) = self.get(index) { Ok(*opaque) } else { Err(NO_OVERLOAD) }
    }

    /// The error for arguments that no overload admits.
    #[cold]
    pub fn refusal(&self, meter: &mut Meter<'a>, function: &str) -> EvalError<'a> {
        let types: Vec<&str> = self.values.iter().take(self.len).map(|value| value.type_name()).collect();
        meter.error(format_args!("no such overload: {function}({})", types.join(", ")))
    }
}

/// The error for an operand whose type does not have the operation at all.
#[cold]
fn unsupported<'a>(meter: &mut Meter<'a>, function: &str, operand: Val<'a>) -> EvalError<'a> {
    match operand {
        Val::String(_) | Val::Duration(_) | Val::Timestamp(_) => NO_OVERLOAD,
        _ => meter.error(format_args!("no such overload: {function}")),
    }
}
