//! Listing from a mock API server that throttles, and whose continue tokens expire.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use serde_json::{Value, json};

use super::{Repository, listed};
use crate::control_plane::Policy;

const COUNT: usize = 23;
const PAGE: usize = 5;

/// `faults` answers the lists of ConfigMaps, in order, until it runs out: 200 is a page, and 411 a 410 with no token.
fn answer(path: &str, faults: &mut impl Iterator<Item = u16>) -> (u16, Value) {
    let status = |code: u16, token: Option<&str>| {
        (code, json!({"kind": "Status", "code": code, "metadata": {"continue": token}}))
    };
    let (route, query) = path.split_once('?').unwrap_or((path, ""));
    let token = query.split('&').find_map(|pair| pair.strip_prefix("continue="));
    match route {
        "/openapi/v3" => (200, json!({"paths": {"api/v1": {"serverRelativeURL": "/openapi/v3/api/v1"}}})),
        "/openapi/v3/api/v1" => (200, json!({"components": {"schemas": {}}})),
        "/api/v1" => {
            let resource =
                json!({"name": "configmaps", "kind": "ConfigMap", "namespaced": true, "verbs": ["create", "list"]});
            (200, json!({"groupVersion": "v1", "resources": [resource]}))
        }
        "/api/v1/namespaces" => (200, json!({"items": []})),
        "/api/v1/configmaps" => match faults.next().unwrap_or(200) {
            200 => {
                let start: usize = token.map_or(0, |token| token.parse().unwrap());
                let item = |number| json!({"metadata": {"namespace": "a", "name": format!("c{number:02}"), "uid": format!("{number}")}});
                let next = Some(start + PAGE).filter(|&next| next < COUNT).map(|next| next.to_string());
                (
                    200,
                    json!({"metadata": {"continue": next}, "items": (start..COUNT).take(PAGE).map(item).collect::<Vec<_>>()}),
                )
            }
            410 => status(410, token),
            411 => status(410, None),
            code => status(code, None),
        },
        _ => status(404, None),
    }
}

fn check(faults: &'static [u16]) -> (i32, Value) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = listener.local_addr().unwrap();
    let config = json!({"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c"}}],
        "clusters": [{"name": "c", "cluster": {"server": format!("http://{address}")}}]});
    let repository =
        Repository::with(&[("p.yaml", &Policy::validating("no", "false").text()), ("config", &config.to_string())]);
    let mut faults = faults.iter().copied();
    let server = std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return };
            let (code, body) = answer(path, &mut faults);
            write!(stream, "HTTP/1.1 {code} X\r\nconnection: close\r\n\r\n{body}").unwrap();
        }
    });
    let checked = repository.check("-p p.yaml --kubeconfig config");
    drop(TcpStream::connect(address));
    server.join().unwrap();
    checked
}

#[test]
fn every_object_is_judged_once_through_throttling_and_expired_tokens() {
    let (status, report) = check(&[429, 200, 410, 200, 429, 429, 200, 411]);
    assert_eq!(
        (status, listed(&report, "object/name")),
        (1, (0..COUNT).map(|number| format!("c{number:02}")).collect())
    );
}

#[test]
fn a_list_that_fails_for_good_is_no_pass() {
    for faults in [&[200, 500][..], &[403], &[200, 411, 200, 411, 200, 411, 200, 411, 200, 411, 200, 411, 200, 411]] {
        assert_eq!(check(faults).0, 2, "{faults:?}");
    }
}
