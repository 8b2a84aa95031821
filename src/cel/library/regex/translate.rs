//! Rewrites a pattern from Go's syntax to the `regex` crate's, refusing what Go refuses.
//!
//! The output leaves nothing to interpretation: literals are escaped, groups do not capture, and each atom
//! carries its own flags.

use super::class::{self, literal};

/// What is wrong, in Go's words, and the part of the pattern that Go quotes.
pub type PatternError<'p> = (&'static str, &'p str);

const MAX_REPEAT: usize = 1000;
const MAX_NESTING: usize = 1000;
const MAX_SIZE: usize = (128 << 20) / 40;

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_matches_newline: bool,
    lazy: bool,
}

/// What a repetition would apply to.
#[derive(Clone, Copy)]
struct Atom {
    /// Where it starts in the output.
    start: usize,
    size: usize,
    /// The largest product of nested counts in it.
    repeats: usize,
    is_repetition: bool,
}

struct Group {
    /// The flags outside it.
    flags: Flags,
    start: usize,
    size_before: usize,
    repeats_before: usize,
}

struct Translator<'p> {
    pattern: &'p str,
    rest: &'p str,
    out: String,
    flags: Flags,
    groups: Vec<Group>,
    last: Option<Atom>,
    size: usize,
    /// The largest `repeats` among the finished atoms of the open group.
    repeats: usize,
    /// How often the compiler will fold the case of a class that may span all of Unicode.
    folds: usize,
}

#[derive(Debug)]
pub struct Translation {
    pub text: String,
    /// Roughly how many states it has, with repetitions written out.
    pub size: usize,
    /// Roughly the work of compiling it, in the meter's units.
    pub effort: usize,
}

pub fn translate(pattern: &str) -> Result<Translation, PatternError<'_>> {
    let (out, flags, groups) = (String::new(), Flags::default(), Vec::new());
    let mut translator =
        Translator { pattern, rest: pattern, out, flags, groups, last: None, size: 0, repeats: 1, folds: 0 };
    // Where the previous token began, if it was a repetition.
    let mut repetition = None;
    while !translator.rest.is_empty() {
        let here = translator.rest;
        repetition = match take_count(&mut translator.rest) {
            Some(count) => translator.repeat(here, count, repetition).map(|()| Some(here))?,
            None => translator.token().map(|()| None)?,
        };
        if translator.size > MAX_SIZE {
            return Err(("expression too large", pattern));
        }
    }
    if !translator.groups.is_empty() {
        return Err(("missing closing )", pattern));
    }
    let Translator { out: text, size, folds, .. } = translator;
    let per_state = if text.contains("\\p") { 1280 } else { 256 };
    Ok(Translation { text, size, effort: 4096 + size * per_state + folds * (1 << 20) })
}

/// The part of `start` that has been read, given what is left.
pub fn taken<'p>(start: &'p str, rest: &str) -> &'p str {
    &start[..start.len() - rest.len()]
}

/// Reads `*`, `+`, `?` or `{min,max}`. Any other brace is a literal.
fn take_count(rest: &mut &str) -> Option<(usize, Option<usize>)> {
    let number = |digits: &str| {
        let is_number = digits == "0" || digits.starts_with(|c| matches!(c, '1'..='9'));
        is_number.then(|| digits.parse().unwrap_or(usize::MAX))
    };
    let (count, after) = match rest.split_at_checked(1)? {
        ("*", after) => ((0, None), after),
        ("+", after) => ((1, None), after),
        ("?", after) => ((0, Some(1)), after),
        ("{", after) => {
            let (inside, after) = after.split_at(after.find(|c: char| !c.is_ascii_digit() && c != ',')?);
            let count = match inside.split_once(',') {
                None => (number(inside)?, number(inside)),
                Some((min, "")) => (number(min)?, None),
                Some((min, max)) if !max.contains(',') => (number(min)?, Some(number(max)?)),
                Some(_) => return None,
            };
            (count, after.strip_prefix('}')?)
        }
        _ => return None,
    };
    *rest = after;
    Some(count)
}

