//! Mutates a Pod with the library alone: `cargo run --example mutate_pod --no-default-features`.

use celadon::PolicySet;

const POD: &str = r#"{
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "web"},
    "spec": {"containers": [{"name": "app", "image": "nginx:1.29"}]}
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let policies = PolicySet::from_sources([("policy.yaml", include_str!("policy.yaml"))])?;
    for notice in policies.notices() {
        eprintln!("warning: {notice}");
    }
    let admission = policies.admit(POD.as_bytes())?;
    if let Some(denial) = admission.denial {
        return Err(denial.message.into());
    }
    for operation in admission.patch {
        println!("{operation}");
    }
    Ok(())
}
