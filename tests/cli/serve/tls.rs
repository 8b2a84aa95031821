//! Certificates from files, and client certificates.

use super::wire::Connection;
use super::{labeller, small_review};
use crate::control_plane::{Authority, Client, Identity, Policy, Serve, Volume, eventually};

fn can_post(client: &Client, path: &str) -> Result<u16, String> {
    let reply = client.send("POST", path, small_review().to_string().as_bytes());
    reply.map(|reply| reply.status).map_err(|error| error.to_string())
}

#[test]
fn with_a_client_ca_no_route_serves_a_stranger_and_the_ca_reloads() {
    let (ours, theirs) = (Authority::new("ours"), Authority::new("theirs"));
    let trusted = Volume::new(&[("ca.crt", &ours.pem())]);
    let (server, _policies) = labeller(&["--client-ca", trusted.path().join("ca.crt").to_str().unwrap()]);
    let (friend, stranger) = (ours.client("apiserver"), theirs.client("apiserver"));
    for path in ["/mutate", "/mutate/if-needed", "/validate", "/authorize", "/nothing"] {
        assert!(can_post(&server.client(Some(&friend)), path).is_ok(), "{path}");
        assert!(can_post(&server.client(Some(&stranger)), path).is_err(), "{path}");
        assert!(can_post(&server.client(None), path).is_err(), "{path}");
    }
    trusted.update(&[("ca.crt", &theirs.pem())]);
    eventually("the new CA is trusted", || can_post(&server.client(Some(&stranger)), "/mutate"));
    assert!(can_post(&server.client(Some(&friend)), "/mutate").is_err());
}

#[test]
fn a_renewed_certificate_is_served_and_a_mismatched_one_is_not() {
    let (server, _policies) = labeller(&[]);
    let (mut open, review) = (Connection::open(&server), small_review().to_string());
    assert_eq!(open.post("/mutate", review.as_bytes()).status, 200);

    let renewed = Authority::new("renewed");
    let identity = renewed.server();
    Identity { key: renewed.server().key, ..identity.clone() }.write(server.folder.path(), "tls");
    server.wait_for_metric(r#"component_healthy{component="certificate"}"#, 0.0);
    assert_eq!(can_post(&server.client(None), "/mutate"), Ok(200));

    identity.write(server.folder.path(), "tls");
    eventually("it is served", || can_post(&Client::tls(&server.url(""), &renewed.pem(), None), "/mutate"));
    server.wait_for_metric(r#"component_healthy{component="certificate"}"#, 1.0);
    assert_eq!(open.post("/mutate", review.as_bytes()).status, 200, "an open connection goes on");
}

#[test]
fn without_files_it_makes_a_certificate_of_its_own() {
    let volume = Volume::of(&[Policy::labelling("seen", "1")]);
    let server = Serve::policies(volume.path()).without_certificate().start();
    let error = can_post(&server.client(None), "/mutate").unwrap_err();
    assert!(error.contains("UnknownIssuer"), "{error}");
    assert!(server.metric("certificate_expiry_timestamp_seconds") > jiff::Timestamp::now().as_second() as f64);
}
