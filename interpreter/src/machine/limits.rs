//! The bounds on a run, and the poll that enforces them.

use super::{Machine, Signal};
use crate::fault::{Limit, Outcome};
use crate::term::{HugePages, Term};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// The steps between two polls: a prime, so that polls do not keep finding a loop at the same place.
const SLICE: u64 = 4093;
/// What a program that catches a limit gets for reporting what it found.
const GRACE_STEPS: u64 = 200_000_000;
pub const GRACE_TIME: Duration = Duration::from_secs(5);

/// Bounds on a run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The most calls, rule applications and turns of loops. None by default.
    pub steps: Option<u64>,
    /// The most time on the clock. None by default.
    pub time: Option<Duration>,
    /// The most bytes for terms, tables and calls. 4 GiB by default.
    pub memory: usize,
    /// Whether rows, in which a search keeps its states, may take what the computer has, and not count as `memory`.
    pub(crate) has_free_rows: bool,
}

impl Default for Limits {
    fn default() -> Self {
        let memory = usize::try_from(4u64 << 30).unwrap_or(usize::MAX);
        Self { steps: None, time: None, memory, has_free_rows: false }
    }
}

#[derive(Default)]
pub struct Budget {
    pub limits: Limits,
    /// The limit that the program has caught. The next one ends it.
    pub stopped: Option<Limit>,
    /// Those not yet handed out as fuel.
    steps_left: u64,
    /// Dropping it cancels the timer.
    alarm: Option<mpsc::Sender<()>>,
}

fn alarm(signal: Signal, time: Duration) -> mpsc::Sender<()> {
    let (cancel, cancelled) = mpsc::channel();
    let timer = std::thread::Builder::new().stack_size(64 << 10).spawn(move || {
        if cancelled.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
            signal.time_is_up();
        }
    });
    timer.expect("a thread can be started");
    cancel
}

impl Limit {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Limit::Steps => "steps",
            Limit::Time => "time",
            Limit::Memory => "memory",
            Limit::Interrupt => "interrupt",
        }
    }
}

impl Machine {
    /// Starts a run: the whole of every limit is available again.
    pub fn start_budget(&mut self) {
        let Limits { steps, time, memory, .. } = self.budget.limits;
        self.budget.stopped = None;
        self.store.signal = self.signal.clone();
        HugePages::fill_reserve();
        self.allow(steps.unwrap_or(u64::MAX), time, memory.min(HugePages::highest_limit().unwrap_or(memory)));
    }

    /// Ends a run, so that its time cannot run out while the engine is idle.
    pub fn cancel_alarm(&mut self) {
        self.budget.alarm = None;
    }

    fn allow(&mut self, steps: u64, time: Option<Duration>, memory: usize) {
        (self.fuel, self.budget.steps_left, self.store.memory_limit) = (0, steps, memory);
        let are_free = self.budget.limits.has_free_rows && HugePages::highest_limit().is_none();
        self.store.ledger.set_limit((!are_free).then_some(memory));
        self.budget.alarm = time.map(|time| alarm(self.signal.clone(), time));
        self.signal.reset_time();
        self.store.heap.exhausted = false;
    }

    /// Lets the program go on for a little after it caught a limit, and gives that limit's symbol.
    pub(super) fn grant_grace(&mut self, limit: Limit) -> Term {
        self.budget.stopped = Some(limit);
        self.signal.clear();
        HugePages::free_reserve();
        self.allow(GRACE_STEPS, Some(GRACE_TIME), self.grace_memory());
        self.store.symbol(limit.word())
    }

    /// Leaves at least as much of each limit as a program gets that has caught one.
    pub fn extend_budget(&mut self) {
        let left = |time: Duration| time.saturating_sub(self.host.console.opened.elapsed()).max(GRACE_TIME);
        self.allow(self.budget.steps_left.max(GRACE_STEPS), self.budget.limits.time.map(left), self.grace_memory());
    }

    /// Sets how many steps are left, and gives how many were.
    pub fn swap_steps(&mut self, steps: u64) -> u64 {
        let fuel = std::mem::take(&mut self.fuel);
        std::mem::replace(&mut self.budget.steps_left, steps).saturating_add_signed(fuel.into())
    }

    fn grace_memory(&self) -> usize {
        let memory = self.store.memory_limit.max(self.store.bytes());
        memory.saturating_add((memory / 4).max(64 << 20))
    }

    fn bytes_in_use(&self) -> usize {
        self.store.bytes() + self.stack.bytes() + 4 * self.choices.len() + self.observer.places.bytes()
    }

    pub(super) fn poll(&mut self) -> Outcome<()> {
        if !self.stack.make_room() {
            return Err(Limit::Memory.into());
        }
        self.poll_in_place()
    }

    /// A poll that does not move the stack.
    pub(super) fn poll_in_place(&mut self) -> Outcome<()> {
        self.signal.check()?;
        if self.fuel < 0 {
            let slice = self.budget.steps_left.min(SLICE);
            if slice == 0 {
                return Err(Limit::Steps.into());
            }
            self.budget.steps_left -= slice;
            self.fuel += slice as i32;
        }
        // What was the reserve is there for reporting.
        if self.store.heap.exhausted || HugePages::ran_short() && self.budget.stopped.is_none() {
            return Err(Limit::Memory.into());
        }
        self.store.weigh_objects();
        let limit = self.store.memory_limit;
        let over = self.bytes_in_use() > limit;
        if over {
            self.store.request_full_collection();
        }
        if self.store.wants_collection() {
            self.collect();
        }
        // Going on with almost no room would only collect again and again.
        if over && self.bytes_in_use() > limit - limit / 8 { Err(Limit::Memory.into()) } else { Ok(()) }
    }
}
