//! The operators that the reference lacks. They read the checker's types, so that few of their
//! mutants are discarded, and each offers only a few changes for a node.

mod body;
mod change_comparison;
mod change_literal;
mod constant;
mod duplicates;
mod flip;
mod node_types;
mod off_by_one;
mod replace_body;
mod replace_inner_ctor;
mod replace_op;
mod skip_call;
mod swap_fields;
mod swap_operands;
mod swap_projection;

use self::body::{Body, Site};
use self::duplicates::Seen;
use super::Operator;
use super::index::Index;
use super::mutant::{Ancestor, Candidate, Flow, Offer};
use crate::Arena;
use crate::book::EntryId;
use crate::stack::deep;
use crate::syntax::{Expr, Kind};

type Operate = for<'a> fn(&Body<'_, 'a>, &Site<'_, 'a>, Offer<'_, 'a>) -> Flow;

/// Those that are tried at every node. Where two make the same change, the earlier has it.
const OPERATORS: &[(Operator, Operate)] = &[
    (Operator::ChangeLiteral, change_literal::offer),
    (Operator::ChangeComparison, change_comparison::offer),
    (Operator::ReplaceOp, replace_op::offer),
    (Operator::SwapOperands, swap_operands::offer),
    (Operator::FlipBool, flip::boolean),
    (Operator::FlipOption, flip::option),
    (Operator::OffByOne, off_by_one::offer),
    (Operator::ReplaceInnerCtor, replace_inner_ctor::offer),
    (Operator::SwapFields, swap_fields::offer),
    (Operator::SwapProjection, swap_projection::offer),
    (Operator::SkipCall, skip_call::offer),
];

/// All the extra candidates of a definition, in the order of their numbers.
pub fn candidates<'a>(index: &Index<'a>, arena: &'a Arena, def: EntryId) -> Vec<Candidate<'a>> {
    let Some(definition) = index.checked.book().definition(def) else { return Vec::new() };
    let body = Body::new(index, arena, def);
    let mut walk = Walk { body: &body, seen: Seen::classic(index, arena, def), found: Vec::new() };
    walk.visit(&definition.body, None);
    // Last, so that `wtrue` becoming `wfalse` is a `flip_bool` even where it is the whole body.
    if let Some(site) = replace_body::site(&body, &definition.body) {
        walk.operate(&site, (Operator::ReplaceBody, replace_body::offer));
    }
    walk.found
}

struct Walk<'w, 'a> {
    body: &'w Body<'w, 'a>,
    seen: Seen<'a>,
    found: Vec<Candidate<'a>>,
}

impl<'a> Walk<'_, 'a> {
    fn visit(&mut self, node: &'a Expr<'a>, parent: Option<&'a Ancestor<'a>>) {
        // Types, proofs, erased arguments and arms that the indices rule out are left alone.
        let Some(typed) = self.body.typed(node) else { return };
        let site = Site { node, parent, typed };
        if site.first_part_of() != Some(Kind::App) {
            OPERATORS.iter().for_each(|&operator| self.operate(&site, operator));
        }
        let parent = Some(&*self.body.arena.alloc(Ancestor { node, parent }));
        for (_, part) in self.body.free_parts(node) {
            deep(|| self.visit(part, parent));
        }
    }

    fn operate(&mut self, site: &Site<'_, 'a>, (operator, offer): (Operator, Operate)) {
        let Site { node, parent, .. } = *site;
        let _ = offer(self.body, site, &mut |replacement| {
            if self.body.suits(site, &replacement) && self.seen.insert(node, &replacement) {
                self.found.push(Candidate { operator, site: node, parent, replacement });
            }
            Flow::Continue(())
        });
    }
}
