//! Where a variable of a rule may be a unit, so that its left side matches less than it seems to need.

use super::expr::{Expr, Form, Local, Pattern, Roots, Rule};
use crate::term::modulo::{Operator, Theory, operator_of};
use crate::term::{Term, deeper, sym};

/// Each variable that the condition wants to differ from a unit, with that unit.
pub fn exclusions(theory: &Theory, roots: &Roots, rule: &Rule) -> Vec<(Local, Term)> {
    let (mut conjuncts, mut exclusions) = (Vec::from_iter(&rule.condition), Vec::new());
    while let Some(conjunct) = conjuncts.pop() {
        match (&conjunct.form, &conjunct.parts[..]) {
            (Form::Operator(sym::AND), parts) => conjuncts.extend(parts),
            (Form::Operator(sym::UNEQUAL), [Expr { form: Form::Canonical, parts, .. }, constant])
                if let (Form::Local(local), Some(value)) = (&parts[0].form, constant.as_atom())
                    && theory.iter().any(|operator| operator.unit == Some(value))
                    && !roots.rules.contains_key(&value.bits()) =>
            {
                exclusions.push((*local, value));
            }
            _ => {}
        }
    }
    exclusions
}

/// Whether a left side that applies an operator may match a term that does not, as `a + x` matches `a` if `x` is `0`.
pub fn matches_operands(theory: &Theory, roots: &Roots, rule: &Rule) -> bool {
    let Pattern::Key(key, _) = rule.left else { return false };
    operator_of(theory, key)
        .is_some_and(|operator| may_collapse(theory, &exclusions(theory, roots, rule), operator, &rule.left))
}

fn may_collapse(theory: &Theory, exclusions: &[(Local, Term)], operator: &Operator, sum: &Pattern) -> bool {
    operator.idempotent || operator.unit.is_some() && solid_operands(theory, exclusions, operator, sum) < 2
}

/// How many operands of a pattern cannot be the unit.
fn solid_operands(theory: &Theory, exclusions: &[(Local, Term)], operator: &Operator, pattern: &Pattern) -> usize {
    deeper(|| match *pattern {
        Pattern::Key(key, ref parts) if key == operator.header.0 => {
            parts.iter().map(|part| solid_operands(theory, exclusions, operator, part)).sum()
        }
        Pattern::Key(key, _) => usize::from(
            Some(Term::from_bits(key)) != operator.unit
                && !operator_of(theory, key).is_some_and(|inner| may_collapse(theory, exclusions, inner, pattern)),
        ),
        Pattern::Bind(local) => usize::from(operator.unit.is_some_and(|unit| exclusions.contains(&(local, unit)))),
        _ => 0,
    })
}
