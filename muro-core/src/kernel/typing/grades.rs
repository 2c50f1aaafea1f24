//! Graded binders: a purely syntactic count of occurrences, after the core rules have passed.

use super::{Checking, Typer};
use crate::kernel::machine::Machine;
use crate::kernel::term::{Form, Quantity, Term};
use crate::primitive::{Prim, Rule};
use crate::syntax::{Bound, Grade, MatchSort, Mode};

/// The pair of a predecessor or a payload whose scrutinee has none.
const AT_MOST_ONCE: &[Grade; 2] =
    &[Grade::Interval(Bound::Count(0), Bound::Count(1)), Grade::Point(Bound::Omega)];

#[derive(Clone, Copy)]
struct Counter<'a> {
    grades: Option<&'a [Grade; 2]>,
    /// Occurrences in computation, and in types.
    counts: [u64; 2],
}

impl<'a> Typer<'a> {
    /// Counts in the terms of one entry, if any of them has a grade pair.
    pub(super) fn count_grades(&mut self, terms: &[(&'a Term<'a>, Mode)]) -> Checking<()> {
        if !terms.iter().any(|(term, _)| term.has_grades()) {
            return Ok(());
        }
        terms.iter().try_for_each(|&(term, mode)| self.count(term, mode, &mut Vec::new()))
    }

    fn count(
        &mut self,
        term: &'a Term<'a>,
        mode: Mode,
        scope: &mut Vec<Counter<'a>>,
    ) -> Checking<()> {
        let level = |index: u32| scope.len() - 1 - index as usize;
        let inherited = match (term.form, term.parts.first().map(|first| first.form)) {
            (Form::Local(index), _) => {
                let level = level(index);
                scope[level].counts[usize::from(mode == Mode::Spec)] += 1;
                return Ok(());
            }
            (Form::Match(MatchSort::Nat | MatchSort::Opt), Some(Form::Local(index))) => {
                scope[level(index)].grades.or(Some(AT_MOST_ONCE))
            }
            (Form::Match(MatchSort::Nat | MatchSort::Opt), _) => Some(AT_MOST_ONCE),
            _ => None,
        };
        let first_arm = if matches!(term.form, Form::Match(_)) { 2 } else { term.parts.len() };
        for at in usize::from(term.form == Form::Rewrite)..first_arm {
            self.count_part(
                term,
                at,
                term.grades(),
                if is_type_part(term, at) { Mode::Spec } else { mode },
                scope,
            )?;
        }
        if first_arm < term.parts.len() {
            self.machine.spend(scope.len() * term.parts.len())?;
            let before = scope.clone();
            for at in first_arm..term.parts.len() {
                let mut arm = before.clone();
                self.count_part(term, at, inherited, mode, &mut arm)?;
                for (most, arm) in scope.iter_mut().zip(arm) {
                    most.counts = [0, 1].map(|sort| most.counts[sort].max(arm.counts[sort]));
                }
            }
        }
        Ok(())
    }

    /// Counts in one part, and tests the variables that are bound around it if they have grades.
    fn count_part(
        &mut self,
        term: &'a Term<'a>,
        at: usize,
        grades: Option<&'a [Grade; 2]>,
        mode: Mode,
        scope: &mut Vec<Counter<'a>>,
    ) -> Checking<()> {
        let (part, outside) = (&term.parts[at], scope.len());
        scope.resize(outside + part.binds as usize, Counter { grades, counts: [0; 2] });
        Machine::nested(self, |typer| typer.count(part, mode, scope))?;
        let Some(Counter { grades: Some(grades), counts }) = scope.drain(outside..).next() else {
            return Ok(());
        };
        for sort in usize::from(mode == Mode::Spec)..2 {
            if !allows(grades[sort], counts[sort]) {
                let (name, count, place) =
                    (Self::bound_name(term, at), counts[sort], ["computation", "types"][sort]);
                let message = format_args!(
                    "`{name}` occurs {count} times in {place}, but its grade is {}",
                    grades[sort]
                );
                return Err(self.refuse(term, message));
            }
        }
        Ok(())
    }
}

/// Whether a part is walked in spec, whatever the mode around it.
fn is_type_part(term: &Term, at: usize) -> bool {
    match term.form {
        Form::Pi | Form::Equation | Form::Product | Form::Nu | Form::Prim(Prim::Stream) => true,
        Form::Lambda => at == 0,
        Form::Match(_) | Form::MatchEmpty | Form::Rewrite => at == 1,
        Form::App => {
            at == 1
                && term.parts[0].form == Form::Lambda
                && term.parts[0].quantity() == Quantity::Erased
        }
        Form::Prim(prim) => at == 0 && matches!(prim.rule(), Rule::Fold(_)),
        _ => false,
    }
}

fn allows(grade: Grade, count: u64) -> bool {
    let (Grade::Point(low @ high) | Grade::Interval(low, high)) = grade;
    low == Bound::Omega || (low..=high).contains(&Bound::Count(count))
}
