//! The operations that build functions.
//!
//! Each recurses once for each level, so the depth is bounded by twice `MAX_VARIABLES`. Each may be abandoned with a
//! [`Pause`]; it then leaves its finished parts with the manager, so that sifting can see what was being built.

use rustc_hash::FxHashMap;

use super::cache::{Key, Operator};
use super::manager::{Manager, Pause};
use super::nodes::Edge;

type Outcome = Result<Edge, Pause>;

/// What replaces the variable at each level that changes.
struct Substitution {
    number: u32,
    /// No level from this one down changes.
    depth: u32,
    by_level: FxHashMap<u32, Edge>,
}

impl Manager {
    /// Runs `operation`, which does not need `finished`, but whose caller does.
    #[inline(always)]
    fn holding(&mut self, finished: Edge, operation: impl FnOnce(&mut Manager) -> Outcome) -> Outcome {
        operation(self).inspect_err(|_| self.unfinished.push(finished))
    }

    /// The top level of two functions, with the pairs of their low and high cofactors.
    #[inline(always)]
    fn split(&self, f: Edge, g: Edge) -> (u32, (Edge, Edge), (Edge, Edge)) {
        let (f_level, f_low, f_high) = self.nodes.open(f);
        let (g_level, g_low, g_high) = self.nodes.open(g);
        let (f_low, f_high) = if f_level <= g_level { (f_low, f_high) } else { (f, f) };
        let (g_low, g_high) = if g_level <= f_level { (g_low, g_high) } else { (g, g) };
        (f_level.min(g_level), (f_low, g_low), (f_high, g_high))
    }

    #[inline(always)]
    fn remember(&mut self, key: Key, result: Edge) -> Outcome {
        self.cache.put(key, result);
        Ok(result)
    }

    #[inline(always)]
    pub fn and(&mut self, f: Edge, g: Edge) -> Outcome {
        let (f, g) = (f.min(g), f.max(g));
        if f == Edge::TRUE || f == g {
            Ok(g)
        } else if f == Edge::FALSE || f == !g {
            Ok(Edge::FALSE)
        } else {
            self.and_of_nodes(f, g)
        }
    }

    fn and_of_nodes(&mut self, f: Edge, g: Edge) -> Outcome {
        let key = Key::binary(Operator::And, f, g);
        let (level, low, high) = self.split(f, g);
        if let Some(known) = self.cache.get(key) {
            return Ok(known);
        }
        self.count_miss()?;
        let low = self.and(low.0, low.1)?;
        let high = self.holding(low, |this| this.and(high.0, high.1))?;
        let result = self.nodes.make(level, low, high);
        self.remember(key, result)
    }

    #[inline(always)]
    pub fn or(&mut self, f: Edge, g: Edge) -> Outcome {
        Ok(!self.and(!f, !g)?)
    }

    /// The conjunction of many functions. Going from the bottom up makes a cube in linear time.
    pub fn all(&mut self, functions: &[Edge]) -> Outcome {
        let mut functions = functions.to_vec();
        functions.sort_by_key(|&f| self.nodes.level(f));
        functions.iter().rev().try_fold(Edge::TRUE, |rest, &f| self.holding(rest, |this| this.and(f, rest)))
    }

    pub fn xor(&mut self, f: Edge, g: Edge) -> Outcome {
        let negated = f.is_negated() != g.is_negated();
        let (f, g) = (f.min(g).regular(), f.max(g).regular());
        if f == g {
            return Ok(Edge::FALSE.negated_if(negated));
        }
        if f == Edge::TRUE {
            return Ok((!g).negated_if(negated));
        }
        let key = Key::binary(Operator::Xor, f, g);
        if let Some(known) = self.cache.get(key) {
            return Ok(known.negated_if(negated));
        }
        self.count_miss()?;
        let (level, low, high) = self.split(f, g);
        let low = self.xor(low.0, low.1)?;
        let high = self.holding(low, |this| this.xor(high.0, high.1))?;
        let result = self.nodes.make(level, low, high);
        Ok(self.remember(key, result)?.negated_if(negated))
    }

    pub fn ite(&mut self, f: Edge, g: Edge, h: Edge) -> Outcome {
        let (f, g, h) = if f.is_negated() { (!f, h, g) } else { (f, g, h) };
        if f == Edge::TRUE || g == h {
            return Ok(g);
        }
        if g == Edge::TRUE || g == f {
            return self.or(f, h);
        }
        if g == Edge::FALSE || g == !f {
            return self.and(!f, h);
        }
        if h == Edge::FALSE || h == f {
            return self.and(f, g);
        }
        if h == Edge::TRUE || h == !f {
            return self.or(!f, g);
        }
        let negated = g.is_negated();
        let (g, h) = (g.regular(), h.negated_if(negated));
        let key = Key::ite(f, g, h);
        if let Some(known) = self.cache.get(key) {
            return Ok(known.negated_if(negated));
        }
        self.count_miss()?;
        let level = self.nodes.level(f).min(self.nodes.level(g)).min(self.nodes.level(h));
        let [f, g, h] = [f, g, h].map(|operand| self.nodes.cofactors(operand, level));
        let low = self.ite(f.0, g.0, h.0)?;
        let high = self.holding(low, |this| this.ite(f.1, g.1, h.1))?;
        let result = self.nodes.make(level, low, high);
        Ok(self.remember(key, result)?.negated_if(negated))
    }

