//! `aplan doc`, and the prompt's `:help`: documentation from the `///` comments of a file, which is not run.

use crate::compile::library::{BUILT_IN, standard_names};
use crate::syntax::{Diagnostic, Item, Kind, NodeId, Severity, Sources, Span, Tree, parse_file, read_text};
use crate::term::{Store, sym};
use crate::{Engine, Error};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::path::{Path, PathBuf};

pub fn command() -> Command {
    let topic = Arg::new("topic").value_name("TOPIC").value_parser(value_parser!(PathBuf));
    let topic = topic.help("A module, a name such as list::map, or a FILE.apl");
    let all = Arg::new("all").long("all").action(ArgAction::SetTrue).conflicts_with("topic");
    Command::new("doc")
        .about("Prints documentation as Markdown; with no topic, lists the standard modules")
        .args([topic, all.help("Prints the reference of the whole library")])
}

pub fn run(engine: &mut Engine, matches: &ArgMatches) -> Result<u8, Error> {
    let text = match matches.get_one::<PathBuf>("topic") {
        Some(path) if path.extension().is_some_and(|extension| extension == "apl") => file_page(engine, path)?,
        Some(topic) => library_topic(engine, &topic.to_string_lossy())?,
        None if matches.get_flag("all") => reference(engine)?,
        None => index(&engine.machine.program.search_path, |module| format!("`{module}`")),
    };
    engine.write(&text).map(|()| 0)
}

/// A top-level statement `name := value`, or a sort.
#[derive(Clone)]
pub struct Definition {
    pub name: String,
    exported: bool,
    /// The `///` lines above it, without their marks.
    pub comment: String,
    /// A sort's declaration, a name with its annotation or its parameters, or else the first line.
    heading: String,
    is_signature: bool,
}

impl Definition {
    /// The signature, and then the comment.
    pub fn help(&self) -> String {
        let shown = self.heading.lines().filter(|_| self.is_signature || self.comment.is_empty());
        let code: String = shown.flat_map(|line| [if line.is_empty() { "" } else { "    " }, line, "\n"]).collect();
        if code.is_empty() || self.comment.is_empty() { code + &self.comment } else { code + "\n" + &self.comment }
    }
}

fn without_mark<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    let rest = line.trim_start_matches('\u{feff}').trim().strip_prefix(mark)?;
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}

/// A text with a syntax error has none.
pub fn definitions(store: &mut Store, text: &str) -> Vec<Definition> {
    let Ok(file) = parse_file(store, text, Sources::default().add("", "", false)) else { return Vec::new() };
    let (tree, mut previous_end) = (&file.tree, 0);
    let written = |span: Span| &text[span.start as usize..span.end as usize];
    let definition = |item: &Item| {
        let (span, target, exported, signature) = match *item {
            Item::Sort(ref sort) => (sort.span, sort.name, sort.exported, Some(written(sort.span).to_owned())),
            Item::Statement { node, exported } => {
                let Kind::Form(sym::ASSIGN | sym::LET, parts @ [target, _, ..]) = tree.kind(node) else { return None };
                (tree.span(node), *target, exported, signature(tree, parts, |node| written(tree.span(node))))
            }
            _ => return None,
        };
        // Its last line is the one on which the statement starts.
        let above = written(Span { start: std::mem::replace(&mut previous_end, span.end), end: span.start, ..span });
        let lines: Vec<&str> = above.rsplit('\n').skip(1).map_while(|line| without_mark(line, "///")).collect();
        let first_line = written(span).lines().next()?.chars().take(120);
        Some(Definition {
            name: store.name(tree.as_name(target)?).to_owned(),
            exported,
            comment: lines.into_iter().rev().flat_map(|line| [line, "\n"]).collect(),
            is_signature: signature.is_some(),
            heading: signature.unwrap_or_else(|| first_line.collect()),
        })
    };
    file.items.iter().filter_map(definition).collect()
}

/// What the parts of a definition say of its sort, if they say anything.
fn signature<'a>(tree: &Tree, parts: &[NodeId], written: impl Fn(NodeId) -> &'a str) -> Option<String> {
    let annotation = |sort: &[NodeId]| sort.first().map_or(String::new(), |&sort| format!(": {}", written(sort)));
    let rest = match (&parts[2..], tree.kind(parts[1])) {
        ([], Kind::Form(sym::PROC, [parameters, _, _, result @ ..])) => {
            let is_sorted = |&parameter: &NodeId| tree.unsorted(parameter).1.is_some();
            let has_sorts = !result.is_empty() || tree.children(*parameters).iter().any(is_sorted);
            has_sorts.then(|| written(*parameters).to_owned() + &annotation(result))?
        }
        ([], _) => return None,
        (sort, _) => annotation(sort),
    };
    Some(written(parts[0]).to_owned() + &rest)
}

