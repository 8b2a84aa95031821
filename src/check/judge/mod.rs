//! Takes one object, and all that controllers would make of it, through one policy set.

mod case;
mod field;
pub mod needs;
mod objections;
mod recorder;
mod secrets;

use case::Case;
pub use case::{Stored, Subject};
use field::Origin;
use needs::{Context, Needs};
use recorder::{Recorded, Recorder};

use super::finding::{Finding, FindingResult};
use super::tally::Tally;
use crate::apiserver::controllers::{self, TemplatePath};
use crate::apiserver::{self, Bundle, MissingClasses, Remark, Stage, Submission};
use crate::document::value::{Arena, Value};
use crate::engine::admission::Engine;
use crate::engine::cluster_state::ClusterState;
use crate::engine::policy::{Policy, RequestAttributes};
use crate::kubernetes::rbac::User;

/// What holds for every object of a run.
#[derive(Default)]
pub struct Settings {
    /// For manifests that name none; in a cluster, the only one to look at.
    pub namespace: Option<String>,
    /// Who sends each object, with their groups.
    pub requester: Option<(String, Vec<String>)>,
    pub template_paths: Vec<TemplatePath>,
    pub lists_mutations: bool,
    /// The time by which exceptions expire. If absent, the clock's.
    pub now: Option<jiff::Timestamp>,
    /// The file to write exceptions to.
    pub exceptions_file: Option<std::path::PathBuf>,
}

pub struct Judge<'s> {
    pub bundle: Bundle,
    /// By the policy's index.
    pub needs: Vec<Needs>,
    /// Whether a cluster has told us all its PriorityClasses and RuntimeClasses.
    pub knows_classes: bool,
    reads_namespaces: bool,
    settings: &'s Settings,
}

/// One object of the chain that starts with the subject.
struct Link<'a> {
    object: Value<'a>,
    how: Submission<'a>,
    origin: Origin<'a>,
    is_made: bool,
    knows_requester: bool,
    /// Whether an object that it comes from is invalid, so that its own faults would only be echoes.
    is_tainted: bool,
}

impl<'s> Judge<'s> {
    pub fn new(bundle: Bundle, settings: &'s Settings) -> Self {
        let policies = bundle.admission.policies();
        let needs = policies.iter().map(Needs::of).collect();
        let reads_namespaces = policies.iter().any(needs::reads_namespaces);
        Self { bundle, needs, knows_classes: false, reads_namespaces, settings }
    }

    /// The policies that match updates and read the old object.
    pub fn update_policies(&self) -> impl Iterator<Item = &Policy> {
        let policies = self.bundle.admission.policies().iter().zip(&self.needs);
        let reads_old = |needs: &Needs| needs.conditions.iter().chain(&needs.validations).any(|it| it.old_object);
        policies.filter(move |(_, needs)| needs.obstacle.is_none() && reads_old(needs)).map(|(policy, _)| policy)
    }

    pub fn submission<'a>(&'a self, arena: &'a Arena) -> Submission<'a> {
        let requester = self.settings.requester.as_ref();
        let user = requester.map(|(name, groups)| User::impersonated(arena, name, groups.iter().map(String::as_str)));
        Submission {
            user: user.unwrap_or_default(),
            default_plugins: true,
            missing_classes: if self.knows_classes { MissingClasses::Refused } else { MissingClasses::Assumed },
            keeps_going: true,
            ..Submission::default()
        }
    }

