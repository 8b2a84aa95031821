//! Character classes and escapes in Go's regex syntax. `\d`, `\s` and `\w` are ASCII only.

use super::translate::{PatternError, taken};

const BAD_RANGE: &str = "invalid character class range";
const NOTHING: &str = r"[^\x{0}-\x{10FFFF}]";
const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "word",
    "xdigit",
];
/// Any other four letters that the `regex` crate takes for a script are an abbreviation, which Go lacks.
const FOUR_LETTER_SCRIPTS: [&str; 9] = ["ahom", "cham", "kawi", "lisu", "miao", "modi", "newa", "thai", "toto"];

pub fn take_char(rest: &mut &str) -> Option<char> {
    let mut chars = rest.chars();
    let next = chars.next();
    *rest = chars.as_str();
    next
}

/// An atom for one code point. Go can name a surrogate, which no text holds.
pub fn literal(code: u32) -> String {
    match char::from_u32(code) {
        Some(c) if c.is_ascii_alphanumeric() => c.to_string(),
        Some(_) => format!("\\x{{{code:X}}}"),
        None => NOTHING.to_owned(),
    }
}

/// Reads an escape that stands for one code point.
pub fn take_escape<'p>(rest: &mut &'p str) -> Result<u32, PatternError<'p>> {
    let start = *rest;
    take_char(rest);
    let is_octal = |c: char| c.is_digit(8);
    let code = match take_char(rest).ok_or(("trailing backslash at end of expression", ""))? {
        // A lone digit other than zero would be a backreference.
        first @ '0'..='7' if first == '0' || rest.starts_with(is_octal) => {
            *rest = &rest[rest.chars().take(2).take_while(|c| is_octal(*c)).count()..];
            u32::from_str_radix(&taken(start, rest)[1..], 8).ok()
        }
        'x' => take_hex(rest),
        'a' => Some(0x07),
        'f' => Some(0x0c),
        'n' => Some(0x0a),
        'r' => Some(0x0d),
        't' => Some(0x09),
        'v' => Some(0x0b),
        other => (other.is_ascii() && !other.is_ascii_alphanumeric()).then_some(other.into()),
    };
    code.ok_or_else(|| ("invalid escape sequence", taken(start, rest)))
}

fn take_hex(rest: &mut &str) -> Option<u32> {
    let first = take_char(rest)?;
    if first != '{' {
        let second = take_char(rest)?;
        return Some(first.to_digit(16)? * 16 + second.to_digit(16)?);
    }
    let mut code = None;
    loop {
        match take_char(rest)? {
            '}' => return code,
            digit => code = Some(Some(code.unwrap_or(0) * 16 + digit.to_digit(16)?).filter(|code| *code <= 0x10_ffff)?),
        }
    }
}

/// Reads `\d`, `\pL` or the like, if one comes next.
pub fn take_named<'p>(rest: &mut &'p str) -> Result<Option<String>, PatternError<'p>> {
    let start = *rest;
    let Some((escape, mut after)) = start.split_at_checked(2) else { return Ok(None) };
    let mut negated = escape.ends_with(|c: char| c.is_ascii_uppercase());
    let members = match escape {
        r"\d" | r"\D" => "0-9".to_owned(),
        r"\s" | r"\S" => r"\t\n\f\r\x20".to_owned(),
        r"\w" | r"\W" => "0-9A-Za-z_".to_owned(),
        r"\p" | r"\P" => {
            let name;
            (name, after) = match after.strip_prefix('{') {
                Some(braced) => braced.split_once('}').ok_or((BAD_RANGE, start))?,
                None => after.split_at(after.chars().next().map_or(0, char::len_utf8)),
            };
            negated ^= name.starts_with('^');
            unicode_class(name.strip_prefix('^').unwrap_or(name)).ok_or((BAD_RANGE, taken(start, after)))?
        }
        _ => return Ok(None),
    };
    *rest = after;
    Ok(Some(format!("[{}{members}]", if negated { "^" } else { "" })))
}

/// Go knows general categories and scripts, in any case, but no other properties.
fn unicode_class(name: &str) -> Option<String> {
    let name = name.replace(['_', '-', ' '], "").to_ascii_lowercase();
    if !name.chars().all(|c| c.is_ascii_alphabetic()) || name.starts_with("is") {
        return None;
    } else if name == "cs" || name == "surrogate" {
        return Some(NOTHING.to_owned());
    }
    let may_be_script = name.len() != 4 || FOUR_LETTER_SCRIPTS.contains(&name.as_str());
    let properties = if may_be_script { &["gc", "sc"][..] } else { &["gc"] };
    let mut spellings = properties.iter().map(|property| format!("\\p{{{property}={name}}}"));
    spellings.find(|class| regex_syntax::parse(class).is_ok())
}

fn take_posix<'p>(rest: &mut &'p str) -> Result<Option<String>, PatternError<'p>> {
    let Some((name, after)) = rest.strip_prefix("[:").and_then(|inner| inner.split_once(":]")) else { return Ok(None) };
    let written = taken(rest, after);
    if !POSIX_CLASSES.contains(&name.strip_prefix('^').unwrap_or(name)) {
        return Err((BAD_RANGE, written));
    }
    *rest = after;
    Ok(Some(written.to_owned()))
}

/// Reads `[…]`. Go has no nested classes and no set operators, and a `]` that comes first is a member.
pub fn take_bracketed<'p>(rest: &mut &'p str) -> Result<String, PatternError<'p>> {
    let start = *rest;
    let opening = if start.starts_with("[^") { "[^" } else { "[" };
    *rest = &start[opening.len()..];
    let take_member = |rest: &mut &'p str| {
        if rest.starts_with('\\') {
            take_escape(rest)
        } else {
            take_char(rest).map(u32::from).ok_or(("missing closing ]", start))
        }
    };
    // Looking for `:]` at every `[:` would take quadratic time if there is none.
    let mut may_have_posix = true;
    let mut members = String::new();
    while members.is_empty() || !rest.starts_with(']') {
        if may_have_posix && rest.starts_with("[:") {
            match take_posix(rest)? {
                Some(class) => members.push_str(&class),
                None => may_have_posix = false,
            }
        } else if let Some(class) = take_named(rest)? {
            members.push_str(&class);
        } else {
            let from = *rest;
            let low = take_member(rest)?;
            let high = match rest.strip_prefix('-').filter(|after| !after.is_empty() && !after.starts_with(']')) {
                Some(after) => {
                    *rest = after;
                    take_member(rest)?
                }
                None => low,
            };
            members.push_str(&range(low, high).ok_or((BAD_RANGE, taken(from, rest)))?);
        }
    }
    take_char(rest);
    Ok(format!("{opening}{members}]"))
}

/// How many parts of a translated atom may hold most of Unicode. A class is folded before it is negated.
pub fn wide_parts(atom: &str) -> usize {
    let inside = atom.strip_prefix('[').unwrap_or_default();
    let ends_high = inside.split(r"-\x{").skip(1).any(|end| end.find('}').is_some_and(|digits| digits > 4));
    usize::from(ends_high) + [r"\p", "[^", "[:^"].iter().map(|part| inside.matches(part).count()).sum::<usize>()
}

/// None if it runs backwards. Ends that are surrogates move inwards.
fn range(low: u32, high: u32) -> Option<String> {
    let inwards = |code, edge| if char::from_u32(code).is_some() { code } else { edge };
    let (from, to) = (inwards(low, 0xe000), inwards(high, 0xd7ff));
    (low <= high).then(|| if from <= to { format!("{}-{}", literal(from), literal(to)) } else { NOTHING.to_owned() })
}