impl<'p> Translator<'p> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn finish_atom(&mut self) {
        self.repeats = self.repeats.max(self.last.take().map_or(1, |atom| atom.repeats));
    }

    fn atom(&mut self, text: &str) {
        self.finish_atom();
        // A Unicode class is hundreds of states.
        let size = 1 + 16 * text.matches("\\p").chain(text.matches("\\P")).count();
        self.last = Some(Atom { start: self.out.len(), size, repeats: 1, is_repetition: false });
        self.size += size;
        if self.flags.ignore_case {
            self.folds += class::wide_parts(text);
        }
        self.out.extend(if self.flags.ignore_case { ["(?i:", text, ")"] } else { ["", text, ""] });
    }

    fn token(&mut self) -> Result<(), PatternError<'p>> {
        let start = self.rest;
        let first = class::take_char(&mut self.rest).unwrap_or_default();
        match first {
            '(' => self.open(start)?,
            ')' => self.close()?,
            '|' => {
                self.finish_atom();
                self.out.push('|');
            }
            '^' => self.atom(if self.flags.multi_line { "(?m:^)" } else { "^" }),
            '$' => self.atom(if self.flags.multi_line { "(?m:$)" } else { "$" }),
            '.' => self.atom(if self.flags.dot_matches_newline { "(?s:.)" } else { "." }),
            '[' => {
                self.rest = start;
                let class = class::take_bracketed(&mut self.rest)?;
                self.atom(&class);
            }
            '\\' => self.escape(start)?,
            _ => self.atom(&literal(first.into())),
        }
        Ok(())
    }

    fn escape(&mut self, start: &'p str) -> Result<(), PatternError<'p>> {
        const ASSERTIONS: [(&str, &str); 4] = [("A", r"\A"), ("z", r"\z"), ("b", r"(?-u:\b)"), ("B", r"(?-u:\B)")];
        if let Some((_, assertion)) = ASSERTIONS.into_iter().find(|(letter, _)| self.eat(letter)) {
            self.atom(assertion);
        } else if self.eat("Q") {
            let quoted;
            (quoted, self.rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            quoted.chars().for_each(|c| self.atom(&literal(c.into())));
        } else {
            self.rest = start;
            let text = match class::take_named(&mut self.rest)? {
                Some(class) => class,
                None => literal(class::take_escape(&mut self.rest)?),
            };
            self.atom(&text);
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        start: &'p str,
        (min, max): (usize, Option<usize>),
        previous: Option<&'p str>,
    ) -> Result<(), PatternError<'p>> {
        let count = max.unwrap_or(min);
        if count > MAX_REPEAT || min > count {
            return Err(("invalid repeat count", taken(start, self.rest)));
        }
        let lazy = self.eat("?") != self.flags.lazy;
        if let Some(previous) = previous {
            return Err(("invalid nested repetition operator", taken(previous, self.rest)));
        }
        let atom = self.last.ok_or(("missing argument to repetition operator", taken(start, self.rest)))?;
        let repeats = if max == Some(0) { 1 } else { atom.repeats * count.max(1) };
        if repeats > MAX_REPEAT {
            return Err(("invalid repeat count", taken(start, self.rest)));
        }
        if atom.is_repetition {
            self.out.insert_str(atom.start, "(?:");
            self.out.push(')');
        }
        let max = max.map(|max| max.to_string()).unwrap_or_default();
        self.out.push_str(&format!("{{{min},{max}}}{}", if lazy { "?" } else { "" }));
        let size = atom.size * count.max(1) + 1;
        self.size += size - atom.size;
        self.last = Some(Atom { size, repeats, is_repetition: true, ..atom });
        Ok(())
    }

    fn open(&mut self, start: &'p str) -> Result<(), PatternError<'p>> {
        let outer = self.flags;
        if self.rest.len() > 2 + usize::from(self.rest.starts_with("?P")) && (self.eat("?P<") || self.eat("?<")) {
            let name;
            (name, self.rest) = self.rest.split_once('>').ok_or(("invalid named capture", start))?;
            if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                return Err(("invalid named capture", taken(start, self.rest)));
            }
        } else if self.eat("?") && self.take_flags(start)? == ')' {
            return Ok(());
        }
        if self.groups.len() >= MAX_NESTING {
            return Err(("expression nests too deeply", self.pattern));
        }
        self.finish_atom();
        let repeats_before = std::mem::replace(&mut self.repeats, 1);
        self.groups.push(Group { flags: outer, start: self.out.len(), size_before: self.size, repeats_before });
        self.out.push_str("(?:");
        Ok(())
    }

    /// Reads what follows `(?`, and gives the `:` or `)` that ends it.
    fn take_flags(&mut self, start: &'p str) -> Result<char, PatternError<'p>> {
        let (mut on, mut previous) = (true, None);
        loop {
            let next = class::take_char(&mut self.rest);
            match next {
                Some('i') => self.flags.ignore_case = on,
                Some('m') => self.flags.multi_line = on,
                Some('s') => self.flags.dot_matches_newline = on,
                Some('U') => self.flags.lazy = on,
                Some('-') if on => on = false,
                Some(end @ (':' | ')')) if previous != Some('-') => return Ok(end),
                _ => return Err(("invalid or unsupported Perl syntax", taken(start, self.rest))),
            }
            previous = next;
        }
    }

    fn close(&mut self) -> Result<(), PatternError<'p>> {
        let group = self.groups.pop().ok_or(("unexpected )", self.pattern))?;
        self.finish_atom();
        self.out.push(')');
        self.flags = group.flags;
        self.size += 1;
        let repeats = std::mem::replace(&mut self.repeats, group.repeats_before);
        self.last =
            Some(Atom { start: group.start, size: self.size - group.size_before, repeats, is_repetition: false });
        Ok(())
    }
}
