//! Testing a statement on small values, which weeds out false conjectures before any proof is tried.

use fastrand::Rng;

use super::{Head, Statement, Term, Theory, Variant, memoised};
use crate::kernel::Quantity;
use crate::primitive::{Literal, Prim, Width};
use crate::stack::deep;

/// How many values each type has in its pool. They grow with their position.
const POOL: usize = 64;
const STEPS_FOR_ONE_TEST: u64 = 1500;
/// How many samples may fail the premises for each one that is wanted.
const TRIES: usize = 8;

pub enum Tested<'a> {
    /// It held on so many samples that met its premises.
    Held(usize),
    /// It is false of these values.
    Refuted(Vec<Term<'a>>),
    /// Its variables have no samples, or it does not compute on them.
    Unknown,
}

impl<'a> Theory<'a> {
    pub fn test(&self, statement: &Statement<'a>, wanted: usize) -> Tested<'a> {
        let key = (self.key(statement), wanted);
        if let Some(&count) = self.passed.borrow().get(&key) {
            return Tested::Held(count);
        }
        let tested = self.run_tests(statement, wanted);
        if let (&Tested::Held(count), false) = (&tested, self.is_exhausted()) {
            self.passed.borrow_mut().insert(key, count);
        }
        tested
    }

    fn run_tests(&self, statement: &Statement<'a>, wanted: usize) -> Tested<'a> {
        let (mut held, mut unknown) = (0, 0);
        let mut rng = Rng::with_seed(1);
        let is_closed = statement.binders.iter().all(|binder| binder.is_premise);
        for round in 0..if is_closed { 1 } else { wanted * TRIES } {
            let Some(values) = self.sample(statement, &mut rng, round) else {
                return Tested::Unknown;
            };
            match self.outcome(statement, &values) {
                Some(Some(true)) => held += 1,
                Some(Some(false)) => return Tested::Refuted(values),
                Some(None) => {}
                None => unknown += 1,
            }
            if held == wanted || unknown > 8 + held / 2 || self.is_exhausted() {
                break;
            }
        }
        if unknown > held { Tested::Unknown } else { Tested::Held(held) }
    }

    /// Up to `wanted` lists of values that meet the premises.
    pub fn samples(&self, statement: &Statement<'a>, wanted: usize) -> Vec<Vec<Term<'a>>> {
        let mut rng = Rng::with_seed(2);
        let drawn = (0..wanted * TRIES).map_while(|round| self.sample(statement, &mut rng, round));
        drawn
            .filter(|values| matches!(self.outcome(statement, values), Some(Some(_))))
            .take(wanted)
            .collect()
    }

    /// Whether the claim holds: `Some(None)` if a premise does not, and `None` if that cannot be told.
    pub(super) fn outcome(
        &self,
        statement: &Statement<'a>,
        values: &[Term<'a>],
    ) -> Option<Option<bool>> {
        self.within(STEPS_FOR_ONE_TEST, || {
            for (_, premise) in statement.premises() {
                if !self.truth(premise, values)? {
                    return Some(None);
                }
            }
            self.truth(statement.claim, values).map(Some)
        })
    }

    pub fn truth(&self, proposition: Term<'a>, env: &[Term<'a>]) -> Option<bool> {
        let part = |at: usize| deep(|| self.truth(proposition.args[at], env));
        match proposition.head {
            Head::Equation => {
                let [left, right] = [1, 2].map(|at| self.eval(proposition.args[at], env));
                (left == right || left.is_value && right.is_value).then_some(left == right)
            }
            Head::Prim(Prim::Unit) => Some(true),
            Head::Prim(Prim::Empty) => Some(false),
            Head::Product => Some(part(0)? && part(1)?),
            Head::Arrow(_) => Some(!part(0)? || part(1)?),
            _ => {
                let closed = self.eval(proposition, env);
                if closed != proposition {
                    return deep(|| self.truth(closed, &[]));
                }
                let mut holds = false;
                for variant in self.variants(closed).filter(|_| !self.is_recursive(closed))? {
                    let mut fields = variant.fields.iter().filter(|field| field.is_premise);
                    holds |= fields
                        .try_fold(true, |all, field| Some(all & self.truth(field.ty, &[])?))?;
                }
                Some(holds)
            }
        }
    }

    /// A value for each binder. Some rounds give only small ones, which meet more premises. Type variables are `Nat`.
    pub(super) fn sample(
        &self,
        statement: &Statement<'a>,
        rng: &mut Rng,
        round: usize,
    ) -> Option<Vec<Term<'a>>> {
        let mut values = Vec::with_capacity(statement.binders.len());
        let reach = [POOL / 2, POOL, POOL / 4, POOL][round % 4];
        for binder in statement.binders {
            let pool = if binder.is_premise {
                &[binder.ty]
            } else {
                self.pool(self.eval(binder.ty, &values))
            };
            values.push(*pool.get(rng.usize(..pool.len().clamp(1, reach)))?);
        }
        // An equation with a variable for one side would rarely hold by chance.
        for [_, left, right] in statement.premises().filter_map(|(_, premise)| premise.equation()) {
            let defined = [(left, right), (right, left)].into_iter().find_map(|(side, other)| {
                match side.head {
                    Head::Param(at) if !other.contains(side) => Some((at as usize, other)),
                    _ => None,
                }
            });
            if let Some((at, other)) = defined {
                let value = self.within(STEPS_FOR_ONE_TEST, || self.eval(other, &values));
                values[at] = if value.is_value { value } else { values[at] };
            }
        }
        Some(values)
    }

    pub(super) fn pool(&self, ty: Term<'a>) -> &'a [Term<'a>] {
        memoised(&self.pools, ty, || {
            let mut rng = Rng::with_seed(3);
            let values = (0..POOL).filter_map(|at| self.value(ty, 1 + at / 12, &mut rng));
            self.arena.alloc_slice_copy(&values.collect::<Vec<_>>())
        })
    }

    /// A random value with at most `size` recursive constructors along any path.
    fn value(&self, ty: Term<'a>, size: usize, rng: &mut Rng) -> Option<Term<'a>> {
        const DEEPEST: u32 = 16;
        if self.depth.get() > DEEPEST {
            return None;
        }
        self.depth.set(self.depth.get() + 1);
        let value = match ty.head {
            Head::Prim(Prim::Type) => Some(self.keyword(Prim::Nat)),
            Head::Prim(Prim::Unit) => Some(self.keyword(Prim::Tt)),
            Head::Prim(Prim::Nat) => Some(
                self.leaf(Head::Number(rng.u64(..=size as u64 + u64::from(self.depth.get() == 1)))),
            ),
            Head::Product => {
                let halves = ty.args.iter().map(|&half| self.value(half, size.min(3), rng));
                halves.collect::<Option<Vec<_>>>().map(|halves| self.term(Head::Pair, &halves))
            }
            Head::Arrow(quantity) => self.function(ty, quantity, rng),
            _ => match self.variants(ty) {
                Some(variants) => self.constructed_value(ty, variants, size, rng),
                None => self.literal_value(ty, rng),
            },
        };
        self.depth.set(self.depth.get() - 1);
        value
    }

    fn constructed_value(
        &self,
        ty: Term<'a>,
        variants: &[Variant<'a>],
        size: usize,
        rng: &mut Rng,
    ) -> Option<Term<'a>> {
        let branches =
            |variant: &Variant<'a>| variant.fields.iter().filter(|it| it.ty == ty).count();
        let grows = size > 0 && rng.usize(..size + 2) > 0;
        let fitting: Vec<_> = variants.iter().filter(|it| (branches(it) > 0) == grows).collect();
        let variant = rng.choice(fitting).or_else(|| rng.choice(variants))?;
        let mut fields = Vec::new();
        for field in variant.fields {
            let size = match branches(variant) {
                _ if field.ty != ty => {
                    if self.depth.get() > 8 {
                        1
                    } else {
                        2 + usize::from(rng.bool())
                    }
                }
                1 => size.checked_sub(1)?,
                _ => size.checked_sub(1)?.min(2),
            };
            fields.push(self.value(field.ty, size, rng)?);
        }
        Some(self.term(variant.head, &fields))
    }

    fn literal_value(&self, ty: Term<'a>, rng: &mut Rng) -> Option<Term<'a>> {
        let Head::Prim(prim) = ty.head else { return None };
        let written = self.written_literals(ty);
        if rng.u8(..3) == 0 && !written.is_empty() || prim == Prim::Atom {
            return rng.choice(written);
        }
        let text = rng.choice(["", "a", "b", "ab"])?;
        Some(self.literal(match (prim, Width::of(prim)) {
            (_, Some(width)) => {
                Literal::Word(width, width.wrap(rng.choice([0, 0, 1, 1, 2, 3, u64::MAX])?))
            }
            (Prim::String, _) => Literal::String(text),
            (Prim::Bytes | Prim::Slice, _) => Literal::Bytes(text.as_bytes()),
            _ => return None,
        }))
    }

    pub(super) fn written_literals(&self, ty: Term<'a>) -> Vec<Term<'a>> {
        let literals = self.literals.borrow().clone();
        literals.into_iter().filter(|&literal| self.type_of(literal) == Some(ty)).collect()
    }

    /// A function that looks a little way into its argument.
    fn function(&self, ty: Term<'a>, quantity: Quantity, rng: &mut Rng) -> Option<Term<'a>> {
        let argument = self.variable("x", ty.args[0], quantity);
        let body = self.table(argument, ty.args[1], rng.usize(..8), rng)?;
        Some(self.close(self.lambda(argument, body)))
    }

    fn table(
        &self,
        on: Term<'a>,
        result: Term<'a>,
        depth: usize,
        rng: &mut Rng,
    ) -> Option<Term<'a>> {
        let Some(variants) = self.variants_of(on).filter(|_| depth > 0) else {
            let may_return = self.type_of(on) == Some(result) && rng.bool();
            return if may_return { Some(on) } else { self.value(result, 3, rng) };
        };
        // Where several arms look further, the table would grow exponentially.
        let branches = variants.iter().filter(|variant| !variant.fields.is_empty()).count();
        let deeper = (depth - 1) / branches.max(1);
        let mut arms = Vec::new();
        for variant in variants {
            let pattern = self.pattern(variant, on);
            let body = match rng.choice(pattern.args) {
                Some(&field) => self.table(field, result, deeper, rng)?,
                None => self.value(result, 3, rng)?,
            };
            arms.push([pattern, body]);
        }
        Some(self.close(self.cases(on, result, &arms)))
    }
}
