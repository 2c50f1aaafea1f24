//! The tests that need no process. They share one binary, since each binary is linked apart.

mod architecture;
mod messages;
mod policy;
