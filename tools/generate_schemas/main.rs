//! Writes one release of the built-in kinds into `src/kubernetes/schema/builtin/`.
//!
//!     cargo run --example generate-schemas
//!     cargo run --example generate-schemas -- --release 1.36 DIR...
//!
//! The first asks the kube-apiserver in `KUBEBUILDER_ASSETS`. The second is for a newer release with no server at hand.
//! Each DIR is a checkout of a Go module: k8s.io/api and apimachinery, and optionally apiextensions-apiserver and
//! kube-aggregator. Given 1.34, it writes nothing, and fails if the Go types differ from the base.
//!
//! A release builds on its neighbour, so after writing one, write those further from the base again.

#[path = "../../tests/control_plane/mod.rs"]
mod control_plane;

mod files;
mod go;
mod server;
mod tables;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    match std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [] => server::read().and_then(|(minor, tables)| files::write(minor, &tables)),
        [flag, release, modules @ ..] if flag == "--release" && !modules.is_empty() => {
            from_go(minor(release)?, modules)
        }
        _ => Err("usage: generate-schemas [--release 1.N DIR...]".into()),
    }
}

fn from_go(minor: u32, modules: &[String]) -> Result<()> {
    if minor < files::BASE {
        return Err("Go types do not say what an older release served; use its kube-apiserver".into());
    }
    let neighbour = files::read_neighbour(minor)?;
    let tables = go::read(minor, modules, &neighbour)?;
    if minor != files::BASE {
        return files::write(minor, &tables);
    }
    let difference = tables.difference_from(&neighbour);
    print!("{difference}");
    if difference.is_empty() { Ok(()) } else { Err("the Go types differ from the base".into()) }
}

/// The 36 of `1.36` or `v1.36.2`.
fn minor(version: &str) -> Result<u32> {
    let rest = version.trim_start_matches('v').strip_prefix("1.");
    Ok(rest.and_then(|rest| rest.split('.').next()?.parse().ok()).ok_or(format!("{version} is not a release"))?)
}
