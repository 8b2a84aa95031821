//! `celadon manifests authentication`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use crate::cli::outcome::{Failure, Outcome, load_bundle, report};
use crate::cli::release_flags::ReleaseFlags;
use crate::document::diagnostic::Diagnostic;
use crate::document::value::Arena;
use crate::document::yaml;
use crate::engine::authorization::Enforcement;
use crate::engine::cluster_state::ClusterState;
use crate::registration::authentication::generate;

const HEADER: &str = "\
# For kube-apiserver's --authentication-config, in place of --anonymous-auth.
# If you have such a file already, copy `anonymous` into it.
";

#[derive(Args)]
pub struct Authentication {
    /// Files or folders of policies, and the CRDs of any custom resources that they name
    #[arg(short, long, value_name = "PATH", required = true)]
    policies: Vec<PathBuf>,
    #[command(flatten)]
    release: ReleaseFlags,
}

impl Authentication {
    pub fn run(self) -> Result<Outcome, Failure> {
        let bundle = load_bundle(&self.policies, &self.release)?;
        for list in bundle.authorization.allow_lists_with(Enforcement::Shadow) {
            let warning = Diagnostic::warning(format!("the shadow AnonymousPolicy {:?} is left out", list.label()));
            report(&[warning.at(list.location.clone()).with_note("the API server would enforce it")]);
        }
        let lists = bundle.authorization.allow_lists_with(Enforcement::Enforce);
        if lists.is_empty() {
            return Err(Failure::message("the files hold no anonymous allow-list that is enforced"));
        }
        let arena = Arena::new();
        let (configuration, warnings) = generate(&arena, lists, bundle.cluster.catalog());
        report(&warnings);
        write!(io::stdout().lock(), "{HEADER}{}", yaml::to_string(configuration))?;
        Ok(Outcome::Success)
    }
}
