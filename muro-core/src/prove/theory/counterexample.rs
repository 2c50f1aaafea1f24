//! Finding values of which a statement is false, and making them small.

use fastrand::Rng;

use super::{Head, Statement, Term, Tested, Theory};
use crate::primitive::Prim;
use crate::stack::deep;

impl<'a> Theory<'a> {
    /// A small counterexample. It also tries the numbers around those that the user wrote.
    pub fn counterexample(&self, statement: &Statement<'a>, tests: usize) -> Option<Vec<Term<'a>>> {
        let is_false = |values: &[Term<'a>]| self.outcome(statement, values) == Some(Some(false));
        let mut values = match self.test(statement, tests) {
            Tested::Refuted(values) => values,
            _ => self
                .near_written_numbers(statement, tests)
                .into_iter()
                .find(|values| is_false(values))?,
        };
        let mut at = 0;
        while at < values.len() && !self.is_exhausted() {
            let with = |value| [&values[..at], &[value], &values[at + 1..]].concat();
            let ty = self.eval(statement.binders[at].ty, &values);
            match self.smaller(values[at], ty).into_iter().map(with).find(|values| is_false(values))
            {
                Some(smaller) => (values, at) = (smaller, 0),
                None => at += 1,
            }
        }
        Some(values)
    }

    fn near_written_numbers(&self, statement: &Statement<'a>, count: usize) -> Vec<Vec<Term<'a>>> {
        let (numbers, mut rng) =
            (self.written_literals(self.keyword(Prim::Nat)), Rng::with_seed(4));
        let mut samples = Vec::new();
        for round in (0..count).take_while(|_| !numbers.is_empty()) {
            let Some(values) = self.sample(statement, &mut rng, round) else { break };
            let mut moved = |part: Term<'a>| match (part.head, rng.choice(&numbers)?.head) {
                (Head::Number(_), Head::Number(written)) if rng.bool() => {
                    Some(self.leaf(Head::Number(written.saturating_add_signed(rng.i64(-1..=1)))))
                }
                _ => None,
            };
            samples.push(values.iter().map(|&value| self.map(value, &mut moved)).collect());
        }
        samples
    }

    /// The values that are one step simpler.
    fn smaller(&self, value: Term<'a>, ty: Term<'a>) -> Vec<Term<'a>> {
        if let Head::Number(number) = value.head {
            let below =
                [0, number / 2, number.saturating_sub(1)].into_iter().filter(|&it| it < number);
            return below.map(|number| self.leaf(Head::Number(number))).collect();
        }
        let mut smaller = Vec::new();
        if matches!(value.head, Head::Closure(_)) && ty.args.len() == 2 {
            let size = |function: Term| {
                if let Head::Closure(it) = function.head { it.args[2].size } else { 0 }
            };
            smaller.extend(self.pool(ty).iter().filter(|&&other| size(other) < size(value)));
        }
        for (at, field_type) in self.field_types(ty, value.head).into_iter().flatten().enumerate() {
            smaller.extend((field_type == ty).then_some(value.args[at]));
            for field in deep(|| self.smaller(value.args[at], field_type)) {
                let fields = [&value.args[..at], &[field], &value.args[at + 1..]].concat();
                smaller.push(self.term(value.head, &fields));
            }
        }
        smaller
    }
}
