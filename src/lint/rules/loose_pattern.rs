//! Prefixes, suffixes and regular expressions that match other text than was meant.

use crate::document::diagnostic::{Diagnostic, Safety, Severity};
use crate::lint::flow::{Call, Spot};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "loose-pattern",
    level: Severity::Warning,
    what: "A test for a host with no boundary, or a regular expression that is escaped twice. A missing boundary \
        is reported only where matching lets a request through, and also for a service account's namespace.",
    why: "other text than was meant matches: anyone can register a host that merely starts or ends like yours",
    fix: "end a registry with `/`, and begin a domain with `.`",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [networking.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [ingresses]}
validations:
- expression: object.spec.?rules.orValue([]).all(r, r.?host.orValue('').endsWith('example.com'))",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [networking.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [ingresses]}
validations:
- expression: object.spec.?rules.orValue([]).all(r, r.?host.orValue('').endsWith('.example.com'))",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_calls(|_, call| {
        let (text, spot) = call.text()?;
        escaped_twice(call, text, spot).or_else(|| unbounded(call, text, spot))
    })
}

fn escaped_twice(call: &Call<'_>, pattern: &str, spot: &Spot<'_>) -> Option<Diagnostic> {
    let mut runs = pattern.split(|it| it != '\\').filter(|run| !run.is_empty());
    // `\\.` and `\\d` mean a backslash only in a pattern for Windows paths, which has a drive or other escapes.
    let class = pattern
        .split(r"\\")
        .skip(1)
        .find_map(|rest| rest.chars().next().filter(|it| ".dDsSwWb/-()[]".contains(*it)))?;
    if !matches!(&*call.function, "matches" | "find" | "findAll")
        || !runs.all(|run| run.len() == 2)
        || pattern.contains(r":\\")
    {
        return None;
    }
    let finding = RULE.at(spot.location(), format!(r"this pattern is escaped twice: `\\{class}` asks for a backslash"));
    let written = spot.written();
    let halved = written.starts_with(['r', 'R', '\'', '"']).then(|| written.replace(r"\\", r"\"));
    let finding = finding.with_help(r"write `'\\.'`, or `r'\.'`; a YAML block scalar adds no escapes of its own");
    Some(finding.with_fix(Safety::Unsafe, halved.filter(|it| it != written).and_then(|it| spot.respell(written, &it))))
}

fn unbounded(call: &Call<'_>, text: &str, spot: &Spot<'_>) -> Option<Diagnostic> {
    let field = call.operand.as_ref().filter(|_| call.lets_through)?.path.last_key();
    let is_image = matches!(field, "image" | "reference");
    let is_host = matches!(field, "host" | "hosts" | "hostname" | "hostnames" | "externalName" | "dnsNames");
    let (is_url, rest) = text.split_once("://").map_or((false, text), |(_, rest)| (true, rest));
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let is_domain = is_domain(host.split(':').next()?);
    let is_open = text.ends_with(|last: char| last.is_ascii_alphanumeric());
    let (other, mended) = match &*call.function {
        "startsWith" if is_open && is_domain && (is_image || is_url) && !path.contains(['/', ':', '@']) => {
            let other = if path.is_empty() && !host.contains(':') { ".other.example/app" } else { "0/app" };
            // After a host and one more name, either a repository or a tag may follow.
            (format!("{text}{other}"), path.is_empty().then(|| format!("{text}/")))
        }
        "startsWith" if is_open && text.starts_with("system:serviceaccount:") && text.matches(':').count() == 2 => {
            (format!("{text}-other:default"), Some(format!("{text}:")))
        }
        "endsWith" if is_domain && host == text && field == "username" => {
            (format!("me@not{text}"), Some(format!("@{text}")))
        }
        "endsWith" if is_domain && host == text && (is_host || is_image || has_common_ending(text)) => {
            (format!("not{text}"), Some(format!(".{text}")))
        }
        "contains" if is_domain && is_image && has_common_ending(host) => (format!("other.example/{text}"), None),
        "matches" if is_image && !text.contains('^') && has_common_ending(host.split('|').next()?) => {
            let finding =
                RULE.at(spot.location(), "this pattern has no `^`, so the registry may be anywhere in the image");
            return Some(finding.with_help("begin it with `^`, and end the registry with `/`"));
        }
        "matches" if is_image && text.starts_with('^') => return loose_registry(&text[1..], spot),
        "matches" if is_host && !text.contains('$') && has_common_ending(text) => {
            return Some(
                RULE.at(spot.location(), "this pattern has no `$`, so the host may go on").with_help("end it with `$`"),
            );
        }
        _ => return None,
    };
    let finding = RULE.at(spot.location(), format!("this has no boundary, so it lets {other:?} through too"));
    Some(match mended {
        Some(mended) => {
            finding.with_help(format!("write {mended:?}")).with_fix(Safety::Unsafe, spot.respell(text, &mended))
        }
        None => finding.with_help("use `startsWith`, and end the text with `/` or `:`"),
    })
}

/// Judges a pattern that begins with a registry's name.
fn loose_registry(pattern: &str, spot: &Spot<'_>) -> Option<Diagnostic> {
    let (host, is_bounded) = pattern.split_once('/').map_or((pattern.trim_end_matches(".*"), false), |it| (it.0, true));
    let (message, help) = match is_domain(&host.replace(r"\.", ".")) {
        true if !is_bounded => {
            ("this has no boundary, so it lets a longer host through too", "end the registry with `/`")
        }
        true if !host.contains('\\') => {
            ("a `.` matches any character, so this lets other hosts through too", "write `[.]`")
        }
        _ => return None,
    };
    Some(RULE.at(spot.location(), message).with_help(help))
}

fn is_domain(text: &str) -> bool {
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
    text.contains('.') && text.split('.').all(is_label)
}

/// Tells a domain from a file's name or a version, where the field does not.
fn has_common_ending(text: &str) -> bool {
    [".com", ".dev", ".example", ".internal", ".io", ".local", ".net", ".org"]
        .iter()
        .any(|ending| text.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, fixed, passes};

    #[test]
    fn a_boundary_matters_where_a_match_admits() {
        let each = |test: &str| format!("check object.spec.containers.all(c, {test})");
        let listed = each("['a.io/', 'b.io'].exists(r, c.image.startsWith(r))");
        fires(&RULE, &listed, "'b.io'");
        assert!(fixed(&listed, Safety::Unsafe).contains("['a.io/', 'b.io/']"));
        fires(&RULE, &each("c.image.startsWith('ghcr.io/acme')"), "'ghcr");
        fires(&RULE, &each("c.image.contains('a.io/')"), "'a.io");
        fires(&RULE, &each("c.image.split('/')[0].endsWith('a.io')"), "'a.io");
        fires(&RULE, "if !request.userInfo.username.startsWith('system:serviceaccount:ci') ; check false", "'system");
        for pattern in ["^a.io/", r"^a\\.io"] {
            fires(&RULE, &each(&format!("c.image.matches('{pattern}')")), "'^");
        }
        passes(&RULE, &each("c.image.matches('^a[.]io/')"));
        passes(&RULE, &each("!c.image.startsWith('docker.io')"));
        passes(&RULE, &each("c.image.startsWith('a.io/app:1')"));
    }

    #[test]
    fn halves_the_backslashes() {
        let raw = r"check object.metadata.name.matches(r'^a\\d+$')";
        fires(&RULE, raw, "r'");
        assert!(fixed(raw, Safety::Unsafe).contains(r"r'^a\\d+$'"), "JSON doubles the one that is left");
        passes(&RULE, r"check object.metadata.name.matches('^a\\d+$')");
        passes(&RULE, r"check object.metadata.name.matches(r'^C:\\data$')");
    }
}
