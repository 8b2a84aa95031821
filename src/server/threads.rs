//! The server's threads: event loops that own connections.

use std::io;
use std::sync::Arc;

use futures_util::FutureExt;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::limits::Budget;

/// Enough for the deepest document under the deepest expression, unoptimised. Only touched pages cost memory.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 64 << 20 } else { 8 << 20 };

/// With this many busy connections, a small review waits about a millisecond for its turn.
const CONNECTIONS_SHARE: usize = 8;

/// A runtime that never moves a task between threads, which saves the wake-ups that dominate a small review.
pub fn event_loop() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().thread_name("celadon-pool").thread_stack_size(STACK_BYTES).build()
}

pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().name(name.into()).stack_size(STACK_BYTES).spawn(work).map(drop)
}

/// An event loop on a thread of its own, which ends when this is dropped.
#[derive(Debug)]
pub struct Worker {
    pub handle: Handle,
    _stop: oneshot::Sender<()>,
}

impl Worker {
    pub fn start() -> io::Result<Self> {
        let runtime = event_loop()?;
        let handle = runtime.handle().clone();
        let (stop, stopped) = oneshot::channel();
        spawn("celadon-worker", move || {
            let _ = runtime.block_on(stopped);
            runtime.shutdown_background();
        })?;
        Ok(Self { handle, _stop: stop })
    }
}

/// Gives each connection a worker. One that stays warm costs a fifth less for each review than two that doze, so the
/// next is used only when those before it have their share.
pub struct Placement(Vec<(Handle, Arc<Budget>)>);

impl Placement {
    pub fn new(workers: Vec<Handle>) -> Self {
        Self(workers.into_iter().map(|worker| (worker, Budget::new(usize::MAX))).collect())
    }

    pub fn spawn(&self, connection: impl Future<Output = ()> + Send + 'static) -> Option<JoinHandle<()>> {
        // Of equals, the first is chosen.
        let chosen = self.0.iter().min_by_key(|(_, connections)| connections.used() / CONNECTIONS_SHARE);
        chosen.map(|(worker, connections)| {
            let place = connections.reserve(1);
            worker.spawn(connection.map(|()| drop(place)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_gets_its_share_before_the_next_gets_any() {
        let runtime = event_loop().unwrap();
        let placement = Placement::new(vec![runtime.handle().clone(); 2]);
        let counts_after = |more| {
            (0..more).for_each(|_| drop(placement.spawn(std::future::pending())));
            [0, 1].map(|worker| placement.0[worker].1.used())
        };
        assert_eq!([8, 3, 6].map(counts_after), [[8, 0], [8, 3], [9, 8]]);
        drop(runtime);
        assert_eq!(counts_after(0), [0, 0]);
    }
}
