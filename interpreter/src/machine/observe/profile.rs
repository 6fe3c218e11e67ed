//! The table of counts and times.

use super::Watched;
use super::selection::rule_name;
use crate::machine::Machine;
use crate::syntax::{SourceId, Sources, Span};
use crate::visible::visible;
use rustc_hash::FxHashMap;
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

/// Finds lines without reading a file again for each of its rules.
struct Lines<'a> {
    sources: &'a Sources,
    ends: FxHashMap<SourceId, Vec<usize>>,
}

impl Lines<'_> {
    fn place(&mut self, span: Span) -> String {
        let Some(source) = self.sources.get(span.source) else { return String::new() };
        let ends = || source.text.match_indices('\n').map(|(offset, _)| offset).collect();
        let before =
            self.ends.entry(span.source).or_insert_with(ends).partition_point(|&end| end < span.start as usize);
        format!("{}:{}", visible(source.name.as_bytes()), before + 1)
    }
}

/// Numbers to the right of their columns, and words to the left.
fn table(rows: &[[String; 6]]) -> String {
    let widths: [usize; 6] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; 6]| {
        let cell = |column: usize| {
            let padding = " ".repeat(widths[column] - row[column].width());
            if column < 3 { padding + &row[column] } else { format!("{}{padding}", row[column]) }
        };
        format!("{}\n", (0..6).map(cell).collect::<Vec<String>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

impl Machine {
    /// Shows the profile since the last time, if there is one to be kept and anything has run.
    pub(super) fn report_profile(&mut self) {
        let observer = &mut self.observer;
        let total = observer.rules.iter().map(|watched| watched.time).sum::<Duration>() + observer.elsewhere;
        let Some(selection) = observer.profile.as_ref().filter(|_| !total.is_zero()) else { return };
        let has_run = |watched: &&Watched| watched.count > 0 || !watched.time.is_zero();
        let mut shown: Vec<&Watched> = observer
            .rules
            .iter()
            .filter(has_run)
            .filter(|watched| selection.has(&watched.rule, watched.is_users))
            .collect();
        shown.sort_by_key(|watched| std::cmp::Reverse(watched.time));

        let row = |count: String, time: Duration, [rule, left, place]: [String; 3]| {
            let share = format!("{:.1}%", 100.0 * time.div_duration_f64(total));
            [count, format!("{:.6}", time.as_secs_f64()), share, rule, left, place]
        };
        let mut lines = Lines { sources: &self.program.sources, ends: FxHashMap::default() };
        let mut rows = vec![["applied", "seconds", "share", "rule", "left side", "place"].map(String::from)];
        rows.extend(shown.iter().map(|Watched { rule, count, time, .. }| {
            row(count.to_string(), *time, [rule_name(rule), rule.left.clone(), lines.place(rule.span)])
        }));
        let rest = total - shown.iter().map(|watched| watched.time).sum();
        rows.push(row(String::new(), rest, ["(the rest)", "", ""].map(String::from)));
        let count: u64 = shown.iter().map(|watched| watched.count).sum();
        rows.push(row(count.to_string(), total, ["(in all)", "", ""].map(String::from)));
        let advice = match shown.is_empty() && selection.names().next().is_none() {
            true => "None of your rules ran; --profile='*' shows those of the library\n",
            false => "",
        };

        self.forget_profile();
        self.host.complain((table(&rows) + advice).as_bytes());
    }

    /// After an entry at the prompt: shows the profile only if a rule was applied.
    pub fn report_profile_of_entry(&mut self) {
        if self.observer.rules.iter().any(|watched| watched.count > 0) {
            self.report_profile();
        }
        self.forget_profile();
    }

    fn forget_profile(&mut self) {
        self.observer.elsewhere = Duration::ZERO;
        self.observer.rules.iter_mut().for_each(|watched| (watched.count, watched.time) = (0, Duration::ZERO));
    }
}
