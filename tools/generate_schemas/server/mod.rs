//! Learns a release from the kube-apiserver in `KUBEBUILDER_ASSETS`.

mod api;
mod probe;
mod schemas;

use std::fs;

use crate::Result;
use crate::control_plane::ControlPlane;
use crate::tables::Tables;

/// The server's minor version, and what it serves.
pub fn read() -> Result<(u32, Tables)> {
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
    let minor = crate::minor(api::text(&admin.get("/version").success()["gitVersion"]))?;
    let api = api::Api::fetch(&admin);
    let findings = probe::run(&admin, &api, &log);
    eprintln!("probed {} types", findings.len());
    Ok((minor, Tables { types: schemas::types(&api, &findings), kinds: api.kinds }))
}
