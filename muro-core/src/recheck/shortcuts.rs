//! What a re-check of a proof can skip.
//!
//! If typing an entry never has to compute a type to see its form, it takes the same course under
//! every mutant. Only a conversion can then end differently, and only one that computes. So the
//! entry is typed once more, to find the terms in which no conversion computes.

use std::cell::{Cell, RefCell};

use crate::Arena;
use crate::book::EntryId;
use crate::kernel::Checked;
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::{Observer, Rule, Type, Typer};
use crate::syntax::NodeId;

/// The rules that pass under every mutant, for the entries that have been asked about.
#[derive(Default)]
pub(super) struct Shortcuts {
    /// A set of [`Rule`]s for each node.
    skipped: Vec<u8>,
    /// For each entry that has been looked at, whether anything in it is skipped.
    helps: Vec<Option<bool>>,
}

impl Shortcuts {
    /// The observer that skips what it can in an entry, if that is worth the while.
    pub fn of(&mut self, checked: &Checked, entry: EntryId, scratch: &Arena) -> Option<&Self> {
        // An example is one conversion.
        if checked.program.bodies[entry.0 as usize].term.parts.is_empty() {
            return None;
        }
        self.helps.resize(checked.book().ids().len(), None);
        let known = self.helps[entry.0 as usize];
        let helps = known.unwrap_or_else(|| self.learn(checked, entry, scratch));
        self.helps[entry.0 as usize] = Some(helps);
        helps.then_some(self)
    }

    fn learn(&mut self, checked: &Checked, entry: EntryId, scratch: &Arena) -> bool {
        let survey = Survey::default();
        let machine = checked.first_check_machine(scratch);
        Typer::new(machine).with_observer(&survey).entry(entry, checked.program.graph.block(entry));
        if survey.computes_forms.get() {
            return false;
        }
        self.skipped.resize(checked.book().node_count(), 0);
        let finished = survey.finished.borrow();
        for run in finished.iter() {
            self.skipped[run.node.0 as usize] |= run.rule as u8;
        }
        // A node that was typed twice must have computed nothing twice.
        for run in finished.iter().filter(|run| run.computed || run.node == NodeId::BUILT) {
            self.skipped[run.node.0 as usize] &= !(run.rule as u8);
        }
        true
    }
}

impl<'a> Observer<'a> for Shortcuts {
    fn enter(&self, _: &Typer<'a>, rule: Rule, term: &Term) -> bool {
        self.skipped[term.source.id.0 as usize] & rule as u8 == 0
    }
}

/// Finds the rules in which nothing computes.
#[derive(Default)]
struct Survey {
    computes_forms: Cell<bool>,
    /// For each rule under way, the length of `finished` and the work done when it began.
    begun: RefCell<Vec<(usize, u64)>>,
    finished: RefCell<Vec<RuleRun>>,
}

struct RuleRun {
    node: NodeId,
    rule: Rule,
    /// Recursive calls count too, since the kind of an error depends on the calls before it.
    computed: bool,
}

impl<'a> Observer<'a> for Survey {
    fn enter(&self, typer: &Typer<'a>, _: Rule, _: &Term) -> bool {
        self.begun.borrow_mut().push((self.finished.borrow().len(), typer.work_done()));
        true
    }

    fn leave(&self, typer: &Typer<'a>, rule: Rule, term: &Term) {
        let (inner, work) = self.begun.borrow_mut().pop().expect("a rule is entered first");
        let (mut finished, computed) = (self.finished.borrow_mut(), work != typer.work_done());
        if !computed {
            finished.truncate(inner);
        }
        finished.push(RuleRun { node: term.source.id, rule, computed });
    }

    fn inspect(&self, typer: &mut Typer<'a>, ty: Option<Type<'a>>) {
        if !ty.is_some_and(|ty| shows_its_form(typer, ty)) {
            self.computes_forms.set(true);
        }
    }
}

fn shows_its_form<'a>(Typer { machine, .. }: &mut Typer<'a>, ty: Type<'a>) -> bool {
    let ty = machine.peel(ty);
    match machine.head(ty) {
        // The motive of a match on data, applied.
        Form::Lambda if ty.term.form == Form::App => {
            let motive = machine.part(ty, 0).term;
            let saturated = motive.leading(Form::Lambda).count() + 1 == ty.term.parts.len();
            saturated && motive.inside(Form::Lambda).spine().0.form.is_rigid()
        }
        head => head.is_rigid(),
    }
}
