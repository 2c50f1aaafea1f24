//! Proving that a mutant is the same function as the original.
//!
//! The theorem says that the original satisfies the mutant's defining equation. If the mutant
//! terminates, that equation has one solution, so the two are equal.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::search::{Comparison, Ground, Search, Theorem, called};
use super::theory::{Head, Statement, Term, Theory, subterms};
use super::write::{Writer, known_shape};
use super::{Entry, Prover, Workspace, index_of};
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::{Checked, Quantity};
use crate::mutate::Mutant;
use crate::recheck::Change;
use crate::sameness::{Same, SameBy};
use crate::syntax::{Expr, Kind, parse_term};

/// For each effort, the steps for following one mutant to its goal, and for proving one goal.
const STEPS_FOR_A_MUTANT: [u64; 3] = [5_000, 12_000, 60_000];
const STEPS_FOR_A_GOAL: [u64; 3] = [12_000, 60_000, 600_000];
/// A longer statement is not quoted as a reason.
const LONGEST_REASON: usize = 70;

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    /// Less than a few hundred inputs cost.
    Brief,
    /// Less than the long search for a witness costs.
    Quick,
    /// For a mutant that nothing else has decided.
    Thorough,
}

/// How likely the prover is to do better than the solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prospect {
    /// The code only takes data apart.
    Good,
    /// It computes with words, but one call stands for another.
    Fair,
    /// The body is large, or the change is among words.
    Poor,
}

/// Shows mutants of one book to be the same function. Threads share it, and with it the goals.
pub struct SamenessProver<'a> {
    checked: &'a Checked<'a>,
    /// Each goal is proved from its text alone, by a new prover, so the order of mutants cannot matter.
    goals: Mutex<FxHashMap<(String, Effort), Slot>>,
    uses_words: OnceLock<Vec<bool>>,
}

type Slot = Arc<OnceLock<Option<Settled>>>;

/// The lemma that proves a goal, with the entries that the book lacks for it.
#[derive(Clone)]
struct Settled {
    name: String,
    entries: Vec<Entry>,
}

impl<'a> SamenessProver<'a> {
    /// A prover that has met no goal yet.
    pub fn new(checked: &'a Checked<'a>) -> Self {
        Self { checked, goals: Mutex::default(), uses_words: OnceLock::new() }
    }

    /// A proof of sameness that the kernel has checked, if one is found.
    pub fn prove(&self, mutant: &Mutant, effort: Effort) -> Option<Same> {
        let arena = Arena::new();
        let workspace = Workspace::new(&arena, self.checked);
        let mut prover = Prover::new(&workspace, []);
        let theory = prover.theory;
        let (old, new) =
            (&self.checked.book().definition(mutant.def)?.body, &*arena.alloc(mutant.body(&arena)));
        let (variables, equation) = defining_equations(theory, mutant, [old, new])?;

        let mut entries = Vec::new();
        let mut lemma = |search: &mut _, statement: &_| {
            let ty =
                Writer::new(theory, &prover.names).statement(&with_plain_names(theory, statement));
            let settled = self.settle(&ty.to_string(), effort)?;
            let lemma = Search::record(search, None);
            prover.names.set(index_of(lemma), &settled.name);
            entries.push((lemma, settled.entries));
            Some(lemma)
        };
        let mut comparison = Comparison::new(&mut lemma, effort == Effort::Thorough);
        let proof = theory.within(STEPS_FOR_A_MUTANT[effort as usize], || {
            comparison.prove(&mut prover.search, equation)
        })?;
        let ground = comparison.ground;

        let ty = written_theorem(&mut prover, mutant, new, (&variables, equation.args[0]))?;
        entries.retain(|&(lemma, _)| subterms([proof]).iter().any(|it| it.head == lemma.head));
        let proof = variables.iter().rfold(proof, |body, &variable| theory.lambda(variable, body));
        let theorem =
            prover.search.record(Some(Theorem { statement: theory.statement(equation), proof }));
        let name = prover.names.fresh(&format!("{}-same", theory.name(mutant.def)));
        let mut proof = prover.write(theorem, &name, &ty);
        for entry in entries.into_iter().flat_map(|(_, entries)| entries) {
            if !proof.lemmas.contains(&entry) {
                proof.lemmas.push(entry);
            }
        }
        let text = proof.text();
        let is_sound = prover.check(&text).is_ok()
            && Change::terminates(self.checked, mutant.def, (mutant.site, &mutant.replacement));
        is_sound.then(|| Same {
            by: SameBy::Proof,
            reason: reason(&mut prover, ground),
            proof: Some(text),
        })
    }

