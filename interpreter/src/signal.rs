//! How a run is asked to stop.

use crate::fault::{Limit, Outcome};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Work on fewer bytes than this ends soon, even if it takes time in their square.
const SHORT_INPUT: usize = 16 << 10;
const PATIENCE: Duration = Duration::from_millis(20);

/// A request to stop, which any thread may make. Whatever runs for long calls [`Signal::check`].
#[derive(Clone, Default)]
pub struct Signal(Arc<AtomicU8>);

impl Signal {
    pub fn interrupt(&self) {
        self.0.store(1, Ordering::Relaxed);
    }

    pub fn time_is_up(&self) {
        self.0.store(2, Ordering::Relaxed);
    }

    /// An interrupt stays raised: it may have come while the program was being loaded.
    pub fn reset_time(&self) {
        let _ = self.0.compare_exchange(2, 0, Ordering::Relaxed, Ordering::Relaxed);
    }

    pub fn clear(&self) {
        self.0.store(0, Ordering::Relaxed);
    }

    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed) != 0
    }

    #[inline]
    pub fn check(&self) -> Outcome<()> {
        match self.0.load(Ordering::Relaxed) {
            0 => Ok(()),
            1 => Err(Limit::Interrupt.into()),
            _ => Err(Limit::Time.into()),
        }
    }

    /// Does work on so many bytes that cannot check the signal itself. If that may take long, it gets a thread, which
    /// is left to itself when the signal is raised.
    pub fn during<T: Send + 'static>(&self, bytes: usize, work: impl FnOnce() -> T + Send + 'static) -> Outcome<T> {
        if bytes < SHORT_INPUT {
            return Ok(work());
        }
        let (sender, result) = mpsc::channel();
        std::thread::Builder::new().spawn(move || drop(sender.send(work()))).map_err(|_| Limit::Memory)?;
        loop {
            match result.recv_timeout(PATIENCE) {
                Err(RecvTimeoutError::Timeout) => self.check()?,
                ended => return Ok(ended.expect("the work gives a result")),
            }
        }
    }
}
