//! Coverage as an LCOV tracefile on the lines of the YAML. A policy is a function.

use std::collections::BTreeMap;

use super::{Coverage, Covered, Point, Probe, Tally};
use crate::document::diagnostic::OneLine;

impl Coverage {
    pub fn lcov(&self) -> String {
        let policies: Vec<_> = self.0.iter().map(|((file, _), covered)| (file, covered)).collect();
        let files = policies.chunk_by(|a, b| a.0 == b.0);
        files.flat_map(|chunk| Some(record(chunk.first()?.0, chunk.iter().map(|it| it.1)))).collect()
    }
}

fn record<'a>(file: &str, policies: impl Iterator<Item = &'a Covered> + Clone) -> String {
    let line = |probe: &Probe| probe.location.start().0;
    let mut out = vec!["TN:".to_owned(), format!("SF:{}", OneLine(file))];

    let functions = policies.clone().filter_map(|it| Some((OneLine(&it.name), it.probes.get(&Point::Applied)?)));
    out.extend(functions.clone().map(|(name, probe)| format!("FN:{},{name}", line(probe))));
    out.extend(functions.clone().map(|(name, probe)| format!("FNDA:{},{name}", probe.hits)));
    let Tally { hit, all } = Tally::of(functions.map(|(_, probe)| probe));
    out.push(format!("FNF:{all}\nFNH:{hit}"));

    let probes = policies.flat_map(|covered| &covered.probes);
    let forks = probes.clone().filter(|(point, _)| !matches!(point, Point::Applied | Point::Mutation(_)));
    let forks = forks.map(|(_, probe)| probe);
    out.extend(
        forks.clone().enumerate().map(|(index, probe)| format!("BRDA:{},0,{index},{}", line(probe), probe.hits)),
    );
    let Tally { hit, all } = Tally::of(forks);
    out.push(format!("BRF:{all}\nBRH:{hit}"));

    let mut lines = BTreeMap::<usize, usize>::new();
    for (_, probe) in probes {
        let hits = lines.entry(line(probe)).or_default();
        *hits = probe.hits.max(*hits);
    }
    out.extend(lines.iter().map(|(line, hits)| format!("DA:{line},{hits}")));
    out.push(format!("LF:{}\nLH:{}\nend_of_record\n", lines.len(), lines.values().filter(|&&hits| hits > 0).count()));
    out.join("\n")
}
