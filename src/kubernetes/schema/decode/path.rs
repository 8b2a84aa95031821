//! The place that a walk has reached. It lives on the stack, and costs nothing until it is printed.

use std::fmt;

use crate::document::value::Value;
use crate::kubernetes::schema::Schema;

pub struct Path<'p>(Option<(&'p Path<'p>, Step<'p>)>);

#[derive(Clone, Copy)]
pub enum Step<'p> {
    Field { name: &'p str, owner: &'p Schema<'p> },
    Key(&'p str),
    Index(usize),
}

impl<'p> Path<'p> {
    pub const ROOT: Path<'static> = Path(None);

    #[inline]
    pub fn then(&'p self, step: Step<'p>) -> Self {
        Self(Some((self, step)))
    }

    fn steps(&self) -> Vec<Step<'p>> {
        let links = std::iter::successors(self.0, |(parent, _)| parent.0);
        let mut steps: Vec<_> = links.map(|(_, step)| step).collect();
        steps.reverse();
        steps
    }

    /// As Go's JSON decoder names a field: the innermost struct, then the fields without indices or keys.
    pub fn go_field(&self) -> Option<String> {
        let (mut innermost, mut names) = (None, Vec::new());
        for step in self.steps() {
            if let Step::Field { name, owner } = step {
                innermost = owner.name()?.rsplit('.').next();
                names.push(name);
            }
        }
        Some(format!("{}.{}", innermost?, names.join(".")))
    }

    /// Whether `root` has something at this path, in any item of the lists and maps along it.
    pub fn has_like(&self, root: Value<'_>) -> bool {
        fn reaches(value: Value<'_>, steps: &[Step<'_>]) -> bool {
            match steps.split_first() {
                None => true,
                Some((Step::Field { name, .. }, rest)) => value.get(name).is_some_and(|child| reaches(child, rest)),
                Some((Step::Key(_), rest)) => value.entries().iter().any(|(_, child)| reaches(*child, rest)),
                Some((Step::Index(_), rest)) => value.items().iter().any(|item| reaches(*item, rest)),
            }
        }
        reaches(root, &self.steps())
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps().iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Field { name, .. } | Step::Key(name) if position == 0 => f.write_str(name),
            Step::Field { name, .. } | Step::Key(name) => write!(f, ".{name}"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}
