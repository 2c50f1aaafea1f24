//! The test by which two bodies count as the same function.

use crate::kernel::Reduced;
use crate::kernel::machine::{Machine, Thunk};
use crate::kernel::term::Form;
use crate::primitive::Prim;

impl<'a> Machine<'a> {
    /// Conversion, and where that finds a mismatch, the same test part by part. The second look
    /// matters for stuck matches on atoms, which convert only if they are identical.
    pub(super) fn equivalent(
        &mut self,
        left: &'a Thunk<'a>,
        right: &'a Thunk<'a>,
    ) -> Reduced<bool> {
        if left.shares(right) {
            return Ok(true);
        }
        let (a, b) = (left.term, right.term);
        let (by_parts, only_by_parts) = match a.form {
            _ if !a.same_head(b) => (false, false),
            Form::Lambda | Form::Pi | Form::Pair | Form::Prim(Prim::Suc) => (true, true),
            Form::Match(_) => {
                let on = a.parts[0].form;
                (true, matches!(on, Form::Local(_)) && on == b.parts[0].form)
            }
            form => (form == Form::App, false),
        };
        if !only_by_parts && self.convertible(left, right)? {
            return Ok(true);
        }
        if !by_parts {
            return Ok(false);
        }
        for (a, b) in a.parts.iter().zip(b.parts).filter(|(a, b)| !a.shares(b)) {
            let (a, b) = self.open_parts((a, left.env), (b, right.env))?;
            if !Self::nested(self, |machine| machine.equivalent(a, b))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
