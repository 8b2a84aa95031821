//! The syntax tree. Macros stay as they were written, and every node knows its bytes.

use std::ops::Range;

/// Numbers the nodes of one [`Ast`] from zero, for side tables.
pub type NodeId = usize;

#[derive(Clone, Debug)]
pub struct Ast {
    pub root: Expr,
    pub node_count: usize,
    /// The field names that are written in backticks.
    pub backticks: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub id: NodeId,
    /// All of the expression, without parentheses around it.
    pub range: Range<usize>,
    /// Where the API server points to mean this node: an operator, a dot or an opening bracket.
    pub caret: usize,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    Ident(String),
    /// `operand.field`, or `operand.?field`.
    Select {
        operand: Box<Expr>,
        field: Name,
        optional: bool,
    },
    /// `has(operand.field)`.
    Has {
        operand: Box<Expr>,
        field: Name,
    },
    /// `operand[index]`, or `operand[?index]`.
    Index {
        operand: Box<Expr>,
        index: Box<Expr>,
        optional: bool,
    },
    /// `function(args)` or `target.function(args)`. The target may be a namespace, as in `optional.of(1)`.
    Call {
        target: Option<Box<Expr>>,
        function: Name,
        args: Vec<Expr>,
    },
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary {
        operator: Operator,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// A whole chain of `&&`.
    And(Vec<Expr>),
    /// A whole chain of `||`.
    Or(Vec<Expr>),
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    List(Vec<Item<()>>),
    Map(Vec<Item<Expr>>),
    /// `Type.name{field: value}`.
    Struct {
        name: Name,
        fields: Vec<Item<Name>>,
    },
    Macro(Box<Macro>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(String),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub range: Range<usize>,
}

/// A member of a list, map or object literal.
#[derive(Clone, Debug)]
pub struct Item<K> {
    pub key: K,
    pub value: Expr,
    /// Written with `?`: the value is an optional, and is left out when empty.
    pub optional: bool,
    /// The colon; in a list, the value's caret.
    pub caret: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

impl Operator {
    pub(super) const ALL: [Self; 12] = [
        Self::Equal,
        Self::NotEqual,
        Self::Less,
        Self::LessEqual,
        Self::Greater,
        Self::GreaterEqual,
        Self::In,
        Self::Add,
        Self::Subtract,
        Self::Multiply,
        Self::Divide,
        Self::Modulo,
    ];

    /// The name of the function behind the operator, which messages use.
    pub fn function(self) -> &'static str {
        match self {
            Self::Equal => "_==_",
            Self::NotEqual => "_!=_",
            Self::Less => "_<_",
            Self::LessEqual => "_<=_",
            Self::Greater => "_>_",
            Self::GreaterEqual => "_>=_",
            Self::In => "@in",
            Self::Add => "_+_",
            Self::Subtract => "_-_",
            Self::Multiply => "_*_",
            Self::Divide => "_/_",
            Self::Modulo => "_%_",
        }
    }

    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Modulo)
    }
}

/// `target.name(variable, [second,] [filter,] body)`.
#[derive(Clone, Debug)]
pub struct Macro {
    pub kind: MacroKind,
    pub name: Name,
    pub target: Expr,
    /// A list's item or a map's key; with `second`, the index or the key.
    pub variable: Name,
    /// The item or the value, in the two-variable forms.
    pub second: Option<Name>,
    /// The extra condition that `map` and the transforms may take.
    pub filter: Option<Expr>,
    /// The last argument. That of `filter` is its condition.
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroKind {
    All,
    Exists,
    ExistsOne,
    /// `map`, and `transformList`.
    Map,
    Filter,
    TransformMap,
    TransformMapEntry,
    SortBy,
    OptMap,
    OptFlatMap,
}

impl Expr {
    /// The direct subexpressions, in source order.
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Literal(_) | ExprKind::Ident(_) => Vec::new(),
            ExprKind::Select { operand, .. }
            | ExprKind::Has { operand, .. }
            | ExprKind::Not(operand)
            | ExprKind::Negate(operand) => vec![operand],
            ExprKind::Index { operand: left, index: right, .. } | ExprKind::Binary { left, right, .. } => {
                vec![left, right]
            }
            ExprKind::Call { target, args, .. } => target.as_deref().into_iter().chain(args).collect(),
            ExprKind::And(terms) | ExprKind::Or(terms) => terms.iter().collect(),
            ExprKind::Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
            ExprKind::List(items) => items.iter().map(|item| &item.value).collect(),
            ExprKind::Map(items) => items.iter().flat_map(|item| [&item.key, &item.value]).collect(),
            ExprKind::Struct { fields, .. } => fields.iter().map(|item| &item.value).collect(),
            ExprKind::Macro(call) => [&call.target].into_iter().chain(&call.filter).chain([&call.body]).collect(),
        }
    }

    /// This node and all below it, parents first, in source order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// `a.b.c`, if the node is only a name followed by plain selections.
    pub fn dotted_name(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Ident(name) => Some(name.clone()),
            ExprKind::Select { operand, field, optional: false } => Some(operand.dotted_name()? + "." + &field.text),
            _ => None,
        }
    }

    pub fn as_string(&self) -> Option<&str> {
        if let ExprKind::Literal(Literal::String(text)) = &self.kind { Some(text) } else { None }
    }
}
