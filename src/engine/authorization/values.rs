//! The values of a requirement: listed in the policy, or computed by CEL from the request.

use std::cell::Cell;

use crate::cel::Sig::{List, Map, Str, Struct};
use crate::cel::{
    CompileError, Environment, Evaluation, Failure, Inputs, Interrupted, Limits, POLICY_BUDGET, Program, StaticTypes,
    Type, Val,
};
use crate::document::value::{Arena, Value};
use crate::document::yaml::Field;

const SPEC: &str = "kubernetes.SubjectAccessReviewSpec";
const RESOURCE: &str = "kubernetes.ResourceAttributes";
const PATH: &str = "kubernetes.NonResourceAttributes";
const SELECTOR: &str = "kubernetes.SelectorAttributes";
const REQUIREMENT: &str = "kubernetes.SelectorRequirement";

/// The type of `request`, as in an AuthorizationConfiguration's matchConditions.
const TYPES: StaticTypes = StaticTypes(&[
    (
        SPEC,
        &[
            ("user", Str),
            ("uid", Str),
            ("groups", List(&Str)),
            ("extra", Map(&Str, &List(&Str))),
            ("resourceAttributes", Struct(RESOURCE)),
            ("nonResourceAttributes", Struct(PATH)),
        ],
    ),
    (
        RESOURCE,
        &[
            ("verb", Str),
            ("group", Str),
            ("version", Str),
            ("resource", Str),
            ("subresource", Str),
            ("namespace", Str),
            ("name", Str),
            ("labelSelector", Struct(SELECTOR)),
            ("fieldSelector", Struct(SELECTOR)),
        ],
    ),
    (PATH, &[("verb", Str), ("path", Str)]),
    (SELECTOR, &[("rawSelector", Str), ("requirements", List(&Struct(REQUIREMENT)))]),
    (REQUIREMENT, &[("key", Str), ("operator", Str), ("values", List(&Str))]),
]);

pub enum Values {
    Listed(Vec<String>),
    Computed(Box<Program>),
}

/// What an expression about an access request can read.
fn environment() -> Environment<'static> {
    Environment { request: Some(Type::named(SPEC)), provider: Some(&TYPES), ..Environment::default() }
}

/// Compiles a matchCondition of an AuthorizationConfiguration.
pub fn compile_condition(source: &str) -> Result<Program, CompileError> {
    Program::compile(source, &environment(), &[Type::Bool])
}

impl Values {
    /// Compiles a `valuesExpression`, and reports its issues where they are written.
    pub fn compile(field: &Field<'_>) -> Option<Self> {
        let text = field.text()?;
        let error = |message: &str| field.diagnostic(message).with_rule("cel-compile");
        match Program::compile(&text, &environment(), &[]) {
            Ok(program) if can_be_strings(program.result_type()) => return Some(Self::Computed(Box::new(program))),
            Ok(program) => field.report(error(&format!("{NOT_STRINGS}, not {}", program.result_type()))),
            Err(failure) => {
                let located =
                    failure.issues().iter().map(|issue| error(&issue.message).at(text.locate(issue.range.clone())));
                located.for_each(|diagnostic| field.report(diagnostic));
            }
        }
        None
    }

    /// The values for one request, or why there are none. `request` is called only if it is needed.
    pub fn resolve<'a>(
        &'a self,
        arena: &'a Arena,
        allowance: &Allowance,
        request: impl FnOnce() -> Value<'a>,
    ) -> Result<&'a [&'a str], &'a str> {
        let result = match self {
            Self::Listed(values) => return Ok(arena.alloc_slice_fill_iter(values.iter().map(String::as_str))),
            Self::Computed(program) => allowance.evaluate(arena, program, request())?,
        };
        match strings(arena, result).ok_or(NOT_STRINGS)? {
            [] => Err("valuesExpression gave no value"),
            // An empty field value would select what is not set, such as every unscheduled pod.
            values if values.contains(&"") => Err("valuesExpression gave an empty string"),
            values => Ok(values),
        }
    }
}

/// The caller's bounds on all the expressions of one decision, beside CEL's cost limit on each.
pub struct Allowance {
    limits: Limits,
    interruption: Cell<Option<Interrupted>>,
}

impl Allowance {
    pub fn new(limits: Limits) -> Self {
        Self { limits, interruption: Cell::new(None) }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn interrupt(&self, why: Interrupted) {
        self.interruption.set(Some(why));
    }

    /// Present if something was cut short, so that the decision may be stricter than it should.
    pub fn interruption(&self) -> Option<Interrupted> {
        self.interruption.get()
    }

    fn evaluate<'a>(&self, arena: &'a Arena, program: &'a Program, request: Value<'a>) -> Result<Val<'a>, &'a str> {
        let inputs = Inputs { request, ..Inputs::default() };
        let run = |()| Evaluation::new(arena, inputs, POLICY_BUDGET, self.limits).value(program);
        self.limits.check(arena).map_err(Failure::from).and_then(run).map_err(|failure| match failure {
            Failure::Runtime { cause, .. } => &*arena.alloc_str(&cause),
            Failure::Interrupted(why) => {
                self.interrupt(why);
                "valuesExpression was interrupted"
            }
            other => arena.alloc_str(&other.to_string()),
        })
    }
}

const NOT_STRINGS: &str = "it must give a string or a list of strings";

fn can_be_strings(found: &Type) -> bool {
    let item = if let Type::List(item) = found { item } else { found };
    matches!(item, Type::String | Type::Dyn)
}

fn strings<'a>(arena: &'a Arena, value: Val<'a>) -> Option<&'a [&'a str]> {
    let strings = match value {
        Val::String(text) => return Some(arena.alloc([text])),
        Val::List(items) | Val::JoinedList(items) => {
            arena.alloc_slice_try_fill_iter(items.iter().map(|item| item.as_str().ok_or(())))
        }
        Val::DataList(items) => arena.alloc_slice_try_fill_iter(items.iter().map(|item| item.as_str().ok_or(()))),
        _ => return None,
    };
    Some(strings.ok()?)
}
