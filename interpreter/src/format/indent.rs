//! How far each line is indented. That depends only on the lines above it, so long lines are broken on the way.

use super::WIDTH;
use super::breaks::shorten;
use super::words::{Role, Word, next_sibling};
use crate::syntax::lexer::Token;

const STEP: usize = 2;

/// The keyword that starts a construct whose `then`, `else` or the like may be still to come.
struct Head<'a> {
    /// The keyword that comes next.
    awaits: &'a str,
    /// The indentation of its line.
    line: usize,
    /// Whether its other keywords stand right below it, and not a step further in.
    leads: bool,
}

/// The inside of a bracket, or of the file.
#[derive(Default)]
struct Level<'a> {
    /// Where an element or a statement starts.
    items: usize,
    /// The indentation of the line that the closing bracket is in line with.
    outer: usize,
    /// That of the last line which started at this level or outside it.
    line: usize,
    /// Where a line goes on that an operator or a keyword has cut off.
    hang: usize,
    /// The column after `pre`, `process` or `post`.
    clause: Option<usize>,
    heads: Vec<Head<'a>>,
}

/// Indents each line, and says whether it has broken any.
pub fn indent(words: &mut [Word]) -> bool {
    let (mut level, mut around, mut has_broken) = (Level::default(), Vec::new(), false);
    for index in 0..words.len() {
        let inner = level.items;
        let closed =
            (words[index].role == Role::Close).then(|| std::mem::replace(&mut level, around.pop().unwrap_or_default()));
        let head = level.head_of(&words[index]);
        if words[index].starts_line() {
            let indent = match (&closed, &head) {
                (Some(closed), _) => closed.outer,
                (_, Some(head)) => head.line + if head.leads { 0 } else { STEP },
                _ => level.indent(words, index),
            };
            level.line = indent.min(WIDTH / 2);
            words[index].indent = level.line;
            words[index].comment_indent = if closed.is_some() { inner.min(WIDTH / 2) } else { level.line };
            has_broken |= shorten(words, index);
        }
        level.pass(words, index, head);
        if let Role::Open(_) = words[index].role {
            let (items, line) = (level.line + STEP, level.line);
            around.push(std::mem::replace(&mut level, Level { items, outer: line, line, ..Level::default() }));
        }
    }
    has_broken
}

fn starts_item(words: &[Word], index: usize) -> bool {
    words[..index].last().is_none_or(|previous| match previous.role {
        _ if words[index].role == Role::Close => false,
        Role::Open(_) | Role::Separator => true,
        // A test, or a block of `.bp`, needs no `;` after it.
        Role::Close => {
            previous.depth == 0 && matches!(words[index].token, Token::Name | Token::End) && words[index].text != "by"
        }
        _ => false,
    })
}

/// Whether the first alternative of a sort stands above others that start with `|`.
fn starts_alternatives(words: &[Word], index: usize) -> bool {
    let siblings =
        std::iter::successors(Some(index), |&at| Some(next_sibling(words, at)).filter(|&at| at < words.len()));
    let follows_sign = words[index].depth == 0 && words[index - 1].text == "=" && words[index].text != "|";
    let mut rest = siblings.map(|at| &words[at]).take_while(|word| word.role != Role::Separator);
    follows_sign && rest.any(|word| word.starts_line() && word.text == "|")
}

impl<'a> Level<'a> {
    /// Takes the construct that this word goes on with, if it does.
    fn head_of(&mut self, word: &Word) -> Option<Head<'a>> {
        let goes_on = word.is_keyword(&["then", "else", "do", "of", "catch"]);
        std::iter::from_fn(|| self.heads.pop_if(|_| goes_on)).find(|head| head.awaits == word.text)
    }

    fn indent(&self, words: &[Word], index: usize) -> usize {
        let is_clause = || words[index].is_keyword(&["for", "if"]) && words[index - 1].ends_operand();
        match () {
            _ if words[index].token == Token::End => 0,
            _ if starts_item(words, index) || is_clause() => self.items,
            _ if starts_alternatives(words, index) => self.hang + STEP,
            _ => self.hang,
        }
    }

    /// Notes what a word means for the lines below it.
    fn pass(&mut self, words: &[Word<'a>], index: usize, head: Option<Head<'a>>) {
        let (word, ends_line) = (&words[index], words.get(index + 1).is_some_and(Word::starts_line));
        if starts_item(words, index) {
            self.heads.clear();
            self.hang = self.line + STEP;
        }
        if let Some(head) = head {
            let opens = || matches!(words[index + 1].role, Role::Open(_)) && words[index + 2].starts_line();
            let leads = head.leads || word.starts_line() || ends_line || opens();
            self.line = if word.starts_line() { self.line } else { head.line };
            self.hang = self.line + STEP;
            let awaits = if word.text == "then" { "else" } else { "" };
            self.heads.push(Head { awaits, line: self.line, leads });
        }
        let awaits = match (word.role, word.text) {
            (Role::Keyword, "if") => "then",
            (Role::Keyword, "for" | "while") => "do",
            (Role::Keyword, "case") => "of",
            (Role::Keyword, "try") => "catch",
            (Role::Clause, _) => {
                self.clause = Some(self.line + word.text.len() + 1 + words[index + 1].padding);
                ""
            }
            _ => "",
        };
        if !awaits.is_empty() {
            let follows_else = words[..index].last().is_some_and(|previous| previous.is_keyword(&["else"]));
            let leads = word.starts_line() || follows_else && self.heads.last().is_some_and(|head| head.leads);
            self.heads.push(Head { awaits, line: self.line, leads });
            // A condition stands further in than what it governs.
            self.hang = self.line + if awaits == "catch" { STEP } else { 2 * STEP };
        }
        match self.clause {
            Some(column) if word.role == Role::Clause || word.text == "," => (self.line, self.hang) = (column, column),
            _ if word.token == Token::Becomes || word.role == Role::RuleSign => self.hang = self.line + STEP,
            _ => {}
        }
    }
}
