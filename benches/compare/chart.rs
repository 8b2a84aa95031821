//! A bar chart as SVG.

use std::path::Path;

const LABELS: f64 = 240.0;
const LONGEST_BAR: f64 = 400.0;
const ROW: usize = 34;

/// Writes the chart into Cargo's scratch folder, and prints where. The labels are our own, so need no escaping.
pub fn save(file: &str, title: &str, bars: &[(&str, f64)]) {
    let (height, largest) = (56 + ROW * bars.len(), bars.iter().map(|bar| bar.1).fold(0.0, f64::max));
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="710" height="{height}" font-family="sans-serif" font-size="14" role="img">"#
        ),
        format!("<title>{title}</title>"),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        format!(r#"<text x="12" y="26" font-weight="bold">{title}</text>"#),
    ];
    for (row, (label, value)) in bars.iter().enumerate() {
        let (top, width) = (44 + ROW * row, value / largest * LONGEST_BAR);
        let (baseline, colour) = (top + 17, if label.starts_with("celadon") { "#3f8f73" } else { "#9aa0a6" });
        lines.push(format!(r#"<text x="{}" y="{baseline}" text-anchor="end">{label}</text>"#, LABELS - 8.0));
        lines.push(format!(r#"<rect x="{LABELS}" y="{top}" width="{width:.0}" height="24" fill="{colour}"/>"#));
        lines.push(format!(r#"<text x="{:.0}" y="{baseline}">{value:.0}</text>"#, LABELS + width + 6.0));
    }
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
    std::fs::write(&path, lines.join("\n") + "\n</svg>\n").expect("writing the chart");
    println!("chart: {}", path.display());
}
