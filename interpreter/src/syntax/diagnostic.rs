//! Located messages, and their rendering.

use super::text::line_breaks;
use crate::visible::{is_disturbing, visible};
use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(u32);

/// A range of bytes in a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of code that was built as a term.
    pub const NOWHERE: Span = Span { source: SourceId(u32::MAX), start: 0, end: 0 };

    pub fn new(source: SourceId, range: std::ops::Range<usize>) -> Span {
        Span { source, start: range.start as u32, end: range.end as u32 }
    }

    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

pub struct Source {
    pub name: String,
    pub text: String,
    /// Whether it belongs to the standard library, so that an error is better shown at its caller.
    pub in_library: bool,
}

#[derive(Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>, in_library: bool) -> SourceId {
        self.0.push(Source { name: visible(name.into().as_bytes()), text: text.into(), in_library });
        SourceId(self.0.len() as u32 - 1)
    }

    /// That of the source which will be added next.
    pub fn next_id(&self) -> SourceId {
        SourceId(self.0.len() as u32)
    }

    pub fn get(&self, id: SourceId) -> Option<&Source> {
        self.0.get(id.0 as usize)
    }

    pub fn text(&self, id: SourceId) -> &str {
        self.get(id).map_or("", |source| &source.text)
    }

    /// `name:line:column`.
    pub fn position(&self, span: Span) -> Option<String> {
        let source = self.get(span.source)?;
        let before = &source.text[..source.text.floor_char_boundary(span.start as usize)];
        let starts = line_breaks(source.text.as_bytes()).take_while(|&start| start <= before.len());
        let (line, start) = starts.fold((1, 0), |(line, _), start| (line + 1, start));
        Some(format!("{}:{line}:{}", source.name, before[start..].chars().count() + 1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The first one is the place of the message.
    pub labels: Vec<(Span, String)>,
    pub hints: Vec<String>,
    /// The calls that led here, innermost first.
    pub chain: Vec<String>,
}

/// A line longer than this is not quoted.
const LONGEST_LINE: usize = 500;

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), labels: Vec::new(), hints: Vec::new(), chain: Vec::new() }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message).label(span, "here")
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message).label(span, "here")
    }

    pub fn label(mut self, span: Span, remark: impl Into<String>) -> Self {
        self.labels.push((span, remark.into()));
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Adds "did you mean" for the candidate nearest to `name`, if one is near.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates) {
            Some(candidate) => self.hint(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let shown =
            |text: &String| text.split('\n').map(|line| visible(line.as_bytes())).collect::<Vec<_>>().join("\n");
        let harmless = Self {
            labels: self.labels.iter().map(|(span, remark)| (*span, shown(remark))).collect(),
            hints: self.hints.iter().map(shown).collect(),
            ..Self::new(self.severity, shown(&self.message))
        };
        let places = harmless.render_places(sources, colour);
        self.chain.iter().map(shown).fold(places, |text, call| format!("{text}  {call}\n"))
    }

    fn render_places(&self, sources: &Sources, colour: bool) -> String {
        let (title, tint) = match self.severity {
            Severity::Error => ("error", Color::Red),
            Severity::Warning => ("warning", Color::Yellow),
            Severity::Note => ("note", Color::Cyan),
        };
        let places: Vec<(&Source, std::ops::Range<usize>, &str)> = (self.labels.iter())
            .filter_map(|(span, remark)| {
                sources.get(span.source).map(|source| (source, underlined(&source.text, *span), remark.as_str()))
            })
            .collect();
        if places.is_empty() || places.iter().any(|(source, range, _)| !quotable(&source.text, range)) {
            return self.render_plain(sources, title);
        }
        let config = Config::default().with_color(colour).with_index_type(IndexType::Byte);
        let kind = if colour { ReportKind::Custom(title, tint) } else { plain_kind(self.severity) };
        let mut report = Report::build(kind, (places[0].0.name.clone(), places[0].1.clone()))
            .with_config(config)
            .with_message(&self.message);
        for (index, (source, range, remark)) in places.iter().enumerate() {
            let label = Label::new((source.name.clone(), range.clone())).with_message(remark);
            // In the order of the text, or ariadne starts a second excerpt and heads it with the wrong line.
            // Other files come last.
            let label =
                label.with_order(range.start as i32 + if source.name == places[0].0.name { i32::MIN } else { 0 });
            report.add_label(label.with_color(if index == 0 { tint } else { Color::Blue }));
        }
        report.with_helps(&self.hints);
        let cache =
            ariadne::sources(places.iter().map(|(source, ..)| (source.name.clone(), one_break_a_line(&source.text))));
        let mut bytes = Vec::new();
        match report.finish().write(cache, &mut bytes) {
            Ok(()) => String::from_utf8_lossy(&bytes).lines().flat_map(|line| [line.trim_end(), "\n"]).collect(),
            Err(_) => self.render_plain(sources, title),
        }
    }

    fn render_plain(&self, sources: &Sources, title: &str) -> String {
        let mut text = format!("{}{}: {}\n", title[..1].to_uppercase(), &title[1..], self.message);
        for (span, remark) in &self.labels {
            if let Some(position) = sources.position(*span) {
                let _ = writeln!(text, "  {position}: {remark}");
            }
        }
        for hint in &self.hints {
            let _ = writeln!(text, "  Help: {hint}");
        }
        text
    }
}

/// ariadne colours a custom kind whatever the configuration says.
fn plain_kind(severity: Severity) -> ReportKind<'static> {
    match severity {
        Severity::Error => ReportKind::Error,
        Severity::Warning => ReportKind::Warning,
        Severity::Note => ReportKind::Advice,
    }
}

/// ariadne also starts a line after a form feed and the like, which editors do not, and it may quote the lines
/// between two labels. The offsets stay as they are.
fn one_break_a_line(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match !matches!(character, '\n' | '\r') && is_disturbing(character) {
            true => shown.extend(std::iter::repeat_n(' ', character.len_utf8())),
            false => shown.push(character),
        }
    }
    shown
}

/// The span as whole characters, cut at the end of its first line, and moved back from the end of the text.
fn underlined(text: &str, span: Span) -> std::ops::Range<usize> {
    let last = text.floor_char_boundary(text.trim_end().len().saturating_sub(1));
    let start = text.floor_char_boundary(span.start as usize).min(last);
    let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
    start..text.ceil_char_boundary((span.end as usize).min(line_end).max(start + 1))
}

/// Whether the line is short, and holds nothing that would disturb a terminal.
fn quotable(text: &str, range: &std::ops::Range<usize>) -> bool {
    let start = text[..range.start].rfind(['\r', '\n']).map_or(0, |index| index + 1);
    let line = text[start..].split(['\r', '\n']).next().unwrap_or("");
    !line.is_empty() && line.len() <= LONGEST_LINE && !line.contains(is_disturbing)
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The distance takes time in the square of the length.
    const LONGEST_NAME: usize = 100;
    if name.chars().count() > LONGEST_NAME {
        return None;
    }
    let (allowed, lower) = ((name.chars().count() / 3).clamp(1, 3), name.to_lowercase());
    let distance = |candidate: &str| strsim::osa_distance(&lower, &candidate.to_lowercase());
    let plausible = candidates.into_iter().filter(|other| *other != name && other.len().abs_diff(name.len()) <= 6);
    let (distance, best) = plausible.map(|candidate| (distance(candidate), candidate)).min()?;
    (distance <= allowed && distance < name.chars().count()).then_some(best)
}
