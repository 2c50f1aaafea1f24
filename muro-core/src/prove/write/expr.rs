//! From the prover's terms to Muro's, with names for the variables and their uses in order.
//!
//! The search takes no notice of how often a variable is used. The arguments of a call of evidence
//! do not count as uses, so each further use of an affine variable is written `the A x`.

use super::Names;
use crate::book::Origin;
use crate::kernel::Quantity;
use crate::primitive::{Literal, Prim};
use crate::prove::theory::{Head, Statement, Term, Theory, variables};
use crate::stack::deep;
use crate::syntax::{Arm, Binder, Expr, Kind, Mark, Match, MatchSort, Mode};

pub struct Writer<'w, 'a> {
    theory: &'a Theory<'a>,
    names: &'w Names<'a>,
    /// The variables in scope with their names, outermost first.
    pub scope: Vec<(Term<'a>, &'a str)>,
    /// The affine variables that have been used, or nothing where uses do not count.
    used: Option<Vec<Term<'a>>>,
    pub needs_identity: bool,
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn new(theory: &'a Theory<'a>, names: &'w Names<'a>) -> Self {
        Self { theory, names, scope: Vec::new(), used: None, needs_identity: false }
    }

    /// Writes a term that stands in a type.
    pub fn ty(&mut self, term: Term<'a>) -> Expr<'a> {
        self.counting(None, term)
    }

    pub fn proof(&mut self, term: Term<'a>) -> Expr<'a> {
        self.counting(Some(Vec::new()), term)
    }

    pub fn statement(&mut self, statement: &Statement<'a>) -> Expr<'a> {
        let (theory, outside, mut binders) = (self.theory, self.scope.len(), Vec::new());
        let variables = theory.variables_for(statement);
        for (binder, &variable) in statement.binders.iter().zip(&variables) {
            let domain = self.ty(theory.instantiate(binder.ty, &variables));
            let name = if binder.is_premise { "_" } else { self.bind(variable, &variables) };
            binders.push((self.binder(name, binder.quantity), domain));
        }
        let claim = self.ty(theory.instantiate(statement.claim, &variables));
        self.scope.truncate(outside);
        binders
            .into_iter()
            .rfold(claim, |rest, (binder, domain)| self.node(Kind::Pi(binder), &[domain, rest]))
    }

    /// Writes a term whose uses are counted among themselves, and then forgotten.
    fn apart(&mut self, term: Term<'a>) -> Expr<'a> {
        self.counting(self.used.as_ref().map(|_| Vec::new()), term)
    }

    fn counting(&mut self, used: Option<Vec<Term<'a>>>, term: Term<'a>) -> Expr<'a> {
        let outer = std::mem::replace(&mut self.used, used);
        let expr = self.expr(term);
        self.used = outer;
        expr
    }

    /// Brings a variable into scope, under a name that hides nothing which `body` needs.
    pub fn bind(&mut self, variable: Term<'a>, body: &[Term<'a>]) -> &'a str {
        let wanted =
            variable.variable().map(|it| it.name).filter(|&name| name != "_").unwrap_or("x");
        let needed = variables(body.iter().copied());
        let is_free = |name: &str| {
            !self.names.is_taken(name)
                && !self.scope.iter().any(|(other, bound)| *bound == name && needed.contains(other))
        };
        let name = self.theory.arena.alloc_str(&super::numbered(wanted, &is_free));
        self.scope.push((variable, name));
        name
    }

    fn node(&self, kind: Kind<'a>, parts: &[Expr<'a>]) -> Expr<'a> {
        Expr::node(self.theory.arena, kind, parts)
    }

    fn expr(&mut self, term: Term<'a>) -> Expr<'a> {
        let (theory, arena) = (self.theory, self.theory.arena);
        deep(|| match term.head {
            Head::Variable(_) => self.variable(term),
            Head::Param(_) | Head::Hole => Expr::leaf(Kind::Hole),
            Head::Number(number) => Expr::literal(arena, Literal::Nat(number)),
            Head::Literal(literal) => Expr::literal(arena, *literal),
            Head::Prim(prim) => self.with_parts(Kind::Prim(prim), term.args),
            Head::Pair => self.with_parts(Kind::Pair, term.args),
            Head::Product => self.with_parts(Kind::Product, term.args),
            Head::Equation => self.with_parts(Kind::Equation, term.args),
            Head::Arrow(quantity) => {
                self.with_parts(Kind::Pi(self.binder("_", quantity)), term.args)
            }
            Head::Constructor(..) => self.call(self.pattern_label(term.head).1, term.args, false),
            Head::Data(entry) | Head::Call(entry) => {
                let is_evidence = theory.checked.book().entry(entry).mode() == Mode::Evidence;
                self.call(theory.name(entry), term.args, is_evidence)
            }
            Head::Lemma(index) => self.call(self.names.of_lemma(index), term.args, true),
            Head::Apply => self.application(term),
            Head::Closure(template) => match (template.head == Head::Match)
                .then(|| theory.arm(template, term.args))
                .flatten()
            {
                // A constructor cannot be written as a scrutinee.
                Some((arm, env)) => self.expr(theory.instantiate(arm, &env)),
                None => self.expr(theory.open(template, term.args)),
            },
            Head::Lambda(quantity) | Head::Pi(quantity) => {
                let (domain, name) =
                    (self.ty(term.args[1]), self.bind(term.args[0], &term.args[2..]));
                let (body, binder) = (self.expr(term.args[2]), self.binder(name, quantity));
                self.scope.pop();
                let is_pi = matches!(term.head, Head::Pi(_));
                self.node(
                    if is_pi { Kind::Pi(binder) } else { Kind::Lambda(binder) },
                    &[domain, body],
                )
            }
            Head::Match => self.cases(term),
            Head::Rewrite => {
                let (equation, (name, motive)) =
                    (self.apart(term.args[0]), self.motive(term.args[1], "z"));
                let body = self.expr(term.args[2]);
                self.node(Kind::Rewrite(name), &[equation, motive, body])
            }
            Head::Symmetry => self.symmetry(term.args[0], term.args[1]),
        })
    }

    pub fn binder(&self, name: &'a str, quantity: Quantity) -> &'a Binder<'a> {
        let mark = match quantity {
            Quantity::Erased => Mark::Erased,
            Quantity::Affine => Mark::Affine,
            Quantity::Linear => Mark::Linear,
            Quantity::Reusable => Mark::Reusable,
        };
        self.theory.arena.alloc(Binder { name, mark })
    }

    fn with_parts(&mut self, kind: Kind<'a>, parts: &[Term<'a>]) -> Expr<'a> {
        let parts: Vec<_> = parts.iter().map(|&part| self.expr(part)).collect();
        self.node(kind, &parts)
    }

    fn variable(&mut self, term: Term<'a>) -> Expr<'a> {
        let variable = term.variable().expect("it is a variable");
        let name =
            Expr::name(self.scope.iter().rfind(|it| it.0 == term).map_or(variable.name, |it| it.1));
        let is_limited = matches!(variable.quantity, Quantity::Affine | Quantity::Linear);
        let Some(used) = self.used.as_mut().filter(|_| is_limited) else { return name };
        if !used.contains(&term) {
            used.push(term);
            return name;
        }
        self.needs_identity = true;
        Expr::name(self.names.identity).applied(self.theory.arena, &[self.ty(variable.ty), name])
    }

    fn call(&mut self, name: &'a str, args: &[Term<'a>], is_evidence: bool) -> Expr<'a> {
        let args: Vec<_> = args
            .iter()
            .map(|&arg| if is_evidence { self.apart(arg) } else { self.expr(arg) })
            .collect();
        Expr::name(name).applied(self.theory.arena, &args)
    }

    fn application(&mut self, term: Term<'a>) -> Expr<'a> {
        let (theory, function) = (self.theory, term.args[0]);
        match function.head {
            // The body of an applied λ would have to show its type, which a constructor does not.
            Head::Closure(lambda) if matches!(lambda.head, Head::Lambda(_)) => {
                let body =
                    theory.instantiate(lambda.args[2], &[function.args, &term.args[1..2]].concat());
                self.expr(theory.applied(body, &term.args[2..]))
            }
            Head::Call(_) => {
                self.expr(theory.term(function.head, &[function.args, &term.args[1..]].concat()))
            }
            _ => {
                let parts: Vec<_> = term.args.iter().map(|&part| self.expr(part)).collect();
                parts[0].applied(theory.arena, &parts[1..])
            }
        }
    }

    fn motive(&mut self, motive: Term<'a>, wanted: &'a str) -> (&'a str, Expr<'a>) {
        let theory = self.theory;
        if !motive.contains(theory.hole()) {
            return ("_", self.ty(motive));
        }
        let variable = theory.variable(wanted, theory.hole(), Quantity::Erased);
        let (name, motive) =
            (self.bind(variable, &[motive]), self.ty(theory.fill(motive, variable)));
        self.scope.pop();
        (name, motive)
    }

    fn symmetry(&mut self, equation: Term<'a>, proof: Term<'a>) -> Expr<'a> {
        let (theory, book) = (self.theory, self.theory.checked.book());
        if book.global("sym").is_some_and(|it| book.file_of(it.entry()).origin == Origin::Prelude) {
            let mut args: Vec<_> = equation.args.iter().map(|&part| self.ty(part)).collect();
            args.push(self.apart(proof));
            return Expr::name("sym").applied(theory.arena, &args);
        }
        let motive = theory.equation(equation.args[0], equation.args[2], theory.hole());
        self.expr(theory.term(Head::Rewrite, &[proof, motive, theory.keyword(Prim::Refl)]))
    }

    /// Writes the arms first, so that it is the scrutinee that gives way if they share a variable.
    fn cases(&mut self, term: Term<'a>) -> Expr<'a> {
        let (arena, before) = (self.theory.arena, self.used.clone());
        let (mut arms, mut bodies, mut after) = (Vec::new(), Vec::new(), before.clone());
        for arm in term.args[2..].chunks(2) {
            let (pattern, outside) = (arm[0], self.scope.len());
            self.used.clone_from(&before);
            let is_named = |field| pattern.head == Head::Pair || arm[1].contains(field);
            let name =
                |&field: &Term<'a>| if is_named(field) { self.bind(field, arm) } else { "_" };
            let fields =
                &*arena.alloc_slice_copy(&pattern.args.iter().map(name).collect::<Vec<_>>());
            arms.push(Arm { label: self.pattern_label(pattern.head).1, fields });
            bodies.push(self.expr(arm[1]));
            self.scope.truncate(outside);
            let used = self.used.iter().flatten().skip(before.as_ref().map_or(0, Vec::len));
            after.iter_mut().for_each(|after| after.extend(used.clone()));
        }
        self.used = after;
        let scrutinee = self.expr(term.args[0]);
        if let [Arm { label: "", fields: &[first, second] }] = arms[..] {
            return self.node(Kind::Let(arena.alloc([first, second])), &[scrutinee, bodies[0]]);
        }
        let wanted = match scrutinee.kind {
            Kind::Name(name) if !term.args[1].contains(term.args[0]) => name,
            _ => "z",
        };
        let (motive, written) = self.motive(term.args[1], wanted);
        let kind = term.args.get(2).map_or(Kind::MatchEmpty(motive), |first| {
            let (sort, arms) = (self.pattern_label(first.head).0, arena.alloc_slice_copy(&arms));
            Kind::Match(arena.alloc(Match { sort, motive, arms }))
        });
        self.node(kind, &[&[scrutinee, written], &bodies[..]].concat())
    }

    /// The sort of match in which a constructor is a pattern, and its label there. A pair has none.
    fn pattern_label(&self, head: Head<'a>) -> (MatchSort, &'a str) {
        match head {
            Head::Number(_) => (MatchSort::Nat, "0"),
            Head::Prim(Prim::Suc) => (MatchSort::Nat, "suc"),
            Head::Prim(prim @ (Prim::WTrue | Prim::WFalse)) => (MatchSort::Bool, prim.keyword()),
            Head::Prim(prim) => (MatchSort::Opt, prim.keyword()),
            Head::Literal(Literal::Atom(atom)) => (MatchSort::Atom, atom),
            Head::Constructor(data, at) => {
                (MatchSort::Data, self.theory.data(data).constructors[at as usize].name)
            }
            _ => (MatchSort::Data, ""),
        }
    }
}
