//! What a Service does: each new connection goes to the next replica that is ready.

use std::net::Ipv4Addr;

use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;

use crate::control_plane::Server;

/// Forwards from `port` on loopback until the result is dropped.
pub fn balance(port: u16, servers: &[Server]) -> Runtime {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap();
    let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port))).unwrap();
    let mut replicas: Vec<_> = servers.iter().map(|server| (server.port, server.metrics())).collect();
    runtime.spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            replicas.rotate_left(1);
            let is_ready = |(_, probes): &&(u16, crate::control_plane::Client)| probes.probe("/readyz").is_ok();
            let Some(&(port, _)) = tokio::task::block_in_place(|| replicas.iter().find(is_ready)) else { continue };
            tokio::spawn(async move {
                let mut replica = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await?;
                client.set_nodelay(true).and(replica.set_nodelay(true))?;
                tokio::io::copy_bidirectional(&mut client, &mut replica).await
            });
        }
    });
    runtime
}
