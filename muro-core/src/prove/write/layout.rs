//! Proofs as indented text: a line for each rewrite and each arm.

use crate::stack::deep;
use crate::syntax::{Expr, Kind, MatchSort};

const WIDTH: usize = 100;

/// A term as it follows `:=` or a tag, on lines that are indented by two.
pub fn indented(expr: &Expr) -> String {
    let mut page = Page { text: "  ".into() };
    page.term(expr, 2);
    page.text
}

/// An entry's text up to its `:=`.
pub fn heading(name: &str, ty: &Expr) -> String {
    let line = format!("def {name} : evidence {ty:#} :=");
    if line.chars().count() <= WIDTH {
        line
    } else {
        format!("def {name} : evidence\n{} :=", indented(ty))
    }
}

struct Page {
    text: String,
}

impl Page {
    fn fits(&self, more: &str) -> bool {
        self.text.chars().rev().take_while(|&letter| letter != '\n').count() + more.chars().count()
            <= WIDTH
    }

    fn new_line(&mut self, indent: usize) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(' ', indent));
    }

    /// Leaves a space if what comes next may stay on this line, and else starts a new one.
    fn gap(&mut self, stays: bool, indent: usize) {
        if stays { self.text.push(' ') } else { self.new_line(indent) }
    }

    fn fill(&mut self, piece: &str, indent: usize) {
        self.gap(self.fits(&format!(" {piece}")), indent);
        self.text += piece;
    }

    fn follow(&mut self, expr: &Expr, indent: usize) {
        self.gap(is_one_step(expr) && self.fits(&format!(" {expr:#}")), indent);
        self.term(expr, indent);
    }

    fn term(&mut self, expr: &Expr, indent: usize) {
        let line = is_one_step(expr).then(|| format!("{expr:#}"));
        if let Some(line) = line.filter(|line| self.fits(line)) {
            return self.text += &line;
        }
        deep(|| match (expr.kind, expr.parts) {
            (Kind::Lambda(_) | Kind::Pi(_), _) => self.binders(expr, indent),
            (Kind::Rewrite(name), [equation, motive, body]) => {
                self.eliminator("rewrite ", equation, indent);
                self.fill(&format!("motive (λ {name} → {motive:#}) in"), indent + 2);
                self.gap(body.parts.is_empty(), indent);
                self.term(body, indent);
            }
            (Kind::MatchEmpty(name), [proof, motive]) => {
                self.eliminator("matchEmpty ", proof, indent);
                self.fill(&format!("motive (λ {name} → {motive:#})"), indent + 2);
            }
            (Kind::Match(cases), [scrutinee, motive, bodies @ ..])
                if cases.sort != MatchSort::Atom =>
            {
                self.eliminator("match ", scrutinee, indent);
                self.fill(&format!("motive (λ {} → {motive:#})", cases.motive), indent + 4);
                for (at, (arm, body)) in cases.arms.iter().zip(bodies).enumerate() {
                    self.new_line(indent + 2);
                    self.text += &format!("| {} =>", [&[arm.label], arm.fields].concat().join(" "));
                    self.arm(body, at + 1 == bodies.len(), indent + 4);
                }
            }
            (Kind::Pair, [left, right]) => {
                self.text.push('(');
                self.term(left, indent + 1);
                self.text.push(',');
                self.new_line(indent + 1);
                self.term(right, indent + 1);
                self.text.push(')');
            }
            (Kind::App, [head, args @ ..]) => {
                self.enclosed(head, indent);
                args.iter().for_each(|arg| self.argument(arg, indent + 2));
            }
            _ => self.text += &format!("{expr:#}"),
        });
    }

    fn binders(&mut self, mut expr: &Expr, indent: usize) {
        let mut is_first = true;
        while let (Kind::Lambda(_) | Kind::Pi(_), &[domain, _]) = (expr.kind, expr.parts) {
            let binder =
                format!("{:#}", Expr { parts: &[domain, Expr::leaf(Kind::Hole)], ..*expr });
            let binder = binder.trim_end_matches(" ?");
            if std::mem::take(&mut is_first) {
                self.text += binder
            } else {
                self.fill(binder, indent)
            }
            expr = &expr.parts[1];
        }
        self.follow(expr, if indent == 2 { 4 } else { indent });
    }

    fn eliminator(&mut self, keyword: &str, subject: &Expr, indent: usize) {
        self.text += keyword;
        if subject.kind == Kind::App && subject.parts[0].parts.is_empty() {
            self.term(subject, indent + 2);
        } else {
            self.enclosed(subject, indent + 2);
        }
    }

    fn arm(&mut self, body: &Expr, is_last: bool, indent: usize) {
        if is_last || !tails(body).any(|tail| matches!(tail.kind, Kind::Match(_))) {
            return self.follow(body, indent);
        }
        self.new_line(indent);
        self.enclosed(body, indent);
    }

    /// A name stays on its line, where it cannot be taken for the start of an entry.
    fn argument(&mut self, arg: &Expr, indent: usize) {
        self.gap(
            arg.parts.is_empty() || is_one_step(arg) && self.fits(&format!(" ({arg:#})")),
            indent,
        );
        self.enclosed(arg, indent);
    }

    fn enclosed(&mut self, expr: &Expr, indent: usize) {
        if expr.parts.is_empty() || matches!(expr.kind, Kind::Pair | Kind::Equation) {
            return self.term(expr, indent);
        }
        self.text.push('(');
        self.term(expr, indent + 1);
        self.text.push(')');
    }
}

/// What a term goes on to, as far right as it can.
fn tails<'e, 'a>(expr: &'e Expr<'a>) -> impl Iterator<Item = &'e Expr<'a>> {
    let is_open =
        |expr: &Expr| matches!(expr.kind, Kind::Lambda(_) | Kind::Let(_) | Kind::Rewrite(_));
    std::iter::successors(Some(expr), move |expr| expr.parts.last().filter(|_| is_open(expr)))
}

fn is_one_step(expr: &Expr) -> bool {
    let rewrites = tails(expr).filter(|tail| matches!(tail.kind, Kind::Rewrite(_)));
    rewrites.count() < 2 && !tails(expr).any(|tail| matches!(tail.spine().0.kind, Kind::Match(_)))
}
