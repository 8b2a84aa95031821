//! `matches`, `find` and `findAll`, with patterns in Go's syntax.
//!
//! `find` and `findAll` follow `staging/src/k8s.io/apiserver/pkg/cel/library/regex.go` in Kubernetes v1.34.

mod class;
mod stepwise;
mod translate;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};
use regex_automata::hybrid;

use super::cost::{self, Priced};
use super::strings::count_limit;
use super::{Args, Overload, function, method, unsupported};
use crate::cel::meter::{EvalError, Meter};
use crate::cel::types::Sig::{Bool, Int, List, Str};
use crate::cel::val::{Outcome, Val};

pub const FUNCTIONS: &[Overload] = &[
    function("matches", &[Str, Str], Bool, matches).unguarded(),
    method("matches", &[Str, Str], Bool, matches).costing(matching).unguarded(),
    method("find", &[Str, Str], Str, |meter, args| search(meter, args, Search::Find)).costing(matching),
    method("findAll", &[Str, Str], List(&Str), find_all).costing(matching),
    method("findAll", &[Str, Str, Int], List(&Str), find_all).costing(matching),
];

const MAX_COMPILED_BYTES: usize = 64 << 20;
const NEST_LIMIT: u32 = 8192;
const TOO_LARGE: EvalError<'static> = EvalError::Error(&"error parsing regexp: expression too large");
/// A search that may take more steps than this, which are a few milliseconds, has to be one that can be interrupted.
const MOST_UNINTERRUPTED_STEPS: usize = 1 << 18;
/// The compiler recurses over a pattern, which may be nested a thousand deep.
const COMPILER_STACK_BYTES: usize = 16 << 20;
/// How many computed patterns, such as those in params, each thread keeps compiled; and how large.
const CACHED_PATTERNS: usize = 16;
const MAX_CACHED_SIZE: usize = 2048;

thread_local! {
    static RECENT: RefCell<Vec<(String, Rc<Pattern>)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    Matches,
    Find,
    FindAll,
}

impl Search {
    pub fn named(function: &str) -> Option<Self> {
        match function {
            "matches" => Some(Self::Matches),
            "find" => Some(Self::Find),
            "findAll" => Some(Self::FindAll),
            _ => None,
        }
    }
}

/// A pattern that Go accepts. It is compiled when first used, which keeps loading policies quick.
#[derive(Debug)]
pub struct Pattern {
    translation: translate::Translation,
    compiled: OnceLock<Option<Regex>>,
    stepwise: OnceLock<Option<Box<hybrid::regex::Regex>>>,
}

impl Pattern {
    /// The error is in Go's words.
    pub fn parse(text: &str) -> Result<Self, String> {
        let translation =
            translate::translate(text).map_err(|(flaw, part)| format!("error parsing regexp: {flaw}: `{part}`"))?;
        Ok(Self { translation, compiled: OnceLock::new(), stepwise: OnceLock::new() })
    }

    /// The work of compiling it, with which its memory grows too.
    pub fn effort(&self) -> usize {
        self.translation.effort
    }

    fn regex(&self) -> Result<&Regex, EvalError<'static>> {
        let builder = || RegexBuilder::new(&self.translation.text);
        once(&self.compiled, || builder().nest_limit(NEST_LIMIT).size_limit(MAX_COMPILED_BYTES).build().ok())
    }

    /// For a CRD's `pattern`, which runs outside any budget. `None` if it is too large to compile.
    pub fn is_match(&self, text: &str) -> Option<bool> {
        Some(self.regex().ok()?.is_match(text))
    }

    pub fn run<'a>(&self, meter: &mut Meter<'a>, args: &Args<'a>, search: Search) -> Outcome<'a> {
        let (text, states) = (args.str(0)?, self.translation.size);
        let steps = text.len().saturating_mul(states);
        meter.work(steps / 16)?;
        if steps > MOST_UNINTERRUPTED_STEPS {
            let regex = once(&self.stepwise, || stepwise::compile(&self.translation.text).map(Box::new))?;
            let mut searcher = stepwise::Searcher::new(regex, states, text);
            return match search {
                Search::Matches => searcher.is_match(meter).map(Val::Bool),
                _ => found(meter, args, search, |meter| searcher.next(meter)),
            };
        }
        let regex = self.regex()?;
        if search == Search::Matches {
            return Ok(Val::Bool(regex.is_match(text)));
        }
        let mut matches = regex.find_iter(text);
        found(meter, args, search, |_| Ok(matches.next().map(|it| it.range())))
    }
}

fn once<T>(cell: &OnceLock<Option<T>>, compile: impl FnOnce() -> Option<T>) -> Result<&T, EvalError<'static>> {
    let compiled = cell.get_or_init(|| stacker::maybe_grow(COMPILER_STACK_BYTES, COMPILER_STACK_BYTES, compile));
    compiled.as_ref().ok_or(TOO_LARGE)
}

/// The result of `find` or `findAll`, from the matches that `next` gives.
fn found<'a>(
    meter: &mut Meter<'a>,
    args: &Args<'a>,
    search: Search,
    mut next: impl FnMut(&Meter<'a>) -> Result<Option<Range<usize>>, EvalError<'a>>,
) -> Outcome<'a> {
    let text = args.str(0)?;
    let part = |range| Val::String(text.get(range).unwrap_or_default());
    if search == Search::Find {
        return Ok(part(next(meter)?.unwrap_or_default()));
    }
    let (mut all, limit) = (Vec::new(), count_limit(args.get(2)));
    while all.len() < limit
        && let Some(range) = next(meter)?
    {
        // Each search may read on to the end of the text before it settles on a short match.
        meter.work(8 + (text.len() - range.end) / 1024)?;
        meter.room_for::<Val<'_>>(1)?;
        all.push(part(range));
    }
    meter.keep_all(&all).map(Val::List)
}

fn matching<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Priced<'a> {
    Ok(cost::regex(args.get(0), cost::size(args.get(1))))
}

fn matches<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    args.str(0).map_err(|_| unsupported(meter, "matches", args.get(0)))?;
    search(meter, args, Search::Matches)
}

fn find_all<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    search(meter, args, Search::FindAll)
}

/// Searches with a pattern that was not a constant.
fn search<'a>(meter: &mut Meter<'a>, args: &Args<'a>, search: Search) -> Outcome<'a> {
    let text = args.str(1)?;
    let cached =
        RECENT.with_borrow(|recent| recent.iter().find(|entry| entry.0 == text).map(|entry| Rc::clone(&entry.1)));
    if let Some(pattern) = cached {
        return pattern.run(meter, args, search);
    }
    let unicode_classes = text.matches("\\p").chain(text.matches("\\P")).count();
    meter.work(text.len().saturating_mul(64).saturating_add(unicode_classes * 4096))?;
    let prefix = if search == Search::Matches { "" } else { "Illegal regex: " };
    let pattern = Rc::new(Pattern::parse(text).map_err(|cause| meter.error(format_args!("{prefix}{cause}")))?);
    meter.work(pattern.effort())?;
    meter.check_time_for(pattern.effort())?;
    if pattern.translation.size.max(text.len()) <= MAX_CACHED_SIZE {
        RECENT.with_borrow_mut(|recent| {
            recent.truncate(CACHED_PATTERNS - 1);
            recent.insert(0, (text.to_owned(), Rc::clone(&pattern)));
        });
    }
    pattern.run(meter, args, search)
}