    pub fn judge<'a>(&'a self, arena: &'a Arena, object: Value<'a>, subject: Subject<'a>, tally: &mut Tally) {
        let mut case = Case::new(subject, object);
        // Unlike in `apply`, a manifest that names another namespace keeps it: a repository spans many.
        let namespace = self.settings.namespace.as_deref().filter(|_| case.reference.namespace.is_empty());
        let is_stored = matches!(subject, Subject::Stored(_));
        let how = Submission { namespace: namespace.unwrap_or_default(), is_stored, ..self.submission(arena) };
        let knows_requester = self.settings.requester.is_some();
        let link =
            Link { object, how, origin: Origin::root(object), is_made: false, knows_requester, is_tainted: false };
        self.admit(arena, &link, &mut case, tally);
        if case.reference.kind == "CustomResourceDefinition" && !is_stored {
            case.add(None, objections::to_definition(self.bundle.cluster.catalog(), object).into_iter().collect());
        }
        let namespace = &case.reference.namespace;
        if self.reads_namespaces && !namespace.is_empty() && !self.bundle.cluster.has_namespace(namespace) {
            tally.assume_of("namespaces that were not found have no labels", namespace);
        }
        case.close(object, tally);
    }

    /// Records what is said of one link, and goes on with what is made of it, even if it was refused.
    fn admit(&self, arena: &Arena, link: &Link<'_>, case: &mut Case<'_>, tally: &mut Tally) {
        let via = link.is_made.then(|| link.object.text_at(&["kind"]));
        let submitted = match apiserver::submit(arena, &self.bundle.cluster, link.object, &link.how) {
            Ok(submitted) => submitted,
            Err(Remark { message, path }) => {
                let field = Some(link.origin.join(&path)).filter(|path| !path.is_empty());
                return case.add(via, vec![Finding { field, ..Finding::new(FindingResult::Invalid, message) }]);
            }
        };
        if !link.is_made {
            case.name_after(&submitted.request);
        }
        let recorder = self.recorder(link, case);
        let engine = Engine {
            observer: &recorder,
            now: self.settings.now,
            ..Engine::new(&self.bundle.admission, &self.bundle.cluster)
        };
        let is_mutable = matches!(case.subject, Subject::Stored(Stored { is_made: false, .. })) && !link.is_made;
        // The stored object is judged as it is. This only shows what would be done to its like.
        let preview = is_mutable.then(|| engine.mutate(arena, &submitted.request)).transpose();
        let verdict = preview.and_then(|_| apiserver::judge(engine, arena, &submitted));
        let Recorded { mut findings, standings, .. } = recorder.state.take();
        case.standings.extend(standings);
        let verdict = match verdict {
            Ok(verdict) => verdict,
            Err(stop) => return case.add(via, vec![Finding::new(FindingResult::Error, stop.to_string())]),
        };
        if self.settings.exceptions_file.is_some() {
            tally.offenders.add(&submitted.request, link.object, link.is_made, &findings);
        }
        findings.extend(objections::findings(
            &self.bundle.admission,
            &verdict,
            &link.origin,
            link.is_made,
            link.is_tainted,
        ));
        case.add(via, findings);
        for dropped in &verdict.dropped {
            tally.drop_field(dropped, || match case.subject {
                Subject::Manifest(manifest) => Some(manifest.locate(&link.origin.join(&dropped.path))),
                Subject::Stored(_) => None,
            });
        }
        verdict.assumptions.iter().for_each(|text| tally.assume_of("the cluster has what the files lack", text));
        if submitted.schema_warning.is_some() {
            let text = "kinds without a CRD have no schema and no defaults, and go by these names";
            let RequestAttributes { resource, namespace, .. } = submitted.request.target;
            let scope = if namespace.is_empty() { " (cluster-scoped)" } else { "" };
            tally.assume_of(text, &format!("{}.{}{scope}", resource.plural, resource.group));
        }
        let is_maker = !matches!(case.subject, Subject::Stored(Stored { is_maker: false, .. }));
        if let Some(stored) = verdict.prepared.filter(|_| is_maker) {
            let is_tainted = link.is_tainted || verdict.invalid.iter().any(|cause| cause.stage == Stage::Validation);
            self.admit_dependents(
                arena,
                &Link { is_tainted, origin: link.origin.clone(), ..*link },
                stored,
                case,
                tally,
            );
        }
    }

    fn admit_dependents(
        &self,
        arena: &Arena,
        link: &Link<'_>,
        stored: Value<'_>,
        case: &mut Case<'_>,
        tally: &mut Tally,
    ) {
        // A path could name the kind Pod, and then the chain would never end.
        let paths = if link.is_made { &[] } else { self.settings.template_paths.as_slice() };
        let made = controllers::dependents(arena, stored, paths);
        if made.is_empty() && !link.is_made {
            controllers::unseen_template(stored, paths).into_iter().for_each(|text| tally.assume(text));
        }
        for dependent in made {
            let next = Link {
                object: dependent.manifest,
                how: dependent.submission(&link.how),
                origin: link.origin.inside(dependent.template),
                is_made: true,
                knows_requester: dependent.user.is_some() || link.knows_requester,
                is_tainted: link.is_tainted,
            };
            self.admit(arena, &next, case, tally);
        }
    }

    fn recorder<'r>(&'r self, link: &'r Link<'r>, case: &Case<'r>) -> Recorder<'r> {
        let stored = if let Subject::Stored(stored) = case.subject { Some(stored) } else { None };
        let lacks_requester = !link.knows_requester;
        Recorder {
            needs: &self.needs,
            muted: stored.filter(|_| !link.is_made).map_or(&[], |stored| stored.muted),
            missing: Context { requester: lacks_requester && stored.is_some(), old_object: false },
            assumed: Context { requester: lacks_requester, old_object: link.how.is_stored },
            origin: &link.origin,
            is_stored: link.how.is_stored,
            is_secret: case.is_secret,
            lists_mutations: self.settings.lists_mutations,
            state: Default::default(),
        }
    }
}
