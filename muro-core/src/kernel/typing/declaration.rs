//! Data declarations.

use super::{Checking, Typer};
use crate::book::EntryId;
use crate::kernel::machine::Value;
use crate::kernel::program::ConstructorItem;
use crate::kernel::term::{Form, Quantity, Term};
use crate::primitive::Prim;
use crate::syntax::Mode;

impl<'a> Typer<'a> {
    pub(super) fn index_types(&mut self, id: EntryId) -> Checking<()> {
        self.machine.program.data(id).indices.iter().try_for_each(|index| {
            self.well_formed(index)?;
            self.require_absent(id, index)
        })
    }

    pub(super) fn constructor_declaration(
        &mut self,
        id: EntryId,
        constructor: &ConstructorItem<'a>,
    ) -> Checking<()> {
        let (name, data) = (constructor.name, self.machine.program.data(id));
        if data.constructors.len() > usize::from(u16::MAX) {
            return Err(self.refuse(
                constructor.ty,
                format_args!("a data type can have at most {} constructors", u16::MAX),
            ));
        }
        self.well_formed(constructor.full_type)?;
        let mut fields = Vec::new();
        for (at, pi) in constructor.full_type.leading(Form::Pi).enumerate() {
            // A parameter stands for a type, whatever is written.
            let domain = if at < data.parameters { Term::keyword(Prim::Type) } else { pi.domain() };
            let ty = self.here(domain);
            if at >= data.parameters {
                self.small(domain)?;
                if pi.quantity() == Quantity::Reusable {
                    self.require_copyable(domain, ty)?;
                }
                fields.push((domain, ty));
            }
            self.assume(pi.binder().name, ty);
        }
        self.require_positive(id, &fields)?;

        let end = constructor.ty.inside(Form::Pi);
        let target = self.here(end);
        match self.whnf(target)? {
            Value::Node(Form::Data(found), arguments)
                if found == id && arguments.len() == data.arity() =>
            {
                self.small(end)?;
                self.require_positive_indices(id, end, &arguments[data.parameters..])?;
            }
            Value::Closure(pi, _) if pi.form == Form::Pi => {
                let fault = self.refuse(
                    end,
                    format_args!("constructor `{name}` hides fields behind a definition"),
                );
                self.note("write its Πs out: hidden fields would escape the positivity test");
                return Err(fault);
            }
            _ => {
                return Err(self.unexpected(
                    end,
                    "a constructor that ends in its own data type",
                    target,
                ));
            }
        }
        while !self.variables.is_empty() {
            self.forget();
        }
        self.count_grades(&[(constructor.full_type, Mode::Spec)])
    }
}
