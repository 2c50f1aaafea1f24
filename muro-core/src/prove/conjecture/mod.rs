//! Conjecturing the laws that an author might write.
//!
//! A law is about a subject: a call, or a call of a call, such as `peek k (del k xs)`. Subjects are
//! taken from the simplest on, and each is compared on samples with the terms that might equal or
//! bound it, outright or under a condition.

mod claims;
mod cost;
mod names;
mod rearrange;
mod subjects;
mod vocabulary;

use rustc_hash::{FxHashMap, FxHashSet};

use self::claims::Claims;
use self::vocabulary::Vocabulary;
use super::theory::{Conjecture, Head, Statement, Term, Tested, Theory, subterms};
use super::write::Names;
use super::{Budget, Prover, index_of};
use crate::book::EntryId;
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::syntax::Expr;

/// The steps for the vocabulary, for comparing the subjects, and for testing what that gives.
const STEPS: [u64; 3] = [4_000_000, 10_000_000, 4_000_000];
/// How many fresh samples a conjecture must pass.
const TESTS: usize = 80;
/// How many conjectures are kept for each definition, and for the book.
const MOST_FOR_ONE: usize = 64;
const MOST: usize = 600;

/// A definition that laws may mention.
#[derive(Clone, Copy)]
pub(crate) struct Word {
    pub entry: EntryId,
    /// Whether laws about it are wanted. If not, it only serves to state them.
    pub is_target: bool,
    /// What mentioning it adds to the cost of a law.
    pub penalty: u32,
}

/// A general statement that held on samples, and not by computation alone.
pub(crate) struct Candidate<'a> {
    pub statement: Expr<'a>,
    /// A name that says what it means. It may be taken.
    pub name: String,
    /// How much it asks of a reader.
    pub cost: u32,
    /// A definition that it is about.
    pub about: EntryId,
    /// The lemma that proves it, once there is one.
    lemma: Option<u32>,
}

/// A conjecture, with the subject that it was found for.
struct Found<'a> {
    subject: Term<'a>,
    law: Conjecture<'a>,
}

impl<'a> Prover<'a> {
    /// Likely laws about the targets among some definitions, the simplest first.
    pub(crate) fn candidates(&mut self, words: &[Word]) -> Vec<Candidate<'a>> {
        let theory = self.theory;
        let Some(vocabulary) = theory.within(STEPS[0], || Vocabulary::new(theory, words)) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        theory.within(STEPS[1], || {
            let mut claims = Claims::new(&vocabulary);
            for subject in theory.within(STEPS[1] / 4, || vocabulary.subjects()) {
                let laws = if theory.is_exhausted() { break } else { claims.about(&subject) };
                found.extend(laws.into_iter().map(|law| Found { subject: subject.term, law }));
            }
        });
        found.order_by(|found| vocabulary.cost(found));

        let (mut kept, mut counts) = (Vec::new(), FxHashMap::<EntryId, usize>::default());
        theory.within(STEPS[2], || {
            let mut statements = Vec::new();
            for found in &found {
                let parts = subterms([found.subject]);
                let words = parts.iter().filter_map(|part| vocabulary.word(part.head));
                let targets = Vec::from_iter(words.filter(|it| it.is_target).map(|it| it.entry));
                let has_room = |it: &EntryId| counts.get(it) < Some(&MOST_FOR_ONE);
                if kept.len() == MOST || theory.is_exhausted() || !targets.iter().any(has_room) {
                    continue;
                }
                let statement = vocabulary.statement(found);
                let is_new =
                    !statements.iter().any(|general| is_instance(theory, &found.law, general));
                if is_new && matches!(theory.test(&statement, TESTS), Tested::Held(8..)) {
                    statements.push(statement);
                    targets.iter().for_each(|&it| *counts.entry(it).or_default() += 1);
                    kept.push(Candidate {
                        statement: self.writer().statement(&statement),
                        name: names::of(theory, found, &statement),
                        cost: vocabulary.cost(found),
                        about: targets[0],
                        lemma: None,
                    });
                }
            }
        });
        kept
    }

    /// Whether a candidate has a proof that the kernel accepts. No name is used up.
    pub(crate) fn attempt(&mut self, candidate: &mut Candidate<'a>, budget: Budget) -> bool {
        let theory = self.theory;
        let Some(statement) = theory.written_statement(&candidate.statement) else { return false };
        let Ok(lemma) = theory.within(budget.0, || self.search.prove(statement)) else {
            return false;
        };
        let names = std::mem::replace(&mut self.names, Names::new(theory, FxHashSet::default()));
        let proof = self.write(lemma, &self.names.fresh(&candidate.name), &candidate.statement);
        self.names = names;
        candidate.lemma = self.check(&proof.text()).ok().map(|()| index_of(lemma));
        candidate.lemma.is_some()
    }

    /// Gives a candidate a free name, by which other proofs will call it.
    pub(crate) fn name(&mut self, candidate: &Candidate<'a>) -> String {
        let name = self.names.fresh(&candidate.name);
        match candidate.lemma {
            Some(lemma) => self.names.set(lemma, &name),
            None => _ = self.names.reserve(&name),
        }
        name
    }
}

/// Whether a law is a case of a statement, read in either direction.
fn is_instance<'a>(theory: &Theory<'a>, law: &Conjecture<'a>, general: &Statement<'a>) -> bool {
    let mirrored = law.claim.equation().map(|[ty, left, right]| theory.equation(ty, right, left));
    [law.claim].into_iter().chain(mirrored).any(|claim| {
        let mut bindings = vec![None; general.binders.len()];
        theory.matches(general.claim, claim, &mut bindings)
            && general.premises().all(|(_, premise)| {
                law.premises.iter().any(|&it| theory.matching(premise, it, &bindings).is_some())
            })
    })
}

/// The arguments of a call or a constructor, without its type arguments.
fn operands<'a>(term: Term<'a>) -> &'a [Term<'a>] {
    let is_type = |arg: &&Term| arg.is(Prim::Nat);
    &term.args[term.args.iter().take_while(is_type).count()..]
}

/// How many variables, constants and operators a term has.
fn weight(term: Term) -> u32 {
    1 + operands(term).iter().map(|&operand| weight(operand)).sum::<u32>()
}

/// Whether a term is a call with operands.
fn is_call(term: Term) -> bool {
    matches!(term.head, Head::Call(_)) && !operands(term).is_empty()
}

/// The position of the call among a term's operands, and that call.
fn inner_call<'a>(term: Term<'a>) -> Option<(usize, Term<'a>)> {
    operands(term).iter().copied().enumerate().find(|&(_, operand)| is_call(operand))
}
