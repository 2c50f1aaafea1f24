//! Showing that one instance of a statement is false.

use super::builder::{Builder, Built, Stop};
use super::clash::{Unknowns, clash};
use crate::book::EntryId;
use crate::kernel::machine::{Thunks, Value};
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::Type;
use crate::primitive::Prim;
use crate::stack::deep;

/// How many layers of a family are looked at: a few, and for some instances many.
const LAYERS: [u32; 3] = [4, 20, 130];
/// How many data types are opened inside each other.
const OPENED: u32 = 48;

/// A statement, with the term that would prove it.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'a> {
    pub proof: Term<'a>,
    pub ty: Type<'a>,
    /// The proof as it was when it last took an argument, which names the instance.
    pub instance: Term<'a>,
}

impl<'a> Claim<'a> {
    pub fn new(proof: Term<'a>, ty: Type<'a>) -> Self {
        Self { proof, ty, instance: proof }
    }
}

/// What the search may still do.
#[derive(Clone, Copy)]
struct Allowance {
    /// Whether it may choose instances.
    chooses: bool,
    opened: u32,
}

impl<'a> Builder<'a, '_> {
    /// A consequence of the claim that is false, if the chosen instance has one.
    pub fn falsify(&mut self, claim: Claim<'a>) -> Built<Option<Claim<'a>>> {
        self.consequence(claim, Allowance { chooses: true, opened: OPENED })
    }

    /// Whether a type is false with no instance to choose.
    pub(super) fn is_plainly_false(&mut self, ty: Type<'a>) -> Built<bool> {
        let claim = Claim::new(Term::leaf(Form::Hole), ty);
        Ok(self.consequence(claim, Allowance { chooses: false, opened: OPENED })?.is_some())
    }

    fn consequence(&mut self, claim: Claim<'a>, may: Allowance) -> Built<Option<Claim<'a>>> {
        let (mut next, mut conjuncts) = (Some((claim, 0)), Vec::new());
        let (mut general, mut layers) = (Vec::new(), None);
        loop {
            while let Some((claim, layer)) = next.take().or_else(|| conjuncts.pop()) {
                self.machine().spend(2)?;
                let is_false = match self.whnf(claim.ty)? {
                    Value::Node(Form::Prim(Prim::Empty), _) => true,
                    Value::Node(Form::Product, halves) => {
                        conjuncts.extend(halves.iter().enumerate().rev().map(|(half, &ty)| {
                            (Claim { proof: self.half(claim.proof, half), ty, ..claim }, layer)
                        }));
                        false
                    }
                    Value::Node(Form::Equation, &[carrier, left, right]) => {
                        let ty = self.pointwise(carrier, [left, right])?;
                        next = ty.map(|ty| (Claim { ty, ..claim }, layer));
                        ty.is_none() && clash(self.machine(), left, right)?
                    }
                    Value::Node(Form::Data(id), arguments) if may.opened > 0 => {
                        let may = Allowance { opened: may.opened - 1, ..may };
                        deep(|| self.has_no_constructor(id, arguments, may))?
                    }
                    Value::Node(Form::App | Form::Prim(Prim::Bisim), _) => {
                        let options = if may.chooses { LAYERS.len() } else { 1 };
                        if layer < *layers.get_or_insert_with(|| LAYERS[self.choose_path(options)])
                            && let Some(ty) = self.typer.first_layer(claim.ty)
                        {
                            let proof = self.node(Form::Prim(Prim::Uncons), &[claim.proof]);
                            next = Some((Claim { proof, ty, ..claim }, layer + 1));
                        }
                        false
                    }
                    Value::Closure(pi, env) if pi.form == Form::Pi && may.chooses => {
                        general.push((claim, layer, pi, env));
                        false
                    }
                    _ => false,
                };
                if is_false {
                    return Ok(Some(claim));
                }
            }
            if general.is_empty() {
                return Ok(None);
            }
            let (claim, layer, pi, env) = general[self.choose_path(general.len())];
            general.clear();
            let (argument, ty) = self.argument(pi, env)?;
            next = Some((Claim::new(self.applied(claim.proof, &[argument]), ty), layer));
        }
    }

    /// What an equation between functions or streams says of their results, if it is one.
    fn pointwise(&mut self, carrier: Type<'a>, sides: [Type<'a>; 2]) -> Built<Option<Type<'a>>> {
        let carrier = self.whnf(carrier)?;
        let (machine, arena) = (&self.typer.machine, self.typer.machine.arena);
        Ok(match carrier {
            _ if carrier.is(Prim::Stream) => Some(machine.build(Form::Prim(Prim::Bisim), &sides)),
            Value::Closure(pi, env) if pi.form == Form::Pi => {
                // `Π x → {f x ≡ g x : B x}`, under the variables A, B, f and g.
                let at =
                    |index| self.node(Form::App, &[index, 0].map(|to| Term::leaf(Form::Local(to))));
                let equation = self.node(Form::Equation, &[at(3), at(2), at(1)]);
                let ty = Term::pi(arena, pi.binder(), Term::leaf(Form::Local(3)), equation);
                let family = arena.alloc(Term { form: Form::Lambda, ..*pi });
                let [domain, family] = [&pi.parts[0], family].map(|term| machine.delay(term, env));
                let env = machine.extend(None, arena.alloc([domain, family, sides[0], sides[1]]));
                Some(machine.delay(arena.alloc(ty), env))
            }
            _ => None,
        })
    }

    /// Whether each constructor has an index that clashes, or a field that is false whatever the
    /// other fields are.
    fn has_no_constructor(&mut self, id: EntryId, of: Thunks<'a>, may: Allowance) -> Built<bool> {
        let data = self.machine().program.data(id);
        'constructors: for &at in &self.generator.constructors(id).order {
            let Some(fitted) = self.fit(id, at, of)? else { continue };
            let (mut env, mut unknowns) = (fitted.env, Unknowns::default());
            for (field, pi) in fitted.ty.leading(Form::Pi).enumerate() {
                let ty = self.machine().delay(&pi.parts[0], env);
                // With no index to get smaller, a field of the type itself only asks again.
                let repeats =
                    data.indices.is_empty() && pi.parts[0].spine().0.form == Form::Data(id);
                if !repeats && fitted.solved(field).is_none() {
                    match self.consequence(Claim::new(Term::leaf(Form::Hole), ty), may) {
                        Ok(Some(_)) => continue 'constructors,
                        Err(Stop::Unknown) if self.machine().steps_left() < 0 => {
                            return Err(Stop::Unknown);
                        }
                        _ => {}
                    }
                }
                let value = fitted.solved(field).unwrap_or_else(|| unknowns.add(self.machine()));
                env = self.machine().bind(env, value);
            }
            return Ok(false);
        }
        Ok(true)
    }
}
