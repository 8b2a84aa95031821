//! A compiled expression.

use std::fmt;
use std::ops::Range;

use self_cell::{MutBorrow, self_cell};

use super::addition::Addition;
use super::check::environment::{Environment, Input, OBJECT};
use super::check::{Uses, check};
use super::issue::{CompileError, Issue, IssueKind};
use super::output::NESTED_LITERALS_SINCE;
use super::plan::node::Node;
use super::types::Type;
use super::{managed_fields, plan, syntax};
use crate::document::value::Arena;

self_cell!(
    /// The tree, with the arena that holds its constants.
    struct Plan {
        owner: MutBorrow<Arena>,
        #[covariant]
        dependent: Node,
    }
);

/// It borrows nothing, and threads can share it.
pub struct Program {
    source: Box<str>,
    plan: Plan,
    result_type: Type,
    pub(super) uses: Uses,
    branches: Box<[Branch]>,
    may_touch_managed_fields: bool,
    pub(super) refuses_nested_literals: bool,
}

/// A part of an expression that runs only sometimes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    pub kind: BranchKind,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchKind {
    Then,
    Otherwise,
    /// An operand of `&&` other than the first.
    And,
    /// An operand of `||` other than the first.
    Or,
}

/// One of a policy's `variables`.
#[derive(Debug)]
pub struct Variable {
    pub name: String,
    /// None if it did not compile.
    pub program: Option<Program>,
}

impl Program {
    /// The expression's type must be exactly one of `result_types`, unless there are none.
    pub fn compile(source: &str, environment: &Environment<'_>, result_types: &[Type]) -> Result<Self, CompileError> {
        let ast = syntax::parse(source)?;
        let mut checked = check(&ast, environment);
        checked.uses.additions.extend(ast.backticks.iter().cloned().map(Addition::backticks));
        let lacking = checked.uses.additions.iter().filter(|it| !environment.emulation.compiles(it.earliest()));
        checked.issues.extend(lacking.map(Addition::issue));
        if !checked.issues.is_empty() {
            return Err(CompileError::from_issues(source, checked.issues));
        }
        let result_type = checked.type_of(&ast.root).clone();
        if !result_types.is_empty() && !result_types.contains(&result_type) {
            let message = wrong_result(result_types, &result_type);
            return Err(CompileError::from_issue("", Issue::unplaced(IssueKind::ResultType, ast.root.range, message)));
        }
        let refuses_nested_literals = environment.emulation.lacks_fix(NESTED_LITERALS_SINCE);
        // A literal that is built as a document can no longer be told from one that was read.
        let is_configuration =
            !refuses_nested_literals && matches!(result_types, [only] if *only == Type::named(OBJECT));
        let documents = if is_configuration { plan::documents::parts_of(&ast.root) } else { Default::default() };
        let mut branches = Vec::new();
        let plan = Plan::try_new(MutBorrow::new(Arena::new()), |arena| {
            plan::plan(arena.borrow_mut(), &ast.root, &checked, environment, &documents, &mut branches)
        });
        let plan = plan.map_err(|issue| CompileError::from_issue("program instantiation failed: ", *issue))?;
        Ok(Self {
            source: source.into(),
            plan,
            result_type,
            uses: checked.uses,
            branches: branches.into(),
            may_touch_managed_fields: managed_fields::may_touch(&ast.root),
            refuses_nested_literals,
        })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Its text, after that of each variable that it uses at any remove.
    pub fn source_with(&self, variables: &[Variable]) -> String {
        let (mut used, mut texts) = (self.uses.variables.clone(), vec![self.source()]);
        // A variable uses only those before it.
        while let Some(index) = used.pop_last() {
            let Some(program) = variables.get(index).and_then(|variable| variable.program.as_ref()) else { continue };
            used.extend(&program.uses.variables);
            texts.push(program.source());
        }
        texts.reverse();
        texts.join("\n")
    }

    pub fn result_type(&self) -> &Type {
        &self.result_type
    }

    pub fn uses(&self) -> &Uses {
        &self.uses
    }

    /// Whether it may read an input. For a [`Scope`](super::Scope)'s program, that includes through variables.
    pub fn reads(&self, input: Input) -> bool {
        self.uses.inputs.contains(&input)
    }

    /// Whether it might read or patch the `managedFields` of an object, apart from what its variables do.
    pub fn may_touch_managed_fields(&self) -> bool {
        self.may_touch_managed_fields
    }

    /// A [`Trace`](super::Trace) gives positions in this list.
    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    #[inline]
    pub(super) fn root(&self) -> &Node<'_> {
        self.plan.borrow_dependent()
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.source).finish()
    }
}

fn wrong_result(wanted: &[Type], found: &Type) -> String {
    let names: Vec<String> = wanted.iter().map(|wanted| format!("{wanted:#}")).collect();
    match names.as_slice() {
        [only] => format!("must evaluate to {only} but got {found:#}"),
        _ => format!("must evaluate to one of [{}] but got {found:#}", names.join(" ")),
    }
}
