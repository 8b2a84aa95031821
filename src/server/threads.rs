//! The server's threads: event loops that own connections, and a bounded pool for expensive reviews.

use std::io;
use std::sync::Arc;

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::{Semaphore, oneshot};

use super::limits::Budget;
use super::refusal::Refusal;

/// Enough for the deepest document under the deepest expression, unoptimised. Only touched pages cost memory.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 64 << 20 } else { 8 << 20 };

/// Past this many waiting reviews, a quick refusal is kinder than a timeout.
const LONGEST_QUEUE: usize = 256;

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

/// Runs a few jobs at a time, off the event loops, in order of arrival.
#[derive(Debug)]
pub struct Pool {
    runtime: Handle,
    turns: Arc<Semaphore>,
    queue: Arc<Budget>,
}

impl Pool {
    pub fn new(runtime: Handle, concurrency: usize) -> Self {
        Self { runtime, turns: Arc::new(Semaphore::new(concurrency)), queue: Budget::new(LONGEST_QUEUE) }
    }

    pub fn waiting(&self) -> usize {
        self.queue.used()
    }

    pub async fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Result<T, Refusal> {
        let place = self.queue.reserve(1).ok_or(Refusal::QueueFull)?;
        let turn = Arc::clone(&self.turns).acquire_owned().await.map_err(|_| Refusal::Internal)?;
        drop(place);
        // The job keeps its turn even if the caller hangs up, since it goes on using a core and its memory.
        let job = move || {
            let _turn = turn;
            job()
        };
        self.runtime.spawn_blocking(job).await.map_err(|_| Refusal::Internal)
    }
}
