//! The values that a traced run passes around, for those who look for inputs. Evaluation never
//! reads them back.

use super::{Machine, Thunks, Value};
use crate::book::EntryId;
use crate::primitive::{Literal, Prim};

/// How many calls are kept, and how many operations.
const MOST: usize = 1 << 14;

#[derive(Default)]
pub(crate) struct Log<'a> {
    /// The calls of definitions, if they are wanted.
    pub calls: Option<Vec<(EntryId, Thunks<'a>)>>,
    /// The comparisons, and the lengths that were taken, whose one operand stands twice.
    pub operations: Vec<(Prim, [Literal<'a>; 2])>,
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn log_call(&mut self, definition: EntryId, arguments: Thunks<'a>) {
        if let Some(Log { calls: Some(calls), .. }) = &mut self.log
            && calls.len() < MOST
        {
            calls.push((definition, arguments));
        }
    }

    #[inline]
    pub(super) fn log_operation(&mut self, prim: Prim, operands: [&Value<'a>; 2]) {
        use Prim::{BytesEq, BytesLen, Eqi, Lei, Lti, SliceEq, SliceLen, StrEq, Subc};
        if let Some(log) = &mut self.log
            && let Eqi | Lti | Lei | Subc | StrEq | BytesEq | SliceEq | BytesLen | SliceLen = prim
            && let [&Value::Literal(left), &Value::Literal(right)] = operands
            && log.operations.len() < MOST
        {
            log.operations.push((prim, [left, right]));
        }
    }
}
