//! The checker refuses no program that is well sorted, and what such a program computes fits its annotations.
//!
//! Each program declares random sorts, and has procedures whose every expression is made for the sort that is wanted.

use crate::differential::seeds;
use crate::random::Generator;
use crate::scratch::Scratch;
use crate::support::assert_none;
use std::fmt::{self, Display};

#[derive(Clone, PartialEq)]
enum Sort {
    Int,
    Text,
    Bool,
    List(Box<Sort>),
    Option(Box<Sort>),
    Tree(Box<Sort>),
    Pair(Box<[Sort; 2]>),
    Declared(usize),
}

impl Display for Sort {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Sort::Int => write!(out, "Int"),
            Sort::Text => write!(out, "String"),
            Sort::Bool => write!(out, "Bool"),
            Sort::List(element) => write!(out, "List[{element}]"),
            Sort::Option(element) => write!(out, "Option[{element}]"),
            Sort::Tree(element) => write!(out, "Tree[{element}]"),
            Sort::Pair(parts) => write!(out, "({}, {})", parts[0], parts[1]),
            Sort::Declared(index) => write!(out, "Sort{index}"),
        }
    }
}

/// One way to be a term of a sort: a text with `@` for each part, and the sorts of those. It is a pattern too.
type Shape = (String, Vec<Sort>);

fn filled(template: &str, mut parts: impl Iterator<Item = String>) -> String {
    template
        .split('@')
        .fold(None, |text, piece| {
            Some(text.map_or(String::new(), |text: String| text + &parts.next().unwrap()) + piece)
        })
        .unwrap()
}

const PREAMBLE: &str = "sort Tree[T] = leaf | node(Tree[T], T);
first := proc(xs: List[T], otherwise: T): T (case xs of ([?x, .._] = x, [] = otherwise));
";

struct Program {
    random: Generator,
    text: String,
    /// The first shape of each has only earlier sorts, so that its terms can end.
    declared: Vec<Vec<Shape>>,
    /// Each with the sorts of its parameter and its result.
    functions: Vec<(String, Sort, Sort)>,
    locals: Vec<(String, Sort)>,
}

impl Program {
    fn sort(&mut self, declared: usize, depth: usize) -> Sort {
        let inner = |this: &mut Self| this.sort(declared, depth - 1);
        match self.random.below(if depth == 0 { 6 } else { 10 }) {
            0..3 if declared > 0 => Sort::Declared(self.random.below(declared)),
            0..6 => self.random.pick(&[Sort::Int, Sort::Text, Sort::Bool]),
            6 => Sort::List(inner(self).into()),
            7 => Sort::Option(inner(self).into()),
            8 => Sort::Tree(inner(self).into()),
            _ => Sort::Pair([inner(self), inner(self)].into()),
        }
    }

    /// A record, or alternatives. There are so few names that several sorts share a constructor.
    fn declare(&mut self) {
        let index = self.declared.len();
        let written = |(template, parts): &Shape| filled(template, parts.iter().map(Sort::to_string));
        let mut shapes =
            vec![(format!("Sort{index}{{left: @, right: @}}"), vec![self.sort(index, 1), self.sort(index, 1)])];
        let mut alternatives = vec![written(&shapes[0]).replacen(&format!("Sort{index}"), "", 1)];
        if !self.random.one_in(3) {
            let shape = |place: usize| {
                let template = self.random.pick(&["p", "q", "f(@)", "g(@)", "f(@, @)", "h(@, @, @)"]);
                (template.to_owned(), template.matches('@').map(|_| self.sort(index + place.min(1), 1)).collect())
            };
            shapes = (0..3).map(shape).collect();
            alternatives = shapes.iter().map(written).collect();
            if self.random.one_in(2) {
                let subsort = self.sort(index, 0);
                shapes.extend(self.shapes(&subsort));
                alternatives.push(subsort.to_string());
            }
        }
        self.text += &format!("sort Sort{index} = {};\n", alternatives.join(" | "));
        self.declared.push(shapes);
    }

    fn shapes(&self, sort: &Sort) -> Vec<Shape> {
        let shape = |template: &str, parts: &[&Sort]| (template.to_owned(), parts.iter().copied().cloned().collect());
        match sort {
            Sort::Int => vec![shape("0", &[]), shape("7", &[])],
            Sort::Text => vec![shape("\"text\"", &[])],
            Sort::Bool => vec![shape("true", &[]), shape("false", &[])],
            Sort::List(element) => {
                vec![shape("[]", &[]), shape("[@]", &[element]), shape("[@, ..@]", &[element, sort])]
            }
            Sort::Option(element) => vec![shape("none", &[]), shape("some(@)", &[element])],
            Sort::Tree(element) => vec![shape("leaf", &[]), shape("node(@, @)", &[sort, element])],
            Sort::Pair(parts) => vec![shape("(@, @)", &[&parts[0], &parts[1]])],
            Sort::Declared(index) => self.declared[*index].clone(),
        }
    }

    fn bind(&mut self, sort: &Sort) -> String {
        let name = self.random.fresh_name();
        self.locals.push((name.clone(), sort.clone()));
        name
    }

    /// Whether a constructor has the sort in several ways, so that its arguments may be of other sorts than one says.
    fn is_ambiguous(&self, sort: &Sort, (template, _): &Shape) -> bool {
        let is_alike = |other: &&Shape| other.0 == *template || other.0.contains('{') && template.contains('{');
        self.shapes(sort).iter().filter(is_alike).count() > 1
    }

