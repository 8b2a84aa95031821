//! Why a result cannot be used, and where in it.

use std::fmt::Display;

use crate::cel::eval::Failure;
use crate::cel::go::Quoted;
use crate::cel::meter::EvalError;
use crate::cel::program::Program;
use crate::cel::val::Val;

pub enum OutputError<'a> {
    /// With the path to it, which grows as the conversion unwinds.
    Value {
        path: String,
        message: String,
    },
    Eval(EvalError<'a>),
    Panic,
}

pub type Converted<'a, T> = Result<T, Box<OutputError<'a>>>;

impl<'a> From<EvalError<'a>> for Box<OutputError<'a>> {
    fn from(fault: EvalError<'a>) -> Self {
        Self::new(OutputError::Eval(fault))
    }
}

impl OutputError<'_> {
    #[cold]
    pub fn new(message: impl Display) -> Box<Self> {
        Box::new(Self::Value { path: String::new(), message: message.to_string() })
    }

    fn inside(mut self: Box<Self>, step: &str) -> Box<Self> {
        if let Self::Value { path, .. } = &mut *self {
            path.insert_str(0, step);
        }
        self
    }

    #[cold]
    pub fn inside_field(self: Box<Self>, name: &str) -> Box<Self> {
        self.inside(&format!(".{name}"))
    }

    /// Most keyed lists are keyed by name.
    #[cold]
    pub fn inside_item(self: Box<Self>, index: usize, item: &Val<'_>) -> Box<Self> {
        let name = if let Val::Object(object) = item { object.get("name").and_then(Val::as_str) } else { None };
        self.inside(&name.map_or_else(|| format!("[{index}]"), |name| format!("[name={}]", Quoted(name))))
    }

    pub fn prefixed(mut self: Box<Self>, prefix: &str) -> Box<Self> {
        if let Self::Value { message, .. } = &mut *self {
            message.insert_str(0, prefix);
        }
        self
    }

    pub fn located(self: Box<Self>, prefix: &str) -> Box<Self> {
        let Self::Value { path, .. } = &*self else { return self };
        let prefix = format!("{prefix}{path}: ");
        self.prefixed(&prefix)
    }

    pub fn into_failure(self, program: &Program) -> Failure {
        match self {
            Self::Value { message, .. } => Failure::Unusable(message),
            Self::Eval(fault) => Failure::of(program, fault),
            Self::Panic => Failure::Panic,
        }
    }
}
