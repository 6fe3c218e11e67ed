//! What must be remembered between uses of the standard streams.

use indicatif::{ProgressBar, ProgressStyle};
use std::time::Instant;

pub struct Console {
    pub opened: Instant,
    /// Whether the last read of standard input left bytes in its buffer, so that the next need not wait.
    pub input_is_buffered: bool,
    /// Dropping it takes the line away.
    progress: Option<ProgressBar>,
}

impl Default for Console {
    fn default() -> Self {
        Self { opened: Instant::now(), input_is_buffered: false, progress: None }
    }
}

impl Console {
    /// indicatif draws only on a terminal, and not more often than the eye can follow.
    pub fn show_progress(&mut self, text: String) {
        if text.is_empty() {
            return self.clear_progress();
        }
        let style = || ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        self.progress.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style())).set_message(text);
    }

    pub fn clear_progress(&mut self) {
        self.progress = None;
    }
}
