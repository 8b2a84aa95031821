//! Coverage as a table, followed by what no case reached.

use super::{Coverage, Point, Probe, Tally};
use crate::document::diagnostic::OneLine;

type Column = (&'static str, fn(&Point) -> bool);

const COLUMNS: [Column; 5] = [
    ("APPLIED", |point| matches!(point, Point::Applied)),
    ("CONDITIONS", |point| matches!(point, Point::Condition(..))),
    ("MUTATIONS", |point| matches!(point, Point::Mutation(_))),
    ("VALIDATIONS", |point| matches!(point, Point::Validation(..))),
    ("BRANCHES", |point| matches!(point, Point::Branch { .. })),
];

impl Coverage {
    pub fn table(&self) -> String {
        let header = ("POLICY".to_owned(), COLUMNS.map(|(title, _)| title.to_owned()), "COVERED".to_owned());
        let policies = self.0.values().map(|covered| row(&covered.name, covered.probes.iter()));
        let rows: Vec<_> = [header].into_iter().chain(policies).chain([row("total", self.probes())]).collect();
        let width = rows.iter().map(|(name, ..)| name.chars().count()).max().unwrap_or(0).min(253);
        let mut out = String::new();
        for (name, cells, percent) in rows {
            let cells = cells.iter().zip(COLUMNS).map(|(cell, (title, _))| format!("  {cell:>0$}", title.len()));
            out += &format!("{name:width$}{}  {percent:>7}\n", cells.collect::<String>());
        }
        let mut gaps: Vec<_> = self.0.values().flat_map(|covered| gaps(covered.probes.values())).collect();
        gaps.sort_by_key(|probe| (probe.location.file(), probe.location.start()));
        out += if gaps.is_empty() { "" } else { "\nNot covered:\n" };
        out.extend(gaps.iter().map(|probe| format!("  {}: {}\n", probe.location, OneLine(&probe.gap))));
        out
    }
}

/// Of a policy that nothing reached, only that is worth saying.
fn gaps<'a>(probes: impl Iterator<Item = &'a Probe> + Clone) -> impl Iterator<Item = &'a Probe> {
    let worth_listing = if Tally::of(probes.clone()).hit == 0 { 1 } else { usize::MAX };
    probes.filter(|probe| probe.hits == 0).take(worth_listing)
}

fn row<'a>(name: &str, probes: impl Iterator<Item = (&'a Point, &'a Probe)> + Clone) -> (String, [String; 5], String) {
    let tally =
        |wanted: fn(&Point) -> bool| Tally::of(probes.clone().filter(|(point, _)| wanted(point)).map(|it| it.1));
    let cell = |(_, wanted): Column| match tally(wanted) {
        Tally { all: 0, .. } => "-".to_owned(),
        Tally { hit, all } => format!("{hit}/{all}"),
    };
    (OneLine(name).to_string(), COLUMNS.map(cell), format!("{:.1}%", tally(|_| true).percent()))
}
