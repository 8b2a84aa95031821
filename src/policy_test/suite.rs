//! Reading a PolicyTest. An unknown key is an error, since a misspelt expectation would pass unchecked.

use std::collections::HashSet;
use std::path::PathBuf;

use super::access::AccessRequest;
use super::admission::AdmissionRequest;
use super::expect::Expectation;
use super::fixtures::Fixtures;
use super::simulation::Simulation;
use crate::document::diagnostic::{Diagnostic, Location, Severity};
use crate::document::input::Object;
use crate::document::yaml::{Decoder, Field};

pub struct Suite {
    pub name: String,
    /// The policies, and the resources that every case sees.
    pub objects: Vec<Object>,
    pub policies_location: Location,
    pub simulation: Simulation,
    pub cases: Vec<Case>,
    /// The files that it reads, snapshots aside.
    pub inputs: Vec<PathBuf>,
}

pub struct Case {
    pub name: String,
    pub resources: Vec<Object>,
    pub simulation: Simulation,
    pub request: Request,
    pub expect: Expectation,
}

pub enum Request {
    Admission(Box<AdmissionRequest>),
    Access(Box<AccessRequest>),
}

impl Suite {
    pub fn load(document: &Object) -> Result<Self, Vec<Diagnostic>> {
        let decoder = Decoder::new(&document.source);
        for note in document.notes.iter().filter(|note| note.is_fatal() || note.drops_a_value()) {
            decoder.report(Diagnostic { severity: Severity::Error, ..note.diagnostic(&document.source) });
        }
        let suite = Self::read(&decoder.root(&document.node), Fixtures::beside(document));
        let errors = decoder.finish();
        if errors.is_empty() { Ok(suite) } else { Err(errors) }
    }

    fn read(root: &Field<'_>, files: Fixtures<'_>) -> Self {
        let root = root.fields(&["apiVersion", "kind", "metadata", "spec"]);
        root.get("apiVersion").required().choice(&[("celadon.dev/v1alpha1", ())]);
        root.get("kind").required().choice(&[("PolicyTest", ())]);
        let metadata = root.get("metadata").fields(&["name", "namespace", "labels", "annotations"]);
        let name = metadata.get("name").required().str().unwrap_or_default().to_owned();

        let spec = root.get("spec").fields(&[
            "policies",
            "resources",
            "defaultPlugins",
            "workloads",
            "podTemplates",
            "now",
            "kubeVersion",
            "featureGates",
            "cases",
        ]);
        let policies = spec.get("policies").required();
        let objects = files.objects(&[policies.items(), spec.get("resources").items()].concat());
        let simulation = Simulation::read(&spec);
        let mut names = HashSet::new();
        let read_case = |item: &Field<'_>| {
            let case = Case::read(item, &files)?;
            if !names.insert(case.name.clone()) {
                item.error(format_args!("another case is called {:?} too", case.name));
            }
            Some(Case { simulation: case.simulation.within(&simulation), ..case })
        };
        let cases = spec.get("cases").required().items().iter().filter_map(read_case).collect();
        Self { name, objects, policies_location: policies.location(), simulation, cases, inputs: files.into_read() }
    }
}

impl Case {
    fn read(case: &Field<'_>, files: &Fixtures<'_>) -> Option<Self> {
        let fields = case.fields(&[
            "name",
            "resources",
            "defaultPlugins",
            "workloads",
            "podTemplates",
            "now",
            "kubeVersion",
            "featureGates",
            "admission",
            "access",
            "expect",
        ]);
        let name = fields.get("name").required().str();
        let (admission, access, expect) = (fields.get("admission"), fields.get("access"), fields.get("expect"));
        let (request, expect) = match (admission.is_present(), access.is_present()) {
            (true, false) => {
                let request = AdmissionRequest::read(&admission, files).map(Box::new).map(Request::Admission);
                (request, Expectation::for_admission(&expect, files))
            }
            (false, true) => {
                (Some(Request::Access(Box::new(AccessRequest::read(&access)))), Expectation::for_access(&expect))
            }
            _ => {
                case.error("a case needs either `admission` or `access`");
                return None;
            }
        };
        let (resources, simulation) = (files.objects(&fields.get("resources").items()), Simulation::read(&fields));
        Some(Self { name: name?.to_owned(), resources, simulation, request: request?, expect: expect? })
    }
}
