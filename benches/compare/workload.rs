//! The files in `benches/workload`, and larger policy sets made from them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/workload").join(name)
}

pub fn json(name: &str) -> Value {
    serde_json::from_str(&text(name)).expect("the workload is JSON")
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path(name)).expect("reading the workload")
}

/// `count` policies with their bindings: the ten, again and again under new names.
pub fn policies(count: usize) -> Vec<[Value; 2]> {
    let documents: Vec<Value> = serde_saphyr::from_multiple(&text("policies.yaml")).expect("the workload is YAML");
    let pairs = documents.as_chunks::<2>().0.iter().cycle().take(count).cloned().enumerate();
    let renamed = pairs.map(|(number, [mut policy, mut binding])| {
        let name = json!(format!("{}-{number}", policy["metadata"]["name"].as_str().unwrap_or_default()));
        policy["metadata"]["name"] = name.clone();
        binding["metadata"]["name"] = name.clone();
        binding["spec"]["policyName"] = name;
        [policy, binding]
    });
    renamed.collect()
}

/// Like [`policies`], but those past the first `relevant` are each for a resource of their own.
pub fn policies_among_others(relevant: usize, others: usize) -> Vec<[Value; 2]> {
    let mut all = policies(relevant + others);
    for (number, [policy, _]) in all.iter_mut().enumerate().skip(relevant) {
        let rule = &mut policy["spec"]["matchConstraints"]["resourceRules"][0];
        rule["apiGroups"] = json!([format!("team{}.example.com", number % 30)]);
        rule["resources"] = json!([format!("widget{number}s")]);
    }
    all
}

/// Saves documents, one after another, as `name` in `folder`.
pub fn save(folder: &Path, name: &str, documents: &[Value]) -> PathBuf {
    let text: String = documents.iter().map(|document| format!("{document}\n")).collect();
    std::fs::write(folder.join(name), text).expect("writing a scratch file");
    folder.join(name)
}

/// What the ten policies decide about a Pod.
pub fn mutated_parts(pod: &Value) -> [&Value; 3] {
    [&pod["spec"], &pod["metadata"]["labels"], &pod["metadata"]["annotations"]]
}
