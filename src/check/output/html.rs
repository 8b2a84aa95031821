//! The report as one page that needs no network. All of it is there without the script, which only filters.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{columns, label, namespace_label};
use crate::check::Report;
use crate::check::finding::{Finding, FindingResult};
use crate::check::summary::Row;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// Text for an element or a quoted attribute.
struct Escaped<'t>(&'t str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' | '>' | '&' | '"' | '\'' => write!(f, "&#{};", u32::from(character)),
            '\n' => f.write_str("\n"),
            _ if character.is_control() => write!(f, "{}", character.escape_default()),
            _ => write!(f, "{character}"),
        })
    }
}

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let (summary, headline) = (&report.summary, report.summary.headline());
    // Only our own script may run, whatever a message holds.
    let script = BASE64_STANDARD.encode(ring::digest::digest(&ring::digest::SHA256, SCRIPT.as_bytes()));
    write!(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script}'\">\n\
         <title>celadon check: {headline}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n\
         <h1>celadon check</h1>\n<p class=\"headline\">{headline}</p>\n<p class=\"legend\">",
        headline = Escaped(&headline)
    )?;
    let results: Vec<_> = columns(report).into_iter().filter(|&result| result != FindingResult::Mutated).collect();
    results.iter().try_for_each(|result| write!(out, "<span class=\"badge {0}\">{0}</span> ", result.name()))?;
    writeln!(out, "</p>\n<div class=\"charts\">")?;
    write_chart(out, "policy", &summary.policies, &results)?;
    write_chart(out, "namespace", &summary.namespaces, &results)?;
    writeln!(out, "</div>")?;
    let (caveats, errors) = (summary.caveats(), report.errors.iter().map(|error| ("error", error.to_string())));
    if !(caveats.is_empty() && report.errors.is_empty()) {
        writeln!(out, "<h2>What this does not cover</h2>\n<ul id=\"caveats\">")?;
        errors
            .chain(caveats)
            .try_for_each(|(label, text)| writeln!(out, "<li><b>{label}:</b> {}</li>", Escaped(&text)))?;
        writeln!(out, "</ul>")?;
    }
    write_findings(out, &report.findings)?;
    writeln!(out, "<script>{SCRIPT}</script>\n</body>\n</html>")
}

/// A stacked bar for each row with violations, the longest first. Pressing one filters the findings.
fn write_chart(out: &mut impl Write, facet: &str, rows: &[Row], results: &[FindingResult]) -> io::Result<()> {
    let mut rows: Vec<_> = rows.iter().filter(|row| row.counts.violations() > 0).collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.counts.violations()));
    let Some(most) = rows.first().map(|row| row.counts.violations()) else { return Ok(()) };
    writeln!(out, "<section><h2>By {facet}</h2><div class=\"chart\">")?;
    for row in rows {
        let name = Escaped(namespace_label(&row.name));
        write!(
            out,
            "<button type=\"button\" data-facet=\"{facet}\" value=\"{name}\"><span>{name}</span><span class=\"bar\">"
        )?;
        for (result, count) in results.iter().map(|&it| (it.name(), row.counts.of(it))).filter(|(_, count)| *count > 0)
        {
            let percent = 100.0 * count as f64 / most as f64;
            write!(out, "<i class=\"{result}\" style=\"width:{percent:.1}%\" title=\"{count} {result}\"></i>")?;
        }
        writeln!(out, "</span><span>{}</span></button>", row.counts.violations())?;
    }
    writeln!(out, "</div></section>")
}

fn facets(finding: &Finding) -> [(&'static str, &str); 4] {
    [
        ("result", label(finding)),
        ("policy", finding.source()),
        ("namespace", namespace_label(&finding.object.namespace)),
        ("kind", &finding.object.kind),
    ]
}

fn write_findings(out: &mut impl Write, findings: &[Finding]) -> io::Result<()> {
    writeln!(out, "<h2>Findings</h2>\n<div class=\"filters\">")?;
    writeln!(out, "<input id=\"search\" type=\"search\" placeholder=\"Search\" aria-label=\"Search\">")?;
    for (index, (facet, _)) in findings.first().into_iter().flat_map(facets).enumerate() {
        write!(out, "<select id=\"{facet}\" aria-label=\"{facet}\"><option value=\"\">Any {facet}</option>")?;
        let values: BTreeSet<_> = findings.iter().filter_map(|finding| Some(facets(finding).get(index)?.1)).collect();
        values.into_iter().try_for_each(|value| write!(out, "<option value=\"{0}\">{0}</option>", Escaped(value)))?;
        writeln!(out, "</select>")?;
    }
    writeln!(out, "<output id=\"count\">{0} of {0}</output>\n</div>\n<table>", findings.len())?;
    writeln!(
        out,
        "<thead><tr><th>Result</th><th>Object</th><th>Policy</th><th>Message</th><th>Where</th></tr></thead>\n<tbody>"
    )?;
    for finding in findings {
        write!(out, "<tr")?;
        facets(finding).iter().try_for_each(|(facet, value)| write!(out, " data-{facet}=\"{}\"", Escaped(value)))?;
        write!(out, "><td><span class=\"badge {0}\">{0}</span></td>", label(finding))?;
        let location = finding.location.as_ref().map(ToString::to_string).unwrap_or_default();
        let cells = [
            (finding.object.to_string(), finding.via.as_ref().map(|kind| format!("via its {kind}"))),
            (finding.source().to_owned(), finding.binding.clone().filter(|binding| binding != finding.source())),
            (finding.message.clone(), finding.note.clone()),
            (location, finding.field.clone()),
        ];
        for (main, aside) in cells {
            write!(out, " <td>{} <small>{}</small></td>", Escaped(&main), Escaped(&aside.unwrap_or_default()))?;
        }
        writeln!(out, "</tr>")?;
    }
    writeln!(out, "</tbody>\n</table>")
}
