//! How a run is ended from outside: by Ctrl-C, by SIGTERM, or by a time limit that it does not notice.

use super::json;
use crate::files;
use crate::machine::{GRACE_TIME, Signal};
use std::io::{self, Write};
use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

const INTERRUPTED: &str = "Error: interrupted\n";

/// Ends the process, though not while a file is being replaced. Child processes see to their own end.
pub fn end(message: &str) -> ! {
    let _no_draft = files::pause_writing();
    let _ = io::stderr().write_all(message.as_bytes());
    json::settle(message.trim_start_matches("Error: ").lines().next().unwrap_or_default(), None, None);
    std::process::exit(3)
}

/// Ends the process if it outlasts `time` and the grace for reporting, as it may while it waits for a pipe or
/// multiplies huge numbers.
fn end_after(time: Duration, message: String) {
    thread::spawn(move || {
        thread::sleep(time.saturating_add(GRACE_TIME + Duration::from_secs(2)));
        end(&message)
    });
}

/// The signal that Ctrl-C raises.
pub fn interrupt() -> Signal {
    static SIGNAL: OnceLock<Signal> = OnceLock::new();
    SIGNAL.get_or_init(Signal::default).clone()
}

/// A second Ctrl-C, before the first is noticed, ends the process. Where a handler cannot be installed, the signal
/// has its usual effect.
pub fn install() {
    let signal = interrupt();
    let _ = ctrlc::set_handler(move || if signal.is_raised() { end(INTERRUPTED) } else { signal.interrupt() });
    // Once this signal is caught, writing past a limit on the size of files is an error like a full disk.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}

/// Makes SIGTERM stop the run as Ctrl-C does. This is not for the prompt, which would go on.
pub fn obey_termination() {
    #[cfg(unix)]
    if let Ok(mut requests) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        thread::spawn(move || {
            requests.forever().next();
            interrupt().interrupt();
            end_after(Duration::ZERO, INTERRUPTED.into());
            // The registration must last, or a second SIGTERM could strike in the middle of a write.
            requests.forever().for_each(drop);
        });
    }
}

/// At the prompt and among tests the limit holds for each run, so there this is not used.
pub fn enforce_timeout(time: Duration) {
    end_after(time, format!("Error: stopped after {time:?}\n  Help: --timeout sets this limit\n"));
}
