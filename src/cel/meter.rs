//! What an evaluation may spend: the API server's cost units, and our own bounds on work and memory.
//!
//! Cost decides outcomes, so it matches the API server to the unit. But it leaves some work free, such as
//! comparing nested lists, and that is counted apart. The budgets are those of
//! `staging/src/k8s.io/apiserver/pkg/apis/cel/config.go` in Kubernetes v1.34.

use std::fmt::{self, Write};
use std::time::{Duration, Instant};

use crate::document::diagnostic::Abridged;
use crate::document::value::Arena;

/// The cost that one expression, or one variable, may reach.
pub const EXPRESSION_LIMIT: u64 = 1_000_000;
/// The cost allowed to a binding's validations together, or to one mutation.
pub const POLICY_BUDGET: u64 = 10_000_000;
/// The cost allowed to a policy's match conditions together.
pub const CONDITIONS_BUDGET: u64 = 2_500_000;

/// A unit of work is a few nanoseconds, so this is a few seconds at most.
const MAX_WORK: u64 = 200_000_000;
/// Enough for the longest strings that the budget can pay for.
const MAX_BYTES: usize = 128 << 20;
/// How deep the evaluator follows a value. Documents are never as deep.
const MAX_VALUE_DEPTH: usize = 1024;

// How much may be spent between two looks at the clock.
const COST_STRIDE: u64 = 1024;
const WORK_STRIDE: u64 = 4096;
const BYTES_STRIDE: usize = 64 << 10;

/// The caller's own bounds. They stop an evaluation without giving it an outcome.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub deadline: Option<Instant>,
    /// How large the arena may grow.
    pub arena_bytes: usize,
}

impl Limits {
    pub const NONE: Self = Self { deadline: None, arena_bytes: usize::MAX };

    /// The largest patch that there is memory for. It is held twice, the second time in base64.
    pub fn patch_bytes(self) -> usize {
        self.arena_bytes / 3
    }

    pub fn check(self, arena: &Arena) -> Result<(), Interrupted> {
        if arena.allocated_bytes() > self.arena_bytes {
            Err(Interrupted::OutOfMemory)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Interrupted::Deadline)
        } else {
            Ok(())
        }
    }
}

/// Why work stopped before it had an answer. No expression or failure policy can absorb it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Interrupted {
    #[error("the deadline passed")]
    Deadline,
    #[error("the request needs too much memory")]
    OutOfMemory,
    #[error("the answer needs a lookup in the cluster")]
    WouldWait,
}

/// Why a node has no value. Messages are behind two references, so that a result is no larger than a value.
#[derive(Clone, Copy, Debug)]
#[repr(u64)]
pub enum EvalError<'a> {
    /// A CEL error, which `||`, `&&`, `all` and `exists` may absorb.
    Error(&'a &'a str),
    /// Ends the expression at once. To one that reads it as a variable, it is a CEL error.
    Abort(&'a &'a str),
    OutOfBudget,
    Interrupted(Interrupted),
}

pub const NO_OVERLOAD: EvalError<'static> = EvalError::Error(&"no such overload");

impl EvalError<'_> {
    #[inline]
    pub fn is_absorbable(self) -> bool {
        matches!(self, Self::Error(_))
    }
}

pub struct Meter<'a> {
    arena: &'a Arena,
    limits: Limits,
    budget: u64,
    /// The cost of everything so far, variables included.
    spent: u64,
    /// The value of `spent` past which the running expression is over its limit.
    ceiling: u64,
    work: u64,
    bytes: usize,
    next_cost_review: u64,
    next_work_review: u64,
    next_bytes_review: usize,
}

impl<'a> Meter<'a> {
    #[inline]
    pub fn new(arena: &'a Arena, budget: u64, limits: Limits) -> Self {
        Self {
            arena,
            limits,
            budget,
            spent: 0,
            ceiling: EXPRESSION_LIMIT,
            work: 0,
            bytes: 0,
            next_cost_review: COST_STRIDE.min(budget),
            next_work_review: WORK_STRIDE,
            next_bytes_review: BYTES_STRIDE,
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn budget_left(&self) -> u64 {
        self.budget.saturating_sub(self.spent)
    }

    /// What the running expression may still cost.
    #[inline]
    pub fn allowance(&self) -> u64 {
        self.ceiling.saturating_sub(self.spent)
    }

    #[inline]
    pub fn allow(&mut self, allowance: u64) {
        self.ceiling = self.spent.saturating_add(allowance);
        self.next_cost_review = self.next_cost_review.min(self.ceiling);
    }

    #[inline]
    pub fn charge(&mut self, cost: u64) -> Result<(), EvalError<'a>> {
        self.spent = self.spent.saturating_add(cost);
        if self.spent > self.next_cost_review { self.review(0) } else { Ok(()) }
    }

    /// Counts effort that has no cost.
    #[inline]
    pub fn work(&mut self, units: usize) -> Result<(), EvalError<'a>> {
        self.work = self.work.saturating_add(units as u64);
        if self.work > self.next_work_review { self.review(0) } else { Ok(()) }
    }

