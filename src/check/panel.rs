//! The policy sets that judge each object, and the threads that they do it on.

use indicatif::ProgressBar;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::judge::{Judge, Subject};
use super::tally::Tally;
use crate::document::value::{Arena, Value};
use crate::engine::policy::Policy;

/// The set that is being checked, and then that of `--against`, if there is one.
pub struct Panel<'s> {
    pub judges: Vec<Judge<'s>>,
    pub progress: ProgressBar,
}

/// One thread's share of the work.
pub struct Worker<'w> {
    panel: &'w Panel<'w>,
    arena: Arena,
    /// What is skipped or unreadable goes here too.
    pub tally: Tally,
    old_tally: Tally,
}

impl<'s> Panel<'s> {
    /// Of every set, those that can run.
    pub fn policies(&self) -> impl Iterator<Item = &Policy> + Clone {
        let all = self.judges.iter().flat_map(|judge| judge.bundle.admission.policies().iter().zip(&judge.needs));
        all.filter(|(_, needs)| needs.obstacle.is_none()).map(|(policy, _)| policy)
    }

    /// Shares `batches` out among the threads, which take one at a time. Gives the tally of each set.
    pub fn share<T: Send>(
        &self,
        batches: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker<'_>, T) + Sync,
    ) -> [Tally; 2] {
        let start =
            || Worker { panel: self, arena: Arena::new(), tally: Tally::default(), old_tally: Tally::default() };
        let workers = batches.enumerate().par_bridge().fold(start, |mut worker, (position, batch)| {
            (worker.tally.position, worker.old_tally.position) = (position, position);
            work(&mut worker, batch);
            worker
        });
        workers.map(|worker| [worker.tally, worker.old_tally]).reduce(Default::default, |mut all, part| {
            all.iter_mut().zip(part).for_each(|(all, part)| all.merge(part));
            all
        })
    }
}

impl Worker<'_> {
    /// `object` builds the value in the arena, which is cleared afterwards.
    pub fn judge<T>(
        &mut self,
        subject: Subject<'_>,
        source: &T,
        object: impl for<'a> Fn(&'a Arena, &'a T) -> Value<'a>,
    ) {
        let object = object(&self.arena, source);
        for (judge, tally) in self.panel.judges.iter().zip([&mut self.tally, &mut self.old_tally]) {
            judge.judge(&self.arena, object, subject, tally);
        }
        self.arena.reset();
        self.panel.progress.inc(1);
    }
}
