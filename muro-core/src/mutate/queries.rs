//! Questions about types that the mutation operators ask.
//!
//! A scope lists binder names, outermost first. A name that is neither bound nor declared is an
//! opaque constant. Running out of fuel counts as no.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::Arena;
use crate::kernel::machine::{Machine, Thunk, Value};
use crate::kernel::program::Resolver;
use crate::kernel::term::Form;
use crate::kernel::{Checked, Reduced};
use crate::primitive::Prim;
use crate::syntax::Expr;

/// How many nodes of a type go into its hash.
const HASHED_NODES: u32 = 64;

impl Checked<'_> {
    /// A machine for this book, and some terms of one scope in it.
    fn read<'s, const N: usize>(
        &'s self,
        arena: &'s Arena,
        scope: &[&'s str],
        terms: [&Expr<'s>; N],
    ) -> (Machine<'s>, [&'s Thunk<'s>; N]) {
        let machine = self.machine(arena);
        let mut resolver = Resolver::new(arena, self.book());
        resolver.scope.extend(scope);
        let env = machine.extend(None, machine.variables(0, scope.len()));
        let thunks = terms.map(|term| machine.delay(resolver.resolve(arena.alloc(*term)), env));
        (machine, thunks)
    }

    /// Whether two terms convert.
    pub fn converts(&self, scratch: &Arena, scope: &[&str], left: &Expr, right: &Expr) -> bool {
        let (mut machine, [left, right]) = self.read(scratch, scope, [left, right]);
        machine.convertible(left, right) == Ok(true)
    }

    /// The pairs among the first `arguments` domains of a function type that convert and that
    /// mention no earlier parameter.
    pub(crate) fn interchangeable(
        &self,
        scratch: &Arena,
        scope: &[&str],
        function_type: &Expr,
        arguments: usize,
    ) -> Vec<(usize, usize)> {
        let (mut machine, [mut ty]) = self.read(scratch, scope, [function_type]);
        let mut domains = Vec::new();
        for earlier in 0..arguments {
            let Ok(&Value::Closure(pi, env)) = machine.force(ty) else { break };
            if pi.form != Form::Pi {
                break;
            }
            let (domain, depth) = (machine.delay(pi.domain(), env), scope.len() + earlier);
            let Ok(written) = machine.reify(domain, depth) else { break };
            let is_parameter = |index: u32, bound| (bound..bound + earlier as u32).contains(&index);
            if !scratch.alloc(written).any(&mut |term, bound| matches!(term.form, Form::Local(index) if is_parameter(index, bound))) {
                domains.push((earlier, domain));
            }
            ty = machine.delay(pi.codomain(), machine.bind(env, machine.variable(depth)));
        }
        let mut pairs = Vec::new();
        for (at, &(first, left)) in domains.iter().enumerate() {
            for &(second, right) in &domains[at + 1..] {
                if machine
                    .on_the_side(self.fuel().steps(), |machine| machine.convertible(left, right))
                    == Ok(true)
                {
                    pairs.push((first, second));
                }
            }
        }
        pairs
    }

    /// A number that is the same for types that convert.
    pub(crate) fn head_hash(&self, scratch: &Arena, scope: &[&str], ty: &Expr) -> u64 {
        let (mut machine, [ty]) = self.read(scratch, scope, [ty]);
        let mut hasher = FxHasher::default();
        hash_type(&mut machine, ty, &mut hasher, &mut { HASHED_NODES })
            .map_or(0, |()| hasher.finish())
    }
}

/// Hashes the type formers only: indices and stuck terms can convert without looking alike.
fn hash_type<'a>(
    machine: &mut Machine<'a>,
    ty: &'a Thunk<'a>,
    hasher: &mut FxHasher,
    nodes: &mut u32,
) -> Reduced<()> {
    let Some(left) = nodes.checked_sub(1) else { return Ok(()) };
    *nodes = left;
    let parts = match *machine.force(ty)? {
        Value::Closure(pi, env) if pi.form == Form::Pi => {
            pi.binder().mark.hash(hasher);
            let inner = machine.bind(env, machine.variable(0));
            &machine
                .arena
                .alloc([machine.delay(pi.domain(), env), machine.delay(pi.codomain(), inner)])[..]
        }
        Value::Node(form, operands) => {
            form.hash(hasher);
            match form {
                Form::Data(id) => {
                    operands.get(..machine.program.data(id).parameters).unwrap_or_default()
                }
                Form::Product | Form::Prim(Prim::Opt | Prim::Stream) => operands,
                _ => &[],
            }
        }
        _ => &[],
    };
    parts.iter().try_for_each(|part| hash_type(machine, part, hasher, nodes))
}