pub fn exports(store: &mut Store, text: &str) -> Vec<Definition> {
    definitions(store, text).into_iter().filter(|definition| definition.exported).collect()
}

pub fn find(store: &mut Store, text: &str, name: &str) -> Option<Definition> {
    definitions(store, text).into_iter().find(|definition| definition.name == name)
}

/// The `//` comment that opens a file.
fn header(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map_while(|line| without_mark(line, "//").filter(|_| without_mark(line, "///").is_none()))
}

/// The text of the standard module that a program would get.
pub fn module_text(search_path: &[PathBuf], module: &str) -> Option<String> {
    let file = format!("{module}.apl");
    match search_path.iter().map(|directory| directory.join(&file)).find(|path| path.is_file()) {
        Some(path) => read_text(&path).ok(),
        None => BUILT_IN.iter().find(|(path, _)| *path == file).map(|(_, text)| (*text).to_owned()),
    }
}

fn index(search_path: &[PathBuf], mention: fn(&str) -> String) -> String {
    let entry = |module: &str| {
        let text = module_text(search_path, module).unwrap_or_default();
        let opening = header(&text).take_while(|line| !line.is_empty()).collect::<Vec<&str>>().join(" ");
        format!("- {}: {}\n", mention(module), opening.split_inclusive(". ").next().unwrap_or("").trim_end())
    };
    standard_names().map(entry).collect()
}

/// What docs/reference.md holds.
fn reference(engine: &mut Engine) -> Result<String, Error> {
    let search_path = engine.machine.program.search_path.clone();
    let opening = "# Library reference\n\n`aplan doc --all` makes this page from the `///` comments of the library.\n";
    let mut parts = vec![opening.to_owned(), index(&search_path, |module| format!("[{module}](#{module})"))];
    for module in standard_names() {
        let text = module_text(&search_path, module).unwrap_or_default();
        parts.push(section(engine, module, &text, "##", &format!("{module}::"))?);
    }
    Ok(parts.join("\n"))
}

fn page(engine: &mut Engine, title: &str, text: &str) -> Result<String, Error> {
    section(engine, title, text, "#", "")
}

/// A file under a heading that starts with `mark`. Each export has one a level down, with `prefix` before its name.
fn section(engine: &mut Engine, title: &str, text: &str, mark: &str, prefix: &str) -> Result<String, Error> {
    let machine = &mut *engine.machine;
    let source = machine.program.sources.add(title, text, false);
    if let Err(error) = parse_file(&mut machine.store, text, source) {
        return Err(engine.rejection(&error));
    }
    let introduction: String = header(text).flat_map(|line| [line, "\n"]).collect();
    let entry = |export: Definition| [format!("{mark}# {prefix}{}\n", export.name), export.help()];
    let sections = exports(&mut machine.store, text).into_iter().flat_map(entry);
    let parts = [format!("{mark} {title}\n"), introduction].into_iter().chain(sections);
    Ok(parts.filter(|part| !part.is_empty()).collect::<Vec<String>>().join("\n"))
}

fn file_page(engine: &mut Engine, path: &Path) -> Result<String, Error> {
    let text = read_text(path).map_err(|error| Error::unreadable(path, &error))?;
    page(engine, &crate::files::shown(path), &text)
}

/// The documentation of a standard module, of `module::name`, or of a name of the prelude.
pub fn library_topic(engine: &mut Engine, topic: &str) -> Result<String, Error> {
    let search_path = engine.machine.program.search_path.clone();
    let module = topic.trim_end_matches("::");
    if let Some(text) = module_text(&search_path, module) {
        return page(engine, module, &text);
    }
    let store = &mut engine.machine.store;
    let mut exports_of = |module: &str| exports(store, &module_text(&search_path, module).unwrap_or_default());
    let (module, name) = topic.split_once("::").unwrap_or(("core", topic));
    let members = exports_of(module);
    if let Some(member) = members.iter().find(|member| member.name == name) {
        return Ok(member.help());
    }
    let mut error = Diagnostic::new(Severity::Error, format!("nothing is called `{topic}`"));
    for other in standard_names().filter(|other| exports_of(other).iter().any(|export| export.name == name)) {
        error = error.hint(format!("there is `{other}::{name}`"));
    }
    if error.hints.is_empty() {
        error = error.suggest(name, members.iter().map(|member| member.name.as_str()).chain(standard_names()));
    }
    Err(engine.rejection(&error))
}
