//! The proof terms for single steps of reasoning.

use crate::primitive::{Literal, Prim};
use crate::prove::theory::{Head, Term, Theory};

/// A proposition with its proof, whose type the kernel can infer.
#[derive(Clone, Copy)]
pub struct Fact<'a> {
    pub proposition: Term<'a>,
    pub proof: Term<'a>,
}

/// A proof of `from ≡ to`.
#[derive(Clone, Copy)]
pub struct Equality<'a> {
    pub ty: Term<'a>,
    pub from: Term<'a>,
    pub to: Term<'a>,
    pub proof: Term<'a>,
}

/// A change of `from` to `to` in the hole of a motive.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub equality: Equality<'a>,
    pub motive: Term<'a>,
}

impl<'a> Fact<'a> {
    /// A variable that stands for a proof.
    pub fn assumed(proof: Term<'a>) -> Self {
        Self { proposition: proof.variable().expect("an assumption is a variable").ty, proof }
    }

    pub fn equality(self) -> Option<Equality<'a>> {
        let [ty, from, to] = self.proposition.equation()?;
        Some(Equality { ty, from, to, proof: self.proof })
    }
}

impl<'a> Equality<'a> {
    pub fn fact(self, theory: &Theory<'a>) -> Fact<'a> {
        Fact { proposition: theory.equation(self.ty, self.from, self.to), proof: self.proof }
    }

    pub fn reversed(self, theory: &Theory<'a>) -> Self {
        let proof = match self.proof.head {
            Head::Symmetry => self.proof.args[1],
            _ => theory.term(Head::Symmetry, &[self.fact(theory).proposition, self.proof]),
        };
        Self { from: self.to, to: self.from, proof, ..self }
    }
}

impl<'a> Step<'a> {
    /// Changes every occurrence in a term. A constructor also goes where it lets a call unfold.
    pub fn everywhere(theory: &Theory<'a>, term: Term<'a>, equality: Equality<'a>) -> Self {
        let motive = if equality.to.head.is_constructor() {
            theory.motive(term, equality.from)
        } else {
            theory.replace(term, equality.from, theory.hole())
        };
        Self { equality, motive }
    }

    pub fn result(&self, theory: &Theory<'a>) -> Term<'a> {
        theory.normal(theory.fill(self.motive, self.equality.to))
    }
}

impl<'a> Theory<'a> {
    /// Proves a claim from a proof of what the steps turn it into.
    pub fn before(&self, steps: &[Step<'a>], proof: Term<'a>) -> Term<'a> {
        steps.iter().rfold(proof, |rest, &Step { equality, motive }| {
            let by_itself = match motive.equation().filter(|_| rest.is(Prim::Refl)) {
                Some([_, left, right]) if (left.head, right) == (Head::Hole, equality.to) => {
                    Some(equality)
                }
                Some([_, left, right]) if (left, right.head) == (equality.to, Head::Hole) => {
                    Some(equality)
                        .filter(|it| it.proof.head == Head::Symmetry)
                        .map(|it| it.reversed(self))
                }
                _ => None,
            };
            by_itself.map_or_else(
                || self.term(Head::Rewrite, &[equality.proof, motive, rest]),
                |it| it.proof,
            )
        })
    }

    /// Proves what the steps turn a fact into, from its proof.
    pub fn after(&self, steps: &[Step<'a>], proof: Term<'a>) -> Term<'a> {
        steps.iter().fold(proof, |proof, step| {
            self.term(Head::Rewrite, &[step.equality.reversed(self).proof, step.motive, proof])
        })
    }

    /// Proves any claim from a proof of `Empty`.
    pub fn absurd(&self, contradiction: Term<'a>, claim: Term<'a>) -> Term<'a> {
        if claim.is(Prim::Empty) { contradiction } else { self.cases(contradiction, claim, &[]) }
    }

    /// One half of a proof of a product.
    pub fn half(&self, pair: Fact<'a>, at: usize) -> Fact<'a> {
        let half = |at: usize| {
            let ty = pair.proposition.args[at];
            self.variable(["a", "b"][at], ty, crate::kernel::Quantity::Affine)
        };
        let (halves, proposition) = ([half(0), half(1)], pair.proposition.args[at]);
        let proof =
            self.cases(pair.proof, proposition, &[[self.term(Head::Pair, &halves), halves[at]]]);
        Fact { proposition, proof }
    }

    /// Proves `Empty`, if the two sides are different constructors or literals.
    pub fn clash(&self, equality: Equality<'a>) -> Option<Term<'a>> {
        let (scrutinee, head) = match (equality.from.head, equality.to.head) {
            (Head::Literal(literal), Head::Literal(other)) if literal != other => {
                let test = match literal {
                    Literal::Word(..) => Prim::Eqi,
                    Literal::String(_) => Prim::StrEq,
                    Literal::Bytes(_) if equality.ty.is(Prim::Slice) => Prim::SliceEq,
                    Literal::Bytes(_) => Prim::BytesEq,
                    _ => return None,
                };
                let same = self.term(Head::Prim(test), &[self.hole(), equality.to]);
                ((same, self.keyword(Prim::WBool)), Head::Prim(Prim::WTrue))
            }
            _ => {
                let heads = (self.constructed(equality.from)?.0, self.constructed(equality.to)?.0);
                ((self.hole(), equality.ty), Some(heads.1).filter(|&head| head != heads.0)?)
            }
        };
        let truth = |pattern: Term<'a>| {
            self.keyword(if pattern.head == head { Prim::Unit } else { Prim::Empty })
        };
        let motive = self.function_by_cases(scrutinee, self.keyword(Prim::Type), &truth)?;
        Some(self.term(Head::Rewrite, &[equality.proof, motive, self.keyword(Prim::Tt)]))
    }

    /// The equations between the fields, if the two sides have the same constructor.
    pub fn injection(&self, equality: Equality<'a>) -> Option<Vec<Fact<'a>>> {
        let ((head, left), (_, right)) =
            (self.constructed(equality.from)?, self.constructed(equality.to)?);
        let mut facts = Vec::new();
        for (at, ty) in self.field_types(equality.ty, head)?.into_iter().enumerate() {
            let field = if head == Head::Pair {
                let pair = Fact { proposition: equality.ty, proof: self.hole() };
                self.close(self.half(pair, at).proof)
            } else {
                let field = |pattern: Term<'a>| {
                    if pattern.head == head { pattern.args[at] } else { right[at] }
                };
                self.function_by_cases((self.hole(), equality.ty), ty, &field)?
            };
            let parts =
                [equality.proof, self.equation(ty, field, right[at]), self.keyword(Prim::Refl)];
            let proposition = self.equation(ty, left[at], right[at]);
            facts.push(Fact { proposition, proof: self.term(Head::Rewrite, &parts) });
        }
        Some(facts)
    }

    fn function_by_cases(
        &self,
        (scrutinee, ty): (Term<'a>, Term<'a>),
        result: Term<'a>,
        body: &dyn Fn(Term<'a>) -> Term<'a>,
    ) -> Option<Term<'a>> {
        let patterns = self.variants(ty)?.iter().map(|variant| self.pattern(variant, scrutinee));
        let arms: Vec<_> = patterns.map(|pattern| [pattern, body(pattern)]).collect();
        Some(self.close(self.cases(scrutinee, result, &arms)))
    }
}
