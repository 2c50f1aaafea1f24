//! Terms with free variables: what a prover asks about a goal.

use super::checked::Checked;
use super::fuel::Reduced;
use super::machine::{Env, Machine, Thunk, Value};
use super::program::Resolver;
use super::refusal::Fault;
use super::term::{Form, Term};
use super::typing::Typer;
use crate::Arena;
use crate::syntax::{Expr, Mode};

/// Typed variables over a checked book. All the questions put to it share one entry's fuel.
///
/// ```
/// use muro_core::{Arena, book::Embedded, kernel::Fuel, syntax::parse_term};
///
/// let (arena, sources) = (Arena::new(), Embedded::new(&[("empty.muro", b"")]));
/// let book = muro_core::open(&arena, &sources, "empty.muro", Fuel::default()).unwrap();
/// let term = |text| parse_term(&arena, text).unwrap();
/// let mut context = book.context(&arena);
/// context.assume("n", term("Nat")).unwrap();
/// assert_eq!(context.normalise(term("plus 1 (plus n 0)")), Ok(term("suc (plus n 0)")));
/// assert_eq!(context.check(term("refl"), term("{plus 0 n ≡ n : Nat}")), Ok(()));
/// ```
pub struct Context<'a> {
    typer: Typer<'a>,
}

impl Checked<'_> {
    /// A context that has no variables yet.
    pub fn context<'s>(&'s self, arena: &'s Arena) -> Context<'s> {
        Context { typer: Typer::new(self.machine(arena)) }
    }
}

impl<'a> Context<'a> {
    /// Adds a variable, which may be used any number of times, if its type is well formed.
    pub fn assume(&mut self, name: &'a str, ty: Expr<'a>) -> Result<(), Fault> {
        let ty = self.resolve(ty, &[]);
        self.typer.check_type(ty).map_err(|failure| failure.fault)?;
        self.typer.assume_reusable(name, ty);
        Ok(())
    }

    /// Checks that a goal is well formed, and that a term proves it.
    pub fn check(&mut self, proof: Expr<'a>, goal: Expr<'a>) -> Result<(), Fault> {
        let (proof, goal) = (self.resolve(proof, &[]), self.resolve(goal, &[]));
        let (env, typer) = (self.typer.env(), &mut self.typer);
        let checked = typer.check_type(goal).and_then(|()| {
            typer.check_closed(proof, typer.machine.delay(goal, env), Mode::Evidence)
        });
        checked.map_err(|failure| failure.fault)
    }

    /// A term computed as far as it goes, also under binders. Calls that get stuck stay folded.
    pub fn normalise(&mut self, term: Expr<'a>) -> Result<Expr<'a>, Fault> {
        let (term, depth) = (self.delay(term), self.typer.scope().len());
        let normal = self.typer.machine.normalise(term, depth, true)?;
        Ok(self.named(&normal))
    }

    /// Puts a value for a name. A binder that would capture one of its variables is renamed.
    pub fn substitute(
        &mut self,
        term: Expr<'a>,
        name: &'a str,
        value: Expr<'a>,
    ) -> Result<Expr<'a>, Fault> {
        let (term, value) = (self.resolve(term, &[name]), self.delay(value));
        let (env, depth) = (self.typer.env(), self.typer.scope().len());
        let machine = &mut self.typer.machine;
        let substituted = machine.reify(machine.delay(term, machine.bind(env, value)), depth)?;
        Ok(self.named(&substituted))
    }

    /// What must stand for each unknown for a pattern to be this term, up to the names of binders.
    /// Nothing is computed, and every unknown has to occur.
    pub fn matches(
        &mut self,
        pattern: Expr<'a>,
        unknowns: &[&'a str],
        term: Expr<'a>,
    ) -> Result<Option<Vec<Expr<'a>>>, Fault> {
        let (pattern, term) = (self.resolve(pattern, unknowns), self.delay(term));
        let (env, depth) = (self.typer.env(), self.typer.scope().len());
        let machine = &mut self.typer.machine;
        let env = machine.extend(env, machine.variables(depth, unknowns.len()));
        let (pattern, mut found) = (machine.delay(pattern, env), vec![None; unknowns.len()]);
        if !machine.instantiates(pattern, term, (depth, &mut found), depth + unknowns.len())? {
            return Ok(None);
        }
        let mut values = Vec::new();
        for value in found {
            let Some(value) = value else { return Ok(None) };
            let value = &*self.typer.machine.arena.alloc(self.typer.machine.reify(value, depth)?);
            // A variable that is bound inside the term comes out as a hole.
            if value.any(&mut |node, _| node.form == Form::Hole) {
                return Ok(None);
            }
            values.push(self.named(value));
        }
        Ok(Some(values))
    }

    fn resolve(&self, term: Expr<'a>, more: &[&'a str]) -> &'a Term<'a> {
        let Machine { arena, program, .. } = self.typer.machine;
        let mut resolver = Resolver::new(arena, &program.book);
        resolver.proving = true;
        resolver.scope.extend(self.typer.scope().map(|(name, _)| name).chain(more.iter().copied()));
        resolver.resolve(arena.alloc(term))
    }

    fn delay(&self, term: Expr<'a>) -> &'a Thunk<'a> {
        self.typer.machine.delay(self.resolve(term, &[]), self.typer.env())
    }

    fn named(&self, term: &Term<'a>) -> Expr<'a> {
        self.typer.machine.named(term, &mut self.typer.scope().map(|(name, _)| name).collect())
    }
}

impl<'a> Machine<'a> {
    /// Matching. The unknowns are the variables from the level `first` on, one for each of `found`.
    fn instantiates(
        &mut self,
        pattern: &'a Thunk<'a>,
        term: &'a Thunk<'a>,
        (first, found): (usize, &mut [Option<&'a Thunk<'a>>]),
        depth: usize,
    ) -> Reduced<bool> {
        let (pattern, term) = (self.peel(pattern), self.peel(term));
        if let Some(&Value::Variable(level)) = pattern.only_value() {
            let unknown = (level as usize).checked_sub(first).and_then(|at| found.get_mut(at));
            return self.identical(unknown.map_or(pattern, |it| it.get_or_insert(term)), term);
        }
        if !pattern.term.same_head(term.term) {
            return Ok(false);
        }
        for (left, right) in pattern.term.parts.iter().zip(term.term.parts) {
            let binds = left.binds as usize;
            let variables = self.variables(depth, binds);
            let open = |part, env: Env<'a>| self.delay(part, self.extend(env, variables));
            let (left, right) = (open(left, pattern.env), open(right, term.env));
            if !Self::nested(self, |it| {
                it.instantiates(left, right, (first, found), depth + binds)
            })? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