    /// `TRUE` if `f` and `g` have a common solution, and otherwise `FALSE`.
    pub fn intersects(&mut self, f: Edge, g: Edge) -> Outcome {
        let (f, g) = (f.min(g), f.max(g));
        if f == Edge::FALSE || g == Edge::FALSE || f == !g {
            return Ok(Edge::FALSE);
        }
        if f == Edge::TRUE || f == g {
            return Ok(Edge::TRUE);
        }
        let key = Key::binary(Operator::Intersects, f, g);
        if let Some(known) = self.cache.get(key) {
            return Ok(known);
        }
        self.count_miss()?;
        let (_, low, high) = self.split(f, g);
        let found = self.intersects(low.0, low.1)?;
        let result = if found == Edge::TRUE { found } else { self.intersects(high.0, high.1)? };
        self.remember(key, result)
    }

    /// The conjunction of `f` and `g`, with the variables of `cube` existentially quantified.
    #[inline(always)]
    pub fn and_exists(&mut self, f: Edge, g: Edge, cube: Edge) -> Outcome {
        let (f, g) = (f.max(g), f.min(g));
        if f.is_constant() {
            Ok(f)
        } else if g == Edge::FALSE || f == !g {
            Ok(Edge::FALSE)
        } else {
            self.and_exists_of_nodes(f, if f == g { Edge::TRUE } else { g }, cube)
        }
    }

    fn and_exists_of_nodes(&mut self, f: Edge, g: Edge, mut cube: Edge) -> Outcome {
        let (level, low, high) = self.split(f, g);
        let mut quantifier = self.nodes.arena[cube.index()];
        while quantifier.level < level {
            cube = quantifier.high;
            quantifier = self.nodes.arena[cube.index()];
        }
        if cube == Edge::TRUE {
            return self.and(f, g);
        }
        let key = Key::and_exists(f, g, cube);
        if let Some(known) = self.cache.get(key) {
            return Ok(known);
        }
        self.count_miss()?;
        let result = if quantifier.level == level {
            let first = self.and_exists(low.0, low.1, quantifier.high)?;
            if first == Edge::TRUE || first == high.0 || first == high.1 {
                // `first` is free of the quantified variables, and the other half is no more than either operand.
                first
            } else {
                let second = self.holding(first, |this| this.and_exists(high.0, high.1, quantifier.high))?;
                self.holding(first, |this| this.holding(second, |this| this.or(first, second)))?
            }
        } else {
            let low = self.and_exists(low.0, low.1, cube)?;
            let high = self.holding(low, |this| this.and_exists(high.0, high.1, cube))?;
            self.nodes.make(level, low, high)
        };
        self.remember(key, result)
    }

    /// Coudert and Madre's "restrict": a function that agrees with `f` on `care` and has no variable that `f` lacks.
    pub fn simplify(&mut self, f: Edge, care: Edge) -> Outcome {
        if f.is_constant() || care.is_constant() {
            return Ok(f);
        }
        if f.regular() == care.regular() {
            return Ok(Edge::TRUE.negated_if(f != care));
        }
        let negated = f.is_negated();
        let f = f.regular();
        let key = Key::binary(Operator::Simplify, f, care);
        if let Some(known) = self.cache.get(key) {
            return Ok(known.negated_if(negated));
        }
        self.count_miss()?;
        let (level, low, high) = self.split(f, care);
        let result = if level < self.nodes.level(f) {
            let either = self.or(low.1, high.1)?;
            self.simplify(f, either)?
        } else if low.1 == Edge::FALSE {
            self.simplify(high.0, high.1)?
        } else if high.1 == Edge::FALSE {
            self.simplify(low.0, low.1)?
        } else {
            let low = self.simplify(low.0, low.1)?;
            let high = self.holding(low, |this| this.simplify(high.0, high.1))?;
            self.nodes.make(level, low, high)
        };
        Ok(self.remember(key, result)?.negated_if(negated))
    }

    /// `f` with each variable of `pairs` replaced by the function beside it.
    pub fn substitute(&mut self, f: Edge, pairs: &[(Edge, Edge)]) -> Outcome {
        let by_level: FxHashMap<u32, Edge> =
            pairs.iter().map(|&(variable, replacement)| (self.nodes.level(variable), replacement)).collect();
        let depth = by_level.keys().max().map_or(0, |level| level + 1);
        let fresh = self.substitutions.len() as u32;
        let number = *self.substitutions.entry(pairs.to_vec()).or_insert(fresh);
        self.apply_substitution(f, &Substitution { number, depth, by_level })
    }

    fn apply_substitution(&mut self, f: Edge, substitution: &Substitution) -> Outcome {
        let (level, low, high) = self.nodes.open(f.regular());
        if level >= substitution.depth {
            return Ok(f);
        }
        let key = Key::substitute(f.regular(), substitution.number);
        if let Some(known) = self.cache.get(key) {
            return Ok(known.negated_if(f.is_negated()));
        }
        self.count_miss()?;
        let replacement = substitution.by_level.get(&level).copied().unwrap_or_else(|| self.variable_at(level));
        let result = if replacement.is_constant() {
            self.apply_substitution(if replacement == Edge::TRUE { high } else { low }, substitution)?
        } else {
            let low = self.apply_substitution(low, substitution)?;
            let high = self.holding(low, |this| this.apply_substitution(high, substitution))?;
            let new_level = self.nodes.level(replacement);
            if self.is_variable(replacement) && new_level < self.nodes.level(low).min(self.nodes.level(high)) {
                self.nodes.make(new_level, low, high)
            } else {
                self.holding(low, |this| this.holding(high, |this| this.ite(replacement, high, low)))?
            }
        };
        Ok(self.remember(key, result)?.negated_if(f.is_negated()))
    }
}
