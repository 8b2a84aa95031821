//! `celadon apply`: admits manifests offline.

mod print;

use std::io::BufWriter;
use std::path::PathBuf;

use super::outcome::{Failure, Outcome, report};
use super::request_flags::RequestFlags;
use crate::apiserver::{self, Bundle, Explanation};
use crate::document::diagnostic::Diagnostic;
use crate::engine::admission::Engine;
use print::{Format, Printer};

#[derive(clap::Args)]
pub struct Apply {
    /// Manifests or AdmissionReviews: files, folders, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Policies, bindings, and the Namespaces, params, CRDs and RBAC objects that stand in for a cluster
    #[arg(short, long, value_name = "PATH", required = true)]
    policies: Vec<PathBuf>,

    #[arg(short, long, value_enum, default_value_t = Format::Yaml)]
    output: Format,

    /// Say, policy by policy, why it matched or not and what it changed
    #[arg(long)]
    explain: bool,

    #[command(flatten)]
    request: RequestFlags,
}

impl Apply {
    pub fn run(self) -> Result<Outcome, Failure> {
        self.request.check_standard_input(self.files.iter().chain(&self.policies))?;
        let bundle = Bundle::load(&self.policies)?;
        if bundle.admission.policies().iter().all(|policy| policy.bindings.is_empty()) {
            report(&[Diagnostic::warning("no admission policy with a binding was given, so none will run")]);
        }
        let mut printer = Printer::new(self.output, BufWriter::new(std::io::stdout().lock()));
        let outcome = self.request.send_each(&self.files, &bundle.cluster, |arena, object, submitted| {
            let explanation = Explanation::default();
            let mut engine = Engine::new(&bundle.admission, &bundle.cluster);
            if self.explain {
                engine.observer = &explanation;
            }
            let decision = apiserver::admit(engine, arena, submitted)
                .map_err(|stop| Diagnostic::error(stop.to_string()).at(object.location()))?;
            if self.explain {
                printer.explain(&submitted.request, &explanation)?;
            }
            printer.print(object, &submitted.request, &decision)?;
            Ok(decision.is_allowed())
        });
        printer.flush()?;
        outcome
    }
}
