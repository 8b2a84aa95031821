//! A search that can be interrupted. The `regex` crate's cannot, and a large pattern on a long text takes it minutes.
//!
//! This feeds that crate's lazy automaton one byte at a time: forwards to find where a match ends, and then backwards
//! to find where it starts.

use std::ops::Range;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::hybrid::regex::{self, Regex};
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};

use super::{MAX_COMPILED_BYTES, NEST_LIMIT, TOO_LARGE};
use crate::cel::meter::{EvalError, Meter};

/// One byte may visit every state of the pattern. This many visits take less than a millisecond.
const STEPS_BETWEEN_CHECKS: usize = 1 << 15;

pub fn compile(pattern: &str) -> Option<Regex> {
    Regex::builder()
        .syntax(syntax::Config::new().nest_limit(NEST_LIMIT))
        .thompson(thompson::Config::new().nfa_size_limit(Some(MAX_COMPILED_BYTES)))
        .dfa(DFA::config().skip_cache_capacity_check(true))
        .build(pattern)
        .ok()
}

/// The searches of one text.
pub struct Searcher<'r> {
    regex: &'r Regex,
    cache: regex::Cache,
    text: &'r str,
    bytes_between_checks: usize,
    /// Where the previous match ended.
    previous_end: Option<usize>,
}

impl<'r> Searcher<'r> {
    /// `states` is the size of the pattern.
    pub fn new(regex: &'r Regex, states: usize, text: &'r str) -> Self {
        let bytes_between_checks = (STEPS_BETWEEN_CHECKS / states.max(1)).max(1);
        Self { regex, cache: regex.create_cache(), text, bytes_between_checks, previous_end: None }
    }

    pub fn is_match<'a>(&mut self, meter: &Meter<'a>) -> Result<bool, EvalError<'a>> {
        Ok(self.end_of_match(meter, 0, true)?.is_some())
    }

    /// The next match. As in Go, an empty one right after another does not count.
    pub fn next<'a>(&mut self, meter: &Meter<'a>) -> Result<Option<Range<usize>>, EvalError<'a>> {
        let mut from = self.previous_end.unwrap_or_default();
        let mut end = self.end_of_match(meter, from, false)?;
        if end.is_some() && end == self.previous_end {
            from += 1;
            end = self.end_of_match(meter, from, false)?;
        }
        let Some(end) = end else { return Ok(None) };
        self.previous_end = Some(end);
        Ok(Some(self.start_of_match(meter, from, end)?..end))
    }

    fn end_of_match<'a>(
        &mut self,
        meter: &Meter<'a>,
        mut from: usize,
        will_any_do: bool,
    ) -> Result<Option<usize>, EvalError<'a>> {
        let (dfa, cache, text) = (self.regex.forward(), self.cache.forward_mut(), self.text);
        while from <= text.len() {
            let mut state = dfa.start_state_forward(cache, &Input::new(text).range(from..)).map_err(|_| TOO_LARGE)?;
            let mut end = None;
            for at in from..=text.len() {
                if at % self.bytes_between_checks == 0 {
                    meter.check_limits()?;
                }
                state = step(dfa, cache, state, text.as_bytes().get(at))?;
                // The automaton reports a match one byte late.
                if state.is_match() {
                    end = Some(at);
                }
                if state.is_dead() || (state.is_match() && will_any_do && text.is_char_boundary(at)) {
                    break;
                }
            }
            match end {
                // Only an empty match can lie inside a character.
                Some(end) if !text.is_char_boundary(end) => from = end + 1,
                end => return Ok(end),
            }
        }
        Ok(None)
    }

    fn start_of_match<'a>(&mut self, meter: &Meter<'a>, from: usize, end: usize) -> Result<usize, EvalError<'a>> {
        let (dfa, cache, bytes) = (self.regex.reverse(), self.cache.reverse_mut(), self.text.as_bytes());
        let input = Input::new(bytes).range(from..end).anchored(Anchored::Yes);
        let (mut state, mut start) = (dfa.start_state_reverse(cache, &input).map_err(|_| TOO_LARGE)?, end);
        for at in (from..=end).rev() {
            if at % self.bytes_between_checks == 0 {
                meter.check_limits()?;
            }
            state = step(dfa, cache, state, at.checked_sub(1).and_then(|before| bytes.get(before)))?;
            if state.is_match() {
                start = at;
            } else if state.is_dead() {
                break;
            }
        }
        Ok(start)
    }
}

/// `byte` is absent past either end of the text. The automaton is not set up to give up, so this does not fail.
#[inline]
fn step(
    dfa: &DFA,
    cache: &mut Cache,
    state: LazyStateID,
    byte: Option<&u8>,
) -> Result<LazyStateID, EvalError<'static>> {
    match byte {
        Some(&byte) => dfa.next_state(cache, state, byte),
        None => dfa.next_eoi_state(cache, state),
    }
    .map_err(|_| TOO_LARGE)
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use proptest::prelude::*;

    use super::super::Pattern;
    use super::*;
    use crate::cel::{Interrupted, Limits};
    use crate::document::value::Arena;
    use crate::document::value::testing::seeded;

    #[test]
    fn a_search_stops_at_the_deadline() {
        let (arena, regex, text) = (Arena::new(), compile("1[01]{999}a").unwrap(), "01".repeat(1000));
        let meter = Meter::new(&arena, 0, Limits { deadline: Some(Instant::now()), ..Limits::NONE });
        let stopped = Searcher::new(&regex, 1000, &text).is_match(&meter);
        assert!(matches!(stopped, Err(EvalError::Interrupted(Interrupted::Deadline))));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 600, ..seeded() })]

        #[test]
        fn it_finds_what_the_regex_crate_finds(
            pattern in r"((a|b|é|\.|\[ab\]|\(a\|ab\)|\(\|b\))(\*|\+|\?|\*\?|\{2\})?|\||\^|\$|\\b|\\B|\(\?m\)){0,4}",
            text in "[abé \n]{0,7}",
        ) {
            let (arena, pattern) = (Arena::new(), Pattern::parse(&pattern).unwrap());
            let (meter, regex) = (Meter::new(&arena, 0, Limits::NONE), compile(&pattern.translation.text).unwrap());
            let expected: Vec<_> = pattern.regex().unwrap().find_iter(&text).map(|found| found.range()).collect();
            let mut searcher = Searcher::new(&regex, 1, &text);
            prop_assert_eq!(searcher.is_match(&meter).unwrap(), !expected.is_empty());
            prop_assert_eq!(std::iter::from_fn(|| searcher.next(&meter).unwrap()).collect::<Vec<_>>(), expected);
        }
    }
}