    /// For work that is counted already, and takes long.
    pub fn check_limits(&self) -> Result<(), EvalError<'a>> {
        self.limits.check(self.arena).map_err(EvalError::Interrupted)
    }

    /// For work that cannot be interrupted: it is not begun if it would outlast the deadline, even at its quickest.
    pub fn check_time_for(&self, units: usize) -> Result<(), EvalError<'a>> {
        let end = || Instant::now() + Duration::from_nanos(units as u64);
        let is_late = self.limits.deadline.is_some_and(|deadline| end() >= deadline);
        if is_late { Err(EvalError::Interrupted(Interrupted::Deadline)) } else { Ok(()) }
    }

    /// Counts one step down into a value, and gives the new depth.
    #[inline]
    pub fn descend(&mut self, depth: usize) -> Result<usize, EvalError<'a>> {
        if depth >= MAX_VALUE_DEPTH {
            return Err(EvalError::Abort(&"operation cancelled: a value is nested too deeply"));
        }
        self.work(1)?;
        Ok(depth + 1)
    }

    /// The arena, once `count` more items are known to fit in it.
    #[inline]
    pub fn room_for<T>(&mut self, count: usize) -> Result<&'a Arena, EvalError<'a>> {
        let bytes = count.saturating_mul(size_of::<T>());
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.next_bytes_review {
            self.review(bytes)?;
        }
        Ok(self.arena)
    }

    #[inline]
    pub fn keep<T: Copy>(&mut self, value: T) -> Result<&'a T, EvalError<'a>> {
        Ok(self.room_for::<T>(1)?.alloc(value))
    }

    #[inline]
    pub fn keep_all<T: Copy>(&mut self, items: &[T]) -> Result<&'a [T], EvalError<'a>> {
        Ok(self.room_for::<T>(items.len())?.alloc_slice_copy(items))
    }

    #[inline]
    pub fn keep_str(&mut self, text: &str) -> Result<&'a str, EvalError<'a>> {
        Ok(self.room_for::<u8>(text.len())?.alloc_str(text))
    }

    /// Prints into the arena, and stops if the text outgrows it.
    pub fn print(&mut self, text: impl fmt::Display) -> Result<&'a str, EvalError<'a>> {
        let mut out = Printer { text: bumpalo::collections::String::new_in(self.arena), meter: self, fault: None };
        // The printer keeps the reason for a failure.
        let _ = write!(out, "{text}");
        out.fault.map_or_else(|| Ok(out.text.into_bump_str()), Err)
    }

    #[cold]
    pub fn error(&mut self, message: impl fmt::Display) -> EvalError<'a> {
        self.print(Abridged(message)).and_then(|text| self.keep(text)).map_or_else(|fault| fault, EvalError::Error)
    }

    #[cold]
    fn review(&mut self, wanted_bytes: usize) -> Result<(), EvalError<'a>> {
        if self.spent > self.budget {
            return Err(EvalError::OutOfBudget);
        } else if self.spent > self.ceiling {
            return Err(EvalError::Abort(&"operation cancelled: actual cost limit exceeded"));
        } else if self.work > MAX_WORK {
            return Err(EvalError::Abort(&"operation cancelled: work limit exceeded"));
        } else if self.bytes > MAX_BYTES {
            return Err(EvalError::Abort(&"operation cancelled: memory limit exceeded"));
        }
        let limits = Limits { arena_bytes: self.limits.arena_bytes.saturating_sub(wanted_bytes), ..self.limits };
        limits.check(self.arena).map_err(EvalError::Interrupted)?;
        self.next_cost_review = self.spent.saturating_add(COST_STRIDE).min(self.ceiling).min(self.budget);
        self.next_work_review = self.work + WORK_STRIDE;
        self.next_bytes_review = self.bytes + BYTES_STRIDE;
        Ok(())
    }
}

struct Printer<'m, 'a> {
    text: bumpalo::collections::String<'a>,
    meter: &'m mut Meter<'a>,
    fault: Option<EvalError<'a>>,
}

impl Write for Printer<'_, '_> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.meter.room_for::<u8>(piece.len()).map(|_| self.text.push_str(piece)).map_err(|fault| {
            self.fault = Some(fault);
            fmt::Error
        })
    }
}