    fn pattern(&mut self, sort: &Sort, depth: usize) -> String {
        let shape = self.random.pick(&self.shapes(sort));
        if depth == 0 || self.is_ambiguous(sort, &shape) {
            return format!("?{}", self.bind(sort));
        }
        let inner = self.random.below(depth);
        filled(&shape.0, shape.1.iter().map(|part| self.pattern(part, inner)))
    }

    fn expression(&mut self, sort: &Sort, depth: usize) -> String {
        let (outside, inner) = (self.locals.len(), depth.saturating_sub(1));
        let other = if self.random.one_in(3) { sort.clone() } else { self.sort(self.declared.len(), 1) };
        let locals: Vec<String> =
            self.locals.iter().filter(|local| local.1 == *sort).map(|local| local.0.clone()).collect();
        let functions: Vec<_> = self.functions.iter().filter(|function| function.2 == *sort).cloned().collect();
        let text = match (self.random.below(if depth == 0 { 3 } else { 16 }), sort) {
            (0 | 1, _) if !locals.is_empty() => self.random.pick(&locals),
            (3, _) => {
                let parts = [&Sort::Bool, sort, sort].map(|part| self.expression(part, inner));
                filled("(if @ then @ else @)", parts.into_iter())
            }
            (4, _) => {
                let (value, later) = (self.expression(&other, inner), self.expression(&other, inner));
                let (annotation, name) = (self.random.pick(&[String::new(), format!(": {other}")]), self.bind(&other));
                format!("(let {name}{annotation} := {value}; {name} := {later}; {})", self.expression(sort, inner))
            }
            // Only an annotated subject may be any term of its sort.
            (5 | 6, _) => {
                let (value, otherwise) = (self.expression(&other, inner), self.expression(sort, inner));
                let (name, pattern) = (self.bind(&other), self.pattern(&other, 2));
                let form = self.random.pick(&["case @ of (@ = @, _ = @)", "if @ is @ then @ else @"]);
                let parts = [name.clone(), pattern, self.expression(sort, inner), otherwise];
                format!("(let {name}: {other} := {value}; {})", filled(form, parts.into_iter()))
            }
            (7 | 8, _) if !functions.is_empty() => {
                let (name, parameter, _) = self.random.pick(&functions);
                format!("{name}({})", self.expression(&parameter, inner))
            }
            (9, _) => {
                let list = self.expression(&Sort::List(sort.clone().into()), inner);
                format!("first({list}, {})", self.expression(sort, inner))
            }
            (10, _)
                if let Some(index) =
                    self.declared.iter().position(|shapes| shapes[0].0.contains('{') && shapes[0].1[0] == *sort) =>
            {
                format!("{}#left", self.expression(&Sort::Declared(index), inner))
            }
            (11 | 12, Sort::List(element)) => {
                let (list, name) = (self.expression(&Sort::List(other.clone().into()), inner), self.bind(&other));
                let element = self.expression(element, inner);
                self.random.pick(&[
                    format!("[{element} for {name} in {list}]"),
                    format!("list::map({list}, proc({name})({element}))"),
                ])
            }
            (11, Sort::Int) => filled("(@ + @)", [(); 2].map(|()| self.expression(sort, inner)).into_iter()),
            (11, Sort::Text) => format!("\"a \\({})\"", self.expression(&other, inner)),
            (11, Sort::Bool) => filled("(@ == @)", [(); 2].map(|()| self.expression(&other, inner)).into_iter()),
            _ => {
                let shapes = self.shapes(sort);
                let (template, parts) = self.random.pick(&shapes[..if depth == 0 { 1 } else { shapes.len() }]);
                filled(&template, parts.iter().map(|part| self.expression(part, inner)))
            }
        };
        self.locals.truncate(outside);
        text
    }

    /// A function in one of the ways to write one, and a call of it.
    fn define(&mut self) {
        let [parameter, result] = [(); 2].map(|()| self.sort(self.declared.len(), 1));
        let (name, argument, local) = (self.random.fresh_name(), self.expression(&parameter, 2), self.bind(&parameter));
        let body = self.expression(&result, 4);
        self.text += &match self.random.below(3) {
            0 => format!("{name} := proc({local}: {parameter}): {result} ({body});\n"),
            1 => format!("{name} := proc({local}: {parameter})({body});\n"),
            _ => format!("{name}: ({parameter}) -> {result} := rs({local})({local} = {body});\n"),
        };
        self.text += &format!("{name}_value: {result} := {name}({argument});\n");
        self.locals.clear();
        self.functions.push((name, parameter, result));
    }
}

#[test]
fn no_well_sorted_program_is_refused() {
    let scratch = Scratch::new(&[]);
    assert_none(seeds().filter_map(|seed| {
        let (declared, functions, locals) = Default::default();
        let mut program = Program { random: Generator::new(seed), text: PREAMBLE.into(), declared, functions, locals };
        (0..4).for_each(|_| program.declare());
        (0..20).for_each(|_| program.define());
        scratch.write("main.apl", &program.text);
        let run = scratch.run(&["--check-sorts", "main.apl"]);
        (run.code != Some(0)).then(|| format!("// seed {seed}\n{}{}", program.text, run.errors))
    }));
}
