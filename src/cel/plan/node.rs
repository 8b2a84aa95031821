//! The tree that the evaluator walks: names resolved, selections fused, constants folded.

use crate::cel::check::environment::Input;
use crate::cel::library::Overload;
use crate::cel::library::cost::Price;
use crate::cel::library::regex::{Pattern, Search};
use crate::cel::syntax::ast::MacroKind;
use crate::cel::val::{Key, Val};

#[derive(Debug)]
pub enum Node<'a> {
    /// What the API server also takes for a constant, and so costs nothing.
    Constant(Val<'a>),
    /// Worked out ahead, but charged as if it were not.
    Folded(Val<'a>, u64),
    Path(Box<Path<'a>>),
    Not(Box<Node<'a>>),
    Equal {
        operands: Box<[Node<'a>; 2]>,
        negated: bool,
    },
    /// `item in [constants]`, which is free. They are sorted, with each number in all of its types.
    InConstants {
        item: Box<Node<'a>>,
        constants: Box<[Key<'a>]>,
    },
    /// `&&` if a false term decides, `||` if a true one does. Each term after the first is a branch.
    Logical {
        decisive: bool,
        terms: Box<[Node<'a>]>,
        first_branch: usize,
    },
    /// The condition and the two arms, which are two branches.
    Conditional {
        parts: Box<[Node<'a>; 3]>,
        first_branch: usize,
    },
    /// `or`, and with `unwraps`, `orValue`.
    Fallback {
        operands: Box<[Node<'a>; 2]>,
        unwraps: bool,
    },
    HasValue(Box<Call<'a>>),
    Call(Box<Call<'a>>),
    List(Box<[Member<'a, ()>]>),
    Map(Box<[Member<'a, Node<'a>>]>),
    Object(Box<Object<'a>>),
    Macro(Box<Macro<'a>>),
    /// A part of an apply configuration, which becomes a document at once if its members are documents.
    Document(Box<Node<'a>>),
    /// Makes sure of the stack before going on.
    Deep(Box<Node<'a>>),
}

/// A value, and the fields and indexes that are read from it.
#[derive(Debug)]
pub struct Path<'a> {
    pub root: Root<'a>,
    pub steps: Vec<Step<'a>>,
    /// The last step only asks whether something is there, as in `has()`.
    pub tests_presence: bool,
    /// It is an index, or an arm of a conditional.
    pub is_inlined: bool,
    /// The cost apart from the steps. It is one, but nothing for `has()`, or if the path is, or
    /// starts from, an arm of a conditional.
    pub base_cost: u64,
}

#[derive(Debug)]
pub enum Root<'a> {
    Input(Input),
    /// `variables.name`, which counts as a step.
    Variable(usize),
    /// A macro's variable: how many macros out, and whether it is the second.
    Local {
        distance: usize,
        second: bool,
    },
    Node(Node<'a>),
}

#[derive(Debug)]
pub struct Step<'a> {
    pub key: Node<'a>,
    pub optional: bool,
}

#[derive(Debug)]
pub struct Call<'a> {
    /// Tried in order. All have the same name.
    pub overloads: Box<[&'static Overload]>,
    pub args: Box<[Node<'a>]>,
    /// None for a cost of one.
    pub price: Option<Price>,
    /// Whether an argument's error keeps later ones from being evaluated, and the call from being charged.
    pub stops_at_error: bool,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Overloads,
    /// A search whose pattern is a constant.
    Regex(Search, Box<Pattern>),
    /// `check`, which needs the authorizer.
    AccessCheck,
}

#[derive(Debug)]
pub struct Member<'a, K> {
    pub key: K,
    pub value: Node<'a>,
    pub optional: bool,
}

#[derive(Debug)]
pub struct Object<'a> {
    pub type_name: &'a str,
    /// The distinct field names, sorted.
    pub names: Box<[&'a str]>,
    /// In source order, each with the position of its name.
    pub fields: Box<[Member<'a, usize>]>,
}

#[derive(Debug)]
pub struct Macro<'a> {
    pub kind: MacroKind,
    pub target: Node<'a>,
    pub has_two_variables: bool,
    pub filter: Option<Node<'a>>,
    pub body: Node<'a>,
    /// The work of one round. A body may be large and yet cost nothing.
    pub weight: usize,
    /// For `sortBy`, the call that sorts.
    pub finish: Option<Call<'a>>,
}

impl<'a> Node<'a> {
    pub fn value(&self) -> Option<Val<'a>> {
        match self {
            Self::Constant(value) | Self::Folded(value, _) => Some(*value),
            _ => None,
        }
    }
}
