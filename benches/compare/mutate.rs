//! Server CPU for one review of the workload.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::control_plane::{Authority, Client, Process, Serve, eventually, free_port, program};
use crate::load::{Figures, Load};
use crate::{best_of, chart, workload};

enum Contender {
    /// With this `GOGC`: Go's default is 100, and more trades memory for time.
    Opa(u32),
    /// With this many more policies, for other resources.
    Celadon(usize),
}

pub fn run() {
    let names = ["OPA", "OPA, GOGC=800", "celadon", "celadon, with 990 more policies"];
    let contenders = [Contender::Opa(100), Contender::Opa(800), Contender::Celadon(0), Contender::Celadon(990)];
    let best = best_of(&contenders, measure, |figures| figures.cpu_us);
    println!("| Server | CPU per review, µs | Median latency, µs | Peak memory, MiB |\n|---|--:|--:|--:|");
    for (name, Figures { cpu_us, median_us, peak_mib }) in names.iter().zip(&best) {
        println!("| {name} | {cpu_us:.0} | {median_us:.0} | {peak_mib:.0} |");
    }
    println!("\ntuned OPA / celadon: {:.1}", best[1].cpu_us / best[2].cpu_us);
    println!("celadon with 1,000 policies / with 10: {:.2}", best[3].cpu_us / best[2].cpu_us);
    let bars: Vec<_> = names.into_iter().zip(best.iter().map(|figures| figures.cpu_us)).collect();
    chart::save("cpu-per-review.svg", "Server CPU per review, in microseconds (less is better)", &bars);
}

fn measure(contender: &Contender) -> Figures {
    let folder = tempfile::tempdir().expect("creating a folder");
    match *contender {
        Contender::Opa(gogc) => {
            let authority = Authority::new("OPA");
            let (certificate, key) = authority.server().write(folder.path(), "tls");
            let origin = format!("https://127.0.0.1:{}", free_port());
            let mut opa = program("opa");
            opa.env("GOGC", gogc.to_string()).args(["run", "--server", "--skip-version-check", "--log-level=error"]);
            opa.args(["--addr", &origin])
                .arg("--tls-cert-file")
                .arg(certificate)
                .arg("--tls-private-key-file")
                .arg(key);
            let process = Process::spawn(opa.arg(workload::path("opa.rego")));
            let client = Client::tls(&origin, &authority.pem(), None);
            eventually("OPA is ready", || client.probe("/health"));
            checked_load(&client, &origin, "/", process.id())
        }
        Contender::Celadon(others) => {
            let policies = workload::save(
                folder.path(),
                "policies.json",
                workload::policies_among_others(10, others).as_flattened(),
            );
            let server = Serve::policies(policies).start();
            checked_load(&server.client(None), &server.url(""), "/mutate?timeout=10s", server.process.id())
        }
    }
}

fn checked_load(client: &Client, origin: &str, route: &str, process: u32) -> Figures {
    let mut review = workload::json("review.json");
    let answer = client.post(route, &review).success();
    let patch = BASE64_STANDARD.decode(answer["response"]["patch"].as_str().expect("a patch")).expect("base64");
    let (pod, patch) = (&mut review["request"]["object"], serde_json::from_slice::<json_patch::Patch>(&patch));
    json_patch::patch(pod, &patch.expect("a JSON Patch")).expect("the patch applies");
    assert_eq!(workload::mutated_parts(pod), workload::mutated_parts(&workload::json("expected.json")));
    Load {
        url: format!("{origin}{route}"),
        body: &workload::path("review.json"),
        connections: 4,
        token: None,
        status: 200,
    }
    .measure(process)
}
