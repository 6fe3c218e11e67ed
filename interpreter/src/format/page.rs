//! Words as lines of text, with the signs of rules and the comments beside code in columns.

use super::WIDTH;
use super::words::{Gap, Role, Word};
use unicode_width::UnicodeWidthStr;

/// Lining up does not help if it takes more spaces than this for the average line.
const RULE_GAP: usize = 14;
const COMMENT_GAP: usize = 30;

#[derive(Default)]
struct Line {
    text: String,
    /// Where the sign of the rule that starts this line stands in it, and the bracket around that rule.
    sign: Option<(usize, Option<usize>)>,
    /// Where the comment after its code starts.
    comment: Option<usize>,
}

pub fn write(words: &[Word]) -> String {
    let mut lines = lines(words);
    for table in tables(&lines, 2, |line| line.sign.map(|sign| sign.1)) {
        align(&mut lines, &table, RULE_GAP, |line| line.sign.map(|sign| sign.0));
    }
    for table in tables(&lines, 0, |line| line.comment.map(|_| None)) {
        align(&mut lines, &table, COMMENT_GAP, |line| line.comment);
    }
    let text: String = lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
    let text = text.trim_matches('\n');
    if text.is_empty() { String::new() } else { format!("{text}\n") }
}

fn lines(words: &[Word]) -> Vec<Line> {
    let (mut lines, mut line, mut first) = (Vec::new(), Line::default(), 0);
    let mut advance = |line: &mut Line, gap: Gap, indent: usize| {
        if gap >= Gap::Line {
            lines.push(std::mem::take(line));
            lines.extend((gap == Gap::BlankLine).then(Line::default));
        }
        let spaces = if line.text.is_empty() { indent } else { usize::from(gap == Gap::Space) };
        line.text.extend(std::iter::repeat_n(' ', spaces));
    };
    for (index, word) in words.iter().enumerate() {
        for (place, comment) in word.comments.iter().enumerate() {
            if place == 0 && word.starts_line() && comment.gap < Gap::Line && !line.text.is_empty() {
                line.comment = Some(line.text.len());
                line.text.push(' ');
            }
            advance(&mut line, comment.gap.max(Gap::Space), word.comment_indent);
            line.text += comment.text;
        }
        advance(&mut line, word.gap, word.indent);
        first = if word.starts_line() { index } else { first };
        let starts_rule =
            || words[first].parent == word.parent && matches!(words[first - 1].role, Role::Open(_) | Role::Separator);
        match word.role {
            Role::RuleSign if line.sign.is_none() && starts_rule() => line.sign = Some((line.text.len(), word.parent)),
            Role::RuleSign if line.sign.is_some_and(|sign| sign.1 == word.parent) => line.sign = None,
            _ if !word.starts_line() => line.text.extend(std::iter::repeat_n(' ', word.padding)),
            _ => {}
        }
        line.text += word.text;
    }
    lines
}

/// The runs of lines that have the same owner, with no blank line and at most `reach` others between two of them.
fn tables(lines: &[Line], reach: usize, owner: fn(&Line) -> Option<Option<usize>>) -> Vec<Vec<usize>> {
    let mut tables: Vec<Vec<usize>> = Vec::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| owner(line).is_some() && !line.text.contains('\n'))
    {
        let goes_on = |last: usize| {
            index - last <= reach + 1
                && owner(&lines[last]) == owner(line)
                && lines[last..index].iter().all(|line| !line.text.is_empty())
        };
        match tables.iter_mut().rev().take(reach + 1).find(|table| goes_on(table[table.len() - 1])) {
            Some(table) => table.push(index),
            None => tables.push(vec![index]),
        }
    }
    tables
}

/// Moves a place in most of these lines to one column. Those that are too long for it stay as they are.
fn align(lines: &mut [Line], table: &[usize], widest_gap: usize, place: fn(&Line) -> Option<usize>) {
    let row = |&index: &usize| {
        let (line, at) = (&lines[index], place(&lines[index])?);
        let end = line.comment.filter(|&comment| comment > at).unwrap_or(line.text.len());
        Some((index, at, line.text[..at].width(), line.text[at..end].width()))
    };
    let rows: Vec<_> = table.iter().filter_map(row).collect();
    let fitting =
        |column: usize| rows.iter().filter(move |&&(_, _, left, right)| left <= column && column + right <= WIDTH);
    let helps = |&column: &usize| {
        let (count, spaces) = (fitting(column).count(), fitting(column).map(|row| column - row.2).sum::<usize>());
        2 * count > rows.len() && spaces <= count * widest_gap
    };
    let Some(column) = (0..WIDTH).rev().filter(helps).max_by_key(|&column| fitting(column).count()) else { return };
    for &(index, at, left, _) in fitting(column) {
        lines[index].text.insert_str(at, &" ".repeat(column - left));
        lines[index].comment = lines[index].comment.map(|comment| comment + column - left);
    }
}
