//! The report as a comment on a pull request, in GitHub Flavored Markdown.

use std::io::{self, Write};

use super::{label, tables};
use crate::check::Report;
use crate::document::diagnostic::OneLine;

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let mut lines = Vec::new();
    for table in tables(report) {
        let mut rows = table.iter().map(|row| row_of(row.iter().map(String::as_str)));
        lines.extend(rows.next());
        lines.extend(table.first().map(|headings| format!("|---|{}", "--:|".repeat(headings.len() - 1))));
        lines.extend(rows.chain([String::new()]));
    }
    lines.extend(report.summary.caveats().iter().map(|(label, text)| format!("- **{label}:** {}", escaped(text))));
    if !report.findings.is_empty() {
        lines.push("\n| result | object | policy | message | where |\n|---|---|---|---|---|".into());
    }
    // If not all fit, the worst are shown.
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| std::cmp::Reverse((finding.stands(), finding.result)));
    let total = lines.len() + findings.len();
    let findings = findings.into_iter().map(|finding| {
        let place = finding.location.iter().map(ToString::to_string).chain(finding.field.clone()).collect::<Vec<_>>();
        row_of([label(finding), &finding.subject(), finding.source(), &finding.message, &place.join(" ")].into_iter())
    });
    writeln!(out, "### celadon check\n\n**{}**\n", escaped(&report.summary.headline()))?;
    let mut bytes = 0;
    for (shown, line) in lines.into_iter().chain(findings).enumerate() {
        bytes += line.len() + 1;
        if bytes > MOST_BYTES {
            return writeln!(out, "\n**{} more rows do not fit in a comment.** `-o html` shows all.", total - shown);
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn row_of<'c>(cells: impl Iterator<Item = &'c str>) -> String {
    cells.fold("|".to_owned(), |row, cell| format!("{row} {} |", escaped(cell)))
}

/// Text that makes no markup, link, mention or reference to an issue.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in OneLine(text).to_string().chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // GitHub finds these after Markdown is rendered, so an escape would not do. An element in between does.
            '@' | '#' => escaped.extend([character.encode_utf8(&mut [0; 4]), "<!---->"]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_stays_text() {
        let escaped = super::escaped("a|b\n<b>@x [y](https://z) `c`");
        assert_eq!(escaped, r"a\|b\\n&lt;b&gt;@<!---->x \[y\](https\://z) \`c\`");
    }
}
