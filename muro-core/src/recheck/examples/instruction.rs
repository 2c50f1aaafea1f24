//! The instructions of a register machine.
//!
//! A function's frame begins with its arguments. What computes leaves its result in the first free
//! register, `top`. A call has its arguments after that one, and the way back in it meanwhile.

use super::reach::Mark;
use super::values::{Kind, Value};
use crate::primitive::Prim;

/// A place in the frame.
pub(super) type Register = u32;
/// A place in the code.
pub(super) type Address = u32;

#[derive(Clone, Copy)]
pub(super) enum Instruction {
    /// Ends the evaluator's loop. It stands at address 0.
    Halt,
    Load {
        to: Register,
        value: Value,
    },
    Copy {
        to: Register,
        from: Register,
    },
    Jump {
        target: Address,
    },
    Return {
        from: Register,
    },
    ReturnConstant {
        value: Value,
    },
    Successor {
        top: Register,
        from: Register,
    },
    Binary {
        prim: Prim,
        top: Register,
        left: Register,
        right: Register,
    },
    /// Any other operation, on `count` registers in a row.
    Operation {
        prim: Prim,
        top: Register,
        first: Register,
        count: u32,
    },
    /// A constructor, whose leaf is at `top` with its fields after it.
    Build {
        top: Register,
        fields: u32,
    },
    /// The same for a closure, or for an unknown value whose parts are not run.
    Close {
        top: Register,
        fields: u32,
    },
    /// The arms follow. The fields go into the registers from `top` on.
    Match {
        kind: Kind,
        top: Register,
        on: Register,
        arms: u32,
    },
    /// The same for a match whose arms are all constants, which follow as loads into `top`.
    Lookup {
        kind: Kind,
        top: Register,
        on: Register,
        arms: u32,
    },
    /// Only an arm of a match on atoms has a label.
    Arm {
        mark: Mark,
        binds: u16,
        target: Address,
        label: Value,
    },
    Call {
        top: Register,
        function: u32,
    },
    /// A call that is looked up in the record first.
    RecordedCall {
        top: Register,
        function: u32,
    },
    Apply {
        top: Register,
        closure: Register,
        arguments: u32,
    },
    /// An argument, whose code follows up to `end`. That runs on a copy of the `live` registers.
    Delay {
        live: u16,
        top: Register,
        end: Address,
        frame_size: u32,
    },
    /// Evaluates a delayed argument into `top`. If it has its value, one instruction is skipped.
    Force {
        top: Register,
        from: Register,
    },
    /// One round of a fold. From `octets` on lie the text, the index, the octet and the rest.
    NextOctet {
        with_rest: bool,
        octets: Register,
        end: Address,
    },
}
