//! Writes the tables in `src/kubernetes/schema/builtin/` from the kube-apiserver in `KUBEBUILDER_ASSETS`.
//!
//!     cargo run --example generate-schemas

#[path = "../../tests/control_plane/mod.rs"]
mod control_plane;

mod api;
mod probe;
mod tables;

use std::error::Error;
use std::fs;
use std::path::Path;

use control_plane::ControlPlane;

fn main() -> Result<(), Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let (policy, log) = (scratch.path().join("audit.json"), scratch.path().join("audit.log"));
    fs::write(&policy, probe::audit_policy().to_string())?;
    // Some alpha and beta resources are served only while their feature gate is on.
    let cluster = ControlPlane::options()
        .flag("--runtime-config=api/all=true")
        .flag("--feature-gates=AllAlpha=true,AllBeta=true")
        .flag(format!("--audit-policy-file={}", policy.display()))
        .flag(format!("--audit-log-path={}", log.display()))
        .start();
    let admin = cluster.admin();
    let api = api::Api::fetch(&admin);
    let findings = probe::run(&admin, &api, &log);

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/kubernetes/schema/builtin");
    fs::write(folder.join("kinds.txt"), tables::kinds(&api))?;
    fs::write(folder.join("types.txt"), tables::types(&api, &findings))?;
    eprintln!("wrote {} kinds and {} types, of which {} were probed", api.kinds.len(), api.types.len(), findings.len());
    Ok(())
}
