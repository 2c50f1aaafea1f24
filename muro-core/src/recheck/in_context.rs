//! Typing many changes of one definition in one pass, each in the context of its place.
//!
//! A definition whose check never looked at a node is typed up to that node as it was before. So it
//! is enough to check the smallest term around the change that has an expected type, and to see that
//! the rest cannot mind what that term now uses and calls. Whatever is in doubt gets no answer.

use std::cell::RefCell;
use std::ptr;

use super::large_blocks::DescentPositions;
use super::variant::{Step, Variant};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::program::{Body, Program};
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::{Judgement, Observer, Typer, Uses};
use crate::kernel::{Checked, Fault, Quantity};
use crate::primitive::Prim;

/// For each variant of a definition, whether it checks or has a type error, if that is certain.
pub(super) fn check_all(
    checked: &Checked,
    variants: &[Variant],
    (scratch, positions): (&Arena, &mut DescentPositions),
) -> Vec<Option<bool>> {
    let Some(&Variant { definition, .. }) = variants.first() else { return Vec::new() };
    let (old, block) =
        (&checked.program.bodies[definition.0 as usize], checked.program.graph.block(definition));
    let (mut trials, mut above) = (Vec::with_capacity(variants.len()), Vec::new());
    for (at, variant) in variants.iter().enumerate() {
        let Variant { site, body, joins_block, assumes, .. } = *variant;
        let is_seen = block.iter().any(|it| checked.reached_by(site).binary_search(it).is_ok());
        if is_seen
            || joins_block
            || assumes
            || body.unfolds
            || body.grades
            || body.arity != old.arity
        {
            continue;
        }
        let steps = (1..).zip(variant.path());
        let Some((length, step)) = steps.filter(|(_, step)| expects_type(step, block)).last()
        else {
            continue;
        };
        let [old, new] = [step.old, step.new].map(|parent| &parent.parts[step.part]);
        if !trials.last().is_some_and(|last: &Trial| ptr::eq(last.old, old)) {
            above.extend(variant.path().take(length).map(|step| ptr::from_ref(step.old).addr()));
        }
        trials.push(Trial { at, variant, length, old, new });
    }
    let answers = RefCell::new((vec![None; variants.len()], positions));
    if trials.is_empty() {
        return answers.into_inner().0;
    }
    let pass = Pass { checked, block, trials, above, answers };
    // As a recursive one, it has its calls logged, and it shows if typing evaluates it.
    let body = Body { recursive: true, ..*old };
    let machine = checked.machine(scratch).with_body(definition, &body);
    Typer::new(machine).with_observer(&pass).body_after(None, definition, block);
    pass.answers.into_inner().0
}

struct Pass<'p> {
    checked: &'p Checked<'p>,
    block: &'p [EntryId],
    trials: Vec<Trial<'p>>,
    /// The addresses of the terms that hold the place of a trial.
    above: Vec<usize>,
    answers: RefCell<(Vec<Option<bool>>, &'p mut DescentPositions)>,
}

/// A new term for an old one, which lies `length` steps down the path of a variant.
struct Trial<'p> {
    at: usize,
    variant: &'p Variant<'p>,
    length: usize,
    old: &'p Term<'p>,
    new: &'p Term<'p>,
}

impl<'a, 'p: 'a> Observer<'a> for Pass<'p> {
    fn skips_check(&self, _: &Typer<'a>, term: &Term) -> bool {
        !self.above.contains(&ptr::from_ref(term).addr())
    }

    fn typed(&self, typer: &mut Typer<'a>, term: &Term, judgement: Judgement<'a>) {
        let address = ptr::from_ref(term).cast();
        for trial in self.trials.iter().filter(|it| !judgement.inferred && ptr::eq(it.old, address))
        {
            let (answers, positions) = &mut *self.answers.borrow_mut();
            answers[trial.at] = self.answer(trial, typer, judgement, positions);
        }
    }
}

impl<'p> Pass<'p> {
    fn answer<'a>(
        &self,
        trial: &Trial<'p>,
        typer: &mut Typer<'a>,
        judgement: Judgement<'a>,
        positions: &mut DescentPositions,
    ) -> Option<bool>
    where
        'p: 'a,
    {
        let (typed, uses) = typer.check_instead(trial.new, judgement);
        let (program, variant) = (&self.checked.program, trial.variant);
        let has_linear = typer.scope().any(|(_, quantity)| quantity == Quantity::Linear);
        let descends = !typed.has_calls() && self.block.len() == 1
            || program.graph.is_recursive(variant.definition)
                && positions.of(self.checked, self.block).is_some_and(|at| typed.descends_at(at));
        match typed.into_error() {
            _ if typer.machine.has_recursed() => None,
            // After a call that does not descend, any error counts as one of termination.
            Some(failure) => {
                (failure.fault == Fault::Type && !variant.body.recursive).then_some(false)
            }
            None => (descends && !has_linear && trial.may_use(uses, program)).then_some(true),
        }
    }
}

impl Trial<'_> {
    /// Whether each of these affine variables is sure to be used nowhere else on the same path.
    fn may_use(&self, uses: Uses, program: &Program) -> bool {
        let mut depth = 0;
        let leaves_them = |step: Step| {
            let (outside, mut bound) = (depth, uses.iter().map(|it| it.level));
            depth += step.old.parts[step.part].binds;
            let others = match step.old.form {
                Form::Lambda => &[],
                _ if step.enters_arm() => &step.old.parts[..1],
                _ => step.old.parts,
            };
            let is_free = |level| {
                let mentions = |(at, part): (_, &Term)| {
                    at != step.part && part.has_local(outside + part.binds - 1 - level)
                };
                !may_be_copied(&step, program) && !others.iter().enumerate().any(mentions)
            };
            bound.all(|level| level >= outside || is_free(level))
        };
        uses.is_empty()
            || uses.iter().all(|it| !it.many)
                && self.variant.path().take(self.length).all(leaves_them)
    }
}

/// Whether the part is checked against a type, and its parent learns no more of it than its uses.
fn expects_type(step: &Step, block: &[EntryId]) -> bool {
    match step.old.form {
        // Descent reads the arguments of a recursive call.
        Form::App => step.part > 0 && !step.old.parts[0].is_member(block),
        Form::Lambda | Form::Let | Form::Prim(_) if step.part > 0 => true,
        form => form == Form::Prim(Prim::Suc) || step.enters_arm(),
    }
}

/// Whether the part may be an argument whose uses count many times: one for `+` that is not Data.
fn may_be_copied(step: &Step, program: &Program) -> bool {
    let (Form::App, Some(position)) = (step.old.form, step.part.checked_sub(1)) else {
        return false;
    };
    let ty = match step.old.parts[0].form {
        Form::Definition(id) => program.item(id).ty,
        Form::Constructor(at, data) => program.data(data).constructors[usize::from(at)].ty,
        _ => return true,
    };
    ty.leading(Form::Pi).nth(position).is_none_or(|pi| {
        // Of these types, only those that are Data can be copied at all.
        let is_data = matches!(pi.domain().spine().0.form, Form::Data(_))
            || matches!(pi.domain(), Term { form: Form::Prim(_), parts: [], .. });
        pi.quantity() == Quantity::Reusable && !is_data
    })
}