    /// Whether a mutant is worth an early try.
    pub fn prospect(&self, mutant: &Mutant) -> Prospect {
        const LARGE_BODY: usize = 1000;
        let body = self.checked.book().definition(mutant.def).map(|it| &it.body);
        let are_calls = [mutant.site, &mutant.replacement].iter().all(|it| it.kind == Kind::App);
        if body.is_none_or(|body| body.descendants().nth(LARGE_BODY).is_some()) {
            Prospect::Poor
        } else if !self.uses_words(mutant.def) {
            Prospect::Good
        } else if are_calls {
            Prospect::Fair
        } else {
            Prospect::Poor
        }
    }

    fn uses_words(&self, entry: EntryId) -> bool {
        self.uses_words.get_or_init(|| users_of_words(self.checked))[entry.0 as usize]
    }

    fn settle(&self, goal: &str, effort: Effort) -> Option<Settled> {
        let slot = self
            .goals
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry((goal.into(), effort))
            .or_default()
            .clone();
        slot.get_or_init(|| self.prove_goal(goal, effort)).clone()
    }

    fn prove_goal(&self, goal: &str, effort: Effort) -> Option<Settled> {
        let arena = Arena::new();
        let workspace = Workspace::new(&arena, self.checked);
        let mut prover = Prover::new(&workspace, []);
        let (theory, ty) = (prover.theory, parse_term(&arena, arena.alloc_str(goal)).ok()?);
        let statement = theory.written_statement(&ty)?;
        // No proof can look into a word, so a goal that computes with words is seldom worth a long search.
        let functions = called(theory, [theory.key(&statement)].into_iter());
        let is_wasted =
            effort == Effort::Thorough && functions.iter().any(|&it| self.uses_words(it));
        let effort = if is_wasted { Effort::Quick } else { effort };
        let lemma = theory
            .within(STEPS_FOR_A_GOAL[effort as usize], || prover.search.prove(statement))
            .ok()?;
        let theorem = prover.search.theorems[index_of(lemma) as usize].as_ref()?;
        if let Some(name) = restated(theory, theorem.proof) {
            return Some(Settled { name: name.into(), entries: Vec::new() });
        }
        let name = prover.names.for_statement(&statement);
        let proof = prover.write(lemma, &name, &ty);
        Some(Settled { name, entries: proof.lemmas.into_iter().chain([proof.theorem]).collect() })
    }
}

/// The definition's variables, and the equation between what lies under them in the two bodies.
fn defining_equations<'a>(
    theory: &Theory<'a>,
    mutant: &Mutant,
    [old, new]: [&Expr<'a>; 2],
) -> Option<(Vec<Term<'a>>, Term<'a>)> {
    let (mut ty, mut variables) = (theory.signature(mutant.def)?, Vec::new());
    for lambda in lambdas(old) {
        let Kind::Lambda(binder) = lambda.kind else { continue };
        let domain = theory.domain(ty).or_else(|| theory.domain(theory.normal(ty)))?;
        let quantity = if domain.quantity == Quantity::Erased {
            Quantity::Erased
        } else {
            theory.quantity_for(domain.ty)
        };
        variables.push(theory.variable(binder.name, domain.ty, quantity));
        ty = theory.codomain(ty, *variables.last()?)?;
    }
    let (own, new) =
        theory.translate_function(new).filter(|(own, _)| own.len() == variables.len())?;
    let [old, new] = [theory.body(mutant.def)?.template, theory.template(new, &own)]
        .map(|it| theory.instantiate(it, &variables));
    Some((variables, theory.equation(theory.normal(ty), old, new)))
}

/// For each entry, whether it or one that it names has an operation on words or bytes.
fn users_of_words(checked: &Checked) -> Vec<bool> {
    let (book, graph) = (checked.book(), &checked.program.graph);
    let is_operation = |it: &Expr| matches!(it.kind, Kind::Prim(prim) if prim.is_operation());
    let has_operation = |&id: &EntryId| {
        book.definition(id).is_some_and(|it| it.body.descendants().any(is_operation))
    };
    graph.leads_to_any(book.ids().filter(has_operation).collect())
}

