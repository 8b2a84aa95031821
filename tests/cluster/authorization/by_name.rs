//! Daily work with `byName`, and the lookups behind it.

use std::sync::Barrier;

use super::{assert_has, create_pod, policy, with_pods};
use crate::control_plane::{ControlPlane, Governed, Options, UNCACHED, eventually, run};

const RECIPE: &str = include_str!("../../../policies/shared-namespace/policy.yaml");
const RECIPE_ADMISSION: &str = include_str!("../../../policies/shared-namespace/admission.yaml");
const RECIPE_RBAC: &str = include_str!("../../../policies/shared-namespace/rbac.yaml");

const GET_OWN_PODS: &str = "byName: true, rules: [{apiGroups: [''], resources: [pods], verbs: [get]}], \
    labelSelector: [{key: team, values: [a]}]";

/// The recipe. `dev` has made a Pod and a Deployment called `a`, and `ops` two called `b`. No Pod has a node.
fn shared_namespace() -> Governed {
    let it = Governed::start(RECIPE, ControlPlane::options().native_mutation(true), &UNCACHED);
    let served = format!("admissionregistration.k8s.io/{}", it.cluster.mutating_policy_version());
    it.cluster.apply(&RECIPE_ADMISSION.replace("admissionregistration.k8s.io/v1beta1", &served));
    it.cluster.apply(RECIPE_RBAC);
    eventually("the recipe is in force", || {
        let trial = "-n shared create deployment trial --image=app --dry-run=server -o=jsonpath={..labels.team}";
        let other = it.kubectl("dev", "-n shared run trial --image=app --dry-run=server -l team=b");
        Some(it.kubectl("dev", trial).stdout).filter(|teams| teams == "a a" && !other.succeeded()).ok_or(other)
    });
    for (token, name) in [("dev", "a"), ("ops", "b")] {
        it.kubectl(token, &format!("-n shared run {name} --image=app --annotations=note=draft")).success();
        it.kubectl(token, &format!("-n shared create deployment {name} --image=app")).success();
    }
    it
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_team_works_with_its_own_objects_and_no_others() {
    let it = shared_namespace();
    let dev = |arguments: &str, name: &str| {
        let mut kubectl = it.cluster.command("kubectl", "dev");
        kubectl.env("KUBE_EDITOR", "/bin/sed -i s/draft/final/").args(["-n", "shared"]);
        run(kubectl.args(arguments.replace('@', name).split(' ')))
    };
    // There is no kubelet, so to get this far is to be authorized.
    assert_has(&dev("exec @ -- true", "a").failure(), "does not have a host assigned");
    assert_has(&dev("label pod @ team=b --overwrite", "a").failure(), "the label team cannot be changed");
    assert_eq!(dev("auth can-i get deployments/@", "a").success(), "yes\n");
    let refusal = |arguments, name| dev(arguments, name).failure().replace(&format!("\"{name}\""), "");
    assert_has(&refusal("exec @ -- true", "b"), "only if the object matches -l team=a");
    for (arguments, output) in [
        ("get pod @", "Pending"),
        ("describe pod @", "team=a"),
        ("describe deployment @", "team=a"),
        ("logs @", ""),
        ("edit pod @", "edited"),
        ("get pod @ -o=jsonpath={.metadata.annotations.note}", "final"),
        ("scale deployment @ --replicas=3", "scaled"),
        ("rollout restart deployment @", "restarted"),
        ("delete pod @", "deleted"),
        ("delete deployment -l team=@", "deleted"),
    ] {
        assert_has(&dev(arguments, "a").success(), output);
        assert_has(&refusal(arguments, "b"), "orbidden");
        assert_eq!(refusal(arguments, "b"), refusal(arguments, "absent"), "{arguments}");
    }
    let left = it.kubectl("ops", "-n shared get pod/b deployment/b -o=jsonpath={..note}{..spec.replicas}");
    assert_eq!(left.success(), "draft1");
}

/// The manual's table of commands that need another form.
#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn commands_that_watch_by_name_are_refused_and_have_a_form_that_works() {
    let it = shared_namespace();
    let dev = |arguments: &str| it.kubectl("dev", &format!("-n shared {arguments}"));
    // With a finalizer it lingers, as a running Pod does.
    dev(r#"patch pod a -p {"metadata":{"finalizers":["example.com/linger"]}}"#).success();
    let own = "-l team=a --field-selector metadata.name=a";
    for (refused, works, output) in [
        ("get pod a --watch", format!("get pods {own} --watch --request-timeout=2s"), "Pending"),
        (
            "wait pod/a --for=condition=Ready --timeout=5s",
            "get pod a -o=jsonpath={.status.phase}".to_owned(),
            "Pending",
        ),
        (
            "rollout status deployment/a --timeout=5s",
            format!("get deployments {own} --watch --request-timeout=2s"),
            "0/1",
        ),
        ("logs deployment/a", "logs -l team=a".to_owned(), ""),
        ("delete pod a --timeout=5s", "delete pod a --wait=false".to_owned(), "deleted"),
    ] {
        assert_has(&dev(refused).failure(), "add -l team=a");
        assert_has(&dev(&works).success(), output);
    }
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_relabelled_object_is_soon_out_of_reach() {
    let it =
        Governed::start(&policy("own", "team-a", &format!("mode: Grant, {GET_OWN_PODS}")), Options::default(), &[]);
    create_pod(&it.cluster, "a1", "a", "node1");
    let (dev, path) = (it.cluster.user("dev"), "/api/v1/namespaces/default/pods/a1");
    eventually("the pod is granted", || dev.probe(path));
    it.kubectl("admin", "label pod a1 team=b --overwrite").success();
    eventually("the pod is refused", || Some(dev.get(path).status).filter(|status| *status == 403).ok_or(()));
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_field_is_read_from_the_stored_object() {
    let spec = "mode: Grant, byName: true, rules: [{apiGroups: [''], resources: [pods], verbs: [get]}], \
        fieldSelector: [{key: spec.nodeName, values: [node2]}]";
    let it = with_pods(&policy("node", "team-a", spec), Options::default());
    eventually("the pod is granted", || it.kubectl("dev", "get pod b1").result());
    assert_has(&it.kubectl("dev", "get pod a1").failure(), "matches --field-selector spec.nodeName=node2");

    it.kubectl("admin", "delete clusterrolebinding celadon-lookups").success();
    eventually("a failed lookup grants nothing", || it.kubectl("dev", "get pod b1").result().err().ok_or(()));
    assert!(it.server.metric(r#"cluster_lookups_total{kind="object",result="failure"}"#) > 0.0);
}

/// The conditions spare the wrong account, so each lookup comes back to celadon as a review.
#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_lookup_that_is_routed_back_does_not_wait_for_itself() {
    let everyone = policy("own", "system:authenticated", &format!("mode: Restrict, {GET_OWN_PODS}"));
    let it =
        Governed::start(&everyone, Options::default(), &[&UNCACHED[..], &["--service-account=celadon:other"]].concat());
    create_pod(&it.cluster, "a1", "a", "node1");
    it.make_cluster_admin("system:authenticated");
    eventually("the pod is let through", || it.kubectl("dev", "get pod a1").result());
    assert_has(&it.kubectl("dev", "get pod b1").failure(), "denied by");
    assert!(it.server.metric(r#"cluster_lookups_total{kind="object",result="success"}"#) < 10.0);
}

/// The API server has far fewer seats than requests, and celadon's account would share their priority level.
#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn two_hundred_concurrent_requests_from_service_accounts_all_finish() {
    let options =
        ControlPlane::options().flag("--max-requests-inflight=20").flag("--max-mutating-requests-inflight=10");
    let it =
        with_pods(&policy("own", "system:serviceaccounts:default", &format!("mode: Grant, {GET_OWN_PODS}")), options);
    let tokens = [0, 1, 2, 3].map(|n| {
        it.kubectl("admin", &format!("create serviceaccount robot-{n}")).success();
        it.cluster.service_account_token("default", &format!("robot-{n}"))
    });
    let (path, start) = ("/api/v1/namespaces/default/pods/a1", Barrier::new(200));
    tokens.iter().for_each(|token| drop(eventually("the pod is granted", || it.cluster.user(token).probe(path))));
    std::thread::scope(|scope| {
        for client in tokens.iter().cycle().take(200).map(|token| it.cluster.user(token)) {
            let start = &start;
            scope.spawn(move || {
                start.wait();
                client.get(path).success();
            });
        }
    });
}
