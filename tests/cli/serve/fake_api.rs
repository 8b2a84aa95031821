//! A stand-in for the API server, on loopback, that can be made to fail in ways that a real one cannot.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};

use serde_json::{Value, json};

use crate::control_plane::{Serve, Volume};

#[derive(Clone, Copy)]
pub enum Fault {
    /// As API Priority and Fairness sends it: in plain text, with the pause only in a header.
    Throttled {
        retry_after: u32,
    },
    Forbidden,
    Silence,
}

#[derive(Default)]
struct State {
    objects: Vec<Value>,
    /// A part of a request line, and what the next such request gets.
    faults: Vec<(&'static str, Fault)>,
    requests: Vec<String>,
    /// Each change ends the open watches as expired.
    generation: usize,
    is_stopped: bool,
}

type Shared = Arc<(Mutex<State>, Condvar)>;

/// It has Namespaces and ConfigMaps, and allows every access review. A list is neither paged nor filtered.
pub struct FakeApi {
    shared: Shared,
    port: u16,
    kubeconfig: Volume,
}

impl FakeApi {
    pub fn start(objects: Vec<Value>) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let (port, shared) = (listener.local_addr().unwrap().port(), Shared::default());
        let api = Self { shared: Arc::clone(&shared), port, kubeconfig: Volume::new(&[]) };
        api.set_objects(objects);
        api.set_cluster(json!({"server": api.url()}));
        std::thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !shared.0.lock().unwrap().is_stopped).flatten() {
                let shared = Arc::clone(&shared);
                std::thread::spawn(move || answer(&stream, &shared));
            }
        });
        api
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Rewrites the kubeconfig's entry for the cluster.
    pub fn set_cluster(&self, cluster: Value) {
        let (clusters, contexts) =
            (json!([{"name": "c", "cluster": cluster}]), json!([{"name": "c", "context": {"cluster": "c"}}]));
        let config = json!({"current-context": "c", "clusters": clusters, "contexts": contexts});
        self.kubeconfig.update(&[("config", &config.to_string())]);
    }

    pub fn serve(&self, policies: &Volume) -> Serve {
        Serve::policies(policies.path()).arg("--kubeconfig").arg(self.kubeconfig.path().join("config"))
    }

    pub fn set_objects(&self, objects: Vec<Value>) {
        self.change(|state| (state.objects, state.generation) = (objects, state.generation + 1));
    }

    pub fn fail_once(&self, request: &'static str, fault: Fault) {
        self.change(|state| state.faults.push((request, fault)));
    }

    /// How many request lines have held this text.
    pub fn count(&self, text: &str) -> usize {
        self.shared.0.lock().unwrap().requests.iter().filter(|line| line.contains(text)).count()
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.shared.0.lock().unwrap());
        self.shared.1.notify_all();
    }
}

impl Drop for FakeApi {
    fn drop(&mut self) {
        self.change(|state| state.is_stopped = true);
        // This wakes the listener.
        let _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
    }
}

/// Gives the request line.
fn read_request(stream: &TcpStream) -> io::Result<String> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head)? > 0 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader.read_exact(&mut vec![0; length.unwrap_or(0)])?;
    Ok(head.lines().next().unwrap_or_default().to_owned())
}

fn answer(mut stream: &TcpStream, shared: &Shared) -> io::Result<()> {
    let (line, (state, changed)) = (read_request(stream)?, &**shared);
    let mut state = state.lock().unwrap();
    state.requests.push(line.clone());
    if line.starts_with("CONNECT") {
        drop(state);
        return stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").and_then(|()| answer(stream, shared));
    }
    let fault = state.faults.iter().position(|(request, _)| line.contains(request)).map(|it| state.faults.remove(it).1);
    match fault {
        Some(Fault::Throttled { retry_after }) => {
            return write!(
                stream,
                "HTTP/1.1 429 Busy\r\nRetry-After: {retry_after}\r\nConnection: close\r\n\r\nToo many requests"
            );
        }
        Some(Fault::Forbidden) => return stream.write_all(b"HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n"),
        Some(Fault::Silence) => {
            drop(changed.wait_while(state, |state| !state.is_stopped));
            return Ok(());
        }
        None => stream.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")?,
    }
    let path: Vec<_> = line.split([' ', '?']).nth(1).unwrap_or_default().split('/').collect();
    let list = |kind: &str, namespace: Option<&str>| {
        let is_listed =
            |it: &&Value| it["kind"] == kind && namespace.is_none_or(|name| it["metadata"]["namespace"] == name);
        let items: Vec<_> = state.objects.iter().filter(is_listed).collect();
        json!({"metadata": {"resourceVersion": state.generation.to_string()}, "items": items})
    };
    let body = match path[1..] {
        _ if line.contains("watch=true") => {
            let is_current = |state: &mut State| line.contains(&format!("resourceVersion={} ", state.generation));
            state = changed.wait_while(state, |state| is_current(state) && !state.is_stopped).unwrap();
            json!({"type": "ERROR", "object": {"kind": "Status", "code": 410, "message": "expired"}})
        }
        ["openapi", ..] => json!({"paths": {}}),
        [.., "subjectaccessreviews"] => json!({"metadata": {}, "spec": {}, "status": {"allowed": true}}),
        [.., "namespaces"] => list("Namespace", None),
        [.., "namespaces", namespace, "configmaps"] => list("ConfigMap", Some(namespace)),
        [.., "configmaps"] => list("ConfigMap", None),
        _ => list("", None),
    };
    drop(state);
    stream.write_all(format!("{body}\n").as_bytes())
}