fn lambdas<'e, 'a>(body: &'e Expr<'a>) -> impl Iterator<Item = &'e Expr<'a>> {
    std::iter::successors(Some(body), |lambda| lambda.parts.get(1))
        .take_while(|it| matches!(it.kind, Kind::Lambda(_)))
}

/// The theorem's type. It quotes the mutant's own body, so it owes nothing to the prover's translation.
fn written_theorem<'a>(
    prover: &mut Prover<'a>,
    mutant: &Mutant,
    new: &Expr<'a>,
    (variables, result): (&[Term<'a>], Term<'a>),
) -> Option<Expr<'a>> {
    let (arena, function) = (prover.theory.arena, prover.theory.name(mutant.def));
    let bound: Vec<_> = variables.iter().filter_map(|it| it.variable()).collect();
    let mut names = Vec::new();
    for (at, variable) in bound.iter().enumerate() {
        // The body cannot mention a variable that a later one hides.
        let is_hidden = bound[at + 1..].iter().any(|later| later.name == variable.name);
        let unused = || &*arena.alloc_str(&prover.names.fresh(&format!("hidden-{at}-")));
        names.push(if is_hidden { unused() } else { variable.name });
    }
    if names.contains(&function) {
        return None;
    }
    let mut writer = prover.writer();
    writer.scope.extend(variables.iter().copied().zip(names.iter().copied()));
    let call = Expr::name(function)
        .applied(arena, &names.iter().map(|name| Expr::name(name)).collect::<Vec<_>>());
    let body = lambdas(new).last().map_or(*new, |lambda| lambda.parts[1]);
    let claim = Expr::node(arena, Kind::Equation, &[writer.ty(result), call, body]);
    Some(bound.iter().zip(names).rfold(claim, |rest, (variable, name)| {
        Expr::node(
            arena,
            Kind::Pi(writer.binder(name, variable.quantity)),
            &[writer.ty(variable.ty), rest],
        )
    }))
}

/// The statement with names that go by position, so that one goal has one text.
fn with_plain_names<'a>(theory: &Theory<'a>, statement: &Statement<'a>) -> Statement<'a> {
    let binders = theory.arena.alloc_slice_copy(statement.binders);
    for (binder, name) in binders.iter_mut().zip(["a", "b", "c", "d"].into_iter().cycle()) {
        binder.name = if binder.quantity == Quantity::Erased { "A" } else { name };
    }
    Statement { binders, ..*statement }
}

/// The evidence of the book that a proof does no more than call on its own variables.
fn restated<'a>(theory: &Theory<'a>, mut proof: Term<'a>) -> Option<&'a str> {
    let mut variables = Vec::new();
    while let Head::Lambda(_) = proof.head {
        variables.push(proof.args[0]);
        proof = proof.args[2];
    }
    let Head::Call(entry) = proof.head else { return None };
    (proof.args == variables).then(|| theory.name(entry))
}

fn reason<'a>(prover: &mut Prover<'a>, ground: Ground<'a>) -> String {
    let theory = prover.theory;
    let statement = match ground {
        Ground::Computation => return "both compute to the same term".into(),
        Ground::Unreachable => return "no input reaches the change".into(),
        Ground::Facts => return "the matches above the change make both equal".into(),
        Ground::Lemma(statement) => statement,
    };
    if let Some((function, shape)) = known_shape(theory, &statement) {
        return format!("`{function}` {}", shape.predicate());
    }
    let ty = prover.writer().statement(&statement);
    let claim = std::iter::successors(Some(&ty), |pi| {
        pi.parts.get(1).filter(|_| matches!(pi.kind, Kind::Pi(_)))
    })
    .last();
    let place = if statement.premises().next().is_some() { " in that arm" } else { "" };
    let quoted = claim.and_then(|claim| {
        Some(format!("`{:#}` equals `{:#}`{place}", claim.parts.get(1)?, claim.parts.get(2)?))
    });
    quoted
        .filter(|it| it.chars().count() <= LONGEST_REASON)
        .unwrap_or_else(|| "both are equal in every case".into())
}
