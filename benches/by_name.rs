//! What `byName` adds to a `get` through a real API server, and how long a relabelled object stays reachable.

#[path = "../tests/control_plane/mod.rs"]
mod control_plane;

use std::sync::Barrier;
use std::time::{Duration, Instant};

use control_plane::{Api, Governed, Options, eventually};
use serde_json::json;

const CLIENTS: usize = 200;
const PODS: &str = "/api/v1/namespaces/default/pods";

const POLICY: &str = "
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata: {name: own-pods}
spec:
  mode: Grant
  byName: true
  subjects: [{kind: ServiceAccount, namespace: default, name: by-name}]
  rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]
  labelSelector: [{key: team, values: [a]}]
";

fn main() {
    let it = Governed::start(POLICY, Options::default(), &[]);
    let admin = it.cluster.admin();
    for n in 0..CLIENTS {
        let metadata = json!({"name": format!("pod-{n}"), "labels": {"team": "a"}});
        admin
            .post(PODS, &json!({"metadata": metadata, "spec": {"containers": [{"name": "app", "image": "app"}]}}))
            .success();
    }
    it.kubectl("admin", "create role reader --verb=get --resource=pods").success();
    it.kubectl("admin", "create rolebinding reader --role=reader --serviceaccount=default:rbac").success();
    let accounts = ["rbac", "by-name"].map(|account| {
        it.kubectl("admin", &format!("create serviceaccount {account}")).success();
        let token = it.cluster.service_account_token("default", account);
        let clients: Vec<_> = (0..CLIENTS).map(|_| it.cluster.user(&token)).collect();
        clients.iter().for_each(|client| drop(eventually("it may get", || client.probe(&format!("{PODS}/pod-0")))));
        (account, clients)
    });

    println!("| Authorized by | Clients | Median | 99th percentile |\n|---|---|---|---|");
    for (is_concurrent, count) in [(false, 1), (true, CLIENTS)] {
        let mut times = [Vec::new(), Vec::new()];
        for (index, (_, clients)) in (0..5).flat_map(|_| accounts.iter().enumerate()) {
            // Each round outlasts the API server's memory of the last, so that every request needs a lookup.
            std::thread::sleep(Duration::from_millis(1100));
            times[index].extend(if is_concurrent {
                at_once(clients)
            } else {
                (0..CLIENTS).map(|n| get(&clients[0], n)).collect()
            });
        }
        for ((account, _), mut times) in accounts.iter().zip(times) {
            times.sort();
            println!(
                "| {account} | {count} | {:.1?} | {:.1?} |",
                times[times.len() / 2],
                times[times.len() * 99 / 100]
            );
        }
    }

    let windows = (0..10).map(|n| {
        let (client, path) = (&accounts[1].1[0], format!("{PODS}/pod-{n}"));
        client.get(&path).success();
        admin.patch(&path, &json!({"metadata": {"labels": {"team": "b"}}})).success();
        let relabelled = Instant::now();
        while client.get(&path).succeeded() && relabelled.elapsed() < Duration::from_secs(30) {
            std::thread::sleep(Duration::from_millis(2));
        }
        relabelled.elapsed()
    });
    println!("\nA relabelled Pod stayed reachable for at most {:.2?}.", windows.max().unwrap_or_default());
}

fn get(client: &Api, pod: usize) -> Duration {
    let started = Instant::now();
    client.get(&format!("{PODS}/pod-{pod}")).success();
    started.elapsed()
}

fn at_once(clients: &[Api]) -> Vec<Duration> {
    let (start, mut times) = (&Barrier::new(clients.len()), vec![Duration::ZERO; clients.len()]);
    std::thread::scope(|scope| {
        for (pod, (client, time)) in clients.iter().zip(&mut times).enumerate() {
            scope.spawn(move || {
                start.wait();
                *time = get(client, pod);
            });
        }
    });
    times
}
