//! Runs a few jobs at a time, off the event loops. Tenants take turns, and each one's jobs go in order of arrival.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::refusal::Refusal;
use super::tenant::Tenant;

/// Past this many waiting reviews, a quick refusal is kinder than a timeout.
const LONGEST_QUEUE: usize = 256;

pub struct Pool {
    runtime: Handle,
    turns: usize,
    turns_per_tenant: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    running: Vec<Tenant>,
    /// In the order of their next turns.
    lines: VecDeque<Line>,
}

struct Line {
    tenant: Tenant,
    waiting: VecDeque<oneshot::Sender<Turn>>,
}

/// The right to run, which passes on when it is dropped.
struct Turn(Arc<Pool>, Tenant);

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        if let Some(position) = state.running.iter().position(|tenant| *tenant == self.1) {
            state.running.swap_remove(position);
        }
        drop(state);
        self.0.start_next();
    }
}

impl Pool {
    pub fn new(runtime: Handle, turns: usize, turns_per_tenant: usize) -> Arc<Self> {
        Arc::new(Self { runtime, turns, turns_per_tenant, state: Mutex::default() })
    }

    pub fn waiting(&self) -> usize {
        self.lock().waiting()
    }

    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        tenant: &Tenant,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let turn = self.join(tenant).await.map_err(|_| Refusal::QueueFull)?;
        // The job keeps its turn even if the caller hangs up, since it goes on using a core and its memory.
        let job = move || {
            let _turn = turn;
            job()
        };
        self.runtime.spawn_blocking(job).await.map_err(|_| Refusal::Internal)
    }

    /// When the queue is full, the last in the longest line loses its place.
    fn join(self: &Arc<Self>, tenant: &Tenant) -> oneshot::Receiver<Turn> {
        let ((sender, receiver), mut state) = (oneshot::channel(), self.lock());
        match state.lines.iter_mut().find(|line| line.tenant == *tenant) {
            Some(line) => line.waiting.push_back(sender),
            None => state.lines.push_back(Line { tenant: Arc::clone(tenant), waiting: [sender].into() }),
        }
        if state.waiting() > LONGEST_QUEUE {
            let longest = state.lines.iter_mut().max_by_key(|line| (line.waiting.len(), line.tenant == *tenant));
            longest.map(|line| line.waiting.pop_back());
        }
        drop(state);
        self.start_next();
        receiver
    }

    fn start_next(self: &Arc<Self>) {
        let mut state = self.lock();
        let has_turns =
            |line: &Line| state.running.iter().filter(|it| **it == line.tenant).count() < self.turns_per_tenant;
        let next = state.lines.iter().position(has_turns).filter(|_| state.running.len() < self.turns);
        let Some(mut line) = next.and_then(|position| state.lines.remove(position)) else { return };
        let Some(waiter) = line.waiting.pop_front() else { return };
        let turn = Turn(Arc::clone(self), Arc::clone(&line.tenant));
        state.running.push(Arc::clone(&line.tenant));
        state.lines.push_back(line);
        drop(state);
        // If the waiter has just gone, the turn is dropped, and so passes on.
        let _ = waiter.send(turn);
    }

    /// The state, without those who have stopped waiting.
    fn lock(&self) -> MutexGuard<'_, State> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.lines.retain_mut(|line| {
            line.waiting.retain(|waiter| !waiter.is_closed());
            !line.waiting.is_empty()
        });
        state
    }
}

impl State {
    fn waiting(&self) -> usize {
        self.lines.iter().map(|line| line.waiting.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot::error::TryRecvError;

    use super::*;
    use crate::server::event_loop;

    #[test]
    fn a_newcomer_displaces_the_longest_line_and_goes_next_but_one() {
        let runtime = event_loop().unwrap();
        let (pool, hog) = (Pool::new(runtime.handle().clone(), 1, 1), Tenant::from("hog"));
        let mut hogs: VecDeque<_> = (0..=LONGEST_QUEUE).map(|_| pool.join(&hog)).collect();
        assert!(matches!(pool.join(&hog).try_recv(), Err(TryRecvError::Closed)));
        let mut other = pool.join(&"other".into());
        assert!(matches!(hogs.pop_back().unwrap().try_recv(), Err(TryRecvError::Closed)));
        for mut finished in hogs.drain(..2) {
            assert!(matches!(other.try_recv(), Err(TryRecvError::Empty)));
            assert!(finished.try_recv().is_ok());
        }
        assert!(other.try_recv().is_ok());
    }

    #[test]
    fn a_turn_that_is_kept_from_one_tenant_is_there_for_another() {
        let runtime = event_loop().unwrap();
        let pool = Pool::new(runtime.handle().clone(), 2, 1);
        let [mut first, mut second, mut other] = ["hog", "hog", "other"].map(|tenant| pool.join(&tenant.into()));
        let held = (first.try_recv().unwrap(), other.try_recv().unwrap());
        assert_eq!(pool.waiting(), 1);
        drop(held);
        assert!(second.try_recv().is_ok());
    }
}
