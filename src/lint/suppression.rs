//! The rules that the user has turned off, everywhere or for one object.

use std::sync::Arc;

use foldhash::HashMap;

use super::{RULES, Rule};
use crate::document::diagnostic::{Diagnostic, Source, Span};
use crate::document::input::Object;

const ANNOTATION: &str = "celadon.dev/lint-allow";

#[derive(Default)]
pub struct Allowances {
    everywhere: Vec<&'static str>,
    /// By document, the span of an object with a rule that it allows.
    in_objects: HashMap<*const Source, Vec<(Span, &'static str)>>,
}

impl Allowances {
    /// Also gives a warning for each name in an annotation that is no rule's.
    pub fn read(objects: &[&Object], everywhere: &[&Rule]) -> (Self, Vec<Diagnostic>) {
        let mut allowances = Self { everywhere: everywhere.iter().map(|rule| rule.name).collect(), ..Self::default() };
        let mut misspelt = Vec::new();
        for object in objects {
            let value =
                ["metadata", "annotations", ANNOTATION].iter().try_fold(&object.node, |node, key| node.get(key));
            let Some(value) = value else { continue };
            let names = value.as_str().unwrap_or_default().split(|c: char| c == ',' || c.is_whitespace());
            for name in names.filter(|name| !name.is_empty()) {
                if let Some(rule) = Rule::named(name) {
                    let allowed = allowances.in_objects.entry(Arc::as_ptr(&object.source)).or_default();
                    allowed.push((object.node.span, rule.name));
                } else {
                    let warning = Diagnostic::warning(format!("{ANNOTATION} names {name:?}, which is no lint rule"))
                        .at(object.source.at(value.span))
                        .with_note("it turns nothing off")
                        .with_help("`celadon lint --help` lists the rules");
                    misspelt.push(warning.suggesting(name, RULES.iter().map(|rule| rule.name)));
                }
            }
        }
        (allowances, misspelt)
    }

    pub fn cover(&self, finding: &Diagnostic) -> bool {
        let (Some(rule), Some(at)) = (finding.rule, &finding.location) else { return false };
        let mut nearby = self.in_objects.get(&Arc::as_ptr(&at.source)).into_iter().flatten();
        self.everywhere.contains(&rule)
            || nearby.any(|(object, allowed)| *allowed == rule && object.range().contains(&at.span.start))
    }
}
