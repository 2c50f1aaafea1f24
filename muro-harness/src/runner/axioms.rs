//! The test of each axiom on the unchanged book.

use muro_engine::pipeline::Listed;
use muro_engine::results::{AxiomInfo, AxiomResult};

use super::invocation::Invocation;
use super::suite::Suite;

impl Invocation<'_> {
    /// Adds `STEM::axiom::NAME` for each axiom of a book. If only some tests are asked for by
    /// their `exact` names, the book is opened only for their sake.
    pub(super) fn add_axioms(&self, suite: &mut Suite, book: &Listed, exact: Option<&[String]>) {
        let prefix = AxiomInfo::test_name_for(&book.stem, "");
        if exact.is_some_and(|names| !names.iter().any(|name| name.starts_with(&prefix))) {
            return;
        }
        let open = match book.open() {
            Ok(open) => open,
            // `STEM::checks` is not among these tests, and they must not pass for want of any.
            Err(cause) if exact.is_some() => return suite.force(&book.stem, move || Err(cause)),
            Err(_) => return,
        };
        for &axiom in open.explainer().axioms() {
            suite.add(&AxiomInfo::test_name_for(&book.stem, open.name(axiom)), move || {
                let tested = open.test_axiom(axiom);
                if tested.result == AxiomResult::False {
                    Err(tested.message().into())
                } else {
                    Ok(())
                }
            });
        }
    }
}
